"""MATLAB's .mat files, v4 to v7.3."""

import io
import pickle
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.data.dataset import Dataset
from svmviz.core.errors import InputError
from svmviz.io.text import MAX_BYTES, check_bytes

_DAMAGED = "This .mat file is damaged. Download it again as a binary file, or save it again from MATLAB."


def recognises(content: bytes) -> bool:
    if content.startswith(b"MATLAB") and b"MAT-file" in content[:30]:
        return True
    if content[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM", b"\2\0MI"):
        return True
    # Version 4 has no signature. It starts with a type code, a shape, a complex flag and the length of a name.
    headers = [struct.unpack_from(f"{order}5I", content) for order in "<>" if len(content) > 20]
    return any(code < 1053 and is_complex < 2 and 0 < length < 256 for code, _, _, is_complex, length in headers)


def parse(path: Path) -> dict[str, Any]:
    """The variables, read in another process because the compiled readers can crash on a damaged file."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("matlab_process.py")), str(path), str(MAX_BYTES)]
    try:
        process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=True)
    except subprocess.SubprocessError as error:
        raise InputError(_DAMAGED) from error
    size, variables = pickle.loads(process.stdout)
    check_bytes(size, "Unpacked, the .mat file")
    return variables


def write(dataset: Dataset) -> bytes:
    from scipy.io import savemat

    names = np.array(dataset.feature_names, dtype=object)
    variables: dict[str, Any] = {"X": dataset.X, "task": dataset.task, "feature_names": names}
    if dataset.y is not None:
        # Text goes in a cell array, since a char matrix pads it with spaces.
        variables["y"] = dataset.y.astype(object if dataset.y.dtype.kind == "U" else np.float64)
        variables["label_name"] = dataset.label_name
    file = io.BytesIO()
    savemat(file, variables, oned_as="column", do_compression=True)
    return file.getvalue()
