"""What the Lagrangian's derivatives demand of a linear C-SVC, in the numbers of one frame."""

import numpy as np

from svmviz.core.models.model import Model
from svmviz.core.notation import number
from svmviz.core.study.frame import Frame
from svmviz.scene.prose import inline, maths, paragraphs

_MOST_ROWS = 6


def identities(frame: Frame) -> str:
    """In Qt's rich text."""
    model, settings = frame.model, frame.experiment.settings
    if settings.svm != "c-svc" or not settings.kernel_type.linear or settings.scale:
        return paragraphs("These numbers need C-SVC with the Linear kernel, and Standardise off.")
    if model is None or len(model.solutions) > 1 or model.empty:
        return paragraphs("These numbers need two classes with a margin between them.")
    w = model.coef @ model.training.X
    sums = (
        f"w = Σαyx = ({_rounded(w[0])}, {_rounded(w[1])})",
        f"Σαy = {_rounded(model.coef.clip(min=0).sum())} − {_rounded(-model.coef.clip(max=0).sum())}"
        f" = {_rounded(model.coef.sum())}",
    )
    return paragraphs("\n".join(f"${line}$" for line in sums)) + _support_table(model)


def _support_table(model: Model) -> str:
    rows = [list(map(maths, ("i", "y", "α", "μ = C − α", "ξ")))]
    bounds = model.training.per_point(model.solution.dual, model.solution.dual.bound)
    for point in model.support[:_MOST_ROWS]:
        values = model.alpha[point], bounds[point] - model.alpha[point], model.slack[point]
        rows.append([str(point + 1), "+1" if model.coef[point] > 0 else "−1", *map(_rounded, values)])
    cells = "".join("<tr>" + "".join(f"<td align=center>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    hidden = len(model.support) - _MOST_ROWS
    rest = f"And {hidden:,} more. " * (hidden > 0) + "Every other point has $α = 0$."
    return f"<table width='100%' cellspacing=0>{cells}</table><div align=center>{inline(rest)}</div>"


def _rounded(value: float) -> str:
    """Without the dust that a sum to 0 leaves."""
    return number(float(np.round(value, 9)))
