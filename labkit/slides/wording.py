"""Choose the sentences of a lesson's prose that belong on a slide."""

import re
from itertools import takewhile

from labkit.slides import fitting

TERM = re.compile(r"(?<![\w`*])\*\*(?!Predict)([^*`]+)\*\*")
_LEANS_BACK = re.compile(r"(This|That|These|Those|Such|It|Its|They|We say|We call|So|The \w+ is)\b")
_FOR_A_READER = re.compile(
    r"\b(explorers?|sliders?|[Cc]lick|[Tt]ick|[Dd]rag|[Pp]ress|Play|(next|this) cell|`assert`|"
    r"[Ee]xercise|[Yy]our (answer|function)|Move the|The picture shows|"
    r"(function|code|bits|table) below|In the code)\b"
)
_ABOUT_A_PICTURE = re.compile(r"\b(dashed|(blue|black|grey) (line|dot)|panel|[Ee]ach dot|axis is)")
_ABOUT_CODE = re.compile(r"`[^`]*(np\.|rng|[=@(])[^`]*`|NumPy|Python")
MOST_STEPS = 3


def for_the_room(paragraph: str) -> list[str]:
    """Give the sentences, but for those that tell one reader what to do with the notebook."""
    return [
        part for part in fitting.sentences(paragraph) if part and not _FOR_A_READER.search(part)
    ]


def _definitions(parts: list[str]) -> list[range]:
    """Find each sentence with a term in bold, together with those that it leans on."""
    found = []
    for end in (number for number, part in enumerate(parts) if TERM.search(part)):
        start = end
        while start and (_LEANS_BACK.match(parts[start]) or len(parts[start]) < 45):
            start -= 1
        found.append(range(start, end + 1))
    return found


def defining(paragraph: str) -> str:
    """Give the sentences that bring in new terms.

    >>> defining("Spin it once. This is **SUS**. Baker found it in 1987.")
    'Spin it once. This is **SUS**.'
    """
    parts = for_the_room(paragraph)
    wanted = sorted({number for span in _definitions(parts) for number in span})
    return " ".join(parts[number] for number in wanted if not parts[number].endswith(":"))


def leading_up(paragraphs: list[str], size: int, room: float, about_code: bool = False) -> str:
    """Give what fits of the words before something: new terms first, then the last sentences."""
    parts = [(n, part) for n, text in enumerate(paragraphs) for part in for_the_room(text)]
    parts = [(n, p) for n, p in parts if not _ABOUT_A_PICTURE.search(p)]  # which is not in view
    parts = [(n, p) for n, p in parts if not p[0].islower()]  # the end of a formula's sentence
    parts = [(n, p) for n, p in parts if about_code or TERM.search(p) or not _ABOUT_CODE.search(p)]

    def written(numbers: set[int]) -> str:
        kept = [parts[number] for number in sorted(numbers)]
        texts = (" ".join(part for n, part in kept if n == own) for own in range(len(paragraphs)))
        return "\n\n".join(filter(None, texts))

    taken: set[int] = set()
    # A last sentence that ends in a colon, or in nothing, runs on into what follows.
    runs_on = (
        [range(len(parts) - 1, len(parts))] if parts and parts[-1][1][-1] not in ".?)*" else []
    )
    for span in runs_on + _definitions([part for _, part in parts])[::-1]:
        if fitting.height(written(taken | set(span)), size) <= room:
            taken |= set(span)
    for number in reversed(range(len(parts))):
        if fitting.height(written(taken | {number}), size) > room:
            break
        taken.add(number)
    return written(taken)


def asking(question: str) -> str:
    """Give a Predict box without its last words on how to use the explorer."""
    asked, mark, rest = question.rpartition("?")
    return (
        f"{asked}{mark} {' '.join(for_the_room(rest))}".strip()
        if rest[:1] == " " and mark
        else question
    )


def following(paragraph: str, size: int, room: float) -> str:
    """Give what fits of the words after something, until they turn to the next piece of code."""
    parts = takewhile(
        lambda part: not (_ABOUT_CODE.search(part) or re.match("Let us|We can|Here", part)),
        for_the_room(paragraph),
    )
    return fitting.beginning(" ".join(parts), size, room)


def in_steps(answer: str, size: int, room: float) -> list[str]:
    """Cut an answer into a few parts that each fit. What is left after those is only spoken."""
    steps: list[str] = []
    while len(steps) < MOST_STEPS and (step := fitting.beginning(answer, size, room)):
        steps.append(step)
        answer = answer[len(step) :].strip()
        if not fitting.is_list(answer):  # the rest of an item is a paragraph of its own
            answer = re.sub(r"\n(?=[-*] |\d+\. )", "\n\n", answer, count=1)
    return steps
