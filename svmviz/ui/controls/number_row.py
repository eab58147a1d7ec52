"""A setting's number: a field for typing, and a logarithmic slider."""

import math

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from svmviz.app.session import Session
from svmviz.core.notation import significant
from svmviz.core.svm.settings import Settings, Spec
from svmviz.ui.controls.widgets import column, label, line_edit, row, show_text, slider, typed_number

_NOTCHES = 400


class NumberRow(QWidget):
    def __init__(self, session: Session, name: str, spec: Spec) -> None:
        super().__init__()
        self._session, self._name, self._spec = session, name, spec
        self._unit, self._gesture = 1.0, object()
        self.field = line_edit(spec.label, spec.help, lambda text: self._typed(text))
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.returnPressed.connect(self.field.clearFocus)
        self.caption = label(spec.label)
        self.caption.setToolTip(self.field.toolTip())
        layout = column(row(self.caption, None, self.field))
        layout.setSpacing(0)
        self.setLayout(layout)
        if spec.slider:
            self.slider = slider(f"{spec.label} slider", spec.help, _NOTCHES, self._slid)
            self.slider.setSingleStep(5)
            self.slider.setPageStep(40)
            self.slider.sliderPressed.connect(self._new_gesture)
            self.slider.sliderReleased.connect(self._new_gesture)
            layout.addWidget(self.slider)

    def show_value(self, settings: Settings, spread: float = 1.0) -> None:
        """The slider's range is stretched to suit data of this `spread`."""
        value, self._text = getattr(settings, self._name), settings.shown(self._name)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * max(len(self._text) + 2, 11)))
        show_text(self.field, self._text)
        if self._spec.slider and not self.slider.isSliderDown():
            self._unit = 10.0 ** round(math.log10(spread or 1.0))
            low, high = self._spec.slider
            share = math.log(min(max(value / self._unit, low), high) / low) / math.log(high / low)
            self.slider.setValue(round(_NOTCHES * share))

    def event(self, event: QEvent) -> bool:
        """Esc in the field takes back what was typed."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() == Qt.Key.Key_Escape
        ):
            self.field.setText(self._text)
            self.field.clearFocus()
        return super().event(event)

    def _typed(self, text: str) -> None:
        self.field.setText(self._text)  # It stays if the new value is refused.
        if text != self._text:  # A default stays a default.
            self._session.set(**{self._name: typed_number(text)})

    def _slid(self, notch: int) -> None:
        assert self._spec.slider is not None
        low, high = self._spec.slider
        value = self._unit * low * (high / low) ** (notch / _NOTCHES)
        self._session.set(self._gesture, **{self._name: significant(value)})

    def _new_gesture(self) -> None:
        self._gesture = object()
