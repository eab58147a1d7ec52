"""LIBSVM's model format.

What the format cannot hold goes in header lines of our own (`origin`, `unit`, `class_names`, `formula`), which make
LIBSVM refuse the file. Feature names change no prediction, so they follow the last vector, where LIBSVM does not look.
Features keep the indices that their data file gave them, whether it counted from 1 or from 0. Under a precomputed
kernel a support vector is only its number among the training points, written as feature 0.
"""

from svmviz.io.model_file.reading import load_model
from svmviz.io.model_file.writing import save_model

__all__ = ["load_model", "save_model"]
