import math
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from svmviz.core.notation import read_number
from svmviz.core.process_wide import collector_paused
from svmviz.ui.dialogs.generate import GenerateDialog
from svmviz.ui.panels import points
from tests.ui.driver import LEFT, MIDDLE, NONE, RIGHT, SHIFT


def libsvm_values(app):
    settings, data = app.frame.model.settings, app.experiment.dataset()
    return SVC(C=settings.C, gamma=settings.gamma, tol=1e-6).fit(data.X, data.y).decision_function(data.X)


def test_it_opens_on_a_solved_sample(app):
    assert app.frame.model.fitted[0] == pytest.approx(libsvm_values(app), abs=2e-3)
    assert app.window.status.text.text().startswith("Trained")
    assert "Moons" in app.window.windowTitle()
    assert app.window.canvas.width() > app.window.width() / 2


def test_clicks_add_both_classes_and_the_canvas_says_what_is_missing(app):
    app.press("Ctrl+N")
    assert "Click to add" in app.window.advice.text.text()
    app.click((1, 1))
    assert "second class" in app.window.advice.text.text()
    app.click((-1, -1), RIGHT)
    app.click((-1, 0), LEFT, SHIFT)
    assert app.experiment.dataset().y.tolist() == [1, -1, -1]
    assert app.xy == pytest.approx(np.array([[1, 1], [-1, -1], [-1, 0]]), abs=0.02)
    assert app.frame.model.status == "converged"
    assert not app.window.advice.isVisible()


def test_the_optimum_follows_a_drag_which_is_one_undo_step(app):
    before, point, offsets = app.xy, int(app.frame.model.support[0]), []

    def check():
        assert app.frame.model.fitted[0] == pytest.approx(libsvm_values(app), abs=2e-3)
        offsets.append(app.frame.model.b)

    app.drag(before[point], (0, 1.3), (1.5, 1.0), (1.5, -1.0), each=check)
    assert len(set(offsets)) == 3
    assert app.xy[point] == pytest.approx([1.5, -1], abs=0.02)
    assert app.window.commands["undo"].text() == "&Undo move point"
    app.press("Ctrl+Z")
    assert app.xy is before
    assert not app.window.isWindowModified()
    app.press("Ctrl+Y")
    assert app.xy[point] == pytest.approx([1.5, -1], abs=0.02)


def test_old_frames_are_let_go_without_the_garbage_collector(app):
    frames = []
    with collector_paused:
        app.drag(app.xy[0], *((x / 4, 1.3) for x in range(8)), each=lambda: frames.append(weakref.ref(app.frame)))
        assert len(frames) == 8
        assert not any(frame() for frame in frames[:4])


def test_undo_in_the_middle_of_a_drag_ends_it(app):
    before = app.xy
    app.drag(before[0], (0, 1.3), (1, 1.3), each=lambda: app.press("Ctrl+Z"))
    assert app.xy is before
    assert app.window.commands["redo"].isEnabled()


def test_the_optimum_follows_a_slider(app):
    slider = app.panel("model").numbers["C"].slider
    handle = QPoint(round(7 + (slider.width() - 14) * slider.value() / slider.maximum()), slider.height() // 2)
    QTest.mousePress(slider, LEFT, NONE, handle)
    seen = []
    for shift in 20, 50:
        QTest.mouseMove(slider, handle + QPoint(shift, 0))
        seen.append(app.frame.model.settings.C)
        assert app.frame.model.fitted[0] == pytest.approx(libsvm_values(app), abs=5e-3)
    QTest.mouseRelease(slider, LEFT, NONE, handle + QPoint(50, 0))
    assert 1 < seen[0] < seen[1]
    app.press("Ctrl+Z")
    assert app.experiment.settings.C == 1


def test_typed_settings_are_checked(app):
    panel = app.panel("model")
    app.type(panel.numbers["sigma"].field, "0,5")
    assert panel.numbers["gamma"].field.text() == "2"
    app.type(panel.numbers["C"].field, "-3")
    assert "C must be a number above 0" in app.window.refusal.text.text()
    assert (panel.numbers["C"].field.text(), app.experiment.settings.C) == ("1", 1)
    app.push(panel.hard)
    assert math.inf == app.experiment.settings.C
    assert not app.window.refusal.isVisible()


def test_only_the_settings_in_use_are_shown(app):
    panel = app.panel("model")
    app.choose(panel.choices["svm"], "nu-svc")
    app.choose(panel.choices["kernel"], "linear")
    assert [name for name, row in panel.numbers.items() if row.isVisible()] == ["nu"]


def test_an_option_line_sets_the_model(app):
    panel = app.panel("model")
    app.push(panel.advanced)
    app.type(panel.options, "-t 1 -d 2 -c 8 -w1 3 -v 4")
    settings = app.frame.model.settings
    assert (settings.kernel, settings.degree, settings.C, settings.gamma, settings.coef0) == ("poly", 2, 8, 0.5, 0)
    assert [field.text() for field in panel.weights.fields.values()] == ["1", "3"]
    app.type(panel.weights.fields[-1], "0.5")
    assert app.frame.model.alpha[app.experiment.points.codes == 0].max() == 4
    assert app.window.workspace.panel("evaluation").folds.value() == 4
    app.type(panel.options, "-t 4")
    assert "precomputed" in app.window.refusal.text.text()


def test_brush_and_eraser(app):
    app.press("Ctrl+N", "B")
    app.drag((-2, 0), (-1.5, 0), (-1, 0))
    count, reach = len(app.xy), app.window.canvas.radius / app.window.canvas.viewport.scale[0]
    assert count >= 3
    assert np.abs(app.xy[:, 1]).max() <= 1.05 * reach
    app.press("E")
    app.drag((-2.8, 0), (0, 0))
    assert len(app.xy) == 0
    app.press("Ctrl+Z")
    assert len(app.xy) == count
    app.press("Ctrl+Z")
    assert len(app.xy) == 0


def test_a_band_selects_points_to_move_relabel_and_delete(app):
    before = app.xy
    inside = np.flatnonzero(before[:, 0] > 1.2)
    app.press("S")
    app.drag((1.2, 1.3), (1.9, -1.3))
    assert app.session.selection.tolist() == inside.tolist()
    app.drag(before[inside[0]], before[inside[0]] + [0, 0.5])
    assert (app.xy - before)[inside] == pytest.approx(np.tile([0, 0.5], (len(inside), 1)), abs=0.02)
    app.press("3")
    assert app.frame.model.classes.tolist() == [-1, 1, 2]
    assert app.window.commands["undo"].text() == f"&Undo relabel {len(inside)} points"
    app.press("Delete")
    assert len(app.xy) == len(before) - len(inside)
    app.run("clear")
    assert len(app.xy) == 0
    app.press(*["Ctrl+Z"] * 4)
    assert app.xy is before


def test_the_table_edits_sorts_and_shares_the_selection(app):
    panel = app.panel("points")
    table, model = panel.table, panel.model
    app.click(app.xy[7])
    assert [index.row() for index in table.selectionModel().selectedRows()] == [7]
    cell = table.visualRect(model.index(2, points.X)).center()
    QTest.mouseClick(table.viewport(), LEFT, NONE, cell)
    assert app.session.selection.tolist() == [2]
    QTest.mouseDClick(table.viewport(), LEFT, NONE, cell)
    QTest.mouseRelease(table.viewport(), LEFT, NONE, cell)  # Qt's double click leaves the button down.
    app.type(table.indexWidget(model.index(2, points.X)), "1.234567")
    assert app.xy[2, 0] == 1.234567
    header = table.horizontalHeader()
    QTest.mouseClick(
        header.viewport(), LEFT, NONE, QPoint(header.sectionViewportPosition(panel.model.class_column + 2) + 20, 8)
    )
    assert model.order[0] == np.argmin(app.experiment.dataset().y * libsvm_values(app))
    assert model.index(0, model.last_column).data() == "bound"


def test_the_table_catches_up_with_a_drag(app):
    model = app.panel("points").model
    app.drag(app.xy[3], (0, 0), (0.2, 0.1), (0.5, 0.5))
    app.wait(lambda: read_number(model.index(3, points.X).data(Qt.ItemDataRole.EditRole)) == app.xy[3, 0], seconds=10)
    assert app.xy[3] == pytest.approx((0.5, 0.5), abs=0.02)


def test_hovering_reads_out_the_point(app):
    point = int(np.flatnonzero(app.frame.model.at_bound)[0])
    app.hover(app.xy[point])
    assert app.window.hint.text().replace("\xa0", " ").startswith(f"Point {point + 1}    α = 1    y f(x) = ")
    app.hover((0, 1.3))
    value = float(app.window.hint.text().replace("\xa0", " ").split("= ")[1])
    assert value == pytest.approx(app.frame.model.decision_function([[0, 1.3]])[0], abs=0.03)


def test_zoom_pan_and_fit_keep_equal_scales_and_are_no_edits(app):
    fitted = np.array(app.experiment.view)
    app.wheel((0, 0), 3)
    app.drag((0, 0), (0.5, 0), button=MIDDLE)
    assert app.experiment.view == pytest.approx(fitted * 0.85**3 - [0.5, 0.5, 0, 0], abs=0.02)
    assert app.window.canvas.viewport.scale[0] == pytest.approx(-app.window.canvas.viewport.scale[1])
    app.press("F")
    assert app.experiment.view == pytest.approx(fitted)
    assert not app.window.commands["undo"].isEnabled()


def test_generated_and_opened_points_start_their_own_history(app):
    app.press("Ctrl+G")
    dialog = app.dialog(GenerateDialog)
    app.choose(dialog.shape, "checkerboard")
    dialog.count.setValue(500)
    app.push(dialog.main_button)
    assert len(app.frame.model.alpha) == 500
    app.run(app.window.samples["cubic"])
    assert app.frame.model.svm == "epsilon-svr"
    before = app.xy
    app.click((0.45, 1.0))
    assert app.frame.model.training.y[-1] == pytest.approx(1, abs=0.02)
    app.press(*["Ctrl+Z"] * 3)
    assert app.xy is before


def test_a_focused_control_keeps_its_keys(app):
    slider = app.panel("model").numbers["C"].slider
    app.press("A")
    slider.setFocus(Qt.FocusReason.TabFocusReason)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Right)
    assert app.experiment.step is None
    assert app.experiment.settings.C > 1


def test_the_readout_follows_an_eraser_stroke(app):
    app.press("E")
    places, readouts = [(x, 1.3) for x in (-0.5, 0.5, 1.5)], []
    app.drag(*places, each=lambda: readouts.append(app.window.hint.text()))
    across = [float(text.removeprefix("f(").split(",")[0]) for text in readouts]
    assert across == pytest.approx([0.5, 1.5], abs=0.02)
