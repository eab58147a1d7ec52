"""A layout that depends on its own result would change for ever, and freeze the window."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from tests.ui.measuring import come_to_rest

ENDLESS = 2000


class ResizeCounter(QObject):
    """It hides the window once that seems to have no end, so that the test can go on to fail."""

    def __init__(self, window):
        super().__init__(window)
        self.count = 0
        for widget in window.findChildren(QWidget):
            widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Resize:
            self.count += 1
            if self.count == ENDLESS:
                self.parent().hide()
        return False


def test_the_window_comes_to_rest_at_odd_sizes_after_a_whole_run(app):
    app.choose(app.window.transport.speed, 1000.0)
    app.press("Space")
    app.wait(lambda: not app.session.playback.playing)
    assert (app.window.workspace.pane.key, app.frame.model.status) == ("step", "converged")
    resizes = ResizeCounter(app.window)
    for size in (1347, 671), (1013, 733), (1599, 613):
        app.window.resize(*size)
        come_to_rest(app)
        assert 0 < resizes.count < ENDLESS, size
        resizes.count = 0
        come_to_rest(app)
        assert resizes.count == 0, size
