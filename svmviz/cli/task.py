"""What a command works on: FILE and SETTINGS, read and put together."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from svmviz.cli.arguments import RECORDING
from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import best_features
from svmviz.core.svm.libsvm_options import parse_options
from svmviz.core.svm.settings import SETTINGS, Settings, suggested
from svmviz.export.style import CM_PER_INCH, Style
from svmviz.io import Column, Table, load
from svmviz.io import read as read_source
from svmviz.io.bundled import sample_path
from svmviz.io.experiment import is_experiment, load_experiment
from svmviz.io.opening import sample_name, sample_settings, with_changes
from svmviz.scene.palette import PALETTES


@dataclass(frozen=True, eq=False)
class Task:
    data: Dataset
    settings: Settings
    folds: int | None
    saved: Experiment | None
    """The experiment, if FILE is one, with the command's settings."""

    @staticmethod
    def of(arguments: Namespace) -> Task:
        changes = {name: value for name in SETTINGS if (value := getattr(arguments, name, None)) is not None}
        saved = load_experiment(arguments.file) if is_experiment(arguments.file) else None
        if saved is None:
            data = read(arguments.file, arguments.features, arguments.label)
            sample = sample_name(arguments.file)
            settings = sample_settings(sample) if sample else suggested(data, changes.get("svm"))
            settings = with_changes(settings.but(scale=settings.scale and arguments.command != "check"), changes)
        elif arguments.features or arguments.label:
            raise InputError("An experiment has its features and label already. Leave out --features and --label.")
        else:
            data, settings = saved.dataset(), saved.training_settings.but(**changes)
        folds = getattr(arguments, "folds", None)
        if arguments.libsvm is not None:
            if clashes := [name for name in changes if name not in (*RECORDING, "seed", "scale")]:
                raise InputError(f"--libsvm stands for all the model's settings. Put {clashes[0]} in its line instead.")
            options = parse_options(arguments.libsvm, data.X.shape[1])
            settings, folds = options.settings.but(**changes), folds or options.folds
        if saved is not None:
            if settings != saved.training_settings:  # Its step and picks belong to another run.
                saved = saved.but(settings=settings, step=None, picks=())
            data = replace(saved.dataset(), test=saved.dataset(saved.test) if saved.test else None)
        return Task(data, settings, folds, saved)

    def experiment(self) -> Experiment:
        """The task as a picture shows it."""
        if self.saved is not None:
            return self.saved
        data = replace(self.data, task=self.settings.task) if self.data.y is not None else self.data
        if data.X.shape[1] > (most := 1 if self.settings.task == "regression" else 2):
            names = ",".join(data.feature_names[k] for k in best_features(data))
            raise InputError(
                f"A figure shows {'one feature' if most == 1 else 'two features'}, and this model has "
                f"{data.X.shape[1]}. Choose with, for example, --features {shlex.quote(names)}"
            )
        return Experiment.of(self.data, self.settings)


def read(file: str, features: list[str] | None = None, label: str | None = None) -> Dataset:
    with reading(file):
        return load(data_path(file), features, label)


def table_of(file: str) -> Table:
    """The points of a second file, to test on or to predict."""
    if not is_experiment(file):
        return read_source(data_path(file)).tables[0]
    data = load_experiment(file).dataset()
    columns = [Column(values, name) for values, name in zip(data.X.T, data.feature_names, strict=True)]
    if data.y is None:
        return Table("points", tuple(columns), all_features=True)
    return Table("points", (*columns, Column(data.y, data.label_name)), len(columns), all_features=True)


@contextmanager
def reading(file: str) -> Iterator[None]:
    """Makes a refusal say which file it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if Path(file).name in str(error) else f"Cannot read {file}. {error}") from error


def data_path(file: str) -> Path:
    return sample_path(name) if (name := sample_name(file)) else Path(file)


def style_of(arguments: Namespace, dpi: int = Style.dpi) -> Style:
    if not (4 <= arguments.font_size <= 40 and 20 <= (arguments.dpi or dpi) <= 1200):
        raise InputError("--font-size must be from 4 to 40, and --dpi from 20 to 1200.")
    style = Style(dpi=arguments.dpi or dpi, font_size=arguments.font_size, palette=PALETTES[arguments.colours])
    if arguments.size is None:
        return style
    if not all(1 <= length <= 200 for length in arguments.size):
        raise InputError("--size is a width and a height from 1 to 200 cm.")
    return replace(style, width=arguments.size[0] / CM_PER_INCH, height=arguments.size[1] / CM_PER_INCH)
