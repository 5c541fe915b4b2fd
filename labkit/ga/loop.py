"""The genetic algorithm. There is one loop, and independent runs are one axis of its arrays."""

import warnings

import numpy as np
from numpy.random import Generator

from labkit.ga import progress
from labkit.ga.arguments import Array
from labkit.ga.bits import roomy
from labkit.ga.dice import Dice
from labkit.ga.evaluation import Evaluator
from labkit.ga.history import Recorder
from labkit.ga.memory import reuse_freed_memory
from labkit.ga.plan import Plan
from labkit.ga.population import Population, merit, pick
from labkit.ga.result import Result, Results
from labkit.ga.stopping import StopRules


class Evolution:
    """Runs in progress. `run` and `step` are the algorithm; the rest is bookkeeping."""

    def __init__(self, plan: Plan, rng: Generator) -> None:
        reuse_freed_memory()
        self.plan, self.rng = plan, Dice(rng)
        self.evaluate = Evaluator(plan.fitness, plan.encoding, plan.goal, plan.runs)
        self.history = Recorder(self.evaluate, np.arange(plan.runs))
        self.stop = StopRules(plan)
        self.results: dict[int, Result] = {}
        chromosomes = plan.first_generation(rng)
        self.population = Population(chromosomes, self.evaluate(chromosomes))
        nobody = np.full((plan.runs, plan.size, 2), -1) if plan.record else None
        self.history.add(self.population, nobody)

    def run(self) -> Results:
        """Breed generation after generation until every run has stopped."""
        try:
            self.retire(self.stop.reasons(0, self.evaluate))
            for generation in progress.generations(self.plan.last_generation, self.plan.progress):
                if len(self.results) == self.plan.runs:
                    break
                self.step()
                self.retire(self.stop.reasons(generation, self.evaluate))
        except KeyboardInterrupt:
            warnings.warn("Interrupted: these are the results so far.", stacklevel=4)
            self.retire(dict.fromkeys(range(len(self.history.runs)), "interrupted"))
        return Results(self.results[run] for run in range(self.plan.runs))

    def step(self) -> None:
        """Make one generation: select, cross, mutate, evaluate, and choose the survivors."""
        plan, rng, parents = self.plan, self.rng, self.population

        # Selection
        couples = plan.structure.couples(
            plan.selection, parents.fitness, rng, plan.goal, self.history.generation
        )
        genes = pick(parents.chromosomes, couples)  # the mothers', then the fathers'

        # Crossover and mutation
        genes = self.litter(plan.crossover.cross(genes[0], genes[1], rng, plan.encoding))
        genes = plan.mutation.in_run(genes, rng, plan.encoding, self.history)

        # Evaluation
        children = Population(genes, self.evaluate(genes))
        if plan.local_search:
            children = plan.local_search.improve(children, self.evaluate, rng)

        # Survival
        kept = plan.survivors.choose(children.fitness, parents.fitness, rng)
        self.population = Population(
            plan.survivors.gather(children.chromosomes, parents.chromosomes, kept),
            plan.survivors.gather(children.fitness, parents.fitness, kept),
        )
        self.history.add(self.population, self.lineage(couples, kept) if plan.record else None)

    def litter(self, twins: Array) -> Array:
        """Lay out `twins[first or second, run, couple]` as one population for each run."""
        _, runs, couples, length = twins.shape
        return twins.swapaxes(0, 1).reshape(runs, 2 * couples, length)[:, : self.plan.size]

    def lineage(self, couples: Array, kept: Array | None) -> Array:
        """The two parents of each survivor, the one who gave the head first."""
        mother_first = np.stack(list(couples), axis=-1)
        born = self.litter(np.stack([mother_first, mother_first[..., ::-1]]))
        themselves = np.broadcast_to(np.arange(self.plan.size)[:, None], born.shape)
        return self.plan.survivors.gather(born, themselves, kept)

    def retire(self, reasons: dict[int, str]) -> None:
        """Write the results of the runs that have stopped, and spend no more on them."""
        if not reasons:
            return
        for position, reason in reasons.items():
            run = int(self.history.runs[position])
            if run not in self.results:
                self.results[run] = self.result(position, reason)
        going = np.delete(np.arange(len(self.history.runs)), list(reasons))
        self.population = Population(*(array[going] for array in self.population))
        for part in (self.evaluate, self.history, self.stop):
            part.keep(going)
        self.rng = Dice(self.rng)  # what was drawn ahead was for more runs

    def result(self, position: int, reason: str) -> Result:
        """The result of the run at `position` among those still going."""
        plan, chromosome = self.plan, self.evaluate.best[position]
        return Result(
            best=roomy(plan.encoding.decode_rows(chromosome[None])[0]),
            best_fitness=float(merit(self.evaluate.best_merit[position], plan.goal)),
            best_chromosome=roomy(chromosome),
            reason=reason,
            goal=plan.goal,
            evaluations=self.evaluate.evaluations,
            history=self.history.history(position),
            population=self.population.chromosomes[position].copy(),
            fitness=self.population.fitness[position].copy(),
        )
