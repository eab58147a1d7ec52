"""One line in a student's own SMO loop."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.grading.check import Checker
from svmviz.core.grading.own_kernel import adopted
from svmviz.core.grading.readings import with_roles
from svmviz.core.grading.replay import LEAK, as_computed
from svmviz.core.grading.report import Report
from svmviz.core.grading.submission import Final, Printed, Submission, Trace
from svmviz.core.svm.inputs import as_points
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.training import prepare
from svmviz.io.atomic import write_atomically
from svmviz.io.traces import trace_text

_STRAY = 20 * LEAK  # A third α that changes by less than this has only leaked, in steps that were skipped.


class Recorder:
    """Follows your own SMO, and checks its steps.

    `kernel` is a name, a formula, your function of two points or of two matrices of points, or your kernel matrix.
    The other settings are those of `fit`.
    """

    def __init__(self, X: Any, y: Any, C: float = 1.0, kernel: Any = "linear", **settings: Any) -> None:
        points, kind = as_points(X), np.matrix if isinstance(X, np.matrix) else np.asarray
        points, chosen = (points, {"kernel": kernel}) if isinstance(kernel, str) else adopted(kernel, points, kind)
        if "gamma" in chosen:
            settings.pop("sigma", None)
        self._checker = Checker(prepare(points, y, Settings().but(C=C, **settings | chosen)))
        self._alpha, self._cache = np.zeros(len(points)), np.full(len(points), np.nan)
        self._start: Floats | None = None
        self._count, self._named = 0, False
        self._rows: list[tuple[float, ...]] = []
        """The step, i, j, αᵢ, αⱼ, b, Eᵢ, Eⱼ, and whether αⱼ changed alone."""

    def step(self, alpha: Any, b: Any, i: Any = None, j: Any = None, errors: Any = None) -> None:
        """Call it after each update, with the whole α. To start from α other than 0, call it before the loop too.

        `i` and `j` count from 0. `errors` is your whole error cache after the update, or the pair (Eᵢ, Eⱼ) it used.
        """
        alpha, b = _numbers(alpha, "alpha", len(self._alpha)), np.nan if b is None else _numbers(b, "b", 1).item()
        old, cache, self._alpha = self._alpha, self._cache, alpha
        used = None if errors is None else _numbers(errors, "errors", len(alpha), 2)
        if used is not None and len(used) > 2:
            self._cache, used = used, None
        changed, named = (alpha != old).nonzero()[0].tolist(), i is not None and j is not None
        if not self._rows and self._start is None and np.count_nonzero(np.abs(alpha) >= LEAK) > 2:
            self._start, self._count = alpha, int(named)  # The first α that is known stands for the start.
            return
        if not (changed or named or self._count):
            return
        self._count, self._named = self._count + 1, named
        if len(changed) > 2:
            changed.sort(key=lambda k: -abs(alpha[k] - old[k]))
        pair = [self._index(i), self._index(j)] if named else changed[:2]
        if len(pair) == 2:
            i, j = pair
            E_i, E_j = (cache.item(i), cache.item(j)) if used is None else used.tolist()
            self._rows.append((self._count, i, j, alpha.item(i), alpha.item(j), b, E_i, E_j, 0))
            changed = [
                k for k in changed if k not in (i % len(old), j % len(old)) and not abs(alpha[k] - old[k]) < _STRAY
            ]
        self._rows += [(self._count, k, k, alpha[k], alpha[k], b, np.nan, np.nan, 1) for k in changed[:2]]

    def report(self) -> Report:
        """It has ok, first_wrong_step, faulty, share_of_optimum and diagnosis, and prints as a page."""
        return self._checker.check(self._submission())

    def save(self, path: str | Path) -> None:
        """Write a file for `svmviz check`, or for the window's Check pane."""
        submission = self._submission()
        lines = ["alpha", *map(repr, self._alpha.tolist())]
        write_atomically(path, (trace_text(submission) if isinstance(submission, Trace) else "\n".join(lines)).encode())

    def show(self) -> None:
        """Play the run in the window, from its first wrong step."""
        from svmviz.cli.window import show_submission

        show_submission(self._checker.training, self._submission(), self.report().run)

    def _index(self, value: Any) -> int:
        with suppress(TypeError, ValueError):
            if (
                -len(self._alpha)
                <= (index := int(value.item() if hasattr(value, "item") else value))
                < len(self._alpha)
            ):
                return index
        raise InputError(f"i and j count the {len(self._alpha):,} points from 0, so {value!r} cannot be one of them.")

    def _submission(self) -> Submission:
        if not self._rows:
            return Final(Printed.of(self._alpha))
        rows = np.array(self._rows)
        steps, pairs, alpha, b = rows[:, 0].astype(np.int64), rows[:, 1:3].astype(np.int64), rows[:, 3:5], rows[:, 5]
        start = None if self._start is None else Printed.of(self._start)
        trace = Trace(steps, pairs, Printed.of(alpha), Printed.of(b), rows[:, 8] > 0, rows[:, 6:8], start, 0)
        return trace if self._named else with_roles(as_computed(self._checker.training), trace)


def _numbers(values: Any, name: str, *counts: int) -> Floats:
    """A copy, since the student's loop changes its own in place."""
    try:
        numbers = np.array(values, float).ravel()
    except (TypeError, ValueError):  # A list that mixes numbers with 1 × 1 matrices.
        try:
            numbers = np.concatenate([np.array(each, float).ravel() for each in values])
        except (TypeError, ValueError):
            raise InputError(f"{name} must hold only numbers.") from None
    if len(numbers) not in counts:
        raise InputError(f"{name} has {len(numbers):,} numbers, and should have {counts[0]:,}.")
    return numbers
