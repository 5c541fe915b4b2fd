"""Explorers: a picture that is redrawn as you move its controls.

`Explorer` joins a drawing function to the controls made by the other names here. The explorers
of one topic live in a module of their own, which loads when you first name it.
"""

from labkit._topics import on_demand
from labkit.explorers.controls import (
    Control,
    cells,
    checkbox,
    dropdown,
    log_slider,
    play,
    slider,
    steps,
)
from labkit.explorers.explorer import Explorer

__all__ = [
    "Control",
    "Explorer",
    "cells",
    "checkbox",
    "dropdown",
    "log_slider",
    "play",
    "slider",
    "steps",
]
__getattr__ = on_demand(__name__)
