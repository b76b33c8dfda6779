"""Draws a mold from a seed: a mesh, and a case whose values know their quantity."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from random_meshes import SHELLS, SOLIDS, Mesh, random_mesh

# The first is steady in the sense of docs/method.md. Only the last has air.
PROCESSES = ("steady", "changing", "air")


class Value(NamedTuple):
    """In SI units. Besides those of docs/case-file.md, a quantity may be a `point`, a `direction`, or a
    `level` against gravity."""

    quantity: str
    si: float | np.ndarray


@dataclass
class Mold:
    mesh: Mesh
    process: str
    case: dict = field(default_factory=dict)
    pores: float = 0  # [m3], with every shell as if it were flat
    runner_areas: dict = field(default_factory=dict)  # [m2] by name
    lift: float = 0  # [m] the height of the plies that have nodes of their own


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def random_fabric(rng, mesh, permeability, has_third):
    # docs/method.md promises smooth fronts in solids only up to a ratio of 10.
    second = permeability / rng.choice([1, log_uniform(rng, 1, 10 if mesh.is_solid else 50)])
    third = [permeability / log_uniform(rng, 1, 10)] if has_third else []
    fabric = {
        "permeability": [Value("permeability", k) for k in (permeability, second, *third)],
        "porosity": Value("fraction", rng.uniform(0.3, 0.7)),
    }
    if not mesh.is_solid:
        fabric["thickness"] = Value("length", rng.uniform(1e-3, 4e-3))
    return fabric


def add_preforms(rng, mold, permeability):
    mesh = mold.mesh
    up = Value("direction", np.array([0.0, 0, 1]))
    layup = "plain" if mesh.is_solid else rng.choice(["plain", "plain", "averaged", "resolved"])
    for group in ("body", "patch", "web"):
        if not mesh.of_group(group):
            continue
        own = permeability * (1 if group == "body" else log_uniform(rng, 0.03, 30))
        angle = rng.uniform(0.4, 2.7)  # off x, along which the web's normal lies
        preform = {"on": group, "direction": Value("direction", np.array([np.cos(angle), np.sin(angle), 0]))}
        if layup == "plain" or group == "web":
            plies = [random_fabric(rng, mesh, own, mesh.is_solid)]
            preform |= plies[0] | ({"normal": up} if mesh.is_solid else {})
        else:
            is_resolved = bool(layup == "resolved")
            plies = [
                random_fabric(rng, mesh, own * log_uniform(rng, 0.2, 5), is_resolved)
                | {"angle": rng.uniform(-90, 90)}
                | ({"cells": int(rng.integers(1, 3))} if is_resolved else {})
                for _ in range(2)
            ]
            preform |= {"plies": plies, "toward": up, "resolve_thickness": is_resolved}
            mold.lift = max(mold.lift, is_resolved * sum(ply["thickness"].si for ply in plies))
        depth = sum(ply["porosity"].si * (1 if mesh.is_solid else ply["thickness"].si) for ply in plies)
        mold.pores += depth * mesh.measure(group)
        mold.case.setdefault("preform", []).append(preform)


def add_runners(rng, mold):
    diameter, gap, depth = rng.uniform((1e-3, 2e-4, 2e-3), (6e-3, 1e-3, 5e-3))
    for group, sizes, area in (
        ("channel", {"diameter": diameter}, np.pi / 4 * diameter**2),
        ("edge", {"gap": gap, "depth": depth}, gap * depth),
    ):
        if rng.random() < 0.25:
            runner = {"name": group, "on": group} | {key: Value("length", x) for key, x in sizes.items()}
            mold.case.setdefault("runner", []).append(runner)
            mold.runner_areas[group] = area
            mold.pores += area * mold.mesh.measure(group)


def random_point(rng, mesh, begin, end):
    """Inside an element of the body, between those shares of the way along the part."""
    elements = mesh.of_group("body")
    _, corners = elements[int(rng.uniform(begin, end) * len(elements))]
    weights = rng.dirichlet(np.full(len(corners), 3))
    return Value("point", weights @ mesh.points[corners])


def add_ports(rng, mold, air, drive):
    def spot(begin, end):
        radius = Value("length", log_uniform(rng, 1e-3, 6e-3))
        return {"at": random_point(rng, mold.mesh, begin, end), "radius": radius}

    first = spot(0.15, 0.35) if rng.random() < 0.4 else {"on": "start"}
    gates = [{"name": "first", "pressure": Value("pressure", air + drive)} | first]
    if rng.random() < 0.3:
        pressure = Value("pressure", air + rng.uniform(0.7, 1) * drive)
        gates.append({"name": "second", "on": "side", "pressure": pressure})
    sensor = {"name": "probe", "at": random_point(rng, mold.mesh, 0.4, 0.7)}
    mold.case |= {"gate": gates, "sensor": [sensor | ({"layer": "bottom"} if mold.lift else {})]}
    if rng.random() < 0.6:
        place = spot(0.85, 0.95) if rng.random() < 0.25 else {"on": "end"}
        mold.case["vent"] = [{"name": "vent", "pressure": Value("pressure", air)} | place]


def add_changes(rng, mold, duration, length, drive):
    """`duration` is about how long the fill would take without them."""
    case = mold.case
    first, *others = case["gate"]
    change = rng.choice(["pump", "limited pump", "hose", "ramp", "gravity"])
    if "pump" in change:
        first["flow_rate"] = Value("flow rate", mold.pores / duration * rng.uniform(0.1, 1))
        if change == "pump":
            del first["pressure"]
    elif change == "hose":
        first["hose"] = {"length": Value("length", 3), "diameter": Value("length", rng.uniform(2e-3, 1e-2))}
    elif change == "ramp":
        first["pressure"] = {
            "time": [Value("time", t) for t in (0, duration * rng.uniform(0.1, 1))],
            "value": [Value("pressure", first["pressure"].si - share * drive) for share in (0.8, 0)],
        }
    else:
        # Mostly against the flow, and too weak to stop it: resin that runs downhill breaks into fingers.
        strength = min(9.81, 0.3 * drive / (1100 * length))
        gravity = strength * np.array([-1, *rng.uniform(-0.3, 0.3, 2)])
        case["mold"]["gravity"] = Value("acceleration", gravity)
        case["resin"]["density"] = Value("density", 1100)
        if rng.random() < 0.5:
            first["level"] = Value("level", rng.uniform(-0.5, 0) * length)
    for gate in others:
        gate["open"] = [{"sensor": "probe"}, {"time": Value("time", 0.1 * duration)}][rng.integers(2)]
    for vent in case.get("vent", []):
        vent |= [{}, {"membrane": True}, {"close": {"wet": True}}][rng.integers(3)]


def random_mold(seed):
    """Any 24 seeds in a row have each style of mesh with each process."""
    rng = np.random.default_rng(seed)
    styles = SHELLS + SOLIDS
    mold = Mold(random_mesh(rng, styles[seed % len(styles)]), PROCESSES[seed % len(PROCESSES)])
    permeability, viscosity = log_uniform(rng, 1e-11, 1e-9), log_uniform(rng, 0.03, 1)
    air, drive = rng.uniform(2e4, 1e5) * (mold.process == "air"), log_uniform(rng, 5e4, 6e5)
    mold.case = {
        "resin": {"viscosity": Value("viscosity", viscosity)},
        "mold": {"air_pressure": Value("pressure", air)},
    }
    add_preforms(rng, mold, permeability)
    add_runners(rng, mold)
    add_ports(rng, mold, air, drive)
    if mold.process == "changing" or (mold.process == "air" and rng.random() < 0.4):
        length = np.ptp(mold.mesh.points[:, 0])
        add_changes(rng, mold, viscosity * length**2 / (permeability * drive), length, drive)
        if mold.process == "air" and "pressure" not in mold.case["gate"][0]:
            # With no limit, a pump would squeeze trapped air for ever.
            mold.case["gate"][0]["pressure"] = Value("pressure", air + drive)
    return mold
