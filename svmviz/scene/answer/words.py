"""The answer for a reader: plain words first, then each point's part in it, then how w and b follow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmviz.core.answer.answer import Answer
from svmviz.core.answer.trial import Trial
from svmviz.core.arrays import Ints, Numbers
from svmviz.core.data.dataset import Label, class_text
from svmviz.core.models.evaluation import Score
from svmviz.core.models.model import Model
from svmviz.core.notation import counted, number, quantities, quantity, shortened
from svmviz.scene.answer import equation as written
from svmviz.scene.answer.equation import LISTED_FEATURES, LISTED_TERMS, WEIGHTS, signed_sum, vector
from svmviz.scene.blocks import Block, Display, Paragraph, Tabular
from svmviz.scene.formulas import verbatim
from svmviz.scene.summary import NOT_CONVEX

FEW_POINTS = 10
"""Up to here every point is listed, and the problem is written out with its numbers."""

SIGNS = "$y$"
_PLACES = {
    "classification": ("beyond the margin", "on the margin", "inside the margin"),
    "unlabelled": ("inside the outline", "on the outline", "outside the outline"),
    "regression": ("inside the tube", "on the tube's edge", "outside the tube"),
}
_FITS = {"classification": "$y f(x)$", "unlabelled": "$f(x)$", "regression": "$y − f(x)$"}


def class_name(model: Model, label: Label) -> str:
    return shortened(class_text(label, model.classes.tolist()), 60)


def summary(answer: Answer, score: Score, most_terms: int | None = None) -> list[Block]:
    """What was found. `score` is the whole model's, on its training points."""
    model = answer.model
    if model.status == "not separable":
        return [Paragraph("There is no answer.", strong=True), Paragraph("No margin fits between the classes.")]
    blocks: list[Block] = [Paragraph(_headline(answer.whole, score), strong=True)]
    if opening := " ".join(_opening(answer)):
        blocks.append(Paragraph(opening))
    blocks.append(Display([f"${written.equation(answer, most_terms)}$"], large=True))
    return [*blocks, Paragraph(" ".join(_reading(answer)))]


def _headline(model: Model, score: Score) -> str:
    total = len(score.truth)
    if score.regression:
        if (miss := math.sqrt(score.mse)) <= 1e-12 * np.abs(score.truth).max():
            return "The curve passes through every point."
        return f"The curve misses the {counted(total, 'point')} by about {number(miss)}."
    right = int((~score.wrong).sum())
    share = f"all {total:,} points" if right == total > 2 else f"{right:,} of {counted(total, 'point')}"
    if model.svm == "one-class":
        return f"The outline holds {share}."
    if len(model.classes) > 2:
        return f"The model puts {share} in the right class."
    return f"The model puts {share} on the right side."


def _opening(answer: Answer) -> Iterator[str]:
    model, count = answer.model, len(answer.support)
    if model.status == "running":
        yield f"This is where step {model.steps:,} leaves it." if model.steps else "This is where training starts."
    elif model.status != "converged":
        yield "Training stopped early, so this is not the final answer."
    if len(answer.whole.classes) > 2:
        first, second = (verbatim(class_name(model, label)) for label in model.classes.tolist())
        yield f"Each pair of classes has a boundary. This one parts class {first} from class {second}."
    if answer.flat:
        yield "Here $w = 0$, so $f$ is the same everywhere."
    elif count == len(answer.rows):
        yield "Every point helps to hold it in place, and so is a support vector."
    elif count == 1:
        yield "It rests on just one point, its support vector."
    elif 2 * count > len(answer.rows) > FEW_POINTS:
        yield f"It rests on {count:,} of the points, its support vectors."
    else:
        yield f"It rests on just {count:,} of the points, its support vectors."


def _reading(answer: Answer) -> Iterator[str]:
    """How to read the equation, and how wide the band around it is."""
    model, settings = answer.model, answer.model.settings
    if answer.flat:
        yield "So every point gets the same prediction."
        return
    if answer.polynomial is None:
        yield "The kernel $K$ says how alike a new point $x$ is to each of them."
    if settings.task == "regression":
        yield f"Errors of up to ${quantity(answer.tube, 3)}$ lie inside the tube, and cost nothing."
        return
    if answer.polynomial is not None:
        yield "That is the boundary, and its left side is $f(x)$."
    if settings.task == "unlabelled":
        yield "A point is inside where $f(x) ≥ 0$."
        return
    threshold = written.threshold(answer)
    below, above = (verbatim(class_name(model, label)) for label in model.classes.tolist())
    if model.sigmoids is not None and model.sigmoids[0, 0] > 0:  # The sigmoid falls as f rises.
        below, above = above, below
    yield f"Class {above} lies where $f(x) > {quantity(threshold)}$, and class {below} on the other side."
    if threshold:
        yield "Their probabilities are equal there, not at 0."
    if math.isnan(answer.margin):
        return
    if not settings.kernel_type.linear:
        yield f"The margin is {number(answer.margin)} wide, as the kernel measures distance."
    else:
        yield f"The margin is {number(answer.margin)} wide{' in standardised units' * settings.scale}."


@dataclass(frozen=True, eq=False)
class KktTable:
    """The support vectors, or all of a few points. A cell is written only when it is asked for."""

    answer: Answer
    places: Ints
    """Each row's place in the answer's arrays."""
    columns: dict[str, Numbers]

    @staticmethod
    def of(answer: Answer, trial: Trial | None = None) -> "KktTable":
        task = answer.model.settings.task
        places = np.arange(len(answer.rows)) if len(answer.rows) <= FEW_POINTS else answer.support
        alphas = {"$α − α*$": answer.beta} if task == "regression" else {"$α$": answer.alpha}
        columns = ({SIGNS: answer.y} if task == "classification" else {}) | alphas
        columns |= {_FITS[task]: answer.fit, "Slack": answer.slack}
        if trial is not None:
            terms = np.zeros(len(answer.rows), trial.terms.dtype)
            terms[answer.support] = trial.terms
            columns["Term"] = terms
        return KktTable(answer, places, columns)

    @property
    def header(self) -> list[str]:
        return ["Point", *self.columns, "KKT case"]

    def row(self, index: int) -> list[str]:
        k = self.places[index]
        numbers = (self.cell(values, k) for values in self.columns.values())
        return [str(self.answer.rows[k] + 1), *numbers, ", ".join(self.case(k))]

    def cell(self, values: Numbers, k: int) -> str:
        """Exact numbers are written in the style of their column."""
        if values.dtype != object:
            return f"${quantity(values[k])}$"
        *_, text = quantities([*values[self.places], values[k]], fractions=True)
        return f"${text}$"

    def case(self, k: int) -> tuple[str, str]:
        """Its name, and where the point lies."""
        answer, task = self.answer, self.answer.model.settings.task
        outer, edge, inner = _PLACES[task]
        if task == "classification" and answer.fit[k] < 0:
            inner = "on the wrong side"
        if answer.violates[k]:
            return "violated", inner if answer.excess[k] < 0 else outer
        if not answer.alpha[k]:
            return "$α = 0$", outer if answer.excess[k] > (0 if answer.exact else 1e-9 * answer.span) else edge
        return ("bound", inner if answer.slack[k] else edge) if answer.at_bound[k] else ("free", edge)

    def blocks(self, most: int) -> list[Block]:
        """Its first rows."""
        if not len(self.places):
            return []
        table = Tabular(self.header, [self.row(index) for index in range(min(most, len(self.places)))])
        rest = len(self.places) - most
        return [table, Paragraph(f"That leaves out {counted(rest, 'support vector')}.")] if rest > 0 else [table]


def working(answer: Answer) -> list[Block]:
    """From the multipliers to w, b, the margin and f."""
    settings, notes = answer.model.settings, list(_units(answer))
    lines = [_w(answer), _b(answer)]
    if answer.norm > 0 and not answer.flat:
        lines.append(f"$‖w‖^2 = {quantity(answer.norm)}$")
        if settings.task == "classification":
            lines.append(f"margin $= 2/‖w‖ = {written.root(4 / answer.norm)}$")
    if not settings.kernel_type.linear and not answer.flat and answer.polynomial is not None:
        lines.append(f"$f(x) = {written.kernel_sum(answer)}$")
    lines += [f"$f(x) = {written.function(answer)}$", f"dual objective $W = {quantity(answer.objective, 6)}$"]
    closing = list(_standing(answer))
    return [Paragraph(" ".join(notes)), Display(lines), *([Paragraph(" ".join(closing))] if closing else [])]


def conclusion(answer: Answer, most_rows: int) -> list[Block]:
    """All of it, in the order of a written solution: the multipliers, what follows from them, and the result."""
    result = summary(answer, Score.on_training(answer.whole))
    if answer.model.status == "not separable":
        return result
    return [*KktTable.of(answer).blocks(most_rows), *working(answer), *result]


def _units(answer: Answer) -> Iterator[str]:
    settings = answer.model.settings
    yield f"The kernel is {written.kernel_statement(settings)}."
    if settings.scale:
        yield "In $K$, $w$ and $b$ the points are standardised: each feature less its mean, over its spread."
        if settings.task == "regression":
            yield f"So are the targets, so $f$ is multiplied by their spread, ${quantity(answer.stretch)}$."
        if answer.polynomial is not None:
            yield "Multiplied out, $f$ is in the data's own units."
    if settings.svm == "nu-svc" and answer.stretch != 1:
        yield f"Dividing by $ρ = {quantity(answer.half_band)}$ puts the margins at $±1$."


def _w(answer: Answer) -> str:
    settings, support = answer.model.settings, answer.support
    definition = signed_sum([(answer.stretch, f" Σ_k {WEIGHTS[settings.task]} ")], fractions=True)
    if answer.hyperplane is None:
        return f"$w = {definition}φ(x_k)$"
    sides, (w, _) = [f"{definition}x_k"], answer.hyperplane
    if len(w) > LISTED_FEATURES:
        return f"$w = {sides[0]}$"
    if 0 < len(support) <= LISTED_TERMS:
        points = (f"·{vector(point, 4 if settings.scale else 6)}" for point in answer.points[support])
        terms = zip(answer.weights, points, strict=True)
        sides.append(signed_sum(terms, answer.digits, fractions=True))
    seen = list(answer.model.units.unit * w) if settings.scale else w
    return f"$w = {' = '.join([*sides, vector(seen, answer.digits)])}$"


def _b(answer: Answer) -> str:
    """A free support vector lies on its margin, so f is known there."""
    settings, b = answer.model.settings, quantity(answer.b, answer.digits)
    free = answer.support[~answer.at_bound[answer.support]]
    if answer.model.status != "converged" or answer.flat:
        return f"$b = {b}$"
    if not len(free):
        return f"$b = {b}$, within the range that the KKT conditions allow when no support vector is free"
    k = free[0]
    point = answer.rows[k] + 1
    if settings.task == "regression":
        side = 1 if answer.beta[k] > 0 else -1
        name, value = f"y_{point} {'−' if side > 0 else '+'} ε", answer.f[k] + answer.fit[k] - side * answer.tube
    else:
        name, value = (f"y_{point}", answer.y[k]) if settings.task == "classification" else ("0", 0)
    x = written.point(answer, k)
    product = f"w·{x}" if settings.kernel_type.linear else f"w·φ({x.strip('()')})"
    *_, b = quantities([value, answer.f[k] - answer.b, answer.b], answer.digits, fractions=True)
    numbers = signed_sum([(value, ""), (answer.b - answer.f[k], "")], answer.digits, fractions=True)
    sides = f"{name} − {product} = {numbers}" + (f" {'=' if answer.exact else '≈'} {b}" if numbers != b else "")
    return f"$b = {sides}$, since point {point} is free"


def _standing(answer: Answer) -> Iterator[str]:
    """How far the numbers can be trusted."""
    model = answer.model
    if answer.optimum is not None:
        yield "The KKT conditions hold exactly: they were checked in fractions."
        if answer.tidied:
            yield "SMO stopped close to these numbers, once it was within its tolerance."
    elif model.status == "converged":
        yield f"The KKT conditions hold to within the tolerance, ${quantity(model.settings.tol)}$. Numbers are rounded."
    if not model.convex:
        yield NOT_CONVEX
