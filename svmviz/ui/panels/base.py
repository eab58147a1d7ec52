"""What all panels share: they follow the session while they can be seen, and cost nothing while they cannot."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from svmviz.app.session import Session
from svmviz.core.study.frame import Frame
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.widgets import button

Drawing = Callable[[Palette], Sheet]
"""It holds only frozen values, so that it can be called on any thread."""


class Panel(QWidget):
    export_requested = Signal()
    place_requested = Signal(str)
    """Asks for another panel to be brought into sight, by its key."""
    rest_ms = 0
    """While `hurried`, the least time between two of this panel's frames. It leaves the canvas more."""
    wordy = False
    """Nobody can read at sixty frames a second, so a panel of words is hurried during a drag too."""
    needs_picture = True
    """Whether the pane hides it until a new experiment's first picture, as it would still show the last one's."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.active = False
        self._rest, self._behind = QTimer(self, singleShot=True, interval=self.rest_ms), False
        self._rest.timeout.connect(self.catch_up)
        session.pictured.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # A search goes on while the window is minimised.
            self.set_active(False)

    def set_active(self, active: bool) -> None:
        self.active = active
        self.refresh()

    @property
    def hurried(self) -> bool:
        """Whether frames are coming too fast for this panel to show them all."""
        return self.session.playback.playing or (self.wordy and QApplication.mouseButtons() != Qt.MouseButton.NoButton)

    def refresh(self) -> None:
        self._behind = self.hurried and self._rest.isActive()
        if self.active and self.session.frame is not None and not self._behind:
            self.show_frame(self.session.frame)
            if self.rest_ms:
                self._rest.start()

    def catch_up(self) -> None:
        """Show the frame that came during a rest, if one did."""
        if self._behind:
            self.refresh()

    def show_frame(self, frame: Frame) -> None:
        raise NotImplementedError

    def set_up(self, **options: Any) -> None:
        """Put the controls where a lesson wants them."""

    def drawing(self) -> Drawing | None:
        """What Export would draw, if this panel has a picture."""
        return self.usual_drawing(self.session.frame) if self.session.frame else None

    @staticmethod
    def usual_drawing(frame: Frame) -> Drawing | None:
        """The same for a panel that was never opened, so that Export need not make it."""
        return None

    @property
    def up_to_date(self) -> bool:
        """Whether `drawing` is of the experiment as it is now."""
        return True

    def export_button(self) -> QPushButton:
        return button("Export…", "Save this picture as a figure.", self.export_requested.emit)

    @property
    def hovered(self) -> list[int]:
        return self.session.hovered_rows.tolist() if self.session.numbers_hold else []
