"""`evolve` and `evolve_many`: the way in to the loop."""

from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.random import Generator, SeedSequence
from numpy.typing import ArrayLike

from labkit.ga.encodings import Encoding
from labkit.ga.evaluation import Fitness
from labkit.ga.local_search import LocalSearch
from labkit.ga.loop import Evolution
from labkit.ga.plan import Plan
from labkit.ga.result import Result, Results
from labkit.ga.structure import Structure


def evolve(
    fitness: Fitness,
    encoding: Encoding,
    *,
    goal: str = "max",
    population: int = 100,
    generations: int | None = None,
    target: float | None = None,
    max_evaluations: int | None = None,
    patience: int | None = None,
    selection: Any = "auto",
    crossover: Any = "auto",
    mutation: Any = "auto",
    survivors: str = "children",
    elite: int = 0,
    local_search: LocalSearch | None = None,
    structure: Structure | None = None,
    initial: ArrayLike | None = None,
    record: bool = False,
    progress: bool = True,
    seed: int | SeedSequence | Generator | None = None,
) -> Result:
    """Run a genetic algorithm once.

    Args:
        fitness: Takes decoded individuals in rows and returns one number a row, kept as a
            float. For a function of one individual, pass `ga.each(function)`.
        encoding: What a chromosome is: `Bits`, `Integers`, `Reals`, `BinaryCoded` or `FixedPoint`.
        goal: "max" or "min".
        population: The number of individuals.
        generations: Stop after this many. The default is 200, unless there is a budget.
        target: Stop once this fitness is reached or passed.
        max_evaluations: The budget: stop before a generation that would overspend it.
        patience: Stop after this many generations with no better best.
        selection: By default `Tournament(2)`. Or your own `function(fitness, count, rng)`,
            which returns positions. None lets everyone breed.
        crossover: By default `OnePoint()`, or `Blend()` for floats. Or your own
            `function(mother, father, rng)`, which returns two children. None switches it off.
        mutation: By default `BitFlip()`, `Creep()` or `Gaussian()`. Or your own
            `function(chromosome, rng)`, or a list to apply in turn. None switches it off.
        survivors: "children" replace their parents; or the "best" of parents and children live
            on; or they are "selected" from both by `selection`, and then all breed.
        elite: This many of the best always live on, in place of the worst children.
        local_search: A `LocalSearch`, for Lamarckian or Baldwinian evolution.
        structure: `Islands` or a `Grid`.
        initial: Chromosomes to start from; the rest of the population is random.
        record: Also keep every population, and who descended from whom, in the history.
        progress: Show a progress bar once the run has taken two seconds.
        seed: The same seed gives the same result.

    An interrupt (the stop button, or Ctrl+C) returns the result so far. A job too large for
    the free memory is refused before it starts.

    >>> from labkit import ga
    >>> result = ga.evolve(lambda bits: bits.sum(axis=1), ga.Bits(20), target=20, seed=1)
    >>> result.solved, result.best_fitness
    (True, 20.0)
    """
    return evolve_many(**locals(), runs=1)[0]


def evolve_many(
    fitness: Fitness, encoding: Encoding, *, runs: int = 20, **settings: Any
) -> Results:
    """Make `runs` independent runs side by side; the other arguments are those of `evolve`.

    The fitness function gets the individuals of all unfinished runs together. The runs share one
    random generator, so the same seed with another number of runs gives other runs.

    >>> from labkit import ga
    >>> runs = ga.evolve_many(lambda bits: bits.sum(axis=1), ga.Bits(20), target=20, seed=1)
    >>> sum(run.solved for run in runs)
    20
    """
    defaults = evolve.__kwdefaults__ or {}
    for name in settings.keys() - defaults.keys():
        nearest = get_close_matches(name, defaults, n=1, cutoff=0)[0]
        raise TypeError(f"There is no setting called {name!r}. Did you mean {nearest!r}?")
    given = defaults | settings
    plan = Plan(fitness, encoding, runs, given)
    return Evolution(plan, np.random.default_rng(given["seed"])).run()
