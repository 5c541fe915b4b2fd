"""Right and wrong answers to the tours lab."""

import numpy as np
from labs.harness import Specimen

CORRECT = {
    "arrays": """
def tour_length(tour, table):
    return np.asarray(table)[tour, np.roll(tour, -1)].sum()
def nearest_neighbour(table, home):
    left, tour = np.array(table, float), [home]
    for _ in range(len(table) - 1):
        left[:, tour[-1]] = np.inf
        tour.append(left[tour[-1]].argmin())
    return np.array(tour)
def pmx(mother, father, start, stop):
    child = np.array(father)
    for place in range(start, stop):
        other = np.flatnonzero(child == mother[place])[0]
        child[[place, other]] = child[[other, place]]
    return child
def move_stretch(tour, count, rng):
    old, new = rng.permutation(len(tour) - count + 1)[:2]
    return np.insert(np.delete(tour, np.s_[old : old + count]), new, tour[old : old + count])
def gain(tour, table, first, last):
    a, b, c, d = np.take(tour, [first - 1, first, last, last + 1], mode="wrap")
    return (table[a][b] - table[a][c]) + (table[c][d] - table[b][d])
def two_opt(tour, table):
    tour, n = np.array(tour), len(tour)
    moves = [(i, j) for i in range(1, n) for j in range(i + 1, n)]
    while max(gains := [gain(tour, table, *move) for move in moves]) > 0:
        i, j = moves[np.argmax(gains)]
        tour[i : j + 1] = np.flip(tour[i : j + 1])
    return tour
def evolve(table, size, births, improve, rng):
    tours = np.array([improve(rng.permutation(len(table)), table) for _ in range(size)])
    lengths = np.array([tour_length(tour, table) for tour in tours])
    history = np.full(births + 1, lengths.min())
    for birth in range(births):
        cuts = np.sort(rng.permutation(len(table) + 1)[:2])
        child = improve(move_stretch(pmx(*rng.permutation(tours)[:2], *cuts), 3, rng), table)
        if (new := tour_length(child, table)) < lengths.max() and (lengths != new).all():
            tours[lengths.argmax()], lengths[lengths.argmax()] = child, new
        history[birth + 1] = lengths.min()
    return tours[lengths.argmin()], history
my_tour = np.array(my_tour)
""",
    "plain loops": """
def tour_length(tour, table):
    total = table[tour[-1]][tour[0]]
    for i in range(len(tour) - 1):
        total += table[tour[i]][tour[i + 1]]
    return total
def nearest_neighbour(table, home):
    tour = [home]
    for _ in range(len(table) - 1):
        best = None
        for town in range(len(table)):
            if town not in tour and (best is None or table[tour[-1]][town] < table[tour[-1]][best]):
                best = town
        tour.append(best)
    return tour
def pmx(mother, father, start, stop):
    child = []
    for place, town in enumerate(father):
        while not start <= place < stop and town in mother[start:stop]:
            town = father[mother.index(town)]
        child.append(mother[place] if start <= place < stop else town)
    return child
def move_stretch(tour, count, rng):
    old = new = rng.integers(len(tour) - count + 1)
    while new == old:
        new = rng.integers(len(tour) - count + 1)
    mutant = tour.copy()
    del mutant[old : old + count]
    mutant[new:new] = tour[old : old + count]
    return mutant
def gain(tour, table, first, last):
    after = tour[0] if last == len(tour) - 1 else tour[last + 1]
    old = table[tour[first - 1]][tour[first]] + table[tour[last]][after]
    return old - table[tour[first - 1]][tour[last]] - table[tour[first]][after]
def two_opt(tour, table):
    for last in range(len(tour)):
        for first in range(1, last):
            if gain(tour, table, first, last) > 0:
                return two_opt(tour[:first] + tour[last : first - 1 : -1] + tour[last + 1 :], table)
    return tour
def evolve(table, size, births, improve, rng):
    tours = []
    for _ in range(size):
        tour = list(range(len(table)))
        rng.shuffle(tour)
        tours.append(improve(tour, table))
    history = []
    for birth in range(births + 1):
        tours.sort(key=lambda tour: tour_length(tour, table))
        lengths = [tour_length(tour, table) for tour in tours]
        history.append(lengths[0])
        if birth == births:
            return tours[0], history
        i, j = sorted(rng.choice(size, 2, replace=False))
        cuts = rng.choice(len(table) + 1, 2, replace=False)
        child = pmx(tours[i], tours[j], start=min(cuts), stop=max(cuts))
        child = improve(move_stretch(child, count=3, rng=rng), table)
        if tour_length(child, table) < lengths[-1] and tour_length(child, table) not in lengths:
            tours[-1] = child
my_tour = my_tour[::-1]
""",
    "tuples": """
from itertools import combinations, permutations
def tour_length(tour, table):
    return float(sum(table[a][b] for a, b in zip(tour, [*tour[1:], tour[0]])))
def nearest_neighbour(table, home):
    tour = (home,)
    while left := set(range(len(table))) - set(tour):
        tour += (min((table[tour[-1]][town], town) for town in left)[1],)
    return tour
def pmx(mother, father, start, stop):
    step = {mother[i]: father[i] for i in range(start, stop)}
    free = lambda town: free(step[town]) if town in step else town
    return (*map(free, father[:start]), *mother[start:stop], *map(free, father[stop:]))
def move_stretch(tour, count, rng):
    old, new = rng.choice(list(permutations(range(len(tour) - count + 1), 2)))
    rest = [town for town in tour if town not in tour[old : old + count]]
    return (*rest[:new], *tour[old : old + count], *rest[new:])
def gain(tour, table, first, last):
    ring = [*tour, tour[0]]
    ends = lambda x, y: table[ring[first - 1]][ring[x]] + table[ring[y]][ring[last + 1]]
    return ends(first, last) - ends(last, first)
def two_opt(tour, table):
    tour, before = tuple(tour), None
    while tour != before:
        before = tour
        for i, j in combinations(range(1, len(tour)), 2):
            if gain(tour, table, i, j) > 1e-9:
                tour = (*tour[:i], *reversed(tour[i : j + 1]), *tour[j + 1 :])
    return tour
def evolve(table, size, births, improve, rng):
    scored = lambda tour: (tour_length(tour, table), tuple(tour))
    starts = [tuple(rng.permutation(len(table))) for _ in range(size)]
    members = sorted(scored(improve(tour, table)) for tour in starts)
    history = [members[0][0]]
    for _ in range(births):
        parents = [members[at][1] for at in rng.permutation(size)[:2]]
        cuts = rng.choice(list(combinations(range(len(table) + 1), 2)))
        child = scored(improve(move_stretch(pmx(*parents, *cuts), 3, rng), table))
        if child[0] not in dict(members):
            members = sorted([*members, child])[:size]
        history.append(members[0][0])
    return members[0][1], history
my_tour = tuple(my_tour)
""",
}

_DRAW = "rng.choice(len(tour) - count + 1, size=2, replace=False)"
_EDGE = "[tour[place - 1]][tour[place]]"
_REPLACE = "population[worst], lengths[worst] = child, length"
_ENDS_SWAPPED = """
def two_opt(tour, table):
    tour, before = list(tour), None
    while tour != before:
        before = list(tour)
        for i, j in ((i, j) for j in range(len(tour)) for i in range(1, j)):
            if gain(tour, table, i, j) > 0:
                tour[i], tour[j] = tour[j], tour[i]
    return tour
"""
MISTAKES = [
    Specimen("two_opt", "stops-early", "for _ in range(3):", "while improved:"),
    Specimen(
        "evolve",
        "stops-early",
        "if history[-20:-19] == history[-1:]: break\n        history.append",
        "history.append",
    ),
    Specimen("evolve", "operator-not-used", "two_opt(child, table)", "improve(child, table)"),
    Specimen("tour_length", "no-way-home", "range(1, len(tour))", "range(len(tour))"),
    Specimen("tour_length", "places-as-towns", "[place - 1][place]", _EDGE),
    Specimen("nearest_neighbour", "from-home", "table[home]", "table[tour[-1]]"),
    Specimen("nearest_neighbour", "tie", "min(unvisited[::-1]", "min(unvisited"),
    Specimen("nearest_neighbour", "home-twice", "return tour + [home]", "return tour"),
    Specimen("pmx", "mapped-once", "if town in", "while town in"),
    Specimen("pmx", "clashes-left", "while False", "while town in mapping"),
    Specimen("pmx", "changed-in-place", "child = mother", "child = list(mother)"),
    Specimen("move_stretch", "same-place", "replace=True", "replace=False"),
    Specimen("move_stretch", "last-place", "- count,", "- count + 1,"),
    Specimen("move_stretch", "only-forwards", f"sorted({_DRAW})", _DRAW),
    Specimen("move_stretch", "not-a-tour", "*tour[:new]", "*rest[:new]"),
    Specimen(
        "gain",
        "places-as-towns",
        "table[first - 1][first] + table[last][(last + 1) % len(tour)]"
        " - table[first - 1][last] - table[first][(last + 1) % len(tour)]",
        "table[a][b] + table[c][d] - table[a][c] - table[b][d]",
    ),
    Specimen(
        "gain",
        "whole-tour",
        "def gain(t, table, i, j):\n    turned = [*t[:i], *t[i : j + 1][::-1], *t[j + 1 :]]\n"
        "    return tour_length(t, table) - tour_length(turned, table)",
    ),
    Specimen("two_opt", "stops-early", "        improved = False", "        improved = True"),
    Specimen("two_opt", "pairs-left-out", "first + 1, len(tour) - 1", "first + 1, len(tour)"),
    Specimen("two_opt", "pairs-left-out", "first + 2, len(tour)", "first + 1, len(tour)"),
    Specimen("two_opt", "wrong-reversal", "first:last", "first : last + 1"),
    Specimen("two_opt", "wrong-reversal", "first - 1 : last", "first : last + 1"),
    Specimen("two_opt", "never-stops", "pass", "improved = False"),
    Specimen("tour_length", "home-is-town-0", "[tour[place - 1]][place and tour[place]]", _EDGE),
    Specimen("gain", "no-way-home", "min(last + 1, len(tour) - 1)", "(last + 1) % len(tour)"),
    Specimen("gain", "wrong-new-edges", "[a][d] - table[b][c]", "[a][c] - table[b][d]"),
    Specimen("two_opt", "never-stops", ">= 0", "> 0"),
    Specimen("two_opt", "first-town-moved", "return tour[::-1]", "return tour"),
    Specimen("two_opt", "wrong-reversal", _ENDS_SWAPPED),
    Specimen("two_opt", "changed-in-place", "pass", "tour = list(tour)"),
    Specimen("two_opt", "longer", "tour = sorted(tour)", "tour = list(tour)"),
    Specimen(
        "evolve", "operator-not-used", "    improve = two_opt\n    population =", "    population ="
    ),
    Specimen(
        "evolve",
        "one-draw-for-all",
        "list(range(len(table)))",
        "rng.permutation(len(table)).tolist()",
    ),
    Specimen("evolve", "no-generation-limit", "range(births + 1)", "range(births)"),
    Specimen("evolve", "result-dropped", "move_stretch(", "child = move_stretch("),
    Specimen("evolve", "wrong-parent", "improve(child", "child = improve(child"),
    Specimen("evolve", "same-parent", "size, size=2)", "size, size=2, replace=False)"),
    Specimen(
        "evolve",
        "uneven-parents",
        "(at := rng.integers(size - 1)), rng.integers(at + 1, size)",
        "rng.choice(size, size=2, replace=False)",
    ),
    Specimen("evolve", "wrong-cuts", "len(table), size", "len(table) + 1, size"),
    Specimen("evolve", "wrong-survivor", "", " and length not in lengths"),
    Specimen("evolve", "worse-gets-in", "", "length < max(lengths) and "),
    Specimen("evolve", "stale-fitness", "population[worst] = child", _REPLACE),
    Specimen("evolve", "nobody-gets-in", "lengths[worst] = length", _REPLACE),
    Specimen("evolve", "only-records-get-in", "< min(lengths)", "< max(lengths)"),
    Specimen("evolve", "wrong-history", "append(length)", "append(min(lengths))"),
    Specimen("evolve", "not-the-best", "[0], history", "[lengths.index(min(lengths))], history"),
    Specimen("my_tour", "too-long", "my_tour = nearest_neighbour(my_table, 0)"),
    Specimen("my_tour", "not-a-tour", "my_tour = evolve(my_table, 2, 0, unchanged, rng)"),
    Specimen(
        "two_opt",
        "",
        "tour_length([*tour[:first], *tour[first : last + 1][::-1], *tour[last + 1 :]], t"
        "able) < tour_length(tour, table)",
        was="gain(tour, table, first, last) > 0",
    ),
    Specimen(
        "nearest_neighbour",
        "zero-distance",
        "table[tour[-1]][town] or np.inf",
        was="table[tour[-1]][town]",
    ),
    Specimen(
        "move_stretch",
        "clash-moved-on",
        "rng.integers(n := len(tour) - count + 1, size=2)\n    new = (new + (old == new)) % n",
        was="rng.choice(len(tour) - count + 1, size=2, replace=False)",
    ),
    Specimen(
        "two_opt",
        "stale-tour",
        """
def two_opt(tour, table):
    t = list(tour)
    go = True
    while go:
        go = False
        for i in range(1, len(t)):
            for j in range(i + 1, len(t)):
                if gain(tour, table, i, j) > 0:
                    t[i : j + 1] = t[i : j + 1][::-1]
                    go = True
    return t
""",
    ),
    Specimen(
        "pmx",
        "zero-is-false",
        """
def pmx(mother, father, start, stop):
    m = dict(zip(mother[start:stop], father[start:stop]))
    c = list(mother)
    for i in range(len(c)):
        if start <= i < stop:
            continue
        x = father[i]
        while m.get(x):
            x = m[x]
        c[i] = x
    return c
""",
    ),
    Specimen(
        "pmx",
        "stop-included",
        """
def pmx(mother, father, start, stop):
    m = dict(zip(mother[start:stop], father[start:stop]))
    c = list(mother)
    for i in range(len(c)):
        if start <= i <= stop:
            continue
        x = father[i]
        while x in m:
            x = m[x]
        c[i] = x
    return c
""",
    ),
    Specimen(
        "gain",
        "brackets-missing",
        """
def gain(tour, table, first, last):
    a, b, c, d = tour[first - 1], tour[first], tour[last], tour[(last + 1) % len(tour)]
    return table[a][b] + table[c][d] - table[a][c] + table[b][d]
""",
    ),
]


def effort(namespace, seed):
    """The moves that the reference's 2-opt tries in the run of task 8."""
    gain, tries = namespace["gain"], []
    namespace["gain"] = lambda *move: tries.append(None) or gain(*move)
    try:
        table, improve = namespace["my_table"], namespace["two_opt"]
        namespace["evolve"](table, 10, 90, improve, np.random.default_rng(seed))
    finally:
        namespace["gain"] = gain
    return len(tries)


def _table(rng, size):
    half = np.triu(rng.integers(1, rng.choice([5, 99]), (size, size)), 1)
    return (half + half.T).tolist()


def _tour(rng, least):
    return rng.permutation(rng.integers(least, 11)).tolist()


def _places(rng, low, high):
    return sorted(rng.choice(range(low, high), 2, replace=False).tolist())


INPUTS = {
    "tour_length": lambda rng: (tour := _tour(rng, 3), _table(rng, len(tour))),
    "nearest_neighbour": lambda rng: (_table(rng, len(tour := _tour(rng, 3))), tour[0]),
    "pmx": lambda rng: (
        tour := _tour(rng, 3),
        rng.permutation(tour).tolist(),
        *_places(rng, 0, len(tour) + 1),
    ),
    "move_stretch": lambda rng: (_tour(rng, 4), int(rng.integers(1, 4)), rng),
    "gain": lambda rng: (
        tour := _tour(rng, 4),
        _table(rng, len(tour)),
        *_places(rng, 1, len(tour)),
    ),
    "two_opt": lambda rng: (tour := _tour(rng, 4), _table(rng, len(tour))),
    "evolve": lambda rng: (_table(rng, 7), 4, 12, "unchanged", rng),
}
