"""Checks of the student's own function, and of its minimum."""

import functools
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit import catalogue, ga
from labkit.grading.authoring import Mistake, Student, Wrong, as_numbers, expect_values, show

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


def _sines(factors: list[int], angles: np.ndarray) -> np.ndarray:
    return DEPTH * np.sin(angles) * factors


def check_f(student: Student) -> None:
    own = student.variant
    cases = [(p,) for p in student.rng.uniform(own.lows, own.highs, (20, 2)).round(2).tolist()]
    cases += [([0, 0],), (own.lows,), ([own.highs[0], 1],)]

    def misread(**changes: Any) -> Callable[..., np.ndarray]:
        return functools.partial(height, SimpleNamespace(**vars(own) | changes))

    def rippled(ripples: Callable[[np.ndarray], Any]) -> Callable[..., np.ndarray]:
        bowl = misread(waves=[0, 0])
        return lambda point: bowl(point) + np.sum(ripples(np.multiply(point, own.waves)))

    wrong = [
        Wrong(
            "term-missing", lambda p: height(own, p, 0), "The term with both x and y is missing."
        ),
        Wrong(
            "wrong-factor", lambda p: height(own, p, 1), "The term with both x and y lacks its 0.5."
        ),
        Wrong(
            "wrong-sign",
            lambda p: height(own, p, -0.5),
            "The term with both x and y has the wrong sign.",
        ),
        Wrong(
            "brackets-missing",
            lambda p: height(own, p, 0) + np.prod(p) / 2,
            "The term with both x and y multiplies the two brackets, not x and y themselves.",
        ),
        *(
            Wrong(
                "wrong-sign",
                misread(centre=np.multiply(own.centre, signs)),
                "Check the signs inside the brackets.",
            )
            for signs in ([-1, -1], [-1, 1], [1, -1])
        ),
        Wrong(
            "swapped",
            misread(centre=own.centre[::-1]),
            "The numbers in the two brackets are swapped.",
        ),
        Wrong(
            "swapped", misread(waves=own.waves[::-1]), "The numbers in the two sines are swapped."
        ),
        Wrong(
            "wrong-ripple",
            rippled(lambda angles: DEPTH * np.sin(angles - np.multiply(own.centre, own.waves))),
            "The sines take x and y themselves, not what stands in the brackets.",
        ),
        Wrong("swapped", lambda p: height(own, p[::-1]), "x and y have changed places."),
        Wrong(
            "cosine",
            rippled(lambda angles: DEPTH * np.cos(angles)),
            "The ripples are sines, not cosines.",
        ),
        Wrong(
            "degrees",
            rippled(lambda angles: DEPTH * np.sin(np.radians(angles))),
            "The angles are in radians already.",
        ),
        Wrong("wrong-factor", rippled(np.sin), f"The sines lack their factor of {DEPTH}."),
        *(
            Wrong(
                "wrong-ripple",
                rippled(functools.partial(_sines, by)),
                "A sine is missing, or has the wrong sign.",
            )
            for by in ([0, 0], [0, 1], [1, 0], [-1, 1], [1, -1], [-1, -1])
        ),
        Wrong(
            "wrong-ripple",
            lambda p: rippled(lambda angles: DEPTH * np.sin(np.multiply(p[0], own.waves)))(p),
            "Both sines use x. The second one uses y.",
        ),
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
    widths = tuple(map(catalogue.BitsNeeded().right, own.lows, own.highs, [own.precision] * 2))
    bits = ga.BinaryCoded(tuple(own.lows), tuple(own.highs), widths)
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
