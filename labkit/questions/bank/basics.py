"""Questions on lesson 1."""

import itertools

import numpy as np

from labkit import ga
from labkit.catalogue import CutAndSwap, Roulette
from labkit.questions import charts
from labkit.questions.catalogued import catalogued, spun
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import LETTERS, bits, number, row, table

LESSON = Lesson(1, "The genetic algorithm")
WHEEL = Roulette()
CROSSOVER = CutAndSwap(
    children=1, hints={"cut-moved": "A cut after bit 2 has two bits on its left."}
)


@LESSON.question("Read a convergence plot", minutes=3)
def convergence_plot(draws: Draws) -> Problem:
    steps = [draws.choice([-1, 0, 1, 1, 2]) for _ in range(8)]
    best = 10 * np.array([*itertools.accumulate(steps, initial=draws.integer(3, 5))])
    mean = best - 10 * np.array(integers(draws, 1, 3, 9))
    need(best.max() <= 100 and mean.min() >= 0 and (best == best.max()).sum() == 1)
    size, peak = 10 * draws.integer(2, 9), best.argmax()
    target = draws.choice(best[2:])
    reached = np.argmax(best >= target)
    need(peak > 3 and 1 < reached < peak)
    return Problem(
        f"The plot shows a run of a GA that maximises. Every generation, the random generation 0 "
        f"too, has {size} individuals, and all of them are evaluated.",
        [
            Part(
                "The GA remembers the best individual that it has ever seen. What is its fitness?",
                best.max(),
                f"It is the highest point of the curve of the best, in generation {peak}.",
                [(best[-1], "That is the best of the last generation. A better one has died.")],
            ),
            Part(
                f"Suppose that the run stops after the first generation in which some individual "
                f"has a fitness of {target} or more. How many evaluations has it made by then?",
                size * (reached + 1),
                f"That is generation {reached}, so {reached + 1} generations of {size} count.",
                [(size * reached, "Generation 0 is evaluated too.")],
            ),
        ],
        charts.curves(
            {"best of the generation": [*enumerate(best)], "mean": [*enumerate(mean)]},
            charts.Axis("generation", range(9)),
            charts.Axis("fitness", range(0, 101, 10)),
        ),
    )


@LESSON.question("Follow a hill climber", minutes=4)
def hill_climber(draws: Draws) -> Problem:
    weights, values = draws.sample(range(2, 10), 5), draws.sample(range(10, 50), 5)
    start, tries = draws.sample([0, 0, 0, 1, 1], 5), draws.sample(range(5), 4)
    limit = draws.integer(12, 20)

    def fitness(packing: np.ndarray) -> int:
        return int(packing @ values) if packing @ weights <= limit else 0

    packing, told, scores = np.array(start), [], []
    for place in tries:
        tried = packing ^ (np.arange(5) == place)
        scores.append(fitness(tried))
        keeps = fitness(tried) >= fitness(packing)
        told.append(f"{bits(tried)} scores {number(scores[-1])}: {'keep' if keeps else 'undo'}")
        packing = tried if keeps else packing
    need(fitness(np.array(start)) and 0 in scores and packing.tolist() != start)
    never_undone = np.array(start) ^ np.isin(range(5), tries)
    return Problem(
        "A packing has one bit for each thing, and 1 means packed. Its fitness is the total "
        f"value, or 0 if the total weight is above {limit}."
        + table({"Thing": range(1, 6), "Weight": weights, "Value": values})
        + f"A hill climber starts from {bits(start)}. It flips one bit, and undoes the flip if "
        f"the fitness has dropped. It tries the things {row(np.add(tries, 1))}, in this order.",
        [
            Part(
                "Give the fitness of each of the four packings that it tries.",
                scores,
                f"The start scores {fitness(np.array(start))}. {'. '.join(told)}.",
            ),
            Part(
                "Which packing does it hold at the end?",
                packing,
                "It is the last one that was kept.",
                [(never_undone, "A flip that lowers the fitness is undone.")],
                signs="01",
            ),
        ],
    )


@LESSON.question("Spin the wheel", minutes=3)
def spin_the_wheel(draws: Draws) -> Problem:
    fitness, spins = draws.sample(range(2, 30), 5), np.array(draws.sample(range(1, 100), 3)) / 100
    who, ends = draws.integer(0, 4), WHEEL.on(fitness).weights.cumsum()
    need(abs(np.subtract.outer(spins, ends)).min() > 0.02)
    chance, wrong_chance = catalogued(
        WHEEL, "worst-favoured", lambda it: it.on(fitness).weights[who]
    )
    picked = spun(WHEEL, fitness, spins.tolist())
    need(len(set(picked)) > 1)
    return Problem(
        "The slices of a roulette wheel lie from 0 to 1 in the order A to E, each in proportion "
        "to the fitness." + table({"Individual": "ABCDE", "Fitness": fitness}),
        [
            Part(
                f"What is the chance that one spin picks {LETTERS[who]}?",
                chance,
                f"Its share of the total fitness: {fitness[who]} / {sum(fitness)}.",
                [*wrong_chance, (5 * chance, "Divide by the total fitness, not by the mean.")],
                places=3,
            ),
            Part(
                f"Whom do the spins {row(spins)} pick? Give three letters, in that order.",
                [LETTERS[at] for at in picked],
                f"The slices end at the running totals of the chances: {row(ends.round(3))}. "
                "A spin "
                "picks the first slice that ends beyond it.",
                [([LETTERS[int(5 * it)] for it in spins], "The slices are not all equally wide.")],
                signs="ABCDE",
            ),
        ],
    )


@LESSON.question("Breed one child", minutes=3)
def one_child(draws: Draws) -> Problem:
    mother, father, cut = integers(draws, 0, 1, 5), integers(draws, 0, 1, 5), draws.integer(1, 4)
    child, wrong = catalogued(
        CROSSOVER, "parents-swapped cut-moved", lambda it: it.right(mother, father, cut)
    )
    need(child not in (mother, father))
    flipped = draws.integer(1, 5)
    mutant = ga.flip(child, flipped - 1)
    x, unmutated = (int(ga.as_text(each), 2) for each in (mutant, child))
    return Problem(
        "A chromosome is a whole number $x$ in binary. Its bits 1 to 5, from the left, are worth "
        f"16, 8, 4, 2 and 1. Its fitness is $x^2$. The mother is {bits(mother)} and the father is "
        f"{bits(father)}.",
        [
            Part(
                f"One-point crossover cuts after bit {cut}. Give the child with the mother's head.",
                child,
                f"The mother's {bits(mother[:cut])} is followed by the father's "
                f"{bits(father[cut:])}.",
                wrong,
                signs="01",
            ),
            Part(
                f"Mutation then flips bit {flipped} of that child. What is its fitness now?",
                x**2,
                f"It is {bits(mutant)}, which is {x}.",
                [
                    (x, "That is $x$. The fitness is its square."),
                    (unmutated**2, "Flip the bit first."),
                ],
            ),
        ],
    )
