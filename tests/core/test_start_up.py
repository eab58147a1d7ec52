"""What only a fresh interpreter can show."""

import os
import subprocess
import sys
from pathlib import Path

import svmviz

WITHOUT_QT = """
import sys, svmviz
print("numba" in sys.modules)
print(svmviz.fit([0, 1], [0, 1]).status, svmviz.trace([0, 1], [0, 1]).status)
print([name for name in ("PySide6", "pyqtgraph", "matplotlib", "sklearn") if name in sys.modules])
"""
CACHED = """
from svmviz.core.svm.ranking import winner
print(winner(2**20 - 8), sum(winner.stats.cache_hits.values()))
"""


def output(script, **environment):
    root, command = Path(svmviz.__file__).parents[1], [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=root, env=os.environ | environment, text=True).split()


def test_training_needs_no_qt_and_importing_needs_no_numba():
    assert output(WITHOUT_QT) == ["False", "converged", "converged", "[]"]


def test_a_damaged_cache_is_rebuilt(tmp_path):
    assert output(CACHED, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "0"]
    for pattern in "*.nbi", "*.nbc":
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:40])
        assert output(CACHED, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "0"]
    assert output(CACHED, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "1"]


def test_cached_code_loads_without_the_compiler(tmp_path):
    script = CACHED + "import sys; print('numba.np.arraymath' in sys.modules)"
    assert output(script, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "0", "True"]
    assert output(script, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "1", "False"]
