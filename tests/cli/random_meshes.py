"""Draws uneven shells and solids on a lattice, and measures their elements without wetout."""

import itertools
from dataclasses import dataclass, field

import numpy as np

SHELLS = ("triangles", "quads", "triangles and quads")
SOLIDS = ("tets", "hexes", "wedges", "hexes and wedges", "pyramids")

CUBE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)])
CUBE_FACES = ((0, 1, 2, 3), (7, 6, 5, 4), (4, 5, 1, 0), (5, 6, 2, 1), (6, 7, 3, 2), (7, 4, 0, 3))
SQUARE_CUTS = (((0, 1, 2), (0, 2, 3)), ((1, 2, 3), (1, 3, 0)))
CUBE_TETS = ((0, 1, 2, 6), (0, 2, 3, 6), (0, 3, 7, 6), (0, 7, 4, 6), (0, 4, 5, 6), (0, 5, 1, 6))
# Every solid is a hexahedron with some corners repeated.
AS_HEX = {
    "tet": (0, 1, 2, 2, 3, 3, 3, 3),
    "pyramid": (0, 1, 2, 3, 4, 4, 4, 4),
    "wedge": (0, 1, 2, 2, 3, 4, 5, 5),
    "hex": range(8),
}


@dataclass
class Mesh:
    """In metres. The part lies along x, and a curved one is bent round y."""

    is_solid: bool
    curvature: float
    points: np.ndarray = field(default_factory=lambda: np.empty((0, 3)))
    elements: list = field(default_factory=list)  # of (kind, group, corners)

    def of_group(self, group):
        return [(kind, corners) for kind, own, corners in self.elements if own == group]

    def measure(self, group):
        return sum(corner_shares(kind, self.points[corners]).sum() for kind, corners in self.of_group(group))


def corner_shares(kind, corners):
    """The length, area or volume that goes with each corner. `corners` may be those of many elements."""
    if kind == "line":
        length = np.linalg.norm(corners[..., 1, :] - corners[..., 0, :], axis=-1)
        return np.stack([length / 2] * 2, axis=-1)
    is_solid = kind in AS_HEX
    repeats = list(AS_HEX[kind]) if is_solid else [0, 1, 2, corners.shape[-2] - 1]
    signs = 2 * (CUBE if is_solid else CUBE[:4, :2]) - 1
    gather = np.eye(corners.shape[-2])[repeats]
    shares = 0
    for gauss_point in signs / np.sqrt(3):
        factors = (1 + signs * gauss_point) / 2
        values = factors.prod(axis=1)
        tangents = (signs / 2 * values[:, None] / factors).T @ gather @ corners
        stretch = np.sqrt(np.abs(np.linalg.det(tangents @ np.swapaxes(tangents, -1, -2))))
        shares = shares + stretch[..., None] * (values @ gather)
    return shares


def uneven_lattice(rng, cells, size):
    """Graded along each axis, and shaken within the part's own faces."""
    ticks, steps = [], []
    for count, length in zip(cells, size, strict=True):
        widths = np.geomspace(1, rng.uniform(0.4, 2.5), count)
        ticks.append(length * np.append(0, widths.cumsum()) / widths.sum())
        steps.append(length * widths.min() / widths.sum() * np.pad(np.ones(count - 1), 1))
    places, slack = (np.stack(np.meshgrid(*rows, indexing="ij"), axis=-1) for rows in (ticks, steps))
    return places + rng.choice([0, 0.1, 0.22]) * slack * rng.uniform(-1, 1, places.shape)


def cut_cell(rng, style, cut, corners, points):
    """The (kind, corners) of the elements of one square or cube. Cubes in a column must share `cut`."""
    if "and" in style:
        style = style.split(" and ")[cut // 2]
    halves = SQUARE_CUTS[cut % 2]
    if style == "pyramids":
        points.append(np.mean([points[c] for c in corners], axis=0) * rng.uniform(0.9999, 1.0001))
        return [("pyramid", [*corners[list(face)], len(points) - 1]) for face in CUBE_FACES]
    kind, parts = {
        "triangles": ("triangle", halves),
        "quads": ("quad", [range(4)]),
        "tets": ("tet", CUBE_TETS),
        "hexes": ("hex", [range(8)]),
        "wedges": ("wedge", [(*half, *np.add(half, 4)) for half in halves]),
    }[style]
    return [(kind, list(corners[list(part)])) for part in parts]


def random_rectangle(rng, cells):
    """Some cells that touch no edge of the part."""
    first = [rng.integers(2, count - 3) for count in cells]
    return set(
        itertools.product(
            *(
                range(low, rng.integers(low + 1, min(low + count // 3, count - 2) + 1))
                for low, count in zip(first, cells, strict=True)
            )
        )
    )


def random_mesh(rng, style):
    """Elements in `body`, `patch` and perhaps a `web`; lines in `channel` and `edge`; and the nodes of
    `start`, `side` and `end`."""
    is_solid = style in SOLIDS
    nx, ny = (rng.integers(8, 15), rng.integers(6, 10)) if is_solid else rng.integers((10, 7), (31, 19))
    nz = rng.integers(1, 4) if is_solid else 0
    length = np.exp(rng.uniform(np.log(0.2), np.log(3)))
    size = length * np.array([1, rng.uniform(0.3, 0.9), rng.uniform(0.02, 0.2)])
    axes = 3 if is_solid else 2
    flat = uneven_lattice(rng, (nx, ny, nz)[:axes], size[:axes]).reshape(-1, axes)
    points = list(np.pad(flat, ((0, 0), (0, 3 - axes))))
    node = np.arange(len(points)).reshape(nx + 1, ny + 1, nz + 1)
    mesh = Mesh(is_solid, rng.choice([0, rng.uniform(0.3, 2.2)]) / length)

    hole = random_rectangle(rng, (nx, ny)) if rng.random() < 0.4 else set()
    patch = random_rectangle(rng, (nx, ny)) - hole
    for i, j in sorted(set(itertools.product(range(nx), range(ny))) - hole):
        cut = rng.integers(4)
        for k in range(max(nz, 1)):
            corners = node[tuple((CUBE[: 2**axes] + (i, j, k)).T)]
            for kind, part in cut_cell(rng, style, cut, corners, points):
                mesh.elements.append((kind, "patch" if (i, j) in patch else "body", part))

    if not is_solid and rng.random() < 0.4:
        row = node[rng.choice([i for i in range(1, nx) if not {i, i - 1} & {h for h, _ in hole}]), :, 0]
        for _ in range(rng.integers(1, 4)):
            below = len(points) + np.arange(len(row))
            points += [points[n] - (0, 0, 0.03 * length) for n in row]
            for j in range(ny):
                corners = np.array([row[j], row[j + 1], below[j + 1], below[j]])
                for kind, part in cut_cell(rng, style, rng.integers(4), corners, points):
                    mesh.elements.append((kind, "web", part))
            row = below

    for group, path in {"channel": node[: rng.integers(3, nx), 1, -1], "edge": node[:, -1, 0]}.items():
        mesh.elements += [("line", group, list(pair)) for pair in itertools.pairwise(path)]
    for group, nodes in {
        "start": node[0, : rng.choice([rng.integers(2, ny), ny + 1])],
        "side": node[nx // 2 : nx // 2 + 3, 0],
        "end": node[-1, rng.choice([0, rng.integers(1, ny)]) :],
    }.items():
        mesh.elements += [("point", group, [n]) for n in nodes.ravel()]

    mesh.points = np.array(points) - (length / 2, 0, 0)
    if mesh.curvature > 0:
        x, y, z = mesh.points.T
        radius, angle = 1 / mesh.curvature + z, mesh.curvature * x
        mesh.points = np.stack([radius * np.sin(angle), y, radius * np.cos(angle) - 1 / mesh.curvature], 1)
    return mesh
