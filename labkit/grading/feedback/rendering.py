"""Turn the parts of a notebook into HTML that runs no script and asks for nothing on the network.

Everything given may be a student's. Formulas become MathML, which browsers draw by themselves.
A page that shows these pieces includes `style()`.
"""

import functools
import re
from collections.abc import Mapping
from html import unescape
from importlib import resources
from typing import Any
from urllib.parse import unquote

import nh3
import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_block import reference
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from labkit.grading.feedback.formulas import formulas_in, mathml
from labkit.grading.lab.notebooks import without_packed_checks
from labkit.grading.reports import CellRun, Output
from labkit.grading.verdicts import clip

_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|bmp|svg\+xml);base64,[A-Za-z0-9+/=\s]+")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_TAGS = (
    "b|i|u|s|em|strong|sub|sup|br|hr|p|code|ul|ol|li|table|tr|th|td|details|summary|h1|h2|h3|h4|h5|"
    "h6|div|span|pre|blockquote|thead|tbody|caption|img|center|font|mark|small|del|ins|kbd"
)
#: Any other `<` that somebody types, as in `a<b and c>d`, stays in view as the text that it is.
_NOT_A_TAG = re.compile(
    rf"""<(?!/?(?:{_TAGS})(?:\s+[\w-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>)""", re.I
)
_SOURCE = re.compile(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
#: While Markdown is read, each formula's number stands in its place, between two private signs.
_FORMULA, _PLACE = (
    re.compile("\ue000([0-9]+)\ue001"),
    re.compile(r"(?i)\ue000|&#(0*57344|x0*e000);"),
)
_MATH_TAGS = (
    "math|mrow|mi|mn|mo|mtext|mspace|msub|msup|msubsup|mfrac|msqrt|mroot|mover|munder|munderover|"
    "mtable|mtr|mtd|mstyle|mpadded|mphantom|menclose|mmultiscripts|mprescripts"
)
_MATH_ATTRIBUTES = (
    "display|displaystyle|scriptlevel|mathvariant|stretchy|symmetric|largeop|movablelimits|form|"
    "accent|accentunder|linethickness|width|height|depth|lspace|rspace|minsize|maxsize|notation|style"
)
#: Enough for a verdict, a table or a formula, and nothing that could move a box over the page.
_STYLES = (
    "color|background|background-color|border-left|border-right|border-top|border-bottom|padding|"
    "padding-left|padding-right|padding-top|padding-bottom|text-align|justify-items|vertical-align|"
    "font-weight|font-family|font-size|white-space|overflow-wrap|display|grid-template-columns|"
    "width|max-width|height|line-height"
)


def text_html(text: str, attachments: Any = None) -> Markup:
    """Lay out Markdown with its formulas, tables and pasted pictures. Links stay as typed.

    >>> text_html("**x** <script>")
    Markup('<div class="nb-text"><p><strong>x</strong> &lt;script&gt;</p>\\n</div>')
    """
    return Markup('<div class="nb-text">{}</div>').format(_laid_out(text, attachments)[0])


def not_shown(text: str, attachments: Any = None) -> list[str]:
    """Say what `text_html` cannot show of some Markdown, and what its writer can do about that.

    >>> not_shown("![](sketch.png)")
    ['the picture `sketch.png` is only a link. Paste it into the cell']
    """
    return _laid_out(text, attachments)[1]


@functools.lru_cache(maxsize=256)  # a class shares the cells that it was given
def code_html(source: str) -> Markup:
    """Colour a code cell."""
    return Markup(pygments.highlight(without_packed_checks(source), PythonLexer(), _formatter()))


def output_html(output: Output) -> Markup:
    """Show one thing that a cell printed, returned or drew."""
    if output.kind == "figure":
        image = Markup('<img alt="A figure" src="data:image/png;base64,{}">').format(output.data)
        return Markup('<div class="nb-figure">{}</div>').format(_cleaned(image))
    if output.kind == "markdown":
        return text_html(output.data)
    if output.kind == "html":
        return Markup('<div class="nb-text">{}</div>').format(_cleaned(output.data))
    return Markup('<pre class="nb-output">{}</pre>').format(_COLOUR_CODE.sub("", output.data))


def cell_html(cell: CellRun) -> Markup:
    """Show a code cell with its outputs and its error, and say if anything was cut."""
    parts = [code_html(cell.source)] if cell.source else []
    parts += map(output_html, cell.outputs)
    if cell.error:
        parts.append(Markup('<pre class="nb-output nb-error">{}</pre>').format(cell.error))
    if cell.cut:
        parts.append(Markup('<p class="nb-cut">This cell is too long to show in full.</p>'))
    return Markup('<div class="nb-cell">{}</div>').format(Markup().join(parts))


@functools.cache
def style() -> Markup:
    """Return the CSS of all these pieces. It touches only classes that begin with `nb-`."""
    layout = resources.files(__package__).joinpath("rendering.css").read_text(encoding="utf-8")
    colours = _formatter().get_token_style_defs(".nb-code")
    return Markup("\n".join([layout, *colours]))


@functools.cache
def _formatter() -> HtmlFormatter:
    return HtmlFormatter(cssclass="nb-code", style="friendly")


def _pasted(attachments: Any) -> dict[str, str]:
    """Give each attached picture as an address that holds the picture itself."""
    try:
        return {
            _markdown().normalizeLink(f"attachment:{name}"): f"data:{kind};base64,{''.join(data)}"
            for name, forms in attachments.items()
            for kind, data in forms.items()
        }
    except (AttributeError, TypeError):
        return {}


def _cleaned(html: str, pictures: Mapping[str, str] | None = None) -> Markup:
    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            address = (pictures or {}).get(value, value)
            return address if _PICTURE.fullmatch(address) else None
        could_fetch = attribute == "style" and re.search(r"\\|(?<!var)(?<!rgb)(?<!rgba)\(", value)
        return None if could_fetch else value

    attributes = {tag: set(_MATH_ATTRIBUTES.split("|")) for tag in _MATH_TAGS.split("|")}
    attributes |= {
        tag: {"style", "align", "colspan", "rowspan"} for tag in ("div", "span", "p", "th", "td")
    }
    attributes |= {"img": {"src", "alt", "width"}, "ol": {"start"}, "font": {"color"}}
    cleaned = nh3.clean(
        str(html),
        tags=set(f"{_TAGS}|{_MATH_TAGS}".split("|")),
        attributes=attributes,
        attribute_filter=allowed,
        set_tag_attribute_values={"details": {"open": ""}},  # on paper, nothing unfolds
        url_schemes={"data", "attachment"},
        filter_style_properties=set(_STYLES.split("|")),
    )
    return Markup(cleaned)


def _picture_is_inside(address: str, pictures: Mapping[str, str]) -> bool:
    return bool(_PICTURE.fullmatch(pictures.get(address, address)))


def _laid_out(text: str, attachments: Any) -> tuple[Markup, list[str]]:
    """Return the HTML of some Markdown, and a phrase for each thing that it cannot show."""
    text, pictures, lost = _PLACE.sub("\ufffd", text), _pasted(attachments), list[str]()
    formulas = list(formulas_in(text))
    pieces, end = [], 0
    for number, formula in enumerate(formulas):
        pieces += [text[end : formula.start], f"\ue000{number}\ue001"]
        end = formula.start + len(formula.typed)

    def typed(place: re.Match[str]) -> str:
        return escape(formulas[int(place[1])].typed)

    def restored(found: re.Match[str]) -> str:
        if found[0].lower().startswith("<img"):
            source = _SOURCE.search(found[0])
            address = unescape(source[source.lastindex or 0]) if source else ""
            if not _picture_is_inside(address, pictures):
                name = clip(unquote(address), 200)
                lost.append(f"the picture `{name}` is only a link. Paste it into the cell")
                return f"<em>[A picture that is not inside the notebook: {escape(name)}]</em>"
        if found[0].startswith("<"):  # in code, or inside a tag, a formula stays as it was typed
            return _FORMULA.sub(typed, found[0])
        formula = formulas[int(found[1])]
        if drawn := mathml(formula.latex, formula.on_own_line):
            return drawn
        lost.append(
            f"the formula `{clip(formula.typed, 60)}` cannot be drawn. Write it more simply"
        )
        return f"<code>{typed(found)}</code>"

    html = _markdown().render("".join([*pieces, text[end:]]))
    html = re.sub(rf"{_FORMULA.pattern}|<code[^<>]*>[^<]*|<[^<>]*>", restored, html)
    return _cleaned(html, pictures), lost


@functools.cache
def _markdown() -> MarkdownIt:
    def typed_html(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
        return _NOT_A_TAG.sub("&lt;", tokens[index].content)

    def picture_reference(state: Any, line: int, last: int, silent: bool) -> bool:
        """Any other line such as `[median]: 8101` is part of the answer, and must not vanish."""
        typed = state.src[state.bMarks[line] : state.eMarks[line]]
        named = re.search(r"\]: *<?(attachment:|data:image/)", typed)
        return bool(named) and reference(state, line, last, silent)

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.disable(["link", "autolink", "html_block"])
    parser.block.ruler.at("reference", picture_reference)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `_cleaned` decides
    parser.add_render_rule("html_inline", typed_html)
    return parser
