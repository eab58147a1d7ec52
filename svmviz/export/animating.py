"""Saving an animation: as a GIF, a page, or numbered frames."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from svmviz.core.errors import InputError
from svmviz.core.process_wide import one_blas_thread
from svmviz.core.study.design import ANIMATION_FORMATS, FORMATS
from svmviz.export.animation import MAX_FRAMES, USUAL_FRAMES, Animation, Count, uncounted
from svmviz.export.page import page
from svmviz.export.saving import suffix_of
from svmviz.export.style import Style
from svmviz.io.atomic import write_atomically
from svmviz.scene.field import SCREEN_DETAIL
from svmviz.scene.parts import Sheet

_GIF_DETAIL = 150


def animation_format(path: str | Path) -> str:
    if (suffix := suffix_of(path)) not in ANIMATION_FORMATS:
        raise InputError(
            f"{Path(path).name} names no animation. End it in .gif or .html, or .png, .svg or .pdf for frames."
        )
    return suffix


def animation_paths(path: Path, count: int | None) -> list[Path]:
    """The files of an animation with this name and at most `count` frames."""
    if suffix_of(path) not in FORMATS:
        return [path]
    last = min(count or USUAL_FRAMES, MAX_FRAMES)
    return [path.with_stem(f"{path.stem}-{number:03}") for number in range(1, last + 1)]


def save_animation(animation: Animation, path: str | Path, progress: Count = uncounted) -> list[Path]:
    """Nothing is written until every frame is drawn."""
    file_format, paths = animation_format(path), animation_paths(Path(path), len(animation.stages))
    is_page = file_format == "html"
    contents = [page(animation, progress).encode()] if is_page else _drawn(animation, file_format, progress)
    for each, content in zip(paths, contents, strict=True):
        write_atomically(each, content)
    return paths


@one_blas_thread
def _drawn(animation: Animation, file_format: str, progress: Count) -> list[bytes]:
    from svmviz.export.figure import layout_of, render
    from svmviz.export.gif import check_size, gif
    from svmviz.export.reel import Reel, steady_layout

    style, count = Style.of(animation.design, animated=True), len(animation.stages)
    last = animation.edited(animation.plain_sheet(animation.frame(-1)))
    layout = layout_of(last, style)
    if file_format == "gif":
        check_size(*layout.pixels(style.dpi), count)
    # Every frame shows as much of the plane as fills the last one's plot.
    animation = animation.within(layout.panels[0].view)
    detail = _GIF_DETAIL if file_format == "gif" else SCREEN_DETAIL

    def numbers(start: int) -> Iterator[int]:
        """Making the scenes is the first half of the work, and drawing them the second."""
        for number in range(count):
            animation.checkpoint()
            progress((start + number) // 2, count)
            yield number

    sheets = [animation.plain_sheet(animation.frame(number), detail) for number in numbers(0)]
    # They share one legend, of all that any of them draws, so that the plot keeps its size.
    legend = Sheet([sheet.scenes[0] for sheet in sheets]).entries
    sheets = [animation.edited(replace(sheet, legend=legend)) for sheet in sheets]
    if file_format in ("svg", "pdf"):
        layout = steady_layout(sheets, style)
        return [render(sheets[number], style, file_format, layout) for number in numbers(count)]
    reel = Reel(sheets, style)
    if file_format == "gif":
        samples = {number: reel.frame(number) for number in (0, count // 3, 2 * count // 3, count - 1)}
        frames = (samples.get(number) or reel.frame(number) for number in numbers(count))
        return [gif(frames, count, list(samples.values()), style.palette, animation.design.rate)]
    contents = []
    for bitmap in map(reel.frame, numbers(count)):
        bitmap.save(buffer := BytesIO(), "png", compress_level=2, dpi=(style.dpi, style.dpi))
        contents.append(buffer.getvalue())
    return contents
