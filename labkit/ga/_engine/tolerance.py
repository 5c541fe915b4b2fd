"""A thin feasible region, such as that of an equality: the ε-constrained method.

By Deb's rules, a population of floats would only rush to the nearest feasible point, and could not
move along the thin band from there. So its least infeasible part counts as feasible.
The tolerance shrinks as the population closes in. It guides the search, and is never in a result.
"""

from typing import Any

import numpy as np

from labkit.ga.population import Population

FEW = 0.005  # if less of generation 0 keeps some constraint, the region may be thin
TOLERATED = 0.42  # with less it stops short, and with more it is slow to become feasible
LAST_PART = 0.5  # of a run that has nothing feasible yet: it is left for Deb's rules alone


def begin_tolerance(runs: Any, least_kept: float) -> None:
    """After generation 0: `runs.state["thin"]` will say which runs have a tolerance."""
    if least_kept < FEW:
        runs.state["thin"] = np.ones(runs.settings.runs, bool)


def end_tolerance_in_time(runs: Any) -> None:
    """Something feasible matters more than something good."""
    if runs.generation >= (1 - LAST_PART) * runs.last:
        runs.state["thin"] = runs.state["thin"] & ~np.isnan(runs.best.feasible_fitness)


def with_tolerance(population: Population, thin: Any) -> Population:
    """The same individuals, with small violations forgiven in the runs that are `thin`."""
    violation, place = population.violation, int(TOLERATED * population.size)
    assert violation is not None
    tolerance = np.partition(violation, place, axis=1)[:, place, None]
    forgiven = thin[:, None] & (violation <= tolerance) & np.isfinite(violation)
    return population._replace(violation=np.where(forgiven, 0, violation))
