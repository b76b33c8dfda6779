"""Input past a limit is refused before memory goes to it, whatever it claims."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

MOST_MEMORY = 200e6

# A child starts with its parent's peak memory, so a small process stands between. Its cap spares the machine
# if a limit fails.
MEASURER = """
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
done = subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, timeout=120)
print(done.returncode, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(wetout, *arguments):
    """The exit status, the message and the peak memory in bytes."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", MEASURER, wetout.program, *arguments],
        capture_output=True,
        text=True,
        errors="replace",
        env={**os.environ, "OMP_NUM_THREADS": "1"},
        check=True,
    )
    status, peak = map(int, done.stdout.split())
    return status, done.stderr, peak


def expect_refusal(wetout, says, *arguments):
    status, message, peak = measured(wetout, *arguments)
    assert says in message
    assert len(message) < 2000
    assert status == 2
    assert peak < MOST_MEMORY


def write(name, content, size=None):
    """With a `size`, zeros follow that take no room on the disk."""
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    if size:
        os.truncate(name, int(size))
    return name


def repeated(pattern, times):
    return "".join(pattern.format(k, k + 1) for k in range(1, times + 1))


def gmsh_claiming(version, binary, section, claim):
    head = f"$MeshFormat\n{version} {binary:d} 8\n".encode() + (struct.pack("<i", 1) + b"\n") * binary
    head += f"$EndMeshFormat\n${section}\n".encode()
    if version == 2.2:
        return head + f"{claim}\n".encode()
    return head + (struct.pack("<4q", 1, claim, 1, claim) if binary else f"1 {claim} 1 {claim}\n".encode())


@pytest.mark.parametrize("version", [2.2, 4.1])
@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize(
    ("section", "claim", "size", "says"),
    [
        ("Nodes", 10**12, 1000, "1000000000000 nodes, more than the file holds"),
        ("Elements", 10**12, 1000, "1000000000000 elements, more than the file holds"),
        ("Nodes", 500_000_001, 50e9, "500000001 nodes, and the limit is 500000000"),
        ("Elements", 1_000_000_001, 50e9, "1000000001 elements, and the limit is 1000000000"),
    ],
)
def test_a_gmsh_header_is_not_believed(wetout, version, binary, section, claim, size, says):
    expect_refusal(
        wetout, says, "check", write("a.msh", gmsh_claiming(version, binary, section, claim), size)
    )


# A chain of lines is the shortest text for a mesh.
LINES = 50_000
GRIDS = repeated("GRID,{0},,{0}.\n", LINES + 1)
BARS = GRIDS + repeated("CBAR,{0},1,{0},{1}\n", LINES)
NODES = "*NODE\n" + repeated("{0},{0}\n", LINES + 1)
TRUSSES = NODES + "*ELEMENT,TYPE=T3D2,ELSET=all\n" + repeated("{0},{0},{1}\n", LINES)
ONE_TRUSS = "*NODE\n1,0\n2,1\n*ELEMENT,TYPE=T3D2,ELSET=all\n1,1,2\n"
TOO_MANY_MEMBERS = "members, which is the limit for a mesh of this size"


def instances(part, times):
    own_node = "*INSTANCE,NAME=i{0},PART=p\n*NODE\n99999,0\n*END INSTANCE\n"
    return f"*PART,NAME=p\n{part}*END PART\n" + repeated(own_node, times)


def gmsh_with_groups(groups):
    return (
        f"$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Entities\n0 1 0 0\n1 0 0 0 1 0 0 {groups} "
        f"{repeated('{0} ', groups)}0\n$EndEntities\n"
        "$Nodes\n1 2 1 2\n1 1 0 2\n1\n2\n0 0 0\n1 0 0\n$EndNodes\n"
        f"$Elements\n1 {LINES} 1 {LINES}\n1 1 1 {LINES}\n" + repeated("{0} 1 2\n", LINES) + "$EndElements\n"
    )


MESHES = {
    "groups of an entity": ("a.msh", lambda: gmsh_with_groups(50_000), TOO_MANY_MEMBERS),
    "THRU": ("a.bdf", lambda: BARS + repeated("SET1,{0},1,THRU,99999999\n", 50_000), TOO_MANY_MEMBERS),
    "sets of properties": ("a.bdf", lambda: BARS + repeated("SET3,{0},PROP,1\n", 50_000), TOO_MANY_MEMBERS),
    "HMMOVE": ("a.bdf", lambda: BARS + repeated("$HMMOVE {0}\n$  1THRU 99999\n", 50_000), TOO_MANY_MEMBERS),
    "GENERATE": (
        "a.inp",
        lambda: TRUSSES + repeated("*NSET,NSET=s{0},GENERATE\n1,999999999999\n", 50_000),
        TOO_MANY_MEMBERS,
    ),
    "sets of sets": (
        "a.inp",
        lambda: TRUSSES + repeated("*ELSET,ELSET=s{0}\nall\n", 50_000),
        TOO_MANY_MEMBERS,
    ),
    "instances' nodes": ("a.inp", lambda: instances(TRUSSES, 20_000), "nodes, and the limit is 500000000"),
    "instances' elements": (
        "a.inp",
        lambda: instances(ONE_TRUSS + repeated("{1},1,2\n", LINES), 30_000),
        "elements, and the limit is 1000000000",
    ),
    "instances' sets": (
        "a.inp",
        lambda: instances(ONE_TRUSS + repeated("*NSET,NSET=s{0}\n1\n", 5000), 5000),
        "sets and surfaces, and the limit is 10000000",
    ),
    "instances' members": (
        "a.inp",
        lambda: instances(ONE_TRUSS + "*ELSET,ELSET=s\n" + "all\n" * 100_000, 5000),
        TOO_MANY_MEMBERS,
    ),
    "a long name": (
        "a.inp",
        lambda: ONE_TRUSS + "*ELSET,ELSET=s\n" + "a." * 1_000_000,
        "a.inp:7: this name is over the limit of 1000",
    ),
    "a far node": (
        "a.inp",
        lambda: ONE_TRUSS.replace("2,1\n", "2,2e15\n"),
        "a.inp:3: node 2 has a coordinate",
    ),
}


@pytest.mark.parametrize("kind", MESHES)
def test_a_short_mesh_file_cannot_ask_for_a_huge_mesh(wetout, kind):
    name, text, says = MESHES[kind]
    expect_refusal(wetout, says, "check", write(name, text()))


@pytest.mark.parametrize(
    ("name", "include", "nodes"),
    [("a.bdf", "INCLUDE '{}'\n", GRIDS), ("a.inp", "*INCLUDE, INPUT={}\n", NODES)],
    ids=["nastran", "abaqus"],
)
def test_includes_are_followed_ahead_of_their_reading(wetout, name, include, nodes):
    for level in range(40):
        write(str(level), include.format(level + 1) * 2)
    write("40", nodes)
    write("loop", include.format(name))
    write("zeros", "", 20e9)
    for text, says in [
        (include.format(10), "40 is included more than 1000 times"),
        (include.format(40) * 1001, f"{name}:1001: 40 is included more than 1000 times"),
        (include.format(0), "nested more than 32 deep"),
        (include.format(40) * 999 + include.format("loop"), "loop:1: the includes form a cycle"),
        (include.format("/dev/zero"), 'the included file "/dev/zero" is not there'),
        (include.format(40) * 2 + include.format("zeros"), "zeros:1: this line is over the limit"),
    ]:
        expect_refusal(wetout, says, "check", write(name, text))


def test_included_text_counts_each_time(wetout):
    write("remarks", ("$" + "x" * 1_000_000 + "\n") * 2 + "ENDDATA\n", 30e9)
    text = "INCLUDE 'remarks'\n" * 4
    expect_refusal(wetout, "a.bdf:4: with all that it includes", "check", write("a.bdf", text))


@pytest.mark.parametrize("name", ["a.msh", "a.bdf", "a.inp", "a.dmp"])
def test_a_mesh_file_that_is_huge_or_endless(wetout, name):
    expect_refusal(wetout, "over 100 GB, which is the limit for a mesh", "check", write(name, "", 101e9))
    says = "not a Gmsh mesh" if name == "a.msh" else "this line is over the limit of 16 MB"
    expect_refusal(wetout, says, "check", write(name, "", 50e9))
    for make in (os.mkfifo, lambda path: os.symlink("/dev/zero", path)):
        os.remove(name)
        make(name)
        expect_refusal(wetout, "from a pipe or a device", "check", name)


ISOTROPIC = "preform[0].permeability=1e-10"
RESOLVED = [ISOTROPIC, "preform[0].resolve_thickness=true"]


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize(
    ("overrides", "says"),
    [
        (["mesh.cells=[1000000, 1000000]"], "at most 200 million cells"),
        (["mesh.cells=[1e12, 1]"], "at most 200 million cells"),
        (["mesh.cells=[14000, 14000]"], "at least 3.92e+08 elements, and the limit is 200 million"),
        (["mesh.cells=[5000, 5000]", "mesh.refine=10"], "at least 5.24e+13 elements"),
        (["mesh.refine=11"], "a whole number from 0 to 10"),
        (["mesh.cells=[5000, 5000]", *RESOLVED, "preform[0].cells=100"], "at least 5e+09 elements"),
        ([*RESOLVED, "preform[0].cells=1000000000"], "a whole number from 1 to 100"),
        (["a." * 50_000 + "a=1"], "no key has more than 16 parts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_shape_is_counted_before_it_is_made(wetout, command, overrides, says):
    expect_refusal(wetout, says, command, "small.toml", *(f"--set={override}" for override in overrides))


def test_a_meshs_refinement_is_counted_before_it_is_done(wetout):
    expect_refusal(wetout, "the limit is 200 million", "run", "lug.toml", "--set", "mesh.refine=10")


def test_check_refuses_a_mesh_that_the_host_could_never_hold(wetout, monkeypatch):
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") > 49e9:
        pytest.skip("this host could hold it")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")  # a GPU would hold most of it
    large = ["--set=mesh.cells=[48, 30]", "--set=mesh.refine=8"]
    expect_refusal(wetout, "million nodes need over", "check", "small.toml", *large)


def test_the_limit_on_a_shape_grows_with_the_ranks_but_not_for_schwarz(wetout):
    large = ["run", "small.toml", "--set", "mesh.cells=[12000, 12000]", "--set", "mesh.refine=1"]
    assert "start at least 6 ranks" in wetout(*large, ranks=2).stderr
    done = wetout(*large, "--set", "solver.preconditioner=schwarz", ranks=6)
    assert "For Schwarz it is refined on one rank" in done.stderr


PLY = "thickness = 1e-5\nporosity = 0.5\npermeability = 1e-10\n"
CASES = {
    "a deep key": (lambda: "a." * 2_000_000 + "a = 1\n", "its key has more than 16 parts"),
    "a deep list": (lambda: "a = " + "[" * 400_000, "this is not valid TOML"),
    "a long list": (
        lambda: "[output]\ntimes = [" + "1," * 7_000_000 + "]",
        "over the limit of 1000000 values",
    ),
    "output times": (lambda: "[output]\ntimes = [" + "1," * 990_000 + "]", "It should be 1 to 200 numbers"),
    "a long key": (lambda: "a" * 4_000_000 + " = 1\n", "has no key"),
    "a long value": (lambda: '[run]\nend_time = "1 ' + "-" * 4_000_000 + 'x"\n', "is not a unit for it"),
    "sensors": (lambda: "[[sensor]]\n" * 100_001, "at most 100000 of [[sensor]]"),
    "added preforms": (lambda: f"[[preform]]\nadd = true\n{PLY}" * 1000, "at most 1000 preforms may lie"),
    "a thick stack": (
        lambda: f"[[preform]]\nadd = true\nresolve_thickness = true\ncells = 100\n{PLY}" * 3,
        "cells through its thickness, and the limit is 254",
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_a_case_past_a_limit(wetout, kind):
    more, says = CASES[kind]
    write("a.toml", Path("small.toml").read_text() + more())
    expect_refusal(wetout, says, "run", "a.toml", "--set", ISOTROPIC)


def test_a_librarys_entries_count_at_each_use(wetout):
    write("big.toml", "[fabric.f]\npermeability = [" + "1e-10, " * 10_000 + "]\n")
    text = 'library = "big.toml"\n' + '[[preform]]\nfabric = "f"\n' * 10_000
    expect_refusal(wetout, "the library's entries are over the limit of 16 MB", "run", write("a.toml", text))


DRAPED = ["run", "small.toml", "--set", "preform[0].direction={ file = 'a.csv' }"]
READERS = {
    "case": ("a.toml", ["run", "a.toml"], 16e6, "16 MB"),
    "library": ("a.toml", ["run", "small.toml", "--set", "library=a.toml"], 16e6, "16 MB"),
    "directions": ("a.csv", DRAPED, 2e9, "2 GB"),
    "measured": ("a.csv", ["report", "small.out", "--measured", "a.csv"], 100e6, "100 MB"),
    "bench": ("a.json", ["compare", "a.json"], 50e6, "50 MB"),
    "samples": ("a/samples.jsonl", ["vary", "scatter.toml", "--resume", "-o", "a"], 100e9, "100 GB"),
}


@pytest.mark.parametrize("reader", READERS)
def test_another_file_that_is_huge_or_endless(wetout, reader):
    name, arguments, limit, in_words = READERS[reader]
    if reader == "measured":
        wetout.summary("small.toml")
    write(name, "", limit + 1)
    expect_refusal(wetout, f"over {in_words}, which is the limit", *arguments)
    for make in (lambda path: write(path, "", limit), os.mkfifo, lambda path: os.symlink("/dev/zero", path)):
        os.remove(name)
        make(name)
        expect_refusal(wetout, Path(name).name, *arguments)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (lambda: "1," * 10_000_000, "a.csv:1: this row is over the limit of 100000 characters"),
        (lambda: "a title\n" * 1_000_000, "no row among the first 1001 has 4 numbers"),
    ],
)
def test_a_table_past_a_limit(wetout, text, says):
    write("a.csv", text())
    expect_refusal(wetout, says, *DRAPED)


@pytest.mark.parametrize(
    "text",
    [
        lambda: '{"format": ' + "[" * 2_000_000 + "]" * 2_000_000 + "}\n",
        lambda: "{" + repeated('"{0}": 0, ', 500_000) + '"format": 1}\n',
    ],
)
def test_json_that_is_deep_or_wide(wetout, text):
    expect_refusal(wetout, "not written by wetout bench", "compare", write("a.json", text()))
    write("a/samples.jsonl", text())
    expect_refusal(wetout, "not a study of wetout vary", *READERS["samples"][1])


def test_a_measured_point_has_the_range_of_any_other(wetout):
    wetout.summary("small.toml")
    write("a.csv", "x,y,time\n1e308,0,1\n")
    expect_refusal(wetout, "a.csv:2: column 1 holds 1e+308 m, and the limit is", *READERS["measured"][1])


@pytest.mark.parametrize("number", ["1e300", "4294967297"])
def test_a_stored_sample_whose_number_does_not_fit_is_filled_again(wetout, number):
    study = ["vary", "scatter.toml", "--set", "mesh.cells=[20, 10]", "--samples", "1", "-o", "a"]
    assert wetout(*study).returncode == 0
    whole = Path("a/samples.jsonl").read_text()
    assert '"sample":1,' in whole and '"fault":""' in whole
    write(
        "a/samples.jsonl",
        whole.replace('"sample":1,', f'"sample":{number},').replace('"fault":""', '"fault":"x"'),
    )
    assert wetout(*study, "--resume").returncode == 0
    assert Path("a/samples.jsonl").read_text() == whole


def test_a_case_may_come_through_a_pipe(wetout):
    done = subprocess.run(
        ["bash", "-c", '"$0" run <(sleep 1; cat small.toml) -o piped', wetout.program],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert "The mold filled" in done.stdout, done.stderr
