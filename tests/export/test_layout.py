"""Pages are judged by the boxes of the text as matplotlib draws it, not by the layout's own sums."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from svmviz import Dataset
from svmviz.core.data.samples import generate
from svmviz.core.study.comparison import compare
from svmviz.core.study.experiment import DEFAULT_LAYERS, Experiment
from svmviz.core.study.frame import Trainer, validation_of
from svmviz.core.study.race import race
from svmviz.core.svm.settings import Settings
from svmviz.export import writers
from svmviz.export.figure import Plate, layout_of
from svmviz.export.fonts import families
from svmviz.export.style import CM_PER_INCH, Style
from svmviz.io.opening import open_sample
from svmviz.scene.axes_3d import Camera
from svmviz.scene.canvas import canvas_figure, experiment_sheet
from svmviz.scene.charts import CHARTS
from svmviz.scene.multiples import comparison_sheet, race_sheet
from svmviz.scene.palette import LIGHT
from svmviz.scene.parts import Sheet
from svmviz.scene.scores import evaluation_sheet, heat_map
from svmviz.scene.space import surface_scene

PAGES = [(16, None, 9), (8.5, None, 8), (24, 13, 18), (6, 5, 14), (40, 8, 24), (9, 25, 12)]


def sample(name):
    return open_sample(name).experiment


def many_classes(name, names):
    X = generate("moons", 200, 0.3, 1).X
    y = np.array([name.format(k) for k in X[:, 0].argsort().argsort() // 10])
    return Experiment.of(Dataset(X, y), Settings()).but(names=names)


def coarse(experiment, title):
    return Sheet([canvas_figure(Trainer().frame(experiment), LIGHT, title, 8)])


def stepped():
    return Trainer().frame(sample("separable").but(step=5))


VIEWS = {
    "plane": lambda: experiment_sheet(sample("ring"), LIGHT),
    "callouts": lambda: experiment_sheet(
        sample("separable").but(step=5, layers=DEFAULT_LAYERS | {"w", "numbers"}), LIGHT
    ),
    "margin": lambda: experiment_sheet(sample("ten-features").projected(kind="margin").but(view=None), LIGHT),
    "slice": lambda: experiment_sheet(sample("ten-features").projected(kind="slice").but(view=None), LIGHT),
    "comparison": lambda: comparison_sheet(compare(sample("ring"), {"sigma": [0.1, 0.3, 1, 3, 9, 27]}), LIGHT),
    "race": lambda: race_sheet(stepped(), list(race(sample("separable"), ["platt", "second-order"])), 5, False, LIGHT),
    "search": lambda: Sheet(
        [heat_map([*validation_of(sample("moons"), 2).search(2.0 ** np.arange(7), 2.0 ** np.arange(-3, 2))][-1], LIGHT)]
    ),
    "3-D": lambda: Sheet([surface_scene(Trainer().frame(sample("xor")), Camera(), LIGHT, ())]),
    "charts": lambda: Sheet([chart.draw(stepped(), LIGHT, ()) for chart in CHARTS.values()], 2),
    "evaluation": lambda: evaluation_sheet(Trainer().frame(many_classes("variety number {}", ("a", "b"))), LIGHT),
    "long names": lambda: coarse(
        many_classes("Iris of the {}th kind, from the upper valley", ("a long name " * 9, "W" * 70)), "Title " * 40
    ),
    "Chinese": lambda: coarse(many_classes("第{}类西瓜", ("密度（克每立方厘米）" * 3, "含糖率")), "支持向量机，" * 12),
}


@cache
def sheet_of(view):
    """A plot that shows more of the plane keeps its field, since only its text is judged."""
    sheet = VIEWS[view]()
    scenes = [replace(each, redraw=each.redraw and (lambda _, each=each: each.parts)) for each in sheet.scenes]
    return replace(sheet, scenes=scenes)


def style_of(width, height, font_size):
    return Style(width / CM_PER_INCH, height and height / CM_PER_INCH, 72, font_size)


@pytest.mark.parametrize("view", VIEWS)
def test_text_stays_on_the_page_and_off_other_text_and_the_plots_take_the_room(view):
    sheet = sheet_of(view)
    fonts, missing = families(sheet)
    if missing:
        pytest.skip("no font for Chinese")
    for page in PAGES:
        plate = Plate(sheet, style_of(*page), fonts)
        around = set(plate.figure.artists)
        figure = plate.filled(sheet)
        renderer, edge = writers.canvas(figure).get_renderer(), figure.bbox.padded(0.5)
        boxes = {each: each.get_window_extent(renderer) for each in figure.artists if hasattr(each, "get_text")}
        for text, box in boxes.items():
            assert edge.contains(*box.min), (page, text)
            assert edge.contains(*box.max), (page, text)
            assert text not in around or not any(box.overlaps(axes.bbox) for axes in figure.axes), (page, text)
        inner = [(text, *box.padded(-0.02 * text.get_fontsize()).extents.tolist()) for text, box in boxes.items()]
        for (a, a0, a1, a2, a3), (b, b0, b1, b2, b3) in combinations(inner, 2):
            assert not (a0 < b2 and b0 < a2 and a1 < b3 and b1 < a3), (page, a, b)
        if page[:2] in ((16, None), (24, 13)):
            assert sum(axes.bbox.size.prod() for axes in figure.axes) > 0.25 * figure.bbox.size.prod(), page


def test_a_slide_keeps_its_font_and_gives_the_plot_most_of_its_width():
    layout = layout_of(sheet_of("plane"), style_of(24, 13, 18))
    plot, (left, right, bottom, top) = layout.panels[0].plot, layout.panels[0].view
    assert layout.font_size == 18
    assert plot.width > 0.6 * layout.width
    assert plot.width / (right - left) == pytest.approx(plot.height / (top - bottom))


def test_six_panels_on_a_slide_take_two_rows_with_unbroken_captions():
    layout = layout_of(sheet_of("comparison"), style_of(24, 13, 18))
    assert layout.font_size == 18
    assert len({panel.plot.top for panel in layout.panels}) == 2
    assert all(panel.heading.lines == [1, 1] and panel.plot.height > layout.height / 4 for panel in layout.panels)


def test_a_table_of_panels_swaps_rows_and_columns_to_suit_the_page():
    sheet = comparison_sheet(compare(sample("xor"), {"sigma": [0.3, 1], "C": [0.1, 1, 10]}), LIGHT)
    tall, wide = (
        [panel.plot for panel in layout_of(sheet, style_of(*size, 9)).panels] for size in ((14, 24), (24, 14))
    )
    assert tall[0].top == tall[1].top < tall[2].top
    assert wide[0].top == wide[2].top == wide[4].top < wide[1].top


def test_marks_follow_the_plot_and_not_the_font():
    small, large, wide = (
        layout_of(sheet_of("plane"), style_of(*page)) for page in ((16, 12, 6), (16, 12, 14), (32, 24, 6))
    )
    assert large.panels[0].scale <= small.panels[0].scale < wide.panels[0].scale / 1.5
