import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QMessageBox,
    QScrollBar,
    QTableView,
    QWidget,
)
from sklearn.svm import SVC

import svmviz
from svmviz.core.data.samples import generate
from svmviz.core.study.search import Validation
from svmviz.export.saving import figure_bytes
from svmviz.export.style import Style
from svmviz.io import save_points
from svmviz.scene.palette import LIGHT
from svmviz.ui.dialogs.export import ExportDialog
from svmviz.ui.shell.places import PLACES
from tests.ui.driver import work_until_cancelled


def test_held_out_points_and_a_test_file_are_scored(app, tmp_path):
    panel = app.panel("evaluation")
    app.type(panel.share, "25")
    data, aside = app.experiment.dataset(), app.experiment.held_out
    reference = SVC(gamma=app.experiment.settings.gamma).fit(data.X[~aside], data.y[~aside])
    assert (
        f"Test: accuracy {100 * reference.score(data.X[aside], data.y[aside]):.1f} % on 30 points"
        in panel.scores.text()
    )
    app.wait(lambda: "accuracy" in panel.validation.text())

    save_points(test := generate("moons", 50, seed=9), tmp_path / "test.csv")
    app.will_name(tmp_path / "test.csv")
    app.push(panel.file)
    assert app.frame.test_score.accuracy == reference.fit(data.X, data.y).score(test.X, test.y)


def test_a_click_on_the_heat_map_shows_that_model(app):
    panel = app.panel("search")
    found, data = panel.found, app.experiment.dataset()
    assert found.scores == pytest.approx(svmviz.search(data.X, data.y).scores)
    app.click((3, 6), view=panel.sheet.views[0])
    assert (app.frame.model.settings.C, app.frame.model.settings.gamma) == (found.penalties[3], found.gammas[6])
    assert panel.found is found
    app.push(panel.adopt)
    assert found.best["C"] == app.experiment.settings.C


def test_a_search_can_be_cancelled(app, monkeypatch):
    panel, score = app.panel("search"), Validation.score
    first_row = panel.found.penalties[0]

    def score_one_row(validation, checkpoint, **cell):
        return score(validation, **cell) if cell["C"] == first_row else work_until_cancelled(checkpoint)

    monkeypatch.setattr(Validation, "score", score_one_row)
    monkeypatch.setattr("svmviz.ui.panels.search.paced", iter)
    panel.start.click()
    app.wait(lambda: panel.found and panel.found.done)
    assert panel.start.text() == "Cancel"
    app.push(panel.start)
    assert 0 < panel.found.done < panel.found.scores.size


def test_a_search_keeps_its_grid_until_the_next_begins_or_is_cancelled(app, monkeypatch):
    panel = app.panel("search")
    view = panel.sheet.views[0]
    before = view.scene
    monkeypatch.setattr(Validation, "search", lambda self, rows, gammas, checkpoint: work_until_cancelled(checkpoint))
    panel.start.click()
    assert view.scene is before
    assert not panel.adopt.isEnabled()
    app.push(panel.start)
    assert not view.scene.framed


def test_a_job_waits_until_its_progress_is_shown(app, monkeypatch):
    monkeypatch.setattr("svmviz.app.jobs._DRAWING", 30)
    events = []

    def work(job):
        for number in range(3):
            job.report(number)
            job.checkpoint()
            events.append("working")

    app.session.jobs.start(work, work, events.append, events.append, events.append)
    app.wait(lambda: None in events)
    assert events == [0, "working", 1, "working", 2, "working", None]


def test_a_click_on_a_comparison_adopts_its_settings(app):
    panel = app.panel("compare")
    app.type(panel.values[0], "0.2, 1")
    app.choose(panel.names[1], "C")
    app.click((0, 0), view=panel.sheet.views[5])
    assert (app.experiment.settings.sigma, app.experiment.settings.C) == (pytest.approx(1), 10)
    assert f"{len(app.frame.model.support)} SV" in panel.sheet.views[5].scene.title
    app.type(panel.values[0], "wide")
    assert "must be numbers" in panel.message.text()


def test_the_race_reports_each_rule(app):
    panel, data = app.panel("race"), app.experiment.dataset()
    app.push(panel.rules["worst-violator"])
    steps = [int(panel.table.item(row, 2).text().replace(",", "")) for row in range(panel.table.rowCount())]
    rules = "simplified", "platt", "worst-violator", "second-order"
    assert steps == [len(svmviz.trace(data.X, data.y, rule, sigma=0.7)) for rule in rules]


def test_the_3d_view_turns_with_the_mouse(app):
    panel = app.panel("space")
    before, turn = panel.sheet.grab().toImage(), panel.turn.value()
    app.drag((0, 0), (0.6, 0), view=panel.sheet.views[0])
    assert 0 < (panel.turn.value() - turn) % 360 < 90
    assert panel.sheet.grab().toImage() != before


def test_the_3d_view_starts_on_the_lift_only_where_that_separates(app):
    for sample, mode in ("ring", "lift"), ("moons", "surface"), ("xor", "lift"), ("ten-features", "surface"):
        app.run(app.window.samples[sample])
        app.push(app.window.views.buttons["space"])
        assert app.panel("space").mode.currentData() == mode, sample


def test_every_open_view_can_be_exported(app, tmp_path):
    app.press("Right", "Right")
    for key in "search", "compare", "race", "space", "lagrange":
        app.panel(key)
    app.run("export")
    dialog = app.dialog(ExportDialog)
    pictures = [dialog.picture.itemText(k) for k in range(dialog.picture.count())]
    assert {"Canvas", "α box", "Charts", "Race", "Kernel trick in 3-D", "Grid search", "Compare"} <= set(pictures)
    dialog.dpi.setValue(50)
    copies = set()
    for picture in pictures:
        app.choose(dialog.picture, picture)
        app.push(dialog.copy)
        copies.add(bytes(QGuiApplication.clipboard().image().constBits()))
    assert len(copies) == len(pictures)


def test_a_view_exports_the_same_before_it_is_first_opened(app):
    app.press("Right", "Right")
    workspace = app.window.workspace
    before = workspace.drawings()
    assert list(before) == ["α box", "Charts", "Lagrange multipliers", "Scores"]
    for key in PLACES:
        workspace.panel(key)
    after, style = workspace.drawings(), Style(dpi=40)
    assert list(after) == list(before)
    for title, draw in before.items():
        assert figure_bytes(draw(LIGHT), style, "png") == figure_bytes(after[title](LIGHT), style, "png"), title


def test_presentation_mode_and_back(app):
    app.press("F5")
    assert app.window.isFullScreen()
    assert not any(widget.isVisible() for widget in (app.window.tool_bar, app.window.workspace.pane))
    app.press("Right")
    assert app.frame.position == 0
    app.press("Esc", "Esc")
    assert not app.window.isFullScreen()
    assert app.window.workspace.model.isVisible()


def test_resetting_the_layout_keeps_the_windows_size(app):
    size = app.window.size()
    app.panel("race")
    app.run("reset_layout")
    assert app.window.size() == size
    assert [key for key in PLACES if app.window.workspace.panel(key).active] == ["answer"]
    assert app.window.minimumSizeHint().width() <= 1024


def test_a_tool_drops_its_result_when_the_points_are_gone(app):
    panels = {key: app.panel(key) for key in ("race", "compare")}
    app.run("new")
    assert not {"Race", "Compare"} & set(app.window.workspace.drawings())
    for key, panel in panels.items():
        app.panel(key)
        assert panel.drawing() is None
        assert (panel.message.text(), app.window.advice.isVisible()) == ("", True)  # The cause is given once.


def test_the_theme_is_remembered_and_a_lesson_is_not(make_app):
    first = make_app()
    first.run(first.window.themes["dark"])
    first.run(first.window.lessons[5])
    first.window.close()
    second = make_app()
    assert not second.window.workspace.lesson.isVisible()
    assert second.window.canvas.grab().toImage().pixelColor(2, 2).name() == "#171b21"


def test_every_control_has_a_name_a_tooltip_and_keyboard_reach(app):
    for key in PLACES:
        app.panel(key)
    for command in "generate", "export", "animation", "steps":
        app.run(command)
    assert len(app.window.findChildren(QDialog)) == 4
    kinds = QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit | QTableView
    controls = [
        widget
        for widget in app.window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and not isinstance(widget, QScrollBar)
        and not isinstance(widget.parent(), kinds | QDialogButtonBox)
        and not widget.objectName().startswith(("qt_", "Scroll"))
    ]
    assert len(controls) > 100
    for widget in controls:
        assert widget.accessibleName(), widget
        assert widget.toolTip(), widget.accessibleName()
        assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, widget.accessibleName()


def test_an_unexpected_error_is_reported_and_the_work_stays(app, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("svmviz.core.study.frame.solved", lambda *_: 1 / 0)
        app.click((0, 1.2))
        box = app.dialog(QMessageBox)
    assert "ZeroDivisionError" in app.crashes.pop()
    app.push(next(each for each in box.buttons() if each.text() == "Copy details"))
    assert "ZeroDivisionError" in QGuiApplication.clipboard().text()
    app.click((0.3, 1.2))
    assert len(app.frame.model.alpha) == 122
