"""Nothing of the last experiment stays in sight while the next one is being solved."""

from PySide6.QtWidgets import QLabel

from svmviz.core.study.frame import Trainer
from tests.ui.driver import hold
from tests.ui.measuring import in_sight


def open_unsolved(app, monkeypatch, sample):
    """Returns the event that lets the solver go on."""
    go = hold(monkeypatch, Trainer, "frame")
    app.window.samples[sample].trigger()
    app.wait(lambda: app.session.delay)
    return go


def test_no_panel_shows_the_last_experiments_results(app, monkeypatch):
    workspace = app.window.workspace
    race, space, answer = map(app.panel, ("race", "space", "answer"))
    before = answer.summary.toPlainText()
    go = open_unsolved(app, monkeypatch, "separable")
    try:
        assert [each.text() for each in in_sight(workspace.pane, QLabel)] == ["Training the model…"]
        for key in "step", "alpha_box", "charts", "race", "evaluation", "search", "compare", "check":
            assert not workspace.open(key).isVisible(), key
        assert (race.runs, workspace.open("space").sheet.views[0].isVisible()) == ([], False)
        assert workspace.open("points").isVisible()
        assert workspace.panel("points").model.blank_row == len(app.xy)
        workspace.open("answer")
    finally:
        go.set()
    app.settle()
    assert answer.isVisible()
    assert answer.summary.toPlainText() != before
    assert space.sheet.views[0].isVisible()


def test_a_lecture_drops_the_last_slides_figures(app, monkeypatch):
    app.press("F5")
    lectern = app.window.workspace.lectern
    assert "support vectors" in lectern.lines[1].text()
    go = open_unsolved(app, monkeypatch, "xor")
    shown = [line.text() for line in lectern.lines if line.isVisible()], lectern.name.text()
    go.set()
    assert shown == ([], app.experiment.name)
