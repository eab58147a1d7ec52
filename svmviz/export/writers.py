"""A matplotlib figure as the bytes of a file.

matplotlib's writers take their options only from its process-wide settings. So each is loaded a second
time, and that copy is shown settings of its own.
"""

import sys
from functools import cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from io import BytesIO, StringIO
from threading import Lock
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from svmviz.export.style import POINTS_PER_INCH

_LOADING = Lock()


def canvas(figure: Figure) -> Any:
    """For pixels. Without hinting, text is as wide as it was measured to be, at any resolution."""
    with _LOADING:
        return _backend("agg", "text.hinting", "none").FigureCanvasAgg(figure)


def png(figure: Figure) -> bytes:
    canvas(figure).print_png(buffer := BytesIO())
    return buffer.getvalue()


def pdf(figure: Figure, *, truetype: bool) -> bytes:
    """Journals ask for fonts of type 42, which only TrueType allows."""
    with _LOADING:
        backend = _backend("pdf", "pdf.fonttype", 42 if truetype else 3)
    backend.FigureCanvasPdf(figure).print_pdf(buffer := BytesIO(), metadata={"CreationDate": None})
    return buffer.getvalue()


def svg(figure: Figure, missing: str) -> bytes:
    """Its text stays text. The viewer brings the `missing` characters, which are measured as wide letters."""
    with _LOADING:
        backend = _backend("svg", "svg.fonttype", "none")
    stand_ins = dict.fromkeys(map(ord, missing), "W")

    class Renderer(backend.RendererSVG):  # type: ignore[name-defined]
        def get_text_width_height_descent(self, text: str, *font: Any, **options: Any) -> Any:
            return super().get_text_width_height_descent(text.translate(stand_ins), *font, **options)

    image_dpi, figure.dpi = figure.dpi, POINTS_PER_INCH
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    renderer = Renderer(width, height, text := StringIO(), image_dpi=image_dpi, metadata={"Date": None})
    backend.FigureCanvasSVG(figure).get_renderer = lambda: renderer
    figure.draw(renderer)
    renderer.finalize()
    return text.getvalue().encode()


class _Matplotlib:
    """The library as a copy of a writer sees it: with the default settings, but for some."""

    def __init__(self, settings: dict[str, object]) -> None:
        self.rcParams = dict(dict.items(mpl.rcParamsDefault)) | settings

    def __getattr__(self, name: str) -> Any:
        return getattr(mpl, name)


@cache
def _backend(kind: str, setting: str, value: object) -> Any:
    original = find_spec(f"matplotlib.backends.backend_{kind}")
    name = f"matplotlib.backends.svmviz_{kind}_{value}"
    spec = original and spec_from_file_location(name, original.origin)
    assert spec
    assert spec.loader
    copy: Any = module_from_spec(spec)
    sys.modules[name] = copy
    spec.loader.exec_module(copy)
    copy.mpl = _Matplotlib({setting: value, "svg.hashsalt": "svmviz"})
    return copy
