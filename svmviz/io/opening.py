"""From a file, a sample's name or pasted cells to an experiment with a sensible first picture."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from svmviz.core.data.dataset import Dataset, check_size
from svmviz.core.data.samples import SHAPES, generate
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.projection import best_features, with_features
from svmviz.core.svm.inputs import as_labels, as_points
from svmviz.core.svm.settings import Settings, suggested
from svmviz.io import Choice, Column, Source, load, load_like, read
from svmviz.io.bundled import sample_path
from svmviz.io.columns.clues import suggests_classes
from svmviz.io.columns.source import SUBSCRIPTS
from svmviz.io.experiment import is_experiment, load_experiment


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
    """The file was read, but its likeliest columns make no picture. Others might."""

    def __init__(self, cause: InputError, origin: Opened) -> None:
        super().__init__(str(cause))
        self.origin = origin


def sample_name(file: str | Path) -> str | None:
    """The sample that this names. A real file of the same name comes first."""
    name = str(file).lower()
    return name if name in SHAPES and not Path(file).is_file() else None


def sample_settings(name: str) -> Settings:
    shape = SHAPES[name]
    return suggested(generate(name)).but(kernel=shape.kernel, sigma=shape.sigma)


def open_sample(name: str) -> Opened:
    return Opened(Experiment.of(load(sample_path(name)), sample_settings(name), SHAPES[name].title))


def open_file(file: str | Path) -> Opened:
    if name := sample_name(file):
        return open_sample(name)
    path = Path(file).absolute()
    if is_experiment(path):
        return Opened(load_experiment(path).but(name=path.name), path=path)
    return open_source(read(file), path.name, path)


def open_source(source: Source, name: str, path: Path | None = None) -> Opened:
    try:
        return _open_guessed(source, name, path)
    except InputError as error:
        if any(sum(column.is_numeric for column in table.columns) > 1 for table in source.tables):
            raise UnclearColumns(error, Opened(Experiment(name), path=path, source=source)) from error
        raise


def _open_guessed(source: Source, name: str, path: Path | None) -> Opened:
    choice = source.guess()
    features, data = _in_a_plane(source.dataset(choice))
    choice = replace(choice, features=tuple(choice.features[k] for k in features))
    return opened_data(data, name, Opened(Experiment(), data.notes, path, source, choice))


def open_arrays(X: Any, y: Any, changes: dict[str, Any]) -> Opened:
    """Points from Python. The settings that are not given are suggested, as for a file."""
    points, given = as_points(X), Settings().but(**changes)
    check_size(*points.shape)
    names = tuple(map(str, getattr(X, "columns", [f"x{k + 1}".translate(SUBSCRIPTS) for k in range(points.shape[1])])))
    labels = None if y is None else as_labels(y, len(points), given)
    task = "unlabelled" if labels is None else given.task
    if labels is not None and "svm" not in changes and not suggests_classes(Column(labels)):
        task = "regression"
    data = Dataset(
        points, None if task == "unlabelled" else labels, task, names, "y" if task == "regression" else "class"
    )
    _, data = _in_a_plane(data)
    settings = with_changes(suggested(data, changes.get("svm")), changes)
    return Opened(Experiment.of(data, settings), data.notes)


def _in_a_plane(data: Dataset) -> tuple[list[int], Dataset]:
    features = best_features(data)
    if len(features) < data.X.shape[1]:
        shown = " and ".join(f"“{data.feature_names[k]}”" for k in features)
        merit = {"classification": ", which separate the classes best", "regression": ", which predicts best"}
        data = replace(
            data, notes=(f"Of {data.X.shape[1]} features, showing {shown}{merit.get(data.task, '')}.", *data.notes)
        )
    return features, with_features(data, features)


def with_changes(suggestion: Settings, changes: dict[str, Any]) -> Settings:
    """A σ, γ or ε that the user gives is in the data's own units, so it turns automatic standardising off."""
    in_own_units = any(
        changes.get(name) is not None and suggestion.but(**changes).uses(name) for name in ("sigma", "gamma", "epsilon")
    )
    return suggestion.but(**({"scale": False} if in_own_units else {}) | changes)


def opened_data(data: Dataset, name: str, origin: Opened) -> Opened:
    """`origin` with the experiment for `data`, which lies in a plane."""
    return replace(origin, experiment=Experiment.of(data, suggested(data), name))


def load_test_set(path: Path, experiment: Experiment, origin: Opened) -> Dataset:
    """Another file's points in the experiment's plane, which may be two of many features."""
    shown = experiment.dataset()
    names = shown.feature_names
    if origin.source is not None and origin.choice is not None:
        columns = origin.source.tables[origin.choice.table].columns
        every = tuple(columns[k].name for k in origin.source.guess(origin.choice.table).features)
        names = every if set(names) <= set(every) else names
    test = load_like(path, names, "classification" if shown.y is None else shown.task, shown.label_name)
    return with_features(test, [names.index(name) for name in shown.feature_names])
