"""Opens each file in version1/ whole, and has a later version of each refused. docs/formats.md lists them.

Their figures come from the doubles, and their folder is spelled /home/user.
"""

import json
import os
import re
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

SAMPLES = Path(__file__).resolve().with_name("version1")
CUHONE, TRANSCRIBE = os.environ["CUHONE"], os.environ["TRANSCRIBE"]
BATCH = json.loads((SAMPLES / "job.order").read_text())["batch"]
HISTORY = "cluster/history.db"


class Samples(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        (self.folder / "gpus.trace").write_text("0 0 name NVIDIA H200\n0 0 temperature 35\n")
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "CUHONE_CLUSTER_HISTORY": str(self.folder / "cluster"),
            "CUHONE_LOCK_DIR": str(self.folder),
            "LD_LIBRARY_PATH": os.environ["NVML_DOUBLE"],
            "NVML_DOUBLE_TRACE": str(self.folder / "gpus.trace"),
        }

    def text_of(self, sample):
        return (SAMPLES / sample).read_text().replace("/home/user", str(self.folder))

    def place(self, sample, name=None, later=False):
        """Copies a sample, or makes the database of which it is a dump. `later` changes only its version."""
        path = self.folder / (name or sample)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        text = self.text_of(sample)
        if later:
            text = re.sub(r'("format": |user_version = )1', r"\g<1>99", text, count=1)
        if sample.endswith(".sql"):
            with closing(sqlite3.connect(path)) as database:
                database.executescript(text)
        else:
            path.write_text(text)
        return path

    def run_program(self, *words):
        return subprocess.run(words, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def succeeds(self, *words):
        result = self.run_program(*words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def refuses_later(self, sample, *words, name=None):
        path = self.place(sample, name, later=True)
        before = path.read_bytes()
        result = self.run_program(CUHONE, *words)
        self.assertIn(result.returncode, (1, 2))
        self.assertRegex(result.stderr, rf"{re.escape(path.name)}.*(newer|upgrade)")
        self.assertEqual(path.read_bytes(), before)

    def load(self, name):
        return json.loads((self.folder / name).read_text())

    def assert_keeps(self, old, new, values=True, place="the file"):
        """`new` may have gained fields. Without `values`, only the fields and their types count."""
        if isinstance(old, dict):
            for key in old.keys() - {"format"}:
                self.assertIn(key, new, place)
                self.assert_keeps(old[key], new[key], values, f"{place}.{key}")
        elif isinstance(old, list):
            if values:
                self.assertEqual(len(old), len(new), place)
            for index, pair in enumerate(zip(old, new)):
                self.assert_keeps(*pair, values, f"{place}[{index}]")
        elif values:
            self.assertEqual(old, new, place)
        elif old is not None and new is not None:
            self.assertIs(type(old), type(new), place)

    def assert_keeps_sample(self, sample, new, values=True):
        self.assert_keeps(json.loads(self.text_of(sample)), new, values, sample)

    def nodes(self):
        return json.loads(self.succeeds(CUHONE, "nodes", "--local", "--json"))

    def rows(self, table):
        with closing(sqlite3.connect(self.folder / HISTORY)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(f"SELECT * FROM {table}")]

    def test_profile(self):
        self.succeeds(TRANSCRIBE, "profile", self.place("profile.json"), "again.json")
        self.assert_keeps_sample("profile.json", self.load("again.json"))
        self.refuses_later("profile.json", "tune", "--profile", "profile.json", "--", "true")

    def test_device(self):
        self.succeeds(TRANSCRIBE, "device", self.place("device.json"), "again.json")
        self.assert_keeps_sample("device.json", self.load("again.json"))
        self.refuses_later("device.json", "--device", "device.json", "--version")

    def test_report(self):
        self.succeeds(CUHONE, "report", self.place("report.json"), "--report", "again.json", "--report", "page.html")
        self.assert_keeps_sample("report.json", self.load("again.json"))
        self.refuses_later("report.json", "report", "report.json")

    def test_metered_runs(self):
        self.place("runs.sql", "runs.db")
        self.succeeds(CUHONE, "history", "export", "1", "--history", "runs.db", "-o", "again.json")
        self.assert_keeps_sample("run.json", self.load("again.json"))
        self.refuses_later("runs.sql", "history", "--history", "runs.db", name="runs.db")

    def test_job_file(self):
        self.place("jobs.json")
        (self.folder / "results").mkdir()
        self.succeeds(CUHONE, "run", "jobs.json", "--slots", "1", "--report", "summary.json")
        records = map(json.loads, (self.folder / "jobs.json.journal").read_text().splitlines())
        self.assert_keeps_sample("jobs.json", {"jobs": [record["job"] for record in records if "job" in record]})
        self.assert_keeps_sample("summary.json", self.load("summary.json"), values=False)
        self.refuses_later("jobs.json", "run", "jobs.json")

    def test_journal(self):
        """Only the stage that failed runs again."""
        resume = "run", self.place("jobs.json"), "--slots", "1", "--resume", "--journal", self.place("jobs.journal")
        (self.folder / "results").mkdir()
        (self.folder / "ran").write_text("earlier")
        self.succeeds(CUHONE, *resume)
        self.assertEqual((self.folder / "results/ran").read_text(), "earlier")
        self.assertFalse((self.folder / "fetched").exists() or (self.folder / "whole.ran").exists())
        self.refuses_later("jobs.journal", *resume)

    def test_cluster_history(self):
        self.place("cluster.sql", HISTORY)
        self.env["SLURMD_NODENAME"] = "another"
        before = {table: self.rows(table) for table in ("nodes", "failures", "batches", "attempts", "outcomes")}
        self.assert_keeps_sample("listing.json", self.nodes(), values=False)
        for table, rows in before.items():
            self.assert_keeps(rows, self.rows(table)[: len(rows)], place=table)
        self.refuses_later("cluster.sql", "nodes", "--local", name=HISTORY)

    def test_import(self):
        self.succeeds(CUHONE, "nodes", "--local", "--import", self.place("nodes.json"))
        wanted = {"name": "gpu01", "seconds": 720 * 3600, "failures": 2, "gpu": "NVIDIA H200", "architecture": 90}
        self.assert_keeps(wanted | {"memory_mib": 143771, "idle_celsius": 35}, self.rows("nodes")[0])
        self.refuses_later("nodes.json", "nodes", "--local", "--import", "nodes.json")

    def test_note(self):
        waiting = self.place("note.json", "cluster/inbox/later.json", later=True)
        self.nodes()
        self.assertEqual((self.rows("attempts"), waiting.exists()), ([], True))
        note = json.loads(self.place("note.json", "cluster/inbox/note.json").read_text())
        self.nodes()
        keys = "batch", "job", "attempt", "node", "verdict", "started", "ended", "joules"
        self.assert_keeps([{key: note[key] for key in keys}], self.rows("attempts"))

    def test_order(self):
        """A job may wait in Slurm's queue while cuhone is upgraded."""
        name = f"cluster/batches/{BATCH}/1.order"
        (self.folder / "cluster/inbox").mkdir(parents=True)
        # After a fault the job would requeue itself, which must not reach a Slurm that this machine has.
        (self.folder / "scontrol").symlink_to("/bin/false")
        self.env |= {"SLURM_JOB_ID": "7", "PATH": f"{self.folder}:{self.env['PATH']}"}
        self.succeeds(CUHONE, "submit", "--on-node", self.place("job.order", name))
        self.assertTrue((self.folder / "ordered").exists())
        self.refuses_later("job.order", "submit", "--on-node", name, name=name)

    def test_disks(self):
        plan = json.loads(self.succeeds(CUHONE, "storage", self.place("disks.json"), "--json"))
        self.assert_keeps_sample("storage_plan.json", plan, values=False)
        self.refuses_later("disks.json", "storage", "disks.json")


unittest.main()
