"""The settings. Only those that the chosen type and kernel use are shown."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLayout,
    QSizePolicy,
    QWidget,
)

from svmviz.app.session import Session
from svmviz.core.data.spreads import column_spreads
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.looking import with_settings
from svmviz.core.study.textbook import polynomial_gamma
from svmviz.core.svm.kernel_types import KERNELS, PARAMETERS
from svmviz.core.svm.libsvm_options import parse_options
from svmviz.core.svm.own_kernels import precomputed
from svmviz.core.svm.settings import SETTINGS, Settings
from svmviz.core.svm.svm_types import pairs
from svmviz.scene.explanations import setting_tip
from svmviz.scene.formulas import rich
from svmviz.ui.controls.layouts import column, holding, row
from svmviz.ui.controls.number_row import NumberRow
from svmviz.ui.controls.text import label, rich_label
from svmviz.ui.controls.widgets import check_box, choose, combo, fill, line_edit, unfolder
from svmviz.ui.panels.base import Panel
from svmviz.ui.panels.slice import SliceControls
from svmviz.ui.panels.weights import WeightControls

_TYPES = {
    "c-svc": "Classes (C-SVC)",
    "nu-svc": "Classes (ν-SVC)",
    "one-class": "One class",
    "epsilon-svr": "Curve (ε-SVR)",
    "nu-svr": "Curve (ν-SVR)",
}
_CAPTIONS = {"sigma": "Reach σ", "C": "Strictness C", "nu": "Share ν", "epsilon": "Tube ε", "coef0": "Constant coef0"}
_SHAPES = {"linear": "Straight.", "rbf": "Smooth, and of any shape.", "exponential": "Of any shape, with corners."}
"""What a kernel's boundary is like. The others show their formula, which says what their numbers mean."""
_KERNELS = {name: each.title for name, each in KERNELS.items()} | {"formula": "Your formula…"}
_SPECS = SETTINGS | {
    "svm": replace(SETTINGS["svm"], choices=_TYPES),
    "degree": replace(SETTINGS["degree"], slider=(1, 8)),
    "gamma": replace(SETTINGS["gamma"], slider=(0.01, 100)),
}
_IN_A_LECTURE = ("kernel", "sigma", "degree", "gamma", "C", "nu", "epsilon")


class ModelPanel(Panel):
    formula_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: object = None
        self._finite_c, self._brief = 1.0, False
        self._other_gamma: float | None = None
        """What γ was before the polynomial kernel took its own."""
        self._paired: list[str] = []
        self.choices: dict[str, QComboBox] = {}
        self.numbers: dict[str, NumberRow] = {}
        self.switches: dict[str, QCheckBox] = {}
        self.weights = WeightControls(session)
        self._rows: dict[str, QWidget] = {"class_weight": self.weights}
        self.formula = rich_label(role="muted", wrap=True)
        self.formula.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.hard = check_box("Allow no mistakes", "The hard margin, C = ∞. No point may be inside it.", self._set_hard)
        self.options = line_edit("LIBSVM options", "Type an svm-train option line and press Enter.", self._set_options)
        self.options.setPlaceholderText("-s 0 -t 2 -c 1 -g 0.5")

        tip = "Each pair of classes is a problem of its own. Choose the one to step through, or to see edge on."
        self.pair = combo("Pair of classes", tip, {}, self._set_pair)
        self.pair.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._pair_row = holding(column("Pair of classes", self.pair))

        self.slice = SliceControls(session)
        self.advanced = unfolder("Advanced", "Show the rarer settings.")
        self.advanced.toggled.connect(self._unfold)
        self._rule_place = column()
        usual: list[QWidget | QLayout] = [
            *map(self._row, ("svm", "kernel")),
            self.formula,
            *map(self._row, ("sigma", "degree", "gamma", "coef0", "C")),
            self.hard,
            *map(self._row, ("nu", "epsilon", "scale")),
            self._rule_place,
            self._pair_row,
            self.slice,
        ]
        rare = map(self._row, ("rule", "probability", "tol", "seed", "max_steps", "passes"))
        self._rare = holding(column(self.weights, *rare, "LIBSVM options", self.options))
        self.setLayout(column(*usual, self.advanced, self._rare, None, margin=9, spacing=9))
        self._unfold()
        session.document.changed.connect(self.refresh)
        session.document.replaced.connect(self._forget)

    def _row(self, name: str) -> QWidget:
        spec, act = _SPECS[name], partial(self._set, name)
        if spec.choices:
            self.choices[name] = box = combo(spec.label, spec.help, spec.choices, act)
            layout = row(caption := label(spec.label), box)
            for widget, share in (caption, 1), (box, 3):
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                layout.setStretchFactor(widget, share)
            self._rows[name] = holding(layout)
        elif spec.kind is bool:
            self._rows[name] = self.switches[name] = check_box(spec.label, spec.help, act)
        else:
            self._rows[name] = self.numbers[name] = NumberRow(self.session, name, spec, _CAPTIONS.get(name, ""))
        return self._rows[name]

    def set_brief(self, brief: bool) -> None:
        """For a lecture, it shows only what is worth moving in front of a class."""
        self._brief = brief
        self.advanced.setVisible(not brief)
        self._unfold()
        self.refresh()

    def bring_out_rule(self) -> None:
        """The rule changes only the way to the answer, so it stays under Advanced until that way is looked at."""
        if self._rule_place.indexOf(self._rows["rule"]) < 0:
            self._rule_place.addWidget(self._rows["rule"])
            self._rows["rule"].setVisible(not self._brief)

    def refresh(self) -> None:
        experiment = self.session.experiment
        if experiment.step is not None:
            self.bring_out_rule()
        if self.active:
            self._show_pairs(experiment)
        # Only a default σ depends on the points, and any edit fixes σ.
        state = (self.session.document.origin, experiment.settings, experiment.classes, experiment.holdout, self._brief)
        if not self.active or state == self._shown:
            return
        self._shown, data = state, experiment.dataset().rows(~experiment.held_out)
        settings = experiment.settings.resolved(data.X)
        for name, widget in self._rows.items():
            widget.setVisible(self._shows(name, settings))
        for name, box in self.choices.items():
            if name != "kernel":
                choose(box, getattr(settings, name))
        self._show_kernel(settings)
        for name, switch in self.switches.items():
            switch.setChecked(getattr(settings, name))
        self._show_numbers(settings, experiment)
        self.hard.setVisible(settings.svm == "c-svc" and not self._brief)
        self.hard.setChecked(math.inf == settings.C)
        self._show_formula(settings)
        self.weights.refresh()

    def _show_formula(self, settings: Settings) -> None:
        shown = {name: settings.shown(name) for name in PARAMETERS}
        formula = settings.kernel_type.formula.replace("{gamma} ", "" if settings.gamma == 1 else "{gamma} ")
        self.formula.setText(_SHAPES.get(settings.kernel_type.name) or rich(f"K = {formula.format(**shown)}"))
        self.formula.setVisible(not (self._brief and settings.kernel in _SHAPES))

    def _show_kernel(self, settings: Settings) -> None:
        """A function or a matrix cannot be chosen here, so it is listed only while it is in use."""
        box, kernel = self.choices["kernel"], settings.kernel_type
        fill(box, _KERNELS if kernel.name in _KERNELS else _KERNELS | {kernel.name: kernel.title})
        choose(box, kernel.name)

    def _shows(self, name: str, settings: Settings) -> bool:
        """σ is a distance, so a kernel of x·z has only γ."""
        distance = settings.kernel_type.has_sigma
        unwanted = {"sigma": not distance, "gamma": distance and self._brief, "passes": settings.rule != "simplified"}
        return settings.uses(name) and not unwanted.get(name) and (name in _IN_A_LECTURE or not self._brief)

    def _show_numbers(self, settings: Settings, experiment: Experiment) -> None:
        gamma, follows_sigma = self.numbers["gamma"], settings.kernel_type.has_sigma
        spreads = {
            "sigma": experiment.default_sigma,
            "gamma": 1.0 if follows_sigma else polynomial_gamma(experiment.dataset().X, settings),
            "epsilon": 1.0 if settings.scale else float(column_spreads(experiment.points.coordinates[:, -1:])[0]),
        }
        for name, number in self.numbers.items():
            number.show_value(settings, spreads.get(name, 1.0))
            if tip := setting_tip(name, settings):
                number.explain(tip)
        gamma.slider.setVisible(not follows_sigma)
        gamma.caption.setText("The same, as γ" if follows_sigma else "Scale γ")

    def _forget(self) -> None:
        self._other_gamma = None

    def _show_pairs(self, experiment: Experiment) -> None:
        names = [experiment.class_name(code) for code in experiment.classes_trained]
        if names != self._paired:
            self._paired = names
            fill(self.pair, dict(enumerate(f"{names[a]} and {names[b]}" for a, b in pairs(len(names)))))
        self.pair.setCurrentIndex(min(experiment.pair, self.pair.count() - 1))
        self._pair_row.setVisible(len(names) > 2)

    def _set_pair(self, pair: int) -> None:
        self.session.playback.pause()
        experiment = self.session.experiment.live().but(pair=pair)
        live = self.session.experiment.step is None and experiment.projection.kind == "margin"
        self.session.document.edit("Choose classes", experiment if live else experiment.but(step=0))

    def _unfold(self) -> None:
        self._rare.setVisible(self.advanced.isChecked() and not self._brief)

    def _set(self, name: str, value: object) -> None:
        """Some choices bring another setting with them: only C-SVC has a hard margin, and a polynomial its own γ."""
        experiment, changes = self.session.experiment, {name: value}
        old = experiment.settings
        if name == "kernel" and value not in KERNELS:
            self._show_kernel(old)
            self.formula_wanted.emit()
            return
        if name == "svm" and math.inf == old.C:
            changes["C"] = self._finite_c
        new = old.but(**changes)
        was_polynomial, is_polynomial = old.kernel_type.has("degree"), new.kernel_type.has("degree")
        if is_polynomial and not was_polynomial:
            self._other_gamma, changes["gamma"] = old.gamma, polynomial_gamma(experiment.dataset().X, new)
        elif was_polynomial and not is_polynomial:
            changes["gamma"] = self._other_gamma
        elif is_polynomial and name == "scale":
            self._other_gamma, changes["gamma"] = None, polynomial_gamma(experiment.dataset().X, new)
        self.session.set(**changes)

    def _set_hard(self, hard: bool) -> None:
        if hard:
            self._finite_c = self.session.experiment.settings.C
        self.session.set(C=math.inf if hard else self._finite_c)

    def _set_options(self, text: str) -> None:
        experiment = self.session.experiment
        try:
            regression = parse_options(text, 1).settings.task == "regression"
            options = parse_options(text, len(experiment.names) - regression)
            if options.settings.precomputed:
                precomputed(experiment.dataset().X)
        except InputError as error:
            self.session.refused.emit(str(error))
            return
        settings = options.settings.but(rule=experiment.settings.rule)
        self.session.document.edit("Apply LIBSVM options", with_settings(experiment, settings))
        self.options.clear()  # The controls show the settings now, and the line would soon be out of date.
        if options.folds:
            self.session.folds_requested.emit(options.folds)
