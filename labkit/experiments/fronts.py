"""Runs with several objectives are compared by hypervolume, all from one reference point."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit import ga
from labkit.experiments.fairness import Remeasured
from labkit.ga.ranking import Goal


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class MeasuredFront(ga.FrontResult):
    """A run in a comparison of fronts. Its `hypervolume` is 0 if it found nothing feasible."""

    hypervolume: float


def check_measure(goal: Goal, by: str | None, reference_point: ArrayLike | None) -> None:
    """Refuse a measure that does not suit the goal.

    The reference point is never guessed from the runs: one poor setting would move it, and could
    change the order of the others.
    """
    if not isinstance(goal, list | tuple):
        if by == "hypervolume" or reference_point is not None:
            raise ValueError('hypervolume is for several objectives, such as goal=("min", "max")')
    elif by not in (None, "hypervolume"):
        raise ValueError(f"several objectives are compared by hypervolume, not by {by}")
    elif reference_point is None:
        raise ValueError(
            "several objectives are compared by hypervolume, which needs reference_point=(...): "
            "for each objective, a value a little worse than the worst that you would accept"
        )
    else:
        ga.hypervolume(np.empty((0, len(goal))), reference_point, goal)  # which checks the point


def measured(runs: Sequence[Any], reference_point: ArrayLike) -> ga.Results:
    """Return the same runs, each with its hypervolume."""

    def one(run: ga.FrontResult) -> Any:
        volume = ga.hypervolume(run.front_fitness, reference_point, run.goal) if run.feasible else 0
        kept = {field.name: vars(run)[field.name] for field in fields(ga.FrontResult)}
        return MeasuredFront(**kept, hypervolume=float(volume))

    results = ga.Results(map(one, runs))
    return Remeasured.of(results, runs.draws) if isinstance(runs, Remeasured) else results


def note(results: Mapping[str, Sequence[Any]], reference_point: ArrayLike) -> str:
    """Say what was measured, and which settings the measure could not see."""
    point = ", ".join(f"{value:g}" for value in np.asarray(reference_point, dtype=float))
    words = f"The reference point is ({point})."
    empty = {name: sum(run.hypervolume == 0 for run in runs) for name, runs in results.items()}
    if counts := ", ".join(f"{count} of '{name}'" for name, count in empty.items() if count):
        words += f" Runs that score 0, as nothing feasible beat it in every objective: {counts}."
    return words
