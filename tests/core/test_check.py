import math
from dataclasses import replace

import numpy as np
import pytest

from svmviz.core.errors import Cancelled, InputError, carry_on
from svmviz.core.grading.check import Checker
from svmviz.core.grading.mistakes import Mistake
from svmviz.core.grading.submission import Final, Printed
from svmviz.core.models.model import solved
from svmviz.core.models.run import Run
from svmviz.core.svm.settings import RULES, Settings
from svmviz.core.svm.training import prepare
from svmviz.export.trace import trace_csv
from svmviz.io.submission import parse_submission, read_submission
from tests.core.mutants import trials
from tests.core.student_smo import KERNELS, PLATT, SIMPLIFIED, STYLES, Style, clouds, printed, smo

PROBLEMS = [(1, "linear"), (2, "rbf"), (3, "poly")]
SLIPS = {
    Mistake.NO_LABEL: ("alpha_j", "y[j] * (E_i", "(E_i"),
    Mistake.ETA_PLUS: ("eta", "- 2 * K", "+ 2 * K"),
    Mistake.BOX: ("limits", "min(new_j, H)  # limits\n    new_j = max(new_j, L)", "min(max(new_j, 0), C)"),
    Mistake.NO_CLIPPING: ("limits", "min(new_j, H)  # limits\n    new_j = max(new_j, L)", "new_j"),
    Mistake.NOT_MOVED: ("alpha_i", "(old_j - new_j)", "0"),
    Mistake.WRONG_WAY: ("alpha_i", "(old_j - new_j)", "(new_j - old_j)"),
    Mistake.CLIPPED_LATE: ("alpha_i", "(old_j - new_j)", "(old_j - wanted)"),
    Mistake.NO_CHANGES: ("b", "y[i] * (new_i - old_i), y[j] * (new_j - old_j)", "0, 0"),
    Mistake.B_CHOICE: ("b", "new_b = b2", "new_b = b1"),
    Mistake.B2_TERMS: ("b", "d_i * K[i, j] - d_j * K[j, j]", "d_i * K[i, i] - d_j * K[i, j]"),
}


def problem(seed, kernel, C=1.0):
    X, y = clouds(seed)
    return prepare(X, y, Settings().but(kernel=kernel, gamma=0.5, C=C)), (KERNELS[kernel](X), y, C, seed)


def check(training, submission, checkpoint=carry_on):
    return Checker(training, checkpoint).check(submission)


def as_trace(rows, **style):
    return parse_submission(printed(rows, Style(**style)))


def slipped(old, new, source=SIMPLIFIED, **style):
    assert old in source
    return Style(source.replace(old, new), **style)


def rounded(values, style):
    return Printed.of(np.vectorize(lambda value: float(format(value, style)))(values))


def as_final(alpha, b, style=".6f"):
    return Final(rounded(alpha, style), None if b is None else rounded([b], style))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("style", STYLES)
def test_a_correct_solver_passes_however_it_prints(kernel, style):
    training, student = problem(0, kernel, C=10)
    rows, _ = smo(*student, STYLES[style], most=500)
    for digits in ".3f", ".3g", ".6f", ".17g":
        report = check(training, parse_submission(printed(rows, replace(STYLES[style], digits=digits))))
        assert (report.ok, report.first_wrong_step, report.faulty) == (True, None, None), report


def test_random_slips_are_located():
    outcomes = [each.outcome for each in trials(range(60)) if each.truth]
    assert outcomes.count("right") >= 0.85 * len(outcomes) > 25
    assert "wrong" not in outcomes


def test_one_step_that_fits_another_fault_by_chance_does_not_decide():
    seeds = [20270006, 20270260, 20271263, 20271404, 20271811, 20272029, 20272045, 20273167, 20273338, 20283081]
    outcomes = [each.outcome for each in trials(seeds)]
    assert (len(outcomes), set(outcomes)) == (len(seeds), {"right", "silent"})


@pytest.mark.parametrize("mistake", SLIPS)
def test_a_common_mistake_is_located_and_named(mistake):
    training, student = problem(1, "linear", C=0.5)
    faulty, old, new = SLIPS[mistake]
    report = check(training, as_trace(smo(*student, slipped(old, new))[0], first=1))
    assert report.faulty == faulty
    assert [each for each in Mistake if each.value in report.diagnosis] == [mistake]


def test_a_stale_cache_is_named():
    training, student = problem(2, "rbf")
    renewal = PLATT[PLATT.index("    cache += d_i") : PLATT.index("    return locals")]
    own_only = "    cache[[i, j]] = K[[i, j]] @ (alpha * y) + new_b - y[[i, j]]\n"
    report = check(training, as_trace(smo(*student, slipped(renewal, own_only, PLATT, platt=True))[0]))
    assert report.faulty == "error"
    assert Mistake.STALE.value in report.diagnosis


def test_the_implied_value_stands_beside_the_right_one():
    training, (K, *rest) = problem(1, "linear", C=10)
    rows, _ = smo(K, *rest, slipped("- 2 * K", "- K"))
    i, j = rows[0, 1:3].astype(int)
    right = K[i, i] + K[j, j] - 2 * K[i, j]
    assert ("η", pytest.approx(right + K[i, j]), pytest.approx(right)) in check(training, as_trace(rows)).comparison


def test_one_wrong_step_names_no_mistake():
    training, student = problem(0, "rbf", C=100)
    rows, _ = smo(*student, most=900, sweeps=200)
    rows[500, 4] += 0.003
    rows[:, 0] *= 10
    report = check(training, as_trace(rows, digits=".4f"))
    assert report.first_wrong_step == 5010
    assert report.comparison[1][1] - report.comparison[1][2] == pytest.approx(0.003, abs=5e-4)
    assert not any(each.value in report.diagnosis for each in Mistake)


@pytest.mark.parametrize("first", [0, 1])
def test_the_numbering_is_found_without_its_ends(first):
    X, y = clouds(1)
    training = prepare(X, y, Settings().but(kernel="linear"))
    for style, faulty in (Style(), None), (slipped("(old_j - new_j)", "(new_j - old_j)"), "alpha_i"):
        rows, _ = smo(X[1:-1] @ X[1:-1].T, y[1:-1], 1.0, 0, style)
        report = check(training, as_trace(rows, first=first + 1))
        assert (report.ok, report.faulty) == (not faulty, faulty)


def test_minus_one_is_no_partner():
    training, student = problem(1, "rbf")
    rows, _ = smo(*student)
    k = np.flatnonzero(rows[:, 2] == 29)[0]
    rows[k, 2] = -1
    report = check(training, as_trace(rows))
    assert (report.faulty, report.first_wrong_step) == ("pair", k + 1)


def test_either_class_may_be_positive():
    training, (K, y, *rest) = problem(1, "linear")
    assert check(training, as_trace(smo(K, -y, *rest)[0])).verdict == "right"


@pytest.mark.parametrize(("seed", "kernel"), PROBLEMS)
def test_a_start_need_only_be_feasible(seed, kernel):
    training, (K, y, *rest) = problem(seed, kernel)
    uneven = np.random.default_rng(0).uniform(0.1, 0.4, 30)
    balanced = uneven * np.where(y > 0, uneven[y < 0].sum() / uneven[y > 0].sum(), 1)
    for start, faulty in (np.where(y > 0, 0.6, 0.4), None), (balanced, None), (uneven, "start"), (y**2, "start"):
        rows, _ = smo(K, y, *rest, start=start, most=400)
        for shown in "", "start " + " ".join(map(str, start)) + "\n":
            report = check(training, parse_submission(shown + printed(rows)))
            assert (report.ok, report.faulty) == (not faulty, faulty), report


def test_right_steps_that_stop_short_are_told_why():
    X, y = clouds(1, 60)
    K, training = X @ X.T, prepare(X, y, Settings().but(kernel="linear"))
    few_partners = slipped("    if L == H or", "    if j > 3 or L == H or")
    for habits, reason in [
        ({"sweeps": 1}, "too few passes"),
        ({"violates": lambda excess, alpha, C: excess < -1e-3 and alpha < C, "sweeps": 100}, "half of the KKT test"),
        ({"style": few_partners, "sweeps": 100}, "choice of the partner"),
    ]:
        rows, alpha = smo(K, y, 1, 0, most=3000, **habits)
        report = check(training, as_trace(rows))
        reached = alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2
        assert report.share_of_optimum == pytest.approx(reached / solved(training).objective, rel=1e-4)
        assert (report.ok, report.verdict) == (True, "short"), reason
        assert "✓" not in str(report)
        assert reason in report.diagnosis
        assert "would have moved" in report.diagnosis


@pytest.mark.parametrize(
    ("used", "words"),
    [
        ({"C": 0.25}, "σ = 1, C = 0.25"),
        ({"C": 3}, "σ = 1, C = 3"),
        ({"gamma": 1}, "γ = 1, not 0.5"),
        ({"sigma": 0.37, "C": 2}, "σ = 0.37, C = 2"),
        ({"kernel": "linear"}, "Linear kernel"),
        ({"kernel": "poly", "degree": 2, "gamma": 1}, "Polynomial kernel, γ = 1, degree = 2"),
    ],
)
def test_other_settings_that_explain_the_numbers_are_named(used, words):
    training, (_, y, _, seed) = problem(2, "rbf")
    theirs = prepare(training.X, y, training.settings.but(**used))
    K, model = theirs.duals[0].kernel.matrix(training.X, training.X), solved(theirs)
    for submission in as_trace(smo(K, y, theirs.settings.C, seed)[0]), as_final(model.alpha, model.b):
        report = check(training, submission)
        assert not report.ok
        assert "Other settings explain" in report.diagnosis
        assert words in report.diagnosis


def test_b_may_be_left_out_or_lie_between_the_thresholds():
    training, (K, y, C, seed) = problem(2, "rbf")
    rows, _ = smo(K, y, C, seed)
    alpha = np.zeros(len(y))
    for row in rows:
        alpha[row[1:3].astype(int)] = row[3:5]
        wanted, above, below = y - K @ (alpha * y), alpha > 1e-12, alpha < C - 1e-12
        row[5] = (wanted[np.where(y > 0, below, above)].max() + wanted[np.where(y > 0, above, below)].min()) / 2
    assert check(training, as_trace(rows)).ok
    assert check(training, as_trace(rows, prints_b=False)).ok


def test_an_overflow_is_a_wrong_step():
    training, student = problem(2, "rbf")
    rows, _ = smo(*student)
    rows[5:, 3:] = np.inf
    report = check(training, as_trace(rows))
    assert (report.first_wrong_step, report.faulty) == (6, None)
    assert 0 < report.share_of_optimum < 1


def test_a_trace_that_never_moves_fails():
    training, (_, y, *_) = problem(2, "rbf")
    report = check(training, as_trace(np.array([[1, y.argmax(), y.argmin(), 0, 0, 0]] * 3), first=1))
    assert (report.ok, report.faulty, report.share_of_optimum) == (False, None, 0)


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
    report = check(run.training, read_submission(tmp_path / "trace.csv"))
    assert report.ok, report.diagnosis
    assert report.verdict == "right" or run.status != "converged"


@pytest.mark.parametrize(("seed", "kernel"), PROBLEMS)
@pytest.mark.parametrize("style", [".3f", ".3g", ".6f"])
def test_a_final_alpha_passes_at_a_students_tolerance(seed, kernel, style):
    training, _ = problem(seed, kernel)
    model = Run(prepare(training.X, training.y, training.settings.but(tol=2e-3))).record().model
    for final in (
        as_final(model.alpha, model.b, style),
        as_final(model.alpha, -model.b, style),
        as_final(model.alpha, None, style),
    ):
        report = check(training, final)
        assert report.ok, report.diagnosis


def test_two_decimals_excuse_only_rounding():
    X, y = [(5, 4), (1, 3), (4, 4), (4, 1), (-2, -4), (4, -3)], [-1, 1, -1, -1, 1, 1]
    training = prepare(X, y, Settings().but(kernel="linear", C=math.inf))
    alpha, b = np.array([0, 1 / 3, 0, 5 / 8, 0, 7 / 24]), 7 / 2  # Worked out by hand.
    for rounded in alpha.round(2), np.floor(100 * alpha) / 100:
        assert check(training, as_final(rounded, b, ".2f")).ok
    assert check(training, as_final(alpha, b + 0.1, ".2f")).faulty == "b"
    assert not check(training, as_final(1.05 * alpha, b, ".2f")).ok


def test_a_final_alpha_is_told_what_is_wrong():
    training, student = problem(2, "rbf")
    model = solved(training)
    for alpha, b, words in [
        (model.alpha, model.b + 0.05, "α is optimal, but b is not"),
        (model.coef, model.b, "products αᵢyᵢ"),
        (model.alpha * 1.1, model.b, "outside [0, C]"),
        (model.alpha * 0.9, model.b, "feasible but not optimal"),
        (model.alpha * 0, 0.0, "No α has left 0"),
        (smo(*student, start=np.full(30, 0.5))[1], model.b, "Σ αᵢyᵢ is"),
    ]:
        report = check(training, as_final(alpha, b, ".4f"))
        assert not report.ok
        assert words in report.diagnosis


def test_few_digits_do_not_excuse_a_low_objective():
    training, _ = problem(0, "poly", C=300)
    model = solved(training)
    assert check(training, as_final(model.alpha, model.b, ".3g")).ok
    assert "too low" in check(training, as_final(model.alpha / 2, model.b, ".3g")).diagnosis


def test_the_textbook_solution_in_each_layout():
    training = prepare([[3, 3], [4, 3], [1, 1]], [1, 1, -1], Settings().but(kernel="linear", C=math.inf))
    quarters, b = rounded([0.25, 0.25], "g"), rounded([-2], "g")
    sparse = [Final(quarters, b, np.array(points)) for points in ([1, 3], [0, 2])]
    for final in [as_final([0.25, 0, 0.25, -2], None), *sparse]:
        report = check(training, final)
        assert report.ok
        assert ("Dual objective", 0.25, pytest.approx(0.25)) in report.comparison
        assert report.shown.function()(training.units(training.X)).tolist() == [1, 1.5, -1]
    with pytest.raises(InputError, match="2 values of α, and there are 3 points"):
        check(training, Final(quarters))
    with pytest.raises(InputError, match="from 0 to 3"):
        check(training, Final(quarters, b, np.array([0, 3])))


def test_only_two_class_c_svc_is_checked():
    X, y = clouds(0)
    final = as_final(np.zeros(30), 0.0)
    with pytest.raises(InputError, match="Only C-SVC"):
        check(prepare(X, y, Settings().but(svm="nu-svc")), final)
    with pytest.raises(InputError, match="two classes"):
        check(prepare(X, np.arange(30) % 3, Settings()), final)


def test_a_check_can_be_cancelled():
    def cancel():
        raise Cancelled

    training, student = problem(0, "rbf")
    with pytest.raises(Cancelled):
        check(training, as_trace(smo(*student, most=20)[0]), cancel)


def test_a_speck_of_alpha_is_no_early_stop():
    training = prepare([[1, 1], [3, 3], [9, 9]], [-1, 1, 1], Settings().but(kernel="linear"))
    rows = np.array([[1, 0, 1, 0.25, 0.25, -2], [2, 1, 2, 0.25, 1e-17, -2]])
    assert check(training, as_trace(rows)).verdict == "right"
