"""Glyphs as people type, save and draw them."""

import string

import numpy as np
import pytest
from PIL import Image, ImageDraw

from labkit import hamming

HOOK = [[1, -1, -1], [1, 1, -1]]
BAR = [[-1, -1, -1], [1, 1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "#..\n##.",
        "\n    # . .\n    # # .\n\n",
        "100\r\n110\r\n",
        "1 0 0\n1\t1\u00a00",
        "+1 -1 -1\n+1 +1 -1",
        "+1 −1 –1\n1 1 −1",
        "+--\n++-",
        "1.000e+00,-1.000e+00,-1.000e+00\n1.000e+00,1.000e+00,-1.000e+00",
        "1,000E+00;0,000E+00;0,000E+00\n1,0;1;0",
        '"1","0","0",\n"1","1","0",\n,,,',
        "[[1, 0, 0],\n [1, 1, 0]]",
        "TRUE,FALSE,FALSE\nTRUE,TRUE,FALSE",
        "# my hook\n#..\n##.",
        "Glyph 1\n\n#..\n##.",
        "a,b,c\n1,0,0\n1,1,0",
        ["#..", "##."],
    ],
)
def test_one_glyph_however_it_is_typed(text):
    assert hamming.read_glyph(text).tolist() == HOOK


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("#..\n##.\n\n\n...\n###", "01"),
        ("#..\n##.\n…\n###", "01"),
        ("100110\n000111", "01"),
        ("1,0,0,1,1,0\n\n0,0,0,1,1,1", "01"),
        ("1:\n100\n110\n0:\n000\n111", "10"),
        ("L\n#..\n##.\n\nГ\n...\n###", "LГ"),
        ("L: 1 0 0 1 1 0\nB: 0 0 0 1 1 1", "LB"),
        ("name,a,b,c,d,e,f\nL,1,0,0,1,1,0\nB,0,0,0,1,1,1", "LB"),
        (["#..\n##.", BAR], "01"),
        ([["#..", "##."], ["...", "###"]], "01"),
        ({"L": "#..\n##.", "B": BAR}, "LB"),
    ],
)
def test_several_glyphs_however_they_are_laid_out(source, names):
    glyphs = hamming.read_glyphs(source, shape=(2, 3))
    assert glyphs.pixels.tolist() == [HOOK, BAR]
    assert glyphs.names == tuple(names)


def test_text_without_gaps_holds_one_pattern_a_line():
    assert hamming.read_glyphs("1,0,0,1,1\n,,,,\n1,1,1,1,1\n0,0,0,0,0").pixels.shape == (3, 5)
    assert hamming.read_glyphs("#..\n##.").pixels.tolist() == HOOK


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#..\n##", "Line 2 has 2 pixels, but line 1 has 3"),
        ("#x.\n##.", "Line 1: cannot read '#x.'"),
        ("1O0\n110", "Line 1: cannot read '1O0'"),
        ("1 0 0\n1 l 0", "Line 2: cannot read 'l'"),
        ("l 0 0\n1 1 0", "Line 1: cannot read 'l'"),
        ("1 0 0\n1 2 0", "Line 2: cannot read '2'"),
        ("1,0,0\n1,0.5,0", "cannot read '0.5'"),
        ("1,,0\n1,,1", "Line 1 has an empty cell"),
        ("1 0 -1", "mix 0 and -1"),
        ("#..\n\n##.", "another begins at line 3"),
        ("  \n", "No pixels"),
    ],
)
def test_a_slip_is_named_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        hamming.read_glyph(text)


def test_glyphs_of_different_sizes_are_named():
    with pytest.raises(ValueError, match="line 4 has 1 × 3 pixels, but the first has 2 × 3"):
        hamming.read_glyphs("#..\n##.\n\n###")
    with pytest.raises(ValueError, match="Pattern 'B' has 2 pixels"):
        hamming.read_glyphs({"A": "###", "B": "##"})


def test_files_from_numpy_and_notepad(tmp_path):
    digits, path = hamming.digits(), tmp_path / "мої цифри.csv"
    np.savetxt(path, digits.pixels.reshape(10, 35), fmt="%.3e", delimiter=",")
    assert hamming.Network(str(path)).recall(digits["4"]).winner == 4
    path.write_text(digits.to_text(), encoding="utf-8-sig", newline="\r\n")
    assert np.array_equal(hamming.read_glyphs(path), digits)
    path.write_text(digits.to_text(), encoding="utf-16")
    assert np.array_equal(hamming.read_glyphs(path), digits)
    path.write_text("Ж:\n#.", encoding="cp1251")
    with pytest.raises(ValueError, match="Save it again as UTF-8"):
        hamming.read_glyphs(path)
    with pytest.raises(FileNotFoundError):
        hamming.read_glyph("missing.png")


def picture(pattern, ink=0, paper=255, dtype=np.uint8):
    return Image.fromarray(
        np.where(np.array(pattern)[..., None] > 0, ink, paper).squeeze().astype(dtype)
    )


@pytest.mark.parametrize("suffix", ["png", "BMP"])
@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_images_in_every_usual_mode(tmp_path, suffix, mode):
    picture(HOOK).convert(mode).save(tmp_path / f"hook.{suffix}")
    assert hamming.read_glyph(tmp_path / f"hook.{suffix}").tolist() == HOOK


@pytest.mark.parametrize(
    "image",
    [
        picture(HOOK, ink=(0, 0, 0, 255), paper=(0, 0, 0, 0)),
        picture(HOOK, ink=170, paper=230),
        picture(HOOK, ink=9000, paper=60000, dtype=np.uint16),
    ],
    ids=["transparent", "pencil", "16 bits"],
)
def test_ink_is_whatever_is_darker(image):
    assert hamming.read_glyph(image).tolist() == HOOK


def test_a_large_image_is_resized_only_on_request():
    large = picture(np.kron(HOOK, np.ones((10, 10))))
    with pytest.raises(ValueError, match=r"20 × 30 pixels.*resize"):
        hamming.Network([HOOK, BAR]).recall(large)
    assert hamming.read_glyph(large, shape=(2, 3)).tolist() == HOOK


PLAIN_L = "#....\n" * 6 + "#####"
STROKES = {  # lines through (column, row) of the font's grid
    "L": [[(0, 0), (0, 6), (4, 6)]],
    "T": [[(0, 0), (4, 0)], [(2, 0), (2, 6)]],
    "H": [[(0, 0), (0, 6)], [(4, 0), (4, 6)], [(0, 3), (4, 3)]],
    "E": [[(4, 0), (0, 0), (0, 6), (4, 6)], [(0, 3), (3.2, 3)]],
    "X": [[(0, 0), (4, 6)], [(4, 0), (0, 6)]],
    "Z": [[(0, 0), (4, 0), (0, 6), (4, 6)]],
    "O": [[(1, 0), (3, 0), (4, 1), (4, 5), (3, 6), (1, 6), (0, 5), (0, 1), (1, 0)]],
}


def drawn(letter, pen, box=(10, 10, 90, 130), scale=1):
    image = Image.new("L", (100 * scale, 140 * scale), "white")
    corner, size = np.array(box[:2]), np.subtract(box[2:], box[:2])
    for stroke in STROKES[letter]:
        points = scale * (corner + size * np.divide(stroke, (4, 6)))
        ImageDraw.Draw(image).line(points.ravel().tolist(), fill="black", width=pen, joint="curve")
    return image


@pytest.mark.parametrize("box", [(10, 10, 90, 130), (20, 20, 80, 120), (33, 8, 95, 101)])
@pytest.mark.parametrize(("pen", "scale"), [(1, 1), (5, 1), (9, 1), (3, 6)])
def test_a_letter_in_a_thin_pen_is_that_letter(box, pen, scale):
    letters = hamming.letters()
    read = {name: hamming.read_glyph(drawn(name, pen, box, scale), (7, 5)) for name in STROKES}
    assert hamming.to_text(read["L"]) == PLAIN_L
    assert hamming.Network(letters).classify(read).names == list(STROKES)


def test_dust_is_not_ink():
    image = drawn("L", pen=5, box=(20, 20, 80, 120))
    image.putpixel((97, 2), 0)
    assert hamming.to_text(hamming.read_glyph(image, (7, 5))) == PLAIN_L
    dusty = Image.new("L", (100, 140), "white")
    dusty.putpixel((30, 30), 0)
    assert (hamming.read_glyph(dusty, (7, 5)) == -1).all()


def test_enlarged_pixels_keep_their_margins():
    for glyph in hamming.digits() + hamming.letters():
        framed = np.pad(glyph, 1, constant_values=-1)
        assert (hamming.read_glyph(picture(framed).resize((94, 131), 0), (9, 7)) == framed).all()


def test_a_folder_gives_names(tmp_path):
    picture(HOOK).save(tmp_path / "hook.png")
    (tmp_path / "bar.txt").write_text("...\n###", encoding="utf-8")
    (tmp_path / "._hook.png").write_bytes(b"left by macOS")
    assert hamming.Network(tmp_path).recall(HOOK).name == "hook"
    assert hamming.Network(str(tmp_path)).classify(tmp_path).names == ["bar", "hook"]


def test_input_past_the_limits_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="at most 16,777,216"):
        hamming.read_glyph(Image.new("1", (5000, 5000)))
    monkeypatch.setattr(hamming.text, "MAX_CHARACTERS", 10)
    with pytest.raises(ValueError, match="limit of 10"):
        hamming.read_glyph("#" * 11)


def test_the_fonts_are_complete_and_distinct():
    glyphs = hamming.digits() + hamming.letters()
    assert "".join(glyphs.names) == string.digits + string.ascii_uppercase
    assert glyphs.shape == (7, 5)
    assert glyphs.distances()[np.triu_indices(36, 1)].min() >= 3
    assert glyphs.pick("B2").names == ("B", "2")
    with pytest.raises(KeyError, match="No glyph is named 'b'"):
        glyphs["b"]
