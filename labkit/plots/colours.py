"""The course's colours by name: Okabe and Ito's palette, which suits colour-blind readers."""

from matplotlib.colors import to_hex, to_rgb

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
INK = "#222222"
YELLOW = "#F0E442"
GREY = "#767676"
PALE = "#EBEBEB"

CYCLE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, YELLOW)

# A colour means the same thing in every lesson.
BEST = MOTHER = BLUE
MEAN = FATHER = ORANGE
DIVERSITY = GREEN
CHANGED = RED
BASELINE = GREY


def tint(colour: str, strength: float = 0.3) -> str:
    """Mix `colour` with white: strength 1 is the colour itself and 0 is white.

    >>> tint("black", 0.2)
    '#cccccc'
    """
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return to_hex((red, green, blue))
