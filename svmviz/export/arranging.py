"""Choosing a page's layout. Text is measured first, and the plots get all that it leaves.

The legend is tried below the plots and beside them, and panels in several numbers of columns. The arrangement with the
largest plots wins. Where even that is mostly text, the lesser texts shrink first, and then the font.
"""

import math
from collections.abc import Iterator

import numpy as np

from svmviz.export.grid import EDGE, MOST_LINES, READABLE, SMALL, TITLE, Grid, Paper
from svmviz.export.layout import Layout
from svmviz.export.legend import Legend
from svmviz.export.lettering import Face
from svmviz.export.proportions import natural_shape, shaped, useful_area
from svmviz.export.style import POINTS_PER_INCH, Style
from svmviz.scene.parts import Sheet

_SHRINK = 0.93
_SMALLEST, _COMFORTABLE = 0.6, 8
"""The lesser texts shrink alone down to this multiple of the font size, or to this many points."""
_ENOUGH_ALONE, _ENOUGH = 0.47, 0.3
"""Of the area that one plot, or several, would have on a page without text."""
_ENOUGH_WIDTH = 0.66
"""Of a page that can grow."""
_NARROWEST = 11
"""In font sizes: the width under which a few panels take another row, if the page can grow."""


def lay_out(sheet: Sheet, style: Style, face: Face) -> Layout:
    width, height = POINTS_PER_INCH * style.width, style.height and POINTS_PER_INCH * style.height
    size, small = style.font_size, SMALL * style.font_size
    while True:
        paper = Paper(sheet, face, style.palette, size, small, width, height)
        best = max(_arrangements(paper), key=_merit, default=None)
        if best is not None and _roominess(best) >= (1 if size > READABLE else 0.5):
            return best.layout()
        small *= _SHRINK
        if small < max(_SMALLEST * size, _COMFORTABLE):
            size *= _SHRINK


def _arrangements(paper: Paper) -> Iterator[Grid]:
    sheet, face, size = paper.sheet, paper.face, paper.size
    room, entries = paper.width - 2 * EDGE * size, sheet.entries
    if room < 4 * size:
        return
    title_size = face.fitting(sheet.title.split("\n"), TITLE * size, room)
    title = [face.block(line, title_size, room, MOST_LINES) for line in sheet.title.splitlines()]
    legends = [(Legend.below(entries, face, paper.small, room), False)]
    if paper.height is not None and room > 20 * size:
        tallest = paper.height - sum(block.height for block in title) - 4 * size
        options = (Legend.beside(entries, face, paper.small, share * room, tallest) for share in (0.2, 0.25, 0.3))
        legends += [(legend, True) for legend in options if legend]
    for legend, beside in legends:
        for order, columns in _orders(paper):
            if (grid := Grid(paper, title, legend, beside, order, columns)).fit():
                yield grid


def _orders(paper: Paper) -> list[tuple[list[int], int]]:
    """Ways to set out the scenes: their numbers row by row, and how many make a row."""
    sheet, count = paper.sheet, len(paper.sheet.scenes)
    as_given = list(range(count))
    if paper.height is None:
        is_cramped = sheet.reflows and 2 < count <= 6 and paper.width < _NARROWEST * paper.size * sheet.columns
        return [(as_given, 2 if is_cramped else sheet.columns)]
    if sheet.reflows:
        ideal = math.sqrt(count * paper.width / paper.height * natural_shape(sheet.scenes))
        possible = {math.ceil(count / rows) for rows in range(1, count + 1)}
        nearest = sorted(possible, key=lambda columns: abs(math.log(columns / ideal)))
        return [(as_given, columns) for columns in nearest[:3]]
    if count > 1 and count % sheet.columns == 0:  # A table of panels can still swap its rows for its columns.
        swapped = np.reshape(as_given, (sheet.rows, -1)).T.ravel().tolist()
        return [(as_given, sheet.columns), (swapped, sheet.rows)]
    return [(as_given, sheet.columns)]


def _merit(grid: Grid) -> float:
    """The usual arrangement, and unbroken text of full size, give way only to plots that are clearly larger."""
    usual = (1 if grid.beside else 1.05) * (1.1 if grid.order == sorted(grid.order) else 1)
    breaks = sum(len(text.lines[1:]) for column in grid.legend.columns for _, text in column)
    least = min(block.size for block in grid.trims[0].heading)
    return _area(grid) * usual * 0.99**breaks * min(least / grid.paper.small, 1)


def _roominess(grid: Grid) -> float:
    """1 where the plots have just enough of the page."""
    paper = grid.paper
    if paper.height is None:
        return grid.columns * grid.width / paper.width / _ENOUGH_WIDTH
    return _area(grid) / _bare_area(paper, paper.height) / (_ENOUGH if grid.several else _ENOUGH_ALONE)


def _area(grid: Grid) -> float:
    plots = zip(grid.scenes, grid.trims, strict=True)
    return sum(useful_area(scene, trim.width, trim.height, trim.view) for scene, trim in plots)


def _bare_area(paper: Paper, height: float) -> float:
    """That of the plots, if they had the page to themselves."""
    scenes = paper.sheet.scenes
    places = ((paper.width / columns, height / math.ceil(len(scenes) / columns)) for _, columns in _orders(paper))
    return max(sum(useful_area(scene, *shaped(scene, *place)) for scene in scenes) for place in places)
