"""Linear Diophantine equations: read one, decide it exactly, or search it with a GA.

>>> equation = parse("a + 2b + 3c + 4d = 30")
>>> equation.count_solutions()
108
"""

from labkit.diophantine.counting import TooHardError
from labkit.diophantine.equation import Equation, Solvability
from labkit.diophantine.manual import FIRST_GENERATION, VARIANTS, WORKED_EXAMPLE, manual_settings
from labkit.diophantine.parsing import parse
from labkit.diophantine.search import Outcome, settings, solve
from labkit.diophantine.trade import Trade

__all__ = [
    "FIRST_GENERATION",
    "VARIANTS",
    "WORKED_EXAMPLE",
    "Equation",
    "Outcome",
    "Solvability",
    "TooHardError",
    "Trade",
    "manual_settings",
    "parse",
    "settings",
    "solve",
]
