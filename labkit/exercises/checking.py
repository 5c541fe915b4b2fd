"""Check a reader's answer as a lab's task is checked, and never raise."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from labkit import progress
from labkit.exercises.blanks import Blank, blanks_needed, is_blank, is_unwritten
from labkit.exercises.steps import Expected, expected_so_far
from labkit.grading.checks.calls import Backend
from labkit.grading.checks.marking import backend_for, first_mistake
from labkit.grading.checks.student import Student
from labkit.grading.feedback.display import ShownVerdict
from labkit.grading.lab.variants import Variant
from labkit.grading.locating.search import line_at_fault
from labkit.grading.running.crashes import NOT_ATTEMPTED, Crash
from labkit.grading.running.isolation import describe, isolated
from labkit.grading.running.runtime import Runtime
from labkit.grading.running.watchdog import SECONDS_ALLOWED, TimeLimit, time_limit
from labkit.grading.verdicts import Mistake, Verdict, with_line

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

    def check(self, answer: Any) -> Verdict:
        """Judge `answer`, a function or a value. Put this last in a cell to see the verdict."""
        verdict = UNANSWERED if answer is None or is_blank(answer) else self._verdict(answer)
        if verdict.status != "not attempted":
            topic = self.test.__module__.removesuffix(".exercises").rpartition(".")[2]
            progress.record("lesson", topic, self.test.__name__, verdict.passed)
        return ShownVerdict(**vars(verdict))

    def _verdict(self, answer: Any) -> Verdict:
        namespace, name = getattr(answer, "__globals__", {}), getattr(answer, "__name__", "")
        student = self._student(backend_for(Runtime(namespace)))
        verdict = self._judge(student, answer)
        if self.lists_too and verdict.mistake == "crash":
            with_lists = self._judge(self._student(student.backend, "lists"), answer)
            verdict = with_lists if with_lists.passed else verdict
        # Only calls that go through `student` can be made with a changed answer.
        if verdict.status == "failed" and student.last_calls and namespace.get(name) is answer:
            line = line_at_fault(
                student, name, lambda changed: self._judge(self._student(changed), answer).passed
            )
            verdict = with_line(verdict, line)
        return verdict

    def _student(self, backend: Backend, form: str = "as given") -> Student:
        variant = Variant("", None, None, {})
        return Student(backend, variant, self.test.__name__, allow=["labkit"], form=form)

    def _judge(self, student: Student, answer: Any) -> Verdict:
        praise: list[str | None] = []
        expected = Expected()
        token = expected_so_far.set(expected)
        with isolated(0):
            try:
                mistake = first_mistake(student, lambda: praise.append(self._run(student, answer)))
            finally:
                expected_so_far.reset(token)
            if not all(trial.passed for trial in expected.trials):  # it came before any other
                student.mistakes.clear()
                mistake = first_mistake(student, expected.settle)
        if mistake is None:
            headline = f"Correct. {praise[0] or ''}".strip()
            return Verdict(status="passed", headline=headline, risk=student.risk)
        return _unfinished(answer, mistake) or Verdict.of(mistake, risk=student.risk)

    def _run(self, student: Student, answer: Any) -> str | None:
        with_student = len(inspect.signature(self.test).parameters) > 1
        if with_student and not callable(answer):
            hint = "Pass the function itself, with no brackets after its name."
            raise Mistake("not-a-function", hint)
        try:
            # Each batch of calls that `student` makes has the usual limit of its own.
            with time_limit(5 * SECONDS_ALLOWED) if with_student else time_limit():
                return self.test(student, answer) if with_student else self.test(answer)
        except Blank:
            raise Mistake(NOT_ATTEMPTED, "") from None
        except TimeLimit as error:
            crash = Crash.from_reply(describe(error, getattr(answer, "__globals__", {})))
            raise crash.as_mistake(getattr(answer, "__name__", "answer"), "") from None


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
    sentence to show on success. With `lists_too`, code that crashes on arrays is tried on lists.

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
