import subprocess
import sys

import pytest
from lessons import reading
from playwright.sync_api import sync_playwright

TOOL = reading.FOLDER.parent / "tools" / "build_site.py"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = subprocess.run([sys.executable, TOOL, folder], capture_output=True)
    assert build.returncode == 0, build.stderr.decode(errors="replace")
    return folder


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


def test_the_reference_comes_from_the_docstrings(site):
    html = (site / "reference/ga.html").read_text(encoding="utf-8")
    assert 'id="labkit.ga.evolve"' in html


def test_mathematics_renders_with_no_network(chromium, site):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.goto(page_of(site, reading.LESSONS[1]).as_uri())
        page.evaluate("MathJax.startup.promise")
        assert page.locator("mjx-container").count() == page.locator(".math").count() > 0
        assert page.locator("mjx-merror").count() == 0
