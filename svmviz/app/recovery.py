"""A copy of unsaved work, which outlives a crash."""

import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer

from svmviz.app.document import same_work
from svmviz.app.session import Session
from svmviz.core.study.experiment import Experiment
from svmviz.io.experiment import SUFFIX, save_experiment

_DELAY_MS = 500
_LONGEST_WAIT = 5
"""Seconds."""


class Recovery(QObject):
    """Each window locks its copy. A copy whose lock is free was left by a crash."""

    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self._session, self._path = session, folder / f"{uuid4().hex}{SUFFIX}"
        with suppress(OSError):  # The first copy will fail too, and say why.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._locks: dict[Path, QLockFile] = {}
        self._claim(self._path)
        self._noticed: Experiment | None = None
        self._writing = self._warned = False
        self._due = 0.0
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep)
        session.document.changed.connect(self._on_change)

    def abandoned(self) -> list[Path]:
        """What crashed windows left, newest first. No other window will offer it while this one is open."""
        copies = [path for path in self._path.parent.glob(f"*{SUFFIX}") if path != self._path and self._claim(path)]
        return sorted(copies, key=lambda path: -path.stat().st_mtime)

    def adopt(self, path: Path) -> None:
        """Make an abandoned copy this window's own, now that its work is in the document."""
        with suppress(OSError):
            path.replace(self._path)

    def discard(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()

    def close(self) -> None:
        """After a clean exit there is nothing to recover. The session's jobs must have stopped."""
        self._timer.stop()
        self.discard(self._path)
        for lock in self._locks.values():
            lock.unlock()

    def _claim(self, path: Path) -> bool:
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # Stale only if its process has gone, however old it is.
        if path not in self._locks and lock.tryLock(0):
            self._locks[path] = lock
        return path in self._locks

    def _unsaved(self) -> Experiment | None:
        return self._session.experiment if self._session.document.modified else None

    def _on_change(self) -> None:
        """Playing, panning and zooming change no work, so they neither cause a copy nor put one off."""
        old, new = self._noticed, self._unsaved()
        self._noticed = new
        if not (same_work(old, new) if old and new else old is new):
            self._schedule()

    def _schedule(self) -> None:
        """Wait for a lull, since writing would make a drag stutter, though not for ever."""
        if not self._timer.isActive():
            self._due = time.monotonic() + _LONGEST_WAIT
        if time.monotonic() < self._due:
            self._timer.start()

    def _keep(self) -> None:
        unsaved, path = self._unsaved(), self._path
        if self._writing:
            self._schedule()
        elif unsaved is None:
            self.discard(path)
        else:
            self._writing = True
            self._session.jobs.start(self, lambda job: save_experiment(unsaved, path), self._written, self._failed)

    def _written(self, _: None) -> None:
        self._writing = False

    def _failed(self, message: str) -> None:
        self._writing = False
        if not self._warned:
            self._warned = True
            self._session.refused.emit(f"Unsaved work would not survive a crash. {message}")
