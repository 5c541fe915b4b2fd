"""Tell what a sentence of a lesson is for, and what it points at, by the words that it uses."""

import re

from labkit.slides import fitting

TERM = re.compile(r"(?<![\w`*])\*\*(?!Predict)([^*`]+)\*\*")
# How a sentence starts if it goes on from the one before, and if it turns to what comes next.
LEANS_BACK = re.compile(
    r"[*(]*((This|That|These|Those|Such|Its?|They|Their|Both|Neither|So|But|And|Yet|Then|Next|Last|"
    r"Another|Notice|Look|The (other|same|opposite|cure|second|last))\b|"
    r"[^.?:]*\b(these|those|such|too|also|instead|the same|(this|that|it|them)[.?,:]))"
)
TURNS = re.compile(r"(Here (is|are|it is|they are)|(Now |So |First )?[Ll]et us|Below)\b")
POINTS_AHEAD = re.compile(rf"{TURNS.pattern}|.*(\bbelow[.,]|\bin full\.|\bthese \w+[,.]|[:\w,]$)", re.S)
ABOUT_A_PICTURE = re.compile(
    r"\b([Tt]he (picture|figure|chart|film|diamond|(next )?explorer)|dashed|dotted|panels?|ax[ie]s|framed|"
    r"[Oo]n the (left|right)|[Ee]ach (dot|bar|box)|"
    r"(blue|black|grey|red|green|orange|dark|coloured|shaded) \w+)\b"
)
_FOR_A_READER = re.compile(
    r"\b(sliders?|[Cc]lick|[Tt]ick|[Dd]rag|[Pp]ress|Play|(next|this) cell|[Ee]xercise|"
    r"[Yy]our (answer|function)|Write your|terminal and|notebook|the lab)\b|`assert`|"
    r"^(Now |Then |First )?([Mm]ove (the|\*)|[Cc]hoose (a track|that|\W)|[Tt]ry (it|the|other|some|\W*\d)|"
    r"[Cc]hange (it|the)|[Gg]o back|Leave the|Watch which)|^(Now r|R)aise .*explorer"
)
_ABOUT_PYTHON = re.compile(
    r"^`[^`]*([a-z]\.[a-zA-Z]|[(\[]|labkit)|`[^`]*(np\.|rng\.|[@|]|\*\*\w)[^`]*`|NumPy|Python|"
    r"In (the code|`labkit`)|The sign `|into a function|function below"
)


def for_the_room(paragraph: str, is_an_answer: bool = False) -> str:
    """Leave out asides in brackets, and what tells a reader to use the notebook or read its Python.

    The sentences after those go on from them, until one brings a term or turns to something shown.
    The rest of an answer is always kept.

    >>> for_the_room("Mutation helps. Tick the box. Now it is flat. Each dot is a run.")
    'Mutation helps. Each dot is a run.'
    """
    kept: list[str] = []
    is_out = False
    for part in fitting.sentences(paragraph):
        starts_afresh = is_an_answer or TURNS.match(part) or terms(part) or ABOUT_A_PICTURE.search(part)
        is_aside = part.startswith("(") and part.endswith(")")
        if is_aside and not terms(part):
            continue
        is_out = bool(is_out or _ABOUT_PYTHON.search(part)) and not starts_afresh
        is_out = is_out or bool(_FOR_A_READER.search(part))
        kept += [] if is_out else [part]
    return " ".join(kept)


def at_its_turn(paragraph: str) -> list[str]:
    """Cut a paragraph where it turns to what comes next.

    >>> at_its_turn("So it failed. Here is another run. It is longer.")
    ['So it failed.', 'Here is another run. It is longer.']
    """
    parts = fitting.sentences(paragraph)
    turn = next((n for n, part in enumerate(parts) if TURNS.match(part)), 0)
    return [" ".join(half) for half in (parts[:turn], parts[turn:]) if half]


def points_ahead(paragraph: str) -> bool:
    """Whether a paragraph announces something."""
    return any(POINTS_AHEAD.match(part) for part in fitting.sentences(paragraph))


def terms(text: str) -> set[str]:
    """Give the new terms of a text: a few words in bold, but not a bold sentence."""
    return {term.lower() for term in TERM.findall(text) if re.fullmatch(r"(\S+ ){0,3}\S*[^.?]", term)}


def asking(question: str) -> str:
    """Give a Predict box without its last words on how to use the explorer."""
    asked, mark, rest = question.rpartition("?")
    return f"{asked}{mark} {for_the_room(rest)}".strip() if rest[:1] == " " and mark else question
