"""What a student gets back."""

from dataclasses import dataclass
from typing import Literal

from svmviz.core.grading.locating import Quantity
from svmviz.core.models.given import Compared, Given
from svmviz.core.notation import number
from svmviz.core.svm.solution import Solution

Verdict = Literal["right", "short", "wrong"]

NEAR = 0.99
"""The share of the optimum that earns a tick."""

_HEADINGS: dict[Verdict, str] = {
    "right": "✓ No fault found",
    "short": "The steps are right, but they stop short",
    "wrong": "✗ There is a fault",
}


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    verdict: Verdict
    paragraphs: tuple[str, ...]
    shown: Solution
    """Their α and b after the first wrong step or, without one, at the end."""
    share_of_optimum: float
    """The dual objective reached, over the optimum's. NaN if the problem has no optimum."""
    first_wrong_step: int | None = None
    """As the submission numbers it."""
    faulty: Quantity | None = None
    comparison: tuple[Compared, ...] = ()
    run: Given | None = None

    @property
    def ok(self) -> bool:
        """Whether nothing is wrong. Right steps may still stop short."""
        return self.verdict != "wrong"

    @property
    def heading(self) -> str:
        return _HEADINGS[self.verdict]

    @property
    def diagnosis(self) -> str:
        return " ".join(self.paragraphs)

    def __repr__(self) -> str:
        lines = [self.heading, *self.paragraphs]
        if self.comparison:
            rows = [(name, number(yours, 7), number(right, 7)) for name, yours, right in self.comparison]
            width = max(len(name) for name, _, _ in rows)
            lines += ["", *(f"{name:{width}} {a:>14} {b:>14}" for name, a, b in [("", "yours", "right"), *rows])]
        return "\n".join(lines)
