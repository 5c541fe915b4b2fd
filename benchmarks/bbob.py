"""Default settings on the 24 BBOB functions, beside pycma and SciPy: quality, and CPU seconds.

    python benchmarks/bbob.py [--genes 5] [--budget 10000] [--instances 1 2 3] [NAME ...]

A run has `budget` evaluations a gene. Quality is the share that it reaches of 51 targets, from
1e2 to 1e-8 above the optimum. The functions come from `ioh`. Everyone gets whole populations
evaluated in one call, and stops at the last target. Instances 11 to 23 were used for tuning.
"""

import argparse
import warnings

import ioh
import numpy as np
from timing import in_fresh_process, once, print_table

from labkit import ga, strategies

GAPS = np.logspace(2, -8, 51)
LOW, HIGH = -5, 5
GROUPS = {
    "Separable": slice(0, 5),
    "Mild valleys": slice(5, 9),
    "Narrow valleys": slice(9, 14),
    "Dips in a bowl": slice(14, 19),
    "Scattered dips": slice(19, 24),
}


def with_labkit(method, **settings):
    def run(cost, genes, target, budget, seed):
        task = {"goal": "min", "target": target, "max_evaluations": budget, "progress": False}
        method(cost, ga.Reals(LOW, HIGH, genes), **task, **settings, seed=seed)

    return run


def with_pycma(cost, genes, target, budget, seed):
    """IPOP: start again at random whenever pycma stops, with twice the population."""
    with warnings.catch_warnings(action="ignore"):  # about plotting
        import cma

    rng, size = np.random.default_rng(seed), 4 + int(3 * np.log(genes))
    options = {"ftarget": target, "bounds": [LOW, HIGH], "verbose": -9, "verb_log": 0}
    while budget >= size:
        options |= {"popsize": size, "seed": int(rng.integers(1, 2**31))}
        search = cma.CMAEvolutionStrategy(rng.uniform(-4, 4, genes), 2, options)
        while budget >= size and not search.stop():
            points = search.ask()
            search.tell(points, cost(np.array(points)))
            budget -= size
        if search.best.f <= target:
            return
        size *= 2


def with_scipy(cost, genes, target, budget, seed):
    """Its defaults, but it goes on until the target or the budget, and takes whole populations."""
    from scipy.optimize import differential_evolution

    differential_evolution(
        lambda columns: np.array(cost(columns.T)),
        [(LOW, HIGH)] * genes,
        maxiter=budget // (15 * genes) - 1,
        callback=lambda intermediate_result: intermediate_result.fun <= target,
        vectorized=True,
        updating="deferred",
        polish=False,
        tol=0,
        seed=seed,
    )


CONTENDERS = {
    "cma_es": with_labkit(strategies.cma_es, runs=1),
    "pycma": with_pycma,
    "differential_evolution": with_labkit(strategies.differential_evolution, runs=1),
    "scipy": with_scipy,
    "evolve": with_labkit(ga.evolve),
    "classic": with_labkit(
        ga.evolve, crossover=ga.Blend(), mutation=ga.Gaussian(), survivors="children"
    ),
}


def attempt(name, function, instance, genes, budget):
    """The CPU seconds of one run, and its share of the targets, as `ioh` itself saw them."""
    problem = ioh.get_problem(function, instance, genes)
    target, seed = problem.optimum.y + GAPS[-1], 100 * instance + function
    seconds, _ = once(
        CONTENDERS[name], lambda rows: problem(rows.tolist()), genes, target, budget, seed
    )
    assert problem.state.evaluations <= budget
    return seconds, np.mean(problem.state.current_best.y <= problem.optimum.y + GAPS)


def measure(name, instances, genes, budget):
    """`seconds[function, instance]` and `shares[function, instance]`."""
    attempt(name, 1, 1, genes, 1000 + 30 * genes)  # this one pays for the imports
    runs = [[attempt(name, f, each, genes, budget) for each in instances] for f in range(1, 25)]
    return np.moveaxis(runs, -1, 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(CONTENDERS)}")
    parser.add_argument("--genes", type=int, default=5)
    parser.add_argument("--budget", type=int, default=10_000, help="evaluations a gene")
    parser.add_argument("--instances", type=int, nargs="+", default=[1, 2, 3])
    options = parser.parse_args()
    job = options.instances, options.genes, options.budget * options.genes

    def row(name):
        seconds, shares = in_fresh_process(measure, name, *job)
        by_group = [f"{shares[group].mean():.2f}" for group in GROUPS.values()]
        return [name, f"{shares.mean():.3f}", f"{seconds.sum():.1f}", *by_group]

    head = ["Method", "Targets reached", "Seconds", *GROUPS]
    print_table(head, map(row, options.names or CONTENDERS))


if __name__ == "__main__":
    main()
