"""Explorers: a picture that is redrawn as you move its controls.

`Explorer` joins a drawing function to the controls made by the other names here. The explorers
of a lesson live in its folder, and load when you first name them, as in `explorers.selection`.
"""

from functools import partial

from labkit import lessons
from labkit.explorers._kinds import Control
from labkit.explorers.controls import (
    cells,
    checkbox,
    dropdown,
    log_slider,
    play,
    route,
    slider,
    steps,
)
from labkit.explorers.explorer import Explorer
from labkit.explorers.film import Film, Marks, Scene
from labkit.explorers.pointing import sketch, spot
from labkit.explorers.refinement import refining

__all__ = [
    "Control",
    "Explorer",
    "Film",
    "Marks",
    "Scene",
    "cells",
    "checkbox",
    "dropdown",
    "log_slider",
    "play",
    "refining",
    "route",
    "sketch",
    "slider",
    "spot",
    "steps",
]
__getattr__ = partial(lessons.module, "explorers")
