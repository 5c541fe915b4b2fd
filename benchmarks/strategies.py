"""CMA-ES beside pycma, and differential evolution beside SciPy: CPU seconds a run, and quality.

    python benchmarks/strategies.py [--large] [--seeds N] [cma] [de] [walks]

Everyone gets the same fitness function for whole populations, on 10 variables. With --large,
CMA-ES gets 100 variables, and differential evolution a population of 1,000 in place of 100.
`walks` times the searches with one individual beside the barest loop that could do their work.
"""

import argparse
import warnings
from functools import partial
from statistics import median

import numpy as np
from timing import fastest, in_fresh_process, print_table, timed

from labkit import experiments, ga, landscapes, strategies

TARGET, FIRST_STEP, GENERATIONS = 1e-8, 0.2, 1000


def cma_problems(large):
    genes = 100 if large else 10
    budget = {"max_evaluations": 200 * genes**2}
    return {
        "Rosenbrock": (landscapes.rosenbrock(genes, tolerance=TARGET), budget),
        "Rotated ellipsoid": (
            landscapes.rotated(landscapes.ellipsoid(genes, None, TARGET)),
            budget,
        ),
    }


def cma_with_labkit(problem, seed, runs=1, **budget):
    results = strategies.cma_es(**problem.task, **budget, runs=runs, seed=seed, progress=False)
    return [result.evaluations if result.solved else np.inf for result in results]


def cma_with_pycma(problem, seed, max_evaluations, bounded):
    with warnings.catch_warnings(action="ignore"):  # about plotting
        import cma

    low, high = problem.encoding.bounds
    options = {"ftarget": TARGET, "verbose": -9, "verb_log": 0}
    options |= {"bounds": [low[0], high[0]]} if bounded else {}
    rng, spent = np.random.default_rng(seed), 0
    while spent < max_evaluations:  # like labkit, it starts again when it is stuck
        options |= {"seed": int(rng.integers(1, 2**31)), "maxfevals": max_evaluations - spent}
        step = FIRST_STEP * (high[0] - low[0])
        search = cma.CMAEvolutionStrategy(rng.uniform(low, high), step, options)
        while not search.stop():
            points = search.ask()
            search.tell(points, problem(np.array(points)).tolist())
        spent += search.countevals
        if search.best.f <= TARGET:
            return [spent]
    return [np.inf]


def de_problems(large):
    size = 1000 if large else 100
    return {
        "Rastrigin": (landscapes.rastrigin(10, shift=1), {"population": size, "rate": 0.1}),
        "Rosenbrock": (landscapes.rosenbrock(10), {"population": size, "rate": 0.9}),
    }


def de_with_labkit(problem, seed, population, rate, runs=1):
    settings = {"population": population, "weight": 0.5, "rate": rate, "progress": False}
    settings |= {"max_evaluations": population * GENERATIONS, "runs": runs, "seed": seed}
    results = strategies.differential_evolution(**problem.task | {"target": None}, **settings)
    return [result.best_fitness for result in results]


def de_with_scipy(problem, seed, population, rate):
    from scipy.optimize import differential_evolution

    settings = {"strategy": "rand1bin", "mutation": 0.5, "recombination": rate, "init": "random"}
    settings |= {"popsize": population // problem.encoding.length, "maxiter": GENERATIONS - 1}
    settings |= {"vectorized": True, "updating": "deferred"}  # its fastest way
    settings |= {"polish": False, "tol": 0, "atol": -1}  # so that it makes every generation
    bounds = np.transpose(problem.encoding.bounds)
    return [differential_evolution(lambda x: problem(x.T), bounds, seed=seed, **settings).fun]


WORK = {
    "cma": ("CMA-ES: seconds, evaluations", ",.0f", cma_problems, cma_with_labkit),
    "de": ("Differential evolution: seconds, best fitness", ".1g", de_problems, de_with_labkit),
}
PEERS = {
    "cma": {
        "pycma": partial(cma_with_pycma, bounded=True),
        "pycma, no bounds": partial(cma_with_pycma, bounded=False),
    },
    "de": {"SciPy": de_with_scipy},
}


def measure(contender, problems, seeds):
    """For each problem: the median CPU seconds of one run, and the median quality."""
    figures = []
    for problem, settings in problems.values():
        # The first call pays for the imports, so its time counts only if it is the only one.
        timing = timed(partial(contender, problem, **settings), np.inf, seeds - 1)
        qualities = [quality for answer in timing.answers for quality in answer]
        figures.append((timing.seconds / len(timing.answers[0]), median(qualities)))
    return figures


def race(work, large, seeds):
    title, style, posed, ours = WORK[work]
    problems = posed(large)
    contenders = {
        "labkit": (ours, seeds),
        "labkit, one of 20": (partial(ours, runs=20), seeds // 5 or 1),
    }
    contenders |= {name: (peer, seeds) for name, peer in PEERS[work].items()}
    columns = [in_fresh_process(measure, who, problems, n) for who, n in contenders.values()]
    rows = []
    for name, *figures in zip(problems, *columns, strict=True):
        alone, stacked, *peers = (seconds for seconds, _ in figures)
        cells = [f"{seconds:.3g} s, {quality:{style}}" for seconds, quality in figures]
        rows.append([name, *cells, f"{min(peers) / alone:.1f}× / {min(peers) / stacked:.1f}×"])
    print_table([title, *contenders, "Against the fastest peer"], rows)


def bare_loop(cost, tries):
    """A (1+1) strategy with no bounds, no checks and no history."""
    rng, sigma = np.random.default_rng(1), 1.0
    parent = rng.uniform(-5, 5, (1, 10))
    lowest = cost(parent)[0]
    for _ in range(tries):
        child = parent + sigma * rng.standard_normal(10)
        if (found := cost(child)[0]) <= lowest:
            parent, lowest, sigma = child, found, sigma * 1.3
        else:
            sigma *= 0.94


def walks():
    def cost(rows):
        return (rows**2).sum(axis=1)

    methods = strategies.one_fifth, strategies.anneal, experiments.hill_climb
    job = {"goal": "min", "max_evaluations": 20_000, "runs": 1, "seed": 1}
    bare, *ours = fastest(
        partial(bare_loop, cost, 20_000),
        *(partial(method, cost, ga.Reals(-5, 5, 10), **job) for method in methods),
    )
    rows = [
        [m.__name__, f"{t:.3f}", f"{t / bare:.1f}×"] for m, t in zip(methods, ours, strict=True)
    ]
    print_table(["One run of 20,000 evaluations", "Seconds", "Against a bare loop"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", nargs="*", help=f"some of {', '.join(WORK)}, walks")
    parser.add_argument("--large", action="store_true", help="ten times the size")
    parser.add_argument("--seeds", type=int, help="by default 15, or 1 with --large")
    options = parser.parse_args()
    for work in options.work or [*WORK, "walks"]:
        if work == "walks":
            walks()
        else:
            race(work, options.large, options.seeds or (1 if options.large else 15))
        print()


if __name__ == "__main__":
    main()
