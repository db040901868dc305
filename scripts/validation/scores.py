"""The figures of merit, and their bounds."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .matching import HIGH_PT, LOW_PT, VERTEX_WINDOW
from .tables import PARAMETERS, Column, Table, select

Scores = dict[str, float | None]

RESOLUTIONS = ("pt_relative", "tip_um", "zip_um")
RESOLUTION_BINS = ((HIGH_PT, 2), (2, 10))  # GeV
STIFF_TRACK_PT, STIFF_PARTICLE_PT = 10, 12  # GeV


def in_pt(table: Table, low: float, high: float = np.inf) -> Table:
    return select(table, (table["pt"] > low) & (table["pt"] <= high))


def rate(cases: Column) -> float | None:
    return round(float(cases.mean()), 5) if len(cases) else None


def width(values: Column) -> float | None:
    """Half of the central 68 % interval, to four digits."""
    return float(f"{np.ptp(np.quantile(values, [0.16, 0.84])) / 2:.4g}") if len(values) > 1 else None


def score(cases: dict[str, Table]) -> Scores:
    """None where there are no cases."""
    particles, fits, tracks = in_pt(cases["particles"], HIGH_PT), in_pt(cases["fits"], HIGH_PT), cases["tracks"]
    miss = cases["events"]["leading_miss"]
    leading_found = np.abs(miss) < VERTEX_WINDOW
    totals = {"hits": int(cases["events"]["hits"].sum()), "tracks": len(tracks["fake"]),
              "vertices": len(cases["vertices"]["fake"])}
    return {
        "events": len(miss),
        "reconstructible_particles": len(particles["found"]),
        **{f"{name}_per_event": round(total / len(miss), 1) for name, total in totals.items()},
        "efficiency": rate(particles["found"]),
        "efficiency_low_pt": rate(in_pt(cases["particles"], LOW_PT, HIGH_PT)["found"]),
        "efficiency_hard_scatter": rate(particles["found"][particles["hard_scatter"] != 0]),
        "efficiency_stiff": rate(in_pt(particles, STIFF_PARTICLE_PT)["found"]),
        "fake_rate": rate(in_pt(tracks, HIGH_PT)["fake"]),
        "fake_rate_all": rate(tracks["fake"]),
        "fake_rate_stiff": rate(in_pt(tracks, STIFF_TRACK_PT)["fake"]),
        "duplicate_rate": rate(tracks["duplicate"]),
        "wrong_charge_rate": rate(fits["wrong_charge"]),
        "vertex_efficiency": rate(cases["collisions"]["found"]),
        "vertex_fake_rate": rate(cases["vertices"]["fake"]),
        "leading_vertex_correct": rate(leading_found),
        **{f"resolution_{name}_{low}_{high}": width(in_pt(fits, low, high)[name])
           for name in RESOLUTIONS for low, high in RESOLUTION_BINS},
        **{f"pull_{name}": width(fits[f"pull_{name}"]) for name in PARAMETERS},
        "leading_vertex_resolution_um": width(1e4 * miss[leading_found]),
        "pull_vertex_z": width(cases["vertex_fits"]["pull"]),
    }


def faults_in(scores: Mapping[str, Any], all_bounds: dict[str, Any]) -> Iterator[str]:
    for name, bounds in all_bounds.items():
        value = scores.get(name)
        if isinstance(value, dict):
            yield from (f"{name}: {fault}" for fault in faults_in(value, bounds))
        elif name not in scores or not bounds or not bounds.keys() <= {"min", "max"}:
            raise ValueError(f"{name} must be a score with a min, a max or both, nested as in the output")
        elif value is None or not bounds.get("min", -np.inf) <= value <= bounds.get("max", np.inf):
            yield f"{name} is {value}, outside {json.dumps(bounds)}"


def out_of_bounds(scores: Mapping[str, Any], path: Path) -> list[str]:
    """A sentence for each score outside the file's bounds, which nest as the scores do. A score without cases is
    outside any."""
    try:
        return list(faults_in(scores, json.loads(path.read_text("utf-8-sig"))))
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{path}: {error}") from None
