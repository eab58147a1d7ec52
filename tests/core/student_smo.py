"""A plain SMO as a student would write it, sharing no code with svmviz. Mistakes are planted in its source."""

from dataclasses import dataclass
from functools import cache

import numpy as np

KERNELS = {
    "linear": lambda X: X @ X.T,
    "poly": lambda X: (0.5 * X @ X.T + 1) ** 3,
    "rbf": lambda X: np.exp(-0.5 * ((X[:, None] - X) ** 2).sum(axis=2)),
    "sigmoid": lambda X: np.tanh(0.5 * X @ X.T),
}

# Each line ends with the quantity that it computes.
_ALPHAS = """
    eta = K[i, i] + K[j, j] - 2 * K[i, j]  # eta
    if y[i] != y[j]:  # limits
        L = max(0, old_j - old_i)  # limits
        H = min(C, C + old_j - old_i)  # limits
    else:
        L = max(0, old_i + old_j - C)  # limits
        H = min(C, old_i + old_j)  # limits
    if L == H or eta <= 0:
        return None
    wanted = old_j + y[j] * (E_i - E_j) / eta  # alpha_j
    new_j = wanted
    new_j = min(new_j, H)  # limits
    new_j = max(new_j, L)  # limits
    if abs(new_j - old_j) < least:
        if leaks:
            alpha[j] = new_j
        return None
    new_i = old_i
    new_i = old_i + y[i] * y[j] * (old_j - new_j)  # alpha_i
    d_i, d_j = y[i] * (new_i - old_i), y[j] * (new_j - old_j)
"""
_CHOICE = """
    new_b = b
    if 0 < new_i < C:  # b
        new_b = b1  # b
    elif 0 < new_j < C:  # b
        new_b = b2  # b
    else:
        new_b = (b1 + b2) / 2  # b
    alpha[i], alpha[j] = new_i, new_j
"""
_OPENING = """
def step(K, y, C, alpha, b, cache, i, j, least, leaks):
    old_i, old_j = alpha[i], alpha[j]"""
_B = """\
    b1 = b - E_i - d_i * K[i, i] - d_j * K[i, j]  # b
    b2 = b - E_j - d_i * K[i, j] - d_j * K[j, j]  # b"""
_FRESH = """
    E_i = (alpha * y) @ K[i] + b - y[i]  # error
    E_j = (alpha * y) @ K[j] + b - y[j]  # error"""
_CACHED = """
    E_i = cache[i]  # error
    E_j = cache[j]  # error"""
_RENEWAL = """\
    cache += d_i * K[i] + d_j * K[j]  # error
    cache += new_b - b  # error
    if 0 < new_i < C:
        cache[i] = 0
    if 0 < new_j < C:
        cache[j] = 0
"""
_END = "    return locals()\n"


def _with_minus_b(source):
    """Platt's f(x) = Σ αyK − b."""
    for old, new in [("] + b - y", "] - b - y"), ("new_b - b", "b - new_b"), (_B, _B.replace(" - ", " + "))]:
        source = source.replace(old, new)
    return source


SIMPLIFIED = _OPENING + _FRESH + _ALPHAS + _B + _CHOICE + _END
_SNAP = "    new_i = 0.0 if abs(new_i) < 1e-12 else C if abs(new_i - C) < 1e-12 else new_i\n"
PLATT = _OPENING + _CACHED + _ALPHAS + _SNAP + _B + _CHOICE + _RENEWAL + _END


@dataclass(frozen=True)
class Style:
    source: str = SIMPLIFIED
    platt: bool = False
    """Whether the partner is chosen by Platt's heuristics, rather than at random."""
    sign: int = 1
    least: float = 1e-8
    leaks: bool = False
    digits: str = ".17g"
    first: int = 0
    prints_b: bool = True


STYLES = {
    "simplified": Style(),
    "leaving αⱼ moved": Style(least=1e-4, leaks=True, first=1),
    "Platt, with a cache": Style(PLATT, platt=True),
    "Platt, with −b": Style(_with_minus_b(PLATT), platt=True, sign=-1, first=1),
    "four decimals": Style(digits=".4f", first=1),
    "without b": Style(prints_b=False),
}


def clouds(seed, count=30):
    random = np.random.default_rng(seed)
    y = random.permutation(np.where(np.arange(count) < 0.4 * count, 1.0, -1.0))
    return random.normal(size=(count, 2)) + 0.6 * y[:, None], y


@cache
def compiled(source):
    names = {}
    exec(source, names)
    return names["step"]


def both_halves(excess, alpha, C):
    return (excess < -1e-3 and alpha < C) or (excess > 1e-3 and alpha > 0)


def smo(K, y, C, seed, style=Style(), most=200, sweeps=60, start=None, violates=both_halves, before=None, after=None):
    """Rows of (step, i, j, αᵢ, αⱼ, b) with points from 0, and then all α. `before` and `after` watch each step."""
    random, step, rows, quiet = np.random.default_rng(seed), compiled(style.source), [], 0
    alpha, b = np.zeros(len(y)) if start is None else start.copy(), 0.0
    errors = K @ (alpha * y) - y
    for _ in range(sweeps):
        count = len(rows)
        for i in range(len(y)):
            error = errors[i] if style.platt else K[i] @ (alpha * y) + style.sign * b - y[i]
            if len(rows) == most or not violates(y[i] * error, alpha[i], C):
                continue
            partners = [np.abs(errors - error).argmax(), *random.permutation(len(y))] if style.platt else []
            for j in partners or [(i + random.integers(1, len(y))) % len(y)]:
                state = before and before(alpha, b, i, j)
                if j != i and (working := step(K, y, C, alpha, b, errors, i, j, style.least, style.leaks)):
                    b = working["new_b"]
                    rows.append((len(rows) + 1, i, j, alpha[i], alpha[j], b))
                    if after:
                        after(state, working)
                    break
        quiet = quiet + 1 if len(rows) == count else 0
        if len(rows) == most or quiet == (1 if style.platt else 10):
            break
    return np.array(rows, float).reshape(-1, 6), alpha


def printed(rows, style=Style()):
    """The program's output."""
    lines = ["step,i,j,alpha_i,alpha_j" + ",b" * style.prints_b]
    for step, i, j, *values in rows.tolist():
        numbers = (format(value, style.digits) for value in values[: 2 + style.prints_b])
        lines.append(",".join([f"{step:.0f},{i + style.first:.0f},{j + style.first:.0f}", *numbers]))
    return "\n".join(lines)
