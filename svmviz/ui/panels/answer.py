"""What was found: plain words first, new points to try on it, and the numbers behind it."""

from PySide6.QtWidgets import QSizePolicy

from svmviz.app.session import Session
from svmviz.core.answer.answer import Answer
from svmviz.core.notation import shortened
from svmviz.core.study.frame import Frame
from svmviz.core.svm.svm_types import pairs
from svmviz.scene.answer.programme import programme
from svmviz.scene.answer.words import FEW_POINTS, KktTable, class_name, summary, working
from svmviz.scene.blocks import Block, Paragraph
from svmviz.scene.formulas import verbatim
from svmviz.ui.controls.fold import Fold
from svmviz.ui.controls.layouts import column, holding, row
from svmviz.ui.controls.text import label
from svmviz.ui.controls.widgets import choose, combo, fill
from svmviz.ui.controls.writing import Writing
from svmviz.ui.panels.answer_table import AnswerTable
from svmviz.ui.panels.base import Panel
from svmviz.ui.panels.trial import FileTrial, PointTrial

_MOST_TERMS, _MOST_NAMED_TERMS = 21, 7  # The working has them all.
_TIPS = (
    "Drag a ringed point, and then a plain one. Press Space to watch the answer being found. "
    "New to this? Start with the Lessons menu."
)
_THE_GAME = (
    "Find the line that parts the classes with the widest empty street between its dashed margins.",
    "**Width** is that street's. **Slack** adds up how far points stand inside it, or beyond it. "
    "**Cost** rises with slack and falls with width, and the best line has the lowest.",
    "To see that line, press **Settle** or tick **Show optimum**.",
)
_TOO_MANY = f"With at most {FEW_POINTS} points, the primal, the kernel matrix and the dual are written out here."


class AnswerPanel(Panel):
    rest_ms, wordy = 120, True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.summary, self.working, self.programme = map(Writing, ("What was found", "The working", "The problem"))
        self.table, self.point, self.file = AnswerTable(session), PointTrial(session), FileTrial(session)
        self.pair = combo("Classes", "The pair of classes whose boundary is told here.", {}, self._choose_pair)
        self.pair.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._pair_row = holding(choice := row("Boundary between", self.pair))
        choice.setStretch(1, 1)
        self.folds = {
            "table": Fold("Each α and its KKT condition", "What each point adds.", self.table, self.refresh),
            "working": Fold("From α to w, b and the margin", "The arithmetic.", self.working, self.refresh),
            "programme": Fold(
                "The primal and the dual", "The problem, with its numbers.", self.programme, self.refresh
            ),
        }
        details = column(*self.folds.values(), spacing=0)
        self._guided = False
        self._tips = label(_TIPS, "muted", wrap=True)
        body = column(self._pair_row, self.point, self.file, details, self._tips, spacing=12)
        self._body = holding(body)
        self.setLayout(column(self.summary, self._body, None, margin=12, spacing=14))
        session.trying.changed.connect(self.refresh)

    def set_active(self, active: bool) -> None:
        self.active = active
        self.session.trying.show(active)
        super().set_active(active)

    def set_up(self, **options: object) -> None:
        """A lesson can open the folds, by their names."""
        for name, fold in self.folds.items():
            fold.button.setChecked(bool(options.get(name, fold.is_open)))

    def set_guided(self, guided: bool) -> None:
        """A lesson says what to do next, so the panel's own tips would only compete with it."""
        self._guided = guided
        self.refresh()

    def show_frame(self, frame: Frame) -> None:
        answer, score = self.session.trying.answer, frame.training_score
        has_answer = answer is not None and answer.model.status != "not separable"
        self._body.setVisible(has_answer)
        if answer is None or score is None:
            self.summary.show_blocks(_absence(frame))
            return
        most = _MOST_TERMS if max(map(len, answer.names)) <= 3 else _MOST_NAMED_TERMS
        self.summary.show_blocks(summary(answer, score, most))
        self._tips.setVisible(frame.edge_on is None and frame.position is None and not self._guided)
        if has_answer:
            self._show_details(answer)

    def _show_details(self, answer: Answer) -> None:
        names = [shortened(class_name(answer.whole, each), 16) for each in answer.whole.classes.tolist()]
        self._pair_row.setVisible(len(names) > 2)
        fill(self.pair, {k: f"{names[a]} and {names[b]}" for k, (a, b) in enumerate(pairs(len(names)))})
        choose(self.pair, answer.pair)
        self.point.refresh()
        self.file.refresh()
        if self.folds["table"].is_open:
            tried = self.session.trying.tried
            self.table.show_table(KktTable.of(answer, tried.trial if tried else None))
        if self.folds["working"].is_open:
            self.working.show_blocks(working(answer))
        if self.folds["programme"].is_open:
            self.programme.show_blocks(programme(answer) or [Paragraph(_TOO_MANY)])

    def _choose_pair(self, pair: int) -> None:
        self.session.document.look(pair=pair)


def _absence(frame: Frame) -> list[Block]:
    if frame.model is not None and frame.experiment.hides_optimum:
        return [Paragraph("The answer is hidden while you look for it.", strong=True), *map(Paragraph, _THE_GAME)]
    if frame.model is not None and frame.model.empty:
        title, why = "There is no answer.", verbatim(frame.model.advice)
    else:
        title, why = "There is no answer yet.", "What the model finds in your points will be told here."
    return [Paragraph(title, strong=True), Paragraph(why)]
