"""Questions on lesson 15."""

import math

import numpy as np

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import added, number, point, row

LESSON = Lesson(15, "Steps that adapt")


@LESSON.question("Simulated annealing", minutes=3)
def annealing(draws: Draws) -> Problem:
    start, factor, tries = (
        10 * draws.integer(2, 9),
        draws.choice([0.8, 0.9, 0.95]),
        draws.integer(3, 12),
    )
    length, loss = draws.integer(200, 400), draws.integer(3, 25)
    temperature = start * factor**tries
    chance = math.exp(-loss / temperature)
    need(0.1 < chance < 0.8)
    return Problem(
        "Simulated annealing minimises the length of a tour. It keeps a worse try with the chance "
        rf"$e^{{-\text{{loss}}/T}}$. The temperature starts at $T = {start}$, and is multiplied by "
        f"{factor} after every try.",
        [
            Part(
                f"What is the temperature after {tries} tries?",
                temperature,
                rf"${start} \cdot {factor}^{{{tries}}}$.",
                [(start * (1 - (1 - factor) * tries), "Each try multiplies what is left.")],
                places=2,
            ),
            Part(
                f"At that temperature, the tour has the length {length}, and the next try has "
                f"{length + loss}. What is the chance that the try is kept?",
                chance,
                f"The loss is {loss}, so $e^{{-{loss}/{temperature:.3f}}}$.",
                [
                    (math.exp(-loss / start), "The temperature has fallen since the start."),
                    (1 - chance, "That is the chance that the try is refused."),
                ],
                places=2,
            ),
        ],
    )


@LESSON.question("The one-fifth rule", minutes=3)
def one_fifth_rule(draws: Draws) -> Problem:
    sigma, grow = draws.integer(2, 9), draws.choice([1.2, 1.3, 1.4, 1.5, 2])
    parent = draws.integer(70, 90)
    costs = draws.sample(range(50, parent), 5) + draws.sample(range(parent + 1, 100), 3)
    costs = draws.sample(costs, 8)
    kept = [cost for at, cost in enumerate(costs) if cost < min([parent, *costs[:at]])]
    wins, losses = len(kept), 8 - len(kept)
    return Problem(
        f"A (1+1) evolution strategy minimises a cost. Its parent has the cost {parent}, and its "
        rf"step size is $\sigma = {sigma}$. A child that is no worse than its parent is a success, "
        f"and becomes the parent. The next eight children have the costs {row(costs)}.",
        [
            Part(
                "How many of them are successes?",
                wins,
                f"The parent's cost goes {row([parent, *kept], ' → ')}.",
                [(5, "After a success, a child must match the new parent.")],
            ),
            Part(
                rf"A success multiplies $\sigma$ by {grow}. A failure divides it by a smaller "
                "number, chosen so that four failures undo one success. "
                r"What is $\sigma$ at the end?",
                sigma * grow ** (wins - losses / 4),
                rf"A failure divides by ${grow}^{{1/4}}$, so "
                rf"${sigma} \cdot {grow}^{{{wins} - {losses}/4}}$.",
                [
                    (
                        sigma * grow ** (wins - losses / 5),
                        "Four failures undo a success, not five.",
                    ),
                    (sigma * grow ** (wins - losses), "It takes four failures to undo a success."),
                ],
                places=2,
            ),
        ],
    )


@LESSON.question("A step of differential evolution", minutes=4)
def differential_evolution(draws: Draws) -> Problem:
    parent, a, b, c = np.reshape(integers(draws, -9, 9, 16), (4, 4))
    weight, rate = draws.choice([0.5, 0.6, 0.8]), draws.integer(3, 7) / 10
    chances, sure = np.array(draws.sample(range(3, 100, 4), 4)) / 100, draws.integer(0, 3)
    mutant, is_sure = a + weight * (b - c), np.arange(4) == sure
    taken = (chances < rate) | is_sure
    need(1 < taken.sum() < 4)
    return Problem(
        f"Differential evolution makes a child for the parent {point(parent)}. It has picked "
        f"$a$ = {point(a)}, $b$ = {point(b)} and $c$ = {point(c)}, and $F = {weight}$.",
        [
            Part(
                "Give the mutant $a + F (b - c)$.",
                mutant,
                f"$b - c$ is {point(b - c)}. Multiply it by {weight}, and add $a$.",
                [
                    (a - weight * (b - c), "The difference is $b - c$, not $c - b$."),
                    (parent + weight * (b - c), "The step starts from $a$, not from the parent."),
                ],
            ),
            Part(
                f"The random numbers for the four genes are {row(chances)}. A gene comes from the "
                f"mutant if its number is below the rate {rate}, and otherwise from the parent. "
                f"But gene {sure + 1}, counted from 1, comes from the mutant for sure. Give the "
                "child, which books call the trial vector.",
                np.where(taken, mutant, parent),
                f"Genes {row(np.flatnonzero(taken) + 1)} come from the mutant.",
                [
                    (
                        np.where(chances < rate, mutant, parent),
                        "One gene is the mutant's for sure.",
                    ),
                    (np.where(taken, mutant, a), "The other genes come from the parent, not $a$."),
                ],
            ),
        ],
    )


@LESSON.question("Learn the ellipse", minutes=4)
def covariance(draws: Draws) -> Problem:
    steps = np.reshape(integers(draws, -4, 4, 8), (4, 2))
    rate = draws.choice([0.2, 0.4, 0.6])
    entries = ([0, 0, 1], [0, 1, 1])
    good, old = (steps.T @ steps / 4)[entries], np.array([1, 0, 1])
    need(abs(good[1]) >= 1 and good[0] != good[2])
    sums = (added(steps[:, i] * steps[:, j]) for i, j in zip(*entries, strict=True))
    return Problem(
        f"The four best children of a generation made the steps {', '.join(map(point, steps))} "
        "from the centre. In their covariance matrix, the entry $C_{ij}$ is the mean of "
        "(step in gene $i$) × (step in gene $j$). No mean is subtracted first.",
        [
            Part(
                "Give $C_{11}$, $C_{12}$ and $C_{22}$ for these steps.",
                good,
                f"Divide each of these sums by 4: {'; '.join(sums)}.",
                [(4 * good, "Take the mean of the four products, not their sum.")],
            ),
            Part(
                "The search's own matrix was round, with the entries 1, 0 and 1. It becomes "
                f"{number(1 - rate)} times itself plus {rate} times the steps' matrix. Give its "
                "three new entries.",
                (1 - rate) * old + rate * good,
                f"{number(1 - rate)} × {point(old)} + {rate} × {point(good)}.",
                [(rate * old + (1 - rate) * good, "The two weights are the wrong way round.")],
            ),
        ],
    )
