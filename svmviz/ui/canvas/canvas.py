"""The main picture, and the mouse on it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent

from svmviz.app.comparing import Comparing
from svmviz.app.session import NOTHING, Session
from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.study.frame import Frame
from svmviz.core.study.projection import View
from svmviz.scene.canvas import Picture, canvas_scene
from svmviz.scene.own_line import handle_marks
from svmviz.scene.palette import faded
from svmviz.scene.parts import Areas, Lines, Marks, Part, rectangle
from svmviz.scene.points import highlight, point_size
from svmviz.scene.reach import with_reach
from svmviz.scene.squared_paper import grid_steps
from svmviz.ui.canvas import gestures
from svmviz.ui.canvas.gestures import Gesture, LineGesture, Mouse
from svmviz.ui.canvas.line_bar import LineBar
from svmviz.ui.render.scene_view import SceneView

_Button, _Modifier, _Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_GRIP_CURSORS = {
    gestures.Turn: _Cursor.OpenHandCursor,
    gestures.Slide: _Cursor.SizeAllCursor,
    gestures.Widen: _Cursor.SplitVCursor,
}


class Canvas(SceneView):
    hovered = Signal(object)
    """The mouse's place in data units, or None when it leaves."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tool, self.radius, self.picking = "add", 28, False
        self._gesture: Gesture | None = None
        self._mouse: Mouse | None = None
        self._equal: bool | None = None
        self._visible: View | None = None
        """The view that the plot last showed, and reported to the experiment."""
        self._drawn = Frame(session.experiment)
        self.comparing = Comparing(session)
        self.line_bar = LineBar(session, self.comparing)
        self.add_heading(self.line_bar)
        self.setAccessibleName("Canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # The solver usually answers within this time, and then one repaint shows both the edit and its result.
        self._soon = QTimer(self, singleShot=True, interval=30)
        self._soon.timeout.connect(self.redraw)
        self.plot.mouse.connect(self._on_mouse)
        self.plot.wheeled.connect(self._on_wheel)
        self.plot.left.connect(self._on_leave)
        self.plot.inside.sigResized.connect(self._on_resize)
        session.document.changed.connect(self._on_change)
        session.document.replaced.connect(self.narrow_axes)
        session.pictured.connect(self.redraw)
        session.waiting.connect(self.redraw)
        session.marked.connect(self._redraw_unless_waiting)
        session.trying.changed.connect(self._redraw_unless_waiting)

    @property
    def places(self) -> Floats:
        """Where the experiment's points are drawn. It is empty while the picture is still that of other points."""
        if self._editable:
            return self._session.experiment.places.points
        same = self._drawn.experiment.points is self._session.experiment.points
        return self._drawn.places.points if same else np.empty((0, 2))

    @property
    def _editable(self) -> bool:
        """Whether a place on the canvas stands for a point. In the margin view it stands for many."""
        return "margin" not in (self._session.experiment.projection.kind, self._drawn.experiment.projection.kind)

    def redraw(self) -> None:
        self._soon.stop()
        session = self._session
        experiment, palette = session.experiment, session.palette
        unsolved = Picture(Frame(experiment), [], [])
        picture = session.picture or unsolved
        if experiment.projection.kind == "margin":  # Its points have no places until they are solved.
            self._drawn = picture.frame
        else:  # The points are drawn as they are now, over the last field that has these axes.
            self._drawn = unsolved.frame
            if picture.frame.edge_on or picture.frame.experiment.plane.names != experiment.plane.names:
                picture = unsolved
        if session.reach:
            picture = with_reach(picture, experiment, self.places, session.reach, self.viewport.view, palette)
        if session.delay:
            veil = Areas([rectangle(*self.viewport.view)], faded(palette.paper, 0.75), smooth=False)
            picture = Picture(picture.frame, [*picture.below, *picture.above, veil], [])
        scene = canvas_scene(picture, palette, ahead=self._drawn)
        glow = highlight(self.places, session.marked_rows, experiment, palette)
        self.show_scene(replace(scene, parts=[*scene.parts, glow, *self._overlay()]), palette, keep_view=True)
        if self._drawn.edge_on is not None and experiment.view is None:
            self.set_view(scene.view)

    def _redraw_unless_waiting(self) -> None:
        if not self._soon.isActive():
            self.redraw()

    def _overlay(self) -> list[Part]:
        session, experiment, palette = self._session, self._session.experiment, self._session.palette
        places = self.places if session.numbers_hold else np.empty((0, 2))
        parts = session.trying.parts(self._drawn, places, session.hovered_rows.tolist(), palette)
        parts += self._gesture.overlay() if self._gesture else []
        if experiment.line and experiment.line_in_sight:
            parts += handle_marks(experiment.line, palette)
        if self._mouse is not None and self._has_radius:
            turn = np.linspace(0, 2 * np.pi, 60)
            rim = self._mouse.pixels + self.radius * np.column_stack([np.cos(turn), np.sin(turn)])
            colour = palette.colour(session.code) if self.tool == "brush" else palette.ink
            parts.append(Lines([self.viewport.to_data(rim)], colour, 1.3))
        if self._mouse is not None and self.tool == "pointer":  # A spot that the back row can follow.
            parts.append(Marks(self._mouse.xy[None], size=22, fill=faded(palette.warning, 0.3)))
        return parts

    @property
    def _has_radius(self) -> bool:
        has_radius = self.tool == "erase" or (self.tool == "brush" and self._editable)
        return has_radius and self._session.experiment.step is None

    def _on_change(self) -> None:
        experiment = self._session.experiment
        if self._gesture is not None and self._gesture.overtaken:
            self._gesture = None
        if experiment.view is None and experiment.projection.kind == "margin":  # It follows the picture.
            self._visible, self._equal = None, False
            self._soon.start()
        elif experiment.view is None or experiment.view != self._visible or experiment.equal_axes != self._equal:
            # Changing between equal and free axes distorts the view, so it is fitted afresh.
            refit = experiment.view == self._visible and experiment.equal_axes != self._equal
            self._equal = experiment.equal_axes
            if experiment.view is None or refit:
                self.narrow_axes()
            self.redraw()
            self.set_view(experiment.view if experiment.view and not refit else experiment.fitted_view())
            self._report_view()
        elif not self._soon.isActive():
            self._soon.start()

    def _on_resize(self) -> None:
        if self._visible is not None and self._visible == self._session.experiment.view:
            self._report_view()

    def _report_view(self) -> None:
        """The plot widens a view to fill its own shape, and the field must cover all of that."""
        left, right, bottom, top = map(float, self.viewport.view)
        self._visible = (left, right, bottom, top)
        if self._visible != self._session.experiment.view:
            self._session.document.look(view=self._visible)

    def _on_wheel(self, pixels: Floats, notches: float) -> None:
        centre, factor = np.repeat(self.viewport.to_data(pixels), 2), 0.85**notches
        view = centre + factor * (np.array(self.viewport.view) - centre)
        sizes = view[1::2] - view[::2]
        if (sizes > 1e-7 * np.abs(centre[::2]) + 1e-40).all() and sizes.max() < 1e40:
            self._session.document.look(view=tuple(view.tolist()))

    def _on_leave(self) -> None:
        self._mouse = None
        self._session.hover(None)
        self.hovered.emit(None)
        self._redraw_unless_waiting()

    def _on_mouse(self, event: QMouseEvent, pixels: Floats) -> None:
        self._mouse = mouse = Mouse(pixels, self.viewport, grid_steps(self._session.experiment, self.viewport.view))
        try:
            if event.type() == QEvent.Type.MouseButtonRelease:
                self._gesture = None
                self._session.finalise()
            elif event.type() != QEvent.Type.MouseMove:
                self.setFocus()
                if 0 <= pixels[0] <= mouse.viewport.width and 0 <= pixels[1] <= mouse.viewport.height:
                    self._gesture = self._begin(event, mouse)
            elif self._gesture is not None:
                self._gesture.move(mouse)
                if type(self._gesture) is not gestures.Drag:  # A held point is read out with each picture already.
                    self.hovered.emit(mouse.xy)
            else:
                self._hover(mouse)
        except InputError as error:
            self._gesture = None
            self._session.refused.emit(str(error))
        if self._has_radius or self.tool in ("select", "pointer") or event.type() == QEvent.Type.MouseButtonRelease:
            self._redraw_unless_waiting()

    def _point_at(self, mouse: Mouse) -> int | None:
        return next(iter(self._points_at(mouse)), None)

    def _points_at(self, mouse: Mouse) -> list[int]:
        return mouse.near(self.places, (point_size(self._session.experiment) / 2 + 3) * self.zoom)

    def _grip(self, mouse: Mouse, point: int | None) -> type[LineGesture] | None:
        """The line's handles come before a point, and a point comes before the rest of the line."""
        line, frame = self._session.experiment.line, self._session.frame
        if not (line and frame and self._session.experiment.line_in_sight and (mine := frame.attempt(line))):
            return None
        grip = gestures.line_grip(mouse, line, mine, self.zoom)
        return grip if grip is gestures.Turn or (point is None and not self._has_radius) else None

    def _hover(self, mouse: Mouse) -> None:
        point, fixed = self._point_at(mouse), self._session.experiment.step is not None or not self._editable
        if gestures.Try.within_reach(self._session, mouse, self.zoom):
            shape, point = _Cursor.OpenHandCursor, None
        elif grip := self._grip(mouse, point):
            shape, point = _GRIP_CURSORS[grip], None
        elif point is not None and not self._has_radius:
            shape = _Cursor.PointingHandCursor if fixed else _Cursor.OpenHandCursor
        else:
            shape = _Cursor.ArrowCursor if fixed else _Cursor.CrossCursor
        self.plot.viewport().setCursor(shape)
        self._session.hover(point)
        self.hovered.emit(mouse.xy)

    def _begin(self, event: QMouseEvent, mouse: Mouse) -> Gesture | None:
        session, point = self._session, self._point_at(mouse)
        shift = bool(event.modifiers() & _Modifier.ShiftModifier)
        if event.button() == _Button.MiddleButton or event.modifiers() & _Modifier.AltModifier:
            return gestures.Pan(session, mouse)
        if event.button() not in (_Button.LeftButton, _Button.RightButton):
            return None
        if event.button() == _Button.LeftButton and gestures.Try.within_reach(session, mouse, self.zoom):
            return gestures.Try(session, mouse, self.places)
        if session.experiment.step is not None:
            self._click_while_stepping(self._points_at(mouse))
            return None
        other = shift or event.button() == _Button.RightButton
        if not other and session.experiment.line and (grip := self._grip(mouse, point)):
            return grip(session, mouse, session.experiment.line)
        code = int(session.code == 0) if other else session.code
        if self.tool == "brush" and self._editable:
            return gestures.Spray(session, mouse, code, self.radius)
        if self.tool == "erase":
            return gestures.Erase(session, mouse, self.radius, self.places)
        if self.tool == "add" and self._editable and (point is None or other):
            session.select(NOTHING)
            return gestures.Add(session, mouse, code)
        if point is None:
            return gestures.Band(session, mouse, self.places, extend=shift)
        if shift:
            session.select(np.setxor1d(session.selection, [point]))
            return None
        if point not in session.selection:
            session.select(np.array([point]))
        return gestures.Drag(session, mouse, session.selection) if self._editable else None

    def _click_while_stepping(self, near: list[int]) -> None:
        """A second click on points that coincide takes the next of them, so that they can be picked as a pair."""
        session = self._session
        first = int(session.selection[0]) if len(session.selection) == 1 else None
        if first in near:
            after = near.index(first) + 1
            near = near[after:] + near[:after]
        if self.picking and near and first is not None and near[0] != first:
            session.select(NOTHING)
            session.pick_pair(first, near[0])
        else:
            session.select(np.array(near[:1], np.int64))
