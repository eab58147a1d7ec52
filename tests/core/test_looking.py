"""Projections of an experiment, and the places that they give its points."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from svmviz import Dataset, InputError, fit
from svmviz.core.data.samples import generate
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Trainer
from svmviz.core.study.looking import first_look, flattened, looked_at, looked_at_by_name, with_settings
from svmviz.core.svm.settings import Settings
from svmviz.scene.canvas import Picture, canvas_figure
from svmviz.scene.palette import LIGHT
from tests.core.reference import clouds


def experiment_of(X, y, **settings):
    names = tuple("abcdefghijkl"[: X.shape[1]])
    return first_look(Experiment.of(Dataset(X, y.astype(float), feature_names=names), Settings().but(**settings)))


@pytest.mark.parametrize(("features", "classes", "kind"), [(2, 2, "slice"), (5, 2, "margin"), (2, 3, "slice")])
def test_the_first_view(features, classes, kind):
    assert experiment_of(*clouds(60, features, classes)).projection.kind == kind


def test_many_classes_start_on_components_only_where_no_two_features_show_them():
    random, y = np.random.default_rng(0), np.arange(150) % 3
    noise, centres = random.normal(size=(150, 12)), random.normal(size=(3, 12))
    assert experiment_of(noise + centres[y], y).projection.kind == "pca"
    noise[:, 4] += 4 * y
    assert experiment_of(noise * np.arange(1, 13) ** 2, y).projection.kind == "slice"


def test_axes_are_equal_only_where_the_points_still_fill_the_canvas():
    X, y = clouds()
    assert [experiment_of(X * stretch, y).equal_axes for stretch in ([1, 1], [1, 3], [5, 1])] == [True, False, False]


def test_free_support_vectors_lie_on_the_margins_and_slack_is_horizontal():
    X, y = clouds(80, 6)
    frame = Trainer().frame(experiment_of(X, y, tol=1e-9).but(layers=frozenset({"slack", "legend", "margins"})))
    parts = {part.label: part for part in canvas_figure(frame, LIGHT).entries}
    assert np.abs(frame.places.points[frame.model.solution.free, 0]) == pytest.approx(1)
    assert np.abs(np.vstack(parts["margins"].paths)[:, 0]) == pytest.approx(1)
    runs = np.array([path[1] - path[0] for path in parts["slack ξ"].paths])
    assert np.abs(runs[:, 0]) == pytest.approx(frame.model.slack[frame.model.slack > 0])
    assert not runs[:, 1].any()


def test_during_a_run_points_only_slide_sideways():
    trainer, experiment = Trainer(), experiment_of(*clouds(60, 4))
    optimum = trainer.frame(experiment).places.points
    start, middle, end = (trainer.frame(experiment.but(step=step)) for step in (0, 9, 10**6))
    assert all(np.array_equal(each.places.points[:, 1], optimum[:, 1]) for each in (start, middle, end))
    assert not start.places.points[:, 0].any()
    assert middle.places.points[:, 0] == pytest.approx(middle.model.decision_function(experiment.points.coordinates))
    assert end.places.points == pytest.approx(optimum, abs=0.01)


@pytest.mark.parametrize("name", ["moons", "ring", "xor", "spirals"])
def test_the_view_stays_the_same_way_up_while_sigma_moves(name):
    trainer, before = Trainer(), None
    experiment = looked_at(Experiment.of(generate(name), Settings()), "margin")
    for sigma in np.geomspace(3, 0.15, 25):
        frame = trainer.frame(experiment.but(settings=Settings().but(sigma=sigma)))
        heights = frame.places.points[:, 1]
        assert before is None or before @ heights >= 0
        assert Trainer().frame(frame.experiment).places.points == pytest.approx(frame.places.points)
        before = heights


def test_the_margin_view_of_many_classes_hides_all_but_one_pair():
    X, y = clouds(90, 4, classes=3)
    frame = Trainer().frame(looked_at(experiment_of(X, y, gamma=0.2).but(pair=1, holdout=0.2), "margin"))
    assert np.array_equal(np.isnan(frame.places.points[:, 0]), y == 1)
    assert len(frame.training_score.labels) == 3
    assert [part.label for part in canvas_figure(frame, LIGHT).entries][:2] == ["0", "2 (positive)"]


def test_a_regression_is_seen_as_prediction_against_target():
    X, _ = clouds(50, 4)
    target = X @ [1, 2, 0, -1]
    frame = Trainer().frame(experiment_of(X, target, svm="epsilon-svr"))
    assert frame.places.points == pytest.approx(np.column_stack([fit(X, target, "epsilon-svr").predict(X), target]))


@pytest.mark.parametrize("scale", [False, True])
def test_principal_components_are_those_that_the_solver_sees(scale):
    X, y = clouds(70, 5)
    X = X * [1, 3, 2, 1, 0.5]
    experiment = looked_at_by_name(experiment_of(X, y, scale=scale), "pca", ["3", "PC 1"])
    expected = PCA().fit_transform(X / X.std(axis=0) if scale else X)[:, [2, 0]]
    assert np.abs(experiment.places.points) == pytest.approx(np.abs(expected))
    moved = experiment.plane.moved(X[:1], np.array([[1.0, 2.0]]))
    assert experiment.plane.places(moved)[0] == pytest.approx([1, 2])
    assert experiment.plane.moved(moved, experiment.places.points[:1]) == pytest.approx(X[:1])


@pytest.mark.parametrize("held", [None, (0.5, 9.0, -1.0, 9.0)])
def test_a_slice_says_how_often_it_shows_the_wrong_side(held):
    X, y = clouds(100, 4)
    frame = Trainer().frame(looked_at_by_name(experiment_of(X, y), None, ["D", "2"]).projected(held=held))
    shadows = X.copy()
    shadows[:, [0, 2]] = np.median(X, axis=0)[[0, 2]] if held is None else [0.5, -1]
    share = np.mean(frame.model.predict(shadows) != frame.model.predict(X))
    assert np.array_equal(frame.places.points, X[:, [3, 1]])
    assert share > 0
    assert f"wrong side for {100 * share:.1f} %" in Picture.of(frame, LIGHT).note


def test_training_on_the_two_shown():
    X, y = clouds(60, 4)
    flat = flattened(looked_at(experiment_of(X, y), "slice", [2, 0]))
    assert flat.names == ("c", "a")
    assert Trainer().frame(flat).model.alpha == pytest.approx(fit(X[:, [2, 0]], y).alpha)


@pytest.mark.parametrize("kind", ["slice", "pca", "margin"])
@pytest.mark.parametrize("features", [1, 2, 3, 6])
def test_every_view_draws_every_type(kind, features):
    experiment = experiment_of(*clouds(40, features, classes=3)).but(holdout=0.2)
    if (kind, features) == ("pca", 1):
        with pytest.raises(InputError, match="two features"):
            looked_at(experiment, kind)
        return
    experiment = looked_at(experiment, kind).but(
        layers=frozenset({"field", "slack", "ghost", "w", "numbers", "errors"})
    )
    for svm in "c-svc", "one-class", "nu-svr", "nu-svc":
        experiment = with_settings(experiment, Settings().but(svm=svm, kernel="linear" if svm == "c-svc" else "rbf"))
        for step in None, 3:
            frame = Trainer().frame(experiment.but(step=step))
            assert (frame.model is None) == (features == 1 and svm == "nu-svr")
            scene = canvas_figure(frame, LIGHT, detail=30)
            assert all(np.isfinite(part.xy).all() for part in scene.parts if hasattr(part, "xy"))


@pytest.mark.parametrize(
    ("view", "axes", "cause"),
    [("side", None, "no view called"), ("margin", ["a"], "axes of its own"), (None, ["a", "1"], "two different"),
     ("pca", ["5"], "from 1 to 4"), (None, ["z"], "a, b, c, d")],
)  # fmt: skip
def test_bad_views_are_refused(view, axes, cause):
    with pytest.raises(InputError, match=cause):
        looked_at_by_name(experiment_of(*clouds(30, 4)), view, axes)
