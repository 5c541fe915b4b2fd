"""Cut a notebook into passages, such as a function or a paragraph, and find the traits of each."""

import ast
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from labkit.classroom.similarity.structure import Scope, parse
from labkit.grading.lab.notebooks import Notebook

#: How much of one student's own text is compared. A finished lab has about 10,000 characters.
MAX_CHARACTERS = 200_000
# Thai, Japanese and Chinese are written without spaces, so there a phrase is so many signs.
SIGNS = 6
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"\d+\.\d+|[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
_SIGN = re.compile(f"[{_UNSPACED}]")
_REMARK = re.compile(r'''#.*|"""[\s\S]*?"""|"[^"\n]*"|'[^'\n]*\'''')
_NAME = re.compile(r"\w+")
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*+\S.*\n?)+", re.MULTILINE)
_LOOK_ALIKES = str.maketrans("авекмнорстухіѕј", "abekmhopctyxisj")

Kind = Literal["code", "wording", "prose"]
Span = tuple[int, int]


@dataclass(eq=False)
class Passage:
    """A part of a cell, and where in the cell each of its traits lies.

    A piece of code makes two passages: "code" for its structure, and "wording" for its names,
    comments, strings and idle lines. Changing those then takes nothing from a match in structure.
    `own` is the cell's `source` with spaces in place of the lines that were handed out.
    """

    kind: Kind
    cell: int
    source: str
    own: str
    span: Span
    traits: dict[int, list[Span]]


def fold(word: str) -> str:
    """Give one spelling to words that look the same.

    >>> fold("Сrossоver") == fold("crossover")  # The first has two Cyrillic letters.
    True
    """
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word).casefold().translate(_LOOK_ALIKES)


class Reader:
    """Finds what students wrote themselves: whatever is in none of the handouts."""

    def __init__(self, handouts: Iterable[Notebook]) -> None:
        cells = {(c["cell_type"], c["source"]) for handout in handouts for c in handout["cells"]}
        self._given_cells = {source for _, source in cells}
        self._given_lines: set[str] = set()
        self._given_traits: set[int] = set()
        given = [passage for kind, source in cells for passage in self._cell(kind, 0, source)]
        self._given_traits = {trait for passage in given for trait in passage.traits}
        self._given_lines = {line.strip() for _, source in cells for line in source.split("\n")}

    def own_cells(self, notebook: Notebook) -> Iterator[tuple[int, str, str]]:
        """Yield the number, the type and the source of each cell that was changed or added."""
        for number, cell in enumerate(notebook["cells"], 1):
            if cell["source"] not in self._given_cells:
                yield number, cell["cell_type"], cell["source"]

    def read(self, notebook: Notebook) -> tuple[list[Passage], bool]:
        """Return the passages, and whether the notebook was too long to be read whole."""
        passages: list[Passage] = []
        room = MAX_CHARACTERS
        # The shortest first, so that one enormous cell cannot crowd out the answers.
        for number, kind, source in sorted(self.own_cells(notebook), key=lambda c: len(c[2])):
            passages += self._cell(kind, number, source[: max(room, 0)].replace("\r", "\n"))
            room -= len(source)
        return sorted(passages, key=lambda passage: (passage.cell, passage.span)), room < 0

    def _cell(self, kind: str, number: int, source: str) -> list[Passage]:
        own = "\n".join(
            " " * len(line) if line.strip() in self._given_lines else line
            for line in source.split("\n")
        )
        tree = parse(source) if kind == "code" else None
        try:
            found = list(_code(tree, own) if tree else _prose(own))
        except RecursionError:
            found = list(_prose(own))
        passages = []
        for passage_kind, span, places in found:
            traits: dict[int, list[Span]] = {}
            for trait, place in places:
                if trait not in self._given_traits:
                    traits.setdefault(trait, []).append(place)
            if traits:
                passages.append(Passage(passage_kind, number, source, own, span, traits))
        return passages


Found = tuple[Kind, Span, list[tuple[int, Span]]]


def _prose(own: str) -> Iterator[Found]:
    for paragraph in _PARAGRAPH.finditer(own):
        yield "prose", paragraph.span(), _phrases(own, paragraph.span())


def _phrases(text: str, span: Span) -> list[tuple[int, Span]]:
    """Pair each word with the next and the one after: some pairs outlast a rewording."""
    matches = list(WORD.finditer(text, *span))
    words = [fold(match[0]) for match in matches]
    phrases = []
    for at, first in enumerate(matches):
        unspaced = _SIGN.match(first[0])
        for end in [at + SIGNS - 1] if unspaced else [at + 1, at + 2]:
            if end < len(words):
                phrase = words[at : end + 1] if unspaced else (words[at], words[end])
                phrases.append((hash(tuple(phrase)), (first.start(), matches[end].end())))
    return phrases


def _code(tree: ast.Module, own: str) -> Iterator[Found]:
    lines = own.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    bodies = _bodies(tree)
    # Each piece takes the comments above it, and the last also those below.
    ends = [*(starts[body[-1].end_lineno or 0] for body in bodies[:-1]), len(own)]
    for body, span in zip(bodies, zip([0, *ends], ends, strict=False), strict=True):
        structure: list[tuple[int, Span]] = []
        wording: list[tuple[int, Span]] = []
        for first, last, traits, names, idle in Scope(body).statements:
            if text := lines[first - 1].lstrip():
                place = starts[first] - 1 - len(text), starts[last] - 1
                (wording if idle else structure).extend((trait, place) for trait in traits)
                if names:
                    spelt = {word[0]: word.span() for word in _NAME.finditer(own, *place)}
                    wording += [(hash(name), spelt.get(name, place)) for name in names]
        for remark in _REMARK.finditer(own, *span):
            wording += _phrases(own, remark.span())
        yield "code", span, structure
        yield "wording", span, wording


def _bodies(tree: ast.Module) -> list[list[ast.stmt]]:
    """Put each function on its own, and each run of other statements together."""
    bodies: list[list[ast.stmt]] = [[]]
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            bodies += [[node], []]
        else:
            bodies[-1].append(node)
    return [body for body in bodies if body] or [[]]
