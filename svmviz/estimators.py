"""scikit-learn's five SVMs, trained by `svmviz.fit`.

Each inherits its parameters and their defaults from its namesake, and replaces all that trains or predicts.
"""

import warnings
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.data.dataset import check_size
from svmviz.core.errors import InputError
from svmviz.core.models.model import Model, fit
from svmviz.core.svm.inputs import Names, as_points, as_weights
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.svm_types import pairs

try:
    from sklearn import svm
    from sklearn.base import BaseEstimator
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_random_state
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'svmviz.estimators needs scikit-learn 1.7 or later. Install it with: pip install "scikit-learn>=1.7"'
    ) from error

__all__ = ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM"]

_INPUT = {"accept_sparse": "csr", "dtype": np.float64}


class _Estimator(BaseEstimator):
    _svm: ClassVar[str]
    _own: ClassVar[tuple[str, ...]]
    """The parameters that not every type has."""
    dual_coef_: Any
    n_iter_: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train. The svmviz model is kept as `model_`."""
        names = Names.of(X, y)
        X, y = self._checked(X, y)
        self._sparse = hasattr(X, "toarray") and not callable(self.kernel)
        if self.kernel != "precomputed":
            check_size(*X.shape)  # Before a sparse matrix is filled in.
        points = as_points(X)
        weights = None if sample_weight is None else as_weights(sample_weight, len(points))
        settings = {name: getattr(self, name) for name in ("kernel", "degree", "coef0", "tol", *self._own)}
        model = self._trained(points, y, weights, svm=self._svm, gamma=self._gamma_for(points, weights), **settings)
        if model.status != "converged":
            warnings.warn(model.advice, ConvergenceWarning, stacklevel=2)
        self.model_ = replace(model, training=replace(model.training, names=names))
        self.shape_fit_, self.fit_status_ = X.shape, int(model.status != "converged")
        self._describe(model)
        self.support_vectors_ = np.empty((0, 0)) if self._has_no_points else X[self.support_]
        if self._sparse:
            self.dual_coef_ = type(X)(self.dual_coef_)
        return self

    def _checked(self, X: Any, y: Any) -> tuple[Any, Any]:
        return validate_data(self, X, y, y_numeric=True, **_INPUT)

    def _gamma_for(self, X: Floats, weights: Floats | None) -> Any:
        if self._has_no_points:
            return None
        if self.gamma == "scale":  # A weight counts as it does in training: as that many copies of the point.
            mean = np.average(X.mean(axis=1), weights=weights)
            variance = np.average(np.square(X - mean).mean(axis=1), weights=weights)
            return 1 / (X.shape[1] * variance) if variance else 1.0
        return 1 / X.shape[1] if self.gamma == "auto" else self.gamma

    @property
    def _has_no_points(self) -> bool:
        return callable(self.kernel) or self.kernel == "precomputed"

    def _trained(self, X: Floats, y: Any, weights: Floats | None, **settings: Any) -> Model:
        return fit(X, y, sample_weight=weights, **settings)

    def _describe(self, model: Model) -> None:
        self.support_, self.n_iter_ = model.support.astype(np.int32), model.steps
        self.dual_coef_, self.intercept_ = model.coef[None, model.support], np.array([model.b])
        self._n_support = np.array([len(model.support)], np.int32)

    @property
    def n_support_(self) -> Any:
        """The number of support vectors in each class."""
        return self._n_support

    @property
    def coef_(self) -> Any:
        """The linear kernel's w, with a row for each pair of classes."""
        if self.kernel != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        w = np.atleast_2d(self.model_.hyperplane[0].T)
        return type(self.dual_coef_)(w) if self._sparse else w

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.model_.checked_values(validate_data(self, X, reset=False, **_INPUT))

    def predict(self, X: Any) -> Any:
        """f(x) at each point."""
        return self._values(X)[0]


def _has_probabilities(estimator: Any) -> bool:
    """From scikit-learn 1.9 the default is the word "deprecated"."""
    if getattr(estimator, "probability", False) in (False, "deprecated"):
        raise AttributeError("predict_proba is not available when probability=False")
    return True


class _Classifier(_Estimator):
    def _checked(self, X: Any, y: Any) -> tuple[Any, Any]:
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise InputError(f"decision_function_shape is 'ovr' or 'ovo', not {self.decision_function_shape!r}.")
        X, y = validate_data(self, X, y, **_INPUT)
        check_classification_targets(y)
        return X, y

    def _trained(self, X: Floats, y: Any, weights: Floats | None, **settings: Any) -> Model:
        counts = np.ones(len(y)) if weights is None else weights
        self.classes_ = np.unique(y[used := counts > 0])
        if len(self.classes_) < 2:
            raise InputError("A classifier needs at least two classes, and these points have only one class.")
        self.class_weight_ = np.ones(len(self.classes_))
        if self.class_weight is not None:
            self.class_weight_ = compute_class_weight(
                self.class_weight, classes=self.classes_, y=y[used], sample_weight=counts[used]
            )
        if (self.class_weight_ != 1).any():
            if self._svm == "nu-svc":  # It is the C-SVC with C = 1/ρ, and that has a C for the weights to multiply.
                plain = fit(X, y, sample_weight=weights, **settings)
                settings |= {"svm": "c-svc", "C": np.median([each.stretch for each in plain.solutions])}
            settings["class_weight"] = dict(zip(self.classes_.tolist(), self.class_weight_, strict=True))
        if hasattr(self, "predict_proba"):
            settings |= {
                "probability": self.probability,
                "seed": check_random_state(self.random_state).randint(2**31 - 1),
            }
        return fit(X, y, sample_weight=weights, **settings)

    def _describe(self, model: Model) -> None:
        """In LIBSVM's layout: support vectors are grouped by class, and each has a row for every other class."""
        assert model.training.y is not None
        count, codes = len(model.classes), np.searchsorted(model.classes, model.training.y[model.support])
        order, sign = np.argsort(codes, kind="stable"), 1 if count == 2 else -1
        support, codes = model.support[order], codes[order]
        self.dual_coef_, self.intercept_ = np.zeros((count - 1, len(support))), np.zeros(len(model.solutions))
        for k, (first, second) in enumerate(pairs(count)):
            pair = model.only(k)
            coef, self.intercept_[k] = sign * pair.coef[support] + 0.0, sign * pair.b
            self.dual_coef_[second - 1, codes == first] = coef[codes == first]
            self.dual_coef_[first, codes == second] = coef[codes == second]
        self.support_, self._n_support = support.astype(np.int32), np.bincount(codes, minlength=count).astype(np.int32)
        self.n_iter_ = np.array([each.steps for each in model.solutions], np.int32)

    def decision_function(self, X: Any) -> Floats:
        """f(x). With more than two classes, a column for each class ("ovr") or for each pair ("ovo")."""
        values = self._values(X)
        if len(values) == 1:
            return values[0]
        if self.decision_function_shape == "ovo":
            return -values.T
        # A class's votes, plus its summed f squeezed to less than a third of a vote.
        first, second = np.eye(len(self.classes_))[np.transpose(pairs(len(self.classes_)))]
        votes, sums = (values.T > 0) @ second + (values.T <= 0) @ first, values.T @ (second - first)
        return votes + sums / (3 * (np.abs(sums) + 1))

    def predict(self, X: Any) -> Any:
        """The class with most votes. As in scikit-learn, probabilities have no say in it."""
        check_is_fitted(self)
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError("break_ties must be False when decision_function_shape is 'ovo'")
        if self.break_ties and len(self.classes_) > 2:
            return self.classes_[self.decision_function(X).argmax(axis=1)]
        return self.classes_[replace(self.model_, sigmoids=None).winners(self._values(X))]

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`."""
        values = self._values(X)
        return self.model_.probabilities(values)

    @property
    def probA_(self) -> Floats:
        """The slope of each pair's sigmoid, with LIBSVM's sign."""
        return np.empty(0) if self.model_.sigmoids is None else self.model_.sigmoids[:, 0]

    @property
    def probB_(self) -> Floats:
        """The offset of each pair's sigmoid, with LIBSVM's sign."""
        return np.empty(0) if self.model_.sigmoids is None else -self.model_.sigmoids[:, 1]


class SVC(_Classifier, svm.SVC):
    """C-support vector classification, with the parameters and attributes of `sklearn.svm.SVC`."""

    _svm, _own = "c-svc", ("C",)


class NuSVC(_Classifier, svm.NuSVC):
    """ν-support vector classification, with the parameters and attributes of `sklearn.svm.NuSVC`."""

    _svm, _own = "nu-svc", ("nu",)

    def _trained(self, X: Floats, y: Any, weights: Floats | None, **settings: Any) -> Model:
        """The default ν gives way to uneven classes, so that the estimator fits any data as it comes."""
        try:
            return super()._trained(X, y, weights, **settings)
        except InputError as error:
            if self.nu != Settings.nu or error.remedy is None or "nu" not in error.remedy.changes:
                raise
            warnings.warn(f"{error} Training uses ν = {error.remedy.changes['nu']} instead.", stacklevel=3)
            return super()._trained(X, y, weights, **settings | dict(error.remedy.changes))


class SVR(_Estimator, svm.SVR):
    """ε-support vector regression, with the parameters and attributes of `sklearn.svm.SVR`."""

    _svm, _own = "epsilon-svr", ("C", "epsilon")


class NuSVR(_Estimator, svm.NuSVR):
    """ν-support vector regression, with the parameters and attributes of `sklearn.svm.NuSVR`."""

    _svm, _own = "nu-svr", ("C", "nu")


class OneClassSVM(_Estimator, svm.OneClassSVM):
    """The outline of one class, with the parameters and attributes of `sklearn.svm.OneClassSVM`."""

    _svm, _own = "one-class", ("nu",)

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train. `y` is ignored."""
        super().fit(X, None, sample_weight)
        self.offset_ = -self.intercept_
        return self

    def _checked(self, X: Any, y: Any) -> tuple[Any, Any]:
        return validate_data(self, X, **_INPUT), None

    def decision_function(self, X: Any) -> Floats:
        """f(x), which is positive inside the outline."""
        return self.score_samples(X) - self.offset_

    def score_samples(self, X: Any) -> Floats:
        """f(x) without its b."""
        return self._values(X)[0] + self.offset_

    def predict(self, X: Any) -> Any:
        """1 inside the outline, and −1 outside."""
        return np.where(self.decision_function(X) >= 0, 1, -1)
