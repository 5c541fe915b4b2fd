"""Questions on lesson 8."""

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson

LESSON = Lesson(8, "A perceptron learns parity")


@LESSON.question("The length of a network's chromosome", minutes=3)
def chromosome_length(draws: Draws) -> Problem:
    inputs, hidden = draws.integer(2, 7), draws.integer(3, 8)
    integer_bits, fraction_bits = draws.integer(2, 5), draws.integer(3, 15)
    weights, width = hidden * (inputs + 1) + hidden + 1, 1 + integer_bits + fraction_bits
    percent = 5 * draws.integer(1, 6)
    return Problem(
        f"A perceptron has {inputs} inputs, {hidden} hidden neurons and 1 output neuron. Each "
        "neuron has a weight for everything in the layer before it, and a bias, which counts as "
        f"a weight too. A weight is stored in a sign bit, {integer_bits} integer bits and "
        f"{fraction_bits} fraction bits.",
        [
            Part(
                "How many bits has the chromosome?",
                weights * width,
                f"There are {hidden} × {inputs + 1} + {hidden + 1} = {weights} weights, of {width} "
                "bits each.",
                [
                    ((weights - hidden - 1) * width, "Every neuron has a bias too."),
                    (weights * (width - 1), "Every weight has a sign bit too."),
                ],
            ),
            Part(
                f"Mutation works per segment: each weight has a {percent}% chance that one of its "
                "bits is flipped. How many flips has a child on average?",
                weights * percent / 100,
                f"{weights} × {percent / 100}.",
                [(weights * width * percent / 100, "The chance is for each weight, not each bit.")],
            ),
        ],
    )
