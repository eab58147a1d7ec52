"""The arithmetic of one SMO step in `formulas`, and why its pair was chosen."""

import math
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Line:
    """symbol = formula = numbers = result. Any of the last three may be missing."""

    symbol: str
    formula: str
    template: str
    """The formula with a {} for each of the `values`."""
    values: tuple[float, ...]
    result: float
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


def reason(working: Working) -> str:
    """Why the rule chose this pair."""
    first, second = (f"Point {point + 1}" for point in working.points)
    if working.svm in REGRESSORS:
        first, second = (f"{name}'s {_alpha(working, k)}" for k, name in enumerate((first, second)))
    if working.why[0] == Why.BY_HAND:
        return f"{first} and {second.lower()} were picked by hand."
    beta = "yα" if working.svm in CLASSIFIERS else "α − α*" if working.svm in REGRESSORS else "α"
    opening = _FIRST[working.why[0]]
    if working.why[0] == Why.SMALLEST_ERROR:
        opening = _SMALLEST_IN_ITS_GROUP.get(working.svm, opening)
    return f"{opening} {_SECOND[working.why[1]]}".format(i=first, j=second, beta=beta)


def derivation(w: Working) -> list[Line]:
    """The step from the two errors to the new threshold."""
    k_ii, k_ij, k_jj = w.k
    quantities = {
        "error": [_error(w, 0), _error(w, 1)],
        "eta": [Line("η", "K_ii + K_jj − 2K_ij", "{} + {} − 2×{}", (k_ii, k_jj, k_ij), w.eta)],
        "unclipped": [_unclipped(w)] if w.eta > 0 else [_gain(w, "L", w.low), _gain(w, "H", w.high)],
        "limits": _limits(w),
        "alpha_j": [_new_j(w)],
        "alpha_i": [_new_i(w)],
        "b": [_candidate(w, 0), _candidate(w, 1), _new_b(w)],
    }
    return [replace(line, quantity=quantity) for quantity, lines in quantities.items() for line in lines]


def _alpha(w: Working, which: int) -> str:
    return "α*" if w.svm in REGRESSORS and w.y[which] < 0 else "α"


def alpha_names(w: Working) -> tuple[str, str]:
    return f"{_alpha(w, 0)}_i", f"{_alpha(w, 1)}_j"


def threshold_name(w: Working) -> str:
    """The ν types keep a threshold for each sign."""
    return "b" if not w.svm.startswith("nu-") else "b_+" if w.y[0] > 0 else "b_−"


def _sign(value: float) -> str:
    return "+" if value > 0 else "−"


def _clean(value: float) -> float:
    """An error or a threshold without its rounding dust: the last step's free points have errors like 10⁻¹⁷."""
    return round(value, 12)


def _error(w: Working, which: int) -> Line:
    k, error, target = "ij"[which], _clean(w.error[which]), w.target[which]
    f, u, b = _clean(error + target), _clean(error + target - w.old_b), _clean(w.old_b)
    forms: dict[str, tuple[str, str, tuple[float, ...]]] = {
        "c-svc": (f"f(x_{k}) − y_{k}", "{} − {}", (f, target)),
        "one-class": (f"f(x_{k})", "", ()),
        "epsilon-svr": (f"f(x_{k}) − (y_{k} {_sign(-w.y[which])} ε)", "{} − {}", (f, target)),
        "nu-svc": (f"w·φ(x_{k}) + {threshold_name(w)}", "{} + {}", (u, b)),
        "nu-svr": (f"w·φ(x_{k}) + {threshold_name(w)} − y_{k}", "{} + {} − {}", (u, b, target)),
    }
    return Line(f"E_{k}", *forms[w.svm], error)


def _limits(w: Working) -> list[Line]:
    (a_i, a_j), (old_i, old_j), (bound_i, bound_j) = alpha_names(w), w.old, w.bound
    c_i, c_j = ("1", "1") if w.svm in ("nu-svc", "one-class") else ("C", "C") if bound_i == bound_j else ("C_i", "C_j")
    alike, hard = w.y[0] == w.y[1], "hard margin" * math.isinf(bound_j)
    case = f"$y_i {'=' if alike else '≠'} y_j$" if w.svm in CLASSIFIERS else ""
    if alike:
        return [
            Line("L", f"max(0, {a_i} + {a_j} − {c_i})", "max(0, {} + {} − {})", (*w.old, bound_i), w.low, case),
            Line("H", f"min({c_j}, {a_i} + {a_j})", "min({}, {} + {})", (bound_j, *w.old), w.high, hard),
        ]
    room = (bound_j, bound_i, old_j, old_i)
    return [
        Line("L", f"max(0, {a_j} − {a_i})", "max(0, {} − {})", (old_j, old_i), w.low, case),
        Line("H", f"min({c_j}, {c_i} + {a_j} − {a_i})", "min({}, {} + {} − {})", room, w.high, hard),
    ]


def _unclipped(w: Working) -> Line:
    a_j, rest = alpha_names(w)[1], (*map(_clean, w.error), w.eta)
    # Only a classifier's signs have a name, y. Elsewhere they are written into the formula.
    if w.svm in CLASSIFIERS:
        formula, template, values = f"{a_j} + y_j(E_i − E_j)/η", "{} + {}×({} − {})/{}", (w.old[1], w.y[1], *rest)
    else:
        sign = _sign(w.y[1])
        formula, template, values = f"{a_j} {sign} (E_i − E_j)/η", "{} " + sign + " ({} − {})/{}", (w.old[1], *rest)
    return Line(f"{a_j}^unc", formula, template, values, w.unclipped)


def _gain(w: Working, name: str, end: float) -> Line:
    """How much the dual objective W rises if αⱼ goes to this end."""
    if math.isinf(end):
        return Line(f"ΔW_{name}", "", "", (), math.nan, f"${name} = ∞$ is out of reach")
    move, errors = f"({name} − {alpha_names(w)[1]})", tuple(map(_clean, w.error))
    sign = "y_j" if w.svm in CLASSIFIERS else "−" * (w.y[1] < 0)
    formula, values = f"{sign}(E_i − E_j){move} − η{move}^2/2", (w.y[1], *errors, end, w.old[1], w.eta, end, w.old[1])
    template = "{}×({} − {})×({} − {}) − {}×({} − {})^2/2"
    return Line(f"ΔW_{name}", formula, template, values, float(w.gain(w.partner(end), end)))


def _new_j(w: Working) -> Line:
    a_j = alpha_names(w)[1]
    if w.eta > 0:
        remark = (
            "clipped to $L$" if w.unclipped < w.low else "clipped to $H$" if w.unclipped > w.high else "no clipping"
        )
        return Line(f"{a_j}^new", f"clip({a_j}^unc, L, H)", "", (), w.new[1], remark)
    if w.new[1] == w.old[1]:
        return Line(f"{a_j}^new", a_j, "", (), w.new[1], "$η ≤ 0$, and neither end gains")
    end = "L" if abs(w.new[1] - w.low) < abs(w.new[1] - w.high) else "H"
    return Line(f"{a_j}^new", end, "", (), w.new[1], "$η ≤ 0$, so the better end")


def _new_i(w: Working) -> Line:
    (a_i, a_j), change = alpha_names(w), (w.new[1], w.old[1])
    values: tuple[float, ...]
    if w.svm in CLASSIFIERS:
        formula, template, values = f"{a_i} − y_iy_jΔ{a_j}", "{} − {}×({} − {})", (w.old[0], w.y[0] * w.y[1], *change)
    else:
        sign = _sign(-w.y[0] * w.y[1])
        formula, template, values = f"{a_i} {sign} Δ{a_j}", "{} " + sign + " ({} − {})", (w.old[0], *change)
    total = "Σαy" if w.svm in CLASSIFIERS else "Σ(α − α*)" if w.svm in REGRESSORS else "Σα"
    return Line(f"{a_i}^new", formula, template, values, w.new[0], f"keeps ${total}$ fixed")


def _candidate(w: Working, which: int) -> Line:
    """b₁ or b₂: the threshold that makes this point's new error 0."""
    formula, template = f"{threshold_name(w)} − E_{'ij'[which]}", "{} − {}"
    values = [_clean(w.old_b), _clean(w.error[which])]
    for k, name in enumerate(alpha_names(w)):
        sign, label, factor = ("−", f"y_{'ij'[k]}", w.y[k]) if w.svm in CLASSIFIERS else (_sign(-w.y[k]), "", 1.0)
        formula += f" {sign} {label}Δ{name}K_{('ii', 'ij', 'jj')[which + k]}"
        template += f" {sign} {{}}×{{}}"
        values += [factor * (w.new[k] - w.old[k]), w.k[which + k]]
    return Line(f"b_{which + 1}", formula, template, tuple(values), _clean((w.b1, w.b2)[which]))


def _new_b(w: Working) -> Line:
    (a_i, a_j), symbol = alpha_names(w), f"{threshold_name(w)}^new"
    if w.is_free(0):
        return Line(symbol, "b_1", "", (), _clean(w.b), f"${a_i}$ is free")
    if w.is_free(1):
        return Line(symbol, "b_2", "", (), _clean(w.b), f"${a_i}$ is at a bound, ${a_j}$ is free")
    return Line(symbol, "(b_1 + b_2)/2", "", (), _clean(w.b), "both are at a bound")
