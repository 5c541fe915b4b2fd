"""Questions on lesson 2."""

import numpy as np

from labkit import ga
from labkit.catalogue import Tournament
from labkit.questions.catalogued import catalogued
from labkit.questions.faults import Fault, Listing
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, need
from labkit.questions.writing import LETTERS, number, row, table

LESSON = Lesson(2, "Selection")
TOURNAMENT = {k: Tournament(k=k, distinct=False) for k in (2, 3)}


@LESSON.question("Selection pressure", minutes=3)
def pressure(draws: Draws) -> Problem:
    fitness = np.array(draws.sample(range(1, 30), 5)) + 10 * draws.integer(3, 9)
    lead = fitness - fitness.min()
    plain, windowed = (ga.Roulette().chances(each).max() for each in (fitness, lead))
    one_spin = "That is its chance in one spin. There are five spins."
    return Problem(
        f"Five individuals have the fitnesses {row(fitness)}, and higher is better. Five parents "
        "are chosen by five spins of a roulette wheel.",
        [
            Part(
                "How many copies can the best individual expect?",
                5 * plain,
                f"Its fitness over the mean: {fitness.max()} / {number(fitness.mean())}.",
                [(plain, one_spin)],
                places=2,
            ),
            Part(
                "Windowing subtracts the worst fitness from every fitness before the wheel is "
                "built. How many copies can the best expect then?",
                5 * windowed,
                f"The fitnesses become {row(lead)}, so {lead.max()} / {number(lead.mean())}.",
                [(windowed, one_spin), (lead.max() / fitness.mean(), "The mean falls too.")],
                places=2,
            ),
        ],
    )


@LESSON.question("Stochastic universal sampling", minutes=4)
def universal_sampling(draws: Draws) -> Problem:
    fitness, spin = np.array(draws.sample(range(1, 25), 5)), draws.integer(1, 9) / 10
    pointers, ends = (spin + np.arange(5)) / 5, fitness.cumsum() / fitness.sum()
    need(abs(np.subtract.outer(pointers, ends)).min() > 0.01)
    copies = np.bincount(ga.Roulette().spin(fitness, pointers), minlength=5)
    need(copies.min() == 0)
    return Problem(
        "The slices of a wheel lie from 0 to 1 in the order A to E, each in proportion to the "
        "fitness."
        + table({"Individual": LETTERS[:5], "Fitness": fitness})
        + "Stochastic universal sampling picks five parents with five pointers at equal "
        f"distances round the wheel. The first pointer stops at {number(pointers[0])}.",
        [
            Part(
                "How many copies does each of A to E get?",
                copies,
                f"The pointers are 1/5 apart, at {row(pointers)}. The slices end at "
                f"{row(ends.round(3))}. Count the pointers in each slice.",
                [(np.round(5 * fitness / fitness.sum()).astype(int), "Place the five pointers.")],
            )
        ],
    )


@LESSON.question("The champion takes over", minutes=3)
def takeover(draws: Draws) -> Problem:
    size, champions = draws.choice([36, 48, 60, 72, 96, 120, 240]), draws.integer(3, 9)
    k, kept = draws.integer(2, 5), draws.integer(2, 4)
    share, copies = champions / size, [champions]
    while copies[-1] < size:
        copies.append(min(size, copies[-1] * kept))
    return Problem(
        f"A population of {size} holds {champions} copies of a champion, which is fitter than all "
        "the others. There is no crossover and no mutation, and the children replace the parents.",
        [
            Part(
                f"Each parent is the winner of a tournament of {k}, in which the same individual "
                "may be drawn more than once. What share of the next generation, from 0 to 1, do "
                "you expect to be champions?",
                1 - (1 - share) ** k,
                f"A champion wins unless all draws miss: $1 - (1 - {champions}/{size})^{k}$.",
                [
                    ((1 - share) ** k, "That is the chance that no champion is drawn."),
                    (k * share, "That counts a tournament with two champions twice."),
                ],
                places=3,
            ),
            Part(
                f"Start again, and use truncation: only the best 1/{kept} of the population "
                "breeds, and all of those get equally many copies. After how many generations "
                "is everybody a champion?",
                len(copies) - 1,
                f"The copies are multiplied by {kept} in each generation: {row(copies, ' → ')}.",
                [(len(copies), "Count the steps. The population at the start is generation 0.")],
            ),
        ],
    )


@LESSON.question("Who survives?", minutes=2)
def survivors(draws: Draws) -> Problem:
    everybody = draws.sample(range(10, 60), 8)
    parents, children = everybody[:4], everybody[4:]
    elite = sorted([max(parents), *sorted(children)[1:]], reverse=True)
    best = sorted(everybody, reverse=True)[:4]
    need(max(parents) > max(children))
    return Problem(
        f"Four parents have the fitnesses {row(parents)}. Their four children have "
        f"{row(children)}. Higher is better. Give the fitnesses of the next generation, from the "
        "highest to the lowest, under each rule.",
        [
            Part(
                "The children replace the parents, but with an elite of one, which takes the "
                "place of the worst child.",
                elite,
                f"The best parent, {max(parents)}, replaces the child with {min(children)}.",
                [(best, "Only one parent lives on, however good the others are.")],
            ),
            Part(
                r"The best four of parents and children together survive: $(\mu + \lambda)$.",
                best,
                "Sort all eight, and keep the first four.",
                [(elite, "Any number of parents may live on under this rule.")],
            ),
        ],
    )


TOURNAMENTS = Listing(
    "This function should hold one tournament for each list of positions in `drawn`, and return "
    "the positions of the winners. The highest fitness wins. Positions count from 0.",
    """\
def winners(fitness, drawn):
    chosen = []
    for rivals in drawn:
        best = rivals[0]
        for rival in rivals[1:]:
            score = fitness[rival]
            if score > fitness[best]:
                best = rival
        chosen.append(best)
    return chosen""",
    [
        Fault("best = rivals[0]", "best = 0", "Individual 0 takes the place of the first rival."),
        Fault("in rivals[1:]", "in rivals[2:]", "The second rival never takes part."),
        Fault("score = fitness[rival]", "score = rival", "A position is taken for a fitness."),
        Fault("score > fitness[best]", "score < fitness[best]", "The least fit rival wins."),
        Fault("score > fitness[best]", "score > best", "A fitness is compared with a position."),
        Fault("append(best)", "append(rival)", "The last rival always wins."),
        Fault("append(best)", "append(fitness[best])", "It returns fitnesses, not positions."),
    ],
)


@LESSON.question("Find the fault: tournaments", minutes=4)
def fault_in_tournaments(draws: Draws) -> Problem:
    def inputs(draws: Draws) -> list[object]:
        return [draws.sample(range(1, 20), 5), [draws.sample(range(5), 3) for _ in range(3)]]

    return TOURNAMENTS.problem(draws, inputs)


@LESSON.question("The odds in a tournament", minutes=3)
def tournament_odds(draws: Draws) -> Problem:
    fitness, k = draws.sample(range(1, 60), draws.integer(4, 7)), draws.integer(2, 3)
    who, size = draws.integer(0, len(fitness) - 1), len(fitness)
    worse = sum(other < fitness[who] for other in fitness)
    need(0 < worse < size - 1)

    def odds(tournament: Tournament) -> float:
        wins = tournament.on(fitness).weights
        return wins[who] / wins.sum()

    chance, wrong = catalogued(TOURNAMENT[k], "worst-wins", odds)
    return Problem(
        f"A population has the fitnesses {row(fitness)}. A tournament draws {k} individuals at "
        "random, and the highest fitness wins. The same individual may be drawn more than once.",
        [
            Part(
                f"What is the chance that the one with {fitness[who]} wins one tournament?",
                chance,
                f"All draws must be among the worst {worse + 1}, but not all among the worst "
                f"{worse}: $({worse + 1}^{k} - {worse}^{k}) / {size}^{k}$.",
                [
                    *wrong,
                    (fitness[who] / sum(fitness), "That is roulette. Here only the order counts."),
                    (((worse + 1) / size) ** k, "It must also be drawn itself."),
                ],
                places=3,
            )
        ],
    )
