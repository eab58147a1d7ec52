"""A dock that knows whether it can be seen, with a title bar in the theme's colours."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolButton, QWidget

from svmviz.scene.palette import DARK
from svmviz.ui.controls.theme import icon
from svmviz.ui.controls.widgets import control, label, row, set_role

_CHANGES = (QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.Move)


class _TitleBar(QWidget):
    def __init__(self, dock: QDockWidget) -> None:
        super().__init__(dock)
        self.folded = False
        close = control(QToolButton(), f"Close {dock.windowTitle()}", "Close this. The menus open it again.")
        close.setIcon(icon("close", DARK.muted))  # A grey that shows on both themes.
        close.setIconSize(QSize(14, 14))
        close.clicked.connect(dock.close)
        self.setLayout(row(label(dock.windowTitle(), "heading"), None, close))
        self.layout().setContentsMargins(9, 3, 3, 0)  # type: ignore[union-attr]

    def sizeHint(self) -> QSize:
        return QSize(0, 0) if self.folded else super().sizeHint()

    minimumSizeHint = sizeHint


class Dock(QDockWidget):
    seen = Signal(bool)

    def __init__(self, title: str, name: str, window: QMainWindow) -> None:
        self._seen = False
        super().__init__(title, window)
        self._window = window
        self.setObjectName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setTitleBarWidget(bar := _TitleBar(self))
        self._bar = bar

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in _CHANGES:
            # Qt keeps a dock that is behind another tab "visible", but moves it out of the window.
            seen = event.type() != QEvent.Type.Hide and self.isVisible() and (self.isFloating() or self.x() >= 0)
            if seen != self._seen:
                self._seen = seen
                self.seen.emit(seen)
        return handled

    def tidy_title(self) -> None:
        """A tab names its dock already, and the View menu closes it, so a title bar would only take room."""
        set_role(self, "floating" if self.isFloating() else "")
        others = self._window.tabifiedDockWidgets(self)
        folded = not self.isFloating() and any(not other.isHidden() for other in others)
        if folded != self._bar.folded:
            self._bar.folded = folded
            for child in self._bar.findChildren(QWidget):
                child.setVisible(not folded)
            self._bar.updateGeometry()
