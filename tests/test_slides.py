"""`labkit slides`: each lesson as a lecture that fits the screen and gives no answer away."""

import ast
import re
from functools import cache

import nbformat
import pytest
from lessons.jupyterlab import open_page
from lessons.reading import LESSONS
from nbformat.v4 import new_markdown_cell, new_notebook
from typer.testing import CliRunner

from labkit import explorers
from labkit.cli import app
from labkit.grading.lab.labs import LabError
from labkit.grading.lab.notebooks import read_notebook
from labkit.slides import choosing, frames, guessing, page, reading

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
# For each slide, whatever lies outside it, and its smallest type and picture.
MEASURE = """() => Reveal.getSlides().map((slide, number) => {
  Reveal.slide(number, 0, 99);
  const [header, body] = [slide.querySelector('header'), slide.querySelector('.body')];
  const outside = (part, frame) => [...part.querySelectorAll('p, li, pre, table, img, math > *')]
    .filter((one) => {
      const [box, edge] = [one.getBoundingClientRect(), frame.getBoundingClientRect()];
      const wide = !one.closest('math') && one.scrollWidth > one.clientWidth + 2;
      return wide || box.right > edge.right + 9 || box.top < edge.top - 9
        || box.bottom > Math.min(edge.bottom + 9, 700);
    }).map((one) => one.textContent.slice(0, 40));
  const type = [...slide.querySelectorAll(':is(header, .body) *:not(math *)')]
    .map((one) => parseFloat(getComputedStyle(one).fontSize));
  return {
    number: number + 1, outside: [...outside(header, header), ...outside(body, body)],
    type: Math.min(...type),
    tall: Math.min(999, ...[...body.querySelectorAll('img')].map((img) => img.clientHeight)),
  };
})"""


@cache
def pieces_of(path):
    return reading.pieces(read_notebook(path)["cells"])


def slides(*words):
    return CliRunner().invoke(app, ["slides", *map(str, words)])


@pytest.fixture(scope="module")
def screen(chromium):
    with open_page(chromium, size=(1280, 720)) as screen:
        yield screen


@each_lesson
def test_a_lecture_has_the_whole_lesson_and_asks_before_it_answers(path):
    pieces = pieces_of(path)
    lecture = choosing.lecture(pieces)
    kinds = [slide.kind for slide in lecture]
    assert 20 <= len(lecture) <= 33
    assert "?" in lecture[0].above and "Take-aways" in [slide.title for slide in lecture]
    source = "".join(cell["source"] for cell in read_notebook(path)["cells"])
    assert kinds.count("predict") == source.count("> **Predict")
    for number in (n for n, kind in enumerate(kinds) if kind == "predict"):
        assert kinds[number + 1] == "answer", lecture[number].below
    folds = re.findall(r"labkit-fold.*?</details>", str(read_notebook(path)["cells"]))
    early = {frame.png for slide in lecture if slide.kind != "answer" for frame in slide.frames}
    assert not early & set(re.findall(r'base64,([^"]+)', "".join(folds)))
    notes = "".join(slide.notes for slide in lecture)
    assert all(piece.text in notes for piece in pieces if piece.kind in ("prose", "answer"))


@each_lesson
def test_code_is_shown_as_the_lesson_has_it(path):
    cells = read_notebook(path)["cells"]
    for piece in pieces_of(path):
        source = cells[piece.cell]["source"]
        if piece.kind == "code" and piece.cell >= 0 and "plots.source" not in source:
            written = [ast.dump(node) for node in ast.parse(source).body]
            assert all(ast.dump(node) in written for node in ast.parse(piece.text).body)


@each_lesson
def test_nothing_overflows_and_all_can_be_read_from_the_back(path, screen, tmp_path):
    """The stills stand in for the frames. DejaVu Sans, where it is installed, is the worst case."""
    html = page.as_html(choosing.lecture(pieces_of(path)))
    (tmp_path / "deck.html").write_text(html, encoding="utf-8")
    screen.goto((tmp_path / "deck.html").as_uri())
    screen.wait_for_function("Reveal.isReady()")
    for slide in screen.evaluate(MEASURE):
        assert not slide["outside"] and slide["type"] >= 24 and slide["tall"] >= 300, slide


def test_the_command_writes_one_file_with_frames_and_notes(screen, tmp_path):
    assert "25 slides" in slides(5, "-o", tmp_path / "5.html").output
    asked = []
    screen.on("request", lambda request: asked.append(request.url))
    screen.goto((tmp_path / "5.html").as_uri())
    screen.wait_for_function("Reveal.isReady()")
    assert screen.locator("section:has(img) >> .pictures > .fragment").count() >= 6
    assert not any(slide["outside"] for slide in screen.evaluate(MEASURE))
    screen.evaluate("Reveal.slide(0)")
    with screen.expect_popup() as opened:
        screen.keyboard.press("s")
    opened.value.get_by_text(re.compile(r"About \d+ minutes")).wait_for()
    opened.value.close()
    assert not [url for url in asked if not url.startswith(("file:", "data:"))]
    assert "Permission is hereby granted" in (tmp_path / "5.html").read_text(encoding="utf-8")


def test_frames_follow_a_tag_or_else_the_control_that_the_lesson_speaks_of():
    explorer = explorers.Explorer(
        lambda ax, seed, size, rate: ax.set_title(f"{seed} {size} {rate}"),
        alt="A title.",
        seed=explorers.slider("Seed", 1, 9),
        size=explorers.slider("Population", 2, 50),
        rate=explorers.slider("Mutation rate", 0, 100),
    )
    guess = guessing.guessed(explorer.controls, "Raise the rate to 30, and try other seeds.", False)
    assert guess == [{"rate": rate} for rate in (0, 30, 50, 100)]
    named = frames.settings_in("frame: Pop = 7; Seed = 2", explorer.controls)
    assert [frame.settings for frame in frames.drawn_at(explorer, [named])] == [
        "Seed: 2; Population: 7"
    ]
    for tag, cause in ("frame: Size = 7", "must begin one of"), ("frame: Pop = 99", "from 2 to 50"):
        with pytest.raises(LabError, match=cause):
            frames.settings_in(tag, explorer.controls)


@pytest.mark.parametrize("name", ["99", "selection", "2.5"])
def test_an_unknown_lesson_is_refused(name, tmp_path):
    result = slides(name, "-o", tmp_path / "a.html")
    assert result.exit_code == 2 and f"from 0 to {len(LESSONS) - 1}" in result.output
    assert not any(tmp_path.iterdir())


def test_a_lesson_of_ones_own_stays_text_and_is_never_written_over(tmp_path):
    mine = tmp_path / "mine.ipynb"
    text = "# <script>alert(1)</script>\n\n## Part\n\nA **term** is </aside><img src=x onerror=y>."
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), mine)
    assert slides(mine, "-o", mine).exit_code == 2
    assert slides(mine, "-o", tmp_path / "a.html").exit_code == 0
    assert not re.search("<script>alert|onerror=y>", (tmp_path / "a.html").read_text("utf-8"))
