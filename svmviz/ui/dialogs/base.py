"""What the dialogs share."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLayout, QWidget

from svmviz.app.jobs import Callback, Job, Work, ignore
from svmviz.app.session import Session
from svmviz.ui.controls.layouts import footer
from svmviz.ui.controls.text import Message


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
        self.buttons.rejected.connect(lambda: self.done(QDialog.DialogCode.Rejected))
        self._outputs: set[Path] = set()

    def confirm(self) -> None:
        raise NotImplementedError

    def footer(self) -> QLayout:
        return footer(self.message, self.buttons)

    def work(self, work: Work, done: Callback, reported: Callback = ignore) -> None:
        self.session.jobs.start(self, work, done, self.fail, reported)

    def save(self, path: Path, work: Callable[[Job], str | None], reported: Callback = ignore) -> None:
        """Write a file, and then close. `work` may return the news, if there is more to say than the file's name."""

        def failed(text: str) -> None:
            self.main_button.setEnabled(True)
            self.fail(text)

        self._outputs = {path}
        self.main_button.setEnabled(False)
        self.message.say("Saving…")
        self.session.jobs.save(path, work, lambda news: self.finish(news or f"Saved {path.name}."), failed, reported)

    def fail(self, text: str) -> None:
        self.message.say(text, "error")

    def finish(self, news: str) -> None:
        self.session.said.emit(news)
        self.accept()

    def reject(self) -> None:
        """Esc and the close button, unlike Cancel, do not say that a save is no longer wanted."""
        if not self._outputs & self.session.jobs.saving:
            super().reject()
        else:
            self.message.say("Still saving. This closes when it is done, and Cancel stops it.")

    def done(self, result: int) -> None:
        for path in self._outputs & self.session.jobs.saving:
            self.session.jobs.cancel(path)
            self.session.said.emit(f"Stopped saving {path.name}.")
        self.session.jobs.cancel(self)
        super().done(result)
