"""The settings that a file opens with. The data alone decides them."""

from svmviz.core.data.dataset import Dataset, first_index
from svmviz.core.data.spreads import needs_standardising
from svmviz.core.svm.own_kernels import PRECOMPUTED, is_libsvm_matrix
from svmviz.core.svm.settings import DEFAULT_SVM, Settings


def suggested(data: Dataset, svm: str | None = None) -> Settings:
    """Settings that give a sensible first picture of `data`."""
    settings = Settings().but(svm=svm or DEFAULT_SVM[data.task])
    if svm is None and data.task == "unlabelled":
        settings = settings.but(nu=0.1)  # An outline that leaves out half the points shows little.
    if first_index(data.feature_names) == 0 and is_libsvm_matrix(data.X):
        return settings.but(kernel=PRECOMPUTED.name)
    numeric_target = settings.task == "regression" and data.y is not None and data.y.dtype.kind == "f"
    return settings.but(scale=needs_standardising(data.X, data.y if numeric_target else None))
