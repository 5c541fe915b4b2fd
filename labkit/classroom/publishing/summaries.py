"""How the class did, in figures. Each chart has one scale, and the instructor's points count."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.grades import Grade
from labkit.grading.verdicts import Verdict

COMMONEST = 4


@dataclass
class Chart:
    """Scores that are all out of one maximum."""

    title: str
    scores: list[float]
    maximum: float

    @property
    def median(self) -> float:
        """The middle score."""
        return statistics.median(self.scores)

    @property
    def bins(self) -> list[int]:
        """The number of scores in each tenth, with full marks in a bin of their own.

        >>> Chart("", [0, 24, 79, 80, 80], 80).bins
        [1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2]
        """
        tenths = [int(round(10 * score / (self.maximum or 1), 6)) for score in self.scores]
        tenths = [min(tenth, 10) for tenth in tenths]  # A bonus may pass the maximum.
        return [tenths.count(tenth) for tenth in range(11)]


def charts(graded: GradedClass) -> list[Chart]:
    """Chart the final scores, and the tasks of everyone who has been checked."""
    grades = graded.grades.values()
    final = [grade.score for grade in grades if grade.final and grade.score is not None]
    tasks = [sum(grade.tasks.values()) for grade in grades if grade.verdicts]
    found = [Chart("Final scores", final, graded.state.maximum)]
    if sorted(tasks) != sorted(final) or graded.state.maximum != graded.outline.task_points:
        found.append(Chart("The tasks alone", tasks, graded.outline.task_points))
    return [chart for chart in found if chart.scores]


@dataclass
class TaskSummary:
    """How the class did on one task. Each mistake comes with an example and those who made it."""

    title: str
    points: float
    mean: float
    passed: int
    not_attempted: int
    checked: int
    mistakes: list[tuple[Verdict, list[Grade]]]


def task_summaries(graded: GradedClass) -> list[TaskSummary]:
    """Sum up each task."""
    checked = [grade for grade in graded.grades.values() if grade.verdicts]
    summaries = []
    for index, (title, points) in enumerate(graded.outline.tasks.values() if checked else []):
        verdicts = [grade.verdicts[index] for grade in checked]
        statuses = [grade.status_of(v) for grade, v in zip(checked, verdicts, strict=True)]
        makers: dict[str, list[Grade]] = defaultdict(list)
        for grade, verdict, status in zip(checked, verdicts, statuses, strict=True):
            if status in ("failed", "partial") and verdict.mistake:
                makers[verdict.mistake].append(grade)
        commonest = sorted(makers.values(), key=len, reverse=True)[:COMMONEST]
        mean = statistics.fmean(grade.tasks[verdicts[0].name] for grade in checked)
        counts = statuses.count("passed"), statuses.count("not attempted"), len(checked)
        mistakes = [(group[0].verdicts[index], group) for group in commonest]
        summaries.append(TaskSummary(title, points, mean, *counts, mistakes))
    return summaries
