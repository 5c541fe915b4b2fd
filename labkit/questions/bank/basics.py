"""Questions on lesson 1."""

import itertools

import numpy as np

from labkit.questions import charts
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import bits, number, row, table

LESSON = Lesson(1, "The genetic algorithm")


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
