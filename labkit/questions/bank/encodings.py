"""Questions on lesson 7."""

import math

from labkit.questions.faults import Fault, Listing
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers
from labkit.questions.writing import number

LESSON = Lesson(7, "Encodings")


@LESSON.question("Enough bits", minutes=2)
def enough_bits(draws: Draws) -> Problem:
    low, span = draws.integer(-20, 20), draws.integer(3, 40)
    gap = draws.choice([0.5, 0.25, 0.2, 0.1, 0.05, 0.02])
    steps = round(span / gap)
    count, few = steps.bit_length(), draws.integer(3, 5)
    return Problem(
        f"A variable runs from {number(low)} to {number(low + span)}. It is coded in binary, so "
        "that all zeros stand for the low end, all ones for the high end, and the other values "
        "are evenly spaced between them.",
        [
            Part(
                f"How far apart are neighbouring values with {few} bits?",
                span / (2**few - 1),
                f"{2**few} values have {2**few - 1} gaps between them: {span} / {2**few - 1}.",
                [(span / 2**few, "Divide by the number of gaps, not of values.")],
                places=3,
            ),
            Part(
                f"What is the smallest number of bits with which they are at most {gap} apart?",
                count,
                f"That takes {span} / {gap} = {steps} gaps. {count - 1} bits give "
                f"{2 ** (count - 1) - 1}, and {count} bits give {2**count - 1}.",
                [(math.floor(math.log2(steps)), "That many bits give too few gaps. Round up.")],
            ),
        ],
    )


GRAY = Listing(
    "This function should decode a chromosome in Gray code, with the most significant bit first. "
    "Its whole number says how many steps of the size `step` the value lies above `low`. The sign "
    "`^` is exclusive or: 1 if two bits differ, and otherwise 0.",
    """\
def decode(gray, low, step):
    binary = [gray[0]]
    for i in range(1, len(gray)):
        before = binary[i - 1]
        binary.append(before ^ gray[i])
    whole = 0
    for bit in binary:
        whole = 2 * whole + bit
    distance = whole * step
    return low + distance""",
    [
        Fault("[gray[0]]", "[gray[-1]]", "The first binary bit must be the first Gray bit."),
        Fault("len(gray)", "len(gray) - 1", "The last bit is left out."),
        Fault("= binary[i - 1]", "= gray[i - 1]", "That is the rule from binary to Gray code."),
        Fault("before ^ gray", "before * gray", "A product is not an exclusive or."),
        Fault("whole = 0", "whole = 1", "The number gets an extra 1 in front of its bits."),
        Fault("bit in binary", "bit in gray", "The Gray bits are read as plain binary."),
        Fault("2 * whole + bit", "whole + 2 * bit", "All bits are worth the same."),
        Fault("low + distance", "low - distance", "The steps go down from `low`, not up."),
    ],
)


@LESSON.question("Find the fault: Gray code", minutes=4)
def fault_in_decoding(draws: Draws) -> Problem:
    def inputs(draws: Draws) -> list[object]:
        return [integers(draws, 0, 1, 4), draws.integer(5, 30), draws.integer(2, 5)]

    return GRAY.problem(draws, inputs)
