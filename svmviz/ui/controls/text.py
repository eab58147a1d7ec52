"""Words on the screen. A user's own stay text, wherever Qt would take them for markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QTextBrowser,
    QWidget,
)

from svmviz.ui.controls.sizes import digits_wide


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Plain text, whatever it holds."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def rich_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """For HTML, in which the caller has escaped whatever a user typed."""
    widget = label(text, role, wrap=wrap)
    widget.setTextFormat(Qt.TextFormat.RichText)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tip_text(tip: str, heading: str = "") -> str:
    """As a paragraph, it wraps."""
    return f"<b>{html.escape(heading)}</b>" * bool(heading) + f"<p style='margin:2px 0'>{html.escape(tip)}</p>"


def literal(text: str) -> str:
    """Text for a menu or a button, where & would mark a key."""
    return text.replace("&", "&&")


def elided(widget: QWidget, text: str, digits: int) -> str:
    """Cut to the width of this many digits, whatever its script."""
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, digits_wide(widget, digits))


class Message(QLabel):
    """A line of plain text for progress and errors."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "muted")

    def say(self, text: str, role: str = "muted") -> None:
        self.setText(text)
        set_role(self, role)


class Page(QTextBrowser):
    """Rich text that stays where the reader scrolled it when its words change."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(8)
        self._shown = ""

    def show_html(self, text: str) -> None:
        if text != self._shown:
            self._shown, scrolled = text, self.verticalScrollBar().value()
            self.setHtml(text)
            self.verticalScrollBar().setValue(scrolled)
