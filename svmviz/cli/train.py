"""svmviz train"""

import shlex
from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from svmviz.cli.report import print_json, print_notes, score_fields
from svmviz.cli.task import Task, reading, style_of, table_of
from svmviz.core.data.dataset import Dataset, label_text
from svmviz.core.data.folds import held_out
from svmviz.core.errors import InputError
from svmviz.core.models.evaluation import Score, score_text
from svmviz.core.models.model import Model, solved
from svmviz.core.models.run import Run, pair_number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.search import Validation
from svmviz.core.study.studies import parse_values
from svmviz.core.svm.training import prepare
from svmviz.export.animation import ANIMATION_DPI, Sweep, animation_format, animation_frames, save_animation
from svmviz.export.style import figure_format, save_figure
from svmviz.export.worked import trace_csv, worked_solution
from svmviz.io.atomic import write_atomically
from svmviz.io.columns.matching import extract_like
from svmviz.io.model_file import save_model
from svmviz.scene.canvas import experiment_sheet
from svmviz.scene.summary import counted, facts, number, verdict


def run(arguments: Namespace) -> int:
    task = _with_test_points(Task.of(arguments), arguments)
    experiment = _checked_experiment(task, arguments)
    data, settings, saved = task.data, task.settings, task.saved
    rows, test = _split(task, arguments)
    part = data.rows(rows)
    training = prepare(part.X, part.y, settings).within(data.X, data.y, rows)
    validation = Validation(part.X, part.y, settings, task.folds).score() if task.folds is not None else None

    wanted = (arguments.rule, arguments.trace, arguments.worked, arguments.animation and not arguments.sweep)
    if any(wanted):
        if len(training.duals) > 1 and not (saved or arguments.classes):
            names = [label_text(label) for label in training.classes]
            raise InputError(
                f"A recorded run separates two classes. Name two of {', '.join(names)}, "
                f"as in --classes {shlex.quote(','.join(names[:2]))}"
            )
        pair = (
            min(saved.pair, len(training.duals) - 1)
            if saved and not arguments.classes
            else pair_number(training, arguments.classes)
        )
        recorded = Run(training.only(pair), saved.picks if saved else ()).record()
        model = recorded.model
        _save_steps(recorded, arguments)
        if experiment is not None and experiment.step is None:
            experiment = experiment.but(step=len(recorded), pair=pair)
        if test is not None and test.y is not None and len(training.duals) > 1:
            test = test.rows(np.isin(test.y, model.classes))
    else:
        model = solved(training)

    tested = Score.of(model, model.values(test.X), test.y) if test else None
    notes = [*data.notes, *(data.test.notes if data.test else ())]
    if not any(wanted) and (arguments.max_steps or arguments.passes):
        notes.append("--max-steps and --passes only limit a recorded run. Add --rule to record one.")
    if arguments.model:
        notes += save_model(model, arguments.model, data.feature_names)
    if experiment is not None:
        _save_pictures(experiment, arguments)
    if arguments.json:
        print_json(_fields(task, model, tested, validation) | {"notes": notes})
    else:
        print_notes(notes)
        _print(task, model, tested, validation)
    return 0 if model.status == "converged" else 1


def _with_test_points(task: Task, arguments: Namespace) -> Task:
    if arguments.holdout is not None and (arguments.test or not 0 < arguments.holdout < 1):
        raise InputError("--holdout is a share between 0 and 1, such as 0.3, and does not go with --test.")
    if arguments.holdout:
        return replace(task, data=replace(task.data, test=None), saved=task.saved and task.saved.but(test=None))
    if not arguments.test:
        return task
    data, kind = task.data, "regression" if task.settings.task == "regression" else "classification"
    with reading(arguments.test):
        test = extract_like(table_of(arguments.test), data.feature_names, kind, data.label_name)  # type: ignore[arg-type]
    if test.y is None and task.settings.task != "unlabelled":
        raise InputError(f"{arguments.test} has no labels to score against. For predictions alone, use svmviz predict.")
    return replace(task, data=replace(data, test=test), saved=task.saved and task.saved.with_test(test))


def _split(task: Task, arguments: Namespace) -> tuple[np.ndarray, Dataset | None]:
    """The rows to train on, and the points to test on."""
    data, share = task.data, arguments.holdout or (task.saved.holdout if task.saved else 0)
    if data.test is not None or not share:
        return np.arange(len(data)), data.test
    strata = data.y if task.settings.task == "classification" and data.y is not None else np.zeros(len(data))
    aside = held_out(strata, share, task.settings.seed)
    return np.flatnonzero(~aside), data.rows(aside)


def _checked_experiment(task: Task, arguments: Namespace) -> Experiment | None:
    """Everything about the outputs that can be refused before training is."""
    if arguments.sweep and not arguments.animation:
        raise InputError("--sweep needs --animation, to say where the animation goes.")
    if arguments.worked and Path(arguments.worked).suffix.lower() not in (".md", ".tex"):
        raise InputError(f"{arguments.worked} names no format for a worked solution. End it in .md or .tex.")
    if not (arguments.figure or arguments.animation):
        return None
    if arguments.figure:
        figure_format(arguments.figure)
    if arguments.animation:
        animation_format(arguments.animation)
    style_of(arguments)
    experiment = task.experiment()
    return experiment.but(holdout=arguments.holdout) if arguments.holdout else experiment


def _save_steps(recorded: Run, arguments: Namespace) -> None:
    if arguments.trace:
        write_atomically(arguments.trace, trace_csv(recorded))
    if arguments.worked:
        first, last = map(int, np.nan_to_num(arguments.steps))
        text = worked_solution(recorded, first, min(last, len(recorded)), arguments.worked.lower().endswith(".tex"))
        write_atomically(arguments.worked, text.encode())


def _save_pictures(experiment: Experiment, arguments: Namespace) -> None:
    if arguments.figure:
        style = style_of(arguments)
        save_figure(experiment_sheet(experiment, style.palette, arguments.title), arguments.figure, style)
    if arguments.animation:
        sweep = None
        if arguments.sweep:
            ends = parse_values(*arguments.sweep)
            if len(ends) != 2 or arguments.sweep[0] in ("kernel", "degree"):
                raise InputError("--sweep takes a setting with a first and a last number, such as sigma=4,0.1.")
            sweep = Sweep(arguments.sweep[0], *ends)
        count, frames = animation_frames(experiment, arguments.frames, sweep)
        with tqdm(frames, total=count, unit="frame", leave=False, disable=None) as counted_frames:
            save_animation(count, iter(counted_frames), arguments.animation, style_of(arguments, ANIMATION_DPI))


def _fields(task: Task, model: Model, tested: Score | None, validation: float | None) -> dict[str, Any]:
    score = Score.on_training(model)
    fields = {
        "n": int(model.trained.sum()),
        "features": task.data.X.shape[1],
        "feature_names": task.data.feature_names,
        "settings": asdict(model.settings) | {"sigma": model.settings.sigma},
        "status": model.status,
        "advice": model.advice,
        "steps": model.steps,
        "b": model.b if len(model.solutions) == 1 else [-function.b for function in model.functions],
        "n_support": len(model.support),
        "n_bound": int(model.at_bound.sum()),
        "margin": model.margin,
        "objective": model.objective,
        "duality_gap": model.duality_gap,
    }
    fields |= score_fields(score) | (score_fields(tested, "test_") if tested else {})
    return fields if validation is None else fields | {f"cv_{'mse' if score.regression else 'accuracy'}": validation}


def _print(task: Task, model: Model, tested: Score | None, validation: float | None) -> None:
    names = [label_text(label) for label in model.classes]
    classes = (
        f", classes {names[0]} and {names[1]} (positive)"
        if len(names) == 2
        else f", {len(names)} classes" * bool(names)
    )
    print(f"{counted(int(model.trained.sum()), 'point')}, {counted(task.data.X.shape[1], 'feature')}{classes}")
    print(model.settings.caption())
    print(", ".join([verdict(model), *facts(model, Score.on_training(model), tested)]))
    if model.status != "not separable":
        print(f"Dual objective {number(model.objective, 6)}, duality gap {number(model.duality_gap, 2)}")
    if validation is not None:
        print(f"{task.folds}-fold {score_text(model.svm, validation)}")
    if model.advice:
        print(model.advice)
