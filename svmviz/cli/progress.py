"""The one line on a terminal that says what a slow command is doing, and the way that Ctrl+C stops it."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from threading import Event, RLock, Thread, current_thread, main_thread
from typing import Any, TextIO

from svmviz.core.errors import Counting
from svmviz.core.notation import shortened

PATIENCE = 1.0
"""Seconds. A command that is done by then shows nothing."""
INTERRUPTED = 130

_TICK = 0.1
_COMPILING = "Compiling the solver for this computer"
_BAR = "{desc}  {percentage:3.0f} % |{bar}| {n:,}/{total:,}  {elapsed}, {remaining} left"
_WIDEST = 100


class Progress(Counting):
    """The checkpoint of a command's work. A thread draws it, so that the line lives between checkpoints too."""

    def __init__(self) -> None:
        self.interrupted = self.compiling = False
        self.stage("Starting")

    def stage(self, name: str, detail: Callable[[], str] = str) -> Progress:
        """Begin the next part of the work. `detail` says how far it is, where it has no known end."""
        self._stage, self._count = (name, detail, time.monotonic()), (0, 0)
        return self

    def reading(self, file: str) -> None:
        self.stage(f"Reading {shortened(Path(file).name, 28, tail=8)}")

    def __call__(self) -> None:
        if self.interrupted:  # Python tells only the main thread, and some libraries swallow it there.
            raise KeyboardInterrupt

    def count(self, done: int, total: int) -> None:
        self._count = done, total

    def line(self, width: int) -> str:
        from tqdm import tqdm  # A quick command should not wait for it.

        (name, detail, began), (done, total) = self._stage, self._count
        seconds = time.monotonic() - began
        if self.compiling:
            name = _COMPILING
        elif 0 < done < total:
            return tqdm.format_meter(done, total, seconds, width, name, ascii=" #", bar_format=_BAR)
        clock = f"  {tqdm.format_interval(seconds)}"
        return ", ".join(filter(None, [name, detail()]))[: max(width - len(clock), 0)] + clock


@contextmanager
def showing_progress() -> Iterator[Progress]:
    progress, line = Progress(), _Line(sys.stderr)

    def interrupt(*_: object) -> None:
        progress.interrupted = True
        if progress.compiling:  # The compiler cannot be unwound safely, and no file is half written while it runs.
            line.close()
            os._exit(INTERRUPTED)
        progress()

    with ExitStack() as stack:
        if current_thread() is main_thread() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        if sys.stderr and sys.stderr.isatty():
            stack.callback(line.close)
            stack.enter_context(redirect_stdout(_Announced(sys.stdout, line.close)))
            stack.enter_context(redirect_stderr(_Announced(sys.stderr, line.make_way)))
            Thread(target=line.follow, args=[progress], daemon=True).start()
        from svmviz.cli.compiling import watching_compiler  # Importing numba is part of the wait.

        stack.enter_context(watching_compiler(partial(setattr, progress, "compiling")))
        yield progress


class _Line:
    """It is drawn over itself with nothing but a carriage return, which every terminal knows."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal, self._lock, self._closed = terminal, RLock(), Event()
        self._length, self._due = 0, time.monotonic() + PATIENCE

    def follow(self, progress: Progress) -> None:
        while not self._closed.wait(_TICK):
            if time.monotonic() >= self._due:
                text = progress.line(self._width())
                with self._lock:
                    if not self._closed.is_set() and time.monotonic() >= self._due:
                        self._draw(text)

    def make_way(self) -> None:
        """For a note or a warning. The line comes back below it."""
        with self._lock:
            self._due = time.monotonic() + max(PATIENCE, _TICK)
            if self._length:
                self._draw("")

    def close(self) -> None:
        self._closed.set()
        self.make_way()

    def _width(self) -> int:
        """A line that reached the last column would wrap."""
        with suppress(OSError):
            return min(os.get_terminal_size(self._terminal.fileno()).columns or 80, _WIDEST) - 1
        return 79

    def _draw(self, text: str) -> None:
        covered, self._length = min(self._length + len("^C"), self._width()), len(text)
        with suppress(OSError):  # The work can go on without its terminal.
            self._terminal.write(f"\r{text:{covered}}" + ("" if text else "\r"))
            self._terminal.flush()


class _Announced:
    """A stream that calls `before` whenever it is written to."""

    def __init__(self, stream: TextIO, before: Callable[[], None]) -> None:
        self._stream, self._before = stream, before

    def write(self, text: str) -> int:
        self._before()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
