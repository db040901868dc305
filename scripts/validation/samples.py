"""Simulates and reconstructs the same collisions on a perfect and on an imperfect detector."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PRESETS: dict[str, list[str]] = {"perfect": [], "imperfect": ["--config", str(ROOT / "config/imperfect.yaml")]}


def default_program() -> str:
    built = ROOT / "build/bin/hairtrigger"
    return str(built) if built.exists() else "hairtrigger"


def make_sample(program: str, name: str, events: int, seed: int, settings: list[str], folder: Path) -> None:
    """Leaves the truth and the result in the folder. Reconstruction is not told of the faults."""
    recording = str(folder / "events.rec")
    for command in (["simulate", recording, "--truth", str(folder), "--events", str(events), "--seed", str(seed),
                     "--detectors", "pixel", *PRESETS[name]],
                    ["process", recording, "--csv", str(folder)]):
        if subprocess.run([program, *command, *settings]).returncode != 0:
            raise ValueError(f"{program} {command[0]} failed on the {name} sample")
