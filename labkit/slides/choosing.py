"""Choose about 25 of the slides that a lesson could give, and put all its prose in their notes."""

from collections import Counter
from itertools import pairwise

from labkit.slides import fitting, wording
from labkit.slides.outline import MUST, Slide, candidates
from labkit.slides.reading import Piece

SLIDES = 25
LEAST_CHOSEN = 7  # beside the questions and their answers, however many of those a lesson has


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
    shown_with_more = {term for slide in offered if slide.kind != "terms" for term in slide.terms}
    left = [
        slide
        for slide in offered
        if slide.worth < MUST and not (slide.kind == "terms" and slide.terms <= shown_with_more)
    ]
    kinds: Counter[str] = Counter()

    def worth(slide: Slide) -> float:
        new = slide.terms.difference(*(other.terms for other in chosen))
        aimed_at = sum(words in aims for words in {*new, slide.title.lower()})
        is_first = all(other.section != slide.section for other in chosen)
        own = slide.worth + 0.3 * len(new) + 0.8 * min(aimed_at, 2)
        return own * 0.78 ** kinds[slide.kind] * (1.6 if is_first else 1)

    for _ in range(min(max(SLIDES - len(chosen), LEAST_CHOSEN), len(left))):
        chosen.append(best := max(left, key=worth))
        left.remove(best)
        kinds[best.kind] += 1
    return [slide for slide in offered if slide in chosen]


def _say_once(earlier: Slide, slide: Slide) -> None:
    """Two neighbours may have taken the same sentence. It stays where it leads up to something."""
    if earlier.kind in ("picture", "formula", "table") and earlier.below:
        own = (part for part in fitting.sentences(earlier.below[0]) if part not in slide.above)
        earlier.below = [words] if (words := " ".join(own)) else []
    if slide.html:
        for part in (p for text in earlier.above.split("\n\n") for p in wording.for_the_room(text)):
            slide.above = slide.above.replace(part, "").strip()
