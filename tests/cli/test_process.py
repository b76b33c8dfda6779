"""Air, gates on schedules, resin and the bag: the examples, what a run writes of them, and bad values."""

import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from test_vtkhdf import at_points, frames

AMBIENT = 101325


def history(folder):
    """The columns of sensors.csv by their headings."""
    with open(f"{folder}/sensors.csv", newline="", encoding="utf-8") as file:
        headings, *rows = csv.reader(file)
    return dict(zip(headings, np.array(rows, dtype=float).T, strict=True))


def edited(example, *changes):
    """Writes the example as case.toml, with each old text replaced by the new one that follows it."""
    text = Path(example).read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    Path("case.toml").write_text(text, encoding="utf-8")
    return "case.toml"


def assert_resin_balances(summary):
    resin = summary["resin"]
    assert resin["injected"] == approx(resin["in_mold"] + resin["vented"], rel=1e-4)
    assert sum(gate["volume"] for gate in summary["gates"].values()) == approx(resin["injected"])
    assert sum(vent["volume"] for vent in summary["vents"].values()) == approx(resin["vented"])


@pytest.mark.parametrize("ranks", [None, 2])
def test_sequential_gates_each_fill_their_half_in_the_closed_form_time(wetout, ranks):
    summary = wetout.summary("sequential.toml", ranks=ranks)
    first, second = summary["gates"]["first"], summary["gates"]["second"]
    assert (summary["status"], summary["fill_time"]) == ("filled", approx(2500, rel=0.002))
    assert (
        first["closed"]
        == second["opened"]
        == summary["sensors"]["middle"]["arrival"]
        == approx(1250, rel=0.002)
    )
    assert (first["opened"], second["closed"]) == (0, None)
    assert [first["volume"], second["volume"]] == approx([3e-4, 3e-4], rel=0.002)
    # 2 bar on the first half, and falling evenly to nothing along the second.
    assert (summary["peak_force"], summary["force_direction"]) == (
        approx(2e5 * 0.2 * 1.5, rel=0.01),
        [0, 0, 1],
    )
    assert_resin_balances(summary)


def test_a_gate_that_opens_too_late_lets_the_resin_gel(wetout):
    late = ["sequential.toml", "--set=gate.first.close.delay=2 h", "--set=gate.second.open.delay=2 h"]
    summary = wetout.summary(*late)
    assert (summary["status"], summary["fill_time"]) == ("gelled", None)
    assert summary["end_time"] == summary["gel_time"] == 3600
    assert summary["filled_fraction"] == approx(math.sqrt(3600 / 5000), rel=0.002)
    assert summary["gates"]["second"] == {
        "volume": 0,
        "peak_pressure": None,
        "pumped": False,
        "opened": None,
        "closed": None,
    }
    said = wetout("run", *late).stdout
    assert "the resin gelled after 1 h 0 min" in said and "isothermal" in said


def test_the_dry_spot_keeps_the_air_that_the_fronts_closed_on(wetout):
    summary = wetout.summary("dry_spot.toml")
    (spot,) = summary["dry_spots"]
    assert (summary["status"], summary["fill_time"], summary["closures"]) == ("dry-spots", None, [])
    assert spot["centre"] == approx([0.32, 0.2, 0], abs=0.01)
    assert spot["pressure"] == approx(AMBIENT + 2e5, rel=1e-3)
    assert summary["resin"]["vented"] == 0  # the vent is a membrane
    assert_resin_balances(summary)

    # Until the pocket closes the front takes the same path under any pressure, so it traps the same air.
    harder = wetout.summary("dry_spot.toml", "--set=gate.main.pressure=5 barg", ranks=2)
    assert harder["dry_spots"][0]["volume"] * (AMBIENT + 5e5) == approx(
        spot["volume"] * spot["pressure"], rel=0.02
    )


def test_the_dry_spot_obeys_the_gas_law_from_the_moment_it_closes(wetout):
    """A run under vacuum shows when the front rounds the patch, and how much of that is then dry."""
    (spot,) = wetout.summary("dry_spot.toml")["dry_spots"]
    behind = "[[sensor]]\nname = 'behind'\nat = [0.4, 0.2, 0]\n[[gate]]"
    vacuum = edited("dry_spot.toml", '"ambient"', '"vacuum"', '"2 barg"', "2e5", "[[gate]]", behind)
    closes = wetout.summary(vacuum)["sensors"]["behind"]["arrival"]
    then = wetout.summary(vacuum, f"--set=run.end_time={closes}")
    *_, (_, grid) = frames("case.out")
    x, y, _ = np.array([grid.GetPoint(n) for n in range(grid.GetNumberOfPoints())]).T
    inside = (abs(x - 0.3) < 0.095) & (abs(y - 0.2) < 0.095)
    trapped = (1 - at_points(grid, "fill")[inside]).sum() * 0.01**2 * 0.003 * 0.4
    assert then["status"] == "time-limit"
    assert spot["volume"] * spot["pressure"] == approx(trapped * AMBIENT, rel=0.02)


def test_under_vacuum_the_dry_spot_is_only_a_closure(wetout):
    summary = wetout.summary("dry_spot.toml", "--set=vent.end.pressure=vacuum")
    (closure,) = summary["closures"]
    assert (summary["status"], summary["dry_spots"]) == ("filled", [])
    assert closure["centre"] == approx([0.31, 0.2, 0], abs=0.015)
    assert 0 < closure["time"] <= summary["fill_time"]


def test_a_vent_at_the_dry_spot_cures_it(wetout):
    summary = wetout.summary("dry_spot_cured.toml")
    assert (summary["status"], summary["dry_spots"], summary["closures"]) == ("filled", [], [])
    assert summary["last_filled"] == approx([0.31, 0.2, 0], abs=0.015)
    assert_resin_balances(summary)


def test_under_the_bag_the_fabric_swells_and_then_settles(wetout):
    summary = wetout.summary("bag.toml", "--set=output.times=[1400]")
    settled = 0.49 + 0.03 * (AMBIENT - 5000 - 0.4e5) / 0.6e5  # the curve, under the bag less the vent
    assert summary["status"] == "filled"
    assert summary["gates"]["feed"]["closed"] == summary["fill_time"] < summary["end_time"] / 2
    assert summary["fibre_fraction"] == approx({"min": settled, "max": settled}, rel=1e-3)
    assert summary["thickness"] == approx({"min": 0.002 / settled, "max": 0.002 / settled}, rel=1e-3)
    assert summary["resin"]["in_mold"] == approx(0.18 * (0.002 / settled - 0.002), rel=2e-3)
    assert_resin_balances(summary)

    for time, grid in frames("bag.out"):
        thickness, fibres = at_points(grid, "thickness"), at_points(grid, "fibre_fraction")
        assert thickness * fibres == approx(0.002, rel=1e-3)
        stress = AMBIENT - at_points(grid, "pressure")
        assert fibres == approx(np.interp(stress, [0, 1e4, 4e4, 1e5], [0.4, 0.45, 0.49, 0.52]), abs=1e-3)
        assert thickness.max() == approx(0.002 / (0.4 if time < summary["fill_time"] else settled), rel=1e-3)


def test_a_rigid_mold_has_no_thickness_in_its_results(wetout):
    summary = wetout.summary("small.toml")
    assert [summary[key] for key in ("thickness", "fibre_fraction", "temperature", "gel_time")] == [None] * 4
    assert (summary["isothermal"], summary["viscosity"], summary["runners"]) == (True, 0.1, {})
    _, grid = next(frames("small.out"))
    assert not grid.GetPointData().HasArray("thickness")


def test_sensors_csv_follows_a_pump(wetout):
    rate = 1e-6
    summary = wetout.summary(edited("small.toml", 'pressure = "100 kPa"', 'flow_rate = "60 cc/min"'))
    assert summary["fill_time"] == approx(7.5e-4 / rate, rel=0.01)
    columns = history("case.out")
    time = columns["time [s]"]
    assert time[0] == 0 and time[-1] == approx(summary["end_time"]) and (np.diff(time) >= 0).all()
    during = (time > 100) & (time < 700)
    front, gradient = time[during] / 750, 0.1 * rate / (1e-10 * 0.0015)
    cell = gradient / 40
    assert columns["filled fraction"][during] == approx(front, abs=0.005)
    assert columns["gate main flow [m3/s]"][during] == approx(rate, rel=1e-3)
    assert columns["gate main volume [m3]"][during] == approx(rate * time[during], abs=7.5e-4 / 40 / 4)
    assert columns["gate main pressure [Pa]"][during] == approx(gradient * front, abs=cell)
    assert columns["sensor mid pressure [Pa]"][during] == approx(
        gradient * np.maximum(0, front - 0.5), abs=cell
    )
    assert columns["force [N]"].max() == approx(summary["peak_force"], rel=1e-5)
    assert summary["gates"]["main"]["peak_pressure"] == approx(gradient, rel=0.02)


@pytest.mark.parametrize("name", ["=1+1", "-a, b", 'the "far" one', "@é;\t"])
def test_a_name_stays_text_in_sensors_csv(wetout, name):
    quoted = json.dumps(name, ensure_ascii=False)
    summary = wetout.summary(edited("small.toml", '"main"', quoted, '"mid"', quoted))
    assert list(summary["gates"]) == list(summary["sensors"]) == [name]
    headings = list(history("case.out"))
    assert headings[3:5] == [f"sensor {name} pressure [Pa]", f"gate {name} pressure [Pa]"]
    assert len(headings) == 10 and all(heading[0].isalpha() for heading in headings)


def test_a_warm_mold_thins_the_resin_and_gels_it_sooner(wetout):
    resin = (
        '[mold]\ntemperature = "104 F"\n[resin]\ngel_time = "2 h"\nreference_temperature = "25 C"\n'
        'viscosity_activation_energy = "40 kJ/mol"\ngel_activation_energy = "60 kJ/mol"'
    )
    summary = wetout.summary(edited("small.toml", "[resin]", resin))
    thinner, sooner = (math.exp(energy / 8.314463 * (1 / 313.15 - 1 / 298.15)) for energy in (4e4, 6e4))
    found = [summary[key] for key in ("temperature", "viscosity", "gel_time", "fill_time")]
    assert found == approx([313.15, 0.1 * thinner, 7200 * sooner, 2500 * thinner], rel=1e-3)
    assert wetout.summary("case.out/case.resolved.toml", "-o", "again")["fill_time"] == approx(found[-1])


def test_gravity_stalls_the_front_at_the_height_that_the_gate_can_lift_it(wetout):
    upright = ["--set=mold.gravity=[-10, 0, 0]", "--set=resin.density=1000", "--set=gate.main.pressure=6 kPa"]
    summary = wetout.summary("small.toml", *upright)
    assert (summary["status"], summary["filled_fraction"]) == ("stalled", approx(0.6, rel=0.01))


@pytest.mark.parametrize("example", ["sequential", "bag"])
def test_the_resolved_case_repeats_the_process(wetout, example):
    first = wetout.summary(f"{example}.toml")
    again = wetout.summary(f"{example}.out/case.resolved.toml", "-o", "again")
    assert (again["fill_time"], again["end_time"]) == approx(
        (first["fill_time"], first["end_time"]), rel=1e-6
    )


CLOSE = "close = { filled = true }"
VISCOSITY = 'viscosity = "200 cP"'
BAG = 'bag_pressure = "ambient"'


@pytest.mark.parametrize(
    ("old", "new", "blamed", "cure"),
    [
        (CLOSE, 'close = { sensor = "midd" }', "midd", 'Did you mean "mid"?'),
        (CLOSE, 'close = "10 min"', "close =", '{ time = "10 min" }'),
        (CLOSE, "close = { wet = true }", "close =", "Give the name of the one"),
        (CLOSE, "close = { time = 5, delay = 1 }", "close =", "Add it to the time"),
        (CLOSE, "open = { time = 9 }\nclose = { time = 5 }", "close =", "no later than it opens"),
        (CLOSE, 'flow_rate = "100 cc"', "flow_rate", "cc/min"),
        (CLOSE, "flow_rate = 0", "flow_rate", "never bring any resin"),
        (CLOSE, 'level = "-0.5 m"', "level", "mold.gravity"),
        (CLOSE, 'hose = { length = "4 m" }', "hose", "diameter"),
        ('\npressure = "ambient"', '\npressure = "1 barg"', "1 barg", "Lower its pressure"),
        (VISCOSITY, "viscosity = { time = [0, 60], value = [0.2] }", "viscosity", "should have 2 values"),
        (VISCOSITY, "viscosity = { time = [60, 0], value = [1, 2] }", "viscosity", "must not fall"),
        (VISCOSITY, VISCOSITY + "\ndensity = 1.1", "density", "1.1 g/cm3"),
        (VISCOSITY, VISCOSITY + "\ngel_time = 0", "gel_time", "after the start"),
        (
            VISCOSITY,
            VISCOSITY + "\ngel_activation_energy = 6e4\nreference_temperature = 25",
            "reference_",
            '"40 C"',
        ),
        (BAG, BAG + "\ngravity = [0, 0, -9.81]", "[resin]", "density"),
        (BAG, BAG + '\ntemperature = "40 C"', "temperature", "viscosity_activation_energy"),
        (BAG, 'bag_pressure = "20 mbar"', "bag_pressure", "hold the bag down"),
        (BAG, "", "compaction", "mold.bag_pressure"),
        ("[0.40, 0.45, 0.49, 0.52]", "[0.60, 0.55, 0.51, 0.48]", "compaction", "of fibre, not of pores"),
        ('"50 mbar"', '"50 mbar"\nopen = { time = 5 }', "[mold]", "air_pressure"),
    ],
)
def test_a_bad_value_is_refused_with_its_line_and_a_cure(wetout, old, new, blamed, cure):
    done = wetout("run", edited("bag.toml", old, new))
    lines = Path("case.toml").read_text().splitlines()
    line = next(n for n, text in enumerate(lines, 1) if blamed in text and not text.startswith("#"))
    assert done.returncode == 2 and done.stderr.startswith(f"error: case.toml:{line}: ")
    assert cure in done.stderr


def test_a_gap_on_faces_refuses_a_schedule_that_it_could_not_keep(wetout):
    case = """mesh = { shape = "block", size = [0.4, 0.2, 0.01], cells = [4, 2, 1] }
resin.viscosity = 0.1
mold.air_pressure = 0
preform = [{ permeability = 1e-10, porosity = 0.5 }]
gate = [{ on = "left", pressure = 1e5 }]
runner = [{ on = "top", gap = 1e-3, close = { time = 1 } }]
"""
    Path("gap.toml").write_text(case)
    done = wetout("run", "gap.toml")
    assert done.returncode == 2 and "only a runner along lines can switch" in done.stderr


PATCHED = """
mesh = { shape = "plate", size = "600 300 mm", cells = [30, 15] }
resin = { viscosity = 0.1 }
gate = [{ name = "main", on = "left", pressure = "2 barg" }]
[[vent]]
name = "out"
on = "right"
pressure = "ambient"
[[preform]]
permeability = 2e-10
porosity = 0.5
thickness = 0.003
[[preform]]
name = "patch"
box = ["200 60 0 mm", "400 240 0 mm"]
permeability = 1e-12
porosity = 0.5
thickness = 0.003
"""


@pytest.mark.parametrize("change", ['gate.main.close={time="10 h"}', 'vent.out.close={time="30 min"}'])
def test_a_valve_that_closes_later_does_not_hide_a_flush(wetout, change):
    Path("patched.toml").write_text(PATCHED)
    flush = wetout.summary("patched.toml", "--set", change)["flush"]
    so_far = wetout.summary("patched.toml", f"--set=run.end_time={flush['start']}")
    pores = 0.6 * 0.3 * 0.003 * 0.5
    assert flush["trapped"] == pytest.approx(so_far["dry_spots"][0]["volume"] / pores, abs=0.005)
    assert "  Flush: after " in wetout("run", "patched.toml", "--set", change).stdout


def test_a_slow_front_behind_a_bleeding_vent_is_no_flush(wetout):
    slow = '[[preform]]\nbox = ["500 0 0 mm", "600 300 0 mm"]\npermeability = 1e-12\n'
    slow += (
        'porosity = 0.5\nthickness = 0.003\n[[vent]]\nbox = ["440 0 0 mm", "480 0 0 mm"]\npressure = 2000\n'
    )
    Path("patched.toml").write_text(PATCHED + slow)
    changes = "--set=preform.patch.permeability=1e-11", "--set=vent.out.pressure=2000"
    summary = wetout.summary("patched.toml", *changes)
    assert summary["resin"]["vented"] > summary["resin"]["in_mold"]
    assert (summary["status"], summary["flush"]) == ("filled", None)
