"""The questions that every save and export asks: where to, and whether to wait for it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.io.atomic import check_outputs
from svmviz.ui.controls.questions import ask_path, message_box

_Answer = QMessageBox.StandardButton


def ask_output(
    parent: QWidget,
    session: Session,
    title: str,
    kinds: Mapping[str, str],
    name: str,
    written: Callable[[Path], list[Path]] = lambda path: [path],
) -> Path | None:
    """A name to export to, where `written` gives the files that a name leads to. None of them is an open file."""
    path = ask_path(parent, title, kinds, name)
    if path is None:
        return None
    try:
        check_outputs(written(path), session.document.inputs)
    except InputError as error:
        message_box(parent, str(error)).exec()
        return None
    # The file dialog asked only about the name that was typed.
    if any(each != path and each.exists() for each in written(path)):
        box = message_box(parent, f"There are files named {path.stem}-… already. Replace them?")
        box.setStandardButtons(_Answer.Yes | _Answer.No)
        return path if box.exec() == _Answer.Yes else None
    return path


def saves_settled(parent: QWidget, session: Session) -> bool:
    """Wait until every file is written or given up. False if one fails, or if the user would rather stay."""
    while session.jobs.saving:
        if not _wait_for(parent, session, min(session.jobs.saving)):
            return False
    return True


def _wait_for(parent: QWidget, session: Session, path: Path) -> bool:
    text = f"{path.name} is still being saved. The window closes as soon as it is done."
    box = message_box(parent, text, QMessageBox.Icon.Information)
    stop = box.addButton("Stop saving and close", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton("Keep it open", QMessageBox.ButtonRole.RejectRole))
    ended: list[bool] = []

    def end(written: bool) -> None:
        ended.append(written)
        box.accept()

    session.jobs.save_ended.connect(end)
    box.exec()
    session.jobs.save_ended.disconnect(end)
    if ended:
        return all(ended)
    if box.clickedButton() is stop:
        session.jobs.cancel(path)
    return path not in session.jobs.saving
