"""The trigger as docs/trigger.md describes it, in plain Python on the CSV files."""
import csv
import itertools
import math
from collections import defaultdict
from pathlib import Path
from typing import Any, Iterable, Optional

Row = dict[str, Any]
Event = dict[str, list[Row]]
Witnesses = list[tuple[str, int]]

KINDS = ["event", "tracks", "vertices", "ecal_clusters", "jets", "electrons", "photons"]
QUALITIES = ["loose", "tight", "high_purity"]


def number(value: Any) -> Any:
    try:
        return QUALITIES.index(value) if value in QUALITIES else float("nan" if value == "" else value)
    except ValueError:
        return value


def read_events(folder: Path) -> list[Event]:
    events: dict[tuple[str, ...], Event] = defaultdict(lambda: defaultdict(list))
    for kind in KINDS + ["decisions", "fired"]:
        with open(folder / ("events.csv" if kind == "event" else kind + ".csv")) as file:
            for row in csv.DictReader(file):
                event = events[row["run"], row["lumi_section"], row["event"]]
                event[kind].append({key: number(value) for key, value in row.items()})
    return list(events.values())


def delta_phi(a: float, b: float) -> float:
    return math.remainder(a - b, math.tau)


def delta_r(a: Row, b: Row) -> float:
    return math.hypot(a["eta"] - b["eta"], delta_phi(a["phi"], b["phi"]))


def pair_of(a: Row, b: Row) -> Row:
    def momentum(row: Row) -> list[float]:
        pt, eta, phi = row.get("pt", row.get("et")), row["eta"], row["phi"]
        return [pt * math.cosh(eta), pt * math.cos(phi), pt * math.sin(phi), pt * math.sinh(eta)]

    energy, x, y, z = (one + other for one, other in zip(momentum(a), momentum(b)))
    return {"pair_mass": math.sqrt(max(energy**2 - x**2 - y**2 - z**2, 0)), "pair_pt": math.hypot(x, y),
            "pair_delta_r": delta_r(a, b), "pair_delta_eta": abs(a["eta"] - b["eta"]),
            "pair_delta_phi": abs(delta_phi(a["phi"], b["phi"])),
            "pair_charge": a.get("charge", 0) + b.get("charge", 0)}


def passes(row: Row, cuts: Iterable[tuple[str, Any]]) -> bool:
    for key, bound in cuts:
        name = key.removeprefix("min_").removeprefix("max_")
        value = abs(row[name[4:]]) if name.startswith("abs_") else row[name]
        if not ((key[:4] == "max_" or value >= number(bound)) and (key[:4] == "min_" or value <= number(bound))):
            return False
    return True


def meet(requirement: Row, event: Event) -> Optional[Witnesses]:
    """The first objects that satisfy it; None if it fails."""
    pair_cuts = [(key, bound) for key, bound in requirement.items() if "pair_" in key]
    candidates = []
    for leg in requirement.get("legs", [{}]):
        kind = leg.get("objects", requirement.get("objects"))
        cuts = [(key, bound) for key, bound in [*requirement.items(), *leg.items()]
                if key not in ("objects", "legs", "min_count", "max_count") and "pair_" not in key]
        candidates.append([(kind, index) for index, row in enumerate(event[kind]) if passes(row, cuts)])

    choices: Iterable[tuple[tuple[str, int], ...]] = itertools.product(*candidates)
    if len(candidates) == 1:
        least = requirement.get("min_count", 0 if "max_count" in requirement else 1)
        if not least <= len(candidates[0]) <= requirement.get("max_count", math.inf):
            return None
        choices = itertools.combinations(candidates[0], 2 if pair_cuts else least)
    for choice in choices:
        rows = [event[kind][index] for kind, index in choice]
        if len(set(choice)) == len(choice) and (not pair_cuts or passes(pair_of(*rows), pair_cuts)):
            return [witness for witness in choice if witness[0] != "event"]
    return None


def mix(x: int) -> int:
    x %= 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def survives(path: str, event: Row, prescale: int) -> bool:
    value = 0
    for byte in path.encode():
        value = mix(value + byte)
    value = mix(mix(value + (int(event["run"]) << 32) + int(event["lumi_section"])) + int(event["event"]))
    return prescale != 0 and value % prescale == 0


def robust_pt(track: Row) -> float:
    variance = track["sigma_tip"]**2 + 0.0015**2
    gain = track["cov_tip_inv_pt"] / variance / max(track["tip"]**2 / variance / 9, 1)**2
    return 1 / math.hypot(track["charge"] / track["pt"] - gain * track["tip"],
                          math.sqrt(track["sigma_inv_pt"]**2 - gain * track["cov_tip_inv_pt"]))


def isolation(axis: Row, z: float, event: Event) -> float:
    return float(sum(robust_pt(track) for track in event["tracks"]
                     if track["pt"] >= 0.9 and 0.02 < delta_r(axis, track) <= 0.3 and abs(track["zip"] - z) <= 0.15))


def jets(event: Event) -> list[Row]:
    left = [{**track, "pt": min(robust_pt(track), 50), "seeds": track["pt"] >= 1.5} for track in event["tracks"]
            if track["vertex"] == 0 or (track["vertex"] < 0 and abs(track["dz"]) <= 0.1)]
    found = []
    while left and left[0]["seeds"]:
        seed = left[0]
        cone = [track for track in left if delta_r(seed, track) <= 0.4]
        left = [track for track in left if delta_r(seed, track) > 0.4]
        pt = sum(track["pt"] for track in cone)
        turn = sum(track["pt"] * delta_phi(track["phi"], seed["phi"]) for track in cone) / pt
        found.append({"pt": pt, "eta": sum(track["pt"] * track["eta"] for track in cone) / pt,
                      "phi": delta_phi(seed["phi"] + turn, 0), "tracks": len(cone)})
    return sorted((jet for jet in found if jet["pt"] >= 5), key=lambda jet: -float(jet["pt"]))


def showers(event: Event, scale: float) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {"electrons": [], "photons": []}
    free = [track for track in event["tracks"] if track["pt"] >= 2]
    for cluster in (cluster for cluster in event["ecal_clusters"] if cluster["et"] >= 5):
        radius = min(129, 317 / abs(math.sinh(cluster["eta"])))
        bend = math.asin(0.0114257 * radius / (2 * cluster["et"]))

        def misses(track: Row) -> tuple[float, float]:
            return ((cluster["eta"] - track["zip"] / (radius * math.cosh(cluster["eta"])) - track["eta"]) / 0.02,
                    delta_phi(cluster["phi"], track["phi"] - track["charge"] * bend) / 0.06)

        near = [track for track in free if all(abs(miss) <= 1 for miss in misses(track))]
        if near:
            track = min(near, key=lambda track: math.hypot(*misses(track)))
            free.remove(track)
            z = track["zip"]
            shower = {key: track[key] for key in ("track", "charge", "eta", "phi", "zip")}
        else:
            z = event["vertices"][0]["z"] if event["vertices"] else 0
            shower = {"eta": math.asinh(math.sinh(cluster["eta"]) - z / radius), "phi": cluster["phi"]}
        shower |= {key: cluster[key] for key in ("cluster", "r9", "sigma_ieta_ieta", "isolation")}
        shower["energy"] = scale * cluster["energy"]
        shower |= {"et": shower["energy"] / math.cosh(shower["eta"]), "track_isolation": isolation(shower, z, event)}
        found["electrons" if near else "photons"].append(shower)
    return {kind: sorted(rows, key=lambda row: -float(row["et"])) for kind, rows in found.items()}
