"""Single precision, samples and warm starts change the time that a solve takes, and nothing else."""

import numpy as np
import pytest

from svmviz import Dataset, fit
from svmviz.core.errors import carry_on
from svmviz.core.fast import batches, blocks, quick, rounds, single, warm
from svmviz.core.fast.single import suits_single
from svmviz.core.models.model import solved_after
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Trainer
from svmviz.core.svm.settings import SVMS, Settings
from svmviz.core.svm.training import prepare
from tests.core.reference import NU, assert_optimal, clouds, libsvm_values, problem

SINGLE = {
    "narrow": (700, 2, {"sigma": 0.15}),
    "pointed": (500, 2, {"kernel": "exponential", "sigma": 1.0, "C": 3.0}),
    "row by row": (200, 10, {"sigma": 2.0}),
    "in batches": (700, 80, {"sigma": 7.0}),
}


@pytest.mark.parametrize("svm", SVMS)
@pytest.mark.parametrize("way", SINGLE)
def test_single_precision_finds_libsvms_optimum(way, svm):
    count, features, settings = SINGLE[way]
    X, y = problem(svm, count, features)
    model = fit(X, y, svm, nu=NU, **settings)
    assert suits_single(model.solution.dual)
    assert model.status == "converged"
    assert_optimal(model, X, y)
    assert model.decision_function(X) == pytest.approx(libsvm_values(model.settings, X, y, X), abs=0.02)


@pytest.mark.parametrize("way", SINGLE)
@pytest.mark.parametrize("trouble", ["tolerance", "twins", "far cluster", "little memory"])
def test_what_single_precision_cannot_see_is_still_solved(way, trouble, monkeypatch):
    count, features, settings = SINGLE[way]
    X, y = clouds(count, features)
    if trouble == "tolerance":
        settings = settings | {"tol": 1e-9}
    elif trouble == "twins":  # Single precision takes each for one point with two labels.
        X[:20], y[:20], settings = X[20:40] + 1e-8, 1 - y[20:40], settings | {"C": 1e4}
    elif trouble == "far cluster":  # It rounds these coordinates to a tenth of σ or worse.
        X[::2, 0] += 3e5
    else:
        monkeypatch.setattr(blocks, "_SLOTS", 500)
        monkeypatch.setattr(blocks, "_SLOTS_WITH_MANY_FEATURES", 2000)
    model = fit(X, y, **settings)
    assert model.status == "converged"
    assert_optimal(model, X, y)


def test_single_precision_is_not_taken_at_its_word(monkeypatch):
    run = single.SingleSmo.run
    monkeypatch.setattr(single.SingleSmo, "run", lambda smo, start, tol, steps: run(smo, start, 0.5, steps))
    X, y = clouds(700)
    assert_optimal(fit(X, y, sigma=0.15), X, y)


def test_rows_that_only_just_fit_are_not_given_up(monkeypatch):
    monkeypatch.setattr(batches, "forget", lambda _: pytest.fail("They would all be computed again."))
    X, y = clouds(10 * blocks.WIDTH, 80, gap=0.3)
    assert_optimal(fit(X, y, C=10), X, y)


def test_a_prediction_among_many_features_and_classes_does_not_depend_on_its_batch():
    X, y = clouds(900, 40, classes=4)
    model = fit(X, y)
    together = model.decision_function(np.vstack([np.full(40, 1e9), X]))[1:]
    alone = [model.decision_function(X[k : k + 1])[0] for k in range(0, len(X), 30)]
    assert together[::30] == pytest.approx(np.array(alone), abs=1e-11)


def test_a_narrow_kernel_is_noticed_when_the_classes_alternate():
    X, _ = clouds(4095 - 63)
    y = np.arange(len(X)) % 2
    X = np.where(y[:, None], X, X / 1000)  # Seen alone, the first class would make any σ look wide.
    assert suits_single(prepare(X, y, Settings().but(sigma=0.1)).duals[0])


@pytest.mark.parametrize(
    ("count", "gap", "reached_by"),
    [
        *[(3000, 9, "pivots"), (16_000, 14, "pivots"), (3000, 7, "more pivots"), (9000, 4.2, "sample")],
        *[(3000, 2, None), (16_000, 2, None)],
    ],
)
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
def test_a_shortcut_ends_at_the_optimum_or_leaves_it_to_the_rounds(count, gap, reached_by, kernel, monkeypatch):
    if reached_by == "more pivots":  # So that there is a first try to go on from.
        for name, value in {"_OVERLAP": -1.0, "_OVERLAP_IF_POLYNOMIAL": -1.0, "_TURN": 2}.items():
            monkeypatch.setattr(quick, name, value)
    found = {}

    def noting(name, route):
        return lambda *given, **named: found.setdefault(name, route(*given, **named))

    monkeypatch.setattr(quick.Shortcuts, "_while_slack_falls", noting("pivots", quick.Shortcuts._while_slack_falls))
    monkeypatch.setattr(quick.Shortcuts, "after", noting("more pivots", quick.Shortcuts.after))
    monkeypatch.setattr(quick, "optimised", noting("sample", quick.optimised))
    X, y = clouds(count, gap=gap)
    model = fit(X, y, kernel=kernel, sigma=4.0)
    assert [name for name, solution in found.items() if solution] == [reached_by] * bool(reached_by)
    assert model.status == "converged"
    assert_optimal(model, X, y)


@pytest.mark.parametrize("svm", ["c-svc", "one-class"])
def test_merged_points_whose_w_is_0_give_the_optimum_at_once(svm):
    rng = np.random.default_rng(5)
    X = rng.normal(size=(4000, 2))
    y = np.where(np.hypot(*X.T) < 0.8, 1, -1) if svm == "c-svc" else None
    model = fit(X, y, svm, "linear")
    assert (model.status, model.steps < 400) == ("converged", True)
    assert np.abs(model.w).max() < 1e-9
    assert_optimal(model, X, y)


@pytest.mark.parametrize("svm", ["epsilon-svr", "nu-svr"])
def test_targets_that_lie_close_to_a_plane_are_merged_along_it(svm):
    rng = np.random.default_rng(6)
    X = rng.normal(size=(5000, 2))
    y = X @ [3.0, -2.0] + rng.normal(0, 0.15, len(X))
    model = fit(X, y, svm, "linear")
    assert model.w == pytest.approx([3, -2], abs=0.02)
    assert_optimal(model, X, y)


def test_a_check_that_has_failed_is_not_repeated_where_nothing_moves(monkeypatch):
    checked = []
    monkeypatch.setattr(rounds, "verified", lambda solution, *_: checked.append(solution.beta.tobytes()) or solution)
    assert fit(*clouds(100), kernel="linear").status == "stalled"
    assert len(checked) == len(set(checked)) == 1


def edits(X, y, rng):
    """Each is the problem after one more change, as (X, y, changed settings)."""
    X = X.copy()
    X[5] += 0.4
    yield X, y, {}
    new = rng.integers(len(X), size=15)
    X, y = np.vstack([X, X[new] + rng.normal(0, 0.1, (15, X.shape[1]))]), y if y is None else np.append(y, y[new])
    yield X, y, {}
    X, y = X[30:], y if y is None else y[30:]
    yield X, y, {}
    yield X, y if y is None else np.append(y[:10][::-1], y[10:]), {}
    yield X, y, {"C": 2.5, "nu": 0.55}
    yield X, y, {"C": 0.4, "sigma": 0.17}


@pytest.mark.parametrize(
    ("svm", "kernel"),
    [*((svm, {"sigma": 0.15}) for svm in SVMS), ("c-svc", {"sigma": 1}), ("c-svc", {"kernel": "poly"})],
)
def test_warm_starts_end_at_the_optimum_of_a_cold_one(svm, kernel, monkeypatch):
    monkeypatch.setattr(warm, "_FAR", np.inf)  # Even from where a cold one would be quicker.
    X, y = problem(svm, 1200)
    settings = Settings().but(svm=svm, nu=NU, **kernel)
    model = fit(X, y, svm, nu=NU, **kernel)
    for X_now, y_now, changes in edits(X, y, np.random.default_rng(0)):
        training = prepare(X_now, y_now, settings.but(**changes))
        model = solved_after(model, training, carry_on)
        assert model.status == "converged"
        assert_optimal(model, X_now, y_now)
        cold = fit(X_now, y_now, svm, **{"nu": NU} | kernel | changes)
        assert model.objective == pytest.approx(cold.objective, rel=1e-4)
        assert model.decision_function(X) == pytest.approx(cold.decision_function(X), abs=0.02)


@pytest.mark.parametrize(
    ("sigma", "erased", "resumed"), [(1, 5, True), (1, 150, False), (1, 500, False), (0.15, 500, True)]
)
def test_a_large_edit_is_solved_afresh_unless_the_kernel_confines_it(sigma, erased, resumed):
    X, y = clouds(4000)
    model = fit(X, y, sigma=sigma)
    kept = np.ones(len(X), bool)
    kept[np.flatnonzero(model.at_bound & (y == 0))[:erased]] = False
    assert (solved_after(model, prepare(X[kept], y[kept], model.settings), carry_on) is not None) == resumed


def test_a_settled_frame_does_not_depend_on_the_edits_before_it():
    X, y = clouds(1200)
    trainer, settings = Trainer(), Settings().but(sigma=0.15)
    for shift in 0.0, 0.2, 0.4:
        experiment = Experiment.of(Dataset(np.vstack([X[:1] + shift, X[1:]]), y.astype(float)), settings)
        frame = trainer.frame(experiment, warm=True)
    settled, fresh = trainer.frame(experiment), Trainer().frame(experiment)
    assert (frame.provisional, settled.provisional) == (True, False)
    assert np.array_equal(settled.model.coef, fresh.model.coef)
    assert settled.model.b == fresh.model.b
