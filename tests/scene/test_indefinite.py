"""Without a positive definite kernel there is no duality gap to show."""

import json
import math

import pytest

from svmviz import fit
from svmviz.cli.main import main
from svmviz.core.study.frame import Trainer
from svmviz.core.study.race import race
from svmviz.io.opening import open_sample
from svmviz.scene.charts import objective_chart
from svmviz.scene.multiples import race_sheet
from svmviz.scene.palette import LIGHT
from tests.core.reference import clouds


@pytest.mark.parametrize(
    ("settings", "convex"),
    [({"kernel": "sigmoid"}, False), ({"kernel": "poly", "coef0": -1}, False), ({"kernel": "poly"}, True)],
)
def test_only_a_convex_problem_has_a_gap(settings, convex):
    assert math.isnan(fit(*clouds(), **settings).duality_gap) != convex
    experiment = open_sample("moons").experiment
    experiment = experiment.but(settings=experiment.settings.but(**settings))
    chart = objective_chart(Trainer().frame(experiment.but(step=5)), LIGHT)
    assert {part.label for part in chart.parts if part.label} == ({"dual", "primal", "gap"} if convex else {"dual"})
    sheet = race_sheet(Trainer().frame(experiment), list(race(experiment, ["second-order"])), 5, False, LIGHT)
    assert sheet.scenes[-1].title == ("Duality gap" if convex else "KKT violation")


def test_the_command_line_claims_no_optimum(capsys):
    main(["train", "moons", "--kernel", "sigmoid"])
    printed = capsys.readouterr().out
    assert ("a better solution may exist" in printed, "gap" in printed) == (True, False)
    main(["train", "moons", "--kernel", "sigmoid", "--json"])
    assert json.loads(capsys.readouterr().out)["duality_gap"] is None


@pytest.mark.parametrize("settings", [{"C": math.inf}, {"svm": "nu-svc", "nu": 0.05}])
def test_a_missing_margin_is_put_down_to_the_kernel(settings):
    model = fit(*clouds(200), kernel="sigmoid", **settings)
    assert model.status == "stalled"
    assert "not known to be positive definite" in model.advice
