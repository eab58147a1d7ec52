"""f(x) and the boundary as formulas, and the sums that they are written with."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from svmviz.core.answer.answer import Answer
from svmviz.core.answer.exact import rational
from svmviz.core.answer.polynomial import Monomial
from svmviz.core.arrays import Number
from svmviz.core.notation import is_simple, quantities, quantity
from svmviz.core.svm.settings import Settings
from svmviz.scene.formulas import verbatim

WEIGHTS = {"classification": "α_ky_k", "unlabelled": "α_k", "regression": "(α_k − α*_k)"}
LISTED_TERMS, LISTED_FEATURES = 8, 4

Term = tuple[Number, str]
"""A coefficient, and what it multiplies. A leading · or space is dropped with a coefficient of 1."""


def signed_sum(terms: Iterable[Term], digits: int = 4, *, fractions: bool = False, most: int | None = None) -> str:
    """Such as "0.5x_1 − x_2 + 2". Past `most` terms, those before the last give way to "…"."""
    kept = [(coefficient, symbol) for coefficient, symbol in terms if coefficient]
    count = len(kept)
    if most is not None:
        del kept[most - 1 : -1]
    sizes = [abs(coefficient) for coefficient, _ in kept]
    texts = quantities(sizes, digits, fractions=fractions)
    pieces = [
        f"{'−' if c < 0 else '+'} {_product(text, symbol)}" for (c, symbol), text in zip(kept, texts, strict=True)
    ]
    if len(kept) < count:
        pieces.insert(-1, "+ …")
    return re.sub("^− ", "−", " ".join(pieces).removeprefix("+ ")) or "0"


def _product(factor: str, symbol: str) -> str:
    if factor == "1" and symbol:
        return symbol.lstrip("· ")
    could_be_misread = symbol and symbol[0] != "·" and not factor.replace(".", "").isdecimal()  # As 2/3x is.
    return f"({factor}){symbol}" if could_be_misread else factor + symbol


def vector(values: Iterable[Number], digits: int = 6) -> str:
    return f"({', '.join(quantities(values, digits))})"


def point(answer: Answer, k: int) -> str:
    """A point by its coordinates while they are short, since x₁ is often a feature's name too."""
    settings, points = answer.model.settings, answer.points[[*answer.support[:LISTED_TERMS], k]]
    if settings.scale or settings.precomputed or points.shape[1] > 3 or rational(points) is None:
        return f"x_{answer.rows[k] + 1}"
    return vector(answer.points[k])


def root(square: Number) -> str:
    """√square, such as "2√2 ≈ 2.828" where that is simple."""
    rounded = quantity(math.sqrt(square))
    if isinstance(square, float) or (whole := square.numerator * square.denominator) > 10**6:
        return rounded
    outside = max(k for k in range(1, math.isqrt(whole) + 1) if whole % (k * k) == 0)
    factor, inside = Fraction(outside, square.denominator), whole // outside**2
    if not is_simple(factor) or inside > 100:
        return rounded
    return quantity(factor) if inside == 1 else f"{_product(quantity(factor), f'√{inside}')} ≈ {rounded}"


def variable(name: str) -> str:
    """A name such as x₁ or t is maths. Any other stays text, in brackets if it could be misread."""
    if found := re.fullmatch(r"([A-Za-z])([0-9₀-₉]*)", name):
        return found[1] + (f"_{unicodedata.normalize('NFKC', found[2])}" if found[2] else "")
    return verbatim(name if name.replace(" ", "_").isidentifier() else f"[{name}]")


def _monomial(monomial: Monomial, names: Sequence[str]) -> str:
    factors: list[str] = []
    for feature, power in Counter(monomial).items():
        name = names[feature]
        symbol = variable(name)
        if not symbol.isascii():
            symbol = "·" + (verbatim(f"[{name}]") if power > 1 and " " in name else symbol)
        elif factors and not factors[-1].isascii():
            symbol = "·" + symbol
        factors.append(symbol + (f"^{power}" if power > 1 else ""))
    return "".join(factors)


def function(answer: Answer, most: int | None = None, sign: int = 1) -> str:
    """The right side of f(x) = …: multiplied out where it can be, and else as its sum."""
    if answer.flat:
        return quantity(sign * answer.f[0])
    if answer.polynomial is None:
        return kernel_sum(answer)
    terms = ((sign * each, _monomial(key, answer.names)) for key, each in answer.polynomial.items())
    return signed_sum(terms, answer.digits, most=most)


def kernel_sum(answer: Answer) -> str:
    if len(answer.support) > LISTED_TERMS:
        terms = [(answer.stretch, f" Σ_k {WEIGHTS[answer.model.settings.task]} K(x_k, x)")]
    else:
        terms = [(each, f" K({point(answer, k)}, x)") for each, k in zip(answer.weights, answer.support, strict=True)]
    return signed_sum([*terms, (answer.b, "")], answer.digits, fractions=True)


def threshold(answer: Answer) -> float:
    """The f at which the prediction changes. A sigmoid without a slope never changes it."""
    sigmoids = answer.model.sigmoids
    return answer.model.threshold if sigmoids is not None and sigmoids[0, 0] else 0.0


def equation(answer: Answer, most: int | None = None, sign: int = 1) -> str:
    """The boundary, or a regression's curve. A `sign` of −1 makes a pair's first class the positive one."""
    if answer.model.settings.task == "regression":
        return f"{variable(answer.target_name)} = {function(answer, most)}"
    if answer.polynomial is None or answer.flat:
        return f"f(x) = {function(answer, most, sign)}"
    return f"{function(answer, most, sign)} = {quantity(sign * threshold(answer))}"


def kernel_statement(settings: Settings) -> str:
    """Such as "$K(x, z) = exp(−γ‖x − z‖^2)$ with $γ = 2$"."""
    formula = settings.kernel_type.formula.format(gamma="γ", coef0="c", degree=settings.degree)
    used = [f"${settings.stated(*each)}$" for each in (("gamma", "γ"), ("coef0", "c")) if settings.uses(each[0])]
    return f"$K(x, z) = {formula}$" + (f" with {' and '.join(used)}" if used else "")
