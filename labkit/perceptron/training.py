"""Training: the fitness of a row of weights, and the settings to evolve it with."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga._engine.memory import require_memory
from labkit.ga.arguments import Array, one_of
from labkit.perceptron.examples import Examples
from labkit.perceptron.network import Network
from labkit.perceptron.reading import parse


def _right(right: Array, wrong: Array) -> Array:
    return right


def _squared(right: Array, wrong: Array) -> Array:
    return right**2


def _inverse(right: Array, wrong: Array) -> Array:
    return 1 / (1 + wrong)


#: Ways to turn the numbers of right and wrong answers into a fitness. All rank networks alike,
#: so a tournament cannot tell them apart; roulette can.
FITNESS: dict[str, Callable[[Array, Array], Array]] = {
    "right": _right,
    "squared": _squared,
    "inverse": _inverse,
}
SUMS_AT_ONCE = 2**17  # a larger population is scored in parts, which stay in the processor's cache
WHOLE_IN_FLOAT32 = 2**24  # every whole number up to this is held exactly


class Problem:
    """A network to be taught `examples`. Call it on rows of weights to get their fitness.

    `hidden` is the size of the hidden layer, a list of sizes, or 0 for none. `fitness` is "right"
    (the number of right answers), "squared" (its square) or "inverse", 1 / (1 + wrong answers).
    Each output of each example is one answer. `target` is the fitness with all of them right.

    >>> from labkit import perceptron
    >>> problem = Problem(perceptron.parity(2), hidden=0)
    >>> problem([[1, 1, -0.5], [0, 0, 0]]).tolist(), problem.target
    ([3.0, 2.0], 4.0)
    """

    def __init__(
        self, examples: Examples | str, hidden: int | Sequence[int] = 3, fitness: str = "right"
    ) -> None:
        if isinstance(examples, str):
            examples = parse(examples)
        if not isinstance(examples, Examples):
            raise TypeError(
                "Give the examples as perceptron.parity(3), perceptron.truth_table(outputs) or "
                f"perceptron.Examples(inputs, outputs); got {type(examples).__name__}."
            )
        one_of("fitness", fitness, FITNESS)
        layers = [] if np.array_equal(hidden, 0) else np.ravel(hidden).tolist()
        self.examples = examples
        self.network = Network(examples.inputs.shape[1], *layers, examples.outputs.shape[1])
        sums = len(examples) * max(self.network.sizes[1:])
        require_memory(24 * sums + 64 * self.network.weight_count, "number of neurons")
        self._at_once = max(16, SUMS_AT_ONCE // sums)
        self._wanted = examples.outputs.T[..., None] == 1
        self._count_type = np.min_scalar_type(self._wanted.size)
        right = np.arange(examples.outputs.size + 1.0)
        self._fitness = FITNESS[fitness](right, right[::-1])  # for each number of right answers
        self.target = float(self._fitness[-1])

    def __call__(self, weights: Any) -> Array:
        """The fitness of one row of weights, or of each of several."""
        rows = self.network.checked(weights)
        return self.score(rows.reshape(-1, rows.shape[-1])).reshape(rows.shape[:-1])[()]

    def score(self, weights: Array, exact: bool = False) -> Array:
        """The same, for a 2-D array that is known to be valid. For `exact`, see `Network.fire`."""
        right = np.empty(len(weights), self._count_type)
        for start in range(0, len(weights), self._at_once):
            part = slice(start, start + self._at_once)
            answers = self.network.fire(weights[part], self.examples.inputs, exact)[-1]
            (answers == self._wanted).view(np.uint8).sum(axis=(0, 1), out=right[part])
        return self._fitness.take(right)

    def sums_are_exact(self, encoding: ga.Encoding) -> bool:
        """Whether 32-bit floats hold every sum that `encoding`'s weights can make.

        With whole inputs, a sum of fixed-point weights is a whole number of their smallest steps.
        """
        inputs = self.examples.inputs
        if type(encoding) is not ga.FixedPoint or (inputs % 1).any():
            return False
        terms = 1 + max([np.abs(inputs).sum(axis=1).max(), *self.network.sizes[1:-1]])
        return bool(terms * encoding.largest / encoding.precision <= WHOLE_IN_FLOAT32)


def train(
    examples: Examples | str,
    hidden: int | Sequence[int] = 3,
    *,
    fitness: str = "right",
    encoding: ga.Encoding | None = None,
    runs: int = 20,
    **settings: Any,
) -> ga.Results:
    """Evolve weights until every answer is right, in `runs` independent runs.

    `examples`, `hidden` and `fitness` are as in `Problem`; the other arguments are those of
    `ga.evolve`. The defaults are the paper's choice: `ga.FixedPoint` weights, 100 individuals,
    at most 1,000 generations, tournaments of two, one-point crossover and 10% mutation in each
    weight separately, and bursts. Weights lie between -32 and 32, which suits inputs near 0..1.

    A run's `best` is its row of weights, in the order that `Network` describes.

    >>> from labkit import perceptron
    >>> [run.solved for run in train(perceptron.parity(2), hidden=2, runs=3, seed=1)]
    [True, True, True]
    """
    problem = Problem(examples, hidden, fitness)
    count = problem.network.weight_count
    encoding = ga.FixedPoint(count) if encoding is None else encoding
    if not isinstance(encoding, ga.Encoding) or encoding.decode(encoding.bounds[0]).size != count:
        raise ValueError(
            f"{problem.network} needs an encoding of {count} numbers, such as "
            f"ga.FixedPoint({count}); got {encoding!r}."
        )
    defaults: dict[str, Any] = {"target": problem.target, "elite": 0}
    if settings.get("max_evaluations") is None:
        defaults["generations"] = 1000
    if isinstance(encoding, ga.Bits):
        defaults["crossover"] = ga.OnePoint(per="segment")
        defaults["mutation"] = ga.Bursts(ga.BitFlip(0.1, per="segment"))
    score = partial(problem.score, exact=problem.sums_are_exact(encoding))
    return ga.evolve_many(score, encoding, runs=runs, **(defaults | settings))
