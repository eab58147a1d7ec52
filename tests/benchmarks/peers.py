"""The other solvers. Each case is set against the fastest that can take it, all at the tolerance 10⁻³."""

import warnings
from functools import partial

import numpy as np
from sklearn import svm as libsvm
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels

from tests.benchmarks.timing import timed

try:
    from sklearnex import svm as onedal
except ImportError:
    onedal = None
    print("oneDAL is not installed, so some ratios will be too high.")

warnings.simplefilter("ignore", ConvergenceWarning)
ESTIMATORS = {"c-svc": "SVC", "nu-svc": "NuSVC", "one-class": "OneClassSVM", "epsilon-svr": "SVR", "nu-svr": "NuSVR"}
MOST_WORK = 2e9  # Steps × points. A peer that is stopped here counts as if it had finished, which is in its favour.


def estimators(settings, count):
    """LIBSVM and oneDAL, set up for the same problem as a model with these settings."""
    shared = {name: getattr(settings, name) for name in ("kernel", "gamma", "coef0", "degree")}
    shared |= {name: getattr(settings, name) for name in ("C", "nu", "epsilon") if settings.uses(name)}
    shared |= {"decision_function_shape": "ovo"} if settings.task == "classification" else {}
    modules = {"LIBSVM": libsvm, "oneDAL": onedal}
    kinds = {name: getattr(module, ESTIMATORS[settings.svm], None) for name, module in modules.items()}
    return {name: kind(**shared, max_iter=int(MOST_WORK / count)) for name, kind in kinds.items() if kind}


def fastest_fit(model, X, y, peers=("LIBSVM", "oneDAL", "LIBLINEAR")):
    """The fastest peer's time and name, and a note on how the answers compare."""
    own = estimators(model.settings, len(X))
    results = {name: timed(partial(own[name].fit, X, y)) for name in peers if name in own}
    note = agreement(model, results["LIBSVM"][1], X)
    if "LIBLINEAR" in peers and (model.svm, model.settings.kernel, len(model.classes)) == ("c-svc", "linear", 2):
        results |= liblinear(model, X, y)
    best = min(results, key=lambda name: results[name][0])
    return results[best][0], best, note


def liblinear(model, X, y):
    """It penalises b too, and often stops early. Its quickest run counts whose objective is within 1 % of the best."""
    C, signs = model.settings.C, np.where(y == model.classes[1], 1, -1)

    def primal(w, b):
        return w @ w / 2 + C * np.maximum(1 - signs * (X @ w + b), 0).sum()

    for sweeps in 100, 1000, 10_000, 100_000:
        estimator = libsvm.LinearSVC(loss="hinge", dual=True, C=C, tol=1e-3, max_iter=sweeps, random_state=0)
        seconds, _ = timed(partial(estimator.fit, X, y))
        if primal(estimator.coef_[0], estimator.intercept_[0]) <= 1.01 * primal(*model.hyperplane):
            return {"LIBLINEAR": (seconds, estimator)}
        if estimator.n_iter_ < sweeps or seconds > 1:
            break
    return {}


def agreement(model, reference, X):
    """Our answer must be LIBSVM's or, where they differ, the better of the two by the dual objective."""
    settings, sample = model.settings, X[:: 1 + len(X) // 500]
    theirs = reference.predict(sample) if settings.task == "regression" else reference.decision_function(sample)
    difference = np.abs(model.decision_function(sample) - theirs).max() / max(1, np.abs(theirs).max())
    if difference < 0.02:
        return f"f agrees to {difference:.0e}"
    if settings.kernel == "sigmoid":  # Its dual is not convex, so both answers can be right.
        return "not checked: another local optimum"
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
