import math

import numpy as np
import pytest

from svmviz.core.errors import Cancelled, InputError
from svmviz.core.grading.answer import FinalAnswer, Printed, TraceAnswer
from svmviz.core.grading.check import check
from svmviz.core.grading.mistakes import Mistake
from svmviz.core.models.model import solved
from svmviz.core.models.run import Run
from svmviz.core.svm.settings import RULES, Settings
from svmviz.core.svm.training import prepare
from svmviz.export.worked import trace_csv
from svmviz.io.answer import read_answer
from tests.core.student_smo import KERNELS, clouds, smo

MISTAKES = {
    "sign": Mistake.SIGN,
    "limits": Mistake.LIMITS,
    "no clipping": Mistake.NO_CLIPPING,
    "not moved": Mistake.NOT_MOVED,
    "wrong way": Mistake.WRONG_WAY,
    "b2": Mistake.B2_TERMS,
    "stale": Mistake.STALE,
}
PROBLEMS = [(1, "linear"), (2, "rbf"), (3, "poly"), (4, "rbf"), (5, "linear")]


def problem(seed, kernel, C=1.0):
    X, y = clouds(seed)
    return prepare(X, y, Settings().but(kernel=kernel, gamma=0.5, C=C)), (KERNELS[kernel](X), y, C, seed)


def printed(values, style):
    return Printed.of(np.vectorize(lambda value: float(format(value, style)))(values))


def as_trace(rows, style=".6f", first=1):
    steps, pairs = rows[:, 0].astype(int), rows[:, 1:3].astype(int) + first
    return TraceAnswer(steps, pairs, printed(rows[:, 3:5], style), printed(rows[:, 5], style))


def as_final(alpha, b, style=".6f"):
    return FinalAnswer(printed(alpha, style), None if b is None else printed([b], style))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("style", [".3f", ".3g", ".6f", ".17g"])
@pytest.mark.parametrize("habits", [{}, {"idle_rows": True, "least": 1e-3}, {"mistake": "leak", "least": 1e-5}])
def test_a_correct_solver_passes(kernel, style, habits):
    training, student = problem(0, kernel, C=10)
    report = check(training, as_trace(smo(*student, 2000, **habits)[0], style))
    assert (report.ok, report.first_wrong_step) == (True, None), report.diagnosis


@pytest.mark.parametrize(("seed", "kernel"), PROBLEMS)
def test_a_solver_that_computes_with_rounded_numbers_passes(seed, kernel):
    training, student = problem(seed, kernel)
    assert check(training, as_trace(smo(*student, 500, carried=3)[0], ".3f")).ok


@pytest.mark.parametrize("first", [0, 1])
def test_the_numbering_is_found_without_its_ends(first):
    training, student = problem(1, "rbf")
    rows, *_ = smo(*student, 200, among=np.arange(1, 29))
    assert check(training, as_trace(rows, first=first)).ok
    rows, _, wrong = smo(*student, 200, "wrong way", among=np.arange(1, 29))
    report = check(training, as_trace(rows, first=first))
    assert report.first_wrong_step == wrong
    assert Mistake.WRONG_WAY.value in report.diagnosis


@pytest.mark.parametrize(("seed", "kernel"), PROBLEMS)
@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize(("since", "idle_rows"), [(0, True), (12, False)])
def test_a_planted_mistake_is_found_and_named(seed, kernel, mistake, since, idle_rows):
    training, student = problem(seed, kernel, C=0.5)
    rows, _, wrong = smo(*student, 600, mistake, since, idle_rows)
    report = check(training, as_trace(rows, first=seed % 2))
    assert report.first_wrong_step == wrong
    assert report.ok == (wrong is None)
    assert report.ok or MISTAKES[mistake].value in report.diagnosis


@pytest.mark.parametrize(("seed", "kernel"), PROBLEMS)
def test_a_start_that_breaks_the_constraint_is_named(seed, kernel):
    training, student = problem(seed, kernel)
    report = check(training, as_trace(smo(*student, 300, "start")[0], ".4f"))
    assert report.first_wrong_step == 1
    assert Mistake.START.value in report.diagnosis


def test_rounding_does_not_hide_a_small_late_slip():
    training, student = problem(0, "rbf", C=100)
    rows, *_ = smo(*student, 6000)
    rows[800, 4] += 0.003
    rows[:, 0] *= 10
    report = check(training, as_trace(rows, ".4f"))
    assert report.first_wrong_step == 8010
    name, theirs, right = report.comparison[1]
    assert (name, theirs - right) == ("αⱼ", pytest.approx(0.003, abs=2e-4))


def test_an_early_stop_passes_and_gives_their_function():
    training, (K, y, *rest) = problem(2, "rbf")
    rows, alpha, _ = smo(K, y, *rest, 30)
    report = check(training, as_trace(rows))
    assert report.ok
    assert "stops early" in report.diagnosis
    assert report.theirs(training.X) == pytest.approx(K @ (alpha * y) + rows[-1, 5], abs=1e-5)


def test_b_may_be_left_out_or_lie_between_the_thresholds_but_not_be_negated():
    training, (K, y, C, seed) = problem(2, "rbf")
    rows, *_ = smo(K, y, C, seed, 1500)
    rows[:, 5] *= -1
    assert Mistake.B_SIGN.value in check(training, as_trace(rows)).diagnosis
    alpha = np.zeros(len(y))
    for row in rows:
        alpha[row[1:3].astype(int)] = row[3:5]
        wanted, above, below = y - K @ (alpha * y), alpha > 1e-12, alpha < C - 1e-12
        row[5] = (wanted[np.where(y > 0, below, above)].max() + wanted[np.where(y > 0, above, below)].min()) / 2
    assert check(training, as_trace(rows)).ok
    rows[:, 5] = np.nan
    assert check(training, as_trace(rows)).ok


def test_an_overflow_is_a_wrong_step():
    training, student = problem(2, "rbf")
    rows, *_ = smo(*student, 50)
    rows[5:, 3:] = np.inf
    report = check(training, as_trace(rows))
    assert (report.first_wrong_step, report.theirs) == (6, None)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("shift", "settings"),
    [
        (0, {"C": math.inf, "gamma": 4}),
        (0, {"kernel": "sigmoid", "gamma": 2}),
        (0, {"kernel": "exponential", "class_weight": {1: 3}, "scale": True}),
        (1e8, {"kernel": "linear"}),
    ],
)
def test_our_own_trace_passes(rule, shift, settings, tmp_path):
    X, y = clouds(3)
    X[1] = X[0]
    y[1] = y[0]
    run = Run(prepare(X + shift, y, Settings().but(rule=rule, **settings))).record()
    (tmp_path / "trace.csv").write_bytes(trace_csv(run))
    report = check(run.training, read_answer(tmp_path / "trace.csv"))
    assert report.ok, report.diagnosis
    assert (
        "ends at the optimum" if run.model.convex else "KKT conditions hold"
    ) in report.diagnosis or run.status != "converged"


@pytest.mark.parametrize(("seed", "kernel"), PROBLEMS)
@pytest.mark.parametrize("style", [".3f", ".3g", ".6f"])
def test_a_final_answer_passes_at_a_students_tolerance(seed, kernel, style):
    training, _ = problem(seed, kernel)
    model = Run(prepare(training.X, training.y, training.settings.but(tol=2e-3))).record().model
    for answer in as_final(model.alpha, model.b, style), as_final(model.alpha, None, style):
        report = check(training, answer)
        assert report.ok, report.diagnosis


def test_a_final_answer_is_told_what_is_wrong():
    training, student = problem(2, "rbf")
    model = solved(training)
    for alpha, b, words in [
        (model.alpha, model.b + 0.05, "α is optimal, but b is not"),
        (model.alpha, -model.b, Mistake.B_SIGN.value),
        (model.coef, model.b, "products αᵢyᵢ"),
        (model.alpha * 1.1, model.b, "outside [0, C]"),
        (model.alpha * 0.9, model.b, "feasible but not optimal"),
        (model.alpha * 0, 0.0, "No α has left 0"),
        (smo(*student, 500, "start")[1], model.b, "Σ αᵢyᵢ is"),
    ]:
        report = check(training, as_final(alpha, b, ".4f"))
        assert not report.ok
        assert words in report.diagnosis


def test_few_digits_do_not_excuse_a_low_objective():
    training, _ = problem(0, "poly", C=300)
    model = solved(training)
    assert check(training, as_final(model.alpha, model.b, ".3g")).ok
    assert "dual objective" in check(training, as_final(model.alpha / 2, model.b, ".3g")).diagnosis


def test_the_textbook_answer_in_each_layout():
    training = prepare([[3, 3], [4, 3], [1, 1]], [1, 1, -1], Settings().but(kernel="linear", C=math.inf))
    quarters, b = printed([0.25, 0.25], "g"), printed([-2], "g")
    sparse = [FinalAnswer(quarters, b, np.array(points)) for points in ([1, 3], [0, 2])]
    for answer in [as_final([0.25, 0, 0.25, -2], None), *sparse]:
        report = check(training, answer)
        assert report.ok
        assert ("Dual objective", 0.25, pytest.approx(0.25)) in report.comparison
        assert report.theirs(training.X).tolist() == [1, 1.5, -1]
    with pytest.raises(InputError, match="2 values of α, and there are 3 points"):
        check(training, FinalAnswer(quarters))
    with pytest.raises(InputError, match="from 0 to 3"):
        check(training, FinalAnswer(quarters, b, np.array([0, 3])))


def test_only_two_class_c_svc_is_checked():
    X, y = clouds(0)
    answer = as_final(np.zeros(30), 0.0)
    with pytest.raises(InputError, match="Only C-SVC"):
        check(prepare(X, y, Settings().but(svm="nu-svc")), answer)
    with pytest.raises(InputError, match="two classes"):
        check(prepare(X, np.arange(30) % 3, Settings()), answer)


def test_a_check_can_be_cancelled():
    def cancel():
        raise Cancelled

    training, student = problem(0, "rbf")
    with pytest.raises(Cancelled):
        check(training, as_trace(smo(*student, 20)[0]), cancel)


def test_a_speck_of_alpha_is_no_early_stop():
    training = prepare([[1, 1], [3, 3], [9, 9]], [-1, 1, 1], Settings().but(kernel="linear"))
    rows = np.array([[1, 0, 1, 0.25, 0.25, -2], [2, 1, 2, 0.25, 1e-17, -2]])
    assert "ends at the optimum" in check(training, as_trace(rows, ".17g")).diagnosis
