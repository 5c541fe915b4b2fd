"""Questions on lesson 8."""

import numpy as np

from labkit.catalogue import Neuron
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import parity
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import bits, row, table

LESSON = Lesson(8, "A perceptron learns parity")
NEURON = Neuron()
INPUTS = [[0, 0], [0, 1], [1, 0], [1, 1]]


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


@LESSON.question("The forward pass", minutes=5)
def forward_pass(draws: Draws) -> Problem:
    layers = np.reshape(integers(draws, -3, 3, 9), (3, 3))
    corners = np.c_[INPUTS, [1] * 4] @ layers.T
    need(
        layers.all()
        and (corners.min(0) <= 0).all()
        and (corners.max(0) > 0).all()
        and not corners.all()
    )
    *hidden, output = layers.tolist()

    def signals(neuron: Neuron) -> list[list[int]]:
        return [[int(neuron.right(weights, each)) for weights in hidden] for each in INPUTS]

    def answers(neuron: Neuron) -> list[int]:
        return [int(neuron.right(output, each)) for each in signals(neuron)]

    first, wrong_first = catalogued(NEURON, "no-bias", lambda it: [pair[0] for pair in signals(it)])
    last, wrong_last = catalogued(NEURON, "no-bias fires-at-zero", answers)
    need(0 < sum(last) < 4 and last != first)
    return Problem(
        "A neuron multiplies each of its two inputs by a weight, and adds up the products and its "
        "bias. It answers 1 if that sum is above 0, and otherwise 0. The hidden neurons A and B "
        "get $x_1$ and $x_2$. The output neuron gets the answers of A and B, in that order."
        + table(
            {
                "Neuron": ["A", "B", "Output"],
                "First weight": layers[:, 0],
                "Second weight": layers[:, 1],
                "Bias": layers[:, 2],
            }
        )
        + "Take the four inputs $(x_1, x_2)$ in the order (0, 0), (0, 1), (1, 0), (1, 1).",
        [
            Part(
                "Give the four answers of A.",
                first,
                f"Its sums are {row([NEURON.on(hidden[0], each).total for each in INPUTS])}.",
                wrong_first,
                signs="01",
            ),
            Part(
                "Give the four answers of the output neuron.",
                last,
                f"B answers {bits([pair[1] for pair in signals(NEURON)])}. "
                "So the output's sums are "
                f"{row([NEURON.on(output, each).total for each in signals(NEURON)])}.",
                wrong_last,
                signs="01",
            ),
        ],
    )


LESSON.add("lab-parity", "Cross and decode a neuron", 6, parity.QUESTION.make)
