"""Reads the results with VTK's own reader, which is ParaView's."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOHDF import vtkHDFReader


def frames(folder):
    reader = vtkHDFReader()
    reader.SetFileName(f"{folder}/fill.vtkhdf")
    reader.UpdateInformation()
    for time in reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()):
        reader.UpdateTimeStep(time)
        yield time, reader.GetOutput()


def at_points(grid, name):
    return vtk_to_numpy(grid.GetPointData().GetArray(name))


def cell_sizes(grid, name):
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(grid)
    sizes.Update()
    return vtk_to_numpy(sizes.GetOutput().GetCellData().GetArray(name))


@pytest.mark.parametrize("ranks", [None, 3])
def test_each_frame_holds_the_closed_form(wetout, ranks):
    summary = wetout.summary("plate.toml", ranks=ranks)
    times = []
    for time, grid in frames("plate.out"):
        times.append(time)
        x = vtk_to_numpy(grid.GetPoints().GetData())[:, 0]
        front, cell = np.sqrt(time / 2500), 1 / 180
        fill, pressure = at_points(grid, "fill"), at_points(grid, "pressure")
        assert (fill[x < front - cell] == 1).all() and (fill[x > front + cell] == 0).all()
        # The pressure falls to zero at the first node that is not full, up to a cell from the front.
        assert (pressure <= 1e5 * np.maximum(0, 1 - x / (front + cell)) + 500).all()
        assert (pressure >= 1e5 * (1 - x / max(front - cell, 1e-9)) - 500).all()
        assert np.sqrt(np.mean((at_points(grid, "arrival_time") - 2500 * x**2) ** 2)) < 0.003 * 2500
        assert sorted(at_points(grid, "node_id")) == list(range(1, len(x) + 1))
        assert set(vtk_to_numpy(grid.GetCellData().GetArray("subdomain"))) == set(range(ranks or 1))
        assert cell_sizes(grid, "Area") == approx(0.5 / summary["mesh"]["elements"])
    assert times[0] == 0 and times[-1] == summary["fill_time"] and times == sorted(set(times))
    assert 15 <= len(times) <= 20


def test_frames_stay_few_however_many_the_steps(wetout):
    assert wetout.summary("small.toml", "--set", "run.steps=1000")["run"]["steps"] > 900
    assert len(list(frames("small.out"))) == 20


def test_frames_fall_on_the_times_asked_for_and_dry_nodes_have_no_arrival(wetout):
    wetout.summary("small.toml", "--set", "output.times=[25, '100 s', 5000]", "--set", "run.end_time=400")
    found = {time: at_points(grid, "fill").sum() for time, grid in frames("small.out")}
    assert list(found) == [25, 100, 400]
    assert list(found.values()) == approx([21 * (40 * front + 0.5) for front in (0.1, 0.2, 0.4)], rel=0.01)
    _, grid = next(frames("small.out"))
    x = vtk_to_numpy(grid.GetPoints().GetData())[:, 0]
    never = np.isnan(at_points(grid, "arrival_time"))
    assert never[x > 0.41].all() and not never[x < 0.39].any()


@pytest.mark.parametrize("element", ["tet", "pyramid", "wedge", "hex"])
@pytest.mark.parametrize("shape", ["block", "disc"])
def test_solids_have_their_volumes_even_with_empty_ranks(wetout, element, shape):
    sizes = {
        "block": "size = [0.2, 0.1, 0.05]\ncells = [3, 2, 2]",
        "disc": "radius = 0.1\nhole_radius = 0.02\nheight = 0.05\ncells = [2, 6, 1]",
    }
    Path("solid.toml").write_text(
        f"[mesh]\nshape = '{shape}'\nelement = '{element}'\n{sizes[shape]}\n[resin]\nviscosity = 0.1\n"
        "[mold]\nair_pressure = 0\n[[preform]]\npermeability = 1e-10\nporosity = 0.5\n"
        "[[gate]]\non = 'bottom'\npressure = 1e5\n"
    )
    summary = wetout.summary("solid.toml", ranks=4)
    volumes = cell_sizes(next(frames("solid.out"))[1], "Volume")
    assert len(volumes) == summary["mesh"]["elements"] and (volumes > 0).all()
    assert volumes.sum() * 0.5 == approx(summary["resin"]["in_mold"], rel=1e-5)
