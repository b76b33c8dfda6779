"""What goes wrong round a run ends all ranks with one message, and costs no earlier result."""

import os
from pathlib import Path

import pytest
from mishaps import sabotage, stop_after
from results import files_in


@pytest.fixture
def failure(wetout):
    """Runs over earlier results, and returns the last of the messages."""
    wetout.summary("small.toml", "-o", "out")

    def fail(*arguments, status=1, **options):
        before = files_in("out")
        done = wetout("run", *arguments, "-o", "out", "--json", **options)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        last = done.stderr.splitlines()[-1]
        assert last.startswith("error: ") and done.stderr.count("error") == 1, done.stderr
        assert all(draft.stat().st_size == 0 for draft in Path("out").glob(".*/*"))
        assert before.items() <= files_in("out").items()
        return last

    return fail


@pytest.mark.parametrize(("ranks", "only"), [(None, {}), (3, {}), (3, {"rank": 2})])
@pytest.mark.parametrize("room", [0, 40_000])
def test_a_full_disk(wetout, failure, room, ranks, only):
    message = failure("small.toml", ranks=ranks, through=sabotage(wetout, full=room, **only))
    assert "out/fill.vtkhdf cannot be written" in message and "Make room" in message


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_disk_that_fills_as_the_file_closes(wetout, ranks):
    done = wetout("run", "small.toml", ranks=ranks, through=sabotage(wetout, tables=1))
    assert (done.returncode, done.stderr.count("error")) == (1, 1)
    assert "fill.vtkhdf cannot be written" in done.stderr and not Path("small.out/summary.json").exists()


def test_a_disk_that_fills_under_a_checkpoint_keeps_the_last_one(wetout, failure):
    stop_after(wetout, 20, "small.toml", "-o", "out")
    through = sabotage(wetout, full=230_000)
    assert "checkpoint.h5 cannot be" in failure(
        "small.toml", "--resume", "--checkpoint-every=1e-6", through=through
    )
    assert wetout.summary("small.toml", "-o", "out", "--resume")["fill_time"] == pytest.approx(2500, 1e-3)


def test_a_limit_on_the_size_of_files(failure):
    big = ["plate.toml", "--set=mesh.cells=[400, 200]"]
    assert "cannot be written" in failure(*big, through=["prlimit", "--fsize=10000000"])


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_folder_that_cannot_be_written_is_found_before_the_fill(wetout, ranks):
    Path("locked").mkdir(mode=0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = wetout(
        "run", "plate.toml", "--set=run.steps=100000", "-o", "locked", ranks=ranks, through=as_a_user
    )
    assert done.returncode == 2
    assert done.stderr.startswith("error: locked: the results cannot be written here: Permission denied.")


@pytest.mark.parametrize("ranks", [None, 2])
def test_memory_that_runs_out(failure, ranks):
    big = ["plate.toml", "--set=mesh.refine=4", "--threads=2"]
    assert "not enough memory" in failure(*big, ranks=ranks, through=["prlimit", "--data=400000000"])


def test_a_mesh_that_the_host_could_never_hold_is_refused(failure):
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") > 64e9:
        pytest.skip("this host could hold it")
    big = ["plate.toml", "--set=mesh.cells=[64, 32]", "--set=mesh.refine=8", "--device=cpu"]
    assert "million nodes need over" in failure(*big, ranks=2, status=2)


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_solve_that_does_not_converge(failure, ranks):
    # Single precision cannot hold an island that is 10^16 times as permeable as what is round it.
    island = "[[preform]]\nbox = [[0.2, 0.1, 0], [0.8, 0.4, 0]]\npermeability = 1e-4\n"
    island += "porosity = 0.5\nthickness = 0.003"
    Path("island.toml").write_text(Path("small.toml").read_text() + island)
    changes = ["--set=preform[0].permeability=1e-20", "--set=mesh.cells=[24, 12]"]
    assert "did not converge" in failure("island.toml", *changes, ranks=ranks)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["run"], "sensors.csv"),
        (["run"], "report.html"),
        (["run"], "checkpoint.h5"),
        (["run", "--trace"], "trace.json"),
        (["solve"], "error.png"),
        (["optimize"], "gate_map.csv"),
    ],
)
def test_anothers_file_is_not_replaced(wetout, command, name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    done = wetout(*command, "small.toml", "-o", "out")
    assert done.returncode == 2 and f"out/{name}: a result would replace this file" in done.stderr
    assert files_in("out") == {name: b"mine"}
    Path("out", name).unlink()
    for _ in range(2):  # the second replaces the first one's
        assert (
            wetout(*command, "small.toml", "--set=mesh.cells=[8, 4]", "--threads=1", "-o", "out").returncode
            == 0
        )


def test_anothers_file_is_safe_among_our_own_too(wetout):
    wetout.summary("small.toml", "-o", "out")
    Path("out/arrival.png").write_text("a photo")
    wetout.summary("small.toml", "-o", "out", "--no-report")
    Path("out/sensors.csv").write_text("measured")
    assert wetout("run", "small.toml", "-o", "out", "--no-report").returncode == 2
    assert {"arrival.png": b"a photo", "sensors.csv": b"measured"}.items() <= files_in("out").items()


def test_anothers_file_is_not_removed(wetout):
    mine = {"report.html": b"a", "arrival.png": b"b", "trace.json": b"c", "summary.json.part": b"d"}
    Path("out").mkdir()
    for name, content in mine.items():
        Path("out", name).write_bytes(content)
    wetout.summary("small.toml", "-o", "out", "--no-report")
    assert mine.items() <= files_in("out").items()
