import statistics

import numpy as np
import pytest

from svmviz.core.data.spreads import column_spreads


@pytest.mark.parametrize("features", [2, 40])
@pytest.mark.parametrize("offset", [0, 10, 1e9])
@pytest.mark.parametrize("constant", [0, 0.1])
def test_spreads_keep_their_digits_far_from_the_origin_and_are_0_for_a_constant(features, offset, constant):
    X = np.random.default_rng(0).normal(offset, 1, (70, features))
    X[:, 0] = constant
    exact = [statistics.pstdev(column) for column in X.T.tolist()]
    assert column_spreads(X) == pytest.approx(exact, rel=1e-12, abs=0)
