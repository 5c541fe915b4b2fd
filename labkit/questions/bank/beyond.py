"""Questions on lesson 11."""

import numpy as np

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, need
from labkit.questions.writing import code, number, row

LESSON = Lesson(11, "Beyond Darwin")


@LESSON.question("Lamarck and Baldwin", minutes=3)
def lamarck_and_baldwin(draws: Draws) -> Problem:
    top, born = draws.integer(8, 15), draws.integer(1, 20)
    steps = draws.sample([-3, -2, -1, 1, 2, 3], 4)

    def fitness(x: int) -> int:
        return 100 - (x - top) ** 2

    learnt, told = born, []
    for step in steps:
        keeps = fitness(learnt + step) >= fitness(learnt)
        told.append(f"{number(learnt + step)} ({'kept' if keeps else 'undone'})")
        learnt += step * keeps
    need(4 <= abs(born - top) <= 9 and learnt not in (born, born + sum(steps), top))
    rules = {
        "Lamarck": ([learnt, fitness(learnt)], "Lamarck's rule keeps the learnt gene and fitness."),
        "Baldwin": (
            [born, fitness(learnt)],
            "Baldwin's keeps the born gene and the learnt fitness.",
        ),
        "Darwin": ([born, fitness(born)], "Without learning, both would stay as at birth."),
    }
    working = f"It tries {', '.join(told)}, and ends at {learnt}. "
    return Problem(
        f"A GA maximises $f(x) = 100 - (x - {top})^2$. A child is born with the gene $x = {born}$, "
        f"and learns by hill climbing. It tries the steps {row(steps)} in turn, each from where "
        "it then stands, and keeps a step if the fitness is no worse. Give the gene that it "
        "passes on to its children, and then the fitness that selection sees.",
        [
            Part(
                f"Under {name}'s rule.",
                rules[name][0],
                working * (name == "Lamarck") + rules[name][1],
                [(rules[other][0], f"That is {other}'s rule.") for other in rules if other != name],
            )
            for name in ("Lamarck", "Baldwin")
        ],
    )


@LESSON.question("What learning costs", minutes=2)
def cost_of_learning(draws: Draws) -> Problem:
    size, share = 10 * draws.integer(2, 12), draws.integer(1, 6)
    steps, budget = draws.integer(3, 12), 500 * draws.integer(4, 20)
    learners = size * share // 10
    cost = size + learners * steps
    return Problem(
        f"A memetic GA evaluates {size} random individuals, which do not learn. In every later "
        f"generation it evaluates {size} children. Then {10 * share}% of the children learn, for "
        f"{steps} steps each, and every step is one more evaluation.",
        [
            Part(
                "How many evaluations does one of the later generations cost?",
                cost,
                f"{size} + {learners} × {steps}.",
                [
                    (cost - size, "Every child is also evaluated at birth."),
                    (size * (1 + steps), "Only some of the children learn."),
                ],
            ),
            Part(
                f"How many whole later generations fit into a budget of {budget} evaluations?",
                (budget - size) // cost,
                f"({budget} − {size}) / {cost}, rounded down.",
                [(budget // cost, "The random individuals at the start are paid for first.")],
            ),
        ],
    )


@LESSON.question("One migration", minutes=3)
def migration(draws: Draws) -> Problem:
    islands = np.reshape(draws.sample(range(10, 99), 9), (3, 3))

    def after(migrants: np.ndarray) -> np.ndarray:
        return np.where(islands == islands.min(axis=1, keepdims=True), np.c_[migrants], islands)

    best = islands.max(axis=1)
    right, backwards = after(np.roll(best, 1)), after(np.roll(best, -1))
    against = "The migrants travel from island 1 to 2, from 2 to 3, and from 3 to 1."
    in_turn = (after(np.full(3, best[0]))[2], "All the migrants leave at the same moment.")
    return Problem(
        "Three islands lie on a ring. These are the fitnesses on each, and higher is better."
        + code("\n".join(f"island {at}:  {row(each, '  ')}" for at, each in enumerate(islands, 1)))
        + "At the same moment, each island sends a copy of its best to the next island: 1 to 2, "
        "2 to 3, and 3 to 1. The copy takes the place of the worst there. Give the three "
        "fitnesses after that, from left to right.",
        [
            Part(
                f"On island {at + 1}.",
                right[at],
                f"The migrant {best[at - 1]} replaces {islands[at].min()}.",
                [(backwards[at], against), *[in_turn] * int(at == 2 and best[0] > best[1])],
            )
            for at in (0, 2)
        ],
    )


@LESSON.question("Diffusion on a grid", minutes=3)
def diffusion(draws: Draws) -> Problem:
    grid = np.reshape(draws.sample(range(10, 99), 16), (4, 4))
    line, name = draws.choice([(0, "top"), (3, "bottom")])
    side, other_side = draws.integer(5, 20), draws.integer(5, 20)

    def spread(padded: np.ndarray) -> np.ndarray:
        beside = (padded[1:-1, :-2], padded[1:-1, 2:], padded[:-2, 1:-1], padded[2:, 1:-1])
        return np.max([grid, *beside], axis=0)[line]

    return Problem(
        "In a cellular GA, each cell has four neighbours: above, below, left and right. The edges "
        "wrap round, so the top row touches the bottom row, and the left column the right one. In "
        "one step, all at once, each cell takes the highest fitness of itself and its neighbours."
        + code("\n".join(row(each, "  ") for each in grid)),
        [
            Part(
                f"Give the {name} row after one step, from left to right.",
                spread(np.pad(grid, 1, "wrap")),
                f"Each cell of the {name} row also sees the cell at the other end of its column. "
                "The two ends of the row see each other.",
                [(spread(np.pad(grid, 1)), "The edges wrap round.")],
            ),
            Part(
                f"Another such grid has {side} rows and {other_side} columns, and one best cell. "
                "After how many steps does every cell hold its fitness?",
                side // 2 + other_side // 2,
                f"The farthest cell is {side // 2} rows and {other_side // 2} columns away.",
                [
                    (side + other_side - 2, "The edges wrap round, so it spreads both ways."),
                    (max(side, other_side) // 2, "A step cannot go along a diagonal."),
                ],
            ),
        ],
    )
