import os
import socket
import subprocess
import sys
import time
from urllib.error import URLError
from urllib.request import urlopen

import psutil
import pytest
from typer.testing import CliRunner

from labkit.cli import app


@pytest.fixture(autouse=True)
def private_jupyter(tmp_path, monkeypatch):
    for kind in ("CONFIG", "DATA"):
        monkeypatch.setenv(f"JUPYTER_{kind}_DIR", str(tmp_path / kind))


def copy_to(folder):
    return CliRunner().invoke(app, ["start", str(folder), "--no-launch"])


def test_the_copy_has_every_lesson_and_lab_and_no_lab_solution(tmp_path):
    folder = tmp_path / "мій курс"
    assert copy_to(folder).exit_code == 0
    assert len(list(folder.glob("[01][0-9]-*.ipynb"))) == 12
    labs = list(folder.glob("labs/*.ipynb"))
    assert len(labs) == 4
    assert not any(b"SOLUTION" in lab.read_bytes() for lab in labs)


def test_a_second_start_keeps_work_and_restores_what_was_deleted(tmp_path):
    copy_to(tmp_path)
    work = [tmp_path / "00-start-here.ipynb", tmp_path / "labs/parity-variant-1.ipynb"]
    for path in work:
        path.write_bytes(b"my work")
    (tmp_path / "02-selection.ipynb").unlink()
    assert "1 added" in copy_to(tmp_path).output
    assert all(path.read_bytes() == b"my work" for path in work)
    assert (tmp_path / "02-selection.ipynb").exists()


def test_starting_from_inside_the_copy_opens_that_copy(tmp_path, monkeypatch):
    copy_to(tmp_path)
    monkeypatch.chdir(tmp_path / "labs")
    assert "0 added" in CliRunner().invoke(app, ["start", "--no-launch"]).output


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "course").touch()
    result = copy_to(tmp_path / "course")
    assert result.exit_code == 2 and "is a file, not a folder" in result.output


def test_jupyterlab_opens_on_the_first_lesson(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "labkit", "start", "--no-browser", f"--port={port}"]
    environment = os.environ | {"JUPYTER_TOKEN": "test"}
    start = subprocess.Popen(command, cwd=tmp_path, env=environment)
    try:
        for _ in range(400):
            try:
                with urlopen(f"http://127.0.0.1:{port}/?token=test") as page:
                    address = page.url
                break
            except URLError:
                assert start.poll() is None
                time.sleep(0.3)
        assert "00-start-here.ipynb" in address
    finally:
        for server in psutil.Process(start.pid).children(recursive=True):
            server.kill()
        start.wait()
