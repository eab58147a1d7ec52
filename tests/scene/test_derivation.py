import math
import re

import numpy as np
import pytest

from svmviz.core.models.run import trace
from svmviz.core.svm.settings import RULES
from svmviz.scene.derivation import derivation, reason
from svmviz.scene.palette import LIGHT
from svmviz.scene.story import story
from svmviz.scene.story_html import chapter_html

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=(30, 2))
Y = np.sign(X[:, 0] + 0.6 * RANDOM.normal(size=30))
CASES = {
    "plain": (Y, {}),
    "weights": (Y, {"kernel": "linear", "class_weight": {1: 3}}),
    "hard": (Y, {"C": math.inf}),
    "concave": (Y, {"kernel": "sigmoid", "gamma": 2}),
    "concave regression": (X[:, 1], {"svm": "epsilon-svr", "kernel": "sigmoid", "gamma": 2}),
    "nu-svc": (Y, {"svm": "nu-svc"}),
    "one-class": (None, {"svm": "one-class"}),
    "epsilon-svr": (X[:, 1], {"svm": "epsilon-svr"}),
    "nu-svr": (X[:, 1], {"svm": "nu-svr"}),
}


def workings(case, rule="simplified"):
    y, settings = CASES[case]
    return [step.working for step in trace(X, y, rule, max_steps=120, **settings)]


def evaluate(numbers):
    python = numbers.translate(str.maketrans({"−": "-", "×": "*", "^": "**", "∞": "inf"}))
    return eval(re.sub(r"\*10\*\*", "e", python), {"inf": math.inf})


def test_the_textbook_step_is_written_out():
    working = trace([[3, 3], [4, 3], [1, 1]], [1, 1, -1], "max-violating-pair", kernel="linear", C=10)[0].working
    assert [(line.symbol, line.numbers(4), line.result) for line in derivation(working)] == [
        ("E_i", "0 − 1", -1),
        ("E_j", "0 − (−1)", 1),
        ("η", "18 + 2 − 2×6", 8),
        ("α_j^unc", "0 + (−1)×(−1 − 1)/8", 0.25),
        ("L", "max(0, 0 − 0)", 0),
        ("H", "min(10, 10 + 0 − 0)", 10),
        ("α_j^new", "", 0.25),
        ("α_i^new", "0 − (−1)×(0.25 − 0)", 0.25),
        ("b_1", "0 − (−1) − 0.25×18 − (−0.25)×6", -2),
        ("b_2", "0 − 1 − 0.25×6 − (−0.25)×2", -2),
        ("b^new", "", -2),
    ]
    assert reason(working) == (
        "Point 1 has the smallest error of those whose yα can rise. Point 3 has the largest of those whose yα can fall."
    )


@pytest.mark.parametrize("case", CASES)
def test_the_numbers_filled_in_give_the_solvers_result(case):
    for working in workings(case):
        for line in derivation(working):
            if line.template:
                assert evaluate(line.numbers(14)) == pytest.approx(line.result, rel=1e-6, abs=1e-8), line


def test_without_curvature_the_better_end_is_named():
    concave = [working for working in workings("concave") if working.eta <= 0]
    assert concave
    for working in concave:
        lines = {line.symbol: line for line in derivation(working)}
        assert lines["α_j^new"].formula == max("LH", key=lambda end: lines[f"ΔW_{end}"].result)


@pytest.mark.parametrize(
    ("case", "formula"),
    [
        ("weights", "min(C_j, C_i + α_j − α_i)"),
        ("one-class", "min(1, α_i + α_j)"),
        ("epsilon-svr", "f(x_j) − (y_j + ε)"),
        ("epsilon-svr", "max(0, α*_j − α_i)"),
        ("nu-svc", "w·φ(x_i) + b_−"),
    ],
)
def test_each_type_has_its_own_terms(case, formula):
    assert formula in {line.formula for working in workings(case) for line in derivation(working)}


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_names_both_points(rule):
    for working in workings("nu-svr", rule):
        assert re.findall(r"Point (\d+)'s α", reason(working)) == [str(point + 1) for point in working.points]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("rule", RULES)
def test_every_step_is_four_chapters_that_hold_all_its_arithmetic(case, rule):
    for working in workings(case, rule)[::8]:
        chapters = story(working)
        assert [chapter.key for chapter in chapters] == ["pair", "best", "box", "b"]
        assert [line.symbol for each in chapters for line in each.lines] == [x.symbol for x in derivation(working)]
        assert not re.search(r"[_^$]|nan|inf", "".join(chapter_html(1, each, LIGHT) for each in chapters))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("case", ["plain", "weights", "nu-svc", "one-class", "epsilon-svr"])
def test_the_first_point_is_said_to_break_its_condition_only_if_it_does(case, rule):
    y, settings = CASES[case]
    run = trace(X, y, rule, max_steps=25, **settings)
    for step in run:
        variable, before = run.taken(step.index + 1)[-1, 0], run.model_at(step.index, final=False)
        sentence, pull = story(step.working)[0].sentence, before.solution.pull[variable]
        assert abs(pull) < 1e-9 or ("breaks" in sentence) == (pull > 0)
        if stated := re.search(r"y_if\(x_i\) = (.+?)\$", sentence):
            assert evaluate(stated[1]) == pytest.approx(y[step.i] * before.fitted[0, step.i], rel=1e-3, abs=1e-9)


def test_the_final_b_is_said_to_replace_the_running_one():
    run = trace([[1, 1], [1, 1], [1, 1]], [1, -1, -1], kernel="linear")
    assert (run[-1].b, run.model.b) == (0, -1)
    assert re.search(r"final \$b = −1\$.* replaces this running \$0\$", story(run[-1].working, run.model)[3].note)
