"""The scores of the user's own line, beside the optimum's."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from svmviz.app.comparing import Comparing
from svmviz.app.session import Session
from svmviz.scene.own_line import line_verdict, scores
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.text import label
from svmviz.ui.controls.widgets import button, check_box

_HEADINGS = {
    "Width": "The distance between the two dashed margins, 2/‖w‖. Wider is better.",
    "Slack": "How far the points fall short of their margins, added up: Σξ. A point on the line itself counts 1.",
    "Cost": "What the SVM makes as small as it can: ½‖w‖² for a narrow margin, plus C times the slack.",
}


class LineBar(QWidget):
    def __init__(self, session: Session, comparing: Comparing) -> None:
        super().__init__()
        self._session = session
        self.mine, self.best = ([label() for _ in _HEADINGS] for _ in range(2))
        self.verdict = label(wrap=True)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.reveal = check_box("Show optimum", "Draw the best line under yours.", comparing.reveal)
        self.settle = button("Settle", "Let your line slide to the optimum, and watch its cost fall.", comparing.settle)
        table = QGridLayout()
        table.setVerticalSpacing(0)
        table.setHorizontalSpacing(12)
        table.addWidget(label("Your line", "heading"), 1, 0)
        table.addWidget(label("Optimum"), 2, 0)
        for k, (name, tip) in enumerate(_HEADINGS.items()):
            for place, cell in enumerate((label(name, "muted"), self.mine[k], self.best[k])):
                cell.setToolTip(f"<p>{tip}</p>")
                cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                cell.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.0000"))
                table.addWidget(cell, place, k + 1)
        side = column(self.verdict, row(self.settle, self.reveal, None), spacing=2)
        side.setStretch(0, 1)
        layout = row(table, side, spacing=16)
        layout.setContentsMargins(8, 0, 4, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()
        session.document.changed.connect(self._refresh)
        session.pictured.connect(self._refresh)

    def _refresh(self) -> None:
        experiment, frame = self._session.experiment, self._session.frame
        self.setVisible(experiment.line_in_sight)
        if experiment.line is None or not experiment.line_in_sight:
            return
        mine, best = (frame.attempt(experiment.line), frame.best_attempt) if frame else (None, None)
        for cell, text in zip(self.mine + self.best, scores(mine) + scores(best), strict=True):
            cell.setText(text)
        self.verdict.setText(line_verdict(mine, best) if mine else "")
        self.reveal.setChecked(experiment.line.revealed)
        self.settle.setEnabled(best is not None)
