"""The manual's commands and code are run as they are printed."""

import re
import shlex
from pathlib import Path

import pytest

from svmviz.cli.main import main
from svmviz.core.data.samples import SHAPES
from svmviz.core.study.experiment import LAYERS
from svmviz.core.svm.settings import KERNELS, RULES, SPECS, SVMS

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL))


@pytest.mark.parametrize("page", ["README.md", "reference.md", "kernels.md"])
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r'^svmviz (.+)|^make run ARGS="(.+)"', blocks(page, "sh"), re.MULTILINE)
    assert lines
    for line in map("".join, lines):
        assert main(shlex.split(line, comments=True)) == 0, line


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(blocks("reference.md", "python"), names)
    assert names["found"].scores.shape == (2, 2)


def test_the_examples_of_plots_and_estimators_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("python.md", "python"), names := {})
    assert names["right"].get_xlabel() == "petal length (cm)"
    assert names["grid"].best_score_ > 0.95


def test_the_three_ways_to_give_a_kernel_agree():
    exec(blocks("kernels.md", "python"), names := {})
    assert names["by_matrix"] == pytest.approx([-6])


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    for target in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', text(page)):
        assert (PAGES[page].parent / target).exists(), target


def test_every_name_is_documented():
    manual = text("reference.md") + text("maths.md") + text("experiments.md")
    assert not [name for name in (*SPECS, *SVMS, *KERNELS, *RULES, *SHAPES, *LAYERS) if f"`{name}`" not in manual]
