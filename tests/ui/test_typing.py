"""Entering an exercise: the table, the grid, and points that coincide."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmviz.io.opening import open_arrays
from svmviz.ui.panels.points_model import X


@pytest.fixture
def blank(app):
    app.run("new")
    app.window.activateWindow()
    app.wait(app.window.isActiveWindow)
    app.push(app.panel("points").add)
    return app


def keys(app, text, *, waits=True):
    """Each key goes wherever the focus is by then."""
    for letter in text:
        QTest.keyClick(QApplication.focusWidget(), {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter))
        if waits:
            app.settle()


def in_view(app):
    left, right, bottom, top = app.window.canvas.viewport.view
    return bool(((app.xy > [left, bottom]) & (app.xy < [right, top])).all())


def test_each_value_shows_at_once_and_the_view_follows(blank):
    cells = blank.panel("points").model
    keys(blank, "3\t", waits=False)
    assert (cells.index(0, X).data(), blank.xy.tolist()) == ("3", [[3, 0]])
    keys(blank, "30\t", waits=False)
    assert (cells.index(0, X + 1).data(), in_view(blank)) == ("30", True)
    assert QApplication.focusWidget().text() == "+1"


@pytest.mark.parametrize("waits", [False, True])
def test_tab_goes_on_to_the_class_and_the_next_point(blank, waits):
    keys(blank, "3\t3\t\t4\t3\t+\t1\t1\t-1\t\t", waits=waits)
    assert (blank.xy.tolist(), blank.experiment.dataset().y.tolist()) == ([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert (in_view(blank), len(blank.frame.model.alpha)) == (True, 3)
    assert blank.panel("points").model.index(2, X + 3).data() != "–"


def test_a_slip_keeps_its_cell_open_and_a_mended_one_gives_the_view_back(blank):
    keys(blank, "1\tx\t")
    assert "must be a number" in blank.window.refusal.text.text()
    keys(blank, "500\t")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Backtab)
    keys(blank, "5\n")
    assert blank.xy.tolist() == [[1, 5]]
    assert blank.window.canvas.viewport.view[3] < 20


def test_rows_keep_their_places_while_a_sorted_table_is_typed_in(app):
    panel = app.panel("points")
    app.window.activateWindow()
    app.wait(app.window.isActiveWindow)
    panel.table.sortByColumn(X, Qt.SortOrder.AscendingOrder)
    point = panel.model.order[0]
    panel.table.type_in(panel.model.index(0, X))
    keys(app, "9\t8\t")
    assert app.xy[point].tolist() == [9, 8]


def test_points_snap_to_the_grid(app):
    app.run("new")
    app.press("G")
    app.click((0.93, -0.56))
    app.click((-1.1, 0.07))
    app.drag((-1, 0), (-0.4, 1.42))
    assert app.xy.tolist() == [[1, -0.5], [-0.5, 1.5]]
    app.press("G")
    app.click((0.2, 0.2))
    assert app.xy[2] == pytest.approx([0.2, 0.2], abs=0.02)


def test_two_clicks_pick_points_that_coincide(blank):
    keys(blank, "1\t1\t+\t1\t1\t-\t0\t0\t-\n")
    blank.press("P")
    blank.click((1, 1))
    blank.click((1, 1))
    assert sorted(blank.frame.working.points) == [0, 1]


def test_a_wide_table_shows_the_numbers_and_the_results_first(app):
    rng = np.random.default_rng(0)
    app.session.document.open(open_arrays(rng.normal(size=(40, 1000)), np.resize([1, -1], 40), {}))
    table = app.panel("points").table
    first = [table.horizontalHeader().logicalIndex(place) for place in range(5)]
    assert [table.model().headerData(k, Qt.Orientation.Horizontal) for k in first] == [
        "class",
        "α",
        "y f(x)",
        "slack",
        "KKT",
    ]
    assert table.verticalHeader().isVisible()
    app.run(app.window.samples["moons"])
    assert (table.horizontalScrollBar().isVisible(), table.verticalHeader().isVisible()) == (False, False)
    assert [table.horizontalHeader().logicalIndex(place) for place in range(8)] == list(range(8))
