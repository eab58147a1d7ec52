"""make bench [ARGS="fit window --seed 7"]. Every ratio comes from times taken side by side in this run."""

import argparse
import platform
from importlib import import_module

SECTIONS = {
    **dict.fromkeys(("fit", "narrow", "tables", "linear", "hard", "types", "recorded", "huge"), "training"),
    **dict.fromkeys(("predict", "grid", "search"), "prediction"),
    "drag": "dragging",
    "window": "window",
    "launch": "start_up",
    "kernels": "kernels",
    "python": "python",
    "features": "features",
    "verdicts": "grading",
    "marking": "grading",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all of them by default")
parser.add_argument("--seed", type=int, default=2027, help="for the data")
arguments = parser.parse_args()
print(platform.platform(), "Python", platform.python_version())
for name in arguments.sections or SECTIONS:
    section = getattr(import_module(f"tests.benchmarks.{SECTIONS[name]}"), name)
    print(f"\n## {section.__doc__}\n", flush=True)
    section(arguments.seed)
