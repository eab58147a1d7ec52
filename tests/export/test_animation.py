from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageSequence

from svmviz.core.study.design import Design
from svmviz.export.animating import save_animation
from svmviz.export.animation import Animation
from svmviz.export.figure import render
from svmviz.export.reel import Reel
from svmviz.export.style import Style
from svmviz.io.opening import open_sample

WORDS = {"Step #: # SV, accuracy # %": r"$\frac{ # <b> 100%"}


def animation_of(name, wording=WORDS):
    return Animation.of(open_sample(name).experiment.but(design=Design(width=12, wording=wording)), 4)


def softened(image):
    return np.asarray(image.convert("RGB").filter(ImageFilter.BoxBlur(2)), int)


@pytest.mark.parametrize(
    ("name", "wording"),
    [
        ("moons", WORDS),
        ("sinc", WORDS),
        ("ten-features", WORDS),
        ("moons", {}),
        ("moons", dict.fromkeys(WORDS, "צעד #: # וקטורים תומכים, דיוק #")),
    ],
)
def test_a_frame_looks_like_the_figure_of_its_step_whatever_came_before(name, wording):
    animation = animation_of(name, wording)
    style = Style.of(animation.design, animated=True)
    sheets = [animation.edited(animation.plain_sheet(animation.frame(number))) for number in (2, 3)]
    reel = Reel(sheets, style)
    reel.frame(1)
    figure = Image.open(BytesIO(render(sheets[0], style, "png", reel.layout)))
    assert abs(softened(reel.frame(0)) - softened(figure)).max() < 30


def test_a_gif_has_every_frame_on_white_paper_and_rests_on_the_last(tmp_path):
    save_animation(animation_of("moons"), tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(gif.seek(k), gif.convert("RGB"), gif.info["duration"])[1:] for k in range(gif.n_frames)]
    assert [duration for _, duration in frames] == [100, 100, 100, 2000]
    assert len({image.tobytes() for image, _ in frames}) == 4
    assert {image.getpixel((0, 0)) for image, _ in frames} == {(255, 255, 255)}


@pytest.mark.parametrize("count", [10, 11, 23])
def test_a_long_gif_loops_through_its_frames_in_order(count, tmp_path):
    animation = Animation.of(open_sample("moons").experiment.but(design=Design(width=8)), count)
    stills = np.array([softened(Image.open(path)) for path in save_animation(animation, tmp_path / "a.png")])
    with Image.open(save_animation(animation, tmp_path / "a.gif")[0]) as gif:
        assert (gif.n_frames, gif.info["loop"]) == (count, 0)
        for number, frame in enumerate(ImageSequence.Iterator(gif)):
            assert frame.info["duration"] == (100 if number < count - 1 else 2000)
            assert np.square(stills - softened(frame)).sum(axis=(1, 2, 3)).argmin() == number
