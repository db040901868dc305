"""process, dump and rates against csv_reference.py. Usage: commands_test.py PROGRAM"""
import itertools
import json
import math
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import yaml

import csv_reference as reference
from csv_reference import Event, Row

PROGRAM = sys.argv.pop(1)
ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / "config/menu.yaml"
IDENTITY = {"event", "status", "run", "lumi_section", "bunch_crossing", "program_version"}
CALIBRATION = {"beam_x", "beam_y", "beam_z", "calibration_tracks", "searches", "measured_beam_x", "measured_beam_y",
               "beam_offset", "error_scale", "extra_hit_error", "barrel_shift"}


def run(*arguments: Any, status: int = 0) -> str:
    """The output or, for a failure, the log."""
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


class RandomMenu:
    """Cuts on every column, mostly at values that occur, so that a bound which is not inclusive shows."""

    def __init__(self, events: list[Event], seed: int):
        self.draw = random.Random(seed)
        self.rows = {kind: [row for event in events for row in event[kind][:12]] for kind in reference.KINDS}

    def cut(self, row: Row, name: str, nudge: float) -> Row:
        value = 1.0 if math.isnan(row[name]) else row[name]
        prefix = self.draw.choice(["min_", "max_", "min_abs_", "max_abs_"] + [""] * (nudge == 0))
        return {prefix + name: (abs(value) if "abs" in prefix else value) * (1 + nudge)}

    def cuts(self, kind: str, most: int, hard: bool = False) -> Row:
        row = self.draw.choice(self.rows[kind])
        skipped = IDENTITY | CALIBRATION | ({"hits"} if kind == "tracks" else set()) | set(list(row)[:2])
        made: Row = {}
        if hard and kind in ("tracks", "ecal_clusters"):  # to keep their combinations few
            made["min_pt" if kind == "tracks" else "min_et"] = 3
            skipped |= {"pt", "et"}
        for name in self.draw.sample([name for name in row if name not in skipped], self.draw.randint(0, most)):
            made |= self.cut(row, name, self.draw.choice([0, 0, 1e-9, -1e-9]))
        return made

    def requirement(self) -> Row:
        form = self.draw.choice(["count", "count", "range", "legs", "pair", "pair of legs"])
        kinds = [kind for kind in reference.KINDS[form != "count":] if "pair" not in form or kind != "vertices"]
        kind = self.draw.choice(kinds)
        if kind == "event":
            return {"objects": kind, **self.cuts(kind, 2)}
        if "legs" in form:
            legs = [self.draw.choice([kind, kind, self.draw.choice(kinds)])
                    for _ in range(2 if "pair" in form else self.draw.randint(2, 4))]
            made: Row = {"legs": [{"objects": leg, **self.cuts(leg, 1, hard=True)} for leg in legs]}
        else:
            legs = [kind, kind]
            made = {"objects": kind, **self.cuts(kind, 3, hard="pair" in form)}
        if form == "count":
            made["min_count"] = self.draw.choice([1, 1, 2, 3, 9, 30])
        if form == "range":
            made["max_count"] = self.draw.randint(2, 12)
            made |= {"min_count": 2} if self.draw.random() < 0.5 else {}
        if "pair" in form:
            pair = reference.pair_of(*(self.draw.choice(self.rows[leg]) for leg in legs))
            charged = set(legs) <= {"tracks", "electrons"}
            for name in self.draw.sample([name for name in pair if charged or name != "pair_charge"], 2):
                # Pairs are computed here in double precision, so no bound may lie on a value.
                whole = name == "pair_charge"
                made |= self.cut(pair, name, 0) if whole else self.cut({name: pair[name] + 0.05}, name, 0.01)
        return made

    def paths(self, count: int) -> Row:
        shared = [self.requirement() for _ in range(10)]
        return {f"P{number}.x": {"prescale": self.draw.choice([0, 1, 1, 1, 2, 3]),
                                 "require": [self.requirement(), *self.draw.sample(shared, self.draw.randint(0, 1))]}
                for number in range(count)}


class Commands(unittest.TestCase):
    folder: Path
    events: list[Event]

    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = Path(temporary.name)
        run("simulate", "--events", 8, "--pileup", 3, "--seed", 4, "--events-per-section", 5, cls.folder / "events")
        run("process", cls.folder / "events", "--config", SHIPPED, "--csv", cls.folder / "csv",
            "--output", cls.folder / "results")
        cls.events = reference.read_events(cls.folder / "csv")

    def expect_decisions(self, menu: Row, events: list[Event]) -> float:
        """Returns the share that passed."""
        passed = []
        for event in events:
            self.assertEqual([row["path"] for row in event["decisions"]], list(menu))
            fired = []
            for (name, path), row in zip(menu.items(), event["decisions"]):
                met = [reference.meet(requirement, event) for requirement in path.get("require", [])]
                prescale = path.get("prescale", 1)
                prescale = prescale["nominal"] if isinstance(prescale, dict) else prescale
                passed.append(None not in met)
                accepted = passed[-1] and reference.survives(name, event["event"][0], prescale)
                self.assertEqual((row["passed"], row["accepted"]), (passed[-1], accepted), (row, path))
                fired += [(name, index, *one) for index, all in enumerate(met) if accepted for one in all or []]
            self.assertEqual([tuple(row.values())[1:5] for row in event["fired"]], fired)
        return sum(passed) / len(passed)

    def expect_rows(self, rows: list[Row], expected: list[Row]) -> None:
        self.assertEqual(len(rows), len(expected))
        for row, wanted in zip(rows, expected):
            for key, value in wanted.items():
                self.assertAlmostEqual(row[key], value, delta=1e-5 * max(abs(value), 1), msg=(key, row))

    def rates(self, *arguments: Any, file: str = "results") -> Any:
        return json.loads(run("rates", self.folder / file, "--config", SHIPPED, "--json", *arguments))

    def test_shipped_menu(self) -> None:
        self.assertGreater(self.expect_decisions(yaml.safe_load(SHIPPED.read_text())["menu"], self.events), 0.15)

    def test_random_menus(self) -> None:
        menu = RandomMenu(self.events, 1).paths(1000)
        menu |= yaml.safe_load(subprocess.check_output([ROOT / "scripts/random-menu", "100"]))["menu"]
        (self.folder / "random.yaml").write_text(json.dumps({"menu": menu}))
        # By way of its printed form, which must therefore mean the same.
        (self.folder / "printed.yaml").write_text(run("check-config", "--config", self.folder / "random.yaml"))
        run("process", self.folder / "events", "--config", self.folder / "printed.yaml", "--csv", self.folder / "more")
        share = self.expect_decisions(menu, reference.read_events(self.folder / "more"))
        self.assertTrue(0.15 < share < 0.65, share)

    def test_derived_objects(self) -> None:
        scale = yaml.safe_load(SHIPPED.read_text())["objects.showers.energy_scale"]
        for event in self.events:
            jets, z = reference.jets(event), event["vertices"][0]["z"]
            self.expect_rows(event["jets"], jets)
            ht = sum(jet["pt"] for jet in jets if jet["pt"] >= 10 and abs(jet["eta"]) <= 2.5)
            self.expect_rows(event["event"], [{"ht": ht}])
            for kind, showers in reference.showers(event, scale).items():
                self.expect_rows(event[kind], [
                    {**row, "relative_isolation": row["isolation"] / row["et"],
                     "relative_track_isolation": row["track_isolation"] / row["et"]} for row in showers])
            self.expect_rows(event["vertices"], [{"tracks": sum(t["vertex"] == v["vertex"] for t in event["tracks"])}
                                                 for v in event["vertices"]])
            self.expect_rows(event["tracks"], [
                {"tip_significance": abs(t["tip"]) / t["sigma_tip"], "dz": t["zip"] - z,
                 "leading_vertex": t["vertex"] == 0,
                 **({"isolation": reference.isolation(t, t["zip"], event)} if t["pt"] >= 10 else {})}
                for t in event["tracks"]])
        for kind in reference.KINDS:
            self.assertTrue(any(event[kind] for event in self.events), kind)

    def test_dump_gives_the_same_files(self) -> None:
        run("dump", self.folder / "results", "--csv", self.folder / "dumped")
        for file in (self.folder / "csv").iterdir():
            if "hits" not in file.name:
                self.assertEqual((self.folder / "dumped" / file.name).read_text(), file.read_text(), file.name)

    def test_rates(self) -> None:
        """Against every way in which the prescales could fall."""
        prescales = {"DisplacedTracks": 2, "TrackHT": 3, "Pi0": 0, "ZeroBias": 4}
        settings = [word for name, value in prescales.items() for word in ("--set", f"menu.{name}.prescale={value}")]
        report = self.rates("--input-rate", 800, *settings)
        self.assertEqual(report, self.rates("--input-rate", 800, *settings, file="events"))
        outcomes = []
        for event, draws in itertools.product(self.events, itertools.product(range(2), range(3), [1], range(4))):
            dropped = {name for name, draw in zip(prescales, draws) if draw != 0}
            outcomes.append({row["path"] for row in event["decisions"] if row["passed"]} - dropped)

        def expect(hz: float, counted: list[bool]) -> None:
            self.assertAlmostEqual(hz, 800 * sum(counted) / len(outcomes))

        expect(report["total"]["rate_hz"], [bool(paths) for paths in outcomes])
        expect(report["streams"]["scouting"]["rate_hz"],
               [bool(paths & {"TrackHT", "DoubleElectron", "DoublePhoton"}) for paths in outcomes])
        for name, path in report["paths"].items():
            expect(path["rate_hz"], [name in paths for paths in outcomes])
            expect(path["unique_hz"], [paths == {name} for paths in outcomes])
            share = path["passed"] / 8
            self.assertAlmostEqual(path["rate_error_hz"],
                                   800 * math.sqrt(share * (1 - share) / 8) / (path["prescale"] or math.inf))
        overlaps = {tuple(overlap["paths"]): overlap["rate_hz"] for overlap in report["overlaps"]}
        self.assertGreater(len(overlaps), 2)
        for both in itertools.combinations(report["paths"], 2):
            expect(overlaps.get(both, 0), [set(both) <= paths for paths in outcomes])

    def test_scans(self) -> None:
        def scan(key: str, *settings: str) -> Any:
            return self.rates("--input-rate", 8, "--scan", key, "--target", 3, *settings)["scan"]

        fourth = sorted(event["event"][0]["ht"] for event in self.events)[-4]
        found = scan("TrackHT.min_ht")
        self.assertTrue(fourth < found["threshold"] <= 1.01 * fourth and found["rate_hz"] == 3, found)
        path = "--set", "menu.T={require: [{objects: tracks, max_eta: 9}]}"
        self.assertEqual(scan("T.min_count", *path)["threshold"], sorted(len(e["tracks"]) for e in self.events)[-4] + 1)
        fourth = sorted(min(track["eta"] for track in event["tracks"]) for event in self.events)[3]
        self.assertTrue(fourth - 0.01 <= scan("menu.T.require[0].max_eta", *path)["threshold"] < fourth)
        self.assertIsNone(scan("TrackHT.min_ht", "--set", "menu.TrackHT.prescale=3")["threshold"])

    def test_wrong_calls(self) -> None:
        def refusal(*arguments: Any) -> str:
            return run("rates", self.folder / "results", *arguments, status=2)

        self.assertIn("there is no menu", refusal())
        self.assertIn("go together", refusal("--config", SHIPPED, "--target", 1))
        for key, message in {"HT.min_ht": "one of HighMultiplicity,", "TrackHT.min_pt": "TrackHT.require[0].min_ht",
                             "DoubleElectron.min_et": "legs[1].min_et", "ZeroBias.x": "no thresholds"}.items():
            self.assertIn(message, refusal("--config", SHIPPED, "--scan", key, "--target", 1))
        run("process", self.folder / "events", "--shard", "0/8", "--set", "output.content=decision",
            "--output", self.folder / "bare")
        self.assertIn("without their tracks", run("rates", self.folder / "bare", "--config", SHIPPED, status=2))

    def test_results_are_not_passed_off_as_those_of_other_settings(self) -> None:
        other = "--set", "tracks.min_quality=loose"
        self.assertIn("not reconstructed again",
                      run("rates", self.folder / "results", "--config", SHIPPED, *other, status=2))
        run("process", self.folder / "events", "--set", "menu.A={}", *other, "--output", self.folder / "loose")
        self.assertEqual(self.rates(*other, file="loose"), self.rates(*other, file="events"))

    def test_text_report(self) -> None:
        text = run("rates", self.folder / "results", "--config", SHIPPED, "--scan", "TrackHT.min_ht", "--target", 5e4)
        self.assertRegex(text, r"ZeroBias +1000 +8 +100 \+- 0")
        self.assertRegex(text, r"50000 +[\d.]+ +4 +50000 \+- 17678 +<- the target")


if __name__ == "__main__":
    unittest.main()
