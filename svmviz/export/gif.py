"""Bitmaps as a GIF. One palette for all frames and no dithering keep it quick, small and free of flicker."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO

import numpy as np
from PIL import Image

from svmviz.core.errors import InputError
from svmviz.scene.palette import Palette, rgb

_LAST_MS = 2000
"""It rests on the result before starting again."""
_SAMPLED = 40_000
"""The pixels of a sample that the palette is chosen from."""
_MOST_PIXELS, _LONGEST_SIDE = 10**9, 65_535
"""Over all frames, since each takes a byte until the file is written; and the format's own limit."""


def check_size(width: int, height: int, count: int) -> None:
    if width * height * count > _MOST_PIXELS or max(width, height) > _LONGEST_SIDE:
        raise InputError(
            f"{count} frames of {width:,} × {height:,} pixels are too large for a GIF. "
            "Lower the size, the resolution or the number of frames."
        )


def gif(frames: Iterator[Image.Image], samples: Sequence[Image.Image], colours: Palette, rate: int) -> bytes:
    """The palette is chosen from the `samples`."""
    palette, indexed = _palette(samples, colours), list[Future[Image.Image]]()
    with ThreadPoolExecutor(1) as beside:  # While the next frame is drawn.
        indexed += (beside.submit(frame.quantize, palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first, *rest = (each.result() for each in indexed)
    exact = np.reshape(palette.getpalette() or (), (-1, 3))
    exact[np.asarray(first)[0, 0]] = rgb(colours.paper)  # The paper must match the slide that it is put on.
    for frame in first, *rest:
        frame.putpalette(exact.ravel().tolist())
    durations = [1000 // rate] * len(rest) + [_LAST_MS]
    first.save(
        buffer := BytesIO(), "gif", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    return buffer.getvalue()


def _palette(samples: Sequence[Image.Image], colours: Palette) -> Image.Image:
    # Median cut overlooks colours that cover few pixels, such as those of thin marks.
    solid = (colours.warning, colours.accent, colours.ink, *colours.classes[:3])
    inks = np.vstack([colours.mix(colour, np.array([1, 0.7, 0.4])) for colour in solid])
    stride = math.ceil(math.sqrt(samples[0].width * samples[0].height / _SAMPLED))
    sample = np.vstack([np.asarray(each)[::stride, ::stride] for each in samples])
    palette = Image.fromarray(sample).quantize(256 - len(inks), Image.Quantize.MEDIANCUT)
    palette.putpalette([*np.ravel(inks).astype(int).tolist(), *(palette.getpalette() or ())])
    return palette
