"""What a reader with no kernel gets: the lessons as they are stored."""

import json
import re
from itertools import pairwise
from urllib.parse import unquote

import nbformat
import pytest
from lessons import reading
from lessons.reading import LESSONS, NOTEBOOKS

NUMBERS = [int(path.name[:2]) for path in LESSONS]
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def without_code(text):
    return re.sub(r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$", "", text, flags=re.S)


def test_the_course_has_nineteen_lessons_a_glossary_and_twenty_explorers():
    assert list(range(19)) == NUMBERS
    assert (reading.FOLDER / "glossary.ipynb").exists()
    assert sum(len(reading.stills(path)) for path in LESSONS) >= 20


@each_lesson
def test_lesson_has_the_house_structure(path):
    text = reading.prose(path)
    assert text.startswith(f"# {int(path.name[:2])}. ")
    assert re.search(r"\*About \d+ minutes", text)
    for part in "**After this lesson you can:**", "**Predict", "## Quiz", "## Take-aways":
        assert part in text
    assert "## Further reading" in text
    assert len(reading.stills(path)) >= 2
    html = "".join("".join(o.get("data", {}).get("text/html", "")) for o in reading.outputs(path))
    assert "labkit-quiz" in html
    assert html.count("✓ Right.") >= 3


@each_lesson
def test_the_quiz_cannot_be_passed_by_always_clicking_one_place(path):
    html = "".join("".join(o.get("data", {}).get("text/html", "")) for o in reading.outputs(path))
    questions = [re.findall("✓ Right|✗ Not quite", part) for part in html.split("<p ")]
    assert len({marks.index("✓ Right") for marks in questions if marks}) > 1


@each_lesson
def test_exercises_are_blank_and_have_a_hint_and_a_solution(path):
    exercises = reading.exercises(path)
    assert len(exercises) >= 3
    numbers = re.findall(r"^### Exercise (\d+)", reading.prose(path), re.M)
    assert numbers == [str(number + 1) for number in range(len(exercises))]
    for exercise in exercises:
        assert "..." in exercise.stub, exercise.name
        assert "<summary>Hint" in exercise.folded, exercise.name
        assert exercise.solution.strip(), exercise.name


@each_lesson
def test_last_cell_links_to_the_neighbours(path):
    last = reading.cells(path)[-1]["source"]
    number = int(path.name[:2])
    for neighbour in {number - 1, number + 1} & set(NUMBERS):
        assert f"]({neighbour:02}-" in last


@each_notebook
def test_links_resolve(path):
    targets = re.findall(r"\]\((?!https?://)([^)#]+)[^)]*\)", without_code(reading.prose(path)))
    # Students get the notebooks in one flat folder, so a link cannot lead out of it.
    assert {unquote(target) for target in targets} <= {path.name for path in NOTEBOOKS}


@each_notebook
def test_headings_and_folds_are_well_formed(path):
    text = without_code(reading.prose(path))
    levels = [len(marks) for marks in re.findall(r"^(#+) ", text, re.M)]
    assert levels.count(1) == 1
    assert all(below <= above + 1 for above, below in pairwise(levels))
    for cell in reading.cells(path, "markdown"):
        source = without_code(cell["source"])
        assert source.count("<details") == source.count("</details>"), cell["source"]


@each_notebook
def test_every_picture_has_alternative_text(path):
    for output in reading.outputs(path):
        data = output.get("data", {})
        if "image/png" in data:
            alt = output["metadata"].get("image/png", {}).get("alt", "")
            assert len(alt.split()) >= 5, data["text/plain"]
        assert not re.search(r"<img(?![^>]* alt=)", "".join(data.get("text/html", "")))


@each_notebook
def test_notebook_is_stored_executed_and_clean(path):
    text = path.read_text(encoding="utf-8")
    nbformat.validate(json.loads(text))
    assert len(text) < 1_000_000
    assert "vnd.jupyter.widget" not in text
    counts = [cell["execution_count"] for cell in reading.cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))
    for output in reading.outputs(path):
        assert output["output_type"] != "error"
        assert output.get("name") != "stderr"
        data = output.get("data", {"text/plain": output.get("text")})
        if set(data) == {"text/plain"}:
            leftovers = r"site-packages|/(home|tmp|Users)/| at 0x|<Axes|<Figure"
            assert not re.search(leftovers, "".join(data["text/plain"]))
    assert all("image/png" in json.dumps(still["data"]) for still in reading.stills(path))
