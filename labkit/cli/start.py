"""`labkit start`: copy the course to a folder and open it."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Annotated

import typer

from labkit.cli.messages import refusals, say

FIRST_LESSON = "00-start-here.ipynb"
# Defaults for JupyterLab, which the learner's own settings override: no question about news, and
# explorers on the kernel's main thread, where Stop reaches them.
SETTINGS = Path(__file__).parents[1] / "home" / "jupyter"
KERNEL_STARTUP = SETTINGS.with_name("kernel_startup.py")
InstallFrom = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="For Colab or a hub: where you will put the course's wheel. Each notebook gets a "
        "first cell that installs it if it is absent. Remembered for later runs.",
    ),
]


def start(
    folder: Annotated[
        Path | None, typer.Argument(help="By default the copy that you are in, or else ga-course.")
    ] = None,
    launch: Annotated[bool, typer.Option(help="Open JupyterLab after copying.")] = True,
    browser: Annotated[bool, typer.Option(help="Open JupyterLab's address in a browser.")] = True,
    port: Annotated[int | None, typer.Option(help="The port for JupyterLab.")] = None,
    install_from: InstallFrom = None,
) -> None:
    """Copy the course to FOLDER and open JupyterLab. Notebooks that you changed are left alone."""
    from labkit.grading.lab.installing import checked_address
    from labkit.grading.lab.labs import LabError
    from labkit.home import copying, front
    from labkit.progress import ProgressError

    folder = folder or _usual_folder()
    with refusals():
        if folder.is_file():
            raise LabError(f"{folder} is a file, not a folder. Choose another name.")
        try:
            given = checked_address(install_from) if install_from else None
            address = copying.install_address(folder, given)
            files = copying.course_files(address)
            count = copying.copy(files, folder)
        except ProgressError as error:
            raise LabError(str(error)) from None
        front.write(folder)
        front.trust(files.values())
        if given:
            from labkit.classroom.release.kit import write_wheel

            say(f"Put {write_wheel(folder)} at {given}")
        elif address:
            say(f"Where the course is absent, these notebooks install it from {address}")
    say(f"The course is in {folder.resolve()}.")
    say(f"Notebooks: {count['added']} added, {count['kept']} left as they were.")
    if count["renewed"]:
        say(f"New editions in place of notebooks that you had not changed: {count['renewed']}.")
    if count["beside"]:
        say(f"New editions beside notebooks that hold your work: {count['beside']}.")
    if launch:
        raise typer.Exit(_run_jupyterlab(folder, browser, port))


def _usual_folder() -> Path:
    """A student who comes back from inside their copy wants that one, not a blank one within it."""
    copies = (path for path in (Path(), Path("..")) if (path / FIRST_LESSON).exists())
    return next(copies, Path("ga-course"))


def _run_jupyterlab(folder: Path, browser: bool, port: int | None) -> int:
    from labkit.home.front import FILE

    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FILE}"]
    if not browser:
        command.append("--no-browser")
    if port is not None:
        command.append(f"--port={port}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    # So that notebooks and terminals find this Python and its `labkit`, activated or not.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    environment = os.environ | {"PATH": path, "JUPYTER_PREFER_ENV_PATH": "1"}
    places = [os.environ.get("JUPYTER_CONFIG_PATH"), str(SETTINGS)]
    environment["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
    environment.setdefault("PYTHONSTARTUP", str(KERNEL_STARTUP))
    server = subprocess.Popen(command, cwd=folder, env=environment)
    while True:
        try:
            return server.wait()
        except KeyboardInterrupt:
            continue  # JupyterLab got the Ctrl+C too, and asks before it shuts down
