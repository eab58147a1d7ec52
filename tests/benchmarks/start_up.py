"""From the command to the picture, in fresh processes."""

import os
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.timing import show

WINDOW = """
import os, time
from svmviz.cli.main import main
from svmviz.ui.render.plot import _Inside

def noting(inside, *arguments, paint=_Inside.paint):
    paint(inside, *arguments)
    solved = any(getattr(part, "label", "") == "boundary" for part in inside.parts)
    print(time.time(), flush=True)
    if solved:
        inside.getViewWidget().window().close()

_Inside.paint = noting
main([])
"""
COMMANDS = (
    "--help",
    "train moons",
    "train moons --figure a.png",
    "train moons --rule platt --trace a.csv --model a.model",
    "predict a.model moons",
    "check moons a.csv",
    "search moons",
    "compare moons --vary C=1,10 --figure a.png",
    "train moons --animation a.gif",
)


def launch(seed):
    """Launching the window, and each command from start to end"""
    with tempfile.TemporaryDirectory() as folder:
        private = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), folder)
        screen = {} if os.environ.get("DISPLAY") or sys.platform != "linux" else {"QT_QPA_PLATFORM": "offscreen"}

        def run(*words):
            command, start = [sys.executable, *words], time.time()
            return start, subprocess.run(
                command, cwd=folder, env=os.environ | private | screen, capture_output=True, check=True
            )

        def open_window(name, within=None):
            start, result = run("-c", WINDOW)
            paints = [float(line) - start for line in result.stdout.split()]
            show(f"{name}: the window", paints[0])
            show(f"{name}: the solved picture", paints[-1], within=within)

        open_window("first launch ever", within=3.0)  # It closes before much is compiled.
        start, _ = run("-m", "svmviz.app.warm_up")
        show("compiling everything, in one process", time.time() - start)
        open_window("later launch")
        for line in COMMANDS:
            run("-m", "svmviz", *line.split())
            start, _ = run("-m", "svmviz", *line.split())
            show(line[:45], time.time() - start)
