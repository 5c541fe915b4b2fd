"""What the checker lends in place of a function that is not right yet.

These hand the work to labkit, which a student's own answer may not do.
"""

import functools
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit import ga, perceptron

_network = functools.cache(perceptron.Network)
_fixed_point = functools.cache(ga.FixedPoint)
_segments = functools.cache(lambda length, width: ga.Bits(length, segment=width))


def _in_form_of(argument: Any, result: np.ndarray) -> Any:
    return result.tolist() if isinstance(argument, list) else result


def neuron(weights: Any, inputs: Any) -> int:
    return _network(len(inputs), 1).predict(weights, inputs).item()


def forward(weights: Any, inputs: Any, hidden: int) -> int:
    return _network(len(inputs), hidden, 1).predict(weights, inputs).item()


def count_right(weights: Any, rows: Any, answers: Any, hidden: int) -> int:
    outputs = _network(len(rows[0]), hidden, 1).predict(weights, rows)
    return len(rows) - int(np.count_nonzero(outputs[:, 0] - answers))


def decode_weight(bits: Any, fraction_bits: int) -> float:
    return decode_weights(np.array(bits), len(bits), fraction_bits).item()


def decode_weights(chromosome: Any, width: int, fraction_bits: int) -> Any:
    coding = _fixed_point(len(chromosome) // width, width - 1 - fraction_bits, fraction_bits)
    return _in_form_of(chromosome, coding.decode(chromosome))


def cross_segments(mother: Any, father: Any, width: int, rng: Generator) -> Any:
    children = ga.OnePoint(1, per="segment")(mother, father, rng, _segments(len(mother), width))
    return _in_form_of(mother, children)


def mutate_segments(chromosome: Any, width: int, rate: float, rng: Generator) -> Any:
    mutant = ga.BitFlip(rate, per="segment")(chromosome, rng, _segments(len(chromosome), width))
    return _in_form_of(chromosome, mutant)
