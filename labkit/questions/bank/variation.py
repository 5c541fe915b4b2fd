"""Questions on lesson 3."""

import numpy as np

from labkit import ga
from labkit.questions.labs import rucksack
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import bits, number, row

LESSON = Lesson(3, "Crossover and mutation")


@LESSON.question("A team of genes", minutes=3)
def team_of_genes(draws: Draws) -> Problem:
    length = draws.integer(10, 24)
    team = sorted(draws.sample(range(1, length + 1), draws.integer(3, 5)))
    span, count = team[-1] - team[0], len(team)
    need(count <= span < length - 2)
    return Problem(
        f"A chromosome has {length} genes, numbered from 1. Genes {row(team)} form a team. What "
        "is the chance that the first child gets the whole team from the same parent, whichever "
        "parent that is?",
        [
            Part(
                "Under one-point crossover, which cuts in one of the gaps between two genes. All "
                "gaps are equally likely.",
                1 - span / (length - 1),
                f"{team[-1]} − {team[0]} = {span} of the {length - 1} gaps lie inside the team, "
                f"so 1 − {span}/{length - 1}.",
                [
                    (span / (length - 1), "That is the chance that the team is separated."),
                    (1 - span / length, f"{length} genes have {length - 1} gaps between them."),
                ],
                places=3,
            ),
            Part(
                "Under uniform crossover, which tosses a fair coin for each gene. Give it exactly.",
                0.5 ** (count - 1),
                f"The other {count - 1} coins must match the first: $(1/2)^{count - 1}$.",
                [(0.5**count, "The team may come from either parent.")],
            ),
        ],
    )


@LESSON.question("The error threshold", minutes=3)
def error_threshold(draws: Draws) -> Problem:
    length, rate = draws.integer(20, 90), draws.integer(1, 6) / 100
    k = draws.integer(2, 5)
    exact = (1 - rate) ** length
    need(0.1 < exact < 0.7)
    return Problem(
        f"A chromosome has {length} bits. Mutation flips each bit, on its own, with the chance "
        f"$p_m = {rate}$.",
        [
            Part(
                "What is the chance $Q$ that mutation leaves a chromosome as it was?",
                exact,
                f"Every bit must escape: $Q = (1 - {rate})^{{{length}}}$.",
                [
                    (1 - exact, "That is the chance of at least one flip."),
                    (1 - rate * length, "The chances of the bits multiply. They do not add up."),
                ],
                places=3,
            ),
            Part(
                f"Selection gives the best individual $k = {k}$ copies. At which rate $p_m$ would "
                "exactly one of them, on average, stay unchanged? This is the error threshold.",
                1 - (1 / k) ** (1 / length),
                f"Solve $k (1 - p_m)^L = 1$: $p_m = 1 - (1/{k})^{{1/{length}}}$.",
                [(1 / length, f"That is the usual rate, 1/L = {number(1 / length)}.")],
                places=4,
            ),
        ],
    )


@LESSON.question("Two things called inversion", minutes=2)
def inversions(draws: Draws) -> Problem:
    genes, shift = np.array(draws.sample(range(1, 10), 7)), draws.integer(2, 5)
    first = draws.integer(2, 3)
    last = first + draws.integer(2, 3)
    return Problem(
        f"Here is a chromosome: `{row(genes, ' ')}`. Its places are numbered from 1. Each part "
        "starts from this chromosome.",
        [
            Part(
                f"Rotate it by {shift} places to the right.",
                ga.rotate(genes, shift),
                f"The last {shift} genes pass the right end, and come back on the left.",
                [(np.roll(genes, -shift), "That is a rotation to the left.")],
            ),
            Part(
                f"Reverse the stretch from place {first} to place {last}, both included.",
                ga.reverse(genes, first - 1, last),
                f"The stretch `{row(genes[first - 1 : last], ' ')}` is written backwards.",
                [
                    (ga.reverse(genes, first, last + 1), "Here the places count from 1."),
                    (ga.reverse(genes, first - 1, last - 1), f"Place {last} is included."),
                ],
            ),
        ],
    )


@LESSON.question("How many children?", minutes=3)
def possible_children(draws: Draws) -> Problem:
    mother, father = np.reshape(integers(draws, 0, 1, 18), (2, 9))
    differing = np.flatnonzero(mother != father)
    cut_children = {
        ga.as_text(it) for cut in range(1, 9) for it in ga.cross_at(mother, father, cut)
    }
    new = len(cut_children - {ga.as_text(mother), ga.as_text(father)})
    need(3 <= len(differing) <= 7)
    return Problem(
        f"The mother is {bits(mother)} and the father is {bits(father)}.",
        [
            Part(
                "How many different chromosomes can uniform crossover make from them? Count "
                "copies of the two parents too.",
                2 ** len(differing),
                f"They differ in {len(differing)} genes, and each of those doubles the number.",
                [(2**9, "Where the parents agree, a child has no choice.")],
            ),
            Part(
                "One-point crossover makes two children at each of the 8 cuts. How many different "
                "chromosomes are among these 16? This time do not count copies of the parents.",
                new,
                f"Only the {len(differing)} differing genes matter. A cut can separate them in "
                f"{len(differing) - 1} ways, and each way makes two new children.",
                [(16, "Two cuts with only shared genes between them make the same children.")],
            ),
            Part(
                "What is the largest number of ones that a child of uniform crossover can have?",
                (mother | father).sum(),
                f"It takes a 1 wherever either parent has one: {bits(mother | father)}.",
                [(max(mother.sum(), father.sum()), "A child can take the ones of both parents.")],
            ),
        ],
    )


LESSON.add("lab-rucksack", "Cross and repair a packing", 5, rucksack.QUESTION.make)
