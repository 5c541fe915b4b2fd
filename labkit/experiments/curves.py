"""How a set of runs got on over time."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from labkit.experiments.measures import COSTS, Runs, costs, spent, worst
from labkit.ga.arguments import one_of
from labkit.ga.ranking import merit

HISTORIES = ("best_so_far", "best", "mean", "diversity")
MAX_POINTS = 500  # More than a plot can show.


def success_curve(runs: Runs, by: str = "evaluations") -> tuple[np.ndarray, np.ndarray]:
    """Return costs, and the share of all runs solved within each: the corners of a staircase.

    A failed run stays in the count, so the curve ends below 1, at the most that any run spent.
    """
    needed = np.sort(costs(runs, by))
    steps = np.unique([0, *needed[np.isfinite(needed)], spent(runs, by).max()])
    return steps, np.searchsorted(needed, steps, side="right") / len(runs)


def runtime_ecdf(problems: Iterable[tuple[Runs, ArrayLike]]) -> tuple[np.ndarray, np.ndarray]:
    """Return evaluations, and the share of targets that one method had reached within each.

    For each problem, give the method's runs and a list of fitness targets, from easy to hard.
    Every run and target is one task. This is the empirical cumulative distribution function
    (ECDF) of their runtimes, as the BBOB benchmark draws it. Each problem has the same weight.

    >>> from labkit import experiments, landscapes
    >>> runs = experiments.hill_climb(**landscapes.onemax(20).task, max_evaluations=400, seed=1)
    >>> steps, shares = runtime_ecdf([(runs, [15, 20, 21])])
    >>> round(float(shares[-1]), 2)  # no run reaches 21
    0.67
    """
    problems = list(problems)
    if not problems or any(not len(runs) or not np.size(targets) for runs, targets in problems):
        raise ValueError("give at least one problem, as a pair of its runs and its targets")
    times = [np.sort(runtimes(runs, targets), axis=None) for runs, targets in problems]
    longest = max(spent(runs, "evaluations").max() for runs, _ in problems)
    steps = np.unique(np.concatenate([[1, longest], *times]))
    steps = steps[np.isfinite(steps)]
    return steps, np.mean([each.searchsorted(steps, "right") / len(each) for each in times], axis=0)


def runtimes(runs: Runs, targets: ArrayLike) -> np.ndarray:
    """Return the evaluations that each run needed for each target, or infinity if it failed."""
    goal = runs[0].goal
    if not isinstance(goal, str):
        raise ValueError("a target is one fitness value, so it needs a problem with one objective")
    wanted = merit(np.ravel(targets).astype(float), goal)
    table = []
    for run in runs:
        reached = merit(run.history.best_so_far, goal)[:, None] >= wanted
        first = run.history.evaluations[reached.argmax(axis=0)]
        table.append(np.where(reached.any(axis=0), first, np.inf))
    return np.array(table)


def median_curve(
    runs: Runs, measure: str = "best_so_far", by: str = "evaluations"
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return costs, and the lower quartile, median and upper quartile of `measure` at each.

    A run that has stopped keeps its last value. Dropping it would leave only the worst runs, and
    the curve would seem to fall.
    """
    one_of("measure", measure, HISTORIES)
    one_of("by", by, COSTS)
    rows = [np.asarray(getattr(run.history, measure)) for run in runs]
    if rows[0].ndim > 1:
        raise ValueError(f"with several objectives {measure!r} is no single curve: use 'diversity'")
    values = [np.where(np.isnan(row), worst(runs[0]), row) for row in rows]  # nothing feasible yet
    if by == "evaluations":
        times = [np.asarray(run.history.evaluations) for run in runs]
    else:
        times = [np.arange(len(series)) for series in values]
    steps = np.unique(np.concatenate(times))
    steps = steps[steps >= max(time[0] for time in times)]
    steps = steps[np.linspace(0, len(steps) - 1, min(len(steps), MAX_POINTS)).round().astype(int)]
    table = [
        series[np.searchsorted(time, steps, side="right") - 1]
        for time, series in zip(times, values, strict=True)
    ]
    # Quartiles that are values of real runs: interpolating would turn infinite fitness into NaN.
    lower, upper = np.quantile(table, [0.25, 0.75], axis=0, method="inverted_cdf")
    return steps, lower, np.median(table, axis=0), upper
