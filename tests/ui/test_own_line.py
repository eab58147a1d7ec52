"""The user's own line and the pins, with the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from svmviz.io.experiment import load_experiment
from svmviz.scene.canvas import experiment_sheet
from svmviz.scene.palette import LIGHT
from tests.ui.driver import LEFT, NONE


@pytest.fixture
def game(app):
    app.run(app.window.lessons[0])
    return app


def drawn(scene):
    return {part.label: part for part in scene.entries}


def pin_part(app):
    return next(part for label, part in drawn(app.window.canvas.scene).items() if label.startswith("pin 1"))


def test_the_line_turns_slides_and_widens_in_one_undo_step_each(game):
    start, bar = game.experiment.line, game.window.canvas.line_bar
    game.drag(start.handles[0], (0, 2), (0, 4))
    game.drag(start.handles[1], (4, 4))
    game.drag((2.5, 4), (2.5, 3), (2.5, 2.5))
    game.drag((6, 2.9), (6, 3.5))
    line = game.experiment.line
    assert [*line.handles.flat, line.width] == pytest.approx([0, 2.5, 4, 2.5, 2], abs=0.1)
    slack = np.clip(1 - game.experiment.dataset().y * (game.xy[:, 1] - 2.5), 0, None).sum()
    assert [float(cell.text()) for cell in bar.mine] == pytest.approx([2, slack, 0.5 + slack], rel=0.06)
    assert [cell.text() for cell in bar.best] == ["2.83", "0", "0.25"]
    assert len(game.xy) == 10
    game.press(*["Ctrl+Z"] * 4)
    assert game.experiment.line is start


def test_the_optimum_is_hidden_until_the_line_has_settled_on_it(game):
    bar, start, costs = game.window.canvas.line_bar, game.experiment.line, []
    assert "boundary" not in drawn(game.window.canvas.scene)
    game.session.document.changed.connect(lambda: costs.append(game.session.frame.attempt(game.experiment.line).cost))
    game.push(bar.settle)
    game.wait(lambda: not game.window.canvas.comparing.settling)
    game.settle()
    assert (np.diff(costs) < game.experiment.settings.tol).all()  # Slack below the tolerance is not charged.
    assert [cell.text() for cell in bar.mine] == [cell.text() for cell in bar.best]
    assert "boundary" in drawn(game.window.canvas.scene)
    game.press("Ctrl+Z")
    assert game.experiment.line is start


def test_undo_stops_a_settling_line(game):
    start = game.experiment.line
    game.window.canvas.line_bar.settle.click()
    game.wait(lambda: game.experiment.line is not start)
    game.window.commands["undo"].trigger()
    assert (game.window.canvas.comparing.settling, game.experiment.line) == (False, start)


def test_the_line_brings_the_linear_kernel_and_waits_under_another(app):
    app.press("L")
    assert (app.experiment.settings.kernel, app.window.canvas.line_bar.isVisible()) == ("linear", True)
    line = app.experiment.line
    app.choose(app.panel("model").choices["kernel"], "rbf")
    assert (app.window.canvas.line_bar.isVisible(), "boundary" in drawn(app.window.canvas.scene)) == (False, True)
    app.press("L")
    assert app.experiment.line is line
    app.press("L")
    assert app.experiment.line is None


@pytest.mark.parametrize(("sample", "cause"), [("ten-features", "two features"), ("sinc", "two classes")])
def test_a_line_is_refused_where_it_has_no_meaning(make_app, sample, cause):
    app = make_app(sample)
    app.press("L")
    assert cause in app.window.refusal.text.text()
    assert (app.experiment.line, app.window.commands["line"].isChecked()) == (None, False)


def test_a_pin_keeps_its_boundary_and_marks_its_disagreements_edge_on(app):
    before = app.frame.model
    app.press("K")
    assert app.session.document.modified
    app.type(app.panel("model").numbers["sigma"].field, "5")
    assert pin_part(app).label == "pin 1: σ = 0.7"
    assert before.decision_function(np.vstack(pin_part(app).paths)) == pytest.approx(0, abs=0.01)
    app.push(app.window.views.buttons["margin"])
    differs = before.predict(app.xy) != app.frame.model.predict(app.xy)
    assert differs.any()
    assert np.array_equal(pin_part(app).xy, app.frame.places.points[differs])
    app.press("Shift+K")
    assert not app.experiment.pins


def test_any_pin_can_be_removed_from_the_tool_bar(app):
    for sigma in "0.3", "1", "3":
        app.type(app.panel("model").numbers["sigma"].field, sigma)
        app.press("K")
    first, _, third = app.experiment.pins
    menu = app.window.tool_bar.pins
    menu.popup(QPoint())
    assert menu.actions()[1].text() == "Remove pin 2: σ = 1"
    QTest.mouseClick(menu, LEFT, NONE, menu.actionGeometry(menu.actions()[1]).center())
    assert app.experiment.pins == (first, third)


def test_a_pin_is_cut_by_the_slice_that_is_shown(make_app):
    app = make_app("ten-features")
    before = app.frame.model
    app.press("K")
    app.session.set(sigma=10)
    app.push(app.window.views.buttons["pca"])
    on_it = app.experiment.in_slice(np.vstack(pin_part(app).paths))
    assert before.decision_function(on_it) == pytest.approx(0, abs=0.01)


def test_a_step_of_a_run_can_be_pinned_without_leaving_it(app):
    app.press("Right", "Right", "Right", "K")
    assert (app.frame.position, app.experiment.pins[0].name) == (2, "step 2")


def test_the_line_and_pins_are_saved_and_exported(game, tmp_path):
    game.press("K")
    game.push(game.window.canvas.line_bar.reveal)
    game.press("K")
    game.will_name(tmp_path / "game.svmviz")
    game.run("save")
    (scene,) = experiment_sheet(load_experiment(tmp_path / "game.svmviz"), LIGHT).scenes
    assert {"your line", "pin 1: your line", "pin 2", "boundary"} <= set(drawn(scene))
    assert "Optimum: width 2.83, slack 0, cost 0.25" in scene.title
