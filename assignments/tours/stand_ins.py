"""What the checker lends in place of a `two_opt` that is not right yet."""

from typing import Any

from labkit import tsp
from labkit.grading.authoring import like


def two_opt(tour: Any, table: Any) -> Any:
    return like(tour, tsp.TwoOpt(tsp.Towns(distances=table))(tour))
