"""wetout partition and wetout solve."""

import json
import math
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from conftest import ROOT


@pytest.fixture
def study(wetout):
    shutil.copy(ROOT / "docs/lessons/square.toml", ".")

    def study_it(command, *options, side=128, ranks=None, **solver):
        keys = [f"--set=solver.{key}={value}" for key, value in solver.items()]
        cells = f"--set=mesh.cells=[{side - 1},{side - 1}]"
        done = wetout(command, "square.toml", cells, "--json", "--no-pictures", *keys, *options, ranks=ranks)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return study_it


def iterations_on_4_to_256(study, **solver):
    return [study("solve", side=16 * n, subdomains=n * n, **solver)["iterations"] for n in (2, 4, 8, 16)]


@pytest.mark.parametrize("partitioner", ["metis-balanced", "bisection"])
def test_one_level_grows_as_1_over_h_and_two_levels_hardly(study, partitioner):
    one = iterations_on_4_to_256(study, preconditioner="schwarz", partitioner=partitioner)
    assert all(1.7 < more / fewer < 2.5 for fewer, more in pairwise(one))
    two = iterations_on_4_to_256(study, preconditioner="two-level-schwarz", partitioner=partitioner)
    assert max(two[2:]) < 1.5 * two[1]


@pytest.mark.parametrize("method", ["schwarz", "two-level-schwarz"])
def test_more_overlap_lowers_the_iterations(study, method):
    counts = [
        study("solve", preconditioner=method, subdomains=64, overlap=n)["iterations"] for n in (0, 1, 2, 4)
    ]
    assert all(fewer < more for more, fewer in pairwise(counts))


@pytest.mark.parametrize("method", ["none", "jacobi", "schwarz", "two-level-schwarz", "multigrid"])
def test_a_solve_gives_the_closed_form_on_any_ranks(study, method):
    for ranks in (None, 3):
        found = study("solve", "--tol=1e-6", side=40, ranks=ranks, preconditioner=method)
        assert 0.1 * found["largest_z"] / 1e5 == pytest.approx(2500, rel=1e-3)
        assert len(found["residuals"]) == found["iterations"] + 1
        assert found["residuals"][0] == 1
        assert found["residuals"][-1] <= 1e-6 < found["residuals"][-2]
        assert set(found["seconds"]) == {"setup", "solve"}


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_solve_holds_a_gate_that_opens_later(study, ranks):
    found = study("solve", "--set=gate.main.open={time=100}", side=40, ranks=ranks)
    assert found["unknowns"] == 39 * 40
    assert 0.1 * found["largest_z"] / 1e5 == pytest.approx(2500, rel=1e-3)


def test_the_condition_number_is_the_closed_form(study):
    # The eigenvalues are 1 - (cos a + cos b) / 2, where a is an odd multiple of pi / (2 cells).
    smallest = (1 - math.cos(math.pi / (2 * 31))) / 2
    found = study("solve", "--tol=1e-13", side=32, preconditioner="jacobi")
    assert found["condition"] == pytest.approx((2 - smallest) / smallest, rel=0.01)


def test_strips_and_squares_have_their_closed_forms(study):
    strips = study("partition", "--parts=4", side=32, partitioner="strips")
    assert strips["parts"] == [{"nodes": 256, "halo": 32 * n, "neighbours": n} for n in (1, 2, 2, 1)]
    assert (strips["edge_cut"], strips["imbalance"], strips["bytes_per_exchange"]) == (96, 0, 96 * 16)
    assert strips["wet_balance"] == pytest.approx(4 / 7, abs=0.02)
    assert strips["wet_load"][-1]["nodes"] == [256] * 4
    assert study("partition", "--parts=16", side=32, partitioner="bisection")["edge_cut"] == 2 * 3 * 32


def test_balancing_trades_halo_for_wet_balance(study):
    plain, dealt = (study("partition", "--parts=4", partitioner=name) for name in ("metis", "metis-balanced"))
    assert dealt["wet_balance"] > 0.85 > 0.7 > plain["wet_balance"]
    assert dealt["edge_cut"] > plain["edge_cut"]


def test_the_parts_are_those_that_ranks_get(study):
    parts = study("partition", "--parts=2", side=60)["parts"]
    solved = study("solve", side=60, ranks=2, preconditioner="jacobi")
    sent = solved["account"]["bytes"]["halo"]
    assert sent == parts[1]["halo"] * (4 * solved["iterations"] + 2 * 8)  # and z, at the start and the end


@pytest.mark.parametrize("case", ["small.toml", "lug.toml", "dry_spot.toml"])
def test_pictures_are_drawn_on_several_ranks(wetout, case):
    assert wetout("partition", case, "--parts=5", "-o", "out", ranks=2).returncode == 0
    assert (
        wetout(
            "solve", case, "--set=solver.preconditioner=schwarz", "--show=2,5", "-o", "out", ranks=2
        ).returncode
        == 0
    )
    pictures = sorted(Path("out").iterdir())
    assert [picture.stem for picture in pictures] == ["error", "residuals", "subdomains", "wet_load"]
    assert all(picture.read_bytes().startswith(b"\x89PNG") for picture in pictures)


SCHWARZ = "--set=solver.preconditioner=schwarz"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", SCHWARZ, "--set=solver.subdomains=1"], "fewer than the 2 ranks"),
        (["run", SCHWARZ, "--set=solver.subdomains=900"], "more than the mesh's 861 nodes"),
        (["run", SCHWARZ, "--set=mesh.refine=6"], "Set solver.subdomains to"),
        (["run", SCHWARZ, "--set=solver.overlap=-1"], "overlap"),
        (
            ["run", SCHWARZ, "--set=solver.coarse_space=constant"],
            'It is for solver.preconditioner = "two-level',
        ),
        (["run", "--set=solver.subdomains=4"], 'and this is "multigrid"'),
        (["run", "--set=solver.partitioner=strip"], "strips"),
        (["partition", "--parts=900"], "more than the mesh's 861 nodes"),
        (["partition", "--parts=0"], "--parts"),
        (["solve", "--tol=0"], "--tol"),
        (["solve", "--tol=nan"], "--tol"),
        (["solve", "--show=9,2"], "--show"),
    ],
)
def test_bad_input_is_refused_once(wetout, arguments, message):
    done = wetout(arguments[0], "small.toml", *arguments[1:], ranks=2)
    assert (done.returncode, done.stderr.count("error:")) == (2, 1), done.stderr
    assert message in done.stderr
    assert not Path("small.out").exists()


@pytest.mark.parametrize("command", [["partition", "--parts=2"], ["solve"]], ids=lambda words: words[0])
def test_pictures_keep_their_words_if_the_cases_name_is_not_utf8(wetout, command):
    pictures = []
    for folder, name in (("latin", "gr\udcfcn.toml"), ("replaced", "gr\ufffdn.toml")):
        shutil.copy("small.toml", name)
        assert wetout(*command, name, "-o", folder).returncode == 0
        pictures.append({path.name: path.read_bytes() for path in Path(folder).glob("*.png")})
    assert len(pictures[0]) == 2 and pictures[0] == pictures[1]
