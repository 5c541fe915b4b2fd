"""Exercises and the quiz of the lesson that tests the paper's claims."""

from typing import Any

import numpy as np

from labkit.exercises import Question, Quiz, exercise, require, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values

INF = np.inf


def _times(student: Student) -> list[np.ndarray]:
    """Make times with ties, failures, and successes at the first and the last moment."""
    times = np.array([0, 30, 90, 200, 1000, INF, INF])
    return [times[row] for row in student.inputs.rows(0, len(times) - 1, (1, 2, 3, 6))]


def _solved(times: np.ndarray) -> int:
    return int(np.isfinite(times).sum())


def _mean(times: np.ndarray) -> float:
    return times.clip(max=1000).mean()


@exercise(mistake=lambda times: (np.isfinite(times).sum(), times[np.isfinite(times)].mean()))
def paper_score(student: Student, answer: Any) -> str:
    """Give the number of successes, and the mean generations with a failure counted as 1,000."""
    mistakes = [
        Wrong(
            "failures-dropped",
            lambda t: (_solved(t), t[t < INF].sum() / _solved(t)),
            "That leaves the failed runs out. Each used 1,000 generations.",
        ),
        Wrong(
            "exchanged",
            lambda t: (_mean(t), _solved(t)),
            "Both are right, but the number of successes comes first.",
        ),
        Wrong(
            "infinite",
            lambda t: (_solved(t), t.mean()),
            "One infinity makes the mean infinite. Replace it by 1,000 first.",
        ),
        Wrong(
            "last-moment",
            lambda t: ((t < 1000).sum(), _mean(t)),
            "A run solved in generation 1,000 is a success. Only infinity is a failure.",
        ),
        Wrong(
            "all-solved",
            lambda t: (len(t), _mean(t)),
            "Every run is counted as a success. Count them before you replace the failures.",
        ),
        Wrong(
            "share",
            lambda t: (_solved(t) / len(t), _mean(t)),
            "That is the share of successes. Give their number.",
        ),
        Wrong(
            "failures",
            lambda t: (len(t) - _solved(t), _mean(t)),
            "That counts the failures. Count the successes.",
        ),
        Wrong(
            "failures-free",
            lambda t: (_solved(t), t[t < INF].sum() / len(t)),
            "A failure is counted as 0 generations. Each used 1,000.",
        ),
        Wrong(
            "median",
            lambda t: (_solved(t), np.median(t.clip(max=1000))),
            "That is the median. The paper gives the mean.",
        ),
        Wrong(
            "total",
            lambda t: (_solved(t), t.clip(max=1000).sum()),
            "That is the total. Divide by the number of runs.",
        ),
        Wrong(
            "by-successes",
            lambda t: (_solved(t), t.clip(max=1000).sum() / _solved(t)),
            "You divide by the successes. Divide by the number of all runs.",
        ),
        Wrong(
            "not-nan",
            lambda t: (len(t), t.mean()),
            "No failure is noticed. A failure is `np.inf`, and neither `None` nor NaN.",
        ),
        Wrong(
            "zero-lost",
            lambda t: (_solved(t[t > 0]), _mean(t)),
            "A run that was solved in generation 0 is a success too.",
        ),
        Wrong(
            "at-least",
            lambda t: (_solved(t), t.clip(min=1000).mean()),
            "`np.maximum` raises the short times. You need to lower the infinite ones.",
        ),
    ]
    hint = "Return two things: how many times are finite, and the mean with 1,000 for each failure."
    cases = [(times,) for times in _times(student)]
    expect_values(
        student,
        answer,
        cases,
        lambda t: (_solved(t), _mean(t)),
        hint,
        mistakes,
        1e-6,
        examples=[(np.array([200, 300, INF]),)],
    )
    return "With any failure, the true mean is higher than this."


def _wins(first: np.ndarray, second: np.ndarray, tie: float = 0.5) -> np.ndarray:
    return np.less.outer(first, second) + tie * np.equal.outer(first, second)


@exercise(mistake=lambda first, second: (first[:, None] < second).mean())
def win_chance(student: Student, answer: Any) -> str:
    """Compute the effect size, with a tie counting half."""
    mistakes = [
        Wrong("reversed", lambda a, b: _wins(b, a).mean(), "The run with fewer generations wins."),
        Wrong("tie-lost", lambda a, b: _wins(a, b, 0).mean(), "A tie is half a win."),
        Wrong("tie-won", lambda a, b: _wins(a, b, 1).mean(), "A tie is only half a win."),
        Wrong(
            "two-failures",
            lambda a, b: (_wins(a, b) * (a < INF)[:, None]).mean(),
            "Two failures are a tie, which is half a win.",
        ),
        Wrong(
            "count",
            lambda a, b: _wins(a, b).sum(),
            "Those are the wins. Divide by the number of races.",
        ),
        *(
            Wrong(
                "races",
                lambda a, b, races=races: _wins(a, b).sum() / races(len(a), len(b)),
                "The wins are right. The number of races is `len(first) * len(second)`.",
            )
            for races in (
                lambda m, n: m + n,
                lambda m, n: m * m,
                lambda m, n: m,
                lambda m, n: m / n,
            )
        ),
        Wrong(
            "in-pairs",
            lambda a, b: _wins(a, b).diagonal().mean(),
            "You race only the first against the first, the second against the second, and so on. "
            "Race all against all.",
        ),
        Wrong(
            "reversed",
            lambda a, b: _wins(b, a, 0).mean(),
            "There are two mistakes. The run with fewer generations wins, and a tie is half a win.",
        ),
        Wrong(
            "ties-dropped",
            lambda a, b: _wins(a, b, 0).sum() / np.not_equal.outer(a, b).sum(),
            "You leave the ties out. Each is a race, and half a win.",
        ),
        Wrong(
            "means",
            lambda a, b: float(a.mean() < b.mean()),
            "You compare the two means. Race each run against each run.",
        ),
        Wrong(
            "failures-dropped",
            lambda a, b: _wins(a[a < INF], b[b < INF]).mean(),
            "You leave the failed runs out. They race too, and lose against any success.",
        ),
        Wrong(
            "capped",
            lambda a, b: _wins(a.clip(max=1000), b.clip(max=1000)).mean(),
            "A success in generation 1,000 still beats a failure. Compare the times as they are.",
        ),
        Wrong(
            "tie-twice",
            lambda a, b: _wins(a, b, 1.5).mean(),
            "A tie counts as a win and as half a win. Use `<`, and `elif`.",
        ),
    ]
    firsts, seconds = _times(student), _times(student)
    cases = [
        (first, seconds[other])
        for first, other in zip(firsts, student.rng.permutation(len(seconds)), strict=True)
    ]
    example = np.array([30, 90, INF]), np.array([50, 200, INF])
    hint = "Race every run of `first` against every run of `second`, and divide by the races."
    expect_values(
        student,
        answer,
        cases,
        lambda a, b: _wins(a, b).mean(),
        hint,
        mistakes,
        1e-6,
        examples=[example],
        may_change=True,
    )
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
