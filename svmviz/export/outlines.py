"""A line of text as a path. From frame to frame mostly its digits change, so it is put together from kept pieces."""

import re
from functools import lru_cache

import numpy as np
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from svmviz.export.fonts import upright
from svmviz.export.lettering import Face

_PIECES = re.compile(r"[0-9]|[^0-9]+")
_SHAPED = re.compile("[\u0590-\u1fff\ufb1d-\ufeff]")
"""Scripts such as Hebrew, Arabic and Hindi, in which a letter's place depends on the rest of the line."""


def outline(text: str, face: Face) -> Path:
    """For a font of size 1, from the left end of its baseline, with y upwards."""
    paths, left = [], 0.0
    for piece in [text] if _SHAPED.search(text) else _PIECES.findall(text):
        own = _piece(piece, face)
        paths.append(Path(own.vertices + np.array([left, 0.0]), own.codes))
        left += face.width(piece, 1)
    return Path.make_compound_path(*paths)


@lru_cache(256)
def _piece(text: str, face: Face) -> Path:
    vertices, codes = text_to_path.get_text_path(upright(list(face.fonts)), text, ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, np.array(codes, Path.code_type))
