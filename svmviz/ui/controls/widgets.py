"""Controls as svmviz makes them: named for screen readers, with a tooltip, and within reach of the keyboard."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from svmviz.ui.controls.keys import SharesKeys
from svmviz.ui.controls.sizes import zoom_of
from svmviz.ui.controls.text import tip_text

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


def button(text: str, tip: str, act: Action) -> QPushButton:
    widget = control(QPushButton(text, autoDefault=False), text.rstrip("…"), tip)
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    widget.clicked.connect(lambda: act())
    return widget


def action_button(action: QAction) -> QToolButton:
    widget = control(QToolButton(), action.iconText(), action.whatsThis())
    widget.setDefaultAction(action)
    return widget


def unfolder(title: str, tip: str) -> QToolButton:
    """A button that stays down while something is unfolded, with an arrow that says so."""
    widget = control(made(QToolButton, text=f"▸ {title}", checkable=True), title, tip)
    widget.toggled.connect(lambda unfolded: widget.setText(f"{'▾' if unfolded else '▸'} {title}"))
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
    widget = made(_DecimalSpin, decimals=decimals, minimum=low, maximum=high, keyboardTracking=False)
    control(widget, name, tip)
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
