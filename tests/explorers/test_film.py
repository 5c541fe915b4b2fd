"""Films: what the kernel sends and draws, and what a browser then makes of it."""

from io import BytesIO

import nbformat
import numpy as np
import pytest
from lessons.jupyterlab import open_page, serve
from PIL import Image
from playwright.sync_api import expect

from labkit import explorers

SOURCE = """
import numpy as np
from labkit import explorers as e, plots
def draw(ax, step, **pointed):
    ax.set(xlim=(0, 10), ylim=(0, 5))
    square, path = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]), [[1 + 1j], [5 + 1j], [9 + 4j]]
    ends = [np.round(points)[[0, -1]].tolist() for points in pointed.values()]
    return e.Scene(f"step {step} {ends}", [e.Marks(ax, path, square, "red", turns=0.3j)], seconds=1)
def film(**pointed):
    ax = plots.panels(size=(5, 3))
    return e.Film(draw, ax, alt="A square.", step=e.play("Step", 2), **pointed)
"""
RED_MIDDLE = """screen => {
    const { data, width } = screen.getContext("2d").getImageData(0, 0, screen.width, screen.height);
    const red = [...Array(data.length / 4).keys()].filter((n) => data[4 * n + 3] > 128);
    const mean = (values) => values.reduce((a, b) => a + b) / values.length * 500 / width;
    return [mean(red.map((n) => n % width)), mean(red.map((n) => Math.floor(n / width)))];
}"""


@pytest.fixture
def film():
    exec(SOURCE, names := {})
    return names["film"]()


def pixel_of(film, x, y):
    across, up = film.panels.transData.transform((x, y))
    return across, film.figure.bbox.height - up


def red_middle(image):
    pixels = np.asarray(Image.open(BytesIO(image)).convert("RGB")).astype(int)
    return np.argwhere(pixels[..., 0] - pixels[..., 1] > 150)[:, ::-1]


@pytest.mark.parametrize(("moment", "place"), [(1, (9, 4)), (0, (1, 1)), (0.5, (5, 1))])
def test_a_still_shows_the_marks_at_one_moment_and_the_browsers_picture_has_none(
    film, moment, place
):
    film.png_at(1)  # an earlier still must leave no trace
    assert red_middle(film.png_at(moment)).mean(axis=0) == pytest.approx(
        pixel_of(film, *place), abs=1
    )
    film.set(step=1)
    assert not len(red_middle(film.frame))


def test_a_drawing_that_cannot_be_a_track_is_explained_and_the_next_one_works():
    film = explorers.behaviour.trial({"Parked": np.zeros(38)}, Oval=explorers.behaviour.tracks.OVAL)
    film.set(line=((5, 5), (6, 5), (6, 6)))
    assert "draw another loop" in film.caption
    film.set(line=((5, 5), (60, 5), (60, 50)))
    assert film.caption == "Parked: gets nowhere."


def test_in_a_browser_a_film_plays_and_takes_drawings_and_clicks(film, browser_program, tmp_path):
    cells = [
        SOURCE + "film(line=e.sketch('Line', {'flat': [(1, 1), (2, 1)]}))",
        "film(cell=e.spot('Cell', (10, 5), (0, 0)))",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "film.ipynb")
    patience = {"timeout": 120_000}
    with open_page(browser_program, (1200, 1500)) as page, serve(tmp_path, page, tmp_path) as lab:
        lab.open("film.ipynb")
        lab.run_all()
        drawing, clicking = (page.locator(".labkit-explorer").nth(n) for n in (0, 1))
        screen = drawing.locator("canvas")

        drawing.get_by_role("button", name="Watch again").wait_for()
        drawing.get_by_label("Time in the scene").fill("0.75")  # between two steps
        assert screen.evaluate(RED_MIDDLE) == pytest.approx(pixel_of(film, 7, 2.5), abs=1.5)

        box = screen.bounding_box()
        corner = np.array([box["x"], box["y"]])
        page.mouse.move(*(corner + pixel_of(film, 2, 4)).tolist())
        page.mouse.down()
        page.mouse.move(*(corner + pixel_of(film, 8, 1)).tolist(), steps=5)
        page.mouse.up()
        expect(drawing).to_contain_text("[[2.0, 4.0], [8.0, 1.0]]", **patience)

        drawing.get_by_role("button", name="Play").click()
        expect(drawing).to_contain_text("step 2", **patience)

        x, y = pixel_of(film, 6.5, 3.5)
        clicking.locator("canvas").click(position={"x": float(x), "y": float(y)})
        expect(clicking).to_contain_text("[6, 3]", **patience)
        page.keyboard.press("ArrowLeft")
        expect(clicking).to_contain_text("[5, 3]", **patience)
