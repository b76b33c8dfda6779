"""Runs the built program as a user would. WETOUT and WETOUT_MPIEXEC name it and its launcher."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]


class Wetout:
    program = str(Path(os.environ.get("WETOUT", ROOT / "build/bin/wetout")).resolve())
    mpiexec = os.environ.get("WETOUT_MPIEXEC") or shutil.which("mpiexec.mpich") or "mpiexec"

    def command(self, *arguments, ranks=None, through=()):
        launcher = [self.mpiexec, "-n", str(ranks)] if ranks else []
        return [*launcher, *through, self.program, *map(str, arguments)]

    def __call__(self, *arguments, ranks=None, env=None, through=()):
        return subprocess.run(
            self.command(*arguments, ranks=ranks, through=through),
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


@pytest.fixture(scope="session")
def program():
    """For fixtures that outlive a test, and so have folders of their own."""
    return Wetout()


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


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # With no GPU, WebGL is drawn in software only on request.
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def open_page(browser):
    """Any request but for the page itself, and any error, fails the test."""
    faults, pages = [], []

    def open_it(path, width=1200, **options):
        page = browser.new_page(viewport={"width": width, "height": 1000}, **options)
        pages.append(page)
        address = Path(path).resolve().as_uri()
        page.on(
            "request",
            lambda request: request.url.startswith((address, "data:")) or faults.append(request.url),
        )
        page.on("console", lambda message: message.type != "error" or faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(address)
        return page

    yield open_it
    for page in pages:
        page.close()
    assert faults == []


def pytest_configure(config):
    config.addinivalue_line("markers", "long: runs only with ./dev test --long")
