import subprocess
import sys

import pytest

from svmviz.core.errors import InputError
from svmviz.io import load, read_pasted

POINTS = [[0.5, 2.25], [-1.5, 3.0], [4.0, 0.75]]


@pytest.mark.parametrize(
    "text",
    [
        "0.5,2.25,1\n-1.5,3,-1\n4,0.75,1\n",
        "0.5, 2.25, 1,\r\n-1.5, 3, -1,\r\n4, 0.75, 1,",
        "0,5;2,25;1\r-1,5;3;-1\r4;0,75;1\r",
        "0,5\t2,25\t1\n-1,5\t3\t-1\n4\t0,75\t1\n",
        "0,5 2,25 1\n-1,5 3 -1\n4 0,75 1\n",
        '"0,5","2,25","1"\n"-1,5","3","-1"\n"4","0,75","1"\n',
        "   0.5   2.25   +1\n  −1.5   3.00   -1\n   4e0    .75   +1\n",
        "0.5 2.25\t1\n-1.5 3\t-1\n4 0.75\t1\n",
        "0.5\t\t2.25\t1\n-1.5\t3\t-1\n4\t0.75\t1\n",
        "0.5 2.25 1;\n-1.5 3 -1;\n4 0.75 1;\n",
        "0.5，2.25，1\n-1.5，3，-1\n4，0.75，1\n",
        "0.5|2.25|1\n-1.5|3|-1\n4|0.75|1\n",
        "% by hand, today\n\n0.5,2.25,1 # first\n,,\n# next\n-1.5,3,-1\n\n4,0.75,1\n\n",
        "sep=;\n;a;b;c\n;0.5;2.25;1\n;-1.5;3;-1\n;4;0.75;1\n",
    ],
)
def test_layouts_of_one_table(file, text):
    data = load(file(text))
    assert (data.X.tolist(), data.y.tolist(), data.notes) == (POINTS, [1, -1, 1], ())


@pytest.mark.parametrize(
    ("encoding", "names", "labels"),
    [
        ("utf-8-sig", ("长度", "宽度"), ["是", "否", "是"]),
        ("utf-8", ("Größe", "β"), ["Luë Gîtö", "α", "Luë Gîtö"]),
        ("utf-16", ("长度", "宽度"), ["是", "否", "是"]),
        ("gbk", ("长度", "宽度"), ["是", "否", "是"]),
        ("cp1252", ("Größe", "Länge"), ["grün", "weiß", "grün"]),
    ],
)
def test_encodings(file, encoding, names, labels):
    rows = [f"{a},{b},{label}" for (a, b), label in zip(POINTS, labels, strict=True)]
    data = load(file("\n".join([",".join([*names, "label"]), *rows]), encoding))
    assert (data.feature_names, data.y.tolist()) == (names, labels)


def test_title_units_and_footer_are_skipped_and_told(file):
    data = load(file("Week 3,,\n\nw,h,kind\n(cm),(cm),\n0.5,2.25,a\n-1.5,3,b\n4,0.75,a\nSource: lab\n"))
    assert (data.X.tolist(), data.feature_names) == (POINTS, ("w", "h"))
    assert data.notes == ("Skipped text around the data, on lines 1, 4, 8.",)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('"w" "h" "kind"\n"7" 0.5 2.25 "a b"\n"3" -1.5 3 "c"\n"9" 4 0.75 "a b"\n', ("w", "h")),
        (",w,h,kind\n7,0.5,2.25,a b\n3,-1.5,3,c\n9,4,0.75,a b\n", ("w", "h")),
        (",0,1,2\n7,0.5,2.25,a b\n3,-1.5,3,c\n9,4,0.75,a b\n", ("x₁", "x₂")),
        ("# w h kind\n0.5 2.25 'a b'\n-1.5 3 c\n4 0.75 'a b'\n", ("w", "h")),
    ],
)
def test_headers_of_r_pandas_and_numpy(file, text, names):
    data = load(file(text))
    assert (data.X.tolist(), data.feature_names, data.y.tolist()) == (POINTS, names, ["a b", "c", "a b"])


def test_gaps_and_typing_slips_are_counted(file):
    data = load(file("w,h,kind\n0.5,2.25,a\n1,NA,b\n-1.5,3,b\n2.x,1,a\n4,0.75,a\n3,inf,a\n5,6,b\n7,2"))
    assert data.X.tolist() == [*POINTS, [5, 6]]
    assert data.notes == (
        "Line 5: “2.x” is not a number.",
        "Left out 4 rows with a missing value (the first is line 3).",
    )


@pytest.mark.parametrize(
    "text",
    [
        'pay,age,class\n"$1,200.50",30,a\n"2,000",41,b\n',
        "pay;age;class\n1.200,5;30;a\n2 000;41;b\n",
        "pay;age;class\n1.200,5;30;a\n2.000;41;b\n",
    ],
)
def test_thousands_separators(file, text):
    assert load(file(text)).X.tolist() == [[1200.5, 30], [2000, 41]]


def test_a_comma_that_could_be_either_is_told(file):
    data = load(file("pay\tage\tclass\n1,200\t30\ta\n2,000\t41\tb\n"))
    assert data.X[:, 0].tolist() == [1200, 2000]
    assert "“1,200” as 1200" in data.notes[0]


def test_pasted_cells():
    source = read_pasted("sepal length\twidth\tkind\r\n0.5\t2.25\tred oak\r\n-1.5\t3\telm\r\n4\t0.75\tred oak\r\n")
    data = source.dataset(source.guess())
    assert (data.X.tolist(), data.feature_names) == (POINTS, ("sepal length", "width"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("w,h,class\n", "no columns of numbers"),
        ("1\n2\n1\n2\n", "no coordinates"),
        ("1,2,1\n2,3,1\n3,1,5,-1\n4,4,1\n", "Line 3 has 4 values"),
        ('1,2,a\n2,3,"b\n3,1,a\n4,4,b\n', "Line 2 has a quote"),
        ("<!DOCTYPE html><p>1,2</p>", "web page"),
        (b"\x89PNG\r\n", "picture"),
        (bytes(range(256)) * 4, "not text"),
        pytest.param("1,2,1\n" * 250_000, "limit is 200,000", id="long"),
        pytest.param(("1.5," * 1500 + "1\n") * 3, "limit is 1,000", id="wide"),
    ],
)
def test_refusals(file, content, message):
    with pytest.raises(InputError, match=message):
        load(file(content))


def test_a_csv_loads_no_heavy_library(file):
    heavy = "{'python_calamine', 'h5py', 'scipy.io'}"
    script = f"import sys, svmviz.io; svmviz.io.load(sys.argv[1]); assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script, file("1,2,1\n2,1,-1\n")], check=True)


def test_a_slip_in_the_first_row_does_not_make_it_the_header(file):
    data = load(file("w,h,kind\nabout 1,2,b\n０．５,2.25,a\n1.5-,3,b\n4,0.75,a\n"))
    assert (data.X.tolist(), data.feature_names) == (POINTS, ("w", "h"))
    assert "Line 2" in data.notes[0]


def test_points_in_columns(file):
    rows = [range(0, 24, 2), range(0, -12, -1), [0, 1] * 6]
    data = load(file("\n".join(",".join(map(str, row)) for row in rows)))
    assert (data.X[5].tolist(), data.y[5], data.notes) == ([10, -5], 1, ("Took each of the 12 columns as a point.",))


def test_decimal_commas_between_commas_are_told(file):
    assert "“2,05” is one number" in load(file("1,5,2,05,1\n3,25,4,5,-1\n")).notes[0]


def test_a_title_that_begins_with_numbers(file):
    assert load(file("3,2,oak,elm\n0.5,2.25,1\n-1.5,3,0\n4,0.75,1\n")).X.tolist() == POINTS


@pytest.mark.parametrize(
    "text",
    [
        "[[ 0.5   2.25  1.  ]\n [-1.5   3.   -1.  ]\n [ 4.    0.75  1.  ]]\n",
        "data = [[0.5, 2.25, 1],\n  [-1.5, 3, -1],\n  [4, 0.75, 1],\n]\n",
        "(0.5,2.25) +1\n(-1.5,3) -1\n(4,0.75) +1\n",
        "x1 = (0.5, 2.25), 1\nx2 = (-1.5, 3), -1\nx3 = (4, 0.75), 1\n",
    ],
)
def test_points_in_brackets(file, text):
    data = load(file(text))
    assert (data.X.tolist(), data.y.tolist(), data.notes) == (POINTS, [1, -1, 1], ())


def test_a_gap_in_the_first_row_does_not_make_it_a_title(file):
    data = load(file("w,h,kind\n1.5,,\n0.5,2.25,a\n-1.5,3,b\n4,0.75,a\n"))
    assert (data.X.tolist(), data.notes) == (POINTS, ("Left out 1 row with a missing value (line 2).",))


def test_a_header_of_column_numbers_over_whole_numbers(file):
    data = load(file("0,1,2\n" + "".join(f"{k * 7 % 11},{k * k},{k % 2}\n" for k in range(20))))
    assert (len(data), set(data.y)) == (20, {0, 1})


def test_a_header_without_its_last_name_has_no_row_names(file):
    data = load(file("w,h\n0.5,2.25,a\n-1.5,3,b\n4,0.75,a\n"))
    assert (data.X.tolist(), data.feature_names) == (POINTS, ("w", "h"))


@pytest.mark.parametrize("rows", [2, 120])
@pytest.mark.parametrize(
    ("encoding", "header", "labels"),
    [
        ("cp1252", "Höhe,b,class", "ja nein"),
        ("cp1252", "°C,b,class", "yes no"),
        ("cp1252", "Größe,µm,class", "groß klein"),
        ("cp1252", "Größe,b,class", "a b"),
        ("cp1252", "a,h,class", "é c"),
        ("utf-8", "a,h,class", "é c"),
        ("utf-8", "µ,x₁,class", "ü ℃"),
        ("utf-16", "a,x₂,class", "🌳 ’"),
        ("utf-16-le", "a,b,class", "是 否"),
        ("gbk", "a,b,class", "是 否"),
        ("gbk", "長度,寬度,class", "张喆 王玥"),
    ],
)
def test_little_text_among_many_numbers(file, encoding, header, labels, rows):
    lines = [f"{k / 7},{k * k},{labels.split()[k % 2]}" for k in range(rows)]
    data = load(file("\r\n".join([header, *lines]), encoding))
    assert (data.feature_names, data.y[:2].tolist()) == (tuple(header.split(",")[:2]), labels.split())


def test_one_class_in_several_spellings(file):
    data = load(file("a,b,class\n1,2,café\n2,1,Café\n3,5,cafe\u0301\n4,1,tea\n5,5,tea\n6,2,tea."))
    assert data.y.tolist() == ["café"] * 3 + ["tea"] * 3
    assert set(data.notes) == {"Took “Café” as “café”.", "Took “tea.” as “tea”."}
    assert load(file("a,b,class\n1,2,AA\n2,1,Aa\n3,5,aa\n")).y.tolist() == ["AA", "Aa", "aa"]
