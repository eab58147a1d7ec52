"""Run as a program, this compiles into the cache every hot loop that the window can reach.

They come in the order that a new user will need them. The first picture's come last, since the window orders those.
"""

import numpy as np

from svmviz.core.data.samples import generate
from svmviz.core.grading.check import Checker
from svmviz.core.models.model import fit
from svmviz.core.models.run import trace
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer, training_of
from svmviz.io.opening import open_sample, sample_experiment
from svmviz.io.submission import parse_submission
from svmviz.scene.canvas import Picture
from svmviz.scene.palette import LIGHT


def warm_up() -> None:
    moons, few = open_sample("moons").experiment, generate("moons")
    trace(few.X, few.y)[0].working.gain(0.0, 0.0)
    _draw(moons.but(step=1))
    for sample in "separable", "sinc", "checkerboard", "ten-features":
        _draw(open_sample(sample).experiment)
    _draw(moons.but(step=1, picks=((0, 0, 1),)))
    _large_problems()
    _draw(moons.but(settings=moons.settings.but(kernel="rbf + dot + exp(-dist)")))
    report = Checker(training_of(moons)).check(parse_submission("i,j,alpha_i,alpha_j,b\n0,1,0.5,0.5,0"))
    _draw(moons.but(step=1, given=report.run))
    for kernel in "poly", "rbf":
        fit(few.X, few.y, kernel=kernel, gamma=0.02, C=1e9)  # So large a C needs the precise sums.
    _draw(moons)


def _large_problems() -> None:
    crowd = sample_experiment("moons", generate("moons", 3000, 0.3))  # Large enough for a working set.
    for change in {}, {"sigma": 0.05}, {"kernel": "exponential"}:
        _draw(crowd.but(settings=crowd.settings.but(**change)))
    some = generate("moons", 400)
    fit(some.X, some.y, kernel="exponential", sigma=0.05)  # Here the pivots give way to SMO.
    table = generate("ten-features", 2000)
    for X, kernel in (table.X, "rbf"), (np.tile(table.X, 8), "exponential"):
        fit(X, table.y, kernel=kernel).predict(X)


def _draw(experiment: Experiment) -> Frame:
    frame = Trainer().frame(experiment)
    Picture.of(frame, LIGHT)
    return frame


if __name__ == "__main__":
    warm_up()
