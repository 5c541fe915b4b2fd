"""When a run ends."""

import numpy as np

from labkit.ga.arguments import Array
from labkit.ga.evaluation import Evaluator
from labkit.ga.plan import Plan


class StopRules:
    """The four stop rules, for all the runs that are still going."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.best_merit = np.full(plan.runs, -np.inf)
        self.improved_at = np.zeros(plan.runs, int)

    def reasons(self, generation: int, evaluate: Evaluator) -> dict[int, str]:
        """Why each finished run stops, by its position. Reaching the target comes first."""
        plan = self.plan
        reasons: dict[int, str] = {}
        if generation >= plan.last_generation:
            reasons = dict.fromkeys(range(len(self.best_merit)), plan.limit)
        if plan.patience is not None:
            self.improved_at[evaluate.best_merit > self.best_merit] = generation
            self.best_merit = evaluate.best_merit.copy()
            reasons |= _where(self.improved_at <= generation - plan.patience, "stalled")
        if plan.target_merit is not None:
            reasons |= _where(evaluate.best_merit >= plan.target_merit, "target")
        return reasons

    def keep(self, going: Array) -> None:
        """Forget the runs that have stopped."""
        self.best_merit, self.improved_at = self.best_merit[going], self.improved_at[going]


def _where(finished: Array, reason: str) -> dict[int, str]:
    return dict.fromkeys(finished.nonzero()[0].tolist(), reason)
