"""svmviz search"""

from argparse import Namespace
from collections import deque
from dataclasses import replace

from tqdm import tqdm

from svmviz.cli.report import print_json, print_notes
from svmviz.cli.task import Task, style_of
from svmviz.core.errors import InputError
from svmviz.core.study.search import Validation, steps
from svmviz.core.svm.settings import SVMS
from svmviz.export.style import figure_format, save_figure
from svmviz.scene.parts import Sheet
from svmviz.scene.scores import best_text, heat_map


def run(arguments: Namespace) -> int:
    task, style = Task.of(arguments), style_of(arguments)
    if arguments.figure:
        figure_format(arguments.figure)
    data, settings = task.data.rows(~task.saved.held_out) if task.saved else task.data, task.settings
    if arguments.nus if settings.uses("C") else arguments.log2c:
        raise InputError(f"{SVMS[settings.svm]} is searched over {'--log2c' if settings.uses('C') else '--nus'}.")
    # A setting that is given as one value stays at it.
    if settings.uses("C"):
        penalties = 2 ** steps(*arguments.log2c).clip(-1000, 1000) if arguments.log2c else arguments.C
    else:
        penalties = steps(*arguments.nus) if arguments.nus else arguments.nu
    fixed = settings.gamma if arguments.sigma or arguments.gamma else None
    gammas = 2 ** steps(*arguments.log2g).clip(-1000, 1000) if arguments.log2g else fixed
    validation = Validation(data.X, data.y, settings, 5 if task.folds is None else task.folds)
    stages = validation.search(penalties, gammas if settings.uses("gamma") else None)
    found = next(stages)
    (found,) = deque(tqdm(stages, total=found.scores.size, unit="cell", leave=False, disable=None), maxlen=1)
    best = found.best
    if arguments.figure:
        scene = heat_map(found, style.palette)
        save_figure(Sheet([replace(scene, title=arguments.title or scene.title)]), arguments.figure, style)
    if arguments.json:
        axes = {
            found.penalty: found.penalties.tolist(),
            "gamma": found.gammas.tolist() if settings.uses("gamma") else None,
        }
        print_json(
            {"best": best, "score": found.best_score, "folds": found.folds, **axes, "scores": found.scores.tolist()}
        )
    else:
        print_notes(data.notes)
        print(f"{settings.but(**best).caption()}\n{best_text(found)}")
    return 0
