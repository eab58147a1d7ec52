"""Scenes are plain data, so their geometry can be checked against the model."""

import math

import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.svm import SVC, SVR

from svmviz import fit
from svmviz.core.data.dataset import Dataset
from svmviz.core.data.samples import generate
from svmviz.core.notation import read_number
from svmviz.core.study.experiment import LAYERS, Experiment
from svmviz.core.study.frame import Trainer
from svmviz.core.study.search import Search
from svmviz.core.svm.settings import Settings
from svmviz.io.opening import open_sample
from svmviz.scene import space
from svmviz.scene.alpha_box import alpha_box
from svmviz.scene.borders import boundary_paths
from svmviz.scene.canvas import canvas_figure
from svmviz.scene.charts import objective_chart
from svmviz.scene.grid import Grid
from svmviz.scene.palette import LIGHT
from svmviz.scene.parts import Image
from svmviz.scene.scores import edge_warning
from svmviz.scene.space import Camera, surface_scene


def frame_of(sample, step=None, **settings):
    experiment = open_sample(sample).experiment
    return Trainer().frame(
        experiment.but(settings=experiment.settings.but(**settings), layers=frozenset(LAYERS), step=step)
    )


def part(scene, label):
    return next(each for each in scene.entries if each.label == label)


def libsvm(frame, kind=SVC):
    settings, data = frame.model.settings, frame.experiment.dataset()
    return kind(kernel=settings.kernel, gamma=settings.gamma, C=settings.C, tol=1e-7).fit(data.X, data.y)


@pytest.mark.parametrize("sample", ["clouds", "ring", "spirals"])
def test_the_lines_are_level_sets_of_libsvms_function(sample):
    frame = frame_of(sample)
    scene, f = canvas_figure(frame, LIGHT), libsvm(frame).decision_function
    assert f(np.vstack(part(scene, "boundary").paths)) == pytest.approx(0, abs=2e-3)
    assert np.abs(f(np.vstack(part(scene, "margins").paths))) == pytest.approx(1, abs=2e-3)
    ends = np.array(part(scene, "slack ξ").paths)[:, 1]
    assert np.abs(f(ends)) == pytest.approx(1, abs=3e-3)


def test_the_marks_are_libsvms_support_vectors_and_errors():
    frame = frame_of("clouds")
    scene, reference, data = canvas_figure(frame, LIGHT), libsvm(frame), frame.experiment.dataset()
    bound = np.sort(reference.support_[np.abs(reference.dual_coef_[0]) == 1])
    assert np.array_equal(part(scene, "support vector at its limit").xy, data.X[bound])
    assert len(part(scene, "support vector").xy) == len(reference.support_) - len(bound)
    assert np.array_equal(part(scene, "misclassified").xy, data.X[reference.predict(data.X) != data.y])


def test_the_field_has_each_class_on_its_own_side():
    image = next(each for each in canvas_figure(frame_of("separable"), LIGHT).parts if isinstance(each, Image))
    (red, _, blue), (far_red, _, far_blue) = image.colours[image.indices[[0, -1], [0, -1]]].astype(int)
    assert blue > red
    assert far_red > far_blue


def test_the_tube_runs_beyond_the_data():
    frame = frame_of("cubic")
    above, below = part(canvas_figure(frame, LIGHT), "tube f ± ε").paths
    f = libsvm(frame, SVR).predict(above[:, :1])
    assert (above[:, 1], below[:, 1]) == (pytest.approx(f + 0.1, abs=1e-3), pytest.approx(f - 0.1, abs=1e-3))
    assert above[0, 0] < -1.3 < 1.3 < above[-1, 0]


@pytest.mark.parametrize("probability", [False, True])
def test_borders_between_many_classes_are_where_the_prediction_changes(probability):
    data = generate("checkerboard")
    data = Dataset(data.X, np.floor(data.X[:, 0] + 2).clip(0, 3))
    frame = Trainer().frame(Experiment.of(data, Settings().but(probability=probability)))
    border = np.vstack(part(canvas_figure(frame, LIGHT), "boundary").paths)
    assert (frame.model.predict(border - [0.02, 0]) != frame.model.predict(border + np.array([0.02, 0]))).all()


@pytest.mark.parametrize(("xy", "sigma"), [([[1, 1], [1, 1]], 1), ([[-1, 0.2], [1, 0]], 0.05)])
def test_rounding_noise_is_not_drawn_as_a_boundary(xy, sigma):
    experiment = Experiment.of(Dataset(np.array(xy, float), np.array([-1.0, 1.0])), Settings().but(sigma=sigma))
    parts = canvas_figure(Trainer().frame(experiment), LIGHT).parts
    assert not [each for each in parts if getattr(each, "label", "") == "boundary" and each.paths]


def test_no_boundary_is_drawn_without_a_margin():
    assert [each.label for each in canvas_figure(frame_of("clouds", C=math.inf), LIGHT).entries] == ["−1", "+1"]


@pytest.mark.parametrize("svm", ["c-svc", "nu-svc", "epsilon-svr"])
def test_the_parabola_rises_by_the_steps_gain(svm):
    for step in 1, 7, 30:
        frame = frame_of("moons", step, svm=svm)
        box, parabola = alpha_box(frame.working, LIGHT).scenes
        assert part(box, "new").xy[0] == pytest.approx(frame.working.new[::-1])
        assert part(parabola, "new").xy[0, 1] == pytest.approx(frame.model.objective - frame.previous.objective)


def test_the_primal_stays_above_the_dual_and_meets_it():
    scene = objective_chart(frame_of("moons", 10**6), LIGHT)
    gap = part(scene, "primal").paths[0][:, 1] - part(scene, "dual").paths[0][:, 1]
    assert gap.min() >= 0
    assert gap[-1] < 0.02 < gap[0]


def test_the_lifted_boundary_lies_in_the_drawn_plane():
    frame = space.squared_kernel_frame(open_sample("ring").experiment)
    xy = frame.experiment.points.coordinates
    assert space.lift(xy) @ space.lift(xy).T == pytest.approx((xy @ xy.T) ** 2)

    def in_space(label, paths):
        front, top = (part(space.lifted_scene(frame, 1, space.Camera(0, tilt), LIGHT), label) for tilt in (0, 90))
        return np.column_stack([np.vstack(getattr(top, paths)), np.vstack(getattr(front, paths))[:, 1]])

    together = np.vstack([in_space("separating plane", "outlines"), in_space("boundary", "paths")])
    spreads = np.linalg.svd(together - together.mean(axis=0))[1]
    assert spreads[2] < 1e-3 * spreads[1]


@pytest.mark.parametrize("settings", [{}, {"probability": True, "class_weight": {1: 9}}])
def test_the_surface_is_cut_where_the_prediction_changes(settings):
    frame = frame_of("clouds", **settings)
    names = {text for each in surface_scene(frame, Camera(), LIGHT).parts for text in getattr(each, "texts", ())}
    levels = sorted(read_number(name.removeprefix("f = ")) for name in names if name.startswith("f = "))
    assert levels == pytest.approx(sorted([-1, frame.model.threshold, 1]), abs=0.01)


def test_the_legend_lists_only_what_is_drawn_with_the_classes_first():
    frame = Trainer().frame(open_sample("separable").experiment.but(settings=Settings().but(kernel="linear", C=1e6)))
    labels = [each.label for each in canvas_figure(frame, LIGHT).entries]
    assert labels == ["−1", "+1", "boundary", "margins", "support vector"]


def test_linear_borders_between_many_classes_are_straight_and_complete():
    random, y = np.random.default_rng(0), np.arange(140) % 7
    data = Dataset(random.uniform(-3, 3, (7, 2))[y] + random.normal(0, 0.6, (140, 2)), y.astype(float))
    frame = Trainer().frame(Experiment.of(data, Settings().but(kernel="linear")))
    paths = part(canvas_figure(frame, LIGHT), "boundary").paths
    assert max(np.linalg.svd(path - path.mean(axis=0))[1][1] for path in paths) < 1e-4
    here = random.uniform(frame.view[::2], np.subtract(frame.view[1::2], 0.02), (20_000, 2))
    crossing = here[frame.model.predict(here) != frame.model.predict(here + 0.02)]
    assert np.linalg.norm(crossing[:, None] - np.vstack(paths), axis=2).min(axis=1).max() < 0.05


@pytest.mark.parametrize("seed", range(8))
def test_borders_are_drawn_where_several_pairs_share_a_line(seed):
    random, lattice = np.random.default_rng(seed), np.indices((5, 5)).reshape(2, -1).T - 2.0
    model = fit(random.permutation(lattice)[:16], np.arange(16) % (8 if seed % 2 else 16), kernel="linear", C=10)
    grid = Grid.over((-3, 3, -3, 3), 121)  # Many borders lie on its lines.
    drawn = np.vstack(boundary_paths(model, grid, model.grid_values(grid.xs, grid.ys)))
    here = random.uniform(-2.9, 2.9, (20_000, 2))
    crossing = here[model.predict(here) != model.predict(here + np.array([0.02, 0.013]))]
    assert KDTree(drawn).query(crossing)[0].max() < 0.06
    assert np.ptp([model.predict(drawn + 0.01 * step) for step in lattice], axis=0).all()


def test_the_camera_sees_each_class_on_its_own_side_of_the_plane():
    frame = space.squared_kernel_frame(open_sample("ring").experiment)
    outline = part(space.lifted_scene(frame, 1, space.separating_camera(frame), LIGHT), "separating plane").outlines[0]
    length, breadth = np.linalg.svd(outline - outline.mean(axis=0))[1]
    assert breadth < 0.15 * length


@pytest.mark.parametrize(
    ("cell", "advice"), [((1, 1), ""), ((2, 1), "Try a larger C too."), ((0, 2), "a smaller C and a larger γ too.")]
)
def test_a_best_cell_on_the_edge_gets_a_warning(cell, advice):
    scores = np.full((3, 3), 0.5)
    scores[cell] = 0.9
    warning = edge_warning(Search(Settings(), np.array([1.0, 2, 4]), np.array([1.0, 2, 4]), 5, scores, 9))
    assert warning.endswith(advice)
    assert bool(warning) == bool(advice)
