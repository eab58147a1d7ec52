"""Which files a class handed in, and which problem each of them answers."""

import re
from glob import escape, glob
from pathlib import Path

from svmviz.core.errors import InputError


def files_in(word: str) -> list[str]:
    """A file, all that a folder shows, or what a pattern matches, since Windows leaves *.csv to the program."""
    if Path(word).is_dir():
        pattern = f"{escape(str(Path(word)))}/**"
    elif "*" in word:
        pattern = word
    else:
        return [word]
    found = map(Path, glob(pattern, recursive=True))  # noqa: PTH207 (Path.glob would list hidden files.)
    return sorted(str(path) for path in found if not path.is_dir()) or [word]


def problems_in(folder: str) -> list[str]:
    if not (problems := sorted(map(str, Path(folder).glob("*.csv")))):
        raise InputError(f"{folder} holds no .csv file. Give the data file, or the folder with each student's points.")
    return problems


def problem_of(file: str, problems: list[str]) -> str:
    """The one whose name is in the file's path. Course websites put the student's own name around it."""
    path = _words(file)
    named = [problem for problem in problems if _words(Path(problem).stem) in path]
    if len(named) != 1:
        raise InputError(
            f"The name does not tell which problem this answers. Rename it after one, such as {Path(problems[0]).stem}."
        )
    return named[0]


def _words(name: str) -> str:
    """So that Student_007 is student-7, and student-70 is not."""
    words = re.findall(r"[1-9][0-9]*|0(?![0-9])|[a-z]+|[^\W\d_]", name.lower())
    return f" {' '.join(words)} "
