"""Exercises and the quiz for the lesson on steps that adapt."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from labkit.catalogue.chance import Random
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, right, wrong
from labkit.grading.authoring import (
    RNG,
    Law,
    Student,
    Wrong,
    expect_given_rng,
    expect_values,
    refuse,
)


def _metropolis(loss: float, temperature: float) -> float:
    return 1 if loss <= 0 else math.exp(-loss / temperature) if temperature else 0


class _Keep(Random):
    inputs = "old, new, temperature, rng"
    hint = "Keep every try that is no worse, and a loss with the chance exp(-loss / temperature)."
    title = "the Metropolis rule"

    @step
    def loss(self) -> Any:
        return self.old - self.new

    @step
    def power(self) -> Any:
        return -self.loss / self.temperature

    @step
    def warm(self) -> Any:
        return math.exp(min(self.power, 0))

    @step
    def cold(self) -> Any:
        return 0

    @step
    def is_safe(self) -> Any:
        return self.loss <= 0

    @step
    def chance(self) -> Any:
        return 1 if self.is_safe else self.warm if self.temperature else self.cold

    @step
    def law(self) -> Law:
        return Law.of({kept: p for kept, p in ((1, self.chance), (0, 1 - self.chance)) if p})

    def words(self) -> dict[str, Any]:
        return {"what": "the answer", "names": {0: "False", 1: "True"}}

    def mistakes(self) -> Iterator[Known]:
        hint = "This treats a lower value as better. Here more is better: the loss is old - new."
        yield mistake("minimises", hint, loss=lambda c: -c.loss)
        hint = "You refuse a loss with the chance with which it should be kept. Check the < sign."
        yield mistake("opposite-chance", hint, warm=lambda c: 1 - c.warm)
        hint = "Divide the loss by the temperature. You multiply."
        yield mistake("times-temperature", hint, power=lambda c: -c.loss * c.temperature)
        hint = "A try that is exactly as good is kept too, even at a temperature of 0."
        yield mistake("ties", hint, is_safe=lambda c: c.loss < 0)
        yield mistake("climber", "A loss is never kept here.", warm=0)
        hint = (
            "A loss is always kept, as when the power of e is above 0. It is minus the loss, "
            "divided by the temperature."
        )
        yield mistake("sign", hint, warm=1)
        hint = "You compare the chance with a fixed number. Compare it with `rng.random()`."
        yield mistake("no-draw", hint, warm=lambda c: float(c.warm > 0.5))
        hint = "The chance does not depend on the temperature. Divide the loss by it."
        yield mistake("no-temperature", hint, power=lambda c: -c.loss)
        hint = "The division by the temperature belongs inside `exp`."
        yield mistake("brackets", hint, warm=lambda c: min(math.exp(-c.loss) / c.temperature, 1))
        hint = "Divide the loss by the temperature, and not the temperature by the loss."
        yield mistake("upside-down", hint, power=lambda c: -c.temperature / c.loss)
        yield mistake("cold-keeps", "At a temperature of 0, no loss is kept.", cold=1)
        hint = "Even at a temperature of 0, a try that is no worse is kept. Test for that first."
        yield mistake("cold-refuses", hint, chance=lambda c: c.chance if c.temperature else 0)
        hint = (
            "The chance does not depend on the size of the loss. A larger loss is kept less often."
        )
        yield mistake("loss-ignored", hint, power=lambda c: -1 / c.temperature)
        hint = "A gain is sometimes refused. A try that is no worse is always kept."
        yield mistake(
            "gain-by-chance", hint, loss=lambda c: abs(c.loss) if c.temperature else c.loss
        )


@exercise(
    mistake=lambda old, new, temperature, rng: rng.random() < _metropolis(new - old, temperature)
)
def keep(student: Student, answer: Any) -> str:
    """Gains, ties and losses, when warm and at a temperature of 0."""
    cases = [(10, 7, 2), (10, 9, 4), (-2, -2.5, 0.5), (3, 8, 2), (5, 5, 1)]
    samples = [student.sample(answer, *case, RNG, times=600) for case in cases]
    cold = [(5, 4, 0), (5, 5, 0), (5, 6, 0)]
    samples += [student.sample(answer, *case, RNG, times=20) for case in cold]
    hint = "That is the chance itself. Draw against it, and return True or False."
    fractions = [isinstance(call.value, float) and 0 < call.value < 1 for call in samples[0]]
    refuse(samples[0], fractions, "chance", hint)
    _Keep().judge(student, answer, samples)
    expect_given_rng(student, answer, 10, 9, 1.5, RNG)
    return "This is called the Metropolis rule."


@exercise(mistake=lambda grow, share: grow**-share)
def shrink_factor(student: Student, answer: Any) -> str:
    """Many factors and shares of successes."""
    cases = student.rng.uniform([1.05, 0.05], [3, 0.7], (20, 2)).round(2).tolist()
    mistakes = [
        Wrong(
            "all-tries",
            lambda grow, share: grow**-share,
            "Only the failures shrink the step, and their share is 1 - share, not 1.",
        ),
        Wrong(
            "upside-down",
            lambda grow, share: grow ** ((share - 1) / share),
            "The fraction in your power is upside down.",
        ),
        Wrong(
            "grows",
            lambda grow, share: grow ** (share / (1 - share)),
            "Your factor is above 1, so it would make the step longer. The power needs a minus.",
        ),
        Wrong("fifth", lambda grow, _: grow**-0.25, "That is right only for a share of 1/5."),
        Wrong(
            "reciprocal",
            lambda grow, _: 1 / grow,
            "That is right only when half of the tries succeed. Use `share`.",
        ),
        Wrong(
            "added",
            lambda grow, share: (1 - share * grow) / (1 - share),
            "The factors multiply, so it is their product that must be 1, and not their mean.",
        ),
        Wrong(
            "product",
            lambda grow, share: grow * share / (1 - share),
            "Repeated factors make a power, `**`, and not a product.",
        ),
        Wrong(
            "brackets",
            lambda grow, share: grow**-share / (1 - share),
            "`**` comes before `/`. Put the whole power in brackets.",
        ),
        Wrong(
            "failures",
            lambda grow, share: grow ** (share - 1),
            "The power is the successes for each failure: divide one share by the other.",
        ),
    ]
    hint = "Solve grow ** share * shrink ** (1 - share) = 1 for shrink."
    expect_values(
        student,
        answer,
        cases,
        lambda grow, share: grow ** (share / (share - 1)),
        hint,
        mistakes,
        examples=[(2, 0.5), (16, 0.2)],
    )
    return "The same two factors can steer any setting that has a success to count."


def _in_a_run(parent: Any, mutant: Any, rate: float) -> Law:
    size, chances = len(parent), defaultdict[tuple[float, ...], float](float)
    for start, length in product(range(size), range(1, size + 1)):
        child = np.where((np.arange(size) - start) % size < length, mutant, parent)
        chances[tuple(child.tolist())] += rate ** (length - 1) * (1 - rate * (length < size))
    return Law.of(chances)


class _Cross(Random):
    inputs = "parent, mutant, rate, rng"
    hint = "One random gene comes from the mutant for sure, and each other with the chance `rate`."
    title = "binomial crossover"

    @step
    def coins(self) -> list[tuple[Any, float]]:
        """Each way in which the draws can fall, with its chance."""

        ways = map(np.array, product([False, True], repeat=len(self.parent)))

        return [(way, np.where(way, self.rate, 1 - self.rate).prod()) for way in ways]

    @step
    def sure(self) -> Any:
        return range(len(self.parent))

    @step
    def always(self) -> Any:
        return True

    @step
    def law(self) -> Law:
        chances = defaultdict[tuple[float, ...], float](float)

        for (coins, chance), sure in product(self.coins, self.sure):
            forced = (np.arange(len(coins)) == sure) & (self.always or not coins.any())

            chances[tuple(np.where(coins | forced, self.mutant, self.parent).tolist())] += chance

        return Law.of({child: chance for child, chance in chances.items() if chance})

    def words(self) -> dict[str, Any]:
        return {"what": "the value", "place": "gene"}

    def mistakes(self) -> Iterator[Known]:
        yield mistake("no-sure-gene", "No gene is sure to come from the mutant.", sure=[-1])
        yield mistake("first-gene", "The sure gene is always the first one.", sure=[0])
        hint = "The sure gene is never the last one. `rng.integers(n)` already stops at n - 1."
        yield mistake("never-last", hint, sure=lambda c: c.sure[:-1])
        hint = "You add the sure gene only when no other was chosen. Add it every time."
        yield mistake("only-if-none", hint, always=False)
        hint = "The rate is the chance for the mutant's gene. You use it for the parent's."
        yield mistake("opposite-rate", hint, rate=lambda c: 1 - c.rate)
        hint = "One draw decides for all the other genes. Draw for each gene on its own."
        yield mistake(
            "one-draw",
            hint,
            coins=lambda c: [(c.coins[0][0], 1 - c.rate), (c.coins[-1][0], c.rate)],
        )
        hint = (
            "This is exponential crossover, which copies a run of neighbours. Here each gene is "
            "drawn on its own."
        )
        yield mistake("exponential", hint, law=lambda c: _in_a_run(c.parent, c.mutant, c.rate))
        hint = (
            "The sure gene is drawn anew for each position, so sometimes there is none. Draw it "
            "once, before the loop."
        )
        yield mistake(
            "sure-gene-in-loop",
            hint,
            sure=[-1],
            rate=lambda c: 1 - (1 - c.rate) * (1 - 1 / len(c.parent)),
        )
        hint = "Each other gene has the chance 0.5, whatever the `rate`."
        yield mistake("rate-ignored", hint, rate=0.5)
        hint = "The parent and the mutant have changed places. The sure gene comes from the mutant."
        yield mistake(
            "parents-exchanged", hint, parent=lambda c: c.mutant, mutant=lambda c: c.parent
        )
        hint = "The sure gene is always the last one."
        yield mistake("last-gene", hint, sure=lambda c: c.sure[-1:])
        hint = "The sure gene is never the first one. Positions start at 0."
        yield mistake("never-first", hint, sure=lambda c: c.sure[1:])
        hint = "The sure position can lie past the end, and then no gene is sure."
        yield mistake("past-the-end", hint, sure=lambda c: range(len(c.parent) + 1))


@exercise(
    mistake=lambda parent, mutant, rate, rng: np.where(
        rng.random(len(parent)) < rate, mutant, parent
    ),
    lists_too=True,
)
def cross(student: Student, answer: Any) -> str:
    """The whole distribution of children, on short chromosomes."""
    cases = [
        ([1.0, 2.0, 3.0], [1.5, 2.5, 3.5], 0.0),
        ([1.0, 2.0, 3.0], [1.5, 2.5, 3.5], 0.3),
        ([4.0, 7.0], [0.5, 9.5], 0.5),
        ([1.0, 2.0, 3.0, 4.0], [5.5, 6.5, 7.5, 8.5], 0.8),
    ]
    samples = [
        student.sample(answer, np.array(parent), np.array(mutant), rate, RNG, times=500)
        for parent, mutant, rate in cases
    ]
    _Cross().judge(student, answer, samples)
    expect_given_rng(student, answer, np.zeros(12), np.ones(12), 0.5, RNG)
    return "Without the sure gene, a low rate would waste evaluations on copies of the parent."


def _distance(moves: Any) -> float:
    return float(np.linalg.norm(np.sum(moves, axis=0)))


def _over_lengths(moves: Any) -> float:
    return _distance(moves) / float(np.linalg.norm(moves, axis=1).sum())


class _Straightness(Worked):
    inputs = "moves"
    hint = "Divide the length of the sum of the rows by the root of the sum of all the squares."

    @step
    def end(self) -> Any:
        return self.moves.sum(axis=0)

    @step
    def distance(self) -> Any:
        return np.linalg.norm(self.end)

    @step
    def usual(self) -> Any:
        return np.linalg.norm(self.moves)

    @step
    def result(self) -> Any:
        return self.distance / self.usual

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for shape in product([1, 2, 3, 6], [1, 2, 4]):
            yield (student.rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 4.0], shape),)

    def mistakes(self) -> Iterator[Known]:
        hint = "You add the moves' lengths. Add their squares, then take the root."
        yield mistake("lengths", hint, usual=lambda c: np.linalg.norm(c.moves, axis=1).sum())
        yield mistake("no-roots", "That is the square of the answer.", result=lambda c: c.result**2)
        hint = "You add along each row. A move is a row, so add the rows together, with axis=0."
        yield mistake("wrong-axis", hint, end=lambda c: c.moves.sum(axis=1))
        hint = (
            "You add up all the numbers. Add the rows together, with axis=0, and take the length "
            "of that row."
        )
        yield mistake("all-added", hint, end=lambda c: c.moves.sum())
        hint = (
            "You add up all the numbers. Add the rows together, with axis=0, and take the length "
            "of that row."
        )
        yield mistake("all-added", hint, distance=lambda c: c.moves.sum())
        hint = "Take the square root of the sum of all the squares."
        yield mistake("no-root-below", hint, usual=lambda c: c.usual**2)
        hint = "The length of the sum needs a square root too."
        yield mistake("no-root-above", hint, distance=lambda c: c.distance**2)
        hint = (
            "That is right only for moves of length 1. Use the root of the sum of all the squares."
        )
        yield mistake("unit-moves", hint, usual=lambda c: np.sqrt(len(c.moves)))
        hint = "You divide by the number of moves. Use the root of the sum of all the squares."
        yield mistake("by-count", hint, usual=lambda c: len(c.moves))
        hint = "You take the mean of the moves. Take their sum."
        yield mistake("mean-move", hint, end=lambda c: c.moves.mean(axis=0))
        hint = "Below the line you take the mean of the squared lengths. Take their sum."
        yield mistake("mean-square", hint, usual=lambda c: c.usual / np.sqrt(len(c.moves)))
        hint = "You add the lengths of the moves. Add the moves first, and then take the length."
        yield mistake("path-length", hint, distance=lambda c: np.linalg.norm(c.moves, axis=1).sum())
        hint = "A length is the root of the sum of the squares, and not the sum of the sizes."
        yield mistake("along-the-axes", hint, distance=lambda c: abs(c.end).sum())
        hint = "You go from the first row to the last. Each row is a move, not a place: add them."
        yield mistake("as-positions", hint, end=lambda c: c.moves[-1] - c.moves[0])
        hint = "You take only the last move. The path ends at the sum of all the moves."
        yield mistake("last-move", hint, end=lambda c: c.moves[-1])
        hint = "That is how far the path ends from its start. Now divide it."
        yield mistake("not-divided", hint, usual=1)


@exercise(mistake=_over_lengths, lists_too=True)
def straightness(student: Student, answer: Any) -> str:
    """Paths of many lengths, in one to four genes."""
    examples = [(np.array([[1.0, 0.0]] * 4),), (np.array([[1.0, 0.0], [-1.0, 0.0]]),)]
    _Straightness(examples=examples).check(student, answer)
    return "CMA-ES does the same with a sum in which old moves slowly fade."


quiz = Quiz(
    Question(
        "Annealing works well on your tours, with a temperature that you chose. You change the "
        "distances from kilometres to metres, and nothing else. What happens?",
        wrong("Nothing.", "The chance depends on loss / temperature, and the losses have grown."),
        right(
            "It becomes a climber.", "Every loss is 1,000 times as large, so almost none is kept."
        ),
        wrong("It becomes a random walk.", "That would need losses far below the temperature."),
    ),
    Question(
        "On a smooth landscape, 48% of a climber's tries succeed. What should it do?",
        wrong("Keep its step size.", "So many successes are a sign of very small gains."),
        wrong("Take shorter steps.", "Shorter steps succeed half of the time, and gain even less."),
        right("Take longer steps.", "Fewer will succeed, but each success will gain much more."),
    ),
    Question(
        "In self-adaptation, why is the step size mutated before the step is taken?",
        right(
            "So that a child is judged by what its own step size did.",
            "Otherwise selection would reward the old step size and pass on an untested one.",
        ),
        wrong("To keep the step size above zero.", "Multiplying by a positive factor does that."),
        wrong("It saves an evaluation.", "Either order needs one evaluation for each child."),
    ),
    Question(
        "A paper tests its new method only on the sphere, the ellipsoid and Rastrigin's function. "
        "Which further test would tell you most?",
        wrong("The same with more runs.", "That makes the result more exact, but no more general."),
        right(
            "The same problems, rotated.",
            "All three are separable, so a method may win just by changing one gene at a time.",
        ),
        wrong("The same with every cost doubled.", "A method that only compares would not notice."),
    ),
)
