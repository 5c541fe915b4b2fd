"""Read an equation as people type or paste it.

The text is tidied, rewritten as two Python expressions, and parsed (never run) by `ast`.
"""

import ast
import re
import unicodedata
from collections import Counter

from labkit.diophantine.equation import MAX_DIGITS, Bound, Equation
from labkit.diophantine.manual import VARIANTS

MAX_CHARACTERS = 20_000
CONSTANT = ""  # the key of the plain number in a sum of terms

LOOK_ALIKES = str.maketrans(
    "аеіорсухАВЕІКМНОРСТУХ" + "−–—‒‐" + "·×⋅∙•∗", "aeiopcyxABEIKMHOPCTYX" + "-----" + "******"
)
SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
LIST_NUMBER = re.compile(
    r"^(?:(?:variant|варіант|вариант|no\.?|#) ?)?(?:\(\d+\)(?= )|\d+ ?[):]|\d+\.(?!\d)) ?", re.I
)
LETTER = r"[^\W\d_]"
TOKEN = re.compile(rf"(?P<number>\d+)|(?P<name>{LETTER}+(?:_?\d+)?)|(?P<sign>\*\*|\S)")

# What looks like part of an equation but could be misread, and what to say about it.
TRAPS = {
    r"[<>≤≥≠]|!=": "'{}' makes this an inequality. Write an equation, with one '='.",
    r"[/÷]": "'{}' divides. Multiply both sides so that every coefficient is whole.",
    r"\d*[.,]\d+": "'{}' is not plainly a whole number. Write it with digits alone.",
    r"\d[eE]\d+|\b1[eE][+-]\d+\b": (
        "'{}' could be a power of ten or hold an unknown e. Write the digits out, or use '*'."
    ),
    r"\d[OoЗз]|[OЗ]\d": "'{}' has a letter that looks like a digit. Retype it, or use '*'.",
}


def parse(text: str, low: Bound = 1, high: Bound | None = None) -> Equation:
    """Read a linear equation; `low` and `high` bound its unknowns, as in `Equation`.

    An unknown is one letter, with or without a number after it. Terms may stand on both
    sides. Typeset signs, Cyrillic look-alike letters and a list number in front are
    understood. Anything non-linear or ambiguous raises a `ValueError` that names the
    cause, and so does a text of over 20,000 characters.

    >>> parse("3) 2*x1 − 3·x2 + 5 = x3")
    Equation(2x1 - 3x2 - x3 = -5)
    >>> parse("a*b = 6")
    Traceback (most recent call last):
    ValueError: The equation is not linear: it multiplies a by b.
    """
    if not isinstance(text, str):
        raise TypeError(f"Give the equation as text, like 'a + 2b = 9', not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"An equation may have at most {MAX_CHARACTERS:,} characters.")
    text = _without_list_number(_tidy(text))
    for pattern, message in TRAPS.items():
        if trap := re.search(pattern, text):
            raise ValueError(message.format(trap[0]))
    return _read(text).within(low, high)


def _tidy(text: str) -> str:
    """Replace what word processors, LaTeX and other keyboards produce by plain signs."""
    text = SUPERSCRIPTS.sub(r"^\g<0>", text)  # or the next line would read x² as x2
    text = unicodedata.normalize("NFKC", text)
    text = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")  # invisible
    text = re.sub(r"\\cdot|\\times", "*", text)
    text = re.sub(r"_\{(\d+)\}", r"\1", text).replace("==", "=")
    text = " ".join(text.split()).strip("$\"'`“”«» ").rstrip(".,; ")
    # Thousands: 345 670 and 1,000,000 are clear, but 1,000 is one in much of the world.
    thousands = r"(?<=[^\w.,])\d{1,3}(?:(?: \d{3})+|(?:,\d{3}){2,})(?!\d)"
    return re.sub(thousands, lambda number: re.sub("[ ,]", "", number[0]), text)


def _without_list_number(text: str) -> str:
    # The manual prints "10.4a+42b+...", which only its own variants tell from a decimal.
    if glued := re.match(r"(\d{1,3})\.(\d.*)", text):
        number, rest = glued.groups()
        variant = str(VARIANTS.get(int(number)))
        if re.sub("[ *]", "", rest).translate(LOOK_ALIKES).lower() == variant.replace(" ", ""):
            text = rest
        else:
            raise ValueError(
                f"'{number}.' in front could be a list number or the start of a decimal. "
                "Leave a list number out; coefficients must be whole numbers."
            )
    return LIST_NUMBER.sub("", text).translate(LOOK_ALIKES)


def _read(text: str) -> Equation:
    sides = text.split("=")
    if len(sides) != 2:
        raise ValueError(
            f"An equation has one '=', as in 'a + 2b = 9', but this has {len(sides) - 1}."
        )
    terms = _side(sides[0], "left")
    terms.subtract(_side(sides[1], "right"))
    target = -terms.pop(CONSTANT, 0)
    if not terms:
        raise ValueError("The equation has no unknowns. Name them with letters: 'a + 2b = 9'.")
    for name in terms:
        if name != name.lower() and name.lower() in terms:
            raise ValueError(f"Are {name} and {name.lower()} one unknown or two? Rename one.")
    if not re.search(LETTER, sides[0]):  # 30 = a + 2b
        terms, target = _scaled(terms, -1), -target
    return Equation(terms.values(), target, terms.keys())


def _side(text: str, which: str) -> Counter[str]:
    """Return each unknown's coefficient on one side of the equation."""
    if not text.strip():
        raise ValueError(f"The {which} side of the equation is empty.")
    try:
        return _terms(ast.parse(_as_python(text), mode="eval").body)
    except SyntaxError:
        raise ValueError(
            f"Cannot read the {which} side, '{text.strip()}': "
            "a term or a bracket is missing, or a sign is doubled."
        ) from None
    except (RecursionError, MemoryError):
        raise ValueError(f"The {which} side has too many terms or brackets.") from None


def _as_python(text: str) -> str:
    """Spell out the multiplications, and quote the names: 2a becomes 2 * 'a'."""
    words, before = [], "+"
    for token in TOKEN.finditer(text):
        word = token[0]
        if (before[-1].isalnum() or before == ")") and (word[0].isalnum() or word == "("):
            if token["number"] or (before[0].isalpha() and word[0].isalpha()):
                raise ValueError(f"A sign is missing between '{before}' and '{word}'.")
            words.append("*")
        if token["number"]:
            words.append(str(_number(word)))
        elif token["name"]:
            words.append(repr(_name(word)))
        elif word in ("+", "-", "*", "**", "^", "(", ")"):
            if before == word == "+" and words:
                raise SyntaxError  # Python would accept it, but a term has probably been lost
            words.append(word.replace("^", "**"))
        else:
            raise ValueError(f"'{word}' has no meaning in a linear equation.")
        before = word
    return " ".join(words)


def _number(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError(f"A number may have at most {MAX_DIGITS} digits.")
    return int(digits)


def _name(word: str) -> str:
    if word[1:2].isalpha():
        raise ValueError(
            f"'{word}' reads as a product of unknowns or a function, which is not linear. "
            "Name each unknown with one letter, or a letter and a number, like x1."
        )
    return word.replace("_", "")


def _terms(node: ast.expr) -> Counter[str]:
    """Multiply out an expression into a coefficient for each name, and a constant."""
    match node:
        case ast.Constant(str(name)):
            return Counter({name: 1})
        case ast.Constant(int(number)):
            return Counter({CONSTANT: number})
        case ast.UnaryOp(sign, operand):
            return _scaled(_terms(operand), -1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            terms = _terms(left)
            terms.update(_scaled(_terms(right), -1 if isinstance(sign, ast.Sub) else 1))
            return terms
        case ast.BinOp(left, ast.Mult(), right):
            return _product(_terms(left), _terms(right))
        case ast.BinOp(left, ast.Pow(), right):
            return _power(_terms(left), _terms(right))
    raise SyntaxError


def _scaled(terms: Counter[str], factor: int) -> Counter[str]:
    return Counter({name: factor * value for name, value in terms.items()})


def _product(left: Counter[str], right: Counter[str]) -> Counter[str]:
    first, second = max(left), max(right)  # an unknown if there is one, else CONSTANT
    if first and second:
        raise ValueError(f"The equation is not linear: it multiplies {first} by {second}.")
    return _scaled(left, right[CONSTANT]) if first else _scaled(right, left[CONSTANT])


def _power(base: Counter[str], exponent: Counter[str]) -> Counter[str]:
    if name := max(base) or max(exponent):
        raise ValueError(f"The equation is not linear: {name} is part of a power.")
    number, times = base[CONSTANT], exponent[CONSTANT]
    if times < 0 or (number.bit_length() - 1) * times > 4 * MAX_DIGITS:
        raise ValueError(f"A power must be a whole number of at most {MAX_DIGITS} digits.")
    return Counter({CONSTANT: number**times})
