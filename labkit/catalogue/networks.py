"""Small neural networks: a neuron, a forward pass, and the layers of the Hamming network."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.costs import terms_left_out
from labkit.catalogue.definition import Known, mistake, step
from labkit.catalogue.exact import Exact, has_ties
from labkit.grading.authoring import Student

#: Each activation, with the words for it.
_ACTIVATIONS: dict[str, tuple[str, Any]] = {
    "step": ("a step", lambda sums: 1 * (sums > 0)),
    "tanh": ("tanh", np.tanh),
    "sigmoid": ("a sigmoid", lambda sums: 1 / (1 + np.exp(-sums))),
    "relu": ("a ReLU", lambda sums: np.maximum(sums, 0)),
    "sign": ("the sign function", np.sign),
    "none": ("the plain sum", lambda sums: sums),
}
_ZERO = "A neuron fires only above 0. A sum of exactly 0 is not enough."
_BIAS = "The bias is missing. It is the last of a neuron's weights, and has no input of its own."
_ORDER = "The weights go neuron by neuron, hidden layer first, with each neuron's bias last."


def _weights(student: Student, count: int) -> list[float]:
    """Small halves, so that sums of exactly 0 are common and free of rounding errors."""
    return (student.rng.integers(-4, 5, count) / 2).tolist()


def _inputs(student: Student, count: int, activation: str) -> list[float]:
    if activation == "step":
        return student.rng.integers(0, 2, count).tolist()
    return (student.rng.integers(-12, 13, count) / 8).tolist()


def _other_activations(right: str, whose: str, *steps: str) -> Iterator[Known]:
    for name, (words, _) in _ACTIVATIONS.items():
        if name != right:
            hint = f"{whose} {words}; the task asks for {_ACTIVATIONS[right][0]}."
            label = "no-step" if name == "none" and right == "step" else "wrong-activation"
            yield Known(label, hint, dict.fromkeys(steps, name), words)


class Neuron(Exact):
    """One weight for each input, and then the bias. A step fires, as 1, only above 0."""

    title = "a neuron"
    inputs = "weights, signals"
    settings = Exact.settings | {"activation": "step"}
    hint = "Work this one out by hand: each input times its weight, the bias, then the activation."
    special_hint = f"It goes wrong only where the sum is exactly 0. {_ZERO}"

    @step
    def terms(self) -> np.ndarray:
        """Each input times its weight."""
        return np.multiply(self.weights[:-1], self.signals)

    @step
    def bias(self) -> float:
        """The last weight."""
        return self.weights[-1]

    @step
    def total(self) -> float:
        """The neuron's sum."""
        return self.terms.sum() + self.bias

    @step
    def result(self) -> float:
        """Its answer."""
        return _ACTIVATIONS[self.activation][1](self.total)

    @step
    def special(self) -> bool:
        """A step is met right on its edge."""
        return self.activation == "step" and self.total == 0

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try sums at 0, and just beside it."""
        for count in (1, 2, 3, 4, 5, 12) * 20:
            yield _weights(student, count + 1), _inputs(student, count, self.activation)
        yield from (([1, 1, bias], [1, x]) for bias in (-1, -2, -0.9375, -1.0625) for x in (0, 1))
        yield from (([3, -2, bias], [0, 0]) for bias in (-1, 0, 1, 2**-10))

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong sums and the wrong activations."""
        yield mistake("no-bias", _BIAS, bias=0)
        hint = "The bias counts with the wrong sign. Add it to the sum."
        yield mistake("bias-subtracted", hint, bias=lambda c: -c.bias)
        yield mistake(
            "bias-first", "The bias comes last.", weights=lambda c: np.roll(c.weights, -1)
        )
        hint = "The bias is added for every input. Add it once."
        yield mistake("bias-in-each-term", hint, bias=lambda c: c.bias * len(c.signals))
        hint = "The bias is multiplied by the last input. It has no input of its own."
        yield mistake("bias-has-input", hint, bias=lambda c: c.bias * c.signals[-1])
        hint = "The weights are only added up. Multiply each by its input."
        yield mistake("inputs-ignored", hint, signals=1)
        hint = "Weights and inputs are added. Multiply each pair."
        yield mistake("terms-added", hint, terms=lambda c: np.add(c.weights[:-1], c.signals))
        yield from terms_left_out("input")
        yield from _other_activations(self.activation, "Your neuron answers with", "activation")
        if self.activation == "step":
            rule = "A neuron answers 1 if its sum is above 0, and 0 if it is not."
            yield mistake("fires-at-zero", _ZERO, total=lambda c: c.total + 1e-4)
            for by in 0.4999, 0.5, 0.9999, 1:
                hint = f"It fires only from a sum of about {by:.1g}. {rule}"
                yield mistake("wrong-threshold", hint, total=lambda c, by=by: c.total - by)
            hint = f"It fires on negative sums too. {rule}"
            yield mistake("sign-lost", hint, total=lambda c: abs(c.total))
            yield mistake("answers-minus-one", rule, result=lambda c: 2 * c.result - 1)


class ForwardPass(Exact):
    """A layer of `hidden` neurons, and then one output neuron or a list of `outputs`.

    The weights are one flat row: neuron by neuron, hidden layer first, each bias last. Without
    `hidden` among the parameters or settings, the function works it out from the weights.
    `activation` and `output` are each "step", "tanh", "sigmoid", "relu", "sign" or "none".
    """

    title = "the forward pass"
    inputs = "weights, signals, hidden"
    settings = Exact.settings | {
        "hidden": None,
        "outputs": None,
        "activation": "step",
        "output": "step",
        "width": None,
    }
    hint = "Split these weights by hand, neuron by neuron, and follow the inputs through."
    special_hint = f"It goes wrong only where some neuron's sum is exactly 0. {_ZERO}"

    @step
    def count(self) -> int:
        """The number of hidden neurons."""
        outputs = self.outputs or 1
        return self.hidden or (len(self.weights) - outputs) // (len(self.signals) + 1 + outputs)

    @step
    def stride(self) -> int:
        """How far apart two hidden neurons start."""
        return len(self.signals) + 1

    @step
    def first(self) -> np.ndarray:
        """The hidden layer's weights, a row for each neuron."""
        places = np.c_[: self.count] * self.stride + np.arange(len(self.signals) + 1)
        return np.take(self.weights, places)

    @step
    def start(self) -> int:
        """Where the output layer's weights start."""
        return self.count * (len(self.signals) + 1)

    @step
    def second(self) -> np.ndarray:
        """The output layer's weights."""
        size = (self.outputs or 1) * (self.count + 1)
        return np.reshape(self.weights[self.start :][:size], (-1, self.count + 1))

    @step
    def hidden_sums(self) -> np.ndarray:
        """The sum of each hidden neuron."""
        return self.first @ [*self.signals, 1]

    @step
    def bias_late(self) -> bool:
        """Whether the bias is added only after the activation."""
        return False

    def _activated(self, activation: str, sums: np.ndarray, layer: np.ndarray) -> np.ndarray:
        late = layer[:, -1] if self.bias_late else 0
        return _ACTIVATIONS[activation][1](sums - late) + late

    @step
    def answers(self) -> np.ndarray:
        """What the hidden neurons pass on."""
        return self._activated(self.activation, self.hidden_sums, self.first)

    @step
    def output_sums(self) -> np.ndarray:
        """The sum of each output neuron."""
        return self.second @ [*self.answers, 1]

    @step
    def result(self) -> Any:
        """The network's answer."""
        answers = self._activated(self.output, self.output_sums, self.second)
        return answers if self.outputs else answers[0]

    @step
    def special(self) -> bool:
        """A step is met right on its edge."""
        layers = (self.activation, self.hidden_sums), (self.output, self.output_sums)
        return any(kind == "step" and 0 in sums for kind, sums in layers)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try many shapes, unless `hidden` or the `width` of the input is fixed."""
        shapes = [(2, 2), (3, 3), (4, 4), (2, 1), (1, 2), (2, 3), (4, 1), (4, 2), (1, 7), (4, 9)]
        for width, hidden in shapes * (32 if self.output == "step" else 4):
            width, hidden = self.width or width, self.hidden or hidden
            count = hidden * (width + 1) + (self.outputs or 1) * (hidden + 1)
            yield _weights(student, count), _inputs(student, width, self.activation), hidden

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong ways to split the weights, and the wrong activations."""
        hint = "A hidden neuron takes up one weight for each input, and one more for its bias."
        yield mistake("wrong-stride", hint, stride=lambda c: c.stride - 1)
        yield mistake("wrong-stride", hint, stride=1)
        yield mistake("wrong-stride", hint, stride=lambda c: c.count + 1)
        yield mistake("same-neuron", "Each hidden neuron has weights of its own.", stride=0)
        for words, first in (
            (
                "The hidden weights are read input by input.",
                lambda c: c.first.reshape(-1, c.count).T,
            ),
            ("The hidden answers reach the output in reverse order.", lambda c: c.first[::-1]),
            ("Each hidden bias is read first.", lambda c: np.roll(c.first, -1, axis=1)),
            ("The hidden biases are read after all the hidden weights.", _biases_last("first")),
        ):
            yield mistake("weight-order", f"{words} {_ORDER}", first=first)
        hint = f"Each layer's biases are read after all of its weights. {_ORDER}"
        yield mistake(
            "weight-order", hint, first=_biases_last("first"), second=_biases_last("second")
        )
        yield mistake(
            "weight-order",
            f"Each layer's weights are read input by input. {_ORDER}",
            first=lambda c: c.first.reshape(-1, c.count).T,
            second=lambda c: c.second.reshape(c.count + 1, -1).T,
        )
        hint = "The bias is added to the neuron's answer. Add it to the sum, before the activation."
        yield mistake("bias-after-activation", hint, bias_late=True)
        hint = f"The output layer is read first. {_ORDER}"
        yield mistake("weight-order", hint, weights=lambda c: np.roll(c.weights, -c.second.size))
        hint = f"The output's bias is read first. {_ORDER}"
        yield mistake("weight-order", hint, second=lambda c: np.roll(c.second, -1, axis=1))
        hint = "The output gets the wrong weights. They start where the last hidden neuron's end."
        for start in (
            0,
            lambda c: c.start - c.count,
            lambda c: c.start - c.stride,
            lambda c: c.start - 1,
        ):
            yield mistake("wrong-output-weights", hint, start=start)
        if not self.outputs:
            hint = "The output has a weight for each hidden neuron, and not one for each input."
            yield mistake("wrong-output-weights", hint, second=_as_long_as_a_hidden_neuron)
        hint = "The inputs of the output are the answers of the hidden layer."
        for skipping in (
            {"answers": lambda c: [*c.signals, *[0] * c.count][: c.count]},
            # A neuron that counts by its inputs takes the bias for a weight too.
            {"output_sums": lambda c: c.second[:, : len(c.signals)] @ c.signals + c.second[:, -1]},
        ):
            yield mistake("hidden-layer-skipped", hint, **skipping)
        hint = "Those are the hidden neurons' answers. Pass them on to the output."
        yield mistake("hidden-returned", hint, result=lambda c: c.answers)
        hidden = {"hidden_sums": lambda c: c.hidden_sums - c.first[:, -1]}
        output = {"output_sums": lambda c: c.output_sums - c.second[:, -1]}
        yield mistake("no-bias", f"The hidden neurons: {_BIAS}", **hidden)
        yield mistake("no-bias", f"The output: {_BIAS}", **output)
        yield mistake("no-bias", _BIAS, first=_no_bias("first"), second=_no_bias("second"))
        yield from _other_activations(
            self.activation, "Your hidden neurons answer with", "activation"
        )
        yield from _other_activations(self.output, "Your output answers with", "output")
        if self.activation == self.output:
            yield from _other_activations(
                self.output, "Your neurons answer with", "activation", "output"
            )
        if self.activation == self.output == "step":
            yield mistake(
                "fires-at-zero",
                _ZERO,
                answers=lambda c: 1 * (c.hidden_sums >= 0),
                result=lambda c: int(c.given(answers=1 * (c.hidden_sums >= 0)).output_sums[0] >= 0),
            )
            hint = f"The hidden neurons: {_ZERO}"
            yield mistake("fires-at-zero", hint, hidden_sums=lambda c: c.hidden_sums + 0.1)
            hint = f"The output neuron: {_ZERO}"
            yield mistake("fires-at-zero", hint, output_sums=lambda c: c.output_sums + 0.1)


def _as_long_as_a_hidden_neuron(case: ForwardPass) -> np.ndarray:
    row = case.weights[case.start :][: case.stride]
    return np.array([[*[*row, *[0] * case.count][: case.count], row[-1]]])


def _no_bias(layer: str) -> Any:
    return lambda case: np.pad(getattr(case, layer)[:, :-1], ((0, 0), (0, 1)))


def _biases_last(layer: str) -> Any:
    def misread(case: ForwardPass) -> np.ndarray:
        rows = getattr(case, layer)
        weights, biases = np.split(rows.ravel(), [-len(rows)])
        return np.c_[weights.reshape(len(rows), -1), biases]

    return misread


class CountRight(Exact):
    """The number of `rows` to which a network of step neurons gives the right answer."""

    title = "the number of right answers"
    inputs = "weights, rows, answers, hidden"
    hint = "Put each row through the network, and compare the result with that row's answer."

    @step
    def said(self) -> np.ndarray:
        """The network's answer to each row."""
        first, second = np.split(np.asarray(self.weights, float), [-self.hidden - 1])
        first = first.reshape(self.hidden, -1)
        fired = np.array(self.rows) @ first[:, :-1].T + first[:, -1] > 0
        return 1 * (fired @ second[:-1] + second[-1] > 0)

    @step
    def terms(self) -> np.ndarray:
        """1 for each right answer."""
        return 1 * (self.said == self.answers)

    @step
    def result(self) -> float:
        """Their number."""
        return self.terms.sum()

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try tables and networks of many sizes."""
        for width, hidden in [(1, 1), (2, 2), (2, 3), (3, 2), (4, 4), (4, 1)] * 7:
            table = student.rng.integers(
                0, 2, (student.rng.choice([1, 3, 4, 7, 12, 16]), width + 1)
            )
            weights = _weights(student, hidden * (width + 2) + 1)
            yield weights, table[:, 1:].tolist(), table[:, 0].tolist(), hidden

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong things to count."""
        yield mistake("counts-errors", "Those are the wrong answers.", terms=lambda c: 1 - c.terms)
        hint = "That is how often the network fires. A 0 is right too, where the table says 0."
        yield mistake("answers-ignored", hint, answers=1)
        hint = "Only the rows with the answer 1 are counted. A right 0 counts too."
        yield mistake("only-ones", hint, terms=lambda c: c.terms * c.said)
        hint = "The count stops at the first wrong answer. Go through every row."
        yield mistake("stops-early", hint, terms=lambda c: c.terms.cumprod())
        yield mistake(
            "share", "Return a count, not a share.", result=lambda c: c.result / len(c.rows)
        )
        hint = "Return a count, not a percentage."
        yield mistake("share", hint, result=lambda c: 100 * c.result / len(c.rows))
        hint = "That says whether all are right. Count them."
        yield mistake("all-or-nothing", hint, result=lambda c: c.terms.all())
        yield mistake(
            "found-by-value",
            "Equal rows get mixed up, as when `.index` finds the first one. Go by position.",
            answers=lambda c: [c.answers[c.rows.index(row)] for row in c.rows],
        )
        yield from terms_left_out("row")


_CLIPPED = "Values are cut off at n/2. Scores reach n, so no ceiling may be lower than that."


class MatchScores(Exact):
    """The first layer of the Hamming network: in how many pixels `x` matches each pattern."""

    title = "the scores of the first layer"
    inputs = "weights, bias, x"
    hint = "Each neuron adds up its weights times the input, and then its bias."

    @step
    def sums(self) -> np.ndarray:
        """Each neuron's weights times the input."""
        return np.inner(self.weights, self.x)

    @step
    def result(self) -> np.ndarray:
        """The scores."""
        return self.sums + self.bias

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try a stored pattern, its negative and a stranger."""
        for shape in [(1, 1), (1, 2), (2, 1), (2, 3), (3, 2), (3, 3), (4, 9), (8, 35)] * 5:
            patterns = student.rng.choice([-1, 1], shape)
            for x in student.rng.choice([-1, 1], shape[1]), patterns[0], -patterns[0]:
                yield patterns / 2, shape[1] / 2, x

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong sums and the wrong biases."""
        missing = "The bias is missing: without it a score is not the number of matching pixels."
        yield mistake("no-bias", missing, bias=0)
        yield mistake("no-bias", missing, result=lambda c: c.sums.clip(0))
        yield mistake(
            "bias-subtracted", "The bias is added, not taken away.", bias=lambda c: -c.bias
        )
        hint = "The bias is added for every pixel. Add it once."
        yield mistake("bias-in-each-term", hint, bias=lambda c: c.bias * len(c.x))
        yield mistake("clipped-at-half", _CLIPPED, result=lambda c: c.result.clip(max=len(c.x) / 2))
        hint = "The sum loses its fraction before the bias is added, as with `int`. Keep the half."
        yield mistake("truncated", hint, sums=lambda c: np.trunc(c.sums))
        yield mistake("halved-twice", "Do not halve again.", sums=lambda c: c.sums / 2)
        hint = "The products are never added up. Each neuron gives one number."
        yield mistake("not-summed", hint, sums=lambda c: np.multiply(c.weights, c.x))
        hint = "Each neuron's sum carries on from the one before. Start it afresh."
        yield mistake("total-carried-over", hint, sums=lambda c: c.sums.cumsum())
        yield mistake("total-carried-over", hint, result=lambda c: c.result.cumsum())
        hint = "The sum has lost its sign, so a negative of a pattern scores as the pattern does."
        yield mistake("sign-lost", hint, sums=lambda c: abs(c.sums))
        yield mistake("distances", "Count matches, not misses.", sums=lambda c: -c.sums)
        hint = "That is the winner. Return every neuron's score."
        yield mistake("winner-only", hint, result=lambda c: c.result.argmax())
        hint = "That is the best score. Return every neuron's score."
        yield mistake("winner-only", hint, result=lambda c: c.result.max())


def contests(student: Student) -> list[tuple[np.ndarray, float, int]]:
    """Make scores with a sole leader, as `int` and as `float`, each with an ε and a pixel count."""
    made: list[tuple[np.ndarray, float, int]] = []
    for kind in [float, int] * 3:
        for m, n in (2, 4), (2, 6), (3, 8), (4, 9), (5, 12), (8, 35):
            best = student.rng.integers(n // 2 + 1, n + 1)
            scores = student.rng.permutation([best, *student.rng.integers(0, best, m - 1)])
            made.append((scores.astype(kind), round(student.rng.uniform(0.4, 1) / m, 2), n))
    return made


class MaxnetStep(Exact):
    """All at once, each neuron loses ε times the sum of the others, and stops at 0."""

    title = "a step of MAXNET"
    inputs = "outputs, epsilon, n"
    settings = Exact.settings | {"n": np.inf}
    hint = "Each neuron loses ε times the sum of the others, and then passes through the ramp."

    @step
    def rivals(self) -> np.ndarray:
        """For each neuron, a row that says who inhibits it."""
        return 1 - np.eye(len(self.outputs))

    @step
    def inhibition(self) -> np.ndarray:
        """What each neuron loses."""
        return self.epsilon * (self.rivals @ self.outputs)

    @step
    def sums(self) -> np.ndarray:
        """What is left."""
        return self.outputs - self.inhibition

    @step
    def result(self) -> np.ndarray:
        """The new outputs."""
        return self.sums.clip(0)

    @step
    def special(self) -> bool:
        """Two neurons are equal, or there is only one."""
        return has_ties(self.outputs) or len(self.outputs) == 1

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try contests, and ties and silent neurons."""
        yield from contests(student)
        for outputs in [4.0], [0.0, 0.0], [3.0, 3.0], [0.0, 4.0], [2.5, 0.25, 0.0], [3, 1, 3, 1]:
            yield np.array(outputs), 0.25, 4

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong inhibitions and the wrong ramps."""
        hint = "Each neuron inhibits itself too. Only the others belong in its sum."
        yield mistake("self-inhibition", hint, rivals=lambda c: c.rivals**0)
        hint = "Neurons with equal outputs push each other too. Pick the others by position."
        yield mistake("skips-equals", hint, rivals=lambda c: np.c_[c.outputs] != c.outputs)
        hint = "Take the sum of the others, not their mean."
        yield mistake("mean-of-others", hint, rivals=lambda c: c.rivals / max(1, len(c.rivals) - 1))
        yield mistake(
            "strongest-rival",
            "Only the strongest rival inhibits. Take the sum of all the others.",
            inhibition=lambda c: c.epsilon * (c.rivals * c.outputs).max(axis=1),
        )
        yield mistake(
            "brackets-missing",
            "Only the sum of all is multiplied by ε, and the neuron's own output is not. Check your"
            " brackets.",
            inhibition=lambda c: c.epsilon * sum(c.outputs) - np.array(c.outputs),
        )
        shared = (
            "Later neurons see the new outputs of earlier ones, as when one array is both read and"
            " written. All neurons must read the old outputs."
        )
        yield mistake("shared-array", shared, sums=lambda c: _one_by_one(c, 0))
        yield mistake("shared-array", shared, sums=lambda c: _one_by_one(c, -np.inf))
        hint = "The outputs come back as they were: nobody is inhibited."
        yield mistake("zero-epsilon", hint, epsilon=0)
        hint = "ε is always 1/m. Use the `{epsilon}` that is passed in."
        yield mistake("epsilon-ignored", hint, epsilon=lambda c: 1 / len(c.outputs))
        added = "The others' outputs are added. They must be taken away."
        yield mistake("excitation", added, inhibition=lambda c: -c.inhibition)
        yield mistake("no-ramp", "No output may fall below 0.", result=lambda c: c.sums)
        hint = "A negative value turns positive. The ramp makes it 0."
        yield mistake("ramp-as-abs", hint, result=lambda c: abs(c.sums))
        hint = (
            "The fractions are cut off. An array made from whole numbers holds only whole numbers:"
            " make it with `dtype=float`."
        )
        yield mistake("rounded", hint, result=lambda c: c.result // 1)
        yield mistake("integer-array", hint, result=lambda c: c.result.astype(type(c.outputs[0])))
        if "n" in self.parameters:
            yield mistake(
                "excitation", added, result=lambda c: (c.outputs + c.inhibition).clip(0, c.n)
            )
            yield mistake("clipped-at-half", _CLIPPED, result=lambda c: c.result.clip(0, c.n / 2))
            yield mistake("clipped-at-half", _CLIPPED, result=lambda c: c.result.clip(0, c.n // 2))
            tops: dict[str, Any] = {
                "1": lambda c: 1,
                "the number of neurons": lambda c: len(c.sums),
            }
            tops["n - 1"] = lambda c: c.n - 1
            for words, top in tops.items():
                hint = f"Values are cut off at {words}. Scores reach n, the number of pixels."
                yield mistake(
                    "ceiling-too-low", hint, result=lambda c, at=top: c.result.clip(0, at(c))
                )


def _one_by_one(case: MaxnetStep, floor: float) -> np.ndarray:
    outputs = np.array(case.outputs, dtype=float)
    for at in range(len(outputs)):
        outputs[at] = max(case.given(outputs=outputs).sums[at], floor)
    return outputs
