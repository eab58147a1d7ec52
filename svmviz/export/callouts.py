"""The texts inside a plot, kept inside it and off each other."""

from collections.abc import Iterator

from svmviz.export.lettering import LEADING, Box, Face, Label
from svmviz.scene.parts import Scene, Texts

_SMALLEST = 3.5
"""Points. A table whose numbers would be smaller is left to its shading."""


def callouts(scene: Scene, plot: Box, face: Face, size: float, scale: float) -> list[Label]:
    """`scale` is the points for each of the scene's pixels. A text that finds no free place is left out."""
    parts = [part for part in scene.parts if isinstance(part, Texts)]
    placed = _in_cells([part for part in parts if part.in_cell], scene, plot, face, size)
    size = min(size, max(min(plot.width, plot.height) / 15, 0.6 * size))
    for part in (part for part in parts if not part.in_cell):
        for text, x, y in _anchored(part, scene, plot):
            block = face.block(text, size * part.scale, plot.width - size, 3)
            width, height, edge = block.width, block.height, size / 4
            for left, top in _places(part, width, height, scale) if height + 2 * edge <= plot.height else ():
                box = Box(
                    min(max(x + left, plot.left + edge), plot.right - edge - width),
                    min(max(y + top, plot.top + edge), plot.bottom - edge - height),
                    width,
                    height,
                )
                if not any(box.meets(other.box) for other in placed):
                    lines = block.at(box.left + width / 2, box.top, part.colour)
                    placed += [line._replace(halo=part.halo) for line in lines]
                    break
    return placed


def _places(part: Texts, width: float, height: float, scale: float) -> list[tuple[float, float]]:
    """Where a text's top left may be, seen from what it names: as asked, or mirrored about that, so never on it.

    One that matters enough to have a halo may also stand a line further off.
    """
    left = scale * part.offset[0] - part.anchor[0] * width
    top = -scale * part.offset[1] - (1 - part.anchor[1]) * height
    tops = [top, -top - height]
    further = [min(tops) - 1.05 * height, max(tops) + 1.05 * height] if part.halo else []
    return [(x, y) for ys in (tops, further) for x in (left, -left - width) for y in ys]


def _in_cells(parts: list[Texts], scene: Scene, plot: Box, face: Face, size: float) -> list[Label]:
    """All at one size."""
    left, right, bottom, top = scene.view
    widest = max((face.width(text, 1) for part in parts for text in part.texts), default=0) or 1.0
    size = min(size, 0.8 * plot.width / (right - left) / widest, 0.9 * plot.height / (top - bottom) / LEADING)
    return [
        label
        for part in (parts if size >= _SMALLEST else ())
        for text, x, y in _anchored(part, scene, plot)
        for label in face.block(text, size).at(x, y - LEADING * size / 2, part.colour)
    ]


def _anchored(part: Texts, scene: Scene, plot: Box) -> Iterator[tuple[str, float, float]]:
    """The texts that belong to a place in view. A scene without a frame has no edge to be beyond."""
    left, right, bottom, top = scene.view
    for (x, y), text in zip(part.xy.tolist(), part.texts, strict=True):
        across, up = (x - left) / (right - left), (y - bottom) / (top - bottom)
        reach = 0.501 if scene.framed else 1
        if abs(across - 0.5) <= reach and abs(up - 0.5) <= reach:
            yield text, plot.left + across * plot.width, plot.bottom - up * plot.height
