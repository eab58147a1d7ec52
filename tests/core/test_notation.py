"""A setting that is shown can be typed back."""

import math
import re

import numpy as np
import pytest

from svmviz import fit
from svmviz.core.notation import exact, listed, number, numeral, power, read_number, shortened
from svmviz.core.svm.kernel_types import KERNELS
from svmviz.core.svm.settings import SETTINGS, Settings
from tests.core.reference import clouds

NAMES = {spec.noun: name for name, spec in SETTINGS.items()}


def typed_back(settings):
    shown = re.findall(r"(\w+) = ([^,]+)", settings.caption())
    values = {NAMES[noun]: read_number(text) for noun, text in shown}
    return Settings(svm=settings.svm, kernel=settings.kernel, scale=settings.scale).but(**values)


def some_numbers():
    rng = np.random.default_rng(0)
    values = 10 ** rng.uniform(-12, 12, 300)
    return [float(f"{value:.{rng.integers(1, 18)}g}") for value in values] + [2.0**k for k in range(-20, 21)]


@pytest.mark.parametrize("name", ["sigma", "gamma", "C", "coef0"])
def test_a_caption_gives_the_very_same_settings(name):
    for value in some_numbers():
        settings = Settings(kernel="poly", gamma=0.5, coef0=1.0).but(**{name: value})
        assert typed_back(settings) == settings


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_default_width_is_exact_or_marked_as_rounded(kernel, scale):
    X, y = clouds(features=7)
    model = fit(X, y, kernel=kernel, scale=scale)
    assert typed_back(model.settings).resolved(X).gamma == pytest.approx(model.settings.gamma, rel=1e-14)
    assert not re.search(r"[1-9]\d{6}", model.settings.caption())
    assert "≈" not in model.settings.but(sigma=1.23456789).caption()


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({"sigma": 0.1, "C": 32768}, "σ = 0.1, C = 32768"),
        ({"gamma": 0.3, "C": math.inf}, "γ = 0.3, C = ∞"),
        ({"gamma": 2, "C": 1234567}, "σ = 0.5, C = 1234567"),
    ],
)
def test_a_caption_shows_what_was_typed(changes, ending):
    assert Settings().but(**changes).caption().endswith(ending)


def test_sigma_and_gamma_show_no_dust():
    assert exact(Settings().but(sigma=0.1).gamma) == "50"
    assert Settings().but(sigma=Settings(gamma=0.3).sigma).gamma == 0.3


@pytest.mark.parametrize("exponent", [-15, -0.5, 0, 3, 10.25])
def test_powers_are_read_back(exponent):
    assert read_number(power(2, exponent)) == 2**exponent


@pytest.mark.parametrize("text", ["", "2^", "2^x", "9^999", "0^-1", "2⁻", "two"])
def test_what_is_no_number(text):
    with pytest.raises(ValueError):  # noqa: PT011
        read_number(text)


def test_results_and_lists():
    assert [number(value) for value in (-0.0, -1.2345, math.inf, math.nan)] == ["0", "−1.23", "∞", "–"]
    assert (listed("abc", 3), listed("abcd", 3)) == ("a, b, c", "a, b, c…")
    assert (shortened("abcde", 5), shortened("abcdef", 5), shortened("abcdef", 5, tail=2)) == (
        "abcde",
        "abcd…",
        "ab…ef",
    )


@pytest.mark.parametrize(
    ("value", "text"), [(-0.0, "0"), (-1.23456, "−1.235"), (123456, "123500"), (-2e-7, "−2×10^−7"), (math.inf, "∞")]
)
def test_numerals(value, text):
    assert numeral(value, 4) == text
