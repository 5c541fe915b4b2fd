"""`labkit slides`: each lesson as a lecture that fits the screen and gives no answer away."""

import ast
import re
from base64 import b64encode
from functools import cache
from io import BytesIO

import nbformat
import pytest
from lessons.jupyterlab import open_page
from lessons.reading import LESSONS
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from typer.testing import CliRunner

from labkit import explorers
from labkit.cli import app
from labkit.grading.lab.labs import LabError
from labkit.grading.lab.notebooks import read_notebook
from labkit.slides import choosing, frames, guessing, page, reading, script, wording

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


def on(slide):
    """Give all that the room sees on a slide, with each picture's description for the picture."""
    return " ".join([slide.above, *slide.html, *(f.alt for f in slide.frames), *slide.below])


def lecture_of(*cells):
    """Make a lecture of one section. A text stands for a Markdown cell."""
    cells = ["# Title\n\n**Why?**\n\n## Part", *cells]
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return choosing.lecture(reading.pieces(cells))[1:]


def shown(*cells):
    return [on(slide) for slide in lecture_of(*cells)]


def picture(alt, *tags):
    Image.new("RGB", (30, 10)).save(png := BytesIO(), "png")
    data, about = {"image/png": b64encode(png.getvalue()).decode()}, {"image/png": {"alt": alt}}
    output = new_output("display_data", data, metadata=about)
    return new_code_cell("plots.draw()", outputs=[output], metadata={"tags": list(tags)})


def tagged(tag, text):
    return new_markdown_cell(text, metadata={"tags": [tag]})


@pytest.fixture(scope="module")
def screen(chromium):
    with open_page(chromium, size=(1280, 720)) as screen:
        yield screen


@each_lesson
def test_a_lecture_has_the_whole_lesson_and_asks_before_it_answers(path):
    pieces = pieces_of(path)
    lecture = choosing.lecture(pieces)
    kinds = [slide.kind for slide in lecture]
    assert 20 <= len(lecture) <= choosing.MOST_SLIDES
    assert "?" in lecture[0].above and "Take-aways" in [slide.title for slide in lecture]
    source = "".join(cell["source"] for cell in read_notebook(path)["cells"])
    assert kinds.count("predict") == source.count("> **Predict")
    for number in (n for n, kind in enumerate(kinds) if kind == "predict"):
        assert kinds[number + 1] == "answer", lecture[number].below
    folds = re.findall(r"labkit-fold.*?</details>", str(read_notebook(path)["cells"]))
    early = {frame.png for slide in lecture if slide.kind == "predict" for frame in slide.frames}
    assert not early & set(re.findall(r'base64,([^"]+)', "".join(folds)))
    notes = "".join(slide.notes for slide in lecture)
    assert all(piece.text in notes for piece in pieces if piece.kind in ("prose", "answer"))


@each_lesson
def test_a_piece_comes_once_and_with_all_that_it_needs(path):
    pieces = script.script(pieces_of(path))
    needed, chosen = script.needs(pieces), choosing.chosen(pieces)
    assert [piece.text for piece in chosen if not needed[piece] <= set(chosen)] == []
    lecture = choosing.lecture(pieces_of(path))
    said = "\n\n".join(words for slide in lecture for words in [slide.above, *slide.below])
    for piece in (piece for piece in chosen if piece.kind in ("prose", "predict", "answer")):
        for sentence in re.findall(r"[A-Z][^.?!\n]{50,}[.?]", piece.text):
            assert said.count(sentence) == sum(one.text.count(sentence) for one in chosen)
    assert all(slide.frames or slide.html for slide in lecture if slide.kind == "answer")


def test_a_section_starts_from_its_opening_and_a_term_comes_with_its_definition():
    cells = ["A cart swings.", picture("CART"), "It is quick.", "A **reward** is a score."]
    cells += [picture("SCORES"), "It rises.", "No slide needs me.", "## Next"]
    seen = " ".join(shown(*cells, tagged("slide", "A high reward wins.")))
    assert re.search("A cart swings.*is a score.*A high reward", seen, re.S)
    assert "No slide needs me" not in seen


def test_words_that_point_at_something_come_with_it_or_not_at_all():
    comment = tagged("slide", "The flights on the left form a tree.")
    [slide] = shown("Moths fly.", picture("FLIGHTS", "answer"), comment)
    assert "FLIGHTS" in slide and "form a tree" in slide
    lead = "This is **MAP-Elites**. It is short enough to write in full."
    printed = [new_output("stream", text="204 cells are filled.")]
    [slide] = shown(lead, new_code_cell("elites = {}", outputs=printed))
    assert "in full" in slide and "elites" in slide
    assert shown(lead, new_code_cell("elites = {}\n" * 99)) == []


def test_a_list_stays_with_the_sentence_that_announces_it():
    filler = "A cart runs on a rail. " * 30
    seen = shown(f"{filler}\n\nThree things happen.\n\n1. Sense.\n2. Act.\n3. Move.")
    assert len(seen) == 2 and seen[1].startswith("Three things happen") and "3. Move" in seen[1]


def test_a_question_has_its_set_up_and_the_answer_has_the_picture_and_its_key():
    set_up = "We count seconds, or laps. The blue car is the best."
    asked = "> **Predict.** What will these two rewards do?\n\nPress **Play**."
    answer = "<details><summary>Answer</summary>\n\nThey cheat.\n\n</details>"
    question, reply = shown(set_up, asked, picture("CARS"), answer)
    assert "seconds, or laps" in question and not re.search("blue|CARS|cheat|Press", question)
    assert re.search("blue car.*CARS.*They cheat", reply)
    assert "CARS" not in shown("We race.", asked, picture("CARS", "in-view"), answer)[0]
    assert "CARS" in shown("We race.", asked, picture("CARS", "in-view", "slide"), answer)[0]


def test_a_large_table_is_still_the_evidence():
    def reply(row):
        output = new_output("display_data", {"text/html": f"<table>{row}</table>"})
        answer = "<details><summary>Answer</summary>\n\nBelow it.\n\n</details>"
        return lecture_of("> **Predict.** Where?", new_code_cell(outputs=[output]), answer)[1]

    tall = reply("<tr><td>1</td><td>262</td></tr>" * 15)
    assert tall.is_side_by_side and "262" in on(tall) and tall.below == ["Below it."]
    wide = reply("<tr>" + "".join(f"<td>evaluations{n}</td>" for n in range(9)) + "</tr>")
    assert "evaluations3" in on(wide) and "evaluations8" not in on(wide)


@pytest.mark.parametrize(
    "words",
    [
        "Choose a track, or draw one.",
        "Tick the box. Diversity no longer falls.",
        "`np.arange(5)` is the numbers 0 to 4. It starts at 0.",
        "(The manual has another name for it.)",
    ],
)
def test_words_for_a_reader_stay_in_the_notes(words):
    assert wording.for_the_room(f"Cars drive. {words}") == "Cars drive."


def test_the_tag_notes_keeps_a_cell_off_the_slides():
    cells = ["A **cart** runs.", tagged("notes", "A **pole** falls."), picture("POLE", "notes")]
    [slide] = lecture_of(*cells)
    assert "pole" not in on(slide).lower() and "A **pole** falls." in slide.notes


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
    text = "Before the title.\n\n# <script>alert(1)</script>\n\n## Part\n\n"
    text += "A **term** is </aside><img src=x onerror=y>."
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), mine)
    assert slides(mine, "-o", mine).exit_code == 2
    assert slides(mine, "-o", tmp_path / "a.html").exit_code == 0
    assert not re.search("<script>alert|onerror=y>", (tmp_path / "a.html").read_text("utf-8"))
