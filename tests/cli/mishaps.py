"""Ways to harm a run."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path


def sabotage(wetout, **settings):
    """A prefix for the program; tests/support/saboteur.cpp explains the settings."""
    library = Path(wetout.program).with_name("libwetout_saboteur.so")
    return ["env", f"LD_PRELOAD={library}", *(f"SABOTAGE_{k.upper()}={v}" for k, v in settings.items())]


def stop_after(wetout, steps, *arguments, ranks=None):
    """Runs a case, and sends its first rank SIGTERM once it has taken that many steps."""
    through = sabotage(wetout, term=steps)
    done = wetout("run", *arguments, "--checkpoint-every=1e-6", ranks=ranks, through=through)
    assert done.returncode == 3, done.stderr
    return done


def descendants(pid):
    found = [pid]
    with contextlib.suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            found += descendants(int(child))
    return found


def kill_all(process):
    """As a batch system does. MPICH gives each rank a session of its own, so no group holds them all."""
    victims = descendants(process.pid)
    for pid in reversed(victims):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    process.wait()
    for pid in victims:
        with contextlib.suppress(OSError):
            while Path(f"/proc/{pid}/cmdline").read_bytes():
                time.sleep(0.005)


@contextlib.contextmanager
def running(command):
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                kill_all(process)
