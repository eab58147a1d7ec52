"""The answer as `train` gives it. Many classes have one for each pair."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmviz.core.answer.answer import Answer
from svmviz.core.models.evaluation import Score
from svmviz.scene.answer.equation import equation
from svmviz.scene.answer.words import KktTable, summary, working
from svmviz.scene.blocks import as_text, plain_text

_MOST_ROWS, _MOST_TERMS = 12, 40


def answer_text(answers: Sequence[Answer], score: Score, pair: int) -> str:
    """The table and the working are only for an answer that is small enough to check by hand."""
    answer = answers[min(pair, len(answers) - 1)]
    table, parts = KktTable.of(answer), [summary(answer, score, _MOST_TERMS)]
    if len(table.places) <= _MOST_ROWS:
        parts += [table.blocks(_MOST_ROWS), working(answer)]
    return "\n\n".join(as_text(part) for part in parts if part)


def answer_fields(answers: Sequence[Answer]) -> dict[str, Any]:
    """With many classes, `w`, `b` and `equation` are lists whose order and signs are those of `decision_function`."""
    sign, count = 1 if len(answers) == 1 else -1, len(answers[0].model.training.X)
    alpha, at_bound = np.zeros(count), np.zeros(count, bool)
    for answer in answers:
        alpha[answer.rows] = np.maximum(alpha[answer.rows], answer.alpha.astype(float))
        at_bound[answer.rows] |= answer.at_bound
    support = np.flatnonzero(alpha)
    pairs = [_pair_fields(answer, sign) for answer in answers]
    return {
        **(pairs[0] if len(pairs) == 1 else {name: [each[name] for each in pairs] for name in pairs[0]}),
        "support": (support + 1).tolist(),
        "alpha": alpha[support].tolist(),
        "n_support": len(support),
        "n_bound": int(at_bound.sum()),
        "margin": min((answer.margin for answer in answers if not math.isnan(answer.margin)), default=math.nan),
        "objective": float(sum(answer.objective for answer in answers)),
    }


def _pair_fields(answer: Answer, sign: int) -> dict[str, Any]:
    if answer.hyperplane is None:
        return {"b": float(sign * answer.b)}
    w, b = answer.hyperplane
    written = None if answer.model.empty else plain_text(f"${equation(answer, sign=sign)}$")
    return {"b": float(sign * b) + 0.0, "w": [float(sign * each) + 0.0 for each in w], "equation": written}
