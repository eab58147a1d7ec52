"""The Kernel pane, with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy.spatial.distance import cdist

from svmviz.core.data.samples import generate
from svmviz.core.study.kernel_matrix import MOST_SHOWN
from svmviz.io.opening import open_arrays
from svmviz.scene.parts import Lines, Texts


def settled(app):
    panel = app.panel("kernel")
    app.wait(lambda: app.session.current and panel.up_to_date and app.session.jobs.idle)
    app.settle()
    return panel


def typed(app, formula):
    app.type(settled(app).formula.field, formula)
    return settled(app)


def opened(app, X, y, **settings):
    app.session.document.open(open_arrays(X, y, settings))
    return settled(app)


def words_on_canvas(app):
    app.window.canvas.redraw()
    return " ".join(text for part in app.window.canvas.scene.parts if isinstance(part, Texts) for text in part.texts)


def test_a_formula_is_typed_trained_and_undone(app):
    app.choose(app.panel("model").choices["kernel"], "sigmoid")
    QTest.keyClick(app.panel("model").choices["kernel"], "Y")
    assert app.window.workspace.panel("kernel").formula.field.selectedText() == "tanh(gamma*dot + coef0)"
    panel = typed(app, "(dot + 1)^2")
    assert (app.frame.model.settings.kernel, panel.heading.text()) == ("(dot + 1)^2", "A valid kernel")
    assert app.panel("model").choices["kernel"].currentData() == "formula"
    points = app.xy[panel.matrix.rows]
    assert panel.matrix.values == pytest.approx((points @ points.T + 1) ** 2)
    assert (np.diff(app.experiment.points.codes[panel.matrix.rows]) >= 0).all()
    app.run("undo")
    assert panel.formula.field.text() == "tanh(gamma*dot + coef0)"


def test_a_fault_is_shown_at_its_place_and_changes_nothing(app):
    panel = typed(app, "1/(1 + gama*dist) <b>")
    assert (panel.formula.field.selectedText(), app.experiment.settings.kernel) == ("gama", "rbf")
    assert "nearest is gamma" in panel.formula.note.text()
    assert (panel.heading.text(), panel.formula.field.property("refused")) == ("", True)
    assert "&lt;b&gt;" in panel.formula.note.text()
    typed(app, "x1*z2")
    assert "must be symmetric" in app.window.advice.text.text()
    assert (app.frame.model, panel.heading.text()) == (None, "")


def test_the_last_kernels_verdict_is_not_left_under_a_new_formula(app):
    panel = settled(app)
    assert panel.heading.text() == "A valid kernel"
    panel.formula.field.selectAll()
    QTest.keyClicks(panel.formula.field, "dist")
    QTest.keyClick(panel.formula.field, Qt.Key.Key_Return)
    assert panel.heading.text() == ""
    assert settled(app).heading.text() == "Not a valid kernel"


def test_an_invalid_kernel_shows_its_eigenvalue_and_its_pair(app):
    panel, distances = typed(app, "dist"), cdist(app.xy, app.xy)
    assert panel.spectrum.eigenvalues[-1] == pytest.approx(np.linalg.eigvalsh(distances)[0])
    assert panel.heading.text() == "Not a valid kernel"
    app.push(panel.show_pair)
    assert distances[*app.session.selection] == distances.max()
    assert f"η = −{2 * distances.max():.3g}" in panel.readout.text()


def test_the_canvas_and_the_matrix_follow_each_other(app):
    panel = settled(app)
    app.hover(app.xy[5])
    assert "K(x, ·) for point 6" in words_on_canvas(app)
    ring = next(part for part in app.window.canvas.scene.parts if isinstance(part, Lines) and not part.label)
    assert np.hypot(*(np.vstack(ring.paths) - app.xy[5]).T) == pytest.approx(app.frame.model.settings.sigma, rel=0.01)
    app.click((90.5, -20.5), view=panel.sheet.views[0])
    i, j = app.session.reach
    assert abs(panel.matrix.cell_of(i) - 20) + abs(panel.matrix.cell_of(j) - 90) <= 2
    assert app.session.selection.tolist() == sorted([i, j])
    assert panel.readout.text().startswith(f"Points {i + 1} and {j + 1}")
    app.panel("points")
    assert "K(x, ·)" not in words_on_canvas(app)


def test_a_sample_is_stated_takes_in_the_steps_pair_and_proves_nothing(app):
    data = generate("moons", 2100, 0.2, 0)
    panel = opened(app, data.X + 9, data.y, kernel="min(x1, z1)")
    assert f"{MOST_SHOWN} of the 2,100 points" in panel.sheet.views[0].scene.title
    assert (panel.heading.text(), app.frame.model.convex) == ("No negative eigenvalue found", False)
    assert "proves nothing" in panel.evidence.text()
    app.press("Home", "Right", "Right")
    pair = app.frame.working.points
    assert settled(app).readout.text().startswith(f"Points {pair[0] + 1} and {pair[1] + 1}")


def test_a_drag_waits_for_no_eigenvalues(app):
    panel, seen = settled(app), []
    panel._lull.setInterval(10**6)
    before = panel.spectrum
    app.drag(app.xy[0], (0, 0), (0.5, 0.5), each=lambda: seen.append(panel.spectrum))
    assert seen == [before, before]


@pytest.mark.parametrize("kind", ["function", "precomputed", "undefined in places", "regression"])
def test_every_view_and_pane_takes_every_kind(app, kind):
    X = np.random.default_rng(0).uniform(0.05, 2, (30, 2))
    y = np.digitize(X[:, 0], [0.7, 1.4] if kind == "precomputed" else [1])
    points, labels, kernel = {
        "function": (X, y, lambda A, B: np.exp(-cdist(A, B))),
        "precomputed": (X @ X.T, y, "precomputed"),
        "undefined in places": (X, y, "sqrt(x1*z1) + sqrt(x2*z2)"),
        "regression": (X[:, :1], X[:, 1], "sqrt(x1*z1)"),
    }[kind]
    assert opened(app, points, labels, kernel=kernel).spectrum is not None
    for view in "margin", "slice":
        app.session.look_at(view)
        app.settle()
        app.hover(app.window.canvas.places[np.isfinite(app.window.canvas.places[:, 0])][0])
        assert "K(x, ·)" in words_on_canvas(app)
    app.press("Home", "Right")
    for key in "answer", "step", "race", "evaluation", "points", "space", "kernel":
        app.panel(key)
        assert app.frame.position == 1
