"""The current step as a story, with the α box beside the chapter that it explains."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QTextDocumentFragment
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QSizePolicy

from svmviz.app.session import Session
from svmviz.core.study.frame import Frame
from svmviz.scene.alpha_box import bare_box
from svmviz.scene.story import is_last, story_of
from svmviz.scene.story_html import before_a_step, chapter_html, remark_html
from svmviz.ui.controls.layouts import column, holding
from svmviz.ui.controls.sizes import digits_wide
from svmviz.ui.panels.base import Panel
from svmviz.ui.render.scene_view import SceneView

_BOX_PERCENT = 52
"""Of the pane's width."""
_MARGINS = 40
"""In pixels: the pane's own, the gap between the columns, and a scroll bar."""
_OTHER_LINES = 22
"""What a story takes above and below the box, with its legend."""
_ROOMY = 70
"""In digits. In a pane as wide as this, the box stands beside two chapters, so that it adds nothing to their height."""


class _Passage(QLabel):
    """Rich text that keeps the height of its longest words so far, so that what is below it does not bob."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        """A label's own hints would set the text several times over."""
        return QSize(0, 0)

    minimumSizeHint = sizeHint

    def hasHeightForWidth(self) -> bool:
        return False

    def show_html(self, text: str, *, steady: bool = False) -> None:
        self.setText(text)
        self._fit(self.height() if steady else 0)

    def _fit(self, least: int) -> None:
        self.setMinimumHeight(0)  # A label counts its minimum into the height that it asks for.
        self.setFixedHeight(max(least, self.heightForWidth(self.width())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit(0)


class StepPanel(Panel):
    rest_ms, wordy = 250, True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.heading, self.chapters = _Passage(), [_Passage() for _ in range(4)]
        self.box = SceneView()
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.box.setAccessibleName("The α box of the current step")
        self._grid = QGridLayout()
        self._roomy = False
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(0, 100 - _BOX_PERCENT)
        self._grid.setColumnStretch(1, _BOX_PERCENT)
        self._grid.setRowStretch(2, 1)
        self._story = holding(self._grid)
        self._arrange()
        layout = column(self.heading, self._story, margin=9)
        layout.addStretch(1)
        self.setLayout(layout)
        session.playback.changed.connect(self.catch_up)  # A pause does not wait for the rest to end.

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Were the box to shrink when a scroll bar comes, the bar could go again, and come again, for ever."""
        room, line = self._room, self.fontMetrics().height()
        widest = (room.width() - _MARGINS) * _BOX_PERCENT // 100
        side = min(widest, max(room.height() - _OTHER_LINES * line, 17 * line))
        self.box.setMaximumWidth(side)
        self.box.setFixedHeight(side + line)  # With a line for the legend.
        self._grid.setVerticalSpacing(min(max((room.height() - _OTHER_LINES * line - side) // 4, 6), 2 * line))
        if (roomy := room.width() >= digits_wide(self, _ROOMY)) != self._roomy:
            self._roomy = roomy
            self._arrange()

    @property
    def _room(self) -> QSize:
        """The size of the area in which it scrolls, whether or not that shows its bar."""
        area = (self.parentWidget() or self).parentWidget()
        return area.size() if isinstance(area, QScrollArea) else self.size()

    def _arrange(self) -> None:
        beside = (1, 2) if self._roomy else (2,)
        for place, passage in enumerate(self.chapters):
            self._grid.removeWidget(passage)
            self._grid.addWidget(passage, place, 0, 1, 1 if place in beside else 2, Qt.AlignmentFlag.AlignTop)
        self._grid.removeWidget(self.box)
        self._grid.addWidget(self.box, beside[0], 1, len(beside), 1, Qt.AlignmentFlag.AlignTop)

    @property
    def words(self) -> str:
        """All that can be read, as plain text."""
        shown = (passage.text() for passage in (self.heading, *self.chapters) if passage.isVisibleTo(self))
        return "\n".join(QTextDocumentFragment.fromHtml(text).toPlainText() for text in shown)

    def show_frame(self, frame: Frame) -> None:
        working, palette = frame.working, self.session.palette
        self._story.setVisible(working is not None)
        if working is None:
            self.heading.show_html(before_a_step(frame))
            return
        i, j = (point + 1 for point in working.points)
        name = f"Step {frame.position:,}"
        if frame.history is not None and frame.run_status != "running":
            name += ", the last" if is_last(frame) else f" of {len(frame.history):,}"
        heading = f"<div><b>{name}</b> &nbsp; <font color='{palette.accent}'>i = {i}, j = {j}</font></div>"
        remark = remark_html(frame.remark, palette) if frame.remark else ""
        self.heading.show_html(heading + remark, steady=self.session.playback.playing)
        for number, (passage, chapter) in enumerate(zip(self.chapters, story_of(frame), strict=True), 1):
            passage.show_html(chapter_html(number, chapter, palette), steady=self.session.playback.playing)
        self.box.show_scene(bare_box(working, palette), palette)
