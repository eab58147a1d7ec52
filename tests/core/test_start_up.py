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
import sys
from svmviz.core.svm.ranking import winner
print(winner(2**20 - 8), sum(winner.stats.cache_hits.values()), "numba.np.arraymath" in sys.modules)
"""
UNREACHED = """
import gc
from numba.core.dispatcher import Dispatcher
from svmviz.app.warm_up import warm_up
warm_up()
loops = [each for each in gc.get_objects() if isinstance(each, Dispatcher) and each.__module__.startswith("svmviz")]
inner = {loop.py_func.__globals__.get(name) for loop in loops for name in loop.py_func.__code__.co_names
         if isinstance(loop.py_func.__globals__.get(name), Dispatcher)}
print(*(loop.__name__ for loop in loops if loop.stats.cache_path and not loop.signatures and loop not in inner))
"""


def output(script, **environment):
    root, command = Path(svmviz.__file__).parents[1], [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=root, env=os.environ | environment, text=True).split()


def test_training_needs_no_qt_and_importing_needs_no_numba():
    assert output(WITHOUT_QT) == ["False", "converged", "converged", "[]"]


def test_a_damaged_cache_is_rebuilt_and_a_sound_one_loads_without_the_compiler(tmp_path):
    assert output(CACHED, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "0", "True"]
    for pattern in "*.nbi", "*.nbc":
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:40])
        assert output(CACHED, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "0", "True"]
    assert output(CACHED, NUMBA_CACHE_DIR=str(tmp_path)) == ["7", "1", "False"]


def test_the_warm_up_reaches_every_loop_that_python_alone_calls():
    assert output(UNREACHED) == []
