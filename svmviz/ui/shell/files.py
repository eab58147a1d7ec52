"""Opening and saving, and making sure that no work is lost on the way."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from svmviz.app.jobs import Job
from svmviz.app.recovery import Recovery
from svmviz.app.session import Session
from svmviz.core.errors import InputError
from svmviz.core.models.model import solved
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import training_of
from svmviz.io import read_pasted, save_points
from svmviz.io.experiment import SUFFIX, is_experiment, load_experiment, save_experiment
from svmviz.io.model_file import save_model
from svmviz.io.opening import Opened, UnclearColumns, open_file, open_source
from svmviz.ui.controls.widgets import ask_path, literal, message_box, preferences
from svmviz.ui.dialogs.columns import ColumnsDialog

_Answer = QMessageBox.StandardButton
_EXPERIMENTS = {f"Experiments (*{SUFFIX})": SUFFIX[1:]}
_POINTS = {"CSV (*.csv)": "csv", "MATLAB (*.mat)": "mat", "LIBSVM text (*.libsvm)": "libsvm"}
_RECENT = 8


class Files(QObject):
    def __init__(self, window: QWidget, session: Session, tell: Callable[[str], None]) -> None:
        super().__init__(window)
        self._window, self._session, self._document, self._tell = window, session, session.document, tell
        self.recovery = Recovery(session, recovery_folder())

    def ask_and_open(self) -> None:
        if path := ask_path(self._window, "Open", {"All files (*)": "", **_EXPERIMENTS}):
            self.open(path)

    def open(self, file: str | Path) -> None:
        self._load(Path(file).name, partial(open_file, file))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._load("the clipboard's text", lambda: open_source(read_pasted(text), "Pasted points"))

    def _load(self, name: str, load: Callable[[], Opened]) -> None:
        def work(job: object) -> Opened | UnclearColumns:
            try:
                return load()
            except UnclearColumns as unclear:
                return unclear

        def failed(cause: str) -> None:
            self._session.said.emit("")
            self._session.refused.emit(cause if name in cause else f"Cannot open {name}. {cause}")

        def done(result: Opened | UnclearColumns) -> None:
            if isinstance(result, UnclearColumns):
                failed(str(result))
                self.choose_columns(result.origin)
                return
            self._session.said.emit("")
            self._document.open(result, saved=result.path is not None or result.source is None)
            if result.path is not None:
                _remember(result.path)

        self._session.said.emit(f"Opening {name}…")
        self._session.jobs.start(self, work, done, failed)

    def choose_columns(self, origin: Opened | None = None) -> None:
        ColumnsDialog(self._window, self._session, origin or self._document.origin).open()

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in _recent():
            menu.addAction(literal(f"{Path(path).name}  ({Path(path).parent})"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def save(self, *, ask: bool = False) -> bool:
        path = self._document.origin.path
        if ask or path is None or not is_experiment(path):
            path = self._ask_experiment_path(self._document.experiment)
        self._session.playback.go_to(self._session.playback.position)
        return path is not None and self._saved(partial(self._document.save, path), path)

    def _ask_experiment_path(self, experiment: Experiment) -> Path | None:
        path = ask_path(self._window, f"Save {experiment.name}", _EXPERIMENTS, experiment.name)
        if path is not None and not is_experiment(path):
            self._session.refused.emit(f"An experiment's name ends in {SUFFIX}. For other formats, use Save points.")
            return None
        return path

    def _saved(self, save: Callable[[], None], path: Path) -> bool:
        try:
            save()
        except InputError as error:
            message_box(self._window, str(error)).exec()
            return False
        _remember(path)
        self._session.said.emit(f"Saved {path.name}.")
        return True

    def save_points(self) -> None:
        experiment = self._document.experiment
        self._write("points", _POINTS, lambda job, path: save_points(experiment.dataset(), path))

    def save_model(self) -> None:
        experiment = self._document.experiment
        names = experiment.dataset().feature_names
        self._write(
            "model",
            {"LIBSVM model (*.model)": "model"},
            lambda job, path: save_model(solved(training_of(experiment), job.checkpoint), path, names),
        )

    def _write(self, what: str, kinds: dict[str, str], write: Callable[[Job, Path], tuple[str, ...]]) -> None:
        if path := ask_path(self._window, f"Save the {what}", kinds, self._document.experiment.name):

            def done(notes: tuple[str, ...]) -> None:
                self._session.said.emit(f"Saved {path.name}.")
                self._tell(" ".join(notes))

            self._session.jobs.start(path, lambda job: write(job, path), done, self._session.refused.emit)

    def may_close(self) -> bool:
        for experiment in self._document.unsaved():
            current = experiment is self._document.experiment
            text = f"Save the changes to {experiment.name}?"
            box = message_box(self._window, text if current else f"You edited {experiment.name} earlier. {text}")
            box.setStandardButtons(_Answer.Save | _Answer.Discard | _Answer.Cancel)
            answer = box.exec()
            if answer == _Answer.Save and not (self.save() if current else self._save_earlier(experiment)):
                return False
            if answer not in (_Answer.Save, _Answer.Discard):
                return False
        return True

    def _save_earlier(self, experiment: Experiment) -> bool:
        path = self._ask_experiment_path(experiment)
        return path is not None and self._saved(partial(save_experiment, experiment, path), path)

    def offer_recovery(self) -> None:
        if paths := self.recovery.abandoned():
            box = message_box(self._window, "svmviz closed unexpectedly, with work that was not saved. Restore it?")
            box.addButton("Restore", QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: self._restore(paths))
            box.addButton(_Answer.Discard).clicked.connect(lambda: self.recovery.discard(paths))
            box.addButton("Not now", QMessageBox.ButtonRole.RejectRole)
            box.open()

    def _restore(self, paths: list[Path]) -> None:
        restored = []
        for path in reversed(paths):
            try:
                self._document.open(Opened(load_experiment(path)), saved=False)
                restored.append(path)
            except InputError as error:
                self._session.refused.emit(str(error))
        self._session.jobs.cancel(self)  # A file that is still opening must not cover the restored work.
        if len(restored) > 1:
            self._tell(f"Restored {len(restored)} experiments. Undo goes back to the earlier ones.")
        self.recovery.adopt(restored)


def recovery_folder() -> Path:
    return (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
        / "svmviz"
        / "recovery"
    )


def _recent() -> list[str]:
    return preferences().value("recent", [], list)  # type: ignore[return-value]


def _remember(path: Path) -> None:
    preferences().setValue("recent", list(dict.fromkeys([str(path), *_recent()]))[:_RECENT])
