import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
from pytest import approx
from results import RESULTS, answers, files_in


def test_the_plate_gives_the_closed_form(wetout):
    summary = wetout.summary("plate.toml")
    assert summary == json.loads(Path("plate.out/summary.json").read_text())
    assert (summary["format"], summary["status"], summary["filled_fraction"]) == (1, "filled", 1)
    assert summary["fill_time"] == summary["end_time"] == approx(2500, rel=1e-4)
    assert summary["time_to_99"] == approx(2500 * 0.99**2, rel=1e-3)
    assert summary["last_filled"][0] == 1
    assert summary["sensors"]["mid"]["arrival"] == approx(625, rel=0.005)
    assert summary["resin"] == approx({"injected": 7.5e-4, "in_mold": 7.5e-4, "vented": 0}, abs=1e-8)
    gate = summary["gates"]["main"]
    assert (gate.pop("opened"), gate.pop("closed"), gate.pop("pumped")) == (0, None, False)
    assert gate == approx({"volume": 7.5e-4, "peak_pressure": 1e5}, rel=1e-5)
    assert summary["mesh"] == {"nodes": 181 * 91, "elements": 2 * 180 * 90}
    seconds = summary["seconds"]
    assert seconds.pop("total") >= sum(seconds.values())
    assert sorted(files_in("plate.out")) == RESULTS


def test_a_run_says_how_it_was_set_up_and_how_it_ended(wetout):
    done = wetout("run", "small.toml", ranks=2)
    assert done.stderr.count('Gate "main": driving pressure 100 kPa') == 1
    assert done.stdout.count("The mold filled in 41 min 40 s") == 1
    assert "small.out/summary.json" in done.stdout


@pytest.mark.parametrize("example", [["stiffened_panel.toml", "--set=vent[0].pressure=vacuum"], ["lug.toml"]])
def test_an_example_fills_alike_on_one_rank_and_on_three(wetout, example):
    one, three = wetout.summary(*example), wetout.summary(*example, ranks=3)
    assert one["status"] == three["status"] == "filled"
    assert three["run"]["ranks"] == 3
    assert three["fill_time"] == approx(one["fill_time"], rel=1e-4)
    assert three["resin"] == approx(one["resin"], rel=1e-3)
    for name, sensor in one["sensors"].items():
        assert three["sensors"][name]["arrival"] == approx(sensor["arrival"], abs=0.005 * one["fill_time"])


def test_with_trapped_air_ranks_agree_as_closely_as_a_step_ends_on_an_event(wetout):
    one, three = wetout.summary("stiffened_panel.toml"), wetout.summary("stiffened_panel.toml", ranks=3)
    assert one["status"] == three["status"] == "filled"
    assert three["fill_time"] == approx(one["fill_time"], rel=1e-3)
    assert three["resin"] == approx(one["resin"], abs=1e-3 * one["resin"]["in_mold"])


@pytest.mark.parametrize("ranks", [None, 2])
def test_the_same_command_twice_gives_the_same_numbers(wetout, ranks):
    first, second = (wetout.summary("stiffened_panel.toml", ranks=ranks) for _ in range(2))
    assert answers(first) == answers(second)


def test_set_changes_the_answer_and_the_resolved_case_repeats_it(wetout):
    summary = wetout.summary(
        "--set", "resin.viscosity=0.2", "small.toml", "--set", "gate.main.pressure=4 bar"
    )
    assert summary["fill_time"] == approx(1250, rel=1e-3)
    assert answers(wetout.summary("small.out/case.resolved.toml", "-o", "again")) == answers(summary)


def test_a_time_limit_is_no_error(wetout):
    summary = wetout.summary("small.toml", "--set", "run.end_time=100")
    assert (summary["status"], summary["fill_time"], summary["end_time"]) == ("time-limit", None, 100)
    assert summary["sensors"]["mid"]["arrival"] is None


def test_the_mesh_is_looked_for_beside_the_case_and_any_folder_name_works(wetout, monkeypatch):
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    wetout.summary("../lug.toml", "-o", "run:1/é b", "--set", "run.end_time=1", ranks=2)
    assert "fill.vtkhdf" in files_in("run:1/é b")


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"stiffened_panel.msh"', '"gone.msh"', "bad.toml:5: there is no mesh file gone.msh"),
        ('"stiffened_panel.msh"', '"lug.geo"', "lug.geo:1: this is not a Gmsh mesh"),
        ('unit = "mm"', 'unit = "m"', 'bad.toml:6: with unit = "m"'),
        ("porosity = 0.45", "porosity = 50", "bad.toml:15: porosity = 50"),
        ('"inlet"', '"inlets"', 'Did you mean "inlet"?'),
        ('on = "gap"', 'on = "skin"', 'Add a preform on "gap"'),
    ],
)
def test_bad_input_gets_one_message_and_leaves_earlier_results(wetout, ranks, old, new, message):
    wetout.summary("small.toml", "-o", "kept")
    before = files_in("kept")
    Path("bad.toml").write_text(Path("stiffened_panel.toml").read_text().replace(old, new))
    done = wetout("run", "bad.toml", "-o", "kept", "--json", ranks=ranks)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ") and done.stderr.count("error:") == 1
    assert message in done.stderr
    assert files_in("kept") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a command"),
        (["run"], "case is required"),
        (["run", "gone.toml"], "gone.toml: the file cannot be read"),
        (["run", "lug.msh"], "this is a mesh"),
        (["run", "small.toml", "--device", "fpga"], "fpga"),
        (["run", "small.toml", "-o", "lug.toml/out"], "the results cannot be written here"),
        (["run", "small.toml", "--device", "cpu", "--set", "solver.product=cusparse"], "needs a GPU"),
    ],
)
def test_a_bad_command_is_refused_once(wetout, arguments, message):
    done = wetout(*arguments, ranks=2)
    assert done.returncode == 2
    assert done.stderr.count("error:") == 1 and message in done.stderr


def test_a_folder_takes_one_run_and_a_killed_one_leaves_nothing_for_long(wetout):
    command = [wetout.program, "run", "plate.toml", "-o", "out", "--threads=1", "--set=run.steps=100000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as slow:
        slow.stderr.readline()  # it speaks once it has the folder
        refused = wetout("run", "small.toml", "-o", "out")
        slow.kill()
    assert refused.returncode == 2 and "another run is writing here" in refused.stderr
    wetout.summary("small.toml", "-o", "out")
    assert sorted(files_in("out")) == RESULTS


def test_without_a_gpu_auto_says_so_and_gpu_is_an_error(wetout):
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    done = wetout("run", "small.toml", env=hidden)
    assert done.returncode == 0
    assert any("CPU" in line and "GPU" in line for line in done.stderr.splitlines())
    done = wetout("run", "small.toml", "--device", "gpu", env=hidden, ranks=2)
    assert done.returncode == 2
    assert done.stderr.count("error: --device gpu: no GPU") == 1


def test_another_mpis_launcher_is_refused_by_its_first_process(wetout):
    first, second = (
        wetout("run", "small.toml", env={"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": rank})
        for rank in "01"
    )
    assert first.returncode == second.returncode == 2
    assert "another MPI library" in first.stderr and second.stderr == ""
    assert not Path("small.out").exists()


def test_ranks_share_out_the_cores_unless_told(wetout):
    cores = wetout.summary("small.toml", "--device=cpu")["run"]["threads"]
    assert wetout.summary("small.toml", "--device=cpu", ranks=2)["run"]["threads"] == max(1, cores // 2)
    assert wetout.summary("small.toml", "--threads", "3")["run"]["threads"] == 3


def test_the_progress_bar_shows_only_on_a_terminal(wetout):
    assert "% full" not in wetout("run", "small.toml").stderr
    ours, theirs = pty.openpty()
    command = [wetout.program, "run", "small.toml"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, timeout=60, check=True)
    shown = os.read(ours, 1 << 16).decode()
    assert "% full" in shown and shown.endswith("\r\x1b[K")
