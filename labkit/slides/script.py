"""What of a lesson a room can be shown, and what each piece needs in order to make sense."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, groupby, takewhile

from labkit.slides import fitting, wording
from labkit.slides.reading import Piece

GOALS = "**After this lesson"
WORDS = ("heading", "prose", "predict", "answer")
_LABELLED = re.compile(r"[^\[(]*[A-Za-z]{3}[ :']")  # printed words, and not bare numbers


def script(pieces: list[Piece]) -> list[Piece]:
    """List the pieces that are for a room, in the lesson's order."""
    found: list[Piece] = []
    titled = dropwhile(lambda piece: piece.kind != "heading", pieces)
    offered = (piece for piece in titled if piece.kind == "heading" or not piece.unwanted)
    for are_words, run in groupby(offered, lambda piece: piece.kind in WORDS):
        if are_words:
            found += [part for piece in run for part in _spoken(piece)]
        else:
            found += _exhibits(list(run), " ".join(piece.text for piece in found[-2:]))
    for at, piece in enumerate(found):
        piece.is_comment = _is_a_comment(found, at)
    return found


def _spoken(piece: Piece) -> list[Piece]:
    if piece.kind == "predict":
        return [replace(piece, text=wording.asking(piece.text))]
    if piece.kind == "heading":
        return [piece]
    blocks = [
        wording.for_the_room(block, piece.kind == "answer")
        if fitting.is_paragraph(block)
        else block
        for block in piece.text.split("\n\n")
        if not block.startswith("*About")  # how long the lesson takes
    ]
    text = "\n\n".join(filter(None, blocks))
    if piece.kind == "prose" and fitting.is_paragraph(text):
        return [replace(piece, text=part) for part in wording.at_its_turn(text) if part]
    return [replace(piece, text=text)]


def _exhibits(run: list[Piece], said: str) -> Iterator[Piece]:
    """Keep the most telling of the things in a row: a result speaks for the code that made it."""
    drawn = [piece for piece in run if piece.kind in ("picture", "table") and fits(piece)]
    results = drawn or [p for p in run if p.kind == "output" and _LABELLED.match(p.text)]
    for piece, following in zip(run, [*run[1:], Piece("")], strict=True):
        if piece in results or (not results and (piece.folded or piece.kind == "table")):
            yield piece
        elif piece.kind == "code" and all(piece.cell != one.cell for one in drawn):
            is_the_idea = piece.wanted or is_named(piece, said) or wording.ABOUT_CODE.search(said)
            if results and not (is_the_idea and fits(piece)):
                continue
            tall = piece.height + following.height
            results = [one for one in results if one in drawn or one.cell != piece.cell]
            if following.kind == "output" and tall <= fitting.HEIGHT:
                yield replace(piece, kind="output", html=piece.html + following.html, height=tall)
            else:
                yield piece


def is_named(code: Piece, said: str) -> bool:
    """Whether some words speak of a function that this code defines."""
    names = "_".join(re.findall(r"^def (\w+)", code.text, re.M)).split("_")
    return any(name[:5] in said.lower() for name in names if len(name) > 3)


def fits(piece: Piece) -> bool:
    """Whether one slide can hold a piece. Code may take two steps."""
    if piece.kind == "prose":
        tallest = max(fitting.height(item, fitting.NORMAL) for item in fitting.items(piece.text))
        return tallest <= fitting.HEIGHT
    has_halves = piece.kind == "code" and bool(fitting.halves(piece.text))
    return piece.height <= fitting.HEIGHT or has_halves


def needs(pieces: list[Piece]) -> dict[Piece, set[Piece]]:
    """For each piece of a script, find those without which it would make no sense.

    They are its section's opening, what it points at, and the paragraphs that define its terms.
    """
    found: dict[Piece, set[Piece]] = {piece: set() for piece in pieces}
    openings: dict[int, list[Piece]] = {}  # of the sections that we are in, by their level
    defined: dict[str, Piece] = {}
    for at, piece in enumerate(pieces):
        if piece.kind == "heading":
            openings = {level: one for level, one in openings.items() if 1 < level < piece.level}
            first = _beside(pieces, at, 1)[:1]
            openings[piece.level] = [one for one in first if one.kind == "prose"]
        elif not is_summary(pieces, at):
            words = piece.text.lower() if piece.kind in ("prose", "predict") else ""
            used = [term for term in defined if re.search(rf"\b{re.escape(term)}s?\b", words)]
            found[piece].update(*openings.values(), _pointed_at(pieces, at))
            found[piece].update(defined[term] for term in used)
            if piece.kind in ("prose", "answer"):
                defined = dict.fromkeys(wording.terms(piece.text), piece) | defined
    return found


def _pointed_at(pieces: list[Piece], at: int) -> list[Piece]:
    """A lesson goes in episodes: words that set something up, the thing itself, and a comment."""
    piece, before, after = pieces[at], _beside(pieces, at, -1), _beside(pieces, at, 1)
    words_before = [one for one in before if one.kind in WORDS][:1]
    if piece.kind == "predict":
        end = next((n for n, one in enumerate(after) if one.kind == "answer"), 0)
        set_up = [one for one in before if one.kind not in ("code", "output")][:1]
        return set_up + [one for one in after[: end + 1] if fits(one) and one.kind != "code"]
    if piece.kind == "answer":
        return [one for one in before if one.kind == "predict"][:1]
    if piece.kind != "prose":
        return words_before + [one for one in after[:1] if one.is_comment]
    return _behind(piece, before) + _ahead(piece, before, after)


def _behind(words: Piece, before: list[Piece]) -> list[Piece]:
    """A paragraph needs what is before it, unless an episode ended there and it starts afresh."""
    last = next((one for one in before if one.kind != "code"), None)
    if last is None:
        return []
    has_ended = last is before[0] and (last.kind == "answer" or last.is_comment)
    return [] if has_ended and not _goes_on(words.text) else [last]


def _ahead(words: Piece, before: list[Piece], after: list[Piece]) -> list[Piece]:
    """A paragraph needs what it announces or sets up, and the picture that it describes."""
    shown = takewhile(lambda one: one.kind not in WORDS, after)
    result = [one for one in shown if one.kind != "code"][:1]
    if fitting.is_paragraph(words.text) and wording.points_ahead(words.text):
        return result if result and not wording.ABOUT_CODE.search(words.text) else after[:1]
    found = [] if words.is_comment else result
    if after and after[0].kind == "prose" and not fitting.is_paragraph(after[0].text):
        found = after[:1]
    if wording.ABOUT_A_PICTURE.search(words.text):
        return found + [one for one in [*found, *before, *after] if one.frames][:1]
    return found


def _is_a_comment(pieces: list[Piece], at: int) -> bool:
    """Whether a paragraph speaks of the result before it, and does not set up the next thing."""
    shown, piece, following = [Piece(""), *pieces, Piece("heading")][at : at + 3]
    is_paragraph = piece.kind == "prose" and fitting.is_paragraph(piece.text)
    if not is_paragraph or wording.TURNS.match(piece.text):
        return False
    if following.kind == "predict" and not wording.ABOUT_A_PICTURE.search(piece.text):
        return False
    if shown.kind in ("output", "answer") and following.kind not in ("prose", "heading"):
        return _goes_on(piece.text)
    return shown.kind in ("picture", "table", "output", "answer")


def _goes_on(text: str) -> bool:
    first = fitting.sentences(text)[0]
    is_short_turn = wording.TURNS.match(first) and len(text) < 60  # "Let us check."
    return bool(
        not fitting.is_paragraph(text)
        or first[0].islower()
        or is_short_turn
        or wording.LEANS_BACK.match(first)
    )


def _beside(pieces: list[Piece], at: int, step: int) -> list[Piece]:
    """List the pieces on one side of this one, the nearest first, as far as a heading."""
    side = pieces[at + 1 :] if step > 0 else pieces[:at][::-1]
    return side[: next((n for n, one in enumerate(side) if one.kind == "heading"), None)]


def is_summary(pieces: list[Piece], at: int) -> bool:
    """Whether a piece lists the goals or the take-aways."""
    before = _beside(pieces, at, -1)
    if pieces[at - len(before) - 1].text == "Take-aways":
        return pieces[at].kind != "heading" and not any(one.kind == "prose" for one in before)
    return any(one.text.startswith(GOALS) for one in [pieces[at], *before[:1]])
