import json
import os
from pathlib import Path

import pytest
from pytest import approx


@pytest.mark.long
def test_a_benchmark_sweeps_the_ranks_and_checks_each_fill(wetout):
    label = "</script> =1+1"
    options = "--tests=ranks,plan,size,independent,stream", "--size=3000", "--seconds=2"
    done = wetout("bench", *options, "-o", "a.json", "--label", label, "--json", ranks=2)
    assert done.returncode == 0, done.stderr
    file = json.loads(done.stdout)
    assert file == json.loads(Path("a.json").read_text())
    assert (file["format"], file["label"], len(file["machine"]["ranks"])) == (1, label, 2)
    assert {test["name"].split(".")[0] for test in file["tests"]} == {"stream"}
    assert any("not official" in note for note in file["notes"])

    fills = file["fills"]
    assert sorted(fill["plan"]["ranks"] for fill in fills if "ranks" in fill["series"]) == [1, 2]
    assert {fill["plan"]["halo"] for fill in fills if "plan" in fill["series"]} == {"blocking", "mapped"}
    assert {fill["mold"] for fill in fills if "size" in fill["series"]} == {"shell", "laminate"}
    for fill in fills:
        seconds = fill["seconds"]
        assert fill["verified"] and seconds["low"] <= seconds["median"] <= seconds["high"]
        assert fill["nodes_a_second"] == approx(fill["copies"] * fill["nodes"] / seconds["median"])
    shells = [fill["fill_time"] for fill in fills if fill["mold"] == "shell" and fill["copies"] == 1]
    assert shells == approx([shells[0]] * len(shells), rel=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tests=linpack"], "See wetout bench --help"),
        (["-o", "no/such/folder.json"], "cannot be written here"),
        (["--plan=cpu"], "it lists 1 rank"),
    ],
)
def test_a_bad_command_is_refused_before_anything_is_measured(wetout, options, message):
    done = wetout("bench", *options, ranks=2)
    assert done.returncode == 2 and done.stderr.startswith("error:") and done.stderr.count("error:") == 1
    assert message in done.stderr


def test_the_results_never_take_the_place_of_a_pipe(wetout):
    os.mkfifo("pipe")
    done = wetout("bench", "--tests=size", "--size=1000", "--seconds=1", "-o", "pipe")
    assert done.returncode == 2 and "cannot be written here" in done.stderr
    assert Path("pipe").is_fifo()


def test_the_results_take_the_place_of_no_other_file(wetout):
    Path("out").mkdir()
    Path("out/a.json.part").write_text("mine")
    done = wetout("bench", "--tests=size", "--size=1000", "--seconds=1", "-o", "out/a.json")
    assert done.returncode == 0, done.stderr
    assert sorted(os.listdir("out")) == ["a.json", "a.json.part"]
    assert Path("out/a.json.part").read_text() == "mine"
