"""Every other feature, at its usual size and at ten times that."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import svmviz
from svmviz.core.data.samples import generate
from svmviz.core.grading.check import Checker
from svmviz.core.study.comparison import compare
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Trainer, run_of, training_of
from svmviz.core.study.race import race
from svmviz.core.svm.settings import RULES, Settings
from svmviz.export.saving import figure_bytes
from svmviz.export.style import Style
from svmviz.export.trace import trace_csv
from svmviz.export.worked import worked_solution
from svmviz.io import save_points
from svmviz.io.experiment import load_experiment, save_experiment
from svmviz.io.model_file import load_model, save_model
from svmviz.io.submission import read_submission
from svmviz.scene.canvas import Picture, experiment_sheet
from svmviz.scene.multiples import comparison_sheet
from svmviz.scene.palette import LIGHT
from svmviz.ui.shell import launch
from tests.benchmarks.timing import ours_timed, show
from tests.benchmarks.window import Bench
from tests.ui.driver import LEFT, NONE


def moons(n, seed, **settings):
    return Experiment.of(generate("moons", n, 0.3, seed), Settings().but(**settings))


def live(experiment):
    return lambda: Picture.of(Trainer().frame(experiment), LIGHT)


def files(n, seed, folder):
    data, experiment = generate("moons", n, 0.3, seed), moons(n, seed)
    for suffix in "csv", "mat", "libsvm":
        yield f"save {suffix}", partial(save_points, data, folder / f"a.{suffix}")
    rows = np.column_stack([data.X, data.y]).tolist()
    head = "@relation a\n@attribute x real\n@attribute y real\n@attribute class {-1.0,1.0}\n@data\n"
    (folder / "a.arff").write_text(head + "\n".join(",".join(map(str, row)) for row in rows))
    head = f"# name: data\n# type: matrix\n# rows: {n}\n# columns: 3\n"
    (folder / "a.octave").write_text(head + "\n".join(" ".join(map(str, row)) for row in rows))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    for suffix in "csv", "mat", "libsvm", "arff", "octave", "xlsx":
        yield f"load {suffix}", partial(svmviz.load, folder / f"a.{suffix}")
    yield "save an experiment", partial(save_experiment, experiment, folder / "a.svmviz")
    yield "load an experiment", partial(load_experiment, folder / "a.svmviz")
    yield "save a model", partial(save_model, svmviz.fit(data.X, data.y), folder / "a.model")
    yield "load a model", partial(load_model, folder / "a.model")


def pictures(n, seed, folder):
    experiment, data = moons(n, seed), generate("moons", n, 0.3, seed)
    yield "live regression", live(Experiment.of(generate("sinc", n, seed=seed), Settings().but(svm="epsilon-svr")))
    yield "live exponential kernel", live(moons(n, seed, kernel="exponential"))
    yield "live probabilities", live(moons(n, seed, probability=True))
    for classes in 5, 20:
        slices = (np.arctan2(*data.X.T) / np.pi * classes / 2 // 1).clip(-classes / 2, classes / 2 - 1)
        yield f"live, {classes} classes", live(Experiment.of(svmviz.Dataset(data.X, slices), Settings()))
    yield "compare six σ", lambda: comparison_sheet(compare(experiment, {"sigma": [0.2, 0.3, 0.5, 1, 2, 4]}), LIGHT)
    for suffix in "png", "svg", "pdf":
        yield (
            f"export {suffix}",
            lambda suffix=suffix: figure_bytes(experiment_sheet(experiment, LIGHT), Style(), suffix),
        )


def runs(n, seed, folder):
    experiment = moons(n, seed)
    run = run_of(experiment).record()
    yield "race all five rules", lambda: list(race(experiment, list(RULES)))
    yield "export the trace", lambda: (folder / "trace.csv").write_bytes(trace_csv(run))
    yield "export 20 worked steps", partial(worked_solution, run, 1, 20, latex=True)
    yield "check the trace", lambda: Checker(training_of(experiment)).check(read_submission(folder / "trace.csv"))


def editing(bench, n, seed):
    bench.load(n, seed)
    surface, start = bench.window.canvas.plot.viewport(), bench.pixel((-1, 0))
    for name, key in ("brush", "B"), ("eraser", "E"):
        bench.press(key)
        QTest.mousePress(surface, LEFT, NONE, start)
        yield name, bench.latency(partial(QTest.mouseMove, surface, start + QPoint(10 * k, 0)) for k in range(1, 16))
        QTest.mouseRelease(surface, LEFT, NONE, start)
    yield "undo and redo", bench.latency(bench.window.commands[name].trigger for name in ("undo", "redo") * 5)
    bench.press("A")
    bench.panel("points").table.sortByColumn(5, Qt.SortOrder.AscendingOrder)
    yield "drag with the table open and sorted", bench.drag_latency(15)
    bench.panel("step")


def features(seed):
    """Other features, at a usual size and at ten times that"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for group, usual in (files, 10_000), (pictures, 500), (runs, 200):
            small, large = (
                {name: ours_timed(work)[0] for name, work in group(n, seed, folder)} for n in (usual, 10 * usual)
            )
            growth(small, large, usual)
        million_steps(seed)
        bench = Bench(folder)
        with launch.tuned_for_drawing():
            bench.settle()
            growth(dict(editing(bench, 2000, seed)), dict(editing(bench, 20_000, seed)), 2000)
        bench.window.files.may_close = lambda: True
        bench.window.close()


def growth(small, large, usual):
    for name, seconds in small.items():
        show(f"{name}, n = {usual:,}", seconds, note=f"{1000 * large[name]:8.1f} ms at ten times that")


def million_steps(seed):
    experiment, trainer = moons(500, seed, kernel="linear", C=1e6, rule="simplified"), Trainer()
    total, times = trainer.frame(experiment.but(step=10**6)).position, []
    for step in total, 0, total, *np.random.default_rng(seed).integers(0, total, 20).tolist():
        start = time.perf_counter()
        Picture.of(trainer.frame(experiment.but(step=step)), LIGHT)
        times.append(time.perf_counter() - start)
    show(
        f"the slowest jump in a run of {total:,} steps", max(times), note=f"{trainer.run.history().log.nbytes >> 20} MB"
    )
