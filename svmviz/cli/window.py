"""Opening the window, after checking that Qt can: when it cannot, it aborts the process with a misleading text."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from svmviz.core.errors import InputError
from svmviz.core.process_wide import collector_paused

if TYPE_CHECKING:
    from svmviz.core.grading.submission import Submission
    from svmviz.core.models.given import Given
    from svmviz.core.svm.training import Training
    from svmviz.io.opening import Opened
    from svmviz.ui.shell.window import Window

_WITHOUT_A_WINDOW = "Without a window, try: svmviz train moons --figure moons.png"
_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)


def run_window(file: str | None) -> None:
    check_display()
    with collector_paused:
        from svmviz.core.study.experiment import Experiment
        from svmviz.io.opening import Opened, open_sample
        from svmviz.ui.shell.launch import open_window, run_until_closed

        opened = Opened(Experiment()) if file else open_sample("moons")
    run_until_closed(open_window(opened, file))


def show(*given: Any, **settings: Any) -> None:
    """Open the window on points, as `show(X, y)`, with any of `fit`'s settings.

    Or open it on the points and settings of anything that `plot` draws, as `show(model)` or `show(model, X, y)`.

    It returns when the window closes or, in IPython with Qt's event loop on (`%gui qt`), at once.
    """
    from svmviz.io.fitted import is_fitted_kind
    from svmviz.io.opening import open_arrays, open_fitted

    def on_points(X: Any, y: Any = None, **changes: Any) -> Opened:
        return open_arrays(X, y, changes)

    def on_model(model: Any, X: Any = None, y: Any = None, **changes: Any) -> Opened:
        return open_fitted(model, X, y, changes)

    is_model = is_fitted_kind(given[0]) if given else "model" in settings
    _show((on_model if is_model else on_points)(*given, **settings))


def show_submission(training: Training, submission: Submission, run: Given | None) -> None:
    """Open the window on a student's own run, if it has steps, with the report on it in the Check pane."""
    from svmviz.io.opening import open_training

    def set_up(window: Window) -> None:
        window.workspace.panel("check").set_up(submission=submission)
        if run:
            window.session.playback.show_given(run)
        window.workspace.open("step" if run else "check")

    _show(open_training(training), set_up)


def _show(opened: Opened, set_up: Callable[[Window], None] = lambda window: None) -> None:
    check_display()
    from svmviz.ui.shell.launch import open_window, run_until_closed

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    set_up(window := open_window(opened))
    if not str(getattr(shell, "active_eventloop", "")).startswith("qt"):
        run_until_closed(window)


def check_display() -> None:
    if sys.platform in ("win32", "darwin"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise InputError(f"There is no display. Run svmviz on a desktop, or connect with ssh -X. {_WITHOUT_A_WINDOW}")
    qt = find_spec("PySide6")
    plugin = Path(str(qt and qt.origin)).parent / "Qt" / "plugins" / "platforms" / "libqxcb.so"
    try:
        import PySide6.QtWidgets  # noqa: F401

        if platform == "xcb" and plugin.exists():
            ctypes.CDLL(str(plugin))
    except (ImportError, OSError) as error:
        library = re.match(r"\S+\.so[.\d]*", str(error))
        raise InputError(
            f"Qt needs a system library that is missing: {library[0] if library else error}. "
            f"On Debian or Ubuntu, run: sudo apt install {_PACKAGES}"
        ) from error
    if platform == "xcb" and not _x_server_answers():
        raise InputError(f"The display {os.environ['DISPLAY']} does not answer. Check DISPLAY. {_WITHOUT_A_WINDOW}")


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # The connection stays open, since a bare X server restarts when its last client leaves.
    return not xcb.xcb_connection_has_error(connection)
