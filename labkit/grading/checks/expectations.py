"""Checks that most tasks need: right values, right shapes, honest use of arguments."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from labkit.grading.checks.calls import Backend, Call, Trial, Wrong, repeated
from labkit.grading.checks.circumstances import only_when
from labkit.grading.checks.diagnosis import NO_RETURN, diagnose, wrong_kind
from labkit.grading.checks.keys import exchanged
from labkit.grading.checks.student import Answer, Student
from labkit.grading.checks.values import as_numbers, same, show
from labkit.grading.running.crashes import REMEMBERS
from labkit.grading.running.messages import Function, as_data
from labkit.grading.running.watchdog import TimeLimit, time_limit
from labkit.grading.verdicts import VAGUE, Mistake


def _size(value: Any) -> tuple[int, float]:
    """Order inputs by how many numbers they hold, then by how large those are."""
    if isinstance(value, np.ndarray):
        return _size(value.tolist())
    if isinstance(value, (list, tuple)):
        sizes = [_size(item) for item in value]
        return sum(count for count, _ in sizes), sum(total for _, total in sizes)
    return 1, abs(value) if isinstance(value, (int, float)) else 0


def expect_values(
    student: Student,
    name: Answer,
    cases: Iterable[Sequence[Any]],
    right: Callable[..., Any],
    hint: str,
    wrong: Sequence[Wrong] = (),
    tolerance: float = 1e-9,
    *,
    examples: Iterable[Sequence[Any]] = (),
    easier: tuple[float, Sequence[Sequence[Any]]] = (0, ()),
    harder: str = "",
    read: Callable[[Any], Any] | None = None,
    may_change: bool = False,
    **options: Any,
) -> list[Call]:
    """Expect `name(*case)` to equal `right(*case)` for every case, leaving its arguments alone.

    `examples` are the cases that the task's text works out. One of them is shown if it fails, and
    otherwise the smallest failing case. A cause, from `wrong` or a general one, is named only if
    it explains every value that came back; so `hint` must be true of any wrong answer.
    `easier` is a share of the points and some more cases, which earn it even if others fail.
    If those all pass, `harder` takes the place of `hint`: it says what sets the others apart.
    If several results are right, `read` turns a result into the one form that `right` gives.
    `may_change` lets the answer change its arguments, where the text does not forbid that.
    """
    (share, easy), examples = easier, list(examples)
    ordered = [*examples, *sorted(easy, key=_size), *sorted(cases, key=_size)]
    ordered, right = exchanged(student, name, ordered, right)
    calls = student.calls(name, ordered, carry_on=True, **options)
    trials = [Trial.of(call, right(*call.arguments), tolerance, read) for call in calls]
    if sum(trial.passed for trial in trials[len(examples) :][: len(easy)]) == len(easy):
        student.earned(share)
        hint = harder or hint
    if not all(trial.passed for trial in trials):
        try:
            if not calls[-1].crash and not any(call.after for call in calls):
                expect_no_memory(student, name, calls[:8], **options)
            report(trials, hint, wrong, right)
        except Mistake as mistake:
            mistake.retest = partial(_come_right, trials, read)
            if mistake.label in VAGUE and not may_change:
                expect_unchanged(calls)  # that much is certain, and it may be the cause
            if mistake.label in VAGUE and not student.in_a_hurry:
                mistake.needless = _needless(trials, right)
            raise
    if not may_change:
        expect_unchanged(calls)
    return calls


def _needless(trials: list[Trial], right: Callable[..., Any]) -> set[int]:
    """Find the whole numbers among the arguments that could be 1 larger, and change no result."""

    def matters(trial: Trial, at: int) -> bool:
        case = list(trial.call.arguments)
        try:
            case[at] = operator.index(case[at]) + 1
            with time_limit(1):  # `right` was not written for every argument
                return not same(right(*case), trial.expected)
        except (Exception, TimeLimit):
            return True

    places = range(len(trials[0].call.arguments))
    return {at for at in places if not any(matters(trial, at) for trial in trials)}


def _come_right(trials: list[Trial], read: Callable[[Any], Any] | None, backend: Backend) -> float:
    """Repeat a few trials that failed, then some of all sizes, then all. Give the share passed."""
    failed = [trial for trial in trials if not trial.passed]
    stages = failed[:3] + failed[3 :: len(failed) // 5 + 1], trials[:: len(trials) // 8 + 1], trials
    for stage, some in enumerate(stages):
        calls = repeated([trial.call for trial in some], backend)
        pairs = zip(calls, some, strict=True)
        passed = [Trial.of(call, t.expected, t.tolerance, read).passed for call, t in pairs]
        if not all(passed):
            return (stage + sum(passed) / len(passed)) / len(stages)
    return 1


def report(
    trials: Sequence[Trial],
    hint: str,
    wrong: Sequence[Wrong] = (),
    right: Callable[..., Any] | None = None,
) -> None:
    """Fail on the first of the trials that failed, with all that the others say about why."""
    returned = [trial for trial in trials if not trial.call.crash]
    failed = [trial for trial in returned if not trial.passed]
    cause = diagnose(returned, wrong, right) if failed else None
    first = next(trial for trial in trials if not trial.passed)
    if not (cause and len(failed) >= 3):
        first.call.expect_no_crash(only_when(trials, lambda trial: bool(trial.call.crash)))
    call, facts = failed[0].call, (show(failed[0].expected), show(failed[0].got))
    if cause and cause.complete:
        mistake = call.mistake(cause.label, cause.hint, *facts)
        mistake.explained = True
        raise mistake
    where = "" if cause and cause.always else only_when(returned, lambda trial: not trial.passed)
    seen = [cause.hint if cause else "", where, hint]
    label = cause.label if cause else "wrong-value"
    raise call.mistake(label, " ".join(filter(None, seen)), *facts)


def expect_no_memory(student: Student, name: Answer, calls: Sequence[Call], **options: Any) -> None:
    """Expect calls to give the same again. Use this on functions that involve no chance."""
    cases, options["seed"] = [call.arguments for call in calls], [call.seed for call in calls]
    again = student.calls(name, cases, carry_on=True, **options)
    for first, second in zip(calls, again, strict=False):
        if not (first.crash or second.crash) and repr(first.value) != repr(second.value):
            raise _remembers(first, second)


def _remembers(first: Call, second: Call) -> Exception:
    hint = (
        "The same input gives different results, so something lives on from one call to the next. "
        "Look for a default such as `history=[]`, or a variable or random generator made outside "
        "the function. Start afresh inside it."
    )
    got = f"{show(first.value)[:280]}, and the next time {show(second.value)[:280]}"
    return first.mistake(REMEMBERS, hint, "the same result each time", got)


def expect_unchanged(calls: Iterable[Call]) -> None:
    """Expect the calls to have left their arguments as they were."""
    for call in calls:
        for position, after in enumerate((call.after or ())[: len(call.arguments)]):
            before = (call.passed or call.arguments)[position]
            if isinstance(before, (list, tuple, np.ndarray)) and as_data(before) != after:
                why = "It can happen after `b = a`, which only gives a list a second name."
                if any(isinstance(row, list) and row not in after for row in before):
                    why = "It holds lists, and `a.copy()` and `list(a)` share them: copy each row."
                if isinstance(before, np.ndarray):
                    why = "This one is an array: `b = a`, `a[:]`, `ravel` and `asarray` copy none."
                    why += " `list(a)` shares its rows." * (before.ndim > 1)
                raise call.mistake(
                    "changed-in-place",
                    f"Your function changes {call.parameter(position)}, and the caller still "
                    f"needs that. {why} Work on a copy.",
                    f"the argument {show(before)} left as it was",
                    f"it became {show(after)}",
                )


def expect_copy(student: Student, call: Call) -> None:
    """Expect a call not to return its first argument itself. Ask only where the text says copy."""
    probe = Function("_is_given", "lambda _, answer, *given: answer(*given) is given[0]")
    if student.call(probe.name, probe, Function(call.name), *call.arguments, seed=call.seed).value:
        name = call.parameter(0)
        hint = (
            f"The values are right, but here you return {name} itself, so a later change to one"
            " would change both. The task asks for a copy, even when nothing in it changes."
        )
        raise call.mistake("not-a-copy", hint, "a copy", f"{name} itself")


def expect_numbers(
    calls: Sequence[Call], shape: tuple[int, ...], expected: str, whole: bool = False
) -> np.ndarray:
    """Expect each call to give finite numbers of this shape, and return them, one row a call.

    `expected` says so in words, such as "two children of 4 genes each".
    """

    def fits(array: np.ndarray | None, shape: tuple[int, ...]) -> bool:
        return array is not None and array.shape == shape and bool(np.isfinite(array).all())

    values = as_numbers([call.value for call in calls])
    if values is None or not fits(values, (len(calls), *shape)):
        failed = [call for call in calls if not fits(as_numbers(call.value), shape)]
        if all(call.value is None for call in calls):
            raise failed[0].mistake("no-return", NO_RETURN, expected)
        label, hint = wrong_kind(failed[0].value, np.zeros(shape).tolist())
        if len(failed) < len(calls):
            hint += f" That happens in {len(failed)} of {len(calls)} calls."
        raise failed[0].mistake(label, hint, expected)
    if not whole:
        return values
    hint = "These must be whole numbers. `/` and random floats give fractions."
    refuse(calls, values % 1 != 0, "not-whole", hint, expected)
    return np.clip(values.astype(float), -(2.0**62), 2.0**62).astype(np.int64)


def refuse(calls: Sequence[Call], faulty: Any, label: str, hint: str, expected: str = "") -> None:
    """Fail on the first call for which anything in its row of `faulty` is true."""
    rows = np.reshape(faulty, (len(calls), -1)).any(axis=1)
    if rows.any():
        raise calls[int(rows.argmax())].mistake(label, hint, expected)


def expect_given_rng(student: Student, name: Answer, *arguments: Any, **options: Any) -> None:
    """Expect a random function to draw from the generator that it is given, and no other.

    Choose arguments on which two honest batches of 30 calls could not agree by chance.
    """
    options = {"times": 30} | options
    seed, noise = student.new_seed(), student.new_seed()

    def batch(**seeds: int) -> list[Call]:
        return student.sample(name, *arguments, **seeds, **options)

    def difference(one: list[Call], other: list[Call]) -> tuple[Call, Call] | None:
        pairs = zip(one, other, strict=False)
        return next(((a, b) for a, b in pairs if repr(a.value) != repr(b.value)), None)

    first = batch(seed=seed, noise=noise)
    if pair := difference(first, batch(seed=seed)):
        if lasting := difference(first, batch(seed=seed, noise=noise)):
            raise _remembers(*lasting)
        raise pair[0].mistake(
            "rng-ignored",
            "Take every random number from the `rng` you are given, not from `random`, "
            "`np.random` or a new generator. Otherwise no run can be repeated.",
            "the same result whenever `rng` has the same seed",
            "different results",
        )
    if not difference(first, batch(noise=noise)):
        raise first[0].mistake(
            "rng-ignored",
            "Your result does not depend on `rng`. Draw from it in every call, and do not make or "
            "seed a generator inside the function.",
            "other results when `rng` has another seed",
            "the same results",
        )
