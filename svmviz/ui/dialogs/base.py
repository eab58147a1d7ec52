"""What the dialogs share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLayout, QWidget

from svmviz.app.jobs import Job
from svmviz.app.session import Session
from svmviz.ui.controls.widgets import Message, footer


class Dialog(QDialog):
    """It has a form, a line for messages, and a main button that calls `confirm`. Closing it cancels its work."""

    def __init__(self, parent: QWidget, session: Session, title: str, verb: str) -> None:
        super().__init__(parent)
        self.session = session
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = QFormLayout()
        self.message = Message()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.main_button = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.main_button.setDefault(True)
        self.buttons.accepted.connect(self.confirm)
        self.buttons.rejected.connect(self.reject)

    def confirm(self) -> None:
        raise NotImplementedError

    def footer(self) -> QLayout:
        return footer(self.message, self.buttons)

    def work(self, work: Callable[[Job], Any], done: Callable[[Any], object], reported: Any = lambda _: None) -> None:
        self.session.jobs.start(self, work, done, self.fail, reported)

    def fail(self, text: str) -> None:
        self.message.say(text, "error")

    def finish(self, news: str) -> None:
        self.session.said.emit(news)
        self.accept()

    def done(self, result: int) -> None:
        self.session.jobs.cancel(self)
        super().done(result)
