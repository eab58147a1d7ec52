import csv
import hashlib
import re
import shutil
import subprocess
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.core.study.exercise import MAX_STUDENTS, deal_exercises


def files(folder):
    found = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def code_blocks(key):
    return [block.strip().split("\n") for block in key.read_text(encoding="utf-8").split("```")[1::2]]


@pytest.mark.parametrize("seed", [0, -3])
def test_each_solution_is_simple_unique_and_that_of_libsvm(seed):
    for exercise in deal_exercises(40, seed):
        X, y, trial = np.array(exercise.points), np.array(exercise.y), exercise.solved()
        alpha, (w, b) = trial.answer.alpha, trial.answer.hyperplane
        reference = SVC(kernel="linear", C=1e4, tol=1e-10).fit(X, y)
        assert sorted(reference.support_) == np.flatnonzero(alpha).tolist()
        assert np.abs(reference.dual_coef_[0]) == pytest.approx(alpha[reference.support_].astype(float), abs=1e-5)
        assert [*reference.coef_[0], *reference.intercept_] == pytest.approx([*map(float, w), float(b)], abs=1e-5)
        assert reference.predict([exercise.new_point]) == trial.prediction
        assert 0 < abs(trial.f) < 1

        # Only points on a margin can have α > 0, and theirs are independent columns of the equations for w and Σαy.
        fit = y * (X.astype(object) @ w + b)
        assert (fit[alpha > 0] == 1).all()
        assert (fit[alpha == 0] >= Fraction(3, 2)).all()
        assert np.linalg.matrix_rank(np.column_stack([X, np.ones(6)])[alpha > 0]) == np.count_nonzero(alpha) == 3
        assert all(each.denominator <= 25 and each < 1 for each in alpha)
        assert all(each and each.denominator <= 25 for each in (*w, b))
        assert (y.sum(), len(set(exercise.points))) == (0, 6)


def test_no_two_students_share_a_boundary_or_the_distances_between_their_points():
    exercises = deal_exercises(120, 1)
    lines = {tuple(np.array(w) / b) for w, b in (each.solved().answer.hyperplane for each in exercises)}
    distances = {
        tuple(sorted(np.square(p - q).sum() for p, q in combinations(np.array(each.points), 2))) for each in exercises
    }
    assert len(lines) == len(distances) == 120


def test_the_keys_commands_give_the_keys_answer_and_pass_it(cli, monkeypatch):
    assert cli("exercise --students 6 --seed 4 --out week").status == 0
    monkeypatch.chdir("week")
    Path("handed-in").mkdir()
    keys = sorted(Path("keys").iterdir())
    assert len(keys) == 6
    for key, other in zip(keys, [*keys[1:], keys[0]], strict=True):
        (train, check), right = code_blocks(key)
        *alpha, b = (float(Fraction(line.removeprefix("b = "))) for line in right[1:])
        found = cli(f"{train.removeprefix('svmviz')} --json").json
        assert (found["alpha"], found["b"], found["notes"]) == ([each for each in alpha if each], b, [])
        rounded = ["alpha", *(f"{each:.4f}" for each in alpha), f"b = {b:.4f}"]
        for lines, status in (right, 0), (rounded, 0), (code_blocks(other)[1], 1):
            Path(check.split()[3]).write_text("\n".join(lines))
            assert cli(check.removeprefix("svmviz")).status == status


def test_a_class_is_marked_each_on_their_own_problem(cli, monkeypatch):
    command = cli("exercise --students 11 --out week").out.split("svmviz")[-1]
    monkeypatch.chdir("week")
    handed_in = {
        ".DS_Store": (1, None),
        "mine.txt": (1, "unreadable"),
        "student-001.txt": (1, "right"),
        "student-002/answer.txt": (2, "right"),
        "student-003.txt": (4, "wrong"),
        "student-004 and student-005.txt": (4, "unreadable"),
        "student-012.txt": (1, "unreadable"),
        "李伟Student_10 (1).txt": (10, "right"),
    }
    for name, (student, _) in handed_in.items():
        (path := Path("handed-in", name)).parent.mkdir(exist_ok=True)
        path.write_text("\n".join(code_blocks(Path(f"keys/student-{student:03}-key.md"))[1]))
    assert cli(command).status == 1
    rows = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert {Path(row["file"]): row["verdict"] for row in rows} == {
        Path("handed-in", name): verdict for name, (_, verdict) in handed_in.items() if verdict
    }
    assert "replace an input" in cli(command.replace("marks.csv", "handouts/student-011.csv")).err
    assert "holds no .csv" in cli("check keys handed-in").err


def test_a_sheet_has_the_points_and_the_settings_but_no_answer(cli):
    cli("exercise --students 1 --out week")
    made = {name: content.decode() for name, content in files("week").items()}
    assert list(made) == ["handouts/student-001.csv", "handouts/student-001.md", "keys/student-001-key.md"]
    data, sheet, key = made.values()
    rows = re.findall(r"^\| \d \| \$(-?\d)\$ \| \$(-?\d)\$ \| \$\+?(-?1)\$ \|$", sheet, re.MULTILINE)
    assert ["x1,x2,y", *map(",".join, rows)] == data.split()
    assert "linear kernel" in sheet
    assert r"C = \infty" in sheet
    assert [bool(re.search(r"\\alpha _\{\d\} = ", text)) for text in (sheet, key)] == [False, True]


def test_a_seed_gives_the_same_files_everywhere_whatever_the_size_of_the_class(cli):
    for line in "2 --seed 7 --out few", "5 --seed 7 --out more", "2 --seed 8 --out other":
        cli(f"exercise --students {line}")
    assert files("few").items() < files("more").items()
    assert files("few").items().isdisjoint(files("other").items())
    points = b"".join(content for name, content in files("more").items() if name.endswith(".csv"))
    assert hashlib.sha256(points).hexdigest()[:12] == "d9ba7172ad5f"


def test_latecomers_are_added_and_nothing_is_ever_replaced(cli):
    cli("exercise --students 2 --out week")
    Path("week/notes.txt").write_text("mine")
    assert cli("exercise --students 3 --out week").status == 0
    Path("week/keys/student-002-key.md").write_text("with my remarks")
    before = files("week")
    assert (len(before), before["notes.txt"]) == (10, b"mine")
    for line, name in ("--students 4", "student-002-key.md"), ("--students 4 --seed 1", "student-001.csv"):
        result = cli(f"exercise {line} --out week")
        assert (result.status, files("week")) == (2, before)
        assert f"{name} exists already" in result.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--students 0 --out week", "from 1 to 1,000"),
        (f"--students {MAX_STUDENTS + 1} --out week", "from 1 to 1,000"),
        ("--students 2.5 --out week", "--students"),
        ("--students 2", "--out"),
        ("--students 2 --out taken", "a file stands where a folder is needed"),
    ],
)
def test_bad_arguments_are_named_and_leave_nothing_behind(cli, line, cause):
    Path("taken").write_text("mine")
    result = cli(f"exercise {line}")
    assert (result.status, files(".")) == (2, {"taken": b"mine"})
    assert cause in result.err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_compiles(cli):
    cli("exercise --students 1 --format tex --out week")
    for name in "handouts/student-001.tex", "keys/student-001-key.tex":
        assert b"Overfull" not in subprocess.check_output(["pdflatex", "-interaction=nonstopmode", f"week/{name}"])
