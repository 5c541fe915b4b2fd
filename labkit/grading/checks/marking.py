"""Turn checks into verdicts. The self-check, `labkit check` and `labkit grade` all end here."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from labkit.grading.checks.calls import Backend
from labkit.grading.checks.forms import forms_refused
from labkit.grading.checks.outside import argument_ignored, expect_nothing_kept
from labkit.grading.checks.student import BORROWED, FINAL, WORKS, Student
from labkit.grading.checks.values import as_numbers
from labkit.grading.lab.labs import Lab, Task
from labkit.grading.lab.variants import Variant
from labkit.grading.locating.search import line_at_fault
from labkit.grading.running.crashes import NOT_ATTEMPTED, REMEMBERS, TOO_LONG
from labkit.grading.running.runtime import Runtime
from labkit.grading.verdicts import VAGUE, Mistake, Status, Verdict, listed, with_note

#: The seed of a student's own checks. An instructor's marking uses a private one.
SELF_CHECK_SEED = "self-check"
#: The most that an answer with a mistake can earn, and what one earns that only misuses a part.
_MOST_IF_WRONG, _IF_PART_MISUSED = 0.95, WORKS
#: Errors that code written for lists meets on arrays, or the other way round.
_OF_THE_WRONG_FORM = ("TypeError", "AttributeError", "ValueError", "UFuncTypeError")
SLOW = "It is right, but very slow. That costs no points, but your own runs will take long."
_FLOATS = "whole numbers as `float`"


class Marker:
    """Gives the verdicts on one notebook's answers, checking each task at most once."""

    def __init__(
        self, lab: Lab, variant: Variant, backend: Backend, seed: object = SELF_CHECK_SEED
    ) -> None:
        self._lab = lab
        self._variant = variant
        self._backend = backend
        self._seed = seed
        self._verdicts: dict[str, Verdict] = {}
        self._attempts: dict[str, list[tuple[Verdict, Student]]] = defaultdict(list)
        #: Of the answers that passed: the one form that some work in, and odd forms returned.
        self._works_only_with: dict[str, str] = {}
        self._returns: dict[str, str] = {}

    def verdicts(self) -> list[Verdict]:
        """Check every task."""
        return [self.verdict(task.name) for task in self._lab.tasks]

    def verdict(self, name: str) -> Verdict:
        """Check one task, and before it those that it uses."""
        if name not in self._verdicts:
            self._verdicts[name] = self._judge(self._lab.task(name))
        return self._verdicts[name]

    def line_at_fault(self, verdict: Verdict) -> str:
        """Say where one small change would mend the failure that this marker gave, if anywhere."""
        task = self._lab.task(verdict.name)
        if student := self._student_behind(verdict):
            return line_at_fault(student, task.name, partial(self._check, task), task.uses)
        return ""

    def _student_behind(self, verdict: Verdict) -> Student | None:
        for found, student in self._attempts[verdict.name]:
            if (found.hint, found.call) == (verdict.hint, verdict.call):
                return student
        return None

    def _judge(self, task: Task) -> Verdict:
        lent = [name for name in task.uses if not self.verdict(name).passed]
        verdict = self._in_best_form(task, lent)
        if verdict.status == "not attempted":
            return verdict
        student = self._student_behind(verdict)
        if student and (cause := argument_ignored(student, task.name, task.check)):
            verdict = dataclasses.replace(verdict, mistake=cause.label, hint=cause.hint)
            self._attempts[task.name].append((verdict, student))
        elif self._may_lie_in_a_part([name for name in task.uses if name not in lent], verdict):
            verdict = self._traced_to_parts(task, lent, verdict)
        if lent:
            note = f"Until your own code passes, this check uses a working {listed(lent)}."
            verdict = with_note(verdict, note)
        return verdict

    def _in_best_form(self, task: Task, lent: Iterable[str]) -> Verdict:
        """Code may be written for lists or for arrays; it is judged on the form that suits it."""
        first = self._student(task, lent, "as given")
        best = self._attempt(task, first)
        for form in sorted(first.other_forms):
            if is_worth_another_form(best) and not first.ran_out_of_time:
                best = max(best, self._attempt(task, self._student(task, lent, form)), key=merit)
        return best

    def _student(self, task: Task, lent: Iterable[str], form: str) -> Student:
        seed = f"{self._seed}/{self._variant.label}/{task.name}"
        return Student(self._backend, self._variant, seed, lent, task.allow, form)

    def _check(self, task: Task, student: Student) -> None:
        task.check(student)
        if not student.mistakes:
            expect_nothing_kept(student)
            self._try_other_forms(task, student)

    def _attempt(self, task: Task, student: Student) -> Verdict:
        mistake = student.first_mistake(partial(self._check, task))
        points = task.points
        facts: dict[str, Any] = {"name": task.name, "title": task.title, "max_score": points}
        if mistake is None:
            note = SLOW if student.slow_batches else ""
            return Verdict(**facts, score=points, status="passed", risk=student.risk, note=note)
        self._attempts[task.name].append((failure := _failure(student, mistake, facts), student))
        return failure

    def _try_other_forms(self, task: Task, student: Student) -> None:
        opposite = {"lists": "arrays", "arrays": "lists"}
        given = {opposite[form] for form in student.other_forms}
        given = {student.form} if student.form in opposite else given
        for form in sorted(given):
            if forms_refused(student, student.afresh(opposite[form])):
                self._works_only_with[task.name] = form
        if odd := sorted(student.returned - given - {""}):
            self._returns[task.name] = odd[0]
        elif _whole_floats(student):
            self._returns[task.name] = _FLOATS

    def _may_lie_in_a_part(self, own: list[str], verdict: Verdict) -> bool:
        """Parts that pass can still be slow on a large input, or differ over types."""
        if verdict.mistake in TOO_LONG:
            return any(name in verdict.got + verdict.hint for name in own)
        if not own or verdict.passed or verdict.mistake in FINAL:
            return False
        return verdict.got.startswith(_OF_THE_WRONG_FORM) or bool(self._habits(own))

    def _traced_to_parts(self, task: Task, lent: list[str], failure: Verdict) -> Verdict:
        """If the answer is right with stand-ins for parts that passed, name those at fault."""
        right = self._in_best_form(task, task.uses)
        if not right.passed:
            return failure
        own = [name for name in task.uses if name not in lent]
        # Lend as few parts as will do: those are the ones that make the difference.
        needed = list(own)
        for name in own:
            fewer = [other for other in needed if other != name]
            if fewer and self._in_best_form(task, [*lent, *fewer]).passed:
                needed = fewer
        told = f"Your `{task.name}` is right with a model {listed(needed)}, but not with yours"
        if failure.mistake in TOO_LONG:
            return dataclasses.replace(right, note=f"{told}, which is too slow here.")
        if not (failure.got.startswith(_OF_THE_WRONG_FORM) or self._habits(needed)):
            return failure  # the stand-ins have only hidden the mistake
        convert = "Keep to one kind: `list(x)` and `np.array(x)` convert."
        if any(self._returns.get(name) == _FLOATS for name in needed):
            convert = "A count or a position must be an `int`: `int(x)` converts."
        advice = " ".join([f"{told}.", *self._habits(own), convert])
        odd = [name for name in own if name in self._returns]
        misused = self._works_only_with.keys() & needed
        if not misused or (odd and self._in_best_form(task, [*lent, *odd]).passed):
            note = f"{advice} Until you do, your own runs meet this: {failure.got}"
            return dataclasses.replace(right, note=note)
        score = max(failure.score, round(task.points * _IF_PART_MISUSED, 2))
        return dataclasses.replace(
            failure, score=score, status="partial", mistake="parts-mismatched", hint=advice
        )

    def _habits(self, own: list[str]) -> list[str]:
        only, returns = self._works_only_with, self._returns
        habits = [f"`{name}` works only with {only[name]}." for name in own if name in only]
        return habits + [f"`{name}` returns {returns[name]}." for name in own if name in returns]


def _whole_floats(student: Student) -> bool:
    """13.0 is as right as 13, but no slice or `range` takes it."""
    results = [as_numbers(call.value) for call in student.plain_calls]
    return bool(results) and all(
        found is not None and found.dtype.kind == "f" and (found == found.round()).all()
        for found in results
    )


def is_worth_another_form(verdict: Verdict) -> bool:
    """Say whether an answer might do better on arrays than on lists, or the other way round."""
    return not verdict.passed and verdict.mistake not in {*FINAL, REMEMBERS, "changed-in-place"}


def merit(verdict: Verdict) -> tuple[bool, float, bool, bool]:
    """Order the verdicts on one answer: the higher score first, and then the clearer cause."""
    fits = not verdict.got.startswith(_OF_THE_WRONG_FORM) and verdict.mistake not in FINAL
    return verdict.passed, verdict.score, fits, verdict.mistake not in VAGUE


def _failure(student: Student, mistake: Mistake, facts: dict[str, Any]) -> Verdict:
    share = 0 if mistake.label == BORROWED else min(student.share_earned, _MOST_IF_WRONG)
    score = round(facts["max_score"] * share, 2)
    status: Status = "not attempted" if mistake.label == NOT_ATTEMPTED else "failed"
    status = "partial" if score else status
    return Verdict.of(mistake, **facts, score=score, status=status, risk=student.risk)


def backend_for(runtime: Runtime) -> Backend:
    """Return a backend for answers that live in this process, as in a student's kernel."""

    def ask(request: dict[str, Any]) -> dict[str, Any]:
        reply = runtime.handle(request)
        if reply["error"] and reply["error"]["kind"] == "KeyboardInterrupt":
            raise KeyboardInterrupt
        return reply

    return ask


def in_process(namespace: dict[str, Any], lab: Lab) -> Backend:
    """Return a backend for the answers to a lab that are in this namespace."""
    return backend_for(Runtime(namespace, lab.stand_ins))
