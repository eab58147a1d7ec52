"""A run, or a sweep of one setting, as a GIF or as numbered frames."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from svmviz.core.errors import Checkpoint, InputError, carry_on
from svmviz.core.notation import exact, significant
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.core.study.projection import view_of_both
from svmviz.export.saving import FORMATS
from svmviz.export.style import Style
from svmviz.io.atomic import write_atomically
from svmviz.scene.canvas import canvas_figure
from svmviz.scene.field import SCREEN_DETAIL
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Scene, Sheet
from svmviz.scene.summary import caption, short_result

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_FRAMES = 500
ANIMATION_DPI = 110


@dataclass(frozen=True)
class Sweep:
    """One setting, from `first` to `last` in equal ratios."""

    name: str
    first: float
    last: float


def sampled_positions(steps: int, frames: int) -> list[int]:
    """Every position if they fit. Otherwise single steps at first, where most changes, and ever longer strides."""
    if steps < frames:
        return list(range(steps + 1))
    beat = np.arange(frames)
    skipped = np.geomspace(1, steps - frames + 2, frames).round().astype(int) - 1
    return (beat + skipped).tolist()


def animation_frames(
    experiment: Experiment,
    count: int,
    sweep: Sweep | None = None,
    checkpoint: Checkpoint = carry_on,
    trainer: Trainer | None = None,
) -> tuple[int, Iterator[Frame]]:
    """How many frames there will be, and the frames."""
    if not 2 <= count <= MAX_FRAMES:
        raise InputError(f"An animation has from 2 to {MAX_FRAMES} frames, not {count}.")
    trainer = trainer or Trainer()
    if sweep is None:
        end = trainer.frame(experiment.but(step=experiment.settings.max_steps), checkpoint)
        if end.position is None:
            raise InputError(end.problem)
        stages = [experiment.but(step=position) for position in sampled_positions(end.position, count)]
    else:
        for value in sweep.first, sweep.last:
            if not experiment.settings.but(**{sweep.name: value}).uses(sweep.name) or not 0 < value < np.inf:
                raise InputError(f"{sweep.name} = {exact(value)} cannot be swept with this type and kernel.")
        values = _swept(sweep, count)
        stages = [experiment.but(settings=experiment.settings.but(**{sweep.name: v}), step=None) for v in values]
    view = experiment.view or experiment.fitted_view()
    if experiment.view is None and experiment.projection.kind == "margin":  # One view must serve every frame.
        view = reduce(view_of_both, (trainer.frame(stages[k], checkpoint).view for k in (-1, len(stages) // 2, 0)))
    return len(stages), (trainer.frame(stage.but(view=view), checkpoint) for stage in stages)


def _swept(sweep: Sweep, count: int) -> list[float]:
    """Even ratios, rounded as far as keeps them apart, since each frame's title shows its value in full."""
    stride = abs(math.log(sweep.last / sweep.first)) / (count - 1)
    digits = max(3, 2 - math.floor(math.log10(stride or 1.0)))
    between = np.geomspace(sweep.first, sweep.last, count)[1:-1]
    return [sweep.first, *(significant(value, digits) for value in between), sweep.last]


def animation_format(path: str | Path) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in ("gif", *FORMATS):
        raise InputError(f"{Path(path).name} names no animation. End it in .gif, or .png, .svg or .pdf for frames.")
    return suffix


def save_animation(
    count: int,
    frames: Iterator[Frame],
    path: str | Path,
    style: Style,
    progress: Callable[[int, int], object] = lambda done, total: None,
    per_second: int = 10,
) -> list[Path]:
    """A GIF or, for another suffix, name-001.png and so on. Nothing is written until every frame is drawn."""
    from svmviz.export.figure import bitmaps, render

    path, file_format = Path(path), animation_format(path)

    def sheets() -> Iterator[Sheet]:
        """They share one legend, of all that any of them draws, so that the plot keeps its size."""
        scenes: list[Scene] = []
        for frame in frames:
            progress(len(scenes) // 2, count)
            scenes.append(
                canvas_figure(frame, style.palette, f"{caption(frame)}\n{short_result(frame)}", SCREEN_DETAIL)
            )
        legend = Sheet(scenes).entries
        for done, scene in enumerate(scenes):
            progress((count + done) // 2, count)
            yield Sheet([scene], legend=legend)

    if file_format == "gif":
        write_atomically(path, _gif(bitmaps(sheets(), style), style.palette, per_second))
        return [path]
    if file_format == "png":
        contents = [_encoded(bitmap, "png", compress_level=2) for bitmap in bitmaps(sheets(), style)]
    else:
        contents = [render(sheet, style, file_format) for sheet in sheets()]
    paths = animation_paths(path, count)
    for each, content in zip(paths, contents, strict=True):
        write_atomically(each, content)
    return paths


def animation_paths(path: Path, count: int) -> list[Path]:
    """The files of an animation with this name and at most `count` frames."""
    if path.suffix.lower().removeprefix(".") not in FORMATS:
        return [path]
    return [path.with_stem(f"{path.stem}-{number:03}") for number in range(1, min(count, MAX_FRAMES) + 1)]


def _encoded(bitmap: "Image", file_format: str, **options: object) -> bytes:
    buffer = BytesIO()
    bitmap.save(buffer, file_format, **options)
    return buffer.getvalue()


def _gif(bitmaps: Iterator["Image"], colours: Palette, per_second: int) -> bytes:
    """One palette for all frames and no dithering, which keeps it quick, small and free of flicker."""
    from PIL import Image

    frames = list(bitmaps)
    # Median cut overlooks colours that cover few pixels, such as those of thin marks.
    solid = (colours.warning, colours.accent, colours.ink, *colours.classes[:3])
    inks = np.vstack([colours.mix(colour, np.array([1, 0.7, 0.4])) for colour in solid])
    sample = np.vstack([np.asarray(frames[k])[::2, ::2] for k in (0, len(frames) // 3, len(frames) * 2 // 3, -1)])
    palette = Image.fromarray(sample).quantize(256 - len(inks), Image.Quantize.MEDIANCUT)
    palette.putpalette([*np.ravel(inks).astype(int).tolist(), *(palette.getpalette() or ())])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    exact = np.reshape(palette.getpalette() or (), (-1, 3))
    exact[np.asarray(first)[0, 0]] = np.asarray(frames[0])[0, 0]  # The paper must match the slide that it is put on.
    for frame in first, *rest:
        frame.putpalette(exact.ravel().tolist())
    durations = [1000 // per_second] * len(rest) + [2000]  # Rest on the result before starting again.
    return _encoded(first, "gif", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
