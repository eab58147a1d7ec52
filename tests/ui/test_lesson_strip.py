"""Every task of every lesson, done with the mouse and the keys, and a lecturer's own lesson."""

import re
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QMessageBox

from svmviz.io.lessons import PANES, lessons
from svmviz.ui.shell.places import PLACES
from tests.ui.driver import LEFT, NONE

OWN = """
title = "<b>Week 3</b> & 支持向量"
[experiment]
points = [[3, 3, "yes"], [4, 3, "yes"], [1, 1, "no"]]
settings = { kernel = "linear" }
[[task]]
text = "<img src='x.png'> costs $5 or $10. Set **C** to 0.1."
done = { C = 0.1 }
[[task]]
text = "Only read this."
pane = "points"
"""


def typed(app, **settings):
    for name, value in settings.items():
        app.type(app.panel("model").numbers[name].field, str(value))


def chosen(app, **settings):
    for name, value in settings.items():
        app.choose(app.panel("model").choices[name], value)


def push(app, text):
    (button,) = (each for each in app.window.findChildren(QAbstractButton) if each.isVisible() and each.text() == text)
    app.push(button)


def move_handles(app, *places):
    for k, place in enumerate(places):
        app.drag(app.experiment.line.handles[k], place)


def widen(app, width):
    line = app.experiment.line
    along = line.handles[1] - line.handles[0]
    across, middle = np.array([-along[1], along[0]]) / np.hypot(*along), line.handles.mean(axis=0) + along / 4
    app.drag(middle + across * line.width / 2, middle + across * width / 2)


def settle_line(app):
    push(app, "Settle")
    app.wait(lambda: not app.window.canvas.comparing.settling)


def click_picture(app, number):
    view = app.window.workspace.panel("compare").sheet.views[number]
    app.click(np.reshape(view.viewport.view, (2, 2)).mean(axis=1), view=view)


def lagrange(app):
    return app.window.workspace.panel("lagrange")


def drag_wall(app, *path):
    app.drag(*path, view=lagrange(app).sheet.views[0])


def to_the_end(app):
    app.press("End")
    app.wait(lambda: app.session.frame.run_status != "running")


def play_through(app):
    app.session.playback.speed = 1000
    app.press("Space")
    app.wait(lambda: not app.session.playback.playing)


def hard_margin(app):
    app.push(app.panel("model").hard)


def simplest_cell(app):
    app.click((0, 0), view=app.window.workspace.panel("search").sheet.views[0])


def type_kernel(formula, app):
    app.type(app.panel("kernel").formula.field, formula)
    app.wait(lambda: app.panel("kernel").up_to_date)


def change_seed(app):
    app.push(app.panel("model").advanced)
    typed(app, seed=1)


DOINGS = {
    "your-line": [
        lambda app: move_handles(app, (0.2, 3.9), (4.1, -0.1)),
        lambda app: widen(app, 2.1),
        lambda app: widen(app, 2.6),
        settle_line,
    ],
    "support-vectors": [
        lambda app: app.drag((8, 3), (7, 4.5)),
        lambda app: push(app, "Pin"),
        lambda app: app.drag(app.xy[3], (1.5, 3.5)),
    ],
    "outlier": [
        lambda app: push(app, "Pin"),
        lambda app: (hard_margin(app), typed(app, C=1)),
        lambda app: typed(app, C=0.01),
        lambda app: (hard_margin(app), app.drag(app.xy[78], (-1.4, -0.9))),
    ],
    "kernel-trick": [
        lambda app: QTest.keyClick(app.window.workspace.panel("space").lift, Qt.Key.Key_End),
        lambda app: (chosen(app, kernel="poly"), typed(app, degree=2, coef0=0)),
        lambda app: chosen(app, kernel="rbf"),
    ],
    "sigma": [
        lambda app: click_picture(app, 0),
        lambda app: click_picture(app, 2),
        lambda app: click_picture(app, 4),
        lambda app: typed(app, C=10_000),
    ],
    "margin-view": [lambda app: push(app, "Margin"), lambda app: typed(app, C=100), play_through],
    "ten-features": [
        lambda app: push(app, "Margin"),
        lambda app: typed(app, sigma=0.5),
        lambda app: (push(app, "Slice"), push(app, "Train on the two shown")),
    ],
    "validation": [lambda app: push(app, "Pin"), lambda app: push(app, "Use the best"), simplest_cell],
    "regression": [
        lambda app: typed(app, epsilon=0.3),
        lambda app: typed(app, epsilon=2),
        lambda app: (typed(app, epsilon=0.1), app.wait(lambda: app.panel("compare").up_to_date), click_picture(app, 1)),
    ],
    "lagrange": [
        lambda app: app.choose(lagrange(app).kind, "none"),
        lambda app: app.choose(lagrange(app).kind, "equality"),
        lambda app: drag_wall(app, (0, 1), (0, -3)),
    ],
    "kkt": [
        lambda app: drag_wall(app, (0.8, -2), (2.5, 0)),
        lambda app: drag_wall(app, (0, 1), (0, -3)),
        lambda app: app.drag((4, 3), (2.9, 2)),
    ],
    "dual": [lambda app: typed(app, C=0.1), lambda app: app.drag((3, 3), (2.3, 2.3)), to_the_end],
    "one-step": [
        lambda app: app.press("Right"),
        lambda app: app.press("Right"),
        lambda app: (typed(app, C=0.2), app.press("Right", "Right")),
    ],
    "pairs": [to_the_end, lambda app: (chosen(app, rule="second-order"), to_the_end(app)), change_seed],
    "valid-kernels": [
        *(partial(type_kernel, text) for text in ("(dot+1)^2", "rbf+linear", "dist", "tanh(dot+1)", "tanh(dot)")),
        lambda app: (app.drag((1, 1), (0.5, 0.5)), app.wait(lambda: app.panel("kernel").up_to_date)),
    ],
}


def names_of_controls(app):
    """So that a task cannot go on naming a control that has been renamed."""
    labels = [each.text() for each in app.window.findChildren(QLabel) if each.textFormat() == Qt.TextFormat.PlainText]
    choices = [box.itemText(k) for box in app.window.findChildren(QComboBox) for k in range(box.count())]
    return [*labels, *choices, *(each.text() for each in app.window.findChildren(QAbstractButton))]


def shown_text(label):
    document = QTextDocument()
    document.setHtml(label.text())
    return document.toPlainText()


@pytest.mark.parametrize("number", range(len(lessons())), ids=[each.path.stem for each in lessons()])
def test_each_task_is_ticked_when_it_is_done_and_not_before(app, number):
    strip, lesson = app.window.workspace.lesson, lessons()[number]
    app.run(app.window.lessons[number])
    for place, (task, do) in enumerate(zip(lesson.tasks, DOINGS[lesson.path.stem[3:]], strict=True)):
        assert (strip.place, strip.done, strip.result.isVisible()) == (place, set(range(place)), False)
        assert app.window.workspace.panel(task.pane).isVisible()
        for name in re.findall(r"\*\*([A-Z].*?)\*\*", task.text):
            assert name in ("End", "Right", "Play") or any(name in text for text in names_of_controls(app)), name
        height = strip.height()
        do(app)
        app.settle()
        assert (place in strip.done, strip.result.isVisible(), strip.height()) == (True, True, height), task.text
        assert not app.window.isWindowModified()
        app.push(strip.next)
    assert strip.lesson is [*lessons(), None][number + 1]


def test_a_lesson_can_name_only_panes_that_exist():
    assert set(PANES) <= set(PLACES)


def test_why_unfolds_and_leaves_the_canvas_room(app):
    strip = app.window.workspace.lesson
    app.run(app.window.lessons[11])
    app.push(strip.why)
    assert "Lagrangian" in strip.reason.toPlainText()
    assert "Σαyx = (0.5, 0.5)" in " ".join(strip.numbers.toPlainText().split())
    assert app.window.canvas.height() >= 400


def test_moving_on_asks_only_about_work_of_the_users_own(make_app):
    app, asked = make_app(asks=True), []
    strip = app.window.workspace.lesson
    app.run(app.window.lessons[1])
    app.drag((8, 3), (7, 4), (7, 5))
    app.push(strip.previous)
    assert strip.lesson is lessons()[0]
    app.click((7, 0))
    app.on_next(QMessageBox, lambda box: (asked.append(box.text()), box.reject()))
    app.run(app.window.lessons[3])
    assert (len(asked), strip.lesson, len(app.xy)) == (1, lessons()[0], 11)


@pytest.mark.parametrize("key", ["K", "L"])
def test_a_pin_or_a_line_that_no_task_asked_for_is_work(app, key):
    app.run(app.window.lessons[1])
    app.press(key)
    assert app.window.isWindowModified()


def test_settings_alone_are_no_work_on_a_sample(app):
    typed(app, C=7)
    assert not app.window.isWindowModified()
    app.click((0, 1.2))
    assert app.window.isWindowModified()


def test_the_answers_own_tips_wait_until_a_lesson_is_left(app):
    def tips():
        return [
            each for each in app.panel("answer").findChildren(QLabel) if each.isVisible() and "Lessons" in each.text()
        ]

    app.run(app.window.lessons[2])
    assert not tips()
    app.push(app.window.workspace.lesson.leave)
    assert tips()


def test_opening_something_else_ends_the_lesson(app):
    app.run(app.window.lessons[0])
    app.run(app.window.samples["xor"])
    assert not app.window.workspace.lesson.isVisible()


def test_a_lecturers_lesson_opens_when_dropped_and_its_text_stays_text(app, tmp_path):
    (path := tmp_path / "第3周.TOML").write_text(OWN, encoding="utf-8-sig")
    strip, data = app.window.workspace.lesson, QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NONE))
    app.settle()
    assert (strip.title.text(), strip.title.textFormat()) == ("<b>Week 3</b> & 支持向量", Qt.TextFormat.PlainText)
    assert shown_text(strip.text) == "<img src='x.png'> costs $5 or $10. Set C to 0.1."
    typed(app, C=0.1)
    assert strip.done == {0}
    app.push(strip.next)
    assert (app.window.workspace.panel("points").isVisible(), strip.next.text()) == (True, "Finish")
    app.push(strip.next)
    assert (strip.isVisible(), len(app.xy)) == (False, 3)


def test_a_bad_lesson_is_refused_and_nothing_is_lost(app, tmp_path):
    (path := tmp_path / "week.toml").write_text(OWN.replace("done = { C", "done = { cost"), encoding="utf-8")
    before = app.experiment
    app.open(path)
    assert app.window.refusal.text.text().startswith("Cannot open week.toml. There is a fault in task 1.")
    assert app.experiment.points is before.points
