"""`labkit start`: the learner's copy of the course, its new editions and its front page."""

import errno
import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from IPython.core.events import EventManager, available_events
from typer.testing import CliRunner

from labkit import material, progress
from labkit.cli import app
from labkit.grading.lab.handout import student_copy
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import write_new
from labkit.home import contents, copying, front, page


@pytest.fixture(autouse=True)
def private_jupyter(tmp_path, monkeypatch):
    for kind in ("CONFIG", "DATA"):
        monkeypatch.setenv(f"JUPYTER_{kind}_DIR", str(tmp_path / kind))


def copy_to(folder):
    return CliRunner().invoke(app, ["start", str(folder), "--no-launch"])


def test_the_copy_has_every_lesson_and_lab_and_no_lab_solution(tmp_path):
    folder = tmp_path / "мій курс"
    assert copy_to(folder).exit_code == 0
    lessons = list(material.lessons_folder().glob("[0-9]*.ipynb"))
    assert len(list(folder.glob("[01][0-9]-*.ipynb"))) == len(lessons)
    labs = list(folder.glob("labs/*.ipynb"))
    assert len(labs) == len(material.lab_names())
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


def notebook(*sources, outputs=()):
    cells = [{"cell_type": "code", "source": text, "outputs": outputs} for text in sources]
    return json.dumps({"cells": cells}).encode()


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


@pytest.mark.parametrize("first_release", [True, False])
def test_a_new_edition_replaces_only_what_the_learner_has_not_changed(
    tmp_path, monkeypatch, first_release
):
    folder, old, new = tmp_path / "course", notebook("old"), notebook("new")
    copying.copy(dict.fromkeys(["run.ipynb", "worked.ipynb", "cut.ipynb"], old), folder)
    if first_release:  # it left no record, so we ship the record
        record = (folder / progress.RECORDS / "editions.json").rename(tmp_path / "shipped.json")
        monkeypatch.setattr(copying, "FIRST_RELEASE", record)
    (folder / "run.ipynb").write_bytes(notebook("old", "", outputs=["a result"]))
    work = {"worked.ipynb": notebook("my answer"), "cut.ipynb": old[:9]}
    for name, content in work.items():
        (folder / name).write_bytes(content)

    files = dict.fromkeys(["run.ipynb", "worked.ipynb", "cut.ipynb", "12.ipynb"], new)
    assert copying.copy(files, folder) == {"renewed": 1, "beside": 2, "added": 1}
    fresh = ["run.ipynb", "worked-edition-2.ipynb", "cut-edition-2.ipynb", "12.ipynb"]
    assert contents_of(folder) == work | dict.fromkeys(fresh, new)

    (folder / "worked-edition-2.ipynb").write_bytes(notebook("my second answer"))
    assert copying.copy(files, folder) == {"kept": 4}
    assert copying.copy({"worked.ipynb": notebook("newer")}, folder) == {"beside": 1}
    assert len(copying.editions(folder, "worked.ipynb")) == 3


def test_a_full_disk_leaves_no_cut_off_lesson(tmp_path, monkeypatch):
    def half(file):
        def write(data):
            file.raw.write(data[:100])
            raise OSError(errno.ENOSPC, "No space left on device")

        file.write = write
        return file

    with monkeypatch.context() as patch:
        patch.setattr("labkit._files.open", lambda *a, **k: half(open(*a, **k)), raising=False)  # noqa: PTH123, SIM115
        result = copy_to(tmp_path / "course")
    assert result.exit_code == 2 and ".ipynb: No space left" in result.output
    assert not any((tmp_path / "course").iterdir())
    assert " 0 left as they were" in copy_to(tmp_path / "course").output


def test_notes_in_the_front_page_are_kept(tmp_path):
    (tmp_path / front.FILE).write_bytes(notes := notebook(front.CODE, "my notes"))
    assert copy_to(tmp_path).exit_code == 0
    assert (tmp_path / front.FILE).read_bytes() == notes


def test_the_front_page_of_an_earlier_release_is_renewed(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(front, "CLOSING", "Words of an earlier release")
        copy_to(tmp_path)
    assert b"earlier release" in (tmp_path / front.FILE).read_bytes()
    copy_to(tmp_path)
    assert b"earlier release" not in (tmp_path / front.FILE).read_bytes()


class TestProgress:
    @pytest.fixture(autouse=True)
    def learner(self, tmp_path, monkeypatch):
        (tmp_path / progress.RECORDS).mkdir()
        (tmp_path / "labs").mkdir()
        monkeypatch.chdir(tmp_path / "labs")
        monkeypatch.delenv(progress.SWITCH)
        events = EventManager(None, available_events)
        self.shell = SimpleNamespace(kernel=None, events=events, user_ns={})
        monkeypatch.setattr(progress, "_changed_folders", set())
        monkeypatch.setattr("IPython.get_ipython", lambda: self.shell)

    def finish(self, step, done=True):
        for part in step.parts:
            progress.record(step.kind, part.owner, part.name, done)

    def advice(self):
        return re.search(r"<b>(.*?)</b>", page.front_page().data)[1]

    def test_the_page_points_on_from_the_latest_work(self, tmp_path):
        course = [step for step in contents.steps() if step.parts]
        assert self.advice().startswith('Begin with <a href="00-')
        self.finish(course[2], done=False)
        assert self.advice().startswith('Go on with <a href="02-')
        for step in course[1:]:
            self.finish(step)
        assert self.advice().startswith('Go on with <a href="00-')
        self.finish(course[0])
        assert self.advice() == "You have finished every lesson and lab."

    def work_in(self, path, task, done=True):
        self.shell.user_ns["__session__"] = str(path)
        progress.record("lab", "rucksack", task, done)
        self.shell.events.trigger("post_execute")

    def test_the_stored_page_follows_the_notebook_in_which_the_work_was_done(self, tmp_path):
        def stored():
            return nbformat.read(path, as_version=4).cells[1].outputs[0].data["text/html"]

        copy_to(tmp_path)
        path, lab = tmp_path / front.FILE, load_lab("rucksack")
        first, issued = tmp_path / contents.lab_file("rucksack"), tmp_path / "my lab.ipynb"
        write_new(issued, student_copy(lab, lab.variant(student="Student 007")))
        assert f'href="my%20lab.ipynb">Lab: {lab.title}' in page.front_page().data

        for task in lab.tasks[:2]:
            self.work_in(first, task.name)
        assert 'Go on with <a href="labs/rucksack' in stored() and "2 of" in stored()
        self.work_in(issued, lab.tasks[0].name, done=False)
        assert 'Go on with <a href="my%20lab' in stored() and "2 of" not in stored()
        self.work_in(first, lab.tasks[0].name)
        assert progress.read(tmp_path, "lab", "rucksack") == {t.name: True for t in lab.tasks[:2]}

        self.work_in(first.rename(first.with_name("renamed.ipynb")), lab.tasks[0].name)
        assert 'Go on with <a href="labs/renamed' in stored() and "2 of" in stored()

    def test_every_lab_is_listed_after_its_lesson(self):
        files = [step.file for step in contents.steps() if step.parts]
        assert files[files.index("labs/diophantine-variant-1.ipynb") - 1].startswith("06-")
        assert {contents.lab_file(name) for name in material.lab_names()} <= set(files)

    def test_the_stored_format(self, tmp_path):
        progress.record("lab", "мій/lab", "solve", True)
        (path,) = (tmp_path / progress.RECORDS).iterdir()
        assert json.loads(path.read_bytes()) == {"format": 2, "done": {"solve": True}}

    @pytest.mark.parametrize("who", ["tests", "grading", "elsewhere"])
    def test_only_a_learner_in_the_course_folder_writes(self, tmp_path, monkeypatch, who):
        if who == "tests":
            monkeypatch.setenv(progress.SWITCH, "off")
        elif who == "grading":
            del self.shell.kernel
        else:
            os.chdir(tmp_path.parent)
        progress.record("lesson", "start", "flights", True)
        assert not any((tmp_path / progress.RECORDS).iterdir())

    @pytest.mark.parametrize(
        ("content", "cause"), [("{", "is damaged"), ('{"format": 3}', "a later release")]
    )
    def test_a_file_that_cannot_be_read_is_named_and_kept(self, capsys, content, cause):
        path = Path("..", progress.RECORDS, "lesson-start.json")
        path.write_text(content)
        progress.record("lesson", "start", "flights", True)
        assert path.read_text() == content
        assert cause in capsys.readouterr().err and cause in page.front_page().data
