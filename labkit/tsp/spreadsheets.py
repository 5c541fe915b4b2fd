"""Towns in a CSV file, one a line, as people type and save them."""

import csv
import io
import re
from typing import NamedTuple

import numpy as np

from labkit._csv import separator_of
from labkit.tsp.towns import Towns, require_count

AXES = {
    "plane": ({"x", "easting"}, {"y", "northing"}),
    "earth": ({"lat", "latitude"}, {"lon", "long", "lng", "longitude"}),
}
NAMES = ("name", "town", "city", "place", "label", "id")
FILLERS = re.compile(r"\(.*?\)|\[.*?\]|coord(inate)?|position|deg(rees)?|[\W_]")
NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.I)
DOUBTFUL = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
# A space before three digits marks thousands. So does a comma or a point, if the other follows.
THOUSANDS = re.compile(r"(?<=\d)(\s(?=\d{3}\b)|,(?=\d{3}(,\d{3})*\.)|\.(?=\d{3}(\.\d{3})*,))")
SUMS = re.compile(r"(grand |sub)?(totals?|sum|mean|average)\W*", re.I)
COMMENT = re.compile(r"(?m)^[ \t]*(#+( |$)|```).*")  # the space tells it from a town's #7 or #N/A
GLOBE = re.compile(r"\b(lat|lon|lng|latitudes?|longitudes?)\b|широт|довгот|долгот", re.I)
# What would change a coordinate's meaning, in its heading or in a column beside it.
SIDES = re.compile(r"[°\W]*([nsew]|north|south|east|west|пн|пд|сх|зх)\W*", re.I)
NOT_DEGREES = re.compile(r"\b(s|w|south|west|rad(ians)?|min(utes)?|sec(onds)?|dms)\b", re.I)
HOW = "Head the columns x and y, or latitude and longitude."


class Row(NamedTuple):
    """The cells of one line of the file."""

    line: int
    cells: list[str]


def parse(text: str) -> Towns:
    """The towns in a table. Titles above it, empty rows and `# comments` are passed over."""
    separator = separator_of(COMMENT.sub("", text))
    uncommented = _rows(re.sub(r"(?m)^# +", "", text), separator)
    head = next(filter(None, map(_as_headings, uncommented)), None)
    rows = _rows(COMMENT.sub("", text), separator)
    if head is None:
        if word := GLOBE.search(text):
            raise ValueError(
                f"The file speaks of {word[0]!r}, but no column has that heading. {HOW}"
            )
        rows = _without_title(rows)
        head = Row(rows[0].line, _implied_headings(rows))
    else:
        rows = [row for row in rows if row.line > head.line and row.cells != head.cells]
    headings = [_plain(cell) for cell in head.cells]
    require_count(len(rows))
    metric, columns = _axes(head) or ("", [])
    for row in rows:
        if len(row.cells) > len(headings) or len(row.cells) <= max(columns):
            raise ValueError(
                f"Line {row.line} has {len(row.cells)} cell(s), but the table has "
                f"{len(headings)} columns: {' | '.join(row.cells)[:80]}"
            )
        if any(map(SUMS.fullmatch, row.cells)):
            raise ValueError(f"Line {row.line} looks like a total, not a town. Delete it.")
    if metric == "earth":
        _require_signed_degrees(head, rows, columns)
    cells = [(row.line, row.cells[column]) for row in rows for column in columns]
    points = np.reshape(_numbers(cells, separator, metric), (-1, 2))
    return Towns(points, metric, names=_names(rows, headings, columns))


def _rows(text: str, separator: str | None) -> list[Row]:
    """The lines that hold something, without empty cells at their ends."""
    reader = csv.reader(io.StringIO(text), delimiter=separator or " ", skipinitialspace=True)
    rows = []
    try:
        for typed in reader:
            cells = [cell.strip() for cell in typed]
            while cells and not cells[-1]:
                cells.pop()
            rows += [Row(reader.line_num, cells)] * bool(cells)
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} is not CSV: {error}.") from None
    return rows


def _as_headings(row: Row) -> Row | None:
    """The row, if it heads the columns. NumPy writes `# x y`, whatever separates the numbers."""
    head = Row(row.line, re.split(r"[\s,;]+", row.cells[0]) if len(row.cells) == 1 else row.cells)
    return head if _axes(head) else None


def _plain(heading: str) -> str:
    return FILLERS.sub("", heading.lower())


def _axes(row: Row) -> tuple[str, list[int]] | None:
    """If this row is the headings: the metric that they call for, and its two columns."""
    words = [_plain(cell) for cell in row.cells]
    found = {
        metric: [[place for place, word in enumerate(words) if word in axis] for axis in axes]
        for metric, axes in AXES.items()
    }
    usable = [(metric, [*x, *y]) for metric, (x, y) in found.items() if x and y]
    if usable and (len(usable) > 1 or len(usable[0][1]) > 2 or "z" in words):
        raise ValueError(f"Line {row.line} heads more than two columns of coordinates. Keep two.")
    return next(iter(usable), None)


def _require_signed_degrees(head: Row, rows: list[Row], columns: list[int]) -> None:
    """A hemisphere, or minutes, kept apart from the number would put the town somewhere else."""
    for column, heading in enumerate(head.cells):
        cells = [cell for row in rows for cell in row.cells[column : column + 1] if cell]
        are_sides = cells and _plain(heading) not in NAMES and all(map(SIDES.fullmatch, cells))
        beside = {column, column - 1, column - 2} & set(columns)
        if are_sides or (beside and NOT_DEGREES.search(heading)):
            raise ValueError(
                f"The column {heading!r} changes what the numbers mean. Give each place as two "
                "numbers in decimal degrees, with a minus sign for south and for west."
            )


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(THOUSANDS.sub("", cell)))


def _without_title(rows: list[Row]) -> list[Row]:
    """Above a table with no headings may stand a title, or the number of towns."""
    for start, (_, cells) in enumerate(rows):
        is_count = cells == [str(len(rows) - start - 1)]
        if not is_count and not (len(cells) == 1 and re.search(r"[^\W\d]{2}", cells[0])):
            return rows[start:]
    raise ValueError(f"Found no towns. Write one a line. {HOW}")


def _implied_headings(rows: list[Row]) -> list[str]:
    """With no headings, a line is x and y, perhaps after a name or the town's number."""
    line, cells = rows[0]
    if cells[-2:] == ["0", "1"] and _plain("".join(cells[:-2])) in ("", *NAMES):
        raise ValueError(f"Line {line} may be a town, or the headings 0 and 1 of pandas. {HOW}")
    if len(cells) >= 2 and all(map(_is_number, cells[-2:])):
        firsts = [row.cells[0] for row in rows]
        counts = any(firsts == [str(n + start) for n in range(len(rows))] for start in (0, 1))
        if len(cells) == 2:
            return ["x", "y"]
        if len(cells) == 3 and (counts or not any(map(_is_number, firsts))):
            return ["name", "x", "y"]
    shown = " | ".join(cells)[:80]
    raise ValueError(f"It is not clear which columns of line {line} are the place: {shown}. {HOW}")


def _numbers(cells: list[tuple[int, str]], separator: str | None, metric: str) -> list[float]:
    """The cells as numbers. A comma may be the decimal mark, if the file leaves no doubt."""
    for line, cell in cells:
        if not _is_number(cell):
            raise ValueError(f"Line {line} has {cell[:40]!r} in place of a number such as 12.5.")
    grouping = {mark[0] for _, cell in cells if (mark := THOUSANDS.search(cell))} & {",", "."}
    cells = [(line, _ungrouped(cell, grouping)) for line, cell in cells]
    commas, points = ([pair for pair in cells if mark in pair[1]] for mark in ",.")
    # A spreadsheet may mark thousands with a point. So may a person, among whole numbers.
    may_group = separator in (";", "\t") or (separator != "," and len(points) < len(cells))
    marked = commas or (points if may_group else [])
    doubtful = metric != "earth" and all(DOUBTFUL.fullmatch(cell) for _, cell in marked)
    if (commas and points) or (marked and doubtful):
        line, cell = marked[0]
        raise ValueError(
            f"Line {line} has {cell}, and it is not clear if its mark is for decimals or for "
            "thousands. Save the file with one decimal mark, and no marks for thousands. "
            f"If it is a decimal mark, write {cell}0."
        )
    return [float(cell.replace("−", "-").replace(",", ".")) for _, cell in cells]


def _ungrouped(cell: str, grouping: set[str]) -> str:
    """Without its marks for thousands. In a file that has 1,250.5 we know what 4,000 means."""
    if DOUBTFUL.fullmatch(cell) and {cell[-4]} == grouping:
        return cell[:-4] + cell[-3:]
    return THOUSANDS.sub("", cell)


def _names(rows: list[Row], headings: list[str], columns: list[int]) -> list[str] | None:
    """The column that is headed as names, or else the first that is not a coordinate."""
    others = [place for place in range(len(headings)) if place not in columns]
    named = [headings.index(name) for name in NAMES if name in headings]
    for column in named + [place for place in others if headings[place]]:
        if any(names := ["".join(row.cells[column : column + 1]) for row in rows]):
            return names
    return None
