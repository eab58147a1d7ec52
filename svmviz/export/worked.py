"""Some steps of a recorded run as a worked solution, between its problem and its answer."""

import math
from collections.abc import Iterator

import numpy as np

from svmviz.core.answer.answer import Answer
from svmviz.core.data.dataset import label_text
from svmviz.core.errors import Checkpoint, InputError, carry_on, in_turn
from svmviz.core.models.model import solved
from svmviz.core.models.run import Run
from svmviz.core.notation import numeral
from svmviz.core.smo.working import Working
from svmviz.core.svm.settings import RULES
from svmviz.export.markup import Latex, Markdown
from svmviz.scene.answer.equation import WEIGHTS, kernel_statement, variable
from svmviz.scene.answer.programme import programme
from svmviz.scene.answer.words import conclusion
from svmviz.scene.blocks import Heading, Paragraph
from svmviz.scene.derivation import Equation, without_dust
from svmviz.scene.formulas import tex
from svmviz.scene.story import story

MAX_WORKED_STEPS = 200
_DIGITS = 6
_LISTED_POINTS, _LISTED_FEATURES, _LISTED_TERMS = 40, 5, 8
_LISTED_SUPPORT = 500

_PROGRAMMES = {
    "c-svc": "$W = Σ_k α_k − ½‖w‖^2$ subject to $0 ≤ α_k ≤ C$ and $Σ_k α_ky_k = 0$",
    "nu-svc": "$W = −½‖w‖^2$ subject to $0 ≤ α_k ≤ 1$ and $Σ_k α_k = νn/2$ in each class",
    "one-class": "$W = −½‖w‖^2$ subject to $0 ≤ α_k ≤ 1$ and $Σ_k α_k = νn$",
    "epsilon-svr": "$W = Σ_k y_k(α_k − α*_k) − εΣ_k (α_k + α*_k) − ½‖w‖^2$ subject to $0 ≤ α_k, α*_k ≤ C$ and "
    "$Σ_k (α_k − α*_k) = 0$",
    "nu-svr": "$W = Σ_k y_k(α_k − α*_k) − ½‖w‖^2$ subject to $0 ≤ α_k, α*_k ≤ C$ and $Σ_k α_k = Σ_k α*_k = Cνn/2$",
}


def worked_solution(
    run: Run,
    first: int,
    last: int,
    latex: bool,
    names: tuple[str, ...] = (),
    target_name: str = "y",
    checkpoint: Checkpoint = carry_on,
) -> str:
    """The problem, steps `first` to `last` counted from 1, and the answer, as a LaTeX or Markdown document."""
    if not len(run):
        raise InputError("This run has no steps to write out. Take a step first.")
    if not 1 <= first <= last <= len(run):
        raise InputError(f"There are no steps {first:,} to {last:,}. Choose a range within 1 to {len(run):,}.")
    if last - first >= MAX_WORKED_STEPS:
        raise InputError(
            f"A worked solution holds at most {MAX_WORKED_STEPS} steps, not {last - first + 1:,}. "
            "Choose fewer, or export the whole run as CSV."
        )
    markup, indices = Latex() if latex else Markdown(), range(first - 1, last)
    model = solved(run.training, checkpoint) if run.status == "running" else run.model
    answer = Answer.of(model, names, target_name)
    blocks = [*_problem(run, markup), *_points(run, indices, answer.names, markup), *markup.blocks(programme(answer))]
    for index in in_turn(indices, checkpoint):
        blocks += _step(run, index, markup)
    blocks += markup.blocks([Heading("The answer"), *_left_out(run, last), *conclusion(answer, _LISTED_SUPPORT)])
    return markup.document(f"SMO, step {first}" if first == last else f"SMO, steps {first} to {last}", blocks)


def _left_out(run: Run, last: int) -> Iterator[Paragraph]:
    if last < len(run) or run.status == "running":
        yield Paragraph(f"Training goes on after step {last:,}. This is where it ends.")


def _number(value: float) -> str:
    return numeral(value, _DIGITS)


def _problem(run: Run, markup: Markdown) -> Iterator[str]:
    training, dual, settings = run.training, run.dual, run.training.settings
    yield markup.heading("The problem")
    facts = f"{settings.caption()}, on {len(np.unique(dual.rows)):,} points. Pair rule: {RULES[settings.rule]}."
    if settings.task == "classification":
        negative, positive = map(label_text, training.classes)
        facts += f" Class {positive} has y = +1, and class {negative} has y = −1."
    yield markup.text(facts)

    sentences = [
        f"The kernel is {kernel_statement(settings)}.",
        f"It equals $φ(x)·φ(z)$, and $w = Σ_k {WEIGHTS[settings.task]} φ(x_k)$.",
        f"SMO maximises {_PROGRAMMES[settings.svm]}.",
    ]
    if np.any(dual.bound != dual.bound[0]) or (settings.uses("C") and dual.bound[0] != settings.C):
        above, below = (_number(dual.bound[side[0]]) for side in dual.sides)
        sentences.append(f"The class weights make the bound ${above}$ where $y = +1$ and ${below}$ where $y = −1$.")
    if len(dual.totals) == 2:
        sentences.append("Each sign keeps a threshold of its own, $b_+$ or $b_−$.")
    else:
        sentences.append("The decision function is $f(x) = w·φ(x) + b$.")
    yield markup.prose(" ".join([*sentences, "$Δ$ is a new value less the old one."]))


def _points(run: Run, indices: range, names: tuple[str, ...], markup: Markdown) -> Iterator[str]:
    """A table of the points, or in a large set of those that the steps move, as they stand before the first."""
    training, dual, task = run.training, run.dual, run.training.settings.task
    points, variables = np.unique(dual.rows, return_index=True)
    sentences = [f"These are the points before step {indices[0] + 1}."]
    if len(points) > _LISTED_POINTS:
        moved = np.isin(points, [run.working(index).points for index in indices])
        points, variables = points[moved], variables[moved]
        sentences.append("Only those that these steps move are listed.")
    if training.settings.scale or training.units.origin.any():
        sentences.append("They are in the solver's shifted or standardised units.")
    yield markup.text(" ".join(sentences))

    features = list(dual.points[variables].T) if dual.points.shape[1] <= _LISTED_FEATURES else []
    columns = [(f"${variable(name)}$", values) for name, values in zip(names, features, strict=False)]
    weights = training.per_point(dual, run.beta(indices[0]))[points]
    if task == "regression":
        columns += [("$y$", training.per_point(dual, dual.target)[points] / 2), ("$α − α*$", weights)]
    elif task == "classification":
        columns += [("$y$", dual.sign[variables]), ("$α$", np.abs(weights))]
    else:
        columns.append(("$α$", np.abs(weights)))
    headings, numbers = zip(*columns, strict=True)
    rows = [
        [str(point + 1), *(markup.prose(f"${_number(value)}$") for value in values)]
        for point, *values in zip(points, *numbers, strict=True)
    ]
    yield markup.table([markup.prose(name) for name in ("Point", *headings)], rows)


def _step(run: Run, index: int, markup: Markdown) -> Iterator[str]:
    working = run.working(index)
    yield markup.heading(f"Step {index + 1}")
    yield markup.prose("The pair is $i = {}$ and $j = {}$.".format(*(point + 1 for point in working.points)))
    ended = index == len(run) - 1 and run.status != "running"
    for number, chapter in enumerate(story(working, run.model if ended else None), 1):
        yield f"{markup.strong(markup.prose(f'{number}. {chapter.heading}.'))} {markup.prose(chapter.sentence)}"
        lines = [*(_kernel_sums(run, index, working) if number == 1 else ()), *chapter.lines]
        yield markup.equations([row for line in lines for row in _rows(line)])
        if chapter.note:
            yield markup.prose(chapter.note)
    yield markup.prose(f"The objective is now $W = {_number(run[index].objective)}$.")


def _kernel_sums(run: Run, index: int, working: Working) -> Iterator[Equation]:
    """Where the two errors come from, while there are few enough support vectors to add up by hand."""
    dual, beta = run.dual, run.beta(index)
    support = np.flatnonzero(beta)
    if not 0 < len(support) <= _LISTED_TERMS:
        return
    products = ["{}×{}"] * len(support)
    template = "\n+ ".join(" + ".join(products[k : k + 3]) for k in range(0, len(products), 3))  # Three to a line.
    for name, point, error, target in zip("ij", working.points, working.error, working.target, strict=True):
        values = dual.kernel.matrix(dual.points[dual.rows == point][:1], dual.points[support])[0]
        terms = tuple(np.column_stack([beta[support], values]).ravel())
        formula = f"Σ_k {WEIGHTS[run.training.settings.task]} K(x_k, x_{name})"
        yield Equation(f"w·φ(x_{name})", without_dust(error + target - working.old_b), formula, template, terms)


def _rows(line: Equation) -> list[str]:
    """Rows of aligned equations. Long numbers go below their formula."""
    numbers = line.numbers(_DIGITS)
    result = "" if math.isnan(line.result) else _number(line.result)
    opening, rest = f"{tex(line.symbol)} &{_equals(line.formula)}", _equals(numbers, result)
    remark = _aside(line.remark) if line.remark else ""
    if len(line.formula + numbers + line.remark) < 60:
        return [f"{opening} {rest}{remark}"]
    return [opening + remark, *("&" + r"\quad " * (k > 0) + row for k, row in enumerate(rest.split("\n")))]


def _equals(*sides: str) -> str:
    return " ".join(f"= {tex(side)}" for side in sides if side)


def _aside(words: str) -> str:
    """Words with formulas between $ signs, to stand after an equation."""
    parts = [tex(part) if k % 2 else rf"\text{{{part}}}" for k, part in enumerate(words.split("$")) if part]
    return rf" \qquad ({''.join(parts)})"
