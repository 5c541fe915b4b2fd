"""Say how wrong values are wrong. Nothing is said that is not true of every input tried."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from labkit.grading.checks import general_mistakes
from labkit.grading.checks.calls import Trial, Wrong
from labkit.grading.checks.values import as_numbers, same, show
from labkit.grading.running.messages import as_data, outline
from labkit.grading.running.watchdog import TimeLimit, time_limit

NO_RETURN = "Your function gives back None. Is a `return` missing? Printing is not returning."
#: One or two wrong numbers fit many causes, so a general cause needs this many.
_ENOUGH = 3
#: The general mistakes that may come on top of so many known ones. Others fit too easily.
_ON_TOP = {"off-by-one", "wrong-sign", "truncated", "rounded", "reversed", "last-missing", "nested"}
_MOST_PAIRED = 16


class Cause(NamedTuple):
    """Why values are wrong. Unless the hint is `complete`, the task's own hint should follow.

    If it holds `always`, it also explains which inputs come out right.
    """

    label: str
    hint: str
    complete: bool = False
    always: bool = False


def diagnose(
    trials: Sequence[Trial], wrong: Sequence[Wrong], right: Callable[..., Any] | None
) -> Cause | None:
    """Find a cause for the failures among calls that all came back."""
    failed = [trial for trial in trials if not trial.passed]
    if all(trial.got is None for trial in trials):
        return Cause("no-return", NO_RETURN, complete=True)
    for label, behaviour, hint in wrong:
        if _explains(lambda trial, act=behaviour: act(*trial.call.arguments), trials):
            return Cause(label, hint, complete=True)
    # A check's own `right` may never end on arguments that it was not written for.
    with contextlib.suppress(TimeLimit), time_limit(2):
        if len(failed) >= _ENOUGH and (cause := _general_cause(trials, failed, right)):
            return cause
        if len(failed) >= _ENOUGH and (cause := _known_and_general(trials, wrong)):
            return cause
    if len(failed) >= _ENOUGH and (cause := _too_few_or_many(failed)):
        return cause
    if all(outline(trial.got) != outline(trial.expected) for trial in failed):
        return Cause(*wrong_kind(failed[0].got, failed[0].expected))
    return _repeats(trials, failed) or _wrong_places(failed) or _leaning(trials, failed)


def _general_cause(
    trials: Sequence[Trial], failed: Sequence[Trial], right: Callable[..., Any] | None
) -> Cause | None:
    about_results = [*general_mistakes.rearranged(), *general_mistakes.recalculated(failed)]
    about_arguments = general_mistakes.misread(trials, right) if right else ()
    for label, behaviour, words in itertools.chain(
        general_mistakes.unmoved(failed), about_results, about_arguments
    ):
        if _explains(behaviour, trials):
            return Cause(label, f"On every input tried, your result {words}.", always=True)
    if all(trial.expected in (0, 1) and trial.got in (0, 1) for trial in trials):
        said = {show(trial.got) for trial in failed}  # any wrong yes or no is "the opposite"
        told = f"Your result is sometimes {min(said)} when it should not be, but never the reverse."
        return Cause("wrong-value", told) if len(said) == 1 else None
    for label, behaviour, words in about_results:
        if _explains(behaviour, failed):
            return Cause(label, f"Whenever it is wrong, your result {words}.")
    return None


def _known_and_general(trials: Sequence[Trial], wrong: Sequence[Wrong]) -> Cause | None:
    """Find two mistakes at once: a known one, and on top of it a general one."""
    for label, behaviour, hint in wrong[:_MOST_PAIRED]:
        try:
            with np.errstate(all="ignore"):
                mistaken = [
                    t._replace(expected=as_data(behaviour(*t.call.arguments))) for t in trials
                ]
        except Exception:  # this mistake could not have returned at all
            continue
        mistaken = [t._replace(passed=same(t.got, t.expected, t.tolerance)) for t in mistaken]
        failed = [trial for trial in mistaken if not trial.passed]
        # Results that are few and plain, such as yes and no, fit two general_mistakes by luck.
        if len({show(trial.got) for trial in failed}) < 2 * _ENOUGH:
            continue
        for other, behaviour, words in (
            *general_mistakes.rearranged(),
            *general_mistakes.recalculated(failed),
        ):
            if other in _ON_TOP and _explains(behaviour, mistaken):
                told = f"There are two mistakes. (1) {hint} (2) Besides that, your result {words}."
                return Cause(f"{label}+{other}", told, complete=True)
    return None


def _explains(behaviour: Callable[..., Any], trials: Sequence[Trial]) -> bool:
    """A behaviour may break down on a few odd inputs, but it must get none wrong."""
    told = 0
    with np.errstate(all="ignore"):
        for trial in trials:
            try:
                value = behaviour(trial)
            except Exception:
                if not trial.passed:
                    return False
                continue
            if not same(trial.got, value, trial.tolerance):
                return False
            told += 1
    return 2 * told > len(trials)


def _too_few_or_many(failed: Sequence[Trial]) -> Cause | None:
    """Say so if wrong lists only ever lack items, or only ever have more."""
    if not all(isinstance(t.got, list) and isinstance(t.expected, list) for t in failed):
        return None
    pairs = [(Counter(map(show, t.got)), Counter(map(show, t.expected))) for t in failed]
    if all(got < expected for got, expected in pairs):
        return Cause("wrong-shape", "Your result holds nothing wrong, but some items are missing.")
    if all(got > expected for got, expected in pairs):
        return Cause("wrong-shape", "Your result holds all that it should, but also more items.")
    return None


def _repeats(trials: Sequence[Trial], failed: Sequence[Trial]) -> Cause | None:
    """Say so if right results, such as tours or positions, repeat nothing and wrong ones do."""

    def repeats(row: Any) -> bool:
        return isinstance(row, list) and len(set(map(repr, row))) < len(row)

    if len(failed) < _ENOUGH or any(repeats(trial.expected) for trial in trials):
        return None
    told = "Whenever your result is wrong, it holds the same item twice. A right one never does."
    return Cause("repeated-item", told) if all(repeats(trial.got) for trial in failed) else None


def _wrong_places(failed: Sequence[Trial]) -> Cause | None:
    """Say which items of a row are wrong, if they are always the same ones."""
    rows = [t for t in failed if isinstance(t.got, list) and isinstance(t.expected, list)]
    if len(rows) < max(len(failed), _ENOUGH) or any(len(t.got) != len(t.expected) for t in rows):
        return None
    if all(sorted(map(repr, t.got)) == sorted(map(repr, t.expected)) for t in rows):
        return Cause("wrong-order", "Your result has the right items, but in another order.")
    parts = {
        "Only the first item of your result is ever wrong.": slice(1, None),
        "Only the last item of your result is ever wrong.": slice(-1),
        "The first item of your result is always right: the trouble starts after it.": slice(1),
    }
    shares = [np.mean(list(map(same, t.got, t.expected))) for t in rows if len(t.got) > 1]
    # Where most items are right anyway, the first or the last can be right by luck.
    telling = len(shares) >= 2 * _ENOUGH and np.prod(shares) < 0.02
    for words, rest in parts.items():
        if telling and all(same(t.got[rest], t.expected[rest], t.tolerance) for t in rows):
            return Cause("wrong-value", words)
    return None


def _leaning(trials: Sequence[Trial], failed: Sequence[Trial]) -> Cause | None:
    """Say so if the wrong numbers all err on the same side."""
    pairs = general_mistakes.wrong_numbers(failed)
    sides = {got > expected for got, expected in pairs}
    if len(sides) != 1 or len(failed) < 3 * _ENOUGH:
        return None
    rights = (as_numbers(trial.expected) for trial in trials)
    if np.isin(pairs, (0, 1)).all() and all(
        np.isin(r, (0, 1)).all() for r in rights if r is not None
    ):
        told = "Your result sometimes has a {:g} where a {:g} belongs, but never the reverse."
        return Cause("wrong-value", told.format(*pairs[0]))
    side = "large" if sides.pop() else "small"
    return Cause("wrong-value", f"Whenever a number in your result is wrong, it is too {side}.")


def wrong_kind(got: Any, expected: Any) -> tuple[str, str]:
    """Give a label and a hint for a result that is not of the kind or the size asked for."""
    if got is None:
        return "no-return", (
            "Here your function gives back None: it ends without a `return`, or returns a variable"
            " that is still None."
        )
    return "wrong-shape", _first_difference("your result", got, expected)


def _first_difference(what: str, got: Any, expected: Any) -> str:
    """Go down into lists of the right length, so that only the part that differs is described."""
    if isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected):
        for at, (item, right) in enumerate(zip(got, expected, strict=True)):
            if outline(item) != outline(right):
                return _first_difference(f"item {at} of {what}", item, right)
    told = f"{what} is {outline(got)}, but it should be {outline(expected)}."
    if _holds_a_piece(got, expected):
        told += (
            " A whole list has gone in as one item, as with `append` or `insert`. Join lists with"
            " `+` or `extend`."
        )
    elif _is_doubled(got, expected):
        told += " It holds the same items twice over: `2 * row` and `row + row` repeat a list."
    return told[0].upper() + told[1:]


def _is_doubled(got: Any, expected: Any) -> bool:
    rows = isinstance(got, list) and isinstance(expected, list) and len(expected) > 1
    return rows and got == 2 * got[: len(expected)]


def _holds_a_piece(got: Any, expected: Any) -> bool:
    """Say whether a row of numbers and lists would be of the right size if it were flat."""
    if not isinstance(got, list) or {isinstance(item, list) for item in got} != {True, False}:
        return False
    flat = [each for item in got for each in (item if isinstance(item, list) else [item])]
    return outline(flat) == outline(expected)
