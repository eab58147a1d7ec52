"""A field for each text of a picture, and for its limits."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from svmviz.core.errors import InputError
from svmviz.core.notation import exact, number
from svmviz.core.study.design import Design
from svmviz.scene.edits import axis_keys, editable, title_of
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.layouts import row
from svmviz.ui.controls.text import elided, label
from svmviz.ui.controls.typed import typed_number
from svmviz.ui.controls.widgets import line_edit

_AS_TYPED = "It is printed exactly as typed. Empty it to leave it out."
_NOTHING = "left out"


class Words(QWidget):
    """Each field starts with the text as it will be printed. Only what differs from svmviz's own is kept."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self._changed, self._form = changed, QFormLayout(self)
        self.title = self._field("Title", _AS_TYPED)
        self.labels = [self._field(f"{axis} label", _AS_TYPED) for axis in "xy"]
        tip = "Leave both empty to show what the window shows."
        self.limits = [[self._field(f"{axis} {end}", tip) for end in ("from", "to")] for axis in "xy"]
        self._form.addRow("Title", self.title)
        for axis, name, (first, last) in zip("xy", self.labels, self.limits, strict=True):
            self._form.addRow(f"{axis} label", name)
            self._form.addRow(f"{axis} from", row(first, "to", last))
        self._form.addRow(label("Captions and legend. A # stands for a number.", "muted", wrap=True))
        self.others: dict[str, QLineEdit] = {}
        self._picture, self._title, self._keys, self._names = "", "", ("", ""), ("", "")
        self.setEnabled(False)

    def _field(self, name: str, tip: str) -> QLineEdit:
        field = line_edit(name, tip, lambda _: None)
        field.setPlaceholderText(_NOTHING)
        field.textEdited.connect(lambda _: self._changed())
        return field

    def offer(self, sheet: Sheet, picture: str, design: Design, *, moving: bool) -> None:
        """The texts of this sheet, which is in svmviz's own words."""
        scene, texts = sheet.scenes[0], editable(sheet, moving=moving)
        if picture != self._picture:
            self._picture, self._title, self._keys = picture, title_of(sheet), axis_keys(sheet, picture)
            self._names = scene.x.label, scene.y.label
            _show(self.title, design.titles.get(picture, self._title))
            for k, (axis, key) in enumerate(zip((scene.x, scene.y), self._keys, strict=True)):
                _show(self.labels[k], design.wording.get(key, axis.label))
                self.labels[k].setEnabled(scene.framed)
                for end, field in enumerate(self.limits[k]):
                    _show(field, exact(design.limits[key][end]) if key in design.limits else "")
                    field.setPlaceholderText(number(scene.view[2 * k + end]))
                    field.setEnabled(scene.framed and axis.ticks is None)
        if texts != list(self.others):
            for field in self.others.values():
                self._form.removeRow(field)
            self.others = {text: self._field(text, f"In place of “{text}”. {_AS_TYPED}") for text in texts}
            for text, field in self.others.items():
                _show(field, design.wording.get(text, text))
                self._form.addRow(label(elided(self, text, 13)), field)
        self.setEnabled(True)

    def written_into(self, design: Design) -> Design:
        if not self._picture:
            return design
        titles, wording, limits = dict(design.titles), dict(design.wording), dict(design.limits)
        fields = [(titles, self._picture, self._title, self.title)]
        fields += [(wording, text, text, field) for text, field in self.others.items()]
        fields += [(wording, *each) for each in zip(self._keys, self._names, self.labels, strict=True)]
        for chosen, key, own, field in fields:
            if field.text() == own:
                chosen.pop(key, None)
            else:
                chosen[key] = field.text()
        for key, ends in zip(self._keys, self.limits, strict=True):
            limits.pop(key, None)
            if any(field.text().strip() for field in ends):
                first, last = (typed_number(field.text().strip() or field.placeholderText()) for field in ends)
                if isinstance(first, str) or isinstance(last, str):
                    raise InputError("An axis's limits must be numbers.")
                limits[key] = first, last
        return design.but(titles=titles, wording=wording, limits=limits)

    def without_limits(self) -> None:
        for field in *self.limits[0], *self.limits[1]:
            field.clear()


def _show(field: QLineEdit, text: str) -> None:
    field.setText(text)
    field.setCursorPosition(0)
