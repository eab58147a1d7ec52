"""Bitmaps as a GIF. One palette for all frames and no dithering keep it quick, small and free of flicker."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from tempfile import TemporaryFile

import numpy as np
from PIL import Image

from svmviz.core.errors import InputError
from svmviz.scene.palette import Palette, rgb

_LAST_MS = 2000
"""It rests on the result before starting again."""
_SAMPLED = 40_000
"""The pixels of a sample that the palette is chosen from."""
_MOST_PIXELS, _LONGEST_SIDE = 10**9, 65_535
"""Over all frames, which bounds the wait and the file's size; and the format's own limit."""
_CLIP = 10
"""Frames that are encoded together. The first is stored whole, and the others only where they differ."""
_HEADER, _TRAILER = 13 + 3 * 256, b";"
"""What a GIF has before its frames, with a full palette, and after them."""


def check_size(width: int, height: int, count: int) -> None:
    if width * height * count > _MOST_PIXELS or max(width, height) > _LONGEST_SIDE:
        raise InputError(
            f"{count} frames of {width:,} × {height:,} pixels are too large for a GIF. "
            "Lower the size, the resolution or the number of frames."
        )


def gif(
    frames: Iterator[Image.Image], count: int, samples: Sequence[Image.Image], colours: Palette, rate: int
) -> bytes:
    """Of `count` frames. The palette is chosen from the `samples`."""
    palette, durations = _palette(samples, colours), [1000 // rate] * (count - 1) + [_LAST_MS]

    def indexed(frame: Image.Image) -> Image.Image:
        return frame.quantize(palette=palette, dither=Image.Dither.NONE)

    exact = np.resize(palette.getpalette() or (), (256, 3))
    exact[np.asarray(indexed(samples[0]))[0, 0]] = rgb(colours.paper)  # It must match the slide that it is put on.

    def clip(start: int, bitmaps: list[Image.Image]) -> bytes:
        first, *rest = map(indexed, bitmaps)
        for frame in first, *rest:
            frame.putpalette(exact.ravel().tolist())
        timing = {"duration": durations[start : start + _CLIP], "loop": None if start else 0}
        with TemporaryFile() as file:  # Into memory, Pillow would encode without letting other threads run.
            first.save(file, "gif", save_all=True, append_images=rest, optimize=False, interlace=False, **timing)
            file.seek(_HEADER if start else 0)
            return file.read().removesuffix(_TRAILER)

    with ThreadPoolExecutor(1) as beside:  # Each clip is encoded while the next is drawn.
        clips = [beside.submit(clip, start, list(islice(frames, _CLIP))) for start in range(0, count, _CLIP)]
    return b"".join(each.result() for each in clips) + _TRAILER


def _palette(samples: Sequence[Image.Image], colours: Palette) -> Image.Image:
    # Median cut overlooks colours that cover few pixels, such as those of thin marks.
    solid = (colours.warning, colours.accent, colours.ink, *colours.classes[:3])
    inks = np.vstack([colours.mix(colour, np.array([1, 0.7, 0.4])) for colour in solid])
    stride = math.ceil(math.sqrt(samples[0].width * samples[0].height / _SAMPLED))
    sample = np.vstack([np.asarray(each)[::stride, ::stride] for each in samples])
    palette = Image.fromarray(sample).quantize(256 - len(inks), Image.Quantize.MEDIANCUT)
    palette.putpalette([*np.ravel(inks).astype(int).tolist(), *(palette.getpalette() or ())])
    return palette
