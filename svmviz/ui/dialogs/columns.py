"""Choosing a file's variable, label, features and classes."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QListWidget, QTableWidget, QTableWidgetItem, QWidget

from svmviz.app.session import Session
from svmviz.core.data.dataset import Label, Task, label_text
from svmviz.core.errors import InputError
from svmviz.core.notation import counted
from svmviz.core.study.looking import looked_at
from svmviz.io import Choice, Source
from svmviz.io.opening import Opened, open_choice
from svmviz.scene.canvas import points_scene
from svmviz.scene.parts import notice
from svmviz.ui.controls.layouts import add_rows, column, row
from svmviz.ui.controls.widgets import button, choose, combo, control, fill
from svmviz.ui.dialogs.base import Dialog
from svmviz.ui.render.scene_view import SceneView

_TASKS = {"classification": "Classes", "regression": "A regression target"}
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _MOST_CLASSES = 40, 40, 60
_NONE, _DROP = -1, -1


class ColumnsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, origin: Opened) -> None:
        super().__init__(parent, session, f"Choose the columns of {origin.experiment.name}", "Use these")
        assert origin.source is not None
        self._origin = origin
        self._opened: Opened | None = None
        self._source: Source = origin.source
        self._labels: list[Label] = []
        names = {k: table.name for k, table in enumerate(self._source.tables)}
        self.variable = combo("Variable", "The file's variable or sheet to read.", names, self._set_table)
        self.label = combo("Label", "The column that the model learns to predict.", {}, self._set_label)
        self.task = combo("Label is", "Whether the label names classes, or is a measurement.", _TASKS, self._set_label)
        self.features = control(QListWidget(), "Features", "Tick the columns to train on.")
        self.features.itemChanged.connect(self._update)
        self.all = button("All", "Train on every column of numbers.", lambda: self._tick(self._numeric()))
        self.none = button("None", "Untick every column, to choose a few.", lambda: self._tick(()))
        self.classes = control(QTableWidget(0, 2), "Classes", "Keep each class, drop it, or merge it with another.")
        self.classes.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.classes.setHorizontalHeaderLabels(["Class", "Use"])
        self.classes.verticalHeader().hide()
        self.cells = control(QTableWidget(), "The first rows", "The first rows of the table, as they were read.")
        for table in self.classes, self.cells:
            table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
            table.setTabKeyNavigation(False)
        self.cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.preview = SceneView()
        for box in self.variable, self.label, self.task:
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(20)
        add_rows(self.form, self.variable, self.label, self.task)
        self.form.setRowVisible(self.variable, len(names) > 1)
        body = row(
            column(self.form, row("Features", None, self.all, self.none), self.features, self.classes), self.preview
        )
        body.setStretch(1, 1)
        layout = column(body, self.cells, self.footer(), margin=12)
        layout.setStretch(0, 5)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.resize(860, 620)
        self._set_table(origin.choice.table if origin.choice else 0, origin.choice)

    def _set_table(self, number: int, choice: Choice | None = None) -> None:
        table = self._source.tables[number]
        try:
            choice = choice or self._source.guess(number)
        except InputError:
            choice = Choice(number, (), None, "unlabelled")
        columns, count = table.columns[:_PREVIEW_COLUMNS], min(len(table), _PREVIEW_ROWS)
        self.cells.setRowCount(count)
        self.cells.setColumnCount(len(columns))
        self.cells.setHorizontalHeaderLabels([each.name for each in columns])
        for k, each in enumerate(columns):
            for place in range(count):
                text = label_text(each.values[place]) if each.present[place] else ""
                self.cells.setItem(place, k, QTableWidgetItem(text))
        self.cells.resizeColumnsToContents()
        fill(self.label, {_NONE: "None"} | {k: each.name for k, each in enumerate(table.columns)})
        self.features.clear()
        self.features.addItems([each.name for each in table.columns])
        choose(self.variable, number)
        choose(self.label, _NONE if choice.label is None else choice.label)
        choose(self.task, choice.task)
        self._labels = []
        self._tick(choice.features)
        self._list_classes(choice.classes)

    def _numeric(self) -> list[int]:
        columns = self._source.tables[self.variable.currentData()].columns
        return [k for k, each in enumerate(columns) if each.is_numeric and k != self.label.currentData()]

    def _ticked(self) -> list[int]:
        return [k for k in self._numeric() if self.features.item(k).checkState() == Qt.CheckState.Checked]

    def _tick(self, features: Collection[int]) -> None:
        """Only the columns that can be features are listed."""
        numeric, features = set(self._numeric()), set(features)
        with QSignalBlocker(self.features):
            for k in range(self.features.count()):
                self.features.item(k).setCheckState(Qt.CheckState.Checked if k in features else Qt.CheckState.Unchecked)
                self.features.item(k).setHidden(k not in numeric)
        self._update()

    def _set_label(self, _: object) -> None:
        self._list_classes({})

    def _list_classes(self, fates: Mapping[Label, Label | None]) -> None:
        """A class's fate is the one that it joins, or None to drop it."""
        label, table = self.label.currentData(), self._source.tables[self.variable.currentData()]
        listed = label != _NONE and self.task.currentData() == "classification"
        self._labels = table.columns[label].distinct[:_MOST_CLASSES].tolist() if listed else []
        self.classes.setRowCount(len(self._labels))
        for place, own in enumerate(self._labels):
            merges = {k: f"Merge into {label_text(other)}" for k, other in enumerate(self._labels) if k != place}
            box = combo(
                f"Use of {label_text(own)}",
                "What to do with this class.",
                {place: "Keep", _DROP: "Drop"} | merges,
                self._update,
            )
            fate = fates.get(own, own)
            choose(box, _DROP if fate is None else self._labels.index(fate))
            self.classes.setItem(place, 0, QTableWidgetItem(label_text(own)))
            self.classes.setCellWidget(place, 1, box)
        self.classes.setVisible(listed)
        self._tick(self._ticked())

    def _choice(self) -> Choice:
        label = None if self.label.currentData() == _NONE else self.label.currentData()
        task: Task = "unlabelled" if label is None else self.task.currentData()
        fates = [self.classes.cellWidget(place, 1).currentData() for place in range(len(self._labels))]  # type: ignore[attr-defined]
        classes = {own: None if k == _DROP else self._labels[k] for own, k in zip(self._labels, fates, strict=True)}
        return Choice(self.variable.currentData(), tuple(self._ticked()), label, task, classes)

    def _update(self, *_: object) -> None:
        choice = self._choice()
        self.task.setEnabled(choice.label is not None)
        self.main_button.setEnabled(False)
        if choice.features:
            self.work(lambda job: open_choice(self._origin, choice), self._show)
        else:
            self.session.jobs.cancel(self)
            self.fail("Tick the features to train on.")

    def _show(self, opened: Opened) -> None:
        self._opened, experiment, palette = opened, looked_at(opened.experiment, "slice"), self.session.palette
        self.preview.show_scene(points_scene(experiment, palette), palette)
        size = f"{counted(len(experiment.points), 'point')} with {counted(len(self._ticked()), 'feature')}."
        self.message.say(" ".join([size, *opened.notes]))
        self.main_button.setEnabled(True)

    def fail(self, text: str) -> None:
        super().fail(text)
        self.preview.show_scene(notice("", self.session.palette.muted), self.session.palette)

    def confirm(self) -> None:
        if self._opened is not None and self.session.document.open(self._opened):
            self.accept()
