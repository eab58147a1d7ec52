"""Pictures in the user's own axes, held against what scikit-learn's models say."""

import io
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy import sparse
from sklearn import svm
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

import svmviz
from svmviz import estimators
from svmviz.core.study.frame import Trainer
from svmviz.io.fitted import Fitted
from svmviz.io.opening import open_fitted

MOONS = svmviz.load("moons")
X, Y = make_classification(80, 4, n_informative=4, n_redundant=0, n_classes=3, random_state=5)
X = X * [1, 3, 0.5, 2] + 4
TABLE = pd.DataFrame(X, columns=["$a_^$", "b", "c", "d"])


def drawn(*given, **options):
    return svmviz.plot(*given, ax=Figure().subplots(), **options)


def marks(ax):
    return np.vstack([line.get_xydata() for line in ax.lines])


def are_among(wanted, places):
    return np.abs(wanted[:, None] - places).reshape(len(wanted), len(places), -1).max(axis=2).min(axis=1).max() < 1e-6


@pytest.mark.parametrize("scalers", [(), (StandardScaler(),), (MinMaxScaler(), RobustScaler())])
@pytest.mark.parametrize(
    "machine",
    [
        svm.SVC(decision_function_shape="ovo", class_weight={1: 3}),
        svm.NuSVC(decision_function_shape="ovo", kernel="poly", coef0=1, nu=0.7),
        svm.SVR(kernel="linear"),
        svm.NuSVR(),
        svm.OneClassSVM(),
        estimators.SVC(decision_function_shape="ovo"),
    ],
    ids=str,
)
def test_a_model_of_scikit_learn_keeps_its_function_and_the_window_finds_it_again(machine, scalers):
    regression = "SVR" in type(machine).__name__
    y = 3 * np.sin(X[:, 0]) if regression else Y
    pipeline = make_pipeline(*scalers, machine.set_params(tol=1e-6)).fit(X, y)
    function = pipeline.predict if regression else pipeline.decision_function
    model = Fitted.of(pipeline, X, y).trained
    np.testing.assert_allclose(model.decision_function(X + 0.3), function(X + 0.3), 1e-7, 1e-7)
    assert sorted(model.support) == sorted(machine.support_)
    opened = open_fitted(pipeline, X, y, {}).experiment
    again = Trainer().frame(opened).model.decision_function(opened.dataset().X)
    np.testing.assert_allclose(again, function(X), 1e-3, 1e-3)


def test_the_lines_in_the_plane_are_the_boundary_and_the_margins():
    pipeline = make_pipeline(MinMaxScaler(), svm.SVC(C=10)).fit(MOONS.X, MOONS.y)
    ax = drawn(pipeline, MOONS.X, MOONS.y)
    lines = [np.vstack(each.get_segments()) for each in ax.collections if isinstance(each, LineCollection)]
    levels = np.abs(pipeline.decision_function(np.vstack(lines)))
    assert set(levels.round(1)) == {0, 1}
    assert are_among(MOONS.X, marks(ax))
    assert ax.get_title().endswith(f"γ ≈ {1 / (2 * pipeline[0].transform(MOONS.X).var()):.4g}, C = 10, scaled")


@pytest.mark.parametrize("points", [X, sparse.csr_matrix(X), rbf_kernel(X)], ids=["dense", "sparse", "matrix"])
def test_in_the_margin_view_each_point_stands_at_its_f(points):
    machine = svm.SVC(kernel="rbf" if points.shape[1] == 4 else "precomputed").fit(points, Y > 0)
    assert are_among(machine.decision_function(points), marks(drawn(machine, points, Y > 0))[:, 0])


def test_naming_two_classes_shows_their_margin_view():
    model = svmviz.fit(X, Y)
    assert are_among(-model.decision_function(X)[Y > 0, 2], marks(drawn(model, classes=[1, 2]))[:, 0])


def test_a_model_alone_shows_the_support_vectors_that_it_keeps():
    machine = svm.SVC().fit(MOONS.X, MOONS.y)
    places = marks(drawn(machine))
    assert are_among(machine.support_vectors_, places)
    assert are_among(places, machine.support_vectors_)


def test_a_step_shows_its_pair():
    step = svmviz.trace(MOONS.X, MOONS.y)[6]
    ax = drawn(step)
    assert ax.get_title().endswith("step 7")
    assert {text.get_text() for text in ax.texts} == {f"i = {step.i + 1}", f"j = {step.j + 1}"}


def test_a_data_frame_names_the_axes():
    searched = GridSearchCV(make_pipeline(StandardScaler(), svm.SVC()), {"svc__C": [1, 2]}, cv=2).fit(TABLE, Y)
    for model in svmviz.fit(TABLE, Y), svmviz.trace(TABLE, Y > 0)[0], estimators.SVC().fit(TABLE, Y), searched:
        ax = drawn(model, TABLE.iloc[:, ::-1], Y, view="slice", axes=["$a_^$", 3])
        assert (ax.get_xlabel(), ax.get_ylabel()) == ("$a_^$", "c")
    ax.figure.savefig(io.BytesIO())
    regression = svmviz.fit(TABLE[["b"]], TABLE["d"], svm="nu-svr")
    assert (drawn(regression).get_xlabel(), drawn(regression).get_ylabel()) == ("b", "d")
    assert drawn(make_pipeline(PCA(2), svm.SVC()).fit(X, Y), X, Y).get_xlabel() == "pca0"


def test_columns_are_matched_by_name():
    model = svmviz.fit(TABLE, Y)
    assert np.array_equal(model.decision_function(TABLE.iloc[:, ::-1].assign(more=1)), model.decision_function(X))


def test_nothing_but_the_given_axes_changes():
    with style.context("dark_background"):
        before, (ours, other) = mpl.rcParams.copy(), Figure().subplots(2)
        assert svmviz.plot(svmviz.fit(X, Y), ax=ours, view="pca") is ours
        assert mpl.rcParams.copy() == before
    assert (ours.figure.axes, other.has_data(), ours.figure.get_layout_engine()) == ([ours, other], False, None)
    assert sum(ours.get_facecolor()[:3]) < 1


@pytest.mark.parametrize("size", [(2.2, 2), (4, 3), (9, 3)])
def test_the_texts_of_a_grid_keep_apart(size):
    ax = Figure(size, layout="constrained").subplots()
    svmviz.plot(svmviz.search(MOONS.X[:30], MOONS.y[:30], folds=2), ax=ax)
    FigureCanvasAgg(ax.figure).draw()
    texts = [ax.title, *ax.texts, *ax.get_xticklabels(), *ax.get_yticklabels()]
    assert len(texts) > 8
    assert not any(a.overlaps(b) for a, b in combinations((text.get_window_extent() for text in texts), 2))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((X, Y), "call svmviz.fit first"),
        ((svm.SVC(),), "not been fitted"),
        ((svm.LinearSVC(),), "no support vectors"),
        ((svm.SVR().fit(X, Y),), "Give the X and y"),
        ((svm.SVC().fit(X, Y), X), "Give y as well"),
        ((svm.SVC().fit(X, Y), X + 1), "give their y"),
        ((svm.SVC().fit(X, Y), X, Y[::-1]), "labels that it learnt"),
        ((svm.SVC().fit(X, Y), X[:, :2], Y), "takes 4 features"),
    ],
)
def test_what_cannot_be_drawn_is_refused(given, message):
    with pytest.raises(svmviz.InputError, match=message):
        drawn(*given)


def test_coefficients_that_a_negative_rho_has_turned_are_refused():
    machine = svm.NuSVC().fit(X, Y > 0)
    machine.dual_coef_ = -machine.dual_coef_
    with pytest.raises(svmviz.InputError, match="larger ν"):
        drawn(machine, X, Y > 0)
