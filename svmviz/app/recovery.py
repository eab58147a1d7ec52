"""Copies of unsaved work, which outlive a crash."""

import time
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer

from svmviz.app.session import Session
from svmviz.core.study.experiment import Experiment
from svmviz.io.experiment import SUFFIX, save_experiment

_DELAY_MS = 500
_LONGEST_WAIT = 10


class Recovery(QObject):
    """Each window keeps its copies under a name that it locks. Copies whose lock is free were left by a crash."""

    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self._session, self._folder, self._name = session, folder, uuid4().hex
        with suppress(OSError):  # The first copy will fail too, and say why.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._locks: dict[str, QLockFile] = {}
        self._claim(self._name)
        self._kept: list[Experiment] = []
        self._writing = self._warned = False
        self._due = 0.0
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep)
        session.document.changed.connect(self._schedule)

    def abandoned(self) -> list[Path]:
        """What crashed windows left, newest first. No other window will offer it while this one is open."""
        copies = [path for path in self._folder.glob(f"*{SUFFIX}") if not path.name.startswith(self._name)]
        names = {name: list(paths) for name, paths in groupby(sorted(copies), lambda path: path.stem.partition("-")[0])}
        # Within a window the copies are numbered from the newest, whichever was written last.
        left = [paths for name, paths in names.items() if self._claim(name)]
        return [path for paths in sorted(left, key=lambda paths: -paths[0].stat().st_mtime) for path in paths]

    def adopt(self, paths: list[Path]) -> None:
        """Take over abandoned copies, now that their work is in the document."""
        self._write(self._session.document.unsaved())
        self.discard(paths)

    def discard(self, paths: list[Path]) -> None:
        for path in paths:
            with suppress(OSError):
                path.unlink()

    def close(self) -> None:
        """After a clean exit there is nothing to recover. The session's jobs must have stopped."""
        self._timer.stop()
        self._write([])
        for lock in self._locks.values():
            lock.unlock()

    def _claim(self, name: str) -> bool:
        lock = QLockFile(str(self._folder / f"{name}.lock"))
        lock.setStaleLockTime(0)  # Stale only if its process has gone, however old it is.
        if name not in self._locks and lock.tryLock(0):
            self._locks[name] = lock
        return name in self._locks

    def _schedule(self) -> None:
        """Wait for a lull, since writing would make a drag stutter, though not for ever."""
        if not self._timer.isActive():
            self._due = time.monotonic() + _LONGEST_WAIT
        if time.monotonic() < self._due:
            self._timer.start()

    def _keep(self) -> None:
        unsaved = self._session.document.unsaved()
        if self._writing:
            self._schedule()
        elif unsaved != self._kept:
            self._writing = True
            self._session.jobs.start(self, lambda job: self._write(unsaved), self._written, self._failed)

    def _write(self, experiments: list[Experiment]) -> None:
        paths = [self._folder / f"{self._name}-{k:03}{SUFFIX}" for k in range(len(experiments))]
        for k, (experiment, path) in enumerate(zip(experiments, paths, strict=True)):
            if self._kept[k : k + 1] != [experiment]:
                save_experiment(experiment, path)
        self.discard([path for path in self._folder.glob(f"{self._name}-*") if path not in paths])
        self._kept = experiments

    def _written(self, _: None) -> None:
        self._writing = False

    def _failed(self, message: str) -> None:
        self._writing = False
        if not self._warned:
            self._warned = True
            self._session.refused.emit(f"Unsaved work would not survive a crash. {message}")
