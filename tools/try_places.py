"""Walk a student's path in each place, in Chromium: install, an explorer, a lab, and its grading.

    python tools/try_places.py notebook
    python tools/try_places.py hub      needs `configurable-http-proxy` (from npm) and git on PATH
    python tools/try_places.py colab --colabtools FOLDER --manager FILE

FOLDER is a checkout of googlecolab/colabtools, and FILE the `manager.dev.js` built from
googlecolab/colab-cdn-widget-manager. Colab's own page is not public, so a stand-in takes its place.
Every server listens on the loopback address. Only pip and uv use the network.
"""

import argparse
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Page, expect

from labkit.classroom.results.graded import GradedClass
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.installing import wheel_name
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import Notebook, read_notebook, recorded_variant, write_new

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from colab_versions import COLABS, apart, environment, versions
from lessons.jupyterlab import NOTEBOOK, PATIENCE, JupyterLab, configure, open_page
from places.colab import ALSO_ON_COLAB, colab

LESSON, LAB, STUDENT = "00-start-here.ipynb", "rucksack", "s001"
LIVE, READY = ".labkit-explorer", "Every task passes"


def labkit(*words: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "labkit", *words], check=True, stdout=subprocess.DEVNULL)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def server(command: list[str], port: int, folder: Path, python: Path) -> Iterator[str]:
    """Run a server, and end it with all that it started. Give its address once it listens."""
    with (folder.parent / f"{port}.log").open("w+") as log:
        started = psutil.Popen(command, cwd=folder, env=apart(python), stdout=log, stderr=log)
        try:
            while socket.socket().connect_ex(("127.0.0.1", port)):
                if started.poll() is not None:
                    raise RuntimeError(Path(log.name).read_text(encoding="utf-8"))
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/"
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*started.children(recursive=True), started]:
                    process.kill()


class Class:
    """The instructor's side: a class of one, whose notebooks install the course from `address`."""

    def __init__(self, folder: Path, address: str) -> None:
        self.folder, self.course = folder, folder / "course"
        self.issued = folder / "release" / "students" / STUDENT / f"{LAB}.ipynb"
        (folder / "class.csv").write_text(f"id\n{STUDENT}\n", encoding="utf-8")
        option = "--install-from", address + wheel_name()
        labkit("release", LAB, "--roster", folder / "class.csv", "-o", folder / "release", *option)
        labkit("start", self.course, "--no-launch", *option)

    def solved(self) -> Notebook:
        """The issued notebook, as a student who has done everything leaves it."""
        issued, lab = read_notebook(self.issued), load_lab(LAB)
        solution = reference_copy(lab, lab.variant_from(recorded_variant(issued) or {}))
        return issued | {"cells": [issued["cells"][0], *solution["cells"]]}

    def grade(self, notebook: Notebook) -> None:
        write_new(self.folder / "handed-in" / STUDENT / f"{LAB}.ipynb", notebook)
        labkit(
            "grade", self.folder / "release", self.folder / "handed-in", "-o", self.folder / "out"
        )
        verdicts = GradedClass.open(self.folder / "out").grades[STUDENT].verdicts
        assert verdicts and all(verdict.passed for verdict in verdicts), verdicts
        print(f"  graded: all {len(verdicts)} tasks pass")


def move_a_slider(page: Page) -> str | None:
    """Move the first explorer, and give the caption that it showed before."""
    explorer = page.locator(LIVE).first
    before = explorer.get_by_role("status").text_content()
    explorer.get_by_role("slider").last.press("End")
    return before


def expect_an_answer(page: Page, before: str | None, picture: Path) -> None:
    expect(page.locator(LIVE).first.get_by_role("status")).not_to_have_text(before or "")
    page.screenshot(path=picture)
    print("  an explorer is live")


def work_in_jupyter(page: Page, url: str, home: Path, teacher: Class, picture: Path) -> None:
    """With the lesson open, do the rest. `url` is followed by a notebook's name to open it."""
    jupyter = JupyterLab(page, url, "")
    jupyter.wait_until_idle(LESSON)
    wake = page.get_by_role("button", name="Run the notebook down to here")
    if page.locator(".labkit-otherwise").first.is_visible():  # not signed here: follow the words
        jupyter.run_cell(0)
        jupyter.run_cell(2)
    else:
        wake.first.click()
    expect_an_answer(page, move_a_slider(page), picture)

    shutil.copy(teacher.issued, home)
    page.goto(f"{url}{LAB}.ipynb")
    jupyter.wait_until_idle(f"{LAB}.ipynb")
    typing = f"{NOTEBOOK}.model.sharedModel.cells.forEach((cell, n) => cell.setSource(texts[n]))"
    page.evaluate(f"texts => {typing}", [cell["source"] for cell in teacher.solved()["cells"]])
    jupyter.command("docmanager:save")
    jupyter.run_all()
    jupyter.command("docmanager:save")
    handed_in = read_notebook(home / f"{LAB}.ipynb")
    assert READY in json.dumps(handed_in["cells"][-1]["outputs"]), handed_in["cells"][-1]
    print("  the lab's summary says that it is ready")

    page.goto(f"{url}front-page.ipynb")
    row = page.locator(f".labkit-front-page tr:has(a[href*='{LAB}.ipynb'])").last
    expect(row).to_contain_text("Done")
    print("  the front page knows, with no cell run")
    teacher.grade(handed_in)


def in_notebook_7(page: Page, teacher: Class, options: argparse.Namespace) -> None:
    python = environment(teacher.folder / "env", "notebook>=7", teacher.course / wheel_name())
    port, token, home = free_port(), secrets.token_hex(), teacher.folder / "home"
    start = [str(python), "-m", "labkit", "start", str(home), "--no-launch"]
    subprocess.run(start, env=apart(python), cwd=teacher.folder, check=True, capture_output=True)
    command = [str(python), "-m", "notebook", "--no-browser", "--allow-root", f"--port={port}"]
    command += ["--ip=127.0.0.1", f"--IdentityProvider.token={token}", "--expose-app-in-browser"]
    with server(command, port, home, python) as url:
        page.goto(f"{url}notebooks/{LESSON}?token={token}")
        work_in_jupyter(page, f"{url}notebooks/", home, teacher, options.picture)


def on_a_hub(page: Page, teacher: Class, options: argparse.Namespace) -> None:
    packages = "jupyterhub", "jupyterlab", "nbgitpuller", "anywidget"
    python, folder = environment(teacher.folder / "env", *packages), teacher.folder
    git = ["git", "-C", str(teacher.course), "-c", "user.name=T", "-c", "user.email=t@example.org"]
    for words in ["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "The course"]:
        subprocess.run([*git, *words], check=True)
    port, password, home = free_port(), secrets.token_hex(), folder / "homes" / STUDENT
    configure(home / ".jupyter", plain=True)  # it asks for no news
    hub = {"ip": "127.0.0.1", "port": port, "hub_port": free_port()}
    hub |= {"authenticator_class": "dummy", "spawner_class": "simple"}
    kept = [name for name in apart(python) if name.startswith(("PATH", "PIP_", "SSL_"))]
    settings = {
        "JupyterHub": hub,
        "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{free_port()}"},
        "DummyAuthenticator": {"password": password, "allow_all": True},
        "Spawner": {"args": ["--allow-root"], "env_keep": kept, "http_timeout": PATIENCE},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(home)},
    }
    (folder / "hub").mkdir()
    (folder / "hub" / "hub.json").write_text(json.dumps(settings), encoding="utf-8")
    with server(
        [str(python), "-m", "jupyterhub", "-f", "hub.json"], port, folder / "hub", python
    ) as url:
        link = {
            "repo": teacher.course.as_uri(),
            "branch": "main",
            "urlpath": f"lab/tree/course/{LESSON}",
        }
        while not page.request.get(f"{url}hub/health").ok:
            time.sleep(0.5)
        page.goto(f"{url}hub/user-redirect/git-pull?{urlencode(link)}")
        page.get_by_label("Username").fill(STUDENT)
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**/{LESSON}")
        tree = f"{url}user/{STUDENT}/lab/tree/course/"
        work_in_jupyter(page, tree, home / "course", teacher, options.picture)


def on_colab(page: Page, teacher: Class, options: argparse.Namespace) -> None:
    python = environment(teacher.folder / "env", "-r", COLABS, *ALSO_ON_COLAB)
    before, content = versions(python), teacher.folder / "content"
    content.mkdir()
    shutil.copy(teacher.issued, content)  # a blank copy, which the summary must not take for ours
    variables = apart(python) | {"PYTHONPATH": str(options.colabtools.resolve())}
    with colab(page, python, variables, options.manager, content) as session:
        session.run(read_notebook(teacher.course / LESSON), cells=2)
        assert before <= versions(python), before - versions(python)
        shown = move_a_slider(page)
        session.relay(seconds=3)
        expect(page.locator(".labkit-still")).to_be_hidden()
        expect_an_answer(page, shown, options.picture)
    with colab(page, python, variables, options.manager, content) as session:
        session.run(teacher.solved())
        expect(page.get_by_text(READY)).to_contain_text("Download .ipynb")
        print("  the lab's summary says that it is ready, and how to download it")
    teacher.grade(teacher.solved())


def main() -> None:
    places = {"notebook": in_notebook_7, "hub": on_a_hub, "colab": on_colab}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("place", choices=places)
    parser.add_argument("--colabtools", type=Path, required="colab" in sys.argv)
    parser.add_argument("--manager", type=Path, required="colab" in sys.argv)
    parser.add_argument("--picture", type=Path, help="where to save a picture of the explorer")
    options, port = parser.parse_args(), free_port()
    expect.set_options(timeout=PATIENCE * 1000)
    with TemporaryDirectory() as scratch, open_page(shutil.which("chromium")) as page:
        os.environ["JUPYTER_DATA_DIR"] = scratch  # for the instructor's signatures
        teacher = Class(Path(scratch), f"http://127.0.0.1:{port}/")
        files = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)]
        with server(files, port, teacher.course, Path(scratch, "env", "bin", "python")):
            places[options.place](page, teacher, options)
    print(f"{options.place}: passed")


if __name__ == "__main__":
    main()
