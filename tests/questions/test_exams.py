"""`labkit exam`: its papers, its keys and its file for Moodle."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from lessons import jupyterlab
from typer.testing import CliRunner

from labkit.cli import app
from labkit.questions import Part, Problem, Question, bank, exams, moodle

FILES = "papers.html", "keys.html", "questions.xml"


def exam(folder, *more, lessons="1-7", seed="spring"):
    given = ["--lessons", lessons, "--variants", "3", "-o", str(folder), *more]
    return CliRunner().invoke(app, ["exam", *given, *["--seed", seed] * bool(seed)])


def papers(folder, name="papers.html"):
    return BeautifulSoup((folder / name).read_bytes(), "html.parser").select("article")


def test_the_same_seed_gives_the_same_papers_and_another_gives_others(tmp_path):
    for name, seed in ("one", "spring"), ("same", "spring"), ("other", "autumn"):
        assert exam(tmp_path / name, seed=seed).exit_code == 0
    for file in FILES:
        one, same, other = ((tmp_path / it / file).read_bytes() for it in ("one", "same", "other"))
        assert one == same != other
    exam(tmp_path / "more", "--papers", "6")
    assert papers(tmp_path / "more")[:4] == papers(tmp_path / "one")


def test_without_a_seed_a_secret_one_is_made_and_only_the_keys_hold_it(tmp_path):
    seed = re.search(r"The seed is (\w{16})", exam(tmp_path, seed=None).output)[1]
    assert [seed in (tmp_path / file).read_text("utf-8") for file in FILES] == [False, True, False]
    assert exam(tmp_path, seed=seed).exit_code == 0


def test_papers_are_equally_hard_and_neighbours_cannot_copy():
    made = exams.Exam("", bank.everything(), "seed").papers(6)
    assert len({tuple((item.question, item.points) for item in paper) for paper in made}) == 1
    for items in zip(*made, strict=True):
        answers = [tuple(part.key for part in item.problem.parts) for item in items]
        assert len(set(answers)) >= 5 and all(one != other for one, other in pairwise(answers))


@pytest.mark.parametrize("seed", range(20))
def test_an_exam_fills_its_time_and_covers_its_lessons(seed):
    chosen = exams.choose(bank.for_lessons("1-7"), str(seed), minutes=45)
    assert 43 <= sum(question.minutes for question in chosen) <= 45
    assert {question.lesson for question in chosen} == set(range(1, 8))


def test_a_paper_has_a_box_for_each_item_of_its_key_and_no_working(tmp_path):
    exam(tmp_path, "--questions", "all", "--papers", "1", lessons=f"0-{max(bank.lessons())}")
    (paper,), (key,) = papers(tmp_path), papers(tmp_path, "keys.html")
    for blank, answer in zip(paper.select(".blank"), key.select(".key"), strict=True):
        items = answer.text if "signs" in blank["class"] else answer.text.split(", ")
        assert len(blank.select("i")) == len(items)
    assert not paper.select(".key, .mistake")
    assert paper.select("math") and paper.select("img[src^='data:']")
    assert "$" not in paper.text + key.text


@pytest.mark.parametrize(
    ("more", "told"),
    [
        (["--lessons", "1-40"], "There is no lesson 40"),
        (["--lessons", "0", "--questions", "4"], "have 3 questions"),
        (["--questions", "0"], "ask for 1 to"),
        (["--lessons", "0", "--minutes", "60"], "can fill 2 to 6 minutes"),
        (["--minutes", "0"], "can fill"),
        (["--questions", "3", "--minutes", "20"], "not both"),
        (["--questions", "takover"], "Did you mean takeover?"),
        (["--papers", "1000000"], "1 to 1000 papers"),
        (["--variants", "0"], "1 to 1000 variants"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(tmp_path, more, told):
    result = exam(tmp_path / "exam", *more)
    assert (result.exit_code, told in result.output) == (2, True), result.output
    assert not (tmp_path / "exam").exists()


def test_the_keys_of_printed_papers_are_not_overwritten(tmp_path):
    exam(tmp_path)
    before = [(tmp_path / file).read_bytes() for file in FILES]
    assert "another exam" in exam(tmp_path, seed="autumn").output
    assert [(tmp_path / file).read_bytes() for file in FILES] == before


def test_questions_can_be_listed_and_named(tmp_path):
    assert "takeover" in exam(tmp_path, "--list").output
    exam(tmp_path, "--questions", "Random-keys, takeover")
    assert len(papers(tmp_path)[0].select("section")) == 2


def test_a_title_stays_text(tmp_path):
    exam(tmp_path, "--title", "Іспит 1/2 <script>\x07 & co")
    assert not papers(tmp_path)[0].select("script")
    category = ElementTree.parse(tmp_path / "questions.xml").findtext("question/category/text")
    assert category.split("/")[:2] == ["top", "Іспит 1∕2 <script> & co"]


def test_moodle_gets_a_category_for_each_question_with_the_papers_as_its_variants(tmp_path):
    exam(tmp_path, "--questions", "convergence-plot,takeover", "--papers", "1")
    quiz = ElementTree.parse(tmp_path / "questions.xml").getroot()
    assert [each.get("type") for each in quiz] == ["category", *["cloze"] * 3] * 2
    text = quiz[1].findtext("questiontext/text")
    assert f"@@PLUGINFILE@@/{quiz[1].find('questiontext/file').get('name')}" in text
    keys = [key.text for key in papers(tmp_path, "keys.html")[0].select(".key")]
    assert re.findall(r"NUMERICAL:=(\d+)", text) == keys[:2]


def test_moodles_traps_are_avoided():
    parts = [
        Part("Signs.", "10**", "", [("1***", r"Not ~ # or $\frac{a}{b}$.")], signs="01*"),
        Part("A row of $x_1 * x_2 * x_3$.", [-4, 0.375], ""),
        Part("One.", 1 / 3, "", places=2),
    ]
    question = Question("traps", "Traps", 0, 1, None)
    quiz = ElementTree.fromstring(moodle.as_xml("Exam", [[(question, Problem("", parts))]] * 2))
    assert len(quiz) == 2  # the repeated variant is left out
    text = quiz[1].findtext("questiontext/text")
    assert r"\(x_1 * x_2 * x_3\)" in text
    assert re.findall(r"\{\d+:[^}]*\}", text) == [
        r"{2:SHORTANSWER:=10\*\*~%0%1\*\*\*#Not &#126; &#35; or "
        "&#92;(&#92;frac{a&#125;{b&#125;&#92;).}",
        "{1:NUMERICAL:=-4.00000000:0.00000100}",
        "{1:NUMERICAL:=0.37500000:0.00000100}",
        "{2:NUMERICAL:=0.33333333:0.00900000}",
    ]


def test_every_question_fits_on_a_sheet_of_a4_with_no_network(tmp_path, chromium):
    exam(tmp_path, "--questions", "all", "--papers", "1", lessons=f"0-{max(bank.lessons())}")
    millimetre = 96 / 25.4
    with jupyterlab.open_page(chromium, (round(176 * millimetre), 900)) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.emulate_media(media="print")
        for file in FILES[:2]:
            page.goto((tmp_path / file).as_uri())
            too_large = page.evaluate(
                """height => [...document.querySelectorAll("section, .nb-text")]
                .filter(it => it.scrollWidth > it.clientWidth + 1 || it.offsetHeight > height)
                .map(it => it.innerText)""",
                230 * millimetre,
            )
            assert too_large == []
    assert all(url.startswith(("file:", "data:")) for url in asked)
