"""The exercises and the quiz of the lesson on learning, islands and grids."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, right, wrong
from labkit.grading.authoring import Function, Student, Wrong, expect_values

Islands = list[list[float]]


@exercise(mistake=lambda born, learnt, fitness, inherit: (learnt, fitness(learnt)))
def after_learning(student: Student, answer: Any) -> None:
    """Give the genes and the fitness with which a child enters selection."""
    hill = Function("given_hill", "lambda x: 20 - x * x")

    def rule(kept: tuple[int, int], scored: tuple[int, int] = (1, 1)) -> Callable[..., Any]:
        """For Baldwin and for Lamarck, 0 takes the genes of birth and 1 the learnt ones."""
        return lambda *case: (case[kept[case[3]]], 20 - case[scored[case[3]]] ** 2)

    mistakes = [
        Wrong(
            "always-lamarck", rule((1, 1)), "Only with `inherit` does learning change the genes."
        ),
        Wrong(
            "always-baldwin",
            rule((0, 0)),
            "With `inherit`, the learnt genes take the place of the old ones.",
        ),
        Wrong(
            "exchanged",
            rule((1, 0)),
            "The two rules are exchanged: `inherit` keeps what was learnt.",
        ),
        *(
            Wrong(
                "born-fitness",
                rule((0, 1), scored),
                "Under both rules, selection sees the learnt fitness.",
            )
            for scored in ((0, 1), (0, 0))
        ),
        Wrong(
            "not-called",
            lambda *case: (case[case[3]], "<function>"),
            "That is the function itself. Call it on some genes.",
        ),
        Wrong(
            "no-pair",
            lambda *case: case[1] if case[3] else rule((0, 1))(*case),
            "With `inherit` you return the genes alone. Both rules return a pair.",
        ),
        Wrong(
            "only-fitness",
            lambda *case: rule((0, 1))(*case)[1],
            "That is the fitness alone. Return a pair, with the genes first.",
        ),
        Wrong(
            "better-of-both",
            lambda *case: (case[case[3]], 20 - min(case[0] ** 2, case[1] ** 2)),
            "Do not choose the better fitness. Selection sees that of `learnt`.",
        ),
        Wrong(
            "darwin",
            rule((0, 0), (0, 0)),
            "That is plain Darwin, where learning counts for nothing. Selection sees the learnt "
            "fitness.",
        ),
    ]
    cases = product((2, 0, -1.5), (3, 0, -4), [hill], (True, False))
    hint = "Return a pair: first the genes that the rule keeps, then the fitness after learning."
    expect_values(
        student, answer, cases, rule((0, 1)), hint, mistakes, examples=[(2, 3, hill, False)]
    )


class _GenerationsBought(Worked):
    inputs = "budget, population, share, steps"
    hint = "A generation costs one evaluation a child, and `steps` more for each learner."

    @step
    def learners(self) -> Any:
        return round(self.share * self.population)

    @step
    def births(self) -> Any:
        return self.population

    @step
    def cost(self) -> Any:
        return self.births + self.learners * self.steps

    @step
    def start(self) -> Any:
        return self.population

    @step
    def generations(self) -> Any:
        return (self.budget - self.start) / max(1, self.cost)

    @step
    def result(self) -> Any:
        return math.floor(self.generations)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        return product((150, 1000, 20_000), (10, 33, 50), (0, 0.26, 1), (1, 6))

    def mistakes(self) -> Iterator[Known]:
        yield mistake("free-start", "Pay for the starting population first.", start=0)
        hint = "Count only whole generations: use `//`."
        yield mistake("fraction", hint, result=lambda c: c.generations)
        hint = "The starting population does not learn, so it costs only `population`."
        yield mistake("start-learns", hint, start=lambda c: c.cost)
        hint = "Learning is not free: each learner costs `steps` more evaluations."
        yield mistake("free-learning", hint, learners=0)
        hint = "The number of learners is `round(share * population)`."
        yield mistake("learners", hint, learners=lambda c: int(c.share * c.population))
        hint = "The number of learners is `round(share * population)`."
        yield mistake("learners", hint, learners=lambda c: c.share * c.population)
        hint = "The number of learners is `round(share * population)`."
        yield mistake("learners", hint, learners=lambda c: math.ceil(c.share * c.population))
        hint = "The number of learners is `round(share * population)`."
        yield mistake("learners", hint, learners=lambda c: c.share)
        hint = "Every child costs one evaluation, and learning comes on top of that."
        yield mistake("only-learners", hint, births=0)
        hint = "Only the `share` of the children learns, and not all of them."
        yield mistake("all-learn", hint, share=1)
        hint = "`share` is the part of the children that learns, not the part that does not."
        yield mistake("others-learn", hint, share=lambda c: 1 - c.share)
        hint = "A learner costs its own evaluation, and `steps` more."
        yield mistake("no-birth", hint, births=lambda c: c.population - c.learners)
        hint = "Each learner costs `steps` more evaluations, and not just one."
        yield mistake("one-step", hint, steps=1)
        hint = "A generation that is only partly paid for does not count. Round down."
        yield mistake("rounded-up", hint, result=lambda c: math.ceil(c.generations))
        hint = "A generation that is only partly paid for does not count. Round down."
        yield mistake("rounded", hint, result=lambda c: round(c.generations))
        hint = (
            "That is one too many. Count neither the starting population, nor a generation that "
            "goes over the budget."
        )
        yield mistake("start-counted", hint, result=lambda c: c.result + 1)
        hint = "That is the cost of one generation. How many of them does the budget buy?"
        yield mistake("cost", hint, result=lambda c: c.cost)


@exercise(mistake=lambda budget, population, share, steps: budget // population - 1)
def generations_bought(student: Student, answer: Any) -> str:
    """Count the generations that a budget buys when some children learn."""
    _GenerationsBought(examples=[(1000, 10, 1, 4)]).check(student, answer)
    return "Try it on (20_000, 30, 1, 5), and compare with the explorer's caption."


def _migrated(islands: Islands, direction: int = 1, live: bool = False, start: int = 0) -> Islands:
    new = [list(island) for island in islands]
    for number in range(start, start + len(new)):
        island = new[number % len(new)]
        source = (new if live else islands)[(number - direction) % len(new)]
        island[island.index(min(island))] = max(source)
    return new


def _replaced(islands: Islands, arrive: Callable[[list[float], float], list[float]]) -> Islands:
    return [arrive(island, max(islands[number - 1])) for number, island in enumerate(islands)]


def _without_worst(island: list[float]) -> list[float]:
    return np.delete(island, np.argmin(island)).tolist()


def _in_order(islands: Islands) -> Islands:
    return [sorted(island) for island in islands]


@exercise(mistake=lambda islands: [[*sorted(island)[1:], max(island)] for island in islands])
def migrate(student: Student, answer: Any) -> None:
    """Copy each island's best over the worst of the next island on the ring."""
    mistakes = [
        *(
            Wrong(
                "sailed-on",
                partial(_migrated, live=True, start=start),
                "A migrant moved twice. Pick all the best first.",
            )
            for start in (0, 1)
        ),
        Wrong(
            "wrong-way", partial(_migrated, direction=-1), "They move the wrong way: 0 sends to 1."
        ),
        Wrong(
            "own-best",
            partial(_migrated, direction=0),
            "Each island gets its own best. Take that of the island before.",
        ),
        Wrong(
            "no-ring",
            lambda islands: islands[:1] + _migrated(islands)[1:],
            "The first island gets no migrant. It receives from the last.",
        ),
        Wrong(
            "at-the-end",
            lambda islands: _replaced(islands, lambda own, best: [*_without_worst(own), best]),
            "The migrant is put at the end. It takes the place of the worst.",
        ),
        Wrong(
            "nobody-leaves",
            lambda islands: _replaced(islands, lambda own, best: [*own, best]),
            "The migrant is added, and the island grows. It replaces the worst.",
        ),
        Wrong(
            "sorted",
            lambda islands: _replaced(islands, lambda own, best: [best, *sorted(own)[1:]]),
            "You sort each island. The others keep their places.",
        ),
        Wrong(
            "last-place",
            lambda islands: _replaced(islands, lambda own, best: [*own[:-1], best]),
            "The migrant replaces the last one. The worst may be anywhere.",
        ),
        Wrong(
            "first-place",
            lambda islands: _replaced(islands, lambda own, best: [best, *own[1:]]),
            "The migrant replaces the first one. The worst may be anywhere.",
        ),
        Wrong(
            "only-if-better",
            lambda islands: np.maximum(islands, _migrated(islands)),
            "The migrant replaces the worst even when it is no better.",
        ),
        Wrong(
            "lower-is-better",
            lambda islands: np.negative(_migrated(np.negative(islands).tolist())),
            "Here higher is better: the highest travels, and replaces the lowest.",
        ),
        Wrong(
            "best-of-all",
            lambda islands: np.where(
                np.argmin(islands, axis=1)[:, None] == np.arange(len(islands[0])),
                np.max(islands),
                islands,
            ),
            "Every island gets the best of all. Each gets the best of the island before it.",
        ),
    ]
    tables = student.inputs.tables(-5, 20, [(2, 3), (3, 2), (4, 3), (5, 4)])
    tied = [table for table in tables if any(row.count(min(row)) > 1 for row in table)]
    cases = [(table,) for table in tables if table not in tied]
    hint = "Put the best of the island before in the place of each island's worst."
    expect_values(
        student,
        answer,
        cases,
        _migrated,
        hint,
        mistakes,
        examples=[([[1, 9], [4, 2], [3, 5]],)],
        may_change=True,
    )
    hint = "If several are equally bad, the migrant replaces only one of them, whichever you like."
    expect_values(
        student,
        answer,
        [(table,) for table in tied],
        lambda islands: _in_order(_migrated(islands)),
        hint,
        examples=[([[2, 2, 7], [1, 5, 5]],)],
        read=_in_order,
        may_change=True,
    )


_CROSS = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]


def _best_of(grid: np.ndarray, moves: Sequence[tuple[int, ...]] = _CROSS) -> np.ndarray:
    return np.max([np.roll(grid, move, axis=(0, 1)) for move in moves], axis=0)


def _spread_in_place(grid: np.ndarray) -> np.ndarray:
    new = grid.copy()
    for cell in np.ndindex(grid.shape):
        new[cell] = _best_of(new)[cell]
    return new


@exercise(mistake=lambda grid: np.full_like(grid, grid.max()))
def spread(student: Student, answer: Any) -> str:
    """Give each cell of a wrapped grid the best of itself and its four neighbours."""
    mistakes = [
        Wrong("without-itself", partial(_best_of, moves=_CROSS[1:]), "A cell also counts itself."),
        Wrong(
            "diagonals",
            partial(_best_of, moves=list(product((-1, 0, 1), repeat=2))),
            "The best also travels diagonally. Take only four neighbours, and roll the old grid "
            "each time, not the one that you are building.",
        ),
        Wrong(
            "one-way",
            partial(_best_of, moves=[(0, 0), (1, 0), (0, 1)]),
            "The best travels only down and to the right. Roll by -1 too.",
        ),
        Wrong(
            "no-wrap",
            lambda grid: _best_of(np.pad(grid, 1, mode="edge"))[1:-1, 1:-1],
            "The edges wrap round: the first row is next to the last, and so are the columns.",
        ),
        Wrong(
            "from-zero",
            lambda grid: _best_of(grid).clip(0),
            "Fitness can be negative. Start from the grid itself, not from zeros.",
        ),
        Wrong(
            "no-axis",
            lambda grid: np.max([np.roll(grid, shift) for shift in (0, 1, -1)], axis=0),
            "Without `axis`, `np.roll` treats the grid as one long row. Roll along each axis.",
        ),
        Wrong(
            "only-rows",
            partial(_best_of, moves=_CROSS[:3]),
            "The best travels only up and down. Roll along `axis=1` too.",
        ),
        Wrong(
            "only-columns",
            partial(_best_of, moves=[_CROSS[0], *_CROSS[3:]]),
            "The best travels only left and right. Roll along `axis=0` too.",
        ),
        Wrong(
            "one-way",
            partial(_best_of, moves=_CROSS[::2]),
            "The best travels only up and to the left. Roll by 1 too.",
        ),
        Wrong(
            "last-roll",
            partial(_best_of, moves=[_CROSS[0], _CROSS[-1]]),
            "Only the last roll counts. Compare each roll with the best so far.",
        ),
        Wrong(
            "worst",
            lambda grid: -_best_of(-grid),
            "Each cell takes the worst. Here higher is better.",
        ),
        Wrong(
            "in-place",
            _spread_in_place,
            "Cells that you have changed are read again, so the best travels too far. Read only "
            "the old grid.",
        ),
        Wrong(
            "whole-grid",
            lambda grid: np.full_like(grid, grid.max()),
            "Every cell gets the best of the whole grid. `np.maximum` compares cell by cell.",
        ),
    ]
    tables = student.inputs.tables(-9, 9, [(3, 3), (3, 5), (6, 4)], whole=False)
    lone = np.zeros((4, 5), int)
    lone[1, 2] = 1
    hint = "Look up, down, left and right in the old grid, wrapping round at the edges."
    expect_values(
        student,
        answer,
        [(np.array(table),) for table in tables],
        _best_of,
        hint,
        mistakes,
        examples=[(lone,)],
    )
    return "Even with the strongest selection, good genes travel only one cell a generation."


quiz = Quiz(
    Question(
        "A child learns its way from fitness 4 to 9. Under Baldwin's rule, what happens?",
        wrong("It competes with 4, and passes on the learnt genes.", "It is the other way round."),
        right(
            "It competes with 9, and passes on the genes it was born with.",
            "Selection then favours genes from which learning goes far.",
        ),
        wrong("It competes with 9, and passes on the learnt genes.", "That is Lamarck's rule."),
    ),
    Question(
        "Under Baldwin's rule, when does a learnt skill slowly become inborn?",
        wrong("Never: learning does not change genes.", "It does not, but selection does."),
        right(
            "When learning has a cost.",
            "Children who need less of it then leave more children. This is genetic assimilation.",
        ),
        wrong(
            "Whenever the skill is useful.", "If learning is free, being born right gains nothing."
        ),
    ),
    Question(
        "A GA with local search needs 20 generations, and a plain one 100. Is it faster?",
        wrong("Yes, five times.", "Only if its generations cost the same."),
        wrong("No: local search always costs more than it gives.", "A small share helped here."),
        right("We cannot tell yet.", "Ask for the evaluations, with the local search included."),
    ),
    Question(
        "Why can Lamarckian learning hurt on a deceptive problem?",
        right(
            "It writes the misleading advice of the slope into the genes.",
            "Children climb to the same local optimum, and what crossover needed is lost.",
        ),
        wrong("It makes children less fit.", "Learning never lowers a child's fitness."),
        wrong("It switches off crossover.", "Crossover goes on, but has little left to mix."),
    ),
    Question(
        "Your islands exchange migrants in every generation. What do you expect?",
        wrong("Each island finds a peak of its own.", "That needs time apart."),
        right("Much the same as one large population.", "An early leader soon reaches them all."),
        wrong("More evaluations in each generation.", "A migrant's fitness is already known."),
    ),
    Question(
        "When is a grid a poor choice?",
        wrong("When there are many local optima.", "That is where slow spreading helps."),
        wrong("When the population converges too early.", "A grid is one of the cures for that."),
        right("When there is one hill and a small budget.", "Good genes should then spread fast."),
    ),
)
