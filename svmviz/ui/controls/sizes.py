"""Sizes follow the font, which follows the room."""

from PySide6.QtWidgets import (
    QApplication,
    QWidget,
)


def zoom_of(widget: QWidget) -> float:
    """How much larger than usual its text is. Marks and lines follow it."""
    return widget.font().pointSizeF() / QApplication.font().pointSizeF()


def digits_wide(widget: QWidget, digits: int) -> int:
    """The width of this many digits, in pixels."""
    return widget.fontMetrics().horizontalAdvance("0" * digits)
