"""Saving points in the format that the file's suffix names."""

from pathlib import Path

import numpy as np

from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.core.process_wide import collector_paused
from svmviz.io.atomic import write_atomically
from svmviz.io.formats import delimited, libsvm, matlab
from svmviz.io.reading import read_pasted


@collector_paused
def save_points(dataset: Dataset, path: str | Path) -> tuple[str, ...]:
    """Write the points so that they read back the same. Returns notes on what the format changed."""
    if not len(dataset):
        raise InputError("There are no points to save. Add some first.")
    notes: tuple[str, ...] = ()
    match Path(path).suffix.lower():
        case ".csv":
            content = delimited.write(dataset, state_task=False)
            if not _reads_back(content, dataset):
                content = delimited.write(dataset, state_task=True)
        case ".mat":
            content = matlab.write(dataset)
        case ".libsvm" | ".txt":
            content, notes = libsvm.write(dataset)
        case _:
            raise InputError(f"{Path(path).name} names no format for points. End it in .csv, .mat, .libsvm or .txt.")
    write_atomically(path, content)
    return notes


def _reads_back(content: bytes, dataset: Dataset) -> bool:
    try:
        source = read_pasted(content.decode("utf-8-sig"))
        found = source.dataset(source.guess())
    except InputError:
        return False
    if (found.task, found.feature_names) != (dataset.task, dataset.feature_names) or found.notes:
        return False
    if found.y is None or dataset.y is None:
        return np.array_equal(found.X, dataset.X)
    same_labels = found.label_name == dataset.label_name and found.y.tolist() == dataset.y.tolist()
    return same_labels and np.array_equal(found.X, dataset.X)
