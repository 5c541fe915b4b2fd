"""Right and wrong answers to the pareto lab, written to test its checks."""

import numpy as np
from labs.harness import Specimen

from labkit import ga

_BEGINNER = """
def costs(plan, prices, savings):
    price, damage = 0, sum(savings)
    for i in range(len(plan)):
        if plan[i]:
            price, damage = price + prices[i], damage - savings[i]
    return price, damage

def dominates(one, other):
    return one != other and all(one[i] <= other[i] for i in range(len(one)))

def front_numbers(points):
    numbers = [0] * len(points)
    for _ in points:
        for i in range(len(points)):
            for j in range(len(points)):
                if dominates(points[j], points[i]):
                    numbers[i] = max(numbers[i], numbers[j] + 1)
    return numbers

def crowding(front):
    n = len(front)
    result = [0 if n > 2 else float("inf")] * n
    for c in range(len(front[0])):
        order = sorted(range(n), key=lambda i: -front[i][c])
        width = front[order[0]][c] - front[order[-1]][c]
        for k in range(n if width else 0):
            if k in (0, n - 1):
                result[order[k]] = float("inf")
            else:
                result[order[k]] += (front[order[k - 1]][c] - front[order[k + 1]][c]) / width
    return result

def standings(points):
    numbers, table = front_numbers(points), []
    for i in range(len(points)):
        mates = [j for j in range(len(points)) if numbers[j] == numbers[i]]
        table.append([numbers[i], -crowding([points[j] for j in mates])[mates.index(i)]])
    return table

def tournament(table, rng):
    a = int(rng.random() * len(table))
    b = int(rng.random() * len(table))
    if table[a] < table[b]:
        return a
    return b

def survivors(points, count):
    table, left = standings(points), list(range(len(points)))
    while len(left) > count:
        left.remove(max(left, key=lambda i: table[i]))
    return left

def nsga2(function, length, size, generations, rng):
    population = []
    while len(population) < size:
        plan = [int(rng.random() < 0.5) for _ in range(length)]
        population.append((plan, function(plan)))
    for _ in range(generations):
        table = standings([point for plan, point in population])
        for _ in range(size):
            mother = population[tournament(table, rng)][0]
            child = breed(mother, population[tournament(table, rng)][0], rng)
            population.append((child, function(child)))
        kept = survivors([point for plan, point in population], size)
        population = [population[i] for i in range(2 * size) if i in kept]
    return [plan for plan, point in population]

def hypervolume(points, reference):
    inside = [p for p in points if p[0] < reference[0] and p[1] < reference[1]]
    front = sorted(p for p in inside if not any(dominates(q, p) for q in inside))
    edges = [p[0] for p in front] + [reference[0]]
    return sum((edges[i + 1] - edges[i]) * (reference[1] - front[i][1]) for i in range(len(front)))

def knee(front):
    xs, ys = zip(*front)
    sums = [x / (max(xs) - min(xs)) + y / (max(ys) - min(ys)) for x, y in front]
    return sums.index(min(sums))
"""

_ARRAYS = """
def costs(plan, prices, savings):
    return np.array([plan @ prices, (1 - plan) @ savings])

def dominates(one, other):
    return (one <= other).all() and (one < other).any() if hasattr(one, "all") else dominates(
        np.array(one), np.array(other))

def front_numbers(points):
    p = np.asarray(points)
    beats = (p[:, None] <= p).all(axis=2) & (p[:, None] < p).any(axis=2)
    numbers, left = np.zeros(len(p), int), np.ones(len(p), bool)
    while left.any():
        left &= beats[left].any(axis=0)
        numbers += left
    return numbers

def crowding(front):
    total = np.full(len(front), 0 if len(front) > 2 else np.inf, dtype=float)
    for values in np.transpose(front):
        if np.ptp(values):
            order = values.argsort()
            padded = np.r_[-np.inf, values[order], np.inf]
            total[order] += (padded[2:] - padded[:-2]) / np.ptp(values)
    return total

def standings(points):
    points = np.asarray(points)
    numbers, room = np.asarray(front_numbers(points)), np.zeros(len(points))
    for number in np.unique(numbers):
        room[numbers == number] = crowding(points[numbers == number])
    return np.column_stack([numbers, -room])

def tournament(table, rng):
    return min(rng.integers(len(table), size=2), key=lambda i: tuple(table[i]))

def survivors(points, count):
    return np.lexsort(np.transpose(standings(points))[::-1])[:count]

def nsga2(function, length, size, generations, rng):
    plans = rng.integers(0, 2, (size, length))
    points = np.array([function(plan) for plan in plans])
    for _ in range(generations):
        table = standings(points)
        parents = plans[[tournament(table, rng) for _ in range(2 * size)]]
        children = np.array([breed(a, b, rng) for a, b in zip(parents[:size], parents[size:])])
        plans = np.vstack([children, plans])
        points = np.vstack([[function(child) for child in children], points])
        kept = survivors(points, size)
        plans, points = plans[kept], points[kept]
    return plans

def hypervolume(points, reference):
    x, y = np.minimum(points, reference).T
    order = x.argsort()
    return np.diff(x[order], append=reference[0]) @ (reference[1] - np.minimum.accumulate(y[order]))

def knee(front):
    return np.argmin(front @ (1 / np.ptp(front, axis=0)))
"""

_TERSE = """
def costs(plan, prices, savings):
    return np.dot(plan, prices), np.dot(np.logical_not(plan), savings)

def dominates(one, other):
    return int(max(np.subtract(one, other)) <= 0 and sum(one) < sum(other))

def front_numbers(points):
    found = {}
    for i in sorted(range(len(points)), key=lambda i: sum(points[i])):
        found[i] = 1 + max((found[j] for j in found if dominates(points[j], points[i])), default=-1)
    return tuple(found[i] for i in range(len(points)))

def crowding(front):
    def share(values, i):
        order = sorted(range(len(values)), key=values.__getitem__)
        k, width = order.index(i), max(values) - min(values)
        line = [-np.inf, *sorted(values), np.inf]
        return width and (line[k + 2] - line[k]) / width

    few = np.inf if len(front) <= 2 else 0
    return [few + sum(share(v, i) for v in zip(*front)) for i in range(len(front))]

def standings(points):
    numbers = front_numbers(points)
    rooms = {n: iter(crowding([p for p, m in zip(points, numbers) if m == n])) for n in {*numbers}}
    return [(n, -next(rooms[n])) for n in numbers]

def tournament(table, rng):
    return min((table[i], i) for i in rng.choice(len(table), 2))[1]

def survivors(points, count):
    return {i for _, i in sorted(zip(standings(points), range(len(points))))[:count]}

def nsga2(function, length, size, generations, rng):
    plans = [tuple(rng.choice([0, 1], length)) for _ in range(size)]
    points = list(map(function, plans))
    for _ in range(generations):
        for _ in range(size):
            couple = [plans[tournament(standings(points), rng=rng)] for _ in "mf"]
            plans.append(breed(*couple, rng=rng))
        points += map(function, plans[size:])
        kept = survivors(points=points, count=size)
        plans, points = [plans[i] for i in kept], [points[i] for i in kept]
    return plans

def hypervolume(points, reference):
    xs = sorted({x for x, _ in points if x < reference[0]} | {reference[0]})
    return sum(
        (b - a) * max(0, reference[1] - min(y for x, y in points if x <= a))
        for a, b in zip(xs, xs[1:])
    )

def knee(front):
    wide, high = np.ptp(front, axis=0)
    return min(range(len(front)), key=lambda i: front[i][0] * high + front[i][1] * wide)
"""

CORRECT = {"beginner": _BEGINNER, "arrays": _ARRAYS, "terse": _TERSE}


def _dominates(label, test):
    return Specimen("dominates", label, f"def dominates(a, b): return {test}")


_DUEL = "table[second] < table[first]"
_GAP = "values[order[k + 1]] - values[order[k - 1]]"
_COUPLE = "plans[tournament(table, rng)], plans[tournament(table, rng)]"
_START = "rng.integers(0, 2, length).tolist() for _ in range(size)]"
_REMEMBERING = """\
    import functools
    once = functools.cache(function)
    function = lambda plan: once(tuple(plan))
    plans = [rng"""
_STANDINGS_BY_VALUE = """
def standings(points):
    numbers = front_numbers(points)
    fronts = [[p for p, n in zip(points, numbers) if n == number] for number in numbers]
    return [(n, -crowding(f)[f.index(p)]) for p, n, f in zip(points, numbers, fronts)]
"""
_REMOVED_AT_ONCE = """
def front_numbers(points):
    numbers, left = [0] * len(points), list(range(len(points)))
    for number in range(len(points)):
        for i in list(left):
            if not any(dominates(points[j], points[i]) for j in left):
                numbers[i] = number
                left.remove(i)
    return numbers
"""

MISTAKES = [
    Specimen(
        "nsga2",
        "uneven-start",
        "plans[:2] = [0] * length, [1] * length\n    points = [function(plan)",
        "points = [function(plan)",
    ),
    Specimen(
        "nsga2", "selection-ignored", "[plans[i] for i in sorted(kept)]", "[plans[i] for i in kept]"
    ),
    Specimen("costs", "damage-prevented", "== 1", was="== 0"),
    Specimen("costs", "pair-reversed", "[damage, price]", was="[price, damage]"),
    _dominates("equal-dominates", "all(x <= y for x, y in zip(a, b))"),
    _dominates("better-in-all", "all(x < y for x, y in zip(a, b))"),
    _dominates("better-in-any", "any(x < y for x, y in zip(a, b))"),
    _dominates("compares-lists", "a < b"),
    _dominates("compares-sums", "sum(a) < sum(b)"),
    _dominates("two-costs-only", "a[0] <= b[0] and a[1] <= b[1] and (a[0] < b[0] or a[1] < b[1])"),
    Specimen("dominates", "maximises", "theirs, mine", was="mine, theirs"),
    Specimen("front_numbers", "counts-from-one", "number = 1", was="number = 0"),
    Specimen("front_numbers", "two-fronts-only", "number = 1", was="number += 1"),
    Specimen("front_numbers", "maximises", "points[i], points[j]", was="points[j], points[i]"),
    Specimen("front_numbers", "order-lost", "return sorted(numbers)", was="return numbers"),
    Specimen(
        "front_numbers",
        "counts-dominators",
        "def front_numbers(ps): return [sum(dominates(q, p) for q in ps) for p in ps]",
    ),
    Specimen("crowding", "not-a-share", "", was=" / width"),
    Specimen("crowding", "one-neighbour", "values[order[k + 1]] - values[order[k]]", was=_GAP),
    Specimen("crowding", "last-cost-only", "=", was="+="),
    Specimen("crowding", "mean-of-shares", "/ width / len(front[0])", was="/ width"),
    Specimen("standings", "distance-not-negated", "number, distance", was="number, -distance"),
    Specimen("standings", "pair-reversed", "-distance, number", was="number, -distance"),
    Specimen(
        "standings",
        "crowding-across-fronts",
        "def standings(ps): return [(n, -d) for n, d in zip(front_numbers(ps), crowding(ps))]",
    ),
    Specimen("tournament", "worst-wins", "table[second] > table[first]", was=_DUEL),
    Specimen("tournament", "fronts-only", "table[second][0] < table[first][0]", was=_DUEL),
    Specimen(
        "tournament",
        "without-replacement",
        "def tournament(t, rng): return min(rng.permutation(len(t))[:2], key=lambda i: t[i])",
    ),
    Specimen(
        "tournament",
        "found-by-value",
        "def tournament(t, rng): return t.index(min(t[i] for i in rng.integers(len(t), size=2)))",
    ),
    Specimen("standings", "found-by-value", _STANDINGS_BY_VALUE),
    Specimen("front_numbers", "removed-too-soon", _REMOVED_AT_ONCE),
    Specimen("crowding", "sorted-place-as-position", "distances[k]", was="distances[order[k]]"),
    Specimen("crowding", "stops-at-flat-cost", "break", was="continue"),
    Specimen(
        "hypervolume",
        "ceiling-raised",
        "pass\n        ceiling = min(y, reference[1])",
        was="ceiling = y",
    ),
    Specimen("nsga2", "stale-fitness", "points[:size]", was="[points[i] for i in kept]"),
    Specimen("nsga2", "", _REMEMBERING, was="    plans = [rng"),
    Specimen("survivors", "keeps-the-worst", "[-count:]", was="[:count]"),
    Specimen("survivors", "fronts-only", "table[i][0]", was="table[i]"),
    Specimen("nsga2", "function-ignored", "my_costs(plan)", was="function(plan)"),
    Specimen("nsga2", "no-generation-limit", "range(generations + 1)", was="range(generations)"),
    Specimen("nsga2", "one-parent", "[plans[tournament(table, rng)]] * 2", was=_COUPLE),
    Specimen("nsga2", "one-parent", "breed(mother, mother", was="breed(mother, father"),
    Specimen("nsga2", "lists-out-of-step", "children + plans", was="plans + children"),
    Specimen(
        "nsga2",
        "stale-standings",
        "table = standings(points)\n    for _ in range(generations):",
        was="for _ in range(generations):\n        table = standings(points)",
    ),
    Specimen("nsga2", "population-not-replaced", "plans[:size]", was="[plans[i] for i in kept]"),
    Specimen("nsga2", "stale-standings", "table = points", was="table = standings(points)"),
    Specimen("nsga2", "parents-dropped", "survivors(points[size:],", was="survivors(points,"),
    Specimen("nsga2", "wrong-shape", "return points", was="return plans"),
    Specimen(
        "nsga2",
        "wrong-budget",
        "[function(plan) for plan in plans]",
        was="[points[i] for i in kept]",
    ),
    Specimen(
        "nsga2", "one-draw-for-all", "rng.integers(0, 2, length).tolist()] * size", was=_START
    ),
    Specimen("nsga2", "rng-ignored", "np.random.randint(0, 2,", was="rng.integers(0, 2,"),
    Specimen("hypervolume", "overlaps-counted", "pass", was="ceiling = y"),
    Specimen("hypervolume", "dominated-counted", "y < reference[1]", was="y < ceiling"),
    Specimen(
        "nsga2", "stale-standings", "table = front_numbers(points)", was="table = standings(points)"
    ),
    Specimen(
        "knee",
        "integer-array",
        "((front - low) / (high - low)).astype(front.dtype)",
        was="(front - low) / (high - low)",
    ),
    Specimen(
        "hypervolume",
        "items-misread",
        "np.sort(points, axis=0)",
        was="sorted(tuple(point) for point in points)",
    ),
    Specimen(
        "survivors",
        "tie-at-the-cut",
        "[i for i, pair in enumerate(table) if pair <= sorted(table)[count - 1]]",
        was="sorted(range(len(points)), key=lambda i: table[i])[:count]",
    ),
    Specimen(
        "crowding",
        "found-by-value",
        "distances = [math.inf if v in (min(values), max(values)) else d"
        " for v, d in zip(values, distances)]",
        was="distances[order[0]] = distances[order[-1]] = math.inf",
    ),
    Specimen("knee", "not-scaled", "", was=" / (high - low)"),
    Specimen("knee", "divided-by-highest", "front / high", was="(front - low) / (high - low)"),
    Specimen(
        "costs",
        "bits-inverted",
        """
def costs(plan, prices, savings):
    p = np.array(plan)
    return [p @ prices, (~p) @ savings]
""",
    ),
    Specimen(
        "crowding",
        "integer-array",
        """
def crowding(front):
    n = len(front)
    if n <= 2:
        return [np.inf] * n
    d = np.zeros(n, int)
    for v in np.array(front).T:
        w = v.max() - v.min()
        if w == 0:
            continue
        o = np.argsort(v)
        d[o[0]] = d[o[-1]] = np.inf
        for k in range(1, n - 1):
            d[o[k]] += (v[o[k + 1]] - v[o[k - 1]]) / w
    return d
""",
    ),
    Specimen(
        "crowding",
        "divided-by-highest",
        """
def crowding(front):
    n = len(front)
    if n <= 2:
        return [np.inf] * n
    d = [0.0] * n
    for v in np.array(front).T:
        w = v.max() - v.min()
        if w == 0:
            continue
        o = np.argsort(v)
        d[o[0]] = d[o[-1]] = np.inf
        for k in range(1, n - 1):
            d[o[k]] += (v[o[k + 1]] - v[o[k - 1]]) / v.max()
    return d
""",
    ),
    Specimen(
        "survivors",
        "found-by-value",
        """
def survivors(points, count):
    s = list(standings(points))
    return [s.index(x) for x in sorted(s)[:count]]
""",
    ),
    Specimen(
        "survivors",
        "standings-redone",
        """
def survivors(points, count):
    I = list(range(len(points)))
    while len(I) > count:
        s = standings([points[i] for i in I])
        I.pop(s.index(max(s)))
    return I
""",
    ),
    Specimen(
        "hypervolume",
        "outside-counted",
        """
def hypervolume(points, reference):
    a = 0
    top = reference[1]
    for x, y in sorted(map(tuple, points)):
        if y < top:
            a += (reference[0] - x) * (top - y)
            top = y
    return a
""",
    ),
    Specimen(
        "knee",
        "divided-by-highest",
        """
def knee(front):
    f = np.array(front)
    return ((f - f.min(0)) / f.max(0)).sum(1).argmin()
""",
    ),
]


def _points(rng, objectives=None, high=6):
    shape = rng.integers(1, 12), objectives or rng.integers(2, 5)
    return rng.integers(-2, high, shape).tolist()


def _untied(rng):
    return _points(rng, high=10**6)


def _front(rng, objectives=None):
    points = np.array(_points(rng, objectives, 10**6)) / 8
    points[:, 1] = np.sort(points[:, 1])[::-1][points[:, 0].argsort().argsort()]
    return points.tolist()


def _ended(rng):
    return [[-3, 130_000], *_front(rng, 2), [130_000, -3]]


INPUTS = {
    "costs": lambda rng: (rng.integers(0, 2, 6).tolist(), *rng.integers(1, 99, (2, 6)).tolist()),
    "dominates": lambda rng: rng.integers(-1, 2, (2, rng.integers(2, 5))).tolist(),
    "front_numbers": lambda rng: [_points(rng)],
    "crowding": lambda rng: [_front(rng) if rng.integers(2) else [[7, *p] for p in _front(rng)]],
    "standings": lambda rng: [_untied(rng)],
    "tournament": lambda rng: ([(n % 3, -rng.random()) for n in range(rng.integers(2, 7))], rng),
    "survivors": lambda rng: (points := _untied(rng), int(rng.integers(len(points))) + 1),
    "hypervolume": lambda rng: (_points(rng, 2, 12), rng.integers(5, 12, 2).tolist()),
    "knee": lambda rng: [(np.add(_ended(rng), 10**5) * rng.uniform(0.01, 9, 2)).tolist()],
    "nsga2": lambda rng: ("my_costs", 20, int(rng.integers(6, 12)), int(rng.integers(2, 6)), rng),
}


def effort(namespace, seed):
    """The hypervolume that the reference's run misses, in thousandths of the true front's."""
    costs, corner = namespace["my_costs"], namespace["reference"]
    plans = namespace["nsga2"](costs, 20, 20, 50, np.random.default_rng(seed))
    found = ga.hypervolume([costs(plan) for plan in plans], corner, "min")
    return round(1000 * (1 - found / ga.hypervolume(namespace["true_front"](), corner, "min")))
