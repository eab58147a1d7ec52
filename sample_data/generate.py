"""Write the samples from their seeded shapes. Run it as `make samples`."""

from pathlib import Path

from svmviz.core.data.samples import SHAPES, generate
from svmviz.io import save_points

for name in SHAPES:
    for suffix in ".csv", ".mat":
        save_points(generate(name), Path(__file__).parent / f"{name}{suffix}")
