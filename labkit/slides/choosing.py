"""Choose about 25 of the slides that a lesson could give, and put all its prose in their notes."""

from itertools import pairwise

from labkit.slides import fitting, wording
from labkit.slides.outline import MUST, Slide, candidates
from labkit.slides.reading import Piece

SLIDES = 25
LEAST_CHOSEN = 9  # beside the questions and their answers, however many of those a lesson has


def lecture(pieces: list[Piece]) -> list[Slide]:
    """Make the slides of a lecture."""
    slides = _chosen(candidates(pieces))
    for earlier, slide in pairwise(slides):
        _say_once(earlier, slide)
    places = [0, *(slide.place for slide in slides[1:]), len(pieces)]
    for slide, (start, end) in zip(slides, pairwise(places), strict=True):
        told = (p for p in pieces[start:end] if p.kind in ("prose", "predict", "answer", "formula"))
        slide.notes = "\n\n".join(piece.text for piece in told)
    return slides


def _chosen(offered: list[Slide]) -> list[Slide]:
    """Favour what the goals and take-aways name, a mix of kinds, and sections with no slide yet."""
    chosen = [slide for slide in offered if slide.worth == MUST]
    aims = " ".join(slide.above for slide in chosen if slide.kind == "list").lower()
    left = [slide for slide in offered if slide.worth < MUST]
    wanted = max(SLIDES, len(chosen) + LEAST_CHOSEN)

    def new_terms(slide: Slide) -> set[str]:
        return slide.terms.difference(*(other.terms for other in chosen if other is not slide))

    def worth(slide: Slide) -> float:
        new = new_terms(slide)
        aimed_at = sum(words in aims for words in {*new, slide.title.lower()})
        is_first = all(other.section != slide.section for other in chosen)
        variety = 0.8 ** sum(other.kind == slide.kind for other in chosen if other.worth < MUST)
        return (
            (slide.worth + 0.3 * len(new) + 1.3 * min(aimed_at, 2)) * variety * (1 + is_first / 2)
        )

    while left and len(chosen) < wanted:
        chosen.append(best := max(left, key=worth))
        left.remove(best)
        for slide in [slide for slide in chosen if slide.kind == "terms" and slide.worth < MUST]:
            if not new_terms(slide):  # other slides say the same, and show something too
                chosen.remove(slide)
    return [slide for slide in offered if slide in chosen]


def _say_once(earlier: Slide, slide: Slide) -> None:
    """Two neighbours may have taken the same sentence. It stays where it leads up to something."""
    if earlier.kind in ("picture", "formula", "table") and earlier.below:
        own = (part for part in fitting.sentences(earlier.below[0]) if part not in slide.above)
        earlier.below = [words] if (words := " ".join(own)) else []
    if slide.html:
        for part in (p for text in earlier.above.split("\n\n") for p in wording.for_the_room(text)):
            slide.above = slide.above.replace(part, "").strip()
