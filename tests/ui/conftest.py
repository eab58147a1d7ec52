import pytest
from PySide6.QtCore import QEvent, QSettings, QThread
from PySide6.QtWidgets import QApplication, QDialog

from svmviz.io.opening import open_sample
from svmviz.ui.shell import files
from svmviz.ui.shell.window import Window
from tests.ui.driver import Driver


@pytest.fixture
def make_app(qtbot, tmp_path, monkeypatch):
    """Opens windows that share one set of preferences, and checks that they leave no crash and no thread behind."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "config"))
    monkeypatch.setattr(files, "recovery_folder", lambda: tmp_path / "svmviz" / "recovery")
    windows, crashes = [], []

    def make(sample="moons", *, asks=False):
        windows.append(window := Window(open_sample(sample)))
        window.session.crashed.connect(crashes.append)
        if not asks:  # Most tests would only answer Discard.
            window.session.document.may_replace = lambda: True
        window.resize(1346, 718)
        window.show()
        driver = Driver(window)
        driver.crashes = crashes
        driver.settle()
        return driver

    yield make
    for window in windows:
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        window.files.may_close = lambda: True
        window.close()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not crashes, crashes[0]


@pytest.fixture
def app(make_app):
    return make_app()
