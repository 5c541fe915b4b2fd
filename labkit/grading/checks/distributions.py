"""Judge a random function on the whole distribution that its task specifies."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from labkit.grading.checks.calls import Backend, Call, Wrong, repeated
from labkit.grading.checks.chance import RISK
from labkit.grading.checks.deviations import Words, deviation
from labkit.grading.checks.expectations import expect_numbers, expect_unchanged
from labkit.grading.checks.laws import Law, Outcome
from labkit.grading.checks.student import Student
from labkit.grading.checks.values import as_numbers, same

#: A mistake is named only if its own law would give such samples at least this often.
_BELIEVABLE = 1e-2
Sample = Sequence[Call]


def expect_chances(
    student: Student,
    samples: Sequence[Sample],
    law: Callable[..., Law],
    hint: str,
    wrong: Sequence[Wrong] = (),
    *,
    read: Callable[..., Any] | None = None,
    also: Sequence[Callable[..., Law]] = (),
    what: str = "the value",
    place: str = "position",
    names: Mapping[Any, str] | None = None,
) -> None:
    """Expect each sample, from `student.sample`, to follow `law(*its arguments)`.

    Places are compared alone, in pairs, by how many share a value, and as whole outcomes.
    `read(values, *arguments)` may turn the results, an array with a row for each call, into
    outcomes: a cut, say, or a step's size. `also` lists other laws that the text allows, and
    the behaviours in `wrong` give laws too. A cause is named only if it fits every sample.
    `what`, `place` and `names` are the words for an outcome, for its places and for its values.
    """
    student.risk += RISK
    outcomes = [_outcomes(sample, law, read) for sample in samples]
    cases = [sample[0].arguments for sample in samples]

    def surprises(make: Callable[..., Law]) -> Iterator[float]:
        for case, rows in zip(cases, outcomes, strict=True):
            yield make(*case).surprise(rows) - math.log(len(cases))

    def misfit(make: Callable[..., Law], limit: float) -> float:
        worst = -math.inf
        for found in surprises(make):
            if (worst := max(worst, found)) > -math.log(limit):
                return math.inf
        return worst

    if any(misfit(make, RISK) < math.inf for make in (law, *also)):
        return
    nearest = min((law, *also), key=lambda make: sum(min(s, 1e6) for s in surprises(make)))
    at = next(at for at, found in enumerate(surprises(nearest)) if found > -math.log(RISK))
    words = Words(what, place, names or {})
    seen = deviation(nearest(*cases[at]), outcomes[at], words)
    label, told = seen.label, f"{seen.hint} {hint}"
    if cases[at] and all(same(call.value, cases[at][0]) for call in samples[at]):
        told = f"On this input, {samples[at][0].parameter(0)} always comes back unchanged. {hint}"
    for candidates in wrong, list(_general_mistakes(nearest, words, hint)):
        fitting: list[tuple[float, int, Wrong]] = []
        for known in candidates:
            try:
                with np.errstate(all="ignore"):
                    fitting.append((misfit(known.behaviour, _BELIEVABLE), len(fitting), known))
            except (ArithmeticError, LookupError, TypeError, ValueError):
                continue  # this mistake could not have returned at all
        if fitting and min(fitting)[0] < math.inf:
            label, _, told = min(fitting)[2]
            break
    one_row_a_call = len(outcomes[at]) == len(samples[at])
    call = samples[at][seen.row if one_row_a_call else 0]
    mistake = call.mistake(label, told, seen.expected, seen.got, seen.picture)
    mistake.explained = any(told == known.hint for known in wrong)
    mistake.retest = partial(_may_follow, samples[at], (law, *also), read)
    raise mistake


def _may_follow(
    sample: Sample,
    laws: Sequence[Callable[..., Law]],
    read: Callable[..., Any] | None,
    backend: Backend,
) -> bool:
    """Repeat a few calls of a sample, then more, and then all of them."""
    for count in 8, 80, len(sample):
        rows = _outcomes(repeated(sample[:count], backend), laws[0], read)
        if min(law(*sample[0].arguments).surprise(rows) for law in laws) > -math.log(RISK):
            return False
    return True


def _expect_one_length(sample: Sample, places: int | None) -> None:
    """Refuse rows of several lengths. `places` is the right length, where the law tells it."""
    rows = [call for call in sample if isinstance(call.value, list)]
    lengths = Counter(len(call.value) for call in rows)
    if len(lengths) > 1:
        usual = places or lengths.most_common(1)[0][0]
        hint = (
            f"The length of your result changes with the random draws, from {min(lengths)} to"
            f" {max(lengths)}. Look for a draw after which an item is left out, or added twice."
        )
        odd = next(call for call in rows if len(call.value) != usual)
        expected = f"{places} numbers" if places else "a result of the same length"
        raise odd.mistake("wrong-length", hint, f"{expected} in every call")


def _outcomes(
    sample: Sample, law: Callable[..., Law], read: Callable[..., Any] | None
) -> np.ndarray:
    expect_unchanged(sample)
    values = as_numbers([call.value for call in sample])
    if values is None:
        usual = as_numbers(sample[0].value)
        flat = not read and usual is not None and usual.ndim == 1
        _expect_one_length(sample, len(law(*sample[0].arguments).alone) if flat else None)
        shape = () if usual is None else usual.shape
        values = expect_numbers(sample, shape, "numbers, in the same form in every call")
    rows = np.asarray(read(values, *sample[0].arguments) if read else values)
    return rows.reshape(len(rows), -1)


def _general_mistakes(law: Callable[..., Law], words: Words, hint: str) -> Iterator[Wrong]:
    """Mistakes that any law of plain numbers is open to."""
    if words.names:
        return

    def moved(step: int) -> Callable[[Mapping[Outcome, float]], Any]:
        return lambda block: {tuple(v + step for v in row): p for row, p in block.items()}

    def without(end: Callable[..., float]) -> Callable[[Mapping[Outcome, float]], Any]:
        def change(block: Mapping[Outcome, float]) -> Any:
            lost = end(value for row in block for value in row)
            return {row: p for row, p in block.items() if lost not in row} or block

        return change

    upper = "`rng.integers` and `range` leave out their upper end."
    what = words.what.capitalize()
    changes = [
        ("off-by-one", moved(1), f"The chances are right, but {words.what} is always 1 too large."),
        (
            "off-by-one",
            moved(-1),
            f"The chances are right, but {words.what} is always 1 too small.",
        ),
        ("range-off-by-one", without(max), f"{what} never reaches the top of its range. {upper}"),
        ("range-off-by-one", without(min), f"{what} never reaches the bottom of its range."),
        (
            "all-equally-likely",
            lambda block: dict.fromkeys(block, 1),
            f"All the outcomes are equally likely, and they should not be. {hint}",
        ),
    ]
    for label, change, told in changes:
        yield Wrong(label, lambda *case, change=change: law(*case).changed(change), told)
