"""The language of kernel formulas: what it reads, what it refuses, and what it proves."""

import random

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from svmviz import InputError
from svmviz.core.formula.syntax import MAX_LENGTH, MAX_NESTING, FormulaError
from svmviz.core.svm.kernel_types import KERNELS
from svmviz.core.svm.kernels import Kernel
from svmviz.core.svm.settings import Settings

A, B = np.random.default_rng(0).uniform(0.1, 2, (2, 9, 3))
DOT, DIST = A @ B.T, cdist(A, B)


def kernel(formula, gamma=0.7, **settings):
    return Kernel.of(Settings().but(kernel=formula, gamma=gamma, **settings).resolved(A))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(dot + 1)^2", (DOT + 1) ** 2),
        ("1/(1 + gamma*dist^2)", 1 / (1 + 0.7 * DIST**2)),
        ("rbf + 0.1*linear", np.exp(-0.7 * DIST**2) + 0.1 * DOT),
        ("min(x1, z1)", np.minimum(A[:, [0]], B[:, 0])),
        ("max(x3, z3, 1)", np.maximum(np.maximum(A[:, [2]], B[:, 2]), 1)),
        ("exp(-dist^2/(2*sigma^2))", np.exp(-0.7 * DIST**2)),
        ("-dot^2", -(DOT**2)),
        ("2^3^2 - 8/4/2 - 1 - 1", np.full((9, 9), 509)),
        ("dot^-2 + dot^2.5 + dot**7", DOT**-2 + DOT**2.5 + DOT**7),
        ("（x·z + 1）² − ‖x − z‖ × γ", (DOT + 1) ** 2 - 0.7 * DIST),
        ("(X'*Z + 1).^2 ./ 2.*LN(e)", (DOT + 1) ** 2 / 2),
        ("x₁*z_1 + cos(pi*dist) + 1e-1 + .5", np.outer(A[:, 0], B[:, 0]) + np.cos(np.pi * DIST) + 0.6),
    ],
)
def test_values(formula, expected):
    np.testing.assert_allclose(kernel(formula).matrix(A, B), expected, rtol=1e-11, atol=1e-12)


@pytest.mark.parametrize("name", KERNELS)
def test_a_name_in_a_formula_is_that_kernel(name):
    settings = {"coef0": 0.3, "degree": 4}
    np.testing.assert_allclose(kernel(f"1*{name}", **settings).matrix(A, B), kernel(name, **settings).matrix(A, B))
    assert kernel(f"1*{name}", **settings).definite == kernel(name, **settings).definite


def test_distances_keep_their_digits_far_from_the_origin():
    np.testing.assert_allclose(kernel("dist").matrix(A + 1e7, A + 1e7), cdist(A + 1e7, A + 1e7), atol=1e-12)


@pytest.mark.parametrize(
    ("formula", "start", "cause"),
    [
        ("(dot + )^2", 7, "is needed here"),
        ("1 + (dot + 1", 4, "never closed"),
        ("dot + 1)", 7, "never opened"),
        ("2dot", 1, "operator is missing"),
        ("dot +", 5, "ends too soon"),
        ("1 + gama*dot", 4, "nearest is gamma"),
        ("exp(dot, 1)", 0, "takes 1 value, not 2"),
        ("0,5*dot", 1, "decimals"),
        ("x0*z0", 0, "from 1"),
        ("1e999*dot", 0, "too large"),
        ("__import__('os').getcwd()", 0, "no name"),
        ("dot.__class__", 3, "cannot hold"),
        ("(" * 100 + "dot" + ")" * 100, MAX_NESTING + 1, "nest at most"),
        ("-" * 200 + "dot", MAX_NESTING + 1, "nest at most"),
        ("dot+" * 1000 + "1", MAX_LENGTH, "at most 300 characters"),
    ],
)
def test_an_error_points_at_its_place(formula, start, cause):
    with pytest.raises(FormulaError, match=f"character {start + 1}: .*▸.*{cause}") as caught:
        Settings().but(kernel=formula)
    assert caught.value.start == start


def test_the_longest_formulas_work():
    np.testing.assert_allclose(kernel("e+" * 148 + "dot").matrix(A, B), 148 * np.e + DOT)
    assert kernel("e*" * 148 + "dot").definite
    assert kernel("dot+" * 74 + "dot").definite


@pytest.mark.parametrize(
    "formula",
    [
        "(dot + 1)^2",
        "1/(1 + gamma*dist^2)",
        "rbf + 0.1*linear",
        "rbf*poly/3",
        "exp(dot)",
        "x1*z1 + 2*sin(x2)*sin(z2)",
        "(1 + dist^2/4)^-1.5",
        "1/sqrt(dist^2 + 1)",
        "exp(-(dist/sigma)^1.5)",
        "exp(-abs(x1 - z1) - (x2 - z2)^2)",
    ],
)
def test_valid_by_its_form(formula):
    assert kernel(formula).definite


def random_formula(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(["dot", "dist", "dist^2", "1", "2", "0.5", "3", "gamma", "x1*z1", "x1", "z1", "(x2-z2)"])
    shapes = "({}+{}) ({}+{}) ({}-{}) ({}*{}) ({}/{}) ({})^{} (-{}) exp({}) exp(-{}) log({}) sqrt({}) abs({}) 1/(1+{})"
    return rng.choice(shapes.split()).format(random_formula(rng, depth - 1), random_formula(rng, depth - 1))


def test_what_is_proved_has_no_negative_eigenvalue_and_exports_alike():
    rng, points, proved = random.Random(1), np.random.default_rng(1).normal(0, 0.8, (40, 2)), 0
    for _ in range(1200):
        own = kernel(formula := random_formula(rng, 3))
        matrix = own.matrix(points, points)
        if not np.abs(matrix).max() < 1e50:
            continue
        if own.definite or own.type.own.symmetric:
            np.testing.assert_allclose(matrix, matrix.T, atol=1e-9 * np.abs(matrix).max(), err_msg=formula)
        if own.definite:
            proved += 1
            assert np.linalg.eigvalsh(matrix)[0] >= -1e-9 * np.abs(matrix).max(), formula
            with np.errstate(all="ignore"):
                script = eval(own.type.numpy.format(gamma=0.7), {"np": np, "cdist": cdist, "A": points, "B": points})
            np.testing.assert_allclose(script, matrix, rtol=1e-6, atol=1e-9 * np.abs(matrix).max(), err_msg=formula)
    assert proved > 150


def refusal(text):
    try:
        own = kernel(text)
        assert own.matrix(A, B).shape == (9, 9)
    except InputError as error:
        return error
    assert own.definite in (True, False)
    assert own.type.formula.format(gamma="γ", degree=2, coef0=1)
    return None


def test_any_text_is_read_or_refused():
    rng = random.Random(2)
    pieces = [*"()+-*/^,.²⁻ 09ex'‖·{}$\\\n\0İſK（٣", "dot", "dist", "x1", "z9", "min(", "exp(", "1e308", "rbf", "sigma"]
    for _ in range(3000):
        letters = list(random_formula(rng, 2))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(letters) + 1)
            letters[at : at + rng.randint(0, 2)] = [rng.choice(pieces)]
        if error := refusal(text := "".join(letters)):
            assert "\n" not in str(error)
            assert not isinstance(error, FormulaError) or 0 <= error.start <= error.end <= len(text)
