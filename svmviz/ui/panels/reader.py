"""The manual, read beside the canvas."""

import re
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)

from svmviz.app.session import Session
from svmviz.io.bundled import bundled
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.text import Page
from svmviz.ui.controls.widgets import button
from svmviz.ui.panels.base import Panel


class _Markdown(Page):
    def __init__(self) -> None:
        super().__init__("The manual")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(14)
        self.path: Path | None = None

    def show_page(self, path: Path, anchor: str = "") -> None:
        self.path = path
        self.document().clear()
        self.document().setMarkdown(path.read_text(encoding="utf-8"))
        self._space_out()
        heading = next((block for block in self._blocks() if anchor and _anchor(block) == anchor), None)
        top = self.document().documentLayout().blockBoundingRect(heading).top() if heading else 0
        self.document().documentLayout().documentSize()  # It finishes the layout, and so sets the scroll bar's range.
        self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Pictures are scaled to the page."""
        assert self.path is not None
        image, ratio = QImage(str(self.path.parent / QUrl(name).path())), self.devicePixelRatioF()
        width = min(image.width(), self.width() - 60)
        image = image.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if abs(event.size().width() - event.oldSize().width()) > 20:
            self._set_again()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._set_again()

    def _set_again(self) -> None:
        if self.path is not None:
            scrolled = self.verticalScrollBar().value()
            self.show_page(self.path)
            self.verticalScrollBar().setValue(scrolled)

    def _blocks(self) -> list[QTextBlock]:
        return [self.document().findBlockByNumber(k) for k in range(self.document().blockCount())]

    def _space_out(self) -> None:
        """Qt sets Markdown tightly, with heavy tables and code that does not wrap."""
        cursor, line = QTextCursor(self.document()), self.fontMetrics().height()
        cursor.beginEditBlock()
        for block in self._blocks():
            style = block.blockFormat()
            style.setNonBreakableLines(False)
            if style.headingLevel() and block.blockNumber():
                style.setTopMargin(1.3 * line)
                style.setBottomMargin(0.4 * line)
            QTextCursor(block).setBlockFormat(style)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                table = frame.format()
                table.setBorderCollapse(True)
                table.setBorder(1)
                table.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                table.setBorderBrush(self.palette().mid())
                table.setCellPadding(5)
                table.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                table.setTopMargin(4)
                table.setBottomMargin(8)
                frame.setFormat(table)
        cursor.endEditBlock()


def _anchor(block: QTextBlock) -> str:
    """A heading's, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-") if block.blockFormat().headingLevel() else ""


class ReaderPanel(Panel):
    needs_picture = False

    def __init__(self, page: str, session: Session) -> None:
        super().__init__(session)
        self._first = bundled("docs") / page
        self._trail: list[tuple[Path, int]] = []
        """The pages from which links were followed, and how far each was scrolled."""
        self.text = _Markdown()
        self.text.anchorClicked.connect(self._follow)
        self.back = button("Back", "Return to where you followed the last link.", self._go_back)
        self.back.hide()
        buttons = row(self.back, None)
        buttons.setContentsMargins(9, 0, 0, 0)
        self.setLayout(column(buttons, self.text))

    def refresh(self) -> None:
        if self.active and self.text.path is None:
            self.text.show_page(self._first)

    def _follow(self, link: QUrl) -> None:
        assert self.text.path is not None
        if link.scheme():
            QDesktopServices.openUrl(link)
        elif (target := self.text.path.parent / (link.path() or self.text.path.name)).is_file():
            self._trail.append((self.text.path, self.text.verticalScrollBar().value()))
            self.text.show_page(target, link.fragment())
            self.back.show()

    def _go_back(self) -> None:
        path, scrolled = self._trail.pop()
        self.text.show_page(path)
        self.text.verticalScrollBar().setValue(scrolled)
        self.back.setVisible(bool(self._trail))
