"""Questions on lesson 10."""

import numpy as np

from labkit.questions.faults import Fault, Listing
from labkit.questions.labs import hamming
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson
from labkit.questions.writing import added, row

LESSON = Lesson(10, "The Hamming network")


@LESSON.question("From a dot product to a guarantee", minutes=2)
def safe_flips(draws: Draws) -> Problem:
    pixels, distance = draws.integer(25, 64), 2 * draws.integer(3, 11)
    dot = pixels - 2 * distance
    return Problem(
        f"A Hamming network stores patterns of {pixels} pixels, each +1 or −1. Its two closest "
        f"patterns have the dot product ${dot}$.",
        [
            Part(
                "What is their Hamming distance?",
                distance,
                f"Equal rows would give {pixels}, and each difference costs 2: "
                f"({added([pixels, -dot])}) / 2.",
                [
                    (2 * distance, "A difference turns +1 into −1, which lowers the sum by 2."),
                    (pixels - distance, "That is the number of matches."),
                ],
            ),
            Part(
                "What is the largest number of flipped pixels after which every stored pattern is "
                "certain to win, with no tie?",
                (distance - 1) // 2,
                f"The flips must be fewer than half of {distance}.",
                [(distance // 2, "That many flips can lead exactly halfway, which is a tie.")],
            ),
        ],
    )


@LESSON.question("Too much inhibition", minutes=2)
def fatal_epsilon(draws: Draws) -> Problem:
    scores = np.array(draws.sample(range(10, 35), draws.integer(4, 6)))
    best, others = scores.max(), np.sort(scores)[:-1]
    return Problem(
        f"The neurons of MAXNET start with the scores {row(scores)}. In one step each becomes "
        r"$y_j - \varepsilon \sum_{i \ne j} y_i$, or 0 if that is negative. At 0 it is silent.",
        [
            Part(
                "What is the smallest ε at which the first step silences every neuron?",
                best / others.sum(),
                f"The leader is the last to fall silent: {best} / ({added(others)}).",
                [
                    (best / scores.sum(), "A neuron does not inhibit itself."),
                    (1 / len(others), "That is the safe limit for any scores. These allow more."),
                ],
                places=3,
            )
        ],
    )


MAXNET = Listing(
    "This function should make one step of MAXNET. All at once, each neuron loses `epsilon` times "
    "the sum of the outputs of all the other neurons, but it never falls below 0.",
    """\
def step(outputs, epsilon):
    new = list(outputs)
    for j in range(len(outputs)):
        others = 0
        for i in range(len(outputs)):
            if i != j:
                others += outputs[i]
        value = outputs[j] - epsilon * others
        new[j] = max(value, 0)
    return new""",
    [
        Fault("list(outputs)", "outputs", "Later neurons see new outputs in place of old ones."),
        Fault("j in range(len", "j in range(1, len", "The first neuron never changes."),
        Fault("i in range(len", "i in range(1, len", "The first neuron inhibits nobody."),
        Fault("i != j", "i > j", "Only the later neurons inhibit."),
        Fault("others += outputs[i]", "others = outputs[i]", "Only the last of the others counts."),
        Fault("+= outputs[i]", "+= outputs[j]", "A neuron is inhibited by its own output."),
        Fault("max(value, 0)", "abs(value)", "A negative value must become 0, not positive."),
    ],
)


@LESSON.question("Find the fault: MAXNET", minutes=4)
def fault_in_maxnet(draws: Draws) -> Problem:
    return MAXNET.problem(draws, lambda draws: [draws.sample(range(4, 41, 4), 3), 0.25])


LESSON.add("lab-hamming", "One input through both layers", 6, hamming.QUESTION.make)
