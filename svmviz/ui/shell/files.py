"""Opening and saving, and making sure that no work is lost on the way."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from svmviz.app.jobs import Job
from svmviz.app.recovery import Recovery
from svmviz.app.session import Session
from svmviz.core.errors import InputError, naming_file
from svmviz.core.models.model import solved
from svmviz.core.study.frame import training_of
from svmviz.io import read_pasted, save_points
from svmviz.io.atomic import check_outputs
from svmviz.io.experiment import SUFFIX, is_experiment, load_experiment
from svmviz.io.lessons import SUFFIX as LESSON_SUFFIX
from svmviz.io.lessons import Lesson, is_lesson, load_lesson
from svmviz.io.model_file import save_model
from svmviz.io.opening import Opened, UnclearColumns, open_file, open_source
from svmviz.io.text import MAX_SAVED_BYTES, read_bytes
from svmviz.ui.controls.preferences import preferences
from svmviz.ui.controls.questions import ALL_FILES, ask_path, message_box
from svmviz.ui.controls.text import literal
from svmviz.ui.dialogs.columns import ColumnsDialog
from svmviz.ui.dialogs.saving import ask_output, saves_settled

_Answer = QMessageBox.StandardButton
_EXPERIMENTS = {f"Experiments (*{SUFFIX})": SUFFIX[1:]}
_LESSONS = {f"Lessons (*{LESSON_SUFFIX})": LESSON_SUFFIX[1:]}
_POINTS = {"CSV (*.csv)": "csv", "MATLAB (*.mat)": "mat", "LIBSVM text (*.libsvm)": "libsvm"}
_RECENT = 8


class Files(QObject):
    def __init__(
        self, window: QWidget, session: Session, tell: Callable[[str], None], teach: Callable[[Lesson], None]
    ) -> None:
        super().__init__(window)
        self._teach = teach
        self._window, self._session, self._document, self._tell = window, session, session.document, tell
        self.recovery = Recovery(session, recovery_folder())
        self._digest: bytes | None = None
        """Of the experiment's file, when this window last read or wrote it."""
        self._document.may_replace = self.may_replace

    def ask_and_open(self) -> None:
        if path := ask_path(self._window, "Open", ALL_FILES | _EXPERIMENTS | _LESSONS):
            self.open(path)

    def open(self, file: str | Path) -> None:
        path = Path(file).absolute()
        digest = _digest(path) if is_experiment(path) else None

        def opened() -> None:
            self._digest = digest
            if digest is not None and digest != _digest(path):  # The work that it replaced was saved into it.
                self.open(path)

        self._load(path.name, partial(load_lesson if is_lesson(path) else open_file, file), opened)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._load("the clipboard's text", lambda: open_source(read_pasted(text), "Pasted points"))

    def _load(self, name: str, load: Callable[[], Opened | Lesson], opened: Callable[[], None] = lambda: None) -> None:
        opening = f"Cannot open {name}."

        def work(job: object) -> Opened | Lesson | UnclearColumns:
            with naming_file(opening):
                try:
                    return load()
                except UnclearColumns as unclear:
                    return unclear

        def failed(cause: str) -> None:
            self._session.said.emit("")
            self._session.refused.emit(cause)

        def done(result: Opened | Lesson | UnclearColumns) -> None:
            if isinstance(result, UnclearColumns):
                failed(f"{opening} {result}")
                self.choose_columns(result.origin)
                return
            self._session.said.emit("")
            if isinstance(result, Lesson):
                _remember(result.path)
                self._teach(result)
                return
            is_pasted = result.path is None and result.source is not None  # So no file holds these points.
            if self._document.open(result, saved=not is_pasted) and result.path:
                _remember(result.path)
                opened()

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
            path = self._ask_experiment_path()
        elif _digest(path) not in (self._digest, None):
            path = self._ask_about_conflict(path)
        if path is None:
            return False
        self._session.playback.go_to(self._session.playback.position)
        try:
            check_outputs([path], [each for each in self._document.inputs if not is_experiment(each)])
            self._document.save(path, self._session.frame)
        except InputError as error:
            message_box(self._window, str(error)).exec()
            return False
        self._digest = _digest(path)
        _remember(path)
        self._session.said.emit(f"Saved {path.name}.")
        return True

    def _ask_experiment_path(self) -> Path | None:
        name = self._document.experiment.name
        path = ask_path(self._window, f"Save {name}", _EXPERIMENTS, name)
        if path is not None and not is_experiment(path):
            self._session.refused.emit(f"An experiment's name ends in {SUFFIX}. For other formats, use Save points.")
            return None
        return path

    def _ask_about_conflict(self, path: Path) -> Path | None:
        text = f"Another window or program has changed {path.name}. Replacing it would lose those changes."
        box = message_box(self._window, text)
        elsewhere = box.addButton("Save as…", QMessageBox.ButtonRole.AcceptRole)
        over = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
        box.addButton(_Answer.Cancel)
        box.setDefaultButton(elsewhere)
        box.exec()
        if box.clickedButton() is elsewhere:
            return self._ask_experiment_path()
        return path if box.clickedButton() is over else None

    def save_points(self) -> None:
        experiment = self._document.experiment
        name = f"{Path(experiment.name).stem} points.csv"  # The plain name may be that of the open data file.
        self._write("Save the points", _POINTS, name, lambda job, path: save_points(experiment.dataset(), path))

    def save_model(self) -> None:
        experiment = self._document.experiment
        names = experiment.feature_names
        self._write(
            "Save the model",
            {"LIBSVM model (*.model)": "model"},
            experiment.name,
            lambda job, path: save_model(solved(training_of(experiment), job.checkpoint), path, names),
        )

    def _write(
        self, title: str, kinds: dict[str, str], name: str, write: Callable[[Job, Path], tuple[str, ...]]
    ) -> None:
        if path := ask_output(self._window, self._session, title, kinds, name):

            def done(notes: tuple[str, ...]) -> None:
                self._session.said.emit(f"Saved {path.name}.")
                self._tell(" ".join(notes))

            self._session.said.emit(f"Saving {path.name}…")
            self._session.jobs.save(path, lambda job: write(job, path), done, self._session.refused.emit)

    def may_replace(self) -> bool:
        """The one rule: unsaved work is on the screen, and nothing takes it away without this question."""
        if not self._document.modified:
            return True
        self._session.playback.pause()
        box = message_box(self._window, f"Save the changes to {self._document.experiment.name}?")
        box.setStandardButtons(_Answer.Save | _Answer.Discard | _Answer.Cancel)
        box.setDefaultButton(_Answer.Save)
        answer = box.exec()
        return self.save() if answer == _Answer.Save else answer == _Answer.Discard

    def may_close(self) -> bool:
        return saves_settled(self._window, self._session) and self.may_replace()

    def offer_recovery(self) -> None:
        """A window holds one experiment, so this offers the newest, and the next only if that is discarded."""
        self._offer(self.recovery.abandoned())

    def _offer(self, paths: list[Path]) -> None:
        if not paths:
            return
        path, *older = paths
        try:
            experiment = load_experiment(path)
        except InputError as error:
            self._session.refused.emit(str(error))
            self._offer(older)
            return

        def restore() -> None:
            self._session.jobs.cancel(self)  # A file that is still opening must not cover the restored work.
            if self._document.open(Opened(experiment), saved=False):
                self.recovery.adopt(path)
                if older:
                    self._tell("More unsaved work was left. svmviz offers it the next time that it starts.")

        def discard() -> None:
            self.recovery.discard(path)
            self._offer(older)

        text = f"svmviz closed unexpectedly, and the changes to {experiment.name} were not saved. Restore them?"
        box = message_box(self._window, text)
        box.addButton("Restore", QMessageBox.ButtonRole.AcceptRole).clicked.connect(restore)
        box.addButton(_Answer.Discard).clicked.connect(discard)
        box.addButton("Not now", QMessageBox.ButtonRole.RejectRole)
        box.open()


def _digest(path: Path) -> bytes | None:
    with suppress(InputError):
        return sha256(read_bytes(path, MAX_SAVED_BYTES)).digest()
    return None


def recovery_folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data, "svmviz", "recovery")


def _recent() -> list[str]:
    return preferences().value("recent", [], list)  # type: ignore[return-value]


def _remember(path: Path) -> None:
    preferences().setValue("recent", list(dict.fromkeys([str(path), *_recent()]))[:_RECENT])
