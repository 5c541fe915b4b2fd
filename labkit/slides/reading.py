"""Take a stored lesson apart: into headings, prose, questions, and the things that it shows."""

import ast
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import unescape
from io import BytesIO
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from PIL import Image

from labkit.grading.feedback import rendering
from labkit.grading.reports import Output
from labkit.slides import fitting

_FOLD = re.compile(r"<details[^>]*>\s*<summary[^>]*>(.*?)</summary>(.*?)</details>", re.S)
_FOR_NOTEBOOKS = re.compile(r'<span class="jupyterlab">.*?</span>', re.S)
_LINK = re.compile(r"\[([^\[\]]+)\]\((?:https?://|[\w-]+\.ipynb|#)[^()\s]*\)")
_SHOWN = re.compile(r"<img [^>]*>|<table.*?</table>|<pre>.*?</pre>", re.S)
_NOT_THE_IDEA = re.compile(r"\b(plots|explorers|exercises|ax|axes|panels|picture|display|alt)\b")


@dataclass(frozen=True)
class Frame:
    """A picture, as a PNG in base 64, and the words under it."""

    png: str
    alt: str
    caption: str = ""
    settings: str = ""

    @cached_property
    def is_tall(self) -> bool:
        """Whether the picture is larger with the words beside it than with them under it."""
        width, height = Image.open(BytesIO(b64decode(self.png))).size
        return width < 1.7 * height


@dataclass(eq=False)
class Piece:
    """One thing in a lesson.

    Its `kind` is "heading", "prose", "predict" or "answer", with Markdown as its `text`; or
    "table", "code" or "output", with `html` of some `height`; or "picture". Lists and formulas
    are prose.
    """

    kind: str
    text: str = ""
    html: Markup = field(default_factory=Markup)
    height: float = 0
    frames: list[Frame] = field(default_factory=list)
    level: int = 0  # of a heading
    cell: int = -1  # the code cell that made it
    folded: bool = False  # the lesson hides it until the reader has made a prediction
    is_explorer: bool = False
    is_comment: bool = False  # a paragraph about the thing before it
    is_narrow: bool = False  # a table that has room for words beside it
    wanted: bool = False  # its cell has the tag `slide`
    unwanted: bool = False  # its cell has the tag `notes`
    place: int = 0  # its number in the lesson


def pieces(cells: list[dict[str, Any]]) -> list[Piece]:
    """List a lesson's pieces in order, without the exercises, which are for doing at home."""
    found: list[Piece] = []
    in_exercise = predicting = False
    for number, cell in enumerate(cells):
        if "jupyterlab" in (tags := cell.get("metadata", {}).get("tags", ())):
            continue
        if cell["cell_type"] == "code":
            read = _code(cell, number, "answer" in tags or (predicting and "in-view" not in tags))
        else:
            read = list(_markdown(cell["source"]))
            turns = [piece.kind for piece in read if piece.kind in ("predict", "heading")]
            predicting = turns[-1:] == ["predict"]
        for piece in read:
            piece.wanted, piece.unwanted, piece.place = "slide" in tags, "notes" in tags, len(found)
            if piece.kind == "heading":
                in_exercise = piece.text.startswith(("Exercise", "Quiz", "Further reading"))
            if piece.kind == "Solution":
                in_exercise = False
            elif not in_exercise and piece.kind != "Hint":
                found.append(piece)
    return found


def _markdown(source: str) -> Iterator[Piece]:
    source = _LINK.sub(r"\1", _FOR_NOTEBOOKS.sub("", source))
    *parts, last = _FOLD.split(source)
    for before, summary, inside in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield from _blocks(before)
        if summary.startswith(("Hint", "Solution")):
            yield Piece("Hint" if summary.startswith("Hint") else "Solution")
        else:
            said = (piece.text for piece in _blocks(inside) if piece.kind == "prose")
            yield Piece("answer", "\n\n".join(said))
    yield from _blocks(last)


def _blocks(source: str) -> Iterator[Piece]:
    lines = source.split("\n")
    for token in MarkdownIt().enable("table").parse(source):
        if token.level or not token.map or token.type in ("hr", "html_block"):
            continue
        text = "\n".join(lines[slice(*token.map)]).strip()
        if token.type == "heading_open":
            yield Piece("heading", text.lstrip("# "), level=int(token.tag[1]))
        elif token.type == "fence":
            yield _listing(token.content.rstrip())
        elif token.type == "table_open":
            yield _table(rendering.text_html(text))
        elif text.startswith("> **Predict"):
            question = re.sub(r"^> ?(\*\*Predict\W*\*\* *)?", "", text, flags=re.M)
            yield Piece("predict", question)
        else:
            yield Piece("prose", text)


def _code(cell: dict[str, Any], number: int, is_an_answer: bool) -> list[Piece]:
    code = "" if is_an_answer else _idea_of(cell["source"])
    found = [_listing(code)] if code else []
    found += [piece for output in cell.get("outputs", []) for piece in _output(output)]
    return [replace(piece, cell=number, folded=is_an_answer) for piece in found]


def _idea_of(source: str) -> str:
    """Keep the statements of a cell that compute. Its imports, claims and drawing are left out."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return ""
    lines, kept = source.split("\n"), []
    for node in statements:
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if not isinstance(node, ast.Assert | ast.Import | ast.ImportFrom):
            kept += (
                [] if _NOT_THE_IDEA.search(ast.unparse(node)) else [text + "\n" * ("\n" in text)]
            )
    return "\n".join(kept).rstrip()


def _listing(code: str) -> Piece:
    def comment_above(line: re.Match[str]) -> str:
        return (
            f"{line[1]}{line[3]}\n{line[1]}{line[2]}" if len(line[0]) > fitting.COLUMNS else line[0]
        )

    code = re.sub(r"^( *)(\S.*?)  (# [^\"'\n]*)$", comment_above, code, flags=re.M)
    return Piece("code", code, rendering.code_html(code), fitting.code_height(code))


def _printed(text: str) -> Piece:
    html = rendering.output_html(Output("printed", text.rstrip()))
    return Piece("output", text, html, fitting.code_height(text.rstrip()))


def _table(html: Markup) -> Piece:
    plain = re.sub(r"<math.*?</math>", lambda math: re.sub("<[^>]*>", "", math[0]), html)
    rows = [re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.S) for row in plain.split("</tr>")]
    rows = [row for row in rows if row] or [[""]]
    captions = re.findall("<caption>(.*?)</caption>", plain)
    tall = fitting.table_height(rows) + 2 * fitting.height("".join(captions), fitting.SMALL)
    beside = fitting.table_height(rows, fitting.WIDTH - fitting.BESIDE - fitting.GAP)
    is_narrow = beside == fitting.table_height(rows) <= fitting.HEIGHT
    return Piece("table", html=html, height=tall, is_narrow=is_narrow)


def _shortened(html: str, caption: str = "") -> Piece:
    """Make a large table of results fit. Its caption is said under it, or its last columns go."""
    table = replace(_table(rendering.output_html(Output("html", html))), text=caption)
    if table.height <= fitting.HEIGHT - fitting.STEP or table.is_narrow:
        return table
    if found := re.search("<caption[^>]*>(.*?)</caption>", html, re.S):
        return _shortened(html.replace(found[0], ""), unescape(found[1]))
    narrower = re.sub(r"<t[hd]\b(?:(?!<t[hd]\b).)*?</tr>", "</tr>", html, flags=re.S)
    columns = len(re.findall(r"<t[hd]\b", html.partition("</tr>")[0]))
    return _shortened(narrower) if columns > 4 and narrower != html else table


def _output(output: dict[str, Any]) -> Iterator[Piece]:
    data = {form: "".join(text) for form, text in output.get("data", {}).items()}
    about, html = output.get("metadata", {}), data.get("text/html", "")
    if output["output_type"] == "stream":
        yield _printed("".join(output["text"]))
    elif "image/png" in data:
        yield _picture(data["image/png"], about.get("image/png", {}).get("alt", ""), about)
    elif "text/markdown" in data:
        yield from _blocks(data["text/markdown"])
    elif html:
        yield from filter(None, (_from_html(part, about) for part in _SHOWN.findall(html)))
    elif set(data) == {"text/plain"}:  # and so not a widget
        yield _printed(data["text/plain"])


def _from_html(part: str, about: dict[str, Any]) -> Piece | None:
    if part.startswith("<pre"):
        return _printed(unescape(re.sub("<[^>]*>", "", part)))
    if part.startswith("<table"):
        marked = re.sub(r"<tr style=[^>]*>\s*<td>", '<tr><td style="font-weight: bold">', part)
        return _shortened(marked)
    png, alt = re.search(r"image/png;base64,([^\"]+)", part), re.search(r'alt="([^"]*)', part)
    return _picture(png[1], unescape(alt[1]) if alt else "", about) if png else None


def _picture(png: str, alt: str, about: dict[str, Any]) -> Piece:
    still = about.get("explorer", {})
    frame = Frame(png, alt, still.get("caption", ""), "; ".join(still.get("settings", [])))
    return Piece("picture", frames=[frame], is_explorer=bool(still))
