import io

import numpy as np
import pytest

from svmviz.core.errors import Cancelled, InputError
from svmviz.core.models.run import Run, trace
from svmviz.export.trace import trace_csv
from svmviz.export.worked import worked_solution

RANDOM = np.random.default_rng(2)
X = RANDOM.normal(size=(50, 2))
Y = np.sign(X[:, 0] + 0.6 * RANDOM.normal(size=50))


def textbook(labels=(1, 1, -1)):
    return trace([[3, 3], [4, 3], [1, 1]], labels, "max-violating-pair", kernel="linear", C=10)


def test_markdown_states_the_problem_and_the_arithmetic():
    text = worked_solution(textbook(), 1, 1, latex=False)
    assert text.startswith("# SMO, step 1\n")
    assert "C-SVC, Linear kernel, C = 10, on 3 points." in text
    assert "| 2 | $4$ | $3$ | $1$ | $0$ |" in text
    assert r"\eta  &= K_{ii} + K_{jj} - 2K_{ij} = 18 + 2 - 2\times 6 = 8" in text
    assert "$W = 0.25$" in text
    problem, answer = text.split("## Step 1")[0], text.split("## The answer")[1]
    assert r"$3w_{1} + 3w_{2} + b \ge  1 - \xi _{1}$" in problem
    assert "| 2 | $21$ | $25$ | $7$ |" in problem
    assert "$0.5x_{1} + 0.5x_{2} - 2 = 0$" in answer
    assert r"= 2\sqrt{2} \approx" in answer


def test_it_ends_with_the_answer_even_where_steps_are_left_out():
    run = trace(X, Y, kernel="linear")
    unfinished = Run(run.training)
    unfinished.limit = 2
    unfinished.record().limit = 100
    for each in run, unfinished:
        answer = worked_solution(each, 1, 2, latex=False).split("## The answer")[1]
        assert "Training goes on after step 2." in answer
        assert f"rests on {len(run.model.support)} of the points" in answer


def test_names_stay_text_in_formulas():
    text = worked_solution(textbook(), 1, 1, True, ("cost_$", "a b"))
    assert r"$0.5\cdot$ [cost\texttt{\char95}\$] ${}+ 0.5\cdot$ a b ${}- 2 = 0$" in text


def test_the_range_is_inclusive_and_starts_from_the_state_before_it():
    run = trace(X[:10], Y[:10], C=0.125)
    text = worked_solution(run, 2, 3, latex=False)
    assert [line for line in text.splitlines() if line.startswith("## Step")] == ["## Step 2", "## Step 3"]
    assert text.count("| $0.125$ |\n") == np.count_nonzero(run[0].alpha) == 2
    assert r"w\cdot \varphi (x_{i}) &=" in text


def test_labels_are_escaped():
    run = textbook(["猫 50%", "猫 50%", r"$a_\b*"])
    assert r"class \$a\_\\b\* has" in worked_solution(run, 1, 1, latex=False)
    latex = worked_solution(run, 1, 1, latex=True)
    assert r"Class 猫 50\% has" in latex
    assert r"class \$a\texttt{\char95}\texttt{\char92}b" in latex
    assert r"\DeclareUnicodeCharacter{732B}" in latex


@pytest.mark.parametrize("svm", ["c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"])
@pytest.mark.parametrize("kernel", ["poly", "rbf", "sigmoid"])
def test_latex_is_plain_ascii_and_balanced(svm, kernel):
    text = worked_solution(trace(X, Y, svm=svm, kernel=kernel, gamma=2, max_steps=9), 1, 9, latex=True)
    assert text.isascii()
    assert text.count("{") == text.count("}")
    assert text.count(r"\begin{align*}") == 9 * 4
    assert text.endswith("\\end{document}\n")


@pytest.mark.parametrize(("first", "last", "cause"), [(0, 1, "1 to 300"), (3, 2, "no steps"), (1, 201, "at most 200")])
def test_a_wrong_range_is_refused(first, last, cause):
    with pytest.raises(InputError, match=cause):
        worked_solution(trace(X, Y, C=1000, max_steps=300), first, last, latex=False)


def test_the_csv_of_the_textbook_run():
    assert trace_csv(textbook()).decode().splitlines() == [
        "step,i,j,alpha_i,alpha_j,b,y_i,y_j,objective,violation",
        "1,1,3,0.25,0.25,-2.0,1,-1,0.25,0.0",
    ]


@pytest.mark.parametrize(
    ("shift", "settings"),
    [
        (0, {}),
        (1e6, {"kernel": "linear"}),
        (1e6, {"kernel": "linear", "svm": "nu-svc", "nu": 0.7}),
        (0, {"svm": "one-class"}),
        (5, {"svm": "nu-svr", "kernel": "linear", "scale": True}),
    ],
)
def test_the_csv_agrees_with_the_steps(shift, settings):
    run = trace(X + shift, 3 * Y + 1, max_steps=40, **settings)
    table = np.loadtxt(io.BytesIO(trace_csv(run)), delimiter=",", skiprows=1)
    assert table[:, :5].tolist() == [[k, step.i + 1, step.j + 1, *step.working.new] for k, step in enumerate(run, 1)]
    assert table[:, 5] == pytest.approx([step.b for step in run], rel=1e-8)


def test_writing_the_csv_can_be_cancelled():
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        trace_csv(textbook(), cancel)
