"""The window while another process is still compiling the solver."""

import numba
import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from svmviz.app.compilers import Compilers
from svmviz.core.compiled import compiled, elsewhere
from svmviz.core.data.samples import generate
from svmviz.core.fast import rounds
from svmviz.core.study.frame import Trainer
from svmviz.core.svm.ranking import winner
from svmviz.io.opening import open_arrays, open_sample
from svmviz.ui.dialogs.export import ExportDialog


@pytest.fixture
def arrive(app, monkeypatch):
    """The pivots have no machine code until this is called."""
    loop = compiled(rounds.pivot.py_func)
    stored = loop._cache.stored
    loop._cache.stored = lambda *arguments: None if elsewhere else stored(*arguments)
    monkeypatch.setattr(rounds, "pivot", loop)
    elsewhere.append(lambda order: True)
    yield elsewhere.clear
    elsewhere.clear()


def test_edits_are_shown_at_once_and_nothing_is_exported_until_the_digits_are_the_usual_ones(app, arrive):
    session, count = app.session, len(app.xy)
    app.settle = lambda: None
    for added, xy in enumerate([(-1, 1.3), (1, -1)], 1):
        app.click(xy)
        app.wait(lambda added=added: len(session.frame.experiment.points) == count + added)
        assert (session.provisional, session.frame.model.status, session.delay) == (True, "converged", "")
    app.run("export")
    assert QApplication.activeModalWidget() is None
    arrive()
    assert app.dialog(ExportDialog).picture.findText("Charts") > 0
    assert not session.provisional
    usual = Trainer().frame(app.experiment).model.solution
    assert np.array_equal(session.frame.model.solution.beta, usual.beta)


@pytest.mark.parametrize("then", ["an edit", "another file"])
def test_a_pin_is_the_final_model_of_the_moment_when_it_was_asked_for(app, arrive, then):
    session = app.session
    session.set(C=5)
    app.wait(lambda: session.provisional)
    asked = app.experiment
    app.window.commands["pin"].trigger()
    session.set(C=0.1) if then == "an edit" else session.document.open(open_sample("xor"))
    arrive()
    app.settle()
    usual = Trainer().frame(asked).model.values(app.xy).tolist()
    assert [pin.predictor.values(app.xy).tolist() for pin in app.experiment.pins] == [usual] * (then == "an edit")
    assert not app.window.refusal.isVisible()


def test_a_large_problem_waits_with_a_reason_and_can_be_left(app, arrive):
    crowd = generate("moons", 600)
    app.session.document.open(open_arrays(crowd.X, crowd.y, {}))
    app.wait(lambda: "Compiling" in app.session.delay)
    app.session.document.open(open_sample("separable"))
    app.wait(lambda: app.session.provisional)


def test_an_order_is_compiled_by_another_process(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    loop, compilers = compiled(winner.py_func), Compilers()
    try:
        assert loop(2**20 - 8) == 7
    finally:
        compilers.stop()
    assert (sum(loop.stats.cache_hits.values()), sum(loop.stats.cache_misses.values())) == (1, 0)
