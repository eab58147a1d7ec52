import re

import numpy as np
import pytest

from svmviz import fit, trace
from svmviz.core.answer.answer import Answer
from svmviz.core.svm.settings import SVMS
from svmviz.scene.answer.equation import equation
from svmviz.scene.answer.programme import programme
from svmviz.scene.answer.words import conclusion
from svmviz.scene.blocks import as_html, as_text, plain_text

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]


def written(model, *names):
    return plain_text(f"${equation(Answer.of(model, *names))}$")


def told(model, *names):
    answer = Answer.of(model, *names)
    return as_text([*programme(answer), *conclusion(answer, 20)])


def test_the_textbook_exercise_from_its_primal_to_its_line():
    text = told(fit(X, Y, kernel="linear", C=np.inf))
    for line in (
        "−(w₁ + w₂ + b) ≥ 1",
        "W = α₁ + α₂ + α₃ − ½(18α₁² + 25α₂² + 2α₃² + 42α₁α₂ − 12α₁α₃ − 14α₂α₃)",
        "α₁ + α₂ − α₃ = 0",
        "1/4·(3, 3) − 1/4·(1, 1) = (0.5, 0.5)",
        "2/‖w‖ = 2√2 ≈ 2.828",
        "0.5x₁ + 0.5x₂ − 2 = 0",
    ):
        assert line in text


def test_equations():
    xor = fit([[1, 1], [-1, -1], [1, -1], [-1, 1]], [-1, -1, 1, 1], kernel="poly", degree=2, gamma=1)
    assert written(xor) == "−x₁x₂ = 0"
    assert written(xor, ("长", "cost ($)")) == "−长·[cost ($)] = 0"
    assert written(fit([[0], [3]], [-1, 1], kernel="linear"), ("t",)) == "(2/3)t − 1 = 0"
    line = fit([[0], [1], [2]], [1, 3, 5], "epsilon-svr", "linear", 100, epsilon=0)
    assert written(line, ("age",), "height") == "height = 2·age + 1"
    assert written(fit([[0, 0], [1, 0]], [-1, 1])) == "f(x) = −K((0, 0), x) + K((1, 0), x)"


def test_an_equation_far_from_the_origin_keeps_the_digits_that_it_needs():
    years = np.random.default_rng(0).uniform(2000, 2020, (30, 1))
    model = fit(years, np.sin(years[:, 0] / 4), "epsilon-svr", "poly", degree=3, scale=True)
    right = written(model, ("x",)).split(" = ")[1].replace("−", "-").replace("×10", "e")
    terms = re.findall(r"([-+]?) ?\(?([\d.e⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)\)?(x[²³]?|$)", right)
    digits = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
    coefficients = [float(sign + size.translate(digits)) for sign, size, _ in terms]
    assert np.polyval(coefficients, years[:, 0]) == pytest.approx(model.predict(years), abs=0.005)


def test_models_that_are_no_ordinary_answer_say_so():
    xor = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [-1, -1, 1, 1]
    assert "w = 0" in told(fit(*xor, kernel="linear"))
    assert "There is no answer." in told(fit(*xor, kernel="linear", C=np.inf))
    assert "where step 1 leaves it" in told(trace(*xor).model_at(1))
    assert "stopped early" in told(trace(*xor, max_steps=1).model)
    assert "not known to be positive definite" in told(fit(*xor, kernel="sigmoid"))


def test_names_and_labels_stay_text():
    answer = Answer.of(fit(X, ["<b>$x_1$", "<b>$x_1$", "**a**"], kernel="linear"), ("<i>", "a_b"))
    html = as_html(conclusion(answer, 20))
    assert all(text in html for text in ("&lt;b&gt;$x_1$", "**a**", "[&lt;i&gt;]", "a_b"))


@pytest.mark.parametrize("svm", SVMS)
def test_every_stage_of_every_kind_of_run_can_be_told(svm):
    random = np.random.default_rng(3)
    for kernel in "linear", "poly", "rbf", "sigmoid":
        points, y = random.integers(-2, 3, (6, 2)), [1, -1] * 3
        run = trace(points, y, svm=svm, kernel=kernel, gamma=1, scale=kernel == "poly")
        for position in {0, len(run) // 2, len(run)}:
            assert not re.search(r"\bnan\b|\$|_", told(run.model_at(position)))
