"""Truth tables and data sets, however they are given."""

import numpy as np
import pytest

from labkit import perceptron
from labkit.perceptron.reading import MOST_CHARACTERS

# "a and not b", which would show swapped columns or rows.
TYPED = [
    "0010",
    "0, 0, 1, 0",
    "f = (0010)",
    "0\n0\n1\n0",
    "0 0 0\n0 1 0\n1 0 1\n1 1 0",
    "000\n010\n101\n110",
    "00 0\n01 0\n10 1\n11 0\n",
    "00 -> 0\n01->0\n10 → 1\n11 => 0",
    "(0, 0): 0\n(0, 1): 0\n(1, 0): 1\n(1, 1): 0",
    "a\tb\ty\r\n0\t0\t0\r\n0\t1\t0\r\n1\t0\t1\r\n1\t1\t0\r\n",
    "My table\n\na b | y\n----+--\n0 0 | 0\n0 1 | 0  # not this one\n1 0 | 1\n1 1 | 0",
    "| a | b | y |\n|:-:|---|---|\n| 0 | 0 | 0 |\n| 0 | 1 | 0 |\n| 1 | 0 | 1 |\n| 1 | 1 | 0 |",
    "p q r\nF F F\nF T F\nT F T\nT T F",
    '"a","b","y"\nFALSE,FALSE,FALSE\nFALSE,TRUE,FALSE\nTRUE,FALSE,TRUE\nTRUE,TRUE,FALSE',
    "№;х1;х2;у\n1;0;0;0\n2;0;1;0\n3;1;0;1\n4;1;1;0\n;;;",
    ",a,b,y\n0,0,0,0\n1,0,1,0\n2,1,0,1\n3,1,1,0",
    "0.0e+00 0.0 −1\n0 1.0e+00 −1\n1 0 +1\n1\u00a01 −1",
]


@pytest.mark.parametrize("text", TYPED)
def test_every_way_of_typing_gives_the_same_table(text):
    table = perceptron.parse(text)
    assert table.inputs.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert table.outputs.tolist() == [[0], [0], [1], [0]]


def test_a_printed_table_reads_back():
    table = perceptron.Examples([[0.5, -2], [10, 11]], [[1, 0], [0, 1]], ["a", "b", "up", "down"])
    again = perceptron.parse(repr(table))
    assert again.names == table.names
    assert (again.inputs == table.inputs).all() and (again.outputs == table.outputs).all()


def test_the_number_of_outputs_can_be_given():
    assert perceptron.parse("0,1,1\n1,1,0", outputs=2).outputs.tolist() == [[1, 1], [1, 0]]


def test_a_spreadsheet_file_with_decimal_commas(tmp_path):
    path = tmp_path / "дані.csv"
    path.write_text("довжина;ширина;клас\n1,5;0,25;1\n−2;3;0\n", encoding="utf-8-sig")
    data = perceptron.read(path)
    assert data.inputs.tolist() == [[1.5, 0.25], [-2, 3]]
    assert data.names == ("довжина", "ширина", "клас")
    path.write_text("0 1\n1 0", encoding="utf-16")
    assert perceptron.read(path).inputs.tolist() == [[0], [1]]
    path.write_text("вхід вихід\n0 1\n1 0", encoding="cp1251")
    with pytest.raises(ValueError, match="UTF-8"):
        perceptron.read(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no examples"),
        ("table.csv", r"perceptron\.read"),
        ("011", "3 outputs"),
        ("0 0 0\n0 1\n1 0 1", "Line 2 has 2 values"),
        ("0 0 0\n0 l 1", "Line 2: 'l' is not a number"),
        ("O 0 0\n0 1 1\n1 0 1", "Line 1: 'O' is not a number"),
        ("#N/A,0,0\n0,1,1\n1,0,1", "Line 1: '#N/A' is not a number"),
        ("1.5,1\n(2.5),0", r"Line 2: '\(2.5\)' is not a number"),
        ("0" * 200_000, "A line may have at most"),
        ("0,0,0\n0,,1", "Line 2: a cell is empty"),
        ("0 0 | 0\n0 | 1 1", "Line 2 has its divider"),
        ("0 1 | 1\n1 1 | 0\n0 1 | 0", "Examples 1 and 3"),
        ("0.5 0\n0.7 1\n0.9 2", "each class an output"),
        ("0" * (MOST_CHARACTERS + 1), "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_in_typing_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        perceptron.parse(text)


def test_the_first_input_is_the_most_significant_bit():
    table = perceptron.truth_table(lambda a, b, c: a, inputs=3)
    assert table.outputs.ravel().tolist() == [0, 0, 0, 0, 1, 1, 1, 1]


def test_examples_keep_their_own_copy():
    inputs = np.array([[0.0], [1.0]])
    data = perceptron.Examples(inputs, [0, 1])
    inputs[0] = 5
    assert data.inputs.tolist() == [[0], [1]]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: perceptron.parity(40), "at most 16"),
        (lambda: perceptron.truth_table("0110", inputs=3), "a full one has 8"),
        (lambda: perceptron.truth_table(max), "how many bits"),
        (lambda: perceptron.Examples([[0, 1], [1]], [0, 1]), "rows of one length"),
        (lambda: perceptron.Examples([0, 1], [0, 1, 1]), "2 rows of inputs, but 3"),
        (lambda: perceptron.Examples([0, None], [0, 1]), "missing"),
        (lambda: perceptron.Examples([], []), "one row an example"),
        (lambda: perceptron.Examples([0, 1], [0, 1], ["x"]), "1 names"),
    ],
)
def test_bad_examples_are_refused(slip, message):
    with pytest.raises(ValueError, match=message):
        slip()


def test_an_output_in_the_first_column_is_not_taken_for_an_input():
    rows = "\n0,0,0\n1,1,0\n1,0,1\n0,1,1"
    with pytest.raises(ValueError, match="first is called 'Y'"):
        perceptron.parse("Y,a,b" + rows)
    for table in perceptron.parse("Y,a,b" + rows, outputs=1), perceptron.parse("y,x,out" + rows):
        assert table.outputs.ravel().tolist() == [0, 0, 1, 1]
