#include "runtime/device.h"

// Limits are those of the CUDA programming guide. The H200's speeds were measured; the others are
// estimates from data sheets.
static const CuhoneDevice devices[] = {
    {75, "T4", 1024, 16, 65536, 64 << 10, 0, 40, 1.59e9, 0.26e12, 1.2e12, 4e6, 32, 30},
    {80, "A100", 2048, 32, 65536, 164 << 10, 1024, 108, 1.41e9, 1.7e12, 4.0e12, 40e6, 2, 70},
    {86, "A10", 1536, 16, 65536, 100 << 10, 1024, 72, 1.70e9, 0.5e12, 1.8e12, 6e6, 64, 55},
    {89, "L40", 1536, 24, 65536, 100 << 10, 1024, 142, 2.49e9, 0.72e12, 4.5e12, 96e6, 64, 80},
    {90, "H200", 2048, 32, 65536, 228 << 10, 1024, 132, 1.98e9, 4.3e12, 5.5e12, 50e6, 2, 125},
    {100, "B200", 2048, 32, 65536, 228 << 10, 1024, 148, 1.90e9, 6.8e12, 9.0e12, 126e6, 2, 190},
    {120, "RTX 5090", 1536, 24, 65536, 100 << 10, 1024, 170, 2.41e9, 1.6e12, 6.0e12, 96e6, 64, 60},
};

const CuhoneDevice *cuhone_device_for(int architecture) {
    const CuhoneDevice *device = devices;
    while (device + 1 != devices + sizeof devices / sizeof devices[0] &&
           device[1].architecture <= architecture)
        device++;
    return device;
}

static int rounded_up(int value, int unit) {
    return (value + unit - 1) / unit * unit;
}

static int smaller(int left, int right) {
    return left < right ? left : right;
}

// Each quarter of an SM has its own registers, and hands them to warps 256 at a time.
int cuhone_resident_blocks(const CuhoneDevice *device, int threads, int registers, int shared_bytes) {
    enum { WARP = 32, QUARTERS = 4, REGISTER_UNIT = 256 };
    const int warps = rounded_up(threads, WARP) / WARP;
    const int shared =
        rounded_up(shared_bytes + device->reserved_shared_bytes, device->architecture < 80 ? 256 : 128);
    int blocks = smaller(device->blocks, device->threads / WARP / warps);
    if (registers)
        blocks = smaller(blocks, device->registers / QUARTERS / rounded_up(registers * WARP, REGISTER_UNIT) *
                                     QUARTERS / warps);
    return shared ? smaller(blocks, device->shared_bytes / shared) : blocks;
}
