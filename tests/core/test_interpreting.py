"""Hot loops run as plain Python while their machine code is on its way."""

import math
from itertools import count
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from sklearn.svm import SVC

import svmviz
from svmviz.core import meanwhile
from svmviz.core.compiled import compiled, compiled_helper, elsewhere
from svmviz.core.data.samples import generate
from svmviz.core.errors import Cancelled, carry_on
from svmviz.core.fast import rounds
from svmviz.core.interpreting import interpreted
from svmviz.core.meanwhile import Meanwhile


@compiled_helper
def _add_one(values):
    for k in range(len(values)):
        values[k] += 1


def _root(values):
    _add_one(values)
    _add_one(values)
    return math.sqrt(values[0])


@pytest.fixture
def root(monkeypatch, tmp_path):
    """Adds 2 to each value. It has never been compiled, and its machine code stays on its way."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    elsewhere.append(lambda order: True)
    yield compiled(_root)
    elsewhere.clear()


def cancel():
    raise Cancelled


def test_a_loop_is_interpreted_until_its_machine_code_is_in_the_cache(root):
    values = np.array([2.0])
    with Meanwhile(allowance=9).in_this_thread():
        assert (root(values), values[0], root.signatures) == (2, 4, [])
        compiled(_root).compile((numba.typeof(values),))
        assert root(values) == math.sqrt(6)
    assert sum(root.stats.cache_hits.values()) == 1


@pytest.mark.parametrize(("allowance", "values"), [(0, [7.0]), (9, [7.0] * 10_000), (9, [-9.0])])
def test_exact_work_a_large_call_and_what_python_refuses_wait_untouched(root, allowance, values):
    array = np.array(values)
    with Meanwhile(waiting=cancel, allowance=allowance).in_this_thread(), pytest.raises(Cancelled):
        root(array)
    assert array.tolist() == values


def test_a_call_that_runs_out_of_time_waits_and_is_compiled_here_if_nothing_comes(root, monkeypatch):
    monkeypatch.setattr(meanwhile, "time", SimpleNamespace(thread_time=count().__next__, sleep=lambda _: None))
    with Meanwhile(waiting=elsewhere.clear, allowance=9).in_this_thread():
        assert root(np.array([7.0])) == 3
    assert root.signatures


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_interpreted_pivots_reach_libsvms_optimum(monkeypatch, kernel):
    monkeypatch.setattr(rounds, "pivot", lambda *arguments, loop=rounds.pivot: interpreted(loop, arguments, carry_on))
    data, settings = generate("moons", 60, 0.3), {"kernel": kernel, "gamma": 0.8, "coef0": 1.0, "tol": 1e-7}
    ours, theirs = svmviz.fit(data.X, data.y, **settings), SVC(**settings).fit(data.X, data.y)
    assert ours.status == "converged"
    assert ours.decision_function(data.X) == pytest.approx(theirs.decision_function(data.X), abs=1e-4)
