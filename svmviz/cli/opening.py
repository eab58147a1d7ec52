"""What a command works on: FILE and SETTINGS, put together as the experiment that the window would have."""

from argparse import Namespace
from contextlib import AbstractContextManager
from dataclasses import replace

from svmviz.cli.arguments import RECORDING
from svmviz.cli.progress import Progress
from svmviz.core.errors import InputError, naming_file
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.looking import first_look, looked_at_by_name, with_settings
from svmviz.core.svm.libsvm_options import parse_options
from svmviz.core.svm.settings import SETTINGS
from svmviz.io import Column, Table, read
from svmviz.io.bundled import data_path
from svmviz.io.experiment import is_experiment, load_experiment
from svmviz.io.opening import Opened, load_test_set, read_file


def opened_by(arguments: Namespace, progress: Progress) -> Opened:
    changes = {name: value for name in SETTINGS if (value := getattr(arguments, name, None)) is not None}
    progress.reading(arguments.file)
    with reading(arguments.file):
        opened = read_file(arguments.file, arguments.features, arguments.label, _svm_of(arguments))
    experiment = opened.experiment
    settings = experiment.training_settings
    if arguments.libsvm is not None:
        if clashes := [name for name in changes if name not in (*RECORDING, "seed", "scale")]:
            raise InputError(f"--libsvm stands for all the model's settings. Put {clashes[0]} in its line instead.")
        settings = parse_options(arguments.libsvm, experiment.dataset().X.shape[1]).settings
    elif arguments.command == "check" and not is_experiment(arguments.file):
        settings = settings.but(scale=False)  # The student's program saw the file's own numbers.
    if (settings := settings.but(**changes)) != experiment.training_settings:
        experiment = with_settings(experiment, settings).live()
    return _with_test_points(replace(opened, experiment=experiment), arguments, progress)


def _svm_of(arguments: Namespace) -> str | None:
    """The type that was asked for, which decides whether a file's label is a class or a target."""
    return arguments.svm if arguments.libsvm is None else parse_options(arguments.libsvm, 1).settings.svm


def folds_of(arguments: Namespace) -> int | None:
    in_line = arguments.libsvm is not None and arguments.folds is None
    return parse_options(arguments.libsvm, 1).folds if in_line else arguments.folds


def pictured(experiment: Experiment, arguments: Namespace) -> Experiment:
    """Under the projection that the window would start on, or that --view and --axes ask for."""
    usual = experiment if is_experiment(arguments.file) else first_look(experiment)
    return looked_at_by_name(usual, arguments.view, arguments.axes)


def _with_test_points(opened: Opened, arguments: Namespace, progress: Progress) -> Opened:
    experiment, share, file = opened.experiment, getattr(arguments, "holdout", None), getattr(arguments, "test", None)
    if share is not None:
        if file or not 0 < share < 1:
            raise InputError("--holdout is a share between 0 and 1, such as 0.3, and does not go with --test.")
        return replace(opened, experiment=experiment.but(test=None, holdout=share).live())
    if not file:
        return opened
    progress.reading(file)
    with reading(file):
        test = load_test_set(table_of(file), experiment, opened)
    if test.y is None and experiment.settings.task != "unlabelled":
        raise InputError(f"{file} has no labels to score against. For predictions alone, use svmviz predict.")
    tested = experiment.with_test(test)
    return replace(opened, experiment=tested.live() if tested.holdout else tested, notes=(*opened.notes, *test.notes))


def table_of(file: str) -> Table:
    """The points of a second file, to test on or to predict."""
    if not is_experiment(file):
        return read(data_path(file)).tables[0]
    data = load_experiment(file).dataset()
    columns = [Column(values, name) for values, name in zip(data.X.T, data.feature_names, strict=True)]
    if data.y is None:
        return Table("points", tuple(columns), all_features=True)
    return Table("points", (*columns, Column(data.y, data.label_name)), len(columns), all_features=True)


def reading(file: str) -> AbstractContextManager[None]:
    return naming_file(f"Cannot read {file}.")
