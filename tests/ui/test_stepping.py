import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import svmviz
from svmviz.core.models.run import Run
from svmviz.core.study.frame import Trainer
from svmviz.core.svm.settings import SVMS
from svmviz.ui.dialogs.export import ExportDialog
from tests.ui.driver import LEFT, NONE, RIGHT, work_until_cancelled


def test_click_play_step_back_and_export(app, tmp_path):
    app.press("Ctrl+N")
    for x, y in (1, 1), (2, 0.5), (0.2, -0.4), (1.5, -1):
        app.click((x, y))
        app.click((-x + 0.3, y - 0.6), RIGHT)
    data = app.experiment.dataset()
    run = svmviz.trace(data.X, data.y, gamma=app.experiment.settings.gamma)

    app.choose(app.window.transport.speed, 200.0)
    app.push(app.window.transport.buttons["play"])
    app.wait(lambda: not app.session.playback.playing)
    assert app.frame.position == len(run)
    assert app.window.status.text.text().startswith(f"Converged in {len(run)} steps")
    app.press("Left")
    assert app.frame.model.alpha == pytest.approx(run[-2].alpha)
    assert app.frame.model.b == pytest.approx(run[-2].b)

    app.press("Ctrl+E")
    app.will_name(tmp_path / "step")
    app.push(app.dialog(ExportDialog).main_button)
    with Image.open(tmp_path / "step.png") as figure:
        assert figure.width == pytest.approx(16 / 2.54 * 300, abs=1)
        colours = {colour[:3] for _, colour in figure.getcolors(10**6)}
    assert {(0, 114, 178), (224, 123, 0), (142, 36, 201)} <= colours  # Both classes, and the active pair.


def test_keys_and_scrubber_reach_any_step(app):
    app.press("Right")
    assert (app.frame.position, app.window.transport.state.text()) == (0, "Stepping")
    assert not app.frame.model.alpha.any()
    app.press("Right", "Right")
    working, text = app.frame.working, app.panel("step").words
    assert f"i = {working.points[0] + 1}, j = {working.points[1] + 1}" in text
    assert f"{working.eta:.4g}" in text
    app.press("End")
    total = len(app.frame.history)
    assert (app.experiment.step, app.frame.model.status) == (total, "converged")
    scrubber = app.window.transport.scrubber
    QTest.mouseClick(scrubber, LEFT, NONE, QPoint(scrubber.width() // 2, scrubber.height() // 2))
    assert app.frame.position == pytest.approx(total / 2, rel=0.1)
    app.press("Home")
    assert app.frame.position == 0
    app.press("Esc")
    assert (app.frame.position, app.window.transport.state.text()) == (None, "Live")


def test_space_pauses(app):
    app.choose(app.window.transport.speed, 5.0)
    app.press("Space")
    app.wait(lambda: app.session.frame.position)
    app.press("Space")
    assert not app.session.playback.playing
    assert 0 < app.frame.position < len(app.frame.history)


def test_a_stray_click_keeps_the_run_and_a_setting_leaves_it(app):
    app.press("Right", "Right", "Right")
    before = app.xy
    app.click((0, 1.3))
    app.drag(before[4], (0, 1.3))
    assert (app.xy is before, app.frame.position, app.session.selection.tolist()) == (True, 2, [4])
    app.type(app.panel("model").numbers["C"].field, "5")
    assert app.frame.position is None
    app.press("Ctrl+Z")
    assert app.frame.position == 2


def test_a_picked_pair_branches_the_run_and_is_saved(app, tmp_path):
    app.press("P")
    app.click(app.xy[0])
    app.click(app.xy[2])
    assert "cannot move: L = H = 0" in app.window.refusal.text.text()
    app.click(app.xy[10])
    app.click(app.xy[21])
    assert (app.frame.position, app.frame.working.points) == (1, (10, 21))
    assert app.frame.model.support.tolist() == [10, 21]
    assert "Point 11 and point 22 were picked by hand." in app.panel("step").words
    app.press("End", "Left")
    reached = app.frame
    assert reached.run_status == "converged"
    app.will_name(tmp_path / "mine")
    app.press("Ctrl+S", "Ctrl+N")
    app.open(tmp_path / "mine.svmviz")
    assert app.frame.position == reached.position
    assert np.array_equal(app.frame.model.alpha, reached.model.alpha)


def test_a_picked_point_that_keeps_its_condition_is_not_said_to_break_it(app):
    app.session.playback.go_to(20)
    model, y = app.frame.model, app.experiment.dataset().y
    margins, idle = y * model.fitted[0], np.flatnonzero(model.alpha == 0)
    safe = min(idle[margins[idle] > 1], key=lambda k: margins[k])
    worst = min(idle[y[idle] != y[safe]], key=lambda k: margins[k])
    app.press("P")
    app.click(app.xy[safe])
    app.click(app.xy[worst])
    assert app.frame.working.points == (safe, worst)
    assert f"Point {safe + 1} keeps its KKT condition for now, but a pair can gain" in app.panel("step").words


def test_a_click_on_a_chart_jumps_there(app):
    app.press("Right")
    app.wait(lambda: app.session.frame.run_status == "converged")
    charts = app.panel("charts")
    app.push(charts.switch.buttons["violation"])
    app.click((200, -1), view=charts.sheet.views[0])
    assert app.frame.position == pytest.approx(200, abs=3)


@pytest.mark.parametrize("svm", SVMS)
def test_every_type_steps_with_every_view_open(app, svm):
    app.choose(app.panel("model").choices["svm"], svm)
    optimum = app.frame.model
    for action in app.window.layers.values():
        if not action.isChecked():
            app.run(action)
    app.panel("charts")
    app.choose(app.panel("space").mode, "surface")
    for key in "points", "evaluation", "alpha_box", "step":
        app.panel(key)
        app.press("Right")
        app.window.grab()
    assert app.frame.position == 3
    app.press("End")
    assert app.frame.model.fitted == pytest.approx(optimum.fitted, abs=0.02)


def test_one_pair_of_many_classes_can_be_stepped(app):
    app.press("3")
    for x in -1, 0, 1:
        app.click((x, 1.35))
    app.choose(app.panel("model").pair, 2)
    app.press("End")
    assert app.frame.model.classes.tolist() == [1, 2]
    assert not app.frame.model.alpha[app.experiment.points.codes == 0].any()


def test_a_capped_run_can_be_continued(app):
    app.session.set(max_steps=200)
    app.press("End")
    assert app.window.status.text.text().startswith("Capped after 200 steps")
    app.push(app.window.advice.remedy)
    app.press("End")
    assert app.frame.model.status == "converged"


def test_hidden_panels_do_no_work(app, monkeypatch):
    points = app.panel("points")
    app.panel("step")
    monkeypatch.setattr(points, "show_frame", lambda frame: pytest.fail("a hidden panel was refreshed"))
    app.press("Right", "Right")
    assert app.frame.position == 1


def test_outdated_work_is_dropped_and_never_looks_current(app, monkeypatch):
    shown, solve = [], Trainer.frame

    def frame(trainer, experiment, checkpoint, **options):
        if experiment.name == "Disc in a ring":
            work_until_cancelled(checkpoint)
        return solve(trainer, experiment, checkpoint, **options)

    monkeypatch.setattr(Trainer, "frame", frame)
    app.session.pictured.connect(lambda: shown.append(app.session.frame.experiment.name))
    app.window.samples["ring"].trigger()
    app.wait(lambda: app.session.delay)
    assert app.window.status.text.text() == app.session.delay
    app.run(app.window.samples["xor"])
    assert set(shown) == {app.experiment.name}


def test_closing_in_the_middle_of_a_run_is_clean(app, monkeypatch):
    record = Run.record

    def record_five_steps(run, until=None, checkpoint=None, patience=None):
        return record(run, 5) if len(run) < 5 else work_until_cancelled(checkpoint)

    monkeypatch.setattr("svmviz.core.models.run._WORK_PER_CHUNK", 0)
    monkeypatch.setattr(Run, "record", record_five_steps)
    app.window.commands["play"].trigger()
    app.wait(lambda: app.session.frame.history is not None)
    assert app.session.frame.run_status == "running"
    assert app.window.close()
