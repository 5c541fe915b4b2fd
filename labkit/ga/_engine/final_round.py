"""The end of a noisy run. The best of many noisy values is mostly luck: the winner's curse.

So the leaders are evaluated again, several times each. The winner of that round was still a little
lucky, and is measured once more. Only that last mean is reported.
"""

import math
from typing import Any

import numpy as np

from labkit.ga._engine.best import Best, best_first, updated
from labkit.ga._engine.endings import Ending
from labkit.ga._engine.evaluation import Evaluator
from labkit.ga._engine.runs import reaches_target
from labkit.ga.arguments import Array
from labkit.ga.population import Population

SHARE = 0.05  # of a run's evaluations
FEWEST_DRAWS, MOST_DRAWS = 5, 100  # for the winner's mean
MOST_CALLS = 10  # for one mean. Not one call, since all its rows may share the same luck


def final_round_cost(evaluations: int, size: int, settings: Any) -> int:
    """What it needs, after a run of so many `evaluations`. A front needs everyone."""
    return max(round(SHARE * evaluations), size if settings.objectives else 2 * FEWEST_DRAWS)


def map_cost(budget: int, settings: Any) -> int:
    """The most that it can cost to evaluate the occupants of a map again."""
    archive = getattr(settings, "archive", None)
    return min(archive.places, -(-budget // 2)) if archive and archive.gives_parents else 0


def after_final_round(ending: Ending, evaluator: Evaluator) -> Ending:
    """The same runs, with the means of fresh values in place of those that were selected."""
    if ending.archive is not None and map_cost(1, evaluator.settings):
        ending = _with_fresh_occupants(ending, ending.archive.copy(), evaluator)
    settings, spent = evaluator.settings, int(ending.evaluations.max())
    budget = settings.max_evaluations or math.inf
    wanted = final_round_cost(spent, ending.population.size, settings)
    left = max(budget - spent, 0)
    allowed = int(left if "budget" in ending.reasons else min(wanted, left))
    if ending.best is None:
        return _with_fresh_population(ending, evaluator, allowed // ending.population.size)
    draws = min(max(allowed // 5, FEWEST_DRAWS), MOST_DRAWS, allowed)
    if not draws:
        return ending
    winners, cost = _winners(ending, evaluator, allowed - draws)
    measured, errors = _means(winners, evaluator, draws)
    best = updated(None, measured, str(settings.goal), 0)._replace(found_in=ending.best.found_in)
    return ending._replace(
        best=best,
        reasons=_reasons(ending.reasons, best, settings),
        evaluations=ending.evaluations + cost + draws,
        draws=draws,
        standard_errors=errors[:, 0],
    )


def _winners(ending: Ending, evaluator: Evaluator, allowed: int) -> tuple[Array, int]:
    """Each run's winner, and what it cost to choose. The luckiest of the whole run takes part."""
    assert ending.best is not None
    last, goal = ending.population, str(evaluator.settings.goal)
    count = min(math.isqrt(allowed), last.size + 1)
    leaders = last.take(best_first(last, goal)[:, : max(count - 1, 1)]).tested
    if count < 2:
        return leaders, 0
    finalists = np.concatenate([leaders, ending.best.individuals.chromosomes], axis=1)
    means, _ = _means(finalists, evaluator, allowed // count)
    return updated(None, means, goal, 0).individuals.chromosomes, allowed // count * count


def _with_fresh_population(ending: Ending, evaluator: Evaluator, draws: int) -> Ending:
    if not draws:
        return ending
    means, _ = _means(ending.population.tested, evaluator, draws)
    return ending._replace(
        population=ending.population._replace(fitness=means.fitness, violation=means.violation),
        evaluations=ending.evaluations + draws * means.size,
        draws=draws,
    )


def _with_fresh_occupants(ending: Ending, memory: Array, evaluator: Evaluator) -> Ending:
    """Each cell of a map went to its luckiest. They keep their cells, but get fresh values."""
    filled = memory["filled"]
    fresh = evaluator.again(memory["chromosomes"][filled])
    memory["fitness"][filled] = fresh.fitness.ravel()
    if fresh.violation is not None:
        memory["violation"][filled] = fresh.violation.ravel()
    return ending._replace(archive=memory, evaluations=ending.evaluations + filled.sum(axis=1))


def _means(chromosomes: Array, evaluator: Evaluator, draws: int) -> tuple[Population, Array]:
    """Their mean values over so many `draws`, and the standard error of the fitness."""
    runs, size, length = chromosomes.shape
    copies = [len(part) for part in np.array_split(range(draws), min(draws, MOST_CALLS))]
    rows = chromosomes.reshape(-1, length)
    calls = [evaluator.again(np.tile(rows, (count, 1))) for count in copies]

    def by_call(name: str) -> Array:
        values = [getattr(call, name) for call in calls]
        return np.array([v.reshape(-1, runs, size, *v.shape[2:]).mean(axis=0) for v in values])

    fitness, violation = by_call("fitness"), None
    if calls[0].violation is not None:
        violation = np.average(by_call("violation"), axis=0, weights=copies)
    with np.errstate(invalid="ignore", divide="ignore"):  # one draw, or an infinite one
        errors = np.sqrt(fitness.var(axis=0) / (len(calls) - 1))
    return Population(chromosomes, np.average(fitness, axis=0, weights=copies), violation), errors


def _reasons(reasons: list[str], best: Best, settings: Any) -> list[str]:
    """Only the fresh mean can say that the target was reached."""
    if settings.target is None:
        return reasons
    return [
        "target" if reached else "unconfirmed" if reason == "target" else reason
        for reason, reached in zip(reasons, reaches_target(best, settings), strict=True)
    ]
