"""Checks of the student's own function, of its minimum, and of the counting of successes."""

import itertools
from collections.abc import Callable
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from labkit.grading.authoring import Mistake, Student, Wrong, as_numbers, expect_values, show

from .checks_codings import coding, fewest_bits
from .variants import DEPTH, numbered

_NUMBERED = {number: SimpleNamespace(**numbered(number)) for number in range(1, 11)}
_WHAT_TO_TRY = (
    "This point comes from your own functions, so mend any earlier task first, and then run this "
    "cell again. If they all pass, take the best of more runs: plain binary may need 50."
)


def height(variant: SimpleNamespace, points: ArrayLike, tilt: float = 0.5) -> np.ndarray:
    offsets = np.subtract(points, variant.centre)
    bowl = np.einsum("...i,ij,...j", offsets, [[1, tilt], [0, 1]], offsets)
    return bowl + DEPTH * np.sin(np.multiply(points, variant.waves)).sum(axis=-1)


def minimum(variant: SimpleNamespace) -> np.ndarray:
    """Zoom in on the dip by the bowl's centre, which every variant makes the deepest."""
    best, grid = np.array(variant.centre), np.mgrid[-1:1:11j, -1:1:11j].reshape(2, -1).T
    for reach in 0.5 / 3.0 ** np.arange(13):
        points = best + reach * grid
        best = points[height(variant, points).argmin()]
    return best


def check_f(student: Student) -> None:
    own = student.variant
    cases = [(p,) for p in student.rng.uniform(own.lows, own.highs, (20, 2)).round(2).tolist()]
    mirrored = SimpleNamespace(centre=np.negative(own.centre), waves=own.waves)
    wrong = [
        Wrong(
            "term-missing", lambda p: height(own, p, 0), "The term with both x and y is missing."
        ),
        Wrong("wrong-sign", lambda p: height(mirrored, p), "Check the signs inside the brackets."),
        Wrong("negated", lambda p: -height(own, p), "Return f itself: the GA will minimise it."),
        *(
            Wrong(
                "another-variant",
                lambda p, other=other: height(other, p),
                f"This is the function of variant {number}, which is not yours.",
            )
            for number, other in _NUMBERED.items()
        ),
    ]
    hint = "Compare your code with the formula, term by term: each number, sign, x and y."
    expect_values(student, "f", cases, lambda point: height(own, point), hint, wrong)


def _found_minimum(student: Student, name: str) -> np.ndarray:
    own, value = student.variant, student.read(name)
    point = as_numbers(value)
    if point is None or point.shape != (2,) or not np.isfinite(point).all():
        hint = "Give the point at which f is smallest, as your search returns it."
        raise Mistake("wrong-shape", hint, name, "two numbers, x and y", show(value))
    miss = np.abs(point - minimum(own)).max()
    if miss <= own.precision:
        return point
    label, hint = "local-minimum", f"There is a deeper dip elsewhere. {_WHAT_TO_TRY}"
    if miss < 0.3:
        label = "not-precise"
        hint = f"This is the right dip, but not yet its bottom. {_WHAT_TO_TRY}"
    else:
        for number, other in _NUMBERED.items():
            if np.abs(point - minimum(other)).max() < 0.002:
                label = "another-variant"
                hint = f"This is the minimum of variant {number}, which is not yours."
    raise Mistake(label, hint, name, f"x and y within {own.precision} of the minimum", show(value))


def _is_named_by_bits(student: Student, point: np.ndarray) -> bool:
    own = student.variant
    widths = tuple(map(fewest_bits, own.lows, own.highs, [own.precision] * 2))
    bits = coding(tuple(own.lows), tuple(own.highs), widths)
    return bool(np.abs(bits.decode(bits.encode(point)) - point).max() < 1e-8)


def check_best_by_floats(student: Student) -> None:
    point = _found_minimum(student, "best_by_floats")
    student.risk += 1e-8  # that floats land on a point that bits can name
    if _is_named_by_bits(student, point):
        hint = "This point comes from the search with bits. Run `search_floats` for this one."
        raise Mistake("wrong-search", hint, "best_by_floats", "a float GA's result", show(point))


def check_best_by_bits(student: Student) -> None:
    point = _found_minimum(student, "best_by_bits")
    if not _is_named_by_bits(student, point):
        hint = "No chromosome decodes to this point. Keep what `search_bits` returns, unrounded."
        raise Mistake("wrong-search", hint, "best_by_bits", "a decoded chromosome", show(point))


#: Kinds of point, by how many times the precision they lie from the minimum.
_KINDS = {
    "near": (0.3, -0.2),
    "corner": (-0.9, 0.9),
    "left": (-3, 0.2),
    "right": (1.2, -0.4),
    "above": (0.1, 2),
    "far": (4, 3),
}


def check_count_hits(student: Student) -> None:
    """Each case is made of points of known kinds, so no distance is ever worked out here."""
    cases, kinds_in = [], {}
    mixed = (student.rng.choice(list(_KINDS), size).tolist() for size in [*range(2, 9)] * 3)
    for kinds in itertools.chain(([kind] for kind in _KINDS), mixed):
        centre, precision = student.rng.integers(-5, 6, 2), float(student.rng.choice([0.1, 0.001]))
        points = (centre + precision * np.array([_KINDS[kind] for kind in kinds])).round(6).tolist()
        cases.append((points, centre.astype(float).tolist(), precision))
        kinds_in[repr(cases[-1])] = kinds

    def counting(*counted: str) -> Callable[..., int]:
        return lambda *case: sum(kind in counted for kind in kinds_in[repr(case)])

    right = counting("near", "corner")
    every = "A hit must be close in every variable, not only in one."
    wrong = [
        Wrong("one-variable", counting(*_KINDS.keys() - {"far"}), every),
        Wrong("one-variable", counting("near", "corner", "above"), every),
        Wrong("signed-distance", counting("near", "corner", "left"), "Too low is a miss as well."),
        Wrong("straight-distance", counting("near"), "Judge each variable by itself."),
        Wrong("share", lambda *case: right(*case) / len(case[0]), "Return a count, not a share."),
    ]
    hint = "For each point, compare every variable with the same variable of the minimum."
    expect_values(student, "count_hits", cases, right, hint, wrong)
