"""How much a slide holds. Type never shrinks: what does not fit is left to the speaker's notes.

Text is measured in DejaVu Sans, which is wider than any font that the page asks for before it.
The sizes are in pixels of the slide, and `page` hands them on to `deck.css`.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import ImageFont

WIDTH, HEIGHT = 1180, 580  # under the heading, on a slide of 1280 by 720
LARGE, NORMAL, SMALL = 32, 28, 24  # the smallest is 18 points on a usual slide
BESIDE = 440  # the width of the words beside a picture
STEP = 110  # the least room for words that come a few at a time
LINE, GAP, INDENT = 1.3, 16, 40
COLUMNS = int((WIDTH - 2 * GAP) / (0.61 * SMALL))  # of code
_ITEM = re.compile(r"^(?:[-*]|\d+\.) ", re.M)
_END = re.compile(r"[.?!][*)”\"]*\s+(?=[A-Z*`$(“\d])")


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 100)


def _words(text: str, size: int) -> list[float]:
    """Measure each word of some Markdown, with its space. Stars and backticks leave some slack."""
    plain = re.sub(r"\\(?:text|mathrm|left|right)|[{}^]|<[^<>]*>", "", text)
    plain = re.sub(r"\\[a-zA-Z]+", "M", plain)
    return [_font().getlength(f"{word} ") * size * 0.0103 for word in plain.split()]


def lines(text: str, size: int, width: float) -> int:
    """Count the lines into which a paragraph breaks."""
    count, used = 1, 0.0
    for word in _words(text, size):
        count, used = (
            (count + 1, word) if used and used + word > width + 1 else (count, used + word)
        )
    return count


def items(block: str) -> list[str]:
    """Cut a list into its items, each with its bullet or number. A paragraph is one item."""
    starts = [item.start() for item in _ITEM.finditer(block)] if _ITEM.match(block) else [0]
    return [block[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]


def is_list(block: str) -> bool:
    """Tell a list from a paragraph."""
    return bool(_ITEM.match(block))


def is_paragraph(block: str) -> bool:
    """Tell a paragraph from a list or a formula."""
    return not (is_list(block) or block.startswith("$$"))


@cache
def height(text: str, size: int, width: float = WIDTH) -> float:
    """Measure paragraphs, lists and formulas."""

    def of(part: str) -> float:
        if part.startswith("$$"):
            return formula_height(part)
        count = lines(part, size, width - INDENT * is_list(part))
        return count * size * LINE + GAP + size * 0.6 * len(re.findall(r"\\d?frac", part))

    return sum(of(item) for block in text.split("\n\n") if block.strip() for item in items(block))


def table_height(rows: Sequence[Sequence[str]], width: float = WIDTH) -> float:
    """Measure a table, sharing the width among its columns as a browser does."""
    columns = max(map(len, rows))
    least, most = np.zeros((2, columns))
    for row in rows:
        for column, cell in enumerate(row):
            for line in cell.split("<br>"):
                words = _words(line, SMALL) or [0]
                least[column] = max(least[column], 1.12 * max(words))  # it may be bold
                most[column] = max(most[column], 1.12 * sum(words))
    spare = width - 1.5 * GAP * columns - least.sum()
    if spare < 0:
        return np.inf
    widths = (least + (most - least) * min(1, spare / max((most - least).sum(), 1))) / 1.11

    def lines_of(cell: str, width: float) -> int:
        return sum(lines(line, SMALL, width) for line in cell.split("<br>"))

    return GAP + sum(max(map(lines_of, row, widths)) * SMALL * LINE + 5 for row in rows)


def code_height(code: str) -> float:
    """Measure code, or what it printed. A long line wraps."""
    count = sum(1 + max(len(line) - 1, 0) // (COLUMNS - 4) for line in code.split("\n"))
    return count * SMALL * LINE + 2 * GAP


def halves(code: str) -> list[str]:
    """Cut long code in two, at an empty line if it can. Give nothing if that is not enough."""
    rows = code.split("\n")
    middle = len(rows) // 2
    for cut in sorted(range(1, len(rows)), key=lambda n: (bool(rows[n].strip()), abs(n - middle))):
        parts = ["\n".join(rows[:cut]), "\n".join(rows[cut:]).strip("\n")]
        if max(map(code_height, parts)) <= HEIGHT:
            return parts
    return []


def formula_height(formula: str) -> float:
    """Measure a formula on a line of its own. One that is too wide fits nowhere."""
    rows = formula.split("\\\\")
    signs = (
        re.sub(r"\\[a-zA-Z]+|[\W_]", "", row) + "".join(re.findall("[-+=]", row)) for row in rows
    )
    if any(len(row) * 0.6 * LARGE > WIDTH for row in signs):
        return np.inf
    return GAP + len(rows) * (120 if re.search(r"\\(d?frac|sum|prod|binom)", formula) else 70)


def sentences(paragraph: str) -> list[str]:
    """Cut a paragraph into sentences, but never inside bold type, code, a formula or brackets.

    >>> sentences("It is 2.8. Why? **Look. Here.** (See $x. Y$.)")
    ['It is 2.8.', 'Why?', '**Look. Here.**', '(See $x. Y$.)']
    """
    found, start = [], 0
    for end in _END.finditer(paragraph):
        part = paragraph[start : end.end()].strip()
        prose = re.sub("`[^`]*`", "", part)
        is_open = any(prose.count(sign) % 2 for sign in ("**", "`", "$"))
        is_short = re.search(r"(^\d+|\b(e\.g|i\.e|al))\.$", part)
        if not (is_open or is_short or prose.count("(") > prose.count(")")):
            found.append(part)
            start = end.end()
    return [*found, paragraph[start:].strip()]


@cache
def in_steps(text: str, size: int, room: float, width: float = WIDTH) -> tuple[str, ...]:
    """Cut a text into parts that each fit in the height `room`, if possible between paragraphs."""
    steps: list[str] = []
    for item in (item for block in text.split("\n\n") if block for item in items(block)):
        parts = [item] if height(item, size, width) <= room else sentences(item)
        for number, part in enumerate(parts):
            joined = (" " if number else "\n\n").join([*steps[-1:], part])
            if steps and (number or len(parts) == 1) and height(joined, size, width) <= room:
                steps[-1] = joined
            else:
                steps.append(part)
    return tuple(steps)
