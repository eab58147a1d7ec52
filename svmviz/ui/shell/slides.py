"""What Page Down and Page Up move through: the open lesson, or else the experiments in the open one's folder."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from svmviz.app.session import Session
from svmviz.io.experiment import SUFFIX, is_experiment
from svmviz.io.lessons import is_lesson, lessons
from svmviz.ui.controls.preferences import preferences
from svmviz.ui.panels.lesson import LessonStrip
from svmviz.ui.shell.files import Files


class Slides:
    def __init__(self, session: Session, files: Files, strip: LessonStrip) -> None:
        self._session, self._document, self._files, self._strip = session, session.document, files, strip
        self._at: Path | None = None
        """The file last asked for. It may still be opening, or have been refused."""
        self._own_work: object = None
        self._document.replaced.connect(self._follow)

    def begin(self) -> None:
        """What was unsaved before the lecture is work. A setting that is moved during it is a demonstration."""
        self._own_work = self._document.origin if self._document.modified else None

    def ask_folder(self, parent: QWidget) -> bool:
        """Open the first of a folder's slides."""
        folder = QFileDialog.getExistingDirectory(parent, "Present a folder", str(preferences().value("folder", "")))
        if folder and not (found := slides_in(Path(folder))):
            self._session.refused.emit(f"{Path(folder).name} holds no experiment ({SUFFIX}) and no lesson.")
        elif folder:
            self._files.open(found[0])
            return True
        return False

    def turn(self, way: int) -> None:
        strip, lesson = self._strip, self._strip.lesson
        if lesson and (0 <= strip.place + way < len(lesson.tasks) or lesson in lessons()):
            (strip.forward if way > 0 else strip.back)()
        elif here := self._at or (lesson.path if lesson else self._open_experiment):
            self._turn_from(here, way)
        elif way > 0:
            self._drop_demonstration()
            strip.start(lessons()[0])

    def _turn_from(self, here: Path, way: int) -> None:
        beyond = [path for path in slides_in(here.parent)[::way] if (_order(path) > _order(here)) == (way > 0)]
        if target := next((path for path in beyond if path != here), None):
            self._drop_demonstration()
            if not self._document.modified:  # Otherwise the user is asked, and may choose to stay.
                self._at = target
            self._files.open(target)

    def _drop_demonstration(self) -> None:
        now, origin = self._document.experiment, self._document.origin
        saved = origin.experiment
        drew_nothing = set(now.pins) <= set(saved.pins) and now.line in (None, saved.line)
        if origin is not self._own_work and now.points is saved.points and drew_nothing:
            self._document.let_go()

    def _follow(self) -> None:
        self._at = None

    @property
    def _open_experiment(self) -> Path | None:
        path = self._document.origin.path
        return path if path and is_experiment(path) else None


def slides_in(folder: Path) -> list[Path]:
    return sorted((path for path in folder.glob("[!.]*") if is_experiment(path) or is_lesson(path)), key=_order)


def _order(path: Path) -> tuple[list[str | int], str]:
    """As a file manager lists them, with 2 before 10."""
    pieces = re.split(r"(\d+)", path.stem.casefold())
    return [int(piece) if k % 2 else piece for k, piece in enumerate(pieces)], path.name
