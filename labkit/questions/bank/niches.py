"""Questions on lesson 13."""

import numpy as np

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import LETTERS, added, number, row, table

LESSON = Lesson(13, "Constraints and niches")


def _best_first(*keys: np.ndarray) -> str:
    """Name the individuals, by the lowest first key, and then by the lowest next one."""
    return "".join(LETTERS[at] for at in np.lexsort(keys[::-1]))


@LESSON.question("Feasibility first, or a penalty", minutes=4)
def feasibility_first(draws: Draws) -> Problem:
    values, limits = (
        np.array(draws.sample(range(20, 99), 4)),
        np.reshape(integers(draws, -5, 5, 8), (2, 4)),
    )
    broken, weight = limits.clip(0).sum(axis=0), draws.integer(2, 9)
    scores = values - weight * broken
    need(len(set(broken)) == 3 and (broken == 0).sum() == 2 and len(set(scores)) == 4)
    return Problem(
        "A higher value is better. A solution is feasible if both $g_1$ and $g_2$ are 0 or less. "
        "Its violation is the total by which these two constraints are broken."
        + table({"Solution": "ABCD", "Value": values, "$g_1$": limits[0], "$g_2$": limits[1]}),
        [
            Part(
                "Give the violations of A to D.",
                broken,
                "Add up only the numbers that are above 0.",
                [
                    (
                        limits.sum(axis=0).clip(0),
                        "Spare room in one constraint does not help another.",
                    )
                ],
            ),
            Part(
                "Put the four letters in order, best first, by Deb's rules (feasibility first).",
                _best_first(broken, -values),
                "The feasible ones come first, by value. The others follow, by smaller violation.",
                [(_best_first(broken > 0, -values), "Infeasible solutions go by their violation.")],
                signs="ABCD",
            ),
            Part(
                f"Put them in order, best first, by the score: value − {weight} × violation.",
                _best_first(-scores),
                f"The scores of A to D are {row(scores)}.",
                [(_best_first(broken, -values), "Under a penalty, an infeasible one can win.")],
                signs="ABCD",
            ),
        ],
    )


@LESSON.question("A decoder", minutes=2)
def decoder(draws: Draws) -> Problem:
    weights, order = draws.sample(range(2, 13), 6), draws.sample(range(6), 6)
    limit = draws.integer(15, 26)
    packed, left, told = np.zeros(6, dtype=int), limit, []
    for thing in order:
        packed[thing] = weights[thing] <= left
        left -= weights[thing] * packed[thing]
        told.append(f"thing {thing} " + (f"leaves {left}" if packed[thing] else "does not fit"))
    until_full = np.isin(range(6), np.compress(np.take(weights, order).cumsum() <= limit, order))
    return Problem(
        f"A rucksack may weigh {limit} at most. A chromosome is an order of the things. The "
        "decoder goes through the whole order, and packs each thing that still fits."
        + table({"Thing": range(6), "Weight": weights}),
        [
            Part(
                f"Decode the order {row(order)}. Give one bit for each of the things 0 to 5, "
                "with 1 for packed.",
                packed,
                f"Of the limit of {limit}, {'; '.join(told)}.",
                [
                    (until_full.astype(int), "A later, lighter thing may still fit."),
                    (packed[order], "Give the bits by the things' numbers, not in the order."),
                ],
                signs="01",
            )
        ],
    )


@LESSON.question("Fitness sharing", minutes=3)
def sharing(draws: Draws) -> Problem:
    xs, fitness = np.sort(draws.sample(range(16), 5)), draws.sample(range(10, 60), 5)
    radius, who = draws.choice([4, 5, 8, 10]), draws.integer(0, 4)
    shares = 1 - abs(xs - xs[who]) / radius
    count = shares.clip(0).sum()
    need((shares > 0).sum() >= 3)
    return Problem(
        "Five individuals stand on a line."
        + table({"Individual": "ABCDE", "Position": xs, "Fitness": fitness})
        + f"The radius is $r = {radius}$. In a niche count, an individual at the distance $d$ adds "
        "$1 - d/r$ if it is within the radius, and otherwise nothing. Everyone counts itself too.",
        [
            Part(
                f"What is the niche count of {LETTERS[who]}?",
                count,
                f"A to E add {added(shares.clip(0))}.",
                [
                    (count - 1, "It counts itself too, at the distance 0."),
                    (shares.sum(), "Beyond the radius an individual adds 0, never less."),
                ],
            ),
            Part(
                f"What is the shared fitness of {LETTERS[who]}?",
                fitness[who] / count,
                f"Its fitness over its niche count: {fitness[who]} / {number(count)}.",
                [(fitness[who] * count, "A crowd lowers the fitness, so divide.")],
                places=2,
            ),
        ],
    )


@LESSON.question("Deterministic crowding", minutes=2)
def crowding(draws: Draws) -> Problem:
    xs, fitness = draws.sample(range(1, 40), 4), draws.sample(range(10, 60), 4)
    pairings = [(2, 3), (3, 2)]
    apart = [abs(xs[0] - xs[one]) + abs(xs[1] - xs[other]) for one, other in pairings]
    need(apart[0] != apart[1])
    near, far = pairings if apart[0] < apart[1] else pairings[::-1]

    def winners(children: tuple[int, int]) -> str:
        contests = enumerate(children)
        return "".join(LETTERS[max(pair, key=fitness.__getitem__)] for pair in contests)

    need(set(winners(near)) != set(_best_first(-np.array(fitness))[:2]))
    return Problem(
        "A and B are parents, and C and D are their children. Higher fitness is better."
        + table({"Individual": "ABCD", "Position": xs, "Fitness": fitness})
        + "Deterministic crowding pairs each parent with one child, so that the two distances "
        "have the smaller total. In each pair, the fitter one survives.",
        [
            Part(
                "Who survives in A's pair, and who in B's? Give the two letters in that order.",
                winners(near),
                f"A–C and B–D have the total distance {apart[0]}. A–D and B–C have {apart[1]}. So "
                f"A meets {LETTERS[near[0]]}, and B meets {LETTERS[near[1]]}.",
                [(winners(far), "Pair them so that the total distance is the smaller one.")],
                signs="ABCD",
            )
        ],
    )
