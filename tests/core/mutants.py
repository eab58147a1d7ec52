"""Random slips in the plain SMO's source, and how `check` judges their traces.

The truth comes from running the right step beside the mutated one, from the same α and b. At the first step whose
results differ, the faulty quantity is the first that differs in the working.
"""

import ast
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from svmviz.core.errors import InputError
from svmviz.core.grading.check import Checker
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.training import prepare
from svmviz.io.submission import parse_submission
from tests.core.student_smo import KERNELS, STYLES, clouds, compiled, printed, smo

_OPERATORS = {
    ast.Add: [ast.Sub, ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add, ast.Sub],
    ast.Div: [ast.Mult],
}
_COMPARISONS = {ast.Lt: [ast.LtE, ast.Gt], ast.NotEq: [ast.Eq, ast.Lt]}
_ALIKE = ["i j", "old_i old_j new_j", "new_i new_j old_i", "E_i E_j", "d_i d_j", "L H C", "min max", "b1 b2", "b new_b"]


def _slip(node, random):
    """Another node that a slip of the hand could put in this one's place, if there is one."""
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        operator = random.choice(_OPERATORS[type(node.op)])()
        return random.choice([ast.BinOp(node.left, operator, node.right)] * 2 + [node.left, node.right])
    if isinstance(node, ast.Compare):
        operators, k = list(node.ops), random.randrange(len(node.ops))
        operators[k] = random.choice(_COMPARISONS[type(operators[k])])()
        return ast.Compare(node.left, operators, node.comparators)
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        others = [name for group in map(str.split, _ALIKE) if node.id in group for name in group if name != node.id]
        return ast.Name(random.choice(others), ast.Load()) if others else None
    if isinstance(node, ast.Constant):
        return ast.Constant(node.value + random.choice([-1, 1]))
    return ast.Pass() if isinstance(node, ast.Assign | ast.AugAssign) else None


def mutated(source, random):
    """The source with one slip, in a line of a quantity that is drawn first, and that line's new text."""
    lines = source.split("\n")
    quantity = random.choice(["error", "eta", "limits", "alpha_j", "alpha_i", "b"])
    numbers = [k + 1 for k, line in enumerate(lines) if line.endswith(f"# {quantity}")]
    tree, new = ast.parse(source), None
    nodes = [node for node in ast.walk(tree) if getattr(node, "lineno", 0) in numbers]
    while new is None:
        new = _slip(old := random.choice(nodes), random)

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            return new if node is old else self.generic_visit(node)

    return ast.unparse(Swap().visit(tree)), f"{lines[old.lineno - 1].strip()}: {ast.unparse(old)} → {ast.unparse(new)}"


def _differs(a, b):
    return not abs(a - b) <= 1e-7 * (1 + abs(b))


def _first_difference(theirs, right, C):
    """None if the step's results are right. An error that Eᵢ and Eⱼ share acts on b alone, so either counts."""
    wrong_alpha = any(_differs(theirs[name], right[name]) for name in ("new_i", "new_j"))
    if not wrong_alpha:
        near = [right[b] for alpha, b in (("new_i", "b1"), ("new_j", "b2")) if 0 < theirs[alpha] < C]
        is_free = any(1e-9 < right[alpha] < C - 1e-9 for alpha in ("new_i", "new_j"))
        between = min(right["b1"], right["b2"]) - 1e-7 <= theirs["new_b"] <= max(right["b1"], right["b2"]) + 1e-7
        if (between and not is_free) or not all(_differs(theirs["new_b"], b) for b in near):
            return None
    if _differs(theirs["E_i"] - theirs["E_j"], right["E_i"] - right["E_j"]):
        return "error"
    if not wrong_alpha:
        return "error or b" if _differs(theirs["E_i"], right["E_i"]) else "b"
    order = {"eta": "eta", "wanted": "alpha_j", "new_j": "limits", "new_i": "alpha_i"}
    return next(quantity for name, quantity in order.items() if _differs(theirs[name], right[name]))


@dataclass(frozen=True)
class Trial:
    seed: int
    style: str
    slip: str
    truth: str | None
    """None if every step is right."""
    outcome: str
    """right, silent (no quantity named), missed (passed) or wrong."""
    report: object


def trial(seed, *, mutate=True):
    """None if the mutant crashes, or takes no step."""
    random = Random(seed)
    name, kernel = list(STYLES)[seed % len(STYLES)], random.choice(["linear", "rbf", "poly"])
    style, (X, y), C = STYLES[name], clouds(seed, random.choice([20, 30, 50])), random.choice([0.3, 1.0, 10.0])
    X += random.choice([0, 0, 2]) * (kernel != "poly")
    source, slip = mutated(style.source, random) if mutate else (style.source, "")
    K, truths = KERNELS[kernel](X), []
    # The right step must give its working even where it would skip the pair.
    right = compiled(style.source.replace("L == H or eta <= 0", "False"))

    def after(state, working):
        (alpha, b, i, j) = state
        if not any(truths):
            errors = K @ (alpha * y) + style.sign * b - y
            truths.append(_first_difference(working, right(K, y, C, alpha, b, errors, i, j, -1, False), C))

    def before(alpha, *rest):
        return None if any(truths) else (alpha.copy(), *rest)

    try:
        with np.errstate(all="ignore"):
            rows, _ = smo(
                K, y, C, seed, replace(style, source=source), before=before, after=lambda s, w: s and after(s, w)
            )
    except (NameError, TypeError, ValueError, ZeroDivisionError):
        return None
    if not len(rows):
        return None
    truth = truths[-1]
    if truth in ("b", "error or b") and not style.prints_b:
        return None  # Nothing of it is printed.
    try:
        training = prepare(X, y, Settings().but(kernel=kernel, gamma=0.5, C=C))
        report = Checker(training).check(parse_submission(printed(rows, style)))
    except InputError as error:
        return Trial(seed, name, slip, truth, "wrong", error)
    if truth is None or report.ok:
        outcome = "wrong" if not report.ok else "missed" if truth else "right"
    else:
        outcome = "silent" if report.faulty is None else "right" if report.faulty in truth.split() else "wrong"
    return Trial(seed, name, slip, truth, outcome, report)


def trials(seeds, **options):
    return [each for seed in seeds if (each := trial(seed, **options))]
