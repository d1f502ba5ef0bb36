"""kernels/bench and its runner, on the simulated clocks of cuda_runtime.h in this folder."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BENCH = HERE.parent.parent / "kernels/bench"
SOURCE, WORKLOADS = "awkward/small.cu", ("small_add_1k", "small_add_2m")

# What each made-up honed build does for a launch. The plain build's costs the host 5 us and the GPU 2 us.
BUILDS = {
    "same": "simulated::launch(5, 2);",
    "guarded": "simulated::launch(5.25, 2);",
    "slow": "simulated::launch(5, 2000);",
    "endless": "simulated::launch(5, 90000);",
    "crashing": "_Exit(3);",
    "tiring": "static int count; if (++count > 5000) _Exit(3); simulated::launch(5, 2);",
    "malformed": "#error",
}

Record = dict[str, Any]


class Timing(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="with space ")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        for name, launch in BUILDS.items():
            workloads = f"WORKLOAD({WORKLOADS[0]}) {{\n{launch}\n}}\nWORKLOAD({WORKLOADS[1]}) {{ {BUILDS['same']} }}\n"
            (cls.folder / f"small-honed-{name}.cu").write_text(f'#include "workload.h"\n{workloads}')

    def bench(self, *names: str, status: int = 0, unsteady: bool = False) -> list[dict[str, Record]]:
        """For each workload, the rows of the named builds."""
        builds = [["plain", ""], ["restrict", ""], *(["honed", name] for name in names)]
        jobs = [[workload, SOURCE, *build] for workload in WORKLOADS for build in builds]
        (self.folder / "manifest.json").write_text(json.dumps({"arch": "sm_90", "jobs": jobs}))
        table = self.folder / "table.json"
        table.unlink(missing_ok=True)
        command = [sys.executable, str(BENCH), "--from", str(self.folder), "--nvcc", str(HERE / "nvcc"), "-j1"]
        command += ["--build", str(self.folder / "build"), "--json", str(table)]
        environment = os.environ | ({"UNSTEADY": "1"} if unsteady else {})
        run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual((run.returncode, table.exists()), (status, True), run.stdout + run.stderr)
        rows = json.loads(table.read_text())["rows"]
        return [dict(zip(names, (row for row in rows if row["kernel"] == workload))) for workload in WORKLOADS]

    def test_equal_builds_tie_on_an_unsteady_host(self) -> None:
        rows, _ = self.bench("same", "guarded", unsteady=True)
        self.assertAlmostEqual(rows["same"]["gain"], 1, delta=0.003)
        self.assertAlmostEqual(rows["same"]["-restrict"], 1, delta=0.003)
        self.assertAlmostEqual(rows["guarded"]["gain"], 5 / 5.25, delta=0.003)
        self.assertGreater(rows["same"]["noise"], 0)
        self.assertGreater(rows["same"]["rounds"], 40)

    def test_a_slow_neighbour_does_not_hide_the_cost_to_the_host(self) -> None:
        rows, _ = self.bench("slow", "guarded")
        self.assertAlmostEqual(rows["guarded"]["gain"], 5 / 5.25, delta=0.001)
        self.assertAlmostEqual(rows["guarded"]["nvcc ms"], 0.005, delta=0.00005)
        self.assertAlmostEqual(rows["guarded"]["noise"], 0)
        self.assertAlmostEqual(rows["slow"]["cuhone ms"], 2, delta=0.002)

    def test_a_long_launch_gets_three_rounds(self) -> None:
        rows, _ = self.bench("endless")
        self.assertEqual(rows["endless"]["rounds"], 3)
        self.assertAlmostEqual(rows["endless"]["cuhone ms"], 90, delta=0.01)

    def test_the_rounds_leave_out_builds_that_fail(self) -> None:
        rows, later = self.bench("crashing", "malformed", "guarded", status=1)
        self.assertEqual(rows["crashing"]["options"], "crashing (the runner ended with status 3)")
        self.assertEqual(rows["malformed"]["options"], "malformed (not built)")
        self.assertAlmostEqual(rows["guarded"]["gain"], 5 / 5.25, delta=0.001)
        self.assertEqual(later["crashing"]["bits"], "equal")

    def test_a_crash_in_the_rounds_costs_only_its_workload(self) -> None:
        rows, later = self.bench("tiring", status=1)
        self.assertIn("in the rounds", rows["tiring"]["options"])
        self.assertAlmostEqual(later["tiring"]["gain"], 1, delta=0.001)

    def test_a_job_without_rounds_gets_one_whole_record(self) -> None:
        self.bench("slow")
        runner, module = (next(self.folder.glob(f"build/{stem}-*")) for stem in ("runner", "small-honed-slow"))
        output = subprocess.check_output([str(runner), "1"], input=f"{WORKLOADS[0]} - {module}\n", text=True)
        _, record = map(json.loads, output.splitlines())
        self.assertEqual(record.keys(), {"ms", "hash", "outcome", "bytes", "fp32"})
        self.assertAlmostEqual(record["ms"], 2, delta=0.002)


if __name__ == "__main__":
    unittest.main()
