"""Try the changes until one passes, and tell the student where to look, but not what to write."""

import time
from collections.abc import Callable
from typing import Any

from labkit.grading.checks.calls import Backend
from labkit.grading.checks.student import FINAL, Student
from labkit.grading.locating.edits import edits
from labkit.grading.verdicts import Mistake, clip

#: The student is waiting, so the search ends after this long, with or without a line.
SECONDS = 2.0
#: Many changes make an endless loop, so each call gets little time, and so does a whole batch.
_LEAST_SECONDS, _BATCH_SECONDS = 0.01, 0.5


def line_at_fault(student: Student, name: str, passes: Callable[[Backend], bool]) -> str:
    """Return a sentence for the hint, if one small change makes the answer `name` pass.

    `student` has just failed, and `passes` makes the whole check with another backend.
    """
    mistake = student.mistakes[0]
    if mistake.label in FINAL - {"endless-loop"} or not (source := _source(student, name)):
        return ""
    deadline, quick = time.monotonic() + SECONDS, _seconds_for_retest(student, source)
    for edit in edits(source):
        if time.monotonic() > deadline:
            break
        if _may_pass(mistake, _changed(student.backend, edit.source, quick)) and passes(
            _changed(student.backend, edit.source, _BATCH_SECONDS)
        ):
            where = f"One small change would make your code pass. Look at `{clip(edit.line, 120)}`."
            return f"{where} {edit.question}"
    return ""


def _source(student: Student, name: str) -> str:
    try:
        return student.source(name)
    except Mistake:  # the answer has gone, as after a lost worker
        return ""


def _seconds_for_retest(student: Student, source: str) -> float:
    """A few times as long as the answer itself takes, if it ends."""
    mistake, began = student.mistakes[0], time.monotonic()
    if mistake.label != "endless-loop":
        _may_pass(mistake, _changed(student.backend, source, _BATCH_SECONDS))
    return min(_LEAST_SECONDS + 3 * (time.monotonic() - began), _BATCH_SECONDS)


def _changed(backend: Backend, source: str, seconds: float) -> Backend:
    def ask(request: dict[str, Any]) -> dict[str, Any]:
        longer = min(seconds * (1 + len(request.get("seeds", ())) / 10), _BATCH_SECONDS)
        return backend(request | {"rewrite": source, "function": None, "seconds": longer})

    return ask


def _may_pass(mistake: Mistake, backend: Backend) -> bool:
    """Repeat only the calls that showed the mistake. Nearly every change fails here."""
    try:
        return mistake.retest(backend)
    except Exception:  # a changed answer may return anything, and a check may break on it
        return False
