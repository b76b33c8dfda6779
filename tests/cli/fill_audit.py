"""Counts the resin in a run's stored fields, with pore volumes of its own."""

import csv
import json
from pathlib import Path

import h5py
import numpy as np
from random_meshes import corner_shares
from results import Stored

VTK_KINDS = {3: "line", 5: "triangle", 9: "quad", 10: "tet", 12: "hex", 13: "wedge", 14: "pyramid"}


def node_pores(folder, runner_areas):
    """From the stored cells, since small gates and plies add nodes to the mesh that was drawn."""
    with h5py.File(Path(folder, "fill.vtkhdf")) as file:
        model = json.loads(file["wetout/model"][:].tobytes())
        points, types, offsets, corners, materials = (
            file["VTKHDF"][name][:]
            for name in ("Points", "Types", "Offsets", "Connectivity", "CellData/material")
        )
    pores = np.zeros(len(points))
    for vtk_type, number in set(zip(types, materials, strict=True)):
        kind, material = VTK_KINDS[vtk_type], model["materials"][number]
        fabrics = [model["fabrics"][index] for index in material["fabrics"]]
        if kind == "line":
            density = runner_areas[material["runner"]]
        elif kind in ("triangle", "quad"):
            density = sum(fabric["porosity"] * fabric["thickness"] for fabric in fabrics)
        else:
            density = fabrics[0]["porosity"]
        cells = np.flatnonzero((types == vtk_type) & (materials == number))
        nodes = corners[offsets[cells, None] + np.arange(offsets[cells[0] + 1] - offsets[cells[0]])]
        np.add.at(pores, nodes, density * corner_shares(kind, points[nodes]))
    return pores


class Fill:
    """The results of a disguised mold."""

    def __init__(self, disguise, folder):
        self.mold = disguise.mold
        self.summary = json.loads(Path(folder, "summary.json").read_text())
        self.stored = Stored(folder)
        pores = node_pores(folder, self.mold.runner_areas)
        # Cells are drawn stretched where unlike stacks meet, so only their proportions are used.
        self.shown_fractions = self.stored.fields["fill"] @ pores / pores.sum()
        with Path(folder, "sensors.csv").open() as file:
            headings, *rows = csv.reader(file)
        self.history = dict(zip(headings, np.array(rows, dtype=float).T, strict=True))
        # In the order of the drawn nodes; those in a hole have none.
        by_id = dict(zip(self.stored.fields["node_id"][0], self.stored.arrival, strict=True))
        self.arrival = np.array([by_id.get(number, np.nan) for number in disguise.node_ids])
