"""Writes one mold in ways that must not change its fill: in another order, place and units."""

import json
from pathlib import Path

import numpy as np
from random_molds import Value
from scipy.spatial.transform import Rotation

INCH, POUND = 0.0254, 0.45359237
UNITS = {
    "length": {"mm": 1e-3, "cm": 1e-2, "in": INCH, "ft": 12 * INCH},
    "permeability": {"mm2": 1e-6, "cm2": 1e-4, "um2": 1e-12, "in2": INCH**2, "darcy": 1e-7 / 101325},
    "viscosity": {"cP": 1e-3, "mPa s": 1e-3, "P": 0.1},
    "pressure": {"kPa": 1e3, "bara": 1e5, "psia": POUND * 9.80665 / INCH**2, "torr": 101325 / 760},
    "flow rate": {"cc/min": 1e-6 / 60, "L/h": 1e-3 / 3600, "mm3/s": 1e-9},
    "density": {"g/cm3": 1e3, "lb/ft3": POUND / (12 * INCH) ** 3},
    "acceleration": {"mm/s2": 1e-3, "g": 9.80665},
    "time": {"ms": 1e-3, "min": 60, "h": 3600},
    "fraction": {"%": 0.01},
}

# Gmsh's type, the dimension, and orders of the corners that together give every other, mirrored ones too.
KINDS = {
    "point": (15, 0, [(0,)]),
    "line": (1, 1, [(1, 0)]),
    "triangle": (2, 2, [(1, 2, 0), (0, 2, 1)]),
    "quad": (3, 2, [(1, 2, 3, 0), (0, 3, 2, 1)]),
    "tet": (4, 3, [(1, 2, 3, 0), (1, 0, 2, 3)]),
    "hex": (5, 3, [(1, 2, 3, 0, 5, 6, 7, 4), (3, 2, 6, 7, 0, 1, 5, 4), (4, 5, 6, 7, 0, 1, 2, 3)]),
    "wedge": (6, 3, [(1, 2, 0, 4, 5, 3), (0, 2, 1, 3, 5, 4), (3, 4, 5, 0, 1, 2)]),
    "pyramid": (7, 3, [(1, 2, 3, 0, 4), (0, 3, 2, 1, 4)]),
}

WAYS = ("numbers", "corners", "place", "units")


class Disguise:
    """Each of `ways` draws from a stream of its own, so one can be left out to see which is to blame."""

    def __init__(self, mold, seed=0, ways=()):
        self.mold = mold
        self.rng = {way: np.random.default_rng([seed, WAYS.index(way)]) for way in ways}
        nodes = len(mold.mesh.points)
        self.node_ids = self.numbers(nodes)
        self.turn, self.shift = np.eye(3), np.zeros(3)
        if rng := self.rng.get("place"):
            self.turn = Rotation.from_quat(rng.normal(size=4)).as_matrix()
            self.shift = rng.uniform(-20, 20, 3)

    def numbers(self, count):
        rng = self.rng.get("numbers")
        return 1 + (rng.choice(50 * count, count, replace=False) if rng else np.arange(count))

    def order(self, count):
        rng = self.rng.get("numbers")
        return rng.permutation(count) if rng else range(count)

    def unit(self, quantity):
        units = list(UNITS[quantity].items())
        return units[self.rng["units"].integers(len(units))]

    def placed(self, points):
        return points @ self.turn.T + self.shift

    def write(self, folder):
        """Returns the case's path."""
        Path(folder).mkdir(exist_ok=True)
        unit, size = self.unit("length") if "units" in self.rng else ("m", 1)
        Path(folder, "mold.msh").write_text(self.mesh_text(size))
        case = {"mesh": {"file": "mold.msh", "unit": unit}} | self.mold.case
        Path(folder, "mold.toml").write_text("".join(f"{key} = {self.toml(case[key])}\n" for key in case))
        return Path(folder, "mold.toml")

    def mesh_text(self, unit_size):
        """In Gmsh's format 2.2."""
        mesh = self.mold.mesh
        groups = {group: KINDS[kind][1] for kind, group, _ in mesh.elements}
        tags = {group: tag for tag, group in enumerate(groups, 1)}
        points = (self.placed(mesh.points) / unit_size).tolist()
        elements = []
        for number, e in zip(self.numbers(len(mesh.elements)), self.order(len(mesh.elements)), strict=True):
            kind, group, corners = mesh.elements[e]
            gmsh_type, _, orders = KINDS[kind]
            if rng := self.rng.get("corners"):
                for choice in rng.integers(len(orders), size=rng.integers(6, 8)):
                    corners = [corners[k] for k in orders[choice]]
            elements.append((number, gmsh_type, 2, tags[group], tags[group], *self.node_ids[corners]))
        sections = {
            "PhysicalNames": [(dimension, tags[group], f'"{group}"') for group, dimension in groups.items()],
            "Nodes": [(self.node_ids[n], *points[n]) for n in self.order(len(points))],
            "Elements": elements,
        }
        lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat"]
        for title, rows in sections.items():
            lines += [f"${title}", str(len(rows)), *(" ".join(map(str, row)) for row in rows), f"$End{title}"]
        return "\n".join(lines) + "\n"

    def toml(self, item):
        if isinstance(item, Value):
            return self.value_text(*item)
        if isinstance(item, dict):
            return "{ " + ", ".join(f"{key} = {self.toml(value)}" for key, value in item.items()) + " }"
        if isinstance(item, list):
            return "[" + ", ".join(map(self.toml, item)) + "]"
        return json.dumps(item)

    def value_text(self, quantity, si):
        if quantity in ("direction", "acceleration"):
            si = self.turn @ si
        elif quantity == "point":
            quantity, si = "length", self.placed(si)
        elif quantity == "level":
            gravity = self.turn @ self.mold.case["mold"]["gravity"].si
            quantity, si = "length", si - self.shift @ gravity / np.linalg.norm(gravity)
        if "units" not in self.rng or quantity == "direction":
            return json.dumps(np.asarray(si).tolist())
        unit, size = self.unit(quantity)
        return '"' + " ".join(map(str, np.atleast_1d(si) / size)) + f' {unit}"'
