"""A Boolean function of four inputs for every student, given on 12 of its 16 rows."""

import itertools
from collections import defaultdict
from typing import Any

from labkit.grading.authoring import Draws
from labkit.questions.labs.parity import QUESTION

Row = tuple[int, ...]
ALL_ROWS = list(itertools.product((0, 1), repeat=4))
GIVEN = 12
#: The work of training grows with the number of knots, so every variant has the same.
KNOTS = 2


def numbered(number: int) -> dict[str, Any]:
    return personal(Draws(f"parity {number}"))


def personal(draws: Draws) -> dict[str, Any]:
    while True:
        rows, ones = draws.sample(ALL_ROWS, GIVEN), draws.integer(5, 7)
        found = knots(sorted(rows[:ones]), sorted(rows[ones:]))
        if len(found) == KNOTS:
            break
    answer_to = {row: int(row in rows[:ones]) for row in sorted(rows)}
    firing, silent = (" and ".join(map(_text, pair)) for pair in found[0])
    return {
        "rows": [list(row) for row in answer_to],
        "answers": list(answer_to.values()),
        "unseen": [list(row) for row in ALL_ROWS if row not in answer_to],
        "table": _table(answer_to),
        "firing": firing,
        "silent": silent,
    }


def knots(firing: list[Row], silent: list[Row]) -> list[tuple[tuple[Row, Row], tuple[Row, Row]]]:
    """Find pairs of firing rows that add up to the same as a pair of silent rows, as in XOR."""
    silent_pairs = defaultdict(list)
    for pair in itertools.combinations(silent, 2):
        silent_pairs[_total(pair)].append(pair)
    pairs = itertools.combinations(firing, 2)
    return [(pair, other) for pair in pairs for other in silent_pairs[_total(pair)]]


def _total(pair: tuple[Row, Row]) -> Row:
    return tuple(a + b for a, b in zip(*pair, strict=True))


def _text(row: Row) -> str:
    return "".join(map(str, row))


def _table(answer_to: dict[Row, int]) -> str:
    """The truth table in Markdown, its two halves side by side."""
    cells = [f"`{' '.join(_text(row))}` | **{answer_to.get(row, '?')}**" for row in ALL_ROWS]
    heading = "$x_1\\,x_2\\,x_3\\,x_4$ | $y$"
    halves = [(heading, heading), (":-: | :-:",) * 2, *zip(cells[:8], cells[8:], strict=True)]
    return "\n".join(f"| {left} | {right} |" for left, right in halves)


by_hand = QUESTION.numbers
