"""One canvas and one pane: nothing floats, covers, clips or shifts."""

import numpy as np
import pytest
from PySide6.QtCore import QByteArray, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QLineEdit, QMainWindow

from svmviz.ui.controls.preferences import preferences
from svmviz.ui.render.scene_view import SceneView
from svmviz.ui.shell.places import PLACES
from tests.ui.driver import LEFT, NONE
from tests.ui.measuring import come_to_rest, faults, in_sight

LAPTOP, DESKTOP, DOUBLED = (1346, 700), (1920, 1020), (960, 510)
"""What is left for a window at 1366 × 768, at 1920 × 1080, and at 1920 × 1080 scaled to 200 %."""


def open_table(app, path, classes):
    """Long and Chinese names, for thirty features and the classes. Without classes it is a regression."""
    random = np.random.default_rng(0)
    codes = np.arange(60) % (classes or 60)
    X = random.normal(size=(60, 30)) + codes[:, None] / (classes or 60)
    names = [f"第{k}个特征的平均测量值 mean radius of the worst cell nucleus {k}" for k in range(30)]
    labels = [f"山鸢尾的第{code}个很长的亚种名称 Iris setosa" if classes else f"{1234.5 * code}" for code in codes]
    rows = [",".join([*map(str, x), label]) for x, label in zip(X, labels, strict=True)]
    path.write_text("\n".join([",".join([*names, "label"]), *rows]), encoding="utf-8")
    app.open(path)
    assert len(app.experiment.classes_trained) == classes


def on_screen(widget):
    return QRect(widget.mapToGlobal(widget.rect().topLeft()), widget.size())


@pytest.mark.parametrize(
    ("size", "theme", "classes"),
    [
        (LAPTOP, "light", None),
        (DESKTOP, "dark", 2),
        (DOUBLED, "light", None),
        (LAPTOP, "dark", 7),
        (LAPTOP, "light", 0),
    ],
)
def test_every_panel_fits_beside_the_canvas(app, tmp_path, size, theme, classes):
    window = app.window
    window.resize(*size)
    app.run(window.themes[theme])
    if classes is not None:
        open_table(app, tmp_path / "一个名字很长的文件.csv", classes)
    for box in app.window.workspace.panel("search").folds, app.window.workspace.panel("evaluation").folds:
        box.setValue(2)
    app.press("Right", "Right")
    found = {}
    for key, place in PLACES.items():
        panel = app.panel(key)
        come_to_rest(app)
        found[key] = faults(window)
        assert window.size().toTuple() == size, key
        if place.tab:
            assert not on_screen(panel).intersects(on_screen(window.canvas))
            assert window.canvas.isVisible()
            assert min(window.canvas.size().toTuple()) >= (400 if size != DOUBLED else 280), key
        window.views.show_other("")
    assert not {fault: key for key, each in found.items() for fault in each}


def test_squares_are_square_and_grow_with_their_text(app):
    sides, fonts = [], []
    for size in LAPTOP, DESKTOP:
        app.window.resize(*size)
        panel = app.panel("evaluation")
        come_to_rest(app)
        stages = [view.plot.inside for view in in_sight(panel, SceneView)]
        assert len(stages) == 2
        assert [stage.width() for stage in stages] == pytest.approx([stage.height() for stage in stages], abs=2)
        sides.append(stages[0].width())
        fonts.append(panel.scores.font().pointSizeF())
    assert sides[1] > 1.4 * sides[0] > 200
    assert fonts[1] > 1.1 * fonts[0]


def test_a_wide_pane_leaves_every_point_in_view_and_gives_its_room_back(app):
    usual = app.window.workspace.pane.width()
    for key in "compare", "points", "race", "answer":
        app.panel(key)
        come_to_rest(app)
        assert (app.window.workspace.pane.width() == usual) != PLACES[key].wide
        left, right, bottom, top = app.window.canvas.viewport.view
        assert ((app.xy > (left, bottom)) & (app.xy < (right, top))).all()


def test_the_tabs_stay_under_the_mouse_and_leave_the_keys_to_playback(app):
    pane = app.window.workspace.pane
    come_to_rest(app)
    before = on_screen(pane.tabs)
    for tab in "Tune", "Step", "Points", "Answer":
        app.push(pane.tabs.buttons[tab])
        come_to_rest(app)
        assert on_screen(pane.tabs) == before, tab
        assert not isinstance(QApplication.focusWidget(), QLineEdit), tab
        if tab == "Points":
            app.window.activateWindow()
            app.push(app.panel("points").add)


def test_a_laptop_shows_a_whole_step_with_a_large_box_and_the_speed(app):
    app.press("Right", "Right", "Right", "Right")
    come_to_rest(app)
    window, step = app.window, app.panel("step")
    assert step.chapters[3].visibleRegion().boundingRect() == step.chapters[3].rect()
    assert step.box.plot.width() > 240
    assert window.transport.speed.isVisible()
    assert min(window.canvas.viewport.width, window.canvas.viewport.height) >= 400


@pytest.mark.parametrize("size", [LAPTOP, (1346, 560), DESKTOP, DOUBLED])
def test_the_box_beside_a_step_is_square(app, size):
    app.window.resize(*size)
    app.press("Right", "Right")
    come_to_rest(app)
    across, down = abs(app.panel("step").box.viewport.scale)
    assert across == pytest.approx(down, rel=0.02)


def test_a_scroll_bar_never_makes_a_step_shorter(app):
    """Or the bar would come and go for ever, at the height where the step just fits."""
    app.press("Right", "Right")
    step, heights = app.panel("step"), []
    for policy in Qt.ScrollBarPolicy.ScrollBarAlwaysOff, Qt.ScrollBarPolicy.ScrollBarAlwaysOn:
        step.parentWidget().parentWidget().setVerticalScrollBarPolicy(policy)
        come_to_rest(app)
        heights.append(step.minimumSizeHint().height())
    assert heights[0] <= heights[1]


def test_an_axis_name_stays_centred_after_a_longer_one(app, tmp_path):
    open_table(app, tmp_path / "long.csv", 3)
    come_to_rest(app)
    app.press("Ctrl+N")
    come_to_rest(app)
    axis = app.window.canvas.plot.getAxis("bottom")
    assert axis.label.x() + axis.label.boundingRect().width() / 2 == pytest.approx(axis.width() / 2, abs=2)


def test_messages_neither_cover_nor_move_the_plot(app):
    window = app.window
    come_to_rest(app)
    before = on_screen(window.canvas.plot), window.canvas.viewport
    window.notice.tell("A long note. " * 50)
    app.session.set(sigma=0.001)
    app.settle()
    app.type(app.panel("model").numbers["C"].field, "-1")
    come_to_rest(app)
    for card in window.notice, window.advice, window.refusal:
        assert card.isVisible()
        assert not on_screen(card).intersects(on_screen(window.canvas))
    assert (on_screen(window.canvas.plot), window.canvas.viewport) == before
    assert not faults(window)


def test_the_plot_stays_put_as_the_legend_changes_under_a_drag(make_app):
    app = make_app("separable")
    app.panel("lagrange")
    app.session.set(C=1000)
    come_to_rest(app)
    canvas, own = app.window.canvas, app.experiment.points.codes == 0
    places, legends = set(), set()

    def look():
        come_to_rest(app)
        places.add(canvas.plot.geometry().getRect())
        legends.add(len(canvas.legend.entries))

    look()
    app.drag(app.xy[own][0], app.xy[own].mean(axis=0), app.xy[~own].mean(axis=0), each=look)
    assert len(legends) > 1
    assert len(places) == 1


def test_the_pane_follows_a_run_unless_the_user_has_turned_it(app):
    pane = app.window.workspace.pane
    app.press("Right")
    assert pane.key == "step"
    app.press("Esc")
    assert pane.key == "answer"
    app.press("Right")
    app.push(pane.tabs.buttons["Points"])
    app.press("Esc", "Right")
    assert pane.key == "points"


def test_a_finished_search_is_still_there_after_a_look_at_another_tab(app):
    found = app.panel("search").found
    app.push(app.window.workspace.pane.tabs.buttons["Answer"])
    app.push(app.window.workspace.pane.tabs.buttons["Tune"])
    assert app.window.workspace.pane.key == "search"
    assert app.window.workspace.panel("search").found is found


def test_the_docks_saved_by_the_first_release_are_ignored(make_app, qtbot):
    qtbot.addWidget(old := QMainWindow())
    dock = QDockWidget("Model", old, objectName="model", floating=True)
    old.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
    old.addToolBar("Tools").setObjectName("tools")
    preferences().setValue("layout", old.saveState())
    dock.hide()
    for geometry in old.saveGeometry(), QByteArray(b"damaged"):
        preferences().setValue("geometry", geometry)
        app = make_app()
        come_to_rest(app)
        assert app.window.tool_bar.isVisible()
        assert not faults(app.window)
        app.window.hide()


@pytest.mark.parametrize("where", ["C", "share", "slider"])
def test_shortcuts_work_whichever_field_has_the_focus(app, where):
    window, c = app.window, app.panel("model").numbers["C"]
    field = {"C": c.field, "share": app.panel("evaluation").share, "slider": c.slider}[where]
    app.press("A")
    app.click((0, 1.2))

    def press(key, modifier=NONE):
        field.setFocus()
        QTest.keyClick(field, key, modifier)
        app.settle()

    press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert len(app.xy) == 120
    press(Qt.Key.Key_E)
    assert window.canvas.tool == "erase"
    press(Qt.Key.Key_Space)
    assert app.experiment.step is not None


def test_a_field_keeps_what_a_number_needs_and_hands_it_in_before_a_shortcut(app):
    field = app.panel("model").numbers["C"].field
    app.press("A")
    QTest.mouseClick(field, LEFT)
    field.selectAll()
    QTest.keyClicks(field, "1e2")
    QTest.keyClick(field, Qt.Key.Key_Left)
    assert (app.window.canvas.tool, app.experiment.step, field.text()) == ("add", None, "1e2")
    QTest.keyClick(field, Qt.Key.Key_Space)
    assert app.experiment.settings.C == 100
    assert app.experiment.step is not None
