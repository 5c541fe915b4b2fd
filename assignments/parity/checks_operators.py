"""Checks of the per-segment operators, judged by what they do over many calls."""

import numpy as np

from labkit import ga
from labkit.grading.authoring import (
    RNG,
    Call,
    Student,
    expect_given_rng,
    expect_numbers,
    expect_unchanged,
    fits,
    plausible,
    show,
)

_TIMES = 600
_SEGMENTS = 3


def _in_segments(bits: np.ndarray) -> str:
    return " ".join(ga.as_text(bits).split())


def _refuse(calls: list[Call], faulty: np.ndarray, label: str, hint: str, expected: str) -> None:
    """Fail on the first call for which anything in `faulty` is true."""
    rows = faulty.reshape(len(calls), -1).any(axis=1)
    if rows.any():
        raise calls[rows.argmax()].mistake(label, hint, expected)


def _bit_rows(calls: list[Call], shape: tuple[int, ...], width: int, expected: str) -> np.ndarray:
    """What the calls returned, with each chromosome folded into its segments."""
    expect_unchanged(calls)
    values = expect_numbers(calls, shape, expected)
    if len(shape) == 2:
        hint = "Crossover does not average or blend: each bit is copied from one parent."
        _refuse(calls, (values > 0) & (values < 1), "averaging", hint, expected)
    _refuse(calls, ~np.isin(values, (0, 1)), "not-bits", "Every gene must be 0 or 1.", expected)
    return values.astype(int).reshape(*values.shape[:-1], -1, width)


def _expect_no_bits_lost_or_added(calls: list[Call], length: int, expected: str) -> None:
    hint = (
        "Each child must be one flat row, as long as a parent. Check where your slices start and "
        "end: a position in a segment is not yet a position in the chromosome."
    )
    for call in calls:
        pair = call.value if isinstance(call.value, list) and len(call.value) == 2 else []
        if any(isinstance(child, list) and len(child) != length for child in pair):
            raise call.mistake("wrong-length", hint, expected)


def _cuts(student: Student, mother: list[int], width: int) -> tuple[list[Call], np.ndarray]:
    """Cross parents that differ in every bit, and find the cut in each segment of each call."""
    father = [1 - bit for bit in mother]
    calls = student.sample("cross_segments", mother, father, width, RNG, times=_TIMES)
    two = f"two children of {len(mother)} bits"
    _expect_no_bits_lost_or_added(calls, len(mother), two)
    children = _bit_rows(calls, (2, len(mother)), width, two)
    expected = f"one cut inside each segment of {width} bits"
    hint = "The second child gets exactly the bits that the first did not."
    _refuse(calls, children[:, 0] == children[:, 1], "same-children", hint, expected)

    from_mother = children[:, 0] == np.reshape(mother, (-1, width))
    changes = np.diff(from_mother, axis=-1)
    if changes.sum(axis=(1, 2)).max() <= 1:
        hint = "That is one cut for the whole chromosome. Every segment needs a cut of its own."
        raise calls[0].mistake("whole-chromosome", hint, expected)
    hint = "Cut each segment once, and swap its tails. Every bit keeps its position."
    _refuse(calls, changes.sum(axis=-1) > 1, "several-cuts", hint, expected)
    hint = "A cut at the edge of a segment only copies a weight. Cut between two of its bits."
    _refuse(calls, ~changes.any(axis=-1), "cut-at-end", hint, expected)
    hint = "Each segment starts afresh: a child takes every head from the same parent."
    heads = from_mother[..., 0]
    _refuse(calls, heads != heads[:, :1], "heads-alternate", hint, expected)
    return calls, changes.argmax(axis=-1)


def _expect_fair_cuts(student: Student, call: Call, cuts: np.ndarray, gaps: int) -> None:
    counts = np.array([np.bincount(column, minlength=gaps) for column in cuts.T])
    if not plausible(student, counts, _TIMES, 1 / gaps):
        label, hint = "uneven-cuts", "Every gap inside a segment must be equally likely."
        if np.ptp(cuts) == 0:
            label, hint = "fixed-cut", "Draw each cut from `rng`."
        elif not counts.sum(axis=0).all():
            label = "range-off-by-one"
            hint = "One gap is never cut. `rng.integers` leaves out its upper end."
        got = f"{show(counts.sum(axis=0))} cuts, gap by gap"
        raise call.mistake(label, hint, f"about as many in each of the {gaps} gaps", got)
    alike = np.sum(cuts[:, 0] == cuts[:, 1])
    if not plausible(student, alike, _TIMES, 1 / gaps):
        hint = "The segments are all cut at the same place. Draw a new cut for each."
        got = f"the first two cuts agree in {alike / _TIMES:.0%} of calls"
        raise call.mistake("one-draw-for-all", hint, f"about {1 / gaps:.0%}", got)


def check_cross_segments(student: Student) -> None:
    calls, cuts = _cuts(student, [1] * 4 * _SEGMENTS, 4)
    student.earned(0.4)
    _expect_fair_cuts(student, calls[0], cuts, 3)
    student.earned(0.6)
    calls, cuts = _cuts(student, student.rng.permutation([0, 1] * 6).tolist(), 6)
    _expect_fair_cuts(student, calls[0], cuts, 5)
    twin = student.rng.integers(0, 2, 16).tolist()
    call = student.call("cross_segments", twin, twin, 8, RNG)
    if call.value != [twin, twin]:
        hint = "Every bit of a child comes from the same position in one of its parents."
        raise call.mistake("genes-moved", hint, "two copies of these equal parents")
    student.earned(0.8)
    expect_given_rng(student, "cross_segments", [1] * 12, [0] * 12, 4, RNG)


def _flip_mistake(flips: np.ndarray, bits: np.ndarray, rate: float) -> tuple[str, str]:
    """Name the cause of wrong numbers of flips, given as `flips[segment, position]`."""
    each = 1 / bits.shape[1]
    causes = {
        "wrong-segment": (
            flips[0].any() and not flips[1:].any(),
            "Only the first segment ever changes. A position in a segment is not yet a position "
            "in the chromosome.",
        ),
        "one-way-flip": (
            any(np.array_equal(flips > 0, bits == bit) for bit in (0, 1)),
            "Flips must go both ways: 0 to 1, and 1 to 0.",
        ),
        "range-off-by-one": (
            flips.any() and not (flips[:, 0].any() and flips[:, -1].any()),
            "A bit at one end of each segment never flips. The sign and the last bit count too.",
        ),
        "stops-early": (
            fits(flips, 2 * _TIMES, rate * each * (1 - rate) ** np.arange(len(flips))[:, None]),
            "After one flip, the later segments get no turn. Does your loop end too soon?",
        ),
        "rate-reversed": (
            fits(flips, 2 * _TIMES, (1 - rate) * each),
            "`rate` is the chance that a segment changes, not that it stays.",
        ),
        "redrawn-not-flipped": (
            fits(flips, 2 * _TIMES, rate / 2 * each),
            "Half of the flips are missing. A new random bit is the old one half of the time.",
        ),
    }
    for label, (found, hint) in causes.items():
        if found:
            return label, hint
    return "wrong-rate", "Each segment has a bit flipped with chance `rate`. Any bit is as likely."


def _flipped(
    student: Student, bits: np.ndarray, rate: float, times: int
) -> tuple[Call, np.ndarray]:
    width = bits.shape[1]
    calls = student.sample("mutate_segments", bits.ravel().tolist(), width, rate, RNG, times=times)
    flipped = _bit_rows(calls, (bits.size,), width, f"{bits.size} bits") != bits
    # Flips that all pile up in the first segment have another cause.
    if flipped[:, 1:].any():
        hint = "`rate` is a chance for each segment, not for each bit. Flip one bit of it at most."
        expected = f"at most one flip in each segment of {_in_segments(bits)}"
        _refuse(calls, flipped.sum(axis=-1) > 1, "rate-per-bit", hint, expected)
    return calls[0], flipped


def check_mutate_segments(student: Student) -> None:
    bits, rate = student.rng.permuted([[0, 0, 1, 1]] * _SEGMENTS, axis=1), 0.8
    times, width = 2 * _TIMES, 4
    call, flipped = _flipped(student, bits, rate, times)
    flips = flipped.sum(axis=0)
    if not plausible(student, flips, times, rate / width):
        expected = f"each bit flipped about {times * rate / width:.0f} times in {times} calls"
        raise call.mistake(*_flip_mistake(flips, bits, rate), expected, show(flips))
    student.earned(0.5)
    both = flipped[:, :2].any(axis=-1).all(axis=-1).sum()
    same_bit = flipped[:, :2].all(axis=1).sum()
    if not plausible(student, [both, same_bit], times, [rate**2, rate**2 / width]):
        hint = "The segments change together. Each needs its own draws: whether, and which bit."
        told = "the first two segments both change in {:.0%} of calls, at the same bit in {:.0%}"
        expected = told.format(rate**2, rate**2 / width)
        got = told.format(both / times, same_bit / times)
        raise call.mistake("one-draw-for-all", hint, expected, got)
    student.earned(0.7)
    for sure_rate in (0, 1):
        call, flipped = _flipped(student, student.rng.integers(0, 2, (2, 7)), sure_rate, 150)
        student.risk += 14 * (6 / 7) ** 150 * sure_rate
        if np.any(flipped.sum(axis=-1) != sure_rate) or flipped.any(axis=0).all() != sure_rate:
            hint = "Use the `width` and the `rate` that are passed in."
            expected = "any one bit of each segment flipped" if sure_rate else "no change"
            raise call.mistake("fixed-setting", hint, expected)
    expect_given_rng(student, "mutate_segments", [0] * 12, 4, 0.5, RNG)
