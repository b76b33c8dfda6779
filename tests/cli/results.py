"""Reads a results folder and its page without wetout."""

import base64
import json
import re
import zlib
from pathlib import Path

import h5py
import numpy as np

RESULTS = ["arrival.png", "case.resolved.toml", "fill.vtkhdf", "report.html", "sensors.csv", "summary.json"]


def answers(summary):
    return {key: value for key, value in summary.items() if key not in ("seconds", "memory", "account")}


def files_in(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in Path(folder).iterdir()}


class Stored:
    """The fields of fill.vtkhdf."""

    def __init__(self, folder):
        with h5py.File(Path(folder, "fill.vtkhdf")) as file:
            grid = file["VTKHDF"]
            self.points, self.times = grid["Points"][:], grid["Steps/Values"][:]
            self.fields = {
                name: data[:].reshape(-1, len(self.points)) for name, data in grid["PointData"].items()
            }
        self.arrival = self.fields["arrival_time"][0]

    def node_at(self, point, within=2e-5):
        distances = np.linalg.norm(self.points - point, axis=1)
        assert distances.min() < within
        return distances.argmin()


def block_of(folder, name):
    page = Path(folder, "report.html").read_text()
    return json.loads(re.search(f'<script id="{name}" type="application/json">(.*?)</script>', page, re.S)[1])


def unpacked(kind, text):
    data = np.frombuffer(zlib.decompress(base64.b64decode(text)), "u1")
    return data if kind == "u8" else data.reshape(4, -1).T.copy().view(f"<{kind[0]}4").ravel()


def drawn_arrays(folder, run=0):
    """What the page holds of a run, with the points in metres."""
    arrays = {name: unpacked(*packed) for name, packed in block_of(folder, "arrays")[run].items()}
    arrays["points"] = arrays["points"].reshape(-1, 3) + block_of(folder, "data")["runs"][run]["origin"]
    return arrays


def lattice_of_pockets(cells, across, side):
    """A case: a plate of 1 x 0.5 m with dense patches, each of which traps air."""
    text = f"""mesh = {{ shape = "plate", size = [1, 0.5], cells = [{cells}, {cells // 2}] }}
resin.viscosity = 0.1
gate = [{{ on = "left", pressure = "2 barg" }}]
vent = [{{ on = "right", pressure = "ambient", membrane = true }}]
run.dry_spot_tolerance = 0
[[preform]]\npermeability = 1e-10\nporosity = 0.5\nthickness = 0.003\n"""
    for x in (np.arange(2 * across) + 0.5) / across / 2:
        for y in (np.arange(across) + 0.5) / across / 2:
            text += f"[[preform]]\nbox = [[{x}, {y}, 0], [{x + side}, {y + side}, 0]]\n"
            text += "permeability = 1e-14\nporosity = 0.5\nthickness = 0.003\n"
    return text
