import base64
import json
import re
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from svmviz.core.study.design import CANVAS, Design
from svmviz.core.study.frame import Trainer
from svmviz.io.experiment import load_experiment, save_experiment
from svmviz.io.opening import open_sample
from svmviz.scene import labels


def texts(path):
    return [each.text for each in ElementTree.parse(path).iter() if each.tag.endswith("}text")]


def film(path):
    page = Path(path).read_text(encoding="utf-8")
    content = zlib.decompress(base64.b64decode(re.search('data-film="(.+?)"', page)[1]))
    end = 4 + int.from_bytes(content[:4], "little")
    return page, json.loads(content[4:end]), content[end:]


def last_places(found, arrays, label, view):
    part = next(part for k in found["frames"][-1]["parts"] if (part := found["parts"][k]).get("label") == label)
    shares = np.frombuffer(arrays[slice(*part["places"])], "<i2").reshape(-1, 2).cumsum(axis=0) / found["span"]
    view = np.reshape(view, (2, 2))
    return view[:, 0] + shares * np.ptp(view, axis=1), part


def test_a_comparison_has_ticks_a_legend_and_the_users_words(cli):
    words = r"--title '$0 \le \alpha$' --xlabel '$x' --ylabel '' --reword '# SV, accuracy # %' '# 个，# %'"
    assert cli(f"compare ring --vary sigma=0.3,1 {words} --reword 'σ = 1' 宽 --xlim 10,14 --figure a.svg").status == 0
    found = texts("a.svg")
    assert {r"$0 \le \alpha$", "$x", "宽", "σ = 0.3", labels.BOUNDARY, "12"} <= set(found)
    assert "x₂" not in found
    assert sum(bool(re.fullmatch(r"\d+ 个，[\d.]+ %", text)) for text in found) == 2


def test_a_reworded_legend_keeps_its_order(cli):
    entries = [labels.BOUNDARY, labels.MARGINS, labels.BOUND]
    words = " ".join(f"--reword '{entry}' new{k}" for k, entry in enumerate(entries))
    cli(f"train moons {words} --figure a.svg --animation a.html --frames 2")
    on_the_page = [entry["label"] for entry in film("a.html")[1]["legend"]]
    for found in texts("a.svg"), on_the_page:
        assert [text for text in found if text.startswith("new") or text == "+1"] == ["+1", "new0", "new1", "new2"]


def test_saved_choices_are_used_and_flags_change_them(cli):
    design = Design(
        width=10, titles={CANVAS: "双月"}, wording={"x₁": "密度", labels.BOUNDARY: ""}, limits={"x₂": (-9, 9)}
    )
    save_experiment(open_sample("moons").experiment.but(design=design), "a.svmviz")
    assert load_experiment("a.svmviz").design == design
    cli("train a.svmviz --figure a.svg")
    assert {"双月", "密度", "−8", labels.MARGINS} <= set(texts("a.svg"))
    assert labels.BOUNDARY not in texts("a.svg")
    cli("train a.svmviz --figure a.svg --no-legend --title '' --xlabel 长")
    assert {text for text in texts("a.svg") if any(map(str.isalpha, text))} == {"长", "x₂"}


@pytest.mark.parametrize("flags", ["--xlim 2,1", "--ylim 0,inf", "--size 0,3", "--font-size 99", "--preset poster"])
def test_impossible_choices_are_refused(cli, flags):
    assert cli(f"train moons --figure a.png {flags}").status == 2


def test_a_misspelt_text_gets_a_note_with_the_figures_own(cli):
    notes = cli("train moons --figure a.svg --reword boundry 边界 --reword margins b --reword x₁ a").err
    assert notes.count("Note") == 1
    assert "“boundry”" in notes
    assert f"“{labels.BOUNDARY}”" in notes


def test_the_smallest_gif_is_drawn_and_too_large_a_one_is_refused(cli):
    assert cli("train moons --size 1,1 --dpi 20 --figure a.png --animation a.gif --frames 2").status == 0
    assert "too large for a GIF" in cli("train moons --size 50,50 --dpi 300 --animation b.gif").err


def test_limits_keep_equal_scales_unless_they_would_leave_a_sliver(cli):
    for top, shape in (2, 2), (2000, 0.7):
        cli(f"train moons --xlim 0,1 --ylim 0,{top} --animation a.html --frames 2")
        assert film("a.html")[1]["shape"] == shape


def test_a_page_has_each_steps_points_and_story_and_no_markup_of_the_users(cli):
    cli("train separable --animation a.html --title '</title><b>$x' --xlabel '</script>'")
    page, found, arrays = film("a.html")
    experiment = open_sample("separable").experiment
    end = Trainer().frame(experiment.but(step=10**6))
    assert (page.count("</script>"), page.count("</title>"), "://" in page) == (1, 1, False)
    assert (len(found["frames"]), found["axes"][0]["label"]) == (end.position + 1, "</script>")
    last = found["frames"][-1]
    assert last["title"][0] == "</title><b>$x"
    assert f"i = {end.working.points[0] + 1}," in last["story"][0]
    pair = last_places(found, arrays, labels.ACTIVE_PAIR, end.view)[0]
    assert pair == pytest.approx(end.places.points[list(end.working.points)], abs=0.01)


def test_a_pages_boundary_is_where_f_is_zero_between_its_corners_too(cli):
    cli("train ring --animation a.html --frames 2")
    end = Trainer().frame(open_sample("ring").experiment.but(step=10**6))
    corners, part = last_places(*film("a.html")[1:], labels.BOUNDARY, end.view)
    assert part["lengths"] == [len(corners)]
    assert corners[0] == pytest.approx(corners[-1])
    assert abs(end.model.values(np.vstack([corners, (corners[1:] + corners[:-1]) / 2]))).max() < 0.03


@pytest.mark.parametrize(
    "what", ["ten-features --view margin", "ten-features --view pca", "sinc", "blobs --sweep sigma=0.3,2"]
)
def test_a_page_can_be_made_of_any_view(cli, what):
    cli(f"train {what} --animation a.html --frames 3")
    assert len({tuple(frame["parts"]) for frame in film("a.html")[1]["frames"]}) == 3
