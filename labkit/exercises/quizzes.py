"""Quizzes whose options unfold to say why they are right or wrong.

They are plain HTML, so they work with no kernel: in a stored notebook and on the site.
"""

from dataclasses import dataclass

from markdown_it import MarkdownIt

inline = MarkdownIt().renderInline


@dataclass(frozen=True)
class Option:
    """One possible answer, and why it is right or wrong."""

    text: str
    why: str
    is_right: bool

    def _repr_html_(self) -> str:
        verdict = "✓ Right." if self.is_right else "✗ Not quite."
        colour = "#009E73" if self.is_right else "#D55E00"
        style = f"margin: 4px 0 8px 16px; padding-left: 8px; border-left: 4px solid {colour}"
        return (
            f'<details style="margin: 4px 0 4px 16px"><summary>{inline(self.text)}</summary>'
            f'<div style="{style}"><b>{verdict}</b> {inline(self.why)}</div></details>'
        )


def right(text: str, why: str) -> Option:
    """Make the right option of a question. Both texts may use inline Markdown."""
    return Option(text, why, is_right=True)


def wrong(text: str, why: str) -> Option:
    """Make a wrong option. `why` should mend the misunderstanding behind it."""
    return Option(text, why, is_right=False)


class Question:
    """A question with one right option and at least one wrong one, shown in the order given."""

    def __init__(self, text: str, *options: Option) -> None:
        if len(options) < 2 or sum(option.is_right for option in options) != 1:
            raise ValueError(f"{text!r} needs exactly one right option and at least one wrong")
        self.text, self.options = text, options


class Quiz:
    """Some questions. Put the quiz last in a cell to display it.

    >>> Quiz(Question("Is 2 even?", right("Yes", "It is 2 × 1."), wrong("No", "Halve it.")))
    1. Is 2 even?
       - Yes
       - No
    """

    def __init__(self, *questions: Question) -> None:
        self.questions = questions

    def __repr__(self) -> str:
        lines = []
        for number, question in enumerate(self.questions, 1):
            lines.append(f"{number}. {question.text}")
            lines += [f"   - {option.text}" for option in question.options]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        parts = ["<p><i>Decide on an answer, then click it.</i></p>"]
        for number, question in enumerate(self.questions, 1):
            parts.append(
                f'<p style="margin: 16px 0 4px 0"><b>{number}. {inline(question.text)}</b></p>'
            )
            parts += [option._repr_html_() for option in question.options]
        return f'<div class="labkit-quiz">{"".join(parts)}</div>'
