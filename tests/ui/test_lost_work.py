"""Nothing that the user made or asked for goes without a question."""

import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from svmviz.app import worker
from svmviz.core.errors import InputError
from svmviz.io.experiment import load_experiment
from svmviz.ui.dialogs import export
from svmviz.ui.dialogs.generate import GenerateDialog
from svmviz.ui.panels import evaluation
from svmviz.ui.shell import files
from tests.ui.driver import LEFT, NONE, hold


def press(box, text):
    wanted = box.button(QMessageBox.StandardButton.Discard) if text == "Discard" else None
    QTest.mouseClick(wanted or next(each for each in box.buttons() if each.text().replace("&", "") == text), LEFT)
    QApplication.sendPostedEvents(box, QEvent.Type.DeferredDelete)  # The box's own event loop may get that far.


def will_answer(app, text):
    """Returns a list that the question is put in."""
    asked = []
    app.on_next(QMessageBox, lambda box: (asked.append(box.text()), press(box, text)))
    return asked


def generate(app):
    app.run("generate")
    dialog = app.dialog(GenerateDialog)
    app.push(dialog.main_button)
    if app.window.isWindowModified():
        dialog.reject()


def test_whatever_replaces_unsaved_work_asks_first(make_app, tmp_path):
    app = make_app(asks=True)
    window = app.window
    (tmp_path / "a.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    QGuiApplication.clipboard().setText("3,3,1\n4,3,1\n1,1,-1\n")
    app.click((0, 1.2))
    for replace in (
        lambda: app.run(window.samples["ring"]),
        lambda: app.run(window.lessons[0]),
        lambda: app.press("Ctrl+N"),
        lambda: app.press("Ctrl+V"),
        lambda: app.open(tmp_path / "a.csv"),
        lambda: generate(app),
        window.close,
    ):
        asked = will_answer(app, "Cancel")
        replace()
        assert (asked, len(app.xy), window.isVisible()) == (["Save the changes to Moons?"], 121, True)
    assert not window.workspace.lesson.isVisible()

    will_answer(app, "Save")
    app.will_name(tmp_path / "kept")
    app.run(window.samples["ring"])
    assert (app.experiment.name, len(load_experiment(tmp_path / "kept.svmviz").points)) == ("Disc in a ring", 121)
    assert not window.commands["undo"].isEnabled()
    app.click((0, 0.1), modifier=Qt.KeyboardModifier.ShiftModifier)
    will_answer(app, "Discard")
    assert window.close()
    assert not list((tmp_path / "svmviz" / "recovery").iterdir())


def test_edits_made_while_a_test_file_is_read_are_kept(app, tmp_path, monkeypatch):
    (tmp_path / "test.csv").write_text("0,1,1\n1,-1,-1\n0.5,1,1\n")
    panel, go = app.panel("evaluation"), hold(monkeypatch, evaluation, "read")
    app.will_name(tmp_path / "test.csv")
    QTest.mouseClick(panel.file, LEFT)
    app.window.commands["pin"].trigger()
    QTest.mouseClick(app.window.canvas.plot.viewport(), LEFT, NONE, app.pixel((0, 1.2)))
    go.set()
    app.settle()
    assert (len(app.experiment.pins), len(app.xy), len(app.experiment.test)) == (1, 121, 3)


def test_reopening_a_file_shows_what_was_just_saved_into_it(make_app, tmp_path):
    app = make_app(asks=True)
    app.will_name(tmp_path / "work")
    app.press("Ctrl+S")
    app.click((0, 1.2))
    will_answer(app, "Save")
    app.open(tmp_path / "work.svmviz")
    assert (len(app.xy), app.window.isWindowModified()) == (121, False)


def test_saving_over_another_windows_changes_asks(make_app, tmp_path):
    first, second, path = make_app(), make_app(), tmp_path / "work.svmviz"
    first.will_name(path)
    first.press("Ctrl+S")
    second.open(path)
    second.click((0, 1.2))
    second.press("Ctrl+S", "Ctrl+S")
    for answer, count in ("Cancel", 121), ("Replace", 120):
        asked = will_answer(first, answer)
        first.press("Ctrl+S")
        assert "has changed work.svmviz" in asked[0]
        assert len(load_experiment(path).points) == count
    will_answer(second, "Save as…")
    second.will_name(tmp_path / "mine")
    second.press("Ctrl+S")
    assert [len(load_experiment(each).points) for each in (path, tmp_path / "mine.svmviz")] == [120, 121]


@pytest.mark.parametrize("command", ["save_points", "save_model", "export", "steps", "animation"])
def test_no_export_replaces_the_open_data_file(app, tmp_path, command):
    data, text = tmp_path / "a.csv", "3,3,1\n4,3,1\n1,1,-1\n"
    data.write_text(text)
    app.open(data)
    (tmp_path / ("link-002.png" if command == "animation" else "link.png")).hardlink_to(data)

    def name(dialog):
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "link.png"))
        dialog.accept()

    app.on_next(QFileDialog, name)
    asked = will_answer(app, "OK")
    app.run(command)
    if not command.startswith("save"):
        app.push(app.dialog().main_button)
    assert "would replace an input file" in asked[0]
    assert data.read_text() == text


@pytest.mark.parametrize("error", [None, InputError("The disk is full.")])
def test_closing_waits_for_a_save_and_stays_if_it_fails(app, tmp_path, monkeypatch, error):
    go = hold(monkeypatch, files, "save_model", error)
    app.will_name(tmp_path / "moons.model")
    app.window.commands["save_model"].trigger()
    asked = will_answer(app, "Keep it open")
    assert not app.window.close()
    assert "moons.model is still being saved" in asked[0]
    app.on_next(QMessageBox, lambda box: go.set())
    assert app.window.close() == (tmp_path / "moons.model").exists() == (error is None)
    assert app.window.refusal.isVisible() == (error is not None)


@pytest.mark.parametrize("cancel", [False, True])
def test_only_cancel_stops_a_dialogs_export(app, tmp_path, monkeypatch, cancel):
    go = hold(monkeypatch, export, "save_designed")
    app.press("Ctrl+E")
    dialog = app.dialog(export.ExportDialog)
    dialog.dpi.setValue(50)
    app.will_name(tmp_path / "figure")
    QTest.mouseClick(dialog.main_button, LEFT)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert not dialog.close()
    if cancel:
        QTest.mouseClick(dialog.buttons.button(dialog.buttons.StandardButton.Cancel), LEFT)
    go.set()
    app.settle()
    assert (tmp_path / "figure.png").exists() != cancel
    assert QApplication.activeModalWidget() is None


def click_row(table, row):
    QTest.mouseClick(table.viewport(), LEFT, NONE, table.visualRect(table.model().index(row, 0)).center())


def test_rows_deleted_during_a_solve_are_the_rows_shown(app, monkeypatch):
    table, before = app.panel("points").table, app.xy
    go = hold(monkeypatch, worker.Trainer, "frame")
    for row, command, gone in (1, "delete", [1]), (3, "delete", [1, 4]), (0, "undo", [1]), (4, "delete", [1, 5]):
        click_row(table, row)
        shown = table.model().index(row, 1).data(Qt.ItemDataRole.EditRole)
        assert float(shown) == app.xy[app.session.selection[0], 0]
        app.window.commands[command].trigger()
        assert np.array_equal(app.xy, np.delete(before, gone, axis=0))
        assert not len(app.session.selection)
    go.set()
    app.settle()
    assert table.model().blank_row == 118


def test_an_old_chart_hovers_no_point(app, monkeypatch):
    surface = app.panel("charts").sheet.views[0].plot.viewport()
    QTest.mouseMove(surface, surface.rect().center())
    assert app.session.hovered is not None
    go = hold(monkeypatch, worker.Trainer, "frame")
    app.window.commands["delete"].trigger()
    QTest.mouseMove(surface, surface.rect().center() * 1.1)
    go.set()
    assert app.session.hovered is None


def test_the_tables_selection_follows_its_point_when_a_solve_reorders_the_rows(app):
    panel = app.panel("points")
    panel.table.sortByColumn(panel.model.columnCount() - 3, Qt.SortOrder.AscendingOrder)
    click_row(panel.table, 7)
    (point,) = app.session.selection
    app.session.set(sigma=5, C=1000)
    app.settle()
    (index,) = panel.table.selectionModel().selectedRows()
    assert index.row() != 7
    assert index.data() == str(point + 1)


def test_playback_does_not_put_the_recovery_copy_off(app, monkeypatch):
    recovery, starts = app.window.files.recovery, []
    app.click((0, 1.2))
    app.wait(lambda: not recovery._timer.isActive())
    monkeypatch.setattr(recovery, "_schedule", lambda: starts.append(1))
    app.press("Space")
    app.wait(lambda: app.frame.position > 2)
    app.wheel((0, 0), 1)
    assert not starts


OTHER_WINDOW = """
import sys
from pathlib import Path
import numpy as np
from svmviz.io.opening import open_sample
from svmviz.ui.shell import files
from svmviz.ui.shell import launch

files.recovery_folder = lambda: Path(sys.argv[1])
window = launch.open_window(open_sample("xor"))
window.session.delete(np.arange(20))
launch.run_until_closed(window)
"""


def test_work_is_offered_back_after_a_kill_but_not_while_its_window_lives(make_app, tmp_path):
    folder, first = tmp_path / "svmviz" / "recovery", make_app()
    with subprocess.Popen([sys.executable, "-c", OTHER_WINDOW, folder]) as other:
        try:
            first.wait(lambda: list(folder.glob("*.svmviz")))
            first.window.files.offer_recovery()
            assert QApplication.activeModalWidget() is None
        finally:
            other.kill()
    first.click((0, 1.2))
    first.wait(lambda: len(list(folder.glob("*.svmviz"))) == 2)

    second = make_app()
    second.window.files.offer_recovery()
    box = second.dialog(QMessageBox)
    assert "changes to XOR" in box.text()
    press(box, "Restore")
    assert (len(second.xy), second.window.isWindowModified()) == (100, True)
    assert sorted(len(load_experiment(path).points) for path in folder.glob("*.svmviz")) == [100, 121]
