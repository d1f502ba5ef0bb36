"""Reads the first GPU through NVML, with none of cuhone's code. A call that fails ends the program."""

import ctypes
import sys


class Gpu:
    def __init__(self) -> None:
        self.nvml = ctypes.CDLL("libnvidia-ml.so.1")
        self.device = ctypes.c_void_p()
        name = ctypes.create_string_buffer(96)
        self.call("nvmlInit_v2")
        self.call("nvmlDeviceGetHandleByIndex_v2", 0, ctypes.byref(self.device))
        self.call("nvmlDeviceGetName", self.device, name, len(name))
        self.name = name.value.decode()

    def call(self, function: str, *arguments: object) -> None:
        if status := getattr(self.nvml, function)(*arguments):
            sys.exit(f"{function} failed with {status}")

    def joules(self) -> float:
        value = ctypes.c_ulonglong()
        self.call("nvmlDeviceGetTotalEnergyConsumption", self.device, ctypes.byref(value))
        return value.value / 1e3

    def celsius(self) -> int:
        value = ctypes.c_uint()
        self.call("nvmlDeviceGetTemperature", self.device, 0, ctypes.byref(value))
        return value.value
