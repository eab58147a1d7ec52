import numpy as np
import openpyxl
import pytest

from svmviz.core.errors import InputError
from svmviz.io.submission import read_submission


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return read_submission(tmp_path / "mine.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "step,i,j,alpha_i,alpha_j,b\n1,1,3,0.25,0.5,-2\n2,2,3,0.125,0.75,-1.5\n",
        "1,1,3,0.25,0.5,-2\n2,2,3,0.125,0.75,-1.5\n",
        "1 3 0.25 0.5 -2\n2 3 0.125 0.75 -1.5\n",
        "My SMO\n\nB;Alpha J;ALPHA_I;J;I;Step\n-2;0,5;0,25;3;1;1\n\n-1,5;0,75;0,125;3;2;2\n",
        "iter\ti\tj\tαᵢ\tαⱼ\tbias\teta\n0\t\t\t0\t0\t0\t0\n1\t1\t3\t.25\t.5\t-2\t8\n2\t2\t3\t.125\t.75\t-1.5\t8\n",
        "1,3,[[0.25]],[[0.5]],[[-2.]]\n2,3,[[0.125]],[[0.75]],[[-1.5]]\n",
        "L==H\n1 3 [[0.25]] [[0.5]] [[-2.]]\niter: 0 i:3, pairs changed 1\n"
        "2 3 [[0.125]] [[0.75]] [[-1.5]]\n[0. 0. 0.5 0.]\n",
        "(1, np.int64(3), np.float64(0.25), array([0.5]), -2.0)\nok\n"
        "(2, np.int64(3), np.float64(0.125), array([0.75]), -1.5)",
        ">> smo\ni=1 j=3 alpha_i=0.25 alpha_j=0.5 b=-2\npass 1\ni=2 j=3 alpha_i=0.125 alpha_j=0.75 b=-1.5\nb = -1.5\n",
        "update: b = -2, i = 1, j = 3, alphas[i] = 0.25, alphas[j] = 0.5\n"
        "update: b = -1.5, i = 2, j = 3, alphas[i] = 0.125, alphas[j] = 0.75\n",
        "step,i,j,alpha_i,alpha_j,b,why\n1,1,3,0.25,0.5,-2,free\nsweep 2, 5 changed\n"
        "2,2,3,0.125,0.75,-1.5,all\n3,1,2,0.",
        "1;1;3;0,25;0,5;-2\n2;2;3;0,125;0,75;-1,5\n",
        '"1","1","3","0,25","0,5","-2"\n"2","2","3","0,125","0,75","-1,5"\n',
        "１,１,３,０．２５,0.5,(2)\n2,2,3,0.125,0.75,(1.5)\n",
        "0,0,0,0,0,0\n1,1,3,0.25,0.5,-2\n2,2,3,0.125,0.75,-1.5\n",
        "# step i j alpha_i alpha_j b\n1.0e0 1.0e0 3.0e0 2.5e-1 5e-1 -2e0\n2.0e0 2.0e0 3.0e0 1.25e-1 7.5e-1 -1.5e0\n",
    ],
)
def test_a_trace_in_its_usual_forms(read, text):
    found = read(text)
    assert found.steps.tolist() == [1, 2]
    assert found.pairs.tolist() == [[1, 3], [2, 3]]
    assert found.alpha.values.tolist() == [[0.25, 0.5], [0.125, 0.75]]
    assert found.b.values.tolist() == [-2, -1.5]


def test_a_trace_without_b(read):
    found = read("5,0,2,0.25,0.5\n9,1,2,0.125,0.75\n")
    assert found.steps.tolist() == [5, 9]
    assert np.isnan(found.b.values).all()


def test_a_first_step_on_minus_one_is_a_step(read):
    assert read("0,-1,0.25,0.25,1\n1,2,0.5,0.5,1\n").pairs.tolist() == [[0, -1], [1, 2]]


def test_a_line_may_give_the_start(read):
    assert read("start 0.5 0.25 0.75\n1,2,0.25,0.5,1\n").start.values.tolist() == [0.5, 0.25, 0.75]


def test_a_long_row_of_alpha_that_numpy_broke_into_lines(read):
    alpha = np.where(np.arange(40) % 7 == 3, 0.12345678, 0.0)
    assert read(str(alpha)).alpha.values.tolist() == alpha.tolist()


def test_a_long_row_of_numbers_may_end_in_a_word(read):
    """A pattern that could match each number in several ways would try them all, and never finish."""
    assert read("100 " * 60 + "done").alpha.values.tolist() == [100] * 60
    assert read("1;1;3;0,25;0,5;-2\nerrors after pass 1 " + "0,125 " * 60 + "done.").pairs.tolist() == [[1, 3]]


def test_a_workbook(tmp_path):
    for rows, alpha in [
        ([["i", "j", "alpha_i", "alpha_j"], [1, 3, 0.25, 0.5], [2, 3, 0.125, 0.75]], [[0.25, 0.5], [0.125, 0.75]]),
        ([[1, 3, 0.25, 0.5], [2, 3, 0.125, 0.75]], [[0.25, 0.5], [0.125, 0.75]]),
        ([["alpha", "b"], [0.25, -2], [0], [0.5]], [0.25, 0, 0.5]),
        ([[0.25], [0], [0.5]], [0.25, 0, 0.5]),
    ]:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / "mine.xlsx")
        assert read_submission(tmp_path / "mine.xlsx").alpha.values.tolist() == alpha


@pytest.mark.parametrize(
    ("cells", "rounding"),
    [("12.3456 0.001 0", [5e-5] * 3), ("12.35 0.001234 0", [5e-3, 5e-7, 5e-7]), ("1 0.5 0", [5e-3] * 3)],
)
def test_the_printed_digits_are_remembered(read, cells, rounding):
    assert read(cells.replace(" ", "\n")).alpha.rounding == pytest.approx(rounding)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("alpha\n0.25\n0\n0.5\nb,-2.5\n", None),
        ("b = -2.5\n0.25\n0\n0.5\n", None),
        ("alpha,b\n0.25,-2.5\n0,-2.5\n0.5,-2.5\n", None),
        ("alpha,b\n0.25,-2.5\n0,\n0.5,\n", None),
        ("0.25,0,0.5\nb,-2.5\n", None),
        ("alpha\n0,25\n0\n0,5\nb;-2,5\n", None),
        ("Point;Alpha\n1;0,25\n2;0\n4;0,5\nb;-2,5\n", [1, 2, 4]),
        ("alpha,point\n0.25,1\n0,2\n0.5,3\n-2.5,b\n", [1, 2, 3]),
        ("[0.25 0.   0.5 ]\nb = np.float64(-2.5)\n", None),
        ("[[0.25]\n [0.  ]\n [0.5 ]]\nb: [[-2.5]]\n", None),
        ("0,0.25\n1,0\n2,0.5\nb,-2.5\n", [0, 1, 2]),
    ],
)
def test_a_final_alpha_in_its_usual_forms(read, text, points):
    found = read(text)
    assert found.alpha.values.tolist() == [0.25, 0, 0.5]
    assert found.b.values.tolist() == [-2.5]
    assert points == (found.points if points is None else found.points.tolist())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("step,i,j,alpha_i,alpha_j,b\n", "no numbers"),
        ("step,i,j,alpha_i\n1,2,3,0.5\n", "no column alpha_j"),
        ("step,i,j,alpha_i,alpha_j\n1,2,3,0.5,0.5\n2,2.5,3,0.5,0.5\n", "Line 3 has no whole number for i"),
        ("x,y,class\n0.5,1.5,1\n2.5,0.5,-1\n", "no column of α"),
        ("point\n1\n2\n", "no column of α"),
        ("alpha,b\n0.25,1\n0.5,2\n", "different values"),
        ("point,alpha\n1,0.25\n1,0.5\n", "listed twice"),
        ("point,alpha\n1,\n2,0.25\n3,0.5\n", "Line 2 has no usable number"),
        ("alpha\n0.25\nnan\n0.5\n", "Line 3"),
    ],
)
def test_a_bad_submission_names_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "alpha\n2/9\n0\n1 / 4\nb = -7/3\n",
        "2/9\n0\n1/4\nb,−7/3\n",
        "2/9, 0, 1/4\nb: -7/3\n",
        "point;alpha\n1;2/9\n2;0\n3;0.25\nb = -7/3\n",
        "α₁ = 2/9\nα₂ = 0\nα₃ = ¼\nb = - 7/3.\n",
        "point,alpha,remarks\n1,2/9,free\n2,0,\n3,1/4,free\nb,-7/3,from the first\n",
        "a1=2/9, a2=0, a3=1/4, b=-7/3",
        "alpha = [2/9 0 1/4];\nb = -7/3;\n",
    ],
)
def test_a_final_alpha_and_b_in_fractions(read, text):
    found = read(text)
    assert (found.alpha.values.tolist(), found.b.values.tolist()) == ([2 / 9, 0, 1 / 4], [-7 / 3])


def test_fractions_are_exact_where_decimals_may_be_rounded(read):
    assert [read(f"alpha\n{each}\n0\n{each}").alpha.rounding.max() for each in ("1/4", "0.25")] == [0, 0.005]


@pytest.mark.parametrize("b", ["b = ...", "b = -4 2/3", "b: 7/0", "b,2 or 3"])
def test_a_b_that_cannot_be_read_does_not_pass_for_none(read, b):
    with pytest.raises(InputError, match="b is not a usable number"):
        read(f"alpha\n0.25\n0\n0.25\n{b}\n")
