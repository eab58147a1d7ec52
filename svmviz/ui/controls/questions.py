"""Message boxes, and asking for a file."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QMessageBox,
    QWidget,
)

from svmviz.ui.controls.preferences import preferences

ALL_FILES = {"All files (*)": ""}


class _MessageBox(QMessageBox):
    """It deletes itself once it is answered. Deleted any sooner, it would make `exec` lose the answer."""

    def exec(self) -> int:
        answer = super().exec()
        self.deleteLater()
        return answer

    def open(self) -> None:  # type: ignore[override]
        self.finished.connect(self.deleteLater)
        super().open()


def message_box(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> QMessageBox:
    box = _MessageBox(icon, "svmviz", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def ask_path(parent: QWidget, title: str, kinds: Mapping[str, str], name: str | None = None) -> Path | None:
    """A file to open or, given a suggested `name`, to save. `kinds` maps each filter to its suffix."""
    dialog = QFileDialog(parent, title, str(preferences().value("folder", "")), ";;".join(kinds))
    if name is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds.values())))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
        dialog.selectFile(f"{Path(name).stem}.{dialog.defaultSuffix()}")
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path is not None:
        preferences().setValue("folder", str(path.parent))
    return path
