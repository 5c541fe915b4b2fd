"""Show each explorer as a few telling frames: those that its cell's tags name, or else a guess."""

import ast
import builtins
import re
from base64 import b64encode
from contextlib import chdir, redirect_stdout
from copy import copy
from io import StringIO
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from labkit.explorers import Control, Explorer
from labkit.explorers._kinds import Cells, Choice, Scale
from labkit.grading.lab.labs import LabError
from labkit.slides.guessing import at_the_end, guessed
from labkit.slides.reading import Frame, Piece

SHARPNESS = 1.5


def add_frames(pieces: list[Piece], cells: list[dict[str, Any]]) -> None:
    """Put frames after each explorer's still. This runs as little of the lesson as it can."""
    lesson = _Lesson(cells)
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(StringIO()):
        for number, piece in enumerate(pieces):
            if piece.is_explorer and isinstance(explorer := lesson.value_of(piece.cell), Explorer):
                changes = [
                    settings_in(tag, explorer.controls) for tag in frame_tags(cells[piece.cell])
                ] or guessed(explorer.controls, _said_about(pieces, number), piece.folded)
                piece.frames += drawn_at(explorer, changes)
                explorer.close()


class _Lesson:
    """Runs cells. Those above an explorer are skipped until one needs a name that they make."""

    def __init__(self, cells: list[dict[str, Any]]) -> None:
        self._code = [cell["source"] * (cell["cell_type"] == "code") for cell in cells]
        self._names: dict[str, Any] = {"__name__": "__main__", "display": print}
        self._done = 0

    def value_of(self, cell: int) -> Any:
        try:
            above = [node for code in self._code[:cell] for node in ast.parse(code).body]
            imports = [node for node in above if isinstance(node, ast.Import | ast.ImportFrom)]
            known = {alias.asname or alias.name for node in imports for alias in node.names}
            own = ast.parse(self._code[cell])
            needed = {node.id for node in ast.walk(own) if isinstance(node, ast.Name)}
            if needed <= known | set(vars(builtins)):
                return _run([*imports, *own.body], {})
            for code in self._code[self._done : cell + 1]:
                value = _run(ast.parse(code).body, self._names)
            self._done = cell + 1
            return value
        except Exception as error:
            raise LabError(f"The lesson fails on its way to cell {cell + 1}: {error!r}") from error


def _run(statements: list[ast.stmt], names: dict[str, Any]) -> Any:
    value = None
    for node in statements:
        if isinstance(node, ast.Expr):
            value = eval(compile(ast.Expression(node.value), "<lesson>", "eval"), names)
        elif not isinstance(node, ast.Assert):
            exec(compile(ast.Module([node], []), "<lesson>", "exec"), names)
    return value


def _said_about(pieces: list[Piece], number: int) -> str:
    """Give the words that lead up to an explorer: its question, and what to do with it."""
    before = [piece for piece in pieces[max(number - 3, 0) : number] if piece.kind != "code"]
    start = max((n for n, piece in enumerate(before) if piece.kind == "predict"), default=-1)
    said = " ".join(piece.text for piece in before[start:])
    return re.sub(r"\b(Keep|Leave) .*?\.( |$)", "", said)  # a control that is to stay as it is


def frame_tags(cell: dict[str, Any]) -> list[str]:
    """List the tags by which a lesson names frames, such as `frame: Population = 50; Seed = 2`."""
    return [tag for tag in cell.get("metadata", {}).get("tags", ()) if tag.startswith("frame:")]


def settings_in(tag: str, controls: dict[str, Control]) -> dict[str, Any]:
    """Read a tag's settings. The start of a label, or of an option's name, is enough."""
    settings = at_the_end(controls)
    for part in filter(str.strip, tag.removeprefix("frame:").split(";")):
        label, _, text = (word.strip() for word in part.partition("="))
        name = _meant(label, {control.label: name for name, control in controls.items()}, tag)
        control = copy(controls[name])
        if isinstance(control, Scale):
            if trouble := control.enter(text):
                raise LabError(f"The tag {tag!r} does not suit its explorer. {trouble}")
            settings[name] = control.value
        else:
            settings[name] = _meant(text, _options(control), tag)
    return settings


def _options(control: Control) -> dict[str, Any]:
    if isinstance(control, Cells):
        return {
            name: np.reshape(bits, control.value.shape) for name, bits in control.presets.items()
        }
    return (
        dict(zip(control.texts, control.values, strict=True)) if isinstance(control, Choice) else {}
    )


def _meant(typed: str, options: dict[str, Any], tag: str) -> Any:
    found = [typed] if typed in options else [text for text in options if text.startswith(typed)]
    if len(found) != 1:
        raise LabError(f"In the tag {tag!r}, {typed!r} must begin one of these: {list(options)}.")
    return options[found[0]]


def drawn_at(explorer: Explorer, changes: list[dict[str, Any]]) -> list[Frame]:
    """Draw a frame for each change from the start. Each names the settings that vary."""
    explorer.magnify(SHARPNESS)
    start, drawn = explorer.settings, dict[bytes, tuple[str, list[str]]]()
    before = explorer.described
    for change in changes:
        explorer.set(**start | change)
        drawn.pop(png := explorer.png, None)
        drawn[png] = explorer.caption, explorer.described
    same = set(before).intersection(*(set(settings) for _, settings in drawn.values()))
    return [
        Frame(
            b64encode(png).decode(),
            explorer.alt,
            caption,
            "; ".join(s for s in settings if s not in same),
        )
        for png, (caption, settings) in drawn.items()
    ]
