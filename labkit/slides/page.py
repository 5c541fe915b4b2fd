"""Write slides as one page for reveal.js, with everything inside it."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup

from labkit.grading.feedback import rendering
from labkit.slides import fitting
from labkit.slides.outline import Slide

_HERE = Path(__file__).parent


def as_html(slides: list[Slide]) -> str:
    """Lay the slides out. The lesson's text passes the same filter as a student's would."""
    template = Environment(autoescape=True, trim_blocks=True).from_string(_text("deck.html"))
    return template.render(
        slides=slides,
        text=rendering.text_html,
        sizes=fitting,
        licence=Markup(_text("reveal/LICENSE")),
        styles=Markup(
            "\n".join([_text("reveal/reveal.css"), rendering.style(), _text("deck.css")])
        ),
        # As addresses, because a script between tags ends at signs that these contain.
        scripts=[
            b64encode((_HERE / "reveal" / name).read_bytes()).decode()
            for name in ("reveal.js", "notes.js")
        ],
    )


def _text(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")
