"""Which slice of many features is shown: its two axes, and where the other features are held."""

import numpy as np
from PySide6.QtWidgets import QFormLayout, QSizePolicy, QWidget

from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.notation import number, significant
from svmviz.core.study.looking import flattened
from svmviz.ui.controls.layouts import add_rows, column, holding, row
from svmviz.ui.controls.text import label
from svmviz.ui.controls.typed import typed_coordinate
from svmviz.ui.controls.widgets import button, choose, combo, fill, line_edit, show_text, slider

_HOLDS = {"medians": "Their medians", "point": "The selected point", "hand": "Values set by hand"}
_COMPONENTS, _NOTCHES = 10, 200


class SliceControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.across = combo("Across", "The slice's horizontal axis.", {}, lambda k: self._set_axis(0, k))
        self.up = combo("Up", "The slice's vertical axis.", {}, lambda k: self._set_axis(1, k))
        self.hold = combo("Others at", "Where the features that are not shown are held.", _HOLDS, self._set_hold)
        self.feature = combo("Held feature", "The feature to set by hand.", {}, lambda _: self._show_value())
        self.value = line_edit("Held value", "The value at which that feature is held.", self._typed)
        self.slider = slider("Held value slider", "Move the slice along that feature.", _NOTCHES, self._slid)
        self.flatten = button(
            "Train on the two shown", "Drop the other features. Undo brings them back.", self._flatten
        )

        self._form = QFormLayout()
        add_rows(self._form, self.across, self.up, self.hold)
        for box in self.across, self.up, self.hold, self.feature:
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        fields = row(self.feature, self.value)
        fields.setStretch(0, 3)
        fields.setStretch(1, 2)
        self._by_hand = holding(column(fields, self.slider))
        self.setLayout(column(label("Slice", "heading"), self._form, self._by_hand, self.flatten))
        session.document.changed.connect(self._refresh)
        session.marked.connect(self._follow_selection)
        self._refresh()

    def _refresh(self) -> None:
        experiment = self._session.experiment
        projection, names = experiment.projection, experiment.feature_names
        if (state := (projection, names, experiment.regression)) == self._shown:
            return
        self._shown = state
        self.setVisible(experiment.sliced and projection.kind != "margin")
        if self.isHidden():
            return

        components = projection.kind == "pca"
        axes = [f"Component {k + 1}" for k in range(min(len(names), _COMPONENTS))] if components else names
        chosen = projection.components if components else projection.features
        for box, axis in zip((self.across, self.up), chosen, strict=True):
            fill(box, dict(enumerate(axes)))
            choose(box, axis)
        self._form.setRowVisible(self.up, not experiment.regression)
        varied = () if components else chosen[: 2 - experiment.regression]
        fill(self.feature, {k: name for k, name in enumerate(names) if k not in varied})
        if projection.held is None:
            choose(self.hold, "medians")
        elif self.hold.currentData() == "medians":
            choose(self.hold, "hand")
        self._show_value()

    def _show_value(self) -> None:
        self._by_hand.setVisible(self.hold.currentData() == "hand")
        if self.hold.currentData() == "hand":
            value, (low, high) = self._session.experiment.held[self.feature.currentData()], self._range()
            show_text(self.value, number(value, 6))
            if not self.slider.isSliderDown():
                self.slider.setValue(round(_NOTCHES * np.clip((value - low) / ((high - low) or 1.0), 0, 1)))

    def _range(self) -> tuple[float, float]:
        values = self._session.experiment.points.coordinates[:, self.feature.currentData()]
        return (float(values.min()), float(values.max())) if len(values) else (-1.0, 1.0)

    def _set_axis(self, which: int, axis: int) -> None:
        """Choosing the other axis's feature swaps the two."""
        projection = self._session.experiment.projection
        old = projection.components if projection.kind == "pca" else projection.features
        other = old[which] if axis == old[1 - which] else old[1 - which]
        self._session.look_at(projection.kind, (other, axis) if which else (axis, other))

    def _set_hold(self, hold: str) -> None:
        if hold == "point" and len(self._session.selection) != 1:
            self._session.said.emit("Click a point, and the slice passes through it.")
        self._hold_at(None if hold == "medians" else self._session.experiment.held)
        self._follow_selection()
        self._show_value()

    def _follow_selection(self) -> None:
        if self.isVisible() and self.hold.currentData() == "point" and len(self._session.selection) == 1:
            self._hold_at(self._session.experiment.points.coordinates[self._session.selection[0]])

    def _typed(self, text: str) -> None:
        try:
            self._set_value(typed_coordinate(text, "A held value"))
        except InputError as error:
            self._session.refused.emit(str(error))
        self._show_value()

    def _slid(self, notch: int) -> None:
        self._set_value(significant(float(np.interp(notch, (0, _NOTCHES), self._range())), 6))

    def _set_value(self, value: float) -> None:
        held = self._session.experiment.held.copy()
        held[self.feature.currentData()] = value
        self._hold_at(held)

    def _hold_at(self, point: np.ndarray | None) -> None:
        experiment = self._session.experiment
        projection = experiment.projected(held=None if point is None else tuple(point.tolist())).projection
        if projection != experiment.projection:
            self._session.document.look(projection=projection)

    def _flatten(self) -> None:
        self._session.document.edit("Train on the two shown", flattened(self._session.experiment))
