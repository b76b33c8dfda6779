"""Cases as engineers write them: libraries, draping files, plies, and the public molds."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

PUBLIC = ROOT.parent / "shared/meshes/public"
needs_public = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the shared meshes are absent")

PLATE = """
[mesh]
shape = "plate"
size = [1, 0.5]
cells = [20, 10]
element = "quad"
[mold]
air_pressure = 0
[[gate]]
on = "left"
pressure = 1e5
"""
LIBRARY = """
[fabric.glass]
permeability = [4e-10, 1e-10]
porosity = 0.5
thickness = "3 mm"
[fabric.mat]
permeability = 2e-10
porosity = 0.5
thickness = "3 mm"
[resin.epoxy]
viscosity = "100 cP"
"""


def case(text):
    Path("case.toml").write_text(text)
    return "case.toml"


def by_name(direction="[1, 0, 0]"):
    Path("lib.toml").write_text(LIBRARY)
    return case(
        f"library = 'lib.toml'\n{PLATE}[resin]\nname = 'epoxy'\n"
        f"[[preform]]\nname = 'skin'\nfabric = 'glass'\ndirection = {direction}\n"
    )


def test_a_library_gives_values_that_the_case_and_set_can_change(wetout):
    def fill_time(*overrides):
        return wetout.summary(by_name(), *(f"--set={one}" for one in overrides))["fill_time"]

    assert fill_time("preform.skin.fabric=mat") == pytest.approx(1250, rel=1e-4)
    assert fill_time("preform.skin.permeability[0]=1e-10") == pytest.approx(2500, rel=1e-4)
    assert fill_time() == pytest.approx(625, rel=1e-4)
    Path("lib.toml").unlink()
    assert wetout.summary("case.out/case.resolved.toml")["fill_time"] == pytest.approx(625, rel=1e-4)


def test_a_fault_in_a_library_is_named_there_once(wetout):
    by_name()
    assert 'Did you mean "glass"?' in wetout("run", "case.toml", "--set", "preform.skin.fabric=glas").stderr
    Path("lib.toml").write_text(LIBRARY.replace("porosity = 0.5", "porosity = 50"))
    done = wetout("run", "case.toml", ranks=2)
    assert done.returncode == 2
    assert done.stderr.startswith("error: lib.toml:4: porosity = 50") and done.stderr.count("error") == 1


def test_a_draping_file_turns_each_element(wetout):
    mesh = "*Node\n" + "".join(f"{j * 21 + i + 1}, {i / 20}, {j / 2}\n" for j in (0, 1) for i in range(21))
    mesh += "*Element, type=S4\n" + "".join(
        f"{100 + i}, {i}, {i + 1}, {i + 22}, {i + 21}\n" for i in range(1, 21)
    )
    Path("strip.inp").write_text(mesh + "*Nset, nset=left\n1, 22\n")
    text = Path(by_name("{ file = 'drape.csv' }")).read_text()
    case(text[: text.index("shape")] + "file = 'strip.inp'\nunit = 'm'\n" + text[text.index("[mold]") :])
    rows = [f"{100 + i};{'1;0' if i <= 10 else '0;2,5'};0\n" for i in range(1, 21)]
    Path("drape.csv").write_text("Element;dx;dy;dz\n" + "".join(rows))
    in_series = 0.05 * (0.125 / 4e-10 + 0.25 / 4e-10 + 0.125 / 1e-10) / 1e5
    for ranks, refine in (None, 0), (2, 2):
        summary = wetout.summary("case.toml", f"--set=mesh.refine={refine}", ranks=ranks)
        assert summary["fill_time"] == pytest.approx(in_series, rel=1e-4)
    Path("drape.csv").write_text("".join(rows[:-1]))
    assert "no row for element 120 at (0.975, 0.25, 0) m" in wetout("run", "case.toml").stderr
    Path("drape.csv").write_text("".join(rows) + "7;1;0;0\n")
    assert "drape.csv:21: strip.inp has no shell or solid numbered 7" in wetout("run", "case.toml").stderr


@pytest.mark.long
def test_the_hull_fills_as_check_foresees_and_its_flow_mesh_leads(wetout):
    foreseen = json.loads(wetout("check", "hull.toml", "--json").stdout)
    summary = wetout.summary("hull.toml", ranks=2)
    assert foreseen["problems"] == [] and foreseen["model"] == summary["mesh"]
    assert summary["fill_time"] == pytest.approx(foreseen["estimated_fill_time"], rel=0.01)
    assert summary["resin"]["in_mold"] == pytest.approx(foreseen["resin_volume"], rel=1e-3)
    assert summary["sensors"]["tool side"]["arrival"] > 1.2 * summary["sensors"]["bag side"]["arrival"]
    again = json.loads(wetout("check", "hull.out/case.resolved.toml", "--json", ranks=2).stdout)
    assert again["estimated_fill_time"] == pytest.approx(foreseen["estimated_fill_time"], rel=1e-5)


def test_check_of_a_case_gives_the_closed_form_and_places_what_is_left_out(wetout):
    found = json.loads(wetout("check", "small.toml", "--json").stdout)
    assert (found["estimated_fill_time"], found["resin_volume"]) == pytest.approx((2500, 7.5e-4), rel=1e-3)
    done = wetout("check", by_name(), "--json", "--set", "preform.skin.box=[[0,0,0],[0.95,1,0]]")
    (problem,) = json.loads(done.stdout)["problems"]
    assert (done.returncode, problem["kind"], problem["at"][0]) == (2, "no-preform", pytest.approx(0.975))
    case(Path("case.toml").read_text() + "[[vent]]\nbox = [[0.5, 0, 0], [0.5, 1, 0]]\npressure = 0\n")
    (problem,) = json.loads(wetout("check", "case.toml", "--json").stdout)["problems"]
    assert problem["kind"] == "unreachable" and problem["at"][0] > 0.5


def public_case(mesh, gate, preforms, more="", pressure=0.35e5, viscosity=0.06):
    """The sources' cavity has a pressure and no vent, and its air escapes: a vacuum, less that pressure."""
    return case(
        f"[mesh]\nfile = '{PUBLIC / mesh}'\nunit = 'm'\n"
        f"[resin]\nviscosity = {viscosity}\n[mold]\nair_pressure = 0\n"
        f"[[gate]]\n{gate}\npressure = {pressure}\n{preforms}{more}"
    )


def fabric(permeability, more="", thickness=0.003, porosity=0.7):
    values = f"permeability = {permeability}\nthickness = {thickness}\nporosity = {porosity}"
    return f"[[preform]]\n{values}\n{more}\n"


INLET = "on = 'pressureinlet'"
ALONG_X = "direction = [1, 0, 0]\n"
PATCHES = fabric(3e-10) + fabric(3e-11, "on = ['set:2', 'set:4']") + fabric(3e-9, "on = 'set:5'")
CASE_7 = fabric([1.63e-10, 5.03e-11], ALONG_X, 0.00314, 0.604) + fabric(
    [2.86e-11, 3.49e-12], ALONG_X + "on = 'patch'", 0.00314, 0.468
)
CASE_31 = fabric([1.5e-11, 1.5e-11, 5e-13], "", 0.0024, 0.5) + fabric(1e-9, "add = true", 0.0006, 0.9)


@needs_public
@pytest.mark.parametrize(
    ("mesh", "gate", "preforms", "pores"),
    [
        ("nastran/rtm_permeameter_coarse.bdf", INLET, fabric(3e-10), 0.36 * 0.0021),
        ("nastran/rtm_permeameter_foursets.bdf", INLET, PATCHES, 0.36 * 0.0021),
        ("nastran/rtm_annulus_filler.bdf", INLET, fabric(3e-10), 0.101886 * 0.0021),
        ("nastran/rtm_annulus_filler_fine.bdf", INLET, fabric(3e-10), 0.101537 * 0.0021),
        (
            "nastran/rtm_annulus_filler_vent.bdf",
            INLET,
            fabric(3e-10) + "[[vent]]\non = 'pressureoutlet'\npressure = 0\n",
            0.101886 * 0.0021,
        ),
        ("nastran/lcm_case7_case31.bdf", INLET, CASE_7, None),
        ("nastran/lcm_case7_case31.bdf", INLET, CASE_31, 0.1131 * 0.00174),
        ("nastran/lcm_permeameter_gmsh.bdf", "on = 2", fabric(3e-10), 0.36 * 0.0021),
        ("abaqus/lcm_permeameter.inp", "on = 'Element_Set-1'", fabric(3e-10), 0.36 * 0.0021),
        (
            "abaqus/lcm_spar.inp",
            "at = [13.0558, 0.2073, -1.3911]\nradius = 0.005",
            fabric(3e-10),
            0.254076 * 0.0021,
        ),
    ],
    ids=lambda value: Path(value).stem if str(value).endswith((".bdf", ".inp")) else "",
)
def test_the_public_molds_fill_when_one_solve_says(wetout, mesh, gate, preforms, pores):
    summary = wetout.summary(public_case(mesh, gate, preforms))
    foreseen = json.loads(wetout("check", "case.toml", "--json").stdout)
    assert summary["status"] == "filled"
    assert summary["fill_time"] == pytest.approx(foreseen["estimated_fill_time"], rel=1e-3)
    assert summary["resin"]["in_mold"] == pytest.approx(pores or foreseen["resin_volume"], rel=3e-3)


def swelling_fabric(thickness, porosities, stresses, constants, power):
    """The source's porosity is a parabola in the resin's pressure, which the table samples. Its permeability
    is C phi^(n+1) / (1 - phi)^n, which is Kozeny and Carman's for n = 2, and is matched here when dry."""
    curve = np.polyfit(stresses, porosities, 2)
    samples = np.linspace(0, 1e5, 21)
    fibres = np.maximum.accumulate(1 - np.polyval(curve, samples))
    dry = porosities[0]
    permeability = [c * dry ** (power + 1) / (1 - dry) ** power for c in constants]
    table = f"compaction = {{ stress = {samples.tolist()}, fibre_fraction = {fibres.tolist()} }}"
    return fabric(permeability, table, thickness, dry)


CASE_21 = swelling_fabric(0.0035, [0.52, 0.545, 0.67], [1e5, 0.25e5, 0], [9.5e-11], 2.6)
CASE_22 = swelling_fabric(0.0022, [0.41, 0.448, 0.61], [1e5, 0.6e5, 0], [8.14e-11, 8.14e-11, 2.49e-12], 2)
NEAR_HALF = "add = true\nbox = [[-0.15, -1, -1], [1, 1, 1]]"


@needs_public
@pytest.mark.parametrize(
    ("preforms", "air", "viscosity", "end", "thickest"),
    [
        (CASE_21, 1e3, 0.365, 200, 0.0035 * 0.48 / 0.33),
        (
            CASE_22 + fabric([9.5e-10, 9.5e-10, 1e-13], NEAR_HALF, 0.00055, 0.5),
            0.23e5,
            0.3,
            23,
            0.0022 * 0.59 / 0.39 + 0.00055,
        ),
    ],
    ids=["21", "22"],
)
def test_the_public_bag_cases_run_and_swell_fully_at_the_gate(
    wetout, preforms, air, viscosity, end, thickest
):
    """The source publishes no numbers. A vent at the far end stands for its cavity's constant pressure."""
    case(
        f"[mesh]\nfile = '{PUBLIC / 'nastran/lcm_case21_case22.bdf'}'\nunit = 'm'\n"
        f"[resin]\nviscosity = {viscosity}\n[mold]\nbag_pressure = 1e5\n"
        "[[gate]]\non = 'elements:1'\npressure = 1e5\n"
        f"[[vent]]\nbox = [[-1, -1, -1], [-0.2999, 1, 1]]\npressure = {air}\n{preforms}"
    )
    early, whole = wetout.summary("case.toml", f"--set=run.end_time={end}"), wetout.summary("case.toml")
    assert (early["status"], early["end_time"], whole["status"]) == ("time-limit", end, "filled")
    for summary in early, whole:
        resin = summary["resin"]
        assert resin["injected"] == pytest.approx(resin["in_mold"] + resin["vented"], rel=1e-3)
        assert summary["thickness"]["max"] == pytest.approx(thickest, rel=1e-3)
    finer = wetout.summary("case.toml", "--set=run.steps=200")
    assert whole["fill_time"] == pytest.approx(finer["fill_time"], rel=0.01)


def front_radii(wetout, preforms, time, angles):
    """Where the arrival times reach `time` along rays from the gate, by sensors every 4 mm."""
    radii = [0.06 + 0.004 * k for k in range(50)]
    sensors = "".join(
        f"[[sensor]]\nname = '{a} {r}'\nat = [{r * math.cos(a)}, {r * math.sin(a)}, 0]\n"
        for a in angles
        for r in radii
    )
    found = wetout.summary(public_case("nastran/rtm_permeameter_fine.bdf", INLET, preforms, sensors))[
        "sensors"
    ]

    def crossing(angle, when):
        times = [found[f"{angle} {r}"]["arrival"] for r in radii]
        k = next(k for k, t in enumerate(times) if t > when)
        return radii[k] - 0.004 * (times[k] - when) / (times[k] - times[k - 1])

    return [[crossing(angle, when) for angle in angles] for when in time]


RAYS = [k * math.pi / 12 for k in range(24)]


@needs_public
def test_the_fine_permeameter_gives_the_closed_form_radii(wetout):
    fronts = front_radii(wetout, fabric(3e-10), [50, 100, 150, 200], RAYS)
    means = [sum(front) / len(front) for front in fronts]
    assert means == pytest.approx([0.114, 0.150, 0.178, 0.200], rel=0.015)


@needs_public
def test_the_anisotropic_permeameter_gives_back_its_angle(wetout):
    (front,) = front_radii(wetout, fabric([3e-10, 1.5e-10], "direction = [0.866, 0.5, 0]"), [200], RAYS)
    # On an ellipse, 1 / r^2 is a constant less a multiple of cos 2 (a - angle).
    cosine, sine = (
        -sum(wave(2 * a) / r**2 for a, r in zip(RAYS, front, strict=True)) for wave in (math.cos, math.sin)
    )
    assert math.degrees(math.atan2(sine, cosine) / 2) == pytest.approx(30, abs=2)
