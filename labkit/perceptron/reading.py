"""Truth tables and data sets, as people type and save them."""

import csv
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import numpy as np

from labkit._csv import separator_of
from labkit._text import read_text
from labkit.ga.arguments import Array, whole_number
from labkit.perceptron.examples import Examples, truth_table

MOST_CHARACTERS = 5_000_000
WORDS = {"true": 1, "t": 1, "yes": 1, "false": 0, "f": 0, "no": 0}
OUTPUT_NAMES = {"y", "f", "out", "output", "target", "label", "class", "result"}
NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?")
DIVIDER = re.compile(r"\|\||-{1,3}>|=>|[|│→⇒=:]")
COLUMN_NAME = re.compile(r"\A\s*[^\W\d]\w*\s*=(?=[\s,01()\[\]]*\Z)")  # as in "f = (0110)"
RULED_LINE = re.compile(r"[-=+|:_─│┼`\s]*")
COMMENT = re.compile(r"(^|\s)#\s.*")  # the space tells it from a spreadsheet's #N/A
TUPLE = re.compile(r"\(([01,]*|[^()\s]*\s[^()]*)\)")  # not (2.5), which may mean -2.5
PLAIN_SIGNS = str.maketrans("−–[]{}", "--    ")


class Line(NamedTuple):
    """A line of text, split into `cells`. The last `outputs` of them stand after a divider."""

    number: int
    cells: list[str]
    outputs: int | None


def read(path: str | Path, outputs: int | None = None) -> Examples:
    """Read examples from a text or CSV file, in any form that `parse` takes."""
    return parse(read_text(path, MOST_CHARACTERS), outputs)


def parse(text: str, outputs: int | None = None) -> Examples:
    """Read a table with one example a line, or a bare column of outputs such as "0110".

    Cells are separated by spaces, tabs, commas, semicolons or bars; bits may be run together
    (`011 0`) or written as true and false. The outputs stand after `|`, `->`, `=` or `:`; with
    no such divider they are the last `outputs` columns, by default one. Headings, ruled lines,
    `# comments` and a truth table's row numbers are allowed. The limit is 5 million characters.

    >>> parse('''a b | xor
    ...          0 1 | 1
    ...          1 1 | 0''')
    a b | xor
    0 1 |   1
    1 1 |   0
    """
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"A table may have at most {MOST_CHARACTERS:,} characters.")
    headings, lines = _headings_and_examples(COLUMN_NAME.sub("", text))
    if all(set(cell) <= {"0", "1"} for line in lines for cell in line.cells):
        lines = [_bit_by_bit(line) for line in lines]
    if len(lines) == 1 and lines[0].outputs is None:
        return truth_table(_rows(lines)[0])
    table = np.array(_rows(lines))
    names = headings if len(headings) == table.shape[1] else []
    if outputs is None:
        outputs = lines[0].outputs or _one_output(names)
    if table.shape[1] == 1:
        return truth_table(table)
    outputs = whole_number("outputs", outputs, 1)
    if outputs >= table.shape[1]:
        raise ValueError(f"{outputs} outputs leave no inputs among {table.shape[1]} columns.")
    start = int(_numbers_its_rows(table[:, :-outputs]))
    try:
        return Examples(table[:, start:-outputs], table[:, -outputs:], names[start:])
    except ValueError as error:
        raise ValueError(f"{error} The last {outputs} column(s) were read as outputs.") from None


def _one_output(names: list[str]) -> int:
    """Take the last column as the output, unless the headings say that it is the first."""
    if names and names[0].lower() in OUTPUT_NAMES and names[-1].lower() not in OUTPUT_NAMES:
        raise ValueError(
            f"The output must be the last column, but the first is called {names[0]!r}. Move it to "
            f"the end or, if {names[-1]!r} really is the output, pass outputs=1."
        )
    return 1


def _headings_and_examples(text: str) -> tuple[list[str], list[Line]]:
    """The last line of words above the table, and the table's own lines."""
    headings: list[str] = []
    lines: list[Line] = []
    for number, typed in enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1):
        typed = TUPLE.sub(r" \1 ", COMMENT.sub("", typed.translate(PLAIN_SIGNS)))
        if RULED_LINE.fullmatch(typed):
            continue
        line = _split(number, typed.strip())
        if lines or not _is_heading(line.cells):
            lines += [line] if line.cells else []
        elif line.cells:
            headings = line.cells
    if not lines:
        raise ValueError(
            "Found no examples. Write one a line, such as `0 1 1 | 0`; "
            "to read a file, use perceptron.read(path)."
        )
    return headings, lines


def _is_heading(cells: list[str]) -> bool:
    """Whether a line is words. One slip in a row of numbers must not make a heading of it."""
    words = sum(_value(cell) is None for cell in cells)
    return not cells or 2 * words >= len(cells) + (_value(cells[0]) is not None)


def _split(number: int, typed: str) -> Line:
    parts = DIVIDER.split(typed.strip("|│"))
    groups = [_cells(part) for part in parts]
    cells = [cell for group in groups for cell in group]
    return Line(number, cells, len(groups[1]) if len(groups) == 2 and all(groups) else None)


def _cells(part: str) -> list[str]:
    """Split at the strongest separator. Beside a semicolon or a tab, a comma is a decimal one."""
    part = part.strip()
    separator = separator_of(part, ";\t,") or " "
    if len(part) > csv.field_size_limit():
        raise ValueError(f"A line may have at most {csv.field_size_limit():,} characters.")
    (row,) = csv.reader([part], delimiter=separator, skipinitialspace=True)
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    while cells and not cells[0]:
        cells.pop(0)
    return cells


def _bit_by_bit(line: Line) -> Line:
    """Give each bit a cell of its own, so that `011 0` reads as `0 1 1 0`."""
    outputs = line.outputs and len("".join(line.cells[-line.outputs :]))
    return Line(line.number, [bit for cell in line.cells for bit in cell or [""]], outputs)


def _value(cell: str) -> float | None:
    plain = cell.lower().replace(",", ".")
    return float(plain) if NUMBER.fullmatch(plain) else WORDS.get(plain)


def _rows(lines: list[Line]) -> list[list[float]]:
    """The numbers in each line."""
    rows: list[list[float]] = []
    for line in lines:
        row = []
        for cell in line.cells:
            if (value := _value(cell)) is None:
                found = f"{cell[:30]!r} is not a number" if cell else "a cell is empty"
                raise ValueError(f"Line {line.number}: {found}.")
            row.append(value)
        if rows and len(row) != len(rows[0]):
            raise ValueError(
                f"Line {line.number} has {len(row)} values, "
                f"but line {lines[0].number} has {len(rows[0])}."
            )
        if line.outputs and line.outputs != (lines[0].outputs or line.outputs):
            raise ValueError(f"Line {line.number} has its divider in a different place.")
        rows.append(row)
    return rows


def _numbers_its_rows(inputs: Array) -> bool:
    """Whether the first column counts 0, 1, 2... or 1, 2, 3... beside columns of bits."""
    first, rest = inputs[:, 0], inputs[:, 1:]
    counts = len(first) > 2 and first[0] in (0, 1) and (np.diff(first) == 1).all()
    return bool(counts and rest.size and np.isin(rest, (0, 1)).all())
