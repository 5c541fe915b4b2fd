"""Sphinx's settings for the site. Build it with tools/build_site.py."""

from docutils import nodes
from pygments.lexers import TextLexer
from sphinx.application import Sphinx

project = html_title = "Genetic algorithms"
language = "en"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx-mathjax-offline",  # mathematics with no network
]
exclude_patterns = ["tools", "benchmarks", "labkit"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

default_role = "code"
autodoc_default_options = {"members": True, "show-inheritance": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
add_module_names = False
napoleon_use_ivar = True

html_theme = "furo"
html_theme_options = {"announcement": "A copy for reading: the pictures are stills."}
html_static_path = ["site.css", "tables.js", "figures.js"]
html_js_files = [(name, {"defer": "defer"}) for name in ("tables.js", "figures.js")]
html_css_files = ["site.css"]
html_show_copyright = False
html_copy_source = False


def name_pictures(app: Sphinx, doctree: nodes.document) -> None:
    """Give each output its stored alt text, which MyST-NB passes over. It is the text/plain."""
    for bundle in doctree.findall(nodes.container):
        forms = {
            form.get("mime_type"): form
            for form in bundle.children
            if isinstance(form, nodes.container)
        }
        if "image/png" in forms and "text/plain" in forms:
            for image in forms["image/png"].findall(nodes.image):
                image["alt"] = forms["text/plain"].astext()


def setup(app: Sphinx) -> None:
    app.add_lexer("csv", TextLexer)  # the guides show rosters
    app.connect("doctree-read", name_pictures)
