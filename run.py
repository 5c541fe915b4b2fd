"""Install the course into .venv, then open it or test it. Needs only Python and pip.

python run.py start [FOLDER]    open JupyterLab on the first lesson
python run.py test              run every test and every lesson
python run.py check FILE        any other word is a `labkit` command too
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install once, and again only if the requirements change or the folder moves."""
    stamp = VENV / f"installed{extras}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv; this takes a few minutes, once.", flush=True)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT, check=True)
    stamp.write_bytes(wanted)


def call(*arguments: str, cwd: "Path | None" = None) -> int:
    process = subprocess.Popen([PYTHON, "-m", *arguments], cwd=cwd)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # the child got it too, and decides when to stop


def main(arguments: "list[str]") -> "int | str":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file must explain itself to an old Python
        return f"The course needs Python 3.11 or newer; this is {sys.version.split()[0]}."
    if not arguments:
        return __doc__
    testing = arguments[0] == "test"
    try:
        install("[test,lint,cluster]" if testing else "")
    except subprocess.CalledProcessError:
        return "The installation failed; the message above says why."
    if testing:
        return call("pytest", "-n", "auto", "--maxprocesses=4", *arguments[1:], cwd=ROOT)
    return call("labkit", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
