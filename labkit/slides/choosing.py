"""Choose what a lecture of about 25 slides shows, and put all the lesson's prose in its notes."""

import re
from itertools import pairwise

from labkit.slides import fitting, wording
from labkit.slides.outline import Slide, lay_out
from labkit.slides.reading import Piece
from labkit.slides.script import fits, is_named, is_summary, needs, script

SLIDES, MOST_SLIDES = 25, 30
AIMED_AT = 4  # the worth of what a lecture may run over for
ALWAYS = float("inf")


def lecture(pieces: list[Piece]) -> list[Slide]:
    """Make the slides of a lecture."""
    slides = lay_out(chosen(script(pieces)))
    places = [0, *(slide.place for slide in slides[1:]), len(pieces)]
    for slide, (start, end) in zip(slides, pairwise(places), strict=True):
        told = (p for p in pieces[start:end] if p.kind in ("prose", "predict", "answer"))
        slide.notes = "\n\n".join(piece.text for piece in told)
    return slides


def chosen(pieces: list[Piece]) -> list[Piece]:
    """Take what every lecture has, and then what is worth most for the slides that it adds.

    A piece comes with all that it needs, or not at all.
    """
    needed, worth = needs(pieces), _worths(pieces)

    def with_needs(wanted: set[Piece]) -> set[Piece]:
        more = wanted.union(*(needed[piece] for piece in wanted))
        return wanted if more == wanted else with_needs(more)

    def count(some: set[Piece]) -> int:
        return len(lay_out([piece for piece in pieces if piece in some]))

    taken = set(filter(fits, with_needs({piece for piece in pieces if worth[piece] == ALWAYS})))
    offers = {piece: with_needs({piece}) for piece in pieces if worth[piece]}
    while True:
        now, gains = count(taken), {}
        for piece, offer in offers.items():
            if piece not in taken and all(map(fits, offer)):
                then = count(taken | offer)
                if then <= max(now, MOST_SLIDES if worth[piece] >= AIMED_AT else SLIDES):
                    gains[piece] = sum(worth[one] for one in offer - taken) / (then - now + 1.5)
        if not gains:
            return [piece for piece in pieces if piece in taken]
        taken |= offers[max(gains, key=gains.__getitem__)]


def _worths(pieces: list[Piece]) -> dict[Piece, float]:
    """Favour pictures, formulas, the code of the section's idea, and what the take-aways name."""
    summaries = [piece for at, piece in enumerate(pieces) if is_summary(pieces, at)]
    aims = " ".join(piece.text for piece in summaries).lower()
    worth: dict[Piece, float] = {}
    heading, has_ended = pieces[0], False
    for earlier, piece in pairwise([pieces[0], *pieces]):
        heading = piece if piece.kind == "heading" else heading
        is_opening = heading.level == 1 and (piece.kind == "picture" or "?**" in piece.text)
        if piece.kind in ("heading", "predict") or piece.wanted or is_opening or piece in summaries:
            worth[piece] = ALWAYS
        elif has_ended:
            worth[piece] = 0
        elif piece.kind == "prose":
            terms = wording.terms(piece.text)
            is_aim = any(" ".join(term.split()[-2:]) in aims for term in terms)
            is_formula = piece.text.startswith("$$")
            is_steps = fitting.is_list(piece.text) and piece.text[0].isdigit()
            worth[piece] = (
                AIMED_AT if is_aim or is_formula else 2 if is_steps else 1 if terms else 0
            )
        elif piece.kind in ("code", "output"):
            is_spoken_of = is_named(piece, earlier.text)
            worth[piece] = AIMED_AT if is_named(piece, heading.text) else 2 * is_spoken_of
            worth[piece] *= not re.search(r"evolve_many|\bruns\b", piece.text)  # an experiment
        else:
            worth[piece] = 8 if piece.is_explorer else AIMED_AT if piece.frames else 2
        has_ended = has_ended or heading.text == "Take-aways"
    return worth
