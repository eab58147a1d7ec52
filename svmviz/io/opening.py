"""From a file, a sample's name or pasted cells to an experiment with a sensible first picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from svmviz.core.data.dataset import Dataset, check_size
from svmviz.core.data.samples import SHAPES
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.looking import first_look, with_settings
from svmviz.core.svm.inputs import Names, as_labels, as_points
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.suggestion import suggested
from svmviz.core.svm.training import Training
from svmviz.io.bundled import sample_name, sample_path
from svmviz.io.columns.choice import Choice
from svmviz.io.columns.clues import suggests_classes
from svmviz.io.columns.matching import extract_like
from svmviz.io.columns.source import Source
from svmviz.io.columns.table import Column, Table
from svmviz.io.experiment import is_experiment, load_experiment
from svmviz.io.reading import load, read

Columns = Sequence[str] | None


@dataclass(frozen=True, eq=False)
class Opened:
    experiment: Experiment
    notes: tuple[str, ...] = ()
    path: Path | None = None
    """The file, unless it is one of svmviz's own."""
    source: Source | None = None
    """The data file's tables, for choosing other columns."""
    choice: Choice | None = None


class UnclearColumns(InputError):
    """The file was read, but its likeliest columns cannot be trained on. Others might."""

    def __init__(self, cause: InputError, origin: Opened) -> None:
        super().__init__(str(cause))
        self.origin = origin


def sample_experiment(name: str, data: Dataset, svm: str | None = None) -> Experiment:
    """A sample's points, or others of its shape, under the settings that suit it."""
    shape, settings = SHAPES[name], suggested(data)
    settings = settings.but(kernel=shape.kernel, sigma=shape.sigma, svm=svm or settings.svm)
    return Experiment.of(data, settings, shape.title)


def open_sample(name: str) -> Opened:
    return _shown(Opened(sample_experiment(name, load(sample_path(name)))))


def open_file(file: str | Path) -> Opened:
    opened = read_file(file)
    return opened if is_experiment(file) else _shown(opened)


def open_source(source: Source, name: str) -> Opened:
    return _shown(_guessed(Opened(Experiment(name), source=source)))


def open_choice(origin: Opened, choice: Choice) -> Opened:
    """The same file with other columns."""
    return _shown(_chosen(origin, choice))


def read_file(file: str | Path, features: Columns = None, label: str | None = None, svm: str | None = None) -> Opened:
    """As `open_file`, but without choosing a projection, which only a picture needs and which takes a moment."""
    path, sample = Path(file).absolute(), sample_name(file)
    if is_experiment(path):
        if features or label:
            raise InputError("An experiment has its features and label already. Leave out --features and --label.")
        return Opened(load_experiment(path).but(name=path.name), path=path)
    if sample is None:
        return _guessed(Opened(Experiment(path.name), path=path, source=read(file)), features, label, svm)
    return Opened(sample_experiment(sample, load(sample_path(sample), features, label), svm))


def _guessed(origin: Opened, features: Columns = None, label: str | None = None, svm: str | None = None) -> Opened:
    assert origin.source is not None
    try:
        return _chosen(origin, origin.source.guess(0, features, label), svm)
    except InputError as error:
        if any(sum(column.is_numeric for column in table.columns) > 1 for table in origin.source.tables):
            raise UnclearColumns(error, origin) from error
        raise


def _chosen(origin: Opened, choice: Choice, svm: str | None = None) -> Opened:
    assert origin.source is not None
    data = origin.source.dataset(choice)
    experiment = Experiment.of(data, suggested(data, svm), origin.experiment.name)
    notes = data.notes + (data.test.notes if data.test else ())
    return replace(origin, experiment=experiment, notes=notes, choice=choice)


def _shown(opened: Opened) -> Opened:
    return replace(opened, experiment=first_look(opened.experiment))


def open_arrays(X: Any, y: Any, changes: dict[str, Any]) -> Opened:
    """Points from Python. The settings that are not given are suggested, as for a file."""
    points, given = as_points(X), Settings().but(**changes)
    check_size(*points.shape)
    labels = None if y is None else as_labels(y, len(points), given)
    task = "unlabelled" if labels is None else given.task
    if labels is not None and "svm" not in changes and not suggests_classes(Column(labels)):
        task = "regression"
    names = Names.of(X, y).completed(points.shape[1], task)
    data = Dataset(points, None if task == "unlabelled" else labels, task, *names)
    return _shown(Opened(Experiment.of(data, suggested(data, changes.get("svm")).but(**changes))))


def open_fitted(model: Any, X: Any, y: Any, changes: dict[str, Any]) -> Opened:
    """The points and settings of a model, a run or a step."""
    from svmviz.io.fitted import Fitted

    experiment, notes = Fitted.of(model, X, y).for_window()
    if changes:
        experiment = with_settings(experiment, experiment.settings.but(**changes)).live()
    return Opened(experiment, notes)


def open_training(training: Training) -> Opened:
    """With exactly its settings, and nothing suggested."""
    names = training.names.completed(training.X.shape[1], "classification")
    experiment = Experiment.of(Dataset(training.X, training.y, "classification", *names), training.settings)
    return Opened(first_look(experiment))


def load_test_set(table: Table, experiment: Experiment, origin: Opened) -> Dataset:
    """A second file's points. It may hold all the features of the first, of which the experiment has kept some."""
    trained = experiment.dataset()
    names, task = trained.feature_names, "classification" if trained.y is None else trained.task
    is_named = set(names) <= {column.header for column in table.columns}
    if origin.source and origin.choice and not is_named and len(table.columns) > len(names) + 1:
        columns = origin.source.tables[origin.choice.table].columns
        every = [columns[k].name for k in origin.source.guess(origin.choice.table).features]
        if set(names) < set(every):
            return extract_like(table, names, task, trained.label_name, among=every)
    return extract_like(table, names, task, trained.label_name)
