"""The user's own kernel, against scikit-learn's SVC with the same function."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import svmviz
from svmviz.core.data.samples import generate
from svmviz.core.svm.gram import MAX_OWN_POINTS
from svmviz.ui.shell import launch
from tests.benchmarks.timing import ours_timed, show, summarise, timed
from tests.benchmarks.window import Bench

FORMULAS = {
    "(dot + 1)^2": lambda A, B: (A @ B.T + 1) ** 2,
    "1/(1 + gamma*dist^2)": lambda A, B: 1 / (1 + cdist(A, B, "sqeuclidean")),
    "rbf + 0.1*linear": lambda A, B: np.exp(-cdist(A, B, "sqeuclidean")) + 0.1 * A @ B.T,
    "min(x1, z1)": lambda A, B: np.minimum(A[:, :1], B[:, 0]),
}


def kernels(seed):
    """Kernels of the user's own: fit against scikit-learn with the same function, the live picture, and memory"""
    ratios = {"formula": [], "function": []}
    for n in 200, 1000, 3000:
        data = generate("moons", n, 0.3, seed)
        for formula, function in FORMULAS.items():
            X = data.X - data.X.min() if "min" in formula else data.X  # It is valid for positive features only.
            theirs = timed(partial(SVC(kernel=function).fit, X, data.y), 0.2)[0]
            for way, kernel in ("formula", formula), ("function", function):
                ours, model = ours_timed(partial(svmviz.fit, X, data.y, kernel=kernel, gamma=1))
                ratios[way].append(show(f"{formula}, {way}, n = {n:,}", ours, theirs, model.status))
    for way, found in ratios.items():
        summarise(f"fit with a {way}", found, mean=1, lowest=1)
    live_pictures(seed)
    memory(seed)


def live_pictures(seed):
    with tempfile.TemporaryDirectory() as folder, launch.tuned_for_drawing():
        bench = Bench(Path(folder))
        bench.settle()
        for formula in "rbf", *FORMULAS:  # The built-in Gaussian is the yardstick.
            bench.load(200, seed, kernel=formula.replace("x1, z1", "x1, z1) + min(x2, z2"), gamma=1)
            for pane in "answer", "kernel":
                bench.panel(pane)
                show(f"drag, {formula}, {pane} pane", bench.drag_latency(20), note="n = 200", within=0.05)
        bench.window.files.may_close = lambda: True
        bench.window.close()


def memory(seed):
    data = generate("moons", MAX_OWN_POINTS, 0.3, seed)
    tracemalloc.start()
    seconds = timed(partial(svmviz.fit, data.X, data.y, kernel="rbf + 0.1*linear"))[0]
    show(f"at the limit, n = {MAX_OWN_POINTS:,}", seconds, note=f"{tracemalloc.get_traced_memory()[1] >> 20} MB")
    tracemalloc.stop()
