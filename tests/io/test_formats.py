"""LIBSVM, ARFF, KEEL and Octave files."""

import pytest

from svmviz.core.errors import InputError
from svmviz.io import load

POINTS = [[0, 0], [0.5, 2], [0, 3]]
MATRIX = "# name: X\n# type: matrix\n# rows: 3\n# columns: 2\n 0 0\n 0.5 2\n 0 3\n\n\n"
SPARSE = "# name: X\n# type: sparse matrix\n# nnz: 3\n# rows: 3\n# columns: 2\n2 1 0.5\n2 2 2\n3 2 3\n\n"
INTEGERS = "# name: y\n# type: int32 matrix\n# ndims: 2\n 3 1\n  0\n  1\n  1\n\n"
STRUCT = "# name: s\n# type: scalar struct\n# ndims: 2\n 1 1\n# length: 2\n"
ATTRIBUTES = "% a, 'b'\n@RELATION r\n@ATTRIBUTE 'a 1' REAL\n@ATTRIBUTE b REAL\n@ATTRIBUTE c {0,1}\n@DATA\n"


@pytest.mark.parametrize(
    "text",
    [
        "0\n+1 1:0.5 2:2 \n1 2:3\n",
        "# from scikit-learn\n0\n1 qid:4 0:0.5 1:2\n1 1:3 # last\n",
        ATTRIBUTES + "0,0,0\n\n0.5, 2, '1'\n% gap\n0,3,1\n",
        ATTRIBUTES + "{}\n{0 0.5, 1 2, 2 1}\n{1 3, 2 1}\n",
        "@relation r\n@attribute c integer[0,1]\n@attribute a real[0,1]\n@attribute b real[0,3]\n"
        "@inputs a, b\n@outputs c\n@data\n0,0,0\n1,0.5,2\n1,0,3\n",
        "# Created by Octave\n" + MATRIX + INTEGERS,
        STRUCT + SPARSE + INTEGERS,
    ],
)
def test_one_set_of_points_in_each_format(file, text):
    data = load(file(text))
    assert (data.X.tolist(), data.y.tolist(), data.task, data.notes) == (POINTS, [0, 1, 1], "classification", ())


def test_octave_cell_of_strings(file):
    element = "# name: <cell-element>\n# type: sq_string\n# elements: 1\n# length: 3\n{}\n\n\n"
    cell = "# name: kind\n# type: cell\n# rows: 3\n# columns: 1\n" + "".join(map(element.format, ["oak", "elm", "elm"]))
    assert load(file(cell + MATRIX)).y.tolist() == ["oak", "elm", "elm"]


def test_times_of_day_are_not_libsvm(file):
    assert load(file("9:30 0.5 2 a\n10:15 1.5 3 b\n")).X.tolist() == [[0.5, 2], [1.5, 3]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 1:1\n1 1:2\n-1 1:x\n", "Line 3: “1:x”"),
        ("1 1:1 1:2\n", "Line 1 gives one feature twice"),
        ("1 1:1 2000000000:2\n", "limit is 1,000"),
        pytest.param("1 900:1\n" * 30_000, "limit is 200 MB", id="dense"),
        ("svm_type c_svc\nSV\n1 1:1\n", "a model"),
        (ATTRIBUTES + "0,0,0\n1,1\n", "Line 8"),
        (ATTRIBUTES, "no rows"),
        (MATRIX.replace(" 0 3", ""), "Line 1: the values of X"),
    ],
)
def test_refusals(file, content, message):
    with pytest.raises(InputError, match=message):
        load(file(content))


@pytest.mark.parametrize(
    ("base_limit_step", "count"),
    [
        ("0 6.2831853071795862 0.10000000000000001", 63),
        ("0 0.29999999999999999 0.1", 4),
        ("1 0 -0.1", 11),
        ("0 11 3", 4),
    ],
)
def test_an_octave_range_has_the_length_that_octave_gives_it(file, base_limit_step, count):
    text = f"# name: x\n# type: double_range\n# base, limit, increment\n{base_limit_step}\n\n"
    assert len(load(file(text), features=1)) == count


@pytest.mark.parametrize("row", ["{},{},{}", "{} {} {}", "{},{},{},{{5}}", "{{0 {}, 1 {}, 2 {}}}, {{0.5}}"])
def test_arff_comments_weights_escapes_and_classes(file, row):
    written = ["NA", r"'it\'s, 5%'", r'"a\\b\tc"', "'?'", "?"]
    header = (
        f"@attribute 'a\\'s' real % first\n@attribute b real\n@attribute c {{{','.join(written[:4])}}} % c\n@data\n"
    )
    data = load(
        file(header + "".join(row.format(k, k / 2, label) + f" % it's {k}\n" for k, label in enumerate(written)))
    )
    assert (data.feature_names, data.y.tolist()) == (("a's", "b"), ["NA", "it's, 5%", "a\\b\tc", "?"])
    assert any("weights" in note for note in data.notes) == ("5" in row)
