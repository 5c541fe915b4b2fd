"""Checks of the two mutations, judged by what they do over many calls."""

from statistics import NormalDist

import numpy as np

from labkit.grading.authoring import (
    RNG,
    Student,
    expect_given_rng,
    expect_numbers,
    expect_unchanged,
    fits,
    plausible,
    show,
)

_TIMES = 1000
_OWN_DRAW = "The genes change together. Each needs a random draw of its own."
#: Moves are sorted by size, in standard deviations.
_SIZES = [-np.inf, -1.8, -0.8, 0, 0.8, 1.8, np.inf]
_BELL = np.diff([NormalDist().cdf(size) for size in _SIZES])


def check_flip(student: Student) -> None:
    bits, rate = student.rng.permutation([0, 0, 0, 1, 1, 1]).tolist(), 0.25
    calls = student.sample("flip", bits, rate, RNG, times=_TIMES)
    expect_unchanged(calls)
    mutants = expect_numbers(calls, (6,), "6 bits", whole=True)
    for call, mutant in zip(calls, mutants.tolist(), strict=True):
        if not set(mutant) <= {0, 1}:
            raise call.mistake("not-bits", "A flip turns 0 into 1, and 1 into 0.", "only 0s and 1s")
    flipped = mutants != bits
    counts = flipped.sum(axis=0)
    if not plausible(student, counts, _TIMES, rate):
        label, hint = "wrong-rate", "Each bit must flip with chance `rate`."
        if not counts[2:].any() and counts.any():
            label, hint = "value-as-index", "A bit's value, 0 or 1, is being used as its position."
        elif fits(counts, _TIMES, 1 - rate):
            label, hint = (
                "rate-reversed",
                "`rate` is the chance that a bit flips, not that it stays.",
            )
        elif fits(counts, _TIMES, rate / 2):
            label = "redrawn-not-flipped"
            hint = (
                "Half of the flips are missing. A new random bit is the old one half of the time."
            )
        elif any(np.array_equal(counts > 0, np.equal(bits, bit)) for bit in (0, 1)):
            label, hint = "one-way-flip", "Flips must go both ways: 0 to 1, and 1 to 0."
        got = f"{show(counts)} flips, position by position"
        raise calls[0].mistake(label, hint, f"about {rate * _TIMES:g} in {_TIMES} calls", got)
    student.earned(0.5)
    untouched = np.sum(~flipped.any(axis=1))
    if not plausible(student, untouched, _TIMES, (1 - rate) ** 6):
        expected = f"no flip at all in about {(1 - rate) ** 6:.0%} of calls"
        raise calls[0].mistake("one-draw-for-all", _OWN_DRAW, expected, f"{untouched / _TIMES:.0%}")
    for sure_rate, result in ((0, [1, 0] * 10), (1, [0, 1] * 10)):
        call = student.call("flip", [1, 0] * 10, sure_rate, RNG)
        if call.value != result:
            raise call.mistake("wrong-rate", "Use the `rate` that is passed in.", show(result))
    expect_given_rng(student, "flip", bits, 0.5, RNG)


def _step_mistake(moves: np.ndarray, spans: np.ndarray) -> tuple[str, str]:
    """Name the cause, given moves that should have had a standard deviation of 1."""
    spread = np.nanstd(moves, axis=0)
    if np.nanmin(moves) > 0 or np.nanmax(moves) < 0:
        return "one-way-step", "Every step goes the same way. Noise must go up as often as down."
    if np.allclose(spread * spans, 1, atol=0.3):
        return "step-not-scaled", "`step` is a share of each gene's range, not a distance."
    if np.abs(np.nanmean(moves, axis=0)).max() > 3:
        return "gene-replaced", "Add the noise to the gene. Do not put it in the gene's place."
    return "wrong-step", "The noise must be normal, with `step` × the gene's range as its sigma."


def _expect_bounds_kept(student: Student) -> None:
    lows, highs = [-1.0, 5.0], [2.0, 6.0]
    calls = student.sample("nudge", [0.5, 5.5], lows, highs, 1.0, 0.8, RNG, times=300)
    mutants = expect_numbers(calls, (2,), "2 numbers")
    outside = ((mutants < lows) | (mutants > highs)).any(axis=1)
    hint = "A gene that would leave its range stops at the end of it."
    if outside.any():
        expected = f"a point from {show(lows)} to {show(highs)}"
        raise calls[outside.argmax()].mistake("out-of-range", hint, expected)
    stops = [np.isclose(mutants, ends).sum(axis=0) for ends in (lows, highs)]
    chance = NormalDist(0, 0.8).cdf(-0.5)
    if not plausible(student, stops, 300, chance):
        expected = f"each gene at each of its ends in about {chance:.0%} of calls"
        raise calls[0].mistake("not-stopped-at-end", hint, expected, f"{show(stops)} of 300")


def check_nudge(student: Student) -> None:
    point, lows, highs = [12.5, -150.25], [10.0, -200.0], [15.0, -100.0]
    rate, step, spans = 0.7, 0.02, np.subtract(highs, lows)
    trial = student.call("nudge", point, lows, highs, 1.0, step, RNG, tolerate=True)
    if trial.crash and "scale < 0" in trial.crash.text:
        hint = "Your sigma is negative. A gene's range is the distance from its low to its high."
        raise trial.mistake("negative-sigma", hint, got=trial.crash)
    calls = student.sample("nudge", point, lows, highs, rate, step, RNG, times=_TIMES)
    expect_unchanged(calls)
    moves = (expect_numbers(calls, (2,), "2 numbers") - point) / (step * spans)
    moved = np.abs(moves) > 1e-9
    if not plausible(student, moved.sum(axis=0), _TIMES, rate):
        hint = "Each gene moves with chance `rate`, and otherwise stays exactly as it is."
        got = f"{show(moved.sum(axis=0))} moves, gene by gene"
        raise calls[0].mistake(
            "wrong-rate", hint, f"about {rate * _TIMES:g} in {_TIMES} calls", got
        )
    student.earned(0.3)
    moves[~moved] = np.nan
    sizes = [np.histogram(moves[moved[:, gene], gene], _SIZES)[0] for gene in (0, 1)]
    if not plausible(student, sizes, _TIMES, rate * _BELL):
        found = (np.nanmean(moves, axis=0), np.nanstd(moves, axis=0))
        mean, sigma = (show((figure * step * spans).round(2)) for figure in found)
        expected = f"bell-shaped moves with mean 0 and sigma {show(step * spans)}"
        got = f"moves with mean {mean} and sigma {sigma}"
        raise calls[0].mistake(*_step_mistake(moves, spans), expected, got)
    pairs = [np.sum(moves.prod(axis=1) > 0), np.sum(moves.prod(axis=1) < 0)]
    if not plausible(student, pairs, _TIMES, rate**2 / 2):
        expected = f"about {rate**2 / 2 * _TIMES:.0f} calls of each kind in {_TIMES}"
        got = f"both genes moved the same way in {pairs[0]}, and opposite ways in {pairs[1]}"
        raise calls[0].mistake("one-draw-for-all", _OWN_DRAW, expected, got)
    student.earned(0.6)
    _expect_bounds_kept(student)
    expect_given_rng(student, "nudge", point, lows, highs, rate, step, RNG)
