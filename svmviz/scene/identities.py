"""What the Lagrangian's derivatives demand of a linear C-SVC, in the numbers of one frame."""

import numpy as np

from svmviz.core.models.model import Model
from svmviz.core.notation import listed, number
from svmviz.core.study.frame import Frame
from svmviz.scene.prose import inline, maths, paragraphs

_MOST_POINTS = 5


def identities(frame: Frame) -> str:
    """In Qt's rich text."""
    model, settings = frame.model, frame.experiment.settings
    if settings.svm != "c-svc" or not settings.kernel_type.linear or settings.scale:
        return paragraphs("These numbers need C-SVC with the Linear kernel, and Standardise off.")
    if model is None or len(model.solutions) > 1 or model.empty:
        return paragraphs("These numbers need two classes with a margin between them.")
    w, hidden = model.coef @ model.training.X, len(model.support) - _MOST_POINTS
    pushes = model.coef.clip(min=0).sum(), -model.coef.clip(max=0).sum()
    sums = (
        maths(f"w = Σαyx = ({listed(map(_rounded, w), 4)})"),
        maths(f"Σαy = {_rounded(pushes[0])} − {_rounded(pushes[1])} = {_rounded(model.coef.sum())}"),
        inline(f"And {hidden:,} more. " * (hidden > 0) + "Every other point has $α = 0$."),
    )
    cells = f"<td>{'<br>'.join(sums)}</td><td>{_support_table(model)}</td>"
    return f"<table width='100%' cellspacing=0><tr>{cells}</tr></table>"


def _support_table(model: Model) -> str:
    """A column for each support vector, since the lesson's strip is wide and low."""
    shown = model.support[:_MOST_POINTS]
    bounds = model.training.per_point(model.solution.dual, model.solution.dual.bound)
    values = {"α": model.alpha, "μ = C − α": bounds - model.alpha, "ξ": model.slack}
    rows = [
        ["point", *map(str, shown + 1)],
        *([name, *map(_rounded, each[shown])] for name, each in values.items()),
    ]
    cells = "".join("<tr>" + "".join(f"<td align=right>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table width='100%' cellspacing=0>{cells}</table>"


def _rounded(value: float) -> str:
    """Without the dust that a sum to 0 leaves."""
    return number(float(np.round(value, 9)))
