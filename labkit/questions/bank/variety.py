"""Questions on lesson 18."""

import numpy as np

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import LETTERS, added, code, number, point, row, table

LESSON = Lesson(18, "Many good answers")


@LESSON.question("How novel?", minutes=4)
def novelty(draws: Draws) -> Problem:
    places = np.array([divmod(cell, 10) for cell in draws.sample(range(100), 6)])
    who = draws.integer(0, 2)
    others = np.delete(places, who, axis=0)
    squares = ((others - places[who]) ** 2).sum(axis=1)
    nearest = np.sort(squares)[:3]
    need(squares[:2].min() < nearest[-1])
    return Problem(
        "A moth's behaviour is the place where it ends. The population is "
        f"{', '.join(f'{name} at {point(at)}' for name, at in zip('ABC', places, strict=False))}. "
        f"The archive holds {', '.join(map(point, places[3:]))}. A moth's novelty is its mean "
        "straight-line distance to the $k = 3$ nearest other behaviours, in the population and "
        "the archive together.",
        [
            Part(
                f"What is the novelty of {LETTERS[who]}?",
                np.sqrt(nearest).mean(),
                f"The squares of its five distances are {row(squares)}. Take the three smallest: "
                f"({' + '.join(f'√{each}' for each in nearest)}) / 3.",
                [
                    (np.sqrt(squares).mean(), "Only the three nearest count."),
                    (np.sqrt(nearest[:2]).sum() / 3, "A moth is not its own neighbour."),
                    (np.sqrt(squares[2:]).mean(), "The rest of the population counts too."),
                ],
                places=2,
            )
        ],
    )


@LESSON.question("Fill a map", minutes=4)
def fill_a_map(draws: Draws) -> Problem:
    low, width = draws.integer(1, 9), draws.integer(3, 6)
    cells = np.array(draws.sample([0, 1, 2, 3, *integers(draws, 0, 3, 3)], 7))
    behaviours = low + width * cells + integers(draws, 1, width - 1, 7)
    flights = np.array(draws.sample(range(5, 40), 7))
    landed = [flights[cells == cell] for cell in range(4)]
    return Problem(
        f"MAP-Elites cuts a measure of behaviour, from {low} to {low + 4 * width}, into four equal "
        "cells, numbered 0 to 3. The map is empty. These seven moths arrive in this order, and a "
        "**shorter** flight is better."
        + table({"Moth": LETTERS[:7], "Behaviour": behaviours, "Flight": flights}),
        [
            Part(
                "Give the cell of each moth.",
                cells,
                f"Each cell is {width} wide, so they begin at {row(low + width * np.arange(4))}.",
                [(cells + 1, "The cells are numbered from 0.")],
            ),
            Part(
                "Which flight does each of the cells 0 to 3 hold at the end?",
                [each.min() for each in landed],
                f"Each keeps the shortest that came to it: {'; '.join(map(row, landed))}.",
                [
                    (
                        [each[-1] for each in landed],
                        "A child replaces the elite only if it is better.",
                    ),
                    ([each[0] for each in landed], "A better child replaces the elite."),
                    ([each.max() for each in landed], "Here a shorter flight is better."),
                ],
            ),
        ],
    )


@LESSON.question("Coverage and the QD score", minutes=3)
def quality_and_diversity(draws: Draws) -> Problem:
    worst, filled = draws.integer(18, 30), draws.sample(range(12), draws.integer(4, 9))
    flights = dict(zip(sorted(filled), integers(draws, 3, 17, len(filled)), strict=True))
    gains, count = worst - np.array([*flights.values()]), len(filled)
    drawn = np.reshape([f"{flights.get(cell, '.'):>4}" for cell in range(12)], (3, 4))
    empty, held = draws.choice([at for at in range(12) if at not in flights]), draws.choice(filled)
    new, rival = draws.integer(8, 17), flights[held] + draws.choice([-2, -1, 1, 2, 3])
    growth = worst - new + max(0, flights[held] - rival)
    where = [f"row {cell // 4 + 1}, column {cell % 4 + 1}" for cell in (empty, held)]
    return Problem(
        "This map shows the length of each elite's flight, and a dot for an empty cell. Shorter is "
        f"better, and the worst possible flight is {worst}. The QD score adds up, over the filled "
        "cells, how much better each elite is than that." + code("\n".join(map("".join, drawn))),
        [
            Part(
                "What is the map's coverage, as a share from 0 to 1?",
                count / 12,
                f"{count} of the 12 cells are filled.",
                places=2,
            ),
            Part(
                "What is its QD score?",
                gains.sum(),
                f"Take each flight from {worst}: {added(gains)}.",
                [(sum(flights.values()), "Add up how much better each is than the worst.")],
            ),
            Part(
                f"A flight of {new} lands in {where[0]}, and one of {rival} lands in {where[1]}. "
                "Rows and columns count from 1, from the top left. "
                "By how much does the QD score grow?",
                growth,
                f"The empty cell gains {worst} − {new}. The other holds {flights[held]}, and so "
                f"gains {number(growth - worst + new)}.",
                [(2 * worst - new - rival, "A cell has only one elite.")],
            ),
        ],
    )
