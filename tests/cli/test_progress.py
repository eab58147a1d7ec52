"""On a real pseudo-terminal. No work here is slow: it is held up until the terminal has shown it."""

import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Condition, Thread

import pytest

from svmviz.cli import progress
from svmviz.cli.main import main

termios = pytest.importorskip("termios")
COLUMNS = 72


class Terminal:
    def __init__(self):
        self.keyboard, self.device = os.openpty()
        termios.tcsetwinsize(self.device, (24, COLUMNS))
        self._received, self._changed = b"", Condition()
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with suppress(OSError):
            while more := os.read(self.keyboard, 4096):
                with self._changed:
                    self._received += more
                    self._changed.notify_all()

    @property
    def text(self):
        return self._received.decode(errors="replace")

    def wait_for(self, words):
        with self._changed:
            assert self._changed.wait_for(lambda: words in self.text, 60), self.text[-500:]

    def screen(self):
        """What stays on it, once the program has ended."""
        os.close(self.device)
        self._reader.join()
        os.close(self.keyboard)
        rows = []
        for line in self.text.split("\n"):
            rows.append("")
            for part in line.split("\r"):
                rows[-1] = part + rows[-1][len(part) :]
        return [row.rstrip() for row in rows]


@pytest.fixture
def on_terminal(monkeypatch):
    """Runs a command line, and holds it at each stage and at each stage's first count until that is shown."""

    def run(line, patience):
        terminal = Terminal()

        class Held(progress.Progress):
            def stage(self, name, *detail):
                super().stage(name, *detail)
                self.counted = False
                if name != "Starting":
                    terminal.wait_for(name)
                return self

            def count(self, done, total):
                super().count(done, total)
                if 0 < done < total and not self.counted:
                    self.counted = True
                    terminal.wait_for(f"| {done}/{total} ")

        with monkeypatch.context() as patch, open(terminal.device, "w", encoding="utf-8", closefd=False) as stream:
            patch.setattr(sys, "stdout", stream)
            patch.setattr(sys, "stderr", stream)
            patch.setattr(progress, "PATIENCE", patience)
            patch.setattr(progress, "_TICK", 0.005)
            if not patience:
                patch.setattr(progress, "Progress", Held)
            main(shlex.split(line))
        return terminal

    return run


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("train moons --folds 3 --figure f.svg", ["Reading moons", "Cross-validating .*1/3", "Training", "Drawing"]),
        ("train xor --trace t.csv --worked w.md", ["Recording", "Saving the trace", "Writing the worked solution"]),
        ("train xor --animation a.html --frames 3", ["Drawing the frames .*1/3"]),
        ("compare ring --vary C=1,2 --figure f.svg", ["Training .*1/2", "Drawing"]),
        ("search moons --log2c 0,1,1 --log2g 0,1,1", ["Searching .*1/4"]),
        ("check moons run.csv run.csv", ["Checking .*1/2"]),
        ("predict moons.model moons", ["Reading moons.model", "Predicting"]),
        ("exercise --students 2 --out week", ["Solving the problems .*1/2"]),
        ("train missing.csv", ["Reading missing.csv"]),
    ],
)
def test_each_stage_is_shown_and_leaves_nothing_behind(cli, on_terminal, line, shown):
    cli("train moons --trace run.csv --model moons.model")
    redirected = cli(line)
    terminal = on_terminal(line, patience=0)
    assert sorted(terminal.screen()) == sorted((redirected.out + redirected.err).split("\n"))
    for pattern in shown:
        widths = [len(drawn) for drawn in terminal.text.split("\r") if re.match(pattern, drawn)]
        assert 0 < max(widths) < COLUMNS


def test_a_quick_command_shows_nothing_extra(cli, on_terminal):
    terminal = on_terminal("train moons --folds 3", patience=3600)
    terminal.screen()
    assert terminal.text.replace("\r\n", "\n") == cli("train moons --folds 3").out


def test_a_redirected_command_shows_nothing_however_long_it_takes(cli, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "_TICK", 0.001)
    monkeypatch.setattr(progress.Progress, "count", lambda *_: time.sleep(0.02))
    result = cli("train moons --folds 3")
    assert (result.status, result.err, "\r" in result.out) == (0, "", False)


ENDLESS = """
import fcntl, signal, sys, termios, time
from numba.core import event
from svmviz.cli.main import main
from svmviz.core.study.frame import Trainer

def working(self, experiment, checkpoint):
    while True:
        try:
            time.sleep(0.01)
        except KeyboardInterrupt:  # As some libraries do. The checkpoint must stop it all the same.
            pass
        checkpoint()

def compiling(*_):
    with event.trigger_event("numba:compile"):
        time.sleep(600)

fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)  # Tests that run in the background hand down "ignore".
Trainer.frame = globals()[sys.argv[1]]
sys.exit(main(["train", "moons", "--model", "moons.model"]))
"""


@pytest.mark.parametrize(("work", "shown"), [("working", "Training  00:"), ("compiling", "Compiling the solver")])
def test_ctrl_c_stops_the_work_and_clears_the_line(tmp_path, work, shown):
    terminal, streams = Terminal(), ("stdin", "stdout", "stderr")
    process = subprocess.Popen(
        [sys.executable, "-c", ENDLESS, work],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        start_new_session=True,
        **dict.fromkeys(streams, terminal.device),
    )
    try:
        terminal.wait_for(shown)
        os.write(terminal.keyboard, b"\x03")
        assert process.wait(60) == 130
    finally:
        process.kill()
        process.wait()
    assert (terminal.screen(), list(tmp_path.iterdir())) == ([""], [])
