"""This version against an earlier one. Each has a process of its own, and they take turns on every case."""

import pickle
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from svmviz.core.data.samples import generate
from tests.benchmarks.problems import in_the_plane, spread_over
from tests.benchmarks.timing import show, summarise
from tests.benchmarks.training import stated

FITTING = """
import pickle, sys, timeit, svmviz
while sys.stdin.buffer.peek(1):
    X, y, settings = pickle.load(sys.stdin.buffer)
    print(min(timeit.repeat(lambda: svmviz.fit(X, y, **settings), number=1, repeat=5)), flush=True)
"""
KINDS = [{}, {"C": 100}, {"sigma": 0.15}, {"svm": "nu-svc", "nu": 0.2}, {"svm": "epsilon-svr"}]
KINDS += [{"kernel": kernel} for kernel in ("linear", "poly", "exponential")]


def earlier(seed, folder):
    """fit in the plane, against the copy of svmviz that --earlier names"""
    if folder is None:
        print("No folder was named.")
        return
    rng, homes = np.random.default_rng([seed, 12]), (Path(__file__).parents[2], folder)
    with ExitStack() as stack:
        versions = [stack.enter_context(_started(home)) for home in homes]
        for low, high in (40, 300), (300, 2000), (2000, 12_000):
            ratios = []
            for settings, count in zip(KINDS, map(round, spread_over(rng, low, high, len(KINDS))), strict=True):
                name, X, y = in_the_plane(rng, count)
                if "svr" in settings.get("svm", ""):
                    data = generate("sinc", count, 0.2, int(rng.integers(1 << 30)))
                    name, X, y = f"sinc, n = {count:,}", data.X, data.y
                times = [[_asked(version, (X, y, settings)) for version in versions] for _ in range(3)]
                ratios.append(show(f"{name}, {stated(settings)}", *np.min(times, axis=0)))
            summarise(f"against the earlier version, n from {low:,} to {high:,}", ratios, mean=1, lowest=1)


def _started(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", FITTING], cwd=home, **pipes)


def _asked(version, case):
    pickle.dump(case, version.stdin)
    version.stdin.flush()
    return float(version.stdout.readline())
