"""The equations of the manual: its worked example and its ten assignment variants."""

from labkit.diophantine.equation import Equation

WORKED_EXAMPLE = Equation([1, 2, 3, 4], 30)

VARIANTS = {
    1: Equation([1, 2, 3, 4, 7], 39),
    2: Equation([1, 2, 3], 30),
    3: Equation([1, 12, 32, 41], 23170),
    4: Equation([11, 22, 33, 44], 123430),
    5: Equation([98, 72, 63, 54], 432132),
    6: Equation([4, 42, 43], 4430),
    7: Equation([2, 22, 23, 24], 22230),
    8: Equation([12, 92, 3], 37650),
    9: Equation([5, 2, 3, 4], 30),
    10: Equation([4, 42, 43, 14], 345670),
}
