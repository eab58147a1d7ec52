"""`fit` against LIBSVM and oneDAL, all at the tolerance 10⁻³."""

import subprocess
import sys
from functools import partial

import numpy as np
from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import pairwise_kernels

import svmviz
from svmviz.core.data.samples import generate
from tests.benchmarks.timing import ESTIMATORS, RIVALS, ours_timed, show, summarise, timed

SHAPES = {"separable": 0.05, "xor": 0.15, "spirals": 0.1, "moons": 0.3, "ring": 0.2, "clouds": 0.9}
MAX_STEPS = 10**7


def race(name, X, y, svm="c-svc", rivals=RIVALS, **settings):
    ours, model = ours_timed(partial(svmviz.fit, X, y, svm, **settings))
    assert model.status == "converged", name
    shared = settings | {"gamma": model.settings.gamma, "coef0": model.settings.coef0, "max_iter": MAX_STEPS}
    kinds = {rival: kind for rival, module in rivals.items() if (kind := getattr(module, ESTIMATORS[svm], None))}
    results = {rival: timed(partial(kind(**shared).fit, X, y)) for rival, kind in kinds.items()}
    best = min(results, key=lambda rival: results[rival][0])
    return show(name, ours, results[best][0], f"{best}; {agreement(model, results['LIBSVM'][1], X, y)}")


def agreement(model, reference, X, y):
    """Our answer must be LIBSVM's or, where they differ, the better of the two by the dual objective."""
    settings, sample = model.settings, X[:: 1 + len(X) // 500]
    theirs = reference.predict(sample) if settings.task == "regression" else reference.decision_function(sample)
    difference = np.abs(model.decision_function(sample) - theirs).max() / max(1, np.abs(theirs).max())
    if difference < 0.02:
        return f"f agrees to {difference:.0e}"
    if settings.kernel == "sigmoid":
        return "another local optimum"
    assert settings.svm == "c-svc", f"f differs by {difference}"
    ours = dual_objective(X[model.support], model.coef[model.support], settings)
    theirs = dual_objective(reference.support_vectors_, reference.dual_coef_[0], settings)
    assert ours >= theirs - 1e-6 * abs(theirs), f"the objective is {ours}, and LIBSVM's {theirs}"
    return f"LIBSVM's objective is {(ours - theirs) / abs(ours):.0e} short"


def dual_objective(centres, coef, settings):
    kernel = {"metric": settings.kernel, "gamma": settings.gamma, "coef0": settings.coef0, "filter_params": True}
    blocks = np.array_split(np.arange(len(coef)), 1 + len(coef) // 1000)
    return (
        np.abs(coef).sum() - sum(coef[k] @ pairwise_kernels(centres[k], centres, **kernel) @ coef for k in blocks) / 2
    )


def fit(seed):
    """fit in the plane: ours, the faster rival's, and the ratio"""
    ratios = {"rbf": [], "linear": []}
    for shape, noise in SHAPES.items():
        for n in 1000, 4000, 20_000:
            data = generate(shape, n, noise, seed)
            for kernel, C in (("rbf", 1), ("rbf", 100), ("linear", 1), ("linear", 100)):
                ratios[kernel].append(
                    race(f"{shape}, n = {n:,}, {kernel}, C = {C}", data.X, data.y, kernel=kernel, C=C)
                )
    summarise("Gaussian", ratios["rbf"])
    summarise("linear", ratios["linear"])
    summarise("all", ratios["rbf"] + ratios["linear"])


def hard(seed):
    """fit on ill-conditioned problems, against LIBSVM capped at 10⁷ steps"""
    rng, libsvm = np.random.default_rng(seed), {"LIBSVM": RIVALS["LIBSVM"]}
    X = np.column_stack([rng.integers(18, 61, 400), rng.uniform(15_000, 150_000, 400)])
    y = X[:, 0] / 10 + X[:, 1] / 40_000 + rng.normal(size=400) > 6
    ratios = [race("age and salary, linear", X, y, rivals=libsvm, kernel="linear")]
    data = generate("moons", 400, 0.35, seed)
    for kernel in "linear", "rbf":
        for C in 1e4, 1e5:
            ratios.append(
                race(f"overlapping, n = 400, {kernel}, C = {C:g}", data.X, data.y, rivals=libsvm, kernel=kernel, C=C)
            )
    summarise("all", ratios)


def others(seed):
    """fit for the other types and kernels, many features, and a small σ"""
    ratios = []
    for svm in ESTIMATORS:
        data = generate("sinc", 200, seed=seed) if svm.endswith("svr") else generate("moons", 200, 0.3, seed)
        for kernel in "linear", "poly", "rbf", "sigmoid":
            ratios.append(race(f"{svm}, {kernel}, n = 200", data.X, data.y, svm, kernel=kernel))
    summarise("n = 200", ratios)
    ratios = []
    for features in 13, 40, 100:
        for n in 200, 1000, 5000:
            X, y = make_classification(n, features, n_informative=8, flip_y=0.05, random_state=seed)
            for kernel, C in (("rbf", 1), ("rbf", 100), ("linear", 1), ("poly", 1)):
                ratios.append(race(f"{features} features, n = {n:,}, {kernel}, C = {C}", X, y, kernel=kernel, C=C))
    summarise("13 to 100 features", ratios)
    ratios = []
    for n in 2000, 10_000:
        data = generate("moons", n, 0.3, seed)
        for sigma, C in (0.2, 1), (0.2, 100), (0.05, 1), (0.05, 100):
            ratios.append(race(f"moons, n = {n:,}, σ = {sigma}, C = {C}", data.X, data.y, gamma=0.5 / sigma**2, C=C))
    summarise("a small σ", ratios)


HUGE = """
import re, sys, time, svmviz
from svmviz.core.data.samples import generate
small, data = generate("moons", 5000, 0.3), generate("moons", 200_000, 0.3, int(sys.argv[1]))
svmviz.fit(small.X, small.y)
start = time.perf_counter()
status = svmviz.fit(data.X, data.y).status
seconds = time.perf_counter() - start
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1] if sys.platform == "linux" else 0
print(seconds, status, int(peak) // 1024)
"""


def huge(seed):
    """fit on 200,000 noisy points, in a process of its own"""
    seconds, status, megabytes = subprocess.check_output([sys.executable, "-c", HUGE, str(seed)], text=True).split()
    show("moons, Gaussian, C = 1", float(seconds), note=f"{status}, {megabytes} MB at most")
