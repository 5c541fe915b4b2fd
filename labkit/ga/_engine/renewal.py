"""Evaluating saved individuals again, so that a result is true of the functions as they are now.

The user may have edited a function since a checkpoint was written, and nothing else can tell.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.ga._engine.best import Best, updated
from labkit.ga._engine.calls import same_values
from labkit.ga._engine.endings import Ending
from labkit.ga._engine.evaluation import Evaluator
from labkit.ga._engine.runs import Runs, reaches_target
from labkit.ga.arguments import Array
from labkit.ga.population import Population

VALUES = ("fitness", "violation", "behaviour")
FEW = 8  # individuals, which are usually enough to show that a function is noisy

Renew = Callable[[Population], Population]


class EditedError(Exception):
    """A function that is not noisy gives other values than the saved ones."""


def evaluated_again(saved: Population, evaluator: Evaluator, strict: bool = True) -> Population:
    """`saved`, a single row of individuals, with fresh values. If `strict`, an edit is an error."""
    fresh = evaluator.again(saved.chromosomes[0])
    for name in VALUES if strict else ():
        if getattr(saved, name) is not None:
            _require_same_or_noisy(name, saved, fresh, evaluator)
    return fresh


def _require_same_or_noisy(
    name: str, saved: Population, fresh: Population, evaluator: Evaluator
) -> None:
    was, now = getattr(saved, name)[0], getattr(fresh, name)[0]
    usual = getattr(evaluator.first or saved, name)  # of random individuals, to judge rounding by
    same = same_values(was, now, usual) | np.isnan(was)  # NaN: no value was saved
    changed = np.flatnonzero(~same.reshape(len(was), -1).all(axis=1))
    if not len(changed):
        return
    for rows in changed[:FEW], np.arange(len(was)):
        once_more = getattr(evaluator.again(saved.chromosomes[0, rows]), name)[0]
        if not same_values(now[rows], once_more, usual).all():
            return evaluator.note_noise()
    raise EditedError


def renew_runs(runs: Runs, evaluator: Evaluator, only: set[bytes] | None = None) -> None:
    """Give fresh values to every individual that a result could report, or `only` to some."""
    states = [*runs.endings, *([runs.as_ending("")] if len(runs.history.going) else [])]
    groups: list[Population] = [] if evaluator.first is None else [evaluator.first]
    for state in states:
        groups += [state.population, *([state.best.individuals] if state.best else [])]
        for records in () if state.archive is None else state.archive:
            groups.append(_occupants(records, runs.settings))
    renew = _renewer(groups, evaluator, only)
    renewed = [_renewed(state, renew, runs) for state in states]
    runs.endings = renewed[: len(runs.endings)]
    for going in renewed[len(runs.endings) :]:
        runs.population, runs.best = going.population, going.best
        runs.state |= {} if going.archive is None else {"archive": going.archive}


def _in_a_row(group: Population) -> Population:
    """The chromosomes that the values belong to, and those values, as one run."""
    values = group.fitness, group.violation
    return Population(group.tested, *values, behaviour=group.behaviour).regrouped(1)


def _renewer(groups: list[Population], evaluator: Evaluator, only: set[bytes] | None) -> Renew:
    """Evaluate each different chromosome once, and return a function that hands out the values."""
    rows = [_in_a_row(group) for group in groups]
    saved = Population._make(
        None if any(part is None for part in parts) else np.concatenate(parts, axis=1)
        for parts in zip(*rows, strict=True)
    )
    keys = {genes.tobytes(): place for place, genes in enumerate(saved.chromosomes[0])}
    places = {key: place for key, place in keys.items() if only is None or key in only}
    if not places:
        return lambda group: group
    fresh = evaluated_again(saved.take(np.array([[*places.values()]])), evaluator, only is None)
    numbers = {key: number for number, key in enumerate(places)}

    def renew(group: Population) -> Population:
        row = _in_a_row(group)
        at = np.array([[numbers.get(genes.tobytes(), -1) for genes in row.chromosomes[0]]], int)
        new = row.replaced(at >= 0, by=fresh.take(at)).regrouped(len(group.fitness))
        old = group._asdict()
        values = {name: getattr(new, name) for name in VALUES if old[name] is not None}
        if all(np.array_equal(values[name], old[name]) for name in values):
            return group
        return group._replace(**values, score=None)

    return renew


def _renewed(state: Ending, renew: Renew, runs: Runs) -> Ending:
    """The same runs with fresh values, and with all that follows from the values."""
    settings: Any = runs.settings
    population = renew(state.population)
    state = state._replace(population=population)
    if state.archive is not None:
        state = state._replace(archive=_refilled(state.archive, renew, settings))
    if state.best is None:
        return state
    rivals = renew(state.best.individuals).joined(_in_a_row(population).regrouped(len(state.runs)))
    best = updated(None, rivals, settings.goal, 0)._replace(found_in=state.best.found_in)
    if (table := runs.history.tables.get("best_so_far")) is not None:
        table[state.generation, state.runs] = best.feasible_fitness
    return state._replace(best=best, reasons=_confirmed(state.reasons, best, settings))


def _confirmed(reasons: list[str], best: Best, settings: Any) -> list[str]:
    return [
        "unconfirmed" if reason == "target" and not reaches_target(best, settings)[run] else reason
        for run, reason in enumerate(reasons)
    ]


def _occupants(records: Array, settings: Any) -> Population:
    """The individuals in one run's archive."""
    kept = records[records["filled"]][None]
    violation = None if settings.constraints is None else kept["violation"]
    return Population(kept["chromosomes"], kept["fitness"], violation, behaviour=kept["behaviour"])


def _refilled(memory: Array, renew: Renew, settings: Any) -> Array:
    """An archive is filled again, since a fresh behaviour may belong in another place."""
    refilled, rng = np.zeros_like(memory), np.random.default_rng(0)  # they all fit: no luck in it
    for run, records in enumerate(memory):
        occupants = renew(_occupants(records, settings))
        settings.archive.remember(refilled[run : run + 1], occupants, 0, settings.goal, rng)
    return refilled
