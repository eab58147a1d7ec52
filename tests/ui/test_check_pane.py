import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication

import svmviz
from svmviz.core.models.model import solved
from svmviz.core.study.frame import training_of
from svmviz.export.snippets import snippet
from svmviz.io.submission import parse_submission
from tests.core.student_smo import printed, smo
from tests.ui.measuring import faults


@pytest.fixture
def rows(app):
    training = training_of(app.experiment)
    (dual,) = training.duals
    return smo(dual.kernel.matrix(training.X, training.X), dual.sign, training.settings.C, 0, most=5000)[0]


def paste(app, text):
    panel = app.panel("check")
    QGuiApplication.clipboard().setText(text)
    app.push(panel.paste)
    return panel


def test_their_run_opens_at_the_first_wrong_step(app, rows, tmp_path):
    (tmp_path / "mine.csv").write_text(printed(rows))
    panel = app.panel("check")
    app.will_name(tmp_path / "mine.csv")
    app.push(panel.open)
    assert "No fault" in panel.message.text()
    assert app.frame.position == len(rows)

    right, rows[3, 4] = rows[3, 4], 0.4321
    (tmp_path / "mine.csv").write_text(printed(rows))
    app.push(panel.again)
    assert "Step 4" in panel.diagnosis.text()
    assert "your boundary" in [part.label for part in panel.drawing()(app.session.palette).entries]
    assert not faults(app.window)
    app.push(panel.watch)
    step = app.window.workspace.panel("step")
    assert step.isVisible()
    assert (app.frame.position, app.frame.model.alpha[int(rows[3, 2])]) == (4, 0.4321)
    assert all(words in step.words for words in ("first wrong step", "0.4321", f"{right:.6g}"))

    app.press("Left")
    assert "This step is right" in step.words
    app.session.look_at("margin")
    assert app.frame.places.points[:, 0] == pytest.approx(app.frame.model.decision_function(app.xy))
    assert len(app.frame.history) == len(rows)
    app.session.playback.go_to(None)
    app.press("Right", "Right")
    assert app.frame.remark is None


@pytest.mark.parametrize(
    "cells",
    [
        [5, 5, 0.5, 0.5, 1],
        [3, -1, 0.5, 0.5, 1],
        [118, 119, -0.5, 0.5, 1],
        [3, 9, -7, 1e30, 1e40],
        [3, 9, *[np.nan] * 3],
    ],
)
def test_any_wrong_step_can_be_shown(app, rows, cells):
    rows[6, 1:] = cells
    app.push(paste(app, printed(rows[:12])).watch)
    for key in "charts", "alpha_box", "answer", "points", "step":
        app.panel(key)
        assert app.frame.position == 7
    app.press("End")
    assert app.frame.position >= 7


def test_a_final_alpha_is_drawn_against_the_optimum(app):
    model = solved(training_of(app.experiment))
    panel = paste(app, f"{model.alpha}\nb = {model.b}")
    assert "No fault" in panel.message.text()
    assert panel.sheet.isVisible()
    assert "no numbers" in paste(app, "Traceback").message.text()


def test_the_python_lines_work_as_they_are_copied(app, rows, capsys):
    panel, data = app.panel("check"), app.experiment.dataset()
    app.push(panel.copy)
    before, each, after = QGuiApplication.clipboard().text().split("\n\n")
    app.choose(panel.language, "print")
    names = {"X": data.X, "y": data.y, "alpha": np.zeros(len(data))}
    exec(before, names)
    for _, i, j, *values in rows:
        names |= {"i": int(i), "j": int(j), "b": values[2]}
        names["alpha"][[int(i), int(j)]] = values[:2]
        exec(f"{each}\n{panel.code.text()}", names)
    assert "No fault" in paste(app, capsys.readouterr().out).message.text()
    exec(after.replace("recorder.show()", ""), names)
    assert "No fault" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("octave"), reason="Octave is not installed")
def test_the_matlab_line_works_in_octave():
    script = f"i = 1; j = 3; alpha = [1/3; 0; 1e-9]; b = -2\n{snippet('matlab', None)}"
    trace = parse_submission(subprocess.run(["octave", "-qf", "--eval", script], capture_output=True, text=True).stdout)
    assert (trace.pairs.tolist(), trace.alpha.values.tolist()) == ([[1, 3]], [[1 / 3, 1e-9]])


def test_a_recorder_shows_its_run(make_app, monkeypatch):
    from svmviz.ui.shell import launch

    recorder = svmviz.Recorder([[3, 3], [4, 3], [1, 1]], [1, 1, -1], kernel=np.dot)
    recorder.step([0.25, 0, 0.25], -2)
    recorder.step([0.125, 0.125, 0.25], -2)
    app = make_app()

    def open_window(opened):
        app.session.document.open(opened)
        app.run("add")  # As a new window does, which leaves any run.
        return app.window

    monkeypatch.setattr(launch, "open_window", open_window)
    monkeypatch.setattr(launch, "run_until_closed", lambda window: app.settle())
    recorder.show()
    assert app.frame.position == 2
    assert "first wrong step" in app.window.workspace.panel("step").words
    assert "Step 2" in app.panel("check").diagnosis.text()
