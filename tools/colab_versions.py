"""Try the course on Colab's versions of the packages: python tools/colab_versions.py

In a new environment that has them, a lesson's first cell installs the wheel with pip. That must
replace no package. Then the lesson and a solved lab must run. `.ci/run` calls this.
"""

import os
import runpy
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from labkit import material
from labkit.classroom.release.kit import write_wheel
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.installing import with_install_cell
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import Notebook, read_notebook, write_new

ROOT = Path(__file__).resolve().parents[1]
COLABS = ROOT / ".ci" / "colab-packages.txt"


def environment(folder: Path, *packages: str | Path) -> Path:
    """Make an environment with pip and these packages, and give its Python."""
    python = folder / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    settings = runpy.run_path(str(ROOT / "run.py"))["settings_for_uv"](python) or {}
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", str(python)]
    subprocess.run([*install, *packages], env=os.environ | settings, check=True)
    return python


def versions(python: Path) -> set[str]:
    folders = [str(path) for path in python.parents[1].glob("lib/*/site-packages")]
    return {f"{each.name}=={each.version}" for each in metadata.distributions(path=folders)}


def apart(python: Path) -> dict[str, str]:
    """Give variables with which programs find this environment, and not the checkout."""
    path = os.pathsep.join([str(python.parent), os.environ["PATH"]])
    own = {"PATH": path, "JUPYTER_PREFER_ENV_PATH": "1", "PYTHONPATH": ""}
    own["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # a warning from the older debugger
    return os.environ | own | {"JUPYTER_DATA_DIR": str(python.parents[1] / "jupyter-data")}


def run(python: Path, notebook: Notebook, path: Path) -> str:
    """Execute a notebook in that environment, and give the text that it shows."""
    write_new(path, notebook)
    command = [str(python.with_name("jupyter-execute")), "--inplace", path.name]
    subprocess.run(command, cwd=path.parent, env=apart(python), check=True)
    cells = nbformat.read(path, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def main(folder: Path) -> str | None:
    python = environment(folder / "colab", "-r", COLABS)
    before, address = versions(python), write_wheel(folder).as_uri()
    lesson = read_notebook(next(material.lessons_folder().glob("00-*.ipynb")))
    if "The course is installed" not in run(
        python, with_install_cell(lesson, address), folder / "0.ipynb"
    ):
        return "The lesson did not install the course."
    if replaced := before - versions(python):
        return f"Installing the course replaced {', '.join(sorted(replaced))}."
    lab = load_lab("rucksack")
    solved = with_install_cell(reference_copy(lab, lab.variant(1)), address)
    if "Every task passes" not in (shown := run(python, solved, folder / "lab.ipynb")):
        return f"The solved lab does not pass:\n{shown}"
    print(
        f"On Colab's versions, pip replaced none of {len(before)} packages. A lesson and a lab ran."
    )
    return None


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
