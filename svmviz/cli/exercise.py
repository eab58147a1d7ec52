"""svmviz exercise"""

from argparse import Namespace
from pathlib import Path

from svmviz.cli.progress import Progress
from svmviz.core.errors import in_turn
from svmviz.core.notation import counted
from svmviz.core.study.exercise import deal_exercises
from svmviz.export.exercise import HANDOUTS, KEYS, SETTINGS, exercise_files
from svmviz.io.atomic import add_files


def run(arguments: Namespace, progress: Progress) -> int:
    folder, files = Path(arguments.out), dict[Path, bytes]()
    exercises = deal_exercises(arguments.students, arguments.seed)
    for student, exercise in enumerate(in_turn(exercises, progress.stage("Solving the problems")), 1):
        own = exercise_files(exercise, student, arguments.seed, arguments.format)
        files |= {folder / name: content for name, content in own.items()}
    add_files(files, progress.stage("Saving"))
    print(f"{counted(len(exercises), 'problem')}, from seed {arguments.seed}")
    print(f"To hand out: {folder / HANDOUTS}\nTo keep:     {folder / KEYS}")
    print(f"To mark:     in {folder}, svmviz check {HANDOUTS} handed-in {SETTINGS} --marks marks.csv")
    return 0
