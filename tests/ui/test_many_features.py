"""The window on a table with many features."""

import json
import sys

import numpy as np
import pytest
from sklearn.datasets import make_classification

from svmviz import Dataset
from svmviz.app.session import Session
from svmviz.cli.main import main
from svmviz.io import save_points
from svmviz.io.experiment import load_experiment
from svmviz.io.opening import open_sample
from svmviz.scene.palette import LIGHT
from svmviz.scene.parts import Lines, Scene
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.render.axes import AxisItem
from svmviz.ui.render.scene_view import SceneView


@pytest.fixture
def wide(make_app):
    return make_app("ten-features")


def look(app, kind):
    app.push(app.window.views.buttons[kind])


@pytest.mark.parametrize("classes", [2, 4])
def test_the_window_and_the_command_line_give_the_same_scores(app, tmp_path, capsys, classes):
    X, y = make_classification(200, 14, n_informative=8, n_classes=classes, random_state=1)
    names = tuple(f"m{k}" for k in range(14))
    save_points(Dataset(X * np.geomspace(1, 500, 14), y.astype(float), feature_names=names), tmp_path / "wide.csv")
    app.open(tmp_path / "wide.csv")
    app.type(app.panel("evaluation").share, "30")
    main(["train", str(tmp_path / "wide.csv"), "--holdout", "0.3", "--json"])
    printed, frame = json.loads(capsys.readouterr().out), app.frame
    assert (frame.training_score.accuracy, frame.test_score.accuracy) == (printed["accuracy"], printed["test_accuracy"])
    assert (len(frame.model.support), printed["features"]) == (printed["n_support"], 14)
    assert app.experiment.projection.kind in (("margin",) if classes == 2 else ("slice", "pca"))


def test_the_margin_view_has_hover_selection_and_pair_picking(wide):
    places, points = wide.frame.places.points, wide.experiment.points
    first, second = int(places[:, 0].argmin()), int(places[:, 0].argmax())
    wide.hover(places[first])
    assert f"Point {first + 1} " in wide.window.hint.text().replace("\xa0", " ")
    _, right, bottom, top = wide.window.canvas.viewport.view
    wide.drag((0.99 * right, 0.99 * top), (1.2, 0.99 * bottom))
    assert wide.experiment.points is points
    assert set(wide.session.selection) >= set(np.flatnonzero(places[:, 0] > 1.22))
    assert places[wide.session.selection, 0].min() > 1.18

    wide.press("Esc", "P")
    places = wide.frame.places.points
    first, second = (int(np.where(points.codes == code, places[:, 1], -np.inf).argmax()) for code in (0, 1))
    wide.click(places[first])
    wide.click(places[second])
    assert wide.frame.working.points == (first, second)


def test_erasing_in_the_margin_view_takes_the_point_under_the_mouse(wide):
    places, before = wide.frame.places.points, wide.xy
    wide.press("E")
    wide.window.canvas.radius = 2
    wide.click(places[places[:, 0].argmax()])
    assert np.array_equal(wide.xy, np.delete(before, places[:, 0].argmax(), axis=0))


def test_a_drag_moves_a_point_within_the_slice(wide):
    look(wide, "slice")
    controls, before = wide.panel("model").slice, wide.xy
    wide.choose(controls.across, 4)
    wide.choose(controls.up, 7)
    point = int(before[:, 4].argmax())
    wide.drag(before[point, [4, 7]], (1, 1), (0.5, -1))
    assert np.argwhere(wide.xy != before).tolist() == [[point, 4], [point, 7]]
    assert wide.xy[point, [4, 7]] == pytest.approx([0.5, -1], abs=0.05)
    assert "wrong side" in wide.window.workspace.stage.note.text()


def test_a_drag_among_components_leaves_the_axes_where_they_are(wide):
    look(wide, "pca")
    places = wide.frame.places.points
    point = int(places[:, 0].argmax())
    wide.drag(places[point], (1, 1), (-2, 2))
    assert wide.frame.places.points[point] == pytest.approx([-2, 2], abs=0.1)
    assert np.delete(wide.frame.places.points, point, axis=0) == pytest.approx(np.delete(places, point, axis=0))


def test_the_other_features_are_held_at_the_medians_at_a_point_or_by_hand(wide):
    look(wide, "slice")
    controls, (across, up) = wide.panel("model").slice, wide.experiment.projection.features
    assert wide.experiment.held == pytest.approx(np.median(wide.xy, axis=0))
    wide.choose(controls.hold, "point")
    point = int(wide.xy[:, across].argmin())
    wide.click(wide.xy[point, [across, up]])
    assert wide.experiment.held.tolist() == wide.xy[point].tolist()
    wide.choose(controls.hold, "hand")
    wide.type(controls.value, "2.5")
    _, right, _, top = wide.window.canvas.viewport.view
    wide.click((0.97 * right, 0.97 * top))
    assert wide.xy[-1, controls.feature.currentData()] == 2.5


def test_one_click_trains_on_the_two_shown_and_undo_brings_the_rest_back(wide):
    look(wide, "slice")
    before, shown = wide.xy, wide.experiment.projection.features
    wide.push(wide.panel("model").slice.flatten)
    assert np.array_equal(wide.frame.model.training.X, before[:, shown])
    assert wide.window.views.buttons["slice"].text() == "Plane"
    wide.press("Ctrl+Z")
    assert (wide.xy is before, wide.frame.experiment.projection.features) == (True, shown)


def test_planar_points_have_a_margin_view_too(app):
    look(app, "margin")
    assert app.frame.places.points[:, 0] == pytest.approx(app.frame.model.decision_function(app.xy))
    left, right, *_ = app.window.canvas.viewport.view
    assert left < app.frame.places.points[:, 0].min() < app.frame.places.points[:, 0].max() < right
    look(app, "slice")
    assert np.array_equal(app.window.canvas.places, app.xy)


@pytest.mark.parametrize("kind", ["slice", "pca", "margin"])
def test_a_saved_experiment_holds_the_view_and_the_steps(wide, tmp_path, kind):
    look(wide, kind)
    wide.press(*["Right"] * 6)
    places, pairs = wide.frame.places.points, wide.frame.history.log[:5, :2]
    wide.will_name(tmp_path / "wide.svmviz")
    wide.press("Ctrl+S")
    assert load_experiment(tmp_path / "wide.svmviz").taken[:, :2].tolist() == pairs.tolist()
    wide.run("new")
    wide.open(tmp_path / "wide.svmviz")
    assert np.array_equal(wide.frame.places.points, places)


def test_a_late_first_picture_is_veiled_before_the_margin_view_has_any_extent(qtbot):
    session = Session()
    try:
        session.document.experiment, session.delay = open_sample("ten-features").experiment, "Solving…"
        qtbot.addWidget(canvas := Canvas(session))
        canvas.redraw()
        assert not canvas.grab().isNull()  # An error in painting would fail the test.
    finally:
        session.close()


def test_an_error_in_painting_is_reported_and_leaves_qt_whole(qtbot):
    qtbot.addWidget(view := SceneView())
    view.show_scene(Scene([Lines([np.zeros((2, 3))], "#000000")], (0, 1, 0, 1)), LIGHT)
    references = sys.getrefcount(AxisItem.paint)
    with qtbot.captureExceptions() as errors:
        view.grab()
    assert errors[0][0] is ValueError
    assert sys.getrefcount(AxisItem.paint) >= references
