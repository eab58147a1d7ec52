"""Making a sample shape with any number of points."""

from PySide6.QtWidgets import QWidget

from svmviz.app.session import Session
from svmviz.core.data.dataset import MAX_POINTS
from svmviz.core.data.samples import SHAPES, generate
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.looking import first_look
from svmviz.io.opening import Opened, sample_experiment
from svmviz.scene.canvas import points_scene
from svmviz.ui.controls.layouts import add_rows, column, row
from svmviz.ui.controls.widgets import combo, decimal_spin, spin
from svmviz.ui.dialogs.base import Dialog
from svmviz.ui.render.scene_view import SceneView


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Generate points", "Generate")
        titles = {name: shape.title for name, shape in SHAPES.items()}
        self.preview = SceneView()
        self.preview.setMinimumSize(400, 340)
        self.shape = combo("Shape", "How the points are laid out.", titles, self._reset)
        self.count = spin("Points", "How many points, over both classes.", 2, MAX_POINTS, 2, self._show)
        self.noise = decimal_spin("Noise", "The spread of the random shift that each point gets.", 0, 10, 0, self._show)
        self.noise.setSingleStep(0.02)
        self.seed = spin("Seed", "The same seed gives the same points.", 0, 999_999, 0, self._show)
        add_rows(self.form, self.shape, self.count, self.noise, self.seed)
        self.setLayout(column(row(self.form, self.preview), self.footer(), margin=12))
        self._reset(self.shape.currentData())

    def _reset(self, name: str) -> None:
        self.count.setValue(SHAPES[name].count)
        self.noise.setValue(SHAPES[name].noise)
        self._show()

    def _experiment(self) -> Experiment:
        name = self.shape.currentData()
        data = generate(name, self.count.value(), self.noise.value(), self.seed.value())
        return sample_experiment(name, data)

    def _show(self, *_: object) -> None:
        palette = self.session.palette
        self.preview.show_scene(points_scene(self._experiment(), palette), palette)

    def confirm(self) -> None:
        if self.session.document.open(Opened(first_look(self._experiment()))):
            self.accept()
