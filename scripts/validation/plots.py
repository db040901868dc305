"""Draws the figures of merit against pT and eta."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .matching import HIGH_PT
from .scores import in_pt, width
from .tables import PARAMETERS, Column, Table

PT_EDGES = np.array([0.25, 0.35, 0.5, 0.7, 0.9, 1.3, 2, 3, 5, 10, 30, 100])
ETA_BINS, MIN_CASES = 20, 10
SYMBOLS = dict(zip(PARAMETERS, ("φ", "tip", "q/$p_T$", "cot θ", "zip")))

Estimate = tuple[float, float, float]  # a value, and its errors down and up


def percentage(cases: Column) -> Estimate:
    """With Wilson's 68 % interval."""
    count, share = len(cases), float(cases.mean())
    centre = (count * share + 0.5) / (count + 1)
    half = np.sqrt(count * share * (1 - share) + 0.25) / (count + 1)
    return 100 * share, 100 * max(0, share - centre + half), 100 * max(0, centre + half - share)


def spread(values: Column) -> Estimate:
    value = width(values) or 0.0
    error = value / np.sqrt(len(values))  # for a normal distribution, to within 4 %
    return value, error, error


@dataclass
class Row:
    """Two panels: against pT, and against eta."""

    label: str
    estimate: Callable[[Column], Estimate]
    table: Table
    series: dict[str, str]  # column: legend
    guide: float | None = None  # the height of a line to compare with


def binned(row: Row, column: str, variable: str, edges: Column) -> Column:
    """Four lines: the bins' mean positions, the values, and their errors down and up."""
    table = row.table if variable == "pt" else in_pt(row.table, HIGH_PT)
    bins = [(table[variable] > low) & (table[variable] <= high) for low, high in zip(edges, edges[1:])]
    points = [(table[variable][rows].mean(), *row.estimate(table[column][rows]))
              for rows in bins if rows.sum() >= MIN_CASES]
    return np.array(points).reshape(-1, 4).T


def draw(path: Path, rows: list[Row], max_eta: float) -> None:
    figure = Figure(figsize=(10, 1.2 + 2.5 * len(rows)), layout="constrained")
    grid = figure.subplots(len(rows), 2, sharex="col", sharey="row", squeeze=False)
    binnings = {"pt": PT_EDGES, "eta": np.linspace(-max_eta, max_eta, ETA_BINS + 1)}
    for row, panels in zip(rows, grid):
        for panel, (variable, edges) in zip(panels, binnings.items()):
            for (column, legend), marker in zip(row.series.items(), "os^vD"):
                x, y, *errors = binned(row, column, variable, edges)
                panel.errorbar(x, y, errors, marker=marker, markersize=4, linewidth=1, label=legend)
            if row.guide is not None:
                panel.axhline(row.guide, color="grey", linewidth=0.8)
            panel.set_xlim(edges[0], edges[-1])
            panel.grid(alpha=0.25)
        panels[0].set(ylabel=row.label, xscale="log", ylim=(0, None))
        panels[0].xaxis.set_major_formatter("{x:g}")
        if len(row.series) > 1:
            panels[1].legend(ncols=len(row.series), frameon=False, fontsize="small", columnspacing=1)
    grid[-1][0].set_xlabel("$p_T$ (GeV)")
    grid[-1][1].set_xlabel(f"η, for $p_T$ > {HIGH_PT} GeV")
    figure.savefig(path, dpi=100)


def draw_all(cases: dict[str, Table], folder: Path, max_eta: float) -> None:
    fits = cases["fits"]
    figures = {
        "efficiency": [Row("Efficiency (%)", percentage, cases["particles"], {"found": ""}, guide=100)],
        "fake_rate": [Row("Share of tracks (%)", percentage, cases["tracks"],
                          {"fake": "fakes", "duplicate": "duplicates"})],
        "resolution": [Row("Relative $p_T$ resolution", spread, fits, {"pt_relative": ""}),
                       Row("tip resolution (µm)", spread, fits, {"tip_um": ""}),
                       Row("zip resolution (µm)", spread, fits, {"zip_um": ""})],
        "pulls": [Row("Pull width", spread, fits, {f"pull_{name}": SYMBOLS[name] for name in PARAMETERS}, guide=1)],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in figures.items():
        draw(folder / f"{name}.png", rows, max_eta)
