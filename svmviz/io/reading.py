"""Opening a data file. Its content says which format it is, never its name."""

from collections.abc import Sequence
from pathlib import Path

from svmviz.core.data.dataset import MAX_POINTS, Dataset, Task
from svmviz.core.errors import InputError
from svmviz.core.process_wide import collector_paused
from svmviz.io.bundled import data_path
from svmviz.io.columns.matching import extract_like
from svmviz.io.columns.source import Source
from svmviz.io.columns.table import Table
from svmviz.io.formats import arff, delimited, excel, libsvm, matlab, numpy_files, octave
from svmviz.io.formats.variables import assemble
from svmviz.io.text import decode, read_bytes

_OTHER_FORMATS = {
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"BZh9": "a bzip2 archive. Unpack it first",
    b"\x89HDF": "HDF5 that MATLAB did not write. In Octave, save it with -v7",
    b"Octave-1-": "in Octave's binary format. Save it with -v7 or -text",
    b"\x89PNG": "a picture. Open a table of points",
    b"\xff\xd8\xff": "a picture. Open a table of points",
    b"%PDF": "a PDF document. Copy its table and paste it",
    b"version https://git-lfs": "a Git LFS pointer. Download the file that it stands for",
}


def load(path: str | Path, features: Sequence[str | int] | None = None, label: str | int | None = None) -> Dataset:
    """The points in a file or a sample. Columns are given by name or by number from 1, and are guessed if not."""
    source = read(data_path(path))
    return source.dataset(source.guess(0, [features] if isinstance(features, str | int) else features, label))


def load_like(path: str | Path, feature_names: Sequence[str], task: Task, label_name: str | None = None) -> Dataset:
    """The points in a file, with the features that a model was trained on, and with labels if it has them."""
    return extract_like(read(path).tables[0], feature_names, task, label_name)


@collector_paused
def read(path: str | Path) -> Source:
    content = read_bytes(path)
    for signature, advice in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise InputError(f"This file is {advice}.")
    if numpy_files.recognises(content):
        return Source(assemble(numpy_files.parse(content)))
    if matlab.recognises(content):
        return Source(assemble(matlab.parse(content)))
    if excel.recognises(content):
        return Source(excel.parse(content))
    return Source(_parse_text(decode(content)))


@collector_paused
def read_pasted(text: str) -> Source:
    return Source(_parse_text("\n".join(text.splitlines())))


def _parse_text(text: str) -> list[Table]:
    start = text[:1000].lstrip().lower()
    if not start and not text.strip():
        raise InputError("It is empty. Give one point a row: its coordinates, then its label.")
    if start.startswith(("<!doctype", "<html", "<?xml")):
        raise InputError("This is a web page or XML, not a table. On a site like GitHub, download the raw file.")
    if start.startswith(("{", "[{")):
        raise InputError("This is JSON, not a table. Save the points as CSV.")
    if "\n[[task]]" in text:
        raise InputError("This is a lesson, not a table. Open it in the window, under a name that ends in .toml.")
    if octave.recognises(text):
        return assemble(octave.parse(text))
    # A quick count, with room for comments and blank lines. The readers make the exact one.
    if (lines := text.count("\n") - text.count("\n\n")) > 1.05 * MAX_POINTS:
        raise InputError(f"There are {lines:,} lines, and the limit is {MAX_POINTS:,} points. Use a sample of them.")
    if arff.recognises(text):
        return [arff.parse("data", text)]
    if libsvm.recognises(text):
        return [libsvm.parse("data", text)]
    return [delimited.parse("data", text)]
