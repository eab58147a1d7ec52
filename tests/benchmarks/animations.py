"""Animations, from the experiment to the file."""

import tempfile
from pathlib import Path

from svmviz.core.data.samples import generate
from svmviz.core.study.experiment import Experiment
from svmviz.core.svm.settings import Settings
from svmviz.export.animating import save_animation
from svmviz.export.animation import Animation
from tests.benchmarks.timing import judged, ours_timed, show

SHAPES = {"moons": {}, "sinc": {"svm": "epsilon-svr"}, "checkerboard": {"sigma": 0.2}}
"""The last has very long contours, which are most of a page's size."""


def animations(seed):
    """A run as a GIF and as a page, at a usual size and at ten times that"""
    with tempfile.TemporaryDirectory() as folder:
        for name, frames, usual, C, within in ("run.gif", 100, 200, 1, 2), ("run.html", 401, 120, 100, 3):
            for shape, n in *((shape, usual) for shape in SHAPES), ("moons", 10 * usual):
                settings = Settings().but(C=C, max_steps=10_000, **SHAPES[shape])
                experiment = Experiment.of(generate(shape, n, 0.3, seed), settings)
                save(experiment, shape, frames, Path(folder, name), within if n == usual else None)


def save(experiment, shape, frames, path, within):
    is_page = path.suffix == ".html"

    def work():
        save_animation(animation := Animation.of(experiment, frames, page=is_page), path)
        return len(animation.stages)

    seconds, count = ours_timed(work)
    what = f"{'page' if is_page else 'GIF'} of {count} frames, {shape}, n = {len(experiment.points):,}"
    size = f"{(megabytes := path.stat().st_size / 1e6):.1f} MB"
    verdict = judged(what, size, "3 MB", megabytes < 3) if is_page and within else ""
    show(what, seconds, note=f"{size} {verdict}", within=within)
