"""A function that draws random numbers is compared with the exact law of its results."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Definition, step
from labkit.grading.authoring import (
    RNG,
    WORKS,
    Call,
    Law,
    Mistake,
    Student,
    expect_chances,
    expect_given_rng,
    expect_numbers,
    expect_unchanged,
    like,
)
from labkit.grading.checks.student import Answer

Sample = Sequence[Call]
#: Values for the inputs, and the number of calls to make with them.
Trial = tuple[dict[str, Any], int]
UPPER_END = "`range` and `rng.integers` leave out their upper end."


def pick(rng: np.random.Generator, values: Sequence[Any], weights: Any = None) -> Any:
    """Draw one of the values, evenly or in proportion to its weight."""
    if weights is None:
        return values[int(rng.integers(len(values)))]
    ends = np.cumsum(weights)
    return values[int(np.searchsorted(ends, rng.random() * ends[-1], side="right"))]


class Random(Definition):
    """A function whose results follow a law. Unless it says more, it picks one of `options`."""

    @step
    def options(self) -> Sequence[Any]:
        """The equally likely things that the function may draw."""
        raise NotImplementedError

    @step
    def result(self) -> Any:
        """What the function returns, once it has drawn `option`."""
        raise NotImplementedError

    @step
    def law(self) -> Law:
        """The chances of what `read` makes of the results."""
        return Law.even(self.given(option=option).result for option in self.options)

    def draw(self, rng: np.random.Generator) -> Any:
        """Return one result of this case, by chance."""
        return self.given(option=pick(rng, self.options)).result

    def trials(self, student: Student) -> Iterator[Trial]:
        """Yield the cases whose results are counted. The first must have many results."""
        raise NotImplementedError

    def read(self, results: np.ndarray) -> np.ndarray:
        """Turn this case's results, a row for each call, into the outcomes that `law` is about."""
        return results

    def words(self) -> dict[str, Any]:
        """Give `expect_chances` its words for an outcome."""
        return {"what": "the result"}

    def alternatives(self) -> list[dict[str, Any]]:
        """List the settings of each behaviour that the task allows."""
        return [{}]

    def expect_form(self, calls: Sample) -> None:
        """Expect this case's results to be of the right kind and size."""
        shape = np.shape(calls[0].arguments[0])
        expect_numbers(calls, shape, f"{' × '.join(map(str, shape))} numbers")

    def check_special(self, student: Student, answer: Answer) -> None:
        """Check ties, ends and other cases that are out of the ordinary."""

    def right(self, *arguments: Any) -> Law:
        """Return the law for these arguments. The generator may be left out."""
        return self.on(*arguments).law

    def stand_in(self, *arguments: Any) -> Any:
        """Draw a result, as an array for those who gave one."""
        case = self.on(*arguments)
        result = case.draw(case.rng)
        return like(arguments[0], result) if np.ndim(result) else result

    def sample(self, student: Student, answer: Answer, times: int, **values: Any) -> Sample:
        """Call an answer many times on one case, and expect results of the right form."""
        arguments = self.arguments(**values, rng=RNG)
        calls = student.sample(answer, *arguments, times=times)
        try:
            self.on(*arguments).expect_form(calls)
        except Mistake:
            expect_unchanged(calls)  # a changed argument is then the likelier cause
            raise
        return calls

    def judge(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Expect the samples to follow the law. If no known mistake fits, try two at once."""
        right, *others = allowed = [self.given(**each) for each in self.alternatives()]
        task = student, samples, right.right, self.say(self.hint)
        options: dict[str, Any] = self.words() | {
            "read": lambda results, *arguments: self.on(*arguments).read(results),
            "also": [other.right for other in others],
        }
        wrong = [wrong for each in allowed for wrong in each.wrong]
        try:
            expect_chances(*task, () if student.in_a_hurry else wrong, **options)
        except Mistake as found:
            if student.in_a_hurry or any(found.label == known.label for known in wrong):
                raise
            pairs = [pair for each in allowed for pair in each.twice_wrong]
            try:
                expect_chances(*task, pairs, **options)
            except Mistake as again:
                if not any(again.label == pair.label for pair in pairs):
                    self.look_closer(student, answer, samples)
                raise

    def look_closer(self, student: Student, answer: Answer, samples: Sequence[Sample]) -> None:
        """Look for a cause in a simpler view of samples that follow no known law."""

    def check(self, student: Student, answer: Answer) -> None:
        """Judge the law, then the special cases, and then how the arguments are treated."""
        samples = [self.sample(student, answer, n, **values) for values, n in self.trials(student)]
        calls = [call for sample in samples for call in sample]
        try:
            self.judge(student, answer, [list(map(_results_only, each)) for each in samples])
        except Mistake:
            expect_unchanged(calls)
            if isinstance(answer, str) and {"default_rng", "seed"} & {*student.names_used(answer)}:
                expect_given_rng(student, answer, *calls[0].arguments)
            raise
        student.earned(WORKS)
        expect_unchanged(calls)
        self.check_special(student, answer)
        expect_given_rng(student, answer, *calls[0].arguments)


def _results_only(call: Call) -> Call:
    """An answer that changes its argument may still follow the law, and earn points for that."""
    return dataclasses.replace(call, after=None) if call.after else call
