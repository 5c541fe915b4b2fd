"""A student's text and outputs keep their formulas and pictures, and never act on the page."""

import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.grading.feedback.rendering import cell_html, not_shown, output_html, text_html
from labkit.grading.reports import CellError, CellRun, Output

PNG = "iVBORw0KGgoAAAA="
STARTS = ["\n[a]: ", "$", "$$", "\n+ ", "`", "<b ", "<!--", ">", "<", "{", "}", "\n# ", "[", "]("]
PIECES = [
    *("\ue0000\ue001", "&#xE000;7\ue001", '<img alt="', "<code>"),
    *("<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<img src='//example.org/a'>"),
    *("[a](javascript:alert(1))", "![a](http://example.org/a.png)", "<iframe src=a>", "<svg>"),
    *(r"\text{<script>}", r"\href{javascript:a}{b}", "$", "$$", "`", "\n\n", "</div>", "<!--"),
    *("<div style='background:url(//example.org)'>", "<div style='position:fixed'>", "<style>"),
    *("<math><mtext><table>", "<a href='javascript:a'>", "<form>", '"', "<b onclick=a>"),
]


def tags_of(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_nothing_typed_or_shown_can_run_or_fetch(text):
    outputs = [Output(kind, text) for kind in ("printed", "markdown", "html", "figure")]
    html = cell_html(CellRun(1, text, outputs, CellError(1, 1, text)))
    assert html.count("<div") == html.count("</div>")
    for tag, attributes in tags_of(html):
        assert tag not in ("script", "iframe", "a", "style", "svg", "form")
        assert not any(name.startswith("on") or name == "href" for name in attributes)
        assert attributes.get("src", "data:image/").startswith("data:image/")
        assert not any(word in attributes.get("style", "") for word in ("url", "position"))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"so $\frac{a_1}{2} < b$", "<mfrac>"),
        ("$$\nx^2\n$$", '<math display="block">'),
        ("\\begin{align}a &= 1\\\\b &= 2\\end{align}", "<mtable"),
        (r"$\left( x$", r"<code>$\left( x$</code>"),
        ("[median]: 8101", "[median]: 8101"),
        ("It is\n$$\na\n+ b\n$$", "<mo>+</mo>"),
        (r"$\boxed{1}$", '<menclose notation="box">'),
        (r"$$\begin{aligned}a \\ b\end{aligned}$$", "</mtr><mtr>"),
        (r"$$a \\ b$$", "</mtr><mtr>"),
        ("`$a$`\n\n    $b$", "<code>$b$\n</code>"),
        ("![][1]\n\n[1]: attachment:my%20plot.png", f"data:image/png;base64,{PNG}"),
        ('<img src="plot.png">', "not inside the notebook: plot.png"),
        ("a<b and c>d, <T>", "a&lt;b and c&gt;d, &lt;T&gt;"),
        ("x<sub>1</sub>", "x<sub>1</sub>"),
        ("| a |\n|---|\n| 1 |", "<td>1</td>"),
        ("![](attachment:my%20plot.png)", f"data:image/png;base64,{PNG}"),
        ('<img src="attachment:my%20plot.png" width=50>', f"data:image/png;base64,{PNG}"),
        (f"![](data:image/png;base64,{PNG})", f"data:image/png;base64,{PNG}"),
        ("![](plot.png)", "not inside the notebook: plot.png"),
    ],
)
def test_what_students_type_is_laid_out(typed, shown):
    assert shown in text_html(typed, {"my plot.png": {"image/png": PNG}})


def test_every_formula_that_students_type_is_drawn():
    answers = Path(__file__).with_name("typed_answers.txt").read_text("utf-8").split("\n----\n")
    lost = [told for answer in answers for told in not_shown(answer)]
    assert [told.split("`")[1] for told in lost] == ["sketch.png", "plots/run 1.png"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*STARTS, "\n", "\n\n"]), max_size=10))
def test_no_word_vanishes(starts):
    html = text_html("".join(f"{start}{7000 + at} " for at, start in enumerate(starts)))
    shown = re.sub("<[^>]*>", "", html)
    assert all(str(7000 + at) in shown for at in range(len(starts)))


def test_a_cell_shows_its_figure_and_says_what_was_cut():
    assert PNG in output_html(Output("figure", PNG))
    assert "too long" in cell_html(CellRun(1, "x", cut=True))
    assert "too long" not in cell_html(CellRun(1, "x"))
