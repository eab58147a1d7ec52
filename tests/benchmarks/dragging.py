"""From a mouse event to the end of the repaint that shows its optimum, in the real window."""

import time
import tracemalloc
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import svmviz
from svmviz.core.data.dataset import Dataset
from svmviz.scene.parts import Image
from tests.benchmarks.peers import estimators
from tests.benchmarks.prediction import grid_points
from tests.benchmarks.problems import in_the_plane, spread_over, table
from tests.benchmarks.timing import FRAME, judged, rate, show, timed
from tests.benchmarks.training import stated
from tests.benchmarks.window import opened_window
from tests.ui.driver import LEFT, NONE


def drag(seed):
    """Drags, against the usual way: refit the fastest peer, and call decision_function on the grid that we drew"""
    rng = np.random.default_rng([seed, 11])
    cases = [
        (2000, {"sigma": 0.7}, FRAME),
        (2000, {"sigma": 0.15}, 0.02),
        (2000, {"kernel": "exponential"}, 0.02),
        (10_000, {"sigma": 0.2}, 0.035),
    ]
    with opened_window() as bench:
        for count, settings, target in cases:
            name, X, y = in_the_plane(rng, count)
            edits(bench, f"{name}, {stated(settings)}", partial(bench.show, as_dataset(X, y), **settings), target)
        for sigma in sorted(spread_over(rng, 0.05, 1.5, 5)):
            name, X, y = in_the_plane(rng, 10_000)
            bench.show(as_dataset(X, y), sigma=sigma)
            rate(f"a steady drag, {name}, sigma = {sigma:.2g}", bench.drag_frame_time(), at_least=60)


def as_dataset(X, y):
    return Dataset(X, y.astype(float), feature_names=tuple(f"x{k + 1}" for k in range(X.shape[1])))


def edits(bench, name, start_again, target):
    start_again()
    latency = bench.drag_latency()
    start = time.perf_counter()
    bench.settle()
    settled = time.perf_counter() - start
    seconds, peer = usual_way(bench)
    show(f"drag, {name}", latency, seconds, peer, within=target)
    show("  solve afresh when the drag ends", settled)
    for tool in "brush", "erase":
        start_again()
        show(f"  {tool} along the boundary's points", stroke(bench, tool))
    for setting in "C", "sigma":
        start_again()
        slider = bench.panel("model").numbers[setting].slider
        handle = round(8 + (slider.width() - 16) * slider.value() / slider.maximum())
        show(f"  drag the {setting} slider", bench.slide(slider, [handle + 2 * min(k, 20 - k) for k in range(21)]))


def stroke(bench, tool):
    """It jumps among the support vectors, so that every event adds or removes points that matter."""
    canvas, model = bench.window.canvas, bench.frame.model
    places = [bench.pixel(xy) for xy in bench.xy[model.support[:: 1 + len(model.support) // 20]]]
    surface, before = canvas.plot.viewport(), (canvas.tool, canvas.radius)
    canvas.tool, canvas.radius = tool, 14 if tool == "brush" else 2
    QTest.mousePress(surface, LEFT, NONE, places[0] + QPoint(1, 0))
    latency = bench.latency(partial(QTest.mouseMove, surface, place) for place in places[1:])
    QTest.mouseRelease(surface, LEFT, NONE, places[-1])
    canvas.tool, canvas.radius = before
    return latency


def usual_way(bench):
    image = next(part for part in bench.session.picture.below if isinstance(part, Image))
    (rows, columns), (left, right, bottom, top) = image.indices.shape, image.extent
    grid = grid_points(np.linspace(left, right, columns), np.linspace(bottom, top, rows))
    data, settings = bench.experiment.dataset(), bench.frame.model.settings

    def refit(peer):
        return peer.fit(data.X, data.y).decision_function(grid)

    def precomputed():
        peer = SVC(C=settings.C, kernel="precomputed").fit(np.exp(-settings.gamma * cdist(data.X, data.X)), data.y)
        return np.exp(-settings.gamma * cdist(grid, data.X[peer.support_])) @ peer.dual_coef_[0] + peer.intercept_

    ways = {"LIBSVM and numpy": precomputed}
    if settings.kernel != "exponential":
        ways = {name: partial(refit, peer) for name, peer in estimators(settings, len(data)).items()}
    return min((timed(way)[0], f"{name}, on {rows} × {columns} points") for name, way in ways.items())


def margin(seed):
    """The margin view of tables with 30 features"""
    rng = np.random.default_rng([seed, 13])
    with opened_window() as bench:
        bench.show(as_dataset(*table(rng, 2000, 30)[1:]))
        bench.session.look_at("margin")
        bench.settle()
        bench.frame_time()  # The first steps compute the kernel matrix.
        rate("playback in the margin view, 2,000 × 30", bench.frame_time(), at_least=60)
        bench.show(as_dataset(*table(rng, 20_000, 30)[1:]))
        bench.session.look_at("slice", (0, 1))
        bench.settle()
        seconds = bench.latency([partial(bench.session.look_at, "margin")])
        show("the margin view after the fit, 20,000 × 30", seconds, within=0.3)
    small, large = (view_memory(*table(rng, count, 30)[1:]) for count in (5000, 20_000))
    verdict = judged(
        "the margin view's memory, for 4 times the points", f"{large / small:.1f}×", "4×", large <= 4 * small
    )
    print(f"its memory: {small >> 20} MB for 5,000 points, and {large >> 20} MB for 20,000  {verdict}")


def view_memory(X, y):
    model = svmviz.fit(X, y)
    tracemalloc.start()
    model.margin_view(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
