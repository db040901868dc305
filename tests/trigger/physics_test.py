"""The trigger's physics on simulated events. Usage: physics_test.py PROGRAM"""
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

PROGRAM = sys.argv.pop(1)
ROOT = Path(__file__).parents[2]


def run(*command: Any) -> str:
    return subprocess.check_output([str(word) for word in command], stderr=subprocess.STDOUT, text=True)


class Physics(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_mass_peaks_and_the_double_electron_path(self) -> None:
        events, truth, results, csv = (self.folder / name for name in ("events", "truth", "results", "csv"))
        run(PROGRAM, "simulate", "--signal", "z_ee", "--events", 400, "--pileup", 10, "--truth", truth, events)
        run(PROGRAM, "process", events, "--config", ROOT / "config/menu.yaml", "--output", results)
        run(PROGRAM, "dump", results, "--csv", csv)
        found = json.loads(run(ROOT / "scripts/mass-peaks", csv, truth))
        self.assertAlmostEqual(found["z_median"], 91.19, delta=2)
        self.assertLess(found["z_half_width"], 5)
        self.assertGreater(found["in_acceptance"], 200)
        self.assertGreaterEqual(found["efficiency"]["DoubleElectron"], 0.9)
        self.assertGreater(found["pi0_window"], max(2 * found["pi0_sideband"], 10))

    def test_electrons_are_found_wherever_the_beam_spot_is(self) -> None:
        def double_electrons(events: Path, *options: Any) -> int:
            report = run(PROGRAM, "rates", events, "--config", ROOT / "config/menu.yaml", *options)
            return int(re.findall(r"^DoubleElectron +1 +(\d+)", report, re.MULTILINE)[0])

        events, results, beam = self.folder / "events", self.folder / "results", ("--set", "beam_spot.z=5")
        run(PROGRAM, "simulate", "--signal", "z_ee", "--events", 40, "--pileup", 0, *beam, events)
        run(PROGRAM, "process", events, *beam, "--output", results)
        found = double_electrons(events, *beam)
        self.assertGreater(found, 15)
        self.assertAlmostEqual(double_electrons(events), found, delta=2)  # with the beam assumed at the centre
        self.assertEqual(double_electrons(results), found)

    def test_a_beam_1_mm_away_is_found_to_10_um(self) -> None:
        run(PROGRAM, "simulate", "--events", 60, "--events-per-section", 30, "--detectors", "pixel",
            "--set", "beam_spot={x: 0.1, y: -0.06, z: 1}", self.folder / "events")
        log = run(PROGRAM, "process", self.folder / "events", "--set", "beam_spot={x: 0.02, y: 0, z: 0}",
                  "--output", self.folder / "results")
        spots = re.findall(r"beam spot x (\S+) .* y (\S+) .* z (\S+) ", log)
        self.assertEqual(len(spots), 2, log)
        for x, y, z in spots:
            self.assertAlmostEqual(float(x), 0.1, delta=0.001)
            self.assertAlmostEqual(float(y), -0.06, delta=0.001)
            self.assertAlmostEqual(float(z), 1, delta=0.5)


if __name__ == "__main__":
    unittest.main()
