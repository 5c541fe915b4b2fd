import contextlib
import os

import pytest
from classroom.course import Course, check_without_running
from classroom.examples import write_small_lab

from labkit.classroom import grade
from labkit.classroom.release import issuing
from labkit.classroom.sandbox import batch
from labkit.classroom.sandbox.bubblewrap import NoConfinement
from labkit.classroom.sandbox.launcher import confinement


@pytest.fixture(scope="session")
def small_lab(tmp_path_factory):
    return write_small_lab(tmp_path_factory.mktemp("мої labs") / "small")


@pytest.fixture(autouse=True)
def _small_lab_is_sound(small_lab, monkeypatch):
    """Every release runs a lab's own solution first, which for this one need not be repeated."""
    run = issuing.expect_solution_passes

    def unless_small(lab, variant):
        if lab.folder != small_lab.resolve():
            run(lab, variant)

    monkeypatch.setattr(issuing, "expect_solution_passes", unless_small)


@pytest.fixture(scope="session")
def launcher():
    """One fork server for all the tests, since starting it costs more than a test does."""
    with contextlib.ExitStack() as stack:
        try:
            shared = stack.enter_context(confinement())
            shared().close()
        except NoConfinement as error:
            if os.environ.get("LABKIT_REQUIRE_TOOLS"):
                raise
            pytest.skip(str(error))
        yield shared


@pytest.fixture(scope="module")
def shared_server(launcher):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "confinement", lambda *given: contextlib.nullcontext(launcher))
        yield


@pytest.fixture(scope="session")
def release_to(small_lab):
    """Release the small lab into `folder/release`, and give the solved notebooks by ID."""
    return lambda folder, rows=None: Course(folder, small_lab).release(rows)


@pytest.fixture
def course(tmp_path, small_lab, monkeypatch):
    """An instructor's folder, in which notebooks get their verdicts without being run."""
    monkeypatch.setattr(grade, "check_all", check_without_running)
    return Course(tmp_path, small_lab)
