"""cuhone meter, history and top, on the double of NVML and the fake GPU."""

import csv
import io
import json
import os
import pty
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
CUHONE, PROGRAM = os.environ["CUHONE"], os.environ["PROGRAM"]
SCALE, TWIN = "_Z5scalePf", "_Z16scale_honed_4f2aPf"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Sandbox(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(suffix=" with space"))
        self.addCleanup(shutil.rmtree, self.folder)
        self.database = self.folder / "state/cuhone/runs.db"
        self.env = {name: value for name, value in os.environ.items() if name != "CUHONE_HISTORY"} | {
            "XDG_STATE_HOME": str(self.folder / "state"),
            "CUHONE_POWERCAP": str(self.folder / "powercap"),
            "NVML_DOUBLE_TRACE": str(HERE / "node.trace"),
        }

    def without_gpus(self):
        del self.env["NVML_DOUBLE_TRACE"]

    def start(self, *words, executable=CUHONE, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        process = subprocess.Popen([executable, *words], env=self.env, cwd=self.folder, **pipes | options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def cuhone(self, *words, status=0, **options):
        process = self.start(*words, **options)
        self.out, self.err = process.communicate(timeout=120)
        self.assertEqual(process.returncode, status, self.err)
        return self.out

    def meter(self, *words, **options):
        self.cuhone("meter", "--report", "run.json", *words, **options)
        return json.loads((self.folder / "run.json").read_text())

    def assert_power(self, row, seconds, watts):
        self.assertAlmostEqual(row["joules"], watts * seconds, delta=row["uncertainty"] + 0.01 * watts * seconds)
        self.assertGreater(row["joules"], 0.5 * watts * seconds)


def by(key, rows):
    return {row[key]: row for row in rows}


class Meter(Sandbox):
    def test_kernels_launchers_and_regions(self):
        self.env["REGION"] = "solve"
        run = self.meter(
            *f"-- {PROGRAM} plain 1 20 20 - {TWIN} 0 1 30 twin {SCALE} 0 1 5".split(), "arguments overlap"
        )
        kernels, sources = by("name", run["kernels"]), by("source", run["sources"])
        plain, twin = kernels["plain"], kernels["scale_honed_4f2a"]
        self.assertEqual((plain["source"], plain["launches"], plain["class"]), ("GPU 0", 20, None))
        self.assert_power(plain, 0.4, 300)
        self.assertEqual((twin["source"], twin["class"], twin["class_from"]), ("GPU 1", "memory-bound", "analysis"))
        self.assertEqual(twin["basis"], "apportioned")
        self.assertAlmostEqual(twin["gflops"], 100, places=2)
        self.assertAlmostEqual(twin["gflops_per_watt"], 1, places=1)
        outcomes = {row["outcome"]: row["launches"] for row in run["outcomes"]}
        self.assertEqual(outcomes, {"twin": 30, "arguments overlap": 5})
        region = by("source", run["regions"])["GPU 1"]
        self.assert_power(region, region["seconds"], 100)
        self.assert_power(sources["node"], run["seconds"], 400)
        self.assertEqual([sources[gpu]["method"] for gpu in ("GPU 0", "GPU 1")], ["counter", "power readings"])
        self.assertEqual((sources["GPU 3"]["joules"], sources["GPU 3"]["basis"]), (None, "unknown"))
        self.assertIn("GPU 3 is not metered", self.err)
        self.assertRegex(self.err, r"scale +5 +original: arguments overlap")
        self.assertEqual(self.out, "")
        self.assertEqual(json.loads(self.cuhone("history", "export")), run)
        seconds = re.search(r"\nsolve +GPU \d +1 +(\S+ m?s)", self.cuhone("history", "show"))[1]
        self.assertRegex(self.cuhone("history", "compare", "1", "1"), rf"\nsolve +{seconds} ")

    def test_counters(self):
        self.without_gpus()
        kernel = self.meter(*f"--counters -- {PROGRAM} plain 0 1 3 -".split())["kernels"][0]
        self.assertEqual((kernel["class"], kernel["class_from"]), ("weakly compute-bound", "counters"))
        self.assertAlmostEqual(kernel["gflops"], 8)
        self.assertIsNone(kernel["joules"])
        self.assertEqual(kernel["launches"], 3)
        (once,) = self.meter(*f"--counters -- {PROGRAM} plain 0 1 1 -".split())["kernels"]
        self.assertEqual((once["launches"], once["class"]), (1, "weakly compute-bound"))
        self.assertAlmostEqual(once["seconds"], 1e-3)
        self.assertIsNone(self.meter(*f"-- {PROGRAM} plain 0 1 3 -".split())["kernels"][0]["class"])
        self.assertIn("give --counters", self.err)
        self.env["FAKE_COUNTERS_DENIED"] = "1"
        kernel = self.meter(*f"--counters -- {PROGRAM} plain 0 1 3 -".split())["kernels"][0]
        self.assertEqual((kernel["launches"], kernel["class"]), (3, None))
        self.assertIn("INSUFFICIENT_PRIVILEGES", self.err)

    def test_total_of_a_recorded_h200(self):
        trace = HERE.parent / "doubles/nvml/traces/h200.trace"
        readings = re.findall(r"^(\S+) 0 energy (\S+)", trace.read_text(), re.M)
        knots = [(float(at), float(joules)) for at, joules in readings]
        epoch = time.time() - 1.4
        self.env |= {"NVML_DOUBLE_TRACE": str(trace), "NVML_DOUBLE_EPOCH": str(time.monotonic() - 1.4)}
        run = self.meter("--", "sleep", "2.2")

        def counter(at):
            (t0, e0), (t1, e1) = next(pair for pair in zip(knots, knots[1:]) if pair[1][0] > at)
            return e0 + (e1 - e0) * (at - t0) / (t1 - t0)

        start, gpu = run["started"] - epoch, run["sources"][0]
        wanted = counter(start + run["seconds"]) - counter(start)
        self.assertAlmostEqual(gpu["joules"], wanted, delta=max(0.03 * wanted, gpu["uncertainty"]))
        self.assertEqual(gpu["basis"], "measured")

    def test_the_program_runs_whatever_is_missing(self):
        (self.folder / "denied").write_text("0 0 init error 4\n")
        self.env["NVML_DOUBLE_TRACE"] = "denied"
        words = ["--history", "denied/runs.db", "--sensor", "absent", "--volts", "12"]
        self.assertEqual(self.cuhone("meter", *words, "--", "sh", "-c", "echo ran; exit 7", status=7), "ran\n")
        for phrase in ("Insufficient Permissions", "cannot read the sensor absent", "not saved", "unknown"):
            self.assertIn(phrase, self.err)
        self.assertNotRegex(self.err, r"\b0 J|nan")
        self.cuhone("meter", "--", "./absent", status=127)
        self.cuhone("meter", "--", "sh", "-c", "kill -SEGV $$", status=139)

    def test_mistakes(self):
        for words in ("", "true", "--volts 12 -- true", "--sensor s -- true", "--report r.pdf -- true"):
            self.cuhone("meter", *words.split(), status=2)
        self.assertFalse(self.database.exists())

    def test_a_report_overwrites_no_input(self):
        (self.folder / "log.csv").write_text("1,2\n")
        self.cuhone(*"meter --sensor log.csv --volts 12 --report ./log.csv -- true".split(), status=2)
        self.cuhone(*"meter --history runs.json --report runs.json -- true".split(), status=2)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["1,2\n"])

    def test_nobody_reads_the_summary(self):
        self.without_gpus()
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(self.meter("--", "sh", "-c", "exit 3", status=3, stderr=writer)["status"], 3)
        self.cuhone("meter", "--", "sh", "-c", "kill -PIPE $$", status=141)

    def test_signals_reach_the_program(self):
        self.without_gpus()
        script = "import signal, sys, time; signal.signal(15, lambda *_: sys.exit(9)); print(flush=True); time.sleep(99)"
        process = self.start("meter", "--", sys.executable, "-c", script)
        process.stdout.readline()
        process.terminate()
        self.assertEqual(process.wait(60), 9)

    def test_limits_and_awkward_paths(self):
        self.without_gpus()
        build = Path(CUHONE).parent.parent
        for name in ("bin/cuhone", "lib/libcuhone.so.0", "lib/cuhone/agent.so"):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(build / name, self.folder / name)
        with tempfile.TemporaryDirectory(suffix="x" * 150) as self.env["TMPDIR"]:
            run = self.meter(*f"-- {PROGRAM} k 0 1 2 twin".split(), executable=self.folder / "bin/cuhone")
            self.assertEqual(os.listdir(self.env["TMPDIR"]), [])
        self.assertEqual((run["kernels"][0]["launches"], run["outcomes"][0]["launches"]), (2, 2))
        self.assertRegex(self.cuhone("meter", "--max-power", "250", "--", "env"), r"CUHONE_\w+=250\n")


class Sensors(Sandbox):
    def setUp(self):
        super().setUp()
        self.without_gpus()

    def repeat(self, action):
        stop = threading.Event()

        def loop():
            while not stop.wait(0.01):
                action()

        thread = threading.Thread(target=loop)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(stop.set)

    def test_rapl_wraps_and_counts_once(self):
        for zone, name in (("0", "package-0"), ("0:0", "core"), ("1", "package-1")):
            (self.folder / f"powercap/intel-rapl:{zone}").mkdir(parents=True)
            (self.folder / f"powercap/intel-rapl:{zone}/name").write_text(name + "\n")
        zone = self.folder / "powercap/intel-rapl:0"
        (zone / "max_energy_range_uj").write_text("100000000\n")
        counter = os.open(zone / "energy_uj", os.O_WRONLY | os.O_CREAT)
        self.addCleanup(os.close, counter)
        self.repeat(lambda: os.pwrite(counter, b"%012d\n" % (time.monotonic() * 80e6 % 100e6), 0))
        run = self.meter("--", "sleep", "1.3")
        self.assertEqual([row["source"] for row in run["sources"]], ["CPU 0", "node"])
        self.assertAlmostEqual(run["sources"][0]["joules"] / run["seconds"], 80, delta=25)
        self.assertIn("energy_uj cannot be read", self.err)

    def test_file_pipe_and_serial_port(self):
        now = time.time()
        lines = [f'{now + step / 50:.3f},"2.5"' for step in range(3000)]
        lines[5] = "oops"
        (self.folder / "log.csv").write_text("\ufeffseconds,amperes\r\n" + "\r\n".join(lines) + "\r\n", "utf-8")
        os.mkfifo(self.folder / "pipe")
        pipe = os.open(self.folder / "pipe", os.O_RDWR)
        port, port_end = pty.openpty()
        for descriptor in (pipe, port, port_end):
            self.addCleanup(os.close, descriptor)
        self.repeat(lambda: os.write(pipe, b"%.4f 4\n" % time.time()))
        self.repeat(lambda: os.write(port, b"%.4f\t10\r" % (time.time() - now)))
        words = f"log.csv --volts 12 --sensor pipe --volts 5 --sensor {os.ttyname(port_end)} --volts 12 --baud 9600"
        run = self.meter("--sensor", *words.split(), "--", "sleep", "0.5")
        self.assertEqual(len(run["sources"]), 4)
        for row, watts in zip(run["sources"], (30, 20, 120, 170)):
            self.assertAlmostEqual(row["joules"] / run["seconds"], watts, places=3)
        self.assertIn("log.csv:7: expected SECONDS AMPERES", self.err)


class History(Sandbox):
    def query(self, sql):
        connection = sqlite3.connect(self.database, timeout=60, isolation_level=None)
        self.addCleanup(connection.close)
        return connection.execute(sql).fetchall()

    def test_exports_and_comparison(self):
        name = '=1+1,"<b>é'
        self.meter("--", PROGRAM, *f"{SCALE} 0 100 4 -".split(), name, *"0 1 1 -".split())
        self.meter("--", PROGRAM, *f"{TWIN} 0 25 4 twin".split())
        self.assertEqual([line.split()[0] for line in self.cuhone("history").splitlines()], ["run", "1", "2"])
        rows = list(csv.DictReader(io.StringIO(self.cuhone("history", "export", "1", "--format", "csv"))))
        self.assertEqual([(row["name"], row["gflops"]) for row in rows], [("scale", ""), ("'" + name, "")])
        self.assertIn('"GPU 0",', self.cuhone("history", "export", "--table", "samples"))

        self.cuhone("history", "export", "1", "-o", "run.trace")
        events = json.loads((self.folder / "run.trace").read_text())["traceEvents"]
        slices = [event for event in events if event["ph"] == "X" and event["name"] == "scale"]
        self.assertEqual([round(event["dur"]) for event in slices], [100000] * 4)
        self.assertEqual({event["name"] for event in events if event["ph"] == "C"}, {"power", "temperature", "load"})
        self.assertGreaterEqual(min(event.get("ts", 0) for event in events), 0)

        page = self.cuhone("history", "export", "1", "--format", "html")
        for phrase in ("power (W)", "temperature (°C)", "1: scale on GPU 1", "&lt;b&gt;é"):
            self.assertIn(phrase, page)
        self.assertNotIn("<b>é", page)
        self.assertRegex(self.cuhone("history", "compare", "1", "2"), r"\nscale +400 ms +100 ms +-75.0 % .* less energy")
        self.cuhone("history", "show", "3", status=1)
        for words in ("compare 1", "show x", "export -o run.pdf", "export --table samples --format json", "list -o x"):
            self.cuhone("history", *words.split(), status=2)

    def test_a_trace_keeps_overlapping_launches_apart(self):
        self.without_gpus()
        self.meter("--", PROGRAM, *"k 0 1 4 -".split())
        self.query('UPDATE launches SET start = 3 - position, "end" = 4.5 - position')
        events = json.loads(self.cuhone("history", "export", "--format", "perfetto"))["traceEvents"]
        threads = [event["tid"] for event in events if event["name"] == "thread_name"]
        starts = [[event["ts"] / 1e6 for event in events if event["ph"] == "X" and event["tid"] == t] for t in threads]
        self.assertEqual(starts, [[0, 2], [1, 3]])

    def test_a_killed_meter_leaves_its_run_and_the_program(self):
        script = f"{PROGRAM} k 0 10 5 -; read line; {PROGRAM} k 0 10 5 - && echo survived"
        process = self.start("meter", "--", "sh", "-c", script, stdin=subprocess.PIPE)
        wait_for(lambda: '"k"' in self.start("history", "export").communicate()[0])
        process.kill()
        process.wait()
        self.assertEqual(process.communicate("\n", 60)[0], "survived\n")
        self.assertEqual(self.query("PRAGMA integrity_check"), [("ok",)])
        run = json.loads(self.cuhone("history", "export"))
        self.assertIsNone(run["status"])
        self.assertTrue(run["samples"])

    def test_concurrent_writers(self):
        self.without_gpus()
        for process in [self.start("meter", "--", PROGRAM, f"k{i}", *"0 1 1 -".split()) for i in range(8)]:
            self.assertNotIn("not saved", process.communicate(timeout=120)[1])
        self.assertEqual(self.query("SELECT count(DISTINCT run), count(DISTINCT name) FROM kernels"), [(8, 8)])

    def test_a_full_disk_and_a_newer_format(self):
        self.without_gpus()
        self.cuhone("meter", "--", "true")
        before = self.database.read_bytes()

        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

        words = [word for i in range(300) for word in (f"k{i}" * 50, "0", "0", "1", "-")]
        self.cuhone("meter", "--", PROGRAM, *words, preexec_fn=fill_disk)
        self.assertIn("the run is not saved", self.err)
        self.assertIn("and 270 more", self.err)
        self.assertEqual(self.query("SELECT command FROM runs WHERE status = 0"), [("true",)])

        self.query("PRAGMA user_version = 99")
        before = self.database.read_bytes()
        self.cuhone("meter", "--", "true")
        self.assertIn("has format 99", self.err)
        self.cuhone("history", status=1)
        self.assertEqual(self.database.read_bytes(), before)


class Top(Sandbox):
    def test_view(self):
        view = self.cuhone("top", "--count", "1")
        self.assertIn(": 400 W\n", view)
        self.assertRegex(view, r'0 +Big "GPU" +300 W +700 W +61 °C +0 % +1.98 GHz +50(.0)? GB')
        self.assertRegex(view, r"1 +Small GPU +100 W +- +- +-")
        self.assertRegex(view, r"4194000 +GPU 0 +2(.00)? GB")
        self.assertFalse(self.database.exists())
        self.without_gpus()
        self.assertIn("Driver Not Loaded", self.cuhone("top", "--count", "1"))

    def test_prometheus_cluster_and_dashboard(self):
        key = self.folder / "key"
        key.touch(0o600)
        key.write_text(os.urandom(32).hex())
        top = self.start("top", "--quiet", "--prometheus", "0", "--listen", "127.0.0.1:0", "--key", "key")
        listener, url = (top.stderr.readline().split()[-1] for _ in range(2))
        self.assertTrue(url.startswith("http://127.0.0.1:"), url)
        self.start("top", "--quiet", "--announce", listener, "--key", "key")
        meter = self.start("meter", "--", PROGRAM, *'a"b 1 10 99999 -'.split())
        self.addCleanup(meter.wait)
        self.addCleanup(meter.terminate)
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

        def scrape():
            text = fetch(url).read().decode()
            return text if 'kernel="a\\"b"' in text and "member_power_watts{" in text else None

        metrics = wait_for(scrape)
        self.assertRegex(metrics, r'cuhone_gpu_power_watts{.*gpu="0".*model="Big \\"GPU\\""} 300\n')
        self.assertNotRegex(metrics, r'temperature_celsius{.*gpu="1"')
        for line in metrics.splitlines():
            self.assertRegex(line, r'^# (HELP|TYPE) |^\w+{(\w+="([^"\\]|\\.)*",?)+} [-+.\de]+$')
        dashboard = json.loads((HERE.parents[1] / "share/grafana/cuhone.json").read_text())
        for name in re.findall(r"cuhone_\w+", json.dumps(dashboard)):
            self.assertIn(f"\n{name}{{", metrics)
        wait_for(lambda: re.search(r'a"b +GPU 0', self.cuhone("top", "--count", "1")))
        with self.assertRaisesRegex(urllib.error.HTTPError, "404"):
            fetch(url + "x")
        self.cuhone("top", "--prometheus", url.split("/")[2], status=1)
        top.terminate()
        self.assertEqual(top.wait(60), 0)


if __name__ == "__main__":
    unittest.main()
