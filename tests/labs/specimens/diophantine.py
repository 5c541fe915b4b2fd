"""Right and wrong answers to the Diophantine lab, written to test its checks."""

import numpy as np
from labs.harness import Specimen

_FINISH = """
def several_runs(coefficients, target, select, mutate, seeds):
    results = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        results.append(solve(coefficients, target, select, mutate, 50, generations=150, rng=rng))
    return results

obstacle = None if may_have_solution(my_coefficients, lab.variant.target) else 11
rivals = several_runs(as_used(my_coefficients), my_target, tournament, creep, range(10))
my_solution = [solution for solution, history in rivals if history[-1] == 0][-1]
"""

_BEGINNER = """
as_used = list

def error(chromosome, coefficients, target):
    total = 0
    for i in range(len(chromosome)):
        total += chromosome[i] * coefficients[i]
    return total - target if total > target else target - total

def upper_bounds(coefficients, target):
    return [(target - (sum(coefficients) - c)) // c for c in coefficients]

def may_have_solution(coefficients, target):
    for d in range(2, min(coefficients) + 1):
        if all(c % d == 0 for c in coefficients) and target % d != 0:
            return False
    return not sum(coefficients) > target

def roulette(errors, count, rng):
    total = sum(1 / e for e in errors)
    winners = []
    while len(winners) < count:
        spin, i = rng.random() * total, 0
        while spin >= 1 / errors[i] and i < len(errors) - 1:
            spin -= 1 / errors[i]
            i += 1
        winners.append(i)
    return winners

def tournament(errors, count, rng):
    winners = []
    for _ in range(count):
        a, b = rng.integers(0, len(errors)), rng.integers(0, len(errors))
        winners.append(a if errors[a] < errors[b] else b)
    return winners

def crossover(mother, father, rng):
    cut = 1 + int(rng.random() * (len(mother) - 1))
    return [father[:cut] + mother[cut:], mother[:cut] + father[cut:]]

def reset(chromosome, bounds, rate, rng):
    child = chromosome.copy()
    for i in range(len(child)):
        if rng.random() >= 1 - rate:
            child[i] = 1 + int(rng.random() * bounds[i])
    return child

def creep(chromosome, bounds, rate, rng):
    child = chromosome.copy()
    for i in range(len(child)):
        if rng.random() < rate:
            up = rng.random() < 0.5
            step = int(bounds[i] ** rng.random()) if rng.random() < 0.5 else 1
            child[i] = min(child[i] + step, bounds[i]) if up else max(child[i] - step, 1)
    return child

def solve(coefficients, target, select, mutate, size, generations, rng):
    if not may_have_solution(coefficients, target):
        return None, []
    bounds = upper_bounds(coefficients, target)
    population = [[rng.integers(1, b + 1) for b in bounds] for _ in range(size)]
    history = []
    for generation in range(generations + 1):
        errors = [error(c, coefficients, target) for c in population]
        history.append(min(errors))
        print("generation", generation)
        if 0 in errors:
            return population[errors.index(0)], history
        new = [population[errors.index(min(errors))]]
        while len(new) < size:
            a, b = select(errors, 2, rng)
            for child in crossover(population[a], population[b], rng):
                new.append(mutate(child, bounds, rate=1 / len(bounds), rng=rng))
        population = new[:size]
    return None, history
"""

_ARRAYS_ONLY = """
as_used = np.array

def error(chromosome, coefficients, target):
    return np.abs((chromosome * coefficients).sum() - target)

def upper_bounds(coefficients, target):
    return np.floor((target - coefficients.sum() + coefficients) / coefficients).astype(int)

def may_have_solution(coefficients, target):
    return (target % np.gcd.reduce(coefficients) == 0) & (coefficients.sum() <= target)

def roulette(errors, count, rng):
    return rng.choice(errors.size, count, p=(1 / errors) / (1 / errors).sum())

def tournament(errors, count, rng):
    first = rng.integers(errors.size, size=count)
    second = (first + rng.integers(1, errors.size, size=count)) % errors.size
    return np.where(errors[first] < errors[second], first, second)

def crossover(mother, father, rng):
    head = np.arange(mother.size) <= rng.integers(mother.size - 1)
    return np.where(head, [mother, father], [father, mother])

def reset(chromosome, bounds, rate, rng):
    fresh = rng.integers(1, bounds, endpoint=True)
    return np.where(rng.random(bounds.size) < rate, fresh, chromosome)

def creep(chromosome, bounds, rate, rng):
    hit, small, power, up = rng.random((4, bounds.size))
    steps = np.where(small < 0.5, 1, (bounds**power).astype(int)) * np.where(up < 0.5, 1, -1)
    return np.minimum(np.maximum(chromosome + steps * (hit < rate), 1), bounds)

def solve(coefficients, target, select, mutate, size, generations, rng):
    bounds = upper_bounds(coefficients, target)
    population = rng.integers(1, bounds + 1, (size, bounds.size))
    def evaluate():
        return np.array([error(row, coefficients, target) for row in population])
    errors = evaluate()
    history = [errors.min()]
    while errors.min() > 0 and len(history) <= generations:
        elite = population[errors.argmin()].copy()
        couples = population[select(errors, size, rng)].reshape(-1, 2, bounds.size)
        children = np.concatenate([crossover(*couple, rng) for couple in couples])
        population = np.array([mutate(child, bounds, 1 / bounds.size, rng) for child in children])
        population[-1] = elite
        errors = evaluate()
        history.append(errors.min())
    return (population[errors.argmin()] if errors.min() == 0 else None), np.array(history)
"""

_TUPLES = """
import bisect, functools, itertools, operator, random
as_used = tuple

def error(chromosome, coefficients, target):
    return float(abs(target - sum(map(operator.mul, chromosome, coefficients))))

def upper_bounds(coefficients, target):
    return tuple(divmod(target - sum(coefficients), c)[0] + 1 for c in coefficients)

def may_have_solution(coefficients, target):
    rest, sums = target - sum(coefficients), 1  # exact: bit n says that n can be paid
    if rest < 0:
        return False
    for c in coefficients:
        while c <= rest:
            sums, c = (sums | sums << c) & (2 << rest) - 1, 2 * c
    return sums >> rest == 1

def roulette(errors, count, rng):
    own = random.Random(int(rng.integers(2**32)))
    return tuple(own.choices(range(len(errors)), [1 / e for e in errors], k=count))

def tournament(errors, count, rng):
    return [min(pair, key=lambda i: errors[i]) for pair in rng.choice(len(errors), (count, 2))]

def crossover(mother, father, rng):
    genes = list(zip(mother, father))
    tail = -int(rng.integers(1, len(genes)))
    return tuple(zip(*genes[:tail], *(pair[::-1] for pair in genes[tail:])))

def _mutation(change):
    def mutation(chromosome, bounds, rate, rng):
        hits = rng.random(len(bounds)) < rate
        return tuple(change(g, b, rng) if h else g for g, b, h in zip(chromosome, bounds, hits))
    return mutation

def _step(gene, bound, rng):
    u = rng.random()
    step = int(bound ** max(0, 2 * u - 1)) * (-1) ** int(rng.integers(2))
    return sorted([1, gene + step, bound])[1]

reset = _mutation(lambda gene, bound, rng: int(rng.integers(bound)) + 1)
creep = _mutation(_step)

def solve(coefficients, target, select, mutate, size, generations, rng, cross=crossover):
    bounds = upper_bounds(coefficients, target)
    score = functools.cache(lambda genes: error(genes, coefficients, target))
    people = [tuple(int(rng.integers(b)) + 1 for b in bounds) for _ in range(size)]
    history = []
    for _ in range(generations + 1):
        people.sort(key=score)
        history.append(score(people[0]))
        if not history[-1]:
            return people[0], history
        chosen = iter([people[i] for i in select([score(p) for p in people], size, rng)])
        young = itertools.chain.from_iterable(cross(a, b, rng) for a, b in zip(chosen, chosen))
        young = [tuple(mutate(child, bounds, 1 / len(child), rng)) for child in young]
        people = people[:1] + young[1:]
    return None, history
"""

CORRECT = {
    "beginner": _BEGINNER + _FINISH,
    "arrays only": (
        _ARRAYS_ONLY + _FINISH.replace("(my_coefficients,", "(as_used(my_coefficients),")
    ),
    "tuples": _TUPLES + _FINISH,
}

_SOLVE = "def solve(coefficients, target, select, mutate, size, generations, rng):\n"
_BRUTE_FORCE = """
    import itertools
    ranges = [range(1, bound + 1) for bound in upper_bounds(coefficients, target)]
    for genes in itertools.product(*ranges):
        if sum(g * c for g, c in zip(genes, coefficients)) == target:
            return genes, [0]
"""
_RANDOM_SEARCH = """
    bounds, history = np.array(upper_bounds(coefficients, target)), []
    for _ in range(generations + 1):
        population = rng.integers(1, bounds + 1, (size, len(bounds))).tolist()
        errors = [error(genes, coefficients, target) for genes in population]
        history.append(min(errors))
        if 0 in errors:
            return population[errors.index(0)], history
        # for show
    return None, history
"""
_FOR_SHOW = """chosen = [population[i] for i in select(errors, 2, rng)]
        [mutate(child, bounds, 0.5, rng) for child in crossover(*chosen, rng)]"""
_STALE_LOOP = """
    bounds = upper_bounds(coefficients, target)
    population = [[int(rng.integers(1, b + 1)) for b in bounds] for _ in range(size)]
    errors, history = [error(genes, coefficients, target) for genes in population], []
    for _ in range(generations + 1):
        history.append(min(errors))
        if 0 in errors:
            return population[errors.index(0)], history
        parents = [population[i] for i in select(errors, size, rng)]
        children = [c for a, b in zip(parents[::2], parents[1::2]) for c in crossover(a, b, rng)]
        errors = [error(child, coefficients, target) for child in children]
        population = [mutate(child, bounds, 0.25, rng) for child in children]
    return None, history
"""
_SPIN_FOR_EACH_SLICE = """
def roulette(errors, count, rng):
    edges = np.cumsum(1 / np.array(errors))
    edges /= edges[-1]
    return [next(i for i, edge in enumerate(edges) if rng.random() < edge) for _ in range(count)]
"""
_ONE_DRAW_FOR_SIZE_AND_DIRECTION = """
def creep(chromosome, bounds, rate, rng):
    hit, coin, power = rng.random((3, len(bounds)))
    steps = np.where(coin < 0.5, -1, np.power(bounds, power).astype(int))
    return np.clip(chromosome + steps * (hit < rate), 1, bounds)
"""
_CHILDREN = "[*mother[:cut], *father[cut:]], [*father[:cut], *mother[cut:]]"
_FOUND = "if min(errors) == 0:"
_CUT = "rng.integers(1, len(mother))"
_NEW_GENE = "rng.integers(1, bound + 1)"
_EACH_GENE = "position, bound in enumerate(bounds)"

_SHORTEST_FIRST = """
def several_runs(coefficients, target, select, mutate, seeds):
    rngs = map(np.random.default_rng, seeds)
    runs = [solve(coefficients, target, select, mutate, 50, 150, rng) for rng in rngs]
    return sorted(runs, key=lambda run: len(run[1]))
"""
MISTAKES = [
    Specimen(
        "solve", "sorted-picks", "sorted(select(errors, size, rng))", "select(errors, size, rng)"
    ),
    Specimen(
        "solve",
        "",
        "reset([1] * len(bounds), bounds, 1, rng)",
        was="[int(rng.integers(1, bound + 1)) for bound in bounds]",
    ),
    Specimen("solve", "crash", "upper_bound(", was="upper_bounds("),
    Specimen(
        "solve",
        "parents-overwritten",
        "parents, children = select(errors, size, rng), population\n"
        "        for i in range(0, size, 2):\n"
        "            pair = [population[at] for at in parents[i : i + 2]]\n"
        "            children[i : i + 2] = crossover(*pair, rng)",
        was="parents = [population[position] for position in select(errors, size, rng)]\n"
        "        children = []\n"
        "        for mother, father in zip(parents[::2], parents[1::2], strict=True):\n"
        "            children.extend(crossover(mother, father, rng))",
    ),
    Specimen("error", "signed-error", "left_side - target", was="abs(left_side - target)"),
    Specimen("error", "fixed-equation", "left_side - 30", was="left_side - target"),
    Specimen(
        "error", "no-return", "print(abs(left_side - target))", was="return abs(left_side - target)"
    ),
    Specimen("error", "return-in-loop", "def error(g, c, t): return abs(g[0] * c[0] - t)"),
    Specimen("error", "total-overwritten", "def error(g, c, t): return abs(g[-1] * c[-1] - t)"),
    Specimen("upper_bounds", "loose-bounds", "target // factor", was="1 + spare // factor"),
    Specimen("upper_bounds", "range-off-by-one", "spare", was="1 + spare"),
    Specimen("upper_bounds", "not-whole", "/", was="//"),
    Specimen("may_have_solution", "no-size-test", "", was=" and target >= sum(coefficients)"),
    Specimen("may_have_solution", "range-off-by-one", ">", was=">="),
    Specimen("may_have_solution", "divisor-of-two", "*coefficients[:2]", was="*coefficients"),
    Specimen("may_have_solution", "no-divisor-test", "1", was="math.gcd(*coefficients)"),
    Specimen("obstacle", "no-proof", "obstacle = None", variant=4),
    Specimen("obstacle", "no-proof", "obstacle = 2", variant=4),
    Specimen("obstacle", "wrong-target", "my_target = 123430", variant=4),
    Specimen("obstacle", "false-obstacle", "obstacle = 1"),
    Specimen("roulette", "worst-favoured", "np.array(errors)", was="1 / np.array(errors)"),
    Specimen("roulette", "spin-misses-wheel", "edges[:-1], spins / edges[-1]", was="edges, spins"),
    Specimen("roulette", "spin-misses-wheel", "edges[-1] / 100", was="edges[-1]"),
    Specimen(
        "roulette", "one-draw-for-all", "np.full(count, rng.random())", was="rng.random(count)"
    ),
    Specimen("roulette", "rng-ignored", "np.random.random(count)", was="rng.random(count)"),
    Specimen("roulette", "rng-ignored", "np.random.default_rng().random", was="rng.random"),
    Specimen("roulette", "wrong-slices", "(1 + np.array(errors))", was="np.array(errors)"),
    Specimen(
        "roulette",
        "borrowed-from-labkit",
        "from labkit import ga\n"
        "def roulette(errors, count, rng): return ga.Roulette()(1 / np.array(errors), count, rng)",
    ),
    Specimen("roulette", "wrong-count", "rng.random(count + 1)", was="rng.random(count)"),
    Specimen("roulette", "spin-for-each-slice", _SPIN_FOR_EACH_SLICE),
    Specimen(
        "tournament", "positions-compared", "first <= second", was="errors[first] <= errors[second]"
    ),
    Specimen("tournament", "worst-wins", ">=", was="<="),
    Specimen("tournament", "fitness-ignored", "True", was="errors[first] <= errors[second]"),
    Specimen("tournament", "range-off-by-one", "len(errors) - 1", was="len(errors)"),
    Specimen("tournament", "not-a-position", "[errors[first] if", was="[first if"),
    Specimen("crossover", "cut-at-end", "rng.integers(0, len(mother))", was=_CUT),
    Specimen("crossover", "cut-at-end", "rng.integers(1, len(mother) + 1)", was=_CUT),
    Specimen("crossover", "range-off-by-one", "rng.integers(1, len(mother) - 1)", was=_CUT),
    Specimen("crossover", "fixed-cut", "len(mother) // 2", was=_CUT),
    Specimen("crossover", "averaging", "[np.add(mother, father) // 2] * 2", was=_CHILDREN),
    Specimen("crossover", "averaging", "[np.add(mother, father) / 2] * 2", was=_CHILDREN),
    Specimen("crossover", "same-children", "[[*mother[:cut], *father[cut:]]] * 2", was=_CHILDREN),
    Specimen(
        "crossover",
        "changed-in-place",
        "mother[cut:], father[cut:] = father[cut:], mother[cut:]\n    return mother, father",
        was=f"return {_CHILDREN}",
    ),
    Specimen("crossover", "rng-ignored", "np.random.randint", was="rng.integers"),
    Specimen("reset", "changed-in-place", "chromosome", was="list(chromosome)"),
    Specimen("reset", "gene-below-one", "rng.integers(0, bound + 1)", was=_NEW_GENE),
    Specimen("reset", "range-off-by-one", "rng.integers(1, bound)", was=_NEW_GENE),
    Specimen("reset", "gene-above-bound", "rng.integers(1, bound + 2)", was=_NEW_GENE),
    Specimen("reset", "gene-as-index", "position, bound in zip(mutant, bounds)", was=_EACH_GENE),
    Specimen("reset", "gene-as-index", "rng.integers(bounds[mutant[position]]) + 1", was=_NEW_GENE),
    Specimen("reset", "wrong-chances", "< rate / 2 + (rate == 1)", was="< rate"),
    Specimen("reset", "rate-reversed", "> rate", was="< rate"),
    Specimen("creep", "draw-reused", _ONE_DRAW_FOR_SIZE_AND_DIRECTION),
    Specimen("creep", "crash", "bound ^", was="bound **"),
    Specimen("creep", "gene-below-one", "moved", was="max(moved, 1)"),
    Specimen("creep", "step-sizes", "1", was="int(bound ** rng.random())"),
    Specimen("creep", "step-sizes", _NEW_GENE, was="int(bound ** rng.random())"),
    Specimen("creep", "one-direction", "step", was="-step"),
    Specimen("solve", "no-generation-limit", "False", was="len(history) > generations"),
    Specimen("solve", "no-generation-limit", "> 100", was="> generations"),
    Specimen(
        "solve", "solution-overlooked", "if min(errors) == 0 and len(history) > 1:", was=_FOUND
    ),
    Specimen("solve", "solution-at-index-0", "if 0 in errors and errors.index(0):", was=_FOUND),
    Specimen("solve", "gene-below-one", "rng.integers(0, bound + 1)", was=_NEW_GENE),
    Specimen("solve", "range-off-by-one", "rng.integers(1, bound)", was=_NEW_GENE),
    Specimen("solve", "stale-fitness", _SOLVE + _STALE_LOOP),
    Specimen(
        "solve",
        "result-dropped",
        "mutate(child, bounds, rate, rng) and child",
        was="mutate(child, bounds, rate, rng)",
    ),
    Specimen("solve", "result-dropped", "child in parents", was="child in children"),
    Specimen(
        "solve",
        "selection-ignored",
        "position, _ in enumerate(select(errors, size, rng))",
        was="position in select(errors, size, rng)",
    ),
    Specimen("solve", "operator-not-used", "tournament(errors", was="select(errors"),
    Specimen("solve", "too-few-parents", "size // 4 * 2, rng", was="size, rng"),
    Specimen("solve", "population-size", "population.append(best)", was="population[0] = best"),
    Specimen("solve", "wrong-rate", "1 / size", was="1 / len(bounds)"),
    Specimen("solve", "wrong-rate", "0.25", was="1 / len(bounds)"),
    Specimen("solve", "one-parent", "crossover(mother, mother", was="crossover(mother, father"),
    Specimen("solve", "wrong-argument", "[position for", was="[population[position] for"),
    Specimen("solve", "wrong-argument", "select(population", was="select(errors"),
    Specimen("solve", "wrong-argument", "children.append", was="children.extend"),
    Specimen("solve", "one-draw-for-all", "for _ in [0]] * size", was="for _ in range(size)]"),
    Specimen("solve", "no-elite", "pass", was="population[0] = best"),
    Specimen(
        "solve", "wrong-history", "append(min(errors) and max(errors))", was="append(min(errors))"
    ),
    Specimen("solve", "rng-ignored", "np.random.randint(1, bound + 1)", was=_NEW_GENE),
    Specimen("solve", "not-a-solution", "return best, history", was="return None, history"),
    Specimen("solve", "not-a-ga", _SOLVE + "    return my_solution, [0]"),
    Specimen("solve", "not-a-ga", _SOLVE + _BRUTE_FORCE),
    Specimen("solve", "not-a-ga", _SOLVE + _RANDOM_SEARCH),
    Specimen("solve", "wrong-rate", _SOLVE + _RANDOM_SEARCH.replace("# for show", _FOR_SHOW)),
    Specimen(
        "solve",
        "borrowed-from-labkit",
        "from labkit.diophantine import Equation, solve as theirs\n"
        + _SOLVE
        + "    return theirs(Equation(coefficients, target), seed=1).values, [0]",
    ),
    Specimen("several_runs", "seeds-ignored", "default_rng(1)", was="default_rng(seed)"),
    Specimen(
        "several_runs", "notebook-variable", "solve(my_coefficients", was="solve(coefficients"
    ),
    Specimen("several_runs", "seeds-ignored", _SHORTEST_FIRST),
    Specimen("several_runs", "wrong-settings", "150, 50", was="50, 150"),
    Specimen("my_solution", "another-variant", "my_solution = [25, 1, 1]"),
    Specimen("my_solution", "not-a-solution", "my_solution = [23170, 0, 0, 0]"),
    Specimen(
        "reset", "", "int(rng.choice(range(1,bound+1)))", was="int(rng.integers(1, bound + 1))"
    ),
    Specimen("solve", "stops-early", ">= generations", was="> generations"),
    Specimen("solve", "wrong-shape", "return history, None", was="return None, history"),
    Specimen("solve", "crash", "return None, histroy", was="return None, history"),
    Specimen(
        "solve",
        "wrong-elite",
        "population[0] = population[errors.index(min(errors))]",
        was="population[0] = best",
    ),
    Specimen(
        "solve",
        "elite-mutated",
        "population[0] = mutate(best,bounds,rate,rng)",
        was="population[0] = best",
    ),
    Specimen("solve", "copies", "population[0] = population[1] = best", was="population[0] = best"),
    Specimen(
        "solve",
        "child-used-twice",
        "children.extend([crossover(mother, father, rng)[0]]*2)",
        was="children.extend(crossover(mother, father, rng))",
    ),
    Specimen(
        "solve",
        "wrong-bounds",
        "bounds = [target]*len(coefficients)",
        was="bounds = upper_bounds(coefficients, target)",
    ),
    Specimen(
        "tournament",
        "one-draw-for-all",
        "np.tile(rng.integers(0,len(errors),2),(count,1))",
        was="rng.integers(0, len(errors), (count, 2))",
    ),
    Specimen(
        "tournament",
        "crash",
        "rng.integers(0, count, (count, 2))",
        was="rng.integers(0, len(errors), (count, 2))",
    ),
    Specimen(
        "tournament",
        "found-by-value",
        "errors.index(min(errors[first],errors[second]))",
        was="first if errors[first] <= errors[second] else second",
    ),
    Specimen(
        "crossover",
        "genes-moved",
        "[*father[cut:], *mother[:cut]]",
        was="[*father[:cut], *mother[cut:]]",
    ),
    Specimen(
        "crossover",
        "one-child",
        "[*mother[:cut], *father[cut:]]",
        was="[*mother[:cut], *father[cut:]], [*father[:cut], *mother[cut:]]",
    ),
    Specimen(
        "creep", "gene-replaced", "moved = (step if", was="moved = mutant[position] + (step if"
    ),
    Specimen(
        "creep",
        "not-stopped-at-end",
        "moved if 1<=moved<=bound else mutant[position]",
        was="min(max(moved, 1), bound)",
    ),
    Specimen(
        "creep", "always-at-end", "max(min(moved, 1), bound)", was="min(max(moved, 1), bound)"
    ),
    Specimen("several_runs", "wrong-shape", "150, rng)[0] for", was="150, rng) for"),
    Specimen(
        "upper_bounds",
        "wrong-value",
        "spare = target - max(coefficients)",
        was="spare = target - sum(coefficients)",
    ),
    Specimen(
        "solve",
        "",
        "errors = np.abs(np.dot(population, coefficients) - target).tolist()",
        was="errors = [error(individual, coefficients, target) for individual in population]",
    ),
    Specimen(
        "solve",
        "winner-reused",
        "parents[: size // 2], parents[1 : size // 2 + 1]",
        was="parents[::2], parents[1::2]",
    ),
    Specimen(
        "solve", "not-the-fitness", "select([-e for e in errors], size", was="select(errors, size"
    ),
    Specimen(
        "roulette",
        "spins-not-separate",
        "(rng.random() + rng.permutation(count)) / count",
        was="rng.random(count)",
    ),
    Specimen(
        "crossover",
        "sometimes-skipped",
        "rng.integers(1, len(mother)) * (rng.random() < 0.85)",
        was="rng.integers(1, len(mother))",
    ),
    Specimen(
        "reset",
        "drawn-then-cut",
        "min(bound, rng.integers(max(bounds)) + 1)",
        was="rng.integers(1, bound + 1)",
    ),
    Specimen("reset", "changed-in-place", "chromosome[:]", was="list(chromosome)"),
    Specimen("creep", "wrong-base", "mutant[position] ** rng", was="bound ** rng"),
    Specimen("my_solution", "not-from-a-run", "rivals = rivals[:0]"),
    Specimen(
        "crossover",
        "rounded-draw",
        """
def crossover(mother, father, rng):
    a, b = list(mother), list(father)
    k = round(1 + rng.random() * (len(a) - 2))
    a[k:], b[k:] = b[k:], a[k:]
    return a, b
""",
    ),
    Specimen(
        "upper_bounds",
        "loose-bounds",
        """
def upper_bounds(coefficients, target):
    return tuple(
        math.floor((target - sum(d for j, d in enumerate(coefficients) if j > i)) / c)
        for i, c in enumerate(coefficients)
    )
""",
    ),
    Specimen(
        "reset",
        "found-by-value",
        """
def reset(chromosome, bounds, rate, rng):
    c = list(chromosome)
    for i in range(len(c)):
        if rng.random() < rate:
            c[i] = rng.integers(
                1, bounds[list(chromosome).index(chromosome[i])], endpoint=True
            )
    return c
""",
    ),
]


def effort(namespace, seed):
    """The generations that the reference's better GA needs."""
    problem = namespace["my_coefficients"], namespace["my_target"]
    operators = namespace["tournament"], namespace["creep"]
    return (
        len(namespace["solve"](*problem, *operators, 50, 300, np.random.default_rng(seed))[1]) - 1
    )


def _row(rng, high, size=None):
    return rng.integers(1, high + 1, size or rng.integers(2, 7)).tolist()


def _equation(rng, least=0):
    coefficients = [int(rng.choice([1, 2, 3])) * value for value in _row(rng, 12)]
    return coefficients, max(1, sum(coefficients) + int(rng.integers(least, 40)))


def _mutation_input(rng):
    bounds = _row(rng, rng.choice([6, 300]))
    return [int(rng.integers(1, bound + 1)) for bound in bounds], bounds, rng.uniform(0.2, 1), rng


INPUTS = {
    "error": lambda rng: (_row(rng, 30, len((both := _equation(rng))[0])), *both),
    "upper_bounds": _equation,
    "may_have_solution": lambda rng: _equation(rng, least=-8),
    "roulette": lambda rng: (_row(rng, 20), int(rng.integers(1, 9)), rng),
    "tournament": lambda rng: (_row(rng, 20), int(rng.integers(1, 9)), rng),
    "crossover": lambda rng: (mother := _row(rng, 99), _row(rng, 99, len(mother)), rng),
    "reset": _mutation_input,
    "creep": _mutation_input,
    "solve": lambda rng: (*_equation(rng), "tournament", "creep", 4, int(rng.integers(1, 4)), rng),
    "several_runs": lambda rng: ([4, 9, 7], 300, "tournament", "creep", _row(rng, 99, 2)),
}
