"""Put the chosen pieces on slides, in order. Each is shown once, and whole."""

from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile
from math import ceil, inf

from markupsafe import Markup

from labkit.grading.feedback.rendering import code_html
from labkit.slides import fitting, wording
from labkit.slides.fitting import BESIDE, HEIGHT, LARGE, NORMAL, SMALL, STEP, WIDTH
from labkit.slides.reading import Frame, Piece
from labkit.slides.script import GOALS

TWO_LINES, WITH_A_PICTURE, ALONE = 80, 145, 470  # pixels for words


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
    """Write pieces as paragraphs. The two halves of one paragraph are joined again."""
    paragraphs = groupby(pieces, lambda piece: piece.place)
    return "\n\n".join(" ".join(piece.text for piece in halves) for _, halves in paragraphs)


class _Outline:
    """Words wait for the thing that they lead up to. Those that it has no room for go before it."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.slides, self.waiting, self.title = list[Slide](), list[Piece](), ""
        self.left, self.titles = list(pieces), dict[int, str]()  # of the waiting words, by place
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
            self._page([heading], story, HEIGHT - 190).kind = "title"

    def _words(self, piece: Piece) -> None:
        slide, coming = self.slides[-1], [*self.left, Piece("")][0]
        if piece.text.startswith(GOALS):
            self._flush()
            goals = self._take(1) or [piece]
            self._page(goals, _joined(goals)).title = "After this lesson you can"
            return
        is_about_it = piece.is_comment or (
            slide.frames
            and self.last.kind != "heading"
            and wording.ABOUT_A_PICTURE.search(piece.text)
            and not coming.frames
            and coming.kind != "predict"
        )
        leads_on = wording.TURNS.match(piece.text) or piece.text.endswith(":") or _is_held(coming)
        has_room = slide.room >= min(STEP, fitting.height(piece.text, slide.size))
        if is_about_it and has_room and not (self.waiting or leads_on):
            slide.say(piece.text)
            self.last = piece
        else:
            self.waiting.append(piece)
            self.titles[piece.place] = self.title

    def _passages(self) -> list[list[Piece]]:
        """Group the waiting words. A list or a formula stays with the sentence that brings it."""
        passages: list[list[Piece]] = []
        for piece in self.waiting:
            tall = fitting.height(_joined([*passages[-1], piece]), NORMAL) if passages else inf
            if _is_held(piece) and tall <= HEIGHT:
                passages[-1].append(piece)
            else:
                passages.append([piece])
        return passages

    def _lead(self, room: float, piece: Piece) -> list[Piece]:
        """Give the last of the waiting words, as many as fit. The others get slides now."""
        lead: list[Piece] = []
        for passage in reversed(self._passages()):
            is_plain = not piece.frames or all(fitting.is_paragraph(p.text) for p in passage)
            tall = fitting.height(_joined(passage + lead), SMALL if piece.frames else NORMAL)
            if not is_plain or tall > room:
                break
            lead = passage + lead
        self.waiting = [one for one in self.waiting if one not in lead]
        self._flush()
        return lead

    def _flush(self) -> None:
        """Give the waiting words slides of their own."""
        pages: list[list[Piece]] = []
        for passage in self._passages():
            parts = [*pages[-1:], passage]
            heights = [fitting.height(_joined(part), NORMAL) for part in parts]
            if pages and sum(heights) <= (HEIGHT if min(heights) < WITH_A_PICTURE else ALONE):
                pages[-1] += passage
            else:
                pages.append(passage)
        for page in pages:
            self._page(page, _joined(page)).title = self.titles[page[0].place]
        self.waiting = []

    def _page(self, page: list[Piece], text: str, room: float = HEIGHT) -> Slide:
        """Make a slide of words alone. If they are too many, they come in about equal steps."""
        size = LARGE if fitting.height(text, LARGE) <= min(room, HEIGHT - 40) else NORMAL
        slide = self._add("prose", page, text, size)
        if (tall := fitting.height(text, size)) > room:
            step = min(tall / ceil(tall / room) + 90, room)
            slide.above, slide.below = "", list(fitting.in_steps(text, size, step))
        return slide

    def _room_over(self, piece: Piece) -> float:
        if piece.frames:
            return WITH_A_PICTURE * (1 if piece.is_explorer else 2)
        return HEIGHT - piece.height

    def _show(self, piece: Piece, lead: list[Piece], is_answered: bool = False) -> Slide:
        """Start a slide with a picture, a table or code, and leave `room` for words about it."""
        slide = self._add(piece.kind, [*lead, piece], _joined(lead))
        if piece.frames:
            slide.frames, slide.size = piece.frames[1:] or piece.frames, SMALL
            is_large = slide.frames[0].is_tall or fitting.height(slide.above, SMALL) > TWO_LINES
            if is_large and (not piece.is_explorer or (is_answered and slide.frames[0].is_tall)):
                slide.above = ""  # it would make the picture small, so it is the first step
            slide.room = STEP if slide.above else WITH_A_PICTURE
            if slide.frames[0].is_tall and not slide.above:
                slide.is_side_by_side, slide.room = True, HEIGHT
            slide.say("" if slide.above else _joined(lead))
        elif piece.height > HEIGHT:
            slide.html = list(map(code_html, fitting.halves(piece.text)))
        else:
            slide.html, left = [piece.html] if piece.html else [], HEIGHT - piece.height
            has_words = is_answered or any(one.is_comment for one in self.left[:1])
            if has_words and left - fitting.height(slide.above, NORMAL) < 170:
                slide.size = SMALL
            slide.room = min(left - fitting.height(slide.above, slide.size), ALONE)
            if has_words and left < WITH_A_PICTURE and piece.is_narrow and not lead:
                slide.is_side_by_side, slide.room = True, HEIGHT
            if piece.kind == "table" and slide.room >= STEP:
                slide.say(piece.text)  # a caption that had no room over it
        return slide

    def _predict(self, question: Piece) -> None:
        """Ask on one slide. The next shows the evidence, and then the answer."""
        part = takewhile(lambda piece: piece.kind not in ("heading", "predict"), self.left)
        kinds = [piece.kind for piece in part]
        is_shown = bool(kinds) and kinds[0] != "prose"  # a result may be the only answer
        rest = self._take(kinds.index("answer") + 1 if "answer" in kinds else is_shown)
        shown = [piece for piece in rest if piece.frames or piece.html]
        evidence = max(shown, key=lambda p: (bool(p.frames), p.kind == "table"), default=Piece(""))

        # The explorer's start might give the answer away. It is shown only if it is asked for.
        said = _joined([*self.waiting[-1:], question])
        is_asked_for = evidence.wanted or wording.ABOUT_A_PICTURE.search(said)
        still = [Frame(one.png, one.alt) for one in evidence.frames[:1]]
        still = still if is_asked_for and not evidence.folded else []
        room = HEIGHT - 70 - fitting.height(question.text, NORMAL, WIDTH - 50) - 310 * len(still)
        fits_beside = fitting.height(question.text, NORMAL, BESIDE - 50) < HEIGHT - 70
        is_beside = fits_beside and any(frame.is_tall for frame in still)
        room = 0 if is_beside else room
        key = self._key([p for p in rest if p.kind == "prose"], evidence, still, room)

        lead = self._lead(room, question)
        slide = self._add("predict", [*lead, question], _joined(lead))
        slide.below, slide.frames, slide.is_side_by_side = [question.text], still, is_beside
        is_short = fitting.height(_joined([*lead, question]), LARGE, WIDTH - 50) <= HEIGHT - 120
        slide.size = LARGE if is_short and not still else NORMAL

        if rest:
            slide = self._show(evidence, [Piece("prose", key)] if key else [], is_answered=True)
            slide.kind, slide.place, self.last = "answer", rest[0].place, rest[-1]
            if slide.room < STEP:
                slide = self._show(Piece("answer", place=rest[-1].place), [])
            slide.say(_joined([piece for piece in rest if piece.kind == "answer"]))

    def _key(self, after: list[Piece], evidence: Piece, still: list[Frame], room: float) -> str:
        """Keep the words on how to read a question's picture with that picture.

        Give those that must wait for the answer's slide.
        """
        key = wording.key_and_rest(_joined(after).replace("\n\n", " "))[0]
        last = self.waiting[-1] if self.waiting and evidence.frames else Piece("")
        before, rest = wording.key_and_rest(last.text)
        if before and not still and fitting.is_paragraph(last.text):
            self.waiting[-1:] = [replace(last, text=rest)] if rest else []
            return f"{before} {key}".strip()
        if before and fitting.height(last.text, NORMAL) > room:
            picture = Piece("picture", frames=still, place=last.place)
            self._show(picture, self._lead(self._room_over(picture), picture))
        return key


def _is_held(piece: Piece) -> bool:
    """Whether a piece goes on from the sentence before it: a list, a formula, or their end."""
    return piece.kind == "prose" and (
        not fitting.is_paragraph(piece.text) or piece.text[0].islower()
    )
