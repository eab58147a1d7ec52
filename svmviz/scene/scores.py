"""Pictures of how well a model does: the confusion matrix, the ROC curve and the grid search's heat map."""

import math

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.data.dataset import label_text
from svmviz.core.models.evaluation import Score, score_text
from svmviz.core.notation import exact, number, power, shortened
from svmviz.core.study.frame import Frame
from svmviz.core.study.search import Search
from svmviz.core.svm.settings import sigma_of, value_caption
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Axis, Image, Lines, Marks, Part, Scene, Sheet, Texts, notice, rectangle

_MOST_WRITTEN_CELLS = 225


def _cells(strength: Floats, texts: list[str], palette: Palette) -> list[Part]:
    """A table shaded by strengths from 0 to 1, or left blank at NaN. Cell (row, column) is at (column, row)."""
    rows, columns = strength.shape
    colours = np.vstack([palette.mix(palette.paper, 0.0), palette.mix(palette.colour(0), np.linspace(0.08, 1, 255))])
    indices = np.nan_to_num(1 + 254 * strength).astype(np.uint8)
    parts: list[Part] = [
        Image(indices, colours.astype(np.uint8), (-0.5, columns - 0.5, -0.5, rows - 0.5), smooth=False)
    ]
    if strength.size <= _MOST_WRITTEN_CELLS:
        places, strong = np.array(list(np.ndindex(rows, columns)))[:, ::-1].astype(float), strength.ravel() > 0.6
        for which, colour in (strong, palette.paper), (~strong, palette.ink):
            parts.append(Texts(places[which], np.array(texts)[which].tolist(), colour, scale=0.9, in_cell=True))
    return parts


def _named_ticks(names: list[str]) -> tuple[tuple[float, str], ...]:
    return tuple(enumerate(names))[:: 1 + len(names) // 13]


def confusion_scene(score: Score, palette: Palette, title: str) -> Scene:
    counts, names = score.confusion[::-1], [label_text(label) for label in score.labels]
    names = ["−1", "+1"] if names == ["-1", "1"] else names
    if score.model.svm == "one-class":
        names = ["out", "in"]
    names = [shortened(name, 10, tail=5) for name in names]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    parts, edge = _cells(shares, [f"{count:,}" for count in counts.ravel()], palette), len(names) - 0.5
    axes = Axis("predicted", _named_ticks(names)), Axis("true", _named_ticks(names[::-1]))
    return Scene(parts, (-0.5, edge, -0.5, edge), *axes, title, equal=True)


def roc_scene(rates: Floats, area: float, palette: Palette) -> Scene:
    chance = Lines([np.array([[0.0, 0], [1, 1]])], palette.faint, 1, "dashed")
    parts = [
        chance,
        Lines([rates[np.linspace(0, len(rates) - 1, min(len(rates), 2000)).astype(int)]], palette.colour(0), 2),
    ]
    ticks = ((0, "0"), (0.5, "0.5"), (1, "1"))
    axes = Axis("false positive rate", ticks), Axis("true positive rate", ticks)
    return Scene(parts, (-0.04, 1.04, -0.04, 1.04), *axes, f"ROC, area {area:.3f}", equal=True)


def best_text(found: Search) -> str:
    if found.best_cell is None:
        return "No cell has a model"
    settings = found.settings.but(**found.cell(*found.best_cell))
    names = (name for name in (found.penalty, settings.width_name) if settings.uses(name))
    values = [value_caption(name, getattr(settings, name)) for name in names]
    return f"Best: {', '.join(values)}, {found.folds}-fold {score_text(settings.svm, found.best_score)}"


def heat_map(found: Search, palette: Palette, chosen: tuple[int, int] | None = None) -> Scene:
    """Cell (row, column) of the search is drawn at x = row, y = column, so a search without γ is one strip."""
    regression, scores = found.settings.task == "regression", found.scores.T
    merit = -np.log(scores + 1e-300) if regression else scores
    known = merit[~np.isnan(merit)]
    # Cubing spreads the good scores apart, and they are the ones to compare.
    strength = ((merit - known.min()) / (np.ptp(known) or 1.0)) ** 3 if known.size else merit
    blank = "–" if found.done == scores.size else ""
    texts = [blank if math.isnan(s) else number(s, 2) if regression else f"{100 * s:.1f}" for s in scores.ravel()]
    parts = _cells(strength, texts, palette)
    for cell, colour, label in (found.best_cell, palette.colour(1), "best"), (chosen, palette.ink, "on the canvas"):
        if cell is not None:
            outline = rectangle(cell[0] - 0.47, cell[0] + 0.47, cell[1] - 0.46, cell[1] + 0.46)
            parts.append(Lines([outline], colour, 2.5, "solid" if label == "best" else "dotted", label))
    if found.penalty == "C":
        x = Axis("C", _named_ticks([_as_power(value) for value in found.penalties]))
    else:
        x = Axis("ν", _named_ticks([exact(value) for value in found.penalties]))
    y = Axis("", ())
    if found.settings.uses("gamma"):
        names = [f"{_as_power(gamma)} (≈{number(sigma_of(gamma))})" for gamma in found.gammas]
        y = Axis("γ (σ)", _named_ticks(names))
    view = (-0.5, scores.shape[1] - 0.5, -0.5, scores.shape[0] - 0.5)
    return Scene(parts, view, x, y, best_text(found) if found.done else "Searching…")


def _as_power(value: float) -> str:
    exponent = round(math.log2(value), 3)
    return power(2, exponent) if 2**exponent == value else exact(value)


def evaluation_sheet(frame: Frame, palette: Palette) -> Sheet:
    """Of the test points, or of the training points while there are none."""
    score, name = (frame.test_score, "Test") if frame.test_score else (frame.training_score, "Training")
    if score is None:
        return Sheet([notice("No model yet", palette.muted)])
    if score.regression:
        return Sheet([_predicted_against_true(score, palette, f"{name} points")])
    scenes = [confusion_scene(score, palette, f"{name} points")]
    if roc := score.roc:
        scenes.append(roc_scene(*roc, palette))
    return Sheet(scenes, len(scenes))


def _predicted_against_true(score: Score, palette: Palette, title: str) -> Scene:
    pairs = np.column_stack([score.truth, score.predicted])
    room = 0.06 * np.ptp(pairs) or 1.0
    low, high = pairs.min() - room, pairs.max() + room
    parts = [
        Lines([np.array([[low, low], [high, high]])], palette.muted, 1, "dashed"),
        Marks(pairs, size=5, fill=palette.colour(0)),
    ]
    return Scene(parts, (low, high, low, high), Axis("true"), Axis("predicted"), title, equal=True)  # type: ignore[arg-type]
