"""Runs that are made again from the choices of an earlier one."""

import numpy as np
import pytest

from svmviz import InputError
from svmviz.core.models.run import Run
from svmviz.core.svm.settings import RULES, SVMS, Settings
from svmviz.core.svm.training import prepare
from tests.core.reference import NU, assert_optimal, problem

PICKS = [(0, 5, 8), (0, 3, 3), (4, 20, 21), (9, 0, 2)]


def training(svm="c-svc", nudge=0.0, **settings):
    X, y = problem(svm)
    return prepare(X + nudge * np.cos(X), y, Settings().but(svm=svm, nu=NU, **settings))


@pytest.mark.parametrize("picks", [(), PICKS])
@pytest.mark.parametrize("svm", SVMS)
@pytest.mark.parametrize("rule", RULES)
def test_a_continued_run_equals_the_uninterrupted_one(rule, svm, picks):
    whole = Run(training(svm, rule=rule), picks).record()
    for position in 0, 4, len(whole) // 2, len(whole):
        again = Run(whole.training, picks, taken=whole.taken(position)).record()
        assert again.status == whole.status
        assert np.array_equal(again.history().log, whole.history().log)


@pytest.mark.parametrize("svm", SVMS)
@pytest.mark.parametrize("rule", RULES)
def test_choices_that_the_rule_would_not_make_here_give_the_same_picture(rule, svm):
    first = Run(training(svm, rule="platt", seed=7), PICKS).record()
    position = len(first) - 3
    again = Run(training(svm, nudge=1e-15, rule=rule), PICKS, taken=first.taken(position)).record()
    assert np.array_equal(again.taken(position), first.taken(position))
    assert again.beta(position) == pytest.approx(first.beta(position), abs=1e-9)
    assert again.status == "converged"
    assert_optimal(again.model, *problem(svm))


def test_stored_steps_outlast_convergence():
    strict = Run(training(tol=1e-6)).record()
    again = Run(training(tol=0.1), taken=strict.taken(len(strict))).record()
    assert (len(again), again.status) == (len(strict), "converged")


@pytest.mark.parametrize("row", [(0, 60, 1, 1), (-1, 2, 1, 1), (2, 2, 1, 1), (0, 2, 99, 1), (0, 1, 1, 1)])
def test_choices_of_another_problem_are_refused(row):
    with pytest.raises(InputError, match="saved steps"):
        Run(training("nu-svc"), taken=np.array([row]))


def test_a_rule_without_a_branch_fails(monkeypatch):
    monkeypatch.setattr("svmviz.core.models.run.rule_number", lambda name: len(RULES))
    with pytest.raises(NotImplementedError, match="no branch"):
        Run(training()).record()
