"""Who gets a key. A control with the focus keeps the keys that it needs, and the window's shortcuts get the rest."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QTableView,
    QWidget,
)

_Key, _Standard = Qt.Key, QKeySequence.StandardKey
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_MOVES = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End)
_PAGES = (_Key.Key_PageUp, _Key.Key_PageDown)
_EDITING = (_Standard.Cut, _Standard.Paste, _Standard.SelectAll)


class SharesKeys(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not isinstance(watched, QWidget):
            return False
        if isinstance(watched, QLineEdit | QAbstractSpinBox):
            return not isinstance(watched.window(), QDialog) and _leaves_field(watched, event)
        if event.type() == QEvent.Type.ShortcutOverride and _needs(watched, event):
            event.accept()
        return False


def _needs(control: QWidget, event: QKeyEvent) -> bool:
    if event.key() == _Key.Key_Space:
        return isinstance(control, QAbstractButton | QComboBox)
    typed = event.text().isalnum() and not event.modifiers() & _COMMAND
    return event.key() in _MOVES or (isinstance(control, QTableView) and (typed or event.key() in _PAGES))


def _leaves_field(field: QLineEdit | QAbstractSpinBox, event: QKeyEvent) -> bool:
    """A shortcut takes what was typed, and the focus, out of the field. So does Enter, unless it was refused."""
    is_enter = event.type() == QEvent.Type.KeyRelease and event.key() in (_Key.Key_Return, _Key.Key_Enter)
    if is_enter and not field.property("refused"):
        field.clearFocus()
    if event.type() != QEvent.Type.ShortcutOverride:
        return False
    text = field if isinstance(field, QLineEdit) else field.findChild(QLineEdit)
    assert text is not None
    if not _is_shortcut(event, text, numeric=text is not field or bool(field.property("numeric"))):
        return False
    field.clearFocus()
    event.ignore()
    return True


def _is_shortcut(event: QKeyEvent, text: QLineEdit, *, numeric: bool) -> bool:
    if event.matches(_Standard.Undo) or event.matches(_Standard.Redo):
        return not text.isModified()
    if event.matches(_Standard.Copy):
        return not text.hasSelectedText()
    if event.modifiers() & _COMMAND:  # With both, it is AltGr, which types a character.
        one_modifier = event.modifiers() & _COMMAND != _COMMAND
        return one_modifier and _Key.Key_A <= event.key() <= _Key.Key_Z and not any(map(event.matches, _EDITING))
    if event.key() == _Key.Key_Space:
        return numeric
    # A number begins with no letter but the i of inf.
    is_letter = _Key.Key_A <= event.key() <= _Key.Key_Z and event.key() != _Key.Key_I
    return (numeric and is_letter and not text.isModified()) or _Key.Key_F1 <= event.key() <= _Key.Key_F12
