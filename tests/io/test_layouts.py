"""Telling headers, ids, labels and points apart, and tables from other text."""

import numpy as np
import pytest

from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.io import load, load_like, save_points
from svmviz.io.bundled import bundled, sample_path

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(20, 2)).round(2)
WORDS = ["yes", "no"] * 10
SIGNS = [1, -1] * 10


def lines(*columns, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


@pytest.mark.parametrize("labels", [WORDS, SIGNS])
@pytest.mark.parametrize("points", [X, (500 + 50 * X).astype(int)])
@pytest.mark.parametrize(
    "header", ["450,550,class", "2019,2020,kind", "9500.5,9400,kind", "Spectra, lab 3\n450.5,550.5,label"]
)
def test_numbers_as_headings(file, header, points, labels):
    data = load(file(f"{header}\n" + lines(*points.T, labels)))
    assert (data.X.tolist(), data.y.tolist()) == (points.tolist(), labels)
    assert data.feature_names == tuple(header.split("\n")[-1].split(",")[:2])


def test_a_first_point_of_a_class_of_its_own_is_a_point(file):
    data = load(file("0.25,1.5,maybe\n" + lines(*X.T, WORDS)))
    assert len(data) == 21
    assert "Line 1 was read as the only point of class “maybe”" in data.notes[0]


@pytest.mark.parametrize("types", ["c\tc\td", "continuous\tcontinuous\tyes no"])
def test_orange(file, types):
    data = load(file(f"a\tb\tkind\n{types}\n\t\tclass\n" + lines(*X.T, WORDS, separator="\t")))
    assert (data.X.tolist(), data.feature_names, data.label_name, data.notes) == (X.tolist(), ("a", "b"), "kind", ())


def test_orange_with_a_first_target_and_a_column_to_ignore(file):
    data = load(
        file("t\ta\tn\tb\nc\tc\tc\tc\nclass\t\tmeta\t\n" + lines(SIGNS, X[:, 0], X.sum(1), X[:, 1], separator="\t"))
    )
    assert (data.task, data.label_name, data.feature_names) == ("regression", "t", ("a", "b"))


@pytest.mark.parametrize(
    ("first", "width"),
    [([1.5, 2.5, 2.5, 4] * 5, 2), ([3, 1, 4, 1, 5] * 4, 2), (X[:, 0], 2), (range(20), 1), ([*range(10)] * 2, 1)],
)
def test_a_blank_heading_is_an_index_only_over_row_names(file, first, width):
    assert load(file(",b,class\n" + lines(first, X[:, 1], WORDS))).X.shape == (20, width)


@pytest.mark.parametrize(("heading", "rows"), [("row.names", 5), ("row_number", 5), ("obs", 20)])
def test_row_numbers_that_skip(file, heading, rows):
    numbers = [1, 2, 3, *range(5, rows + 2)]
    assert load(file(f"{heading},a,b,class\n" + lines(numbers, *X[:rows].T, WORDS[:rows]))).feature_names == ("a", "b")


@pytest.mark.parametrize("rows", [4, 20])
@pytest.mark.parametrize("ids", [885062 + np.arange(20), RANDOM.integers(8000, 10**6, 20)])
def test_ids_then_labels_without_a_header(file, ids, rows):
    data = load(file(lines(ids[:rows], SIGNS[:rows], *X[:rows].T)))
    assert (data.X.tolist(), data.y.tolist()) == (X[:rows].tolist(), SIGNS[:rows])


def test_large_whole_numbers_before_a_last_label_are_a_feature(file):
    assert load(file(lines(RANDOM.integers(8000, 10**6, 20), X[:, 0], SIGNS))).X.shape == (20, 2)


@pytest.mark.parametrize(
    ("header", "columns", "task", "label"),
    [
        ("x,y,site", X.T, "unlabelled", "class"),
        ("area,price,site", X.T, "regression", "price"),
        ("a,b,won,category", [*X.T, SIGNS], "classification", "won"),
        ("a,b,class", X.T, "classification", "class"),
    ],
)
def test_constant_text_is_a_label_only_by_its_name_and_for_want_of_another(file, header, columns, task, label):
    data = load(file(f"{header}\n" + lines(*columns, ["lab"] * 20)))
    assert (data.task, data.label_name) == (task, label)


@pytest.mark.parametrize("names", [("", ""), ("x,", "t,")])
def test_a_row_of_x_and_a_row_of_targets(file, names):
    x = np.sort(X[:, 0]) + np.arange(20)
    data = load(file("\n".join(name + ",".join(map(str, row)) for name, row in zip(names, (x, X[:, 1]), strict=True))))
    assert (data.task, data.X[:, 0].tolist(), data.y.tolist()) == ("regression", x.tolist(), X[:, 1].tolist())


def test_two_long_rows_in_any_order(file):
    assert load(file(lines(*np.column_stack([X[:, 0], np.sin(X[:, 0])])))).task == "regression"
    assert load(file(lines(*X))).X.tolist() == X.tolist()


def test_a_tabbed_table_under_a_title_with_numbers(file):
    data = load(
        file("Lab 3 results\nOn 3 May 2024\nside 0 (cm)\tb\tclass\n" + lines(*X[:3].T, WORDS[:3], separator="\t"))
    )
    assert (data.X.tolist(), data.feature_names) == (X[:3].tolist(), ("side 0 (cm)", "b"))


def test_a_few_points_of_many_features_stay_rows(file):
    assert load(file(lines(*X, [1, -1]))).X.tolist() == X.T.tolist()
    assert load_like(file(lines(*X)), [f"f{k}" for k in range(20)], "classification").X.tolist() == X.T.tolist()


@pytest.mark.parametrize("lengths", [(3, 4, 5, 6, 7, 8), (3, 2, 3, 1, 2, 1), (5, 2, 3, 5, 4, 3), (2, 4, 4, 3, 2, 3)])
def test_rows_of_unequal_length(file, lengths):
    text = "\n".join(",".join(map(str, X[k : k + length, 0])) for k, length in enumerate(lengths))
    with pytest.raises(InputError, match="unequal lengths"):
        load(file(text))


def test_most_rows_with_a_gap(file):
    with pytest.raises(InputError, match="14 of 20 lack a value, most often in “class”"):
        load(file("a,b,class\n" + lines(*X.T, WORDS[:6] + ["?"] * 14)))


@pytest.mark.parametrize(
    "lesson", sorted((bundled("resources") / "lessons").glob("*.toml")), ids=lambda path: path.stem
)
def test_no_lesson_is_a_table_and_nor_is_its_prose(file, lesson):
    with pytest.raises(InputError, match="a lesson, not a table"):
        load(lesson)
    prose = lesson.read_text(encoding="utf-8").replace("[[task]]", "Task").replace('"""', "")
    with pytest.raises(InputError, match=r"not a table|no columns of numbers"):
        load(file(prose))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", " "),
        lambda text: text.replace(",", ";").replace(".", ",").replace("regression", "regression;"),
        lambda text: "# Week 3\n" + text.replace('"x"', '# by hand\n"x"') + "# end\n",
        lambda text: text.replace("# svmviz task: regression", '"# svmviz task: regression",'),
        lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.split("\n")),
        lambda text: text.replace("\n", ",checked\n").replace(",checked", "", 1),
    ],
)
def test_a_stated_task_survives_saving_again(file, change):
    path = sample_path("cubic").with_suffix(".csv")
    data, clean = load(file(change(path.read_text()))), load(path)
    assert (data.task, data.X.tolist(), data.y.tolist()) == ("regression", clean.X.tolist(), clean.y.tolist())


def test_a_saved_target_named_x_stays_the_target(tmp_path):
    save_points(Dataset(X[:, :1], X[:, 1], "regression", ("y",), "x"), tmp_path / "a.csv")
    assert load(tmp_path / "a.csv").y.tolist() == X[:, 1].tolist()


def test_totals_and_a_repeated_header_are_no_points(file):
    rows = [f"plot {k},{a},{b}\n" for k, (a, b) in enumerate(X)]
    data = load(file("".join(["name,a,b\n", *rows[:9], "name,a,b\n", *rows[9:], "Total,3.5,1.5\n"])))
    assert data.y.tolist() == X[:, 1].tolist()


def test_two_features_of_more_than_a_thousand(file):
    wide = RANDOM.normal(size=(1009, 20)).round(2)
    path = file(",".join(f"g{k}" for k in range(1009)) + ",class\n" + lines(*wide, WORDS))
    assert load(path, ["g3", "g1008"]).X.tolist() == wide[[3, 1008]].T.tolist()
    with pytest.raises(InputError, match="1,009 features, and the limit is 1,000"):
        load(path)
