"""Check a student's SMO, from its trace or from its final α and b."""

from dataclasses import replace

import numpy as np

from svmviz.core.arrays import Ints
from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.fast.solver import solve
from svmviz.core.grading.answer import Answer, FinalAnswer, Printed, Report, TraceAnswer
from svmviz.core.grading.diagnosis import diagnose
from svmviz.core.grading.optimality import Submission
from svmviz.core.grading.replay import Replay
from svmviz.core.svm.settings import SVMS
from svmviz.core.svm.training import Training

__all__ = ["Report", "check"]


def check(training: Training, answer: Answer, checkpoint: Checkpoint = carry_on) -> Report:
    if training.settings.svm != "c-svc":
        raise InputError(f"Only C-SVC can be checked, and the type is {SVMS[training.settings.svm]}. Choose C-SVC.")
    if len(training.duals) > 1:
        raise InputError(f"A check needs two classes, and there are {len(training.classes)}. Keep two of them.")
    if isinstance(answer, TraceAnswer):
        return _check_trace(training, answer, checkpoint)
    return _check_final(training, answer, checkpoint)


def _check_trace(training: Training, answer: TraceAnswer, checkpoint: Checkpoint) -> Report:
    verdicts = []
    for variables in _numberings(training, answer.pairs):
        verdicts.append(diagnose(Replay(training, answer, variables).run(checkpoint)))
        if verdicts[-1][0].ok:
            break
    return max(verdicts, key=lambda verdict: verdict[1])[0]


def _check_final(training: Training, answer: FinalAnswer, checkpoint: Checkpoint) -> Report:
    count, values = len(training.duals[0]), answer.alpha.values
    if answer.points is not None:
        numberings = _numberings(training, answer.points)
    elif len(values) == count:
        numberings = [np.arange(count)]
    elif len(values) == count + 1 and answer.b is None:
        answer = replace(answer, alpha=Printed.of(values[:-1]), b=Printed.of(values[-1:]))
        numberings = [np.arange(count)]
    else:
        raise InputError(
            f"The answer has {len(values):,} values of α, and there are {count:,} points. "
            "Give one α for each point, in the order of the data, or add a column of point numbers."
        )
    submissions = (Submission(training, answer, variables, checkpoint) for variables in numberings)
    likeliest = min(submissions, key=lambda each: each.conditions.violation)
    return likeliest.report(solve(training.duals[0], min(training.settings.tol, 1e-3), checkpoint))


def _numberings(training: Training, numbers: Ints) -> list[Ints]:
    """The dual's variables if the points are numbered from 1, and if from 0, wherever that is possible."""
    rows = training.duals[0].rows
    found = [np.searchsorted(rows, numbers - first) for first in (1, 0) if np.isin(numbers - first, rows).all()]
    if not found:
        raise InputError(
            f"The answer names points from {numbers.min():,} to {numbers.max():,}, and not all of them are among the "
            f"{len(rows):,} points trained on. Use the same data, numbered from 0 or from 1, with none held out."
        )
    return found
