"""What the window shows of the settings, and the buttons that mend them."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmviz.scene.parts import Lines
from svmviz.scene.summary import caption


def paths(app, label):
    app.settle()
    return [
        path
        for part in app.session.picture.below
        if isinstance(part, Lines) and part.label == label
        for path in part.paths
    ]


def test_boxes_and_titles_show_a_setting_in_full(app):
    rows = app.panel("model").numbers
    app.type(rows["C"].field, "32768")
    app.type(rows["gamma"].field, "0.3")
    assert rows["C"].field.text() == "32768"
    assert caption(app.frame).endswith("γ = 0.3, C = 32768")
    field, sigma, settings = rows["sigma"].field, rows["sigma"].field.text(), app.experiment.settings
    assert field.fontMetrics().horizontalAdvance(sigma) < field.width() - 8
    assert sigma == "≈ 1.291"
    field.selectAll()
    field.insert(sigma)
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert app.experiment.settings == settings
    app.type(field, "2^-1")
    assert rows["gamma"].field.text() == "2"


def test_no_margins_where_w_is_zero_and_a_button_that_helps(app, tmp_path):
    (tmp_path / "a.csv").write_text("x,y,class\n.4,.5,1\n.7,.2,-1\n0,.35,-1\n.3,.4,-1\n.15,.8,-1\n")
    app.open(tmp_path / "a.csv")
    app.choose(app.panel("model").choices["kernel"], "linear")
    assert paths(app, "margins") == paths(app, "boundary") == []
    assert "w is 0" in app.window.advice.text.text()
    for _ in range(4):  # The Gaussian kernel, and then a larger C.
        if app.window.advice.remedy.isVisible():
            app.push(app.window.advice.remedy)
    assert app.frame.training_score.accuracy == 1


def test_the_boundary_is_where_the_probabilities_are_even(make_app):
    app = make_app("clouds")
    app.session.set(probability=True, class_weight={1: 9})
    (boundary,) = paths(app, "boundary")
    assert abs(app.frame.model.threshold) > 0.3
    assert np.abs(app.frame.model.predict_proba(boundary) - 0.5).max() < 1e-3
