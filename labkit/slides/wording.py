"""Tell what a sentence of a lesson is for, and what it points at, by the words that it uses."""

import re

from labkit.slides import fitting

_TERM = re.compile(r"(?<![\w`*])\*\*(?!Predict)([^*`]+)\*\*")
# How a sentence starts if it goes on from the one before, and if it turns to what comes next.
LEANS_BACK = re.compile(
    r"[*(]*((This|That|These|Those|Such|Its?|They|Their|Both|Neither|So|But|And|Yet|Then|Next|Last|"
    r"Another|Notice|Look|The (other|same|opposite|cure|second|last))\b|"
    r"[^.?:]*\b(these|those|such|too|also|instead|the same|(this|that|it|them)[.?,:]))"
)
TURNS = re.compile(r"(Here (is|are|it is|they are)|(Now |So |First )?[Ll]et us|Below)\b")
_POINTS_AHEAD = re.compile(rf"{TURNS.pattern}|.*(\bbelow[.,]|\bin full\.|[:\w,]$)", re.S)
ABOUT_CODE = re.compile(r"\b(in full|whole method|our version)\b")
ABOUT_A_PICTURE = re.compile(
    r"\b([Tt]he (picture (shows|on)|figure|film|diamond|triangles)|dashed|dotted|panels?|framed|"
    r"(vertical|error|budget|this) (axis|scale)|[Oo]n the (left|right)(?! end)|"
    r"In the picture|colour scale|[Ee]ach (dot|bar|box|tile|line is)|(hollow|filled) dots?|"
    r"(blue|black|grey|red|green|orange|dark|coloured|shaded) \w+)\b"
)
_FOR_A_READER = re.compile(
    r"\b(sliders?|[Cc]lick|[Tt]ick|[Dd]rag|[Pp]ress|Play|play from|(next|this) cell|[Ee]xercises?|"
    r"[Yy]our (answer|function)|Write your|terminal and|notebook|the lab(?! manual))\b|"
    r"`assert`|^(Now |Then |First )?([Mm]ove (the|\*)|[Cc]hoose (a track|that|\W)|"
    r"[Tt]ry (?!to )|[Cc]hange (it|the)|[Gg]o back|(Leave|Set) the |Watch which)|"
    r"^(Now r|R)aise .*explorer"
)
_ABOUT_PYTHON = re.compile(
    r"^`[^`]*([a-z]\.[a-zA-Z]|[(\[]|labkit)|`[^`]*(np\.|rng\.|[@|]|\*\*[a-z]|=[a-z]+\.)[^`]*`|NumPy|"
    r"Python|In (the code|`)|The sign `|into a function|function below|Each function returns"
)


def for_the_room(paragraph: str, is_an_answer: bool = False) -> str:
    """Leave out asides in brackets, and what tells a reader to use the notebook or read its Python.

    What goes on from such a sentence is left out with it, unless it is part of an answer.

    >>> for_the_room("Mutation helps. Tick the box. Now it is flat. Each dot is a run.")
    'Mutation helps. Each dot is a run.'
    """
    kept: list[str] = []
    is_doing = is_python = bool(_ABOUT_PYTHON.search(fitting.sentences(paragraph)[0]))
    for part in fitting.sentences(paragraph):
        stands_alone = (
            is_an_answer or TURNS.match(part) or terms(part) or ABOUT_A_PICTURE.search(part)
        )
        is_told = _FOR_A_READER.search(part) and not TURNS.match(part)
        is_doing = bool(is_told or (is_doing and not stands_alone))
        is_python = bool(_ABOUT_PYTHON.search(part) or (is_python and LEANS_BACK.match(part)))
        is_aside = is_python or (part.startswith("(") and part.endswith(")"))
        if not is_doing and (not is_aside or terms(part) or TURNS.match(part)):
            kept.append(part)
    return " ".join(kept)


def at_its_turn(paragraph: str) -> list[str]:
    """Cut a paragraph where it turns to what comes next.

    >>> at_its_turn("So it failed. Here is another run. It is longer.")
    ['So it failed.', 'Here is another run. It is longer.']
    """
    parts = fitting.sentences(paragraph)
    turn = next((n for n, part in enumerate(parts) if TURNS.match(part)), 0)
    return [" ".join(half) for half in (parts[:turn], parts[turn:]) if half]


def key_and_rest(paragraph: str) -> tuple[str, str]:
    """Cut a paragraph where it starts to say how to read a picture. That part is given first."""
    parts = fitting.sentences(paragraph)
    cut = next((n for n, part in enumerate(parts) if ABOUT_A_PICTURE.search(part)), len(parts))
    return " ".join(parts[cut:]), " ".join(parts[:cut])


def points_ahead(paragraph: str) -> bool:
    """Whether a paragraph announces something."""
    return any(_POINTS_AHEAD.match(part) for part in fitting.sentences(paragraph))


def terms(text: str) -> set[str]:
    """Give the new terms of a text: a few words in bold, but not a bold sentence."""
    return {
        term.lower() for term in _TERM.findall(text) if re.fullmatch(r"(\S+ ){0,3}\S*[^.?]", term)
    }


def asking(question: str) -> str:
    """Give a Predict box without its last words on how to use the explorer."""
    asked, mark, rest = question.rpartition("?")
    return f"{asked}{mark} {for_the_room(rest)}".strip() if rest[:1] == " " and mark else question
