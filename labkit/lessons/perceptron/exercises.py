"""Exercises and the quiz of the lesson on perceptrons."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from labkit import ga, perceptron
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, require, right, typed_numbers, wrong
from labkit.grading.authoring import Student, as_numbers, show


def _why_not_alarm(door: int, window: int, key: int) -> str:
    """Say which weight is at fault, given the first row of the table that goes wrong."""
    opened = " and ".join(["the door"] * door + ["the window"] * window)
    if not opened:
        return (
            f"With everything shut, {'the key' if key else 'the bias alone'} must not set it off."
        )
    if key:
        return f"The key's weight is not negative enough: it must cancel {opened}."
    return f"The weight of {opened} is too small to lift the bias above 0."


@exercise(mistake=[1, 1, -1, 0.5])
def alarm(answer: Any) -> str:
    """Set one neuron to fire when the door or the window is open, unless the key is in."""
    weights = typed_numbers(answer, (4,), "The neuron has three weights and a bias.")
    table = perceptron.truth_table(lambda door, window, key: (door or window) and not key, 3)
    fired = perceptron.Network(3, 1).predict(weights, table.inputs)
    for inputs, wanted, got in zip(table.inputs.astype(int), table.outputs, fired, strict=True):
        total = inputs @ weights[:3] + weights[3]
        hint = (
            f"For this door, window and key your sum is {total:g}. It fires only above 0. "
            + _why_not_alarm(*inputs)
        )
        require(got == wanted, hint, given=inputs, expected=int(wanted[0]), got=int(got[0]))
    return "One large negative weight can cancel all the others."


def _why_not_parity(weights: np.ndarray, n: int) -> str:
    """Say which layer is at fault, in a network that sets out to count as the lesson's does."""
    hidden, output = weights[: -n - 1].reshape(n, n + 1), weights[-n - 1 :]
    if (weights[: n * n] == 1).all() and (weights[n * n : n * n + n] < 0).all() and n > 1:
        return "Each neuron's bias comes right after its own weights, and not after all of them."
    if (hidden[:, :-1] != 1).any():
        return ""
    needed = np.floor(-hidden[:, -1]).clip(-1) + 1  # the switches that each one fires from
    if sorted(needed) != list(range(1, n + 1)):
        return (
            f"Your hidden neurons fire from {show(needed.astype(int))} switches on, but they "
            "should fire from 1, 2, 3 and so on. Look at their biases: a sum fires only above 0."
        )
    right = "The hidden layer is right."
    if abs(np.sign(output[:-1]).sum()) == n > 1:
        return f"{right} But the output weights all have one sign. `-1 ** k` is not `(-1) ** k`."
    return f"{right} The output neuron's sum must be above 0 for an odd count, and only then."


@exercise(mistake=lambda n: [1] * n * n + [-k - 0.5 for k in range(n)] + [1] * n + [-0.5])
def counting_network(student: Student, answer: Any) -> str:
    """Write down the weights that compute parity on any number of inputs."""
    for n in 3, 2, 1, 4, 5, 6, 7:  # the lesson's own network first, to compare with
        call, network = student.call(answer, n), perceptron.Network(n, n, 1)
        weights, wanted = as_numbers(call.value), f"{network.weight_count} numbers"
        if isinstance(call.value, list) and any(isinstance(item, list) for item in call.value):
            hint = "Give one flat list, not a list of lists. `+` joins lists."
            raise call.mistake("nested", hint, wanted)
        if weights is None or weights.shape != (network.weight_count,):
            hint = f"Each of the {n + 1} neurons needs {n} weights, and then a bias."
            raise call.mistake("wrong-shape", hint, wanted)
        table = perceptron.parity(n)
        missed = np.flatnonzero(network.predict(weights, table.inputs) != table.outputs)
        if missed.size:
            inputs, parity = table.inputs[missed[0]].astype(int), int(table.outputs[missed[0], 0])
            hint = (
                f"Do the forward pass for the input {show(inputs)}. One way is to let as many "
                "hidden neurons fire as there are switches on, with output weights 1, −1, 1, …"
            )
            hint = _why_not_parity(weights, n) or hint
            if missed.size == len(table.inputs):
                hint = "Every answer is the opposite. The lamp is lit by an odd number of switches."
            got = f"{1 - parity}, with the weights {show(weights)}"
            raise call.mistake("wrong-value", hint, f"the output {parity} for {show(inputs)}", got)
    return "So n hidden neurons are always enough for parity on n inputs."


@exercise(mistake="0 01001 011")
def written_in_bits(answer: Any) -> str:
    """Write -9.375 with a sign bit, five integer bits and three fraction bits."""
    text = "".join("".join(map(str, np.ravel(answer))).replace(".", "").split())
    is_bits = len(text) == 9 and set(text) <= {"0", "1"}
    require(is_bits, "Write nine bits in quotes: 1 + 5 + 3, with the leading zeros.", got=answer)
    (value,) = ga.FixedPoint(1, 5, 3).decode(text)
    if value == 9.375:
        hint = "The size is right. Which sign bit means minus?"
    elif int(text, 2) == 2**9 - 9.375 * 8:
        hint = "That is two's complement. Here the first bit is only a sign: write 9.375 after it."
    elif int(abs(value)) == 9:
        hint = "The 9 is right. The last three bits are worth 1/2, 1/4 and 1/8."
    else:
        hint = "After the sign, the bits are worth 16, 8, 4, 2 and 1."
    require(value == -9.375, hint, given=text, expected=-9.375, got=value)
    return "9.375 is 8 + 1 + 1/4 + 1/8."


class _Stalled(Worked):
    inputs = "before, now"
    hint = "Compare the size of the move with 30% of `before`. As a share, 30% is 0.3."

    @step
    def move(self) -> Any:
        return abs(self.now - self.before)

    @step
    def share(self) -> Any:
        return 0.3

    @step
    def base(self) -> Any:
        return self.before

    @step
    def limit(self) -> Any:
        return self.share * self.base

    @step
    def result(self) -> Any:
        return self.move < self.limit

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        # A yes or no says little, so many cases lie close to the two limits.
        factors = 0.2, 0.5, 0.65, 0.69, 0.71, 0.75, 0.8, 0.98, 1, 1.1, 1.29, 1.31, 1.34, 1.4, 1.5, 2
        for before, factor in product((0.5, 2, 4.0, 6.4), factors):
            if before * factor <= 8:
                yield before, round(before * factor, 3)
        yield from [(5, 6.5), (5, 3.5)]  # exactly 30%, with no rounding error

    def mistakes(self) -> Iterator[Known]:
        yield mistake("no-abs", "A fall is a move too: use `abs`.", move=lambda c: c.now - c.before)
        yield mistake("no-abs", "A rise is a move too: use `abs`.", move=lambda c: c.before - c.now)
        yield mistake("fixed-limit", "The limit is 30% of `before`, not 0.3.", base=1)
        hint = "Take 30% of the earlier value, not of the later one."
        yield mistake("of-now", hint, base=lambda c: c.now)
        hint = "Take 30% of the earlier value alone, and not of the mean of the two."
        yield mistake("of-mean", hint, base=lambda c: (c.before + c.now) / 2)
        hint = "Take 30% of the earlier value, even if the later one is larger."
        yield mistake("of-larger", hint, base=lambda c: max(c.before, c.now))
        hint = "Take 30% of `before`, and not of the best possible fitness."
        yield mistake("of-best", hint, base=8)
        hint = "A move of exactly 30% is not less than 30%."
        yield mistake("at-most", hint, result=lambda c: c.move <= c.limit)
        hint = "That says whether it has moved. Stalled means a small change."
        yield mistake("opposite", hint, result=lambda c: c.move >= c.limit)
        hint = "That says whether it has moved. Stalled means a small change."
        yield mistake("opposite", hint, result=lambda c: c.move > c.limit)
        hint = "Your limit is so high that every move is a stall. As a share, 30% is 0.3."
        yield mistake("percent", hint, limit=30)
        hint = "Compare the move, and not the new mean itself, with 30% of `before`."
        yield mistake("limit-on-now", hint, move=lambda c: c.now)
        hint = "A small fall is a stall too. Use `abs`."
        yield mistake("abs-outside", hint, move=lambda c: c.move if c.now >= c.before else np.inf)
        yield mistake("three-percent", "That is 3%. As a share, 30% is 0.3.", share=0.03)
        hint = "Your limit is 70% of `before`. The move must be less than 30% of it."
        yield mistake("seventy-percent", hint, share=0.7)
        hint = "That is the size of the move. Compare it with 0.3, to get True or False."
        yield mistake("the-change", hint, result=lambda c: c.move / c.base)


@exercise(mistake=lambda before, now: now - before < 0.3 * before)
def stalled(student: Student, answer: Any) -> str:
    """Decide whether mean fitness has moved by less than 30% of its earlier value."""
    _Stalled().check(student, answer)
    return "From a mean of 6.2 up, even a perfect 8 would be a rise of less than 30%."


quiz = Quiz(
    Question(
        "Why can no single neuron compute XOR?",
        wrong("Its weights are limited to ±32.", "Larger weights draw the same lines."),
        right(
            "No straight line has 01 and 10 on one side, and 00 and 11 on the other.",
            "A neuron makes one straight cut, and the two diagonals of the square cross.",
        ),
        wrong("The search gets stuck.", "There is nothing to find: no weights work."),
    ),
    Question(
        "You add 0.000001 to one weight of a random step network. What happens to its fitness?",
        right(
            "Almost certainly nothing.",
            "Fitness changes only when a plane passes a corner, so there is no slope to follow.",
        ),
        wrong("It changes by a tiny amount.", "It counts right answers: it cannot move a little."),
        wrong("It rises or falls by 1.", "That needs a sum within 0.000001 of zero: very rare."),
    ),
    Question(
        "How many weights has a 4-3-1 network, biases included?",
        wrong("15", "That counts the wires. Each of the four neurons also has a bias."),
        wrong("23", "The inputs are not neurons, so they have no biases."),
        right("19", "Three neurons with 4 + 1 each, and one with 3 + 1."),
    ),
    Question(
        'With `ga.BitFlip(0.1, per="segment")`, how many bits flip in a 3-3-1 child, on average?',
        wrong("0.1", 'That is per="chromosome": one child in ten has a bit flipped.'),
        right("1.6", "Each of the 16 weights has one bit flipped with chance 0.1."),
        wrong("33.6", "That is a rate of 0.1 for each of the 336 bits."),
    ),
    Question(
        "How can a hill climber make progress on a landscape of level stairs?",
        wrong("It follows the gradient.", "On a level stair the gradient is zero."),
        right(
            "It keeps changes that are no worse.",
            "So it walks about the stair at random, until a change takes it up the next step.",
        ),
        wrong("It cannot.", "On parity it was quicker than the GA."),
    ),
    Question(
        "Mean fitness collapses during a burst. What does that mean?",
        wrong("The fitness function has a bug.", "With 16 flips a child, most really are worse."),
        wrong("Selection has been switched off.", "Selection goes on; mutation is stronger."),
        right(
            "The population is being scattered, as intended.",
            "It leaves a local optimum, in the hope of climbing somewhere better afterwards.",
        ),
    ),
)
