import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz import fit
from svmviz.core.data.samples import SHAPES, generate
from svmviz.core.study.frame import Trainer
from svmviz.core.study.own_line import Attempt, Line
from svmviz.core.study.pins import Pin
from svmviz.io.experiment import load_experiment, save_experiment
from svmviz.io.opening import open_arrays, open_sample
from svmviz.scene.canvas import canvas_figure
from svmviz.scene.palette import LIGHT


@pytest.mark.parametrize("seed", range(6))
def test_no_line_costs_less_than_libsvms_and_settling_only_lowers_the_cost(seed):
    rng, data = np.random.default_rng(seed), generate("clouds", 60, seed=seed)
    scale, C, weights = bool(seed % 2), 10 ** rng.uniform(-1, 1), {1: 3}
    X = data.X * [1, 30 if scale else 1] + (1e4 if seed > 3 else 0)
    model = fit(X, data.y, kernel="linear", C=C, scale=scale, class_weight=weights, tol=1e-8)
    seen = (X - X.mean(axis=0)) / (X.std(axis=0) if scale else 1)
    theirs = SVC(kernel="linear", C=C, class_weight=weights, tol=1e-8).fit(seen, data.y)
    slack = np.clip(1 - data.y * theirs.decision_function(seen), 0, None)
    best = Attempt.best(model)
    assert best.cost == pytest.approx(np.sum(theirs.coef_**2) / 2 + C * slack @ np.where(data.y > 0, 3, 1), rel=1e-4)

    line = Line(X[rng.choice(len(X), 2, replace=False)], rng.uniform(0.1, 5))
    mine = Attempt.of(line, model.training)
    assert [*mine(line.handles), mine.width] == pytest.approx([0, 0, line.width], abs=1e-9)
    costs = [mine.towards(best, share).cost for share in np.linspace(0, 1, 20)]
    assert (np.diff(costs) < 0).all()
    assert Attempt.of(best.line_like(line), model.training).cost == pytest.approx(best.cost)


@pytest.mark.parametrize("view", ["slice", "margin"])
@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        ("moons", {"kernel": "poly", "probability": True}),
        ("three classes", {"svm": "nu-svc", "scale": True}),
        ("ten-features", {"kernel": "sigmoid"}),
        ("sinc", {"scale": True}),
        ("sinc", {"epsilon": 9}),
        ("blobs", {}),
    ],
)
def test_any_pin_is_saved_exactly_and_drawn(tmp_path, sample, changes, view):
    if sample in SHAPES:
        opened = open_sample(sample)
    else:
        points = generate("xor").X
        opened = open_arrays(points, np.array(list("abc"))[(points > 0).sum(axis=1)], {})
    experiment = opened.experiment.projected(kind=view)
    model = Trainer().frame(experiment.but(settings=experiment.settings.but(**changes))).model
    save_experiment(experiment.but(pins=(Pin.of(model, "before"),)), tmp_path / "pinned.svmviz")
    again, X = load_experiment(tmp_path / "pinned.svmviz"), model.training.X
    assert again.pins[0].predictor.values(X) == pytest.approx(model.values(X), abs=1e-12)
    assert again.pins[0].predictor.predict(X).tolist() == pytest.approx(model.predict(X).tolist())
    assert any(
        part.label.startswith("pin 1") for part in canvas_figure(Trainer().frame(again), LIGHT, detail=20).entries
    )
