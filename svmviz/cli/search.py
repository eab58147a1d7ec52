"""svmviz search"""

import shlex
import subprocess
import sys
from argparse import Namespace
from typing import Any

import numpy as np

from svmviz.cli.arguments import RECORDING, flag_words
from svmviz.cli.figures import design_of, save_picture
from svmviz.cli.opening import folds_of, opened_by
from svmviz.cli.progress import Progress
from svmviz.cli.report import print_json, print_notes, score_fields
from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.notation import counted
from svmviz.core.study.design import SEARCH
from svmviz.core.study.frame import Trainer, validation_of
from svmviz.core.study.search import Search, steps
from svmviz.core.svm.settings import SETTINGS, SPECS, SVMS, Settings
from svmviz.export.saving import figure_format
from svmviz.scene.parts import Sheet
from svmviz.scene.scores import best_text, edge_warning, heat_map


def run(arguments: Namespace, progress: Progress) -> int:
    opened, folds = opened_by(arguments, progress), folds_of(arguments)
    design_of(arguments, opened.experiment.design, SEARCH)  # A bad flag is refused before the work.
    if arguments.figure:
        figure_format(arguments.figure)
    experiment, settings = opened.experiment, opened.experiment.training_settings
    penalties, gammas = _penalties(arguments, settings), _gammas(arguments, settings)

    progress.stage("Searching")
    stages = validation_of(experiment, 5 if folds is None else folds).search(penalties, gammas, progress)
    found = next(stages)
    arguments.xlim, arguments.ylim = _cells(found.penalties, arguments.xlim), _cells(found.gammas, arguments.ylim)
    for found in stages:
        progress.count(found.done, found.scores.size)
    winner, tested = settings.but(**found.best), None
    if len(experiment.test_points):
        best = experiment.but(settings=winner).live().projected(kind="slice")  # A score needs no margin view.
        tested = Trainer().frame(best, progress.stage("Testing the best")).test_score
    if arguments.figure:
        save_picture(lambda palette: Sheet([heat_map(found, palette)]), arguments, experiment.design, SEARCH, progress)

    command = _train_command(arguments, winner, found)
    if arguments.json:
        print_json(_fields(found, winner) | (score_fields(tested, "test_") if tested else {}) | {"command": command})
    else:
        print_notes(opened.notes)
        print(f"{winner.caption()}\n{best_text(found)}")
        if warning := edge_warning(found):
            print(warning)
        if tested:
            print(f"On the {counted(len(tested.truth), 'test point')}, which the search did not see: {tested}")
        print(f"To train it:\n{command}")
    return 0


def _penalties(arguments: Namespace, settings: Settings) -> Floats | float | None:
    """The values of C or ν: a range, the one value that was given, or None for the usual range."""
    if settings.uses("C"):
        if arguments.nus:
            raise InputError(f"{SVMS[settings.svm]} is searched over --log2c.")
        return _powers_of_two(arguments.log2c) if arguments.log2c else arguments.C
    if arguments.log2c:
        raise InputError(f"{SVMS[settings.svm]} is searched over --nus.")
    return steps(*arguments.nus) if arguments.nus else arguments.nu


def _gammas(arguments: Namespace, settings: Settings) -> Floats | float | None:
    """Likewise."""
    given = settings.gamma if arguments.sigma or arguments.gamma else None
    gammas = _powers_of_two(arguments.log2g) if arguments.log2g else given
    return gammas if settings.uses("gamma") else None


def _powers_of_two(exponents: list[float]) -> Floats:
    return 2 ** steps(*exponents).clip(-1000, 1000)


def _fields(found: Search, winner: Settings) -> dict[str, Any]:
    return {
        "best": found.best,
        "score": found.best_score,
        "folds": found.folds,
        "on_edge": bool(edge_warning(found)),
        found.penalty: found.penalties.tolist(),
        "gamma": found.gammas.tolist() if winner.uses("gamma") else None,
        "scores": found.scores.tolist(),
    }


def _cells(values: Floats, limits: list[float] | None) -> list[float] | None:
    """The heat map's axes count cells. These limits on one take in the cells that lie within the given ones."""
    if limits is None:
        return None
    inside = np.flatnonzero((limits[0] <= values) & (values <= limits[1]))
    if not len(inside):
        raise InputError("No cell of the grid is within --xlim and --ylim, which are values of C or ν, and of γ.")
    return [inside[0] - 0.5, inside[-1] + 0.5]


def _train_command(arguments: Namespace, winner: Settings, found: Search) -> str:
    """The flags that were given, with the winning cell in place of the ranges."""
    values = {name: getattr(arguments, name, None) for name in ("features", "label", "test", "holdout", *SETTINGS)}
    if arguments.libsvm is not None:  # The line's defaults are not ours, so every setting that counts is spelt out.
        values |= {name: getattr(winner, name) for name in SPECS if winner.uses(name) and name not in RECORDING}
    assert found.best_cell is not None
    values |= {"sigma": None} | found.cell(*found.best_cell)
    file = f"./{arguments.file}" if arguments.file.startswith("-") else arguments.file
    words = ["svmviz", "train", file, *(word for item in values.items() for word in flag_words(*item))]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
