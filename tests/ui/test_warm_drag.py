"""A drag is followed by warm starts, which must leave no trace in what stays on screen or is saved."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from svmviz import fit
from svmviz.core.data.samples import generate
from svmviz.core.study.experiment import Experiment
from svmviz.core.svm.settings import Settings
from svmviz.io.model_file import save_model
from svmviz.io.opening import Opened
from tests.ui.driver import LEFT, NONE


def test_a_drag_ends_on_the_model_of_a_fresh_fit(app, tmp_path):
    app.session.document.open(Opened(Experiment.of(generate("moons", 1500, 0.3), Settings().but(sigma=0.15))))
    model, surface, warm = app.frame.model, app.window.canvas.plot.viewport(), []
    app.session.pictured.connect(lambda: warm.append(app.session.provisional))
    start = app.pixel(app.xy[model.support[0]])
    QTest.mousePress(surface, LEFT, NONE, start)
    for distance in 10, 20, 30:
        QTest.mouseMove(surface, start + QPoint(distance, 0))
        app.wait(lambda: app.session.current)
    QTest.mouseRelease(surface, LEFT, NONE, start + QPoint(30, 0))
    app.will_name(tmp_path / "window.model")
    app.run("save_model")

    data = app.experiment.dataset()
    fresh = fit(data.X, data.y, sigma=0.15)
    save_model(fresh, tmp_path / "fresh.model", data.feature_names)
    assert any(warm)
    assert np.array_equal(app.frame.model.coef, fresh.coef)
    assert (tmp_path / "window.model").read_bytes() == (tmp_path / "fresh.model").read_bytes()
