"""Checks of the two searches. They watch the student's own parts at work on an unseen function."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit import catalogue, ga
from labkit.catalogue import loops
from labkit.grading.authoring import EVOLVE, Call, Function, Student, as_numbers, show, succeeds

BUDGET, POPULATION, FLOAT_RATE = 1200, 30, 0.25
_SHARED = {
    "goal": "min",
    "population": POPULATION,
    "max_evaluations": BUDGET,
    "selection": ga.Tournament(3),
    "elite": 1,
}
#: No student has seen it, so a stored answer is of no use. Its values go below 0.
_DEPTH = 5
_UNSEEN = Function(
    "function", f"lambda point: float(sum((x - 1.2345) ** 2 for x in point)) - {_DEPTH}"
)
_HINTS = {
    "length": "It is all the segments, end to end.",
    "encoding": "Pass on the ranges that the search was given.",
    "children": "A fair race needs equal terms. Pass `**shared`, as it was given, to `ga.evolve`.",
}


def _progress(call: Call) -> float:
    """Typical heights at the end of the run, as a share of those at its start."""
    heights = [seen.value + _DEPTH for seen in call.seen("function")]
    return float(np.median(heights[-len(heights) // 8 :]) / np.median(heights[:POPULATION]))


def _expect_descent(student: Student, run: loops.Run) -> None:
    """Expect a search to start all over the ranges, to keep to its budget and to go downhill."""
    first = [tuple(seen.arguments[0]) for seen in run.call.seen("function")[:POPULATION]]
    if len(set(first)) < len(first) / 2:
        hint = "The first points are nearly all the same. Draw each of them at random."
        raise run.call.mistake("one-draw-for-all", hint, "points all over", show(first[:3]))
    if (spent := run.call.counts["function"]) > BUDGET + 2 * POPULATION:
        hint = "`function` is called more than once for each child. Evaluations are the budget."
        raise run.call.mistake("wrong-budget", hint, f"{BUDGET} evaluations", spent)
    if len(run.given.lows) > 2 or not first:
        return
    again = (run.loop.run(student, run.call.name, vars(run.given) | {"seed": n}) for n in range(99))
    runs = itertools.chain([run], again)
    if succeeds(student, lambda: _progress(next(runs).call) < 0.25, chance=0.95):
        return
    label, hint = "no-progress", "It gets no better. The cost must be just what `function` returns."
    if not run.call.seen(EVOLVE):
        label, hint = "not-a-ga", "The population gets no better. Are parents being selected?"
    elif _progress(run.call) > 1.6:
        label, hint = "wrong-goal", "It climbs. `shared` asks for the smallest cost: keep its sign."
    got = f"they end at {_progress(run.call):.0%} of where they began"
    raise run.call.mistake(label, hint, "values that fall", got)


def _expect_best_returned(student: Student, run: loops.Run) -> None:
    call, point = run.call, as_numbers(run.call.value)
    best = min(call.seen("function"), key=lambda seen: seen.value).arguments[0]
    if point is None or point.shape != (len(best),):
        what = (
            "this" if point is None else {0: "its fitness", 1: "its bits"}.get(point.ndim, "this")
        )
        hint = f"Return the best point, a value for each variable, not {what}."
        raise call.mistake("wrong-shape", hint, show(best))
    if not np.allclose(point, best, rtol=0, atol=1e-6):
        hint = "The run met a better point than the one that you return."
        if abs(np.sum((point - 1.2345) ** 2) - _DEPTH) < 0.1:
            hint = (
                "Your search ends where the function is 0, as if it were squared or had lost its"
                " sign. Its values can be negative."
            )
        if any(np.allclose(point, np.round(best, digits)) for digits in range(6)):
            hint = "That is the best point, rounded. Return it as it is."
        raise call.mistake("not-the-best", hint, show(best))


def _problem(variables: int, **more: Any) -> Callable[[Student, int], dict[str, Any]]:
    def problem(student: Student, _: int) -> dict[str, Any]:
        lows = student.rng.permutation([-4, -2, -1])[:variables]
        highs = lows + student.rng.permutation([6, 11, 19])[:variables]
        return {"function": _UNSEEN, "lows": lows.tolist(), "highs": highs.tolist(), **more}

    return problem


def _widths(given: Any) -> list[int]:
    ranges = zip(given.lows, given.highs, strict=True)
    return [catalogue.BitsNeeded().right(low, high, given.precision) for low, high in ranges]


_RANGES: dict[str, Any] = {"lows": lambda given: given.lows, "highs": lambda given: given.highs}
_ALIKE: dict[str, Any] = {
    "children": lambda given: BUDGET - POPULATION,
    "ends": [_expect_descent, _expect_best_returned],
    "hints": _HINTS,
}
FLOATS = loops.Evolve(
    "function, lows, highs, step, seed",
    loops.Mutate(
        "nudge",
        "point, lows, highs, rate, step, rng",
        **_RANGES,
        rate=FLOAT_RATE,
        step=lambda given: given.step,
    ),
    loops.Evaluate("function"),
    problems=[_problem(2, step=0.02), _problem(3, step=0.05)],
    length=lambda given: len(given.lows),
    settings=lambda given: _SHARED | {"encoding": ga.Reals(given.lows, given.highs)},
    **_ALIKE,
)
BITS = loops.Evolve(
    "function, lows, highs, precision, gray, flips, seed",
    loops.Mutate(
        "flip",
        "bits, rate, rng",
        rate=lambda given: given.flips / sum(_widths(given)),
        hints={"rate": "`flips` is for a whole chromosome. What chance is that for each bit?"},
    ),
    loops.Decode(
        "decode_point",
        "chromosome, lows, highs, widths, gray",
        **_RANGES,
        widths=_widths,
        gray=lambda given: given.gray,
        hints={"widths": "Give each variable the bits that its own range and `precision` need."},
    ),
    loops.Evaluate("function"),
    problems=[
        _problem(2, precision=0.001, gray=True, flips=2),
        _problem(3, precision=0.1, gray=False, flips=0.5),
    ],
    length=lambda given: sum(_widths(given)),
    settings=lambda given: _SHARED,
    **_ALIKE,
)
