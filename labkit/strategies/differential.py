"""Differential evolution (Storn and Price, 1997): steps made of differences in the population."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from labkit import ga
from labkit.ga._engine.arrays import pick, random_below
from labkit.ga.arguments import Array, number_between, one_of, probability, whole_fields
from labkit.strategies.relative import RealSearch, RelativeSettings


@dataclass(frozen=True, eq=False, kw_only=True)
class DifferentialSettings(RelativeSettings):
    """The settings of `differential_evolution`."""

    population: int = 40
    weight: float | tuple[float, float] = (0.5, 0.9)
    rate: float = 0.9
    base: str = "random"

    def __post_init__(self) -> None:
        whole_fields(self, population=4)  # a parent and three others
        super().__post_init__()
        probability("rate", self.rate)
        one_of("base", self.base, ("random", "best"))
        pair = isinstance(self.weight, list | tuple) and len(self.weight) == 2
        for weight in np.array(self.weight, object) if pair else [self.weight]:
            number_between("weight", weight, 0, 2)


class DifferentialEvolution(RealSearch):
    """Every individual has one child a generation, which replaces it if it is no worse."""

    trusted = True

    def __init__(self, settings: DifferentialSettings) -> None:
        super().__init__(settings, settings.population)
        self.lightest, self.heaviest = np.sort(np.broadcast_to(settings.weight, 2)).tolist()
        self.rate, self.base = settings.rate, settings.base

    def step(self, parents: ga.Population) -> ga.Population:
        """Add a difference to a base, cross that with the parent, and keep the better one."""
        genes = parents.chromosomes
        base, one, other = pick(genes, three_others(len(genes), self.size, self.rng))
        if self.base == "best":
            base = pick(genes, self.best_first(parents)[:, :1])
        weight = self.rng.uniform(self.lightest, self.heaviest, (*genes.shape[:2], 1))
        mutants = base + weight * (one - other)
        crossed = self.genes_from_mutant(genes.shape)
        children = self.evaluate(self.bounced(np.where(crossed, mutants, genes), genes))
        return parents.replaced(self.no_worse(children, parents), by=children)

    def genes_from_mutant(self, shape: tuple[int, ...]) -> Array:
        """Marks for each gene with chance `rate`, and for at least one gene of every child."""
        marks = self.rng.random(shape, np.float32) < self.rate
        rows = marks.reshape(-1, shape[-1])
        rows[np.arange(len(rows)), random_below(shape[-1], len(rows), self.rng)] = True
        return marks

    def bounced(self, children: Array, parents: Array) -> Array:
        """A gene that passed a bound goes halfway from its parent to that bound.

        If it stopped on the bound, many would soon be equal there, with no difference to use.
        """
        low, high = self.encoding.bounds
        if self.encoding.same_bounds:  # comparing with one number is several times faster
            low, high = low[0], high[0]
        if not np.count_nonzero(outside := (children < low) | (children > high)):
            return children
        return np.where(outside, (parents + self.encoding.clip(children)) / 2, children)


def three_others(runs: int, size: int, rng: Generator) -> Array:
    """`[3, run, parent]`: positions that differ from each other and from the parent's."""
    # How far round the population each lies. A later one steps over those that are taken.
    free = np.array([size - 1, size - 2, size - 3])[:, None, None]
    steps = (rng.random((3, runs, size)) * free).astype(np.intp)
    first, second, third = steps
    second += second >= first
    third += third >= np.minimum(first, second)
    third += third >= np.maximum(first, second)
    return (steps + np.arange(1, size + 1)) % size


@ga.takes(DifferentialSettings)
def differential_evolution(settings: DifferentialSettings) -> ga.Results:
    """Search `ga.Reals` with steps that are differences between members of the population.

    For each parent, a mutant is `base + weight * (one - other)`, from three other individuals.
    The child takes each gene from the mutant with chance `rate`, and always at least one. It
    replaces its parent if it is no worse. In books this is DE/rand/1/bin, with F and CR.

    - `population`: 4 to 10 times the number of genes is usual.
    - `weight`: a number, or two between which each child draws its own.
    - `rate`: keep it high if the genes depend on one another. If they do not, 0.1 is far faster.
    - `base`: "random", or "best" for the best individual, which is quicker but more often trapped.

    The other arguments and the results are those of `ga.evolve_many`.

    >>> from labkit import landscapes
    >>> runs = differential_evolution(**landscapes.rosenbrock(3).task, max_evaluations=9000, seed=1)
    >>> sum(run.solved for run in runs)
    20
    """
    return DifferentialEvolution(settings).run()
