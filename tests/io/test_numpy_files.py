import numpy as np
import pytest

from svmviz.core.errors import InputError
from svmviz.io import load

X = np.array([[0.5, 2], [1.5, 7], [2.5, 1], [3.5, 4]])
WORDS = ["oak", "oak", "elm", "elm"]


def test_matrices_records_and_archives(tmp_path):
    targets = [0.1, 0.7, 0.3, 0.9]
    np.save(tmp_path / "a.npy", np.column_stack([X, [1, 1, -1, -1]]).astype(">f4"))
    np.save(tmp_path / "b.npy", np.rec.fromarrays([*X.T, np.array(WORDS, "S")], names="w,h,kind"))
    np.savez(tmp_path / "c.npz", X, targets)
    np.savez_compressed(tmp_path / "d.npz", X_test=X + 1, y_test=WORDS, X_train=X, y_train=WORDS, seed=3)
    for name, y in {"a.npy": [1, 1, -1, -1], "b.npy": WORDS, "c.npz": targets, "d.npz": WORDS}.items():
        data = load(tmp_path / name)
        assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), y)
    assert data.test.X.tolist() == (X + 1).tolist()


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "a.npz", X=X, y=np.array(WORDS, dtype=object))
    with pytest.raises(InputError, match="values of y are pickled"):
        load(tmp_path / "a.npz")


def test_a_stack_of_images_is_told_how_to_become_a_matrix(tmp_path):
    np.savez(tmp_path / "a.npz", x_train=np.ones((4, 3, 3)), y_train=WORDS)
    with pytest.raises(InputError, match=r"x_train is 4 × 3 × 3.*reshape\(4, -1\)"):
        load(tmp_path / "a.npz")


def test_a_damaged_file(file):
    with pytest.raises(InputError, match="NumPy file is damaged"):
        load(file(b"\x93NUMPY cut short"))
