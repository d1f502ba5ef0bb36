"""Gives each `json` block to the command that reads such a file. None of a block's jobs is run."""

import re
import tempfile
from pathlib import Path

from sessions import type_line

# By a key that marks the format. A dry run exits with 1 where no GPU fits, and with 2 if the file is wrong.
READERS = {
    "entries": "cuhone --profile example.json --version",
    "jobs": "cuhone submit --local --dry-run example.json || (($? == 1))",
    "journal": """echo '{"run": ["true"]}' >one.json; cuhone run one.json --slots 1 --resume --journal example.json""",
    "nodes": "cuhone nodes --local --import example.json",
}


def check_files(page):
    for block in page.blocks("json"):
        keys = [key for key in re.findall(r'"(\w+)":', block.text) if key in READERS]
        if not keys:
            yield f"{block}: tests/manual/files.py has no reader for this file"
            continue
        print(f"{block}: reading a file", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "example.json").write_text(block.text, encoding="utf-8")
            result = type_line(READERS[keys[0]], folder)
        if result.returncode != 0:
            yield f"{block}: status {result.returncode}\n{result.stderr}"
