"""By hand in the lab `parity`: one child, its weights, and its neuron's sums."""

from typing import Any

import numpy as np

from labkit.catalogue import CutAndSwap, FixedPointDecoder, Neuron
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import added, bits, code, row

CROSSOVER = CutAndSwap(children=1, hints={"cut-moved": "A head of 2 bits ends after the second."})
DECODER = FixedPointDecoder(hints={"point-misplaced": "The last two bits are worth ½ and ¼."})
NEURON = Neuron(activation="none")
INPUTS = [[0, 1], [1, 0], [1, 1]]
_BEFORE_THE_STEP = "Those are the neuron's answers. Give its sums, before the step."


def draw(draws: Draws) -> Numbers:
    """Two parents of three six-bit weights, and a cut for each segment."""
    mother, father = ([draws.integer(0, 1) for _ in range(18)] for _ in range(2))
    return {
        "mother": mother,
        "father": father,
        "mother_bits": bits(mother, 6).strip("`"),
        "father_bits": bits(father, 6).strip("`"),
        "cuts": draws.sample(range(1, 6), 3),
    }


def _segments(chromosome: Any) -> list[list[int]]:
    return np.reshape(chromosome, (3, 6)).tolist()


def _child(own: Any, crossover: CutAndSwap = CROSSOVER) -> list[list[int]]:
    return list(map(crossover.right, _segments(own.mother), _segments(own.father), own.cuts))


def telling(own: Any) -> bool:
    """Every segment of the child is new, no weight is 0, and there are both signs."""
    child, parents = _child(own), (_segments(own.mother), _segments(own.father))
    new = all(segment not in pair for segment, *pair in zip(child, *parents, strict=True))
    return new and {np.sign(DECODER.right(segment, 2)) for segment in child} == {-1, 1}


def pose(own: Any) -> Problem:
    """Cross, decode, and add up."""
    child, wrong_child = catalogued(
        CROSSOVER, "parents-swapped cut-moved", lambda it: np.ravel(_child(own, it))
    )
    weights, wrong_weights = catalogued(
        DECODER,
        "sign-reversed sign-ignored point-misplaced",
        lambda it: [float(it.right(segment, 2)) for segment in _segments(child)],
    )
    sums, wrong_sums = catalogued(
        NEURON, "no-bias", lambda it: [float(it.on(weights, each).total) for each in INPUTS]
    )
    terms = (added(np.array(weights)[np.flatnonzero([*each, 1])]) for each in INPUTS)
    return Problem(
        "A neuron has two inputs. Its chromosome holds their two weights, and then the bias. Each "
        "is a segment of six bits: a sign bit, in which 1 means minus, three integer bits, and two "
        "fraction bits." + code(f"mother   {own.mother_bits}\nfather   {own.father_bits}"),
        [
            Part(
                "In each segment, the child has a head from the mother and the rest from the "
                f"father. The three heads have {row(own.cuts)} bits. Give the child's 18 bits.",
                child,
                f"Each segment starts afresh with the mother: {bits(child, 6)}.",
                wrong_child,
                signs="01",
            ),
            Part(
                "Give the child's two weights and its bias.",
                weights,
                "After the sign, the bits are worth 4, 2, 1, ½ and ¼.",
                wrong_weights,
            ),
            Part(
                "Give its neuron's sum, bias included, for the inputs (0, 1), (1, 0) and (1, 1).",
                sums,
                f"{'; '.join(terms)}.",
                [*wrong_sums, (np.greater(sums, 0).astype(int), _BEFORE_THE_STEP, "step-taken")],
            ),
        ],
    )


QUESTION = LabQuestion(
    draw,
    pose,
    {
        "child": "In each segment, take the mother's bits up to the cut, and then the father's.",
        "weights": "Write under each bit of the child what it is worth.",
        "sums": "Add each input times its weight, and then the bias, which is the last weight.",
    },
    telling,
)
