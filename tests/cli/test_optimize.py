"""wetout optimize."""

import csv
import json
import math
import tomllib
from pathlib import Path

import pytest

PUMP = ['--set=gate.main.flow_rate="1 cc/s"', "--set=gate.main.pressure=1e7"]
AIR = ["--set=vent[0].pressure=1e5", "--set=gate.main.pressure=3e5"]


def optimize(wetout, *options, case="small.toml", ranks=None):
    done = wetout("optimize", case, "--json", "-o", "out", *options, ranks=ranks)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def is_near(points, expected, reach):
    return all(any(math.dist(point, (*place, 0)) < reach for point in points) for place in expected)


def test_one_gate_goes_to_the_centre_and_vents_to_the_corners(wetout):
    found = optimize(wetout, *AIR)
    assert is_near(found["gates"], [(0.5, 0.25)], 0.02)
    assert len(found["vents"]) == 4
    assert is_near(found["vents"], [(0, 0), (0, 0.5), (1, 0), (1, 0.5)], 0.06)
    ran = wetout.summary("out/optimized.toml")
    assert (ran["status"], ran["fill_time"]) == ("filled", found["fill_time"])
    with open("out/gate_map.csv") as table:
        times = [float(row["fill_time_s"]) for row in csv.DictReader(table)]
    assert min(times) == pytest.approx(found["fill_time"], rel=0.03)
    assert Path("out/gate_map.png").read_bytes().startswith(b"\x89PNG")


def test_gates_stay_on_their_groups_on_any_ranks(wetout):
    options = ["--gates=2", "--on=front", "--on=back", "--radius=4 mm"]
    found = optimize(wetout, *options)
    assert all(gate[1] in (0, 0.5) for gate in found["gates"])
    assert sorted(gate[0] for gate in found["gates"]) == pytest.approx([0.25, 0.75], abs=0.08)
    assert found["radius"] == 0.004
    assert optimize(wetout, *options, ranks=3) == found


@pytest.mark.long
def test_pumps_share_the_flow_and_two_need_less_pressure(wetout):
    one, two = (optimize(wetout, *PUMP, f"--gates={n}") for n in (1, 2))
    assert two["objective"] == "pressure"
    assert two["fill_time"] == pytest.approx(750, rel=0.01)  # the pores over the flow
    assert two["peak_pressure"] < 0.7 * one["peak_pressure"]
    assert is_near(two["gates"], [(0.25, 0.25), (0.75, 0.25)], 0.06)
    assert [gate["flow_rate"] for gate in tomllib.loads(Path("out/optimized.toml").read_text())["gate"]] == [
        5e-7
    ] * 2


@pytest.mark.long
def test_least_air_keeps_the_gate_far_from_the_vent(wetout):
    driest = optimize(wetout, *AIR, "--keep-vents", "--for=air")
    assert driest["vents"] == []
    assert driest["gates"][0][0] < 0.25  # no further from the closed end than from the sides
    assert driest["status"] == "filled"


@pytest.mark.long
def test_a_fill_that_traps_air_is_searched_again_for_air(wetout):
    assert optimize(wetout, *AIR, "--keep-vents")["status"] == "filled"


@pytest.mark.long
def test_a_runner_that_opens_too_late_does_not_draw_the_gate(wetout):
    runner = '[[runner]]\npoints = [[0, 0, 0], [1, 0, 0]]\ngap = "3 mm"\nopen = { time = 1e5 }\n'
    Path("late.toml").write_text(Path("small.toml").read_text() + runner)
    assert is_near(optimize(wetout, case="late.toml")["gates"], [(0.5, 0.25)], 0.02)


@pytest.mark.long
def test_gravity_moves_the_gate_up(wetout):
    tall = ["--set=resin.density=1100", "--set=mold.gravity=[-9.81,0,0]", "--set=gate.main.pressure=15e3"]
    found = optimize(wetout, *tall)
    assert found["gates"][0][0] > 0.55
    assert found["fill_time"] < 0.9 * found["confirmed"][0]["fill_time"]


@pytest.mark.long
def test_a_late_vacuum_and_a_ramp_are_kept_and_foreseen(wetout):
    ramp = "--set=gate.main.pressure={time=[0,4000],value=[1e5,3e5]}"
    found = optimize(wetout, ramp, "--set=mold.air_pressure=1e5", "--set=vent[0].open={time=1}")
    assert {vent["pressure"] for vent in tomllib.loads(Path("out/optimized.toml").read_text())["vent"]} == {0}
    with open("out/gate_map.csv") as table:
        foreseen = min(float(row["fill_time_s"]) for row in csv.DictReader(table))
    assert foreseen == pytest.approx(found["fill_time"], rel=0.03)


@pytest.mark.long
@pytest.mark.parametrize("case", ["lug.toml", "bag.toml", "sequential.toml", "scatter.toml", "dry_spot.toml"])
def test_the_examples_get_a_case_that_fills(wetout, case):
    found = optimize(wetout, "--gates=2", case=case)
    assert found["status"] == "filled"
    assert wetout.summary("out/optimized.toml")["fill_time"] == found["fill_time"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--gates=0"], "--gates"),
        (["--on=frnt"], 'Did you mean "front"'),
        (["--radius=3 kg"], "--radius"),
        (["--radius=1e-12"], "--radius"),
        (["--radius=5"], "well under the mold's size"),
        (["--for=pressure"], "Give it a flow_rate"),
        (["--for=air"], "full vacuum"),
        (["--on=right", "--keep-vents"], "is on a vent"),
        (["--on=left", "--gates=9", "--radius=50 mm"], "do not fit"),
    ],
)
def test_bad_input_is_refused_once(wetout, options, message):
    done = wetout("optimize", "small.toml", *options, ranks=2)
    assert (done.returncode, done.stderr.count("error:")) == (2, 1), done.stderr
    assert message in done.stderr


def test_a_case_is_not_replaced_by_its_own_optimum(wetout):
    Path("optimized.toml").write_text(Path("small.toml").read_text())
    assert wetout("optimize", "optimized.toml", "-o", ".").returncode == 2
    assert Path("optimized.toml").read_text() == Path("small.toml").read_text()
