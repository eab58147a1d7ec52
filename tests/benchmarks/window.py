"""The real window, driven by real events. It uses the display if there is one."""

import math
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest

from svmviz.core.data.samples import generate
from svmviz.core.study.experiment import LAYERS, Experiment
from svmviz.core.svm.settings import Settings
from svmviz.export.saving import save_figure
from svmviz.export.style import Style
from svmviz.io import save_points
from svmviz.io.opening import Opened, open_sample
from svmviz.scene.canvas import experiment_sheet
from svmviz.scene.palette import LIGHT
from svmviz.ui.dialogs.export import ExportDialog
from svmviz.ui.shell import files, launch
from tests.benchmarks.timing import rate, show
from tests.ui.driver import LEFT, NONE, Driver


class Bench(Driver):
    """It waits in a real event loop, and notes when the canvas has painted an up-to-date picture."""

    def __init__(self, folder):
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
        files.recovery_folder = lambda: folder / "recovery"
        super().__init__(launch.open_window(open_sample("moons")))
        self.folder, self.painted, self.painted_at, self.paints = folder, None, 0.0, 0
        plot, paint = self.window.canvas.plot, self.window.canvas.plot.paintEvent

        def noting(event):
            paint(event)
            self.paints += self.painted is not self.session.picture
            self.painted, self.painted_at = self.session.picture, time.perf_counter()

        plot.paintEvent = noting

    def wait(self, condition):
        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: condition() and loop.quit())
        timer.start()
        loop.exec()

    def load(self, n, seed, **settings):
        self.show(generate("moons", n, 0.3, seed), **settings)

    def show(self, data, **settings):
        self.session.document.may_replace = lambda: True
        self.session.document.open(Opened(Experiment.of(data, Settings().but(**settings))))
        self.settle()

    def latency(self, events):
        """The median time from each event to the end of the repaint that shows its optimum."""
        times = []
        for event in events:
            start = time.perf_counter()
            event()
            self.wait(lambda: self.session.current and self.painted is self.session.picture)
            if self.painted_at > start:  # An event may change nothing.
                times.append(self.painted_at - start)
        return float(np.median(times))

    @contextmanager
    def holding_a_support_vector(self):
        """Gives the way to move it by some pixels from where it was."""
        model, surface = self.frame.model, self.window.canvas.plot.viewport()
        start = self.pixel(self.xy[model.support[~model.at_bound[model.support]][0]])
        QTest.mousePress(surface, LEFT, NONE, start)
        yield lambda across, down: QTest.mouseMove(surface, start + QPoint(round(across), round(down)))
        QTest.mouseRelease(surface, LEFT, NONE, start)

    def drag_latency(self, moves=60):
        with self.holding_a_support_vector() as move:
            return self.latency(partial(move, 4 + k, k) for k in range(moves))

    def drag_frame_time(self):
        """The mouse goes round at 125 events a second, as a real one would, and waits for nothing."""
        with self.holding_a_support_vector() as move:
            mouse, start = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer), time.perf_counter()
            mouse.timeout.connect(
                lambda: move(40 * math.sin(turn := 6 * (time.perf_counter() - start)), 40 * math.cos(turn))
            )
            mouse.start()
            seconds = self.between_paints(2)
            mouse.stop()
        return seconds

    def between_paints(self, seconds, ended=lambda: False):
        paints, start = self.paints, time.perf_counter()
        self.wait(lambda: time.perf_counter() > start + seconds or ended())
        return (time.perf_counter() - start) / (self.paints - paints)

    def slide(self, slider, pixels):
        at = [QPoint(x, slider.height() // 2) for x in pixels]
        QTest.mousePress(slider, LEFT, NONE, at[0])
        latency = self.latency(partial(QTest.mouseMove, slider, point) for point in at[1:])
        QTest.mouseRelease(slider, LEFT, NONE, at[-1])
        return latency

    def frame_time(self):
        self.session.playback.speed = 200
        self.press("Home", "Space")
        seconds = self.between_paints(3, lambda: not self.session.playback.playing)
        self.session.playback.pause()
        return seconds

    def longest_pause(self, begin):
        ticks = [time.perf_counter()]
        begin()
        self.wait(
            lambda: (
                ticks.append(time.perf_counter())
                or (self.session.current and self.session.jobs.idle and self.painted is self.session.picture)
            )
        )
        return float(np.diff(ticks).max())


@contextmanager
def opened_window():
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        with launch.tuned_for_drawing():
            bench.settle()
            yield bench
        bench.window.files.may_close = lambda: True
        bench.window.close()


def window(seed):
    """The window, on noisy moons with the default σ"""
    with opened_window() as bench:
        for n in 2000, 20_000:
            interactions(bench, n, seed)
        pauses(bench, seed)
        beside_the_answer(bench, seed)
        every_view(bench, seed)


def interactions(bench, n, seed):
    bench.load(n, seed)
    show(f"drag a support vector, n = {n:,}", bench.drag_latency())
    for name, pixels in ("C", range(50, 130, 2)), ("sigma", range(120, 70, -2)):
        bench.load(n, seed)
        show(f"drag the {name} slider, n = {n:,}", bench.slide(bench.panel("model").numbers[name].slider, pixels))
    bench.load(n, seed)
    rate(f"playback, n = {n:,}", bench.frame_time())
    bench.wait(lambda: bench.session.frame.run_status != "running")
    rate(f"scrubbing, n = {n:,}", bench.slide(bench.window.transport.scrubber, range(10, 130, 2)))


def beside_the_answer(bench, seed):
    pane = bench.panel("answer")
    for state in "off", "folded", "unfolded, with a point":
        bench.load(10_000, seed)
        pane.set_active(state != "off")
        if state.startswith("unfolded"):
            pane.set_up(**dict.fromkeys(pane.folds, True))
            pane.point.place.click()
        show(f"drag, n = 10,000, Answer pane {state}", bench.drag_latency())
    pane.set_up(**dict.fromkeys(pane.folds, False))


def pauses(bench, seed):
    data = generate("moons", 20_000, 0.3, seed)
    for suffix in "csv", "mat":
        save_points(data, path := bench.folder / f"points.{suffix}")
        show(f"longest pause: load {suffix}, n = 20,000", bench.longest_pause(partial(bench.window.files.open, path)))
    show("longest pause: solve at C = 100", bench.longest_pause(partial(bench.session.set, C=100)))
    show("longest pause: the export dialog", bench.longest_pause(bench.window.export))
    dialog = bench.dialog(ExportDialog)
    dialog.reject()
    for suffix in "png", "svg", "pdf":
        save = partial(save_figure_job, bench, bench.folder / f"figure.{suffix}")
        show(f"longest pause: export {suffix}", bench.longest_pause(save))
    search = bench.window.workspace.open("search")
    bench.wait(lambda: search.found)
    search.penalties.reset("log₂ C", (-2, 4, 2))
    search.gammas.reset("log₂ γ", (-3, 1, 2))
    show("longest pause: search", bench.longest_pause(search.restart))
    bench.window.workspace.reset()
    show(
        "longest pause: solve, n = 200,000",
        bench.longest_pause(
            partial(
                bench.session.document.open, Opened(Experiment.of(generate("moons", 200_000, 0.3, seed), Settings()))
            )
        ),
    )
    show(
        "zoom, n = 200,000",
        bench.latency(partial(bench.window.canvas.plot.wheeled.emit, np.array([300, 200]), 0.3) for _ in range(9)),
    )


def save_figure_job(bench, path):
    experiment = bench.experiment
    bench.session.jobs.start(
        path, lambda job: save_figure(experiment_sheet(experiment, LIGHT), path, Style()), id, print
    )


def every_view(bench, seed):
    bench.load(500, seed, C=10)
    bench.panel("charts").choose("all")
    for key in "step", "points", "evaluation", "charts":
        bench.panel(key)
        rate(f"playback beside the {key} panel, n = 500", bench.frame_time())
    bench.session.document.look(layers=frozenset(LAYERS))
    rate("the same with every layer on too", bench.frame_time())
