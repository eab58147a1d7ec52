"""Presentation mode."""

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from svmviz.io.experiment import save_experiment
from svmviz.io.lessons import lessons
from svmviz.io.opening import open_sample
from tests.ui.measuring import come_to_rest, faults


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "week 3").mkdir()
    for name, sample in ("1 start", "separable"), ("2", "ring"), ("10 last", "xor"):
        save_experiment(open_sample(sample).experiment, folder / f"{name}.svmviz")
    (folder / "3 broken.svmviz").write_text("{")
    (folder / "notes.txt").write_text("")
    return folder


def present(app, size=(1366, 768)):
    app.press("F5")
    assert app.window.isFullScreen()
    app.window.resize(*size)  # The tests' screen is small.
    come_to_rest(app)


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1920, 1080)])
def test_it_has_large_controls_the_figures_every_view_and_the_arithmetic(app, size):
    window, workspace = app.window, app.window.workspace
    present(app, size)
    model = workspace.model
    for widget in model.choices["kernel"], model.numbers["sigma"].slider, model.numbers["C"].slider, window.canvas:
        assert widget.isVisible()
        assert widget.font().pointSizeF() >= size[0] / 1000 * QApplication.font().pointSizeF()
    assert not any(each.isVisible() for each in (window.tool_bar, workspace.pane, model.choices["rule"]))
    assert f"{len(app.frame.model.support)} support vectors" in workspace.lectern.lines[1].text()
    for view in "margin", "space", "slice":
        app.push(window.views.buttons[view])
        come_to_rest(app)
        assert not faults(window), view
    app.press("Right", "Right", "W")
    come_to_rest(app)
    assert workspace.panel("step").isVisible()
    assert not faults(window)
    assert min(window.canvas.size().toTuple()) >= 400
    last = workspace.panel("step").chapters[3]
    assert size[0] < 1366 or last.visibleRegion().boundingRect() == last.rect()
    assert "support" in workspace.lectern.summary.text()
    app.push(workspace.pane.leave)
    assert (workspace.pane.isVisible(), model.isVisible()) == (False, True)
    app.press("W", "W")
    assert not workspace.pane.isVisible()
    app.press("Esc", "Esc")
    assert not window.isFullScreen()
    assert all(each.isVisible() for each in (window.tool_bar, workspace.pane, model.choices["rule"]))


def test_the_pointer_adds_no_points_even_after_a_clickers_b(app):
    present(app)
    before = app.experiment.points
    app.press("B")
    app.click((0, 1.2))
    app.click(app.xy[3])
    app.drag((0, 1.2), (0.1, 1.3))
    assert app.experiment.points is before
    app.press("F5")
    app.click((0, 1.2))
    assert len(app.xy) == len(before) + 1


def test_a_clicker_moves_through_a_folder_and_past_a_broken_file(make_app, folder, monkeypatch):
    app = make_app(asks=True)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    app.run("present_folder")
    assert app.window.isFullScreen()
    seen = [app.experiment.name]
    for key in "PgUp", "PgDown", "PgDown", "PgDown", "PgDown", "PgUp", "PgUp":
        app.session.set(C=len(seen) + 1)  # A demonstration, which no question interrupts.
        app.press(key)
        seen.append(app.experiment.name)
    assert [name.split(".")[0] for name in seen] == ["1 start", "1 start", "2", "2", *["10 last"] * 3, "2"]


@pytest.mark.parametrize("work", ["a point", "K", "L"])
def test_edited_points_pins_and_a_line_are_not_lost_to_a_clicker(make_app, folder, work):
    app = make_app(asks=True)
    app.open(folder / "1 start.svmviz")
    present(app)
    app.drag(app.xy[0], app.xy[0] + 0.3) if work == "a point" else app.press(work)
    app.on_next(QMessageBox, lambda box: box.reject())
    app.press("PgDown")
    assert app.experiment.name == "1 start.svmviz"
    app.on_next(QMessageBox, lambda box: box.button(QMessageBox.StandardButton.Discard).click())
    app.press("PgDown")
    assert app.experiment.name == "2.svmviz"


def test_a_clicker_moves_through_the_lessons(app):
    strip = app.window.workspace.lesson
    present(app)
    for _ in lessons()[0].tasks:
        app.press("PgDown")
        come_to_rest(app)
        assert strip.lesson is lessons()[0]
        assert not faults(app.window)
    app.press("PgDown")
    assert (strip.lesson, strip.place) == (lessons()[1], 0)
    app.press("PgUp")
    assert strip.lesson is lessons()[0]
