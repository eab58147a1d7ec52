import ctypes
import subprocess
import sys

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")

SHOW = """
import numpy as np, svmviz
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication
from svmviz.io.opening import open_sample
from svmviz.ui.shell.launch import open_window
from svmviz.ui.shell.window import Window

def look():
    (window,) = [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]
    if window.session.frame is None:
        return QTimer.singleShot(20, look)
    print(window.session.frame.model.svm, round(window.session.frame.model.b, 6))
    window.close()

application = QApplication([])
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, ".")
QTimer.singleShot(0, look)
svmviz.show([[3, 3], [4, 3], [1, 1]], [1, 1, -1], kernel="linear", C=np.inf)
QTimer.singleShot(0, look)
svmviz.show(np.arange(30.0), np.arange(30.0) / 7 + 0.1, epsilon=9)
QTimer.singleShot(0, look)
svmviz.show(svmviz.fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1], kernel="linear", C=0.01), C=np.inf)
open_window(open_sample("moons"))  # Python ends with this one still open.
"""


def test_show_works_again_from_a_script_that_then_ends_cleanly(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    printed = subprocess.check_output([sys.executable, "-c", SHOW], cwd=tmp_path, text=True, timeout=120)
    assert printed.splitlines() == ["c-svc -2.0", f"epsilon-svr {29 / 14 + 0.1:.6f}", "c-svc -2.0"]


@pytest.fixture
def bare(monkeypatch):
    for name in "QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)


@linux_only
def test_no_display(cli, bare):
    status, _, err = cli("")
    assert status == 2
    assert "no display" in err
    assert "svmviz train" in err


@linux_only
def test_a_missing_library_is_named(cli, bare, monkeypatch):
    def missing(path):
        raise OSError("libxcb-cursor.so.0: cannot open shared object file: No such file or directory")

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(ctypes, "CDLL", missing)
    status, _, err = cli("moons")
    assert status == 2
    assert "missing: libxcb-cursor.so.0" in err
    assert "apt install" in err
