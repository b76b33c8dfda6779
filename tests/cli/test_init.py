import json
import re
import tomllib
from pathlib import Path

import pytest
from meshes import ODD_NAMES, write_mesh, write_split_plate
from pytest import approx

PLACEHOLDER = '"NAME THE GATE"'


def starter(wetout, *arguments, **options):
    done = wetout("init", *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return Path(json.loads(done.stdout)["case"])


def change(case, old, new):
    assert old in case.read_text()
    case.write_text(case.read_text().replace(old, new))


def suggestion(case, key):
    """The value of the first line that is commented out and gives this key."""
    return tomllib.loads(re.search(rf"^# ({key} = .*)$", case.read_text(), re.M)[1])[key]


def test_a_starter_runs_once_its_gate_is_named(wetout):
    Path("cases").mkdir()
    case = starter(wetout, "stiffened_panel.msh", "-o", "cases/a.toml", ranks=2)
    assert re.search(r'^#   "inlet" +1D  \d+ lines$', case.read_text(), re.M)
    unchanged = wetout("run", case)
    assert unchanged.returncode == 2
    assert re.search("Its groups are: .*inlet", unchanged.stderr)
    change(case, PLACEHOLDER, '"inlet"')
    summary = wetout.summary(case)
    assert summary["fill_time"] > 0.5 * 0.1 * 1.2**2 / (2 * 1e-10 * 301325)  # the blades draw on the skin
    assert summary["resin"]["in_mold"] == approx(0.5 * 0.003 * 1.2 * 0.7, rel=1e-3)


def test_solids_get_no_thickness(wetout):
    write_mesh("a.msh", [(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 5)], [(2, 1, 1, 2, 3), (4, 2, 1, 2, 3, 4)])
    case = starter(wetout, "a.msh", "--unit", "cm")
    change(case, PLACEHOLDER, '"1"')
    assert wetout.summary(case)["resin"]["in_mold"] == approx(0.5 * 5e-6)


def test_lines_alone_get_a_runner(wetout):
    write_mesh("a.msh", [(0, 0, 0), (2, 0, 0)], [(15, 1, 1), (1, 2, 1, 2)], [(1, 2, b"hose")])
    case = tomllib.loads(starter(wetout, "a.msh").read_text())
    assert case["runner"] == [{"on": ["hose"], "diameter": "10 mm"}]
    assert (case["mesh"]["unit"], "preform" in case) == ("m", False)


def test_a_guessed_unit_is_pointed_out(wetout):
    write_split_plate("a.msh")
    notice = 'CHECK THE UNIT: the mesh file does not say it. The guess "mm" makes the part 200 x 100 x 0 mm.'
    assert notice in wetout("init", "a.msh").stdout
    assert notice in Path("a.toml").read_text()
    told = json.loads(wetout("init", "a.msh", "-o", "b.toml", "--unit", "in", "--json").stdout)
    assert (told["unit"], told["unit_is_guessed"]) == ("in", False)
    assert told["size"] == approx([5.08, 2.54, 0], rel=1e-4)
    assert "CHECK" not in Path("b.toml").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lug.msh"], "lug.toml: it exists already"),
        (["hull.msh", "-o", "a.toml", "--unit", "yard"], '"yard" is not a unit'),
        (["hull.msh", "-o", "a.toml", "--unit", "m"], "which no mold is"),
        (["lug.msh", "-o", "nowhere/a.toml"], "cannot be written"),
        (["absent.msh"], "absent.msh: cannot be read"),
    ],
)
def test_a_refusal_writes_nothing(wetout, arguments, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = wetout("init", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_suggested_merge_closes_a_seam(wetout):
    write_split_plate("a.msh")
    case = starter(wetout, "a.msh")
    change(case, PLACEHOLDER, '"left"')
    assert wetout.summary(case)["filled_fraction"] == approx(0.5)
    change(case, "# merge = true", "merge = true")
    assert wetout.summary(case)["filled_fraction"] == 1
    assert wetout.summary(case, "--set", "mesh.merge=0.01 mm")["mesh"]["nodes"] == 6
    assert wetout.summary(case, "--set", "mesh.merge=false")["mesh"]["nodes"] == 8
    too_wide = wetout("run", case, "--set", "mesh.merge=0.15")
    assert too_wide.returncode == 2
    assert "within 150 mm would collapse element 1 of a.msh, at (0, 50, 0) mm" in too_wide.stderr


def test_a_mesh_with_no_groups_gets_places_on_it(wetout):
    write_mesh("a.msh", [(10, 0, 0), (90, 500, 0), (0, 400, 0)], [(2, 0, 1, 2, 3)])
    case = starter(wetout, "a.msh")
    assert suggestion(case, "at") == "10 0 0 mm"
    low, high = suggestion(case, "box")
    assert low + high == approx([-0.0005, -0.0005, -0.0005, 0.0905, 0.0005, 0.0005])


def test_odd_names_stay_text_and_can_be_pasted(wetout):
    write_split_plate('it\'s "a".msh', ODD_NAMES)
    case = starter(wetout, 'it\'s "a".msh')
    edge, skin = re.findall(r'^#   (".*") +\dD', case.read_text(), re.M)
    change(case, PLACEHOLDER, edge)
    change(case, "[[preform]] ", f"[[preform]]\non = {skin} ")
    assert list(wetout.summary(case)["gates"]) == ["main"]


def test_the_fabrics_of_a_lims_file_become_preforms(wetout):
    # K1 = 3e-10 at 30 degrees, and K2 = 1e-10.
    Path("a.dmp").write_text(
        "Number of nodes : 4\n Index x y z\n=====\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n"
        "Number of elements : 2\n Index NNOD N1 N2 N3 h Vf Kxx Kxy Kyy\n=====\n"
        "1 3 1 2 3 0.004 0.6 2.5e-10 0.8660254e-10 1.5e-10\n"
        "2 3 1 3 4 0.002 0.45 2e-11 0 2e-11\n"
        "Resin Viscosity model NEWTON\nViscosity : 0.1\n"
    )
    case = starter(wetout, "a.dmp")
    turned, plain = tomllib.loads(case.read_text())["preform"]
    assert turned["permeability"] == approx([3e-10, 1e-10], rel=1e-6, abs=0)
    assert turned["direction"] == approx([0.8660254, 0.5, 0])
    assert (turned["porosity"], turned["thickness"]) == (0.4, "0.004 m")
    assert (plain["permeability"], plain["porosity"], "direction" in plain) == (2e-11, 0.55, False)
    assert turned["on"] != plain["on"]
