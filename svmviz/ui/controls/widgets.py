"""Controls as svmviz makes them: named for screen readers, with a tooltip, and within reach of the keyboard."""

import html
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QAction, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QFrame,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QTableWidget,
    QTableWidgetItem,
    QTextBrowser,
    QToolButton,
    QWidget,
)

from svmviz.core.notation import read_number
from svmviz.ui.controls.keys import SharesKeys

Widget = TypeVar("Widget", bound=QWidget)
Action = Callable[..., object]

HANDLE = 14
"""A slider's, in pixels at the usual size of text."""


class _Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the groove puts the handle there, ready to drag, where Qt would move it by a page."""
        handle = round(HANDLE * zoom_of(self))
        travel, low, high = self.width() - handle, self.minimum(), self.maximum()
        x = round(event.position().x()) - handle // 2
        jumps = abs(x - QStyle.sliderPositionFromValue(low, high, self.value(), travel)) > handle // 2
        if jumps:
            self.setValue(QStyle.sliderValueFromPosition(low, high, x, travel))
        super().mousePressEvent(event)
        if jumps:
            self.triggerAction(QSlider.SliderAction.SliderMove)


class _ComboBox(QComboBox):
    """A long name is cut in the middle while the box is closed, and shown whole in its list."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option, kind = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(kind, option, QStyle.SubControl.SC_ComboBoxEditField, self).width() - 2
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(kind, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, self.window().width() // 2))
        super().showPopup()


class _DecimalSpin(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        """Without trailing zeros."""
        text, point = super().textFromValue(value), self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(point) if point in text else text


def made(kind: type[Widget], *arguments: Any, **properties: Any) -> Widget:
    """A widget with any of its Qt properties set, which the type stubs do not allow for."""
    return kind(*arguments, **properties)


def control(widget: Widget, name: str, tip: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tip_text(tip))
    if isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with playback.
    widget.installEventFilter(SharesKeys(widget))
    return widget


def tip_text(tip: str, heading: str = "") -> str:
    """As a paragraph, it wraps."""
    return f"<b>{html.escape(heading)}</b>" * bool(heading) + f"<p style='margin:2px 0'>{html.escape(tip)}</p>"


def zoom_of(widget: QWidget) -> float:
    """How much larger than usual its text is. Marks and lines follow it."""
    return widget.font().pointSizeF() / QApplication.font().pointSizeF()


def elided(widget: QWidget, text: str, digits: int) -> str:
    """Cut to the width of this many digits, whatever its script."""
    metrics = widget.fontMetrics()
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, metrics.horizontalAdvance("0" * digits))


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Plain text, whatever it holds."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def literal(text: str) -> str:
    """Text for a menu or a button, where & would mark a key."""
    return text.replace("&", "&&")


def button(text: str, tip: str, act: Action) -> QPushButton:
    widget = control(QPushButton(text, autoDefault=False), text.rstrip("…"), tip)
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    widget.clicked.connect(lambda: act())
    return widget


def action_button(action: QAction) -> QToolButton:
    widget = control(QToolButton(), action.iconText(), action.whatsThis())
    widget.setDefaultAction(action)
    return widget


def check_box(text: str, tip: str, act: Action, *, checked: bool = False) -> QCheckBox:
    widget = control(made(QCheckBox, text, checked=checked), text, tip)
    widget.clicked.connect(lambda: act(widget.isChecked()))
    return widget


def combo(name: str, tip: str, choices: Mapping[Any, str], act: Action) -> QComboBox:
    """`act` gets the key that the user chose."""
    widget = control(_ComboBox(), name, tip)
    fill(widget, choices)
    widget.activated.connect(lambda: act(widget.currentData()))
    return widget


def fill(box: QComboBox, choices: Mapping[Any, str]) -> None:
    if [(box.itemData(k), box.itemText(k)) for k in range(box.count())] != list(choices.items()):
        box.clear()
        for key, text in choices.items():
            box.addItem(text, key)


def choose(box: QComboBox, key: Any) -> None:
    box.setCurrentIndex(max(box.findData(key), 0))


def spin(name: str, tip: str, low: int, high: int, value: int, act: Action = lambda value: None) -> QSpinBox:
    widget = control(made(QSpinBox, minimum=low, maximum=high, value=value, keyboardTracking=False), name, tip)
    widget.valueChanged.connect(act)
    return widget


def decimal_spin(
    name: str, tip: str, low: float, high: float, value: float, act: Action, decimals: int = 2
) -> QDoubleSpinBox:
    widget = control(
        made(_DecimalSpin, decimals=decimals, minimum=low, maximum=high, keyboardTracking=False), name, tip
    )
    widget.setValue(value)
    widget.valueChanged.connect(act)
    return widget


def slider(name: str, tip: str, high: int, act: Action) -> QSlider:
    """`act` hears of the user's moves only."""
    widget = control(made(_Slider, Qt.Orientation.Horizontal, maximum=high), name, tip)
    widget.actionTriggered.connect(lambda: act(widget.sliderPosition()))
    return widget


def line_edit(name: str, tip: str, act: Action, text: str = "") -> QLineEdit:
    """`act` gets the text once the user has finished changing it."""
    widget = control(QLineEdit(text), name, tip)

    def finished() -> None:
        if widget.isModified():
            widget.setModified(False)
            act(widget.text())

    widget.editingFinished.connect(finished)
    return widget


def number_edit(name: str, tip: str, act: Action) -> QLineEdit:
    """It leaves letters and Space to the window's shortcuts."""
    widget = line_edit(name, tip, act)
    widget.setProperty("numeric", True)
    return widget


def show_text(field: QLineEdit, text: str) -> None:
    """Without disturbing what the user is typing."""
    if not field.isModified() and field.text() != text:
        field.setText(text)


def typed_number(text: str) -> float | str:
    """The number, or the text itself for the setting's own check to refuse."""
    plain = text.strip().replace("−", "-").replace(" ", "")
    whole, comma, fraction = plain.partition(",")
    # "0,5" is a decimal comma and "1,000,000" has separators, but "1,000" could be either.
    if comma and (len(fraction) != 3 or whole in ("", "0", "-0")):
        plain = plain.replace(",", "." if "," not in fraction else "")
    try:
        return read_number(plain)
    except ValueError:
        return text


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


class TextTable(QTableWidget):
    """A few rows to read, exactly as tall as they are."""

    def __init__(self, name: str, tip: str, headings: Sequence[str]) -> None:
        super().__init__(0, len(headings))
        control(self, name, tip)
        self.setHorizontalHeaderLabels(headings)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.setWordWrap(False)
        self.setSizeAdjustPolicy(QTableWidget.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self.setRowCount(len(rows))
        for place, cells in enumerate(rows):
            for kind, text in enumerate(cells):
                self.setItem(place, kind, QTableWidgetItem(text))
        self.updateGeometry()
        self.setVisible(bool(rows))


def row(*items: QWidget | QLayout | str | None, margin: int = 0) -> QBoxLayout:
    """Text becomes a label, and None a stretch."""
    return _boxed(QBoxLayout.Direction.LeftToRight, items, margin)


def footer(message: QLabel, *buttons: QWidget, margin: int = 0) -> QBoxLayout:
    """A row in which the message takes all the spare room."""
    layout = row(message, *buttons, margin=margin)
    layout.setStretch(0, 1)
    return layout


def column(*items: QWidget | QLayout | str | None, margin: int = 0) -> QBoxLayout:
    return _boxed(QBoxLayout.Direction.TopToBottom, items, margin)


def _boxed(
    direction: QBoxLayout.Direction, items: tuple[QWidget | QLayout | str | None, ...], margin: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(label(item) if isinstance(item, str) else item)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """It fills the area, and scrolls where it cannot be made to fit."""
    area = made(QScrollArea, widgetResizable=True, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    for each in widget, area.viewport():
        each.setAutoFillBackground(False)
    return area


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


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "svmviz", "svmviz")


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
