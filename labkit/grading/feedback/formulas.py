"""Find the formulas in Markdown where JupyterLab finds them, and draw them as MathML.

Formulas are found before the Markdown is read, so that a line of one which starts with `+` makes
no list, and a `|` in one ends no cell of a table.
"""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST = 4000
#: Code and escaped signs, in which no formula starts; what opens or closes one; an empty line.
_MARKS = re.compile(
    r"""^[ ]{0,3}(?P<fence>```+(?=[^`\n]*$)|~~~+)(?s:.*?)(?:^[ ]{0,3}(?P=fence)|\Z)
    | (?<!`)(?P<ticks>`{1,3})(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)
    | \\\\[][()] | \\(?:begin|end)\{[a-z]+\*?\} | \\[\\${}] | \$\$? | [{}] | \n\s*\n""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSING = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}

#: Commands that JupyterLab's MathJax knows, in terms of those that math-core knows.
_MACROS = {
    "mbox": r"\text{#1}",
    "hbox": r"\text{#1}",
    "tag": r"\qquad\text{(#1)}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
}
#: The same for environments. JupyterLab numbers no equation, so all take a form that does not.
_ENVIRONMENTS = {
    "align": "aligned",
    "eqnarray": "aligned",
    "split": "aligned",
    "equation": "gathered",
    "gather": "gathered",
    "multline": "gathered",
    "smallmatrix": "matrix",
}
#: Commands that change only a size, a colour or a cross-reference, and that math-core lacks.
_LOOKS_ONLY = re.compile(
    r"\\(?:tiny|small|normalsize|large|Large|LARGE|huge|Huge|nonumber|notag|mathop)(?![A-Za-z])"
    r"|\\label\{[^{}]*\}|\\bbox(?:\[[^][]*\])?|(?<=\})\\limits"
)
_TYPED_SIGNS = re.compile("[∅√∛∠∴∵⊤⊥]")
_TEXT = re.compile(r"(\\(?:text(?:bf|it|tt|rm)?|mbox))\{([^{}]*)\}")


class Formula(NamedTuple):
    """A formula: where it is in the text, how it was `typed`, and its `latex` alone."""

    start: int
    typed: str
    latex: str
    on_own_line: bool


def formulas_in(text: str) -> Iterator[Formula]:
    r"""Yield the formulas of some Markdown. None runs over an empty line.

    >>> [formula.latex for formula in formulas_in(r"`$a$` $b$ \$c $$d$$ $e")]
    ['b', 'd']
    """
    opened, closing, depth = None, "", 0
    for mark in _MARKS.finditer(text):
        sign = mark[0]
        if opened is None:
            closing, depth = _CLOSING.get(sign, ""), 0
            if sign.startswith(r"\begin"):
                closing = sign.replace("begin", "end", 1)
            opened = mark if closing else None
        elif sign.isspace() or mark["fence"]:
            opened = None
        elif sign in "{}":
            depth += 1 if sign == "{" else -1
        elif sign == closing and (depth <= 0 or sign != "$"):
            typed = text[opened.start() : mark.end()]
            latex = text[opened.end() : mark.start()] if opened[0] in _CLOSING else typed
            yield Formula(opened.start(), typed, latex, opened[0] not in ("$", r"\\("))
            opened = None


@functools.lru_cache(maxsize=1024)  # a class shares the formulas of its questions
def mathml(latex: str, on_own_line: bool) -> str:
    """Draw a formula, or give "" if that cannot be done."""
    if len(latex) > _LONGEST:
        return ""
    from math_core import LatexError, LatexToMathML  # most answers have no formula

    # A macro can double itself at every step, so few are expanded.
    converter = LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, max_expansions=100)
    try:
        return converter.convert_with_local_state(_translated(latex), displaystyle=on_own_line)
    except LatexError:
        return ""


def _translated(latex: str) -> str:
    """Rewrite what MathJax accepts and math-core does not."""

    def environment(found: re.Match[str]) -> str:
        return f"{found[1]}{{{_ENVIRONMENTS[found[2]]}}}" if found[2] in _ENVIRONMENTS else found[0]

    def text(found: re.Match[str]) -> str:
        parts = re.split(r"(?<!\\)\$", found[2])  # every second one is a formula again
        parts[::2] = (
            found[1] + "{" + re.sub(r"(?<!\\)([_&#%])", r"\\\1", words) + "}"
            for words in parts[::2]
        )
        return "{" + "".join(parts) + "}"

    if "eqnarray" in latex:  # it has a column of its own for the sign
        latex = re.sub(r"&([^&\n]*)&", r"&\1", latex)
    if r"\\" in latex:  # outside an environment, math-core would break no line
        latex = rf"\begin{{gathered}}{latex}" + "\n" + r"\end{gathered}"
    latex = re.sub(r"(\\begin|\\end)\{([a-z]+)\*?\}", environment, _LOOKS_ONLY.sub(" ", latex))
    return _TYPED_SIGNS.sub(r"\\text{\g<0>}", _TEXT.sub(text, latex))
