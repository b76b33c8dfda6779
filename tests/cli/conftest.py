"""Runs the built program as a user would. WETOUT and WETOUT_MPIEXEC name it and its launcher."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Wetout:
    program = str(Path(os.environ.get("WETOUT", ROOT / "build/bin/wetout")).resolve())
    mpiexec = os.environ.get("WETOUT_MPIEXEC") or shutil.which("mpiexec.mpich") or "mpiexec"

    def __call__(self, *arguments, ranks=None, env=None):
        launcher = [self.mpiexec, "-n", str(ranks)] if ranks else []
        return subprocess.run(
            [*launcher, self.program, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            env={**os.environ, **(env or {})},
            check=False,
        )

    def summary(self, *arguments, **options):
        done = self("run", *arguments, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def wetout(tmp_path, monkeypatch):
    """The program, in a folder of its own that holds the examples and `small.toml`, a coarse plate."""
    for example in (ROOT / "inputs").iterdir():
        if example.is_file():
            shutil.copy(example, tmp_path)
    plate = (tmp_path / "plate.toml").read_text()
    (tmp_path / "small.toml").write_text(plate.replace("[180, 90]", "[40, 20]"))
    monkeypatch.chdir(tmp_path)
    return Wetout()
