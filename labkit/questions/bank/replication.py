"""Questions on lesson 9."""

import numpy as np

from labkit import experiments
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson
from labkit.questions.writing import added, number, row, table

LESSON = Lesson(9, "Replicating the paper")


def _times(times: list[float]) -> str:
    return ", ".join("failed" if time == np.inf else number(time) for time in times)


@LESSON.question("A failed run is still a result", minutes=3)
def censored_runs(draws: Draws) -> Problem:
    limit, failures = 100 * draws.integer(5, 9), draws.integer(2, 3)
    solved = sorted(draws.sample(range(20, limit, 10), 7 - failures))
    times = draws.sample([*solved, *[np.inf] * failures], 7)
    dropped = "A failed run must not be left out."
    return Problem(
        f"Seven runs were each stopped at generation {limit}, unless they found a solution "
        f"sooner. The generations that they needed were: {_times(times)}.",
        [
            Part(
                "What is the median of the seven runs? A failure is slower than any success.",
                int(experiments.median(times).value),
                f"Sort them, with the failures last, and take the fourth: {_times(sorted(times))}.",
                [(np.median(solved), dropped)],
            ),
            Part(
                "What is their mean, with each failure counted at the limit?",
                np.minimum(times, limit).mean(),
                f"({added(solved)} + {failures} × {limit}) / 7. The true mean is higher.",
                [(np.mean(solved), dropped), (sum(solved) / 7, f"A failure counts as {limit}.")],
                places=1,
            ),
        ],
    )


@LESSON.question("The effect size", minutes=3)
def effect_size(draws: Draws) -> Problem:
    times = draws.sample(range(10, 300, 10), 7)
    first, second = draws.sample([*times[:3], np.inf], 4), draws.sample([*times[3:], np.inf], 5)
    wins = [sum(a < b for b in second) + sum(a == b for b in second) / 2 for a in first]
    size = experiments.effect_size(first, second).value
    return Problem(
        f"Four runs of setting A needed these generations: {_times(first)}. Five runs of setting "
        f"B needed: {_times(second)}. Race every run of A against every run of B. Fewer "
        "generations win, a success beats a failure, and a tie counts as half a win.",
        [
            Part(
                "What share of the races does A win, from 0 to 1? This is Vargha and Delaney's "
                "effect size.",
                size,
                f"A's runs win {row(wins)} of their five races each: {number(sum(wins))} / 20.",
                [
                    (1 - size, "That is B's share. Fewer generations win."),
                    (size - 0.5 / 20, "Two failures tie, which is half a win."),
                ],
                places=3,
            )
        ],
    )


@LESSON.question("False alarms", minutes=3)
def false_alarms(draws: Draws) -> Problem:
    settings, level = draws.integer(4, 9), draws.choice([0.01, 0.02, 0.05, 0.1])
    tests, others = settings * (settings - 1) // 2, draws.integer(3, 19)
    return Problem(
        f"A test at $p < {level}$ raises a false alarm with the chance {level} when there is "
        "nothing to find.",
        [
            Part(
                f"You make {others} independent tests, with nothing to find. What is the chance "
                "of at least one false alarm?",
                1 - (1 - level) ** others,
                f"One minus the chance of none: $1 - {1 - level:g}^{{{others}}}$.",
                [
                    (level * others, "That is the expected number of false alarms."),
                    ((1 - level) ** others, "That is the chance of no false alarm."),
                ],
                places=3,
            ),
            Part(
                f"In another study you compare {settings} settings, with one test for every pair. "
                "By Bonferroni's correction, below what must a p-value lie, so that the chance "
                f"of any false alarm is at most {level}?",
                level / tests,
                f"There are {settings} × {settings - 1} / 2 = {tests} pairs, so {level} / {tests}.",
                [
                    (level / settings, "Divide by the number of tests, not of settings."),
                    (level / tests / 2, "A against B is the same test as B against A."),
                ],
                places=5,
            ),
        ],
    )


@LESSON.question("Give a verdict", minutes=2)
def verdicts(draws: Draws) -> Problem:
    ends = {"H": ((51, 58), (59, 80)), "N": ((35, 49), (51, 59)), "U": ((35, 49), (61, 80))}
    right = draws.sample([*ends, draws.choice([*ends]), draws.choice([*ends])], 5)
    lows, highs = zip(
        *([draws.integer(*each) / 100 for each in ends[it]] for it in right), strict=True
    )
    return Problem(
        "Five experiments test a claim that one setting beats another. Each gives a confidence "
        "interval for the chance that the first setting wins a race."
        + table({"Experiment": range(1, 6), "From": lows, "To": highs})
        + "The claim **holds** (H) if the interval is wholly above 0.5. If not, and it is "
        "wholly below 0.6, the claim **does not hold** (N). Anything else is **undecided** (U).",
        [
            Part(
                "Give the verdict of each experiment, as five letters.",
                right,
                "A lower end above 0.5 gives H. Among the others, an upper end below 0.6 gives N: "
                "there is no advantage worth having. The rest leave both possible.",
                [
                    (
                        "".join(right).replace("U", "N"),
                        "Not significant is not the same as absent.",
                    ),
                    ("".join(right).replace("N", "U"), "A narrow interval round 0.5 decides too."),
                ],
                signs="HNU",
            )
        ],
    )
