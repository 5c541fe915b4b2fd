"""Make every slide that a lesson's pieces could give, each with a figure for its worth."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise, takewhile

from markupsafe import Markup

from labkit.grading.feedback.rendering import code_html
from labkit.slides import fitting, wording
from labkit.slides.fitting import HEIGHT, LARGE, NORMAL, SMALL
from labkit.slides.reading import Frame, Piece

UNDER_A_PICTURE = 145  # pixels for words
MUST = float("inf")


@dataclass(eq=False)
class Slide:
    """Under its title: `above`, then `html` or `frames`, then `below`. The words are Markdown.

    The parts of a list take each other's place, one at each press of a key.
    """

    kind: str
    title: str
    worth: float
    above: str = ""
    html: list[Markup] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    size: int = NORMAL  # of its type
    place: int = 0  # the first piece that its notes tell
    section: int = 0
    notes: str = ""

    @property
    def is_side_by_side(self) -> bool:
        """Whether its words stand beside its picture."""
        words = [*self.below, *(frame.caption for frame in self.frames)]
        room = max(
            (fitting.height(text, self.size, fitting.BESIDE - 50) for text in words), default=0
        )
        return bool(self.frames) and self.frames[0].is_tall and 0 < room < HEIGHT - 70

    @property
    def terms(self) -> set[str]:
        """The words that it has in bold."""
        return set(wording.TERM.findall(" ".join([self.above, *self.below]).lower()))


def candidates(pieces: list[Piece]) -> list[Slide]:
    """List the slides in the lesson's order. Those worth `MUST` belong in any lecture."""
    return _Outline(pieces).slides


class _Outline:
    """Goes through the pieces once. `at` is the place of the one in hand."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces, self.slides = pieces, list[Slide]()
        self.title, self.section, self.used = "", 0, set[int]()
        makers = {"heading": self._heading, "prose": self._prose, "predict": self._predict}
        makers |= {"picture": self._picture, "code": self._code}
        makers |= {"formula": self._exhibit, "table": self._exhibit}
        for self.at, piece in enumerate(pieces):
            if self.at not in self.used and piece.kind in makers and not piece.folded:
                makers[piece.kind](piece)

    def _add(self, slide: Slide, place: int | None = None) -> None:
        earliest = self.slides[-1].place if self.slides else 0
        slide.place = max(self.at if place is None else place, earliest)
        slide.section = self.section
        slide.worth = MUST if self.pieces[self.at].wanted else slide.worth
        has_ended = self.slides and self.slides[-1].title == "Take-aways"
        if slide.worth == MUST or not has_ended:
            self.slides.append(slide)

    def _paragraphs(self, places: range) -> list[int]:
        """Find the run of paragraphs next to this piece, past any code."""
        beyond = dropwhile(lambda n: self.pieces[n].kind in ("code", "output"), places)
        prose = takewhile(lambda n: self.pieces[n].kind == "prose", beyond)
        return list(takewhile(lambda n: not fitting.is_list(self.pieces[n].text), prose))

    def _before(self) -> tuple[list[str], int]:
        """Give the paragraphs that lead up to this piece, two at most, and where they start."""
        places = self._paragraphs(range(self.at - 1, -1, -1))[:2][::-1]
        return [self.pieces[n].text for n in places], min(places, default=self.at)

    def _after(self) -> str:
        places = self._paragraphs(range(self.at + 1, len(self.pieces)))
        return self.pieces[places[0]].text if places else ""

    def _heading(self, heading: Piece) -> None:
        self.title = heading.text
        self.section += heading.level == 2
        if heading.level == 1:
            start = takewhile(lambda piece: piece.kind == "prose", self.pieces[self.at + 1 :])
            story, end, _ = "\n\n".join(piece.text for piece in start).rpartition("?**")
            told = [text for text in (story + end).split("\n\n") if not text.startswith("*About")]
            asked = wording.leading_up(told, LARGE, HEIGHT - 190)
            self._add(Slide("title", self.title, MUST, asked, size=LARGE))

    def _prose(self, piece: Piece) -> None:
        lead, place = self._before()
        if not fitting.is_list(piece.text):
            self._terms(piece.text)
        elif lead and lead[-1].startswith("**After this lesson"):
            self._list("After this lesson you can", "", piece.text, MUST, place)
        elif self.title == "Take-aways":
            self._list(self.title, "", piece.text, MUST, place)
        elif fitting.height(piece.text, NORMAL) < HEIGHT - 90:
            worth = 3 if piece.text[0].isdigit() or wording.TERM.search(piece.text) else 1
            self._list(self.title, wording.leading_up(lead, NORMAL, 90), piece.text, worth, place)

    def _list(self, title: str, lead: str, text: str, worth: float, place: int) -> None:
        """Spread a list evenly over as few slides as hold it."""
        items = fitting.items(text)
        for count in range(1, len(items) + 1):
            cuts = [round(n * len(items) / count) for n in range(count + 1)]
            parts = ["\n".join(items[a:b]) for a, b in pairwise(cuts)]
            if all(fitting.height(part, NORMAL) <= HEIGHT for part in parts):
                break
        for part in parts:
            whole = f"{lead}\n\n{part}".strip()
            size = LARGE if fitting.height(whole, LARGE) <= HEIGHT else NORMAL
            self._add(Slide("list", title, worth, whole, size=size), place)

    def _terms(self, paragraph: str) -> None:
        """Gather the sentences that bring in new terms. Neighbouring paragraphs share a slide."""
        if not self.section or not (said := wording.defining(paragraph)):
            return
        said = wording.leading_up([paragraph], LARGE, 240) if len(said) < 160 else said
        last = self.slides[-1]
        joined = f"{last.above}\n\n{said}"
        if (last.kind, last.title) == ("terms", self.title) and fitting.height(joined, LARGE) < 480:
            last.above = joined
        elif fitting.height(said, LARGE) <= HEIGHT:
            self._add(Slide("terms", self.title, 1.5, said, size=LARGE))

    def _predict(self, question: Piece) -> None:
        """Ask on one slide, and answer on the next."""
        rest = range(self.at + 1, len(self.pieces))
        after = list(takewhile(lambda n: self.pieces[n].kind not in ("heading", "predict"), rest))
        end = next((n for n in after if self.pieces[n].kind == "answer"), None)
        end = next((n for n in after if self.pieces[n].cell >= 0), self.at) if end is None else end
        between = [n for n in after if n <= end]
        self.used.update(between)
        shown = [self.pieces[n] for n in between if self.pieces[n].kind != "code"]
        picture = next((piece for piece in shown if piece.frames), None)
        lead, place = self._before()

        slide = Slide("predict", self.title, MUST, below=[asked := wording.asking(question.text)])
        room = HEIGHT - 70 - fitting.height(asked, NORMAL, fitting.WIDTH - 50)
        last = self.pieces[self.at - 1]
        if picture and not picture.folded and room > 320:  # a still that gives nothing away
            slide.frames = [Frame(picture.frames[0].png, picture.frames[0].alt)]
        elif last.kind in ("table", "output", "formula") and not last.folded and last.height < room:
            slide.html, slide.above = (
                [last.html],
                wording.leading_up(lead, NORMAL, min(room - last.height, 130)),
            )
        else:
            slide.size = LARGE if room > 200 else NORMAL
            room = HEIGHT - 70 - fitting.height(asked, slide.size, fitting.WIDTH - 50)
            slide.above = wording.leading_up(lead, slide.size, min(room, 250))
        self._add(slide, place)
        self._answer(shown, picture, next((n for n in between if self.pieces[n].cell >= 0), end))

    def _answer(self, shown: list[Piece], picture: Piece | None, place: int) -> None:
        why = next((piece.text for piece in shown if piece.kind == "answer"), "")
        slide = Slide("answer", self.title, MUST)
        if picture:
            slide.frames, slide.size = picture.frames[1:] or picture.frames, SMALL
            slide.below = wording.in_steps(why, SMALL, UNDER_A_PICTURE)
        else:
            results = (piece for piece in shown if piece.html and piece.height <= HEIGHT - 100)
            result = max(results, key=lambda piece: piece.kind == "table", default=Piece(""))
            slide.html = [result.html] if result.html else []
            slide.size = SMALL if result.height > HEIGHT - 170 else NORMAL
            slide.below = wording.in_steps(why, slide.size, min(HEIGHT - result.height, 420))
        if slide.frames or slide.html or slide.below:
            self._add(slide, place)

    def _picture(self, piece: Piece) -> None:
        frames = piece.frames[1:] or piece.frames
        slide = Slide("picture", self.title, 3.8, frames=frames, size=SMALL)
        slide.worth = MUST if piece.is_explorer or not self.section else slide.worth
        if piece.is_explorer:
            slide.title = self.title if self.section else "See it happen"
        else:
            told = wording.following(self._after(), SMALL, 115)
            slide.below = [told or fitting.beginning(frames[0].alt, SMALL, 115)]
        self._add(slide, self._before()[1])

    def _code(self, code: Piece) -> None:
        """Code is worth most if it is a function that the prose has just spoken of."""
        lead, place = self._before()
        result = next(iter(self.pieces[self.at + 1 :]), Piece(""))
        has_result = result.kind == "output" and result.cell == code.cell and not result.folded
        html, tall = code.html + result.html * has_result, code.height + result.height * has_result
        names = "_".join(re.findall(r"^def (\w+)", code.text, re.M)).split("_")
        stems, said = [name[:5] for name in names if len(name) > 2], " ".join(lead).lower()
        in_title = any(stem in self.title.lower() for stem in stems)
        spoken_of = in_title or any(stem in said for stem in stems)
        worth = 5.5 if in_title else 3.2 if spoken_of else 1.8 if has_result or stems else 0.3
        worth *= (
            0.5 if re.search(r"evolve_many|\bruns\b", code.text) else 1
        )  # an experiment's chores
        worth *= 0.85 ** sum(len(line) > fitting.COLUMNS for line in code.text.split("\n"))
        worth *= (
            1
            if (in_title or self.pieces[self.at - 1].kind == "prose") and code.height > 100
            else 0.5
        )
        if tall <= HEIGHT:
            words = wording.leading_up(lead, NORMAL, min(HEIGHT - tall, 165), about_code=True)
            self._add(Slide("code", self.title, worth, words, [html]), place)
        elif spoken_of and (halves := fitting.halves(code.text)):
            self._add(Slide("code", self.title, worth, html=list(map(code_html, halves))), place)

    def _exhibit(self, piece: Piece) -> None:
        """Show a formula or a table, between the words before it and those after it."""
        lead, place = self._before()
        if piece.height > HEIGHT:
            return
        is_formula, room = piece.kind == "formula", HEIGHT - piece.height
        above = wording.leading_up(lead, NORMAL, min(room, 220 if is_formula else 130))
        slide = Slide(piece.kind, self.title, 4.2 if is_formula else 2.5, above, [piece.html])
        room = min(room - fitting.height(above, NORMAL), 130)
        if (is_formula or piece.cell >= 0) and (
            told := wording.following(self._after(), NORMAL, room)
        ):
            slide.below = [told]
        self._add(slide, place)
