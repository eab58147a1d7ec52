import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from svmviz.cli import arguments
from svmviz.cli.paths import Frames, Input, Output

DATA = "3,3,1\n4,3,1\n1,1,-1\n0,1,-1\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train a.csv --trace a.csv", "an input"),
        ("train a.csv --model folder/../a.csv", "an input"),
        ("train a.csv --model soft.png", "an input"),
        ("train soft.png --trace a.csv", "an input"),
        ("train moons --test a.csv --trace a.csv", "an input"),
        ("train a.csv --animation run.png", "an input"),
        ("search a.csv --figure soft.png", "an input"),
        ("compare a.csv --vary C=1,2 --figure run-002.png", "an input"),
        ("check moons a.csv --figure soft.png", "an input"),
        ("train a.csv --trace new --model ./new", "the same file"),
        ("train a.csv --trace new --model dangling", "the same file"),
        ("train a.csv --animation new.pdf --figure new-003.pdf", "the same file"),
        ("train a.csv --model new --trace pipe", "device or pipe"),
    ],
)
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and pipes")
def test_an_output_that_would_destroy_something_is_refused_before_any_is_written(cli, line, cause):
    Path("a.csv").write_text(DATA)
    Path("folder").mkdir()
    Path("soft.png").symlink_to("a.csv")
    Path("dangling").symlink_to("new")
    Path("run-002.png").hardlink_to("a.csv")
    os.mkfifo("pipe")
    before = set(Path().iterdir())
    result = cli(line)
    assert result.status == 2
    assert cause in result.err
    assert (Path("a.csv").read_text(), set(Path().iterdir()), Path("pipe").is_fifo()) == (DATA, before, True)


def test_an_earlier_output_is_replaced_and_a_samples_name_is_free(cli):
    Path("old").write_text("old")
    assert cli("train moons --model old --trace moons").status == 0
    assert Path("old").read_text().startswith("svm_type")


@pytest.mark.parametrize("command", arguments.COMMANDS)
def test_every_argument_that_names_a_file_says_which_way_it_goes(command, monkeypatch):
    monkeypatch.setattr(arguments._Parser, "parse_args", lambda parser, *_: parser._actions)
    for action in arguments.parse([command]):
        if re.fullmatch(r"F|FILE|FOLDER|MODEL|ANSWER|\w+\.\w[\w|]*", str(action.metavar)):
            assert action.type in (Input, Output, Frames), action.dest


def test_redirected_output_is_utf_8_whatever_the_system_prefers():
    command, windows = [sys.executable, "-m", "svmviz", "train", "moons"], {"PYTHONIOENCODING": "cp1252"}
    assert "σ" in subprocess.run(command, env=os.environ | windows, capture_output=True, check=True).stdout.decode()
