"""The shortcut sheet, the about box, and the report of an unexpected error."""

import html
from collections.abc import Mapping
from importlib.metadata import version

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QDialog, QLabel, QMessageBox, QWidget

from svmviz.ui.controls.widgets import made, message_box, row
from svmviz.ui.shell.commands import COMMANDS, MOUSE


def show_shortcuts(parent: QWidget, actions: Mapping[str, QAction]) -> None:
    entries = list(MOUSE.items())
    for key, command in COMMANDS.items():
        if keys := actions[key].shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            entries.append((keys, command.tip))
    lines = [f"<tr><td align=right><b>{html.escape(keys)}</b></td><td>{tip}</td></tr>" for keys, tip in entries]
    half = (len(lines) + 1) // 2
    dialog = made(QDialog, parent, windowTitle="Keys and mouse")
    dialog.setLayout(
        row(
            *(QLabel(f"<table cellpadding=3>{''.join(part)}</table>") for part in (lines[:half], lines[half:])),
            margin=14,
        )
    )
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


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
