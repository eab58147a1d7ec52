"""Make every picture of the manual with svmviz itself. Run it as `make pictures`."""

import os
import tempfile
import time
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from svmviz.cli.main import main
from svmviz.io.opening import open_sample
from svmviz.ui.shell import files, launch

PICTURES = Path(__file__).parent / "pictures"
FIGURES = {
    "smo.gif": "train moons --rule second-order --frames 36 --dpi 96 --size 13,11.5 --font-size 8 --animation",
    "compare.png": "compare ring -C 0.6 --vary sigma=0.1,0.6,4 --dpi 130 --figure",
    "search.png": "search spirals --dpi 110 --figure",
    "regression.png": "train cubic -C 10 --dpi 110 --figure",
}


def photograph(window, widget, name):
    for _ in range(40):  # Layouts, and the panels' own training, each need a few turns.
        QApplication.processEvents()
        while not (window.session.current and window.session.jobs.idle):
            time.sleep(0.005)
            QApplication.processEvents()
        time.sleep(0.005)
    widget.grab().save(str(PICTURES / name))


def screenshots(scratch):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
    files.recovery_folder = lambda: Path(scratch)
    window = launch.open_window(open_sample("moons"))
    window.resize(1346, 730)
    QApplication.processEvents()
    window.workspace.open("step")
    window.session.playback.go_to(61)
    photograph(window, window, "window.png")
    window.commands["present"].trigger()
    QApplication.processEvents()  # It takes the size of the screen first.
    window.resize(1366, 768)
    window.session.playback.go_to(None)
    photograph(window, window, "lecture.png")
    window.commands["present"].trigger()
    QApplication.processEvents()
    window.resize(1346, 730)
    window.session.document.open(open_sample("ten-features"))
    window.workspace.open("answer")
    photograph(window, window.workspace.stage, "margin.png")
    window.session.document.open(open_sample("ring"))
    for key in "space", "race":
        photograph(window, window.workspace.open(key), f"{key}.png")
    window.close()


for name, line in FIGURES.items():
    assert main([*line.split(), str(PICTURES / name)]) == 0
with tempfile.TemporaryDirectory() as folder:
    screenshots(folder)
