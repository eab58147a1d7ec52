"""A picture with the user's own title, words and limits.

In a caption's wording, # stands for a number. So one sentence serves every panel and frame, and its numbers stay true.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from svmviz.core.study.design import Design, Limits
from svmviz.core.study.projection import View
from svmviz.scene.parts import Axis, Part, Scene, Sheet, Texts

_NUMBER = re.compile(r"(?<![\w.])−?\d+(?:,\d{3})*(?:\.\d+)?(?:e[−+-]?\d+)?")
_THINNEST = 5
"""A plot gives up its equal scales where the user's limits would make one side more than so many times the other."""


def pattern(line: str) -> str:
    """With # for each number."""
    return _NUMBER.sub("#", line)


def title_of(sheet: Sheet) -> str:
    """A lone scene's first line is the title of its sheet."""
    return sheet.title or (sheet.scenes[0].title.partition("\n")[0] if len(sheet.scenes) == 1 else "")


def axis_keys(sheet: Sheet, picture: str) -> tuple[str, str]:
    """What the first scene's axes are called in a design. One without a label is named after the picture."""
    first = sheet.scenes[0]
    return first.x.label or f"{picture}: x", first.y.label or f"{picture}: y"


def with_axes(
    design: Design, keys: Sequence[str], labels: Sequence[str | None], limits: Sequence[Limits | None]
) -> Design:
    """With these labels and limits for the two axes. None leaves one as it is."""
    return design.but(
        wording={**design.wording} | {key: text for key, text in zip(keys, labels, strict=True) if text is not None},
        limits={**design.limits} | {key: ends for key, ends in zip(keys, limits, strict=True) if ends is not None},
    )


def editable(sheet: Sheet, *, moving: bool = False) -> list[str]:
    """The texts that can be reworded, besides the title and the first axes. Those of an animation are `moving`."""
    scenes = sheet.scenes
    texts = [scene.title.partition("\n")[0] for scene in scenes]
    if moving:
        texts = list(map(pattern, texts))
    elif len(scenes) == 1:  # Its first line is the title.
        texts = []
    texts += [pattern(line) for scene in scenes for line in scene.title.split("\n")[1:]]
    texts += [part.label for part in sheet.entries]
    axes = [axis for scene in scenes for axis in (scene.x, scene.y)]
    texts += [axis.label for axis in axes if axis.label not in (axes[0].label, axes[1].label)]
    words = [text for axis in axes for _, text in axis.ticks or ()]
    words += [text for scene in scenes for part in scene.parts if isinstance(part, Texts) for text in part.texts]
    texts += [pattern(text) for text in words if any(map(str.isalpha, pattern(text)))]
    return [text for text in dict.fromkeys(texts) if text]


def edited(sheet: Sheet, design: Design, picture: str) -> Sheet:
    title, lone = design.titles.get(picture), len(sheet.scenes) == 1 and not sheet.title
    keys = [axis_keys(sheet, picture), *((scene.x.label, scene.y.label) for scene in sheet.scenes[1:])]
    scenes = [_limited(scene, own, design) for scene, own in zip(sheet.scenes, keys, strict=True)]
    scenes = [_worded(scene, own, design, title if lone else None) for scene, own in zip(scenes, keys, strict=True)]
    entries = sheet.entries if design.layers.get("legend", True) else []
    legend = [replace(part, label=text) for part in entries if (text := design.wording.get(part.label, part.label))]
    return replace(sheet, scenes=scenes, title=sheet.title if lone or title is None else title, legend=legend)


def limited(view: View, keys: Sequence[str], design: Design) -> View:
    return (*design.limits.get(keys[0], view[:2]), *design.limits.get(keys[1], view[2:]))


def _limited(scene: Scene, keys: tuple[str, str], design: Design) -> Scene:
    has_x, has_y = (key in design.limits for key in keys)
    seen = scene.within(limited(scene.view, keys, design))
    shape = (seen.view[3] - seen.view[2]) / (seen.view[1] - seen.view[0])
    return replace(
        seen,
        x=replace(scene.x, fixed=has_x or scene.x.fixed),
        y=replace(scene.y, fixed=has_y or scene.y.fixed),
        equal=scene.equal and not ((has_x or has_y) and max(shape, 1 / shape) > _THINNEST),
    )


def _worded(scene: Scene, keys: tuple[str, str], design: Design, title: str | None) -> Scene:
    def say(text: str) -> str:
        if text in design.wording or pattern(text) not in design.wording:
            return design.wording.get(text, text)
        numbers = iter(_NUMBER.findall(text))
        return re.sub("#", lambda _: next(numbers, "#"), design.wording[pattern(text)])

    def axis(old: Axis, key: str) -> Axis:
        ticks = old.ticks and tuple((place, say(text)) for place, text in old.ticks)
        return replace(old, label=design.wording.get(key, old.label), ticks=ticks)

    lines = [say(line) for line in scene.title.split("\n")]
    if title is not None:
        lines[0] = title
    redraw = scene.redraw
    return replace(
        scene,
        parts=_said(scene.parts, say),
        x=axis(scene.x, keys[0]),
        y=axis(scene.y, keys[1]),
        title="\n".join(lines).rstrip("\n"),
        redraw=redraw and (lambda view: _said(redraw(view), say)),
    )


def _said(parts: Sequence[Part], say: Callable[[str], str]) -> list[Part]:
    return [
        replace(part, texts=list(map(say, part.texts))) if isinstance(part, Texts) and not part.in_cell else part
        for part in parts
    ]
