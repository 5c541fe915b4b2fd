"""Check a reader's answer as a lab's task is checked, and never raise."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from labkit import progress
from labkit.exercises.blanks import Blank, blanks_needed, is_blank, is_unwritten
from labkit.exercises.steps import Expected, expected_so_far
from labkit.grading.checks.calls import Backend
from labkit.grading.checks.marking import SLOW, backend_for, is_worth_another_form, merit
from labkit.grading.checks.outside import argument_ignored, expect_nothing_kept
from labkit.grading.checks.student import Student
from labkit.grading.feedback.display import ShownVerdict
from labkit.grading.feedback.stopping import stoppable
from labkit.grading.lab.variants import Variant
from labkit.grading.locating.search import line_at_fault
from labkit.grading.running.crashes import NOT_ATTEMPTED, Crash
from labkit.grading.running.isolation import describe, isolated
from labkit.grading.running.muting import muted
from labkit.grading.running.runtime import Runtime
from labkit.grading.running.watchdog import SECONDS_ALLOWED, TimeLimit, time_limit
from labkit.grading.verdicts import CannotJudge, Mistake, Verdict, with_line

Test = Callable[..., str | None]
UNANSWERED = Verdict(
    headline="Not answered yet. Replace each `...` with your own code and run the cell again."
)


@dataclass(frozen=True)
class Exercise:
    """An exercise: a function that tests an answer, and a mistake that it must catch."""

    test: Test
    mistake: Any
    lists_too: bool = False

    @stoppable
    def check(self, answer: Any) -> Verdict:
        """Judge `answer`, a function or a value. Put this last in a cell to see the verdict."""
        try:
            verdict = UNANSWERED if answer is None or is_blank(answer) else self._verdict(answer)
        except CannotJudge as trouble:
            verdict = Verdict(status="not judged", hint=str(trouble))
        if verdict.status in ("passed", "failed"):
            topic = self.test.__module__.removesuffix(".exercises").rpartition(".")[2]
            progress.record("lesson", topic, self.test.__name__, verdict.passed)
        return ShownVerdict(**vars(verdict))

    def _verdict(self, answer: Any) -> Verdict:
        namespace, name = getattr(answer, "__globals__", {}), getattr(answer, "__name__", "")
        check = partial(self._check, answer)
        student, verdict = self._in_best_form(backend_for(Runtime(namespace)), answer)
        if verdict.status != "failed":
            return verdict
        if cause := argument_ignored(student, answer, check):
            verdict = replace(verdict, mistake=cause.label, hint=cause.hint)
        # Only calls that go through `student` can be made with a changed answer.
        if student.last_calls and namespace.get(name) is answer:
            return with_line(verdict, line_at_fault(student, name, check))
        return verdict

    def _in_best_form(self, backend: Backend, answer: Any) -> tuple[Student, Verdict]:
        """As in a lab, code that is written for arrays is given arrays."""
        tried = [self._attempt(backend, answer, "as given")]
        student, verdict = tried[0]
        if verdict.status == "failed" and is_worth_another_form(verdict):
            forms = student.other_forms - (set() if self.lists_too else {"lists"})
            others = [self._attempt(backend, answer, form) for form in sorted(forms)]
            # `rows.copy()` copies all of an array, but it leaves a list's rows shared.
            tried += [each for each in others if _changes(each[0]) or not _changes(student)]
        return max(tried, key=lambda attempt: merit(attempt[1]))

    def _attempt(self, backend: Backend, answer: Any, form: str) -> tuple[Student, Verdict]:
        variant = Variant("", None, None, {})
        student = Student(backend, variant, self.test.__name__, allow=["labkit"], form=form)
        praise: list[str | None] = []
        if mistake := student.first_mistake(lambda _: praise.append(self._check(answer, student))):
            return student, _unfinished(answer, mistake) or Verdict.of(mistake, risk=student.risk)
        headline, note = f"Correct. {praise[0] or ''}".strip(), SLOW * bool(student.slow_batches)
        return student, Verdict(status="passed", headline=headline, note=note, risk=student.risk)

    def _check(self, answer: Any, student: Student) -> str | None:
        expected = Expected()
        token = expected_so_far.set(expected)
        try:
            with isolated(0):
                praise = self._run(student, answer)
        finally:
            expected_so_far.reset(token)
            expected.settle()  # a wrong result came before any other mistake
        expect_nothing_kept(student)
        return praise

    def _run(self, student: Student, answer: Any) -> str | None:
        with_student = len(inspect.signature(self.test).parameters) > 1
        if with_student and not callable(answer):
            hint = "Pass the function itself, with no brackets after its name."
            raise Mistake("not-a-function", hint)
        try:
            # Each batch of calls that `student` makes has the usual limit of its own.
            if with_student:
                with time_limit(30 * SECONDS_ALLOWED):
                    return self.test(student, answer)
            with muted(answer), time_limit():
                return self.test(answer)
        except Blank:
            raise Mistake(NOT_ATTEMPTED, "") from None
        except TimeLimit as error:
            crash = Crash.from_reply(describe(error, getattr(answer, "__globals__", {})))
            raise crash.as_mistake(getattr(answer, "__name__", "answer"), "") from None


def _changes(student: Student) -> bool:
    return any(call.after and not call.crash for call in student.plain_calls)


def _unfinished(answer: Any, mistake: Mistake) -> Verdict | None:
    """Return the verdict on an answer that fails because of a blank, its own or an earlier one."""
    if is_unwritten(answer):
        return UNANSWERED
    if needed := next(blanks_needed(answer), None):
        told = f"Your answer uses `{needed}`, which is still blank. Finish that exercise first"
        return Verdict(headline=f"{told}, run its cell, and then run this one again.")
    return UNANSWERED if mistake.label == NOT_ATTEMPTED else None


def exercise(*, mistake: Any, lists_too: bool = False) -> Callable[[Test], Exercise]:
    """Turn a test of an answer into an `Exercise`. `mistake` is a plausible wrong answer.

    A test `(answer)` uses `expect`, `call` and `require`. A test `(student, answer)` can also use
    all that a lab's check can, with `answer` in place of a function's name. Either may return a
    sentence to show on success. Code that fails on lists is tried on arrays, and with `lists_too`
    the other way round as well.

    >>> from labkit.grading.authoring import expect_values
    >>> @exercise(mistake=lambda x: 2 * x + 1)
    ... def double(student, answer):
    ...     expect_values(student, answer, [(3,), (0,), (-4,)], lambda x: 2 * x, "Multiply.")
    >>> double.check(lambda x: x + x)
    ✓ Correct.
    >>> double.check(double.mistake).hint
    'On every input tried, your result is exactly 1 too large. Multiply.'
    """
    return lambda test: Exercise(test, mistake, lists_too)
