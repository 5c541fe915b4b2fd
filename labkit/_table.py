"""A table for display, shared by the plots and the experiments."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Table:
    """Rows of text that display as HTML in a notebook and as aligned columns elsewhere.

    In HTML, what follows a line break in a cell is set underneath in small type, as is the `note`.
    """

    headings: list[str]
    rows: list[tuple[str, ...]]
    caption: str = ""
    highlight: tuple[int, ...] = ()
    note: str = ""

    def __repr__(self) -> str:
        lines = [[cell.replace("\n", " ") for cell in line] for line in (self.headings, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = ["  ".join(map(str.rjust, line, widths)) for line in lines]
        return "\n".join(filter(None, [self.caption, *aligned, self.note]))

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Iterable[str], style: str = "") -> str:
            inner = "".join(f"<{tag}>{_html(cell)}</{tag}>" for cell in cells)
            return f"<tr{style}>{inner}</tr>"

        marked = ' style="font-weight: bold; background-color: rgba(230, 159, 0, 0.25)"'
        body = "".join(
            row("td", cells, marked if number in self.highlight else "")
            for number, cells in enumerate(self.rows)
        )
        caption = f"<caption>{escape(self.caption)}</caption>" if self.caption else ""
        head = row("th", self.headings)
        note = f"<p><small>{escape(self.note)}</small></p>" if self.note else ""
        return f"<table>{caption}<thead>{head}</thead><tbody>{body}</tbody></table>{note}"


def _html(cell: str) -> str:
    first, _, rest = escape(cell).partition("\n")
    return f"{first}<br><small>{rest}</small>" if rest else first
