"""Checks of selection and crossover, judged by what they do over many calls."""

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
)

_MANUALS_ERRORS = [84, 24, 26, 133, 28]
_PICKS = 3000


def percentages(shares: np.ndarray) -> str:
    return ", ".join(f"{share:.0%}" for share in shares)


def _picks(student: Student, name: str, errors: list[int]) -> tuple[Call, np.ndarray]:
    """Count how often each individual is picked."""
    calls = student.sample(name, errors, 30, RNG, times=_PICKS // 30)
    expect_unchanged(calls)
    expected = f"30 positions, each from 0 to {len(errors) - 1}"
    for call in calls:
        if isinstance(call.value, list) and len(call.value) != 30:
            hint = "Each of the `count` picks must add exactly one position: no more, and no fewer."
            if name == "roulette":
                hint += " Does the search of the slices stop at the winner, and always find one?"
            raise call.mistake("wrong-count", hint, expected, f"a list of {len(call.value)}")
    picks = expect_numbers(calls, (30,), expected, whole=True)
    for call, row in zip(calls, picks, strict=True):
        if row.min() < 0 or row.max() >= len(errors):
            hint = "Return positions in `errors`, counted from 0, not the errors themselves."
            raise call.mistake("not-a-position", hint, expected)
    if np.all(picks == picks[:, :1]) and np.ptp(picks) > 0:
        hint = "Every pick in a call is the same. Draw afresh for each parent."
        raise calls[0].mistake("one-draw-for-all", hint, "a mix of positions")
    return calls[0], np.bincount(picks.ravel(), minlength=len(errors))


def _wrong_chances(
    call: Call, counts: np.ndarray, right: np.ndarray, causes: list[tuple[str, bool, str]]
) -> Exception:
    """Name the first cause that explains the counts. The last one is the fallback."""
    best = int(np.argmin(call.arguments[0]))
    common = [
        ("always-the-best", counts[best] == _PICKS, "Weak individuals need a chance too."),
        ("errors-ignored", fits(counts, _PICKS, 1 / len(counts)), "The errors play no part."),
    ]
    label, _, hint = next(cause for cause in [*common, *causes] if cause[1])
    got = f"{percentages(counts / _PICKS)} of {_PICKS} picks"
    return call.mistake(label, hint, f"shares near {percentages(right)}", got)


def _expect_any_count(student: Student, name: str) -> None:
    for errors, count in (([5, 9], 1), ([3, 3, 3], 7)):
        calls = student.sample(name, errors, count, RNG, times=3)
        expect_numbers(calls, (count,), f"a list of `count` positions, here {count}", whole=True)


def check_roulette(student: Student) -> None:
    wheel = ga.Roulette().chances
    for errors in (_MANUALS_ERRORS, student.rng.permutation([1, 2, 10, 100]).tolist()):
        call, counts = _picks(student, "roulette", errors)
        sizes = np.array(errors)
        chances = wheel(1 / sizes)
        if plausible(student, counts, _PICKS, chances):
            continue
        lands_on_an_end = max((counts / _PICKS - chances)[[0, -1]]) > 0.3
        edges = np.minimum(chances.cumsum(), 1)
        respun = edges * np.cumprod([1, *(1 - edges[:-1])])
        causes = [
            (
                "spin-for-each-slice",
                fits(counts, _PICKS, respun),
                "You spin again for every slice. Spin once, then look for that one spin's slice.",
            ),
            (
                "roulette-by-error",
                fits(counts, _PICKS, wheel(sizes)),
                "Your wheel favours the worst. A smaller error must get a larger slice.",
            ),
            (
                "range-off-by-one",
                any(fits(counts, _PICKS, np.roll(chances, shift)) for shift in (1, -1)),
                "The slices are right, but each spin names the neighbour of its slice.",
            ),
            (
                "spin-misses-wheel",
                lands_on_an_end,
                "Too many spins end at one end of the wheel. Do the spins and the slices cover "
                "the same range? Add up your slices and compare.",
            ),
            ("wrong-chances", True, "Each slice must be in proportion to 1 / error."),
        ]
        raise _wrong_chances(call, counts, chances, causes)
    student.earned(0.6)
    _expect_any_count(student, "roulette")
    expect_given_rng(student, "roulette", _MANUALS_ERRORS, 10, RNG)


def check_tournament(student: Student) -> None:
    errors = student.rng.permutation([2, 3, 40, 41, 900]).tolist()
    call, counts = _picks(student, "tournament", errors)
    chances = ga.Tournament(2).chances(errors, goal="min")
    # Entrants may also be drawn so that nobody meets itself.
    beaten = (np.array(errors)[:, None] < errors).sum(axis=1)
    if not (plausible(student, counts, _PICKS, chances) or fits(counts, _PICKS, beaten / 10)):
        worst_wins = ga.Tournament(2).chances(errors, goal="max")
        causes = [
            (
                "worst-wins",
                fits(counts, _PICKS, worst_wins) or fits(counts, _PICKS, (4 - beaten) / 10),
                "Your tournaments are won by the larger error. Here smaller is better.",
            ),
            (
                "positions-compared",
                any(
                    fits(counts, _PICKS, ga.Tournament(2).chances(np.arange(5), goal=goal))
                    for goal in ("min", "max")
                ),
                "You compare the two entrants' positions. Compare the errors at those positions.",
            ),
            (
                "range-off-by-one",
                counts[0] == 0 or counts[-1] == 0,
                "One end of the population never enters. `rng.integers` leaves out its upper end.",
            ),
            ("wrong-chances", True, "Draw two entrants for each parent; the smaller error wins."),
        ]
        raise _wrong_chances(call, counts, chances, causes)
    student.earned(0.6)
    _expect_any_count(student, "tournament")
    expect_given_rng(student, "tournament", errors, 10, RNG)


def _cut_of(call: Call, children: np.ndarray, parents: np.ndarray) -> int:
    """Find where the parents were cut, or say why these are not the children of one cut."""
    expected = "one parent's head with the other's tail, and the other way round"
    from_mother = children == parents[0]
    if not np.all(from_mother | (children == parents[1])):
        if np.all((children >= parents.min(axis=0)) & (children <= parents.max(axis=0))):
            hint = "Crossover does not average or blend: each gene is copied from one parent."
            raise call.mistake("averaging", hint, expected)
        raise call.mistake("genes-moved", "Each gene keeps its value and its position.", expected)
    if np.any(from_mother[0] == from_mother[1]):
        hint = "The second child gets exactly the genes that the first did not."
        raise call.mistake("same-children", hint, expected)
    cuts = np.flatnonzero(from_mother[0, 1:] != from_mother[0, :-1]) + 1
    if len(cuts) == 0:
        hint = "A cut before the first gene or after the last only copies the parents."
        raise call.mistake("cut-at-end", hint, expected)
    if len(cuts) > 1:
        raise call.mistake("several-cuts", "Cut once, and swap the whole tails.", expected)
    return int(cuts[0])


def check_crossover(student: Student) -> None:
    for length in (4, 6, 2):
        mother = (student.rng.permutation(9)[:length] + 1).tolist()
        father = [10 * gene + 10 for gene in mother]
        calls = student.sample("crossover", mother, father, RNG, times=400)
        expect_unchanged(calls)
        children = expect_numbers(calls, (2, length), f"two children of {length} genes each")
        parents = np.array([mother, father])
        _, firsts, counts = np.unique(children, axis=0, return_index=True, return_counts=True)
        cuts = [_cut_of(calls[first], children[first], parents) for first in firsts]
        counts = np.bincount(cuts, counts, minlength=length)[1:]
        student.earned(0.5 if length < 4 else 0.3)
        if not plausible(student, counts, 400, 1 / (length - 1)):
            label, hint = "uneven-cuts", "Every gap between two genes must be equally likely."
            if np.count_nonzero(counts) == 1:
                label, hint = "fixed-cut", "Draw a new cut from `rng` in each call."
            elif counts.min() == 0:
                label = "range-off-by-one"
                hint = "One gap is never cut. `rng.integers` leaves out its upper end."
            expected = f"each of the {length - 1} gaps cut about as often"
            raise calls[0].mistake(label, hint, expected, percentages(counts / 400))
    expect_given_rng(student, "crossover", [1, 2, 3, 4], [5, 6, 7, 8], RNG)
