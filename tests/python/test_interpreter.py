"""Living in an interpreter: signals, threads, forks, MPI and the end."""

import os
import re
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import command, script

import wetout

ENDLESS = {"mesh.cells": [300, 150], "run.steps": 100_000}


def test_ctrl_c_stops_a_fill_and_leaves_the_module_usable():
    def interrupt_once_it_writes():
        while not Path("plate.out/.wetout-drafts/fill.vtkhdf").exists():
            os.sched_yield()
        os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job's is ignored
    threading.Thread(target=interrupt_once_it_writes, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        wetout.run(wetout.Case.load("plate.toml", ENDLESS), "plate.out")
    signal.signal(signal.SIGINT, handler)
    assert caught.traceback and not any(Path("plate.out").iterdir())  # a notebook keeps the frames too
    assert wetout.run("small.toml", "plate.out").status == "filled"


def test_an_interrupted_fill_can_go_on():
    fill = wetout.Fill(wetout.Case.load("plate.toml", ENDLESS))
    handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        fill.advance()
    signal.signal(signal.SIGVTALRM, handler)
    stopped = fill.time
    assert fill.step() and fill.time > stopped


def test_other_threads_run_while_it_computes():
    fill = wetout.Fill("plate.toml")
    go, seen = threading.Event(), []
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # only a call that lets go of the GIL gives the other thread a turn
    threading.Thread(target=lambda: go.wait() and seen.append(True)).start()
    go.set()
    fill.advance()
    ran_meanwhile = bool(seen)
    sys.setswitchinterval(interval)
    assert ran_meanwhile


def test_fills_from_several_threads():
    case = wetout.Case.load("small.toml")
    with ThreadPoolExecutor(4) as pool:
        latest = pool.map(lambda k: wetout.run(case.set({"resin.viscosity": k})).times[-1], range(1, 9))
        assert list(latest) == pytest.approx([25_000 * k for k in range(1, 9)], rel=1e-3)


def test_no_file_stays_open():
    def fill_and_discard():
        wetout.run("small.toml").picture()
        wetout.Fill("small.toml").step()
        return len(os.listdir("/proc/self/fd"))

    assert fill_and_discard() >= fill_and_discard()


def test_pools_of_processes():
    printed = script("""
        import multiprocessing, wetout
        if __name__ == "__main__":
            case = wetout.Case.load("small.toml")
            def last_arrival(method):
                with multiprocessing.get_context(method).Pool(1) as pool:
                    return round(pool.apply(wetout.run, [case]).times[-1])
            print(last_arrival("fork"))
            wetout.run(case)
            print(last_arrival("spawn"))
            try:
                last_arrival("fork")
            except RuntimeError as error:
                print(error)
    """)
    assert printed.startswith("2500\n2500\nwetout cannot compute in a fork")


def test_the_interpreter_ends_with_fills_under_way():
    script("""
        import wetout
        kept = [wetout.Fill("small.toml"), wetout.Fill("small.toml", "plate.out"), wetout.run("small.toml")]
        kept.append(kept)
    """)
    assert [*Path("tmp").iterdir(), *Path("plate.out").iterdir()] == []


@pytest.fixture
def mpi4py_finds_mpi(monkeypatch):
    """Its wheel asks for libmpi.so.12, which Debian calls libmpich.so.12."""
    for library in set(re.findall(r"/\S*/libmpich\.so\S*", Path("/proc/self/maps").read_text())):
        Path("libmpi.so.12").symlink_to(library)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path.cwd()), prepend=os.pathsep)


@pytest.mark.usefixtures("mpi4py_finds_mpi")
@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize(
    "start",
    [
        "from mpi4py import MPI; import wetout",
        "import wetout; from mpi4py import MPI",
        "import wetout; wetout.run('small.toml'); from mpi4py import MPI",
    ],
)
def test_beside_mpi4py(start, ranks):
    printed = script(
        f"""
        {start}
        case = wetout.Case.load("small.toml", {{"resin.viscosity": 0.1 * (1 + MPI.COMM_WORLD.rank)}})
        unfinished = wetout.Fill(case)
        times = MPI.COMM_WORLD.gather(round(wetout.run(case).fill_time))
        if times:
            print(times)
        """,
        ranks=ranks,
    )
    assert printed == ("[2500, 5000]\n" if ranks else "[2500]\n")


def test_under_mpiexec_a_rank_may_fill_nothing():
    text = """
        import os, wetout
        if os.environ["PMI_RANK"] == "1":
            print(wetout.run("small.toml").summary["run"]["ranks"])
    """
    assert script(text, ranks=3) == "1\n"


@pytest.mark.usefixtures("mpi4py_finds_mpi")
def test_after_mpi_has_ended():
    printed = script("""
        from mpi4py import MPI
        import wetout
        fill = wetout.Fill("small.toml")
        MPI.Finalize()
        try:
            fill.step()
        except RuntimeError as error:
            print(error)
    """)
    assert printed.startswith("MPI has been finalized")


def test_the_stub_has_the_extensions_names():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    stub = {}
    exec(Path(wetout.__file__).with_name("_core.pyi").read_text(), stub)
    assert public(vars(wetout._core)) <= {*stub, *stub["__annotations__"]}
    for name, bound in vars(wetout._core).items():
        if isinstance(bound, type):
            assert public(vars(bound)) == public([*vars(stub[name]), *stub[name].__annotations__])


def test_has_the_commands_version():
    assert command("--version").stdout.splitlines()[0] == f"wetout {wetout.__version__}"
