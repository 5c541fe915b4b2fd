"""Lay problems out as HTML, for paper and for the screen."""

import base64
import functools
from typing import Any

import jinja2
from markupsafe import Markup

from labkit.grading.feedback import rendering


def render(template: str, **values: Any) -> str:
    """Fill in one of the files in `templates`."""
    return _templates().get_template(template).render(**values)


def in_base64(svg: str) -> str:
    """Pack a drawing, so that it can travel inside a page."""
    return base64.b64encode(svg.encode()).decode()


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"markdown": _markdown, "in_base64": in_base64}
    templates.globals |= {"text_style": rendering.style, "zip": zip}
    return templates


@functools.lru_cache(maxsize=4096)  # the papers of an exam share many sentences
def _markdown(text: str) -> Markup:
    return rendering.text_html(text)
