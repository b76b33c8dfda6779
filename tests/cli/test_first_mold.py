import os
import re
import subprocess
from pathlib import Path

from conftest import ROOT


def test_the_first_mold_goes_as_the_manual_says(wetout):
    Path("inputs").symlink_to(ROOT / "inputs")
    page = (ROOT / "docs/first-mold.md").read_text()
    script = "".join(re.findall("```sh\n(.*?)```", page, re.S))
    env = {**os.environ, "PATH": f"{Path(wetout.program).parent}:{os.environ['PATH']}"}
    said = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True, check=True).stdout
    assert re.search(".*".join(map(re.escape, re.findall("```text\n(.*?)\n```", page))), said, re.S)
    assert re.search("trapped air stopped the front.*, at (79|80|81)", said)
    assert Path("first/comparison.out/report.html").exists()
