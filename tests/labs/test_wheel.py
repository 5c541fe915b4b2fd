import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from labkit import material

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def cell_sources(path):
    return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]


@pytest.mark.parametrize("name", material.lab_names())
def test_the_wheel_holds_no_solution(installed, name):
    folder = installed / "labkit/course/assignments" / name
    shipped = "\n".join(cell_sources(folder / "master.ipynb"))
    assert "SOLUTION" not in shipped
    shipped += "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))
    catalogue = (installed / "labkit/catalogue").rglob("*.py")
    shipped += "".join(path.read_text(encoding="utf-8") for path in catalogue)
    master = cell_sources(ROOT / "assignments" / name / "master.ipynb")
    marked = r"BEGIN SOLUTION\n(.*?)\n *#+ END SOLUTION|\A\*\*Your answer:[^\n]*\n(.*)"
    secrets = ["".join(found) for cell in master for found in re.findall(marked, cell, re.DOTALL)]
    assert len(secrets) > 5
    assert not [secret for secret in secrets if secret.strip() in shipped]


def test_the_wheel_finds_its_lessons_and_labs_far_from_the_checkout(installed):
    script = """
from labkit import material
from labkit.cli import app
folder = material.lessons_folder()
print(folder, *sorted(path.name for path in folder.glob("*.ipynb")), sep="\\n")
app(["new", "diophantine", "--variant", "4"])
"""
    command = [sys.executable, "-X", "utf8", "-c", script]
    done = subprocess.run(command, cwd=installed, capture_output=True, encoding="utf-8", check=True)
    folder, *lessons, _ = done.stdout.splitlines()
    assert Path(folder) == installed / "labkit/course/notebooks"
    assert lessons == sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
    assert "123430" in (installed / "diophantine.ipynb").read_text(encoding="utf-8")
