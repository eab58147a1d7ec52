"""What a newcomer meets: explanations on hover, help, and no errors that were not asked for."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QUrl
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from svmviz.ui.render.legend import Legend
from svmviz.ui.shell.places import HELP, PLACES
from tests.ui.measuring import come_to_rest, in_sight


def tip_at(widget, box):
    place = box.center()
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place)))
    text = re.sub("<b>.*?</b>|<.*?>", "", QToolTip.text())
    QToolTip.hideText()
    return text


def legend_tips(holder):
    return {
        part.label: tip_at(legend, legend.box_of(part.label).toRect())
        for legend in in_sight(holder, Legend)
        for part in legend.entries
    }


def status_tips(app):
    figures = app.window.status.text
    return {key: tip_at(figures, box) for key, box in figures.boxes().items()}


def test_the_tips_speak_of_the_users_own_points(app):
    come_to_rest(app)
    model, y = app.frame.model, app.experiment.dataset().y
    bound, short = np.flatnonzero(model.alpha == 1) + 1, 1 - y * model.decision_function(app.xy)
    tip = legend_tips(app.window)["support vector at its limit"]
    assert f"You have {len(bound)}, such as points {bound[0]} and {bound[1]}" in tip
    assert f"Point {short.argmax() + 1} is furthest short, by {short.max():.3g}" in tip
    assert f"{(model.predict(app.xy) == y).sum()} of 120 points" in status_tips(app)["training"]
    tip = app.panel("model").numbers["sigma"].field.toolTip()
    assert "1/(2 × 0.7²) = 1.02" in tip
    assert np.exp(-(float(re.search(r"distance of ([\d.]+)", tip)[1]) ** 2) / (2 * 0.7**2)) == pytest.approx(0.5, 0.01)


@pytest.mark.parametrize(
    ("sample", "svm"), [("moons", "c-svc"), ("xor", "nu-svc"), ("ring", "one-class"), ("sinc", "nu-svr")]
)
def test_every_legend_entry_and_figure_explains_itself(make_app, sample, svm):
    app = make_app(sample)
    app.session.set(svm=svm, probability=True)
    app.type(app.panel("evaluation").share, "20")
    app.press("K")
    app.session.document.look(layers=app.experiment.layers | {"slack", "violators", "ghost"})
    come_to_rest(app)
    tips = legend_tips(app.window) | status_tips(app)
    app.press("Right", "Right", "Right")
    app.panel("charts")
    for key in [key for key, place in PLACES.items() if place.tab != HELP] if sample == "moons" else ["step"]:
        app.panel(key)
        come_to_rest(app)
        tips |= legend_tips(app.window) | status_tips(app)
    assert len(tips) > 10
    assert not [name for name, tip in tips.items() if len(tip) < 20]


@pytest.mark.parametrize("points", ["", "0,0,1", "0,0,1\n1,1,-1", "0,0,1\n0,1,1\n2,2,-1\n3,2,-1"])
def test_no_panel_shows_an_error_for_a_few_points(app, points):
    app.run("new")
    for x, y, label in (map(int, line.split(",")) for line in points.split()):
        app.press("2" if label > 0 else "1")
        app.click((x / 4, y / 4))
    for key in PLACES:
        app.panel(key)
        assert not [each.text() for each in in_sight(app.window, QLabel) if each.property("role") == "error"], key
        assert not app.window.refusal.isVisible()
    if len(app.xy) == 4:
        assert app.panel("evaluation").folds.value() == 4
        assert "accuracy" in app.panel("evaluation").validation.text()


def test_help_has_the_manual_with_its_links_and_the_glossary(app):
    app.run("manual")
    reader = app.window.workspace.panel("manual")
    assert reader.isVisible()
    assert "Reading the canvas" in reader.text.toPlainText()
    reader.text.anchorClicked.emit(QUrl("maths.md#rules"))
    assert reader.text.cursorForPosition(reader.text.rect().topLeft()).block().text() == "Rules"
    app.push(reader.back)
    assert reader.text.toPlainText().startswith("Manual")
    app.run("glossary")
    assert "Support vector" in app.window.workspace.panel("glossary").text.toPlainText()


def test_the_polynomial_kernel_starts_as_in_the_textbook(app, tmp_path):
    panel, sigma = app.panel("model"), app.experiment.settings.sigma
    app.choose(panel.choices["kernel"], "poly")
    shown = sorted((row.y(), name) for name, row in panel.numbers.items() if row.isVisible())
    assert [name for _, name in shown] == ["degree", "gamma", "coef0", "C"]
    settings = app.frame.model.settings
    assert (settings.gamma, settings.coef0) == (1, 1)
    app.choose(panel.choices["kernel"], "rbf")
    assert app.experiment.settings.sigma == sigma

    (tmp_path / "large.csv").write_text("x,y,class\n100,200,1\n150,260,1\n300,100,-1\n350,120,-1\n")
    app.open(tmp_path / "large.csv")
    app.choose(panel.choices["kernel"], "poly")
    assert app.frame.model.settings.gamma == 1e-5
