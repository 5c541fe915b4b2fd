"""Right and wrong answers to the rucksack lab."""

from labs.harness import Specimen

CORRECT = {
    "arrays": """
def total(packing, amounts):
    return np.dot(packing, amounts)
def repair(packing, weights, values, limit):
    packing = np.array(packing)
    for stone in np.argsort(np.divide(values, weights), kind="stable"):
        if packing @ weights > limit:
            packing[stone] = 0
    return packing
def tournament(scores, k, rng):
    rivals = rng.permutation(len(scores))[:k]
    return rivals[np.array(scores)[rivals].argmax()]
def two_point(mother, father, rng):
    a, b = np.sort(rng.permutation(len(mother) - 1)[:2] + 1)
    return np.concatenate([mother[:a], father[a:b], mother[b:]])
def exchange(packing, rng):
    mutant = np.array(packing)
    if 0 < mutant.sum() < len(mutant):
        mutant[[rng.choice(np.flatnonzero(mutant == bit)) for bit in (0, 1)]] = 1, 0
    return mutant
def next_generation(population, weights, values, limit, rng):
    population = np.array(population)
    scores = population @ values
    parents = population[[tournament(scores, 3, rng) for _ in range(2 * len(scores))]]
    children = [two_point(m, f, rng) for m, f in zip(parents[::2], parents[1::2])]
    new = np.array([repair(exchange(child, rng), weights, values, limit) for child in children])
    new[(new @ values).argmin()] = population[scores.argmax()]
    return new
my_packing = max(map(run_ga, (1, 2)), key=score)
budget = np.int64(970)
""",
    "plain loops": """
def total(packing, amounts):
    result = 0
    for i in range(len(packing)):
        if packing[i]:
            result += amounts[i]
    return result
def repair(packing, weights, values, limit):
    copy = list(packing)
    while total(copy, weights) > limit:
        worst = None
        for i in range(len(copy)):
            if copy[i]:
                if worst is None or values[i] * weights[worst] < values[worst] * weights[i]:
                    worst = i
        copy[worst] = 0
    return copy
def tournament(scores, k, rng):
    rivals = []
    while len(rivals) < k:
        drawn = int(rng.integers(len(scores)))
        if drawn not in rivals:
            rivals.append(drawn)
    winner = rivals[0]
    for rival in rivals:
        if scores[rival] >= scores[winner]:
            winner = rival
    return winner
def two_point(mother, father, rng):
    a = b = 0
    while a >= b:
        a, b = rng.integers(1, len(mother)), rng.integers(1, len(mother))
    return [father[i] if a <= i < b else mother[i] for i in range(len(mother))]
def exchange(packing, rng):
    copy = list(packing)
    while 0 in copy and 1 in copy:
        i, j = rng.integers(len(copy), size=2)
        if copy[i] != copy[j]:
            copy[i], copy[j] = copy[j], copy[i]
            break
    return copy
def next_generation(population, weights, values, limit, rng):
    scores = []
    for packing in population:
        scores.append(total(packing, values))
    new = []
    for _ in range(len(population) - 1):
        i, j = tournament(scores, k=3, rng=rng), tournament(scores, k=3, rng=rng)
        child = two_point(population[j], population[i], rng)
        child = exchange(child, rng)
        new.append(repair(child, limit=limit, values=values, weights=weights))
    return new + [list(population[scores.index(max(scores))])]
my_packing = max([run_ga(3), run_ga(4)], key=score)
budget = 20 * 51 - 50
""",
    "tuples": """
def total(packing, amounts):
    return float(sum(amount for bit, amount in zip(packing, amounts) if bit))
def repair(packing, weights, values, limit):
    if total(packing, weights) <= limit:
        return tuple(packing)
    _, worst = min((v / w, i) for i, (w, v) in enumerate(zip(weights, values)) if packing[i])
    return repair([bit and i != worst for i, bit in enumerate(packing)], weights, values, limit)
def tournament(scores, k, rng):
    return max((scores[i], i) for i in rng.choice(len(scores), k, replace=False))[1]
def two_point(mother, father, rng):
    cuts = rng.choice(range(1, len(mother)), size=2, replace=False)
    return (*mother[: min(cuts)], *father[min(cuts) : max(cuts)], *mother[max(cuts) :])
def exchange(packing, rng):
    if len(set(packing)) == 1:
        return tuple(packing)
    two = {packing[i]: i for i in rng.permutation(len(packing))}.values()
    return tuple(1 - bit if i in two else bit for i, bit in enumerate(packing))
def next_generation(population, weights, values, limit, rng):
    scores = tuple(total(packing, values) for packing in population)
    def child():
        parents = [population[tournament(scores, 3, rng)] for _ in "mf"]
        return repair(exchange(two_point(*parents, rng), rng), weights, values, limit)
    elite = max(population, key=lambda packing: total(packing, values))
    return (repair(elite, weights, values, limit), *(child() for _ in population[1:]))
my_packing = max((run_ga(seed) for seed in (5, 6)), key=score)
budget = 970.0
""",
}

_SUM = "sum(amounts[stone] for stone in range(len(packing)) if packing[stone] == 1)"
_RATIO = "values[stone] / weights[stone]"
_WINNER = "rivals[np.argmax([scores[rival] for rival in rivals])]"
_BEST_RIVAL = "max(scores[rival] for rival in rivals)"
_GAPS = "range(1, len(mother))"
_CUTS = f"sorted(rng.choice({_GAPS}, size=2, replace=False))"
_ELITE = "[population[np.argmax(scores)]]"
_MUTANT = "exchange(two_point(mother, father, rng), rng)"
_REPAIRED = "repair(mutant, weights, values, limit)"
_FATHER = "father = population[tournament(scores, 3, rng)]"
_LOOP = "next_generation"

MISTAKES = [
    Specimen(_LOOP, "wrong-elite", "max(map(list, population))", "population[np.argmax(scores)]"),
    Specimen(
        "next_generation",
        "parents-chosen-once",
        "mother, father = (population[tournament(scores, 3, rng)] for _ in 'mf')\n"
        "    while len(new) < len(population):",
        "while len(new) < len(population):\n"
        f"        mother = population[tournament(scores, 3, rng)]\n        {_FATHER}",
    ),
    *(
        Specimen(
            "next_generation",
            "children-not-mutated",
            f"two_point(mother, father, rng)\n        if rng.random() < {rate}:"
            " mutant = exchange(mutant, rng)",
            "exchange(two_point(mother, father, rng), rng)",
        )
        for rate in (0.1, 0.9)
    ),
    Specimen(
        "tournament",
        "",
        """
def tournament(scores, k, rng):
    best, highest = None, -1
    for rival in rng.permutation(len(scores))[:k]:
        if scores[rival] > highest:
            best, highest = rival, scores[rival]
    return best
""",
    ),
    Specimen(
        "next_generation",
        "wrong-order",
        "exchange(repair(two_point(mother, father, rng), weights, values, limit), rng)"
        "; new.append(mutant); continue",
        "exchange(two_point(mother, father, rng), rng)",
    ),
    Specimen("total", "all-counted", "sum(amounts)", _SUM),
    Specimen("total", "zeros-counted", "== 0", "== 1"),
    Specimen("total", "gene-as-position", "sum(amounts[gene] for gene in packing)", _SUM),
    Specimen("repair", "only-one-removed", "if total", "while total"),
    Specimen("repair", "best-removed", "argmax", "argmin"),
    Specimen("repair", "best-removed", "weights[stone] / values[stone]", _RATIO),
    Specimen("repair", "by-value", "values[stone]", _RATIO),
    Specimen("repair", "rounded-down", "values[stone] // weights[stone]", _RATIO),
    Specimen("repair", "limit-excluded", ">= max(limit, 1)", "> limit"),
    Specimen("repair", "last-of-equals", "-1 - np.argmin(per_gram[::-1])", "np.argmin(per_gram)"),
    Specimen("repair", "changed-in-place", "packing", "list(packing)"),
    Specimen("tournament", "drawn-twice", "replace=True", "replace=False"),
    Specimen("tournament", "worst-wins", "argmin", "argmax"),
    Specimen("tournament", "fitness-returned", _BEST_RIVAL, _WINNER),
    Specimen("tournament", "position-among-entrants", _WINNER[7:-1], _WINNER),
    Specimen("tournament", "positions-compared", "max(rivals)", _WINNER),
    Specimen("tournament", "found-by-value", f"list(scores).index({_BEST_RIVAL})", _WINNER),
    Specimen("tournament", "range-off-by-one", "range(1, len(scores))", "range(len(scores))"),
    Specimen("tournament", "fixed-size", "size=3", "size=k"),
    Specimen("tournament", "rng-ignored", "np.random.choice", "rng.choice"),
    Specimen("two_point", "same-cut", "replace=True", "replace=False"),
    Specimen("two_point", "cut-at-end", "len(mother)", _GAPS),
    Specimen("two_point", "range-off-by-one", "range(1, len(mother) - 1)", _GAPS),
    Specimen("two_point", "cuts-not-sorted", "list(rng", "sorted(rng"),
    Specimen("two_point", "one-point-crossover", "rng.integers(1, len(mother)), None", _CUTS),
    Specimen(
        "two_point",
        "uneven-cuts",
        "(a := rng.integers(1, len(mother) - 1)), rng.integers(a + 1, len(mother))",
        _CUTS,
    ),
    Specimen("two_point", "two-children", "return child, father", "return child"),
    Specimen("two_point", "changed-in-place", "mother", "list(mother)"),
    Specimen("exchange", "put-back", "np.flatnonzero(np.equal(mutant, 0)))", "left)"),
    Specimen(
        "exchange",
        "any-two-genes",
        "def exchange(packing, rng):\n"
        "    mutant, (i, j) = list(packing), rng.integers(len(packing), size=2)\n"
        "    mutant[i], mutant[j] = mutant[j], mutant[i]\n"
        "    return mutant",
    ),
    Specimen("exchange", "only-out", "pass", "mutant[rng.choice(left)] = 1"),
    Specimen("exchange", "nothing-to-exchange", "if packed:", "if packed and left:"),
    Specimen("exchange", "changed-in-place", "packing", "list(packing)"),
    Specimen(_LOOP, "no-elite", "[]", _ELITE),
    Specimen(_LOOP, "wrong-elite", "argmin", "argmax"),
    Specimen(_LOOP, "wrong-elite", "[max(population)]", _ELITE),
    Specimen(_LOOP, "", f"mutant if total(mutant, weights) <= limit else {_REPAIRED}", _REPAIRED),
    Specimen(_LOOP, "", "population = sorted(population)\n    scores =", "scores ="),
    Specimen(_LOOP, "selection-ignored", "tournament(sorted(scores),", "tournament(scores,"),
    Specimen(_LOOP, "population-size", "<= len", "< len"),
    Specimen(_LOOP, "not-the-fitness", "total(packing, weights)", "total(packing, values)"),
    Specimen(_LOOP, "wrong-k", "scores, 2", "scores, 3"),
    Specimen(_LOOP, "one-parent", "father = mother", _FATHER),
    Specimen(_LOOP, "parents-overwritten", "father = new[-1]", _FATHER),
    Specimen(_LOOP, "operator-not-used", "mutant", _REPAIRED),
    Specimen(_LOOP, "result-dropped", f"[{_MUTANT}, mother][1]", _MUTANT),
    Specimen(_LOOP, "result-dropped", f"[{_REPAIRED}, mutant][1]", _REPAIRED),
    Specimen(_LOOP, "wrong-weights", "mutant, values, weights", "mutant, weights, values"),
    Specimen(_LOOP, "never-stops", "(repair", "new.append(repair"),
    Specimen("my_packing", "wrong-shape", "my_packing = score(my_packing)"),
    Specimen("my_packing", "too-heavy", "my_packing = [1] * 60"),
    Specimen("my_packing", "not-good-enough", "my_packing = [1] * 5 + [0] * 55"),
    Specimen("budget", "elite-counted", "budget = 1020"),
    Specimen("budget", "start-forgotten", "budget = 1000"),
    Specimen(
        "exchange",
        "not-a-copy",
        "return mutant if packed and left else packing",
        was="return mutant",
    ),
    Specimen(
        "next_generation",
        "parent-redrawn",
        "while father is mother:\n"
        "            father = population[tournament(scores, 3, rng)]\n"
        "        mutant =",
        was="mutant =",
    ),
    Specimen(
        "next_generation",
        "children-dropped",
        "if list(mutant) not in map(list, new):\n            new.append(",
        was="new.append(",
    ),
    Specimen(
        "repair",
        "wrong-tie",
        """
def repair(packing, weights, values, limit):
    p = list(packing)
    while total(p, weights) > limit:
        i = min(
            (j for j in range(len(p)) if p[j]),
            key=lambda j: (values[j] / weights[j], weights[j]),
        )
        p[i] = 0
    return p
""",
    ),
    Specimen(
        "repair",
        "unpacked-subtracted",
        """
def repair(packing, weights, values, limit):
    p = np.array(packing)
    w = np.dot(p, weights)
    for i in np.argsort(np.array(values) / np.array(weights), kind="stable"):
        if w <= limit:
            break
        w -= weights[i]
        p[i] = 0
    return p
""",
    ),
    Specimen(
        "repair",
        "tested-too-late",
        """
def repair(packing, weights, values, limit):
    p = np.array(packing)
    w = np.dot(p, weights)
    for i in np.argsort(np.array(values) / np.array(weights), kind="stable"):
        if p[i]:
            w -= weights[i]
            p[i] = 0
        if w <= limit:
            break
    return p
""",
    ),
    Specimen(
        "tournament",
        "undrawn-wins",
        """
def tournament(scores, k, rng):
    d = rng.choice(len(scores), size=k, replace=False)
    b = 0
    for i in d:
        if scores[i] > scores[b]:
            b = i
    return b
""",
    ),
    Specimen(
        "two_point",
        "stretch-too-long",
        """
def two_point(mother, father, rng):
    n = len(mother)
    a, b = sorted(rng.choice(range(1, n), size=2, replace=False))
    return list(mother[:a]) + list(father[a : b + 1]) + list(mother[b + 1 :])
""",
    ),
]


def effort(namespace, seed):
    """How far one run ends below the best packing, in per cent."""
    best = namespace["lab"].variant.best
    return 100 * (best - namespace["score"](namespace["run_ga"](seed))) / best


def _stones(rng, count):
    weights, values = rng.integers(1, 9, (2, count)).tolist()
    return weights, values, int(rng.integers(sum(weights) // 3, sum(weights)))


def _packing(rng, count=6):
    return rng.integers(0, 2, count).tolist()


INPUTS = {
    "total": lambda rng: (_packing(rng), _stones(rng, 6)[0]),
    "repair": lambda rng: (_packing(rng), *_stones(rng, 6)),
    "tournament": lambda rng: (rng.permutation(6).tolist(), int(rng.integers(1, 7)), rng),
    "two_point": lambda rng: (_packing(rng), _packing(rng), rng),
    "exchange": lambda rng: (_packing(rng, 4), rng),
    _LOOP: lambda rng: ([_packing(rng) for _ in range(5)], *_stones(rng, 6)[:2], 48, rng),
}
