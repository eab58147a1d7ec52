"""The window with an empty cache of machine code."""

import os
import subprocess
import sys

import pytest

from svmviz.core.study.frame import Trainer
from svmviz.io.opening import open_sample

LAUNCH = """
from svmviz.core.fast.pivoting import pivot
from svmviz.io.opening import open_sample
from svmviz.ui.shell import launch

def look():
    frame = window.session.frame
    print(frame.model.status, frame.model.b, frame.provisional, len(pivot.signatures))
    window.close()

window = launch.open_window(open_sample("moons"))
compilers = launch._open_windows[window]
window.session.pictured.connect(look, launch.Qt.ConnectionType.SingleShotConnection)
launch.run_until_closed(window)
print(sum(process.poll() is not None for process in compilers.processes))
"""


def test_the_first_picture_is_a_provisional_optimum_and_closing_ends_the_compilers(tmp_path):
    private = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    printed = subprocess.check_output([sys.executable, "-c", LAUNCH], env=os.environ | private, text=True, timeout=120)
    status, b, provisional, compiled_here, ended = printed.split()
    assert (status, provisional, compiled_here, ended) == ("converged", "True", "0", "2")
    assert float(b) == pytest.approx(Trainer().frame(open_sample("moons").experiment).model.b, abs=1e-9)
