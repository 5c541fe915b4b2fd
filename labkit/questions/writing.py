"""Put numbers, rows and tables into the Markdown of a question."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

LETTERS = "ABCDEFGHIJKL"


def number(value: Any, places: int = 4) -> str:
    """Write a number with a true minus sign, and with no more decimals than it needs.

    >>> number(-2.50), number(1 / 3), number(-0.00001), number(1200)
    ('−2.5', '0.3333', '0', '1200')
    """
    text = f"{round(float(value), places) + 0.0:.{places}f}"
    return (text.rstrip("0").rstrip(".") if places else text).replace("-", "−")


def row(values: Any, between: str = ", ") -> str:
    """Write numbers one after another."""
    return between.join(map(number, np.ravel(values)))


def point(values: Any) -> str:
    """Write numbers in round brackets, and keep them on one line."""
    return "(" + row(values, ",\N{NO-BREAK SPACE}") + ")"


def added(values: Any) -> str:
    """Write a sum without its result.

    >>> added([3, -2, 0.5])
    '3 − 2 + 0.5'
    """
    return row(values, " + ").replace("+ −", "− ")


def bits(values: Any, segment: int = 0) -> str:
    """Write bits as code, with a space after each segment.

    >>> bits([0, 1, 1, 0], 2)
    '`01 10`'
    """
    text = "".join(map(str, np.ravel(values)))
    step = segment or len(text)
    return "`" + " ".join(text[at : at + step] for at in range(0, len(text), step)) + "`"


def table(rows: Mapping[str, Iterable[Any]]) -> str:
    """Write a table whose rows begin with their names. The first row is the heading."""
    cells = [
        [name, *(item if isinstance(item, str) else number(item) for item in items)]
        for name, items in rows.items()
    ]
    cells.insert(1, [":--", *[":-:"] * (len(cells[0]) - 1)])
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in cells) + "\n\n"


def code(text: str) -> str:
    """Write lines that keep their spaces."""
    return f"\n\n```text\n{text}\n```\n\n"
