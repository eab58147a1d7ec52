"""The commands on a table with many features, whose columns have very different scales."""

import numpy as np
import pytest
from sklearn.datasets import make_classification

from svmviz import Dataset
from svmviz.core.models import model
from svmviz.io import save_points


@pytest.fixture(autouse=True)
def table(tmp_path):
    X, y = make_classification(150, 6, n_informative=4, n_classes=3, class_sep=2, random_state=0)
    names = ("a", "b c", "d", "e", "f", "g")
    save_points(Dataset(X * np.geomspace(1, 900, 6), y.astype(float), feature_names=names), tmp_path / "my data.csv")


@pytest.mark.parametrize(
    "flags",
    ["", "--holdout 0.3 --seed 4", "--test 'my data.csv' --features 'a,b c,g' --no-scale", "--svm nu-svc --sigma 2",
     "--libsvm '-t 1 -d 2 -w1 3' --scale --log2g=-3,-2,1", "--kernel linear --class-weight 1=2,0=0.5"],
)  # fmt: skip
def test_search_ends_with_the_command_that_trains_its_winner(cli, flags):
    line = f"search 'my data.csv' {flags} {'--nus 0.2,0.4,0.2' if 'nu-svc' in flags else '--log2c=-1,3,2'}"
    found, command = cli(f"{line} --json").json, cli(line).out.splitlines()[-1]
    trained = cli(f"{command.removeprefix('svmviz ')} --folds 5 --json").json
    assert trained["cv_accuracy"] == found["score"]
    assert trained.get("test_accuracy") == found.get("test_accuracy")
    assert ("test_accuracy" in found) == ("--holdout" in flags or "--test" in flags)


@pytest.mark.parametrize("header", ["", ",".join(f"c{k}" for k in range(1010)) + ",class"])
def test_only_the_chosen_columns_of_a_test_file_count(cli, header):
    table = np.column_stack([np.random.default_rng(0).normal(size=(12, 1010)), np.arange(12) % 2])
    table[:3, 5] = np.nan
    np.savetxt("wide.csv", table, "%.2f", ",", header=header)
    result = cli("train wide.csv --features 1009,3 --test wide.csv --json").json
    assert result["test_confusion"] == result["confusion"]


def test_the_data_alone_decides_on_standardising(cli):
    lines = "", "--sigma 2", "--gamma 0.1", "--libsvm '-g 0.1'", "--sigma 2 --no-scale"
    scaled = [cli(f"train 'my data.csv' {flags} --json").json["settings"]["scale"] for flags in lines]
    assert scaled == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("flags", "words"),
    [("", "wrong side"), ("--view margin --classes 0,2", "across w"), ("--axes 'G,b c'", ">b c<"),
     ("--view pca --axes 2,3", "PC 3")],
)  # fmt: skip
def test_a_figure_shows_any_view_and_trains_once(cli, tmp_path, monkeypatch, flags, words):
    calls, solve = [], model.solve
    monkeypatch.setattr(model, "solve", lambda *arguments: calls.append(1) or solve(*arguments))
    assert cli(f"train 'my data.csv' --figure out.svg {flags}").status == 0
    assert words in (tmp_path / "out.svg").read_text(encoding="utf-8")
    assert len(calls) == 3  # Once for each pair of classes.


def test_the_other_pictures_take_many_features(cli, tmp_path):
    assert cli("compare ten-features --vary sigma=1,3 --figure compare.png").status == 0
    assert cli("train ten-features --animation run.gif --frames 3 --trace run.csv").status == 0
    assert cli("train ten-features --animation sweep.gif --sweep sigma=3,1 --frames 2 --view pca").status == 0
    assert cli("check ten-features run.csv --figure check.png").status == 0
    assert {path.name for path in tmp_path.iterdir()} >= {"compare.png", "run.gif", "sweep.gif", "check.png"}
