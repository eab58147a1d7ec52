"""What the mouse does on the canvas. A gesture lasts from press to release, and is one undo step."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.app.session import NOTHING, Session
from svmviz.core.arrays import Floats, Ints
from svmviz.core.notation import counted
from svmviz.core.study.own_line import Attempt, Line
from svmviz.core.study.points import Points
from svmviz.scene.palette import faded
from svmviz.scene.parts import Areas, Part, rectangle
from svmviz.ui.render.painting import Viewport

_SLIP = 3  # Pixels by which a click may slip before it is a drag.
_HANDLE_REACH, _LINE_REACH = 13, 6  # Pixels.


@dataclass(frozen=True)
class Mouse:
    pixels: Floats
    viewport: Viewport
    grid: Floats | None = None
    """The size of the cells that places snap to."""

    @property
    def xy(self) -> Floats:
        return self.rounded(self.viewport.to_data(self.pixels))

    def rounded(self, xy: Floats) -> Floats:
        """To a fraction of a pixel, so that the points' table and files show short numbers."""
        decimals = np.ceil(np.log10(np.abs(self.viewport.scale) * 2)).astype(int)
        return np.stack([np.round(xy[..., k], decimals[k]) for k in range(2)], axis=-1)

    def snapped(self, xy: Floats) -> Floats:
        return self.rounded(xy if self.grid is None else np.round(xy / self.grid) * self.grid) + 0.0

    def near(self, places: Floats, reach: float) -> list[int]:
        """The places within reach, nearest first."""
        dx, dy = (self.viewport.to_pixels(places) - self.pixels).T
        near = np.flatnonzero(dx * dx + dy * dy <= reach * reach)
        return near[np.hypot(dx[near], dy[near]).argsort(kind="stable")].tolist()


class Gesture:
    def __init__(self, session: Session, start: Mouse) -> None:
        self.session, self.start = session, start
        self._latest = session.experiment.points

    @property
    def overtaken(self) -> bool:
        """Whether something else, such as Undo or a file, has changed the points since this gesture did."""
        return self.session.experiment.points is not self._latest

    def move(self, mouse: Mouse) -> None:
        pass

    def overlay(self) -> list[Part]:
        return []

    def edit(self, name: str, points: Points) -> None:
        self._latest = points
        self.session.document.edit(name, self.session.experiment.but(points=points), gesture=self)


class Drag(Gesture):
    def __init__(self, session: Session, start: Mouse, rows: Ints) -> None:
        super().__init__(session, start)
        self._rows, self._points, self._moving = rows, session.experiment.points, False

    def move(self, mouse: Mouse) -> None:
        self._moving = self._moving or bool(np.abs(mouse.pixels - self.start.pixels).max() >= _SLIP)
        if self._moving:
            plane, start = self.session.experiment.plane, self._points.coordinates[self._rows]
            xy, shift = plane.places(start), mouse.xy - self.start.xy
            to = plane.moved(start, mouse.snapped(xy + shift) if len(xy) == 1 else xy + mouse.snapped(shift))
            name = "point" if len(to) == 1 else counted(len(to), "point")
            self.edit(f"Move {name}", self._points.moved(self._rows, to))


class Add(Drag):
    """The new point follows the mouse until the button is released."""

    def __init__(self, session: Session, start: Mouse, code: int) -> None:
        self.session, points = session, session.experiment.points
        self.edit("Add point", points.plus(session.experiment.in_slice(start.snapped(start.xy)[None]), code))
        super().__init__(session, start, np.array([len(points)]))


class LineGesture(Gesture):
    """A drag on the user's own line."""

    def __init__(self, session: Session, start: Mouse, line: Line) -> None:
        super().__init__(session, start)
        self.line = self._latest_line = line

    @property
    def overtaken(self) -> bool:
        return self.session.experiment.line is not self._latest_line

    def change(self, name: str, **changes: Any) -> None:
        self._latest_line = replace(self.line, **changes)
        self.session.document.edit(name, self.session.experiment.but(line=self._latest_line), gesture=self)


class Slide(LineGesture):
    def move(self, mouse: Mouse) -> None:
        self.change("Move your line", handles=self.line.handles + mouse.snapped(mouse.xy - self.start.xy))


class Turn(LineGesture):
    """One handle follows the mouse, and the line turns about the other."""

    def move(self, mouse: Mouse) -> None:
        handles, held = self.line.handles.copy(), self.start.near(self.line.handles, np.inf)[0]
        handles[held] = mouse.snapped(handles[held] + mouse.xy - self.start.xy)
        if np.hypot(*np.subtract(*mouse.viewport.to_pixels(handles))) > _HANDLE_REACH:
            self.change("Turn your line", handles=handles)


class Widen(LineGesture):
    def move(self, mouse: Mouse) -> None:
        if (frame := self.session.frame) and (mine := frame.attempt(self.line)):
            f, per_pixel = _under(mouse, mine)
            self.change("Move your margins", width=self.line.width * max(abs(f), (_LINE_REACH + 1) * per_pixel))


def line_grip(mouse: Mouse, line: Line, mine: Attempt, zoom: float) -> type[LineGesture] | None:
    """What a drag from here would do to the line."""
    if mouse.near(line.handles, _HANDLE_REACH * zoom):
        return Turn
    f, per_pixel = _under(mouse, mine)
    to_line, to_margin = abs(f) / per_pixel, abs(abs(f) - 1) / per_pixel
    if min(to_line, to_margin) > _LINE_REACH * zoom:
        return None
    return Slide if to_line < to_margin else Widen


def _under(mouse: Mouse, mine: Attempt) -> tuple[float, float]:
    """f at the mouse, and how much it changes in a pixel."""
    here, *beside = mine(mouse.viewport.to_data(mouse.pixels + np.array([[0, 0], [1, 0], [0, 1]])))
    return float(here), float(np.hypot(*(np.array(beside) - here)))


class Try(Gesture):
    """The point that is being tried follows the mouse. That is no edit."""

    def __init__(self, session: Session, start: Mouse, places: Floats) -> None:
        super().__init__(session, start)
        self._places = places

    @staticmethod
    def within_reach(session: Session, mouse: Mouse, zoom: float) -> bool:
        tried = session.trying.tried
        return tried is not None and bool(mouse.near(tried.predicted.places, _HANDLE_REACH * zoom))

    def move(self, mouse: Mouse) -> None:
        self.session.trying.drag_to(mouse.snapped(mouse.xy), next(iter(mouse.near(self._places, np.inf)), None))


class Spray(Gesture):
    def __init__(self, session: Session, start: Mouse, code: int, radius: float) -> None:
        super().__init__(session, start)
        self._code, self._radius, self._last = code, radius, start.pixels + 1e9
        self._random = np.random.default_rng(len(session.experiment.points))
        self.move(start)

    def move(self, mouse: Mouse) -> None:
        if np.hypot(*(mouse.pixels - self._last)) >= self._radius / 4:
            self._last, count = mouse.pixels, max(1, round(self._radius / 14))
            distances = self._radius * np.sqrt(self._random.random((count, 1)))  # Evenly over the disc.
            turns = 2 * np.pi * self._random.random(count)
            pixels = mouse.pixels + distances * np.column_stack([np.cos(turns), np.sin(turns)])
            xy = mouse.rounded(mouse.viewport.to_data(pixels))
            experiment = self.session.experiment
            self.edit("Spray points", experiment.points.plus(experiment.in_slice(xy), self._code))


class Erase(Gesture):
    def __init__(self, session: Session, start: Mouse, radius: float, places: Floats) -> None:
        super().__init__(session, start)
        self._radius, self._last, self._places = radius, start.pixels, places
        self.move(start)

    def move(self, mouse: Mouse) -> None:
        """It clears the whole way from the last position, however fast the mouse went."""
        points, stroke = self.session.experiment.points, mouse.pixels - self._last
        offsets = mouse.viewport.to_pixels(self._places) - self._last
        along = np.clip(offsets @ stroke / (stroke @ stroke + 1e-9), 0, 1)
        rows = np.flatnonzero(np.hypot(*(offsets - along[:, None] * stroke).T) <= self._radius)
        self._last = mouse.pixels
        if len(rows):
            self._places = np.delete(self._places, rows, axis=0)
            self.edit("Erase points", points.without(rows))


class Band(Gesture):
    def __init__(self, session: Session, start: Mouse, places: Floats, *, extend: bool) -> None:
        super().__init__(session, start)
        self._places, self._kept = places, session.selection if extend else NOTHING
        self.move(start)

    def move(self, mouse: Mouse) -> None:
        self._low, self._high = np.sort([self.start.xy, mouse.xy], axis=0)
        xy = self._places
        inside = ((self._low <= xy) & (xy <= self._high)).all(axis=1)
        inside[self._kept[self._kept < len(xy)]] = True
        self.session.select(np.flatnonzero(inside))

    def overlay(self) -> list[Part]:
        (left, bottom), (right, top), accent = self._low, self._high, self.session.palette.accent
        return [Areas([rectangle(left, right, bottom, top)], faded(accent, 0.08), accent)]


class Pan(Gesture):
    def move(self, mouse: Mouse) -> None:
        dx, dy = ((self.start.pixels - mouse.pixels) / self.start.viewport.scale).tolist()
        left, right, bottom, top = self.start.viewport.view
        self.session.document.look(view=(left + dx, right + dx, bottom + dy, top + dy))
