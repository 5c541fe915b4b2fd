"""How a result shows in a notebook. matplotlib is loaded only when one is shown."""

import base64
import io
from html import escape

import numpy as np

from labkit.ga.arguments import Array


def as_html(facts: dict[str, str], curves: dict[str, list[Array]]) -> str:
    """A table of `facts`, and a plot of each named group of fitness curves."""
    rows = "".join(
        f'<tr><th style="text-align:left">{escape(name)}</th>'
        f'<td style="text-align:left">{escape(value)}</td></tr>'
        for name, value in facts.items()
    )
    alt = escape(f"Fitness in each generation: {' and '.join(curves)}.")
    return (
        f'<table style="margin-left:0">{rows}</table>'
        f'<img alt="{alt}" style="max-width:100%" src="data:image/png;base64,{_plot(curves)}">'
    )


def _plot(curves: dict[str, list[Array]]) -> str:
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    with matplotlib.style.context("labkit.course"):
        figure = Figure(figsize=(6, 2.8), layout="constrained")
        axes = figure.add_subplot(xlabel="Generation", ylabel="Fitness")
        for name, group in curves.items():
            # One line with gaps draws thousands of runs as quickly as one.
            x = np.concatenate([np.append(np.arange(len(curve)), np.nan) for curve in group])
            y = np.concatenate([np.append(curve, np.nan) for curve in group])
            width = 0.8 if len(group) > 1 else None
            axes.plot(x, y, label=name, marker="o" if len(x) == 2 * len(group) else "", lw=width)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.legend(loc="outside upper center", ncols=len(curves))
        png = io.BytesIO()
        figure.savefig(png, format="png")
    return base64.b64encode(png.getvalue()).decode("ascii")
