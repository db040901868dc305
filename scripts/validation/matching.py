"""Decides which particle made each track, and which collision each vertex."""

from dataclasses import dataclass

import numpy as np

from .tables import PARAMETERS, Column, Event, Table, best_of_each, join, select

LOW_PT, HIGH_PT = 0.5, 0.9  # GeV
MIN_LAYERS = 3
MIN_SHARED_FRACTION = 0.75  # so all the hits of a track of two or three
MIN_VERTEX_TRACKS, VERTEX_WINDOW = 4, 0.05  # cm

# In cm. The window allows for merged clusters and delta rays; the road holds the pieces of a long, broken cluster.
WINDOW_X, WINDOW_Y, ROAD_X, THICKNESS = 0.04, 0.06, 0.01, 0.0285
DISK_SLOPE, MAX_SLOPE = 0.5, 12  # of a path through a sensor, along local y


@dataclass
class Acceptance:
    first_disk_module: int = 1184
    max_eta: float = 2.5
    min_eta: float = 0


def row_of(numbers: Column, known: Column, what: str) -> Column:
    found, rows = join(numbers, known)
    if not np.array_equal(found, np.arange(len(numbers))):
        raise ValueError(f"a {what} is used but not listed exactly once")
    return rows


def claimed_hits(event: Event, acceptance: Acceptance) -> tuple[Column, Column]:
    """Pairs of rows: a hit, and a particle that made it. A crossing claims the nearest hit in its window, and any on
    its road."""
    crossings, hits = event.crossings, event.hits
    owner = row_of(crossings["particle"], event.particles["particle"], "particle")
    barrel_slope = np.minimum(np.abs(np.sinh(event.particles["eta"][owner])), MAX_SLOPE)
    reach = THICKNESS / 2 * np.where(crossings["module"] < acceptance.first_disk_module, barrel_slope, DISK_SLOPE)

    crossing, hit = join(crossings["module"], hits["module"])
    dx, dy = (np.abs(hits[axis][hit] - crossings[axis][crossing]) for axis in ("x_local", "y_local"))
    inside = (dx < WINDOW_X) & (dy < WINDOW_Y + reach[crossing])
    crossing, hit, dx, dy = crossing[inside], hit[inside], dx[inside], dy[inside]
    claimed = (dx < ROAD_X) & (dy < reach[crossing])
    claimed[best_of_each(crossing, np.hypot(dx / WINDOW_X, dy / (WINDOW_Y + reach[crossing])))] = True
    first, second, _ = count_pairs(hit[claimed], owner[crossing[claimed]])
    return first, second


def count_pairs(first: Column, second: Column) -> tuple[Column, Column, Column]:
    """The distinct pairs of row numbers, and how often each occurs."""
    keys, counts = np.unique(first << 32 | second, return_counts=True)
    return keys >> 32, keys & 0xFFFFFFFF, counts


def fit_parameters(helices: Table) -> Table:
    return {"phi": helices["phi"], "tip": helices["tip"], "inv_pt": helices["charge"] / helices["pt"],
            "cot_theta": np.sinh(helices["eta"]), "zip": helices["zip"]}


def pair_tracks(event: Event, acceptance: Acceptance) -> tuple[Column, Column]:
    """Pairs of rows: a track, and the particle with the most hits on it. Curvature breaks a tie."""
    hit_lists = [text.split() for text in event.tracks["hits"]]
    if any(len(hits) < 2 or len(set(hits)) < len(hits) for hits in hit_lists) or (event.tracks["pt"] <= 0).any():
        raise ValueError("a track needs two or more distinct hits and a positive pt")
    length = np.array([len(hits) for hits in hit_lists], int)
    used = row_of(np.array([int(hit) for hits in hit_lists for hit in hits]), event.hits["hit"], "hit")
    hit, maker = claimed_hits(event, acceptance)
    use, claim = join(used, hit)
    track, particle, shared = count_pairs(np.repeat(np.arange(len(length)), length)[use], maker[claim])
    miss = np.abs(fit_parameters(event.tracks)["inv_pt"][track] - fit_parameters(event.particles)["inv_pt"][particle])
    best = best_of_each(track, -shared, miss)
    best = best[shared[best] >= MIN_SHARED_FRACTION * length[track[best]]]
    return track[best], particle[best]


def pair_vertices(event: Event, findable: Column) -> tuple[Column, Column]:
    """Pairs of rows, one to one: a collision and a vertex. Findable collisions choose first, then the closest."""
    gap = np.abs(event.true_vertices["z"][:, None] - event.vertices["z"])
    collisions, vertices = np.nonzero(gap < VERTEX_WINDOW)
    partners: dict[int, int] = {}
    for pair in np.lexsort((gap[collisions, vertices], ~findable[collisions])):
        if vertices[pair] not in partners.values():
            partners.setdefault(collisions[pair], vertices[pair])
    return np.array(list(partners), int), np.array(list(partners.values()), int)


def pull(residual: Column, sigma: Column) -> Column:
    """Far out in the tail if the error is unusable."""
    usable = np.isfinite(sigma) & (sigma > 0)
    return np.where(usable, residual / np.where(usable, sigma, 1), np.copysign(1e6, residual))


def marked(table: Table, rows: Column) -> Column:
    return np.isin(np.arange(len(table["event"])), rows)


def compare_fits(tracks: Table, particles: Table) -> Table:
    fitted, true = fit_parameters(tracks), fit_parameters(particles)
    residual = {name: fitted[name] - true[name] for name in PARAMETERS}
    residual["phi"] = (residual["phi"] + np.pi) % (2 * np.pi) - np.pi
    return {"pt": particles["pt"], "eta": particles["eta"], "wrong_charge": tracks["charge"] != particles["charge"],
            "pt_relative": tracks["pt"] / particles["pt"] - 1,
            "tip_um": 1e4 * residual["tip"], "zip_um": 1e4 * residual["zip"],
            **{f"pull_{name}": pull(residual[name], tracks[f"sigma_{name}"]) for name in PARAMETERS}}


def match_vertices(event: Event, reconstructible: Column) -> dict[str, Table]:
    collisions, vertices = event.true_vertices, event.vertices
    origins = event.particles["vertex"][reconstructible & (event.particles["pt"] > LOW_PT)]
    findable = (collisions["vertex"][:, None] == origins).sum(axis=1) >= MIN_VERTEX_TRACKS
    collision, vertex = pair_vertices(event, findable)
    with np.errstate(divide="ignore", invalid="ignore"):
        sigma = vertices["weight"][vertex] ** -0.5
    leading = vertices["z"][vertices["vertex"] == 0] - collisions["z"][collisions["vertex"] == 0]
    return {
        "collisions": {"found": marked(collisions, collision)[findable]},
        "vertices": {"fake": ~marked(vertices, vertex)},
        "vertex_fits": {"pull": pull(vertices["z"][vertex] - collisions["z"][collision], sigma)},
        "events": {"hits": np.array([len(event.hits["hit"])]),
                   "leading_miss": leading[:1] if len(leading) else np.array([np.inf])},
    }


def match(event: Event, acceptance: Acceptance) -> dict[str, Table]:
    """A table for each kind of case that a figure counts. `particles` and `fits` hold the reconstructible ones."""
    particles, tracks = event.particles, event.tracks
    reconstructible = ((particles["vertex"] >= 0) & (np.abs(particles["eta"]) < acceptance.max_eta)
                       & (particles["layers"] >= MIN_LAYERS))
    counted = reconstructible & (np.abs(particles["eta"]) >= acceptance.min_eta)
    track, particle = pair_tracks(event, acceptance)
    real = marked(tracks, track)
    return {
        "particles": select({**particles, "found": marked(particles, particle)}, counted),
        "tracks": select({"pt": tracks["pt"], "eta": tracks["eta"], "fake": ~real,
                          "duplicate": real & ~marked(tracks, track[best_of_each(particle)])},
                         np.abs(tracks["eta"]) >= acceptance.min_eta),
        "fits": select(compare_fits(select(tracks, track), select(particles, particle)), counted[particle]),
        **match_vertices(event, reconstructible),
    }
