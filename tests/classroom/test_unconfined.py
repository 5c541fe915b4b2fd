"""Grading without a sandbox, with processes started the way Windows and macOS start them."""

import multiprocessing
import time

import psutil
import pytest
from classroom.examples import plus, read_grades, write_files

from labkit.classroom.grade import grade_class
from labkit.classroom.sandbox.checks import Settings
from labkit.grading.lab.notebooks import dumps

CLASS = [["id"], ["a"], ["b"]]
UNCONFINED = Settings(confined=False, jobs=2)


@pytest.fixture(autouse=True)
def no_fork(monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method=None: spawn)


def test_a_stopped_grader_leaves_no_notebook_running_and_then_resumes(tmp_path, release_to):
    solved = release_to(tmp_path, CLASS)
    note = tmp_path / "pid"
    # The first time, this cell tells who it is, then waits beyond the worker's own time limits.
    stuck = f"""import os, time
if not os.path.exists({str(note)!r}):
    open({str(note)!r}, 'wb', 0).write(b'%d' % os.getpid())
    time.sleep(90)"""
    files = {"a.ipynb": dumps(solved["a"]), "b.ipynb": plus(solved["b"], stuck)}
    folders = tmp_path / "release", write_files(tmp_path / "in", files), tmp_path / "out"
    workers = []

    def interrupt(done, total):
        if done == 1:
            for _ in range(600):
                if note.exists() and note.read_bytes():
                    break
                time.sleep(0.1)
            workers.append(psutil.Process(int(note.read_bytes())))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grade_class(*folders, settings=UNCONFINED, progress=interrupt)
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []

    assert grade_class(*folders, settings=UNCONFINED).checked == 1
    assert [row["score"] for row in read_grades(tmp_path / "out").values()] == ["20", "20"]
