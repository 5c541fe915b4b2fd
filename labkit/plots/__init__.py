"""The pictures of the course: data in, Axes out.

A plot function draws on the `ax` you give it, or on a new figure, and returns the Axes.
Nothing appears until you pass that to `show`. The plots of one topic live in a module of
their own, which loads when you first name it.
"""

from labkit._topics import on_demand
from labkit.plots import colours
from labkit.plots.cells import chromosomes
from labkit.plots.figures import axes, panels, show
from labkit.plots.roulette import wheel
from labkit.plots.text import source, table

__all__ = ["axes", "chromosomes", "colours", "panels", "show", "source", "table", "wheel"]
__getattr__ = on_demand(__name__)
