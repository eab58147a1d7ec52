import math

import pytest
from libsvm.svm import svm_parameter

from svmviz import InputError
from svmviz.core.svm.libsvm_options import option_line, parse_options
from svmviz.core.svm.settings import Settings

LINES = [
    "",
    "-s 1 -t 1 -d 2 -g 0.25 -r -1.5 -n 0.3 -b 1",
    "-s 2 -t 3 -r 2 -e 1e-5 -q",
    "-s 3 -t 0 -c 8 -p 0.25 -h 0 -m 400",
    "-s 4 -c 2 -c 3 -n 1",
]


@pytest.mark.parametrize("line", LINES)
def test_a_line_means_what_it_means_to_libsvm(line):
    ours, theirs = parse_options(line, 8).settings, svm_parameter(line)
    assert ours.svm == ["c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"][theirs.svm_type]
    assert ours.kernel == ["linear", "poly", "rbf", "sigmoid"][theirs.kernel_type]
    assert (ours.gamma, ours.degree, ours.coef0) == (theirs.gamma or 1 / 8, theirs.degree, theirs.coef0)
    assert (ours.C, ours.nu, ours.epsilon, ours.tol) == (theirs.C, theirs.nu, theirs.p, theirs.eps)
    assert (ours.probability, ours.scale) == (theirs.probability, False)


def test_weights_folds_and_special_values():
    options = parse_options("-w1 2 -w-1 5 -w+1 3 -v 10 -g 7 -g 0 -c inf", 4)
    assert options.folds == 10
    assert options.settings.class_weight == ((1.0, 6.0), (-1.0, 5.0))
    assert (options.settings.gamma, options.settings.C) == (0.25, math.inf)
    assert parse_options("-c 1", 4).folds is None


@pytest.mark.parametrize(
    "line",
    ["'-c 4'", ' "-c 4" ', "“–c 4”", "svm-train -c 4", "./svm-train -q -c 4 data data.model", "'svm-train -c 4'"],
)
def test_a_pasted_line_is_tidied(line):
    assert parse_options(line, 2) == parse_options("-c 4", 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-t 5", "no such kernel.*4 .precomputed"),
        ("-t 5", "no such kernel"),
        ("-s 1.5", "no such type"),
        ("-x 1", "'-x' is not a LIBSVM option"),
        ("-c 1 10", "'10' is not a LIBSVM option"),
        ("svm-train data -c 1", "'data' is not a LIBSVM option"),
        ("-wcat 2", "is not a LIBSVM option"),
        ("-c", "-c needs a number"),
        ("-c -g 1", "-c needs a number"),
        ("-c ten", "must be a number"),
        ("-c 0", "-c 0: C must be a number above 0"),
        ("-g nan", "gamma must be"),
        ("-w1 -2", "weight of class 1"),
        ("-b 2", "true or false"),
        ("-v 1", "2 or more"),
        ("-v inf", "whole number"),
    ],
)
def test_a_bad_line_is_refused_with_the_cause(line, cause):
    with pytest.raises(InputError, match=cause):
        parse_options(line, 2)


@pytest.mark.parametrize(
    "line",
    ["-s 0 -t 2 -g 0.1 -c 3 -w-1 2.5", "-s 1 -t 1 -g 2 -d 4 -r 0 -n 0.2 -b 1", "-s 3 -t 0 -c 1 -p 0 -e 1e-06"],
)
def test_the_written_line_is_the_one_read(line):
    assert option_line(parse_options(line, 2).settings) == line


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"kernel": "exponential"}, "exponential"), ({"scale": True}, "standardis"), ({"class_weight": {"a": 2}}, "'a'")],
)
def test_what_has_no_option_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        option_line(Settings(gamma=1.0, coef0=0.0).but(**changes))
