"""`cuhone report` and `cuhone compare`, on sample.json and on changed copies of it. Its figures are made up."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SAMPLE = Path(__file__).with_name("sample.json").read_text()
AWKWARD = """</code><b id="x">a & 'b' [c](d) %s é"""


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.report = json.loads(SAMPLE)
        self.scale, self.sum = self.report["kernels"]
        self.twin = self.scale["twins"][0]

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return name

    def cuhone(self, *words, status=0):
        command = [os.environ["CUHONE"], *words]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def render(self, extension, *inputs):
        self.cuhone("report", *(inputs or [self.write("in.json", self.report)]), "--report", f"out.{extension}")
        return (self.folder / f"out.{extension}").read_text(encoding="utf-8")

    def page(self):
        """Apart from its empty elements the page is XML, and so a strict parser can check it."""
        return ElementTree.fromstring(re.sub(r"<((?:meta|br)\b[^>]*)>", r"<\1/>", self.render("html")))


def text_of(element):
    return "".join(element.itertext())


class Formats(Case):
    def test_json_keeps_every_field(self):
        self.assertEqual(json.loads(self.render("json")), self.report)

    def test_text(self):
        self.assertEqual(self.render("txt"), Path(__file__).with_name("sample.txt").read_text(encoding="utf-8"))

    def test_remarks_stand_under_their_lines(self):
        original, twin = self.page().find(".//section").findall(".//div[@class='listing']")
        self.assertEqual(original.get("style"), "counter-reset:line 1")
        source = self.scale["source"]
        self.assertEqual(
            [text_of(row) for row in original],
            [*source[:3], "applied: coarsen 4 a thread", source[3], "applied: vectorize 16 bytes of b", source[4],
             "src/a.cu:40: missed: launch through a pointer"],
        )  # fmt: skip
        self.assertEqual([text_of(row) for row in twin], self.twin["code"])

    def test_a_kernel_at_the_bandwidth_lies_on_the_roof(self):
        roofline = self.page().find(".//figure")
        roof = roofline.find(".//path[@class='line series2']").get("d")
        x0, y0, x1, y1 = map(float, re.findall(r"[\d.]+", roof)[:4])
        points = {text_of(point).split("\n")[0]: point for point in roofline.iter("circle")}

        def pixels_below_roof(name):
            x, y = float(points[name].get("cx")), float(points[name].get("cy"))
            return y - (y0 + (x - x0) * (y1 - y0) / (x1 - x0))

        self.assertAlmostEqual(pixels_below_roof("scale<float>, twin"), 0, delta=0.3)
        self.assertGreater(pixels_below_roof("scale<float>, original"), 10)

    def test_plots_appear_with_their_figures(self):
        page = self.page()
        self.assertEqual(len(page.findall(".//figure")), 4)
        self.assertIn("predicted 0.1, measured 0.12 (-17%)", text_of(page))
        self.assertIn("1.75× measured gain in time", text_of(page))
        for key in "before", "after", "measured_before", "measured_after":
            del self.twin[key]
        del self.sum["forecast"]
        self.assertEqual([caption.text for caption in self.page().iter("figcaption")], ["Occupancy"])

    def test_reasons_are_counted_without_their_particulars(self):
        self.sum["remarks"][0]["message"] = "`a` may overlap (twice)"
        self.scale.update(twins=[], remarks=[{**self.sum["remarks"][0], "message": "`b` may overlap"}] * 2)
        first_row = self.page().findall(".//tbody")[1][0]
        self.assertEqual([cell.text for cell in first_row], ["promote: … may overlap (rule 2)", "2"])

    def test_links_stay_within_the_page(self):
        page = self.page()
        targets = [element.get(key) for element in page.iter() for key in ("href", "src") if element.get(key)]
        self.assertEqual(targets, [f"#{section.get('id')}" for section in page.iter("section")])

    def test_text_stays_text(self):
        def spoil(value, key=""):
            if isinstance(value, dict):
                return {name: spoil(member, name) for name, member in value.items()}
            if isinstance(value, list):
                return [spoil(item) for item in value]
            return value + AWKWARD if isinstance(value, str) and key != "kind" else value

        self.report = spoil(self.report)
        page = self.page()
        self.assertIsNone(page.find(".//*[@id='x']"))
        self.assertIn(f"scale<float>{AWKWARD}", text_of(page))

    def test_empty_report(self):
        self.report = {"format": 1, "kernels": [], "remarks": []}
        self.assertIn("0 of 0 kernels rewritten", text_of(self.page()))
        self.assertEqual(json.loads(self.render("sarif"))["runs"][0]["results"], [])

    def test_sarif(self):
        self.sum["remarks"][0].update(file="my src/é#.cuh", message="a[i](j)")
        (run,) = json.loads(self.render("sarif"))["runs"]
        found = []
        for result in run["results"]:
            self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
            place = result["locations"][0]["physicalLocation"]
            found.append((result["ruleId"], result["level"], place["artifactLocation"]["uri"], place.get("region")))
        self.assertEqual(found[0], ("driver-fault", "error", "src/c.cu", None))
        self.assertEqual(found[1], ("coarsen-applied", "none", "src/a.cu", {"startLine": 4}))
        self.assertEqual(found[4], ("promote-missed-2", "note", "my%20src/%C3%A9%23.cuh", {"startLine": 8}))
        self.assertEqual(found[5], ("race-warning", "warning", "src/b.cuh", {"startLine": 8}))
        self.assertEqual(run["results"][4]["message"]["text"], r"sum: a\[i\](j)")


class Merging(Case):
    def test_reports_from_different_working_folders(self):
        for source in "src/a.cu", "src/b.cuh", "src/c.cu":
            self.write(source, b"")
        self.write("build/a.json", json.loads(SAMPLE.replace("src/", "../src/")))
        self.write("build/deep/b.json", {**json.loads(SAMPLE.replace("src/", "")), "folder": "../../src"})
        self.write("build/compile_commands.json", [])
        self.write("build/profile.json", {"format": 1, "kernels": []})
        self.write("build/settings.json", b"// no JSON")
        (self.folder / "build/loop").symlink_to(".")
        self.assertEqual(json.loads(self.render("json", "build")), self.report)

    def test_a_header_kernel_gathers_its_twins(self):
        self.write("a.json", self.report)
        self.sum["twins"] = [self.twin]
        self.report["kernels"].reverse()
        self.report["device"]["name"] = "another"
        merged = json.loads(self.render("json", "a.json", self.write("b.json", self.report)))
        self.assertEqual([(kernel["name"], len(kernel["twins"])) for kernel in merged["kernels"]],
                         [("scale<float>", 1), ("sum", 1)])  # fmt: skip
        self.assertEqual(merged["device"], {"name": "several GPUs"})

    def test_mentions_give_way(self):
        def mention(name, lacks):
            remark = {"file": "k.cuh", "line": 1, "pass": "launch", "kind": "missed", "message": f"no {lacks}"}
            return {"name": name, "file": "k.cuh", "line": 1, "lacks": lacks, "twins": [], "remarks": [remark]}

        self.scale["name"], self.sum["name"] = "scale<float>", "sum"
        mentions = [mention("scale", "instantiation"), mention("sum", "definition")]
        mentions += [mention("sca", "instantiation"), mention("su", "definition")]
        inputs = self.write("a.json", self.report), self.write("b.json", self.report | {"kernels": mentions})
        merged = {kernel["name"]: kernel for kernel in json.loads(self.render("json", *inputs))["kernels"]}
        self.assertEqual(set(merged), {"scale<float>", "sum", "sca", "su"})
        self.assertEqual(merged["scale<float>"], self.scale)
        self.assertIn("no definition", [remark["message"] for remark in merged["sum"]["remarks"]])

    def test_an_earlier_merge_is_no_input(self):
        self.write("a.json", self.report)
        self.render("json", ".")
        self.report["kernels"].pop()
        self.write("a.json", self.report)
        self.assertEqual(json.loads(self.render("json", ".")), self.report)

    def test_a_merge_says_where_it_was_made(self):
        self.cuhone("report", self.write("in/a.json", self.report), "--report", "in/all.json")
        self.assertEqual(json.loads((self.folder / "in/all.json").read_text())["folder"], "../")

    def test_other_ways_to_save(self):
        text = SAMPLE.replace("sum", "café").replace('"line": 7', '"line": 7.0, "later": [1]')
        expected = self.render("txt", self.write("a.json", text.encode()))
        text = text.replace('"format": 1', '"format": 1.0')
        for saved in text.encode("utf-8-sig"), text.encode("latin-1"), text.replace("\n", "\r\n").encode():
            self.assertEqual(self.render("txt", self.write("it's a.json", saved)), expected)

    def test_a_later_kind_of_remark(self):
        later = self.write("later.json", SAMPLE.replace('"kind": "missed"', '"kind": "advice"').encode())
        self.assertIn("advice", (self.folder / later).read_text())
        self.assertEqual(json.loads(self.render("json", later)), self.report)
        self.cuhone("compare", self.write("now.json", self.report), later)

    def test_bad_input(self):
        self.write("out.txt", b"kept")
        for content, complaint in [
            (SAMPLE[:200].encode(), "in.json:6: "),
            (SAMPLE.encode("utf-16"), "UTF-16"),
            ([], "is not a report"),
            ({"format": 2}, "has format 2"),
            (SAMPLE.replace('"line": 7', '"line": "7"').encode(), ".kernels[1].line should be a whole number"),
            (SAMPLE.replace('"name": "sum",', "").encode(), ".kernels[1].name is missing"),
            (SAMPLE.replace('"kind": "missed"', '"kind": 1').encode(), ".kind should be a string"),
            (SAMPLE.replace("0.0002,", "-1,").encode(), ".kernels[0].twins[0].before.seconds should be"),
        ]:
            message = self.cuhone("report", self.write("in.json", content), "--report", "out.txt", status=1)
            self.assertIn(complaint, message)
        self.assertEqual((self.folder / "out.txt").read_text(), "kept")
        (self.folder / "empty").mkdir()
        self.assertIn("holds no reports", self.cuhone("report", "empty", status=1))
        self.assertIn("cannot read", self.cuhone("report", "absent.json", status=1))
        self.assertIn("should end in", self.cuhone("report", "in.json", "--report", "a.pdf", status=2))


class Comparing(Case):
    def compare(self, *options, status):
        old, new = self.write("old.json", SAMPLE.encode()), self.write("new.json", self.report)
        return self.cuhone("compare", old, new, *options, status=status)

    def test_moved_kernels_are_the_same(self):
        self.scale.update(line=30, file="lib/moved.cu")
        self.twin["name"] = "scale_honed_anew"
        self.assertEqual(self.compare(status=0), "0 regressions; 1 of 2 kernels rewritten, against 1 of 2\n")

    def test_lost_twin(self):
        self.scale["twins"] = []
        self.scale["remarks"].append(self.sum["remarks"][0])
        self.assertIn("src/a.cu:3: error: scale<float>: no longer rewritten: may overlap (rule 2) [rewrite]",
                      self.compare(status=1))  # fmt: skip

    def test_lost_pass_unless_for_a_better_recipe(self):
        del self.scale["remarks"][1]
        self.assertIn("vectorize no longer applies [rewrite]", self.compare(status=1))
        self.twin["predicted_gain"] = 3
        self.assertIn("note: scale<float>: vectorize no longer applies", self.compare(status=0))

    def test_spills_in_any_twin(self):
        self.scale["twins"].append({**self.twin, "spill_bytes": 8})
        self.assertIn("spills went from 0 to 8 bytes [spills]", self.compare(status=1))
        self.assertIn("warning:", self.compare("--fail-on", "rewrite,occupancy", status=0))

    def test_occupancy(self):
        self.twin["occupancy"] = 0.5
        self.assertIn("occupancy went from 75% to 50% [occupancy]", self.compare(status=1))
        self.compare("--fail-on=none", status=0)
        self.twin["occupancy"] = 1
        self.compare(status=0)

    def test_gain_and_removal_fail_on_request(self):
        self.twin["predicted_gain"] = 1.5
        self.report["kernels"].pop()
        self.compare(status=0)
        self.assertIn("2 regressions", self.compare("--fail-on", "gain,removed", status=1))

    def test_a_source_that_can_no_longer_be_parsed(self):
        self.report["kernels"].pop(0)
        self.report["remarks"].append({**self.report["remarks"][0], "file": "src/a.cu"})
        output = self.compare(status=1)
        self.assertIn("src/a.cu: error: cuhone failed: ran too long [fault]", output)
        self.assertIn("scale<float>: no longer rewritten", output)

    def test_namesakes_pair_up_by_file(self):
        self.sum.update(name="scale<float>", file="src/0.cu")
        self.assertIn("src/0.cu:7: note: scale<float>: new, and unchanged", self.compare(status=0))

    def test_trouble_is_no_regression(self):
        self.compare("--fail-on", "speed", status=2)
        self.cuhone("compare", "old.json", status=2)
        self.cuhone("compare", "old.json", "absent.json", status=2)


unittest.main()
