"""The package as it is built, and the rules that hold it together."""

import os
import shutil
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
from hatchling.builders.wheel import WheelBuilder

from svmviz.io.lessons import lessons

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_outside_the_checkout_with_its_resources(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    script = (
        "from svmviz.io import bundled, lessons, opening;"
        "print(bundled.bundled('resources'), len(lessons.lessons()));"
        "print(len(opening.open_sample('ring').experiment.points))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "site", text=True)
    resources, *counts = printed.rsplit(maxsplit=2)
    assert (Path(resources), counts) == (tmp_path / "site" / "svmviz" / "resources", [str(len(lessons())), "200"])
    assert all((Path(resources).parent / "docs" / name).is_file() for name in ("manual.md", "pictures/window.png"))
    assert (Path(resources) / "icons" / "svmviz.svg").is_file()


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("svmviz", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_each_import_contract_can_fail(tmp_path):
    shutil.copytree(ROOT / "svmviz", tmp_path / "svmviz", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "svmviz" / "scene" / "wrong.py").write_text("import svmviz.io.atomic, PySide6.QtCore, matplotlib")
    for low, high in ("core/svm", "core.smo"), ("io/columns", "io.formats"), ("ui/controls", "ui.shell"):
        (tmp_path / "svmviz" / low / "wrong.py").write_text(f"import svmviz.{high}")
    command = [shutil.which("lint-imports", path=Path(sys.executable).parent), "--no-cache"]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONUTF8": "1"}
    )
    assert "0 kept, 6 broken" in result.stdout
