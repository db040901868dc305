"""Tables as columns of numbers, and how they are read from CSV files."""

import gzip
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
Table = dict[str, Column]

RUN = ("run", "lumi_section")
HELIX = "charge pt eta phi tip zip"
PARAMETERS = ("phi", "tip", "inv_pt", "cot_theta", "zip")
ERRORS = " ".join(f"sigma_{name}" for name in PARAMETERS)


@dataclass
class Event:
    name: str
    true_vertices: Table
    particles: Table
    crossings: Table
    hits: Table
    tracks: Table
    vertices: Table


def select(table: Table, rows: Column) -> Table:
    return {name: column[rows] for name, column in table.items()}


def stack(tables: list[Table]) -> Table:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def join(left: Column, right: Column) -> tuple[Column, Column]:
    """The row numbers, left and right, of every pair of equal keys, in the order of the left."""
    order = np.argsort(right, kind="stable")
    first = np.searchsorted(right[order], left, "left")
    count = np.searchsorted(right[order], left, "right") - first
    rows = np.repeat(np.arange(len(left)), count)
    return rows, order[np.arange(len(rows)) + (first + count - np.cumsum(count))[rows]]


def best_of_each(group: Column, *ranks: Column) -> Column:
    """For each group, the row that sorts first by the ranks."""
    order = np.lexsort((*reversed(ranks), group))
    best: Column = order[np.unique(group[order], return_index=True)[1]]
    return best


def read_csv(path: Path, numbers: str, texts: str = "") -> Table:
    """The named columns, `event`, and the run and section if it has them. Only errors and weights may be NaN or
    infinite."""
    try:
        encoding = "utf-8-sig"
        with gzip.open(path, "rt", encoding=encoding) if path.suffix == ".gz" else path.open(encoding=encoding) as file:
            header = file.readline().rstrip("\n").split(",")
            numeric = [*(name for name in RUN if name in header), "event", *numbers.split()]
            fields = [(name, "f8") for name in numeric] + [(name, "O") for name in texts.split()]
            if missing := [name for name, _ in fields if name not in header]:
                raise ValueError(f"no column {', '.join(missing)}")
            places = [header.index(name) for name, _ in fields]
            rows = np.empty(0, fields)
            if first := file.readline():
                rows = np.loadtxt(chain([first], file), fields, delimiter=",", usecols=places, ndmin=1)
        for name in numeric:
            if not name.startswith(("sigma_", "weight")) and not np.isfinite(rows[name]).all():
                raise ValueError(f"a value of {name} is not finite")
    except (ValueError, EOFError, gzip.BadGzipFile) as error:
        raise ValueError(f"{path}: {error}") from None
    return {name: rows[name] for name, _ in fields}


def by_event(table: Table, keys: list[str]) -> dict[tuple[int, ...], Column]:
    """The row numbers of each event, in the order of the keys."""
    order = np.lexsort([table[key] for key in reversed(keys)])
    starts = np.flatnonzero(np.any([np.diff(table[key][order], prepend=-1) for key in keys], axis=0))
    return {tuple(int(table[key][rows[0]]) for key in keys): rows for rows in np.split(order, starts)[1:]}


def name_of(identity: tuple[int, ...]) -> str:
    *run, event = identity
    return f"event {event}" + "".join(f", {key} {value}" for key, value in zip(RUN, run))


def read_events(truth: Path, result: Path, chosen: range) -> list[Event]:
    """Each chosen event of the truth, whether or not the result has it."""
    tables = [
        read_csv(truth / "truth_vertices.csv.gz", "vertex z"),
        read_csv(truth / "truth_particles.csv.gz", f"particle vertex layers hard_scatter {HELIX}"),
        read_csv(truth / "truth_crossings.csv.gz", "particle module x_local y_local"),
        read_csv(result / "hits.csv", "hit module x_local y_local"),
        read_csv(result / "tracks.csv", f"{HELIX} {ERRORS}", "hits"),
        read_csv(result / "vertices.csv", "vertex z weight"),
    ]
    # An input that does not state its run gives results of run 0, section 0.
    states_run = [all(key in table for key in RUN) and any(table[key].any() for key in RUN)
                  for table in tables if len(table["event"])]
    keys = [*RUN, "event"] if all(states_run) else ["event"]
    groups = [by_event(table, keys) if len(table["event"]) else {} for table in tables]
    if strays := set().union(*groups) - set(groups[0]):
        raise ValueError(f"{truth} has no {name_of(min(strays))}")
    no_rows = np.empty(0, int)
    events = [
        Event(name_of(identity), *(select(table, rows.get(identity, no_rows)) for table, rows in zip(tables, groups)))
        for identity in groups[0] if identity[-1] in chosen
    ]
    if not events:
        raise ValueError(f"{truth} has no events to score")
    return events
