"""svmviz train"""

import shlex
from argparse import Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.cli.answer import answer_fields, answer_text
from svmviz.cli.figures import design_of, save_picture
from svmviz.cli.opening import folds_of, opened_by, pictured
from svmviz.cli.progress import Progress
from svmviz.cli.report import print_json, print_notes, score_fields
from svmviz.core.answer.answer import Answer
from svmviz.core.data.dataset import Dataset, label_text
from svmviz.core.errors import InputError
from svmviz.core.models.evaluation import score_text
from svmviz.core.models.model import Model
from svmviz.core.models.run import Run
from svmviz.core.notation import counted, number
from svmviz.core.study.comparison import parse_values
from svmviz.core.study.design import CANVAS, Design
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer, validation_of
from svmviz.core.svm.svm_types import pair_number
from svmviz.export.animating import animation_format, save_animation
from svmviz.export.animation import Animation, Sweep
from svmviz.export.saving import figure_format
from svmviz.export.trace import trace_csv
from svmviz.export.worked import worked_solution
from svmviz.io.atomic import write_atomically
from svmviz.io.experiment import is_experiment
from svmviz.io.model_file import save_model
from svmviz.scene.canvas import axis_names, frame_sheet
from svmviz.scene.summary import NOT_CONVEX, facts, verdict


def run(arguments: Namespace, progress: Progress) -> int:
    _check_flags(arguments)
    opened, trainer, folds = opened_by(arguments, progress), Trainer(), folds_of(arguments)
    records = any((arguments.rule, arguments.trace, arguments.worked, arguments.animation and not arguments.sweep))
    experiment, notes = _with_pair(opened.experiment, arguments, records=records), list(opened.notes)
    if arguments.figure or arguments.animation:
        experiment = pictured(experiment, arguments)
    validation = None if folds is None else validation_of(experiment, folds).score(progress.stage("Cross-validating"))

    # The numbers need no margin view, and the pictures find the trainer's work done already.
    at_the_end = experiment.projected(kind="slice").but(step=experiment.settings.max_steps if records else None)
    progress.stage("Recording" if records else "Training", partial(_steps_so_far, trainer))
    frame = trainer.frame(at_the_end, progress)
    if (model := frame.model) is None:
        raise InputError(frame.problem)
    data = experiment.dataset()
    if trainer.run is not None:
        _save_steps(trainer.run, data, arguments, progress)
    elif arguments.max_steps or arguments.passes:
        notes.append("--max-steps and --passes only limit a recorded run. Add --rule to record one.")
    if arguments.model:
        progress.stage("Saving the model")
        notes += save_model(model, arguments.model, data.feature_names)
    step = frame.position if experiment.step is None else experiment.step  # A saved experiment keeps its own.
    _save_pictures(experiment.but(step=step), trainer, arguments, progress)

    progress.stage("Working out the answer")
    answers = [Answer.of(model, data.feature_names, data.label_name, pair) for pair in range(len(model.solutions))]
    if arguments.json:
        print_json(_fields(frame, model, validation) | answer_fields(answers) | {"notes": notes})
    else:
        print_notes(notes)
        _print_summary(frame, model)
        if validation is not None:
            print(f"{folds}-fold {score_text(model.svm, validation)}")
        if model.advice:
            print(model.advice)
        if model.status != "not separable" and frame.training_score:
            print(f"\n{answer_text(answers, frame.training_score, experiment.pair)}")
    return 0 if model.status == "converged" else 1


def _check_flags(arguments: Namespace) -> None:
    """Refuse before training whatever would be refused after it."""
    if arguments.sweep and not arguments.animation:
        raise InputError("--sweep needs --animation, to say where the animation goes.")
    if arguments.worked and Path(arguments.worked).suffix.lower() not in (".md", ".tex"):
        raise InputError(f"{arguments.worked} names no format for a worked solution. End it in .md or .tex.")
    if arguments.sweep:
        _sweep(*arguments.sweep)
    if arguments.figure:
        figure_format(arguments.figure)
    if arguments.animation:
        animation_format(arguments.animation)
    design_of(arguments, Design(), CANVAS)


def _with_pair(experiment: Experiment, arguments: Namespace, *, records: bool) -> Experiment:
    names = [label_text(experiment.classes[code]) for code in experiment.classes_trained]
    if len(names) > 2 and arguments.classes:
        pair = pair_number(names, arguments.classes)
        return experiment if pair == experiment.pair else experiment.but(pair=pair).live()
    if len(names) > 2 and records and not is_experiment(arguments.file):
        raise InputError(
            f"A recorded run separates two classes. Name two of {', '.join(names)}, "
            f"as in --classes {shlex.quote(','.join(names[:2]))}"
        )
    return experiment


def _steps_so_far(trainer: Trainer) -> str:
    return counted(len(trainer.run), "step") if trainer.run else ""


def _save_steps(recorded: Run, data: Dataset, arguments: Namespace, progress: Progress) -> None:
    if arguments.trace:
        write_atomically(arguments.trace, trace_csv(recorded, progress.stage("Saving the trace")))
    if arguments.worked:
        first, last = map(int, np.nan_to_num(arguments.steps))
        latex = arguments.worked.lower().endswith(".tex")
        progress.stage("Writing the worked solution")
        text = worked_solution(
            recorded, first, min(last, len(recorded)), latex, data.feature_names, data.label_name, progress
        )
        write_atomically(arguments.worked, text.encode())


def _save_pictures(experiment: Experiment, trainer: Trainer, arguments: Namespace, progress: Progress) -> None:
    designed = experiment.but(design=design_of(arguments, experiment.design, CANVAS, axis_names(experiment)))
    if arguments.figure:
        frame = trainer.frame(designed.as_designed(), progress.stage("Drawing"))
        save_picture(partial(frame_sheet, frame), arguments, experiment.design, CANVAS, progress)
    if arguments.animation:
        sweep, page = arguments.sweep and _sweep(*arguments.sweep), animation_format(arguments.animation) == "html"
        progress.stage("Drawing the frames")
        animation = Animation.of(designed, arguments.frames, sweep, progress, trainer, page=page)
        save_animation(animation, arguments.animation, progress.count)


def _sweep(name: str, values: str) -> Sweep:
    ends = parse_values(name, values)
    if len(ends) != 2 or name in ("kernel", "degree"):
        raise InputError("--sweep takes a setting with a first and a last number, such as sigma=4,0.1.")
    return Sweep(name, *ends)


def _fields(frame: Frame, model: Model, validation: float | None) -> dict[str, Any]:
    names, score, tested = frame.experiment.feature_names, frame.training_score, frame.test_score
    assert score is not None
    fields = {
        "n": int(model.trained.sum()),
        "features": len(names),
        "feature_names": names,
        "settings": asdict(model.settings) | {"sigma": model.settings.sigma},
        "status": model.status,
        "advice": model.advice,
        "steps": model.steps,
        "duality_gap": model.duality_gap,
    }
    fields |= score_fields(score) | (score_fields(tested, "test_") if tested else {})
    return fields if validation is None else fields | {f"cv_{'mse' if score.regression else 'accuracy'}": validation}


def _print_summary(frame: Frame, model: Model) -> None:
    names = [label_text(label) for label in model.classes]
    sizes = [counted(int(model.trained.sum()), "point")]
    if not model.settings.precomputed:
        sizes.append(counted(model.training.X.shape[1], "feature"))
    if names:
        sizes.append(f"classes {names[0]} and {names[1]} (positive)" if len(names) == 2 else f"{len(names)} classes")
    print(", ".join(sizes))
    print(model.settings.caption())
    print(", ".join([verdict(model), *facts(model, frame.training_score, frame.test_score)]))
    if model.status == "not separable":
        return
    if model.convex:
        print(f"Dual objective {number(model.objective, 6)}, duality gap {number(model.duality_gap, 2)}")
    else:
        print(f"Dual objective {number(model.objective, 6)}. {NOT_CONVEX}")
