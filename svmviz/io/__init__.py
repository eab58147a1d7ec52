"""Files: one module for each format, and the choice of columns."""

from svmviz.io.columns.choice import Choice
from svmviz.io.columns.source import Source
from svmviz.io.columns.table import Column, Table
from svmviz.io.reading import load, load_like, read, read_pasted
from svmviz.io.saving import save_points

__all__ = ["Choice", "Column", "Source", "Table", "load", "load_like", "read", "read_pasted", "save_points"]
