"""The estimators, plot and the notebook's displays, against scikit-learn."""

import io
from functools import partial

from matplotlib.figure import Figure
from sklearn import svm
from sklearn.datasets import make_classification, make_moons
from sklearn.inspection import DecisionBoundaryDisplay

import svmviz
from tests.benchmarks.timing import ours_timed, show


def python(seed):
    """SVC against scikit-learn's, plot against DecisionBoundaryDisplay, and what a notebook shows"""
    for n in 300, 3000:
        plane, table = make_moons(n, noise=0.25, random_state=seed), make_classification(n, 20, random_state=seed)
        for X, y in plane, table:
            size, both = f"n = {n:,}, {X.shape[1]} features", (svmviz.estimators.SVC(), svm.SVC())
            show(f"fit, {size}", *(ours_timed(partial(each.fit, X, y))[0] for each in both))
            show(f"predict, {size}", *(ours_timed(partial(each.predict, X))[0] for each in both))
            drawings = (svmviz.plot, usual_plot) if X.shape[1] == 2 else (svmviz.plot,)
            show(f"plot, {size}", *(ours_timed(partial(saved, draw, both[1], X, y))[0] for draw in drawings))
            for result in both[0].model_, svmviz.trace(X, y), svmviz.search(X, y, C=[1, 10], gamma=[0.1, 1]):
                seconds, page = ours_timed(result._repr_html_)
                show(f"a {type(result).__name__} in a notebook, {size}", seconds, note=f"{len(page) // 1000} kB")


def usual_plot(model, X, y, ax):
    DecisionBoundaryDisplay.from_estimator(model, X, ax=ax)
    ax.scatter(*X.T, c=y)


def saved(draw, model, X, y):
    draw(model, X, y, ax := Figure().subplots())
    ax.figure.savefig(io.BytesIO())
