"""Checks of the forward pass and of the decoding of weights."""

import functools
import itertools
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from labkit import ga, perceptron
from labkit.grading.authoring import Mistake, Student, Wrong, expect_values

_network = functools.cache(perceptron.Network)
_fixed_point = functools.cache(ga.FixedPoint)

_ZERO = "A neuron fires only above 0. A sum of exactly 0 is not enough."
_BIAS = "The bias is missing. It is the last of a neuron's weights, and has no input of its own."


def _weights(student: Student, count: int) -> list[float]:
    """Small halves, so that sums of exactly 0 are common and free of rounding errors."""
    return (student.rng.integers(-4, 5, count) / 2).tolist()


def _bits(student: Student, *shape: int) -> list:
    return student.rng.integers(0, 2, shape).tolist()


def _fires(weights: list[float], inputs: list[int]) -> int:
    return _network(len(inputs), 1).predict(weights, inputs).item()


def outputs(weights: ArrayLike, rows: list[list[int]], hidden: int) -> np.ndarray:
    return _network(len(rows[0]), hidden, 1).predict(weights, rows)[:, 0]


def wrong_rows(weights: ArrayLike, rows: list, answers: list[int], hidden: int) -> np.ndarray:
    return np.flatnonzero(outputs(weights, rows, hidden) - answers)


def check_neuron(student: Student) -> None:
    cases = [(_weights(student, n + 1), _bits(student, n)) for n in (2, 3, 4, 5) * 20]
    cases += [([1, 1, bias], [1, x]) for bias in (-1, -1.5, -2) for x in (0, 1)]

    def with_bias(change: Callable[[float], float]) -> Callable[..., int]:
        return lambda weights, inputs: _fires([*weights[:-1], change(weights[-1])], inputs)

    step = "A neuron answers 1 if its sum is above 0, and 0 if it is not."
    wrong = [
        Wrong("fires-at-zero", with_bias(lambda bias: bias + 0.1), _ZERO),
        Wrong("no-bias", with_bias(lambda bias: 0), _BIAS),
        Wrong("bias-subtracted", with_bias(lambda bias: -bias), "The bias is added to the sum."),
        Wrong("bias-first", lambda w, x: _fires(np.roll(w, -1), x), "The bias comes last."),
        Wrong("no-step", lambda w, x: np.dot(w, [*x, 1]), f"That is the sum. {step}"),
        Wrong("answers-minus-one", lambda w, x: 2 * _fires(w, x) - 1, step),
    ]
    hint = "Work this one out by hand: each input times its weight, the bias, then the step."
    expect_values(student, "neuron", cases, _fires, hint, wrong)


def _output(weights: ArrayLike, inputs: list[int], hidden: int) -> int:
    return outputs(weights, [inputs], hidden).item()


def _layers(weights: list[float], inputs: list[int], hidden: int) -> list[np.ndarray]:
    return _network(len(inputs), hidden, 1).layers(weights)


def _forward_mistakes() -> list[Wrong]:
    def rewired(table: Callable[[list[float], int, int], ArrayLike]) -> Callable[..., int]:
        """Behave as if the hidden layer's table were read like this from the flat weights."""
        return lambda w, x, h: _output(np.append(table(w, len(x), h), w[-h - 1 :]), x, h)

    def windows(stride: Callable[[int], int]) -> Callable[..., int]:
        return rewired(lambda w, n, h: np.take(w, np.c_[:h] * stride(n) + np.arange(n + 1)))

    def unstepped(w: list[float], x: list[int], h: int) -> int:
        first, last = _layers(w, x, h)
        return _fires(last[0], first @ [*x, 1])

    def at_zero(w: list[float], x: list[int], h: int) -> int:
        raised = [layer + 0.1 * np.eye(layer.shape[1])[-1] for layer in _layers(w, x, h)]
        return _output(np.append(*raised), x, h)

    stride = "A hidden neuron takes up one weight for each input, and one more for its bias."
    order = "The weights go neuron by neuron, hidden layer first, with each neuron's bias last."
    return [
        Wrong("wrong-stride", windows(lambda n: n), stride),
        Wrong("wrong-stride", windows(lambda n: 1), stride),
        Wrong("same-neuron", windows(lambda n: 0), "Each hidden neuron has weights of its own."),
        Wrong("weight-order", rewired(lambda w, n, h: np.reshape(w[: -h - 1], (-1, h)).T), order),
        Wrong(
            "hidden-layer-skipped",
            lambda w, x, h: _fires(w[-h - 1 :], x),
            "The inputs of the output neuron are the answers of the hidden layer.",
        ),
        Wrong(
            "no-step", unstepped, "Hidden neurons pass on their answers, 0 or 1, not their sums."
        ),
        Wrong(
            "no-bias", lambda w, x, h: _output([*w[:-1], 0], x, h), f"The output neuron: {_BIAS}"
        ),
        Wrong("fires-at-zero", at_zero, _ZERO),
    ]


def check_forward(student: Student) -> None:
    def cases(*shapes: tuple[int, int]) -> list[tuple]:
        return [
            (_weights(student, _network(n, hidden, 1).weight_count), _bits(student, n), hidden)
            for n, hidden in shapes
        ]

    hint = "Split these weights by hand, neuron by neuron, and follow the inputs through."
    square = cases(*[(2, 2), (3, 3), (4, 4)] * 70)
    expect_values(student, "forward", square, _output, hint, _forward_mistakes())
    student.earned(0.6)
    hint = "Here the numbers of inputs and of hidden neurons differ. Have you mixed the two up?"
    oblong = cases(*[(2, 1), (2, 3), (4, 2), (3, 5)] * 20)
    try:
        expect_values(student, "forward", oblong, _output, hint)
    except Mistake as found:
        if found.label not in ("wrong-value", "crash"):
            raise
        raise Mistake("sizes-mixed-up", hint, found.call, found.expected, found.got) from None


def check_count_right(student: Student) -> None:
    cases = []
    for inputs, hidden in [(1, 1), (2, 2), (2, 3), (3, 2)] * 8:
        rows = student.rng.permutation(perceptron.all_inputs(inputs)).tolist()[:7]
        weights = _weights(student, _network(inputs, hidden, 1).weight_count)
        cases.append((weights, rows, _bits(student, len(rows)), hidden))

    def among(part: slice) -> Callable[..., int]:
        def right(weights: list, rows: list, answers: list, hidden: int) -> int:
            missed = wrong_rows(weights, rows[part], answers[part], hidden)
            return len(rows[part]) - len(missed)

        return right

    right, every = among(slice(None)), "Every row counts, from the first to the last."
    wrong = [
        Wrong(
            "counts-errors", lambda *case: len(wrong_rows(*case)), "Those are the wrong answers."
        ),
        Wrong("share", lambda *case: right(*case) / len(case[1]), "Return a count, not a share."),
        Wrong(
            "answers-ignored",
            lambda weights, rows, _, hidden: outputs(weights, rows, hidden).sum(),
            "That is how often the network fires. A 0 is right too, where the table says 0.",
        ),
        Wrong("rows-skipped", among(slice(1)), f"{every} Is your `return` inside the loop?"),
        Wrong("rows-skipped", among(slice(-1)), every),
        Wrong("rows-skipped", among(slice(1, None)), every),
    ]
    hint = "Put each row through `forward`, and compare the result with that row's answer."
    expect_values(student, "count_right", cases, right, hint, wrong)


def _decoded(chromosome: ArrayLike, width: int, fraction_bits: int) -> np.ndarray:
    coding = _fixed_point(np.size(chromosome) // width, width - 1 - fraction_bits, fraction_bits)
    return coding.decode(np.ravel(chromosome))


def _weight(bits: list[int], fraction_bits: int) -> float:
    return _decoded(bits, len(bits), fraction_bits).item()


def check_decode_weight(student: Student) -> None:
    cases = [(list(bits), 1) for bits in itertools.product((0, 1), repeat=3)]
    cases += [(_bits(student, n), point) for n, point in [(4, 2), (6, 2), (8, 4), (21, 15)] * 8]
    sign = "The first bit is only the sign: 0 for plus and 1 for minus. The rest give the size."
    wrong = [
        Wrong("sign-reversed", lambda b, f: -_weight(b, f), sign),
        Wrong("sign-ignored", lambda b, f: abs(_weight(b, f)), sign),
        Wrong("sign-in-size", lambda b, f: _weight([0, *b], f), sign),
        Wrong("sign-in-size", lambda b, f: _weight([b[0], *b], f), sign),
        Wrong(
            "divides-by-2^n-1",
            lambda b, f: _weight(b, 0) / (2**f - 1),
            "Unlike in lesson 7, there is no range to stretch over. The point moves by halves.",
        ),
        Wrong(
            "point-misplaced",
            lambda b, f: _weight(b, 0),
            "The last `fraction_bits` bits are worth ½, ¼ and so on, not whole numbers.",
        ),
        *(
            Wrong(
                "point-misplaced",
                lambda b, f, factor=factor: factor * _weight(b, f),
                "The point is one place out. The first fraction bit is worth ½.",
            )
            for factor in (2, 0.5)
        ),
        Wrong(
            "fraction-lost",
            lambda b, f: int(_weight(b, f)),
            "The fraction has gone. `//` and `int` both throw it away.",
        ),
        Wrong(
            "reversed-bits",
            lambda b, f: _weight([b[0], *b[:0:-1]], f),
            "After the sign, the leftmost bit is worth the most.",
        ),
    ]
    hint = "Write under each bit what it is worth, and add up. Use the `fraction_bits` given."
    expect_values(student, "decode_weight", cases, _weight, hint, wrong)


def check_decode_weights(student: Student) -> None:
    shapes = [(2, 3, 1), (3, 4, 1), (4, 6, 2), (25, 8, 4), (3, 21, 15)] * 3
    cases = [(_bits(student, count * width), width, point) for count, width, point in shapes]
    cut = "Cut the chromosome into stretches of `width` bits, each starting where the last ended."

    def overlapping(bits: list[int], width: int, point: int) -> np.ndarray:
        return _decoded(np.take(bits, np.c_[: len(bits) // width] + np.arange(width)), width, point)

    wrong = [
        Wrong("wrong-segment", overlapping, cut),
        Wrong("wrong-segment", lambda b, w, f: _decoded(np.reshape(b, (w, -1)).T, w, f), cut),
        Wrong(
            "last-weight-lost", lambda *case: _decoded(*case)[:-1], "The last weight is missing."
        ),
    ]
    expect_values(student, "decode_weights", cases, _decoded, cut, wrong)
