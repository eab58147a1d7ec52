import subprocess
import sys

import numpy as np
import pytest

import svmviz
from svmviz.core.grading.check import Checker
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.training import prepare
from svmviz.io.submission import read_submission
from tests.core.student_smo import KERNELS, PLATT, SIMPLIFIED, STYLES, Style, clouds, smo

X, y = clouds(2)
K = KERNELS["rbf"](X)
CAUCHY = 1 / (1 + ((X[:, None] - X) ** 2).sum(axis=2))


def recorded(style=STYLES["simplified"], kernel=K, matrix=K, form=np.asarray, named=False, points=X, **habits):
    recorder = svmviz.Recorder(points, y, C=2, kernel=kernel)

    def after(_, step):
        more = (step["i"], step["j"], form(step["cache"])) if named else ()
        recorder.step(form(step["alpha"]), form([step["new_b"]]), *more)

    smo(matrix, y, 2, 0, style, most=2000, after=after, **habits)
    return recorder


def verdict(report):
    return report.verdict, report.faulty, report.first_wrong_step, report.diagnosis


@pytest.mark.parametrize("form", [list, np.asarray, lambda values: np.asmatrix(np.asarray(values)).T])
@pytest.mark.parametrize("style", ["leaving αⱼ moved", "Platt, with −b"])
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_right_program_gets_a_tick(style, form):
    for named in False, True:
        report = recorded(STYLES[style], form=form, named=named).report()
        assert (report.ok, report.faulty, report.first_wrong_step) == (True, None, None)
        assert report.share_of_optimum == pytest.approx(1, abs=0.01)
        assert str(report).startswith("✓")


@pytest.mark.parametrize(
    ("kernel", "matrix"),
    [
        (lambda x, z: np.exp(-0.5 * np.sum((x - z) ** 2)), K),
        (lambda x, z: np.exp(-0.5 * (x - z) * (x - z).T), K),
        (lambda A, B: (0.5 * A @ B.T + 1) ** 3, KERNELS["poly"](X)),
        (np.dot, X @ X.T),
        (lambda x, z: 1 / (1 + sum((a - b) ** 2 for a, b in zip(x, z, strict=True))), CAUCHY),
        (lambda A, B: 1 / (1 + ((A[:, None] - B) ** 2).sum(axis=2)), CAUCHY),
        (CAUCHY.tolist(), CAUCHY),
        ("1 / (1 + dist^2)", CAUCHY),
    ],
)
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_the_kernel_may_be_the_students_own(kernel, matrix):
    assert recorded(kernel=kernel, matrix=matrix).report().ok
    assert not recorded(kernel=kernel, matrix=matrix**2).report().ok


@pytest.mark.parametrize(
    ("old", "new", "faulty"),
    [
        ("", "", None),
        ("(old_j - new_j)", "0", "alpha_i"),
        ("(old_j - new_j)", "(new_j - old_j)", "alpha_i"),
        ("(old_j - new_j)", "(old_j - new_j) * (1 - 0.5 * (i > j))", "alpha_i"),
        ("- 2 * K", "+ 2 * K", "eta"),
        ("b - E_i", "b + E_i", "b"),
        ("(alpha * y) @", "alpha @", "error"),
    ],
)
@pytest.mark.parametrize("named", [False, True])
def test_a_saved_file_gets_the_same_verdict(old, new, faulty, named, tmp_path):
    recorder = recorded(Style(SIMPLIFIED.replace(old, new)), named=named)
    recorder.save(tmp_path / "run.csv")
    again = Checker(prepare(X, y, Settings().but(gamma=0.5, C=2))).check(read_submission(tmp_path / "run.csv"))
    assert again.faulty == faulty
    assert verdict(again) == verdict(recorder.report())


@pytest.mark.parametrize(
    ("old", "new", "habits", "words"),
    [
        ("", "", {"sweeps": 1}, "too few passes"),
        ("", "", {"sweeps": 3}, "too few passes"),
        ("if L == H", "if j != (i + 1) % 30 or L == H", {}, "were passed over"),
        ("if L == H", "if j != abs(cache - E_i).argmax() or L == H", {}, "the largest |Eᵢ − Eⱼ|"),
        ("min(C, old_i + old_j)", "C", {}, "your numbers imply H ≥"),
        ("(old_j - new_j)", "0", {}, "αᵢ is not moved"),
    ],
)
def test_it_need_not_be_told_which_point_is_i(old, new, habits, words):
    style = Style(PLATT.replace(old, new), platt=True)
    for named in False, True:
        assert words in recorded(style, named=named, **habits).report().diagnosis


def test_their_errors_tell_what_the_steps_alone_do_not():
    style = Style(PLATT.replace("d_i * K[i] + d_j * K[j]", "d_i * K[i]"), platt=True)
    assert recorded(style, named=True).report().faulty == "error"


def test_the_start_need_only_be_feasible(tmp_path):
    recorder = recorded(start=np.where(y > 0, 0.6, 0.4))
    assert recorder.report().verdict == "right"
    recorder.save(tmp_path / "run.csv")
    assert read_submission(tmp_path / "run.csv").start is not None
    assert recorded(start=np.ones(30)).report().faulty == "start"


def test_a_loop_that_never_steps_is_told_so():
    report = svmviz.Recorder(X, y).report()
    assert (report.ok, report.share_of_optimum) == (False, 0)


def test_bad_arguments_name_their_cause():
    recorder = svmviz.Recorder(X, y)
    for arguments, cause in [
        ((np.zeros(2), 0), "alpha has 2"),
        ((y, "b"), "only numbers"),
        ((y * 0, 0, 1, 30), "from 0"),
    ]:
        with pytest.raises(svmviz.InputError, match=cause):
            recorder.step(*arguments)
    for kernel, cause in (np.eye(3), "a row and a column"), (lambda x: x, "two points"):
        with pytest.raises(svmviz.InputError, match=cause):
            svmviz.Recorder(X, y, kernel=kernel)


def test_it_needs_no_qt():
    code = (
        "import sys, svmviz; r = svmviz.Recorder([[3, 3], [4, 3], [1, 1]], [1, 1, -1]); r.step([.25, 0, .25], -2);"
        "assert r.report().ok and 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
