import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmviz import InputError, fit, trace
from svmviz.core.data.samples import generate
from svmviz.core.models.run import Run
from svmviz.core.smo.rules import Why
from svmviz.core.smo.working import movable_pair
from svmviz.core.svm.settings import KERNELS, RULES, SVMS, Settings
from svmviz.core.svm.training import prepare
from tests.core.reference import NU, THREE_POINTS, assert_optimal, clouds, kernel_matrix, libsvm_values, problem

# Whole coordinates make repeated and collinear points common.
COORDINATE = st.integers(-2, 2) | st.integers(-3000, 3000).map(lambda thousandths: thousandths / 1000)


def pairs_of(run):
    return [(step.i, step.j) for step in run]


@pytest.mark.parametrize("rule", RULES)
def test_the_three_point_answer(rule):
    model = trace(*THREE_POINTS, rule, kernel="linear", C=math.inf, tol=1e-9).model
    assert [*model.alpha, *model.w, model.b] == pytest.approx([0.25, 0, 0.25, 0.5, 0.5, -2], abs=1e-8)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("svm", SVMS)
def test_agreement_with_libsvm(svm, kernel, rule):
    X, y = problem(svm, 40)
    gamma = 0.03 if kernel == "sigmoid" else 0.3
    model = trace(X, y, rule, svm=svm, kernel=kernel, C=0.7, gamma=gamma, degree=2, nu=NU, tol=1e-5).model
    assert model.status == "converged"
    assert_optimal(model, X, y)
    if kernel != "sigmoid":
        expected = libsvm_values(model.settings, X, y, X)
        assert model.decision_function(X) == pytest.approx(expected, abs=1e-3 * np.abs(expected).max())


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    points=st.lists(st.tuples(COORDINATE, COORDINATE, st.sampled_from([-1, 1])), min_size=2, max_size=12),
    rule=st.sampled_from(list(RULES)),
    kernel=st.sampled_from(list(KERNELS)),
    C=st.sampled_from([0.01, 1, 100]),
)
def test_every_step_is_feasible_and_raises_the_objective(points, rule, kernel, C):
    X, y = np.array(points, float)[:, :2], np.array([-1, 1, *(label for *_, label in points[2:])])
    run = trace(X, y, rule, max_steps=40, kernel=kernel, C=C, gamma=0.5)
    K = kernel_matrix(run.training.settings, X, X)
    before, reached = np.zeros(len(X)), 0.0
    for step in run:
        alpha = step.alpha
        objective = alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2
        assert 0 <= alpha.min() <= alpha.max() <= C
        assert alpha @ y == pytest.approx(0, abs=1e-12 * C)
        assert set(np.flatnonzero(alpha != before)) <= {step.i, step.j}
        assert step.objective == pytest.approx(objective, abs=1e-7)
        assert objective >= reached - 1e-9
        before, reached = alpha, objective


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("svm", SVMS)
def test_every_type_keeps_its_constraints_on_every_step(svm, rule):
    run = trace(*problem(svm, 30), rule, max_steps=100, svm=svm)
    dual, betas = run.dual, np.array([run.beta(position) for position in range(len(run) + 1)])
    K = kernel_matrix(run.training.settings, dual.points, dual.points)
    assert ((dual.sign * betas >= 0) & (dual.sign * betas <= 1)).all()
    for members, total in zip(dual.groups, dual.totals, strict=True):
        assert betas[:, members].sum(axis=1) == pytest.approx(total)
    assert (np.diff(betas @ dual.target - (betas @ K * betas).sum(axis=1) / 2) > 0).all()


@pytest.mark.parametrize("rule", RULES)
def test_a_step_is_the_textbooks(rule):
    X, y = clouds(30)
    y = 2 * y - 1
    run = trace(X, y, rule, max_steps=40)
    K, alpha, b = kernel_matrix(run.training.settings, X, X), np.zeros(len(X)), 0.0
    for step in run:
        i, j, E = step.i, step.j, K @ (alpha * y) + b - y
        eta, total, lead = K[i, i] + K[j, j] - 2 * K[i, j], alpha[i] + alpha[j], alpha[j] - alpha[i]
        L, H = (max(0, total - 1), min(1, total)) if y[i] == y[j] else (max(0, lead), min(1, 1 + lead))
        moved_j = np.clip(alpha[j] + y[j] * (E[i] - E[j]) / eta, L, H) - alpha[j]
        moved = np.array([-y[i] * y[j] * moved_j, moved_j])
        b1, b2 = (b - E[k] - y[[i, j]] * moved @ K[k, [i, j]] for k in (i, j))
        alpha[[i, j]] += moved
        b = b1 if 1e-9 < alpha[i] < 1 - 1e-9 else b2 if 1e-9 < alpha[j] < 1 - 1e-9 else (b1 + b2) / 2
        working = step.working
        assert (working.eta, working.low, working.high, *working.error) == pytest.approx((eta, L, H, E[i], E[j]))
        assert (*step.alpha, step.b) == pytest.approx((*alpha, b))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("name", ["separable", "outlier", "clouds", "ring", "moons", "xor"])
def test_the_simplified_rule_converges_on_ordinary_data(name, kernel):
    data = generate(name)
    assert trace(data.X, data.y, "simplified", kernel=kernel).status == "converged"


def test_too_few_passes_stall_and_show_the_violators():
    model = trace(*clouds(), "simplified", passes=1).model
    assert (model.status, model.violates.any()) == ("stalled", True)
    assert "Raise the passes" in model.advice


@pytest.mark.parametrize("count", [2, 4, 10])
def test_rounding_is_not_taken_for_convergence(count):
    X, y = clouds(count)
    for model in fit(X + 1e8, y, kernel="poly"), trace(X + 1e8, y, "second-order", 5000, kernel="poly").model:
        assert model.status in ("stalled", "capped")
        assert "Standardise" in model.advice


@pytest.mark.parametrize("rule", RULES)
def test_an_unbounded_sigmoid_problem_stays_finite(rule):
    model = trace(*clouds(80), rule, kernel="sigmoid", C=math.inf, scale=True).model
    assert model.status == "stalled"
    assert np.isfinite([*model.alpha, model.b, model.objective]).all()


def test_steps_can_be_revisited_in_any_order():
    run = trace(*clouds())
    forwards = [(step.alpha.tolist(), step.b, step.margin) for step in run]
    for k in np.random.default_rng(0).permutation(len(run)):
        assert (run[k].alpha.tolist(), run[k].b, run[k].margin) == forwards[k]
    assert run[-1].alpha.tolist() == run.model.alpha.tolist()
    with pytest.raises(IndexError):
        run[len(run)]


@pytest.mark.parametrize("rule", ["simplified", "platt"])
def test_the_seed_decides_the_run(rule):
    first, again, other = (pairs_of(trace(*clouds(), rule, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("rule", RULES)
def test_a_capped_run_resumes_as_if_never_stopped(rule):
    whole, run = trace(*clouds(), rule), trace(*clouds(), rule, max_steps=7)
    assert (len(run), run.status, run.model.status) == (7, "capped", "capped")
    assert len(run.resume(5)) == 12
    assert run.resume(100_000).status == "converged"
    assert pairs_of(run) == pairs_of(whole)


def test_the_history_matches_the_models_along_the_way():
    run = trace(*clouds())
    history, positions = run.history(), np.array([0, 1, 9, len(run)])
    models = [run.model_at(position, final=False) for position in positions]
    assert history.dual(positions) == pytest.approx([model.objective for model in models])
    assert history.primal(positions) == pytest.approx([model.objective + model.duality_gap for model in models])
    assert history.support(positions).tolist() == [len(model.support) for model in models]
    assert history.violation(positions)[0] == 2
    assert history.evaluations(positions)[:2].tolist() == [0, 120]


@pytest.mark.parametrize("rule", RULES)
def test_hand_picked_pairs_are_taken_and_the_run_goes_on(rule):
    X, y = clouds()
    run = Run(prepare(X, y, Settings(rule=rule)), [(0, 5, 8), (1, 20, 21)]).record()
    assert pairs_of(run)[:2] == [(5, 8), (20, 21)]
    assert [step.working.why[0] == Why.BY_HAND for step in run][:3] == [True, True, False]
    assert_optimal(run.model, X, y)


def test_a_pair_that_cannot_move_says_why():
    run = trace(*THREE_POINTS, kernel="linear", tol=1e-12)
    assert movable_pair(run.model_at(0).solution, 0, 2) == (0, 2)
    with pytest.raises(InputError, match="L = H = 0"):
        movable_pair(run.model_at(0).solution, 0, 1)
    with pytest.raises(InputError, match="errors are equal"):
        movable_pair(run.model.solution, 0, 2)
    with pytest.raises(InputError, match="one class"):
        movable_pair(trace(*THREE_POINTS, svm="nu-svc").model.solution, 0, 2)


def test_one_pair_of_many_classes_keeps_its_point_numbers():
    X, y = clouds(classes=3)
    model, alone = trace(X, y, classes=(2, 0), gamma=1, tol=1e-8).model, fit(X[y != 1], y[y != 1], gamma=1, tol=1e-8)
    assert model.alpha[y != 1] == pytest.approx(alone.alpha, abs=1e-5)
    assert (model.trained == (y != 1)).all()
    with pytest.raises(InputError, match="Name two of 0, 1, 2"):
        trace(X, y)
