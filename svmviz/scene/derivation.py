"""The arithmetic of one SMO step in `formulas`, and why its pair was chosen."""

import math
from dataclasses import KW_ONLY, dataclass, replace

from svmviz.core.notation import numeral
from svmviz.core.smo.rules import Why
from svmviz.core.smo.working import Working
from svmviz.core.svm.settings import CLASSIFIERS, REGRESSORS

_FIRST = {
    Why.NEXT_VIOLATOR: "{i} is the sweep's next KKT violator.",
    Why.NEXT_FREE_VIOLATOR: "{i} is the next KKT violator in a sweep of the free points.",
    Why.WORST_FREE_VIOLATOR: "{i} is the worst KKT violator among the free points.",
    Why.WORST_VIOLATOR: "{i} is the worst KKT violator, as no free one can move.",
    Why.SMALLEST_ERROR: "{i} has the smallest error of those whose {beta} can rise.",
}
_SMALLEST_IN_ITS_GROUP = {
    "nu-svc": "{i} has the smallest error of those in its class whose {beta} can rise.",
    "nu-svr": "{i} has the smallest error of those of its kind whose {beta} can rise.",
}
_SECOND = {
    Why.LARGEST_ERROR: "{j} has the largest of those whose {beta} can fall.",
    Why.LARGEST_GAIN: "{j} promises the largest gain of those whose {beta} can fall.",
    Why.AT_RANDOM: "{j} was drawn at random.",
    Why.FARTHEST_FREE: "{j} has the error farthest from it among the free points.",
    Why.FARTHEST: "{j} has the error farthest from it of those that can move with it.",
    Why.ANOTHER_FREE: "{j} is the first free point found that can move with it: the farthest error cannot.",
    Why.ANY_OTHER: "{j} is the first point found that can move with it: no free one can.",
}

_Sides = tuple[str, str, tuple[float, ...]]
"""An equation's formula, template and values."""


@dataclass(frozen=True)
class Equation:
    """symbol = formula = numbers = result. Any of the last three may be missing."""

    symbol: str
    result: float
    formula: str = ""
    template: str = ""
    """The formula with a {} for each of the `values`."""
    values: tuple[float, ...] = ()
    _: KW_ONLY
    remark: str = ""
    """Plain words, in which maths stands between $ signs."""
    quantity: str = ""
    """What it works out, by the name that `check` gives to a fault in it."""

    def numbers(self, digits: int) -> str:
        """The formula with its numbers filled in. A negative one is bracketed after an operator."""
        text, *pieces = self.template.split("{}")
        for value, piece in zip(self.values, pieces, strict=True):
            bare = value >= 0 or not text or text.endswith(("(", ", "))
            text += (numeral(value, digits) if bare else f"({numeral(value, digits)})") + piece
        return text


def reason(step: Working) -> str:
    """Why the rule chose this pair."""
    first, second = (f"Point {point + 1}" for point in step.points)
    if step.svm in REGRESSORS:
        first, second = (f"{name}'s {_alpha(step, k)}" for k, name in enumerate((first, second)))
    if step.why[0] == Why.BY_HAND:
        return f"{first} and {second.lower()} were picked by hand."
    beta = "yα" if step.svm in CLASSIFIERS else "α − α*" if step.svm in REGRESSORS else "α"
    opening = _FIRST[step.why[0]]
    if step.why[0] == Why.SMALLEST_ERROR:
        opening = _SMALLEST_IN_ITS_GROUP.get(step.svm, opening)
    return f"{opening} {_SECOND[step.why[1]]}".format(i=first, j=second, beta=beta)


def derivation(step: Working) -> list[Equation]:
    """The step from the two errors to the new threshold."""
    k_ii, k_ij, k_jj = step.k
    quantities = {
        "error": [_error(step, 0), _error(step, 1)],
        "eta": [Equation("η", step.eta, "K_ii + K_jj − 2K_ij", "{} + {} − 2×{}", (k_ii, k_jj, k_ij))],
        "unclipped": [_unclipped(step)] if step.eta > 0 else [_gain(step, "L", step.low), _gain(step, "H", step.high)],
        "limits": _limits(step),
        "alpha_j": [_new_j(step)],
        "alpha_i": [_new_i(step)],
        "b": [_candidate(step, 0), _candidate(step, 1), _new_b(step)],
    }
    return [replace(line, quantity=quantity) for quantity, lines in quantities.items() for line in lines]


def _alpha(step: Working, which: int) -> str:
    return "α*" if step.svm in REGRESSORS and step.y[which] < 0 else "α"


def alpha_names(step: Working) -> tuple[str, str]:
    return f"{_alpha(step, 0)}_i", f"{_alpha(step, 1)}_j"


def threshold_name(step: Working) -> str:
    """The ν types keep a threshold for each sign."""
    return f"b_{_sign(step.y[0])}" if step.svm.startswith("nu-") else "b"


def _sign(value: float) -> str:
    return "+" if value > 0 else "−"


def without_dust(value: float) -> float:
    """For an error or a threshold: the last step's free points have errors like 10⁻¹⁷."""
    return round(value, 12)


def _error(step: Working, which: int) -> Equation:
    k, error, target = "ij"[which], without_dust(step.error[which]), step.target[which]
    f, u, b = without_dust(error + target), without_dust(error + target - step.old_b), without_dust(step.old_b)
    forms: dict[str, _Sides] = {
        "c-svc": (f"f(x_{k}) − y_{k}", "{} − {}", (f, target)),
        "one-class": (f"f(x_{k})", "", ()),
        "epsilon-svr": (f"f(x_{k}) − (y_{k} {_sign(-step.y[which])} ε)", "{} − {}", (f, target)),
        "nu-svc": (f"w·φ(x_{k}) + {threshold_name(step)}", "{} + {}", (u, b)),
        "nu-svr": (f"w·φ(x_{k}) + {threshold_name(step)} − y_{k}", "{} + {} − {}", (u, b, target)),
    }
    return Equation(f"E_{k}", error, *forms[step.svm])


def _bound_names(step: Working) -> tuple[str, str]:
    if step.svm in ("nu-svc", "one-class"):
        return "1", "1"
    return ("C", "C") if step.bound[0] == step.bound[1] else ("C_i", "C_j")


def _limits(step: Working) -> list[Equation]:
    (a_i, a_j), (c_i, c_j) = alpha_names(step), _bound_names(step)
    (old_i, old_j), (bound_i, bound_j) = step.old, step.bound
    alike, hard = step.y[0] == step.y[1], "hard margin" * math.isinf(bound_j)
    case = f"$y_i {'=' if alike else '≠'} y_j$" if step.svm in CLASSIFIERS else ""
    low: _Sides
    high: _Sides
    if alike:
        low = f"max(0, {a_i} + {a_j} − {c_i})", "max(0, {} + {} − {})", (old_i, old_j, bound_i)
        high = f"min({c_j}, {a_i} + {a_j})", "min({}, {} + {})", (bound_j, old_i, old_j)
    else:
        low = f"max(0, {a_j} − {a_i})", "max(0, {} − {})", (old_j, old_i)
        high = f"min({c_j}, {c_i} + {a_j} − {a_i})", "min({}, {} + {} − {})", (bound_j, bound_i, old_j, old_i)
    return [Equation("L", step.low, *low, remark=case), Equation("H", step.high, *high, remark=hard)]


def _unclipped(step: Working) -> Equation:
    """Only a classifier's signs have a name, y. Elsewhere they are written into the formula, here and below."""
    a_j, rest = alpha_names(step)[1], (*map(without_dust, step.error), step.eta)
    sides: _Sides
    if step.svm in CLASSIFIERS:
        sides = f"{a_j} + y_j(E_i − E_j)/η", "{} + {}×({} − {})/{}", (step.old[1], step.y[1], *rest)
    else:
        sign = _sign(step.y[1])
        sides = f"{a_j} {sign} (E_i − E_j)/η", "{} " + sign + " ({} − {})/{}", (step.old[1], *rest)
    return Equation(f"{a_j}^unc", step.unclipped, *sides)


def _gain(step: Working, name: str, end: float) -> Equation:
    """How much the dual objective W rises if αⱼ goes to this end."""
    if math.isinf(end):
        return Equation(f"ΔW_{name}", math.nan, remark=f"${name} = ∞$ is out of reach")
    move = f"({name} − {alpha_names(step)[1]})"
    sign = "y_j" if step.svm in CLASSIFIERS else "−" * (step.y[1] < 0)
    return Equation(
        f"ΔW_{name}",
        float(step.gain(step.partner(end), end)),
        f"{sign}(E_i − E_j){move} − η{move}^2/2",
        "{}×({} − {})×({} − {}) − {}×({} − {})^2/2",
        (step.y[1], *map(without_dust, step.error), end, step.old[1], step.eta, end, step.old[1]),
    )


def _new_j(step: Working) -> Equation:
    a_j, new = alpha_names(step)[1], step.new[1]
    if step.eta > 0:
        formula, remark = f"clip({a_j}^unc, L, H)", "no clipping"
        if step.unclipped < step.low:
            remark = "clipped to $L$"
        elif step.unclipped > step.high:
            remark = "clipped to $H$"
    elif new == step.old[1]:
        formula, remark = a_j, "$η ≤ 0$, and neither end gains"
    else:
        formula, remark = "L" if abs(new - step.low) < abs(new - step.high) else "H", "$η ≤ 0$, so the better end"
    return Equation(f"{a_j}^new", new, formula, remark=remark)


def _new_i(step: Working) -> Equation:
    (a_i, a_j), change, s = alpha_names(step), (step.new[1], step.old[1]), step.y[0] * step.y[1]
    sides: _Sides
    if step.svm in CLASSIFIERS:
        sides = f"{a_i} − y_iy_jΔ{a_j}", "{} − {}×({} − {})", (step.old[0], s, *change)
        total = "Σαy"
    else:
        sides = f"{a_i} {_sign(-s)} Δ{a_j}", "{} " + _sign(-s) + " ({} − {})", (step.old[0], *change)
        total = "Σ(α − α*)" if step.svm in REGRESSORS else "Σα"
    return Equation(f"{a_i}^new", step.new[0], *sides, remark=f"keeps ${total}$ fixed")


def _candidate(step: Working, which: int) -> Equation:
    """b₁ or b₂: the threshold that makes this point's new error 0."""
    formula, template = f"{threshold_name(step)} − E_{'ij'[which]}", "{} − {}"
    values = [without_dust(step.old_b), without_dust(step.error[which])]
    for k, name in enumerate(alpha_names(step)):
        if step.svm in CLASSIFIERS:
            sign, label, factor = "−", f"y_{'ij'[k]}", step.y[k]
        else:
            sign, label, factor = _sign(-step.y[k]), "", 1.0
        formula += f" {sign} {label}Δ{name}K_{('ii', 'ij', 'jj')[which + k]}"
        template += f" {sign} {{}}×{{}}"
        values += [factor * (step.new[k] - step.old[k]), step.k[which + k]]
    return Equation(f"b_{which + 1}", without_dust((step.b1, step.b2)[which]), formula, template, tuple(values))


def _new_b(step: Working) -> Equation:
    a_i, a_j = alpha_names(step)
    if step.is_free(0):
        formula, remark = "b_1", f"${a_i}$ is free"
    elif step.is_free(1):
        formula, remark = "b_2", f"${a_i}$ is at a bound, ${a_j}$ is free"
    else:
        formula, remark = "(b_1 + b_2)/2", "both are at a bound"
    return Equation(f"{threshold_name(step)}^new", without_dust(step.b), formula, remark=remark)
