"""Name a mistake that lies outside the arguments: a notebook's variable, or a kept value."""

import difflib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from labkit.grading.checks.calls import Call
from labkit.grading.checks.student import BORROWED, FINAL, Student
from labkit.grading.checks.values import as_numbers
from labkit.grading.running.crashes import NOTEBOOK_VARIABLE, REMEMBERS, TOO_LONG
from labkit.grading.running.surroundings import kind_of
from labkit.grading.verdicts import VAGUE, Mistake, clip, listed

#: Each guess costs a whole check.
_GUESSES = 4
_MIXED_CALLS = 12
_SAYS_LITTLE = {*VAGUE, "crash", "constant"}


class _Pair(NamedTuple):
    """A variable that may be used for the parameter `at` a position."""

    variable: dict[str, Any]
    at: int
    parameter: str
    unused: bool

    @property
    def likeness(self) -> float:
        name = str(self.variable["name"]).lower().rpartition(".")[2].removeprefix("my_")
        return difflib.SequenceMatcher(None, name, self.parameter.lower()).ratio()


def argument_ignored(
    student: Student, answer: Any, check: Callable[[Student], object]
) -> Mistake | None:
    """Explain a failure, if the answer reads a notebook's variable where it has an argument.

    That is so if the `check` passes while the variable holds the argument, or if the parameter is
    never used and the variable is named like it. Failing any cause, an unused parameter is told.
    """
    mistake = student.mistakes[0]
    hopeless = FINAL - TOO_LONG - {BORROWED}
    if mistake.label in hopeless or (mistake.label == REMEMBERS and student.keeping):
        return None
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", "")
    if (call := student.first_calls.get(name)) is None:
        return None
    try:
        found = student.surroundings(answer)
    except Mistake:  # the answer has gone, as after a lost worker
        return None
    if mistake.label != BORROWED and (pairs := _taken_from_outside(student, call, found, check)):
        return _told(pairs, mistake)
    return _never_used(call, found["unused"], mistake)


def _taken_from_outside(
    student: Student, call: Call, found: dict[str, Any], check: Callable[[Student], object]
) -> list[_Pair]:
    label = student.mistakes[0].label
    pairs = sorted(_pairs(call, found), key=lambda pair: -pair.unused - pair.likeness)
    if label not in _SAYS_LITTLE:  # a loop's check names an ignored operator by itself
        pairs = [pair for pair in pairs if pair.variable["kind"] != "function"]
    plain = _distinct([pair for pair in pairs if pair.unused and pair.likeness > 0.7])
    likely = _distinct([pair for pair in pairs if pair.unused or pair.likeness > 0.7])
    guesses = [likely] * (len(likely) > 1) + [[pair] for pair in pairs]
    for guess in guesses[: 1 if label in TOO_LONG else _GUESSES]:
        aliases = {pair.variable["name"]: pair.at for pair in guess}
        if guess == plain or student.passes_with({"aliases": aliases}, check):
            return guess
    return plain


def _never_used(call: Call, unused: Sequence[str], mistake: Mistake) -> Mistake | None:
    """A number may be needless, but a function that is passed in is there to be called."""
    unexplained = mistake.label in {*VAGUE, "constant"}
    ignored = [
        name
        for at, (name, argument) in enumerate(zip(call.parameters, call.arguments, strict=False))
        if name in unused and at not in mistake.needless
        if unexplained or (mistake.label in ("crash", BORROWED) and kind_of(argument) == "function")
    ]
    if not ignored:
        return None
    mistake.label = "argument-ignored" if unexplained else mistake.label
    mistake.hint = f"Your function never uses {listed(ignored)}. {mistake.hint}"
    return mistake


def _pairs(call: Call, found: dict[str, Any]) -> Iterator[_Pair]:
    for variable, (at, argument) in itertools.product(
        found["variables"], enumerate(call.arguments)
    ):
        parameter = call.parameter(at).strip("`")
        unused, kind = parameter in found["unused"], kind_of(argument)
        # Answers call other functions all the time, so one counts only where another is ignored.
        if kind and kind == variable["kind"] and (unused or kind != "function"):
            yield _Pair(variable, at, parameter, unused)


def _distinct(pairs: Sequence[_Pair]) -> list[_Pair]:
    """Keep the first pair for each variable and for each parameter."""
    kept: list[_Pair] = []
    for pair in pairs:
        if not any(pair.variable is other.variable or pair.at == other.at for other in kept):
            kept.append(pair)
    return kept


def _told(pairs: Sequence[_Pair], mistake: Mistake) -> Mistake:
    first = pairs[0].variable
    read = listed(clip(pair.variable["name"], 60) for pair in pairs)
    given = listed(pair.parameter for pair in pairs)
    line = f" Look at `{clip(first['code'], 120)}`." if first["code"] else ""
    mistake.label = NOTEBOOK_VARIABLE
    mistake.hint = (
        f"`{clip(first['function'], 60)}` takes {read} from the notebook, in place of the {given} "
        f"that your function is given. The check gives it other values.{line}"
    )
    return mistake


def expect_nothing_kept(student: Student) -> None:
    """Try an answer that keeps something on inputs which differ in one argument only.

    A cache that is filed under too few of the arguments is right until it meets those.
    """
    for name in student.keeping:
        calls = [call for call in student.plain_calls if call.name == name and not call.crash]
        alike = [(a, b) for a, b in itertools.pairwise(calls) if _shapes(a) == _shapes(b)]
        cases = [
            case
            for a, b in alike[:: len(alike) // _MIXED_CALLS + 1]
            for at, other in enumerate(b.arguments)
            for case in (a.arguments, [*a.arguments[:at], other, *a.arguments[at + 1 :]])
        ]
        if cases:  # a mixed input may make no sense, so only what `Student` notices counts
            student.calls(name, cases, carry_on=True, seconds=1, patient=False)


def _shapes(call: Call) -> list[Any]:
    return [getattr(as_numbers(argument), "shape", None) for argument in call.arguments]
