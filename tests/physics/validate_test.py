"""Runs scripts/validate on events small enough to score on paper."""

import gzip
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

VALIDATE = Path(__file__).parents[2] / "scripts" / "validate"
MODULES = (1, 100, 400, 700)


class ValidateTest(unittest.TestCase):
    """Event 0 has four particles from one collision, and a hit at each crossing. Event 1 has no particles."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        places = [(particle, module) for particle in range(4) for module in MODULES]
        self.write("truth_vertices.csv.gz", "event,vertex,z", "0,0,1", "0,1,5", "1,0,0")
        self.write_particles(1, 1, 1, 0.6)
        self.write("truth_crossings.csv.gz", "event,particle,module,x_local,y_local",
                   *(f"0,{particle},{module},0,{particle}" for particle, module in places))
        self.write("hits.csv", "event,hit,module,x_local,y_local",
                   *(f"0,{hit},{module},0.02,{particle}" for hit, (particle, module) in enumerate(places)))
        self.write("vertices.csv", "event,vertex,z,weight", "0,0,1.01,10000", "0,1,1.02,10000")
        self.write_tracks("0 1 2 3", "0 1 2", "4 5 6 11", "8 9 14")  # good, duplicate, three of four, fake

    def write(self, name: str, *lines: str) -> None:
        data = "\n".join([*lines, ""]).encode()
        (self.folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)

    def write_particles(self, *pts: float) -> None:
        self.write("truth_particles.csv.gz", "event,particle,vertex,charge,pt,eta,phi,tip,zip,layers,hard_scatter",
                   *(f"0,{particle},0,1,{pt},0,3.14,0,1,4,1" for particle, pt in enumerate(pts)))

    def write_tracks(self, *hit_lists: str, pt: float = 1) -> None:
        header = "event,charge,pt,eta,phi,tip,zip,sigma_phi,sigma_tip,sigma_inv_pt,sigma_cot_theta,sigma_zip,hits"
        self.write("tracks.csv", header, *(f"0,1,{pt},0,{3.14 * (-1) ** row},{0.01 * row},1,1,0.01,1,1,1,{hits}"
                                           for row, hits in enumerate(hit_lists)))

    def validate(self, *options: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([VALIDATE, self.folder, self.folder, *options], capture_output=True, text=True)

    def assert_scores(self, *options: str, **expected: Any) -> None:
        scores = json.loads(self.validate(*options).stdout)
        self.assertEqual({name: scores[name] for name in expected}, expected)

    def assert_fails(self, status: int, message: str, *options: str | Path) -> None:
        run = self.validate(*options)
        self.assertEqual(run.returncode, status)
        self.assertIn(message, run.stderr)

    def test_scores(self) -> None:
        self.assert_scores(events=2, efficiency=0.66667, efficiency_low_pt=0, fake_rate=0.25, duplicate_rate=0.25,
                           pull_tip=0.68, pull_phi=0.001083, resolution_tip_um_2_10=None, vertex_efficiency=1,
                           vertex_fake_rate=0.5, leading_vertex_correct=0.5)

    def test_range_of_events(self) -> None:
        self.assert_scores("--events", ":1", events=1, leading_vertex_correct=1)
        self.assert_scores("--events", "1:", events=1, efficiency=None)
        self.assert_fails(2, "no events", "--events", "2:")

    def test_least_eta(self) -> None:
        self.assert_scores("--min-eta", "0.1", efficiency=None, fake_rate=None, pull_tip=None, vertex_efficiency=1)

    def test_no_tracks(self) -> None:
        self.write_tracks()
        self.assert_scores(efficiency=0, fake_rate=None)

    def test_a_track_of_two_hits_needs_both(self) -> None:
        self.write_tracks("0 1", "4 9")
        self.assert_scores(efficiency=0.33333, fake_rate=0.5)

    def test_stiff_tracks_are_scored_apart(self) -> None:
        self.write_particles(13, 13, 11, 1)
        self.write_tracks("0 1 2 3", "8 9 10", "4 9 14", pt=11)
        self.assert_scores(efficiency_stiff=0.5, fake_rate_stiff=0.33333)
        self.write_tracks("0 1 2 3", "4 9 14", pt=9)
        self.assert_scores(efficiency_stiff=0.5, fake_rate_stiff=None)

    def test_the_same_number_in_two_runs_is_two_events(self) -> None:
        for file in list(self.folder.iterdir()):
            data = file.read_bytes()
            header, *rows = (gzip.decompress(data) if file.suffix == ".gz" else data).decode().splitlines()
            runs = (5,) if file.name == "tracks.csv" else (5, 6)
            self.write(file.name, f"run,lumi_section,{header}", *(f"{run},1,{row}" for row in rows for run in runs))
        self.assert_scores(events=4, efficiency=0.33333, fake_rate=0.25, vertex_fake_rate=0.5)
        self.write("vertices.csv", "run,lumi_section,event,vertex,z,weight", "7,1,0,0,1,1")
        self.assert_fails(2, "has no event 0, run 7, lumi_section 1")

    def test_a_truth_with_no_run_fits_any(self) -> None:
        self.write("vertices.csv", "run,lumi_section,event,vertex,z,weight", "7,1,0,0,1,1")
        self.assert_scores(events=2, vertex_efficiency=1)

    def test_folders_and_simulation_exclude_each_other(self) -> None:
        self.assert_fails(2, "either the two folders, or --simulate", "--simulate", "1")
        self.assert_fails(2, "need --simulate", "--set", "field=2")

    def test_bounds(self) -> None:
        for bounds, status, message in (
            ({"efficiency": {"min": 0.6, "max": 0.7}}, 0, ""),
            ({"efficiency": {"min": 0.7}}, 1, "efficiency is 0.66667"),
            ({"fake_rate": {"max": 0.2}}, 1, "fake_rate is 0.25"),
            ({"resolution_tip_um_2_10": {"max": 50}}, 1, "is None"),
            ({"eficiency": {"min": 0.7}}, 2, "eficiency must be a score"),
            ({"efficiency": {"least": 0.7}}, 2, "with a min"),
        ):
            self.write("bounds.json", json.dumps(bounds))
            self.assert_fails(status, message, "--bounds", self.folder / "bounds.json")

    def test_unusable_input_is_named(self) -> None:
        self.write_tracks("0 1 99")
        self.assert_fails(2, "event 0: a hit is used but not listed")
        self.write("vertices.csv", "event,vertex,z,weight", "7,0,1,1")
        self.assert_fails(2, "has no event 7")
        self.write("vertices.csv", "event,vertex,z,weight", "0,0,nan,1")
        self.assert_fails(2, "vertices.csv: a value of z is not finite")
        self.write("hits.csv", "event,hit,module")
        self.assert_fails(2, "hits.csv: no column x_local, y_local")

    def test_plots(self) -> None:
        self.write_tracks(*["0 1 2 3"] * 12)
        self.assertEqual(self.validate("--plots", self.folder / "plots").stderr, "")
        self.assertEqual({path.name for path in (self.folder / "plots").iterdir()},
                         {"efficiency.png", "fake_rate.png", "resolution.png", "pulls.png"})


if __name__ == "__main__":
    unittest.main()
