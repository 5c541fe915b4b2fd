"""Put the chosen pieces on slides, in order. Each is shown once, and whole."""

from dataclasses import dataclass, field
from itertools import pairwise

from markupsafe import Markup

from labkit.grading.feedback.rendering import code_html
from labkit.slides import fitting, wording
from labkit.slides.fitting import BESIDE, HEIGHT, LARGE, NORMAL, SMALL, STEP, WIDTH
from labkit.slides.reading import Frame, Piece
from labkit.slides.script import GOALS

WITH_A_PICTURE, ALONE = 145, 470  # pixels for words


@dataclass(eq=False)
class Slide:
    """Under its title: `above`, then `html` or `frames`, then `below`. The words are Markdown.

    The parts of a list take each other's place, one at each press of a key.
    """

    kind: str
    title: str
    place: int  # the first piece that its notes tell
    above: str = ""
    html: list[Markup] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    size: int = NORMAL  # of its type
    room: float = 0  # for each part of `below`
    is_side_by_side: bool = False
    notes: str = ""

    def say(self, text: str) -> None:
        """Add words under what it shows, or beside it, in as many steps as they take."""
        width = BESIDE if self.is_side_by_side else WIDTH
        self.below += fitting.in_steps(text, self.size, self.room, width)


def lay_out(pieces: list[Piece]) -> list[Slide]:
    """Make the slides for some pieces of a script."""
    return _Outline(pieces).slides


def _joined(pieces: list[Piece]) -> str:
    return "\n\n".join(piece.text for piece in pieces)


def _size(text: str, room: float) -> int:
    return LARGE if fitting.height(text, LARGE) <= room else NORMAL


class _Outline:
    """Words wait for the thing that they lead up to. Those that it has no room for go before it."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.slides, self.waiting, self.title = list[Slide](), list[Piece](), ""
        self.left = list(pieces)
        self.last = Piece("")  # the last piece that got a place on a slide
        while self.left:
            piece = self.left.pop(0)
            if piece.kind == "heading":
                self._heading(piece)
            elif piece.kind == "prose":
                self._words(piece)
            elif piece.kind == "predict":
                self._predict(piece)
            elif piece.kind != "answer":
                self._show(piece, self._lead(self._room_over(piece), piece))
        self._flush()

    def _add(self, kind: str, pieces: list[Piece], above: str = "", size: int = NORMAL) -> Slide:
        self.slides.append(Slide(kind, self.title, pieces[0].place, above, size=size))
        self.last = pieces[-1]
        return self.slides[-1]

    def _take(self, count: int) -> list[Piece]:
        taken, self.left = self.left[:count], self.left[count:]
        return taken

    def _heading(self, heading: Piece) -> None:
        """A section's few opening words may share the first slide of its first part."""
        opens_a_part = heading.level > 2 and self.last.level == 2 and self.left
        if not opens_a_part or self.left[0].kind == "heading":
            self._flush()
        self.title, self.last = heading.text, heading
        if heading.level == 1 or not self.slides:
            ends = (n + 1 for n, piece in enumerate(self.left[:4]) if "?**" in piece.text)
            story = _joined(self._take(next(ends, 0)))
            self._add("title", [heading], story, _size(story, HEIGHT - 190))

    def _words(self, piece: Piece) -> None:
        slide, coming = self.slides[-1], [*self.left, Piece("")][0]
        if piece.text.startswith(GOALS):
            self._flush()
            self._list("After this lesson you can", self._take(1) or [piece])
            return
        is_about_it = piece.is_comment or (
            slide.frames and self.last.kind != "heading" and wording.ABOUT_A_PICTURE.search(piece.text)
        )
        leads_on = wording.TURNS.match(piece.text) or piece.text.endswith(":") or _is_held(coming)
        if is_about_it and slide.room >= STEP and not (self.waiting or leads_on):
            slide.say(piece.text)
            self.last = piece
        else:
            self.waiting.append(piece)

    def _passages(self) -> list[list[Piece]]:
        """Group the waiting words. A list or a formula stays with the sentence that brings it."""
        passages: list[list[Piece]] = []
        for piece in self.waiting:
            if passages and _is_held(piece) and fitting.height(_joined([*passages[-1], piece]), NORMAL) <= HEIGHT:
                passages[-1].append(piece)
            else:
                passages.append([piece])
        return passages

    def _lead(self, room: float, piece: Piece) -> list[Piece]:
        """Give the last of the waiting words, as many as fit. The others get slides now."""
        lead: list[Piece] = []
        for passage in reversed(self._passages()):
            is_plain = not piece.frames or all(fitting.is_paragraph(p.text) for p in passage)
            if not is_plain or fitting.height(_joined(passage + lead), SMALL if piece.frames else NORMAL) > room:
                break
            lead = passage + lead
        self.waiting = [one for one in self.waiting if one not in lead]
        self._flush()
        return lead

    def _flush(self) -> None:
        """Give the waiting words slides of their own."""
        pages: list[list[Piece]] = []
        for passage in self._passages():
            if pages and fitting.height(_joined(pages[-1] + passage), NORMAL) <= ALONE:
                pages[-1] += passage
            else:
                pages.append(passage)
        for page in pages:
            self._list(self.title, page)
        self.waiting = []

    def _list(self, title: str, page: list[Piece]) -> None:
        """Spread words evenly over as few slides as hold them. Only a long list needs several."""
        items = fitting.items(_joined(page))
        for count in range(1, len(items) + 1):
            cuts = [round(n * len(items) / count) for n in range(count + 1)]
            parts = ["\n".join(items[a:b]) for a, b in pairwise(cuts)]
            if all(fitting.height(part, NORMAL) <= HEIGHT for part in parts):
                break
        for part in parts:
            self._add("prose", page, part, _size(part, HEIGHT - 40)).title = title

    def _room_over(self, piece: Piece) -> float:
        if piece.frames:
            return WITH_A_PICTURE * (1 if piece.is_explorer else 2)
        return HEIGHT - piece.height

    def _show(self, piece: Piece, lead: list[Piece]) -> Slide:
        """Start a slide with a picture, a table or code, and leave `room` for words about it."""
        slide = self._add(piece.kind, [*lead, piece], _joined(lead))
        if piece.frames:
            slide.frames, slide.size = piece.frames[1:] or piece.frames, SMALL
            over = fitting.height(slide.above, SMALL)
            is_too_much = over > 80 and not piece.is_explorer
            slide.is_side_by_side = slide.frames[0].is_tall and (is_too_much or not lead)
            slide.room = HEIGHT if slide.is_side_by_side else STEP if over and not is_too_much else WITH_A_PICTURE
            if is_too_much:  # it would make the picture small, so it is the first step under it
                slide.above = ""
                slide.say(_joined(lead))
        elif piece.height > HEIGHT:
            slide.html = list(map(code_html, fitting.halves(piece.text)))
        else:
            slide.html = [piece.html] if piece.html else []
            slide.room = min(HEIGHT - piece.height - fitting.height(slide.above, NORMAL), ALONE)
            if slide.room < WITH_A_PICTURE and piece.is_narrow and not lead:
                slide.is_side_by_side, slide.room = True, HEIGHT
            slide.size = SMALL if slide.room < 170 or slide.is_side_by_side else NORMAL
        return slide

    def _predict(self, question: Piece) -> None:
        """Ask on one slide. The next shows the evidence, and then the answer."""
        kinds = [piece.kind for piece in self.left] + ["heading"]
        end = min(kinds.index(kind) for kind in ("heading", "predict", "answer") if kind in kinds)
        rest = self._take(end + (kinds[end] == "answer"))
        shown = [piece for piece in rest if piece.frames or piece.html]
        evidence = max(shown, key=lambda p: (bool(p.frames), p.kind == "table"), default=Piece(""))

        # The explorer's start might give the answer away. It is shown only if it is asked for.
        said = _joined([*self.waiting[-1:], question])
        is_asked_for = evidence.wanted or wording.ABOUT_A_PICTURE.search(said)
        still = evidence.frames[:1] if is_asked_for and not evidence.folded else []
        room = HEIGHT - 70 - fitting.height(question.text, NORMAL, WIDTH - 50)
        lead = self._lead(room - 310 * len(still), question)
        slide = self._add("predict", [*lead, question], _joined(lead))
        slide.below, slide.frames = [question.text], [Frame(one.png, one.alt) for one in still]
        is_short = fitting.height(_joined([*lead, question]), LARGE, WIDTH - 50) <= HEIGHT - 120
        slide.size = LARGE if is_short and not still else NORMAL

        if rest:
            # Of the words on how to use an explorer, the room needs those on how to read it.
            told = fitting.sentences(" ".join(p.text for p in rest if p.kind == "prose"))
            key = " ".join(filter(wording.ABOUT_A_PICTURE.search, told))
            slide = self._show(evidence, [Piece("prose", key)] if key else [])
            slide.kind, slide.place, self.last = "answer", rest[0].place, rest[-1]
            if slide.room < STEP:
                slide = self._show(Piece("answer", place=rest[-1].place), [])
            slide.say(_joined([piece for piece in rest if piece.kind == "answer"]))


def _is_held(piece: Piece) -> bool:
    """Whether a piece goes on from the sentence before it: a list, a formula, or their end."""
    return piece.kind == "prose" and (not fitting.is_paragraph(piece.text) or piece.text[0].islower())
