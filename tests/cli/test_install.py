"""The build, installed and packaged: the programs, the C++ library, completion and --version."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, Wetout

BUILD = Path(Wetout.program).parents[1]
PLATE_FILL_TIME = 0.5 * 0.1 * 1.0**2 / (2 * 1e-10 * 100e3)  # porosity viscosity length^2 / (2 K pressure)


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def cached(name):
    return re.search(rf"^{name}:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since it was made."""
    folder = tmp_path_factory.mktemp("installed")
    # The one component is everything. Naming it spares the install_manifest.txt of a real installation.
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first", "--component", "Unspecified")
    return (folder / "first").rename(folder / "moved")


def check_installation(prefix, wetout):
    wetout.program = str(prefix / "bin/wetout")
    summary = wetout.summary(prefix / "share/wetout/inputs/plate.toml", "-o", "plate.out", ranks=2)
    assert summary["fill_time"] == pytest.approx(PLATE_FILL_TIME, rel=1e-3)
    assert Path("plate.out/report.html").is_file()
    assert wetout("check", prefix / "share/wetout/inputs/hull.toml").returncode == 0  # a mesh and a library
    assert "--quick" in wetout("bench", "--help").stdout
    assert wetout("compare", *(prefix / "share/wetout/machines").iterdir()).returncode == 0
    assert (prefix / "share/doc/wetout/docs/install.md").is_file()
    runtime = re.search(r"libstdc\+\+\S* => (\S+)", output_of("ldd", wetout.program))[1]
    assert Path(runtime).resolve().is_relative_to(prefix.resolve())


def test_the_installed_program_runs_the_installed_examples(prefix, wetout):
    check_installation(prefix, wetout)


def test_nothing_installed_leads_back_to_the_checkout(prefix):
    (library,) = prefix.glob("**/libwetout.so")
    texts = [output_of("readelf", "--dynamic", file) for file in [library, *(prefix / "bin").iterdir()]]
    texts += [file.read_text() for file in prefix.glob("**/*.cmake")]
    assert [text for text in texts if f"{ROOT}/" in text or f"{BUILD}/" in text] == []
    assert list(prefix.glob("**/_core*")) == []  # pip installs Python's extension


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="this is no Debian")
def test_the_debian_package_runs_and_names_what_it_needs(wetout, tmp_path):
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("wetout_*.deb")
    output_of("dpkg-deb", "--extract", package, "unpacked")
    check_installation(tmp_path / "unpacked/usr", wetout)

    needs = set(re.findall(r"(?:^|[,|] )([^\s,]+)", output_of("dpkg-deb", "--field", package, "Depends")))
    assert {"libmetis5", "libcairo2", "libgomp1"} <= needs
    assert [name for name in needs if name.endswith("-dev")] == []
    if (mpi := cached("WETOUT_MPI")) != "system":
        assert any(name.startswith(f"libhdf5-{mpi}") for name in needs)
        launcher = Path(cached("MPIEXEC_EXECUTABLE")).resolve()
        assert output_of("dpkg-query", "--search", launcher).split(":")[0] in needs


@pytest.fixture(scope="module")
def consumer(prefix, tmp_path_factory):
    """The build folder of another project, which knows only the installation."""
    folder = tmp_path_factory.mktemp("consumer")
    source = shutil.copytree(Path(__file__).with_name("consumer"), folder / "source")
    output_of("cmake", "-G", cached("CMAKE_GENERATOR"), "-S", source, "-B", folder, f"-Dwetout_ROOT={prefix}")
    assert "METIS: " in output_of("cmake", "--build", folder, "--parallel", 1)  # from wetout::program
    return folder


@pytest.mark.long
def test_another_project_fills_a_mold_as_the_command_does(consumer, wetout):
    printed = output_of(consumer / "alone", "small.toml", "cpu", "resin.viscosity=0.3")
    first_line, summary = printed.split("\n", 1)
    status, fill_time, fraction, folder = first_line.split()
    assert (status, fraction, folder) == ("filled", "1", "small.out")
    assert float(fill_time) == pytest.approx(3 * PLATE_FILL_TIME, rel=1e-3)
    assert summary == Path("small.out/summary.json").read_text()
    assert Path("small.out/report.html").is_file()
    commands = wetout.summary("small.toml", "--device", "cpu", "--set", "resin.viscosity=0.3")
    assert json.loads(summary)["fill_time"] == commands["fill_time"]


@pytest.mark.long
def test_another_project_hears_that_a_mold_did_not_fill(consumer, wetout):
    printed = output_of(consumer / "alone", "small.toml", "auto", f"run.end_time={PLATE_FILL_TIME / 4}")
    status, fill_time, fraction = printed.split()[:3]
    assert (status, fill_time) == ("time-limit", "-1")
    assert float(fraction) == pytest.approx(0.5, rel=0.02)


@pytest.mark.long
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.toml", "cpu"], "absent.toml"),
        (["small.toml", "abacus"], 'there is no device "abacus"'),
        (["small.toml", "cpu", "resin.viscosty=1"], 'Did you mean "viscosity"'),
    ],
)
def test_another_project_catches_bad_input(consumer, wetout, arguments, message):
    done = subprocess.run([consumer / "alone", *arguments], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("refused: ")
    assert message in done.stderr


@pytest.mark.long
@pytest.mark.parametrize(("plan", "workers"), [("", 2), ("cpu,idle", 1)])
def test_another_project_fills_on_communicators_of_its_own(consumer, wetout, plan, workers):
    text = Path("small.toml").read_text()
    lines = output_of(wetout.mpiexec, "-n", 3, consumer / "together", text, plan).splitlines()
    assert sorted(line for line in lines if "refused" in line) == ["0 refused", "1 refused", "2 refused"]
    times = dict(line.split() for line in lines if "refused" not in line)
    assert times["0"] == times["2"]
    assert float(times["0"]) == pytest.approx(PLATE_FILL_TIME, rel=1e-3)
    assert float(times["1"]) == pytest.approx(2 * PLATE_FILL_TIME, rel=1e-3)
    assert json.loads(Path("even.out/summary.json").read_text())["run"]["ranks"] == workers
    assert not Path("even.out/report.html").exists()


SHELLS = {
    "bash": ("bash --norc", "source {}/share/bash-completion/completions/wetout"),
    "zsh": ("zsh -f", "fpath+={}/share/zsh/site-functions; autoload compinit; compinit -uD; bindkey -e"),
    "fish": ("fish --no-config", "source {}/share/fish/vendor_completions.d/wetout.fish"),
}
COMPLETIONS = {
    "wetout op": "optimize",
    "wetout --v": "--version",
    "wetout run --no-r": "--no-report",
    "wetout run --device h": "hybrid",
    "wetout run --device=h": "--device=hybrid",
    "wetout run --json lug": "lug.toml",  # not the mesh beside it
    "wetout run --set a.b=1 my": "my part.toml",
    "wetout run my\\ p": "my part.toml",
    "wetout run --threads lug": "lug",
    "wetout run plate.toml -o sc": "scratch/",  # not scatter.toml
    "wetout init lug.m": "lug.msh",
    "wetout bench --qu": "--quick",
    "wetout bench --tests machine,fil": "machine,fills",
}


@pytest.mark.parametrize(
    "shell", ["bash", *(pytest.param(name, marks=pytest.mark.long) for name in ("zsh", "fish"))]
)
def test_a_tab_completes_the_word(prefix, wetout, shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is absent")
    Path("my part.toml").touch()
    Path("scratch").mkdir()
    command, set_up = SHELLS[shell]
    # After each Tab: to the line's start, where a command that prints the words goes, and to its end.
    keys = [f"{typed}\t\x01printf '%s|' \x05 >>words; echo >>words" for typed in COMPLETIONS]
    environment = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "xterm"}
    typed = "\n".join([set_up.format(prefix), *keys, "exit\n"])
    output_of("script", "--quiet", "--command", command, os.devnull, input=typed, env=environment)
    last_words = [line.split("|")[-2].rstrip("/") for line in Path("words").read_text().splitlines()]
    assert last_words == [word.rstrip("/") for word in COMPLETIONS.values()]


def test_completion_offers_all_that_the_help_lists(wetout):
    def offered(*words):
        kind, *lines = wetout("--complete", *words).stdout.splitlines()
        assert kind == "words"
        return {line.split("\t")[0] for line in lines}

    commands = set(re.findall(r"^  (\w+)  ", wetout("--help").stdout, re.M))
    assert offered("") == commands >= {"run", "bench"}
    for command in commands:
        listed = re.findall(r"^  (?:-\w,)?(--[\w-]+)", wetout(command, "--help").stdout, re.M)
        assert offered(command, "-") == set(listed) > {"--help"}


def test_the_version_names_the_parts_of_the_build(wetout):
    release, *lines = wetout("--version", ranks=2).stdout.splitlines()
    assert release == f"wetout {cached('CMAKE_PROJECT_VERSION')}"
    assert [line.split(":")[0] for line in lines] == ["Compiler", "MPI", "Launcher", "HDF5", "METIS", "CUDA"]
    parts = dict(line.split(": ", 1) for line in lines)
    number = re.compile(r"\d+\.\d+\.\d+")
    assert number.search(parts["Compiler"])[0] in output_of(cached("CMAKE_CXX_COMPILER"), "--version")
    assert number.search(parts["MPI"])[0] in output_of(parts["Launcher"], "--version")
    assert f"Version: {parts['HDF5']}" in output_of(cached("HDF5_C_COMPILER_EXECUTABLE"), "-showconfig")
    assert number.fullmatch(parts["METIS"])
    if cached("WETOUT_CUDA") == "ON":
        assert number.search(parts["CUDA"])[0] in output_of(cached("CMAKE_CUDA_COMPILER"), "--version")
    else:
        assert parts["CUDA"] == "none"
