"""Right and wrong answers to the driver lab."""

import numpy as np
from labs.harness import Specimen

# A driver set by hand: it turns towards the side with more room, and holds about this speed.
STEADY = """
def steady(speed):
    hidden = np.zeros((4, 7))
    hidden[0, :5], hidden[1, 5:] = [3, 3, 0, -3, -3], [-5, speed / 5]
    return [*hidden.ravel(), 2, 0, 0, 0, 0, 0, 2, 0, 0, 0]
"""

CORRECT = {
    "arrays": """
def act(weights, inputs):
    first, second = np.array(weights[:28]).reshape(4, 7), np.array(weights[28:]).reshape(2, 5)
    hidden = np.tanh(first[:, :6] @ inputs + first[:, 6])
    return np.tanh(second[:, :4] @ hidden + second[:, 4])
def reward(progress, crashed):
    return np.where(crashed, 0.5, 1) @ progress / len(progress)
def tournament(scores, k, rng):
    entrants = rng.choice(len(scores), k)
    return entrants[np.argmax(np.asarray(scores)[entrants])]
def crossover(mother, father, rng):
    return np.choose(rng.integers(2, size=len(mother)), [mother, father])
def mutate(weights, rate, sigma, rng):
    mutant, hit = np.array(weights, float), rng.random(len(weights)) < rate
    mutant[hit] += sigma * rng.standard_normal(hit.sum())
    return mutant
def evolve(fitness, size, generations, rng):
    drivers, history = 6 * rng.random((size, 38)) - 3, np.zeros(generations + 1)
    for generation in range(generations + 1):
        scores = np.array(fitness(drivers))
        history[generation], best = scores.max(), drivers[scores.argmax()].copy()
        if generation < generations:
            couples = [[tournament(scores, 3, rng) for _ in "mf"] for _ in range(size - 1)]
            children = [crossover(*drivers[couple], rng) for couple in couples]
            drivers = np.vstack([best, *(mutate(child, 0.2, 0.6, rng) for child in children)])
    return best, history
my_driver = np.array(my_driver)
all_rounder = np.array(all_rounder)
""",
    "plain loops": """
import math
def neuron(weights, inputs):
    total = weights[-1]
    for i in range(len(inputs)):
        total += weights[i] * inputs[i]
    return math.tanh(total)
def act(weights, inputs):
    hidden = [neuron(weights[7 * n : 7 * n + 7], inputs) for n in range(4)]
    return neuron(weights[28:33], hidden), neuron(weights[33:38], hidden)
def reward(progress, crashed):
    total = 0
    for metres, crash in zip(progress, crashed):
        total += metres / 2 if crash else metres
    return total / len(progress)
def tournament(scores, k, rng):
    best = rng.integers(len(scores))
    for _ in range(k - 1):
        other = rng.integers(len(scores))
        if scores[other] >= scores[best]:
            best = other
    return int(best)
def crossover(mother, father, rng):
    return [m if rng.random() < 0.5 else f for m, f in zip(mother, father)]
def mutate(weights, rate, sigma, rng):
    return [w + rng.normal(0, sigma) if rng.random() < rate else w for w in weights]
def evolve(fitness, size, generations, rng):
    population = [[rng.uniform(-3, 3) for _ in range(38)] for _ in range(size)]
    scores = list(fitness(population))
    history = [max(scores)]
    while len(history) <= generations:
        new = [population[scores.index(max(scores))]]
        for _ in range(size - 1):
            i = tournament(scores, 3, rng)
            j = tournament(scores, 3, rng)
            child = crossover(population[i], population[j], rng)
            new.append(mutate(child, rate=0.2, sigma=0.6, rng=rng))
        population, scores = new, list(fitness(new))
        history.append(max(scores))
    return population[scores.index(max(scores))], history
my_driver = list(my_driver)
all_rounder = tuple(all_rounder)
""",
    "sorted, with helpers": """
def layer(weights, inputs):
    width = len(inputs) + 1
    rows = [weights[at : at + width] for at in range(0, len(weights), width)]
    return [np.tanh(np.dot(row[:-1], inputs) + row[-1]) for row in rows]
def act(weights, inputs):
    return layer(weights[28:], layer(weights[:28], inputs))
def reward(progress, crashed):
    return (sum(progress) - sum(p for p, c in zip(progress, crashed) if c) / 2) / len(crashed)
def tournament(scores, k, rng):
    return sorted(rng.integers(0, len(scores), k).tolist(), key=lambda at: -scores[at])[0]
def crossover(mother, father, rng):
    return [pair[rng.integers(2)] for pair in zip(mother, father)]
def mutate(weights, rate, sigma, rng):
    return rng.normal(weights, sigma * rng.binomial(1, rate, len(weights)))
def ranked(population, fitness):
    scores = np.asarray(fitness(population))
    order = np.argsort(-scores)
    return [population[at] for at in order], scores[order]
def evolve(fitness, size, generations, rng):
    population, scores = ranked(list(rng.uniform(-3, 3, (size, 38))), fitness)
    history = [scores[0]]
    def child():
        mother, father = (population[tournament(scores, 3, rng)] for _ in range(2))
        return mutate(crossover(mother, father, rng), 0.2, 0.6, rng)
    for _ in range(generations):
        population, scores = ranked(population[:1] + [child() for _ in range(size - 1)], fitness)
        history += [scores[0]]
    return population[0], history
my_driver = tuple(my_driver)
all_rounder = [float(weight) for weight in all_rounder]
""",
}

MISTAKES = [
    Specimen(
        "act",
        "wrong-activation",
        "np.reshape(weights[28:], (2, 5)) @ [*hidden, 1]",
        "np.tanh(np.reshape(weights[28:], (2, 5)) @ [*hidden, 1])",
    ),
    Specimen("act", "weight-order", "[1, *inputs]", "[*inputs, 1]"),
    Specimen("act", "weight-order", "(7, 4)).T", "(4, 7))"),
    Specimen("act", "borrowed-from-labkit", "def act(w, x): return cars.POLICY.act(w, x)"),
    Specimen("reward", "sum", "np.sum", "np.mean"),
    Specimen(
        "reward", "rounded-down", "def reward(p, c): return np.where(c, np.array(p) // 2, p).mean()"
    ),
    Specimen("reward", "nothing-for-a-crash", "* (1 -", "/ (1 +"),
    Specimen("reward", "swapped", "/ (2 -", "/ (1 +"),
    Specimen("reward", "all-halved", "any(crashed)", "np.array(crashed)"),
    Specimen("reward", "always-halved", "bool(list(crashed))", "np.array(crashed)"),
    Specimen(
        "reward", "crash-ignored", "np.array([c is True for c in crashed])", "np.array(crashed)"
    ),
    Specimen(
        "tournament",
        "best-starts-at-zero",
        """
def tournament(scores, k, rng):
    best, highest = 0, 0
    for rival in rng.integers(len(scores), size=k):
        if scores[rival] >= highest:
            best, highest = rival, scores[rival]
    return best
""",
    ),
    Specimen(
        "evolve",
        "population-not-replaced",
        "scores = fitness(np.array(children))",
        "population = np.array(children)\n        scores = fitness(population)",
    ),
    Specimen("tournament", "worst-wins", "min(", "max("),
    Specimen("crossover", "one-draw-for-all", "rng.random()", "rng.random(len(mother))"),
    Specimen(
        "mutate", "one-draw-for-all", "rng.normal(0, sigma)", "rng.normal(0, sigma, len(weights))"
    ),
    Specimen("mutate", "wrong-limits", "return np.clip(weights, -3, 3) + 0 *", "return weights +"),
    Specimen("mutate", "rate-reversed", "> rate", "< rate"),
    Specimen("evolve", "uneven-start", "rng.uniform(0, 1,", "rng.uniform(-3, 3,"),
    Specimen("evolve", "no-elite", "children = []", "children = [population[np.argmax(scores)]]"),
    Specimen("evolve", "wrong-rate", "0.6, 0.2", "0.2, 0.6"),
    Specimen(
        "evolve",
        "stale-fitness",
        "        history",
        "        scores = fitness(population)\n        history",
    ),
    Specimen(
        "evolve",
        "wrong-argument",
        "[fitness(driver) for driver in population]",
        "fitness(population)",
    ),
    Specimen(
        "evolve",
        "wrong-argument",
        "[fitness([driver])[0] for driver in population]",
        "fitness(population)",
    ),
    Specimen("evolve", "one-parent", "crossover(mother, mother", "crossover(mother, father"),
    Specimen(
        "evolve", "not-the-best", "return population[0]", "return population[np.argmax(scores)]"
    ),
    Specimen("my_driver", "wrong-shape", "my_driver = my_driver, [1.0, 2.0]"),
    Specimen("my_driver", "crashes", "my_driver = [0] * 37 + [3]"),
    Specimen("my_driver", "too-short", STEADY + "my_driver = steady(6)"),
    Specimen("all_rounder", "overfitted", "all_rounder = my_driver"),
    Specimen("all_rounder", "too-short", STEADY + "all_rounder = steady(6)"),
]


def effort(namespace, seed):
    """The generations until the best driver has earned a lap of its track."""
    road = namespace["my_track"]
    fitness = namespace["fitness_on"]([road])
    _, history = namespace["evolve"](fitness, 50, 30, np.random.default_rng(seed))
    return 1 + np.sum(np.less(history, road.length))
