"""Signals, checkpoints and kills."""

import json
import random
import shutil
import signal
import subprocess
import tarfile
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from mishaps import kill_all, running, sabotage, stop_after
from pytest import approx
from results import RESULTS, Stored, files_in

SLOW = ["plate.toml", "--threads=1", "--set=run.steps=100000"]


@pytest.mark.parametrize("ranks", [None, 1, 3])
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_a_checkpoint_and_status_3(wetout, stop, ranks):
    with running(wetout.command("run", *SLOW, "--json", ranks=ranks)) as process:
        process.stderr.readline()
        process.send_signal(stop)
        out, messages = process.communicate(timeout=60)
    assert process.returncode == 3
    assert messages.count("Run it again with --resume") == 1
    summary = json.loads(Path("plate.out/summary.json").read_text())
    assert (summary["status"], summary["fill_time"]) == ("interrupted", None)
    assert json.loads(out[out.index("{") :]) == summary  # MPICH's launcher remarks on Ctrl-C
    assert set(files_in("plate.out")) == {*RESULTS, "checkpoint.h5"} - {"arrival.png", "report.html"}
    assert "The run was stopped" in wetout("report", "plate.out").stdout


def test_a_resumed_run_has_the_results_of_a_whole_one(wetout):
    whole = wetout.summary("small.toml", "-o", "whole")
    stop_after(wetout, 30, "small.toml")
    stopped_at = json.loads(Path("small.out/summary.json").read_text())["end_time"]
    resumed = wetout.summary("small.toml", "--resume")
    assert 0 < resumed["run"]["resumed_at"] == stopped_at < whole["fill_time"] == resumed["fill_time"]
    assert sorted(files_in("small.out")) == RESULTS
    assert files_in("small.out")["sensors.csv"] == files_in("whole")["sensors.csv"]
    np.testing.assert_equal(vars(Stored("small.out")), vars(Stored("whole")))


@pytest.mark.parametrize(
    ("case", "before", "after"),
    [
        pytest.param(["small.toml", "--set=mesh.refine=1"], 3, None, marks=pytest.mark.long),
        (["sequential.toml"], None, 2),
        (["bag.toml"], 2, None),
        pytest.param(["stiffened_panel.toml"], 3, 2, marks=pytest.mark.long),
        pytest.param(["lug.toml"], None, 3, marks=pytest.mark.long),
        pytest.param(["dry_spot.toml"], 2, 3, marks=pytest.mark.long),
        pytest.param(["hull.toml"], 2, None, marks=pytest.mark.long),
    ],
)
def test_other_ranks_go_on_from_it(wetout, case, before, after):
    case = [*case, "--no-report", "-o", "out"]
    whole = wetout.summary(*case)
    stop_after(wetout, 30, *case, ranks=before)
    resumed = wetout.summary(*case, "--resume", ranks=after)
    assert resumed["run"]["resumed_at"] > 0 and resumed["status"] == whole["status"]
    assert (resumed["fill_time"] or 0) == approx(whole["fill_time"] or 0, rel=1e-3)
    assert resumed["filled_fraction"] == approx(whole["filled_fraction"], abs=2e-3)


def test_a_stopped_run_keeps_a_finished_ones_results(wetout):
    wetout.summary("small.toml")
    before = files_in("small.out")
    stop_after(wetout, 5, "small.toml", "--set=resin.viscosity=0.2")
    after = files_in("small.out")
    assert after.pop("checkpoint.h5") and after == before
    assert wetout.summary("small.toml", "--set=resin.viscosity=0.2", "--resume")["fill_time"] == approx(
        5000, 1e-3
    )


def test_without_a_checkpoint_or_without_resume_it_starts_anew_and_says_so(wetout):
    assert "There is no checkpoint" in wetout("run", "small.toml", "--resume").stderr
    stop_after(wetout, 5, "small.toml")
    assert "Starting anew" in wetout("run", "small.toml").stderr
    assert sorted(files_in("small.out")) == RESULTS


def refusal(wetout, *arguments, ranks=None):
    before = files_in("stiffened_panel.out")
    done = wetout("run", "stiffened_panel.toml", "--resume", *arguments, ranks=ranks)
    assert (done.returncode, done.stderr.count("error:")) == (2, 1), done.stderr
    assert files_in("stiffened_panel.out") == before
    return done.stderr


def test_a_changed_case_or_mesh_is_refused_and_a_moved_one_is_not(wetout):
    stop_after(wetout, 3, "stiffened_panel.toml")
    assert "It has:  [resin] viscosity = 0.7" in refusal(wetout, "--set=resin.viscosity=0.7", ranks=2)
    Path("moved").mkdir()
    for name in "stiffened_panel.toml", "stiffened_panel.msh":
        shutil.copy(name, "moved")
    mesh = bytearray(Path("stiffened_panel.msh").read_bytes())
    mesh[mesh.index(b"\n$EndNodes") - 20] ^= 1  # moves a node by a millionth; the file is binary
    Path("stiffened_panel.msh").write_bytes(mesh)
    assert "the mesh or a draping file has changed" in refusal(wetout)
    assert (
        wetout.summary(
            "moved/stiffened_panel.toml",
            "--set=solver.partitioner=strips",
            "-o",
            "stiffened_panel.out",
            "--resume",
        )["run"]["resumed_at"]
        > 0
    )


def test_a_damaged_or_newer_checkpoint_is_refused(wetout):
    stop_after(wetout, 3, "stiffened_panel.toml")
    path = Path("stiffened_panel.out/checkpoint.h5")
    sound = path.read_bytes()
    for dataset in "fields/room", "records/totals", "node_id":
        with h5py.File(path, "r+") as file:
            file[dataset][0] += 10**7
        assert "this checkpoint is damaged" in refusal(wetout, ranks=2)
        path.write_bytes(sound)
    with h5py.File(path, "r+") as file:
        file.attrs["wetout_checkpoint"] = 3
    assert "this is format 3" in refusal(wetout)
    path.write_bytes(sound[: len(sound) // 2])
    assert "this checkpoint is damaged" in refusal(wetout)


def test_a_checkpoint_of_format_1_opens(wetout):
    with tarfile.open(Path(__file__).parent / "stored/checkpoint_1.tar.xz") as archive:
        archive.extractall()
    resumed = wetout.summary("stored.toml", "--resume")
    assert resumed["run"]["resumed_at"] > 0
    assert resumed["fill_time"] == approx(wetout.summary("stored.toml")["fill_time"], rel=1e-3)


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_checkpoint_of_format_2_opens_and_remembers_where_a_flush_began(wetout, ranks):
    with tarfile.open(Path(__file__).parent / "stored/checkpoint_2.tar.xz") as archive:
        archive.extractall()
    resumed = wetout.summary("stored.toml", "--resume", ranks=ranks)
    assert resumed["flush"]["start"] < resumed["run"]["resumed_at"]
    # Midway between gates at 2 and 1.8 bar, the air of 0.5 bar is at 1.9.
    assert resumed["flush"]["trapped"] == approx(0.5 / 1.9, abs=0.004)


def test_a_study_stops_on_a_signal_too(wetout):
    arguments = ["vary", "scatter.toml", "--threads=1"]
    with running(wetout.command(*arguments, "--samples=10000")) as process:
        store = Path("scatter.out/samples.unfinished.jsonl")
        while not store.exists() or store.read_text().count("\n") < 2:
            assert process.poll() is None
            time.sleep(0.01)
        process.terminate()
        assert "Run it again with --resume" in process.communicate(timeout=60)[1]
    assert process.returncode == 3
    assert json.loads(wetout(*arguments, "--samples=1", "--resume", "--json").stdout)["run"]["computed"] == 0


def expect_one_whole_run(wetout, folder):
    """Returns its summary. A reader completes what a kill left half published."""
    if not Path(folder, "summary.json").exists():
        assert wetout("report", folder, "-o", "read").returncode == 0
    summary = json.loads(Path(folder, "summary.json").read_text())
    assert Stored(folder).times[-1] == summary["end_time"]
    assert float(Path(folder, "sensors.csv").read_text().split()[-1].split(",")[0]) == approx(
        summary["end_time"]
    )
    assert f"viscosity = {summary['viscosity']}\n" in Path(folder, "case.resolved.toml").read_text()
    assert Path(folder, "report.html").read_text().rstrip().endswith("</html>")
    assert Path(folder, "arrival.png").read_bytes()[-8:-4] == b"IEND"
    return summary


def test_a_kill_at_each_renaming_leaves_the_old_results_or_the_new(wetout):
    wetout.summary("small.toml", "-o", "old")
    found = []
    for call in range(1, len(RESULTS) + 2):
        shutil.copytree("old", folder := f"out{call}")
        arguments = ["run", "small.toml", "-o", folder, "--set=resin.viscosity=0.2"]
        assert wetout(*arguments, through=sabotage(wetout, kill=call)).returncode == -signal.SIGKILL
        found.append(expect_one_whole_run(wetout, folder)["viscosity"])
    assert found == [0.1] + [0.2] * len(RESULTS)


@pytest.mark.parametrize(
    ("kills", "ranks"), [(3, None), *(pytest.param(50, n, marks=pytest.mark.long) for n in (None, 3))]
)
def test_kills_at_random_moments_lose_nothing(wetout, kills, ranks):
    case = ["stiffened_panel.toml", "--threads=1", "-o", "out"]
    if ranks:  # with air, other ranks alone move the last step's end by up to the 0.1% that is allowed
        case.append("--set=vent[0].pressure=vacuum")
    often = [*case, "--checkpoint-every=0.02"]
    start = time.monotonic()
    whole = wetout.summary(*often, ranks=ranks)
    duration = time.monotonic() - start
    wetout.summary(*case, "--set=resin.viscosity=0.5")
    Path("out/notes.txt").write_text("mine")
    shutil.move("out", "earlier")
    chance = random.Random(kills)
    resumed, worst = [], 0
    while len(resumed) < kills:
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree("earlier", "out")
        with running(wetout.command("run", *often, ranks=ranks)) as process:
            try:
                process.wait(chance.uniform(0, duration))
                continue
            except subprocess.TimeoutExpired:
                kill_all(process)
        if expect_one_whole_run(wetout, "out")["viscosity"] == 0.5:
            assert files_in("earlier").items() <= files_in("out").items()
        summary = wetout.summary(*case, "--resume", ranks=chance.choice([None, ranks]))
        assert sorted(files_in("out")) == sorted([*RESULTS, "notes.txt"])
        resumed.append(summary["run"]["resumed_at"] is not None)
        worst = max(worst, abs(summary["fill_time"] / whole["fill_time"] - 1))
    print(f"{sum(resumed)} of {kills} resumed; the worst fill time was {worst:.4%} off")
    assert worst < 1e-3 and (any(resumed) or kills < 10)
