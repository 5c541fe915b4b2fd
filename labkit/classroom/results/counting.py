"""A student's grade. The attempt with the best final score counts.

Another attempt has to be marked only while it could still be better. What the instructor entered
for the student, and not for one attempt, comes last: a total, a defence, a bonus, an exemption.
"""

from dataclasses import replace

from labkit.classroom.intake.attempts import Status
from labkit.classroom.marks.fields import MAX_DEFENCE
from labkit.classroom.results.grades import Grade, days_text
from labkit.classroom.results.state import Rules
from labkit.classroom.sheets import points


def counted(attempts: list[Grade], covered: int | None, rules: Rules) -> Grade:
    """Give a student's grade. Their total, if any, was set for the first `covered` attempts.

    `covered` is None if it was set on another scale.
    """
    best, pending = _best(attempts)
    grade = replace(best, attempts=attempts, pending=pending, awaited=list(best.awaited))
    grade.private_notes = list(best.private_notes)
    if best.set_aside:
        grade.score, grade.awaited = None, []
    if pending:
        grade.status = pending.status
        grade.awaited.append(f"marks of attempt {pending.attempt.number}")
    if grade.marks.exempt:
        grade.score, grade.awaited, grade.pending = None, [], None
        grade.notes = ["You are exempt from this work. It is left out of your total."]
        grade.status = best.attempt.status
    elif grade.marks.total is not None and not grade.marks.conflicts:
        _take_total(grade, covered)
    elif rules.defence and grade.score is not None:
        _take_defence(grade, rules.defence / 100)
    if grade.score is not None:
        grade.score = round(grade.score + (grade.marks.bonus or 0), 2)
    return grade


def _best(attempts: list[Grade]) -> tuple[Grade, Grade | None]:
    """Choose the attempt that counts so far, and the one to mark next if that is another."""
    possible = [each for each in attempts[::-1] if each.ceiling is not None]
    # A classmate's notebook, handed in by mistake, does not hold the student's own up.
    unaccepted = [e for e in possible if e.status == Status.WRONG_VARIANT and e.score is None]
    possible = [each for each in possible if each not in unaccepted] or unaccepted
    best = max(
        (each for each in possible if each.final),
        key=lambda each: (each.score, -each.penalty),
        default=None,
    )
    unfinished = sorted((e for e in possible if not e.final), key=lambda e: -(e.ceiling or 0))
    if best is None:
        return next(iter(unfinished), attempts[-1]), None
    rivals = (each for each in unfinished if (each.ceiling or 0) > (best.score or 0))
    return best, next(rivals, None)


def _take_total(grade: Grade, covered: int | None) -> None:
    total = grade.marks.total or 0
    newer = [each for each in grade.attempts[covered:] if (each.ceiling or 0) > total]
    if covered is None:
        grade.status, grade.score, grade.awaited = Status.CHANGED, None, ["total"]
        grade.private_notes.append(f"The scale has changed since you set the total at {total:g}.")
    elif newer:
        grade.status, grade.score, grade.awaited = Status.CHANGED, total, ["total"]
        grade.private_notes.append(
            f"You set the total at {total:g}. Since then, attempt {newer[-1].attempt.number} "
            f"has come: {outcome(newer[-1])}."
        )
    else:
        grade.score, grade.awaited, grade.pending = total, [], None
        if grade.status in (Status.CHANGED, Status.CONFLICT):
            grade.status = grade.attempt.status
        grade.private_notes.append("The total is yours.")


def _take_defence(grade: Grade, share: float) -> None:
    defended = (grade.marks.defence or 0) / MAX_DEFENCE * grade.max_score
    grade.score = (1 - share) * (grade.score or 0) + share * defended
    grade.awaited += ["defence"] * (grade.marks.defence is None)


def history(grade: Grade) -> str:
    """Say what each of a student's attempts came to, if there are several."""
    told = (f"Attempt {each.attempt.number}: {outcome(each)}." for each in grade.attempts)
    return " ".join(told) * (len(grade.attempts) > 1)


def outcome(grade: Grade) -> str:
    """Say in a few words what one attempt came to, in words for the student too."""
    if grade.set_aside:
        return "set aside by the instructor"
    if grade.score is None:
        return f"not graded ({grade.status})"
    days = f"{days_text(grade.days_late)} late" if grade.days_late else "lateness"
    late = f", after {points(grade.penalty)} off for {days}" * bool(grade.penalty)
    if grade.final:
        return f"{points(grade.score)} points{late}"
    return f"{points(grade.score)} points so far and at most {points(grade.ceiling)}{late}"
