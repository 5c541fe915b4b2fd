import re
import subprocess
import sys
import types

import pytest
from bs4 import BeautifulSoup
from lessons import reading
from playwright.sync_api import sync_playwright

import labkit

TOOL = reading.FOLDER.parent / "tools" / "build_site.py"
NEEDS_JUPYTERLAB = re.compile(r"\b[Rr]un (?:the|this|each|every) cell|Shift\+Enter|Ctrl\+F|▸")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = subprocess.run([sys.executable, TOOL, folder], capture_output=True)
    assert build.returncode == 0, build.stderr.decode(errors="replace")
    return folder


@pytest.fixture(scope="module")
def phone(chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(offline=True, viewport={"width": 360, "height": 740})


def page_of(site, path):
    return site / "notebooks" / f"{path.stem}.html"


def test_every_lesson_has_its_pictures_stills_and_folded_solutions(site):
    for path in reading.LESSONS:
        html = page_of(site, path).read_text(encoding="utf-8")
        pictures = sum("image/png" in output.get("data", {}) for output in reading.outputs(path))
        assert html.count('src="../_images/') == pictures
        assert 'alt="../_images/' not in html  # what Sphinx writes for a missing text
        assert html.count("A still of an explorer") == len(reading.stills(path))
        assert html.count("<summary>Solution</summary>") >= len(reading.exercises(path))


def test_no_lesson_tells_a_reader_to_work_jupyterlab(site):
    found = [
        f"{page.stem}: {line}"
        for page in site.glob("notebooks/*.html")
        for line in BeautifulSoup(page.read_bytes(), "html.parser").article.text.splitlines()
        if NEEDS_JUPYTERLAB.search(line)
    ]
    assert not found, 'Wrap these in <span class="jupyterlab">, or tag the cell `jupyterlab`.'


def names_used_by_lessons():
    """Each function and class that a lesson names, as in `ga.evolve` or `plots.hamming.glyph`."""
    for path in reading.LESSONS:
        code = "\n".join(cell["source"] for cell in reading.cells(path, "code"))
        imported = re.findall(r"\w+", " ".join(re.findall(r"^from labkit import (.*)", code, re.M)))
        for module in set(imported) - {"exercises", "explorers"}:
            __import__("labkit", fromlist=[module])
            for dotted in re.findall(rf"(?<![\w.]){module}(?:\.\w+)+", code):
                owner = labkit
                for name in dotted.split("."):
                    if not isinstance(getattr(owner, name), types.ModuleType):
                        if callable(getattr(owner, name)):
                            yield f"{owner.__name__}.{name}"
                        break
                    owner = getattr(owner, name)


def test_the_reference_covers_what_the_lessons_name(site):
    html = "".join(page.read_text(encoding="utf-8") for page in site.glob("reference/*.html"))
    used = set(names_used_by_lessons())
    assert "labkit.ga.evolve" in used and any(".moths." in name for name in used)
    assert used - set(re.findall(r'id="(labkit[\w.]+)"', html)) == set()


def test_mathematics_renders_with_no_network(phone, site):
    phone.goto(page_of(site, reading.LESSONS[1]).as_uri())
    phone.evaluate("MathJax.startup.promise")
    assert phone.locator("mjx-container").count() == phone.locator(".math").count() > 0
    assert phone.locator("mjx-merror").count() == 0


def test_tables_fit_a_phone(phone, site):
    phone.goto((site / "docs/measurements.html").as_uri())
    edges = "tables => tables.map(table => table.getBoundingClientRect().right)"
    assert max(phone.locator("article table").evaluate_all(edges)) <= 360
    assert phone.locator("table.cards").count() > 0


def test_a_figure_can_be_enlarged_on_a_phone(phone, site):
    phone.goto(page_of(site, reading.LESSONS[0]).as_uri())
    phone.locator("div.cell_output img").first.click()
    assert phone.locator("dialog img").bounding_box()["width"] > 800
    phone.get_by_role("button", name="Close").click()
    assert not phone.locator("dialog").is_visible()


def test_the_contents_lead_to_every_notebook(site):
    html = (site / "index.html").read_text(encoding="utf-8")
    assert all(f'href="notebooks/{path.stem}.html"' in html for path in reading.NOTEBOOKS)


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("Multi-objective optimization", "multi-objective optimisation"),
        ("optimisation", "optimisation, optimization"),
        ("neighborhood", "neighbourhood"),
        ("mann whitney", "Mann–Whitney test"),
    ],
)
def test_the_glossary_finds_a_term_however_it_is_spelt(phone, site, typed, term):
    phone.goto((site / "notebooks/glossary.html").as_uri())
    phone.get_by_label("Find a word").fill(typed)
    shown = phone.locator("article p:visible > strong:first-child").all_inner_texts()
    assert term in shown and "allele" not in shown
