"""wetout vary."""

import csv
import json
import math
import subprocess
import time
from pathlib import Path
from statistics import NormalDist

import pytest
from pytest import approx

FABRIC = "preform.fabric.permeability"
LOGNORMAL = f'key = "{FABRIC}"\ndistribution = "lognormal"\nsigma = 0.3'
VISCOSITY = 'key = "resin.viscosity"\nrange = ["80 cP", "120 cP"]'
COARSE = ("--set", "mesh.cells=[16, 8]")


def write_case(*scatters, base="plate.toml", cells="[10, 2]"):
    text = Path(base).read_text().replace("[180, 90]", cells)
    Path("case.toml").write_text(text + "".join(f"\n[[scatter]]\n{scatter}\n" for scatter in scatters))


def study(wetout, *arguments, case="case.toml", **options):
    done = wetout("vary", case, "--json", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def rows(folder="case.out", name="samples.csv"):
    with Path(folder, name).open(newline="") as file:
        return list(csv.DictReader(file))


def column(start):
    return [float(value) for row in rows() for name, value in row.items() if name.startswith(start)]


def holds(estimate, truth):
    return estimate["low"] <= truth <= (math.inf if estimate["high"] is None else estimate["high"])


def test_lognormal_permeability_gives_the_closed_form_percentiles(wetout):
    write_case(LOGNORMAL, 'key = "preform.fabric.thickness"\nrange = ["2 mm", "4 mm"]')
    found = study(wetout, "--samples", 400)
    for percent, estimate in found["fill_time"].items():
        assert holds(estimate, 2500 * math.exp(0.3 * NormalDist().inv_cdf(int(percent) / 100))), percent
    assert found["fill_time"]["50"]["high"] / found["fill_time"]["50"]["low"] < 1.1
    assert column("fill time") == approx([2500e-10 / k for k in column(f"input {FABRIC}")], rel=0.01)
    permeability, thickness = (each["fill_time"] for each in found["inputs"])
    assert permeability["share"] > 0.95 and permeability["correlation"] < -0.99
    assert permeability["clear"] and not thickness["clear"]


def test_samples_are_the_same_on_any_ranks_and_threads(wetout):
    def stored(folder, *arguments, **options):
        study(wetout, *COARSE, "--samples", 12, "-o", folder, *arguments, case="scatter.toml", **options)
        return Path(folder, "samples.jsonl").read_text()

    alone = stored("a", "--threads", 1)
    assert stored("b", "--threads", 4) == alone
    assert stored("c", "--threads", 2, ranks=3) == alone
    stored("d", "--seed", 2)
    assert rows("d")[0]["input viscosity [Pa s]"] != rows("a")[0]["input viscosity [Pa s]"]


@pytest.mark.parametrize(
    "key, ends",
    [
        ("resin.viscosity", '["80 cP", "120 cP"]'),
        ("gate.main.pressure", '["1 barg", "2 barg"]'),
        ("preform.fabric.porosity", '["40 %", "45 %"]'),
        ("mesh.size[0]", '"500 800 mm"'),
    ],
)
def test_a_sample_is_the_run_with_its_values(wetout, key, ends):
    write_case(f'key = "{key}"\nrange = {ends}')
    study(wetout, "--samples", 2)
    value = column("input")[1]
    change = f"mesh.size=[{value}, 0.5]" if key.startswith("mesh") else f"{key}={value}"
    alone = wetout.summary("case.toml", "--set", change, "--no-report", "-o", "alone")
    assert column("fill time")[1] == approx(alone["fill_time"], rel=1e-6)
    assert alone["fill_time"] != approx(2500, rel=0.005)


def test_lists_scale_whole_and_temperatures_keep_their_unit(wetout):
    write_case(
        f'key = "{FABRIC}"\nvalues = ["2e-10 m2"]',
        'key = "mold.temperature"\ndistribution = "normal"\nsd = "3 C"\nrange = ["30 C", "50 C"]',
    )
    changes = [
        f"{FABRIC}=[1e-10, 0.5e-10]",
        "preform.fabric.direction=[0, 1, 0]",
        "mold.temperature=40 C",
        "resin.reference_temperature=40 C",
        "resin.viscosity_activation_energy=50 kJ/mol",
    ]
    study(wetout, "--samples", 8, *(word for change in changes for word in ("--set", change)))
    kelvins = column("input mold.temperature")
    assert 2 < max(kelvins) - min(kelvins) < 20
    expected = [2500 * math.exp(50e3 / 8.314 * (1 / kelvin - 1 / 313.15)) for kelvin in kelvins]
    assert column("fill time") == approx(expected, rel=0.01)


def test_a_vent_that_moves_off_the_pocket_leaves_a_spot_on_the_nominal_mesh(wetout):
    write_case('key = "vent.cure.at[0]"\nvalues = ["310 mm", "700 mm"]', base="dry_spot_cured.toml")
    found = study(wetout, "--samples", 6, "--set", "mesh.cells=[32, 16]")
    assert [row["status"] for row in rows()] == [
        "filled" if x < 0.5 else "dry-spots" for x in column("input")
    ]
    assert found["driest"]["at"] == approx([0.31, 0.2, 0], abs=0.03)


PLIES = """[[preform]]
name = "fabric"
resolve_thickness = true
plies = [{ thickness = "3 mm", porosity = 0.5, permeability = [1e-11, 1e-11, 1e-14] },
         { thickness = "1 mm", porosity = 0.9, permeability = 1e-9 }]
"""
SOLID = '[[preform]]\nname = "fabric"\nporosity = 0.5\npermeability = 1e-10\n'
PLATE = 'shape = "plate"\nsize = [1, 0.5]\ncells = [8, 4]'
BLOCK = 'shape = "block"\nsize = [1, 0.5, 0.4]\ncells = [5, 3, 3]'


@pytest.mark.parametrize(
    "mesh, preform, key, scaled",
    [
        (PLATE, SOLID + "thickness = 0.003", FABRIC, [1e-10]),
        (BLOCK, SOLID, FABRIC, [1e-10]),
        (PLATE, PLIES, "preform.fabric.plies[0].permeability", [1e-11, 1e-11, 1e-14]),
    ],
    ids=["shell", "solid", "ply"],
)
def test_a_field_far_wider_than_the_part_acts_as_one_factor(wetout, mesh, preform, key, scaled):
    Path("case.toml").write_text(
        f"[mesh]\n{mesh}\n[resin]\nviscosity = 0.1\n[mold]\nair_pressure = 0\n{preform}\n"
        "[[gate]]\nat = [0, 0, 0]\nradius = 0.01\npressure = 1e5\n"
        f'[[scatter]]\nkey = "{key}"\nsigma = 0.7\ncorrelation_length = 200\n'
    )
    study(wetout, "--samples", 4)
    factor, filled = max(
        zip(column("mean factor"), column("fill time"), strict=True), key=lambda x: abs(math.log(x[0]))
    )
    assert abs(math.log(factor)) > 0.2
    change = f"{key}={[factor * k for k in scaled]}"
    assert filled == approx(
        wetout.summary("case.toml", "--set", change, "--no-report")["fill_time"], rel=0.01
    )


def test_a_race_track_is_there_by_chance_and_the_map_finds_its_dry_spot(wetout):
    write_case('key = "runner.race-track.gap"\nrange = ["2 mm", "3 mm"]\nchance = 0.5', base="dry_spot.toml")
    found = study(wetout, *COARSE, "--samples", 24, "--set", "preform.patch.permeability=2e-10",
                  "--set", "preform.patch.porosity=0.5")  # fmt: skip
    assert [row["status"] == "filled" for row in rows()] == [gap == 0 for gap in column("input")]
    assert holds(found["chance"]["dry_spot"], 0.5) and found["inputs"][0]["dry_spot"]["clear"]
    assert found["driest"]["at"] == approx([0.3, 0.2, 0], abs=0.08)
    for node in rows(name="dry_spots.csv"):
        assert 0.19 < float(node["x [m]"]) < 0.41 and 0.09 < float(node["y [m]"]) < 0.31
    assert max(float(node["chance"]) for node in rows(name="dry_spots.csv")) == approx(
        found["driest"]["chance"], rel=1e-5
    )


def test_samples_that_gel_count_as_never_full(wetout):
    write_case(LOGNORMAL)
    found = study(wetout, "--samples", 80, "--set", "resin.gel_time=2500")
    assert holds(found["chance"]["unfilled"], 0.5)
    assert holds(found["fill_time"]["25"], 2500 * math.exp(-0.3 * 0.6745))
    assert found["fill_time"]["75"]["value"] is None


def test_invalid_draws_are_counted_and_widen_the_intervals(wetout):
    write_case('key = "vent[0].pressure"\nrange = ["vacuum", "140 kPa"]')
    done = wetout("vary", "case.toml", "--samples", 40, ranks=2)
    found = json.loads(Path("case.out/vary.json").read_text())
    invalid = [row for row in rows() if row["status"] == "invalid"]
    assert len(invalid) == found["status"]["invalid"] == sum(p > 99_950 for p in column("input")) > 0
    assert found["chance"]["unfilled"]["value"] == 0
    assert found["chance"]["unfilled"]["high"] > len(invalid) / 40
    assert "would drive no resin in" in done.stdout and "would drive no resin in" in invalid[0]["fault"]


def test_a_sample_on_which_the_solver_gives_up_has_failed_and_is_tried_again(wetout):
    # Beside the patch, the second value is a contrast of 1e17, which doubles cannot resolve.
    write_case('key = "preform[0].permeability"\nvalues = ["2e-10 m2", "1e-20 m2"]', base="dry_spot.toml")
    options = (*COARSE, "--set", "preform.patch.permeability=1e-3")
    found = study(wetout, *options, "--samples", 8, ranks=2)
    assert [row["status"] for row in rows()] == ["failed" if k < 1e-15 else "filled" for k in column("input")]
    failed = [row for row in rows() if row["status"] == "failed"]
    assert 0 < len(failed) == found["status"]["failed"] < 8
    assert all("did not converge" in row["fault"] and row["fill time [s]"] == "" for row in failed)
    assert found["chance"]["unfilled"]["value"] == 0
    assert found["chance"]["unfilled"]["high"] > len(failed) / 8
    assert study(wetout, *options, "--resume")["run"]["computed"] == len(failed)


def test_a_study_that_fails_leaves_the_finished_one(wetout):
    write_case(VISCOSITY)
    study(wetout, "--samples", 4)
    before = {file.name: file.read_bytes() for file in Path("case.out").iterdir()}
    write_case('key = "vent[0].pressure"\nrange = ["2 bar", "3 bar"]')
    done = wetout("vary", "case.toml", "--samples", 4, ranks=2)
    assert done.returncode == 2 and done.stderr.count("no sample gave an answer") == 1
    assert before == {name: Path("case.out", name).read_bytes() for name in before}
    write_case(VISCOSITY)
    assert study(wetout, "--resume")["run"]["computed"] == 0


def test_a_killed_study_resumes_on_other_ranks_and_extends(wetout):
    write_case(LOGNORMAL, VISCOSITY)
    command = [wetout.program, "vary", "case.toml", "--samples", "100000", "--seed", "5", "--threads", "1"]
    journal = Path("case.out/samples.unfinished.jsonl")
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as running:
        while running.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 4):
            time.sleep(0.01)
        running.kill()
    journal.write_text(journal.read_text()[:-20])
    kept = journal.read_text().count("\n") - 1
    assert "Give --resume" in wetout("vary", "case.toml", "--seed", 5).stderr
    assert study(wetout, "--resume", "--samples", kept + 5, ranks=2)["run"]["computed"] == 5
    assert study(wetout, "--resume", "--set", f"vary.samples={kept + 9}")["run"]["computed"] == 4
    assert not journal.exists()
    study(wetout, "--samples", kept + 9, "--seed", 5, "-o", "whole")
    for name in ("samples.csv", "statistics.csv"):
        assert Path("case.out", name).read_text() == Path("whole", name).read_text()


def test_resume_refuses_another_study(wetout):
    write_case(VISCOSITY)
    study(wetout, "--samples", 2)

    def refusal(*arguments):
        done = wetout("vary", "case.toml", "--resume", *arguments)
        assert done.returncode == 2
        return done.stderr

    assert "It has:  porosity = 0.4" in refusal("--set", "preform.fabric.porosity=0.4")
    assert "has the seed 1, and not 3" in refusal("--seed", 3)
    stored = Path("case.out/samples.jsonl")
    stored.write_text(stored.read_text().replace('"format":1', '"format":2'))
    assert "is of format 2" in refusal()


@pytest.mark.parametrize(
    "scatter, complaint",
    [
        ('key = "resin.viscosty"\nrange = [1, 2]', "The case has no such key"),
        ('key = "gate.mian.pressure"\nrange = [1, 2]', 'Did you mean "main"?'),
        ('key = "mesh.cells[0]"\nrange = [1, 2]', "Only a measured quantity"),
        ('key = "resin.viscosity"', "say how this key scatters"),
        ('key = "resin.viscosity"\nrange = [2, 1]', "The first must be less"),
        ('key = "resin.viscosity"\nrange = ["1 mm", "2 mm"]', "is not a unit for it"),
        (VISCOSITY + "\nsd = 0.1", "A uniform distribution takes: range"),
        (VISCOSITY + "\nchance = 0.5", "a runner's being there"),
        (VISCOSITY + "\n[[scatter]]\n" + VISCOSITY, "already scatters"),
        ('key = "gate.main.pressure"\nrange = ["1 bar", "2 bar"]', "barg for gauge"),
        ('key = "gate.main.pressure"\ndistribution = "normal"\ncv = 0.1', 'Give "sd"'),
        ('key = "sensor.mid.at"\nrange = [0, 1]', "Pick one entry"),
        ('key = "resin.viscosity"\ncv = 0.1\ncorrelation_length = 0.1', "A field is of a preform's"),
        (f'key = "{FABRIC}"\ndistribution = "lognormal"\ncv = 20', "must be from"),
    ],
)
def test_bad_scatter_is_refused_with_its_line(wetout, scatter, complaint):
    write_case(scatter)
    done = wetout("check", "case.toml")
    assert done.returncode == 2 and complaint in done.stderr
    assert int(done.stderr.split(":")[2]) > Path("plate.toml").read_text().count("\n")


def test_run_takes_the_nominal_values_and_vary_needs_scatter(wetout):
    write_case(LOGNORMAL, VISCOSITY)
    assert wetout.summary("case.toml", "--no-report")["fill_time"] == approx(2500, rel=0.01)
    study(wetout, "--samples", 3)
    assert (
        study(wetout, "--resume", "-o", "case.out", case="case.out/case.resolved.toml")["run"]["computed"]
        == 0
    )
    done = wetout("vary", "small.toml", ranks=2)
    assert done.returncode == 2 and done.stderr.count("does not say what varies") == 1


def test_names_stay_text_in_the_page_and_the_tables(wetout, open_page):
    names = ["=1+1", '</script><img src=x onerror=alert(1)>{{data}}",']
    write_case(f"name = '{names[0]}'\n{VISCOSITY}", f"name = '{names[1]}'\n{LOGNORMAL}")
    study(wetout, "--samples", 40)
    assert f"input {names[1]} [m2]" in rows()[0]
    for table in (rows(), rows(name="statistics.csv")):
        assert not any(cell.startswith("=") for row in table for cell in [*row, *row.values()])
    page = open_page("case.out/vary.html", 375)
    assert page.locator("h1").inner_text() == "The mold filled in all 40 samples."
    assert page.locator(".influence th").all_inner_texts() == names[::-1]
    assert page.locator("img").count() == page.locator("canvas").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 375
