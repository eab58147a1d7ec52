"""The renderer for the screen: a scene in a pyqtgraph plot, with its title above and its legend below."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from svmviz.core.study.projection import View
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Axis, Scene
from svmviz.ui.controls.layouts import row
from svmviz.ui.controls.sizes import zoom_of
from svmviz.ui.controls.text import label
from svmviz.ui.controls.theme import on_paper
from svmviz.ui.render.legend import Legend
from svmviz.ui.render.painting import Viewport, colour_of
from svmviz.ui.render.plot import SMALLEST, Plot

_GREEDY, _UNBOUNDED = 10_000, 100_000
_SPACING = 3


class SceneView(QWidget):
    pointed = Signal(object, object)
    """A mouse event, and where it was in data units."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plot, self.legend, self._title = Plot(), Legend(), label(wrap=True)
        self.scene: Scene | None = None
        self._dress: object = None
        self._keeps_view = False
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        on_paper(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 6, 4)
        layout.setSpacing(_SPACING)
        layout.addStretch(1)
        layout.addWidget(self._title)
        layout.addLayout(centred := row(None, self.plot, None), _GREEDY)
        layout.addWidget(self.legend)
        layout.addStretch(1)
        centred.setSpacing(0)
        for place, stretch in enumerate((1, _GREEDY, 1)):
            centred.setStretch(place, stretch)
        self.plot.inside.sigResized.connect(self._hug, Qt.ConnectionType.QueuedConnection)
        self.plot.mouse.connect(lambda event, pixels: self.pointed.emit(event, self.viewport.to_data(pixels)))

    @property
    def viewport(self) -> Viewport:
        return self.plot.inside.viewport()

    @property
    def zoom(self) -> float:
        return zoom_of(self)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.scene is not None:
            self.show_scene(self.scene, self.plot.inside.colours, keep_view=self._keeps_view)

    def add_heading(self, widget: QWidget) -> None:
        self._layout.insertWidget(0, widget)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def show_scene(self, scene: Scene, palette: Palette, *, keep_view: bool = False) -> None:
        old, self.scene, inside = self.scene, scene, self.plot.inside
        inside.parts, inside.colours, inside.zoom, inside.framed = scene.parts, palette, self.zoom, scene.framed
        self._keeps_view = keep_view
        inside.crop = scene.view if scene.equal and scene.framed and not keep_view else None
        inside.least_marks = 0.5 if inside.crop else 0.7 if keep_view else 1.0
        if (dress := (scene.x, scene.y, scene.framed, palette, self.zoom)) != self._dress:
            self._dress = dress
            self._dress_axes(scene, palette)
        if old is None or old.equal != scene.equal:
            inside.setAspectLocked(scene.equal)
        if not keep_view and (old is None or (old.view, old.equal) != (scene.view, scene.equal)):
            self.set_view(scene.view)
        self._title.setText(scene.title)
        self._title.setVisible(bool(scene.title))
        self.legend.show_entries(scene.entries)
        self._hug()
        inside.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hug()

    def _hug(self) -> None:
        """A picture with equal axes takes only the room that it needs, so that its ticks and title stay close."""
        plot, inside, largest = self.plot, self.plot.inside, QSize(_UNBOUNDED, _UNBOUNDED)
        if inside.crop is not None:
            left, right, bottom, top = inside.crop
            axes = (plot.plotItem.size() - inside.size()).toSize()
            whole = self.size().shrunkBy(self._layout.contentsMargins())
            title = self._title.heightForWidth(whole.width()) + _SPACING if self._title.text() else 0
            room = whole - axes - QSize(0, title + _SPACING + self.legend.height())
            scale = min(room.width() / (right - left), room.height() / (top - bottom))
            largest = (QSize(round(scale * (right - left)), round(scale * (top - bottom))) + axes).expandedTo(SMALLEST)
        if largest != plot.maximumSize():
            plot.setMaximumSize(largest)

    def narrow_axes(self) -> None:
        """Give back the room that long tick labels took."""
        self._dress = None

    def set_view(self, view: View) -> None:
        self.plot.inside.setRange(xRange=view[:2], yRange=view[2:], padding=0)

    def _dress_axes(self, scene: Scene, palette: Palette) -> None:
        self.plot.setBackground(colour_of(palette.paper))
        self.plot.inside.setFont(self.font())
        for side, axis in ("bottom", scene.x), ("left", scene.y):
            shown = scene.framed and axis != Axis(ticks=())
            self.plot.showAxis(side, shown)
            if shown:
                self.plot.getAxis(side).dress(axis, palette, self.font())
