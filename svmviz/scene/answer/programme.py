"""The primal, the kernel matrix and the dual of a few points, with their numbers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from svmviz.core.answer.answer import Answer
from svmviz.core.answer.exact import rational
from svmviz.core.arrays import Number, Numbers
from svmviz.core.notation import quantities
from svmviz.scene.answer.equation import LISTED_FEATURES, Term, kernel_statement, signed_sum
from svmviz.scene.answer.words import FEW_POINTS
from svmviz.scene.blocks import Block, Display, Paragraph, Tabular

_DIGITS = 6
_WIDEST = 60  # Characters.


def programme(answer: Answer) -> list[Block]:
    """Nothing, if there are too many points to read."""
    if len(answer.rows) > FEW_POINTS:
        return []
    settings, numbers = answer.model.settings, [str(row + 1) for row in answer.rows]
    matrix = _matrix(answer)
    return [
        Paragraph("The primal problem, on the standardised points:" if settings.scale else "The primal problem:"),
        Display(list(_primal(answer, numbers))),
        Paragraph(f"The kernel matrix, for {kernel_statement(settings)}:"),
        *_tables(matrix, numbers),
        Paragraph("The dual problem:"),
        Display(list(_dual(answer, numbers, _quadratic(answer, numbers, matrix)))),
    ]


def _matrix(answer: Answer) -> Numbers:
    """It is often simple where the optimum is not, or is not reached yet. Values within ±1 get three decimals."""
    if answer.exact:
        return answer.matrix
    matrix = np.where(abs(answer.matrix) > 1e-14 * abs(answer.matrix).max(), answer.matrix, 0)
    if (simple := rational(matrix)) is not None:
        return simple
    return matrix.round(3) if answer.model.settings.kernel_type.bounded else matrix


def _tables(matrix: Numbers, numbers: list[str]) -> Iterator[Tabular]:
    """As many columns at a time as fit a narrow page."""
    cells = np.reshape([f"${text}$" for text in quantities(matrix.ravel())], matrix.shape)
    width = sum(max(map(len, column)) for column in cells.T)
    for part in np.array_split(np.arange(len(numbers)), -(-width // _WIDEST)):
        rows = [[k, *row] for k, row in zip(numbers, cells[:, part].tolist(), strict=True)]
        yield Tabular(["$K$", *(numbers[j] for j in part)], rows)


def _setting(value: float) -> Number:
    """As a fraction where it is a simple one."""
    exact = rational(value)
    return value if exact is None else exact.item()


def _sum(terms: Sequence[Term]) -> str:
    return signed_sum(terms, _DIGITS)


def _text(value: Number) -> str:
    return quantities([value], _DIGITS)[0]


def _primal(answer: Answer, numbers: list[str]) -> Iterator[str]:
    settings, features = answer.model.settings, answer.points.shape[1]
    explicit = settings.kernel_type.linear and features <= LISTED_FEATURES
    hard, share = answer.bounds[0] == math.inf, _setting(settings.nu * len(numbers))
    slacks = [f"ξ_{k} + ξ*_{k}" if settings.task == "regression" else f"ξ_{k}" for k in numbers]
    costs: list[Term] = list(zip(answer.bounds, slacks, strict=True))
    if len(set(answer.bounds)) == 1:
        costs = [] if hard else [(answer.bounds[0], f"({' + '.join(slacks)})")]
    band = {"nu-svc": [(-share, "ρ")], "one-class": [(share, "b")], "nu-svr": [(_setting(settings.C) * share, "ε")]}
    norm = f"½({' + '.join(f'w_{j + 1}^2' for j in range(features))})" if explicit else "½‖w‖^2"
    yield f"minimise ${_sum([(1, norm), *band.get(settings.svm, []), *costs])}$ subject to"

    for k, point, y in zip(numbers, answer.points, answer.y, strict=True):
        image = f"w·x_{k}" if settings.kernel_type.linear else f"w·φ(x_{k})"
        f = _sum([*([(x, f"w_{j + 1}") for j, x in enumerate(point)] if explicit else [(1, image)]), (1, "b")])
        if settings.task == "regression":
            epsilon = "ε" if settings.svm == "nu-svr" else _text(_setting(settings.epsilon))
            yield f"${_text(y)} − {epsilon} − ξ_{k} ≤ {f} ≤ {_text(y)} + {epsilon} + ξ*_{k}$"
        else:
            least = {"c-svc": [(1, "")], "nu-svc": [(1, "ρ")], "one-class": []}[settings.svm]
            yield f"${f if y > 0 else f'−({f})'} ≥ {_sum([*least, (0 if hard else -1, f'ξ_{k}')])}$"
    if not hard:
        yield "every $ξ ≥ 0$ and $ξ* ≥ 0$" if settings.task == "regression" else "every $ξ ≥ 0$"


def _quadratic(answer: Answer, numbers: list[str], matrix: Numbers) -> str:
    """‖w‖², with the squares first."""
    letter, signs = ("β", np.ones(len(numbers))) if answer.model.settings.task == "regression" else ("α", answer.y)
    squares = [(matrix[i, i], f"{letter}_{k}^2") for i, k in enumerate(numbers)]
    products = [
        (2 * int(signs[i] * signs[j]) * matrix[i, j], f"{letter}_{numbers[i]}{letter}_{numbers[j]}")
        for i, j in zip(*np.triu_indices(len(numbers), 1), strict=True)
    ]
    return signed_sum([*squares, *products])


def _dual(answer: Answer, numbers: list[str], quadratic: str) -> Iterator[str]:
    settings, totals = answer.model.settings, answer.model.solution.dual.totals
    alphas, total = [f"α_{k}" for k in numbers], _text(_setting(totals[0]))
    linear: list[Term] = [(1, alpha) for alpha in alphas] if settings.svm == "c-svc" else []
    if settings.task == "regression":
        linear = [(y, f"β_{k}") for y, k in zip(answer.y, numbers, strict=True)]
    if settings.svm == "epsilon-svr":
        linear.append((-_setting(settings.epsilon), " Σ_k (α_k + α*_k)"))
    yield f"maximise $W = {_sum([*linear, (-1, f'½({quadratic})')])}$ subject to"

    if settings.task == "regression":
        yield f"${' + '.join(f'β_{k}' for k in numbers)} = 0$, where $β_k = α_k − α*_k$"
        if settings.svm == "nu-svr":
            yield f"$Σ_k α_k = Σ_k α*_k = {total}$"
        yield f"$0 ≤ α_k, α*_k ≤ {_text(answer.bounds[0])}$"
        return
    if settings.svm == "nu-svc":
        for sign in 1, -1:
            yield f"${' + '.join(alpha for alpha, y in zip(alphas, answer.y, strict=True) if y == sign)} = {total}$"
    else:
        yield f"${_sum(list(zip(answer.y, alphas, strict=True)))} = {total}$"
    for bound in dict.fromkeys(answer.bounds):
        bounded = ", ".join(alpha for alpha, own in zip(alphas, answer.bounds, strict=True) if own == bound)
        yield f"${bounded} ≥ 0$" if bound == math.inf else f"$0 ≤ {bounded} ≤ {_text(bound)}$"
