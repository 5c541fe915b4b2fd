"""The only way a check reaches a student's code."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from labkit.grading.checks.calls import Backend, Call, read_calls
from labkit.grading.checks.diagnosis import wrong_kind
from labkit.grading.checks.inputs import Inputs
from labkit.grading.checks.values import as_numbers, show
from labkit.grading.lab.labs import LabError
from labkit.grading.lab.variants import Draws, Variant
from labkit.grading.running.crashes import FATAL, NOT_ATTEMPTED, REMEMBERS, Crash
from labkit.grading.running.messages import Function, as_data, pack
from labkit.grading.running.watchdog import PATIENCE, SECONDS_ALLOWED
from labkit.grading.verdicts import Mistake, clip

#: A function of the notebook, by its name. An exercise may give the function itself.
Answer = str | Callable[..., Any]

#: The share of a task's points for working on ordinary inputs. The rest is for making no mistake.
WORKS = 0.7
BORROWED = "borrowed-from-labkit"
#: After one of these there is nothing more to learn from an answer.
FINAL = {*FATAL, NOT_ATTEMPTED, "undefined", BORROWED}
#: Each batch that needs more time may take a quarter of a minute, so only so many get it.
_SLOW_BATCHES = 4


class Student:
    """A student's notebook, as one task's check sees it.

    `variant` has the variant's data as attributes, and `edition` is that of the task's text.
    `inputs` makes rows and tables to try, and `rng` any other fresh input.
    """

    def __init__(
        self,
        backend: Backend,
        variant: Variant,
        seed: str,
        lent: Iterable[str] = (),
        allow: Sequence[str] = (),
        form: str = "as given",
    ) -> None:
        self.variant = SimpleNamespace(**variant.data)
        self.edition = variant.edition
        self._variant, self._seed = variant, seed
        self._draws = Draws(seed)
        self.rng = np.random.default_rng(self.new_seed())
        self.inputs = Inputs(self.rng)
        self.share_earned = 0.0
        self.risk = 0.0
        #: Only passing or failing matters, so the check may end at its first mistake.
        self.in_a_hurry = False
        #: What went wrong in each `part` that failed.
        self.mistakes: list[Mistake] = []
        #: "as given", "arrays" or "lists", and the other forms that would have made a difference.
        self.form = form
        self.other_forms: set[str] = set()
        #: The calls that involved no other function, and the types of what they returned.
        self.plain_calls: list[Call] = []
        self.returned: set[str] = set()
        #: The batch that a check is looking at, should it make no sense of the results.
        self.last_calls: list[Call] = []
        #: The first call to each function, and those that keep something from call to call.
        self.first_calls: dict[str, Call] = {}
        self.keeping: list[str] = []
        #: How many batches have needed more than the usual time.
        self.slow_batches = 0
        self.backend = backend
        self.lent = list(lent)
        self._allow = ("labkit.plots", *allow)

    def new_seed(self) -> int:
        """Return a seed that tells nothing about the seed of the marking."""
        return self._draws.integer(0, 10**9)

    def earned(self, share: float) -> None:
        """Grant this share of the task's points, whatever the rest of the check finds."""
        self.share_earned = max(self.share_earned, share)

    @contextlib.contextmanager
    def part(self, share: float) -> Iterator[None]:
        """Let a block earn its own share. A mistake in it is noted, and the check goes on."""
        try:
            yield
        except Mistake as mistake:
            if mistake.label in FINAL or self.in_a_hurry:
                raise
            self.mistakes.append(mistake)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            if not self.mistakes:  # otherwise the earlier mistake is why nothing makes sense
                raise
        else:
            self.share_earned += share

    def read(self, name: str) -> Any:
        """Return the value of a variable. One that is still `...` is not attempted."""
        return as_data(self._look("read", name))

    def names_used(self, name: str) -> list[str]:
        """Return what a function takes from outside itself: variables, functions, attributes."""
        return [str(used) for used in self._look("names", name)]

    def sources(self, name: str) -> dict[str, str]:
        """Return the `def` of a function and of its helpers; none if they do more than compute."""
        return {str(each): str(source) for each, source in self._look("sources", name).items()}

    def surroundings(self, name: Answer) -> dict[str, Any]:
        """Return the notebook's `variables` that a function reads, and its `unused` parameters."""
        return dict(self._look("outside", name))

    def _look(self, how: str, name: Answer) -> Any:
        request = {"do": how, **_naming(name), "seconds": SECONDS_ALLOWED, "noise": 0}
        reply = self.backend(request)
        if reply["error"]:
            raise Crash.from_reply(reply["error"]).as_mistake(request["name"], request["name"])
        return reply["calls"][0]["value"]

    def first_mistake(self, check: Callable[["Student"], object]) -> Mistake | None:
        """Run a check, and return the mistake to show: the first, unless the work was borrowed."""
        try:
            check(self)
        except Mistake as mistake:
            self.mistakes.insert(0 if mistake.label == BORROWED else len(self.mistakes), mistake)
        except (LabError, OSError):  # the lab's fault or the machine's, and not the student's
            raise
        except Exception as error:
            self.mistakes.append(self._unreadable(error))
        return next(iter(self.mistakes), None)

    def _unreadable(self, error: Exception) -> Mistake:
        """A check broke down on what it was given: show the call, if it is clear which one."""
        calls = [call for call in self.last_calls if not call.crash]
        if empty := [call for call in calls if call.value is None]:
            return empty[0].mistake(*wrong_kind(None, None))
        hint = "The check could not make sense of your result. Is it of the kind asked for?"
        if len(calls) == 1:
            return calls[0].mistake("unreadable-result", hint)
        return Mistake("unreadable-result", hint, got=f"(the check met {error!r})")

    def passes_with(
        self, change: Backend | dict[str, Any], check: Callable[["Student"], object]
    ) -> bool:
        """Say whether the same check passes with another backend, or with more in each request."""
        backend = change if callable(change) else lambda request: self.backend(request | change)
        twin = self.afresh(self.form)
        twin.backend, twin.in_a_hurry = backend, True
        return twin.first_mistake(check) is None

    def afresh(self, form: str) -> "Student":
        """Return the same notebook, with no call made yet, to be tried in this form."""
        return Student(self.backend, self._variant, self._seed, self.lent, self._allow, form)

    def call(self, name: Answer, *arguments: Any, **options: Any) -> Call:
        """Call a function once. The options are those of `calls`."""
        return self.calls(name, [arguments], **options)[0]

    def sample(self, name: Answer, *arguments: Any, times: int, **options: Any) -> list[Call]:
        """Call a random function many times, each time on a fresh copy of the arguments."""
        return self.calls(name, [arguments], times=times, **options)

    def calls(
        self,
        name: Answer,
        cases: Iterable[Sequence[Any]],
        *,
        times: int = 1,
        seconds: float = SECONDS_ALLOWED,
        seed: int | Sequence[int] | None = None,
        noise: int | None = None,
        watch: Sequence[str] = (),
        log: int = 2000,
        max_calls: int | None = None,
        replace: Mapping[str, str] | None = None,
        tolerate: bool = False,
        carry_on: bool = False,
        as_given: bool = False,
        patient: bool = True,
    ) -> list[Call]:
        """Call a function on each tuple of arguments, in one batch of at most `seconds` of CPU.

        Each call gets its own generator for `RNG`, seeded with `seed`, `seed + 1` and so on, so
        that any one can be repeated alone. `noise` seeds the global generators. Calls to the
        functions in `watch` are counted, the first `log` of them are recorded, and more than
        `max_calls` in one case stop it. `replace` maps a student's function to the stand-in that
        takes its place. A crash ends the batch and fails the task. With `tolerate` it is returned
        as the last call, and with `carry_on` the other cases are tried as well. With
        `as_given`, lists stay lists even while the answer is being tried on arrays. While
        `patient`, a batch that is slow but not endless gets more time.
        """
        cases = list(cases)
        passed = [list(case if as_given else map(self._shaped, case)) for case in cases]
        seed = self.new_seed() if seed is None else seed
        total = len(cases) * times
        seeds = list(seed if isinstance(seed, Sequence) else range(seed, seed + total))
        functions = [item for case in cases for item in case if isinstance(item, Function)]
        request = {
            "do": "call",
            **_naming(name),
            "cases": [[pack(argument) for argument in case] for case in passed],
            "seeds": seeds,
            "seconds": seconds,
            "noise": self.new_seed() if noise is None else noise,
            "watch": list(watch),
            "log": log,
            "max_calls": max_calls,
            "replace": {name: name for name in self.lent} | dict(replace or {}),
            "define": {item.name: item.source for item in functions if item.source},
            "carry_on": carry_on,
        }
        reply = self.backend(request)
        if patient and self._deserves_more_time(reply):
            self.slow_batches += 1
            request["seconds"] = PATIENCE * seconds
            reply = self.backend(request)
        calls = self.last_calls = read_calls(request, reply, cases, passed)
        if calls:
            self.first_calls.setdefault(calls[0].name, calls[0])
        self._expect_own_work(request, reply)
        if calls:
            self._note_memory(calls, reply)
        if calls and not (tolerate or carry_on):
            calls[-1].expect_no_crash(_by_chance(calls, len(cases)))
        if not (watch or replace or functions):
            self.plain_calls += calls
            self.returned.update(map(str, reply.get("returned", ())))
        return calls

    @property
    def ran_out_of_time(self) -> bool:
        """Whether the last batch was stopped, which is too costly to meet again."""
        crash = self.last_calls[-1].crash if self.last_calls else None
        return bool(crash and crash.kind in ("TimeLimit", "TooSlow"))

    def _deserves_more_time(self, reply: dict[str, Any]) -> bool:
        if not reply["error"] or self.in_a_hurry or self.slow_batches >= _SLOW_BATCHES:
            return False
        return Crash.from_reply(reply["error"]).kind == "TooSlow"

    def _note_memory(self, calls: list[Call], reply: dict[str, Any]) -> None:
        """Put first a result that depends on earlier calls: any other mistake may come of it."""
        if reply.get("keeps") and calls[0].name not in self.keeping:
            self.keeping.append(calls[0].name)
        found = reply.get("remembers")
        if found and not any(mistake.label == REMEMBERS for mistake in self.mistakes):
            self.mistakes.insert(0, _remembered(calls[min(found["call"], len(calls) - 1)], found))

    def _shaped(self, argument: Any) -> Any:
        if isinstance(argument, np.ndarray):
            self.other_forms.add("lists")
            return argument.tolist() if self.form == "lists" else argument
        if isinstance(argument, (list, tuple)):
            self.other_forms.add("arrays")
            if self.form == "arrays":
                array = as_numbers(argument)
                return argument if array is None else array
        return argument

    def _expect_own_work(self, request: dict[str, Any], reply: dict[str, Any]) -> None:
        borrowed = {name for name in reply["borrowed"] if not name.startswith(self._allow)}
        # From Python 3.12 another thread can confuse the profiler, so look twice before accusing.
        if borrowed and (borrowed := borrowed.intersection(self.backend(request)["borrowed"])):
            hint = "This task asks for your own code, but yours hands the work to labkit."
            raise Mistake(BORROWED, hint, got=f"a call to {min(borrowed)}")


def _naming(answer: Answer) -> dict[str, Any]:
    if isinstance(answer, str):
        return {"name": answer, "function": None}
    return {"name": getattr(answer, "__name__", "answer"), "function": answer}


def _remembered(call: Call, found: dict[str, Any]) -> Mistake:
    name, function, origin = (clip(found[key], 60) for key in ("name", "function", "origin"))
    hint = (
        f"`{function}` keeps `{name}` from one call to the next, because `{name}` {origin}. So "
        "one call changes the result of another. Start afresh inside the function, in every call."
    )
    if "first" not in found:
        got = f"`{name}` itself, which the next call changes"
        return call.mistake(REMEMBERS, hint, "a result of its own from each call", got)
    first, later = (clip(show(found[key]), 250) for key in ("first", "later"))
    got = f"{first} in a first call, but {later} after earlier calls"
    return call.mistake(REMEMBERS, hint, "the same result, whatever was called before", got)


def _by_chance(calls: list[Call], cases: int) -> str:
    """Remark on a crash, if the same input came back safely before."""
    crash = calls[-1].crash
    if len(calls) <= cases or not crash or crash.kind not in ("IndexError", "ValueError"):
        return ""
    return "It fails only for some random draws, so look at both ends of each range you draw from."
