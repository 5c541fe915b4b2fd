import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from lessons import reading
from markdown_it import MarkdownIt

TOOLS = reading.FOLDER.parent / "tools"
GLOSSARY = reading.FOLDER / "glossary.ipynb"
LONGEST_TERM = 5  # words
NOT_A_TERM = re.compile(r"[.,:?!]$|[▶▸]|^[\d.]+( |$)|^\"")  # a sentence, menu, number or quotation


def lines_of(name):
    lines = (TOOLS / "glossary" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def plain(words):
    """Letter case, hyphens, an article and a plural's s make no difference."""
    words = " ".join(words.lower().replace("-", " ").split())
    return re.sub(r"^(an?|the|plural) |s$", "", words)


def known_names():
    """Each name of each term, also as a sentence shortens it: the *hidden* layer, its *size*."""
    for line in lines_of("terms.txt"):
        for name in re.split(r", | \(", line.partition(" | ")[0]):
            name = name.removesuffix(")")
            yield from (name, name.rpartition(" ")[0], re.split(" (?:of|in|to) ", name)[0])


def bold_phrases(text):
    for bold in BeautifulSoup(MarkdownIt().render(text), "html.parser")("strong"):
        phrase = " ".join(bold.text.split())
        if len(phrase.split()) <= LONGEST_TERM and not NOT_A_TERM.search(phrase):
            yield phrase


def missing_terms(text):
    known = {plain(name) for name in (*known_names(), *lines_of("not-terms.txt"))}
    return sorted({phrase for phrase in bold_phrases(text) if plain(phrase) not in known})


@pytest.mark.parametrize(
    "path", [path for path in reading.NOTEBOOKS if path != GLOSSARY], ids=lambda path: path.stem
)
def test_every_bold_term_is_in_the_glossary(path):
    missing = missing_terms(reading.prose(path))
    assert not missing, f"Add {missing} to tools/glossary/terms.txt, or else to not-terms.txt."


def test_a_new_term_would_be_noticed():
    text = "**Predict.** Two **Hidden layers** make a **particle\nswarm**, as in `1**0**`."
    assert missing_terms(text) == ["particle swarm"]


def test_the_stored_glossary_is_made_from_the_lists():
    code = "import build_glossary as g; print(g.glossary() == g.STORED.read_text('utf-8'))"
    built = subprocess.run([sys.executable, "-c", code], cwd=TOOLS, capture_output=True, text=True)
    assert built.stdout == "True\n", built.stderr or "Run python tools/build_glossary.py"
    assert "\n**chromosome** " in reading.prose(GLOSSARY)
