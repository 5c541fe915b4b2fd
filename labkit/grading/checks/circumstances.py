"""Say what the inputs on which an answer fails have in common, such as a tie or a zero."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from labkit.grading.checks.calls import Trial
from labkit.grading.checks.values import as_numbers, same

#: Failures that would share a feature more often than this by luck say nothing.
_BY_LUCK = 1e-3
_RARE_ENOUGH = 0.7
_LENGTH = "the length of"

_OF_NUMBERS: dict[str, Callable[[np.ndarray], Any]] = {
    "{} holds only whole numbers (`int`)": lambda a: a.dtype.kind in "iu",
    "{} holds fractions": lambda a: (a != np.floor(a + 0.0)).any(),
    "{} holds infinity": lambda a: np.isinf(a).any(),
    "{} holds a negative number": lambda a: (a < 0).any(),
    "{} holds a 0": lambda a: (a == 0).any(),
    "{} starts with 0": lambda a: a.flat[0] == 0,
    "{} starts with 1": lambda a: a.flat[0] == 1,
    "{} ends with 1": lambda a: a.flat[-1] == 1,
    "{} holds more than one 1": lambda a: (a == 1).sum() > 1 and np.isin(a, (0, 1)).all(),
    "{} holds two equal items": lambda a: len(np.unique(a, axis=0)) < len(a),
    "the largest number in {} is tied": lambda a: (a == a.max()).sum() > 1,
    "the smallest number in {} is tied": lambda a: (a == a.min()).sum() > 1,
    "all the numbers in {} are equal": lambda a: a.min() == a.max(),
    "a column of {} holds only equal numbers": lambda a: (
        a.ndim == 2 and len(a) > 1 and (a == a[0]).all(axis=0).any()
    ),
    "{} is not in rising order": lambda a: (
        (np.diff(a.ravel().astype(float)) < 0).any() and not np.isin(a, (0, 1)).all()
    ),
    "{} has an odd length": lambda a: len(a) % 2,
    "{} has an even length": lambda a: len(a) % 2 == 0,
    "{} is not square": lambda a: a.ndim > 1 and a.shape[-1] != a.shape[-2],
}
_OF_ONE_NUMBER: dict[str, Callable[[Any], Any]] = {
    "{} is True": lambda x: x is True,
    "{} is False": lambda x: x is False,
    "{} is 0": lambda x: x == 0 and x is not False,
    "{} is negative": lambda x: x < 0,
    "{} is not a whole number": lambda x: x % 1 != 0,
}


def only_when(trials: Sequence[Trial], fails: Callable[[Trial], bool]) -> str:
    """Return a sentence on what marks out the trials that fail, or "" if nothing clearly does."""
    failed = np.array([fails(trial) for trial in trials])
    found: list[tuple[int, int, str]] = []
    for words, has in _features(trials, failed):
        present = np.array(has, dtype=bool)
        telling = present.mean() ** failed.sum() < _BY_LUCK or (
            failed.sum() >= 2 and (~failed).sum() >= 8 and np.array_equal(present, failed)
        )
        # What nearly all inputs have marks out nothing, unless the others are square.
        telling &= present.mean() <= _RARE_ENOUGH or bool(re.search("not square|differs", words))
        if telling and present[failed].all() and failed[present].mean() >= 0.5:
            found.append((present.sum(), len(found), words))
    if not found:
        return ""
    return f"Of the {len(trials)} inputs tried, it goes wrong only where {min(found)[2]}."


def _features(trials: Sequence[Trial], failed: np.ndarray) -> Iterator[tuple[str, list[Any]]]:
    """Yield the words for each feature, and whether each trial has it."""
    count = min(len(trial.call.arguments) for trial in trials)
    sizes = {}
    for at in range(count):
        name, given = trials[0].call.parameter(at), [t.call.arguments[at] for t in trials]
        arrays = [as_numbers(value) for value in given]
        if all(isinstance(value, (int, float)) for value in given):
            sizes[name] = given
            for words, has in _OF_ONE_NUMBER.items():
                yield words.format(name), [has(value) for value in given]
        elif all(array is not None and array.ndim and array.size for array in arrays):
            sizes[f"{_LENGTH} {name}"] = [len(value) for value in given]
            for words, has in _OF_NUMBERS.items():
                yield words.format(name), [has(array) for array in arrays if array is not None]
            kept = [same(trial.expected, trial.call.arguments[at]) for trial in trials]
            yield f"{name} should come back as it is", kept
    if all(isinstance(trial.expected, (int, float)) for trial in trials):
        for words, has in _OF_ONE_NUMBER.items():
            yield words.format("the right result"), [has(trial.expected) for trial in trials]
    if any(isinstance(trial.expected, str) for trial in trials):
        kinds = [repr(t.expected) if isinstance(t.expected, str) else "a number" for t in trials]
        for kind in dict.fromkeys(kinds):
            yield f"the right result is {kind}", [kind == other for other in kinds]
    for name, values in sizes.items():
        yield from _thresholds(name, np.array(values), failed)
    for (name, values), (other, others) in itertools.combinations(sizes.items(), 2):
        if name.startswith(_LENGTH) or other.startswith(_LENGTH):
            yield f"{name} differs from {other}", np.not_equal(values, others).tolist()


def _thresholds(name: str, values: np.ndarray, failed: np.ndarray) -> Iterator[tuple[str, Any]]:
    bad, good = values[failed], values[~failed]
    if bad.size and good.size:
        yield f"{name} is {bad[0]:g}", values == bad[0]
        if bad.min() > 3:  # nearly any answer is right on the very smallest inputs
            yield f"{name} is {bad.min():g} or more", values >= bad.min()
        yield f"{name} is {bad.max():g} or less", values <= bad.max()
