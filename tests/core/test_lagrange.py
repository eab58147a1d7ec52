from itertools import product

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from svmviz.core.study.lagrange import CENTRE, NORMALS, Problem, solve

LEVELS = list(product((-35, -19, 0, 10, 25), (-35, -12, -10, 25)))


def test_the_start_has_both_constraints_active():
    best = solve(Problem())
    assert best.x == pytest.approx([110 / 101, 90 / 101], abs=1e-14)
    assert best.alpha == pytest.approx([58 / 101, 4 / 101], abs=1e-14)


def test_without_constraints_the_gradient_vanishes():
    best = solve(Problem("none"))
    assert (best.x.tolist(), best.gradient.tolist(), best.value, best.alpha.size) == ([1, -2], [0, 0], 0, 0)


@pytest.mark.parametrize(("level", "alpha"), [(10, 58 / 101), (-19, 0), (-30, -22 / 101)])
def test_an_equality_has_a_multiplier_of_either_sign(level, alpha):
    best = solve(Problem("equality", (level, 0)))
    assert best.alpha == pytest.approx([alpha])
    assert best.x @ [1, 10] == pytest.approx(level)


@pytest.mark.parametrize("levels", LEVELS)
def test_inequalities_meet_the_kkt_conditions(levels):
    problem = Problem(levels=levels)
    best = solve(problem)
    assert best.gradient == pytest.approx(best.alpha @ NORMALS)
    assert min(*best.alpha, *problem.g(best.x)) > -1e-12
    assert best.alpha * problem.g(best.x) == pytest.approx([0, 0], abs=1e-12)


@pytest.mark.parametrize("levels", LEVELS)
def test_inequalities_agree_with_scipy(levels):
    found = minimize(lambda x: np.sum((x - CENTRE) ** 2), [0, 0], constraints=LinearConstraint(NORMALS, levels))
    assert solve(Problem(levels=levels)).x == pytest.approx(found.x, abs=1e-3)


def test_distances_are_from_the_lines():
    assert Problem().distances(CENTRE) == pytest.approx(np.array([29, 2]) / 101**0.5)
