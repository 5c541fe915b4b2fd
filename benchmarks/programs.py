"""Genetic programming beside DEAP: CPU seconds a run, and the share of runs that are solved.

    python benchmarks/programs.py [--large] [--seeds N]

Both get 500 trees (5,000 with --large) of up to 63 nodes, ramped half-and-half from depth 2 to 5,
tournaments of 7, subtree crossover at 0.9 and subtree mutation at 0.2. A run makes all of its 50
generations even if it is solved, so that luck does not decide the time.
"""

import argparse
import operator
import random
from functools import partial

import numpy as np
from timing import in_fresh_process, print_table, timed

from labkit import ga, perceptron, programs
from labkit.programs.functions import protected_division

GENERATIONS, MAX_SIZE, TOURNAMENT = 50, 63, 7
XS = np.linspace(-1, 1, 20)
PROBLEMS = {
    "Quartic": programs.Regression(XS, XS**4 + XS**3 + XS**2 + XS, "+ - * div", constants=()),
    "3-bit parity": programs.Circuit(perceptron.parity(3), "and or nand nor"),
}


def with_labkit(name, size, seed, runs=1):
    problem = PROBLEMS[name]
    settings = {"population": size, "generations": GENERATIONS, "elite": 0, "progress": False}
    settings |= problem.task | {"target": None, "selection": ga.Tournament(TOURNAMENT)}
    results = ga.evolve_many(**settings, runs=runs, seed=seed)
    return [result.best_fitness <= problem.target for result in results]


def for_deap(name):
    """The functions, the leaves' values and the error. One operation covers all the cases."""
    problem = PROBLEMS[name]
    if name == "Quartic":
        functions = [operator.add, operator.sub, operator.mul, protected_division]
        return functions, [XS], lambda made: np.sqrt((miss := made - problem.outputs) @ miss / 20)
    # A column of the truth table is the eight bits of one integer.
    functions = [operator.and_, operator.or_, lambda a, b: ~(a & b), lambda a, b: ~(a | b)]
    *leaves, wanted = np.packbits(np.vstack([problem.inputs.T, problem.outputs]) == 1).tolist()
    return functions, leaves, lambda made: ((made ^ wanted) & 255).bit_count()


def deap_problem(name):
    """DEAP's primitive set, what each name in it means, and the error."""
    from deap import gp

    functions, leaves, error = for_deap(name)
    primitives = gp.PrimitiveSet("main", len(leaves))
    meaning = dict(zip(primitives.arguments, leaves, strict=True))
    for number, function in enumerate(functions):
        primitives.addPrimitive(function, 2, name=f"f{number}")
        meaning[f"f{number}"] = function
    return primitives, meaning, error


@np.errstate(all="ignore")
def with_deap(name, size, seed):
    """Tuned: a stack in place of gp.compile, shallow copies, and no second look at a copy."""
    from deap import gp, tools

    primitives, meaning, error = deap_problem(name)

    def evaluated(tree):
        stack = []
        for node in reversed(tree):
            value = meaning[node.name]
            stack.append(value(stack.pop(), stack.pop()) if node.arity else value)
        cost = error(stack[0])
        tree.merit = -cost if np.isfinite(cost) else -np.inf
        return tree

    random.seed(seed)
    new_subtree = partial(gp.genGrow, min_=0, max_=2)
    trees = [evaluated(gp.PrimitiveTree(gp.genHalfAndHalf(primitives, 2, 5))) for _ in range(size)]
    best = max(tree.merit for tree in trees)
    for _ in range(GENERATIONS):
        parents = tools.selTournament(trees, size, TOURNAMENT, fit_attr="merit")
        children = [gp.PrimitiveTree(parent) for parent in parents]
        for first, second in zip(children[::2], children[1::2], strict=True):
            if random.random() < 0.9:
                gp.cxOnePointLeafBiased(first, second, termpb=0.1)
        for child in children:
            if random.random() < 0.2:
                gp.mutUniform(child, new_subtree, primitives)
        trees = [
            parent if len(child) > MAX_SIZE or child == parent else evaluated(child)
            for child, parent in zip(children, parents, strict=True)
        ]
        best = max(best, *(tree.merit for tree in trees))
    return [-best <= PROBLEMS[name].target]


@np.errstate(all="ignore")
def with_plain_deap(name, size, seed):
    """As DEAP's tutorial has it: gp.compile, staticLimit and eaSimple."""
    from deap import algorithms, base, gp, tools

    class Cost(base.Fitness):
        weights = (-1.0,)

    class Individual(gp.PrimitiveTree):
        def __init__(self, nodes):
            super().__init__(nodes)
            self.fitness = Cost()

    primitives, meaning, error = deap_problem(name)
    leaves = [meaning[argument] for argument in primitives.arguments]
    box, best, limit = base.Toolbox(), tools.HallOfFame(1), gp.staticLimit(len, MAX_SIZE)
    box.register("evaluate", lambda tree: (error(gp.compile(tree, primitives)(*leaves)),))
    box.register("select", tools.selTournament, tournsize=TOURNAMENT)
    box.register("mate", limit(gp.cxOnePointLeafBiased), termpb=0.1)
    new_subtree = partial(gp.genGrow, min_=0, max_=2)
    box.register("mutate", limit(gp.mutUniform), expr=new_subtree, pset=primitives)
    random.seed(seed)
    trees = [Individual(gp.genHalfAndHalf(primitives, 2, 5)) for _ in range(size)]
    algorithms.eaSimple(trees, box, 0.9, 0.2, GENERATIONS, halloffame=best, verbose=False)
    return [best[0].fitness.values[0] <= PROBLEMS[name].target]


CONTENDERS = {
    "labkit": with_labkit,
    "labkit, one of 20": partial(with_labkit, runs=20),
    "DEAP, tuned": with_deap,
    "DEAP, as in its tutorial": with_plain_deap,
}


def measure(contender, name, size, seeds):
    """The median CPU seconds of one run, and whether each run was solved."""
    CONTENDERS[contender](name, 4, 0)  # so that no import is timed
    run = partial(CONTENDERS[contender], name, size)
    share = 20 if "20" in contender else 10 if "tutorial" in contender else 1
    timing = timed(run, np.inf, (seeds - 1) // share)
    return timing.seconds / len(timing.answers[0]), np.ravel(timing.answers)


def row(name, size, seeds):
    figures = [in_fresh_process(measure, who, name, size, seeds) for who in CONTENDERS]
    alone, stacked, *peers = (seconds for seconds, _ in figures)
    cells = [f"{seconds:.3g} s, {solved.sum()} of {len(solved)}" for seconds, solved in figures]
    return [name, *cells, f"{min(peers) / alone:.1f}× / {min(peers) / stacked:.1f}×"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", action="store_true", help="ten times the population")
    parser.add_argument("--seeds", type=int, help="by default 20, or 2 with --large")
    options = parser.parse_args()
    size, seeds = (5000, 2) if options.large else (500, 20)
    rows = (row(name, size, options.seeds or seeds) for name in PROBLEMS)
    print_table(["Seconds, runs solved", *CONTENDERS, "Against the faster DEAP"], rows)


if __name__ == "__main__":
    main()
