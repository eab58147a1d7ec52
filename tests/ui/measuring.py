"""What a careful eye would find wrong with the window, by measuring it."""

from itertools import combinations

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTextBrowser,
    QWidget,
)

from svmviz.ui.controls.caption import Caption
from svmviz.ui.controls.text_table import TextTable
from svmviz.ui.render.legend import Legend
from svmviz.ui.render.scene_view import SceneView


def in_sight(holder, kind=QWidget):
    return [widget for widget in holder.findChildren(kind) if widget.isVisible()]


def come_to_rest(app):
    """Axes take their room only once they have been painted."""
    for _ in range(3):
        app.settle()
        app.window.grab()
    app.settle()


def faults(window):
    found = [f"{each} floats" for each in QApplication.topLevelWidgets() if each.isVisible() and each is not window]
    for widget in in_sight(window):
        name = f"{type(widget).__name__} {widget.accessibleName() or getattr(widget, 'text', str)}"
        found += [f"{name} {fault}" for fault in _faults_of(widget)]
    return found


def _faults_of(widget):
    parent, metrics = widget.parentWidget(), widget.fontMetrics()
    scrolls = isinstance(parent.parentWidget(), QAbstractScrollArea)
    if not scrolls and widget.height() and not parent.rect().contains(widget.geometry()):
        yield "is cut off"
    if widget.layout():
        children = [child for child in in_sight(widget) if child.parent() is widget and child.inherits("QWidget")]
        for a, b in combinations([child for child in children if not child.inherits("QSplitterHandle")], 2):
            if a.geometry().intersects(b.geometry()):
                yield f"has {a} over {b}"
    if widget.objectName() == "qt_toolbar_ext_button":
        yield "hides tools"
    elif isinstance(widget, QLabel) and widget.text():
        if widget.wordWrap() and widget.heightForWidth(widget.width()) > widget.height():
            yield f"needs more lines for {widget.text()}"
        if not widget.wordWrap() and widget.sizeHint().width() > widget.width():
            yield f"is too narrow for {widget.text()}"
    elif isinstance(widget, QAbstractButton) and widget.text() and widget.sizeHint().width() > widget.width() + 4:
        yield "is too narrow"
    elif isinstance(widget, QComboBox) and len(text := widget.currentText()) < 25:  # A user's long name is elided.
        yield from [f"is too narrow for {text}"] * (metrics.horizontalAdvance(text) + 24 > widget.width())
    elif isinstance(widget, QLineEdit) and widget.property("numeric"):
        yield from ["is too narrow"] * (metrics.horizontalAdvance(widget.text()) + 6 > widget.width())
    elif isinstance(widget, Caption) and widget.fitting_font() is None:
        yield f"cuts {widget.text()}"
    elif isinstance(widget, QScrollArea | QTextBrowser | TextTable) and widget.horizontalScrollBar().maximum():
        yield f"scrolls sideways by {widget.horizontalScrollBar().maximum()}"
    elif isinstance(widget, Legend):
        lost = (part for part in widget.entries if not widget.rect().contains(widget.box_of(part.label).toRect()))
        yield from (f"cuts {part.label}" for part in lost)
    elif isinstance(widget, SceneView) and widget.scene.equal:
        across, down = abs(widget.viewport.scale)
        yield from ["is stretched"] * bool(abs(across / down - 1) > 0.01)
