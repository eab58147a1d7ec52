"""An exercise in words: the questions, and a key that answers them in the same order."""

from svmviz.core.answer.answer import Answer
from svmviz.core.answer.trial import Trial
from svmviz.core.notation import fraction
from svmviz.core.study.exercise import Exercise
from svmviz.scene.answer.equation import equation, root, signed_sum, vector
from svmviz.scene.answer.programme import programme
from svmviz.scene.answer.trial import trial_blocks
from svmviz.scene.answer.words import KktTable, class_name, working
from svmviz.scene.blocks import Block, Display, Heading, Paragraph, Tabular
from svmviz.scene.formulas import verbatim

_PARTS = [Heading(title) for title in ("1. The problem", "2. The multipliers", "3. The boundary", "4. A new point")]


def questions(exercise: Exercise, name: str) -> list[Block]:
    """`name` is that of the student's files, without a suffix."""
    tasks = [
        "Write out the primal problem, the kernel matrix and the dual problem, with these numbers in them.",
        "Plot the points, and find the support vectors. Work out $α$ for every point, and show that the KKT conditions "
        "hold. There is only one solution, and it is in simple fractions.",
        "Give $w$, $b$, the equation of the boundary, the width of the margin and the value of the dual objective.",
        f"Work out $f(x)$ at $x = {vector(exercise.new_point)}$. Which class is it?",
    ]
    return [
        Paragraph(
            "Train a support vector machine (C-SVC) on these points, with the linear kernel $K(x, z) = x·z$ and a hard "
            "margin, $C = ∞$. Use the coordinates as they are, without standardising. The decision function is "
            "$f(x) = w·x + b$, with $w = Σ_k α_ky_kx_k$."
        ),
        _points(exercise),
        Paragraph(f"The file {verbatim(f'{name}.csv')} holds the same points."),
        *(block for part, task in zip(_PARTS, tasks, strict=True) for block in (part, Paragraph(task))),
        Heading("Handing in"),
        Paragraph(
            f"With your working, hand in a text file named {verbatim(f'{name}.txt')}, like this one. Put your own "
            "numbers for the dots: each point's $α$ in the table's order, and then $b$. Write fractions such as 3/7, "
            "or at least four decimals."
        ),
    ]


def key(exercise: Exercise, trial: Trial) -> list[Block]:
    answer = trial.answer
    blocks = [
        programme(answer),
        [*_by_hand(answer), *KktTable.of(answer).blocks(len(answer.rows))],
        [*working(answer), Paragraph(f"The boundary is ${equation(answer)}$.", strong=True)],
        [Paragraph(f"The point is $x = {vector(exercise.new_point)}$."), *trial_blocks(trial)],
    ]
    return [
        _points(exercise),
        Heading("In short"),
        _in_short(trial),
        *(block for part, own in zip(_PARTS, blocks, strict=True) for block in (part, *own)),
    ]


def _points(exercise: Exercise) -> Tabular:
    rows = [
        [str(k), *(f"${text}$" for text in map(fraction, point)), "$+1$" if y > 0 else "$−1$"]
        for k, (point, y) in enumerate(zip(exercise.points, exercise.y, strict=True), 1)
    ]
    return Tabular(["Point", "$x_1$", "$x_2$", "$y$"], rows)


def _in_short(trial: Trial) -> Display:
    answer, predicted = trial.answer, class_name(trial.answer.model, trial.prediction)
    return Display(
        [
            f"{_alphas(answer)}, and every other $α$ is 0",
            _hyperplane(answer),
            f"the margin is ${root(4 / answer.norm)}$ wide, and the dual objective is ${fraction(answer.objective)}$",
            f"the new point has $f(x) = {fraction(trial.f)}$, so it is class {predicted}",
        ]
    )


def _alphas(answer: Answer) -> str:
    return ", ".join(f"$α_{k + 1} = {fraction(answer.alpha[k])}$" for k in answer.support)


def _hyperplane(answer: Answer) -> str:
    assert answer.hyperplane is not None
    w, b = answer.hyperplane
    return f"$w = ({', '.join(map(fraction, w))})$ and $b = {fraction(b)}$"


def _by_hand(answer: Answer) -> list[Block]:
    """The two small systems of equations that lead a student from the plot to α."""
    assert answer.hyperplane is not None
    (w, _), support = answer.hyperplane, answer.support
    points, y, alphas = answer.points[support], answer.y[support], [f"α_{k + 1}" for k in support]
    margins = [
        f"${signed_sum(zip([*point, 1], ['w_1', 'w_2', 'b'], strict=True))} = {fraction(side)}$"
        for point, side in zip(points, y, strict=True)
    ]
    sums = [
        f"${signed_sum(zip(factors, alphas, strict=True))} = {total}$"
        for factors, total in zip([*(y * points.T), y], map(fraction, [*w, 0]), strict=True)
    ]
    first, second, third = support + 1
    return [
        Paragraph(f"A plot suggests that points {first}, {second} and {third} lie on the margins, where $f(x) = y$:"),
        Display(margins),
        Paragraph(f"So {_hyperplane(answer)}. Now $Σ_k α_ky_kx_k = w$ and $Σ_k α_ky_k = 0$ read:"),
        Display(sums),
        Paragraph(
            f"So {_alphas(answer)}. These are positive, and every other point has $y f(x) > 1$ and $α = 0$. "
            "The KKT conditions hold, which proves the guess right."
        ),
    ]
