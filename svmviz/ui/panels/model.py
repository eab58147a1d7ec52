"""The settings. Only those that the chosen type and kernel use are shown."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from svmviz.app.session import Session
from svmviz.core.data.dataset import Label
from svmviz.core.errors import InputError
from svmviz.core.notation import exact
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.looking import with_settings
from svmviz.core.svm.libsvm_options import parse_options
from svmviz.core.svm.settings import SETTINGS, Settings, column_spreads
from svmviz.core.svm.svm_types import pairs
from svmviz.scene.formulas import rich
from svmviz.ui.controls import widgets
from svmviz.ui.controls.number_row import NumberRow
from svmviz.ui.controls.widgets import check_box, column, combo, control, holding, label, line_edit, made, row
from svmviz.ui.panels.base import Panel
from svmviz.ui.panels.slice import SliceControls

_WEIGHTINGS = {"equal": "Equal", "balanced": "Balanced", "each": "For each class"}


class ModelPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: object = None
        self._finite_c = 1.0
        self._paired: list[str] = []
        self.choices: dict[str, QComboBox] = {}
        self.numbers: dict[str, NumberRow] = {}
        self.switches: dict[str, QCheckBox] = {}
        self._rows: dict[str, QWidget] = {}
        self._formula = label(role="formula")
        self._formula.setTextFormat(Qt.TextFormat.RichText)
        self._formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._units = label(role="muted", wrap=True)
        self.hard = check_box("Hard margin", "Allow no slack at all: C = ∞.", self._set_hard)
        self.weighting = combo("Class weights", SETTINGS["class_weight"].help, _WEIGHTINGS, self._set_weighting)
        self.weights: dict[Label, QLineEdit] = {}
        self._weight_form = QFormLayout()
        self._rows["class_weight"] = holding(column(row("Weights", self.weighting), self._weight_form))
        self.options = line_edit("LIBSVM options", "Type an svm-train option line and press Enter.", self._set_options)
        self.options.setPlaceholderText("-s 0 -t 2 -c 1 -g 0.5")

        tip = "Each pair of classes is a problem of its own. Choose the one to step through, or to see edge on."
        self.pair = combo("Pair of classes", tip, {}, self._set_pair)
        self.pair.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._pair_row = holding(column("Pair of classes", self.pair))

        self.slice = SliceControls(session)
        self.advanced = control(
            made(QToolButton, text="Advanced", checkable=True), "Advanced", "Show the rarer settings."
        )
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.toggled.connect(self._unfold)
        usual = [
            *map(self._row, ("svm", "kernel")),
            self._formula,
            *map(self._row, ("sigma", "gamma", "degree", "coef0", "C")),
            self.hard,
            *map(self._row, ("nu", "epsilon", "scale")),
            self._units,
            self._row("rule"),
            self._pair_row,
            self.slice,
        ]
        rare = map(self._row, ("probability", "tol", "seed", "max_steps", "passes"))
        self._rare = holding(column(self._rows["class_weight"], *rare, "LIBSVM options", self.options))
        content = column(*usual, self.advanced, self._rare, None, margin=9)
        content.setSpacing(8)
        scroll = made(
            QScrollArea, widgetResizable=True, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(holding(content))
        self.setLayout(column(scroll))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 29))
        self._unfold(False)
        session.document.changed.connect(self.refresh)

    def _row(self, name: str) -> QWidget:
        spec, act = SETTINGS[name], partial(self._set, name)
        if spec.choices:
            self.choices[name] = box = combo(spec.label, spec.help, spec.choices, act)
            box.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 19))
            self._rows[name] = holding(row(spec.label, None, box))
        elif spec.kind is bool:
            self._rows[name] = self.switches[name] = check_box(spec.label, spec.help, act)
        else:
            self._rows[name] = self.numbers[name] = NumberRow(self.session, name, spec)
        return self._rows[name]

    def refresh(self) -> None:
        experiment = self.session.experiment
        if self.active:
            self._show_pairs(experiment)
        # Only a default σ depends on the points, and any edit fixes σ.
        state = (self.session.document.origin, experiment.settings, experiment.classes, experiment.holdout)
        if not self.active or state == self._shown:
            return
        self._shown, data = state, experiment.dataset().rows(~experiment.held_out)
        settings = experiment.settings.resolved(data.X)
        for name, widget in self._rows.items():
            widget.setVisible(settings.uses(name) and (name != "passes" or settings.rule == "simplified"))
        for name, box in self.choices.items():
            widgets.choose(box, getattr(settings, name))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(settings, name))
        spreads = {
            "sigma": experiment.default_sigma,
            "epsilon": 1.0 if settings.scale else float(column_spreads(experiment.points.coordinates[:, -1:])[0]),
        }
        for name, number in self.numbers.items():
            number.show_value(settings, spreads.get(name, 1.0))
        self.hard.setVisible(settings.svm == "c-svc")
        self.hard.setChecked(math.inf == settings.C)
        formula = settings.kernel_type.formula.format(gamma="γ", degree="degree", coef0="coef0")
        self._formula.setText(rich(f"K = {formula}"))
        self._units.setText(_units_note(settings))
        self._units.setVisible(bool(self._units.text()))
        weighting = "each" if isinstance(settings.class_weight, tuple) else settings.class_weight or "equal"
        widgets.choose(self.weighting, weighting)
        self._show_weights(self._weights() if weighting == "each" else {})

    def _show_pairs(self, experiment: Experiment) -> None:
        names = [experiment.class_name(code) for code in experiment.classes_trained]
        if names != self._paired:
            self._paired = names
            widgets.fill(self.pair, dict(enumerate(f"{names[a]} | {names[b]}" for a, b in pairs(len(names)))))
        self.pair.setCurrentIndex(min(experiment.pair, self.pair.count() - 1))
        self._pair_row.setVisible(len(names) > 2)

    def _set_pair(self, pair: int) -> None:
        self.session.playback.pause()
        experiment = self.session.experiment.live().but(pair=pair)
        live = self.session.experiment.step is None and experiment.projection.kind == "margin"
        self.session.document.edit("Choose classes", experiment if live else experiment.but(step=0))

    def _unfold(self, unfolded: bool) -> None:
        self._rare.setVisible(unfolded)
        self.advanced.setText("▾ Advanced" if unfolded else "▸ Advanced")

    def _set(self, name: str, value: object) -> None:
        settings = self.session.experiment.settings
        soften = {"C": self._finite_c} if name == "svm" and math.inf == settings.C else {}
        self.session.set(**{name: value}, **soften)

    def _set_hard(self, hard: bool) -> None:
        if hard:
            self._finite_c = self.session.experiment.settings.C
        self.session.set(C=math.inf if hard else self._finite_c)

    def _weights(self) -> dict[Label, float]:
        given = self.session.experiment.settings.class_weight
        return {
            label: dict(given if isinstance(given, tuple) else ()).get(label, 1.0)
            for label in self.session.experiment.classes
        }

    def _set_weighting(self, weighting: str) -> None:
        self.session.set(class_weight={"equal": None, "balanced": "balanced", "each": self._weights()}[weighting])

    def _show_weights(self, weights: dict[Label, float]) -> None:
        if list(weights) != list(self.weights):
            while self._weight_form.rowCount():
                self._weight_form.removeRow(0)
            self.weights = {}
            for code, own in enumerate(weights):
                name = self.session.experiment.class_name(code)
                field = line_edit(f"Weight of {name}", "This class's C is multiplied by it.", partial(self._weigh, own))
                self.weights[own] = field
                self._weight_form.addRow(label(name[:16]), field)
        for own, weight in weights.items():
            widgets.show_text(self.weights[own], exact(weight))

    def _weigh(self, own: Label, text: str) -> None:
        self.session.set(class_weight=self._weights() | {own: widgets.typed_number(text)})
        self._show_weights(self._weights())

    def _set_options(self, text: str) -> None:
        experiment = self.session.experiment
        try:
            regression = parse_options(text, 1).settings.task == "regression"
            options = parse_options(text, len(experiment.names) - regression)
        except InputError as error:
            self.session.refused.emit(str(error))
            return
        settings = options.settings.but(rule=experiment.settings.rule)
        self.session.document.edit("Apply LIBSVM options", with_settings(experiment, settings))
        self.options.clear()  # The controls show the settings now, and the line would soon be out of date.
        if options.folds:
            self.session.folds_requested.emit(options.folds)


def _units_note(settings: Settings) -> str:
    units = "standard deviations" if settings.scale else "the axes' units"
    notes = {
        (True, True): f"σ and ε are in {units}.",
        (True, False): f"σ is in {units}.",
        (False, True): f"ε is in {units}.",
    }
    return notes.get((settings.uses("sigma"), settings.uses("epsilon")), "")
