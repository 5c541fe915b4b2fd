"""Make notebooks/glossary.ipynb from the lists in tools/glossary: python tools/build_glossary.py

Each entry is a paragraph, which fits a phone as a table would not. A search box filters them. They
are all in one cell, because JupyterLab may leave a cell that is out of view out of the page.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from run_lessons import LESSONS, clean

from labkit import _files

LISTS = Path(__file__).with_name("glossary")
STORED = LESSONS / "glossary.ipynb"
ALPHABET = "абвгґдеєёжзиіїйклмнопрстуфхцчшщъыьэюя"  # both languages' letters, each in its order
BREAK = "  \n"  # Markdown's line break
OPENING = """\
# Glossary

Every term of the course, with the lesson that teaches it. Type a word in the box below, in English,
Ukrainian or Russian. <span class="jupyterlab">**Ctrl+F** (**⌘F** on a Mac) takes you there.</span>
After the terms come the notation, the words that the course's sources use differently, and an index
for each of the two languages.

A Ukrainian word in **bold** is the manual's own, and a Russian one in bold is from the paper or the
pages around it. The others are the usual terms, or a plain translation where none is settled."""
SOURCES = """\
## If you hold the sources

The course grew from a Ukrainian lab manual and a Russian paper. You need neither, but if you read
them beside the lessons, these are the places where a word or a letter can mislead."""


def rows(name: str, columns: int) -> list[list[str]]:
    """Read a list. A line has fields between ` | `, and the last gives lessons by number."""
    found = {}
    for line in (LISTS / name).read_text(encoding="utf-8-sig").splitlines():
        if line.strip() and not line.startswith("#"):
            row = [field.strip() for field in line.split(" | ")]
            if len(row) != columns:
                raise SystemExit(f"{name}: this line needs {columns} fields: {line}")
            found[tuple(row)] = row
    return list(found.values())


def lessons(numbers: str) -> str:
    links = []
    for number in re.findall(r"\d+", numbers):
        path = next(LESSONS.glob(f"{int(number):02}-*.ipynb"), None)
        links.append(f"[Lesson {number}]({path.name})" if path else f"Lesson {number}")
    if "project" in numbers:
        links.append("[Term project](term-project.ipynb)")
    return ", ".join(links)


def place(word: str) -> list[int]:
    """Give a word's place in the alphabet."""
    letters = [letter for letter in word.lower() if letter.isalnum() or letter == " "]
    return [ord("а") + ALPHABET.index(x) if x in ALPHABET else ord(x) for x in letters]


def initial(row: list[str]) -> str:
    first = next(letter for letter in row[0] if letter.isalnum())
    return "0–9" if first.isdigit() else first.upper()


def index(terms: list[list[str]], column: int) -> Iterator[str]:
    """List a language's words, in one paragraph for each letter."""
    pairs = [[word, row[0]] for row in terms for word in re.split(r", (?![^(]*\))", row[column])]
    for _, group in groupby(sorted(pairs, key=lambda pair: place(pair[0])), initial):
        yield BREAK.join(f"{word.replace('**', '')} → {term}" for word, term in group)


def paragraphs() -> Iterator[str]:
    terms = sorted(rows("terms.txt", 5), key=lambda row: place(row[0]))
    names = [row[0].lower() for row in terms]
    if twice := {name for name in names if names.count(name) > 1}:
        raise SystemExit(f"terms.txt defines these twice: {', '.join(sorted(twice))}")
    yield "## Terms"
    for letter, group in groupby(terms, initial):
        yield f"### {letter}"
        for term, meaning, ukrainian, russian, numbers in group:
            words = f"Ukrainian: {ukrainian} · Russian: {russian}"
            yield BREAK.join([f"**{term}** · {meaning} {lessons(numbers)}", words])
    yield "## Notation\n\nA letter may come back in another lesson with another meaning."
    for symbol, meaning, numbers in rows("notation.txt", 3):
        yield f"{symbol} · {meaning} {lessons(numbers)}"
    yield SOURCES
    for source, theirs, ours, numbers in rows("sources.txt", 4):
        yield f"The {source.lower()} writes: {theirs}{BREAK}We say: {ours} · {lessons(numbers)}"
    yield from ("## Ukrainian index · Український покажчик", *index(terms, 2))
    yield from ("## Russian index · Русский указатель", *index(terms, 3))
    yield "---\n\nBack to [0. Start here](00-start-here.ipynb)"


def glossary() -> str:
    search = (LISTS / "search.html").read_text(encoding="utf-8")
    shown = [new_output("display_data", {"text/html": search})]
    box = new_code_cell(f"%%html\n{search}", outputs=shown, execution_count=1)
    entries = new_markdown_cell("\n\n".join(paragraphs()))
    notebook = new_notebook(cells=[new_markdown_cell(OPENING), box, entries])
    clean(notebook)
    notebook.cells[1].metadata = {"jupyter": {"source_hidden": True}, "tags": ["remove-input"]}
    return nbformat.writes(notebook) + "\n"


if __name__ == "__main__":
    _files.write_text(STORED, glossary())
