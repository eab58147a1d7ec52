"""Lagrange multipliers on a small problem, with constraints that can be dragged."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent

from svmviz.app.session import Session
from svmviz.core.arrays import Floats
from svmviz.core.notation import exact, number
from svmviz.core.study.frame import Frame
from svmviz.core.study.lagrange import NORMALS, Optimum, Problem, solve
from svmviz.scene.lagrange import lagrange_sheet
from svmviz.scene.palette import Palette
from svmviz.scene.prose import maths, paragraphs
from svmviz.ui.controls.layouts import column, holding, row
from svmviz.ui.controls.text import rich_label
from svmviz.ui.controls.widgets import button, choose, combo, slider
from svmviz.ui.panels.base import Drawing, Panel
from svmviz.ui.render.sheet_view import SheetView, is_click

_KINDS = {"none": "No constraint", "equality": "An equality", "inequalities": "Two inequalities"}
_LEFT_SIDES = ("x_1 + 10x_2", "x_2 − 10x_1")
_LOWEST, _HIGHEST = -35, 25
"""The levels between which a line stays in view."""
_GRIP_PIXELS = 10


class LagrangePanel(Panel):
    needs_picture = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._held: int | None = None
        self.kind = combo("Constraints", "What the optimum has to obey.", _KINDS, lambda _: self.redraw())
        self.levels = [
            slider(f"Line {k}", f"Move line {k}. You can also drag it.", _HIGHEST, lambda _: self.redraw())
            for k in (1, 2)
        ]
        self.constraints, self.conditions = [rich_label(), rich_label()], rich_label(wrap=True)
        objective = rich_label(paragraphs("Minimise $f = (x_1 − 1)² + (x_2 + 2)²$"))
        for level in self.levels:
            level.setMinimum(_LOWEST)
        self.levels[1].setInvertedAppearance(True)  # So that the line goes the same way as the handle.
        self.levels[1].setInvertedControls(True)
        self.sheet = SheetView("The contours of f, the constraints and the optimum")
        self.sheet.pointed.connect(self._on_mouse)
        reset = button("Reset", "Put the constraints back where they started.", self.set_up)
        lines = (item for pair in zip(self.constraints, self.levels, strict=True) for item in pair)
        side = holding(
            column(objective, self.kind, *lines, self.conditions, None, row(None, reset, self.export_button()))
        )
        layout = row(self.sheet, side, margin=9)
        layout.setStretch(0, 7)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self.set_up()

    @property
    def problem(self) -> Problem:
        return Problem(self.kind.currentData(), tuple(level.sliderPosition() for level in self.levels))

    def set_up(self, **options: Any) -> None:
        choose(self.kind, Problem.kind)
        for control, level in zip(self.levels, Problem.levels, strict=True):
            control.setValue(round(level))
        self.redraw()

    def show_frame(self, frame: Frame) -> None:
        self.redraw()  # The palette may have changed.

    def drawing(self) -> Drawing:
        return partial(lagrange_sheet, self.problem)

    @staticmethod
    def usual_drawing(frame: Frame) -> Drawing:
        return partial(lagrange_sheet, Problem())

    def redraw(self) -> None:
        problem, palette = self.problem, self.session.palette
        best = solve(problem)
        self.sheet.show_sheet(lagrange_sheet(problem, palette), palette)
        for k, (text, level) in enumerate(zip(self.constraints, self.levels, strict=True)):
            used = k < len(problem.normals)
            text.setText(_constraint(problem, best, k, palette) if used else "")
            text.setVisible(used)
            level.setVisible(used)
        self.conditions.setText(paragraphs(_conditions(problem, best)))
        first, second = [*best.alpha.tolist(), 0.0, 0.0][:2]
        self.session.report(constraints=problem.kind, multiplier_1=first, multiplier_2=second)

    def _on_mouse(self, _: int, event: QMouseEvent, xy: Floats) -> None:
        pixels = self.problem.distances(xy) * self.sheet.views[0].viewport.scale[0]
        near = int(pixels.argmin()) if (pixels < _GRIP_PIXELS).any() else None
        if is_click(event):
            self._held = near
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._held = None
        elif self._held is not None:
            self.levels[self._held].setValue(round(NORMALS[self._held] @ xy))
            self.redraw()
        cursors = {None: Qt.CursorShape.ArrowCursor, 0: Qt.CursorShape.SizeVerCursor, 1: Qt.CursorShape.SizeHorCursor}
        self.sheet.setCursor(cursors[near if self._held is None else self._held])


def _constraint(problem: Problem, best: Optimum, k: int, palette: Palette) -> str:
    """Its formula and its multiplier, which lose their colour while the multiplier is 0."""
    level, on = problem.levels[k], bool(best.alpha[k])
    relation = "=" if problem.kind == "equality" else "≥"
    formula = f"g_{k + 1} = {_LEFT_SIDES[k]} {'+' if level < 0 else '−'} {exact(abs(level))} {relation} 0"
    values = f"α_{k + 1} = {_short(best.alpha[k])},  g_{k + 1} = {_short(problem.g(best.x)[k])}"
    state, colour = ("on", palette.colour(k)) if on else ("off", palette.muted)
    return f"{maths(formula)}<br><font color='{colour}'><b>{state}</b>&nbsp; {maths(values)}</font>"


def _conditions(problem: Problem, best: Optimum) -> str:
    optimum = f"**The optimum**\n\n$x = {_vector(best.x)},  f = {_short(best.value)}$\n\n"
    if problem.kind == "none":
        return optimum + "Nothing holds it back, so it lies where $∇f = 0$."
    pushes = " + ".join(f"α_{k + 1}∇g_{k + 1}" for k in range(len(problem.normals)))
    balance = f"$∇f = {_vector(best.gradient)}$\n${pushes} = {_vector(best.alpha @ problem.normals)}$\n\n"
    if problem.kind == "equality":
        return f"{optimum}**The arrows balance**\n\n{balance}An equality can push either way, so $α_1$ has either sign."
    products = (
        f"$α_{k}g_{k} = {_short(alpha)} × {_short(g)} = {_short(alpha * g)}$"
        for k, alpha, g in zip((1, 2), best.alpha, problem.g(best.x), strict=True)
    )
    signs = "**KKT:** no $α$ or $g$ is negative, and in each pair one is 0\n\n"
    return f"{optimum}**KKT:** the arrows balance\n\n{balance}{signs}" + "\n".join(products)


def _short(value: float) -> str:
    return number(round(float(value), 9))


def _vector(xy: Floats) -> str:
    return f"({_short(xy[0])}, {_short(xy[1])})"
