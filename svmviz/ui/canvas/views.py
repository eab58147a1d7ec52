"""The switch between the views of the canvas."""

from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from svmviz.app.session import Session
from svmviz.core.study.projection import Kind
from svmviz.ui.controls.widgets import control, label, made, row

_VIEWS: dict[Kind, tuple[str, str]] = {
    "slice": ("Slice", "The model over two of the features. Points can be added and dragged here."),
    "pca": ("Components", "A slice along the directions in which the points vary most."),
    "margin": ("Margin", "The boundary seen edge on in the kernel's feature space. It is exact for any features."),
}


class ViewSwitch(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.buttons: dict[Kind, QToolButton] = {}
        for kind, (name, tip) in _VIEWS.items():
            self.buttons[kind] = button = control(made(QToolButton, text=name, checkable=True), name, tip)
            button.clicked.connect(partial(self._choose, kind))
        self.note = label(role="muted", wrap=True)
        layout = row(*self.buttons.values(), self.note, margin=3)
        layout.setStretch(len(self.buttons), 1)
        self.setLayout(layout)
        session.document.changed.connect(self._refresh)
        session.pictured.connect(self._refresh)

    def _choose(self, kind: Kind) -> None:
        if kind != self._session.experiment.projection.kind:
            self._session.look_at(kind)
        self._refresh()

    def _refresh(self) -> None:
        experiment, picture = self._session.experiment, self._session.picture
        self.buttons["slice"].setText("Slice" if experiment.sliced else "Plane")
        self.buttons["pca"].setVisible(experiment.sliced or experiment.projection.kind == "pca")
        for kind, button in self.buttons.items():
            button.setChecked(kind == experiment.projection.kind)
        self.note.setText(picture.note if picture else "")
