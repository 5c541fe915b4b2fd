"""The arguments of `evolve`, checked and with the defaults filled in."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.ga.arguments import Array, one_of, whole_number
from labkit.ga.crossover import Blend, Crossover, OnePoint
from labkit.ga.encodings import Encoding, Reals
from labkit.ga.evaluation import Fitness
from labkit.ga.local_search import LocalSearch
from labkit.ga.memory import require_memory
from labkit.ga.mutation import InTurn, Mutation, default_mutation
from labkit.ga.own import as_operator
from labkit.ga.population import GOALS
from labkit.ga.selection import Selection, Tournament
from labkit.ga.structure import Structure
from labkit.ga.survivors import RULES, Everyone, Survivors

DEFAULT_GENERATIONS = 200


class Plan:
    """Everything that stays the same while the runs go."""

    def __init__(self, fitness: Fitness, encoding: Encoding, runs: int, given: dict[str, Any]):
        if not isinstance(encoding, Encoding):
            raise TypeError(f"encoding must be one such as ga.Bits(20); got {encoding!r}.")
        if not callable(fitness):
            raise TypeError(f"fitness must be the function itself; got {fitness!r}.")
        one_of("goal", given["goal"], GOALS)
        self.fitness, self.encoding, self.goal = fitness, encoding, given["goal"]
        self.runs = whole_number("runs", runs, 1)
        self.size = whole_number("population", given["population"], 1)
        self.record, self.progress, self.initial = (
            given["record"],
            given["progress"],
            given["initial"],
        )

        self.crossover = _crossover(given["crossover"], encoding)
        self.mutation = _mutation(given["mutation"], encoding)
        self.structure = _part("structure", given["structure"], Structure) or Structure()
        search = _part("local_search", given["local_search"], LocalSearch)
        self.local_search = search.ready_for(encoding) if search else None
        selection = Tournament(2) if given["selection"] == "auto" else given["selection"]
        selection = Everyone() if selection is None else as_operator("selection", selection)
        self.survivors = self._survivors(given["survivors"], given["elite"], selection)
        # Selection acts once a generation: on the parents, or else on the survivors.
        self.selection: Selection = Everyone() if self.survivors.rule == "selected" else selection

        self.target_merit = _target_merit(given["target"], self.goal)
        self.patience = given["patience"]
        if self.patience is not None:
            whole_number("patience", self.patience, 1)
        self.last_generation, self.limit = self._limit(
            given["generations"], given["max_evaluations"]
        )
        require_memory(self._bytes_needed(), "population, runs or generations")

    def first_generation(self, rng: Generator) -> Array:
        """Random chromosomes, the first of them replaced by any that the user gave."""
        chromosomes = self.encoding.random((self.runs, self.size), rng)
        if self.initial is not None:
            initial = np.atleast_2d(self.encoding.chromosomes(self.initial))
            if initial.shape[-2] > self.size or initial.shape[:-2] not in ((), (self.runs,)):
                raise ValueError(
                    f"initial has shape {initial.shape}, which does not fit "
                    f"{self.runs} run(s) with a population of {self.size}."
                )
            chromosomes[:, : initial.shape[-2]] = initial
        return chromosomes

    def _survivors(self, rule: str, elite: int, selection: Selection) -> Survivors:
        one_of("survivors", rule, RULES)
        groups, elite = self.structure.groups(self.size), whole_number("elite", elite, 0)
        if groups > 1 and rule == "selected":
            raise ValueError('On islands or a grid, survivors must be "children" or "best".')
        if elite and groups == self.size > 1:
            raise ValueError('On a grid, use survivors="best" in place of an elite.')
        if elite >= self.size // groups:
            raise ValueError(f"An elite of {elite} leaves no room among {self.size // groups}.")
        return Survivors(rule, elite, groups, selection, self.goal)

    def _limit(self, generations: int | None, budget: int | None) -> tuple[int, str]:
        """The last generation, and the rule that makes it the last."""
        limits = []
        if generations is not None:
            limits.append((whole_number("generations", generations, 0), "generations"))
        if budget is not None:
            search = self.local_search
            cost = self.size + (search.learners(self.size) * search.steps if search else 0)
            if whole_number("max_evaluations", budget, 1) < self.size:
                raise ValueError(f"{budget} evaluations cannot score a population of {self.size}.")
            limits.append(((int(budget) - self.size) // cost, "budget"))
        return min(limits, key=lambda limit: limit[0], default=(DEFAULT_GENERATIONS, "generations"))

    def _bytes_needed(self) -> int:
        chromosome = self.encoding.length * np.dtype(self.encoding.dtype).itemsize
        generation = self.runs * self.size * (chromosome + 24)
        needed = 8 * generation  # parents, children, mutants and what is made on the way
        if self.record:
            needed += 2 * generation * self.last_generation
        if self.target_merit is None and self.patience is None:  # else it may well stop early
            needed += 128 * self.runs * self.last_generation
        return needed


def _part(name: str, given: Any, kind: type) -> Any:
    if given is not None and not isinstance(given, kind):
        raise TypeError(f"{name} must be a {kind.__name__} from labkit.ga; got {given!r}.")
    return given


def _crossover(given: Any, encoding: Encoding) -> Crossover:
    if given is None:
        return OnePoint(rate=0)
    if given == "auto":
        return Blend() if isinstance(encoding, Reals) else OnePoint()
    crossover = as_operator("crossover", given)
    crossover.check(encoding)
    return crossover


def _mutation(given: Any, encoding: Encoding) -> Mutation:
    if given == "auto":
        return default_mutation(encoding)
    if given is None or isinstance(given, list | tuple):
        return InTurn(tuple(_mutation(part, encoding) for part in given or ()))
    mutation = as_operator("mutation", given)
    mutation.check(encoding)
    return mutation


def _target_merit(target: Any, goal: str) -> float | None:
    if target is None:
        return None
    if not isinstance(target, Real) or float(target) != float(target):
        raise ValueError(f"target must be a fitness value; got {target!r}.")
    if isinstance(target, int | np.integer) and abs(int(target)) >= 2**53:
        raise ValueError(
            f"Fitness is kept as a float, which cannot tell {target} from its neighbours. "
            'Use the distance from it as the fitness, with goal="min" and target=0.'
        )
    return float(target) if goal == "max" else -float(target)
