"""A mold that nothing was tuned on: a tapered hat section of quadrilaterals with holes, as Nastran text."""

from pathlib import Path

import numpy as np

CASE = """mesh = {{ file = "{mesh}", unit = "mm" }}
resin.viscosity = 0.15
gate = [{{ at = "0 0 60 mm", radius = "4 mm", pressure = "4 barg" }}]
vent = [{{ box = [[1.5, -1, -1], [2, 1, 1]], pressure = "30 mbar", membrane = true }}]
sensor = [{{ name = "crown", at = "900 0 60 mm" }}]
scatter = [{{ key = "preform[0].permeability[1]", range = [4e-11, 8e-11] }}]

[[preform]]
permeability = [2e-10, 6e-11]
direction = [1, 0.4, 0]
porosity = 0.45
thickness = "2.5 mm"
"""


def write_hat_section(case: Path, nodes: float) -> None:
    across = round((nodes / 4) ** 0.5)
    along = 4 * across
    u, v = np.meshgrid(np.linspace(0, 1, along + 1), np.linspace(-1, 1, across + 1), indexing="ij")
    points = np.stack([1500 * u, 170 * v * (1 - 0.3 * u), 60 * np.clip(3 - 5 * abs(v), 0, 1)], axis=-1)
    ids = np.arange(1, u.size + 1).reshape(u.shape)
    quads = np.stack([ids[:-1, :-1], ids[1:, :-1], ids[1:, 1:], ids[:-1, 1:]], axis=-1)
    in_hole = np.hypot(300 * (5 * u % 1 - 0.5), points[..., 1]) < 25
    quads = quads[~in_hole[:-1, :-1]]
    mesh = case.with_suffix(".bdf")
    with mesh.open("w") as file:
        file.write("BEGIN BULK\n")
        np.savetxt(file, np.column_stack([ids.ravel(), points.reshape(-1, 3)]), "GRID,%d,,%.4f,%.4f,%.4f")
        np.savetxt(file, np.column_stack([np.arange(1, len(quads) + 1), quads]), "CQUAD4,%d,1,%d,%d,%d,%d")
        file.write("ENDDATA\n")
    case.write_text(CASE.format(mesh=mesh.name))
