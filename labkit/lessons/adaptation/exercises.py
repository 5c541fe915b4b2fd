"""Exercises and the quiz for the lesson on steps that adapt."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from labkit.exercises import Question, Quiz, exercise, right, wrong
from labkit.grading.authoring import (
    RNG,
    Law,
    Student,
    Wrong,
    expect_chances,
    expect_given_rng,
    expect_values,
    refuse,
)


def _keeps(chance: Callable[[float, float], float]) -> Callable[..., Law]:
    """The law of a rule that keeps a try with `chance(loss, temperature)`."""

    def law(old: float, new: float, temperature: float, _: Any) -> Law:
        kept = min(chance(old - new, temperature), 1)
        return Law.of({answer: p for answer, p in ((1, kept), (0, 1 - kept)) if p})

    return law


def _metropolis(loss: float, temperature: float) -> float:
    return 1 if loss <= 0 else math.exp(-loss / temperature) if temperature else 0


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
    mistakes = [
        Wrong(
            "minimises",
            _keeps(lambda loss, heat: _metropolis(-loss, heat)),
            "This treats a lower value as better. Here more is better: the loss is old - new.",
        ),
        Wrong(
            "opposite-chance",
            _keeps(
                lambda loss, heat: 1 - _metropolis(loss, heat) if loss > 0 and heat else loss <= 0
            ),
            "You refuse a loss with the chance with which it should be kept. Check the < sign.",
        ),
        Wrong(
            "times-temperature",
            _keeps(lambda loss, heat: _metropolis(loss, heat and 1 / heat)),
            "Divide the loss by the temperature. You multiply.",
        ),
        Wrong(
            "ties",
            _keeps(lambda loss, heat: _metropolis(loss, heat) if loss or heat else 0),
            "A try that is exactly as good is kept too, even at a temperature of 0.",
        ),
        Wrong("climber", _keeps(lambda loss, _: loss <= 0), "A loss is never kept here."),
        Wrong(
            "sign",
            _keeps(lambda loss, heat: loss <= 0 or heat > 0),
            "A loss is always kept, as when the power of e is above 0. It is minus the loss, "
            "divided by the temperature.",
        ),
        Wrong(
            "no-draw",
            _keeps(lambda loss, heat: _metropolis(loss, heat) > 0.5),
            "You compare the chance with a fixed number. Compare it with `rng.random()`.",
        ),
        Wrong(
            "no-temperature",
            _keeps(lambda loss, heat: _metropolis(loss, heat and 1)),
            "The chance does not depend on the temperature. Divide the loss by it.",
        ),
        Wrong(
            "brackets",
            _keeps(lambda loss, heat: loss <= 0 or (heat and math.exp(-loss) / heat)),
            "The division by the temperature belongs inside `exp`.",
        ),
        Wrong(
            "cold-keeps",
            _keeps(lambda loss, heat: _metropolis(loss, heat) if heat else 1),
            "At a temperature of 0, no loss is kept.",
        ),
        Wrong(
            "cold-refuses",
            _keeps(lambda loss, heat: _metropolis(loss, heat) if heat else 0),
            "Even at a temperature of 0, a try that is no worse is kept. Test for that first.",
        ),
        Wrong(
            "loss-ignored",
            _keeps(lambda loss, heat: _metropolis(loss > 0, heat)),
            "The chance does not depend on the size of the loss. A larger loss is kept less often.",
        ),
    ]
    hint = "Keep every try that is no worse, and a loss with the chance exp(-loss / temperature)."
    names = {0: "False", 1: "True"}
    expect_chances(
        student, samples, _keeps(_metropolis), hint, mistakes, what="the answer", names=names
    )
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


def _crossings(
    forced: Callable[[int], Any], flipped: bool = False, always: bool = True
) -> Callable[..., Law]:
    """The law of a crossover that gives the mutant one of the places `forced(length)` for sure."""

    def law(parent: Any, mutant: Any, rate: float, _: Any) -> Law:
        rate, places = 1 - rate if flipped else rate, np.arange(len(parent))
        chances: dict[tuple[float, ...], float] = {}
        for coins, sure in product(product([False, True], repeat=len(parent)), forced(len(parent))):
            if chance := np.where(coins, rate, 1 - rate).prod():
                taken = coins | (places == sure) if always or not any(coins) else coins
                child = tuple(np.where(taken, mutant, parent).tolist())
                chances[child] = chances.get(child, 0) + chance
        return Law.of(chances)

    return law


def _at_once(parent: Any, mutant: Any, rate: float, _: Any) -> Law:
    alone = map(tuple, np.where(np.eye(len(parent)), mutant, parent).tolist())
    return Law.of(dict.fromkeys(alone, (1 - rate) / len(parent)) | {tuple(mutant): rate})


def _in_a_run(parent: Any, mutant: Any, rate: float, _: Any) -> Law:
    size, chances = len(parent), defaultdict[tuple[float, ...], float](float)
    for start, length in product(range(size), range(1, size + 1)):
        child = np.where((np.arange(size) - start) % size < length, mutant, parent)
        chances[tuple(child.tolist())] += rate ** (length - 1) * (1 - rate * (length < size))
    return Law.of(chances)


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
    mistakes = [
        Wrong(
            "no-sure-gene", _crossings(lambda _: [-1]), "No gene is sure to come from the mutant."
        ),
        Wrong("first-gene", _crossings(lambda _: [0]), "The sure gene is always the first one."),
        Wrong(
            "never-last",
            _crossings(lambda length: range(length - 1)),
            "The sure gene is never the last one. `rng.integers(n)` already stops at n - 1.",
        ),
        Wrong(
            "only-if-none",
            _crossings(range, always=False),
            "You add the sure gene only when no other was chosen. Add it every time.",
        ),
        Wrong(
            "opposite-rate",
            _crossings(range, flipped=True),
            "The rate is the chance for the mutant's gene. You use it for the parent's.",
        ),
        Wrong(
            "one-draw",
            _at_once,
            "One draw decides for all the other genes. Draw for each gene on its own.",
        ),
        Wrong(
            "exponential",
            _in_a_run,
            "This is exponential crossover, which copies a run of neighbours. Here each gene is "
            "drawn on its own.",
        ),
        Wrong(
            "sure-gene-in-loop",
            lambda parent, mutant, rate, rng: _crossings(lambda _: [-1])(
                parent, mutant, 1 - (1 - rate) * (1 - 1 / len(parent)), rng
            ),
            "The sure gene is drawn anew for each position, so sometimes there is none. Draw it "
            "once, before the loop.",
        ),
        Wrong(
            "rate-ignored",
            lambda parent, mutant, _, rng: _crossings(range)(parent, mutant, 0.5, rng),
            "Each other gene has the chance 0.5, whatever the `rate`.",
        ),
        Wrong(
            "parents-exchanged",
            lambda parent, mutant, *rest: _crossings(range)(mutant, parent, *rest),
            "The parent and the mutant have changed places. The sure gene comes from the mutant.",
        ),
        Wrong(
            "last-gene",
            _crossings(lambda length: [length - 1]),
            "The sure gene is always the last one.",
        ),
        Wrong(
            "never-first",
            _crossings(lambda length: range(1, length)),
            "The sure gene is never the first one. Positions start at 0.",
        ),
    ]
    hint = "One random gene comes from the mutant for sure, and each other with the chance `rate`."
    expect_chances(
        student, samples, _crossings(range), hint, mistakes, what="the value", place="gene"
    )
    expect_given_rng(student, answer, np.zeros(12), np.ones(12), 0.5, RNG)
    return "Without the sure gene, a low rate would waste evaluations on copies of the parent."


def _distance(moves: Any) -> float:
    return float(np.linalg.norm(np.sum(moves, axis=0)))


def _over_lengths(moves: Any) -> float:
    return _distance(moves) / float(np.linalg.norm(moves, axis=1).sum())


@exercise(mistake=_over_lengths, lists_too=True)
def straightness(student: Student, answer: Any) -> str:
    """Paths of many lengths, in one to four genes."""
    shapes = product([1, 2, 3, 6], [1, 2, 4])
    cases = [(student.rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 4.0], shape),) for shape in shapes]

    def ratio(moves: Any) -> float:
        return _distance(moves) / float(np.linalg.norm(moves))

    mistakes = [
        Wrong(
            "lengths",
            _over_lengths,
            "You add the moves' lengths. Add their squares, then take the root.",
        ),
        Wrong("no-roots", lambda moves: ratio(moves) ** 2, "That is the square of the answer."),
        Wrong(
            "wrong-axis",
            lambda moves: ratio(np.transpose(moves)),
            "You add along each row. A move is a row, so add the rows together, with axis=0.",
        ),
        Wrong(
            "all-added",
            lambda moves: abs(moves.sum()) / np.linalg.norm(moves),
            "You add up all the numbers. Add the rows together, with axis=0, and take the length "
            "of that row.",
        ),
        Wrong(
            "all-added",
            lambda moves: moves.sum() / np.linalg.norm(moves),
            "You add up all the numbers. Add the rows together, with axis=0, and take the length "
            "of that row.",
        ),
        Wrong(
            "no-root-below",
            lambda moves: _distance(moves) / (moves**2).sum(),
            "Take the square root of the sum of all the squares.",
        ),
        Wrong(
            "no-root-above",
            lambda moves: _distance(moves) ** 2 / np.linalg.norm(moves),
            "The length of the sum needs a square root too.",
        ),
        Wrong(
            "unit-moves",
            lambda moves: _distance(moves) / np.sqrt(len(moves)),
            "That is right only for moves of length 1. Use the root of the sum of all the squares.",
        ),
        Wrong(
            "mean-move",
            lambda moves: ratio(moves) / len(moves),
            "You take the mean of the moves. Take their sum.",
        ),
        Wrong(
            "path-length",
            lambda moves: np.linalg.norm(moves, axis=1).sum() / np.linalg.norm(moves),
            "You add the lengths of the moves. Add the moves first, and then take the length.",
        ),
        Wrong(
            "along-the-axes",
            lambda moves: abs(moves.sum(axis=0)).sum() / np.linalg.norm(moves),
            "A length is the root of the sum of the squares, and not the sum of the sizes.",
        ),
    ]
    hint = "Divide the length of the sum of the rows by the root of the sum of all the squares."
    examples = [(np.array([[1.0, 0.0]] * 4),), (np.array([[1.0, 0.0], [-1.0, 0.0]]),)]
    expect_values(student, answer, cases, ratio, hint, mistakes, examples=examples)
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
