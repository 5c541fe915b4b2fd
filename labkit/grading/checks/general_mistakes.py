"""Ways to go wrong that belong to no task in particular: off by one, reversed, and the like.

Each says what an answer would return. `diagnosis` names one only if that is always true.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from labkit.grading.checks.calls import Trial
from labkit.grading.checks.values import as_numbers, same, show
from labkit.grading.verdicts import clip

#: A label, what a trial would have given if that were the cause, and the words for it.
GeneralMistake = tuple[str, Callable[[Trial], Any], str]


def _argument(at: int, trial: Trial) -> Any:
    return trial.call.arguments[at]


def _changed(change: Callable[[Any], Any], trial: Trial) -> Any:
    return change(trial.expected)


def _recomputed(change: Callable[[np.ndarray], Any], trial: Trial) -> Any:
    return change(np.array(trial.expected, dtype=float))


def _sliced(at: int, cut: slice, case: Sequence[Any]) -> Any:
    return case[at][cut]


def unmoved(failed: Sequence[Trial]) -> Iterator[GeneralMistake]:
    """Results that owe nothing to any work on the input."""
    first = failed[0]
    yield "constant", lambda _: first.got, f"is {clip(show(first.got), 60)}, whatever the input"
    yield "unchanged", lambda t: list(range(len(t.got))), "just counts up from 0"
    for at in range(len(first.call.arguments)):
        words = f"is just {first.call.parameter(at)}, as it came in"
        yield "unchanged", partial(_argument, at), words


def rearranged() -> Iterator[GeneralMistake]:
    """The right items, in another order or form."""
    changes: list[tuple[str, Callable[[Any], Any], str]] = [
        ("reversed", lambda e: e[::-1], "has the right items, in reverse order"),
        ("transposed", np.transpose, "has its rows and columns the other way round"),
        ("last-missing", lambda e: e[:-1], "is one item short: the last is missing"),
        (
            "first-missing",
            lambda e: e[1:],
            "is one item short: the first is missing",
        ),
        ("first-only", lambda e: e[:1], "has only its first item"),
        ("first-only", lambda e: e[0], "is only the first item of the right one"),
        ("last-only", lambda e: e[-1:], "has only its last item: the earlier ones are not kept"),
        ("last-only", lambda e: e[-1], "is only the last item: the earlier ones are not kept"),
        ("sorted", sorted, "has the right items, but sorted"),
        ("sorted", lambda e: sorted(e)[::-1], "has the right items, but sorted from the largest"),
        ("shifted", lambda e: e[1:] + e[:1], "has every item one place too far to the left"),
        ("shifted", lambda e: e[-1:] + e[:-1], "has every item one place too far to the right"),
        ("duplicates-lost", lambda e: list(dict.fromkeys(e)), "leaves out repeated items"),
        ("nested", lambda e: [e], "is right, but wrapped in one more list"),
        ("nested", lambda e: [[x] for x in e], "has each item wrapped in a list of its own"),
        ("flattened", np.ravel, "has the right numbers, but in one flat row"),
        ("text", str, "is text, not a number or a list"),
        ("text", lambda e: "".join(map(str, e)), "is one piece of text, not a list"),
        ("text", lambda e: list(map(str, e)), "holds text in place of numbers"),
        (
            "spelling",
            lambda e: e.capitalize() if isinstance(e, str) else e,
            "has a capital letter that it should not have",
        ),
        ("summed", np.sum, "is the total of the right values, not the values themselves"),
    ]
    for label, change, words in changes:
        yield label, partial(_changed, change), words


def recalculated(failed: Sequence[Trial]) -> Iterator[GeneralMistake]:
    """The right numbers, after one more step of arithmetic."""
    lost = "`//`, `int` and an array of whole numbers all do that"
    changes: list[tuple[str, Callable[[np.ndarray], Any], str]] = [
        ("wrong-sign", np.negative, "has the wrong sign"),
        ("sign-lost", np.abs, "has lost its minus sign"),
        ("opposite", lambda e: 1 - e, "is the opposite: 1 minus the right value"),
        ("off-by-one", lambda e: e + 1, "is exactly 1 too large"),
        ("off-by-one", lambda e: e - 1, "is exactly 1 too small"),
        ("truncated", np.trunc, f"has lost its fraction. {lost}"),
        ("truncated", np.floor, "is rounded down to a whole number, as `//` does"),
        ("rounded", np.ceil, "is rounded up to a whole number"),
        ("clipped", lambda e: e.clip(0), "has 0 in place of each negative value"),
        ("squared", np.square, "is the square of the right value"),
        ("square-root", np.sqrt, "is the square root of the right value"),
    ]
    for places in range(9):
        words = f"is rounded to {places} decimal places, and should not be rounded"
        changes.append(("rounded", partial(np.round, decimals=places), words))
    if numbers := [pair for pair in wrong_numbers(failed[:5]) if np.isfinite(pair).all()]:
        got, expected = max(numbers, key=lambda pair: abs(pair[1]))
        gap, factor = got - expected, got / expected if expected else 1
        side = "large" if gap > 0 else "small"
        changes += [
            ("upside-down", lambda e: 1 / e, "is 1 divided by the right value"),
            ("constant", np.zeros_like, "is 0"),
            ("offset", lambda e: e + gap, f"is exactly {abs(gap):g} too {side}"),
            ("scaled", lambda e: e * factor, f"is {factor:g} times the right value"),
            ("clipped", lambda e: e.clip(max=got), f"is cut off at {got:g}"),
        ]
    for label, change, words in changes:
        yield label, partial(_recomputed, change), words
    for at in range(len(failed[0].call.arguments)):
        yield from _with_argument(at, failed[0].call.parameter(at))


def _with_argument(at: int, name: str) -> Iterator[GeneralMistake]:
    """The right value, with one argument or its length put in once too often or too seldom."""
    steps: list[tuple[str, Callable[[Any, Any], Any], str]] = [
        ("offset", np.add, "is too large by exactly {}"),
        ("offset", np.subtract, "is too small by exactly {}"),
        ("scaled", np.multiply, "is the right value multiplied by {}"),
        ("scaled", np.divide, "is the right value divided by {}"),
        ("opposite", lambda e, a: np.subtract(a, e), "is {} minus the right value"),
    ]
    sizes: list[tuple[Callable[[Any], Any], str]] = [
        (lambda given: given, name),
        (len, f"the length of {name}"),
    ]
    for (label, step, words), (size, what) in itertools.product(steps, sizes):

        def behaviour(trial: Trial, step: Any = step, size: Any = size) -> Any:
            return step(trial.expected, size(trial.call.arguments[at]))

        yield label, behaviour, words.format(what)


def misread(trials: Sequence[Trial], right: Callable[..., Any]) -> Iterator[GeneralMistake]:
    """The right value for slightly different arguments."""
    call = trials[0].call

    def given(changes: dict[int, Any]) -> Callable[[Trial], Any]:
        def behaviour(trial: Trial) -> Any:
            case = trial.call.arguments
            return right(*(changes[i](case) if i in changes else a for i, a in enumerate(case)))

        return behaviour

    places = range(len(call.arguments))
    for a, b in itertools.combinations(places, 2):
        words = f"is as if {call.parameter(a)} and {call.parameter(b)} had changed places"
        yield "swapped", given({a: itemgetter(b), b: itemgetter(a)}), words
    rows = [at for at in places if isinstance(call.arguments[at], (list, np.ndarray))]
    cuts = {
        "the last item of {} were not there": slice(-1),
        "the first item of {} were not there": slice(1, None),
        "only the first item of {} counted": slice(1),
        "only the last item of {} counted": slice(-1, None),
        "{} were read backwards": slice(None, None, -1),
    }
    groups = [*([at] for at in rows), *([rows] if len(rows) > 1 else [])]
    for group, (words, cut) in itertools.product(groups, cuts.items()):
        names = " and ".join(map(call.parameter, group))
        behaviour = given({at: partial(_sliced, at, cut) for at in group})
        yield "items-misread", behaviour, f"is as if {words.format(names)}"
    for at in rows:
        behaviour = given({at: lambda case, at=at: np.sort(case[at], axis=0).tolist()})
        table = isinstance(next(iter(call.arguments[at]), 0), (list, np.ndarray))
        words = f"is as if {'each column of ' * table}{call.parameter(at)} were sorted on its own"
        yield "items-misread", behaviour, words
    for at in (at for at in places if isinstance(call.arguments[at], (int, float))):
        name = call.parameter(at)
        right_for = list(dict.fromkeys(t.call.arguments[at] for t in trials if t.passed))
        values = dict.fromkeys([*right_for[:3], call.arguments[at], 0, 1])
        # Among several values, one often fits a yes or a no by luck.
        for fixed in () if all(trial.got in (0, 1) for trial in trials) else values:
            words = (
                f"is as if {name} were always {fixed}. Use the {name} that is passed in, not a"
                " fixed number or a variable from outside the function"
            )
            yield "argument-ignored", given({at: lambda _, fixed=fixed: fixed}), words
        for step, size in (1, "larger"), (-1, "smaller"):
            behaviour = given({at: lambda case, at=at, step=step: case[at] + step})
            yield "off-by-one", behaviour, f"is as if {name} were 1 {size}"
        for whole, how in (round, "rounded"), (int, "cut down"):
            behaviour = given({at: lambda case, at=at, whole=whole: whole(case[at])})
            yield (
                "argument-rounded",
                behaviour,
                f"is as if {name} were first {how} to a whole number",
            )


def wrong_numbers(failed: Sequence[Trial]) -> list[tuple[float, float]]:
    """Pair each wrong number in these results with the right one."""
    pairs: list[tuple[float, float]] = []
    for trial in failed:
        got, expected = as_numbers(trial.got), as_numbers(trial.expected)
        if got is not None and expected is not None and got.shape == expected.shape:
            pairs += zip(map(float, got.ravel()), map(float, expected.ravel()), strict=True)
    return [(got, expected) for got, expected in pairs if not same(got, expected)]
