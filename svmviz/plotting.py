"""Our pictures in the user's own matplotlib figure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes

from svmviz.core.data.dataset import Label
from svmviz.core.errors import InputError
from svmviz.core.notation import exact, significant
from svmviz.core.study.frame import Frame
from svmviz.core.study.search import Search
from svmviz.core.svm.svm_types import pair_number
from svmviz.export.into_axes import draw_into, palette_for
from svmviz.io.fitted import Fitted
from svmviz.scene.canvas import canvas_figure
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Scene
from svmviz.scene.scores import heat_map
from svmviz.scene.summary import caption

_DETAIL = 400


def plot(
    model: Any,
    X: Any = None,
    y: Any = None,
    ax: Axes | None = None,
    view: str | None = None,
    axes: Sequence[str | int] | str | int | None = None,
    *,
    classes: Sequence[Label] | None = None,
) -> Axes:
    """Draw a model, a step of a run, a search or a fitted scikit-learn SVM into `ax`, or else into a new figure.

    `X` and `y` are a scikit-learn SVM's training points. Any other points are drawn hollow, as test points.
    `view` is "plane", "margin", "slice" or "pca". `axes` are a slice's features or the components, by name or by
    number from 1. `classes` is the pair in the margin view.
    """
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not a {type(ax).__name__}.")
    if isinstance(axes, Axes):
        raise InputError("axes names the features to draw. Give matplotlib's Axes as ax.")
    palette = palette_for(ax)
    if isinstance(model, Search):
        scene = replace(heat_map(model, palette), legend=False)
    else:
        fitted = Fitted.of(model, X, y)
        scene = picture(fitted, _frame(fitted, view, axes, classes), palette)
    draw_into(ax := ax or _new_axes(), scene, palette)
    return ax


def picture(fitted: Fitted, frame: Frame, palette: Palette) -> Scene:
    title = caption(frame)
    if gamma := fitted.computed_gamma:
        title = title.replace(f"γ = {exact(gamma)}", f"γ ≈ {exact(significant(gamma, 4))}")
    if fitted.otherwise_scaled:
        title = title.replace("standardised", "scaled")
    return canvas_figure(frame, palette, title, _DETAIL)


def _frame(fitted: Fitted, view: str | None, axes: Any, classes: Sequence[Label] | None) -> Frame:
    named = None if axes is None else [axes] if isinstance(axes, str | int) else list(axes)
    if classes is not None and view is None and named is None:
        view = "margin"
    experiment = fitted.seen(view, named)
    if classes is not None:
        trained = fitted.trained.training.classes.tolist()
        pair = pair_number(trained, classes)
        experiment = experiment.but(pair=pair) if len(trained) > 2 else experiment
    frame = fitted.trainer().frame(experiment)
    if frame.model is None:
        raise InputError(frame.problem)
    return frame


def _new_axes() -> Axes:
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]
