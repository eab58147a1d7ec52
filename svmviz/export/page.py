"""An animation as HTML that needs nothing else: its scenes and stories as data, and the player that paints them."""

import base64
import html
import json
import struct
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.notation import counted, round_numbers
from svmviz.core.process_wide import one_blas_thread
from svmviz.core.study.design import CANVAS
from svmviz.core.study.frame import Frame
from svmviz.core.study.projection import View
from svmviz.core.svm.settings import SETTINGS
from svmviz.export.animation import Animation, Count, uncounted
from svmviz.io.bundled import bundled
from svmviz.scene.alpha_box import bare_box
from svmviz.scene.palette import PALETTES, Palette
from svmviz.scene.parts import DASHES, SYMBOLS, Areas, Entry, Image, Lines, Marks, Part, Scene, Sheet, Texts
from svmviz.scene.story import is_last, story_of
from svmviz.scene.story_html import chapter_html, the_start
from svmviz.scene.summary import facts, verdict

_DETAIL = 100
_SPAN = 2048
"""Places are whole numbers, from 0 at a scene's bottom left to this at its top right."""
_SLIGHT = 1.0
"""In those units: how far a corner may be from the line between its neighbours, and be left out."""
_MOST_SHADES = 50
"""Along each side of the field. The boundary is a line of its own, so it stays sharp."""


def page(animation: Animation, progress: Count = uncounted) -> str:
    design = animation.design
    title = html.escape(design.titles.get(CANVAS) or animation.stages[0].name).encode(errors="replace").decode()
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f'<title>{title}</title>\n<body style="margin:0;background:{PALETTES[design.colours].paper}">\n'
        f"{player(animation, progress, alone=True)}\n</body>\n</html>\n"
    )


def player(animation: Animation, progress: Count = uncounted, *, alone: bool = False) -> str:
    """A fragment, of which a page may have any number. One that is `alone` fills the window and takes its keys."""
    film = base64.b64encode(_film(animation, progress)).decode()
    script = (bundled("resources") / "player" / "player.js").read_text(encoding="utf-8")
    return (
        f'<svmviz-player{" alone" * alone} data-film="{film}">This player needs JavaScript.</svmviz-player>\n'
        f"<script>\n{script}</script>"
    )


@one_blas_thread  # A frame's products are so small that more threads only wait for each other.
def _film(animation: Animation, progress: Count) -> bytes:
    """The length of a JSON text, that text, and the arrays that it points into, all compressed."""
    palette, count, store = PALETTES[animation.design.colours], len(animation.stages), _Store()
    frames, entries = [], dict[str, Entry]()
    for number in range(count):
        progress(number, count)
        frame = animation.frame(number)
        sheet = animation.plain_sheet(frame, _DETAIL)
        scene, box = animation.edited(sheet).scenes[0], frame.working and bare_box(frame.working, palette)
        entries |= {part.label: part for part in sheet.entries}
        frames.append(
            {
                "title": scene.title.split("\n"),
                "moment": animation.moment(frame),
                "parts": store.parts(scene),
                "story": _story(animation, frame, number, palette),
                "box": box and {"parts": store.parts(box), "legend": [_look(part) for part in box.entries]},
            }
        )
    left, right, bottom, top = scene.view
    legend = animation.edited(Sheet([replace(scene, parts=list(entries.values()))])).entries
    film = {
        "style": (bundled("resources") / "player" / "player.css").read_text(encoding="utf-8"),
        "colours": {name: getattr(palette, name) for name in ("paper", "ink", "muted", "faint", "accent")},
        "symbols": {name: None if outline is None else outline.tolist() for name, outline in SYMBOLS.items()},
        "span": _SPAN,
        "rate": animation.design.rate,
        "shape": (top - bottom) / (right - left) if scene.equal else 0.7,
        "axes": [_axis(scene.x.label, left, right), _axis(scene.y.label, bottom, top)],
        "legend": [_look(part) for part in legend],
        "frames": frames,
        "parts": store.known,
    }
    text = json.dumps(film, separators=(",", ":")).encode()
    return zlib.compress(struct.pack("<I", len(text)) + text + store.arrays, 5)


def _axis(label: str, low: float, high: float) -> dict[str, Any]:
    """The player takes the first choice of ticks that it has room for."""
    choices = [[((at - low) / (high - low), text) for at, text in ticks] for ticks in round_numbers(low, high, 9)]
    return {"label": label, "ticks": choices}


def _story(animation: Animation, frame: Frame, number: int, palette: Palette) -> list[str]:
    """Passages of HTML. Whatever a user typed is escaped."""
    model, moment = frame.model, html.escape(animation.moment(frame))
    if frame.working is not None:
        i, j = (point + 1 for point in frame.working.points)
        skipped = (frame.position or 0) - (animation.stages[number - 1].step or 0) - 1
        heading = f"<b>{moment}{', the last' * is_last(frame)}</b> &nbsp; <span class=pair>i = {i}, j = {j}</span>"
        heading += f" &nbsp; <small>after {counted(skipped, 'step')} not shown</small>" * (skipped > 0)
        return [heading, *(chapter_html(k, chapter, palette) for k, chapter in enumerate(story_of(frame), 1))]
    if model is not None and frame.position == 0:
        return [the_start(model)]
    lines = [verdict(model), *facts(model, frame.training_score, frame.test_score)] if model else [frame.problem]
    items, advice = "".join(f"<li>{html.escape(line)}</li>" for line in lines), model.advice if model else ""
    meaning = SETTINGS[animation.sweep.name].help if animation.sweep else ""
    return [f"<b>{moment}</b><ul>{items}</ul>", html.escape(advice or ""), f"<small>{html.escape(meaning)}</small>"]


def _look(part: Entry) -> dict[str, Any]:
    """All but where it is."""
    match part:
        case Lines():
            look = {"kind": "lines", "edge": part.colour, "width": part.width, "dash": DASHES[part.dash]}
        case Areas():
            look = {"kind": "areas", "fill": part.fills, "edge": part.edge, "width": 0.8, "dash": ()}
        case Marks():
            look = {"kind": "marks", "symbol": part.symbol, "fill": part.fill, "edge": part.edge, "width": part.width}
            look |= {"dash": DASHES[part.dash], "size": part.legend_size}
    return look | {"label": part.label}


class _Store:
    """Each part and array once, however many frames have it."""

    def __init__(self) -> None:
        self.known: list[dict[str, Any]] = []
        self.arrays = bytearray()
        self._numbers: dict[str, int] = {}
        self._starts: dict[bytes, int] = {}

    def parts(self, scene: Scene) -> list[int]:
        numbers = []
        for fields in (self._fields(part, scene.view) for part in scene.parts):
            numbers.append(self._numbers.setdefault(repr(fields), len(self.known)))
            if numbers[-1] == len(self.known):
                self.known.append(fields)
        return numbers

    def _fields(self, part: Part, view: View) -> dict[str, Any]:
        match part:
            case Image():
                rows, columns = (
                    np.linspace(0, count - 1, min(count, _MOST_SHADES)).round().astype(int)
                    for count in part.indices.shape
                )
                shades = part.indices[np.ix_(rows[::-1], columns)]
                changes = np.diff(shades.ravel(), prepend=np.uint8(0))
                arrays = {"shades": self._kept(changes.tobytes()), "colours": self._kept(part.colours.tobytes())}
                return {"kind": "field", "columns": len(columns), **arrays}
            case Lines() | Areas():
                paths = part.paths if isinstance(part, Lines) else part.outlines
                places, lengths = _thinned(_spanned(np.vstack([np.empty((0, 2)), *paths]), view), list(map(len, paths)))
                return _look(part) | {"places": self._moves(places), "lengths": lengths}
            case Marks():
                sizes = np.full(len(part.xy), part.size, np.uint8)
                return _look(part) | {
                    "places": self._moves(_spanned(part.xy, view)),
                    "sizes": self._kept(sizes.tobytes()),
                }
            case Texts():
                look = {name: getattr(part, name) for name in ("colour", "anchor", "scale", "halo")}
                offset, moves = list(map(float, part.offset)), self._moves(_spanned(part.xy, view))
                return look | {"kind": "texts", "texts": list(part.texts), "offset": offset, "places": moves}
        raise TypeError(f"A page has no way to draw {type(part).__name__}.")

    def _moves(self, places: Floats) -> tuple[int, int]:
        """Each place as the move from the one before, which compresses well."""
        moves = np.rint(places).astype("<i2")
        moves[1:] -= moves[:-1].copy()
        return self._kept(moves.tobytes())

    def _kept(self, content: bytes) -> tuple[int, int]:
        start = self._starts.setdefault(content, len(self.arrays))
        if start == len(self.arrays):
            self.arrays += content
        return start, start + len(content)


def _spanned(xy: Floats, view: View) -> Floats:
    """Places far out of view are drawn in, so that a move fits in two bytes."""
    shares = (xy - view[::2]) / (view[1] - view[0], view[3] - view[2])
    return np.fmin(np.fmax(shares, -7), 8) * _SPAN


def _thinned(places: Floats, lengths: list[int]) -> tuple[Floats, list[int]]:
    """Paths, one after another, without the corners that are too slight to see. Those would be most of a page."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    for _ in range(2 if len(places) > 50 else 0):
        # A pass judges every second corner, so both its neighbours stay. As complex numbers, `turn` holds the dot and
        # the cross product of the strokes to and from it. The ends of a path always stay.
        z = places[:, 0] + 1j * places[:, 1]
        before, after = z[1:-1:2] - z[:-2:2], z[2::2] - z[1:-1:2]
        turn, keep = after * before.conj(), np.ones(len(z), bool)
        keep[1:-1:2] = (abs(turn.imag) > _SLIGHT * abs(before + after)) | (turn.real < 0)
        keep[1:-1:2] |= owners[:-2:2] != owners[2::2]
        places, owners = places[keep], owners[keep]
    return places, np.bincount(owners, minlength=len(lengths)).tolist()
