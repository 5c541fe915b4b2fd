import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.diophantine import VARIANTS, Equation, parse

quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)

AS_THE_MANUAL_PRINTS_THEM = """1.a+2b+3c+4d+7е=39 2.a+2b+3c=30 3.a+12b+32c+41d=23170
4.11a+22b+33c+44d=123430 5.98a+72b+63c+54d=432132 6.4a+42b+43c=4430 7.2a+22b+23c+24d=22230
8.12a+92b+3c=37650 9.5a+2b+3c+4d=30 10.4a+42b+43c+14d=345670"""


def test_lines_pasted_from_the_manual():
    assert [parse(line) for line in AS_THE_MANUAL_PRINTS_THEM.split()] == list(VARIANTS.values())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("A + 2B + 3C + 4D = 30", "A + 2B + 3C + 4D = 30"),
        ("2*a + 3*b = 12", "2a + 3b = 12"),
        ("2x1 - 3x2 + x3 = 0", "2x1 - 3x2 + x3 = 0"),
        ("3·x − y = 7", "3x - y = 7"),
        ("а + 2b + 3с = 30", "a + 2b + 3c = 30"),
        ("3. 2a + b = 9", "2a + b = 9"),
        ("3) 2a + b = 9;", "2a + b = 9"),
        ("(3) 2a + b = 9.", "2a + b = 9"),
        ("Варіант 3: 2a + b = 9", "2a + b = 9"),
        ("\ufeff 2 a\u00a0+\tb\u200b == 9\r\n", "2a + b = 9"),
        ("2x₁ + x₂ ＝ 9", "2x1 + x2 = 9"),
        (r"$2 \cdot x_{1} + x_2 = 9$", "2x1 + x2 = 9"),
        ("30 = a + b×2", "a + 2b = 30"),
        ("2(a + b) + a - 4 = b + 6", "3a + b = 10"),
        ("-a + -2b = -9", "-a - 2b = -9"),
        ("a + b = 345 670", "a + b = 345670"),
        ("a + b = 1,000,000", "a + b = 1000000"),
        ("a + 7e + 2f = 10^20", f"a + 7e + 2f = {10**20}"),
        ("a + b = 10³", "a + b = 1000"),
    ],
)
def test_what_people_type(typed, meant):
    assert str(parse(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "one '='"),
        ("a = b = 3", "has 2"),
        ("a + b =", "right side of the equation is empty"),
        ("3 = 3", "no unknowns"),
        ("x² + y = 5", "not linear"),
        ("x^2 + y = 5", "not linear"),
        ("2**x = 8", "not linear"),
        ("xy = 6", "not linear"),
        ("a(b + 1) = 6", "multiplies a by b"),
        ("a/2 + b = 6", "divides"),
        ("a + b <= 6", "inequality"),
        ("2.5a + b = 10", "list number or the start of a decimal"),
        ("a + 2.5b = 10", "'2.5' is not plainly a whole number"),
        ("a + b = 23,170", "'23,170' is not plainly a whole number"),
        ("a + b = 1e6", "power of ten"),
        ("a + b = 1e+06", "power of ten"),
        ("a + b = 3О", "looks like a digit"),
        ("a + A = 4", "one unknown or two"),
        ("a + b - b = 4", "b comes to 0"),
        ("a 2b = 4", "sign is missing"),
        ("a + + b = 4", "doubled"),
        ("a + (b = 4", "bracket"),
        ("a + b% = 4", "'%' has no meaning"),
        ("a = 9^9^9", "100 digits"),
        ("a = " + "9" * 5000, "100 digits"),
        ("a" + "+1" * 9000 + "=1", "too many terms"),
        ("a" * 30_000, "20,000 characters"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_refusals_name_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse(typed)


@quick
@given(st.lists(st.integers().filter(bool), min_size=1, max_size=14), st.integers())
def test_an_equation_reads_back_from_its_text(coefficients, target):
    equation = Equation(coefficients, target)
    assert parse(str(equation)) == equation


@quick
@given(st.text("ab12+-*^() .,_е²", max_size=10), st.text("b30-( ", max_size=3))
def test_any_text_is_read_or_refused_cleanly(left, right):
    try:
        equation = parse(f"{left}={right}")
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert parse(str(equation)) == equation
