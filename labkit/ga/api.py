"""`evolve` and `evolve_many`: the way in to the loop.

`@takes` gathers a call's arguments into one `settings` object. `Search.search` in search.py then
repeats `Evolution.step` in loop.py, which is the place to read on.
"""

from labkit.ga._engine.signature import takes
from labkit.ga.loop import Evolution
from labkit.ga.result import Result, Results
from labkit.ga.settings import EvolutionSettings, OneRunSettings


@takes(OneRunSettings)
def evolve(settings: OneRunSettings) -> Result:
    """Run a genetic algorithm once.

    Args:
        fitness: Takes decoded individuals in rows and returns one number a row, kept as a
            float. For a function of one individual, pass `ga.each(function)`.
        encoding: What a chromosome is, such as `Bits`, `Reals` or `Permutation`.
        goal: "max" or "min". For several objectives, a tuple with one for each column that
            `fitness` returns; the run is then NSGA-II, and its result has a `front`. For
            `Reals`, the default operators are then `SimulatedBinary` and `Polynomial`.
        constraints: A function like `fitness` that returns one or more values a row. An
            individual is feasible if all of them are 0 or less. Floats are hardly ever exactly
            equal, so write an equality h = 0 as `abs(h) - 1e-3`. If nothing feasible is found,
            give the run more generations, or allow a larger error.
        population: The number of individuals.
        generations: Stop after this many. The default is 200, unless there is a budget or a
            time limit.
        target: Stop once a feasible individual reaches or passes this fitness.
        max_evaluations: The budget: stop before a generation that would overspend it.
        patience: Stop after this many generations with no better best.
        time_limit: Stop after the generation in which this many seconds have passed.
        selection: By default `Tournament(2)`. Or your own `function(fitness, count, rng)`,
            which returns positions. None lets everyone breed.
        crossover: By default the encoding's own. Or your own `function(mother, father, rng)`,
            which returns two children. None switches it off.
        mutation: By default the encoding's own. Or your own `function(chromosome, rng)`, or a
            list to apply in turn. None switches it off.
        survivors: "children" replace their parents, which is the default for one objective; or
            the "best" of parents and children live on; or they are "selected" from both by
            `selection`, and then all breed. Or a `Survival`, such as `SteadyState()`.
        elite: This many of the best always live on, in place of the worst children. If you give
            neither this nor `survivors`, it is a fifth of the population. So the classic GA, in
            which no parent lives on, is `survivors="children"` or `elite=0`.
        ranking: A `Ranking`, which says who is better. The default suits the goal and constraints.
        local_search: A `LocalSearch`, for Lamarckian or Baldwinian evolution.
        structure: `Islands` or a `Grid`.
        archive: `Novelty` or `MapElites`, to search for variety. `fitness` then returns columns:
            the fitness, and one for each measure of behaviour.
        initial: Chromosomes to start from, or solutions such as `result.best`. The rest of the
            population is random.
        history: With False, keep only how each run ended, and no curves. The runs are the same,
            but thousands of them take less time and memory.
        record: Also keep every population, and who descended from whom, in the history.
        callback: Gets a `Status` after each generation, and stops the run by returning True.
        workers: Evaluate in this many processes, or with -1 in one a core.
        cache: Remember each chromosome's fitness, and do not pay for it twice. Not for noise.
        checkpoint: A file in which the run is saved as it goes. The same call carries on from it,
            and so does one with more generations or a larger budget.
        progress: Show a progress bar once the run has taken two seconds.
        seed: The same seed gives the same result.

    If one chromosome gets two values, the function is noisy. Parents are then evaluated again
    before they may live on, and `best_fitness` is a mean of fresh values, from a final round.

    An interrupt (the stop button, or Ctrl+C) stops the cell, as an error does. After either,
    `ga.so_far()` gives the work that was done. A job too large for the free memory is refused
    before it starts.

    >>> from labkit import ga
    >>> result = ga.evolve(lambda bits: bits.sum(axis=1), ga.Bits(20), target=20, seed=1)
    >>> result.solved, result.best_fitness
    (True, 20.0)
    """
    return Evolution(settings).run_one()


@takes(EvolutionSettings)
def evolve_many(settings: EvolutionSettings) -> Results:
    """Make `runs` independent runs side by side; the other arguments are those of `evolve`.

    The fitness function gets the individuals of all unfinished runs together. The runs share one
    random generator, so the same seed with another number of runs gives other runs.

    >>> from labkit import ga
    >>> runs = ga.evolve_many(lambda bits: bits.sum(axis=1), ga.Bits(20), target=20, seed=1)
    >>> sum(run.solved for run in runs)
    20
    """
    return Evolution(settings).run()
