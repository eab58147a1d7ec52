"""The bar of tools above the canvas."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from svmviz.app.session import Session
from svmviz.core.data.dataset import MAX_CLASSES
from svmviz.scene.pins import pin_label
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.sizes import digits_wide
from svmviz.ui.controls.text import elided, label, literal
from svmviz.ui.controls.theme import icon
from svmviz.ui.controls.widgets import action_button, combo, control, made, slider
from svmviz.ui.render.painting import sprite

_ORDER = "open samples - add brush select erase - line pin unpin - undo redo - fit export"
_ROOMY = 165
"""In digits: enough for every word, and the brush's radius too."""


class ToolBar(QToolBar):
    def __init__(self, session: Session, canvas: Canvas, actions: Mapping[str, QAction], samples: QMenu) -> None:
        super().__init__("Tools")
        self.setObjectName("tools")
        self.setMovable(False)
        self.setIconSize(QSize(20, 20))
        self._session, self._canvas = session, canvas
        self._listed: object = None
        self.toggleViewAction().setVisible(False)
        self.buttons = {key: action_button(actions[key]) for key in _ORDER.split() if key in actions}
        self.samples = control(made(QToolButton, text="Samples"), "Samples", "Open one of the small built-in sets.")
        _give_menu(self.samples, samples)
        self.pins = QMenu(self)
        self.pins.aboutToShow.connect(self._list_pins)
        _give_menu(self.buttons["unpin"], self.pins)
        self.buttons["unpin"].setToolTip("Choose a pin to remove. Shift+K removes the newest.")
        self.classes = combo(
            "Class", "The class that new points get. The keys 1 to 9 choose it too.", {}, session.choose_class
        )
        self.classes.setSizeAdjustPolicy(self.classes.SizeAdjustPolicy.AdjustToContents)
        self.radius = slider("Radius", "The size of the brush and the eraser.", 120, self._set_radius)
        self.radius.setMinimum(6)
        self.radius.setValue(canvas.radius)
        self.radius.setFixedWidth(110)
        self._named = named = self.buttons | {"samples": self.samples}
        for key in _ORDER.split():
            if key == "-":
                self.addSeparator()
                continue
            slot = self.addWidget(named[key])
            if key == "unpin":
                self._unpin_slot = slot
            if key == "erase":
                self._classes_slot = self.addWidget(self.classes)
        self._radius_slots = [self.addWidget(label("    Radius ")), self.addWidget(self.radius)]
        for signal in session.document.changed, session.marked:
            signal.connect(self.refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window most buttons lose their words."""
        roomy, style = self.width() > digits_wide(self, _ROOMY), Qt.ToolButtonStyle
        for key, each in self._named.items():
            worded = key in ("samples", "line") or (roomy and key not in ("unpin", "undo", "redo"))
            each.setToolButtonStyle(style.ToolButtonTextBesideIcon if worded else style.ToolButtonIconOnly)

    def refresh(self) -> None:
        experiment, palette = self._session.experiment, self._session.palette
        if (listed := (experiment.classes, palette)) != self._listed:
            self._listed = listed
            self.samples.setIcon(icon("samples", palette.ink))
            self.classes.clear()
            for code in range(len(experiment.classes)):
                mark = sprite(palette.symbol(code), 10, palette.colour(code), None, 1, "solid", 2)
                self.classes.addItem(QIcon(mark), f"Class {elided(self, experiment.class_name(code), 16)}", code)
            if len(experiment.classes) < MAX_CLASSES:
                self.classes.addItem("New class", len(experiment.classes))
        self.classes.setCurrentIndex(self._session.code)
        self._classes_slot.setVisible(experiment.settings.task == "classification")
        self._unpin_slot.setVisible(bool(experiment.pins))
        for slot in self._radius_slots:
            slot.setVisible(self._canvas.tool in ("brush", "erase"))

    def _list_pins(self) -> None:
        self.pins.clear()
        if frame := self._session.frame:
            for place, pin in enumerate(self._session.experiment.pins):
                action = self.pins.addAction(f"Remove {literal(pin_label(frame, pin, place))}")
                action.triggered.connect(lambda _=False, place=place: self._canvas.comparing.unpin(place))

    def _set_radius(self, radius: int) -> None:
        self._canvas.radius = radius


def _give_menu(button: QToolButton, menu: QMenu) -> None:
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    # The button never hears that the mouse left it for the menu, and would stay lit.
    menu.aboutToHide.connect(lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
