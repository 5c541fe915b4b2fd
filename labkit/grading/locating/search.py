"""Try the changes until one passes, and tell the student where to look, but not what to write."""

import ast
import itertools
import re
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from labkit.grading.checks.calls import Backend
from labkit.grading.checks.student import FINAL, Student
from labkit.grading.locating.edits import Edit, edits
from labkit.grading.locating.syntax import always_returns, quoted
from labkit.grading.running.crashes import NOTEBOOK_VARIABLE, REMEMBERS
from labkit.grading.running.rewriting import GUARD
from labkit.grading.verdicts import VAGUE, Mistake, clip

#: The student is waiting, so the search ends after this much work, with or without a line.
SECONDS = 2.0
#: Many changes make an endless loop, so each call gets little time, and so does a whole batch.
_LEAST_SECONDS, _BATCH_SECONDS = 0.004, 0.5
#: A second change is looked for after so many first ones: those that came nearest to right.
_SECOND_TRIES = 5
_UNEXPLAINED = {
    *VAGUE,
    "argument-ignored",
    "crash",
    "constant",
    "endless-loop",
    "repeated-item",
    "wrong-order",
}
#: The `def` of each function, by its name.
Sources = dict[str, str]


class _Try(NamedTuple):
    edits: list[Edit]
    sources: Sources
    nearness: float
    passes: bool


class _Timed:
    """A backend that adds up its processor time, so that a busy machine finds the same line."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._deadline = time.monotonic() + 4 * SECONDS
        self.seconds = 0.0

    def __call__(self, request: dict[str, Any]) -> dict[str, Any]:
        if self.is_over:
            raise Mistake("out-of-time", "")
        reply = self._backend(request)
        self.seconds += reply.get("seconds", SECONDS)  # a lost worker tells none
        return reply

    @property
    def is_over(self) -> bool:
        return self.seconds > SECONDS or time.monotonic() > self._deadline


def line_at_fault(
    student: Student, name: str, check: Callable[[Student], object], trusted: Collection[str] = ()
) -> str:
    """Return a sentence for the hint, if one or two small changes make the answer `name` pass.

    Failing that, a loop that can never come round is told.

    `student` has just failed the `check`. Helpers in the answer's cell are searched as well, but
    for the `trusted` ones.
    """
    mistake = student.mistakes[0]
    if mistake.label in {*FINAL, NOTEBOOK_VARIABLE, REMEMBERS, "rng-ignored"} - {"endless-loop"}:
        return ""
    sources = {key: text for key, text in _sources(student, name).items() if key not in trusted}
    if not sources:
        return ""
    return _small_change(student, mistake, sources, check) or _loop_that_never_repeats(sources)


def _small_change(
    student: Student, mistake: Mistake, sources: Sources, check: Callable[[Student], object]
) -> str:
    timed = _Timed(student.backend)
    quick = _seconds_for_retest(timed, mistake, sources)

    def tried(sources: Sources, before: Sequence[Edit] = ()) -> Iterator[_Try]:
        for key, edit in _edits(sources):
            if timed.is_over:
                return
            # Neither a question about our own change, nor a second guess, would help.
            if before and (GUARD in edit.question or (edit.is_a_guess and before[0].is_a_guess)):
                continue
            changed = sources | {key: edit.source}
            nearness = _nearness(mistake, _changed(timed, changed, quick))
            passes = nearness == 1 and student.passes_with(
                _changed(timed, changed, _BATCH_SECONDS), check
            )
            yield _Try([*before, edit], changed, nearness, passes)

    nearer = []
    for one in tried(sources):
        if one.passes:
            return (_beside_a_cause if mistake.explained else _told)(one.edits, sources)
        nearer += [one] * (one.nearness > 0)
    if mistake.label not in _UNEXPLAINED:  # two changes can undo a known cause in an odd way
        return ""
    for one in sorted(nearer, key=lambda one: -one.nearness)[:_SECOND_TRIES]:
        for two in tried(one.sources, one.edits):
            if two.passes:
                return _told(two.edits, sources)
    return ""


def _loop_that_never_repeats(sources: Sources) -> str:
    for node in ast.walk(ast.parse("\n".join(sources.values()))):
        if isinstance(node, ast.For | ast.While) and always_returns(node.body):
            return (
                f"The loop {quoted(node)} has only one round: each way through it ends in `return`."
            )
    return ""


def _edits(sources: Sources) -> Iterator[tuple[str, Edit]]:
    """Take turns among the functions, so that the likelier changes of each come first."""
    each = [zip(itertools.repeat(key), edits(source)) for key, source in sources.items()]
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(*each)))


def _beside_a_cause(found: Sequence[Edit], sources: Sources) -> str:
    """Another sign, or a line in another place, may get round the cause and not mend it."""
    (edit,) = found
    shorter = {"expression": f"Look at `{clip(edit.line, 120)}`.", "layout": ""}
    return shorter.get(edit.changes, _told(found, sources))


def _told(found: Sequence[Edit], sources: Sources) -> str:
    first, *more = found
    places = sum(line.strip() == first.line for s in sources.values() for line in s.splitlines())
    which = f", which you have {places} times" * (places > 1)
    where = f"Look at `{clip(first.line, 120)}`{which}. {first.question}"
    if not more:
        return f"One small change would make your code pass. {where}"
    (second,) = more
    # A line that the first change has touched would give that change away.
    as_written = {_bare(line) for source in sources.values() for line in source.splitlines()}
    elsewhere = _bare(second.line) in as_written and second.line != first.line
    also = f"Then look at `{clip(second.line, 120)}`." if elsewhere else "In the same line:"
    return f"Two small changes would make your code pass. {where} {also} {second.question}"


def _bare(line: str) -> str:
    """Moving a line also rewrites the others, with other spaces and brackets and no comments."""
    return re.sub(r"#.*|[\s()'\"]", "", line)


def _sources(student: Student, name: str) -> Sources:
    try:
        return student.sources(name)
    except Mistake:  # the answer has gone, as after a lost worker
        return {}


def _seconds_for_retest(timed: _Timed, mistake: Mistake, sources: Sources) -> float:
    """A few times as long as the answer itself takes, if it ends."""
    if mistake.label != "endless-loop":
        _nearness(mistake, _changed(timed, sources, _BATCH_SECONDS))
    return min(_LEAST_SECONDS + 3 * timed.seconds, _BATCH_SECONDS)


def _changed(backend: Backend, sources: Sources, seconds: float) -> Backend:
    source = "\n".join(sources.values())

    def ask(request: dict[str, Any]) -> dict[str, Any]:
        longer = min(seconds * (1 + len(request.get("seeds", ())) / 10), _BATCH_SECONDS)
        return backend(request | {"rewrite": source, "function": None, "seconds": longer})

    return ask


def _nearness(mistake: Mistake, backend: Backend) -> float:
    """Repeat only the calls that showed the mistake. Nearly every change fails here."""
    try:
        with np.errstate(all="ignore"):
            return mistake.retest(backend)
    except Exception:  # a changed answer may return anything, and a check may break on it
        return 0
