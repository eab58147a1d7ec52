"""Check a student's SMO, from its trace or from its final α and b."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.fast.solver import solve
from svmviz.core.grading import diagnosis, other_settings, progress
from svmviz.core.grading.locating import Evidence, Quantity
from svmviz.core.grading.optimality import Ending
from svmviz.core.grading.other_settings import Balance
from svmviz.core.grading.readings import fit, numberings, replays
from svmviz.core.grading.replay import Reading, Replay, as_computed
from svmviz.core.grading.report import NEAR, Report
from svmviz.core.grading.submission import Final, Printed, Submission, Trace
from svmviz.core.lazy import lazy
from svmviz.core.models.given import Given
from svmviz.core.notation import number
from svmviz.core.svm.inputs import LARGEST_NUMBER
from svmviz.core.svm.settings import SVMS
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.training import Training, prepare

_STUCK = 10  # A trace that ends by passing over this many good moves is not merely skipping.
_MOMENTS = 8


class Checker:
    """Judges any number of submissions for one problem, which it solves once."""

    def __init__(self, training: Training, checkpoint: Checkpoint = carry_on) -> None:
        if training.settings.svm != "c-svc":
            raise InputError(f"Only C-SVC can be checked, and the type is {SVMS[training.settings.svm]}. Choose C-SVC.")
        if len(training.duals) > 1:
            raise InputError(f"A check needs two classes, and there are {len(training.classes)}. Keep two of them.")
        self.training, (self.dual,), self.tol = training, training.duals, training.settings.tol
        self.checkpoint = checkpoint

    @lazy
    def optimum(self) -> Solution:
        return solve(self.dual, min(self.tol, 1e-3), self.checkpoint)

    def check(self, submission: Submission) -> Report:
        with np.errstate(all="ignore"):  # A wrong program's numbers overflow, and η may be 0.
            return self._trace(submission) if isinstance(submission, Trace) else self._final(submission)

    def _trace(self, trace: Trace) -> Report:
        options = []
        for r in replays(as_computed(self.training), trace, self.checkpoint):
            options.append(r)
            if not r.wrong.any() and not r.reading.start.values.any() and not r.skipped.any():
                break
        r = max(options, key=lambda each: (not each.wrong.any() and not each.stays.all(), fit(each)))
        end = self._reached(r, len(r.trace))
        share = progress.share_of(end, self.optimum)

        faulty: Quantity | None = None
        if words := self._bad_start(r):
            first, faulty = 0, "start"
        elif r.wrong.any() and (r.wrong & r.strictly().wrong).any():
            evidence = Evidence(r := r.strictly())
            first, faulty = evidence.first, evidence.faulty()
            words = (diagnosis.opening(r, first), *diagnosis.explained(evidence, faulty))
            if other := self._other_trace_settings(options):
                words, faulty = (words[0], other), faulty if faulty == "limits" else None
        elif (stuck := self._stuck(r)) is not None:
            first = stuck
            words = (diagnosis.opening(r, first), diagnosis.NEVER_MOVES if r.stays.all() else diagnosis.STUCK)
        else:
            return self._right_steps(r, end, share)
        words += (progress.stated_share(share, end),)
        step, rows, shown = int(r.trace.steps[first]), diagnosis.compared(r, first, faulty), self._reached(r, first + 1)
        return Report("wrong", words, shown, share, step, faulty, rows, self._given(r, first, faulty))

    def _right_steps(self, r: Replay, end: Solution, share: float) -> Report:
        count, held = len(r.trace), progress.settled(end, float(r.trace.alpha.rounding.max()))
        words = ["The one step is right." if count == 1 else f"All {count:,} steps are right."]
        if skips := np.count_nonzero(r.skipped):
            words.append(f"In {skips:,} of them the pair was left as it was, although it could have moved.")
        if r.has_b and r.b_sign < 0:
            words.append(diagnosis.OTHER_SIGN)
        if (r.reading.start.rounding >= self.dual.bound).any():
            words.append("The start is not shown, so steps were judged in full only once every point had taken one.")
        words.append(progress.stated_share(share, end))
        # A solver that holds each point to `tol` against a running b leaves two points up to twice that apart.
        short = share < NEAR and held.violation > 2 * self.tol
        if not short and held.violation > 2 * self.tol + r.slope_noise[-1]:
            words.append(f"The KKT violation is still {number(held.violation)}, and tol is {number(self.tol)}.")
        paragraphs = (" ".join(words), *(progress.shortfall(r, held, self.tol) if short else ()))
        return Report("short" if short else "right", paragraphs, end, share, run=self._given(r, None, None))

    def _bad_start(self, r: Replay) -> tuple[str, ...]:
        start, dual = r.reading.start, self.dual
        alpha, doubt = start.values, start.rounding
        if hidden := (doubt >= np.minimum(dual.bound, 1e6)).any():
            alpha, seen = r.alpha_after(len(r.trace)), np.isin(np.arange(len(dual)), r.reading.pairs)
            doubt = np.where(seen, r.box[-1], doubt)
        total, room = float(dual.sign @ alpha), doubt + 1e-6 * np.abs(alpha).max()
        if abs(total) > room.sum():
            return (f"The start has Σ αy = {number(total)}, not 0, which no step can mend. Start with every α at 0.",)
        if not hidden and ((alpha < -room) | (alpha > dual.bound + room)).any():
            return ("The start has an α outside [0, C]. Start with every α at 0.",)
        if hidden and not seen.all():
            raise InputError(
                "This trace does not start from α = 0, and does not show where it starts. Before the steps, print a "
                "line with the word start and every α, or use svmviz.Recorder."
            )
        return ()

    def _stuck(self, r: Replay) -> int | None:
        """The first of the skipped moves with which the trace ends, if it has plainly stopped moving."""
        moved = np.flatnonzero(~r.stays)
        idle = np.flatnonzero(r.skipped & (np.abs(r.slope) > 2 * self.tol))
        idle = idle[idle > moved.max(initial=-1)]
        return int(idle[0]) if len(idle) >= (_STUCK if len(moved) else 1) else None

    def _thresholds(self, r: Replay) -> Floats:
        """Their b after each step, as the solver would have it. Where they give none, the textbook's."""
        offsets, sign = self.training.b_offsets(), self.dual.sign
        changes = np.where(r.finite, r.y * (r.new - r.old), 0.0) * offsets[r.reading.pairs.T]
        shifts = (sign * r.reading.start.values) @ offsets + np.cumsum(changes.sum(axis=0))
        return np.where(np.abs(r.b) < LARGEST_NUMBER, r.b, np.where(r.finite, r.right_b, r.old_b)) + shifts

    def _reached(self, r: Replay, count: int) -> Solution:
        reached = Solution.at(self.dual, self.dual.sign * r.alpha_after(count), self.checkpoint)
        return replace(reached, running_b=self._thresholds(r)[count - 1 : count])

    def _given(self, r: Replay, first: int | None, faulty: Quantity | None) -> Given:
        start, beta = self.dual.sign * r.reading.start.values, (r.y * np.where(r.finite, r.new, r.old)).T
        opens_at, remark = len(r.trace) if first is None else first + 1, partial(diagnosis.remark, r, first, faulty)
        return Given(start, r.reading.pairs, np.ascontiguousarray(beta), self._thresholds(r), opens_at, remark)

    def _other_trace_settings(self, options: list[Replay]) -> str:
        for r in options:
            if not r.kept.all() or (r.new < -r.box).any():  # No settings excuse these.
                continue
            largest = float(r.new[:, r.finite].max(initial=0))
            free = (r.box < r.new) & (r.new < largest - r.box) & ~r.stays & r.finite
            moments = np.flatnonzero(free.all(axis=0) | (free.any(axis=0) & r.has_b))[:_MOMENTS]
            # A step's one free point is paired with itself, so that only its b counts.
            pairs = r.reading.pairs[moments]
            points = np.where(free.T[moments], pairs, pairs[:, ::-1])
            beta = self.dual.sign * np.array([r.alpha_after(k + 1) for k in moments]).reshape(-1, len(self.dual))

            def is_right(training: Training, reading: Reading = r.reading) -> bool:
                dual, opening = as_computed(training), replace(reading, trace=reading.trace.head(50))
                return not any(each.followed(dual, self.checkpoint).wrong.any() for each in (opening, reading))

            balance = Balance(beta, points, r.b[moments])
            if np.count_nonzero(~r.stays) > 2 and (words := self._other_settings(largest, balance, is_right)):
                return words
        return ""

    def _other_settings(self, largest: float, balance: Balance, is_right: Callable[[Training], bool]) -> str:
        training = self.training
        for settings in other_settings.candidates(training, largest, balance, self.checkpoint):
            with suppress(InputError):
                if is_right(other := prepare(training.X, training.y, settings, self.dual.rows)):
                    return other_settings.stated(training.settings, other.settings)
        return ""

    def _final(self, final: Final) -> Report:
        count, values = len(self.dual), final.alpha.values
        if final.points is None and len(values) == count + 1 and final.b is None:
            final = Final(Printed.of(values[:-1]), Printed.of(values[-1:]))
        elif final.points is None and len(values) != count:
            raise InputError(
                f"The submission has {len(values):,} values of α, and there are {count:,} points. "
                "Give one α for each point, in the order of the data, or add a column of point numbers."
            )
        readings = [np.arange(count)] if final.points is None else numberings(self.dual, final.points)
        endings = [(Ending(self.training, final, each, self.checkpoint), each) for each in readings]
        ending, variables = min(endings, key=lambda each: each[0].conditions.violation)
        report = ending.report(self.optimum)
        if report.ok or not ending.alpha.any():
            return report

        largest = float(ending.alpha.max())
        free = np.flatnonzero((ending.alpha > ending.edge) & (ending.alpha < largest - ending.edge))[:_MOMENTS]
        b = np.full(len(free), np.nan if final.b is None else final.b.values[0])
        balance = Balance(np.tile(ending.reached.beta, (len(free), 1)), np.column_stack([free, np.roll(free, 1)]), b)
        words = self._other_settings(
            largest, balance, lambda training: Ending(training, final, variables, self.checkpoint).is_plainly_right()
        )
        return replace(report, paragraphs=(words, report.paragraphs[-1])) if words else report
