"""The switch between the views of the canvas."""

from collections.abc import Mapping

from PySide6.QtCore import Signal

from svmviz.app.session import Session
from svmviz.core.study.projection import VIEWS
from svmviz.ui.controls.switch import Switch

_PROJECTIONS = {
    "slice": ("Slice", "The model over two of the features. Points can be added and dragged here."),
    "pca": ("Components", "A slice along the directions in which the points vary most."),
    "margin": ("Margin", "The boundary seen edge on, as a straight line. It is exact for any features and kernel."),
}


class ViewSwitch(Switch):
    """The projections of the canvas itself, and then the `others`, which take its place."""

    switched = Signal(str)
    """The key of one of the others, or nothing for the canvas itself."""

    def __init__(self, session: Session, others: Mapping[str, tuple[str, str]]) -> None:
        super().__init__({**_PROJECTIONS, **others}, self.choose)
        self._session, self._other = session, ""
        session.document.changed.connect(self._refresh)
        session.document.replaced.connect(lambda: self.show_other(""))  # The others do not suit every experiment.

    def choose(self, key: str) -> None:
        self.show_other("" if key in _PROJECTIONS else key)
        if key in _PROJECTIONS and key != self._session.experiment.projection.kind:
            self._session.look_at(VIEWS[key])

    def show_other(self, key: str) -> None:
        self._other = key
        self.switched.emit(key)
        self._refresh()

    def _refresh(self) -> None:
        experiment = self._session.experiment
        self.buttons["slice"].setText("Slice" if experiment.sliced else "Plane")
        self.buttons["pca"].setVisible(experiment.sliced or experiment.projection.kind == "pca")
        self.mark(self._other or experiment.projection.kind)
