"""Types a page's commands in order, in a folder of its own, if they need nothing that the folder lacks.

The folder starts with the files of stand_ins/, which have the names that the manual gives to the reader's own.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from commands import READ_AT_ONCE, read_invocation
from pages import commands_in

STAND_INS = Path(__file__).resolve().parent / "stand_ins"
# The others need a GPU, a cluster or a network, or run until they are stopped.
RUNNABLE = ("", "opt", "doctor", "report", "compare", "cache", "storage", "meter", "history", "run")
HELPERS = ("umask", "head", "base64", "jq")
RUNS_IN_HISTORY = 5


def can_run(words, folder):
    if words[0] != "cuhone":
        inputs = [word for word in words if word.endswith(".json")]
        is_here = words[0] == "umask" or shutil.which(words[0])
        return words[0] in HELPERS and is_here and all((folder / name).exists() for name in inputs)
    found = read_invocation(words[1:])
    inputs = [value for name, value in found.options if name in (*READ_AT_ONCE, "-p")]
    inputs += [] if found.command == "history" else found.operands
    inputs += [word for word in found.rest if word.endswith((".cu", ".o"))]
    inputs += found.rest[:1] if found.command == "meter" else []
    stays_inside = not any(re.search(r"(^|=)(/|~|\$|\.\./)", word) for word in words)
    is_here = all((folder / name).exists() for name in inputs)
    return found.command in RUNNABLE and stays_inside and is_here and not found.faults


def type_line(text, folder):
    own = {name: str(folder) for name in ("XDG_STATE_HOME", "CUHONE_LOCK_DIR", "CUHONE_CACHE_DIR")}
    histories = "CUHONE_HISTORY", "CUHONE_CLUSTER_HISTORY"
    environment = {name: value for name, value in os.environ.items() if name not in histories} | own
    command = ["bash", "-e", "-o", "pipefail", "-c", text]
    return subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )


def run_session(page):
    lines = page.shell_lines()
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(STAND_INS, Path(scratch) / "reader")
        if any(line.text.startswith("cuhone history") for line in lines):
            type_line("cuhone meter -- ./program;" * RUNS_IN_HISTORY, folder)
        for line in lines:
            if all(can_run(words, folder) for words in commands_in(line.text)):
                print(f"{line}: running {line.text}", flush=True)
                result = type_line(line.text, folder)
                if result.returncode != 0:
                    yield f"{line}: status {result.returncode}\n{result.stderr}"
