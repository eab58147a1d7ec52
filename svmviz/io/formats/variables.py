"""Putting the variables of MATLAB, Octave or NumPy together into tables of points."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Labels
from svmviz.core.errors import InputError
from svmviz.core.notation import listed
from svmviz.io.columns.clues import (
    FEW_ROWS,
    SPLITS,
    has_usual_labels,
    labels_the_rows,
    names_label,
    split_of,
    suggests_classes,
)
from svmviz.io.columns.table import TASKS, Column, Table, check_shape
from svmviz.io.formats.grid import parse_grid
from svmviz.io.formats.rows import Row

_LABEL_WORD = re.compile(r"label|target|class(es)?$|species|group|^(y|t|d|gnd|lbl|lab)\d*$")
_SPLIT_WORD = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|(?<=[y_])(trn?|te|ts|tst|cv)$|^(tr|te)(?=_?y)|_")
_HEADERS = re.compile(r"(col_?headers|headers?|textdata|(feature|var|variable|col|column)_?names)$", re.I)

Matrices = dict[str, Labels]


def assemble(variables: dict[str, Any]) -> list[Table]:
    """Every reading of the variables as points, the likeliest first."""
    if saved := _saved_points(variables):
        return [saved]
    tables = [
        Table(name, tuple(Column(values, title) for title, values in columns.items()))
        for name, columns in variables.items()
        if isinstance(columns, dict) and columns
    ]
    arrays = {name: value for name, value in variables.items() if not isinstance(value, dict) and value.size > 1}
    headers = [arrays.pop(name).ravel().tolist() for name in list(arrays) if _HEADERS.search(name)]
    for split in SPLITS:
        tables += _tables({name: value for name, value in arrays.items() if split_of(name) == split})
    if not tables:
        found = listed(variables, 8) or "none"
        raise InputError(f"No variable holds points (found: {found}). Save a matrix X, one point a row, and labels y.")
    for table in tables:
        check_shape(len(table), len(table.columns))
    return [_with_headers(table, headers) for table in tables]


def _saved_points(variables: dict[str, Any]) -> Table | None:
    """The layout of `matlab.write`, which leaves nothing to guess."""
    try:
        task = TASKS[variables["task"].item()]
        columns = [Column(*pair) for pair in zip(variables["X"].T, variables["feature_names"].flat, strict=True)]
        if task != "unlabelled":
            columns.append(Column(variables["y"].reshape(len(variables["X"])), variables["label_name"].item()))
    except (KeyError, ValueError, AttributeError):
        return None
    named = tuple(replace(column, header=str(column.header)) for column in columns)
    return Table("X", named, None if task == "unlabelled" else len(columns) - 1, task, all_features=True)


def _tables(arrays: Matrices) -> list[Table]:
    """The tables among the variables of one set: training, test or validation."""
    vectors = {name: vector for name, value in arrays.items() if (vector := _as_vector(name, value)) is not None}
    largest_first = sorted((name for name in arrays if name not in vectors), key=lambda name: -arrays[name].size)
    matrices = {name: arrays[name] for name in largest_first if arrays[name].dtype.kind == "f"}
    texts = {name: arrays[name] for name in largest_first if name not in matrices}

    paired = {name: table for name, matrix in matrices.items() if (table := _with_labels(name, matrix, vectors))}
    alone = [_upright(name, matrix) for name, matrix in matrices.items() if name not in paired]
    alone.sort(key=_is_square)
    of_vectors = [] if paired else _side_by_side(vectors)
    if alone and not paired and all(len(table.columns) == 1 for table in of_vectors):
        _refuse_unfitting_labels(alone[0], vectors)
    of_texts = [
        parse_grid(name, [Row(line, row) for line, row in enumerate(cells.tolist(), 1)])
        for name, cells in texts.items()
        if np.char.isdigit(np.char.replace(cells, ".", "")).any()
    ]

    single_classes = [table for table in paired.values() if len(table.columns[-1].distinct) == 1]
    likely = [*_one_per_class(single_classes), *paired.values(), *_one_per_class(alone)]
    rest = alone + of_texts + [table for table in of_vectors if len(table.columns) > 1 or not matrices]
    return sorted(likely + sorted(rest, key=len, reverse=True), key=_is_square)


def _refuse_unfitting_labels(points: Table, vectors: Matrices) -> None:
    """Passing over labels that fit no matrix would open the points as unlabelled."""
    for name in filter(_names_labels, vectors):
        if len(vectors[name]) > len(points.columns):
            raise InputError(
                f"{points.name} has {len(points):,} points, but {name} has {len(vectors[name]):,} labels. "
                "Save one label for each point."
            )


def _is_square(table: Table) -> bool:
    """A kernel matrix, a covariance or a mesh, saved beside the points, is square."""
    return len(table) == len(table.columns) - (table.label is not None)


def _field(name: str) -> str:
    """Without the structs that hold it: y for data.y."""
    return name.rpartition(".")[2]


def _names_labels(name: str) -> bool:
    return _LABEL_WORD.search(_SPLIT_WORD.sub("", _field(name).lower())) is not None


def _as_vector(name: str, value: Labels) -> Labels | None:
    """A row or a column, or the class numbers that a one-hot matrix of targets stands for."""
    if 1 in value.shape:
        return value.ravel()
    tall = value if len(value) >= value.shape[1] else value.T
    if _names_labels(name) and value.dtype.kind == "f" and np.isin(tall, (0, 1)).all() and (tall.sum(1) == 1).all():
        return tall.argmax(axis=1) + 1.0
    return None


def _with_labels(name: str, matrix: Labels, vectors: Matrices) -> Table | None:
    """A matrix with the vector that labels its rows or its columns, if there is one."""
    candidates = []
    for title, vector in vectors.items():
        column = Column(vector)
        for X in (matrix, matrix.T):
            fits = len(vector) >= len(X) and not column.present[len(X) :].any()
            if fits and (_names_labels(title) or (has_usual_labels(column) and len(X) >= X.shape[1])):
                # X2 goes with y2, and a.X with a.y.
                is_sibling = name.rpartition(".")[0] == title.rpartition(".")[0]
                rank = is_sibling, _names_labels(title), name[-1] == title[-1]
                candidates.append((rank, X, title, vector[: len(X)]))
    if not candidates:
        return None
    _, X, title, y = max(candidates, key=lambda candidate: candidate[0])
    check_shape(*X.shape)
    label = Column(y, _field(title))
    # A wider matrix may carry a column of ids, or its own copy of the labels.
    return Table(f"{name}, {title}", (*map(Column, X.T), label), X.shape[1], all_features=X.shape[1] <= 2)


def _upright(name: str, matrix: Labels) -> Table:
    """There are more points than coordinates. In a tiny matrix, or where the rows have labels, those decide."""
    rows, columns = matrix.shape
    turn = columns > rows
    if max(rows, columns) <= 4 and min(rows, columns) > 2:
        by_row, by_column = has_usual_labels(Column(matrix[-1])), has_usual_labels(Column(matrix[:, -1]))
        turn = turn if by_row == by_column else by_row
    elif turn and labels_the_rows(Column(matrix[:, 0]), Column(matrix[:, -1])):
        turn = any(has_usual_labels(Column(row)) for row in matrix[[0, -1]])
    X = matrix.T if turn else matrix
    check_shape(len(X), X.shape[1])
    notes = (f"Took each of the {columns:,} columns of {name} as a point.",) if turn and rows > 3 else ()
    return Table(name, tuple(map(Column, X.T)), notes=notes, turned=turn)


def _side_by_side(vectors: Matrices) -> list[Table]:
    """Vectors of one length as the columns of a table, with the labels last."""

    def likeness_to_labels(name: str) -> tuple[bool, bool, bool]:
        """A name tells more than values do. Beside another such name, y is a coordinate."""
        is_named, vector = _names_labels(name), vectors[name]
        return is_named, is_named and name.lower() != "y", len(vector) >= FEW_ROWS and has_usual_labels(Column(vector))

    tables = []
    for length in dict.fromkeys(map(len, vectors.values())):
        names = sorted(name for name, vector in vectors.items() if len(vector) == length)
        names.sort(key=likeness_to_labels)
        columns = tuple(Column(vectors[name], _field(name)) for name in names)
        labelled = len(names) == 2 and _names_labels(names[1]) and not names_label(names[0])
        if any(column.is_numeric for column in columns):
            tables.append(Table(", ".join(names), columns, label=1 if labelled else None))
    return tables


def _one_per_class(tables: list[Table]) -> list[Table]:
    """Matrices of one width stacked as the classes of one table, unless each has several classes of its own."""
    parts = [table for table in tables if len(table.columns) == len(tables[0].columns)]
    parts = [part for part in parts if not _is_square(part) or len(tables[0]) < FEW_ROWS]
    parts.sort(key=lambda part: part.name)
    if len(parts) < 2:
        return []
    stacked = [Column(np.concatenate([part.columns[k].values for part in parts])) for k in range(len(parts[0].columns))]
    names = [part.name for part in parts]
    if len(stacked) > 2 and (suggests_classes(stacked[-1]) or has_usual_labels(stacked[0])):  # They bring labels.
        if any(len(part.columns[0].distinct) > 1 and len(part.columns[-1].distinct) > 1 for part in parts):
            return []
        return [Table(" + ".join(names), tuple(stacked))]
    classes = Column(np.repeat(names, [len(part) for part in parts]), "class")
    note = f"Took each of {', '.join(names)} as one class."
    return [Table(" + ".join(names), (*stacked, classes), len(stacked), all_features=True, notes=(note,))]


def _with_headers(table: Table, headers: list[list[Any]]) -> Table:
    unnamed = sum(not column.header for column in table.columns)
    titles = next((titles for titles in headers if len(titles) == unnamed and isinstance(titles[0], str)), [])
    named = [replace(column, header=title) for column, title in zip(table.columns, titles, strict=False)]
    return replace(table, columns=(*named, *table.columns[len(named) :]))
