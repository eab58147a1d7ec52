"""The words and signs of a model file, on which its writer and its reader agree."""

from __future__ import annotations

from svmviz.core.arrays import Labels
from svmviz.core.models.predictor import Predictor
from svmviz.core.svm.kernel_types import KERNELS
from svmviz.core.svm.own_kernels import PRECOMPUTED
from svmviz.core.svm.settings import SVMS

SVM_WORDS = {svm: svm.replace("-", "_") for svm in SVMS}
KERNEL_WORDS = {name: each.libsvm.word if each.libsvm else name for name, each in KERNELS.items()}
KERNEL_WORDS |= {name: name for name in (PRECOMPUTED.name, "formula")}
KERNEL_KEYS = ("degree", "gamma", "coef0")
FEATURE_NAMES = "feature_names"


def libsvm_order(classes: Labels) -> tuple[int, Labels]:
    """The sign that turns our f into LIBSVM's, and the order of its labels. The same call turns them back.

    LIBSVM's f is positive for a pair's first class. With these orders, even f = 0 and tied votes end alike.
    """
    return (-1, classes) if len(classes) > 2 else (1, classes[::-1])


def probability_notes(predictor: Predictor) -> tuple[str, ...]:
    if predictor.sigmoids is None or (len(predictor.classes) == 2 and not predictor.sigmoids[0, 1]):
        return ()
    return (
        "svmviz predicts the likeliest class, as svm-predict -b 1 does. Without -b 1, LIBSVM goes by the sign of f.",
    )
