"""Show each explorer as a few telling frames: move the control that the lesson speaks of."""

import ast
import builtins
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from io import StringIO
from itertools import zip_longest
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from labkit.explorers import Control, Explorer
from labkit.explorers._kinds import Cells, Choice
from labkit.grading.lab.labs import LabError
from labkit.slides.reading import Frame, Piece

MOST_FRAMES = 4
SHARPNESS = 1.5


def add_frames(pieces: list[Piece], cells: list[dict[str, Any]]) -> None:
    """Put frames after each explorer's still. This runs as little of the lesson as it can."""
    lesson = _Lesson(cells)
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(StringIO()):
        for number, piece in enumerate(pieces):
            if piece.is_explorer and isinstance(explorer := lesson.value_of(piece.cell), Explorer):
                piece.frames += telling_frames(explorer, _said_about(pieces, number), piece.folded)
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


def telling_frames(explorer: Explorer, said: str, starts_on_answer: bool = False) -> list[Frame]:
    """Draw the explorer at a few settings. Each frame names the settings in which they differ.

    The last frame stays while the answer is read, so it is the one most likely to show that.
    """
    explorer.magnify(SHARPNESS)
    start, drawn = explorer.settings, {}
    changes = _changes(explorer.controls, said.lower())
    plays = any(map(_plays, explorer.controls.values()))
    for change in changes + [{}] * (starts_on_answer and not plays):
        explorer.set(**start | change)
        drawn.pop(png := explorer.png, None)
        drawn[png] = explorer.caption, explorer.described
    same = set.intersection(*(set(settings) for _, settings in drawn.values()))
    return [
        Frame(
            b64encode(png).decode(),
            explorer.alt,
            caption,
            "; ".join(s for s in settings if s not in same),
        )
        for png, (caption, settings) in drawn.items()
    ]


def _changes(controls: dict[str, Control], said: str) -> list[dict[str, Any]]:
    """List settings: along the control that is spoken of most, or a step along each of several."""
    interest = {name: _interest(control, said) for name, control in controls.items()}
    first, *others = sorted(controls, key=lambda name: -interest[name])
    # The effect of a setting shows at the end of a run.
    base = {name: controls[name].extremes[-1] for name in others if _plays(controls[name])}
    along_first = [base | {first: value} for value in _stops(controls[first], said)]
    least = 0.5 if len(along_first) > 2 else 0.01 if interest[first] > 1 else 0
    also = [name for name in others if interest[name] >= least and name not in base]
    if not also or _plays(controls[first]):
        return along_first
    steps = [
        [base | {name: value} for value in _moves(controls[name], said)] for name in (first, *also)
    ]
    best_first = [change for turn in zip_longest(*steps) for change in turn if change]
    return [base, *best_first[: MOST_FRAMES - 1][::-1]]


def _plays(control: Control) -> bool:
    return bool(getattr(control, "interval", None))


def _interest(control: Control, said: str) -> float:
    """Score a control by how much of its label, or of its options' names, the lesson uses here."""
    if re.search(r"\bseed\b", control.label, re.I):
        return -1
    stems = [word[:6] for word in re.findall("[a-z]{3,}", control.label.lower()) if word != "the"]
    score = sum(bool(re.search(rf"\b{stem}", said)) for stem in stems) / max(len(stems), 1)
    if isinstance(control, Choice) and control.kind != "box" and not _plays(control):
        others = (text.lower() for text in control.texts if text != control.state()["text"])
        score += 0.5 * any(_names(said, text) for text in others if len(text) > 1)
    if not isinstance(
        control, Choice
    ):  # we cannot know which cells or places the reader would pick
        return 0.4 * score
    return score * 0.6 + 0.3 if _plays(control) else score


def _stops(control: Control, said: str) -> Iterator[Any]:
    """Give a control's start, the settings that the lesson names, and its ends, in their order."""
    if isinstance(control, Cells):
        presets = (np.reshape(bits, control.value.shape) for bits in control.presets.values())
        yield from (
            [control.value, *presets][:MOST_FRAMES] if control.presets else _flipped(control.value)
        )
    elif not isinstance(control, Choice):
        yield from [control.value, *control.extremes]
    else:
        last, now = len(control.values) - 1, control.state()["position"]
        named = [n for n, text in enumerate(control.texts) if _names(said, text.lower())]
        spread = [0, last, last // 2] if control.kind == "slider" else range(last + 1)
        wanted = [0, last // 8, last // 3, last] if _plays(control) else [now, *named[:2], *spread]
        chosen = list(dict.fromkeys(wanted))[:MOST_FRAMES]
        yield from (control.values[n] for n in (sorted(chosen) if len(chosen) > 2 else chosen))


def _moves(control: Control, said: str) -> list[Any]:
    """Give those stops that differ from the start, and first the ones that the lesson names."""
    if not isinstance(control, Choice):
        return list(_stops(control, said))[1:]
    texts = {
        id(value): text.lower() for value, text in zip(control.values, control.texts, strict=True)
    }
    moves = [value for value in _stops(control, said) if not np.array_equal(value, control.value)]
    return sorted(moves, key=lambda value: not _names(said, texts[id(value)]))


def _names(said: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.,]){re.escape(text)}(?![\w%]|[.,]\d)", said))


def _flipped(bits: Any) -> Iterator[Any]:
    """Give a pattern, and the same after one click, two and three."""
    clicks = np.random.default_rng(1).permutation(bits.size).reshape(bits.shape)
    return (bits ^ (clicks < count) for count in range(MOST_FRAMES))
