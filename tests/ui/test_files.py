import errno
import os

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import svmviz
from svmviz.cli.main import main
from svmviz.ui.dialogs.animation import AnimationDialog
from svmviz.ui.dialogs.columns import ColumnsDialog
from svmviz.ui.dialogs.export import ExportDialog
from svmviz.ui.dialogs.worked import WorkedDialog
from tests.ui.driver import LEFT, NONE


@pytest.fixture
def flowers(tmp_path):
    """Three classes that only the third and fourth features tell apart."""
    rng, path = np.random.default_rng(0), tmp_path / "花 <b>.csv"
    lines = ["id,a,b,c,d,kind"]
    for k in range(90):
        values = rng.normal([0, 0, 4 * (k % 3 == 1), 4 * (k % 3 == 2)])
        lines.append(f"{k + 1},{','.join(f'{value:.3f}' for value in values)},{'红黄蓝'[k % 3]}")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def test_a_dropped_file_opens_on_its_best_features(app, flowers):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(flowers)])
    for kind in QDragEnterEvent, QDropEvent:
        event = kind(QPointF(200, 200), Qt.DropAction.CopyAction, dropped, LEFT, NONE)
        QApplication.sendEvent(app.window.canvas.plot.viewport(), event)
    assert app.frame.experiment.plane.names == ("c", "d")
    assert "“id”" in app.window.notice.text.text()
    left, right, bottom, top = app.window.canvas.viewport.view
    assert ((app.xy[:, 2:] > [left, bottom]) & (app.xy[:, 2:] < [right, top])).all()
    app.window.recent.aboutToShow.emit()
    assert flowers.name in app.window.recent.actions()[0].text()


def test_the_dialog_picks_features_and_merges_classes(app, flowers):
    app.will_name(flowers)
    app.press("Ctrl+O")
    app.push(app.window.notice.columns)
    dialog = app.dialog(ColumnsDialog)
    for column in 2, 3:
        dialog.features.setCurrentRow(column)
        QTest.keyClick(dialog.features, Qt.Key.Key_Space)
    app.choose(dialog.classes.cellWidget(2, 1), 0)
    app.push(dialog.main_button)
    assert app.experiment.names == ("a", "d")
    assert sorted(np.bincount(app.experiment.points.codes)) == [30, 60]
    app.run("columns")
    dialog = app.dialog(ColumnsDialog)
    app.push(dialog.none)
    assert not dialog.main_button.isEnabled()
    app.push(dialog.all)
    app.push(dialog.main_button)
    assert app.experiment.names == ("id", "a", "b", "c", "d")


def test_ages_and_salaries_open_standardised(app, tmp_path):
    rng = np.random.default_rng(0)
    age, salary = rng.integers(18, 60, 200), rng.integers(15, 150, 200) * 1000
    rows = [f"{a},{s},{int(a / 10 + s / 4e4 > 6)}" for a, s in zip(age, salary, strict=True)]
    (tmp_path / "ads.csv").write_text("\n".join(["Age,Salary,Purchased", *rows]))
    app.open(tmp_path / "ads.csv")
    assert app.experiment.settings.scale
    assert app.frame.training_score.accuracy > 0.95
    assert len(app.frame.model.support) < 80


def test_an_unreadable_file_leaves_the_points(app, tmp_path):
    before = app.xy
    (tmp_path / "empty.csv").write_text("")
    app.open(tmp_path / "empty.csv")
    assert app.window.refusal.text.text().startswith("Cannot open empty.csv. It is empty")
    assert app.xy is before


def test_pasted_cells_open_as_unsaved_work(app):
    QGuiApplication.clipboard().setText("x\ty\tclass\n3\t3\tyes\n4\t3\tyes\n1\t1\tno\n")
    app.press("Ctrl+V")
    assert app.xy.tolist() == [[3, 3], [4, 3], [1, 1]]
    assert "yes (positive)" in [part.label for part in app.window.canvas.scene.entries]
    assert app.window.isWindowModified()


def test_a_saved_experiment_shows_and_exports_the_same_picture(app, tmp_path):
    app.click((0, 1.2))
    app.wheel((0, 0), 2)
    app.run(app.window.layers["slack"])
    app.press("Right", "Right", "Right")
    app.will_name(tmp_path / "work")
    app.press("Ctrl+S")
    assert not app.window.isWindowModified()
    screen = app.window.canvas.plot.grab().toImage()
    app.run(app.window.samples["sinc"])
    app.open(tmp_path / "work.svmviz")
    assert app.window.canvas.plot.grab().toImage() == screen

    app.press("Ctrl+E")
    dialog = app.dialog(ExportDialog)
    app.choose(dialog.format, "svg")
    app.will_name(tmp_path / "window")
    app.push(dialog.main_button)
    assert main(["train", str(tmp_path / "work.svmviz"), "--figure", str(tmp_path / "terminal.svg")]) == 0
    assert (tmp_path / "window.svg").read_bytes() == (tmp_path / "terminal.svg").read_bytes()


def test_points_model_steps_and_animation_are_saved(app, tmp_path):
    for command, name in ("save_points", "points.mat"), ("save_model", "moons.model"):
        app.will_name(tmp_path / name)
        app.run(command)
    assert np.array_equal(svmviz.load(tmp_path / "points.mat").X, app.xy)
    assert f"total_sv {len(app.frame.model.support)}" in (tmp_path / "moons.model").read_text()
    app.run("steps")
    app.will_name(tmp_path / "steps")
    app.push(app.dialog(WorkedDialog).main_button)
    assert "Step 5" in (tmp_path / "steps.md").read_text(encoding="utf-8")
    app.run("animation")
    dialog = app.dialog(AnimationDialog)
    app.choose(dialog.subject, "sigma")
    app.choose(dialog.kind, "png")
    dialog.frames.setValue(3)
    app.will_name(tmp_path / "sweep")
    app.push(dialog.main_button)
    assert len({path.read_bytes() for path in tmp_path.glob("sweep-00[123].png")}) == 3


def test_the_figure_and_the_code_can_be_copied(app):
    app.press("Ctrl+C")
    assert QGuiApplication.clipboard().image().width() > 1800
    app.run(next(iter(app.window.code.values())))
    assert "SVC(" in QGuiApplication.clipboard().text()


def test_a_failed_save_says_why_and_keeps_the_work_unsaved(app, tmp_path, monkeypatch):
    app.will_name(tmp_path / "work")
    app.press("Ctrl+S")
    before, messages = (tmp_path / "work.svmviz").read_bytes(), []
    app.click((0, 1.2))

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    app.on_next(QMessageBox, lambda box: (messages.append(box.text()), box.accept()))
    app.press("Ctrl+S")
    assert "the disk is full" in messages[0]
    assert app.window.isWindowModified()
    assert (tmp_path / "work.svmviz").read_bytes() == before
