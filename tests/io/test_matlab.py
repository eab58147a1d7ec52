import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.io import loadmat, savemat

from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.io import load, read, save_points

HERE = Path(__file__).parent
X = np.array([[0.5, 0], [1.5, 7], [0, 1], [3.5, 4]])
y = np.array([[1], [0], [0], [1]])
WORDS = ["oak", "榆树", "榆树", "oak"]
CLASSES = ["第一类", "第二类", "🌳 é", "第一类"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "数据.mat"


def test_version_4(path):
    savemat(path, {"X": X, "y": y.astype(np.uint8)}, format="4")
    data = load(path)
    assert (data.X.tolist(), (2 * data.y - 1).tolist()) == (X.tolist(), [1, -1, -1, 1])


@pytest.mark.parametrize("name", ["objects_v7.mat", "objects_v7_3.mat"])
def test_structs_cells_strings_tables_sparse_and_logical_arrays(name):
    """mat-io 1.0 wrote both files. `trees` has a categorical, and `dated` has dates and strings."""
    source = read(HERE / name)
    found = {table.name: source.dataset(source.guess(k)) for k, table in enumerate(source.tables)}
    assert all(data.X.tolist() == X.tolist() for data in found.values())
    assert found.pop("s.X, s.y").y.tolist() == [1, 0, 0, 1]
    labels = {name: data.y.tolist() for name, data in found.items()}
    assert labels == dict.fromkeys(["c.X, c.y", "t.X, t.y", "trees", "dated"], WORDS)


def test_random_damage_gives_the_points_or_a_refusal(path):
    content, random = (HERE / "objects_v7.mat").read_bytes(), np.random.default_rng(0)
    refused = 0
    for _ in range(200):
        damaged = bytearray(content)
        damaged[random.integers(128, len(content))] ^= 1 << random.integers(8)
        path.write_bytes(damaged)
        try:
            assert load(path).X.tolist() == X.tolist()
        except InputError:
            refused += 1
    assert refused > 150


def test_a_damaged_file_is_refused(path):
    savemat(path, {"X": X, "y": y}, do_compression=True)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(InputError, match="damaged"):
        load(path)


def test_a_sparse_matrix_is_measured_before_it_is_filled(path):
    savemat(path, {"X": sparse.csc_array((100_000, 900))})
    with pytest.raises(InputError, match="720 MB"):
        load(path)


def test_chinese_labels_in_a_char_matrix(path):
    savemat(path, {"X": X, "y": np.array(list("是否否是"))})
    assert load(path).y.tolist() == list("是否否是")


def test_saved_labels_are_whole_in_scipy(path):
    save_points(Dataset(X, np.array(CLASSES)), path)
    saved = loadmat(path, simplify_cells=True)
    assert (saved["X"].tolist(), saved["y"].tolist()) == (X.tolist(), CLASSES)


@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
def test_saved_labels_are_whole_in_octave(tmp_path):
    save_points(Dataset(X, np.array(CLASSES), feature_names=("长度", "x₂")), tmp_path / "a.mat")
    script = "load a.mat; disp(strjoin([y; feature_names]', ',')); save -v7 b.mat"
    printed = subprocess.run(["octave", "-q", "--eval", script], cwd=tmp_path, capture_output=True, check=True).stdout
    assert printed.decode().strip().split(",") == [*CLASSES, "长度", "x₂"]
    assert load(tmp_path / "b.mat").y.tolist() == CLASSES
