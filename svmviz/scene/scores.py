"""Pictures of how well a model does: the confusion matrix, the ROC curve and the grid search's heat map."""

import math

import numpy as np

from svmviz.core.arrays import Floats, thinned
from svmviz.core.data.dataset import class_text
from svmviz.core.models.evaluation import Score, score_text
from svmviz.core.notation import number, power, shortened
from svmviz.core.study.frame import Frame
from svmviz.core.study.projection import View
from svmviz.core.study.search import Search
from svmviz.core.svm.settings import sigma_of, value_caption
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Axis, Image, Lines, Marks, Part, Scene, Sheet, Texts, notice, rectangle

_MOST_WRITTEN_CELLS = 225


def _shades(strength: Floats, extent: View, palette: Palette) -> Image:
    colours = np.vstack([palette.mix(palette.paper, 0.0), palette.mix(palette.colour(0), np.linspace(0.08, 1, 255))])
    return Image(np.nan_to_num(1 + 254 * strength).astype(np.uint8), colours.astype(np.uint8), extent, smooth=False)


def _cells(strength: Floats, texts: list[str], palette: Palette, scale: float = 0.9) -> list[Part]:
    """A table shaded by strengths from 0 to 1, or left blank at NaN. Cell (row, column) is at (column, row)."""
    rows, columns = strength.shape
    parts: list[Part] = [_shades(strength, (-0.5, columns - 0.5, -0.5, rows - 0.5), palette)]
    if strength.size <= _MOST_WRITTEN_CELLS:
        places, strong = np.array(list(np.ndindex(rows, columns)))[:, ::-1].astype(float), strength.ravel() > 0.6
        for which, colour in (strong, palette.paper), (~strong, palette.ink):
            parts.append(Texts(places[which], np.array(texts)[which].tolist(), colour, scale=scale, in_cell=True))
    return parts


def _named_ticks(names: list[str]) -> tuple[tuple[float, str], ...]:
    return tuple(thinned(list(enumerate(names)), 13))


def confusion_scene(score: Score, palette: Palette, title: str) -> Scene:
    counts, names = score.confusion[::-1], [class_text(label, score.labels) for label in score.labels]
    if score.model.svm == "one-class":
        names = ["out", "in"]
    names = [shortened(name, 10, tail=5) for name in names]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    texts, edge = [f"{count:,}" for count in counts.ravel()], len(names) - 0.5
    parts = _cells(shares, texts, palette, 1.4 if len(names) <= 3 else 0.9)
    axes = Axis("predicted", _named_ticks(names)), Axis("true", _named_ticks(names[::-1]))
    return Scene(parts, (-0.5, edge, -0.5, edge), *axes, title, equal=True)


def roc_scene(rates: Floats, area: float, palette: Palette) -> Scene:
    chance = Lines([np.array([[0.0, 0], [1, 1]])], palette.faint, 1, "dashed")
    curve = rates[np.linspace(0, len(rates) - 1, min(len(rates), 2000)).astype(int)]
    parts = [chance, Lines([curve], palette.colour(0), 2)]
    ticks = ((0, "0"), (0.5, "0.5"), (1, "1"))
    axes = Axis("false positive rate", ticks), Axis("true positive rate", ticks)
    return Scene(parts, (-0.04, 1.04, -0.04, 1.04), *axes, f"ROC, area {area:.3f}", equal=True)


def best_text(found: Search) -> str:
    if found.best_cell is None:
        return "No cell has a model"
    settings = found.settings.but(**found.cell(*found.best_cell))
    names = (name for name in (found.penalty, settings.width_name) if settings.uses(name))
    values = [value_caption(name, getattr(settings, name)) for name in names]
    if settings.uses("gamma") and settings.uses("sigma"):  # The other name of the same width is only rounded.
        gamma = settings.gamma or 0.0
        symbol, value = ("σ", sigma_of(gamma)) if settings.width_name == "gamma" else ("γ", gamma)
        values[-1] += f" ({symbol} ≈ {number(value)})"
    return f"Best: {', '.join(values)}, {found.folds}-fold {score_text(settings.svm, found.best_score)}"


def edge_warning(found: Search) -> str:
    """Empty unless the best cell is on the grid's edge, where a better one may lie just outside."""
    if found.best_cell is None:
        return ""
    row, column = found.best_cell
    searched = [("C" if found.penalty == "C" else "ν", found.penalties, row), ("γ", found.gammas, column)]
    ways = [
        f"a {'smaller' if values[k] == values.min() else 'larger'} {name}"
        for name, values, k in searched
        if np.ptp(values) and values[k] in (values.min(), values.max())
    ]
    return f"The best cell is on the edge of the grid. Try {' and '.join(ways)} too." if ways else ""


def heat_map(found: Search, palette: Palette, chosen: tuple[int, int] | None = None) -> Scene:
    """Cell (row, column) of the search is drawn at x = row, y = column, so a search without γ is one strip."""
    regression, scores = found.settings.task == "regression", found.scores.T
    known = scores[~np.isnan(scores)]
    least, most = (known.min(), known.max()) if known.size else (0.0, 0.0)
    worst, best = (most, least) if regression else (least, most)

    def merit(score: Floats) -> Floats:
        return -np.log(score + 1e-300) if regression else score

    def text(score: float) -> str:
        return number(score, 2) if regression else f"{100 * score:.1f}"

    # Cubing spreads the good scores apart, and they are the ones to compare.
    low, high = merit(np.array([worst, best]))
    strength = ((merit(scores) - low) / (high - low or 1.0)) ** 3
    blank = "–" if found.done == scores.size else ""
    texts = [blank if math.isnan(s) else text(s) for s in scores.ravel()]
    parts = _cells(strength, texts, palette)
    for cell, colour, label in (found.best_cell, palette.colour(1), "best"), (chosen, palette.ink, "on the canvas"):
        if cell is not None:
            outline = rectangle(cell[0] - 0.47, cell[0] + 0.47, cell[1] - 0.46, cell[1] + 0.46)
            parts.append(Lines([outline], colour, 2.5, "solid" if label == "best" else "dotted", label))
    rows, columns = scores.shape
    bar = (1.03 * columns - 0.5, 1.13 * columns - 0.5, -0.5, rows - 0.5)
    if known.size:
        middle = math.sqrt(worst * best) if regression else (worst + best) / 2
        parts += _colour_bar(bar, list(map(text, (worst, middle, best) if high > low else (worst,))), palette)
    x, y = _grid_axes(found)
    x = Axis(x.label, (*(x.ticks or ()), ((bar[0] + bar[1]) / 2, "MSE" if regression else "%")))
    warning = edge_warning(found) if found.done == scores.size else ""
    title = f"{best_text(found)}\n{warning}".strip() if found.done else "Searching…"
    return Scene(parts, (-0.5, *bar[1:]), x, y, title)


def _colour_bar(extent: View, texts: list[str], palette: Palette) -> list[Part]:
    """With the worst score at its foot, and the middle and the best above it, unless all are equal."""
    left, right, bottom, top = extent
    strengths = np.linspace(0, float(len(texts) > 1), 128)[:, None] ** 3
    places = np.column_stack([np.full(3, (left + right) / 2), np.linspace(bottom, top, 3)])
    inks = palette.ink, palette.ink, palette.paper
    numbers = [Texts(places[[k]], [text], inks[k], (0.5, k / 2), (0, 3 - 3 * k), 0.9) for k, text in enumerate(texts)]
    return [_shades(strengths, extent, palette), *numbers]


def _grid_axes(found: Search) -> tuple[Axis, Axis]:
    """C and γ are all written as powers of 2, or else all as plain numbers."""
    has_c, has_gamma = found.penalty == "C", found.settings.uses("gamma")
    exponents = np.log2([*(found.penalties if has_c else ()), *(found.gammas if has_gamma else ())])
    whole = np.allclose(exponents, exponents.round(), rtol=0, atol=1e-9)

    def tick(value: float) -> str:
        return power(2, round(math.log2(value))) if whole else number(value)

    x = Axis("C" if has_c else "ν", _named_ticks([(tick if has_c else number)(value) for value in found.penalties]))
    if not has_gamma:
        return x, Axis("", ())
    return x, Axis("γ (σ)", _named_ticks([f"{tick(gamma)} ({number(sigma_of(gamma))})" for gamma in found.gammas]))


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
    parts: list[Part] = [
        Lines([np.array([[low, low], [high, high]])], palette.muted, 1, "dashed"),
        Marks(pairs, size=5, fill=palette.colour(0)),
    ]
    return Scene(parts, (low, high, low, high), Axis("true"), Axis("predicted"), title, equal=True)
