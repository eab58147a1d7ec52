"""A user at the window: everything here goes through real mouse and key events."""

import time
from threading import Event

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QListView

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
NONE, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def work_until_cancelled(checkpoint):
    """Stands in for work that takes long, on a machine of any speed."""
    while True:
        checkpoint()
        time.sleep(0.005)


def hold(monkeypatch, owner, name, error=None):
    """Makes a function wait for the event that this returns."""
    go, function = Event(), getattr(owner, name)

    def held(*arguments, **options):
        assert go.wait(60)
        if error:
            raise error
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, held)
    return go


class Driver:
    def __init__(self, window):
        self.window, self.session = window, window.session

    @property
    def experiment(self):
        return self.session.experiment

    @property
    def xy(self):
        return self.experiment.points.coordinates

    @property
    def frame(self):
        self.settle()
        return self.session.frame

    def wait(self, condition, seconds=120):
        for _ in range(seconds * 200):
            QApplication.processEvents()
            if condition():
                return
            time.sleep(0.005)  # Unlike QTest.qWait, this lets the other threads have Python.
        raise TimeoutError

    def settle(self):
        for _ in range(2):
            self.wait(lambda: self.session.final and self.session.jobs.idle)

    def pixel(self, xy, view=None):
        view = view or self.window.canvas
        x, y = view.viewport.to_pixels(np.array([xy], float))[0]
        return (QPointF(x, y) + view.plot.inside.scenePos()).toPoint()

    def click(self, xy, button=LEFT, modifier=NONE, view=None):
        view = view or self.window.canvas
        QTest.mouseClick(view.plot.viewport(), button, modifier, self.pixel(xy, view))
        self.settle()

    def hover(self, xy):
        QTest.mouseMove(self.window.canvas.plot.viewport(), self.pixel(xy) + QPoint(1, 0))
        QTest.mouseMove(self.window.canvas.plot.viewport(), self.pixel(xy))
        self.settle()

    def drag(self, *path, button=LEFT, view=None, each=lambda: None):
        view = view or self.window.canvas
        surface, (first, *rest) = view.plot.viewport(), [self.pixel(xy, view) for xy in path]
        QTest.mousePress(surface, button, NONE, first)
        for pixel in rest:
            QTest.mouseMove(surface, pixel)
            self.settle()
            each()
        QTest.mouseRelease(surface, button, NONE, rest[-1])
        self.settle()

    def wheel(self, xy, notches):
        at = QPointF(self.pixel(xy))
        phase, still = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
        event = QWheelEvent(at, at, QPoint(), QPoint(0, 120 * notches), still, NONE, phase, False)
        QApplication.sendEvent(self.window.canvas.plot.viewport(), event)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.window.activateWindow()
            self.wait(self.window.isActiveWindow)
            self.window.canvas.setFocus()
            QTest.keySequence(self.window.canvas, QKeySequence(key))
            self.settle()

    def push(self, button):
        QTest.mouseClick(button, LEFT, NONE, QPoint(8, button.height() // 2))
        self.settle()

    def type(self, field, text):
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, box, key):
        while box.currentData() != key:
            assert box.findData(key) >= 0
            QTest.keyClick(box, Qt.Key.Key_Down if box.findData(key) > box.currentIndex() else Qt.Key.Key_Up)
        self.settle()

    def run(self, action):
        """As its menu entry does."""
        (self.window.commands[action] if isinstance(action, str) else action).trigger()
        self.settle()

    def open(self, file):
        self.window.files.open(file)
        self.settle()

    def panel(self, key):
        panel = self.window.workspace.open(key)
        self.settle()
        return panel

    def dialog(self, kind=QDialog):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def on_next(self, kind, act):
        """Answer the next blocking dialog of this kind."""

        def look():
            if isinstance(dialog := QApplication.activeModalWidget(), kind):
                act(dialog)
            else:
                QTimer.singleShot(5, self.window, look)

        QTimer.singleShot(0, self.window, look)

    def will_name(self, path):
        def answer(dialog):
            dialog.findChild(QListView, "listView").clearSelection()  # A suggested name that exists is selected.
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        self.on_next(QFileDialog, answer)
