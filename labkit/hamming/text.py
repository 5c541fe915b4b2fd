"""Glyphs as people type them: grids of 0 1, +1 -1 or #., and tables saved as CSV."""

import re
import unicodedata
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

MAX_CHARACTERS = 50_000_000
SYMBOLS = {"#": 1, "+": 1, "1": 1, "0": 0, ".": -1, "-": -1}
LOOK_ALIKES = str.maketrans("−–—‐·", "----.", "\ufeff\u200b\"'“”‘’[]`")
CELL = re.compile(r"[^\s,;|]+")
GAP = re.compile(r"[,;] *[,;] *[^\s,;]")
RUN = re.compile(r"[#.]+|[01]+|[+-]+")  # pixels typed with nothing between them
NAME = re.compile(r"([^:]*):(.*)|(?!true|false|nan|inf)([^\W\d][^,;\t]*)[,;\t](.*)", re.I)


@dataclass
class Block:
    """Neighbouring lines of pixels, with the name that stands before them."""

    name: str | None
    line: int
    rows: list[list[int]] = field(default_factory=list)


def parse(text: str) -> list[Block]:
    """Split text into blocks of pixel rows, at blank lines and at names."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")
    text = unicodedata.normalize("NFKC", text).translate(LOOK_ALIKES)
    blocks = [Block(None, 1)]
    for number, line in enumerate(text.splitlines(), start=1):
        name, row = _read_line(line.strip(), number)
        if name is not None or (not row and blocks[-1].rows):
            blocks.append(Block(name, number))
        if row:
            _add_row(blocks[-1], row, number)
    if not any(block.rows for block in blocks):
        raise ValueError(f"No pixels found in {text.strip()!r:.40}. Use 0 1, +1 -1 or #. for them.")
    return [block for block in blocks if block.rows]


def stack(blocks: list[Block]) -> NDArray[np.int8]:
    """Pile up blocks of one size, with one block along the first axis."""
    if _is_table_with_gaps(blocks):
        blocks = [Block(None, blocks[0].line, [row for block in blocks for row in block.rows])]
    sizes = [f"{len(block.rows)} × {len(block.rows[0])}" for block in blocks]
    for block, size in zip(blocks, sizes, strict=True):
        if size != sizes[0]:
            raise ValueError(
                f"The glyph at line {block.line} has {size} pixels, but the first has {sizes[0]}. "
                "Leave blank lines between glyphs and none inside them."
            )
    return np.array([block.rows for block in blocks], dtype=np.int8)


def _is_table_with_gaps(blocks: list[Block]) -> bool:
    """Long lines in uneven, nameless groups are a pattern each, with stray blank lines."""
    heights = {len(block.rows) for block in blocks}
    widths = {len(block.rows[0]) for block in blocks}
    uneven = len(heights) > 1 and len(widths) == 1
    return uneven and min(widths) > 2 * max(heights) and not any(b.name for b in blocks[1:])


def _add_row(block: Block, row: list[int], number: int) -> None:
    if not block.rows:
        block.line = number
    elif len(row) != len(block.rows[0]):
        raise ValueError(
            f"Line {number} has {len(row)} pixels, but line {block.line} has {len(block.rows[0])}."
        )
    block.rows.append(row)


def _read_line(line: str, number: int) -> tuple[str | None, list[int]]:
    """Return the name that a line gives, if any, and its pixels, if any."""
    name = None
    if named := NAME.fullmatch(line):  # "A: 1 0" or "A,1,0"
        name, line = (part.strip() for part in named.groups() if part is not None)
    if ";" in line or "\t" in line:  # such spreadsheets may write 1.0 as 1,0
        line = re.sub(r"(?<=\d),(?=0+(?:[eE;\s]|$))", ".", line)
    cells = CELL.findall(line)
    meanings = {cell: _read_cell(cell) for cell in set(cells)}
    strange = [cell for cell in cells if not meanings[cell]]
    if not strange:
        if GAP.search(line):
            raise ValueError(f"Line {number} has an empty cell. Write 0 or -1 for paper.")
        return name, [pixel for cell in cells for pixel in meanings[cell]]
    if _is_heading(line, cells, strange):
        return name or line.strip("#,; "), []
    raise ValueError(
        f"Line {number}: cannot read {strange[0]!r:.40} as pixels. Use 0 1, +1 -1 or #. for them; "
        "a name ends with a colon."
    )


def _read_cell(cell: str) -> list[int]:
    """Return the pixels that a cell stands for, or nothing when it is something else."""
    if RUN.fullmatch(cell):
        return [SYMBOLS[symbol] for symbol in cell]
    try:
        value = float({"true": "1", "false": "0"}.get(cell.lower(), cell))
    except ValueError:
        return []
    return [int(value)] if value in (-1, 0, 1) else []


def _is_heading(line: str, cells: list[str], strange: list[str]) -> bool:
    """Tell a title or a row of column names from a row of pixels with a slip in it."""
    words = [cell for cell in strange if any(map(str.isalpha, cell)) and not _is_number(cell)]
    drawn = re.search(r"#|\.\.|^[01oO]{2,}$", re.sub(r"^#+ ", "", line))
    return bool(words) and not drawn and 2 * len(strange) >= len(cells)


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+.\d]+e[-+]?\d+|nan|-?inf", cell, re.IGNORECASE) is not None
