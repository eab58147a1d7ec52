"""Opening the window, from the command line or from Python. Qt is imported only once it is known to work."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from svmviz.cli.display import check_display
from svmviz.core.process_wide import collector_paused

if TYPE_CHECKING:
    from svmviz.core.grading.submission import Submission
    from svmviz.core.models.given import Given
    from svmviz.core.svm.training import Training
    from svmviz.io.opening import Opened
    from svmviz.ui.shell.window import Window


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
