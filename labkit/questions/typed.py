"""Read an answer as people type it: `3/8`, `0,375`, `37.5%`, `[1, 2]`, `0110 1001`."""

import re
import unicodedata

LONGEST = 200
_DIGITS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?"
_NUMBER = re.compile(rf"([-+]?)(?:(\d+) )?({_DIGITS})(?:/([-+]?{_DIGITS}))?(%?)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([ ,.'’])\d{3}(\1\d{3})*")
# Other dashes and strokes, and the Cyrillic letters that look like our letters.
_LOOK_ALIKES = str.maketrans("−–—‐⁄÷∗×авсе", "----//**abce")


class Unreadable(ValueError):
    """The text is not an answer of the kind that was asked for. The message says what to type."""


def read_signs(text: str, signs: str, count: int) -> str:
    """Read `count` of the `signs`, such as bits, whatever stands between them.

    >>> read_signs("[0, 1, 1] 0", "01", 4), read_signs("b)", "ABC", 1)
    ('0110', 'B')
    """
    found = re.sub(r"[\s,;.|_-]", "", _tidied(text)).upper()
    if len(found) != count or set(found) - set(signs):
        how_many = "one" if count == 1 else f"a row of {count}"
        raise Unreadable(f"Type {how_many} of these signs: {' '.join(signs)}")
    return found


def read_numbers(text: str, count: int, whole: bool = False) -> list[float]:
    """Read `count` numbers. What a comma means follows from how many are wanted.

    >>> read_numbers("0,375", 1), read_numbers("3,8", 2), read_numbers("0,5; 1/4", 2)
    ([0.375], [3.0, 8.0], [0.5, 0.25])
    >>> read_numbers("6,100", 1, whole=True)
    [6100.0]
    """
    text = _tidied(text)
    if count == 1:
        thousands = _THOUSANDS.fullmatch(text) if whole else None
        return [_number(text.replace(thousands[1], "") if thousands else text)]
    if whole and re.fullmatch(rf"\d{{{count}}}|\d(-\d){{{count - 1}}}", text):
        return [float(digit) for digit in text.replace("-", "")]
    for separators in r"[\s;|]+|(?<!\d),|,(?!\d)", r"[\s;|,]+":
        words = [word for word in re.split(separators, text) if word and word != "and"]
        if len(words) == count:
            return [_number(word) for word in words]
    raise Unreadable(f"Type {count} numbers, with a space or a semicolon between them.")


def _tidied(text: str) -> str:
    """Drop what carries no meaning: brackets, quotes, a leading `x =` and a closing stop."""
    if len(text) > LONGEST:
        raise Unreadable(f"That is too long. An answer has at most {LONGEST} characters.")
    text = re.sub("([¼-¾⅐-⅞])", r" \1", text)  # 1½ must not become 11/2
    text = re.sub("([²³¹⁰-⁹])", r"^\1", text)  # nor 2³ 23
    text = unicodedata.normalize("NFKC", text).casefold().translate(_LOOK_ALIKES)
    text = re.sub(r"[^\W\d]\w*\s*[=≈]|^\s*[=≈~]|[][(){}\"`→]|->", " ", text)
    text = re.sub(r" ?(/) ?|(?<![\d.] )(?<![\d.])([-+]) | (%)", r"\1\2\3", " ".join(text.split()))
    return text.strip(" '").rstrip(".,;")


def _number(word: str) -> float:
    match = _NUMBER.fullmatch(word)
    if not match or (match[2] and not match[4]):
        raise Unreadable(
            f"“{word}” is not a number. Work it out, and type it like 12, 0.375 or 3/8."
            if word
            else "Type a number."
        )
    sign, units, above, below, percent = match.groups()
    value, divisor = (float(digits.replace(",", ".")) for digits in (above, below or "1"))
    if divisor == 0:
        raise Unreadable("A fraction cannot have 0 below the line.")
    value = (int(units or 0) + value / divisor) / (100 if percent else 1)
    return -value if sign == "-" else value
