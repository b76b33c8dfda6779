"""wetout report, the picture, and what the page holds. test_page.py opens it in a browser."""

import csv
import json
import shutil
import tarfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image
from pytest import approx
from results import Stored, block_of, drawn_arrays, lattice_of_pockets

SOLID = """mesh = { shape = "block", size = [0.4, 0.2, 0.004], cells = [90, 45, 4] }
resin.viscosity = 0.1
mold.air_pressure = 0
preform = [{ permeability = 1e-10, porosity = 0.5 }]
gate = [{ on = "left", pressure = 1e5 }]
run.end_time = 2
"""
STACK = """mesh = { shape = "plate", size = [0.4, 0.2], cells = [70, 35] }
resin.viscosity = 0.1
mold.air_pressure = 0
gate = [{ on = "left", pressure = 1e5 }]
run.end_time = 2
[[preform]]
direction = [1, 0, 0]
toward = [0, 0, -1]
[[preform.plies]]
name = "glass"
permeability = [2e-11, 1e-11, 1e-12]
porosity = 0.5
thickness = 0.003
cells = 2
angle = 30
[[preform.plies]]
permeability = 1e-9
porosity = 0.9
thickness = 0.001
"""


def reported(wetout, *arguments, **options):
    done = wetout("report", *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(wetout, *arguments, **options):
    done = wetout("report", *arguments, **options)
    assert (done.returncode, done.stdout, done.stderr.count("error:")) == (2, "", 1)
    return done.stderr


def made(folder):
    return [Path(folder, name).read_bytes() for name in ("report.html", "arrival.png")]


def rgb(colours):
    return np.array([[c >> 16, c >> 8 & 255, c & 255] for c in colours])


def test_a_run_names_its_report_and_report_makes_the_same_from_the_folder_alone(wetout):
    assert "Report: stiffened_panel.out/report.html" in wetout("run", "stiffened_panel.toml").stdout
    first = made("stiffened_panel.out")
    for name in ("stiffened_panel.msh", "stiffened_panel.toml", "stiffened_panel.out/report.html"):
        Path(name).unlink()
    for ranks in (None, 3):
        reported(wetout, "stiffened_panel.out/", ranks=ranks)
        assert made("stiffened_panel.out") == first


@pytest.mark.parametrize("off", ["--no-report", "--set=output.report=false"])
def test_switched_off_it_leaves_no_stale_report_and_can_be_made_later(wetout, off):
    wetout.summary("small.toml")
    assert wetout.summary("small.toml", off)["seconds"]["report"] == 0
    assert not list(Path("small.out").glob("*.[hp][tn][mg]*"))
    reported(wetout, "small.out")
    assert all(made("small.out"))


def test_a_run_removes_no_file_of_the_users(wetout):
    names = "report.html", "arrival.png", "trace.json"
    for name in names:
        Path(name).write_text("mine")
    wetout.summary("small.toml", "--no-report", "-o", ".")
    assert [Path(name).read_text() for name in names] == ["mine"] * 3


def test_the_picture_has_the_closed_forms_colours_and_isochrones(wetout):
    wetout.summary("plate.toml", ranks=2)
    colours = rgb(block_of("plate.out", "data")["colours"]["time"])
    row = np.array(Image.open("plate.out/arrival.png").convert("RGB"))[180].astype(int)
    left, right = np.flatnonzero(row.sum(1) < 750)[[0, -1]] + [2.5, -1.5]
    shares = (np.arange(len(row)) + 0.5 - left) / (right - left)
    errors = np.abs(row - colours[np.round(255 * np.clip(shares, 0, 1) ** 2).astype(int)]).max(1)
    lines = np.sqrt(np.arange(300, 2500, 300) / 2500)
    from_lines = np.abs(shares[:, None] - lines) * (right - left)
    assert errors[(from_lines.min(1) > 4) & (shares > 0.01) & (shares < 0.99)].max() <= 4
    assert all(errors[near < 3].max() > 30 for near in from_lines.T)


@pytest.mark.parametrize("name", ["time", "pressure"])
def test_the_colours_rise_in_even_steps(wetout, name):
    """Judged in CIELAB, which the maps were not made in."""
    wetout.summary("small.toml")
    encoded = rgb(block_of("small.out", "data")["colours"][name])[::15] / 255
    linear = np.where(encoded < 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    lightness = 116 * np.cbrt(linear @ [0.2126, 0.7152, 0.0722]) - 16
    steps = np.diff(lightness)
    assert steps.min() > 0.65 * steps.mean() and steps.max() < 1.35 * steps.mean()


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.long
def test_a_thinned_page_keeps_stored_values_and_every_dry_spot(wetout, ranks):
    Path("pockets.toml").write_text(lattice_of_pockets(200, 3, 0.02))
    spots = wetout.summary("pockets.toml", ranks=ranks)["dry_spots"]
    reported(wetout, *["pockets.out"] * 16, "-o", "many", ranks=ranks)  # each has a sixteenth of the page
    stored, drawn = Stored("pockets.out"), drawn_arrays("many")
    assert len(spots) == 18 and len(drawn["arrival"]) < len(stored.points) / 4
    assert Path("many/report.html").stat().st_size < 15e6

    nodes = [stored.node_at(point) for point in drawn["points"]]
    np.testing.assert_array_equal(drawn["arrival"], stored.arrival[nodes])
    np.testing.assert_array_equal(drawn["pressure 7"], stored.fields["pressure"][7, nodes])
    a, b, c = drawn["points"][drawn["triangles"].reshape(-1, 3).T]
    assert np.cross(b - a, c - a)[:, 2].sum() / 2 == approx(0.5, rel=2e-3)
    dry = drawn["points"][np.intersect1d(np.flatnonzero(np.isnan(drawn["arrival"])), drawn["triangles"])]
    assert all(np.linalg.norm(dry - spot["centre"], axis=1).min() < 0.015 for spot in spots)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize(("case", "heights"), [(SOLID, [0, 1, 2, 3, 4]), (STACK, [-4, -3, -1.5, 0])])
@pytest.mark.long
def test_thinning_keeps_the_layers_and_both_faces_of_a_thin_part(wetout, case, heights, ranks):
    Path("thin.toml").write_text(case)
    nodes = wetout.summary("thin.toml")["mesh"]["nodes"]
    reported(wetout, *["thin.out"] * 16, "-o", "many", ranks=ranks)
    drawn = drawn_arrays("many")
    assert len(drawn["points"]) < nodes / 2
    assert np.unique(np.round(1e3 * drawn["points"][:, 2], 3)) == approx(heights)
    corners = drawn["points"][drawn["triangles"].reshape(-1, 3)]
    for face in (heights[0], heights[-1]):
        a, b, c = corners[np.all(np.abs(1e3 * corners[:, :, 2] - face) < 1e-3, axis=1)].transpose(1, 0, 2)
        assert np.abs(np.cross(b - a, c - a)[:, 2]).sum() / 2 == approx(0.08, rel=0.03)


def test_plies_are_stored_with_their_names_side_and_fibres(wetout):
    Path("stack.toml").write_text(STACK)
    wetout.summary("stack.toml", ranks=2)
    model, drawn = block_of("stack.out", "data")["runs"][0]["model"], drawn_arrays("stack.out")
    names = [model["fabrics"][material["fabrics"][0]]["name"] for material in model["materials"]]
    assert names == ["preform 1, ply 1 (glass)", "preform 1, ply 2"]
    assert np.bincount(drawn["material"]).tolist() == [2 * 4900, 4900]
    fibres = drawn["fibres"].reshape(-1, 11)
    assert len(fibres) > 100
    # The angle is seen from the side that the plies lie on, which is below.
    assert np.abs(fibres[:, 3:9] - [0, 0, -1, np.sqrt(0.75), -0.5, 0]).max() < 1e-6


def test_runs_side_by_side_share_one_scale(wetout):
    wetout.summary("small.toml", "-o", "a/run")
    wetout.summary("small.toml", "-o", "b/run", "--set", "resin.viscosity=0.2")
    before = made("a/run")
    result = reported(wetout, "a/run", "b/run")
    assert (result["report"], [run["name"] for run in result["runs"]]) == (
        "comparison.out/report.html",
        ["a/run", "b/run"],
    )
    assert block_of("comparison.out", "data")["time"]["latest"] == approx(5000, rel=1e-3)
    assert made("a/run") == before


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z,time\n0.5,0.25,0,600\n0.81,0.1,0,\n",
        "\ufeffTrial 3\r\nX (mm);Y (mm);Arrival time (min)\r\n500;250;10,0\r\n810;100;dry\r\n",
        "name\tx_mm\ty_mm\tz_mm\tt [mm:ss]\tnote\nA\t500\t250\t1.5\t10:00\tfirst\nB\t810\t100\t1.5\t-\t\n",
        '# by hand\n"time","x [cm]","y [cm]"\n10 min 0 s,50,25\nNaN,81,10',
        "id,location,x (metres),y (metres),x error,T [C],time (minutes),measured by\n"
        "1,mid,,,,23,10,Jo\n2,B,0.81,0.1,1,23,,Jo\n",
        "x y time\n0.5 0.25 0:10:00\n0.81 0.1 never\n",
    ],
)
def test_measured_times_are_set_beside_the_closed_form(wetout, text):
    wetout.summary("small.toml", "--no-report")
    Path("seen.csv").write_text(text)
    run = reported(wetout, "small.out", "--measured", "seen.csv", ranks=2)["runs"][0]
    assert [row["measured"] for row in run["measured"]] == [approx(600), None]
    assert [row["simulated"] for row in run["measured"]] == approx([625, 2500 * 0.81**2], abs=6)
    assert run["rms_difference"] == approx(run["measured"][0]["simulated"] - 600)
    assert run["wet_in_only_one"] == 1


def test_measured_times_may_name_sensors(wetout):
    arrival = wetout.summary("small.toml")["sensors"]["mid"]["arrival"]
    Path("seen.csv").write_text("sensor,time [h]\nmid,0.25\n")
    [row] = reported(wetout, "small.out", "--measured", "seen.csv")["runs"][0]["measured"]
    assert row == {"name": "mid", "at": approx([0.5, 0.25, 0]), "measured": 900, "simulated": arrival}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.5,0.25,0,600\n", "seen.csv:1: no row says what the columns are"),
        ("x,y,time\n", "seen.csv:1: there are no rows"),
        ("x,y,time\n0.5,0.2,1\n500,250,600\n", "seen.csv:3: (500, 250, 0) m is off the part"),
        ("sensor,time\nmiddle,600\n", 'seen.csv:2: small has no sensor "middle". It has: mid'),
        ("sensor,time\nmid,10:25\n", 'seen.csv:2: "10:25" may be in hours or in minutes'),
        ("sensor,time [days]\nmid,1\n", 'seen.csv:1: column 2: "days" is not a unit'),
        ("sensor,time\nmid,soon\n", 'seen.csv:2: column 2 holds "soon"'),
        ("sensor,time\nmid,-3\n", "seen.csv:2: this time is before the start"),
        ("sensor,time,unit\nmid,10,min\n", "seen.csv:1: units go in the headings"),
        ("sensor,time [min]\nmid,10:12:00\n", "may be in hours or in minutes"),
        ("sensor,time,t\nmid,3,4\n", "name the same thing"),
    ],
)
def test_a_bad_file_of_times_is_refused_and_the_report_stays(wetout, text, message):
    wetout.summary("small.toml")
    before = made("small.out")
    Path("seen.csv").write_text(text)
    assert message in refusal(wetout, "small.out", "--measured", "seen.csv", ranks=2)
    assert made("small.out") == before


@pytest.mark.long
def test_the_page_holds_none_of_the_senders_folders(wetout):
    wetout.summary("hull.toml", "--set=run.end_time=0.01")
    page = Path("hull.out/report.html").read_text()
    assert "hull.msh" in page and Path.cwd().name not in page


def test_a_ring_of_dry_fabric_is_marked_where_it_is_dry(wetout):
    Path("ring.toml").write_text(
        SOLID.replace('on = "left"', "at = [0.2, 0.1, 0], radius = 0.01").replace("90, 45, 4", "20, 10, 1")
        + "resin.gel_time = 1"
    )
    wetout.summary("ring.toml")
    spot = block_of("ring.out", "data")["runs"][0]["markers"][0]
    stored = Stored("ring.out")
    assert spot["role"] == "dry spot" and np.isnan(stored.arrival[stored.node_at(spot["at"])])


def test_a_shell_on_a_solid_is_drawn_in_place_of_the_face(wetout):
    skin = 'porosity = 0.5 }, { on = "top", permeability = 1e-9, porosity = 0.9, thickness = 1e-3 }]'
    Path("skin.toml").write_text(SOLID.replace("porosity = 0.5 }]", skin).replace("90, 45, 4", "8, 4, 1"))
    wetout.summary("skin.toml")
    drawn = drawn_arrays("skin.out")
    on_top = np.all(drawn["points"][drawn["triangles"].reshape(-1, 3), 2] > 0.003, axis=1)
    assert drawn["material"][drawn["triangleCells"][on_top]].tolist() == [1] * 64


def test_damaged_results_are_refused_by_name(wetout):
    wetout.summary("small.toml")
    assert "not a folder of results" in refusal(wetout, "small.toml")
    assert "there is no summary.json" in refusal(wetout, ".")
    assert "at most 16 runs" in refusal(wetout, *["small.out"] * 17)
    for name in ("summary.json", "fill.vtkhdf", "case.resolved.toml"):
        shutil.copytree("small.out", "cut", dirs_exist_ok=True)
        Path("cut", name).write_bytes(Path("small.out", name).read_bytes()[:70])
        assert f"cut/{name}" in refusal(wetout, "cut", ranks=2)
    shutil.copytree("small.out", "cut", dirs_exist_ok=True)
    Path("cut/sensors.csv").write_text(Path("cut/sensors.csv").read_text().replace(",", ";"))
    assert "cut/sensors.csv" in refusal(wetout, "cut")
    Path("cut/sensors.csv").unlink()  # as the message says
    wetout.summary("small.toml", "-o", "cut", "--set=run.end_time=5")
    shutil.copy("small.out/fill.vtkhdf", "cut")
    assert "not of the same run" in refusal(wetout, "cut")
    with h5py.File("small.out/fill.vtkhdf", "r+") as file:
        file["VTKHDF/Connectivity"][-1] = 10**9
    assert "fill.vtkhdf: this file is damaged" in refusal(wetout, "small.out", ranks=2)
    wetout.summary("small.toml")
    with h5py.File("small.out/fill.vtkhdf", "r+") as file:
        del file["VTKHDF/Steps/Values"]
        file.create_dataset("VTKHDF/Steps/Values", (2**50,), float, chunks=(16,))
    assert "fill.vtkhdf: this file is damaged" in refusal(wetout, "small.out")
    with h5py.File("small.out/fill.vtkhdf", "r+") as file:
        file.attrs["wetout_format"] = 2
    assert "this is format 2" in refusal(wetout, "small.out")


def test_results_from_before_there_were_reports_get_one(wetout):
    with tarfile.open(Path(__file__).parent / "stored/before_reports.tar.xz") as archive:
        archive.extractall()
    assert "The mold filled in 4" in wetout("report", "before_reports.out").stdout
    np.testing.assert_array_equal(
        drawn_arrays("before_reports.out")["arrival"], Stored("before_reports.out").arrival
    )
    wetout.summary("small.toml", "-o", "before_reports.out")  # and it knows them as its own


def test_no_cell_of_the_csv_file_is_a_formula(wetout):
    names = ["--set=gate[0].name='=1+1'", "--set=vent[0].name='@a\",=b'", "--set=sensor[0].name='-2+3'"]
    wetout.summary("small.toml", *names)
    with open("small.out/sensors.csv", newline="") as file:
        headings, *rows = csv.reader(file)
    assert {"gate =1+1 flow [m3/s]", 'vent @a",=b flow [m3/s]', "sensor -2+3 pressure [Pa]"} < set(headings)
    assert all(heading[0].isalpha() for heading in headings)
    assert np.array(rows, float).shape[1] == len(headings)
