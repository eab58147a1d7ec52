import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from svmviz import InputError
from svmviz.core.study.conditions import QUANTITIES, Seen
from svmviz.core.study.frame import Trainer
from svmviz.io.experiment import save_experiment
from svmviz.io.lessons import PANES, lessons, load_lesson

DOC = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", DOC, re.DOTALL)[1]
POINTS = re.search(r"points = .*", EXAMPLE)[0]


def loaded(folder, text, encoding="utf-8"):
    (folder / "week.toml").write_text(text, encoding=encoding)
    return load_lesson(folder / "week.toml")


def ticks(lesson, **settings):
    frame = Trainer().frame(lesson.experiment.but(settings=lesson.experiment.settings.but(**settings)))
    return [task.is_done(Seen(frame, lesson.experiment, {})) for task in lesson.tasks]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_documented_example_opens_as_editors_save_it(tmp_path, encoding):
    text = EXAMPLE.replace("Week 3", "第三周：支持向量机与软间隔").replace("\n", "\r\n")
    lesson = loaded(tmp_path, text, encoding)
    assert lesson.title.startswith("第三周")
    assert (ticks(lesson), ticks(lesson, C=0.1)) == ([False, False], [True, False])


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_another_encoding_is_refused_and_not_misread(tmp_path, encoding):
    with pytest.raises(InputError, match="UTF-8"):
        loaded(tmp_path, EXAMPLE.replace("Week 3", "第三周"), encoding)


def test_the_doc_names_every_quantity_and_pane():
    settings = lessons()[0].experiment.settings
    assert not [name for name in (*QUANTITIES, *PANES) if f"`{name}`" not in DOC and not hasattr(settings, name)]


def test_the_points_can_come_from_a_file_beside_it(tmp_path):
    (tmp_path / "own.csv").write_text("a,b,kind\n3,3,x\n4,3,x\n1,1,y\n0,1,y\n")
    lesson = loaded(tmp_path, EXAMPLE.replace(POINTS, 'file = "own.csv"'))
    assert (lesson.experiment.names, lesson.inputs) == (("a", "b"), {tmp_path / "own.csv", tmp_path / "week.toml"})
    save_experiment(lessons()[0].experiment, tmp_path / "game.svmviz")
    assert loaded(tmp_path, EXAMPLE.replace(POINTS, 'file = "game.svmviz"')).experiment.line_in_sight


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[experiment]", "[experiment", "not valid TOML.*line 3"),
        ("title =", "titel =", "no key called “titel”"),
        ("[[task]]\ntext", "[[task]]\nlive_numbers = 1\ntext", "task 1. live_numbers must be true or false"),
        ("C = 0.1", "C = \"__import__('os')\"", "task 1. C must be a number"),
        ("C = 0.1", 'kernel = "cubic"', "no kernel called 'cubic'"),
        ("above = 0", "over = 0", "task 2. The limits on alpha"),
        ("point = 2, ", "", "go together with a point"),
        ('"points"', '"table"', "no pane called 'table'"),
        (POINTS, "points = [[3, 3, 1], [4, 1]]", "Point 2 must have"),
        (POINTS, "points = [[3, 3, 1], [4, 1, nan]]", "nan at point 2, in column 3"),
        (POINTS, 'sample = "mons"', "called 'mons'"),
        (POINTS, 'file = "../own.csv"', "own folder"),
        (POINTS, 'file = "gone.csv"', "gone.csv does not exist"),
        (POINTS, 'shape = "moons"\ncount = 900000000', "limit"),
        (POINTS, "", "exactly one of"),
        (EXAMPLE, "[project]\nname = 'x'", "not an svmviz lesson"),
    ],
)
def test_a_bad_lesson_is_refused_with_the_cause(tmp_path, old, new, cause):
    assert old in EXAMPLE
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, EXAMPLE.replace(old, new))


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.path.stem)
def test_a_mutated_lesson_opens_or_is_refused(tmp_path, lesson):
    rng, text = random.Random(0), lesson.path.read_text(encoding="utf-8")
    values = list(re.finditer(r"(?<== |, )(-?[\d.]+|inf|true|\"[\w -]+\"|\[[^][]*\]|\{[^{}]*\})", text))
    numbers = ["-1", "0", "2.5", "nan", "inf", "1" * 400]
    others = [*numbers, '"a"', '""', "[]", "[[]]", "[1, [2]]", "{}", "true", "2026-01-01"]
    for value in rng.choices(values, k=15):
        with suppress(InputError):
            mutated = loaded(tmp_path, text[: value.start()] + rng.choice(others) + text[value.end() :])
            assert len(ticks(mutated)) == len(mutated.tasks)
