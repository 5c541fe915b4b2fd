"""Find one student's ID, name or numbers in another student's notebook."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from labkit.classroom.similarity.passages import MAX_CHARACTERS, WORD, fold
from labkit.classroom.similarity.work import Finding, Strength, Work
from labkit.grading.lab.notebooks import Notebook, recorded_variant

NUMBER = re.compile(r"\d+(?:\.\d+)?")
MAX_OUTPUT = 1000  # characters of each cell's printed output
#: Five digits turn up by chance in a class of 300. They only add to a lead; nine make one.
SOME_DIGITS, SURE_DIGITS = 5, 9
Tokens = tuple[str, ...]


class Signs:
    """Runs of words or of numbers that belong to certain students."""

    def __init__(self, split: Callable[[str], Tokens]) -> None:
        self.split = split
        self._owners: dict[Tokens, dict[str, str]] = defaultdict(dict)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._search = cache(self._signs_in)  # Most cells are the same in every notebook.

    def add(self, text: str, owner: str) -> None:
        """Note that this text is the owner's."""
        if sign := self.split(text):
            self._owners[sign][owner] = text
            self._lengths[sign[0]].add(len(sign))

    def foreign(self, texts: Iterable[str], own_texts: Iterable[str]) -> dict[str, list[str]]:
        """Give, for each owner, the signs that are in `texts` and not in `own_texts`."""
        own = {sign for text in own_texts for sign in self._search(text)}
        found = defaultdict(list)
        for sign in sorted({sign for text in texts for sign in self._search(text)} - own):
            for owner, text in self._owners[sign].items():
                found[owner].append(text)
        return found

    def _signs_in(self, text: str) -> list[Tokens]:
        tokens = self.split(text)
        runs = (
            tokens[at : at + length]
            for at, token in enumerate(tokens)
            for length in self._lengths.get(token, ())
        )
        return [run for run in runs if run in self._owners]


def find_owners(works: Sequence[Work], score: Callable[[str, str], float]) -> Iterator[Finding]:
    """Yield what each notebook has of other students.

    Several students may share a variant. It is then a weak lead to the one with the best `score`.
    """
    people, words = Signs(_words), Signs(_words)
    numbers = Signs(lambda text: tuple(NUMBER.findall(text)))
    issued = defaultdict(list)
    for work in works:
        for claim in _claims(work.handout):
            issued[claim].append(work.id)
        for text in filter(_identifies, _names(work)):
            people.add(text, work.id)
        for text in _values(work):
            if text.isalnum() and not text.isdigit():
                if len(text) >= 8:
                    words.add(text, work.id)
            elif len(digits := _digits(text)) >= SOME_DIGITS and len(set(digits)) > 2:
                numbers.add(text, work.id)

    for work in works:
        if work.notebook is None or work.earlier:
            continue
        texts = _texts(work.notebook)
        own = [*_texts(work.handout), *_names(work), *_values(work)]
        holders: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for claim in _claims(work.notebook) - _claims(work.handout):
            if claim in issued:
                holders[f"is labelled “{claim}”, like the notebook issued to", True].update(
                    issued[claim]
                )
        for owner, signs in people.foreign(texts, own).items():  # Honest students name a helper.
            holders[f"mentions “{max(signs, key=len)}”, who is", False].add(owner)
        for owner, signs in words.foreign(texts, own).items():
            holders[f"has “{max(signs, key=len)}”, which belongs to", True].add(owner)
        for owner, signs in numbers.foreign(texts, own).items():
            distinct = {number for sign in signs for number in NUMBER.findall(sign)}
            sure = len(_digits(" ".join(distinct))) >= SURE_DIGITS
            shown = max(signs, key=len)[:80]
            holders[f"has the numbers of “{shown}”, which were given to", sure].add(owner)
        for (what, sure), owners in sorted(holders.items()):
            owner = max(sorted(owners), key=lambda owner: score(work.id, owner))
            others = f" and {len(owners) - 1} more" if len(owners) > 1 else ""
            strength: Strength = "chance" if not sure else "weak" if others else "strong"
            yield Finding(
                work.id, owner, f"The work of {work.id} {what} {owner}{others}.", strength
            )


def _words(text: str) -> Tokens:
    return tuple(map(fold, WORD.findall(text)))


def _claims(notebook: Notebook) -> set[str]:
    """Say whose the notebook is, by its `open_lab` call and by its hidden metadata."""
    records = filter(None, map(recorded_variant, (notebook, notebook | {"cells": []})))
    return {
        who for record in records for key in ("student", "issued_to") if (who := record.get(key))
    }


def _names(work: Work) -> list[str]:
    return [work.id, work.name, *work.aliases]


def _identifies(name: str) -> bool:
    """Tell an ID or a name from what anybody might write.

    >>> [_identifies(name) for name in ("150", "x1", "parent", "2024117", "ab123", "Student 001")]
    [False, False, False, True, True, True]
    """
    parts = WORD.findall(name)
    letters = "".join(parts)
    if letters.isdigit():
        return len(letters) >= 7
    return len(letters) >= 5 and (len(parts) > 1 or not letters.isalpha())


def _values(work: Work) -> list[str]:
    return [str(value) for value in work.variant.values()]


def _digits(text: str) -> str:
    return "".join(NUMBER.findall(text)).replace(".", "")


def _texts(notebook: Notebook) -> list[str]:
    """Give each cell's source and the start of what it printed: old outputs give copies away."""
    texts, room = [], 2 * MAX_CHARACTERS
    for cell in notebook["cells"]:
        texts += [cell["source"], _printed(cell.get("outputs"))]
    kept = []
    for text in sorted(texts, key=len):
        kept.append(text[:room])
        room -= len(kept[-1])
    return kept


def _printed(outputs: Any) -> str:
    match outputs:
        case [{"text": str(text)}, *_]:
            return text[:MAX_OUTPUT]
        case [{"text": list(lines)}, *_]:
            return "".join(map(str, lines[:MAX_OUTPUT]))[:MAX_OUTPUT]
    return ""
