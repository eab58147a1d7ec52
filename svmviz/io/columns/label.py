"""Guessing which column is the label: by its name, by holding classes, or by being the last of the numbers."""

from collections.abc import Sequence

from svmviz.io.columns import clues
from svmviz.io.columns.clues import FEW_ROWS
from svmviz.io.columns.table import Column, Table, plain

Found = tuple[int | None, bool]
"""The label column, if there is one, and whether that is beyond doubt."""


def find_label(table: Table, features: Sequence[int] = ()) -> Found:
    """It is none of `features`."""
    if table.label is not None or table.all_features:
        return None if table.label in features else table.label, True
    columns = table.columns
    candidates = [k for k in range(len(columns)) if k not in table.set_aside and not holds_ids(table, k)]
    if len(candidates) < 2:
        return None, True
    usable = [k for k in candidates if not clues.is_remark(columns[k])]
    free = [k for k in usable if k not in features]

    named = _named_as_labels(columns, candidates, features)
    if telling := [k for k in named if k in free]:
        return telling[-1], len(telling) == 1
    # A named label may hold one class, or none yet. It still stands, unless the last free column has classes.
    if named and not (free and clues.has_usual_labels(columns[free[-1]])):
        return named[-1] if columns[named[-1]].present.any() else None, True
    if len(usable) < 2 or not free:
        return None, True

    if len(usable) > 2 and len(table) >= FEW_ROWS and clues.counts_rows(columns[usable[0]]):
        usable = usable[1:]
    return _by_values(table, usable, free)


def holds_ids(table: Table, k: int) -> bool:
    return clues.names_id(table.columns[k].header) or (k == 0 and clues.has_serial_numbers(table.columns))


def _named_as_labels(columns: Sequence[Column], candidates: list[int], features: Sequence[int]) -> list[int]:
    """y is such a name for want of a better one, unless x or z shows it to be a coordinate."""
    if named := [k for k in candidates if k not in features and clues.names_label(columns[k].header)]:
        return named
    by_name = {plain(columns[k].header): k for k in candidates}
    is_label = "y" in by_name and by_name["y"] not in features and by_name.keys().isdisjoint(("x", "z"))
    return [by_name["y"]] if is_label else []


def _by_values(table: Table, usable: list[int], free: list[int]) -> Found:
    """Classes at either end of the `usable` columns come first, then a target, then classes anywhere."""
    columns, first, last = table.columns, usable[0], usable[-1]
    numeric = [k for k in usable if columns[k].is_numeric]
    with_classes = [k for k in free if clues.has_usual_labels(columns[k])]

    # In a few rows, coordinates look like numbered classes by chance. Only words and ±1 are then sure to be classes.
    is_plane = len(usable) == len(numeric) == 2 and len(table) < FEW_ROWS
    if len(table) < FEW_ROWS and (is_plane or clues.suggests_classes(columns[last])):
        with_classes = [k for k in with_classes if _has_words_or_signs(columns[k]) or (k == last and not is_plane)]

    if last in with_classes:
        # In a survey's table, any column can be a few words. An outcome is coded, and may lead.
        is_trait = _is_trait(columns[last], [columns[k] for k in with_classes])
        if first in with_classes and _is_binary(columns[first]) and is_trait:
            return first, False
        return last, len(with_classes) == 1 or (len(columns[last].distinct) == 2 and first not in with_classes)
    if first in with_classes:
        return first, False
    if last in free and not is_plane and _may_be_classes(columns[last]):
        return last, False

    # Without a header, nothing says that the last number matters more than a column of words does.
    words_win = not any(columns[k].header for k in numeric) and any(k not in numeric for k in with_classes)
    if (target := _target(table, numeric)) in free and not words_win:
        return target, False
    return (with_classes[-1], False) if with_classes else (None, True)


def _target(table: Table, numeric: list[int]) -> int | None:
    """The last of these columns, unless all are coordinates. One that counts the rows is no target."""
    if len(numeric) < 2:
        return None
    columns = table.columns
    if len(table) >= FEW_ROWS:
        numeric = sorted(numeric, key=lambda k: not clues.counts_rows(columns[k]))
    headers = [columns[k].header for k in numeric]
    if any(headers):
        are_coordinates = all(map(clues.names_coordinate, headers))
    else:
        is_series = len(table) > 5 and clues.counts_rows(columns[numeric[0]])
        are_coordinates = len(numeric) == 2 and not is_series
    return None if are_coordinates else numeric[-1]


def _has_words_or_signs(column: Column) -> bool:
    return not column.is_numeric or column.distinct.tolist() == [-1, 1]


def _is_binary(column: Column) -> bool:
    return column.is_numeric and len(column.distinct) == 2


def _is_trait(column: Column, candidates: Sequence[Column]) -> bool:
    """Whether a column of more than two words is just one of several columns of words."""
    return not column.is_numeric and len(column.distinct) > 2 and sum(not each.is_numeric for each in candidates) > 1


def _may_be_classes(column: Column) -> bool:
    if column.is_numeric:
        is_counting = len(column.values) >= FEW_ROWS and clues.counts_rows(column)
        return clues.suggests_classes(column) and not clues.names_coordinate(column.header) and not is_counting
    return len(column.distinct) < FEW_ROWS
