import json

import numpy as np
import pytest

from svmviz import fit, load
from svmviz.cli.main import main


def printed(capsys, *words):
    main(["train", *map(str, words)])
    return capsys.readouterr().out


def test_the_textbook_exercise(tmp_path, capsys):
    (file := tmp_path / "three.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    assert "    0.5x₁ + 0.5x₂ − 2 = 0\n" in printed(capsys, file, "--kernel", "linear")
    fields = json.loads(printed(capsys, file, "--kernel", "linear", "--rule", "simplified", "--json"))
    assert [fields[name] for name in ("support", "alpha", "w", "b")] == [[1, 3], [0.25, 0.25], [0.5, 0.5], -2]
    assert fields["equation"] == "0.5x₁ + 0.5x₂ − 2 = 0"
    assert "w" not in json.loads(printed(capsys, file, "--json"))


@pytest.mark.parametrize("classes", [2, 3])
def test_w_and_b_are_in_the_units_of_the_data(classes, tmp_path, capsys):
    random, sample = np.random.default_rng(0), tmp_path / "points.csv"
    y = np.arange(60) % classes
    np.savetxt(sample, np.column_stack([(random.normal(size=(60, 3)) + y[:, None]) * [1, 20, 300], y]), delimiter=",")
    fields = json.loads(printed(capsys, sample, "--kernel", "linear", "-C", 1, "--scale", "--json"))
    data = load(sample)
    model = fit(data.X, data.y, kernel="linear", scale=True)
    assert data.X @ np.transpose(fields["w"]) + fields["b"] == pytest.approx(model.decision_function(data.X))
    assert fields["support"] == (model.support + 1).tolist()
    assert fields["alpha"] == pytest.approx(model.alpha[model.support])
