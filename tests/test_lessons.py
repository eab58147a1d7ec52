"""Every fact that a lesson states, and the result that it promises for each task.

`says` ties each test to its words, so that a lesson cannot be reworded without a look at its test.
"""

import math
import re

import numpy as np
import pytest

from svmviz.core.data.samples import generate
from svmviz.core.smo.rules import Why
from svmviz.core.study.comparison import compare, parse_values
from svmviz.core.study.frame import Trainer, run_of, validation_of
from svmviz.core.study.kernel_matrix import KernelMatrix, Spectrum
from svmviz.core.study.lagrange import Problem, solve
from svmviz.core.study.looking import flattened
from svmviz.core.study.race import race
from svmviz.io.lessons import lessons, load_lesson
from svmviz.scene.identities import identities
from svmviz.scene.prose import paragraphs
from svmviz.scene.space import lift, squared_kernel_frame

LESSONS = {lesson.path.stem[3:]: lesson for lesson in lessons()}
LINE, SUPPORT, OUTLIER, KERNEL = (LESSONS[name] for name in ("your-line", "support-vectors", "outlier", "kernel-trick"))
SIGMA, EDGE_ON, TEN, VALIDATION = (LESSONS[name] for name in ("sigma", "margin-view", "ten-features", "validation"))
REGRESSION, LAGRANGE, KKT, DUAL = (LESSONS[name] for name in ("regression", "lagrange", "kkt", "dual"))
STEP, PAIRS = LESSONS["one-step"], LESSONS["pairs"]
STRAY = 78
"""The outlier's row."""


def texts(lesson):
    return [text for task in lesson.tasks for text in (task.text, task.result, task.why)]


def says(lesson, *phrases):
    words = " ".join(re.sub(r"[$*]", "", " ".join(texts(lesson))).split())
    for phrase in phrases:
        assert phrase in words


def changed(lesson, moved=None, **settings):
    """The lesson's experiment with other settings, and with some rows moved to other places."""
    experiment = lesson.experiment
    points = experiment.points.moved(list(moved), list(moved.values())) if moved else experiment.points
    return experiment.but(points=points, settings=experiment.settings.but(**settings))


def trained(lesson, moved=None, **settings):
    return Trainer().frame(changed(lesson, moved, **settings))


def compared(lesson):
    options = next(task.options for task in lesson.tasks if task.pane == "compare")
    values = parse_values(options["vary"], options["values"])
    return dict(zip(values, compare(lesson.experiment, {options["vary"]: values}).frames, strict=True))


def accuracies(frame):
    return frame.training_score.accuracy, frame.test_score.accuracy


def plain(markup):
    return " ".join(re.sub(r"<.+?>", "", re.sub(r"</td>|<br>|</p>|&nbsp;", " ", markup)).split())


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.title)
def test_a_lesson_opens_on_a_model_and_its_text_is_well_formed(lesson):
    assert trained(lesson).model.status in ("converged", "running")
    assert load_lesson(lesson.path).title == lesson.title
    assert all(task.done and task.result and task.why for task in lesson.tasks)
    for text in texts(lesson):
        assert text.count("$") % 2 == 0
        assert not set("$*_") & set(paragraphs(text))


def test_a_price_is_no_formula():
    assert plain(paragraphs("$5 or $10, and 3 $")) == "$5 or $10, and 3 $"


def test_prose_sets_maths_and_escapes_markup():
    assert "α<sub><i>ij</i></sub>\u00a0&lt;\u00a01" in paragraphs("$α_ij < 1$")
    assert "<b>a</b> &lt;b&gt;" in paragraphs("**a** <b>")
    assert [("center" in paragraphs(text)) for text in ("minimise $f$\n$g$", "It is $f$.")] == [True, False]


class TestLagrange:
    def test_no_constraint(self):
        says(LAGRANGE, "bottom of the bowl, (1, −2)")
        assert solve(Problem("none")).x.tolist() == [1, -2]

    def test_an_equality_touches_a_contour_and_can_pull(self):
        says(LAGRANGE, "a contour just touches the line", "α_1 turns negative")
        assert solve(Problem("equality")).gradient @ [10, -1] == pytest.approx(0, abs=1e-12)
        assert solve(Problem("equality", (-20, -10))).alpha[0] < 0

    def test_the_multipliers_turn_off(self):
        says(KKT, "α_2 turns off", "turn α_1 off too")
        on = [(solve(Problem(levels=levels)).alpha > 0).tolist() for levels in ((10, -10), (10, -25), (-20, -25))]
        assert on == [[True, True], [True, False], [False, False]]

    def test_the_points_that_push(self):
        says(KKT, "Points 1 and 3 push, each with α = 0.25")
        assert trained(KKT).model.alpha == pytest.approx([0.25, 0, 0.25])


class TestMargin:
    def test_no_line_has_a_wider_margin(self):
        says(LINE, "its margin is 2.83 wide", "2 divided by the width squared")
        model, angles = trained(LINE).model, np.radians(np.arange(360))
        along, y = model.training.X @ [np.cos(angles), np.sin(angles)], model.training.y
        assert model.margin == pytest.approx((along[y > 0].min(axis=0) - along[y < 0].max(axis=0)).max())
        assert (round(model.margin, 2), model.w @ model.w / 2) == pytest.approx((2.83, 2 / model.margin**2))

    @pytest.mark.parametrize("C", [1, 0.1, 0.01])
    def test_the_primal_the_lagrangian_and_the_dual_meet(self, C):
        says(DUAL, "½‖w‖² + CΣξ", "− Σμξ − Σα(y f(x) − 1 + ξ)", "Σα − ½‖Σαyx‖²", "0 ≤ α ≤ C and Σαy = 0")
        model = trained(DUAL, C=C, tol=1e-9).model
        X, y, alpha, w, slack = model.training.X, model.training.y, model.alpha, model.w, model.slack
        room = y * (X @ w + model.b) - 1 + slack
        primal = w @ w / 2 + C * slack.sum()
        assert min(*room, *alpha, *(C - alpha)) > -1e-8
        assert [*(alpha * y @ X), alpha @ y] == pytest.approx([*w, 0])
        assert primal - (C - alpha) @ slack - alpha @ room == pytest.approx(primal)
        assert alpha.sum() - w @ w / 2 == pytest.approx(primal)

    def test_only_support_vectors_move_the_boundary(self):
        says(SUPPORT, "Drag point 4", "Nothing changes")
        says(DUAL, "Drag point 1 towards point 6. The boundary follows it, and Σαy stays 0")
        start, idle, pushed = (trained(DUAL, moved).model for moved in (None, {3: (7, 1)}, {0: (2.5, 2)}))
        assert [*idle.w, idle.b, idle.alpha[3]] == pytest.approx([*start.w, start.b, 0])
        assert pushed.w != pytest.approx(start.w, abs=0.1)
        assert pushed.coef.sum() == pytest.approx(0)

    def test_a_small_c_gives_slack(self):
        says(DUAL, "set C to 0.1. Points 1 and 6 reach α = C")
        model = trained(DUAL, C=0.1).model
        assert np.flatnonzero(model.at_bound).tolist() == np.flatnonzero(model.slack).tolist() == [0, 5]

    def test_the_live_numbers(self):
        start = plain(identities(trained(DUAL)))
        assert "w = Σαyx = (0.5, 0.5) Σαy = 0.25 − 0.25 = 0" in start
        assert "point 1 6 α 0.25 0.25 μ = C − α 0.75 0.75 ξ 0 0" in start
        assert "μ = C − α 0 0.0556" in plain(identities(trained(DUAL, C=0.1)))
        assert "μ = C − α ∞ ∞" in plain(identities(trained(DUAL, C=math.inf)))
        assert re.search(r"And \d+ more", plain(identities(trained(OUTLIER, C=0.01))))

    def test_the_live_numbers_say_when_they_do_not_apply(self):
        assert "Linear kernel" in identities(trained(DUAL, kernel="rbf"))
        assert "with a margin" in identities(trained(DUAL, {0: (1, 1)}, C=math.inf))


class TestOutlier:
    def test_one_point_squeezes_the_hard_margin(self):
        says(OUTLIER, "squeezes the margin to 0.38", "would be 1.12")
        experiment = OUTLIER.experiment
        model = trained(OUTLIER).model
        without = Trainer().frame(experiment.but(points=experiment.points.without([STRAY]))).model
        assert (round(model.margin, 2), round(without.margin, 2), model.training.y[STRAY]) == (0.38, 1.12, 1)
        assert model.w @ without.w / np.hypot(*model.w) / np.hypot(*without.w) < math.cos(math.radians(10))

    def test_the_soft_margin_gives_it_up(self):
        says(OUTLIER, "set C to 1", "widens to 1.22", "More than 1 puts it on the wrong side", "limit on every α")
        frame = trained(OUTLIER, C=1)
        assert (round(frame.model.margin, 2), frame.model.alpha.max()) == (1.22, 1)
        assert np.flatnonzero(frame.training_score.wrong).tolist() == [STRAY]
        assert np.flatnonzero(frame.model.slack > 1).tolist() == [STRAY]

    def test_cheap_slack(self):
        says(OUTLIER, "C to 0.01", "more than half of the points")
        model = trained(OUTLIER, C=0.01).model
        assert (len(model.support) > 42, len(model.alpha), model.margin > 3) == (True, 80, True)

    def test_only_the_soft_margin_survives_overlap(self):
        says(OUTLIER, "No line can separate", "still finds a boundary")
        statuses = [trained(OUTLIER, {STRAY: (-1.4, -0.9)}, C=C).model.status for C in (math.inf, 0.01, 1)]
        assert statuses == ["not separable", "converged", "converged"]


class TestStep:
    def test_the_start(self):
        says(STEP, "Every α and b start at 0", "x_i = (1, 1), y_i = −1 and x_j = (3, 3), y_j = +1")
        model, step = trained(STEP).model, run_of(STEP.experiment).record().working(0)
        assert (model.alpha.tolist(), model.b) == ([0] * 5, 0)
        assert (model.training.X[list(step.points)].tolist(), step.y) == ([[1, 1], [3, 3]], (-1, 1))

    def test_the_arithmetic(self):
        says(STEP, "between 0 and C = 1", "f(x_i) = y_i", "η = 8, α_i = α_j = 0.25 and b = −2")
        run = run_of(STEP.experiment).record()
        step = run.working(0)
        assert (step.error, step.k, step.eta, step.low, step.high) == ((1, -1), (2, 6, 18), 8, 0, 1)
        assert (step.new, step.b, run.model_at(1).fitted[0, 0]) == ((0.25, 0.25), -2, -1)

    def test_the_violator_is_next(self):
        says(STEP, "Point 5 now lies inside the margin with α = 0", "SMO took point 5 next")
        run = run_of(STEP.experiment).record()
        model = run.model_at(1)
        assert (np.flatnonzero(model.violates).tolist(), model.fitted[0, 4], model.alpha[4]) == ([4], 0.5, 0)
        assert run.working(1).points[0] == 4

    def test_clipping(self):
        says(STEP, "Set C to 0.2", "0.25 is clipped to 0.2")
        step = run_of(changed(STEP, C=0.2)).record().working(0)
        assert (step.unclipped, step.new) == (0.25, (0.2, 0.2))


class TestPairs:
    @staticmethod
    def runs(moved=None, **settings):
        return list(race(changed(PAIRS, moved, **settings), PAIRS.tasks[-1].options["rules"]))

    def test_each_rule_chooses_as_described(self):
        says(PAIRS, "partner at random", "error differs most", "largest gain")
        simplified, platt, second = ({step.working.why for step in run} for run in self.runs())
        assert simplified == {(Why.NEXT_VIOLATOR, Why.AT_RANDOM)}
        assert (Why.NEXT_FREE_VIOLATOR, Why.FARTHEST_FREE) in platt
        assert second == {(Why.SMALLEST_ERROR, Why.LARGEST_GAIN)}

    @pytest.mark.parametrize("seed", range(8))
    def test_the_same_boundary_at_different_costs(self, seed):
        """The counts depend on the processor's rounding, which a nudge to the points stands in for."""
        says(PAIRS, "hundreds of steps", "same boundary in under a third of the steps", "still needs the fewest")
        X = PAIRS.experiment.points.coordinates
        nudged = dict(enumerate(X + np.random.default_rng(seed).normal(0, 1e-13, X.shape)))
        simplified, platt, second = self.runs(nudged, seed=seed % 4)
        for run in simplified, platt:
            assert run.model.fitted == pytest.approx(second.model.fitted, abs=0.01)
        assert len(simplified) > max(3 * len(second), 200)
        assert len(platt) > 2 * len(second)

    def test_the_gap(self):
        says(PAIRS, "most that the objective could still gain")
        simplified, _, second = self.runs()
        for model in simplified.model_at(50), second.model_at(20):
            assert second.model.objective - model.objective <= model.duality_gap

    def test_the_seed(self):
        says(PAIRS, "Simplified and Platt take other paths", "Second order does not")
        paths = [[[step.working.points for step in run] for run in self.runs(seed=seed)] for seed in range(2)]
        assert [first == second for first, second in zip(*paths, strict=True)] == [False, False, True]


class TestMarginView:
    def test_dear_slack_empties_the_band(self):
        says(EDGE_ON, "raise C to 100", "the points leave the band")
        inside = [np.count_nonzero(trained(EDGE_ON, C=C).model.slack) for C in (1, 100)]
        assert inside[0] > 4 * inside[1]

    def test_the_slice_misleads_and_the_margin_view_does_not(self):
        says(TEN, "many seem to be on the wrong side", "Over 90 %")
        frame = trained(TEN)
        seen = frame.model.predict(frame.experiment.in_slice(frame.places.points))
        assert np.mean(seen == frame.model.training.y) < 0.85 < 0.91 < frame.training_score.accuracy

    def test_memorising(self):
        says(TEN, "lower σ to 0.5", "Every point is a support vector", "nearly all stacked on the margins")
        model = trained(TEN, sigma=0.5).model
        assert len(model.support) == len(model.alpha)
        assert np.mean(np.abs(np.abs(model.fitted) - 1) < 0.15) > 0.9

    def test_two_features_know_less(self):
        says(TEN, "the model is worse")
        flat = Trainer().frame(flattened(TEN.experiment))
        assert flat.training_score.accuracy < trained(TEN).training_score.accuracy - 0.04


class TestKernel:
    def test_a_line_fails(self):
        says(KERNEL, "about 60 %")
        assert trained(KERNEL).training_score.accuracy == pytest.approx(0.6, abs=0.01)

    def test_the_lift_and_its_kernel(self):
        says(KERNEL, "add up to the squared distance", "φ(x)·φ(z) = (x·z)²")
        X = KERNEL.experiment.points.coordinates
        assert lift(X) @ [1, 0, 1] == pytest.approx((X**2).sum(axis=1))
        assert lift(X) @ lift(X).T == pytest.approx((X @ X.T) ** 2)

    def test_the_polynomial_kernel_is_the_plane(self):
        says(KERNEL, "96 % of the points", "The oval boundary is that plane")
        frame = trained(KERNEL, kernel="poly")
        model, lifted = frame.model, lift(frame.experiment.points.coordinates)
        w = model.coef @ lifted
        assert model.fitted[0] == pytest.approx(lifted @ w + model.b)
        assert model.fitted == pytest.approx(squared_kernel_frame(KERNEL.experiment).model.fitted)
        assert w[1] ** 2 < 2 * w[0] * w[2]  # The conic is an ellipse.
        assert frame.training_score.accuracy == 0.96


class TestSigma:
    def test_from_memorising_to_failing(self):
        says(
            SIGMA,
            "right on every training point, but poor on the hollow test points",
            "fails even on its training points",
        )
        frames = compared(SIGMA)
        assert accuracies(frames[0.03])[0] == 1
        assert max(accuracies(frames[0.03])[1], accuracies(frames[8])[0]) < 0.8

    def test_the_count_dips(self):
        says(SIGMA, "nearly every point is a support vector", "σ = 0.6. It has the fewest", "over 90 %")
        frames = compared(SIGMA)
        counts = {sigma: len(frame.model.support) for sigma, frame in frames.items()}
        assert min(counts[0.03], counts[8]) > 0.95 * frames[8].model.trained.sum()
        assert min(counts, key=counts.get) == 0.6
        assert frames[0.6].test_score.accuracy > 0.9

    def test_a_large_c_makes_up_for_flat_bumps(self):
        says(SIGMA, "Keep σ = 8, and set C to 10000")
        assert min(accuracies(trained(SIGMA, sigma=8, C=10_000))) > 0.9


class TestValidation:
    def test_the_start_has_learnt_the_noise(self):
        says(VALIDATION, "right on every training point", "30 % of each class", "much worse")
        training, test = accuracies(trained(VALIDATION))
        assert (training, test < 0.85) == (1, True)
        assert np.bincount(VALIDATION.experiment.test_points.codes).tolist() == [30, 30]

    def test_the_grid(self):
        says(VALIDATION, "training points alone", "training accuracy falls, the test accuracy rises", "both accuracies")
        validation = validation_of(VALIDATION.experiment, 5)
        *_, found = validation.search(None, None)
        cells = {}, found.cell(*found.best_cell), found.cell(0, 0)
        frames = [trained(VALIDATION, **cell) for cell in cells]
        start, best, simple = map(accuracies, frames)
        assert len(frames[1].model.support) < len(frames[0].model.support)
        assert len(validation.X) == 140
        assert simple[0] < best[0] < start[0]
        assert max(simple[1], start[1]) < best[1]


class TestRegression:
    def test_the_points(self):
        says(REGRESSION, "y = 2x³ − x plus noise")
        x, y = REGRESSION.experiment.points.coordinates.T
        assert generate("cubic", noise=0).y == pytest.approx(2 * x**3 - x, abs=1e-4)
        assert np.std(y - 2 * x**3 + x) == pytest.approx(0.1, abs=0.03)

    def test_support_vectors_are_on_or_outside_the_tube(self):
        says(REGRESSION, "Only points on or outside the tube")
        for frame in compared(REGRESSION).values():
            errors = np.abs(frame.model.training.y - frame.model.fitted[0])
            assert errors[frame.model.support].min() > 0.1 - 1e-3

    def test_the_shapes(self):
        says(REGRESSION, "by far the largest mean squared error", "a cubic itself", "corners", "agree among the points")
        linear, *curved = compared(REGRESSION).values()
        poly, gaussian, exponential = (frame.model for frame in curved)
        assert all(linear.training_score.mse > 10 * frame.training_score.mse for frame in curved)
        assert np.ptp([frame.model.fitted for frame in curved], axis=0).max() < 0.2
        assert np.diff(poly.predict(np.arange(5.0)[:, None]), 4) == pytest.approx(0, abs=1e-8)

        def turn(model):
            around = model.training.X[model.alpha.argmax()] + [[-1e-4], [0], [1e-4]]
            return abs(np.diff(model.predict(around), 2)[0]) / 1e-4

        assert turn(gaussian) < 0.01 < 0.5 < turn(exponential)

    def test_beyond_the_points(self):
        says(REGRESSION, "keeps climbing", "levels off at b")
        poly, gaussian = (trained(REGRESSION, kernel=kernel).model for kernel in ("poly", "rbf"))
        assert np.diff(poly.predict([[1], [2], [3]])).min() > 10
        assert gaussian.predict([[-4], [4]]) == pytest.approx([gaussian.b] * 2)

    def test_a_wider_tube_has_fewer_support_vectors(self):
        says(REGRESSION, "Set ε to 0.3", "Only a few support vectors", "Set ε to 2")
        models = [trained(REGRESSION, epsilon=epsilon).model for epsilon in (0.1, 0.3, 2)]
        assert len(models[0].support) > 6 >= len(models[1].support) > len(models[2].support) == 0
        assert np.ptp(models[2].fitted) == 0


def test_valid_kernels():
    lesson = LESSONS["valid-kernels"]

    def spectrum(kernel, moved=None):
        frame = trained(lesson, moved, kernel=kernel)
        return Spectrum.of(KernelMatrix.of(frame.model, frame.experiment.points.codes))

    says(lesson, "No line separates", "12, 8, 8 and 8", "Every α is 1/8, and f(x) = −x_1 x_2", "both of its parts")
    assert trained(lesson, C=math.inf).model.status == "not separable"
    square = trained(lesson, kernel="(dot + 1)^2").model
    assert spectrum("(dot + 1)^2").eigenvalues == pytest.approx([12, 8, 8, 8])
    assert square.alpha == pytest.approx([1 / 8] * 4, abs=1e-3)
    assert square.decision_function([[2, 3], [0.5, -1]]) == pytest.approx([-6, 0.5], abs=1e-2)
    assert spectrum("rbf + linear").validity == "valid"

    says(lesson, "Three eigenvalues are negative, and points 1 and 2 have η = −5.66")
    distance = spectrum("dist")
    assert ((distance.eigenvalues < 0).sum(), distance.pair, round(distance.matrix.eta(0, 1), 2)) == (3, (0, 1), -5.66)

    says(lesson, "No pair has η < 0", "one eigenvalue is −1.29", "it takes three points")
    sigmoid = spectrum("tanh(dot + 1)")
    assert (sigmoid.pair, round(sigmoid.eigenvalues[-1], 2)) == (None, -1.29)
    assert [np.linalg.eigvalsh(sigmoid.matrix.values[:k, :k])[0] > 0 for k in (2, 3)] == [True, False]

    says(lesson, "give no negative eigenvalue", "halfway to the centre", "claims no optimum")
    assert spectrum("tanh(dot)").validity == "unproved"
    assert spectrum("tanh(dot)", {0: (0.5, 0.5)}).validity == "invalid"
    assert not trained(lesson, {0: (0.5, 0.5)}, kernel="tanh(dot)").model.convex
