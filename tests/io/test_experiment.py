import math
import random
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from svmviz import Dataset, InputError, load
from svmviz.core.data.dataset import indexed_names
from svmviz.core.data.samples import SHAPES, generate
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Trainer
from svmviz.core.study.pins import Pin
from svmviz.core.svm.settings import Settings
from svmviz.io.bundled import sample_path
from svmviz.io.experiment import load_experiment, save_experiment
from svmviz.io.opening import open_sample
from svmviz.scene.canvas import canvas_figure
from svmviz.scene.palette import LIGHT

VERSION_1 = Path(__file__).with_name("version1.svmviz")
VERSION_2 = Path(__file__).with_name("version2.svmviz")


def test_a_version_1_file_opens_whole():
    experiment = load_experiment(VERSION_1)
    assert (experiment.names, experiment.classes) == (("密度", "x₂"), ("no", "yes"))
    assert (experiment.settings.C, experiment.settings.seed) == (math.inf, 7)
    assert (experiment.view, experiment.layers) == ((0, 5, 0.5, 4), {"field", "margins", "w"})
    frame = Trainer().frame(experiment)
    assert frame.model.alpha == pytest.approx([0, 2 / 13, 2 / 13])  # One step on the picked pair, where η = 13.
    assert frame.test_score.accuracy == 1


def test_a_version_1_file_has_the_same_picture_after_saving(tmp_path):
    old = load_experiment(VERSION_1)
    save_experiment(old, tmp_path / "again.svmviz")
    new = load_experiment(tmp_path / "again.svmviz")
    assert (new.equal_axes, new.projection.kind, new.view, new.picks) == (True, "slice", old.view, old.picks)
    assert np.array_equal(Trainer().frame(new).places.points, [[3, 3], [4, 3], [1, 1]])


def test_a_version_2_file_opens_on_its_saved_steps():
    """Its second pair is not the one that the rule would choose, as if another processor had rounded differently."""
    experiment = load_experiment(VERSION_2)
    frame, afresh = Trainer().frame(experiment), Trainer().frame(experiment.but(taken=None))
    assert frame.taken.tolist() == experiment.taken.tolist() != afresh.taken.tolist()
    assert frame.places.points == pytest.approx(experiment.points.coordinates @ [[0.6, 0], [0.8, 0], [0, 1]] - [1, 0])
    assert Trainer().frame(experiment.but(step=10**6)).run_status == "converged"


def test_saving_writes_back_what_was_read(tmp_path):
    save_experiment(load_experiment(VERSION_2), tmp_path / "again.svmviz")
    assert (tmp_path / "again.svmviz").read_text(encoding="utf-8") == VERSION_2.read_text(encoding="utf-8")


def test_a_large_experiment_opens_with_every_digit(tmp_path, monkeypatch):
    X = np.random.default_rng(0).normal(size=(600, 200))
    experiment = Experiment.of(Dataset(X, np.sign(X[:, 0]), feature_names=indexed_names(1, 200)), Settings())
    pin = Pin("before", (model := Trainer().frame(experiment).model).settings, model)
    path = tmp_path / "large.svmviz"
    save_experiment(experiment.but(pins=(pin,)), path)
    assert path.stat().st_size < 2 * 11 * X.size  # The points and the support vectors, at under 11 bytes a number.
    again = load_experiment(path)
    assert np.array_equal(again.points.coordinates, X)
    assert np.array_equal(again.points.codes, experiment.points.codes)
    assert again.pins[0].predictor.decision_function(X) == pytest.approx(model.decision_function(X))

    monkeypatch.setattr("svmviz.io.experiment.MAX_SAVED_BYTES", 1_000_000)
    with pytest.raises(InputError, match="the limit is 1 MB"):  # What could not be opened is not saved.
        save_experiment(experiment, path)
    monkeypatch.undo()
    path.write_text(re.sub('"points": ".{32}', '"points": "', path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match="damaged"):
        load_experiment(path)


@pytest.mark.parametrize("seed", range(4))
def test_a_mutated_file_opens_or_is_refused(tmp_path, seed):
    rng, path, fields = random.Random(seed), tmp_path / "bad.svmviz", VERSION_2.read_text(encoding="utf-8")
    values = list(re.finditer(r"(?<=[ \[])(-?[\d.]+|null|true|false|\"\w+\"|\[[^][]*\])(?=[,\]}\n])", fields))
    for value in rng.sample(values, 40):
        other = rng.choice(["-1", "7", "0.5", "null", '"a"', "[]", "[0, 0]", "{}", "1e400", "10" * 12, "true"])
        path.write_text(fields[: value.start()] + other + fields[value.end() :], encoding="utf-8")
        with suppress(InputError):
            frame = Trainer().frame(load_experiment(path))
            assert canvas_figure(frame, LIGHT, detail=8).parts


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3', "Upgrade svmviz"),
        ('"svmviz",', '"other",', "not an svmviz experiment"),
        ("[4.0, 3.0, 1],", "[4.0, 3.0, 1]", "line 18"),
        ("[4.0, 3.0, 1]", "[4.0, 3.0, 5]", "points"),
        ("[4.0, 3.0, 1]", "[NaN, 3.0, 1]", "points"),
        ('"C": "inf"', '"C": 0', "C must be"),
        ('"step": 1', '"step": -1', "step"),
        ("[0.0, 5.0,", "[5.0, 5.0,", "view"),
        ('"holdout"', '"kept"', "holdout"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, old, new, cause):
    path = tmp_path / "bad.svmviz"
    path.write_text(VERSION_1.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_experiment(path)


@pytest.mark.parametrize("name", SHAPES)
def test_both_files_of_each_sample_hold_its_seeded_shape(name):
    shape = generate(name)
    for suffix in ".csv", ".mat":
        data = load(sample_path(name).with_suffix(suffix))
        assert (data.task, data.notes) == (shape.task, ())
        assert np.array_equal(data.X, shape.X)
        assert np.array_equal(data.y, shape.y)
    assert Trainer().frame(open_sample(name).experiment).model.status == "converged"
