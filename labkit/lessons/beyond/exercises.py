"""The exercises and the quiz of the lesson on learning, islands and grids."""

import math
from collections.abc import Callable, Iterator, Sequence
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
        return product((150, 1000, 20_000), (10, 33, 50), (0, 0.12, 0.26, 1), (1, 6))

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


def _in_order(islands: Islands) -> Islands:
    return [sorted(island) for island in islands]


def _is_tied(islands: Islands) -> bool:
    return any(island.count(min(island)) > 1 for island in islands)


def _one_by_one(islands: Islands, direction: int, start: int) -> list[float]:
    """Each island's migrant, if its sender may already have received one."""
    new = [list(island) for island in islands]
    migrants = [0.0] * len(new)
    for number in np.roll(range(len(new)), -start):
        migrants[number] = max(new[(number - direction) % len(new)])
        new[number][np.argmin(new[number])] = migrants[number]
    return migrants


class _Migrate(Worked):
    inputs = "islands"
    hint = "Put the best of the island before in the place of each island's worst."
    may_change = True

    @step
    def direction(self) -> Any:
        return 1

    @step
    def migrants(self) -> Any:
        return np.roll([max(island) for island in self.islands], self.direction).tolist()

    @step
    def places(self) -> Any:
        return [island.index(min(island)) for island in self.islands]

    @step
    def result(self) -> Any:
        arrivals = zip(self.islands, self.places, self.migrants, strict=True)

        return [[*own[:at], migrant, *own[at + 1 :]] for own, at, migrant in arrivals]

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        tables = student.inputs.tables(-5, 20, [(2, 3), (3, 2), (4, 3), (5, 4)])
        return ((table,) for table in tables if not _is_tied(table))

    def mistakes(self) -> Iterator[Known]:
        hint = "A migrant moved twice. Pick all the best first."
        for start in 0, 1:
            yield mistake(
                "sailed-on",
                hint,
                migrants=lambda c, start=start: _one_by_one(c.islands, c.direction, start),
            )
        yield mistake("wrong-way", "They move the wrong way: 0 sends to 1.", direction=-1)
        hint = "Each island gets its own best. Take that of the island before."
        yield mistake("own-best", hint, direction=0)
        hint = "The first island gets no migrant. It receives from the last."
        yield mistake("no-ring", hint, result=lambda c: c.islands[:1] + c.result[1:])
        hint = "The migrant is put at the end. It takes the place of the worst."
        yield mistake(
            "at-the-end",
            hint,
            result=lambda c: [
                [*np.delete(own, at), own[at]] for own, at in zip(c.result, c.places, strict=True)
            ],
        )
        hint = "The migrant is added, and the island grows. It replaces the worst."
        yield mistake("nobody-leaves", hint, places=lambda c: list(map(len, c.islands)))
        hint = "You sort each island. The others keep their places."
        yield mistake("sorted", hint, islands=lambda c: _in_order(c.islands))
        hint = "The migrant replaces the last one. The worst may be anywhere."
        yield mistake(
            "last-place", hint, places=lambda c: [len(island) - 1 for island in c.islands]
        )
        hint = "The migrant replaces the first one. The worst may be anywhere."
        yield mistake("first-place", hint, places=lambda c: [0] * len(c.islands))
        hint = "The migrant replaces the best of the island. It should replace the worst."
        yield mistake("best-replaced", hint, places=lambda c: np.argmax(c.islands, axis=1))
        hint = "The worst of each island travels. Send the best."
        yield mistake(
            "worst-travels",
            hint,
            migrants=lambda c: np.roll(np.min(c.islands, axis=1), c.direction),
        )
        hint = "You send the position of the best. Send its value."
        yield mistake(
            "position-travels",
            hint,
            migrants=lambda c: np.roll(np.argmax(c.islands, axis=1), c.direction),
        )
        hint = "The migrant replaces the worst even when it is no better."
        yield mistake("only-if-better", hint, result=lambda c: np.maximum(c.islands, c.result))
        hint = "Here higher is better: the highest travels, and replaces the lowest."
        yield mistake(
            "lower-is-better",
            hint,
            result=lambda c: np.negative(c.given(islands=np.negative(c.islands).tolist()).result),
        )
        hint = "Every island gets the best of all. Each gets the best of the island before it."
        yield mistake("best-of-all", hint, migrants=lambda c: [max(c.migrants)] * len(c.islands))


@exercise(mistake=lambda islands: [[*sorted(island)[1:], max(island)] for island in islands])
def migrate(student: Student, answer: Any) -> None:
    """Copy each island's best over the worst of the next island on the ring."""
    _Migrate(examples=[([[1, 9], [4, 2], [3, 5]],)]).check(student, answer)
    tied = filter(_is_tied, student.inputs.tables(-5, 20, [(2, 3), (3, 2), (4, 3), (5, 4)]))
    hint = "If several are equally bad, the migrant replaces only one of them, whichever you like."
    expect_values(
        student,
        answer,
        zip(tied),
        lambda islands: _in_order(_Migrate().right(islands)),
        hint,
        examples=[([[2, 2, 7], [1, 5, 5]],)],
        read=_in_order,
        may_change=True,
    )


_CROSS = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]


def _spread_in_place(grid: np.ndarray) -> np.ndarray:
    new = grid.copy()
    for cell in np.ndindex(grid.shape):
        new[cell] = _Spread().on(new).result[cell]
    return new


class _Spread(Worked):
    inputs = "grid"
    hint = "Look up, down, left and right in the old grid, wrapping round at the edges."

    @step
    def moves(self) -> Any:
        return _CROSS

    @step
    def around(self) -> Any:
        return np.array([np.roll(self.grid, move, axis=(0, 1)) for move in self.moves])

    @step
    def result(self) -> Any:
        return self.around.max(axis=0)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        shapes = [(3, 3), (3, 5), (6, 4)]
        return zip(map(np.array, student.inputs.tables(-9, 9, shapes, whole=False)))

    def mistakes(self) -> Iterator[Known]:
        yield mistake("without-itself", "A cell also counts itself.", around=lambda c: c.around[1:])
        hint = (
            "The best also travels diagonally. Take only four neighbours, and roll the old grid "
            "each time, not the one that you are building."
        )
        yield mistake(
            "diagonals", hint, moves=[(0, 0), *product((-1, 1), (-1, 0, 1)), (0, 1), (0, -1)]
        )
        hint = "The best travels only down and to the right. Roll by -1 too."
        yield mistake("one-way", hint, moves=[(0, 0), (1, 0), (0, 1)])
        hint = "The edges wrap round: the first row is next to the last, and so are the columns."
        yield mistake(
            "no-wrap",
            hint,
            result=lambda c: c.given(grid=np.pad(c.grid, 1, constant_values=-99)).result[
                1:-1, 1:-1
            ],
        )
        hint = "Fitness can be negative. Start from the grid itself, not from zeros."
        yield mistake("from-zero", hint, result=lambda c: c.result.clip(0))
        hint = "Without `axis`, `np.roll` treats the grid as one long row. Roll along each axis."
        yield mistake(
            "no-axis",
            hint,
            around=lambda c: np.array([np.roll(c.grid, shift) for shift in (0, 1, -1)]),
        )
        hint = "The best travels only up and down. Roll along `axis=1` too."
        yield mistake("only-rows", hint, moves=_CROSS[:3])
        hint = "The best travels only left and right. Roll along `axis=0` too."
        yield mistake("only-columns", hint, moves=[_CROSS[0], *_CROSS[3:]])
        hint = "The best travels only up and to the left. Roll by 1 too."
        yield mistake("one-way", hint, moves=_CROSS[::2])
        hint = "Only the last roll counts. Compare each roll with the best so far."
        yield mistake("last-roll", hint, moves=[_CROSS[0], _CROSS[-1]])
        hint = "You roll along both axes at once, which goes diagonally. Roll along one at a time."
        yield mistake("only-diagonals", hint, moves=[(0, 0), *product((-1, 1), repeat=2)])
        hint = "Each cell takes the worst. Here higher is better."
        yield mistake("worst", hint, result=lambda c: c.around.min(axis=0))
        hint = "Each cell takes the mean of those around it. It should take the best."
        yield mistake("mean", hint, result=lambda c: c.around.mean(axis=0))
        hint = (
            "Cells that you have changed are read again, so the best travels too far. Read only "
            "the old grid."
        )
        yield mistake("in-place", hint, result=lambda c: _spread_in_place(c.grid))
        hint = "Every cell gets the best of the whole grid. `np.maximum` compares cell by cell."
        yield mistake("whole-grid", hint, result=lambda c: np.full_like(c.grid, c.grid.max()))


@exercise(mistake=lambda grid: np.full_like(grid, grid.max()))
def spread(student: Student, answer: Any) -> str:
    """Give each cell of a wrapped grid the best of itself and its four neighbours."""
    lone = np.zeros((4, 5), int)
    lone[1, 2] = 1
    _Spread(examples=[(lone,)]).check(student, answer)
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
