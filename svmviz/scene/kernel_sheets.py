"""The kernel matrix as a heat map, its eigenvalues as bars, and the verdict on them in words."""

import math
from collections.abc import Sequence

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.notation import number, shortened
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.kernel_matrix import FEW, KernelMatrix, Spectrum
from svmviz.core.study.projection import View
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Areas, Axis, Bars, Dash, Image, Lines, Marks, Part, Scene, Sheet, Texts, rectangle

_STRIP = 0.03  # The class strips' share of the matrix's side.
_MOST_LISTED = 6
_DECADES = 4  # Of eigenvalues that the chart tells apart, below the largest.


def heat(values: Floats, extent: View, palette: Palette, strength: float, *, smooth: bool) -> Image:
    """From paper, at the lowest value or at none, to this much of the accent at the highest."""
    known = values[np.isfinite(values)]
    shares = np.where(np.isfinite(values), values - known.min(), 0.0) / (np.ptp(known) or 1.0)
    colours = palette.mix(palette.accent, strength * np.linspace(0, 1, 256)).round()
    return Image(np.round(255 * shares).astype(np.uint8), colours.astype(np.uint8), extent, smooth)


def value_range(values: Floats) -> str:
    """Such as "from 0 to 1". An end that is as good as 0 beside the other is written so."""
    known = values[np.isfinite(values)]
    low, high = (number(end if abs(end) > 1e-3 * np.ptp(known) else 0.0) for end in (known.min(), known.max()))
    return f"from {low} to {high}"


def matrix_scene(
    matrix: KernelMatrix, experiment: Experiment, palette: Palette, pair: Sequence[int] = (), marked: Sequence[int] = ()
) -> Scene:
    """Cell (a, b) is a rows down and b columns across. `pair` is the step's, and `marked` the mouse's."""
    values, count = matrix.values, len(matrix.shown)
    few, strip = count <= FEW, _STRIP * count
    parts: list[Part] = [heat(values[::-1], (0, count, -count, 0), palette, 0.45 if few else 1.0, smooth=False)]
    codes = matrix.codes[matrix.shown]
    for code in np.unique(codes).tolist():
        first, end = np.searchsorted(codes, [code, code + 1]).tolist()
        strips = [rectangle(first, end, strip / 4, strip), rectangle(-strip, -strip / 4, -end, -first)]
        name = experiment.class_name(code) if experiment.settings.task == "classification" else ""
        parts.append(Areas(strips, palette.colour(code), label=name, smooth=False))
    parts += _bands(matrix, marked, "dotted", palette) + _bands(matrix, pair, "solid", palette)
    x = y = Axis(ticks=())
    if few:
        down, across = np.divmod(np.arange(count * count), count)
        texts = [number(value) for value in values.ravel().tolist()]
        parts.append(Texts(np.column_stack([across + 0.5, -down - 0.5]), texts, palette.ink, in_cell=True))
        numbers = [str(row + 1) for row in matrix.rows[matrix.shown].tolist()]
        x, y = (Axis(ticks=tuple((sign * (k + 0.5), text) for k, text in enumerate(numbers))) for sign in (1, -1))
    points = f"{count} of the {len(matrix.rows):,} points" if matrix.sampled else "every two points"
    title = f"K for {points}, {value_range(values)}"
    return Scene(parts, (-strip, count, -count, strip), x, y, title, equal=True)


def _bands(matrix: KernelMatrix, rows: Sequence[int], dash: Dash, palette: Palette) -> list[Part]:
    """Each point's row and column, with a mark on the cells where two points meet."""
    count, cells = len(matrix.shown), [cell for row in rows if (cell := matrix.cell_of(row)) is not None]
    outlines = [each for k in cells for each in (rectangle(0, count, -k - 1, -k), rectangle(k, k + 1, -count, 0))]
    if count <= FEW:
        return [Lines(outlines, palette.ink, 1.2, dash)]
    middles = [[[0, -k - 0.5], [count, -k - 0.5]] for k in cells] + [[[k + 0.5, 0], [k + 0.5, -count]] for k in cells]
    meetings = np.reshape([(a + 0.5, -b - 0.5) for a in cells for b in cells if a != b], (-1, 2))
    return [
        Lines(list(np.array(middles)), palette.ink, 1.2, dash),
        Marks(meetings, size=8, fill=palette.ink, edge=palette.paper),
    ]


def eigenvalue_scene(spectrum: Spectrum, palette: Palette) -> Scene:
    """Many get a logarithmic scale on both sides of 0, so that a small negative one shows beside large ones."""
    eigenvalues, count = spectrum.eigenvalues, len(spectrum.eigenvalues)
    top = math.ceil(math.log10(np.abs(eigenvalues).max() or 1.0))
    unit = min(10.0 ** (top - _DECADES - 1), -eigenvalues[-1] / 10 if eigenvalues[-1] < 0 else math.inf)

    def height(values: Floats) -> Floats:
        return values if count <= _MOST_LISTED else np.sign(values) * np.log10(1 + np.abs(values) / unit)

    heights, gap = height(eigenvalues), 0.15 if count <= 40 else 0.0
    bars: list[Part] = [
        Bars(np.arange(count, dtype=float)[side] + gap, 1 - 2 * gap, heights[side], colour)
        for side, colour in ((heights > 0, palette.muted), (heights < 0, palette.warning))
    ]
    high, low = max(float(heights.max()), 0.0), min(float(heights.min()), 0.0)
    room = 0.12 * (high - low) or 1.0
    ends = [(0.0, 0.0), (high, eigenvalues[0]), (low, eigenvalues[-1])]
    ticks = [(at, number(value, 2)) for k, (at, value) in enumerate(ends) if not k or abs(at) > 1.5 * room]
    zero = Lines([np.array([[0, 0], [count, 0]])], palette.ink, 1)
    title = f"The {count:,} eigenvalues, on a log scale"
    if count <= _MOST_LISTED:
        title = f"Eigenvalues: {', '.join(map(number, eigenvalues.tolist()))}"
    return Scene([*bars, zero], (0, count, low - room, high + room), Axis(ticks=()), Axis(ticks=tuple(ticks)), title)


def kernel_sheet(spectrum: Spectrum, experiment: Experiment, palette: Palette) -> Sheet:
    scenes = [matrix_scene(spectrum.matrix, experiment, palette), eigenvalue_scene(spectrum, palette)]
    kernel = spectrum.matrix.kernel.type
    name = shortened(kernel.definition, 80) if kernel.typed else f"{kernel.title} kernel"
    return Sheet(scenes, 2, f"{name}\n{verdict(spectrum)[0]}")


def verdict(spectrum: Spectrum) -> tuple[str, str]:
    """A heading, and the evidence for it. It says only what was shown."""
    matrix, eigenvalues = spectrum.matrix, spectrum.eigenvalues
    if spectrum.validity == "valid":
        proof = "Its formula is built from valid parts, so" if matrix.kernel.type.own else "It is proved that"
        return "A valid kernel", f"{proof} no set of points gives its matrix a negative eigenvalue."
    count, total = len(eigenvalues), len(matrix.rows)
    points = f"these {count:,} points" if count == total else f"a sample of {count:,} of the {total:,} points"
    if spectrum.validity == "unproved":
        rest = "Other points may still give one." if count == total else "That proves nothing about the rest."
        return "No negative eigenvalue found", f"The matrix of {points} has none. {rest}"
    sentences = [f"The matrix of {points} has the negative eigenvalue {number(eigenvalues[-1])}."]
    if eigenvalues[-1] > -1e-6 * eigenvalues[0]:
        sentences.append("So small a one may come from rounding the values.")
    if spectrum.pair is not None:
        i, j = sorted(spectrum.pair)
        eta = matrix.eta(matrix.cell_of(i) or 0, matrix.cell_of(j) or 0)
        sentences.append(f"Points {i + 1} and {j + 1} have η = {number(eta)}, but η is a squared distance.")
    elif spectrum.searched == total:
        sentences.append("Yet no pair has η < 0.")
    else:
        sentences.append("No pair in the sample has η < 0.")
    return "Not a valid kernel", " ".join(sentences)


def cell_text(matrix: KernelMatrix, rows: Sequence[int]) -> str:
    """The numbers of a pair of points, or nothing if they are not both in the matrix."""
    if len(rows) != 2 or (a := matrix.cell_of(rows[0])) is None or (b := matrix.cell_of(rows[1])) is None:
        return ""
    if a == b:
        return f"Point {rows[0] + 1} with itself: K = {number(matrix.values[a, a])}"
    return f"Points {rows[0] + 1} and {rows[1] + 1}: K = {number(matrix.values[a, b])}, η = {number(matrix.eta(a, b))}"
