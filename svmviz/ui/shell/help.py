"""The shortcut sheet, the about box, and the report of an unexpected error."""

import html
from importlib.metadata import version

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from svmviz.app.session import Session
from svmviz.ui.controls.layouts import column
from svmviz.ui.controls.questions import message_box
from svmviz.ui.controls.text import Page
from svmviz.ui.panels.base import Panel
from svmviz.ui.shell.commands import COMMANDS, MOUSE


class KeysPanel(Panel):
    needs_picture = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        entries = list(MOUSE.items())
        for command in COMMANDS.values():
            if keys := command.shortcuts():
                entries.append((keys[0].toString(QKeySequence.SequenceFormat.NativeText), command.tip))
        lines = (f"<tr><td align=right><b>{html.escape(keys)}</b></td><td>{tip}</td></tr>" for keys, tip in entries)
        self.text = Page("Keys and mouse")
        self.text.show_html(f"<table cellpadding=3>{''.join(lines)}</table>")
        self.setLayout(column(self.text))

    def refresh(self) -> None:
        """It does not follow the session."""


def show_about(parent: QWidget) -> None:
    text = f"svmviz {version('svmviz')}\n\nWatch a support vector machine being trained.\nFree under the MIT licence."
    box = message_box(parent, text)
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.open()


def show_crash(parent: QWidget, details: str) -> None:
    """One at a time, since a fault in painting would report itself on every frame."""
    if parent.findChild(QMessageBox, "crash"):
        return
    box = message_box(parent, "Something went wrong inside svmviz. Your work is still here, and you can save it.")
    box.setObjectName("crash")
    box.setDetailedText(report := f"svmviz {version('svmviz')}\n{details}")
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(report))
    box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Close))
    box.open()
