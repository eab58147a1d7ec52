from pathlib import Path

import numpy as np
import pytest
from libsvm import svmutil
from PIL import Image
from sklearn.datasets import make_classification
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svmviz
from svmviz.core.data.samples import generate
from svmviz.io import save_points


@pytest.fixture
def table(cli):
    """Four features in very different units, and three classes with names."""
    X, y = make_classification(150, 4, n_informative=3, n_redundant=0, n_classes=3, random_state=0)
    X, y = (X * [1, 1, 100, 1000]).round(4), np.array(["ant", "bee", "fly"])[y]
    rows = [",".join([*map(str, point), label]) for point, label in zip(X, y, strict=True)]
    Path("table.csv").write_text("\n".join(["a,b,c,d,kind", *rows]))
    return X, y


def test_the_three_point_answer(cli):
    Path("three.txt").write_text("3 3 1\n4 3 1\n1 1 -1\n")
    result = cli("train three.txt --kernel linear -C inf --json")
    assert result.status == 0
    expected = {"n": 3, "features": 2, "status": "converged", "b": -2, "n_support": 2, "accuracy": 1}
    assert {key: result.json[key] for key in expected} == expected
    assert result.json["margin"] == pytest.approx(2 * 2**0.5)


def test_standardising_is_suggested_whatever_sigma_is(cli, table):
    X, y = table
    scaled = StandardScaler().fit_transform(X)
    assert cli("train table.csv --json").json["accuracy"] == SVC(gamma=0.25).fit(scaled, y).score(scaled, y)
    assert "standardised" in cli("train table.csv").out
    assert cli("train table.csv --sigma 5 --json").json["accuracy"] == SVC(gamma=0.02).fit(scaled, y).score(scaled, y)
    assert not cli("train table.csv --no-scale --json").json["settings"]["scale"]


def test_an_option_line_means_what_it_does_to_libsvm(cli):
    data = generate("moons")
    theirs = svmutil.svm_train(data.y, data.X, "-q -c 4 -t 1 -r 1")
    ours = cli("train moons --libsvm '-c 4 -t 1 -r 1 -v 3' --json --model moons.model").json
    assert (ours["n_support"], ours["b"]) == (theirs.get_nr_sv(), pytest.approx(-theirs.rho[0], abs=5e-3))
    assert 0.8 < ours["cv_accuracy"] < 1
    svmutil.svm_save_model("theirs.model", theirs)
    expected = svmutil.svm_predict([], data.X, theirs, "-q")[0]
    for model in "moons.model", "theirs.model":
        assert cli(f"predict {model} moons --json").json["predictions"] == expected


def test_a_model_with_names_predicts_unlabelled_columns_in_any_order(cli, table):
    X, y = table
    assert cli("train table.csv --model table.model").status == 0
    Path("new.csv").write_text("\n".join(["d,c,b,a", *(",".join(map(str, point[::-1])) for point in X[:20])]))
    assert cli("predict table.model new.csv").out.split() == svmviz.fit(X, y, scale=True).predict(X[:20]).tolist()


def test_a_test_file_and_a_held_out_share(cli):
    train, test = generate("sinc"), generate("sinc", 30, seed=4)
    save_points(test, "test.mat")
    errors = svmviz.fit(train.X, train.y, "epsilon-svr", sigma=0.6).predict(test.X) - test.y
    assert cli("train sinc --test test.mat --json --figure sinc.svg").json["test_mse"] == pytest.approx(
        np.mean(errors**2)
    )
    result = cli("train moons --holdout 0.25 --json").json
    assert (result["n"], np.sum(result["test_confusion"], axis=1).tolist()) == (90, [15, 15])


def test_a_recorded_run_passes_its_own_check(cli):
    data = generate("ring")
    result = cli("train ring --rule simplified --seed 3 --trace run.csv --worked run.tex --json").json
    assert result["steps"] == len(svmviz.trace(data.X, data.y, "simplified", sigma=0.6, seed=3))
    assert cli("check ring run.csv --json").json["ok"]
    wrong = cli("check ring run.csv -C 0.2 --json --figure check.png")
    assert (wrong.status, wrong.json["ok"], wrong.json["first_wrong_step"]) == (1, False, 1)


def test_training_that_does_not_converge_exits_with_1(cli):
    assert cli("train moons --rule platt --max-steps 5").status == 1
    result = cli("train clouds -C inf --figure none.png")
    assert (result.status, "Not separable" in result.out) == (1, True)


def test_search_gives_the_python_result(cli):
    data = generate("xor")
    result = cli("search xor --log2c -3,3,2 --log2g -4,2,3 --folds 4 --json --figure map.pdf").json
    found = svmviz.search(data.X, data.y, [1 / 8, 1 / 2, 2, 8], [1 / 16, 1 / 2, 4], folds=4)
    assert (result["scores"], result["best"]) == (found.scores.tolist(), found.best)
    assert np.shape(cli("search clouds --svm nu-svc --kernel linear --json").json["scores"]) == (9, 1)
    assert cli("search xor -C 3 --json").json["C"] == [3]


def test_compare_captions_each_panel(cli):
    data = generate("ring")
    result = cli("compare ring --vary sigma=0.3,4 --vary C=0.6,10 --figure grid.svg")
    count = SVC(C=0.6, gamma=1 / 32).fit(data.X, data.y).n_support_.sum()
    assert result.out.splitlines()[1].startswith(f"σ = 4, C = 0.6: {count} SV")
    assert "σ = 0.3, C = 10" in Path("grid.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("subject", ["", "--sweep sigma=3,0.2"])
def test_animations(cli, subject):
    assert cli(f"train xor --animation run.gif --frames 6 --dpi 40 {subject}").status == 0
    with Image.open("run.gif") as gif:
        assert gif.n_frames == 6


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train absent.csv", "absent.csv does not exist"),
        ("train moons -C -1", "C must be a number above 0"),
        ("train moons -C many", "give a number"),
        ("train moons --kernel wavelet", "no kernel called 'wavelet'"),
        ("train moons --sigma 1 --gamma 1", "one setting"),
        ("train moons --figure out.bmp", ".png, .svg or .pdf"),
        ("train moons --figure absent/out.png", "folder does not exist"),
        ("train moons --figure out.png --size 200,200", "million pixels"),
        ("train moons --model out.model --animation out.gif --sweep sigma=1", "a first and a last"),
        ("train moons --libsvm '-t 4'", "precomputed"),
        ("train moons --libsvm '-t 0' -C 3", "Put C in its line"),
        ("train table.csv --figure out.png --axes 1,9", "no axis"),
        ("train table.csv --rule platt", "Name two of ant, bee, fly"),
        ("train table.csv --svm epsilon-svr", "needs a number"),
        ("train blobs --svm c-svc", "use one-class"),
        ("search moons --folds 1", "number of folds"),
        ("search moons --log2c 1,2", "give 3 numbers"),
        ("compare separable --vary sigma=1,2 --figure out.png", "no effect"),
        ("predict table.csv moons", "table.csv"),
        ("tran moons", "unrecognized"),
    ],
)
def test_bad_input_gets_one_message(cli, table, line, cause):
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not list(Path().glob("out.*"))


def test_an_experiment_can_be_predicted_and_tested_on(cli):
    saved = Path(__file__).parents[1] / "io" / "version1.svmviz"
    assert cli(f"train '{saved}' --test '{saved}' --model m --json").json["test_accuracy"] == 1
    assert cli(f"predict m '{saved}' --json").json["accuracy"] == 1


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("train moons --test empty.csv", 2, "Cannot read empty.csv"),
        ("check moons empty.csv", 2, "Cannot read empty.csv"),
        ("trian moons", 2, "Choose from train, predict"),
        ("train three.csv --rule platt", 2, "--classes a,b"),
        ("train moons --max-steps 3", 0, "Add --rule"),
    ],
)
def test_messages_name_the_file_or_the_flag(cli, line, status, words):
    Path("empty.csv").touch()
    Path("three.csv").write_text("1,5,a\n2,3,b\n3,3,c\n")
    result = cli(line)
    assert result.status == status
    assert words in result.err
