"""Tables as spreadsheets really save them, and CSV that a spreadsheet can safely open."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from labkit._csv import separator_of
from labkit._files import write_text
from labkit._text import read_text
from labkit.classroom import ClassroomError

MAX_BYTES = 10 * 2**20
MAX_CELLS = 2_000_000
BOM = "\ufeff"  # Without it, Excel takes UTF-8 for the local code page.
APOSTROPHES = "ʼʹʻ"  # Unicode counts these as letters.


@dataclass
class Sheet:
    """The rows of a table that hold anything, all padded to one width."""

    name: str  # of the file, for messages
    rows: list[list[str]]
    numbers: list[int]  # of the rows, as a spreadsheet shows them
    widths: list[int]  # of the rows, before padding
    separator: str = ","
    bom: bool = True

    def from_header(self, is_header: Callable[[list[str]], bool]) -> "Sheet | None":
        """Drop any title rows. `is_header` is shown the `label` of each cell of a row."""
        for at, row in enumerate(self.rows):
            if is_header([label(cell) for cell in row]):
                rows, numbers, widths = self.rows[at:], self.numbers[at:], self.widths[at:]
                return replace(self, rows=rows, numbers=numbers, widths=widths)
        return None

    def columns(self, *labels: str) -> list[int]:
        """Find the columns with these labels, in the order of the labels."""
        header = [label(cell) for cell in self.rows[0]]
        return [header.index(name) for name in labels if name in header]

    def column(self, *labels: str) -> int | None:
        """Find the column headed by the first of these labels that the sheet has."""
        return next(iter(self.columns(*labels)), None)

    def cell(self, row: int, column: int | None) -> str:
        """Give a cell without stray spaces; a column that the sheet lacks is empty."""
        return "" if column is None else tidy(self.rows[row][column])

    def cells(self, column: int | None) -> list[str]:
        """Give a column's cells below the header."""
        return [self.cell(row, column) for row in range(1, len(self.rows))]

    def place(self, row: int) -> str:
        """Name the file and the row."""
        return f"{self.name}, row {self.numbers[row]}"

    def error(self, row: int, problem: str) -> ClassroomError:
        """Make an error that names the file and the row."""
        return ClassroomError(f"{self.place(row)}: {problem}")


def read_sheet(path: Path) -> Sheet:
    """Read up to 10 MB of an Excel workbook, or of CSV split by commas, semicolons or tabs."""
    if path.stat().st_size > MAX_BYTES:
        raise ClassroomError(f"{path} is over {MAX_BYTES >> 20} MB: too large for a class list.")
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(path)
    try:
        text = read_text(path, MAX_BYTES)
    except ValueError as error:
        raise ClassroomError(str(error)) from None
    return replace(_read_csv(path, text), bom=data.startswith(BOM.encode()))


def _read_csv(path: Path, text: str) -> Sheet:
    text = re.sub(r'\A"?sep=.*', "", text)
    separator = separator_of(text) or ","
    # An unclosed quotation mark would swallow every later row. If it does, this last one goes too.
    lines, typed_by_hand = io.StringIO(text + "\nend"), f'{separator} "' in text
    try:
        *rows, last = csv.reader(lines, delimiter=separator, skipinitialspace=typed_by_hand)
    except csv.Error:
        rows, last = [], []
    if last != ["end"]:
        raise ClassroomError(f"{path} has a quotation mark that is never closed.")
    return replace(_padded(path, rows), separator=separator)


def _read_workbook(path: Path) -> Sheet:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > 3 * MAX_BYTES:
                raise ValueError("it is too large for a class list")
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        shown = [page for page in book.worksheets if page.sheet_state == "visible"]
        tables = {page.title: _workbook_rows(page) for page in shown}
    except Exception as error:  # openpyxl has no common error for damaged data
        raise ClassroomError(
            f"{path} cannot be read as an .xlsx workbook ({error}). "
            "In your spreadsheet, save as 'CSV UTF-8'."
        ) from None
    filled = [title for title, rows in tables.items() if any(map(any, rows))]
    if len(filled) > 1:
        raise ClassroomError(
            f"{path} has several sheets: {', '.join(filled)}. Put the whole class on one, "
            "and delete the others."
        )
    return _padded(path, tables[filled[0]] if filled else [])


def _workbook_rows(page: Any) -> list[list[str]]:
    page.reset_dimensions()  # Some programs state them wrongly.
    rows, cells = [], 0
    for row in page.iter_rows():
        cells += len(row) + 1
        if cells > MAX_CELLS:
            raise ValueError("it has too many cells for a class list")
        rows.append([_shown(cell.value, cell.number_format or "") for cell in row])
    return rows


def _shown(value: object, number_format: str) -> str:
    """Spell a cell as the spreadsheet shows it: under the format 000, the number 7 is 007."""
    if isinstance(value, int | float) and value == int(value):
        return str(int(value)).zfill(len(number_format) * (set(number_format) == {"0"}))
    return "" if value is None else str(value)


def _padded(path: Path, rows: list[list[str]]) -> Sheet:
    filled = {number: row for number, row in enumerate(rows, 1) if not _is_blank(row)}
    if not filled:
        raise ClassroomError(f"{path} is empty.")
    widths = [len(row) for row in filled.values()]
    width = max(widths)
    if width * len(filled) > MAX_CELLS:
        raise ClassroomError(f"{path} has {width} columns: too many for a class list.")
    padded = [row + [""] * (width - len(row)) for row in filled.values()]
    return Sheet(str(path), padded, list(filled), widths)


def _is_blank(row: list[str]) -> bool:
    """Tell an empty row, and a ruled line or Markdown fence that was pasted with the table."""
    return bool(re.fullmatch(r"|[-=_*]{3,}|(```+|~~~+)[a-z]*", tidy("".join(row))))


def tidy(cell: str) -> str:
    r"""Remove what the eye cannot see in a cell, and the quote that marks it as text.

    >>> tidy(" Student\xa0 001\u200b"), tidy("'007"), tidy('="007"')
    ('Student 001', '007', '007')
    """
    cell = " ".join(re.sub("[\u200b\ufeff\0]", "", unicodedata.normalize("NFC", cell)).split())
    return re.sub(r'^="(.*)"$', r"\1", re.sub(r"^'(?=[-=+@\d])", "", cell))


def label(cell: str) -> str:
    """Reduce a heading to its letters and digits.

    >>> label(" E-mail address "), label("Імʼя") == label("Ім'я")
    ('emailaddress', True)
    """
    return re.sub(rf"[\W_{APOSTROPHES}]", "", tidy(cell).casefold())


def number(cell: str) -> float | None:
    """Read a number with a decimal point or comma; give None for anything else.

    >>> number("7,5"), number("100.00"), number("nan")
    (7.5, 100.0, None)
    """
    cell = unicodedata.normalize("NFKC", tidy(cell)).replace(",", ".").replace("−", "-")
    return float(cell) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(E[-+]\d\d)?", cell) else None


def points(value: float | None) -> str:
    """Spell points briefly, and "not graded" as nothing.

    >>> points(7.0), points(2 / 3), points(0), points(None)
    ('7', '0.67', '0', '')
    """
    return "" if value is None else f"{round(value, 2):g}"


def write_sheet(
    path: Path,
    rows: Iterable[Sequence[str]],
    separator: str = ",",
    bom: bool = True,
    mode: int = 0o666,
) -> None:
    """Write rows as UTF-8 CSV, atomically."""
    text = io.StringIO()
    for row in rows:
        # Some spreadsheets split at all of these at once; quotes keep a cell whole there too.
        # Not in the first row: a quotation mark straight after the BOM defeats Canvas's import.
        risky = text.tell() and any(sign in "".join(row) for sign in ",;\t" if sign != separator)
        csv.writer(
            text, delimiter=separator, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL
        ).writerow(row)
    write_text(path, BOM * bom + text.getvalue(), mode)
