"""The box in which a kernel's formula is typed."""

import html

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.formula.syntax import FormulaError
from svmviz.core.formula.tree import FUNCTIONS
from svmviz.core.svm.kernel_types import KERNELS
from svmviz.core.svm.own_kernels import checked_kernel
from svmviz.ui.controls.layouts import column, row
from svmviz.ui.controls.text import rich_label
from svmviz.ui.controls.widgets import line_edit

_HINT = "Type your own in dot, dist, x1, z1, gamma or a kernel's name."
_TIP = (
    "A formula for the two points x and z, such as (dot + 1)^2, 1/(1 + gamma*dist^2), rbf + 0.1*linear or min(x1, z1). "
    "dot is x·z, dist is ‖x − z‖, and x1 is the first feature of x. gamma, sigma, degree and coef0 are the settings. "
    f"The kernels are {', '.join(KERNELS)}. The functions are {', '.join(FUNCTIONS)}."
)
_CONTEXT = 18  # Characters on each side of a fault.


class FormulaBox(QWidget):
    """It starts from the formula of the kernel in use, which is easier to change than an empty box is to fill."""

    entered = Signal()
    """Whether or not the formula was taken."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.field = line_edit("Kernel formula", _TIP, self._enter)
        self.note = rich_label(_HINT, "muted", wrap=True)
        self.field.textEdited.connect(lambda: self.note.setText(_HINT))
        self.setLayout(column(row("K(x, z) =", self.field), self.note))
        session.document.changed.connect(self._follow)
        self._follow()

    @property
    def refused(self) -> bool:
        return bool(self.field.property("refused"))

    def begin(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _follow(self) -> None:
        settings = self._session.experiment.settings
        if settings.kernel != self._shown:
            self._shown = settings.kernel
            self.field.setProperty("refused", False)
            self.field.setText(settings.kernel_type.definition)
            self.field.setPlaceholderText(f"{settings.kernel_type.title} kernel")
            self.note.setText(_HINT)

    def _enter(self, text: str) -> None:
        self.field.setProperty("refused", True)
        try:
            kernel = checked_kernel(text)
        except FormulaError as error:
            self._point_at(text, error)
        except InputError as error:
            self.note.setText(self._warning(str(error)))
        else:
            self.field.setProperty("refused", False)
            self._session.set(kernel=kernel)
        self.entered.emit()

    def _point_at(self, text: str, error: FormulaError) -> None:
        start, end, palette = error.start, min(error.end, error.start + _CONTEXT), self._session.palette
        before = "…" * (start > _CONTEXT) + text[max(start - _CONTEXT, 0) : start]
        after = text[end : end + _CONTEXT] + "…" * (len(text) > end + _CONTEXT)
        colours = f"color:{palette.paper}; background:{palette.warning}"
        fault = f'<b style="{colours}">{html.escape(text[start:end]) or "&nbsp;"}</b>'
        quoted = f'<code style="color:{palette.ink}">{html.escape(before)}{fault}{html.escape(after)}</code>'
        self.note.setText(f"{quoted}<br>{self._warning(error.cause)}")
        self.field.setCursorPosition(error.end)
        self.field.setSelection(error.start, error.end - error.start)

    def _warning(self, text: str) -> str:
        return f'<span style="color:{self._session.palette.warning}">{html.escape(text)}</span>'
