"""make bench [ARGS="fit window --seed 7"]. Every ratio comes from times taken side by side in this run."""

import argparse
import platform
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from tests.benchmarks.timing import targets

SECTIONS = {
    **dict.fromkeys(("fit", "narrow", "tables", "linear", "hard", "types", "recorded", "huge"), "training"),
    **dict.fromkeys(("predict", "grid", "search"), "prediction"),
    "earlier": "earlier",
    "drag": "dragging",
    "margin": "dragging",
    "window": "window",
    "launch": "start_up",
    "kernels": "kernels",
    "python": "python",
    "features": "features",
    "animations": "animations",
    "verdicts": "grading",
    "marking": "grading",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all of them by default")
parser.add_argument("--seed", type=int, default=2027, help="for the data")
parser.add_argument("--earlier", type=Path, metavar="FOLDER", help="the source of a version to compare with")
arguments = parser.parse_args()
if unknown := set(arguments.sections) - set(SECTIONS):
    parser.error(f"there is no section called {min(unknown)}")
print(platform.platform(), "Python", platform.python_version())
failed = []
for name in arguments.sections or SECTIONS:
    section = getattr(import_module(f"tests.benchmarks.{SECTIONS[name]}"), name)
    print(f"\n## {name}: {section.__doc__}\n", flush=True)
    start = time.perf_counter()
    try:
        section(arguments.seed, *[arguments.earlier] * (name == "earlier"))
    except Exception:  # Such as an answer that disagrees with a peer's. The other sections are still worth having.
        traceback.print_exc()
        failed.append(name)
    print(f"({time.perf_counter() - start:.0f} s)")
print("\n## The targets\n", *targets, sep="\n")
if failed:
    sys.exit(f"These sections failed: {', '.join(failed)}")
