"""The bar under the canvas: the state, the playback buttons, the scrubber and the speed."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from svmviz.app.playback import SPEEDS
from svmviz.app.session import Session
from svmviz.ui.controls.layouts import row
from svmviz.ui.controls.sizes import digits_wide, zoom_of
from svmviz.ui.controls.text import label, set_role
from svmviz.ui.controls.theme import icon
from svmviz.ui.controls.widgets import action_button, choose, combo, control, slider


class Transport(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._playback, self._play = session, session.playback, actions["play"]
        self._playing: tuple[bool, str] | None = None
        tip = "Live shows the trained model as you edit. Stepping shows a recorded SMO run. Click to change over."
        self.state = control(QToolButton(), "State", tip)
        self.state.clicked.connect(lambda: self._playback.go_to(0 if self._playback.position is None else None))
        self.buttons = {key: action_button(actions[key]) for key in ("start", "back", "play", "forward", "end", "pick")}
        self.scrubber = slider("Step", "Drag to any step of the run.", 0, self._playback.go_to)
        self.counter = label(role="muted")
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        speeds = {float(speed): "Fastest" if speed == math.inf else f"{speed:,} / s" for speed in SPEEDS}
        self.speed = combo("Speed", "How many steps are played each second.", speeds, self._set_speed)
        choose(self.speed, float(self._playback.speed))
        *moves, pick = self.buttons.values()
        self.setLayout(row(self.state, *moves, self.scrubber, self.counter, self.speed, pick, margin=5, spacing=3))
        for signal in session.document.changed, session.pictured, self._playback.changed:
            signal.connect(self.refresh)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(36 * digits_wide(self, 1), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """In a narrow window the scrubber gets the room of the words, and then of the rarer controls."""
        metrics, style = self.fontMetrics(), Qt.ToolButtonStyle
        digits = self.width() / digits_wide(self, 1)
        for each in self.buttons.values():
            each.setIconSize(QSize(20, 20) * zoom_of(self))
            each.setStyleSheet("" if digits > 78 else "padding: 3px 1px;")
        self.state.setFixedWidth(metrics.horizontalAdvance("Stepping") * 5 // 4 + 24)
        pick = self.buttons["pick"]
        pick.setToolButtonStyle(style.ToolButtonTextBesideIcon if digits > 86 else style.ToolButtonIconOnly)
        for widget, least in (self.counter, 78), (self.speed, 58), (pick, 46):
            widget.setVisible(digits > least)
        self._fit_counter()

    def _fit_counter(self) -> None:
        length = max(self._playback.length, 999)
        self.counter.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{length:,} / {length:,}…"))

    def refresh(self) -> None:
        playback, frame = self._playback, self._session.frame
        position, length = playback.position, playback.length
        set_role(self.state, "live" if position is None else "stepping")
        self.state.setText("Live" if position is None else "Stepping")
        if (playing := (playback.playing, self._session.palette.ink)) != self._playing:
            self._playing = playing
            self._play.setIcon(icon("pause" if playback.playing else "play", self._session.palette.ink))
            self._play.setText("&Pause" if playback.playing else "&Play")
        self.scrubber.setEnabled(position is not None)
        self.scrubber.setMaximum(length)
        self.scrubber.setPageStep(1 + length // 10)
        if not self.scrubber.isSliderDown():
            self.scrubber.setValue(position or 0)
        total = f"{length:,}{'…' * bool(frame and frame.run_status == 'running')}"
        self.counter.setText("" if position is None else f"{min(position, length):,} / {total}")
        self._fit_counter()

    def _set_speed(self, speed: float) -> None:
        self._playback.speed = speed
