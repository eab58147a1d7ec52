"""A fitted scikit-learn SVM as one of our models, with its own coefficients. Nothing is trained again."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import preprocessing, svm
from sklearn.pipeline import Pipeline

from svmviz.core.arrays import Floats, Ints
from svmviz.core.data.dataset import MAX_FEATURES, MAX_POINTS
from svmviz.core.errors import InputError
from svmviz.core.models.model import Model
from svmviz.core.svm.dual import Dual
from svmviz.core.svm.inputs import Names, as_labels, as_points, check_features, in_order
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.solution import Solution
from svmviz.core.svm.svm_types import pairs
from svmviz.core.svm.training import TrainingSet
from svmviz.core.svm.units import Units

_TYPES = {
    svm.SVC: "c-svc",
    svm.NuSVC: "nu-svc",
    svm.OneClassSVM: "one-class",
    svm.SVR: "epsilon-svr",
    svm.NuSVR: "nu-svr",
}
_SCALERS = (
    preprocessing.StandardScaler,
    preprocessing.MinMaxScaler,
    preprocessing.MaxAbsScaler,
    preprocessing.RobustScaler,
)
_AT_BOUND = 1 - 1e-9


def adopted(estimator: Any, X: Any, y: Any) -> tuple[Model, Any]:
    """The model, and X as it takes it.

    Scalers just before the SVM become its units. It is seen in the features that any earlier steps make.
    """
    machine: Any
    *steps, machine = _steps(getattr(estimator, "best_estimator_", estimator))
    if _type_of(machine) is None:
        raise InputError(
            f"This is a {type(machine).__name__}, which has no support vectors. Give an SVC, NuSVC, SVR, NuSVR or "
            'OneClassSVM, alone or at the end of a pipeline. For a straight boundary, use kernel="linear".'
        )
    if not hasattr(machine, "support_"):
        raise InputError(f"This {type(machine).__name__} has not been fitted yet. Call its fit first.")
    scalers: list[Any] = []
    while steps and isinstance(steps[-1], _SCALERS):
        scalers.insert(0, steps.pop())
    names = tuple(map(str, getattr([*scalers, machine][0], "feature_names_in_", ())))
    if X is not None:
        for step in steps:
            X = step.transform(X)
    if steps and not names and hasattr(steps[-1], "get_feature_names_out"):
        names = tuple(map(str, steps[-1].get_feature_names_out()))

    given = Names.of(X, y)
    units = _units(scalers, machine.shape_fit_[-1])
    points = None if X is None else _dense(in_order(X, names), len(units.unit))
    if hasattr(machine, "model_"):
        model = replace(machine.model_, sigmoids=None)
    else:
        model = _model(machine, None if points is None else units(points), y)
    known = model.training.names
    training = replace(
        model.training,
        names=Names(names or given.features, known.label or given.label),
        settings=model.settings.but(probability=False),  # In scikit-learn they have no say in a prediction.
    )
    model = replace(model, training=training)
    return _behind_scalers(model, units, points) if scalers else model, points


def _behind_scalers(model: Model, units: Units, points: Floats | None) -> Model:
    """For points as they enter the scalers. If `points` are its training points, they keep their own digits."""
    training, inner = model.training, model.training.units
    both = Units(units.undone(inner.origin), units.unit * inner.unit)
    is_given = points is not None and points.shape == training.X.shape and np.allclose(units(points), training.X)
    own = points if points is not None and is_given else units.undone(training.X)
    training = replace(training, X=own, units=both, settings=training.settings.but(scale=True))
    return replace(model, units=both, training=training)


def _type_of(machine: Any) -> str | None:
    return next((name for each, name in _TYPES.items() if isinstance(machine, each)), None)


def _steps(estimator: Any) -> list[Any]:
    if not isinstance(estimator, Pipeline):
        return [] if estimator in (None, "passthrough") else [estimator]
    return [inner for _, step in estimator.steps for inner in _steps(step)]


def _units(scalers: list[Any], features: int) -> Units:
    """Each scaler moves and stretches the features one by one, so the points that become 0 and 1 tell all."""
    ends = np.outer([0.0, 1.0], np.ones(features))
    for scaler in reversed(scalers):
        ends = np.asarray(scaler.inverse_transform(ends))
    return Units(ends[0], ends[1] - ends[0])


def _dense(X: Any, features: int) -> Floats:
    if np.prod(getattr(X, "shape", 0), dtype=float) > MAX_POINTS * MAX_FEATURES:
        raise InputError(
            f"{X.shape[0]:,} points of {X.shape[-1]:,} features are too many to draw. Use fewer of either."
        )
    points = as_points(X)
    check_features(points, features)
    return points


def _model(machine: Any, X: Floats | None, y: Any) -> Model:
    """On X and y if those are its training points, and else on its support vectors, which are all that it keeps."""
    settings, support = _settings(machine), machine.support_
    labels = _labels_of_support(machine, settings)
    if whole := X is not None and _was_trained_on(machine, X):
        if y is None and settings.task != "unlabelled":
            raise InputError(f"Give y as well as X, since this {type(machine).__name__} does not keep it.")
        y = None if settings.task == "unlabelled" else as_labels(y, machine.shape_fit_[0], settings)
        if labels is not None and y is not None and not np.array_equal(y[support], labels):
            raise InputError("These are the model's training points, but y does not hold the labels that it learnt.")
    elif not machine.support_vectors_.shape[0] or settings.task == "regression":
        raise InputError(
            f"This {type(machine).__name__} does not keep enough of its points to be drawn. "
            "Give the X and y that it was fitted on, in the same order."
        )
    else:
        X, y, support = _dense(machine.support_vectors_, machine.shape_fit_[1]), labels, np.arange(len(support))
    # Any ν can be posed as the least one. The totals then come from the coefficients.
    training = TrainingSet(X, y, settings, limited=False).posed(settings.but(nu=1e-9))
    training = replace(training, settings=training.settings.but(nu=settings.nu))

    solutions, functions = [], []
    for k, (coef, b) in enumerate(_functions(machine, support, len(training.X))):
        dual, offsets = training.duals[k], training.only(k).b_offsets()
        beta = np.where(coef[dual.rows] * dual.sign > 0, coef[dual.rows], 0.0)
        if coef[dual.rows].any() and not beta.any():  # Dividing by a negative ρ has turned every sign.
            raise InputError("This model has no margin, so its coefficients mean nothing. Fit it with a larger ν.")
        b += float(beta @ offsets)
        # scikit-learn has divided ν-SVC's α by ρ. Their sum says by how much, or else the largest is taken for 1.
        rho = 1.0
        if settings.svm == "nu-svc":
            rho = settings.nu * len(dual) / np.abs(beta).sum() if whole else 1 / np.abs(beta).max()
        solutions.append(_solution(dual, beta * rho, b * rho, rho, machine.fit_status_ == 0))
        functions.append(dual.expansion(beta, b))
    training = replace(training, duals=tuple(each.dual for each in solutions))
    predictor = settings.svm, training.units, training.classes, tuple(functions), None
    return Model(*predictor, training, tuple(solutions), False, (False,) * len(solutions))


def _settings(machine: Any) -> Settings:
    settings = Settings().but(svm=_type_of(machine), kernel=machine.kernel, tol=machine.tol)
    given = {name: getattr(machine, name) for name in ("degree", "coef0", "C", "nu", "epsilon")}
    given["gamma"] = machine._gamma  # No public attribute says what "scale" came to.
    if machine.class_weight is not None and settings.uses("class_weight"):
        given["class_weight"] = dict(zip(machine.classes_.tolist(), machine.class_weight_, strict=True))
    return settings.but(**{name: value for name, value in given.items() if settings.uses(name)})


def _labels_of_support(machine: Any, settings: Settings) -> Any:
    if settings.task != "classification":
        return None
    return as_labels(np.repeat(machine.classes_, machine.n_support_), len(machine.support_), settings)


def _was_trained_on(machine: Any, X: Floats) -> bool:
    """Under a kernel function or matrix it keeps no points to compare with, so only their number can tell."""
    if len(X) != machine.shape_fit_[0]:
        return False
    if not machine.support_vectors_.shape[0]:
        return True
    kept = as_points(machine.support_vectors_)
    return np.allclose(X[machine.support_], kept, 0, 1e-4 * np.ptp(X, axis=0) + 1e-6)  # A scaler may work in float32.


def _functions(machine: Any, support: Ints, count: int) -> list[tuple[Floats, float]]:
    """Each pair's coefficient for every point, and its b, positive for the later class."""
    kept = machine.dual_coef_
    kept = kept.toarray() if hasattr(kept, "toarray") else kept
    coef = np.zeros((len(kept), count))
    coef[:, support] = kept
    if len(coef) == 1:
        return [(coef[0], float(machine.intercept_[0]))]
    codes = np.full(count, -1)
    codes[support] = np.repeat(np.arange(len(machine.classes_)), machine.n_support_)
    return [
        (-np.where(codes == first, coef[second - 1], coef[first]), -float(b))
        for (first, second), b in zip(pairs(len(machine.classes_)), machine.intercept_, strict=True)
    ]


def _solution(dual: Dual, beta: Floats, b: float, rho: float, converged: bool) -> Solution:
    alpha, sums = np.abs(beta), tuple(float(beta[group].sum()) for group in dual.groups)
    dual = replace(dual, bound=np.where(alpha > _AT_BOUND * dual.bound, alpha, dual.bound), totals=sums)
    solution = Solution.at(dual, beta)
    half_band = rho if dual.svm == "nu-svc" else solution.half_band
    thresholds = b + half_band * np.array([-1.0, 1.0])[: len(sums)]
    return replace(solution, status="converged" if converged else "capped", running_b=thresholds)
