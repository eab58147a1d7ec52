"""Running the window, as a program of its own or inside someone's Python session."""

import atexit
import math
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from svmviz.app.compilers import Compilers
from svmviz.core.meanwhile import Meanwhile
from svmviz.core.process_wide import imports_frozen, one_blas_thread, quick_switching
from svmviz.io.opening import Opened
from svmviz.ui.shell.window import Window

_open_windows: dict[Window, Compilers] = {}


@atexit.register
def _stop_threads() -> None:
    """Python may end while a window is open, as when IPython is left. Unsaved work stays in the recovery folder."""
    for window, compilers in _open_windows.items():
        window.session.close()
        compilers.stop()


def open_window(opened: Opened, file: str | Path | None = None) -> Window:
    if QApplication.instance() is None:
        QApplication(["svmviz"]).setApplicationName("svmviz")
    QApplication.setStyle("Fusion")  # The one style that takes a palette on every platform.
    compilers = Compilers()
    window = Window(opened)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _open_windows[window] = compilers
    window.destroyed.connect(lambda: _open_windows.pop(window).stop())
    window.show()
    if file is not None:
        window.files.open(file)
    window.files.offer_recovery()
    return window


def run_until_closed(window: Window) -> None:
    def report(*error: Any) -> None:
        window.session.crashed.emit("".join(traceback.format_exception(*error)))

    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    pulse = QTimer(window, interval=200)  # Python notices Ctrl+C only while it runs.
    pulse.timeout.connect(lambda: None)
    pulse.start()
    hook, sys.excepthook = sys.excepthook, report
    interrupt = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    try:
        # The panes' own sums are only shown, and they must not keep the window waiting for the compiler.
        with tuned_for_drawing(), Meanwhile(allowance=math.inf).in_this_thread():
            loop.exec()
    finally:
        sys.excepthook = hook
        signal.signal(signal.SIGINT, interrupt)


@contextmanager
def tuned_for_drawing() -> Iterator[None]:
    # Once so large a block has been freed, glibc keeps smaller ones for reuse. Until then each frame's arrays are fresh
    # from the system, which takes a quarter of the frame's time.
    bytes(30 << 20)
    # The solver's thread needs Python often, and briefly. A matrix library's threads wait for each other, which takes
    # long when one shares its core with the painting.
    with quick_switching, one_blas_thread, imports_frozen:
        yield
