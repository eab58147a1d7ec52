"""Rows, columns and forms, and the widgets that hold them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QScrollArea,
    QWidget,
)

from svmviz.ui.controls.text import label

Item = QWidget | QLayout | str | None
"""Text becomes a label, and None a stretch."""

_SPACING = 6


def row(*items: Item, margin: int = 0, spacing: int = _SPACING) -> QBoxLayout:
    return _boxed(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = _SPACING) -> QBoxLayout:
    return _boxed(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def footer(message: QLabel, *buttons: QWidget) -> QBoxLayout:
    """A row in which the message takes all the spare room."""
    layout = row(message, *buttons)
    layout.setStretch(0, 1)
    return layout


def _boxed(direction: QBoxLayout.Direction, items: Sequence[Item], margin: int, spacing: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(label(item) if isinstance(item, str) else item)
    return layout


def add_rows(form: QFormLayout, *controls: QWidget) -> None:
    """Each beside its own name."""
    for each in controls:
        form.addRow(each.accessibleName(), each)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """It fills the area, and scrolls where it cannot be made to fit."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    for each in widget, area.viewport():
        each.setAutoFillBackground(False)
    return area
