"""A setting's number: a field for typing, and a slider, which is logarithmic unless the number is whole."""

import math

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from svmviz.app.session import Session
from svmviz.core.notation import exact, significant
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.spec import Spec
from svmviz.ui.controls.layouts import column, footer
from svmviz.ui.controls.sizes import digits_wide
from svmviz.ui.controls.text import label, tip_text
from svmviz.ui.controls.typed import typed_number
from svmviz.ui.controls.widgets import number_edit, show_text, slider

_NOTCHES = 400


class NumberRow(QWidget):
    def __init__(self, session: Session, name: str, spec: Spec, caption: str = "") -> None:
        super().__init__()
        self._session, self._name, self._spec = session, name, spec
        self._unit, self._gesture = 1.0, object()
        self.field = number_edit(spec.label, spec.help, lambda text: self._typed(text))
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.returnPressed.connect(self.field.clearFocus)
        self._text = ""
        self.caption = label(caption or spec.label, wrap=True)
        self.caption.setToolTip(self.field.toolTip())
        layout = column(footer(self.caption, self.field), spacing=0)
        self.setLayout(layout)
        if spec.slider:
            self.slider = slider(f"{spec.label} slider", spec.help, _NOTCHES, self._slid)
            if spec.kind is int:
                self.slider.setRange(*map(int, spec.slider))
            self.slider.setSingleStep(1 if spec.kind is int else 5)
            self.slider.setPageStep(1 if spec.kind is int else 40)
            self.slider.sliderPressed.connect(self._new_gesture)
            self.slider.sliderReleased.connect(self._new_gesture)
            self.slider.sliderReleased.connect(session.finalise)
            layout.addWidget(self.slider)

    def show_value(self, settings: Settings, spread: float = 1.0) -> None:
        """The slider's range is stretched to suit data of this `spread`."""
        value, self._text = getattr(settings, self._name), _text(settings, self._name)
        self._fit_field()
        show_text(self.field, self._text)
        if self._spec.slider and not self.slider.isSliderDown():
            self._unit = 10.0 ** round(math.log10(spread or 1.0))
            low, high = self._spec.slider
            share = math.log(min(max(value / self._unit, low), high) / low) / math.log(high / low)
            self.slider.setValue(value if self._spec.kind is int else round(_NOTCHES * share))

    def explain(self, tip: str) -> None:
        for widget in self.findChildren(QWidget):
            widget.setToolTip(tip_text(tip))

    def event(self, event: QEvent) -> bool:
        """Esc in the field takes back what was typed."""
        if event.type() == QEvent.Type.FontChange:
            self._fit_field()
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() == Qt.Key.Key_Escape
        ):
            self.field.setText(self._text)
            self.field.clearFocus()
        return super().event(event)

    def _fit_field(self) -> None:
        self.field.setFixedWidth(digits_wide(self, max(len(self._text) + 1, 10)))

    def _typed(self, text: str) -> None:
        self.field.setText(self._text)  # It stays if the new value is refused.
        if text != self._text:  # A default stays a default.
            self._session.set(**{self._name: typed_number(text.replace("≈", ""))})

    def _slid(self, notch: int) -> None:
        assert self._spec.slider is not None
        low, high = self._spec.slider
        value = self._unit * low * (high / low) ** (notch / _NOTCHES)
        self._session.set(self._gesture, **{self._name: notch if self._spec.kind is int else significant(value)})

    def _new_gesture(self) -> None:
        self._gesture = object()


def _text(settings: Settings, name: str) -> str:
    """Of σ and γ, one is the setting, and the other follows from it. That one need not be shown in full."""
    value = getattr(settings, name)
    follows = name in ("sigma", "gamma") and name != settings.width_name
    if settings.is_approximate(name) or (follows and value != significant(value, 4)):
        return f"≈ {exact(significant(value, 4))}"
    return settings.shown(name)
