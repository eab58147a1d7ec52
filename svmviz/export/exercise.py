"""A student's three files: the points and the questions to hand out, and the key to keep."""

from svmviz.core.notation import fraction
from svmviz.core.study.exercise import Exercise
from svmviz.export.markup import Latex, Markdown
from svmviz.io.formats import delimited
from svmviz.scene.answer.exercise import key, questions
from svmviz.scene.blocks import Heading, Paragraph

HANDOUTS, KEYS = "handouts", "keys"
SETTINGS = "--kernel linear -C inf"
FORMATS = {"md": Markdown(), "tex": Latex()}


def exercise_files(exercise: Exercise, student: int, seed: int, suffix: str) -> dict[str, bytes]:
    """By their paths within the exercise's folder."""
    name, markup, trial = f"student-{student:03}", FORMATS[suffix], exercise.solved()
    data, title, answer = f"{HANDOUTS}/{name}.csv", f"SVM exercise {student}", trial.answer
    sheet = [
        *markup.blocks(questions(exercise, name)),
        markup.code(_submission(["..."] * len(exercise.points), "...")),
    ]
    checking = (
        f"This is student {student} of seed {seed}. In the exercise's folder, the first command gives this answer, "
        "and the second marks a file that is handed in."
    )
    solution = [
        *markup.blocks([*key(exercise, trial), Heading("With svmviz"), Paragraph(checking)]),
        markup.code([f"svmviz train {data} {SETTINGS}", f"svmviz check {data} handed-in/{name}.txt {SETTINGS}"]),
        markup.text("A right file is:"),
        markup.code(_submission(list(map(fraction, answer.alpha)), fraction(answer.b))),
    ]
    return {
        data: delimited.write(exercise.dataset, state_task=False),
        f"{HANDOUTS}/{name}.{suffix}": markup.document(title, sheet).encode(),
        f"{KEYS}/{name}-key.{suffix}": markup.document(f"Key to {title}", solution).encode(),
    }


def _submission(alpha: list[str], b: str) -> list[str]:
    return ["alpha", *alpha, f"b = {b.replace('−', '-')}"]
