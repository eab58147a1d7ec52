"""The kernel: its formula, whether it is valid, and its matrix, which is linked to the canvas."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QMouseEvent

from svmviz.app.session import Session
from svmviz.core.arrays import Floats
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, same_problem
from svmviz.core.study.kernel_matrix import KernelMatrix, Spectrum
from svmviz.scene.kernel_sheets import cell_text, eigenvalue_scene, kernel_sheet, matrix_scene, verdict
from svmviz.scene.parts import Sheet
from svmviz.ui.controls.caption import Caption
from svmviz.ui.controls.layouts import column, footer, row
from svmviz.ui.controls.text import label
from svmviz.ui.controls.widgets import button
from svmviz.ui.panels.base import Drawing
from svmviz.ui.panels.formula import FormulaBox
from svmviz.ui.panels.study import Study
from svmviz.ui.render.scene_view import SceneView
from svmviz.ui.render.sheet_view import SheetView, is_click

_HINT = "Point at a cell, or at a point on the canvas."


class KernelPanel(Study):
    """As a study, it waits for a lull before it works on a changed problem, and so costs a drag nothing."""

    rest_ms = 60
    needs_picture = False  # Another formula may be the way out of a long wait.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.spectrum: Spectrum | None = None
        self.matrix: KernelMatrix | None = None
        """The spectrum's, with the step's pair and the points under the mouse brought into its sample."""
        self._cell: tuple[int, ...] = ()
        self._drawn: object = None
        self._kernel: object = None
        """The spectrum's."""
        self.formula = FormulaBox(session)
        self.heading, self.evidence, self.readout = label(role="heading"), label(wrap=True), Caption(1)
        self.show_pair = button("Show the pair", "Select the two points whose η is negative.", self._select_pair)
        self.show_pair.hide()
        self.sheet, self.bars = SheetView("The kernel matrix"), SceneView()
        self.bars.setAccessibleName("The eigenvalues")
        layout = column(
            self.formula,
            row(self.heading, None, self.show_pair),
            self.evidence,
            self.sheet,
            self.readout,
            self.bars,
            footer(self.message, self.export_button()),
            margin=9,
        )
        layout.setStretchFactor(self.sheet, 3)
        layout.setStretchFactor(self.bars, 1)
        self.setLayout(layout)
        self.sheet.pointed.connect(self._on_mouse)
        self.sheet.left.connect(partial(self._point_at, ()))
        session.marked.connect(self._mark)
        for signal in session.document.changed, self.formula.entered:
            signal.connect(self._show_verdict)

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        self._mark()

    def set_up(self, **options: Any) -> None:
        if options.get("typing"):
            self.formula.begin()

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        if not self.up_to_date:
            self.session.readings.pop("validity", None)
        self._mark()

    def study(self, experiment: Experiment) -> None:
        frame = self.session.frame
        if frame is None or not same_problem(frame.experiment, experiment):
            self._studied = None  # The next frame starts it.
        elif (model := frame.model) is None:
            self.fail(frame.problem)
        else:
            codes = frame.experiment.points.codes
            self.work(lambda job: Spectrum.of(KernelMatrix.of(model, codes), job.checkpoint), self._finish)

    def outdated(self, old: Experiment, new: Experiment) -> bool:
        """A run of many classes has only the points of its own pair."""
        return super().outdated(old, new) or (len(new.classes) > 2 and (old.step is None) != (new.step is None))

    def _finish(self, spectrum: Spectrum) -> None:
        self.spectrum, self.matrix = spectrum, spectrum.matrix
        self._kernel = self._studied and self._studied.settings.kernel
        self._show_verdict()
        self.redraw()
        self.session.report(validity=spectrum.validity)

    def _show_verdict(self) -> None:
        """It stands under the formula's box, so it must not be left there under another formula."""
        is_current = self._kernel == self.session.experiment.settings.kernel and not self.formula.refused
        spectrum = self.spectrum if is_current else None
        heading, evidence = verdict(spectrum) if spectrum else ("", "")
        self.heading.setText(heading)
        self.evidence.setText(evidence)
        self.show_pair.setVisible(spectrum is not None and spectrum.pair is not None)

    def redraw(self) -> None:
        if self.spectrum is not None:
            self.bars.show_scene(eigenvalue_scene(self.spectrum, self.session.palette), self.session.palette)
        self.bars.setVisible(self.spectrum is not None)
        self._drawn = None
        self._mark()

    def clear(self) -> None:
        self.spectrum = self.matrix = None
        self.readout.setText("")
        self._show_verdict()
        self.sheet.clear()
        self.redraw()

    def drawing(self) -> Drawing | None:
        return partial(kernel_sheet, self.spectrum, self._studied) if self.spectrum and self._studied else None

    def _mark(self) -> None:
        """The canvas and the matrix show the same points: those under the mouse, or else one or two selected ones."""
        session = self.session
        chosen = session.selection.tolist() if session.numbers_hold and len(session.selection) <= 2 else []
        marked = tuple(self._cell or (chosen if session.hovered in chosen else self.hovered) or chosen)
        session.show_reach(marked if self.active else ())
        if not self.active or self.spectrum is None or self._studied is None or not self.up_to_date:
            return
        pair = session.frame.working.points if session.frame and session.frame.working else ()
        if (drawn := (self.spectrum, pair, marked)) != self._drawn:
            self._drawn, palette = drawn, session.palette
            start = self.matrix if self._cell and self.matrix else self.spectrum.matrix  # A cell stays under the mouse.
            self.matrix = matrix = start.including([*pair, *marked])
            self.sheet.show_sheet(Sheet([matrix_scene(matrix, self._studied, palette, pair, marked)]), palette)
            self.readout.setText(cell_text(matrix, marked) or cell_text(matrix, pair) or _HINT)

    def _on_mouse(self, _: int, event: QMouseEvent, xy: Floats) -> None:
        cells, matrix = [math.floor(-xy[1]), math.floor(xy[0])], self.matrix
        if matrix is None or not self.up_to_date or not 0 <= min(cells) <= max(cells) < len(matrix.shown):
            self._point_at(())
            return
        self._point_at(tuple(matrix.rows[matrix.shown[cells]].tolist()))
        if is_click(event):
            self.session.select(np.unique(self._cell))

    def _point_at(self, cell: tuple[int, ...]) -> None:
        if cell != self._cell:
            self._cell = cell
            self.session.hover(cell[0] if cell else None)
            self._mark()

    def _select_pair(self) -> None:
        if self.spectrum and self.spectrum.pair and self.up_to_date:
            self.session.select(np.unique(self.spectrum.pair))
