"""Questions as Moodle XML: a category for each question, and a Cloze question for each variant."""

import functools
import hashlib
import html
import math
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from markdown_it import MarkdownIt

from labkit.questions.pages import in_base64
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Question

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_HOW_TO_TYPE = (
    "<p><small>Type one number in each box, not a fraction. Use the minus sign of the keyboard. "
    "Use the decimal sign of your Moodle's language: in English, 0.5.</small></p>"
)
#: Moodle decodes entities once it has cut a Cloze field up, so these signs are safe in that form.
_CLOZE_SIGNS = str.maketrans({"~": "&#126;", "}": "&#125;", "#": "&#35;", "\\": "&#92;"})


def as_xml(title: str, papers: Sequence[Sequence[tuple[Question, Problem]]]) -> str:
    """Write the file. A problem that two papers share is written once."""
    quiz = Element("quiz")
    top = "".join(filter(str.isprintable, title)).replace("/", "∕").strip()[:200] or "Exam"
    for place, variants in enumerate(zip(*papers, strict=True), 1):
        question = variants[0][0]
        category = SubElement(quiz, "question", type="category")
        _text(category, "category", f"top/{top}/{place:02} {question.title}")
        seen = set()
        for number, (_, problem) in enumerate(variants, 1):
            if (problem.statement, problem.picture) not in seen:
                seen.add((problem.statement, problem.picture))
                _add(quiz, f"{question.title}, variant {number}", question.lesson, problem)
    indent(quiz)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(quiz, "unicode") + "\n"


def _add(quiz: Element, name: str, lesson: int, problem: Problem) -> None:
    question = SubElement(quiz, "question", type="cloze")
    _text(question, "name", name)
    text = _text(question, "questiontext", _question_text(problem), format="html")
    if problem.picture:
        file = SubElement(text, "file", name=_file_name(problem), path="/", encoding="base64")
        file.text = in_base64(problem.picture.svg)
    _text(question, "generalfeedback", _block(problem.solution), format="html")
    _text(SubElement(question, "tags"), "tag", f"lesson-{lesson}")


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _file_name(problem: Problem) -> str:
    return hashlib.sha256(str(problem.picture).encode()).hexdigest()[:8] + ".svg"


def _question_text(problem: Problem) -> str:
    pieces = [_block(problem.text)]
    if problem.picture:
        alt = html.escape(problem.picture.alt)
        pieces.append(f'<p><img src="@@PLUGINFILE@@/{_file_name(problem)}" alt="{alt}"></p>')
    # The parts count equally, as on paper, and Moodle's weights must be whole numbers.
    weight = math.lcm(*(1 if part.signs else len(part.items) for part in problem.parts))
    for label, part in zip(problem.labels, problem.parts, strict=True):
        pieces += [_block(label + part.prompt), f"<p>{_fields(part, weight)}</p>"]
    if not all(part.signs for part in problem.parts):
        pieces.append(_HOW_TO_TYPE)
    return "\n".join(pieces)


def _fields(part: Part, weight: int) -> str:
    """Give a row of numbers a box for each. A single box can name the known mistakes too."""
    if len(part.items) > 1 and not part.signs:
        share = weight // len(part.items)
        return " ".join(f"{{{share}:NUMERICAL:={_accepted(part, item)}}}" for item in part.items)
    answers = [f"={_accepted(part, part.answer)}"]
    answers += [f"%0%{_accepted(part, it.answer)}#{_cloze(it.hint)}" for it in part.named_mistakes]
    kind, note = (
        ("SHORTANSWER", " <small>(with no spaces)</small>") if part.signs else ("NUMERICAL", "")
    )
    return f"{{{weight}:{kind}:{'~'.join(answers)}}}{note}"


def _accepted(part: Part, answer: Any) -> str:
    items = part.flat(answer)
    if part.signs:
        return "".join(items).replace("*", r"\*")  # a bare star would stand for any text
    return f"{items[0]}:0" if isinstance(items[0], int) else f"{items[0]:.8f}:{part.tolerance:.8f}"


def _cloze(text: str) -> str:
    inline = _MARKDOWN.renderInline(_bracketed(text))
    return html.escape(inline, quote=False).translate(_CLOZE_SIGNS)


@functools.lru_cache(maxsize=1024)
def _block(text: str) -> str:
    page = _MARKDOWN.render(_bracketed(text))
    return page.replace("<table>", '<table class="table table-sm table-bordered w-auto">')


def _bracketed(text: str) -> str:
    """Moodle draws the formulas itself. Put them in its brackets, out of Markdown's reach."""
    return re.sub(
        r"\$(.+?)\$", lambda tex: re.sub(r"([^a-zA-Z\d ])", r"\\\1", rf"\({tex[1]}\)"), text
    )
