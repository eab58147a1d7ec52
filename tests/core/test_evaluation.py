import numpy as np
import pytest
from sklearn import metrics

from svmviz import InputError, fit
from svmviz.core.data.folds import checked_folds, deal_folds, held_out
from svmviz.core.models.evaluation import Score
from tests.core.reference import clouds, problem

STRATA = np.repeat(["a", "b", "c"], [30, 11, 2])


def test_folds_are_even_stratified_and_seeded():
    folds = deal_folds(STRATA, 5, 0)
    for members in STRATA == "a", STRATA == "b", STRATA == "c", STRATA != "":
        assert np.ptp(np.bincount(folds[members], minlength=5)) <= 1
    assert folds.tolist() == deal_folds(STRATA, 5, 0).tolist() != deal_folds(STRATA, 5, 1).tolist()


@pytest.mark.parametrize(("share", "counts"), [(0.3, [9, 3, 1]), (0.99, [29, 10, 1])])
def test_a_share_of_each_class_is_held_out_but_never_all(share, counts):
    chosen = held_out(STRATA, share, 0)
    assert np.unique(STRATA[chosen], return_counts=True)[1].tolist() == counts
    assert chosen.tolist() == held_out(STRATA, share, 0).tolist() != held_out(STRATA, share, 1).tolist()


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        *((count, "from 2 to the number of points") for count in (1, 5, 2.5, "3")),
        ([0, 1], "each of the 4 points"),
        ([7, 7, 7, 7], "at least two folds"),
        ([0, 0, 1, 2], "Class 1 lies wholly in one fold"),
    ],
)
def test_bad_folds(folds, message):
    with pytest.raises(InputError, match=message):
        checked_folds(folds, 4, np.array([1.0, 1, 2, 2]), 0)


@pytest.mark.parametrize("classes", [2, 3])
def test_class_scores_match_scikit_learn(classes):
    model, (X, y) = fit(*clouds(classes=classes)), clouds(classes=classes, seed=1)
    X = X.round()  # Tied values of f make one corner of the ROC curve.
    score = Score.of(model, model.values(X), y.astype(float))
    assert score.value == metrics.accuracy_score(y, model.predict(X))
    assert score.confusion.tolist() == metrics.confusion_matrix(y, model.predict(X)).tolist()
    if classes > 2:
        assert score.roc is None
        return
    rates, area = score.roc
    expected = metrics.roc_curve(y, model.decision_function(X), drop_intermediate=False)[:2]
    assert rates == pytest.approx(np.column_stack(expected))
    assert area == pytest.approx(metrics.roc_auc_score(y, model.decision_function(X)))


@pytest.mark.parametrize("scale", [False, True])
def test_regression_scores_match_scikit_learn(scale):
    X, y = problem("nu-svr")
    model = fit(X, y, "nu-svr", scale=scale)
    score = Score.on_training(model)
    assert score.value == pytest.approx(metrics.mean_squared_error(y, model.predict(X)))
    assert score.r2 == pytest.approx(metrics.r2_score(y, model.predict(X)))


def test_one_class_takes_the_commonest_label_as_inside():
    model = fit(clouds()[0], svm="one-class", nu=0.1, sigma=3)
    values = model.values([[0.5, 0.5], [1, 1], [0, 0], [30, 30]])
    assert str(Score.of(model, values, None)) == "inside 75.0 %"
    assert str(Score.of(model, values, np.array(["ok", "ok", "ok", "odd"]))) == "accuracy 100.0 %"


def test_labels_of_another_kind_are_refused():
    model = fit(*clouds())
    with pytest.raises(InputError, match="same labels"):
        Score.of(model, model.values([[0, 0]]), np.array(["cat"]))


def test_held_out_points_are_unrelated_to_points_made_with_the_same_seed():
    x = np.random.default_rng(0).random(1000)
    assert x[held_out(np.zeros(1000), 0.3, seed=0)].mean() == pytest.approx(0.5, abs=0.05)
