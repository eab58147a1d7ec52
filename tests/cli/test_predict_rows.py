"""`predict` gives one line for each row of the file."""

import json
from pathlib import Path

import pandas as pd
import pytest

TRAINING = "a,b,class\n0,0,low\n0,1,low\n1,0,low\n5,5,high\n5,6,high\n6,5,high\n"
ROWS = "?,?,low\n0,0,\n,5,high\n5,5,?\n0.5,0,high\nx,1,low\n6,6,high\n5,6\nNA,NA,?\n"
EXPECTED = [None, "low", None, "high", "low", None, "high", "high", None]


@pytest.mark.parametrize("header", ["a,b,class\n", ""])
def test_rows_keep_their_places_and_only_labelled_ones_are_scored(cli, header):
    Path("train.csv").write_text(TRAINING)
    Path("new.csv").write_text(header + ROWS)
    cli("train train.csv --kernel linear --model m")
    assert cli("predict m new.csv").out.splitlines() == [label or "?" for label in EXPECTED]
    result = json.loads(cli("predict m new.csv --json").out)
    assert (result["predictions"], result["accuracy"]) == (EXPECTED, 0.5)


@pytest.mark.parametrize("layout", ["{1},{2},{3},{0}\n", "{0} 1:{1} 2:{2} 3:{3}\n"])
def test_features_that_were_chosen_by_number_are_found_again(cli, layout):
    rows = [(k % 2, 0.5 + k % 3, 0.5 + k % 5, 4.5 * (k % 2) + k / 50) for k in range(20)]
    Path("all").write_text("".join(layout.format(*row) for row in rows))
    cli("train all --features 3,1 --kernel linear --model m")
    assert cli("predict m all").out.split() == [str(row[0]) for row in rows]


def test_a_first_or_last_row_without_any_number_is_a_row(cli):
    Path("train.csv").write_text(TRAINING)
    Path("new.csv").write_text("a,b,class\nlost,lost,low\n0,0,low\n5,5,high\n,,unseen\n")
    cli("train train.csv --kernel linear --model m")
    assert cli("predict m new.csv").out.split() == ["?", "low", "high", "?"]


@pytest.mark.parametrize("features", ["a", "a,b"])
@pytest.mark.parametrize("name", ["new.csv", "new.xlsx"])
def test_a_row_of_empty_cells_is_a_row(cli, name, features):
    Path("train.csv").write_text(TRAINING)
    frame = pd.DataFrame(dict.fromkeys(features.split(","), (None, 0, None, None, 5, 0)))
    (frame.to_csv if name == "new.csv" else frame.to_excel)(name, index=False)
    cli(f"train train.csv --features {features} --kernel linear --model m")
    assert cli(f"predict m {name}").out.split() == ["?", "low", "?", "?", "high", "low"]


def test_probabilities_keep_their_places(cli):
    Path("new.csv").write_text("x1,x2\n0,1\n,1\n1,-0.5\n")
    cli("train moons --probability --model m")
    result = json.loads(cli("predict m new.csv --json").out)
    assert [each is None for each in result["probabilities"]] == [False, True, False]
    assert "accuracy" not in result
