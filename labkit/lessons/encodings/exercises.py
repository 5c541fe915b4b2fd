"""The exercises and the quiz of the lesson on encodings."""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import count, cycle
from typing import Any

import numpy as np

from labkit import experiments, ga, landscapes
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import (
    Question,
    Quiz,
    Summary,
    Worked,
    exercise,
    expect_typed,
    require,
    right,
    same,
    wrong,
)
from labkit.grading.authoring import Student


@exercise(mistake=(8, 8))
def enough_bits(answer: Any) -> str:
    """Find the bits for 15 to 30 in steps of 0.01, and for 0 to 256 in steps of 1."""
    for name, bits, steps in zip(("Thermostat", "Dial"), answer, (1500, 256), strict=True):
        needed = steps.bit_length()
        too_few = f"Too few. It needs {steps} steps, and B bits give 2**B - 1 steps."
        mistakes = [
            *((fewer, too_few) for fewer in range(needed)),
            *((more, "That is enough, but fewer would do.") for more in range(needed + 1, 65)),
            (steps, "That is the number of steps. How many bits name them?"),
            (steps + 1, "That is the number of values. How many bits name them?"),
        ]
        hint = "Bits come whole. Find the smallest B whose 2**B - 1 steps are enough."
        expect_typed(bits, needed, hint, mistakes, what=f"{name}:")
    return "From 0 to 256 there are 257 values, one too many for 8 bits."


class _TallestCliff(Summary):
    inputs = "codes"
    hint = "Count the differing bits between each row and the next, then take the largest."
    items, wanted = "distances", "largest"

    @step
    def changes(self) -> Any:
        return np.diff(self.codes, axis=0)

    @step
    def differ(self) -> Any:
        return self.changes != 0

    @step
    def values(self) -> Any:
        return self.differ.sum(axis=-1)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for bits, rows in [(1, 2), (3, 2), (3, 3), (4, 4), (5, 3), (3, 8), (6, 9)] * 5:
            yield (student.rng.permutation(2**bits)[:rows, None] >> np.arange(bits) & 1,)
        binary = np.arange(16)[:, None] >> np.arange(4)[::-1] & 1
        yield (binary,)
        yield (binary ^ np.pad(binary, ((0, 0), (1, 0)))[:, :-1],)

    def mistakes(self) -> Iterator[Known]:
        hint = "That is the total. Count each pair of rows apart: `axis=1`."
        yield mistake("total", hint, way="total")
        hint = "The last row is no neighbour of the first. `codes[-1]` is the last."
        yield mistake("wrapped", hint, codes=lambda c: np.vstack([c.codes, c.codes[0]]))
        hint = "That counts down the columns. Count along each row: `axis=1`."
        yield mistake("axis", hint, values=lambda c: c.differ.sum(axis=0))
        hint = "That is where the cliff is. Return its height."
        yield mistake("position", hint, way="position of the largest")
        hint = "You compare every row with every other. Compare each only with the next."
        yield mistake("all-pairs", hint, changes=lambda c: np.vstack(c.codes - c.codes[:, None]))
        hint = "You compare every row with the first. Compare each with the next."
        yield mistake("against-first", hint, changes=lambda c: c.codes - c.codes[0])
        hint = (
            "A bit that falls cancels one that rises. Compare with `!=`, or take `abs` before you "
            "add."
        )
        yield mistake("signed", hint, differ=lambda c: c.changes)
        hint = (
            "A bit that falls cancels one that rises. Compare with `!=`, or take `abs` before you "
            "add."
        )
        yield mistake("signed", hint, differ=lambda c: -c.changes)
        hint = "That compares the numbers of ones. Compare the rows bit by bit."
        yield mistake("ones-counted", hint, values=lambda c: abs(c.changes.sum(axis=1)))
        hint = "You compare the bits within a row. Compare each row with the next row."
        yield mistake("within-rows", hint, changes=lambda c: np.diff(c.codes))
        hint = "That counts the bits that are equal. The distance counts those that differ."
        yield mistake("equal-bits", hint, differ=lambda c: c.changes == 0)
        hint = "You skip every second pair. Compare each row with the next."
        yield mistake("separate-pairs", hint, counted=lambda c: c.values[::2])
        hint = "You subtract the rows as binary numbers. Count the bits that differ."
        yield mistake(
            "as-numbers",
            hint,
            values=lambda c: abs(c.changes @ 2 ** np.arange(c.codes.shape[1])[::-1]),
        )
        hint = "That says only whether two rows differ. Count the bits that do."
        yield mistake("any-difference", hint, values=lambda c: c.differ.any(axis=1))
        yield from super().mistakes()


@exercise(mistake=lambda codes: (codes[1:] != codes[:-1]).sum())
def tallest_cliff(student: Student, answer: Any) -> None:
    """Find the largest Hamming distance between neighbouring rows."""
    example = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    _TallestCliff(examples=[(example,)]).check(student, answer)


class _OneFlipAway(Worked):
    inputs = "bits, coding"
    hint = "Flip each position in turn, and decode each mutant with `coding.decode`."
    may_change = True

    @step
    def flips(self) -> Any:
        return np.eye(len(self.bits), dtype=int)

    @step
    def mutants(self) -> Any:
        return self.bits ^ self.flips

    @step
    def values(self) -> Any:
        return self.coding.decode(self.mutants)

    @step
    def result(self) -> Any:
        return self.read(self.values)

    def read(self, result: Any) -> Any:
        return np.sort(result, axis=None)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        rows, ranges = student.inputs.bits((2, 3, 5, 8)), cycle(student.inputs.ranges(5))
        for row, (low, high), gray in zip(rows, ranges, cycle((False, True))):
            yield np.array(row), ga.BinaryCoded(low, high, len(row), gray=gray)

    def mistakes(self) -> Iterator[Known]:
        hint = "Those are the mutants' bits. Turn each into its value with `coding.decode`."
        yield mistake("bits", hint, values=lambda c: c.mutants)
        hint = "Your flips pile up. Start every mutant from a fresh `bits.copy()`."
        yield mistake("piled-up", hint, mutants=lambda c: c.bits ^ c.flips.cumsum(axis=0))
        hint = "You set each bit to 1. A flip also turns a 1 into 0."
        yield mistake("set-to-one", hint, mutants=lambda c: c.bits | c.flips)
        hint = "Every value is the parent's. Decode each mutant, after its flip."
        yield mistake("parent", hint, flips=lambda c: 0 * c.flips)
        hint = (
            "You read each mutant as plain binary. Let `coding.decode` read it: it knows the code "
            "and the range."
        )
        yield mistake(
            "not-decoded", hint, values=lambda c: c.mutants @ 2 ** np.arange(len(c.bits))[::-1]
        )
        hint = "You set each bit to 0. A flip also turns a 0 into 1."
        yield mistake("set-to-zero", hint, mutants=lambda c: c.bits & ~c.flips)
        hint = "The last bit is never flipped."
        yield mistake("last-skipped", hint, flips=lambda c: c.flips[:-1])
        hint = "The first bit is never flipped. Positions start at 0."
        yield mistake("first-skipped", hint, flips=lambda c: c.flips[1:])
        hint = "Only the first bit is flipped. Is `return` inside the loop?"
        yield mistake("first-only", hint, flips=lambda c: c.flips[:1])
        hint = "Only the last mutant is kept. Add each one to the list, inside the loop."
        yield mistake("last-only", hint, flips=lambda c: c.flips[-1:])
        hint = (
            "Every mutant has all its bits flipped. Make a fresh copy for each, and flip one bit "
            "in it."
        )
        yield mistake("one-array", hint, flips=lambda c: np.ones_like(c.flips))
        hint = "You use each bit as a position. Loop over `range(len(bits))`."
        yield mistake("by-value", hint, flips=lambda c: c.flips[c.bits])
        hint = "The parent's own value is in your list. Give only those of the mutants."
        yield mistake("with-parent", hint, mutants=lambda c: np.vstack([c.bits, c.mutants]))
        hint = "Those are the sizes of the steps. Give the values that they lead to."
        yield mistake("steps", hint, values=lambda c: abs(c.values - c.coding.decode(c.bits)))


@exercise(mistake=lambda bits, coding: [coding.decode(1 - bits)[0]] * len(bits))
def one_flip_away(student: Student, answer: Any) -> str:
    """List the values that one bit flip can reach."""
    _OneFlipAway(examples=[(np.array([0, 1, 1]), ga.BinaryCoded(0, 7, 3))]).check(student, answer)
    return "Try it on `ga.as_bits('0111')` with both codings."


@functools.cache
def _width(runs: int) -> float:
    return float(np.ptp(experiments.proportion(runs // 2, runs)))


class _RunsNeeded(Worked):
    inputs = "width"
    hint = "Try 10, 20, 30, ... runs, half of them solved, until `high - low` is that small."

    @step
    def first(self) -> Any:
        return 10

    @step
    def tries(self) -> Any:
        return count(self.first, 10)

    @step
    def runs(self) -> Any:
        return next(runs for runs in self.tries if _width(runs) <= self.width)

    @step
    def result(self) -> Any:
        return self.runs

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        return zip((0.9, 0.6, 0.5, 0.4, 0.3, 0.25))

    def mistakes(self) -> Iterator[Known]:
        hint = "One step too far: test the width before you add more runs."
        yield mistake("one-more", hint, runs=lambda c: c.runs + 10)
        hint = "That is the last number of runs that is still too few. Return the next."
        yield mistake("one-fewer", hint, runs=lambda c: c.runs - 10)
        hint = "That measures from the middle to one end. The width is `high - low`."
        yield mistake("half-width", hint, width=lambda c: 2 * c.width)
        yield mistake("from-twenty", "Try 10 runs first: they may be enough.", first=20)
        hint = "You double the runs. Add 10 each time."
        yield mistake("doubling", hint, tries=lambda c: (c.first * 2**n for n in count()))
        hint = "Try only 10, 20, 30 and so on: add 10 each time."
        yield mistake("every-even", hint, tries=lambda c: count(c.first, 2))
        hint = (
            "That is the rough formula for an interval. Use `experiments.proportion`, as the "
            "lesson does."
        )
        yield mistake(
            "rough-formula", hint, runs=lambda c: 10 * math.ceil(1.96**2 / c.width**2 / 10)
        )
        hint = "That is the number of successes. Return the number of runs."
        yield mistake("successes", hint, result=lambda c: c.runs // 2)
        hint = "That is the number of tries. Return the number of runs."
        yield mistake("steps", hint, result=lambda c: c.runs // 10)
        hint = "That is the width that is reached. Return the number of runs."
        yield mistake("width", hint, result=lambda c: _width(c.runs))


@exercise(mistake=lambda width: round(1 / width))
def runs_needed(student: Student, answer: Any) -> str:
    """Find how many runs, in tens, narrow the interval of a 50% success rate to a given width."""
    _RunsNeeded(examples=[(0.2,)]).check(student, answer)
    return "Now try 0.2, 0.1 and 0.05: half the width takes about four times the runs."


@exercise(mistake={"6 bits": [], "16 bits": []})
def own_comparison(answer: Any) -> str:
    """Compare two precisions of a coding fairly."""
    require(isinstance(answer, experiments.Comparison), "Pass what `experiments.compare` returned.")
    lengths = sorted(len(runs[0].best_chromosome) for runs in answer.values())
    require(
        lengths == [60, 160],
        "Make two settings, whose encodings give each of the 10 variables 6 bits and 16 bits.",
        expected="chromosomes of 60 and 160 bits",
        got=lengths,
    )
    bowl = landscapes.sphere(10, shift=3)
    for runs in answer.values():
        gray = bowl.coded(len(runs[0].best_chromosome) // 10, gray=True).encoding
        require(
            all(same(run.best, gray.decode(run.best_chromosome)) for run in runs),
            "Both settings need `bowl` in Gray code: pass `gray=True` to `bowl.coded`.",
        )
        require(
            same(runs[0].best_fitness, bowl(runs[0].best)),
            "These runs solved another problem. Pass `fitness=bowl`.",
        )
    fewest = min(map(len, answer.values()))
    require(fewest >= 20, "Use at least 20 runs a setting.", got=f"{fewest} runs")
    spent = {run.evaluations for runs in answer.values() for run in runs}
    require(
        spent == {5000},
        "Give every run the same budget of 5,000 evaluations and no target: `**shared` does that.",
        got=f"{min(spent)} to {max(spent)} evaluations",
    )
    require(
        all(len(runs[0].population) == 50 for runs in answer.values()),
        "Give both settings a population of 50: `**shared` does that.",
    )
    require(
        all(runs[0].goal == "min" for runs in answer.values()),
        'This problem is one to minimise: pass `goal="min"`.',
    )
    return "Display the comparison in a new cell. Why is one interval so narrow?"


quiz = Quiz(
    Question(
        "You go from 10 bits to 11 for the same range. What happens to the precision?",
        wrong("The gap between values shrinks by a tenth.", "Each bit doubles the values."),
        right("The gap between values roughly halves.", "1,023 steps become 2,047."),
        wrong("Nothing, but the range doubles.", "The formula always ends at MIN and MAX."),
    ),
    Question(
        "A binary-coded population is stuck at `01111111`, next to the peak at `10000000`. Why?",
        wrong("It needs more bits.", "The peak is already one of the values it can name."),
        wrong("The function has a local optimum there.", "It may be one smooth hill."),
        right(
            "The step needs all eight flips at once.",
            "This is a Hamming cliff: a trap made by the encoding, not by the problem.",
        ),
    ),
    Question(
        "What does Gray code promise?",
        right("The next value up or down is always one flip away.", "So it has no cliffs."),
        wrong("Every flip makes a small change.", "Flipping the first bit mirrors the value."),
        wrong("The GA will find the global optimum.", "The problem's own local optima remain."),
    ),
    Question(
        "You try 50 settings, and report the best one's score from those same runs. That is…",
        wrong("fair, if all 50 had the same budget.", "The winner was also the luckiest."),
        right("too optimistic.", "Run the chosen setting again, on seeds it has not seen."),
        wrong("too pessimistic.", "Picking the best of many noisy scores picks good luck."),
    ),
    Question(
        "Which of these functions of two variables is separable?",
        wrong("`(x - y) ** 2`", "The best x is whatever y is, so they cannot be chosen apart."),
        right("`x ** 2 + abs(y - 3)`", "The best x is 0 whatever y is, and the best y is 3."),
        wrong("`(x * y - 1) ** 2`", "The best x is 1 / y, which depends on y."),
    ),
    Question(
        "The 95% interval of a median is wide. What will narrow it?",
        wrong("Trying seeds until it looks narrow.", "Then it no longer holds 95% of the time."),
        wrong("Leaving out the worst runs.", "That measures a method which you do not have."),
        right("More runs.", "Four times as many make it about half as wide."),
    ),
)
