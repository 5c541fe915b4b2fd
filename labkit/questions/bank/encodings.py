"""Questions on lesson 7."""

import numpy as np

from labkit.catalogue import BitsNeeded
from labkit.questions.catalogued import catalogued
from labkit.questions.faults import Fault, Listing
from labkit.questions.labs.encodings import DECODER, ENCODER, QUESTION, TO_GRAY
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import bits, number

LESSON = Lesson(7, "Encodings")
BITS_NEEDED = BitsNeeded(hints={"too-few-bits": "With so few bits the values are too far apart."})


@LESSON.question("Enough bits", minutes=2)
def enough_bits(draws: Draws) -> Problem:
    low, span = draws.integer(-20, 20), draws.integer(3, 40)
    gap = draws.choice([0.5, 0.25, 0.2, 0.1, 0.05, 0.02])
    steps = round(span / gap)
    count, wrong = catalogued(
        BITS_NEEDED, "too-few-bits", lambda it: it.right(low, low + span, gap)
    )
    few = draws.integer(3, 5)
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
                wrong,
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


@LESSON.question("There and back", minutes=4)
def decode_and_encode(draws: Draws) -> Problem:
    low, span = draws.integer(-9, 9), draws.integer(3, 12)
    high, chromosome, x = (
        low + span,
        integers(draws, 0, 1, 5),
        low + draws.integer(5, 10 * span - 5) / 10,
    )
    steps = (x - low) / span * 31
    need(abs(steps % 1 - 0.5) > 0.1)
    value, wrong_value = catalogued(
        DECODER,
        "divides-by-2^n reversed-bits low-ignored",
        lambda it: it.right(chromosome, low, high),
    )
    nearest, wrong_bits = catalogued(
        ENCODER, "truncated reversed-bits", lambda it: it.right(x, low, high, 5)
    )
    need(list(nearest) != chromosome)  # Or the first part would print the second's answer.
    return Problem(
        f"A variable runs from {number(low)} to {number(high)}. It is coded in five bits of plain "
        "binary, the most significant first. `00000` stands for the low end, `11111` for the "
        "high end, and the other values are evenly spaced between them.",
        [
            Part(
                f"Which value does {bits(chromosome)} stand for?",
                value,
                f"{number(low)} + {number(DECODER.on(chromosome).number)} × {span} / 31.",
                wrong_value,
                places=3,
            ),
            Part(
                f"Which chromosome comes nearest to {number(x)}?",
                nearest,
                f"It lies {number(x - low)} / {span} × 31 = {steps:.2f} steps above the low end. "
                f"Write {round(steps)} in binary.",
                wrong_bits,
                signs="01",
            ),
        ],
    )


@LESSON.question("A Hamming cliff", minutes=3)
def hamming_cliff(draws: Draws) -> Problem:
    height = draws.integer(2, 5)
    above = (2 * draws.integer(0, 2 ** (9 - height) - 1) + 1) * 2 ** (height - 1)
    lower, upper = (ENCODER.right(each, 0, 511, 9) for each in (above - 1, above))
    gray, wrong = catalogued(TO_GRAY, "unchanged wrong-neighbour", lambda it: it.right(lower))
    return Problem(
        f"In nine bits of plain binary, {above - 1} is {bits(lower)}.",
        [
            Part(
                f"How many bits must flip to turn it into {above}, in plain binary?",
                np.not_equal(lower, upper).sum(),
                f"{above} is {bits(upper)}. In Gray code, one flip would do.",
                [(1, "That is so in Gray code. In plain binary, a carry changes more bits.")],
            ),
            Part(
                f"Write {above - 1} in Gray code.",
                gray,
                "Keep the first bit. Then write 1 wherever a binary bit differs from the one to "
                "its left.",
                wrong,
                signs="01",
            ),
        ],
    )


LESSON.add("lab-encodings", "Two variables in Gray code", 7, QUESTION.make)
