"""Exercises and the quiz of the lesson that tests the paper's claims."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, require, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values

INF = np.inf


def _times(student: Student) -> list[np.ndarray]:
    """Make times with ties, failures, and successes at the first and the last moment."""
    times = np.array([0, 30, 90, 200, 1000, INF, INF])
    return [times[row] for row in student.inputs.rows(0, len(times) - 1, (1, 2, 3, 6))]


class _PaperScore(Worked):
    inputs = "times"
    hint = "Return two things: how many times are finite, and the mean with 1,000 for each failure."

    @step
    def solved(self) -> Any:
        return self.times < INF

    @step
    def successes(self) -> Any:
        return self.solved.sum()

    @step
    def used(self) -> Any:
        return self.times.clip(max=1000)

    @step
    def runs(self) -> Any:
        return len(self.used)

    @step
    def mean(self) -> Any:
        return self.used.sum() / self.runs

    @step
    def result(self) -> Any:
        return self.successes, self.mean

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        return zip(_times(student))

    def mistakes(self) -> Iterator[Known]:
        hint = "That leaves the failed runs out. Each used 1,000 generations."
        yield mistake("failures-dropped", hint, used=lambda c: c.times[c.times < INF])
        hint = "The number of successes comes first, and then the mean."
        yield mistake("exchanged", hint, result=lambda c: c.result[::-1])
        hint = "One infinity makes the mean infinite. Replace it by 1,000 first."
        yield mistake("infinite", hint, used=lambda c: c.times)
        hint = "A run solved in generation 1,000 is a success. Only infinity is a failure."
        yield mistake("last-moment", hint, solved=lambda c: c.times < 1000)
        hint = "Every run is counted as a success. Count them before you replace the failures."
        yield mistake("all-solved", hint, successes=lambda c: len(c.times))
        hint = "That is the share of successes. Give their number."
        yield mistake("share", hint, successes=lambda c: c.solved.mean())
        hint = "That is the percentage of successes. Give their number."
        yield mistake("percent", hint, successes=lambda c: 100 * c.solved.mean())
        hint = "That counts the failures. Count the successes."
        yield mistake("failures", hint, successes=lambda c: (~c.solved).sum())
        hint = "A failure is counted as 0 generations. Each used 1,000."
        yield mistake("failures-free", hint, used=lambda c: np.nan_to_num(c.times, posinf=0))
        hint = "That is the median. The paper gives the mean."
        yield mistake("median", hint, mean=lambda c: np.median(c.used))
        yield mistake("total", "That is the total. Divide by the number of runs.", runs=1)
        hint = "You divide by the successes. Divide by the number of all runs."
        yield mistake("by-successes", hint, runs=lambda c: c.solved.sum())
        hint = "No failure is noticed. A failure is `np.inf`, and neither `None` nor NaN."
        yield mistake("not-nan", hint, result=lambda c: (len(c.times), c.times.mean()))
        hint = "A run that was solved in generation 0 is a success too."
        yield mistake("zero-lost", hint, solved=lambda c: c.solved & (c.times > 0))
        hint = "`np.maximum` raises the short times. You need to lower the infinite ones."
        yield mistake("at-least", hint, used=lambda c: c.times.clip(min=1000))
        hint = "Your mean has lost its fraction. Divide with `/`, and do not round."
        yield mistake("floored", hint, mean=lambda c: np.floor(c.mean))
        hint = "That is the mean alone. Return the number of successes before it."
        yield mistake("mean-alone", hint, result=lambda c: c.mean)


@exercise(mistake=lambda times: (np.isfinite(times).sum(), times[np.isfinite(times)].mean()))
def paper_score(student: Student, answer: Any) -> str:
    """Give the number of successes, and the mean generations with a failure counted as 1,000."""
    _PaperScore(examples=[(np.array([200, 300, INF]),)]).check(student, answer)
    return "With any failure, the true mean is higher than this."


class _WinChance(Worked):
    inputs = "first, second"
    hint = "Race every run of `first` against every run of `second`, and divide by the races."
    may_change = True

    @step
    def pairs(self) -> Any:
        return np.array(list(product(self.first, self.second))).reshape(-1, 2).T

    @step
    def won(self) -> Any:
        return np.less(*self.pairs)

    @step
    def tied(self) -> Any:
        return np.equal(*self.pairs)

    @step
    def tie(self) -> Any:
        return 0.5

    @step
    def races(self) -> Any:
        return len(self.won)

    @step
    def result(self) -> Any:
        return (self.won + self.tie * self.tied).sum() / self.races

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        firsts, seconds = _times(student), _times(student)
        return zip(
            firsts, (seconds[at] for at in student.rng.permutation(len(seconds))), strict=True
        )

    def mistakes(self) -> Iterator[Known]:
        hint = "The run with fewer generations wins."
        yield mistake("reversed", hint, won=lambda c: np.greater(*c.pairs))
        yield mistake("tie-lost", "A tie is half a win.", tie=0)
        yield mistake("tie-won", "A tie is only half a win.", tie=1)
        hint = "A tie counts as a win and as half a win. Use `<`, and `elif`."
        yield mistake("tie-twice", hint, tie=1.5)
        hint = "Two failures are a tie, which is half a win."
        yield mistake("two-failures", hint, tied=lambda c: c.tied & (c.pairs[0] < INF))
        yield mistake("count", "You do not divide the wins by the number of races.", races=1)
        hint = "The number of races is `len(first) * len(second)`."
        yield mistake("races", hint, races=lambda c: len(c.first) + len(c.second))
        yield mistake("races", hint, races=lambda c: len(c.first) ** 2)
        yield mistake("races", hint, races=lambda c: len(c.first))
        yield mistake("races", hint, races=lambda c: len(c.second))
        hint = (
            "You divide by one length, and then multiply by the other. Put the number of races in "
            "brackets."
        )
        yield mistake("brackets", hint, races=lambda c: len(c.first) / len(c.second))
        hint = (
            "You race only the first against the first, the second against the second, and so on. "
            "Race all against all."
        )
        yield mistake(
            "in-pairs", hint, pairs=lambda c: np.array(list(zip(c.first, c.second, strict=False))).T
        )
        hint = "You leave the ties out. Each is a race, and half a win."
        yield mistake("ties-dropped", hint, pairs=lambda c: c.pairs[:, ~c.tied])
        hint = "You compare the two means. Race each run against each run."
        yield mistake(
            "means", hint, pairs=lambda c: np.array([[c.first.mean()], [c.second.mean()]])
        )
        hint = "You compare the two medians. Race each run against each run."
        yield mistake(
            "medians", hint, pairs=lambda c: np.array([[np.median(c.first)], [np.median(c.second)]])
        )
        hint = "You leave the failed runs out. They race too, and lose against any success."
        yield mistake(
            "failures-dropped", hint, pairs=lambda c: c.pairs[:, (c.pairs < INF).all(axis=0)]
        )
        hint = "A success in generation 1,000 still beats a failure. Compare the times as they are."
        yield mistake("capped", hint, pairs=lambda c: c.pairs.clip(max=1000))
        hint = "Only the first run of `first` races. Is `return` inside the loop?"
        yield mistake("first-run", hint, first=lambda c: c.first[:1])


@exercise(mistake=lambda first, second: (first[:, None] < second).mean())
def win_chance(student: Student, answer: Any) -> str:
    """Compute the effect size, with a tie counting half."""
    example = np.array([30, 90, INF]), np.array([50, 200, INF])
    _WinChance(examples=[example]).check(student, answer)
    return "Notice that it never needs to know how long a failed run would have taken."


@exercise(mistake=lambda tests: 0.05 * tests)
def false_alarm(student: Student, answer: Any) -> str:
    """Give the chance of at least one false alarm in independent tests at the 5% level."""
    mistakes = [
        Wrong(
            "mean",
            lambda tests: 0.05 * tests,
            "That is the average number of false alarms, which can pass 1.",
        ),
        Wrong(
            "capped",
            lambda tests: min(0.05 * tests, 1),
            "Adding the chances counts twice the cases with two alarms. Start from no alarm.",
        ),
        Wrong("none", lambda tests: 0.95**tests, "That is the chance of no false alarm at all."),
        Wrong("all", lambda tests: 0.05**tests, "That is the chance that every test raises one."),
        Wrong(
            "not-all",
            lambda tests: 1 - 0.05**tests,
            "That is the chance that at least one test stays quiet.",
        ),
        Wrong(
            "exactly-one",
            lambda tests: tests * 0.05 * 0.95 ** (tests - 1),
            "That is the chance of exactly one. Two or more count too.",
        ),
        Wrong(
            "bonferroni",
            lambda tests: 0.05 / tests,
            "That is Bonferroni's limit for each test. We want the chance of an alarm with no "
            "correction.",
        ),
        Wrong(
            "product",
            lambda tests: 1 - 0.95 * tests,
            "Chances of independent events multiply: that is a power, `**`, and not a product.",
        ),
        Wrong(
            "percent",
            lambda tests: 100 * (1 - 0.95**tests),
            "Right, as a percentage. Write a chance as a share: 0.5, not 50.",
        ),
        Wrong(
            "half",
            lambda tests: 1 - 0.5**tests,
            "One test stays quiet with the chance 0.95, and not 0.5.",
        ),
    ]
    cases = [(tests,) for tests in (1, 3, 14, 120, *student.rng.integers(4, 100, 5).tolist())]
    hint = "First find the chance that every one of the tests stays quiet."
    expect_values(
        student, answer, cases, lambda tests: 1 - 0.95**tests, hint, mistakes, 1e-6, examples=[(2,)]
    )
    return "From 14 tests on, a false alarm is more likely than not."


@exercise(mistake=["does not hold", "holds", "does not hold"])
def three_verdicts(answer: Any) -> str:
    """Judge the claim "A beats B" from three intervals."""
    cases = [
        ("0.42 to 0.77", "undecided", "This allows both a draw and a large advantage."),
        ("0.56 to 0.68", "holds", "Is any value in this interval a draw or worse?"),
        ("0.47 to 0.53", "does not hold", "Does this leave room for an advantage of 0.6?"),
    ]
    three_words = np.shape(answer) == (len(cases),)
    require(three_words, "Give a list of three verdicts, each in quotes.", got=answer)
    for (interval, wanted, hint), got in zip(cases, answer, strict=True):
        word = " ".join(str(got).lower().split())
        spelling = 'Write each verdict as "holds", "does not hold" or "undecided".'
        require(word in [case[1] for case in cases], spelling, given=interval, got=got)
        require(word == wanted, hint, given=interval, got=got)
    return "The first and the last both include 0.5, yet they say very different things."


quiz = Quiz(
    Question(
        "Setting A solves 2 runs of 20, in 50 generations on average. B solves all 20, in 150. "
        "Which is faster?",
        wrong("A, three times as fast.", "That drops A's 18 slowest runs, each longer than 1,000."),
        right("B.", "Counting its failures, A needs more than 900 generations on average."),
        wrong("We cannot say.", "We do not know A's exact mean, but we know that it is over 900."),
    ),
    Question(
        "A test of two settings gives p = 0.40. What have you learnt?",
        wrong(
            "They are equally good.", "A real difference can hide in few runs. See the interval."
        ),
        wrong("There is a 40% chance that they are equal.", "A p-value *assumes* that they are."),
        right(
            "Luck alone would often give a difference this large.",
            "So these runs do not show a difference. Nor do they show that there is none.",
        ),
    ),
    Question(
        "You try 72 settings, 20 runs each, and run the winner again with a new seed. It will "
        "most likely do…",
        right("worse.", "It won partly by luck, and luck does not repeat. Report the fresh runs."),
        wrong("just as well.", "The best of 72 noisy scores is usually one that noise helped."),
        wrong("better.", "It can happen, but a winner's first score is too good on average."),
    ),
    Question(
        "With a million runs each, A beats B with effect size 0.503 and p < 0.001. So A is…",
        wrong("much better.", "A small p says that there is a difference, not that it is large."),
        right("better, by too little to matter.", "It wins 503 races in 1,000."),
        wrong("no different from B.", "Luck would hardly ever give this in a million runs."),
    ),
    Question(
        "Claim 3 does not hold in our experiment. What may we conclude?",
        wrong("The authors made a mistake.", "We had to guess their fitness, and that matters."),
        wrong("Remainder selection is useless.", "It does well when scaled by the mean."),
        right(
            "It fails for our reading of the paper, and depends on the fitness formula.",
            "A verdict belongs with the conditions under which it was reached.",
        ),
    ),
)
