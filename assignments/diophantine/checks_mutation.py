"""Checks of the two mutations, judged by what they do over many calls."""

import numpy as np

from labkit.grading.authoring import (
    RNG,
    Call,
    Student,
    expect_given_rng,
    expect_numbers,
    expect_unchanged,
    often_enough,
    plausible,
    show,
)

from .checks_operators import percentages

_WIDE = 1_000_000
_MIDDLE = _WIDE // 2


def _mutants(
    student: Student, name: str, genes: list[int], bounds: list[int], rate: float, times: int
) -> tuple[list[Call], np.ndarray]:
    calls = student.sample(name, genes, bounds, rate, RNG, times=times)
    expect_unchanged(calls)
    mutants = expect_numbers(calls, (len(genes),), f"{len(genes)} whole numbers", whole=True)
    expected = f"genes from 1 up to the bounds {show(bounds)}"
    if (low := mutants.min(axis=1) < 1).any():
        hint = "Genes must stay positive: 0 and below are not allowed."
        raise calls[low.argmax()].mistake("gene-below-one", hint, expected)
    if (high := (mutants > bounds).any(axis=1)).any():
        hint = "Each gene has its own bound, and may reach it but not pass it."
        raise calls[high.argmax()].mistake("gene-above-bound", hint, expected)
    return calls, mutants


def _expect_positions_not_values(student: Student, name: str) -> None:
    """Every gene is 2, so code that takes a value for a position only ever finds one of them."""
    hint = "Is a gene's value being used as its position? `enumerate` gives you both."
    genes, bounds = [2, 2, 2, 2], [_WIDE, _WIDE, 9, _WIDE]
    last = student.sample(name, genes, bounds, 1.0, RNG, times=20, tolerate=True)[-1]
    if last.crash and last.crash.kind == "IndexError":
        raise last.mistake("gene-as-index", hint, got=last.crash)
    if last.crash and "for ^" in last.crash.text:
        raise last.mistake("crash", "In Python a power is `**`, not `^`.", got=last.crash)
    last.expect_no_crash()
    calls, mutants = _mutants(student, name, genes, bounds, 1.0, 100)
    changed = np.flatnonzero((mutants != 2).any(axis=0)).tolist()
    if changed in ([0], [2]) or (name == "reset" and mutants.max() in (8, 9)):
        got = f"in 100 calls the positions {changed} changed, to at most {mutants.max()}"
        raise calls[0].mistake("gene-as-index", hint, "every gene mutated within its bound", got)


def _check_mutation(student: Student, name: str) -> None:
    """What both mutations owe: the right genes change, as often as asked, within their bounds."""
    _expect_positions_not_values(student, name)
    calls, mutants = _mutants(student, name, [2, 2, 2], [3, 3, 3], 1.0, 300)
    if mutants.min() > 1 or mutants.max() < 3:
        label, hint = "range-off-by-one", "Both 1 and the bound itself must be within reach."
        if np.all(mutants == 2):
            label, hint = "no-mutation", "Nothing ever changes. Is the new value stored?"
            if np.any(_mutants(student, name, [2, 2, 2], [3, 3, 3], 0.0, 20)[1] != 2):
                label = "rate-reversed"
                hint = "A rate of 1 changes nothing, but a rate of 0 does. Turn your test round."
        elif name == "creep":
            hint += " Steps go up as well as down."
        got = f"only {show(np.unique(mutants))} in 300 calls"
        raise calls[0].mistake(label, hint, "the values 1, 2 and 3", got)
    _mutants(student, name, [1, 7], [1, 7], 1.0, 50)
    student.earned(0.3)

    for rate in (0.0, 0.3):
        calls, mutants = _mutants(student, name, [_MIDDLE] * 4, [_WIDE] * 4, rate, 1000)
        hits = mutants != _MIDDLE
        counts = [*hits.sum(axis=0), np.count_nonzero(~hits.any(axis=1))]
        if not plausible(student, counts, 1000, [rate] * 4 + [(1 - rate) ** 4]):
            raise calls[0].mistake(
                "wrong-rate",
                "`rate` is the chance for each gene on its own: decide gene by gene.",
                f"each gene changed in {rate:.0%} of calls, none of them in {(1 - rate) ** 4:.0%}",
                f"{percentages(hits.mean(axis=0))}; none in {counts[-1] / 1000:.0%}",
            )
    student.earned(0.5)


def check_reset(student: Student) -> None:
    _check_mutation(student, "reset")
    calls, mutants = _mutants(student, "reset", [5] * 4, [_WIDE] * 4, 1.0, 300)
    quarters = np.bincount((mutants.ravel() - 1) * 4 // _WIDE, minlength=4)
    if not plausible(student, quarters, mutants.size, 0.25):
        hint = "A reset forgets the old value: everything from 1 to the bound is equally likely."
        expected = "25% of the new genes in each quarter of the range"
        raise calls[0].mistake("uneven-values", hint, expected, percentages(quarters / 1200))
    expect_given_rng(student, "reset", [5] * 4, [_WIDE] * 4, 0.5, RNG)


def check_creep(student: Student) -> None:
    _check_mutation(student, "creep")
    calls, mutants = _mutants(student, "creep", [_MIDDLE] * 4, [_WIDE] * 4, 1.0, 500)
    steps = mutants[:, 0] - _MIDDLE
    # A call's four genes may share draws, so only the first of them is counted.
    sizes = np.bincount(np.digitize(abs(steps), [2, 100, 10_000]), minlength=4)
    if not often_enough(student, sizes, 500, np.array([0.4, 0.1, 0.1, 0.1])):
        hint = "Half of the steps are 1. Among the rest, tens are as likely as thousands."
        if sizes[0] and sizes[3] and sizes[1] < 5:
            hint += " Is `u` a power of the bound, and is it a new random number?"
        raise calls[0].mistake(
            "step-sizes",
            hint,
            "about 52% steps of 1, and 16% each below 100, below 10,000 and beyond",
            percentages(sizes / 500),
        )
    ups = np.count_nonzero(steps > 0)
    if not plausible(student, ups, 500, 0.5):
        hint = "A step goes up or down with equal chances."
        raise calls[0].mistake("one-direction", hint, "50% of steps up", f"{ups / 500:.0%}")
    ones = steps[abs(steps) == 1]
    if not plausible(student, np.count_nonzero(ones > 0), len(ones), 0.5):
        hint = "A step's direction depends on its size. Draw a new random number for each choice."
        got = f"{np.mean(ones > 0):.0%}"
        raise calls[0].mistake("draw-reused", hint, "50% of the steps of 1 up", got)
    expect_given_rng(student, "creep", [_MIDDLE] * 4, [_WIDE] * 4, 0.5, RNG)
