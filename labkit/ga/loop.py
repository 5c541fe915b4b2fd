"""The genetic algorithm: one generation, stage by stage. `Search.search` repeats it.

`_engine/plan.py` turns the settings into the parts that the stages call. With the defaults for
`Bits`, one child passes through:

    select            Tournament.select                        selection.py
    cross             GeneSwap.cross, OnePoint.genes_to_swap   crossover.py
    mutate            GeneMutation.mutate, BitFlip.change      mutation.py
    evaluate          your fitness function                    _engine/evaluation.py
    choose_survivors  Generational.survivors                   survival.py

The first axis of a population is the run. `ga.evolve` has one run, and `ga.evolve_many` several.
"""

import numpy as np

from labkit.ga._engine.arrays import pick
from labkit.ga._engine.checkpoint import as_begun
from labkit.ga._engine.guards import checked_chromosomes
from labkit.ga._engine.plan import plan_for
from labkit.ga._engine.tolerance import begin_tolerance, end_tolerance_in_time, with_tolerance
from labkit.ga.arguments import Array
from labkit.ga.population import Population
from labkit.ga.ranking import Scores, merit
from labkit.ga.search import Search
from labkit.ga.settings import EvolutionSettings


class Evolution(Search):
    """A genetic algorithm. Each stage hands its work to the part that the settings name."""

    settings: EvolutionSettings
    several_objectives = True
    makes_copies = True
    trusted = True

    def __init__(self, settings: EvolutionSettings) -> None:
        settings = as_begun(settings)
        self.plan = plan_for(settings)
        super().__init__(settings, settings.population, self.plan.cost, parts=self.plan)
        self.moves: Array | None = None  # of the latest migration

    def start(self) -> Population:
        """Generation 0, which also shows whether the feasible region is thin."""
        population = super().start()
        if self.plan.may_tolerate:
            begin_tolerance(self.runs, self.evaluator.least_kept)
        return population

    def step(self, parents: Population) -> Population:
        """Make the next generation from this one."""
        parents = self.migrate(parents)  # only if the population lives on islands
        parents = self.recall(parents)  # only if there is an archive
        couples = self.select(parents)
        chromosomes = self.cross(parents, couples)
        chromosomes = self.mutate(chromosomes)
        children = self.evaluate(chromosomes)
        parents = self.retest(parents, children)  # only if the fitness is noisy
        children = self.improve(children)  # only if there is a local search
        return self.choose_survivors(children, parents)

    def migrate(self, population: Population) -> Population:
        """Move the migrants, if it is their time."""
        if self.settings.structure is None:
            return population
        self.moves = self.plan.structure.moves(population, self.rank, self.runs.generation)
        return population if self.moves is None else population.take(self.moves)

    def recall(self, population: Population) -> Population:
        """Those who may become parents: in MAP-Elites, they come from the map."""
        if (archive := self.plan.archive) is None:
            return population
        return archive.parents(self.state["archive"], population, self.rng)

    def select(self, parents: Population) -> Array:
        """The positions of the parents, as `couples[mother or father, run, couple]`."""
        plan = self.plan
        if "thin" in self.state:  # only if a constraint is very hard to keep
            end_tolerance_in_time(self.runs)
        scores = self.rank(parents)
        # The structure says who may meet, by default everyone, and calls `selection.select`.
        self.couples = plan.structure.couples(plan.selection, scores, plan.births, self.rng)
        return self.couples

    def cross(self, parents: Population, couples: Array) -> Array:
        """The children's chromosomes, two from each couple."""
        # An operator knows nothing of runs: it gets the couples of all runs, one a row.
        both = pick(parents.chromosomes, couples).reshape(2, -1, self.encoding.length)
        mothers, fathers = both[0], both[1]
        twins = self.plan.crossover.cross(mothers, fathers, self.rng, self.encoding)
        if self.guarded:  # a user's own class takes part, so check what was made
            twins = checked_chromosomes(twins, (2, *fathers.shape), self.encoding, "crossover")
        del both, mothers, fathers  # the next array can then reuse their memory, which is quicker
        return self._by_run(twins)

    def mutate(self, chromosomes: Array) -> Array:
        """The same chromosomes, a little changed."""
        return self.mutated(chromosomes, self.plan.mutation)

    def evaluate(self, chromosomes: Array) -> Population:
        """Find their fitness, and let the archive see them."""
        earlier = self.runs.evaluations
        newcomers = super().evaluate(chromosomes)
        if (archive := self.plan.archive) is not None:
            if not earlier:
                self.state["archive"] = archive.empty(newcomers)
            memory = self.state["archive"]
            archive.remember(memory, newcomers, earlier, self.settings.goal, self.rng)
        if (search := self.plan.local_search) is not None and not search.inherit:
            return newcomers._replace(learnt=chromosomes)  # nothing yet
        return newcomers

    def retest(self, parents: Population, children: Population) -> Population:
        """With noise, the best parents get fresh values. Or one lucky value would live for ever."""
        if not self.evaluator.noisy:
            self.watch.compare(children, parents, self.couples)
            return parents
        if not self.plan.retests:
            return parents
        runs = len(parents.fitness)
        groups = parents.regrouped(runs * self.plan.groups)
        places = self.rank(groups).best_first()[:, : self.plan.retests]
        fresh = super().evaluate(groups.take(places).regrouped(runs).tested)
        return groups.revalued(places, fresh.regrouped(len(places))).regrouped(runs)

    def improve(self, children: Population) -> Population:
        """Let the children learn."""
        search = self.plan.local_search
        return children if search is None else search.improve(children, self)

    def choose_survivors(self, children: Population, parents: Population) -> Population:
        """Those who live on, chosen within each island or cell if there are any."""
        plan, runs = self.plan, len(parents.fitness)
        if plan.needs_parents:  # for `record`, or for a survival that asks whose child it is
            children, parents = self._with_parents(children, parents)
        if plan.groups == 1:
            survivors = plan.survival.survivors(children, parents, self.rank, self.rng)
        else:
            young, old = (each.regrouped(runs * plan.groups) for each in (children, parents))
            survivors = plan.survival.survivors(young, old, self.rank, self.rng).regrouped(runs)
        if survivors.chromosomes.shape != parents.chromosomes.shape:
            raise ValueError(f"A survival must keep {parents.size}; it kept {survivors.size}.")
        if survivors.score is not None and not plan.keeps_scores:
            survivors = survivors._replace(score=None)
        if plan.needs_parents and self.moves is not None:  # name them by their places before
            survivors = survivors._replace(parents=self._before_moves(survivors.parents))
        return survivors

    def rank(self, population: Population) -> Scores:
        """Everyone's score: by default, the fitness itself."""
        ranking, goal = self.plan.ranking, self.settings.goal
        if self.plan.archive is not None:
            return self.plan.archive.scores(self.state["archive"], population, ranking, goal)
        if not ranking.only_order:
            return ranking.scores(population, goal)
        # With constraints or several objectives, a score is a place. Survival may have left it.
        places = population.score
        if places is None:
            if "thin" in self.state:
                population = with_tolerance(population, self.state["thin"])
            places = ranking.scores(population, goal).merit
        way = goal if isinstance(goal, str) else goal[0]  # as a user's own selection expects
        return Scores(merit(places, way), way)

    def step_cost(self) -> int:
        """Noise adds the parents that are evaluated again."""
        return self.plan.cost + self.evaluator.noisy * self.plan.retests * self.plan.groups

    def _by_run(self, twins: Array) -> Array:
        """Lay out `twins[first or second, couple]` as one row of children for each run."""
        runs, width = self.couples.shape[1], twins.shape[-1]
        if runs > 1:
            twins = twins.reshape(2, runs, -1, width).swapaxes(0, 1)
        return twins.reshape(runs, -1, width)[:, : self.plan.births]

    def _with_parents(
        self, children: Population, parents: Population
    ) -> tuple[Population, Population]:
        """A child names first the parent that gave its head. A survivor is its own parent."""
        mother_first = np.stack(list(self.couples), axis=-1)
        born = self._by_run(np.stack([mother_first, mother_first[..., ::-1]]))
        themselves = np.tile(np.arange(parents.size)[:, None], (len(born), 1, 2))
        return children._replace(parents=born), parents._replace(parents=themselves)

    def _before_moves(self, positions: Array | None) -> Array:
        assert positions is not None and self.moves is not None
        return pick(self.moves, positions.reshape(len(positions), -1)).reshape(positions.shape)
