#!/usr/bin/env python3
"""Prints the tables of docs/performance.md. Needs NumPy, and a build with the tests."""

import argparse
import itertools
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hat_section import write_hat_section

ROOT = Path(__file__).resolve().parents[1]
Figures = dict[str, Any]


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.folder: Path = options.folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.summaries: dict[object, Figures] = {}

    def call(self, *command: object, ranks: int = 1) -> str:
        launcher = [shutil.which("mpiexec.mpich") or "mpiexec", "-n", ranks] if ranks > 1 else []
        words = [str(word) for word in (*launcher, *command)]
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
        return done.stdout

    def case(self, kind: str, nodes: float) -> Path:
        name = self.folder / f"{kind}_{nodes:.0f}"
        if not name.with_suffix(".toml").exists():
            self.call(sys.executable, self.options.mesh_maker, kind, nodes, name)
        return name.with_suffix(".toml")

    def run(self, case: Path, *more: object, ranks: int = 1) -> Figures:
        """The summary, with the whole command's seconds added as `wall`. Tables share equal runs."""
        key = (case, more, ranks)
        if key not in self.summaries:
            out = self.folder / "out"
            shutil.rmtree(out, ignore_errors=True)
            start = time.perf_counter()
            text = self.call(
                self.options.bin / "wetout", "run", case, "-o", out, "--json", *more, ranks=ranks
            )
            self.summaries[key] = {**json.loads(text), "wall": time.perf_counter() - start}
        return self.summaries[key]

    def on_one_thread(self, case: Path, ranks: int = 1) -> Figures:
        return self.run(case, "--device", "cpu", "--threads", 1, ranks=ranks)

    def measure(self, *arguments: object, ranks: int = 1) -> Figures:
        figures: Figures = json.loads(self.call(self.options.bin / "wetout_measure", *arguments, ranks=ranks))
        return figures

    def triad(self, device: str, ranks: int = 1) -> float:
        """In bytes a second, with one thread a rank."""
        options = (
            "--tests=stream",
            "--seconds=4",
            "--threads=1",
            "--device",
            device,
            "--json",
            "-o",
            self.folder / "triad.json",
        )
        tests = json.loads(self.call(self.options.bin / "wetout", "bench", *options, ranks=ranks))["tests"]
        return next(float(t["median"]) for t in tests if (t["name"], t["device"]) == ("stream.triad", device))


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)


def per_node(summary: Figures, memory: str) -> int:
    return int(summary["memory"][memory] / summary["mesh"]["nodes"])


def gpu_fills(bench: Bench) -> None:
    phases = ("read", "assemble", "fill", "write")
    table("Fills on the GPU [s]", "Mold", "Nodes", "Iterations", *phases, "Command", "GPU B/node")
    molds = [("shell", 1e6), ("shell", 4e6), ("shell", 16e6), ("laminate", 4e6)]
    runs: list[tuple[str, Path, list[str]]] = [(kind, bench.case(kind, nodes), []) for kind, nodes in molds]
    runs += [(case.stem, case, []) for case in bench.options.case]
    runs.append(("shell, Jacobi", runs[0][1], ["--set", "solver.preconditioner=jacobi"]))
    for name, case, more in runs:
        summary = bench.run(case, "--device", "gpu", *more)
        seconds = [summary["seconds"][phase] for phase in phases]
        counts = f"{summary['mesh']['nodes']:,}", f"{summary['run']['iterations']:,}"
        row(name, *counts, *seconds, summary["wall"], per_node(summary, "gpu"))


def pockets(nodes: float, side: int) -> str:
    """Gates on a lattice trap air in each of its cells."""
    cells = round(nodes**0.5 / side) * side
    text = f'[mesh]\nshape = "plate"\nsize = [1, 1]\ncells = [{cells}, {cells}]\n'
    text += "[resin]\nviscosity = 0.1\n[mold]\nair_pressure = 1e4\n"
    text += "[[preform]]\npermeability = 1e-10\nporosity = 0.5\nthickness = 0.003\n"
    reach = 1.5 / cells
    for x, y in itertools.product([k / side for k in range(side + 1)], repeat=2):
        box = [[x - reach, y - reach, 0], [x + reach, y + reach, 0]]
        text += f"[[gate]]\nbox = {box}\npressure = 1e5\n"
    return text


def gpu_processes(bench: Bench) -> None:
    shell = bench.case("shell", bench.options.process_nodes)
    plain = shell.read_text()
    vented = plain.replace("air_pressure = 0", "") + "[[vent]]\nbox = [[1, -1, -1], [2, 1, 1]]\n"
    swelling = "compaction = { stress = 1e5, fibre_fraction = 0.5, exponent = 0.05, relaxed = 0.4 }\n"
    bagged = plain.replace("porosity", swelling + "porosity").replace("[mold]", "[mold]\nbag_pressure = 1e5")
    heavy = plain.replace("[mold]", "density = 1100\n[mold]\ngravity = [-4, 0, -9]")

    cases = {
        "Plain": plain,
        "A vent, with air at 20 mbar": vented + "pressure = 2e3",
        "A vent, with air at 500 mbar": vented + "pressure = 5e4",
        "A pump": plain + "flow_rate = 1e-6\n",
        "Gravity": heavy,
        "A bag": bagged,
        "4 pockets": pockets(bench.options.process_nodes, 2),
        "400 pockets": pockets(bench.options.process_nodes, 20),
    }
    counts = "steps", "solves", "iterations"
    table("Processes on the GPU", "Case", "Status", *counts, "Fill [s]", "Over plain", "GPU B/node")
    times = []
    for number, (name, text) in enumerate(cases.items()):
        case = shell.with_stem(f"{shell.stem}_process_{number}")
        case.write_text(text)
        summary = bench.run(case, "--device", "gpu")
        times.append(summary["seconds"]["fill"])
        work = [summary["run"][key] for key in counts]
        row(name, summary["status"], *work, times[-1], times[-1] / times[0], per_node(summary, "gpu"))


def gpu_solver(bench: Bench) -> None:
    columns = "Rows", "Iterations", "Solve", "Set-up", "First set-up", "True residual"
    table("The reference problem on the GPU [ms]", *columns)
    for rows in (1e6, 4e6, 16e6):
        found = bench.measure("reference", "--gpu", "--rows", rows)
        times = [1e3 * found[key] for key in ("solve", "setup", "first_setup")]
        row(f"{rows:,.0f}", found["iterations"], *times, found["true_residual"])

    triad = bench.triad("gpu")
    table("Finest-level kernels, 16M rows", "Kernel", "GB/s", "Of the triad")
    for name, speed in {"triad": triad, **bench.measure("kernels", "--gpu", "--rows", 16e6)}.items():
        row(name, round(speed / 1e9), f"{speed / triad:.0%}")

    found = bench.measure("library-setup", "--gpu", "--rows", 4e6)
    table("The finest level's set-up, 4M rows [ms]", "Step", "Ours", "cuSPARSE")
    for step in ("transpose", "products"):
        row(step, 1e3 * found[f"ours_{step}"], 1e3 * found[f"cusparse_{step}"])
    print(f"\ncuSPARSE's first call takes {1e3 * found['cusparse_first_call']:.0f} ms,", end=" ")
    print(f"and its products {found['cusparse_scratch'] / 4e6:.0f} bytes a row of scratch memory.")


def cpu_sizes(bench: Bench) -> None:
    columns = "Nodes", "Iterations", "Fill [s]", "Product [ms]", "Fill in products", "Host B/node"
    table("The shell on one thread", *columns)
    for nodes in bench.options.sizes:
        case = bench.case("shell", nodes)
        product = bench.measure("product", "--case", case)["seconds"]
        summary = bench.on_one_thread(case)
        fill = summary["seconds"]["fill"]
        counts = f"{summary['mesh']['nodes']:,}", summary["run"]["iterations"]
        row(*counts, fill, 1e3 * product, round(fill / product), per_node(summary, "host"))


def cpu_fabrics(bench: Bench) -> None:
    def everywhere(key: str, value: str) -> list[str]:
        return [f"preform.{group}.{key}={value}" for group in ("body", "track", "patch")]

    plain = everywhere("permeability", "1e-10")
    fabrics = {
        "Plain": plain,
        "Ratio 100 at an angle": everywhere("permeability", "[1e-9, 1e-11]")
        + everywhere("direction", "[0.8, 0.5, -0.33]"),
        "Race-track 10,000 times as permeable": [*plain, "preform.track.permeability=1e-6"],
    }
    table("Hard fabrics, 250,000 nodes", "Fabric", "Iterations", "Over plain")
    counts = []
    for name, changes in fabrics.items():
        summary = bench.run(bench.case("shell", 250e3), *(f"--set={change}" for change in changes))
        counts.append(summary["run"]["iterations"])
        row(name, counts[-1], counts[-1] / counts[0])


def cpu_ranks(bench: Bench) -> None:
    cores = len(os.sched_getaffinity(0))
    case = bench.case("shell", bench.options.sizes[-1])
    table(f"{cores} cores against one, {case.stem}", "Work", "One", "All", "Speed-up")
    triads = [bench.triad("cpu", ranks) / 1e9 for ranks in (1, cores)]
    row("Triad [GB/s]", *triads, triads[1] / triads[0])
    one = bench.on_one_thread(case)["seconds"]["fill"]
    for name, summary in (
        ("ranks", bench.on_one_thread(case, ranks=cores)),
        ("threads", bench.run(case, "--device", "cpu")),
    ):
        row(f"Fill on {name} [s]", one, summary["seconds"]["fill"], one / summary["seconds"]["fill"])


def plans(bench: Bench) -> None:
    shell, plate = bench.case("shell", 1e6), ROOT / "inputs/plate.toml"
    large = "--set=mesh.cells=[5656, 2828]"
    runs: list[tuple[Path, int, list[str]]] = [
        (shell, 1, []),
        (shell, 16, []),
        (shell, 2, ["--device=hybrid"]),
        (shell, 2, ["--plan=cpu:3,cpu:12"]),
        (shell, 1, ["--device=cpu"]),
        (plate, 1, [large]),
        (plate, 2, [large, "--device=hybrid"]),
    ]
    table("Plans", "Nodes", "Ranks", "Plan", "Fill [s]", "Imbalance")
    for case, ranks, more in runs:
        summary = bench.run(case, "--no-report", *more, ranks=ranks)
        facts = summary["run"]["plan"], summary["seconds"]["fill"], f"{summary['account']['imbalance']:.1%}"
        row(f"{summary['mesh']['nodes']:,}", ranks, *facts)

    table("10,000 nodes, the median of five", "Option", "Plan", "Command [s]", "Host [MB]")
    for option in ("--device=auto", "--device=gpu", *(f"--plan=cpu:{n}" for n in (1, 2, 4, 8, 16))):
        walls = []
        for _ in range(5):
            bench.summaries.clear()
            summary = bench.run(plate, "--no-report", "--set=mesh.cells=[140, 70]", option)
            walls.append(summary["wall"])
        row(option, summary["run"]["plan"], statistics.median(walls), summary["memory"]["host"] / 1e6)


def report(bench: Bench) -> None:
    """The whole command's time with and without; the median of several, as the difference is small."""
    spotted = bench.folder / "pockets.toml"
    spotted.write_text(pockets(4e6, 20))
    plate = ROOT / "inputs/plate.toml"
    runs: list[tuple[str, Path, list[str]]] = [
        ("Plate, one thread", plate, ["--threads=1"]),
        ("Plate", plate, []),
        ("Hull", ROOT / "inputs/hull.toml", []),
    ]
    runs += [(kind.title(), bench.case(kind, 4e6), []) for kind in ("shell", "laminate")]
    runs.append(("400 dry spots", spotted, []))
    table(
        "The report", "Mold", "Nodes", "Command [s]", "Without [s]", "Share", "By its own clock", "Page [MB]"
    )
    for name, case, more in runs:
        walls: dict[bool, list[float]] = {False: [], True: []}
        for is_on in [False, True] * (15 if case == plate else 3):
            bench.summaries.clear()
            summary = bench.run(case, *more, *([] if is_on else ["--no-report"]))
            walls[is_on].append(summary["wall"])
        without, whole = (statistics.median(seconds) for seconds in walls.values())
        shares = f"{1 - without / whole:.0%}", f"{summary['seconds']['report'] / summary['wall']:.0%}"
        size = (bench.folder / "out/report.html").stat().st_size / 1e6
        row(name, f"{summary['mesh']['nodes']:,}", whole, without, *shares, size)


def commands(bench: Bench) -> None:
    """Each once, from start to end, at default settings."""
    out, starter = bench.folder / "hat.out", bench.folder / "starter.toml"
    cases = [bench.folder / f"hat_{nodes:.0f}.toml" for nodes in bench.options.hat_nodes]
    for case, nodes in zip(cases, bench.options.hat_nodes, strict=True):
        write_hat_section(case, nodes)
    lines = [
        "check {mesh}",
        "init {mesh} -o {starter}",
        "check {case}",
        "run {case} -o {out}",
        "report {out}",
        "partition {case} --parts 16 -o {out}",
        "solve {case} -o {out}",
        "optimize {case} --gates 2 -o {out}",
        "vary {case} --samples 16 -o {out}",
    ]
    table("Every command [s]", "Command", *(f"{nodes:,.0f} nodes" for nodes in bench.options.hat_nodes))
    seconds: dict[str, list[float]] = {line: [] for line in lines}
    for case in cases:
        shutil.rmtree(out, ignore_errors=True)
        starter.unlink(missing_ok=True)
        places = {"case": case, "mesh": case.with_suffix(".bdf"), "out": out, "starter": starter}
        for line in lines:
            start = time.perf_counter()
            bench.call(bench.options.bin / "wetout", *(word.format(**places) for word in line.split()))
            seconds[line].append(time.perf_counter() - start)
    for line, times in seconds.items():
        row(line.split(" -o ")[0].format(case="CASE", mesh="MESH", out="DIR"), *times)


def lizzy(bench: Bench) -> None:
    def processor_seconds(*command: object) -> float:
        """Unlike the clock's, they do not grow when other work runs beside one of the two."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        bench.call(*command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    mesh, case = bench.folder / "plate.msh", bench.folder / "plate.toml"
    bench.call("gmsh", "-2", ROOT / "benchmarks/plate.geo", "-o", mesh)
    example = (ROOT / "inputs/plate.toml").read_text()
    case.write_text('[mesh]\nfile = "plate.msh"\nunit = "m"\n' + example[example.index("[resin]") :])
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

    nodes = bench.on_one_thread(case)["mesh"]["nodes"]
    table(
        f"The whole command on one thread, {nodes:,} nodes", "Program", "Processor seconds", "Over wetout's"
    )
    ours = statistics.median(
        processor_seconds(bench.options.bin / "wetout", "run", case, "--no-report") for _ in range(9)
    )
    row("wetout", ours, 1)
    for solver in ("DIRECT_SPARSE", "ITERATIVE_PETSC"):
        theirs = processor_seconds(
            bench.options.lizzy_python, ROOT / "benchmarks/lizzy_fill.py", mesh, solver
        )
        row(f"Lizzy, {solver}", theirs, theirs / ours)


def main() -> None:
    every: list[Callable[[Bench], None]] = [
        gpu_fills,
        gpu_processes,
        gpu_solver,
        cpu_sizes,
        cpu_fabrics,
        cpu_ranks,
        plans,
        report,
        commands,
        lizzy,
    ]
    tables = {make.__name__: make for make in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=tables)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="where the programs are")
    parser.add_argument(
        "--folder", type=Path, default=ROOT / "build/benchmarks", help="for meshes and results"
    )
    parser.add_argument("--mesh-maker", type=Path, default=ROOT.parent / "shared/tools/big_mesh.py")
    parser.add_argument(
        "--sizes", type=float, nargs="+", default=[62.5e3, 250e3, 1e6, 4e6], help="on the CPU"
    )
    parser.add_argument("--process-nodes", type=float, default=1e6, help="for gpu_processes")
    parser.add_argument("--hat-nodes", type=float, nargs="+", default=[5e3, 1e6], help="for commands")
    parser.add_argument("--case", type=Path, action="append", default=[], help="one more for gpu_fills")
    parser.add_argument("--lizzy-python", default=sys.executable, help="one with lizzy-lib and petsc4py")
    options = parser.parse_args()
    bench = Bench(options)
    for name in options.tables:
        tables[name](bench)


if __name__ == "__main__":
    main()
