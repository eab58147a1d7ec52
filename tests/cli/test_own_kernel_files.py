"""The user's own kernel on the command line, and in the files that hold it."""

import json
import shlex

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.svm import SVC

import svmviz
from svmviz import InputError
from svmviz.cli.main import main
from svmviz.core.study.frame import Trainer
from svmviz.core.study.looking import looked_at
from svmviz.core.study.pins import Pin
from svmviz.export.code import as_code
from svmviz.io.experiment import load_experiment, save_experiment
from svmviz.io.model_file import load_model, save_model
from svmviz.io.opening import open_arrays, open_file

RNG = np.random.default_rng(3)
X, NEW = RNG.normal(size=(40, 2)), RNG.normal(size=(12, 2))
Y, NEW_Y = (np.digitize(each[:, 0] * each[:, 1], [-0.3, 0.3]) for each in (X, NEW))
K, ROWS = (X @ X.T + 1) ** 2, (NEW @ X.T + 1) ** 2


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    order = np.random.default_rng(0).permutation(40)  # The numbers, not the lines, say which column is whose.
    for name, labels, serials, rows in ("train", Y[order], order + 1, K[order]), ("test", NEW_Y, "?" * 12, ROWS):
        lines = [
            " ".join([f"{label} 0:{serial}", *(f"{k}:{value!r}" for k, value in enumerate(row.tolist(), 1))])
            for label, serial, row in zip(labels, serials, rows, strict=True)
        ]
        (tmp_path / name).write_text("\n".join(lines) + "\n")

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in line else printed.out + printed.err

    return run


@pytest.mark.parametrize("flags", ["", "--kernel precomputed", "--libsvm '-t 4 -c 1'"])
def test_libsvm_files(run, flags):
    theirs = SVC(kernel="precomputed").fit(K, Y)
    found = run(f"train train {flags} --test test --model m --folds 3 --json")
    assert (found["settings"]["kernel"], found["test_accuracy"]) == ("precomputed", theirs.score(ROWS, NEW_Y))
    assert run("predict m test --json")["predictions"] == theirs.predict(ROWS).tolist()


def test_a_rows_number_is_no_feature(run):
    assert run("train train").startswith("40 points, 3 classes\n")
    places = looked_at(open_file("train").experiment, "pca").places.points
    rows = svmviz.load("train").X[:, 1:]
    assert abs(places) == pytest.approx(abs(PCA(2).fit_transform(rows)))


def test_a_function_of_two_single_points_is_told_what_it_gets():
    with pytest.raises(ValueError, match=r"(?s)not aligned.*points as the rows of A and B"):
        svmviz.fit(X, Y, kernel=np.dot)


def test_libsvm_and_svmviz_read_each_others_models(run, tmp_path):
    svmutil = pytest.importorskip("libsvm.svmutil")
    run("train train --model ours")
    labels, rows = svmutil.svm_read_problem("train")
    svmutil.svm_save_model("theirs", svmutil.svm_train(svmutil.svm_problem(labels, rows, isKernel=True), "-t 4 -q"))
    new, expected = [dict(enumerate([0, *row])) for row in ROWS], SVC(kernel="precomputed").fit(K, Y).predict(ROWS)
    assert svmutil.svm_predict(NEW_Y, new, svmutil.svm_load_model("ours"), "-q")[0] == expected.tolist()
    assert run("predict theirs test --json")["predictions"] == expected.tolist()


@pytest.mark.parametrize(
    "line",
    [
        "train train --holdout 0.25 --figure a.png",
        "train train --classes 0,1 --worked a.tex --trace a.csv",
        "search train --log2c 0,2,2 --holdout 0.2",
        "train moons --kernel 'rbf + 0.1*linear' --worked a.md --figure a.svg --view margin",
        "train sinc --kernel 'exp(-sqrt(abs(x1 - z1)))' --figure a.png",
        "train ten-features --kernel 'min(abs(x10), abs(z10))' --scale --figure a.png --view slice",
        "train moons --kernel -dist",
        "compare moons --vary 'kernel=linear,min(x1, z1),(dot+1)^2' --figure a.png",
    ],
)
def test_commands(run, line):
    assert "Traceback" not in run(line)


def test_a_search_gives_a_command_that_trains_its_winner(run):
    found = run("search moons --kernel '1/(1 + gamma*dist^2)' --log2c 0,0,1 --log2g 0,2,2 --json")
    settings = run(f"{found['command'].removeprefix('svmviz ')} --json")["settings"]
    assert (settings["kernel"], settings["gamma"]) == ("1/(1 + gamma*dist^2)", found["best"]["gamma"])


def test_a_trace_passes_its_check(run):
    run("train moons --kernel '(dot + 1)^2' --trace t.csv")
    assert run("check moons t.csv --kernel '(dot + 1)^2' --json")["ok"]
    assert not run("check moons t.csv --kernel '(dot + 2)^2' --json", 1)["ok"]


def test_the_answer_for_xor_is_exact(run, tmp_path):
    (tmp_path / "xor.csv").write_text("x1,x2,y\n1,1,-1\n-1,-1,-1\n1,-1,1\n-1,1,1\n")
    printed = run("train xor.csv --kernel '(dot + 1)^2'")
    assert "1/8" in printed
    assert "f(x) = −x₁x₂" in printed


@pytest.mark.parametrize(
    ("kernel", "points", "new", "scale"),
    [("poly + 1/(1 + gamma*dist)", X, NEW, False), ("rbf*x1*z1", 9 * X, NEW, True), ("precomputed", K, ROWS, False)],
)
def test_saved_models_and_experiments_predict_alike(tmp_path, kernel, points, new, scale):
    experiment = open_arrays(points, Y, {"kernel": kernel, "scale": scale}).experiment
    model = Trainer().frame(experiment).model
    save_model(model, tmp_path / "m")
    save_experiment(experiment.but(pins=(Pin.of(model, "pin"),)), tmp_path / "e.svmviz")
    loaded = load_experiment(tmp_path / "e.svmviz")
    for other in load_model(tmp_path / "m"), Trainer().frame(loaded).model, loaded.pins[0].predictor:
        np.testing.assert_allclose(other.values(new), model.values(new), atol=1e-9)


def test_a_saved_formula_is_only_ever_parsed(tmp_path):
    experiment = open_arrays(X, Y, {"kernel": "dot + 1"}).experiment
    save_experiment(experiment, tmp_path / "e.svmviz")
    save_model(Trainer().frame(experiment).model, tmp_path / "m")
    for name, load in ("e.svmviz", open_file), ("m", load_model):
        (tmp_path / name).write_text((tmp_path / name).read_text("utf-8").replace("dot + 1", "print(1)"), "utf-8")
        with pytest.raises(InputError, match="no name “print”"):
            load(tmp_path / name)


def test_an_export_holds_the_kernel_or_says_that_it_cannot(tmp_path):
    formula = svmviz.fit(X, Y, kernel="poly + exp(-dist/sigma) + x1*z1", coef0=-0.0, tol=1e-6)
    exec(as_code("sklearn", formula), script := {})
    assert script["model"].predict(NEW).tolist() == formula.predict(NEW).tolist()
    assert "-t 4" in as_code("libsvm", svmviz.fit(K, Y, kernel="precomputed"))
    experiment = open_arrays(X, Y, {"kernel": lambda A, B: A @ B.T}).experiment
    function = Trainer().frame(experiment).model
    for export in (
        lambda: as_code("libsvm", formula),
        lambda: as_code("matlab", formula),
        lambda: as_code("sklearn", function),
        lambda: save_model(function, tmp_path / "m"),
        lambda: save_experiment(experiment, tmp_path / "e.svmviz"),
    ):
        with pytest.raises(InputError, match=r"cannot hold|has no"):
            export()
    assert not list(tmp_path.iterdir())
