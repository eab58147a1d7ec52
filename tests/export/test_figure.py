from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pytest
from PIL import Image

from svmviz import InputError
from svmviz.export.animation import sampled_positions
from svmviz.export.fonts import families
from svmviz.export.saving import figure_bytes
from svmviz.export.style import Style
from svmviz.io.opening import open_sample
from svmviz.scene.canvas import experiment_sheet
from svmviz.scene.palette import DARK, GREY, LIGHT
from svmviz.scene.parts import Sheet, notice

NAMES = ("密度 $a_1$", "x < 3 & y")
needs_chinese = pytest.mark.skipif(bool(families(Sheet([notice("密", LIGHT.ink)]))[1]), reason="no font for Chinese")


def figure(file_format, palette=LIGHT, **style):
    experiment = open_sample("moons").experiment.but(names=NAMES, classes=("_低", "高 $5"))
    return figure_bytes(
        experiment_sheet(experiment, palette, r"$\alpha$ <b>"), Style(palette=palette, **style), file_format
    )


def test_an_svg_is_vectors_and_text_as_typed_over_one_image():
    elements = list(ElementTree.fromstring(figure("svg")).iter())
    assert {*NAMES, "_低", "高 $5 (positive)", r"$\alpha$ <b>"} <= {element.text for element in elements}
    assert sum(element.tag.endswith("}image") for element in elements) == 1
    assert sum(element.tag.endswith(("}path", "}use")) for element in elements) > 120


def test_a_pdf_embeds_its_fonts_and_one_image():
    content = figure_bytes(experiment_sheet(open_sample("moons").experiment, LIGHT), Style(), "pdf")
    assert content.count(b"/Subtype /Image") == 1
    assert b"/Type3" not in content
    assert b"/FontFile" in content


@needs_chinese
@pytest.mark.parametrize(("palette", "corner"), [(LIGHT, (255, 255, 255)), (DARK, (23, 27, 33))])
def test_size_resolution_and_colours(palette, corner):
    image = Image.open(BytesIO(figure("png", palette, width=5, height=4, dpi=80)))
    assert (image.size, image.getpixel((0, 0))[:3]) == ((400, 320), corner)


def test_text_that_no_font_has_is_refused_rather_than_drawn_as_boxes(monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    sheet = Sheet([notice("鼠", LIGHT.ink)])
    with pytest.raises(InputError, match="No installed font has “鼠”"):
        figure_bytes(sheet, Style(), "png")
    assert "鼠" in figure_bytes(sheet, Style(), "svg").decode()


@pytest.mark.parametrize("file_format", ["png", "svg", "pdf"])
def test_an_export_neither_touches_nor_heeds_the_users_matplotlib_settings(file_format, monkeypatch):
    sheet = replace(experiment_sheet(open_sample("moons").experiment, LIGHT, "$x$"), title="$a$")
    plain, changes = figure_bytes(sheet, Style(dpi=50), file_format), []
    theirs = {"font.family": "serif", "font.size": 20, "font.weight": "bold", "text.usetex": True, "pdf.fonttype": 3}
    theirs |= {"savefig.bbox": "tight", "savefig.transparent": True, "svg.fonttype": "path", "xtick.top": True}
    theirs |= {"path.sketch": (1, 100, 2), "path.snap": False, "lines.antialiased": False, "axes.unicode_minus": False}
    with matplotlib.style.context(["ggplot", "classic", "dark_background", theirs]), monkeypatch.context() as patch:
        for owner, name in (mpl.RcParams, "__setitem__"), (mpl.RcParams, "_set"), (mpl, "rc_context"):
            patch.setattr(owner, name, lambda *arguments: changes.append(arguments))
        assert figure_bytes(sheet, Style(dpi=50), file_format) == plain
    assert not changes


@pytest.mark.parametrize("inches", [0.4, 0.7, 1, 1.3, 1.6, 2])
def test_a_figure_too_small_for_its_text_is_drawn_without_a_warning(inches):
    sheet = experiment_sheet(open_sample("moons").experiment, LIGHT)
    image = Image.open(BytesIO(figure_bytes(sheet, Style(inches, inches, dpi=50), "png")))
    assert image.size == (round(50 * inches),) * 2


@needs_chinese
def test_greyscale_has_no_colour():
    pixels = np.asarray(Image.open(BytesIO(figure("png", GREY, dpi=60))))
    assert np.ptp(pixels[..., :3], axis=2).max() == 0


@pytest.mark.parametrize("steps", [0, 99, 100, 101, 412, 10**6])
def test_an_animation_shows_the_first_steps_and_the_last(steps):
    positions = sampled_positions(steps, 100)
    assert (len(positions), positions[-1]) == (min(steps + 1, 100), steps)
    assert positions[:3] == [0, 1, 2][: steps + 1]
    assert positions == sorted(set(positions))
