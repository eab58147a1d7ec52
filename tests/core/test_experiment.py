import numpy as np
import pytest

from svmviz import Dataset, fit, trace
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Trainer
from svmviz.core.study.points import Points
from svmviz.core.svm.settings import Settings
from tests.core.reference import clouds


def experiment_of(X, y, **settings):
    return Experiment.of(
        Dataset(X, y if y.dtype.kind == "U" else y.astype(float), feature_names=("a", "b")[: X.shape[1]]),
        Settings().but(**settings),
    )


def test_edits_make_new_points():
    points = Points().plus(np.array([[0.0, 1], [2, 3]]), 1)
    edited = points.moved([0], [5, 5]).relabelled([0], 0).plus(np.array([[7.0, 8]]), 2).without([1])
    assert (edited.coordinates.tolist(), edited.codes.tolist()) == ([[5, 5], [7, 8]], [0, 2])
    assert (points.coordinates.tolist(), points.codes.tolist()) == ([[0, 1], [2, 3]], [1, 1])


def test_a_dataset_survives_as_an_experiment():
    X, codes = clouds(classes=3)
    y = np.array(["pear", "fig", "桃"])[codes]
    data = experiment_of(X, y).dataset()
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), y.tolist())
    curve = experiment_of(X[:, :1], X[:, 1], svm="epsilon-svr")
    assert (curve.points.coordinates.tolist(), curve.dataset().y.tolist()) == (X.tolist(), X[:, 1].tolist())


def test_a_test_set_adds_its_classes_and_keeps_the_old_numbers():
    experiment = experiment_of(np.eye(2), np.array(["b", "c"])).with_test(Dataset(np.eye(2), np.array(["c", "a"])))
    assert (experiment.classes, experiment.test.codes.tolist()) == (("b", "c", "a"), [1, 2])
    assert experiment.with_classes(4).classes == ("b", "c", "a", "class 4")


def test_the_fitted_view_holds_every_point():
    X, y = clouds()
    left, right, bottom, top = experiment_of(X, y).fitted_view()
    assert left < X[:, 0].min() < X[:, 0].max() < right
    assert bottom < X[:, 1].min() < X[:, 1].max() < top


def test_held_out_points_take_no_part_in_training_or_standardising():
    X, y = clouds()
    experiment = experiment_of(X, y, scale=True).but(holdout=0.25)
    frame, out = Trainer().frame(experiment), experiment.held_out
    alone = fit(X[~out], y[~out], scale=True)
    assert out.sum() == 15
    assert frame.model.alpha[~out] == pytest.approx(alone.alpha)
    assert not frame.model.alpha[out].any()
    assert frame.training_score.accuracy == np.mean(alone.predict(X[~out]) == y[~out])
    assert frame.test_score.accuracy == np.mean(alone.predict(X[out]) == y[out])


def test_only_a_new_problem_trains_again():
    trainer, experiment = Trainer(), experiment_of(*clouds())
    model = trainer.frame(experiment).model
    assert trainer.frame(experiment.but(view=(0, 1, 0, 1))).model is model
    assert trainer.frame(experiment.but(settings=Settings(C=0.1))).model.alpha.max() == 0.1


def test_frames_follow_the_recorded_run():
    trainer, experiment, run = Trainer(), experiment_of(*clouds()), trace(*clouds())
    for position in 9, 2, 30:
        frame = trainer.frame(experiment.but(step=position))
        assert frame.model.alpha.tolist() == run[position - 1].alpha.tolist()
        assert frame.working == run[position - 1].working
    end = trainer.frame(experiment.but(step=10**9))
    assert (end.position, end.run_status, end.model.b) == (len(run), "converged", run.model.b)


def test_the_step_limit_can_be_raised_and_lowered():
    trainer, experiment = Trainer(), experiment_of(*clouds()).but(step=10**9)
    for limit in 5, 20, 10:
        frame = trainer.frame(experiment.but(settings=Settings(max_steps=limit)))
        assert (frame.position, frame.run_status) == (limit, "capped")


@pytest.mark.parametrize("step", [None, 3])
@pytest.mark.parametrize(("count", "hint"), [(0, "no points"), (1, "second class")])
def test_a_frame_without_a_model_says_what_to_add(count, hint, step):
    frame = Trainer().frame(Experiment(points=Points().plus(np.zeros((count, 2)), 1), step=step))
    assert (frame.model, frame.position) == (None, None)
    assert hint in frame.problem
