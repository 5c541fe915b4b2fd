"""Several objectives: dominance, fronts, crowding and hypervolume.

In each function `fitness` has a row for each individual and a column for each objective. `goal`
has "min" or "max" for each objective, or is one word for all of them.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga._engine.fronts import Fronts
from labkit.ga.arguments import Array, one_of
from labkit.ga.population import Population
from labkit.ga.ranking import GOALS, Goal, Ranking, Scores, merit


@dataclass(frozen=True)
class Pareto(Ranking):
    """NSGA-II's ranking: the earlier front wins, and within a front the less crowded point.

    With constraints, less violation comes before both.
    """

    only_order = True
    trusted = True

    def check(self, settings: Any) -> None:
        """It needs several objectives."""
        if isinstance(settings.goal, str):
            raise ValueError('Pareto needs one goal for each objective: goal=("min", "max").')

    def scores(self, population: Population, goal: tuple[str, ...]) -> Scores:
        """The number of the front, plus a fraction that is larger for a more crowded point."""
        fronts = Fronts(-merit(population.fitness, goal), population.violation)
        return Scores(fronts.numbers() + 1 / (2 + fronts.crowding()), "min")


def dominates(one: ArrayLike, other: ArrayLike, goal: Goal) -> Any:
    """Whether `one` is no worse than `other` in every objective, and better in at least one.

    Either may be many points in rows; there is then an answer for each.

    >>> dominates([1, 5], [2, 5], "min"), dominates([1, 5], [2, 4], "min")
    (True, False)
    """
    ours, theirs = _costs(one, goal), _costs(other, goal)
    if ours.shape[-1] != theirs.shape[-1]:
        raise ValueError(f"One point has {ours.shape[-1]} objectives, and one {theirs.shape[-1]}.")
    answer = (ours <= theirs).all(axis=-1) & (ours < theirs).any(axis=-1)
    return answer if answer.ndim else bool(answer)


def front_numbers(fitness: ArrayLike, goal: Goal, violation: ArrayLike | None = None) -> Array:
    """Non-dominated sorting: 0 if nobody dominates a point, 1 if only front 0 does, and so on.

    With a `violation` of the constraints for each point, less violation always dominates.

    >>> front_numbers([[1, 5], [2, 4], [3, 5], [3, 6]], "min").tolist()
    [0, 0, 1, 2]
    """
    costs = _table(fitness, goal)
    if violation is not None:
        violation = np.asarray(violation, dtype=float)[None]
        if violation.shape != (1, len(costs)) or not (violation >= 0).all():
            raise ValueError(f"violation must be {len(costs)} numbers, each 0 or more.")
    return Fronts(costs[None], violation).numbers()[0] if len(costs) else np.zeros(0, np.int64)


def crowding_distance(fitness: ArrayLike, goal: Goal) -> Array:
    """How much room each point has, among the points of its own front.

    In each objective, take the gap between the point's two neighbours as a share of the front's
    width, and add the shares. The ends of a front get infinity. A repeat of an earlier point adds
    nothing to the front, so it gets 0 and is nobody's neighbour.

    >>> crowding_distance([[0, 8], [1, 4], [2, 2], [8, 0], [8, 0]], "min").tolist()
    [inf, 1.0, 1.375, inf, 0.0]
    """
    costs = _table(fitness, goal)
    return Fronts(costs[None]).crowding()[0] if len(costs) else np.zeros(0)


def hypervolume(fitness: ArrayLike, reference_point: ArrayLike, goal: Goal) -> float:
    """The area, or volume, that the points dominate, as far as `reference_point`. More is better.

    A point counts only if it is better than the reference point in every objective. The result is
    exact. It comes from `moocore`, and takes long for many points with over six objectives.

    >>> hypervolume([[1, 3], [2, 1]], reference_point=[4, 4], goal="min")
    7.0
    """
    costs, corner = _table(fitness, goal), np.asarray(reference_point, dtype=float)
    if corner.shape != costs.shape[1:] or not np.isfinite(corner).all():
        raise ValueError(
            f"reference_point must be {costs.shape[1]} finite numbers, one for each objective; "
            f"got {reference_point!r}."
        )
    sides = _costs(corner, goal) - costs  # each point dominates a box with these sides
    boxes = sides[(sides > 0).all(axis=1)]
    if not len(boxes) or np.isinf(boxes).any():
        return np.inf if len(boxes) else 0.0
    import moocore  # only those who measure a front pay for this import

    return float(moocore.hypervolume(-boxes, ref=np.zeros(len(corner))))


def _costs(fitness: ArrayLike, goal: Goal) -> Array:
    """Checked points, turned so that less is better in every objective."""
    points = np.asarray(fitness, dtype=float)
    if points.ndim == 0 or points.shape[-1] < 2:
        raise ValueError(f"A point is a row of two or more objectives; got shape {points.shape}.")
    if np.isnan(points).any():
        raise ValueError("An objective is NaN, which is neither better nor worse than a number.")
    goals = tuple(goal) if isinstance(goal, list | tuple) else (goal,) * points.shape[-1]
    for each in goals:
        one_of("Each goal", each, GOALS)
    if len(goals) != points.shape[-1]:
        raise ValueError(
            f"There are {len(goals)} goals, but the points have shape {points.shape}. "
            "Give a row for each point, and a column for each objective."
        )
    return -merit(points, goals)


def _table(fitness: ArrayLike, goal: Goal) -> Array:
    if np.ndim(fitness) != 2:
        raise ValueError(
            "Give a row for each point, and a column for each objective; "
            f"got shape {np.shape(fitness)}."
        )
    return _costs(fitness, goal)
