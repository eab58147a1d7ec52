"""`fit` and `trace`, each case against its fastest peer."""

import subprocess
import sys
from functools import partial

import numpy as np

import svmviz
from svmviz.core.data.samples import generate
from svmviz.core.svm.settings import RULES
from tests.benchmarks.peers import ESTIMATORS, fastest_fit
from tests.benchmarks.problems import Problem, in_the_plane, public, spread_over, table
from tests.benchmarks.timing import judged, ours_timed, show, summarise, timed


def race(problem, svm="c-svc", peers=("LIBSVM", "oneDAL", "LIBLINEAR"), **settings):
    name, X, y = problem
    ours, model = ours_timed(partial(svmviz.fit, X, y, svm, **settings))
    assert model.status == "converged", name
    theirs, peer, note = fastest_fit(model, X, y, peers)
    return show(f"{name}, {stated(settings)}", ours, theirs, f"{peer}; {note}")


def stated(settings):
    phrases = (value if isinstance(value, str) else f"{name} = {value:.3g}" for name, value in settings.items())
    return ", ".join(phrases) or "the defaults"


def drawn(rng, count, **ranges):
    """`count` cases, each with a value from every range."""
    columns = [spread_over(rng, low, high, count) for low, high in ranges.values()]
    return [dict(zip(ranges, values, strict=True)) for values in zip(*columns, strict=True)]


def race_in_the_plane(rng, case, **settings):
    return race(in_the_plane(rng, round(case.pop("n"))), **settings, **case)


def fit(seed):
    """fit in the plane with the Gaussian kernel: ours, the fastest peer's, and the ratio"""
    rng = np.random.default_rng([seed, 1])
    cases = drawn(rng, 24, n=(1000, 12_000), sigma=(0.5, 1.5), C=(0.3, 100))
    summarise("fit, Gaussian, σ from 0.5 to 1.5", [race_in_the_plane(rng, case) for case in cases], mean=12, lowest=4)


def narrow(seed):
    """fit in the plane with a small σ"""
    rng = np.random.default_rng([seed, 2])
    cases = drawn(rng, 10, n=(1000, 10_000), sigma=(0.05, 0.2), C=(0.3, 100))
    summarise("fit, Gaussian, σ from 0.05 to 0.2", [race_in_the_plane(rng, case) for case in cases], mean=6, lowest=3)


def tables(seed):
    """fit on tables with many features, with the Gaussian kernel and its default σ"""
    rng = np.random.default_rng([seed, 3])
    problems = [public(name) for name in ("wine", "breast cancer", "digits")]
    problems += [table(rng, round(each["n"]), round(each["d"])) for each in drawn(rng, 9, n=(300, 4000), d=(24, 300))]
    penalties = spread_over(rng, 0.3, 30, len(problems))
    ratios = [race(problem, C=C) for problem, C in zip(problems, penalties, strict=True)]
    summarise("fit, many features", ratios, mean=4, lowest=2)


def linear(seed):
    """fit with the linear kernel, where LIBLINEAR is a peer too"""
    rng = np.random.default_rng([seed, 4])
    cases = drawn(rng, 8, n=(1000, 12_000), C=(0.1, 100))
    summarise("linear, in the plane", [race_in_the_plane(rng, case, kernel="linear") for case in cases])
    cases = drawn(rng, 4, n=(300, 2000), d=(24, 150), C=(0.03, 3))
    ratios = [race(table(rng, round(each["n"]), round(each["d"])), kernel="linear", C=each["C"]) for each in cases]
    summarise("linear, many features", ratios)


def hard(seed):
    """fit on ill-conditioned problems. oneDAL sits out, since no step limit stops it in time"""
    rng, peers = np.random.default_rng([seed, 5]), ("LIBSVM", "LIBLINEAR")
    X = np.column_stack([rng.integers(18, 61, 400), rng.uniform(15_000, 150_000, 400)])
    y = X[:, 0] / 10 + X[:, 1] / 40_000 + rng.normal(size=400) > 6
    ratios = [race(Problem("age and salary", X, y), peers=peers, kernel="linear")]
    for kernel in "linear", "rbf":
        for case in drawn(rng, 2, n=(300, 600), C=(1e4, 1e5)):
            ratios.append(race_in_the_plane(rng, case, peers=peers, kernel=kernel))
    summarise("ill-conditioned", ratios)


def types(seed):
    """fit for every type with each of LIBSVM's kernels, on small problems"""
    rng, ratios = np.random.default_rng([seed, 6]), []
    for svm in ESTIMATORS:
        for kernel in "linear", "poly", "rbf", "sigmoid":
            count, own_seed = int(rng.integers(100, 400)), int(rng.integers(1 << 30))
            shape = "sinc" if svm.endswith("svr") else "moons"
            data = generate(shape, count, 0.3, own_seed)
            ratios.append(race(Problem(f"{svm}, {shape}, n = {count}", data.X, data.y), svm, kernel=kernel))
    summarise("every type", ratios)


def recorded(seed):
    """trace, which is pure SMO and logs every step, against LIBSVM, whose rule is the second-order one"""
    rng = np.random.default_rng([seed, 7])
    ratios = {rule: [] for rule in RULES}
    for case in drawn(rng, 5, n=(100, 2000), sigma=(0.3, 1.5), C=(0.3, 30)):
        name, X, y = in_the_plane(rng, round(case.pop("n")))
        theirs = fastest_fit(svmviz.fit(X, y, **case), X, y, ["LIBSVM"])[0]
        for rule in RULES:
            svmviz.trace(X, y, rule, 10, **case)
            ours, run = timed(partial(svmviz.trace, X, y, rule, 100_000, **case))
            note = f"{len(run):,} steps, {run.status}"
            ratios[rule].append(show(f"{name}, {stated(case)}, {rule}", ours, theirs, note))
    for rule, own in ratios.items():
        summarise(rule, own)


HUGE = """
import re, sys, time, numpy as np, svmviz
rng, classes = np.random.default_rng(int(sys.argv[1])), int(sys.argv[2])
y = rng.integers(classes, size=200_000)
X = np.column_stack([y % 5, y // 5]) + rng.normal(0, 0.35, (len(y), 2))
svmviz.fit(X[:5000], y[:5000] % 2)
start = time.perf_counter()
model = svmviz.fit(X, y)
seconds = time.perf_counter() - start
model.support, model.advice, model.predict(X[:20_000])
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1] if sys.platform == "linux" else 0
print(seconds, model.status, int(peak) // 1024)
"""


def huge(seed):
    """fit on 200,000 noisy points, in a process of its own"""
    for classes in 2, 20:
        command = [sys.executable, "-c", HUGE, str(seed), str(classes)]
        seconds, status, megabytes = subprocess.check_output(command, text=True).split()
        name = f"{classes} classes of 200,000 points"
        verdict = judged(name, f"{megabytes} MB", "1,000 MB", int(megabytes) < 1000)
        show(name, float(seconds), note=f"{status}, {megabytes} MB at most  {verdict}")
