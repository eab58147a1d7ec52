"""What a notebook shows of a model, a step, a run and a search."""

import base64
import html

from svmviz.core.answer.answer import Answer
from svmviz.core.models.model import Model
from svmviz.core.models.run import Run, Step
from svmviz.core.study.frame import Frame
from svmviz.core.study.search import Search
from svmviz.export.animation import Animation
from svmviz.export.fonts import families
from svmviz.export.page import player
from svmviz.export.saving import figure_bytes
from svmviz.export.style import Style
from svmviz.io.fitted import Fitted
from svmviz.plotting import picture
from svmviz.scene import blocks
from svmviz.scene.answer.words import KktTable, summary
from svmviz.scene.palette import LIGHT
from svmviz.scene.parts import Scene, Sheet
from svmviz.scene.scores import heat_map
from svmviz.scene.story import story_of
from svmviz.scene.story_html import chapter_html

_STYLE = Style(width=5.2, dpi=192, font_size=9)
_CSS_PIXELS_PER_INCH, _MOST_ROWS = 96, 12
_POINTS_PLAYED = 60_000
"""Summed over the frames of a player. It shows fewer of a large run's steps, so as to appear at once."""
_PLAIN_TABLES = (
    "<style>.svmviz tr{background:none!important;color:inherit!important}"
    ".svmviz td:not([align]){text-align:left!important;padding:2px 0!important}</style>"
)
"""Jupyter stripes tables and sets them flush right, which does not suit lines of working."""


def as_html(result: Model | Run | Step | Search) -> str:
    if isinstance(result, Search):
        return _card(heat_map(result, LIGHT), "")
    fitted = Fitted.of(result)
    if isinstance(result, Run):
        count = min(max(_POINTS_PLAYED // len(result.training.X), 12), 400)
        return player(Animation.of(fitted.seen(), count, trainer=fitted.trainer(), page=True))
    frame = fitted.trainer().frame(fitted.seen())
    if isinstance(result, Step):
        chapters = (chapter_html(k, chapter, LIGHT) for k, chapter in enumerate(story_of(frame), 1))
        words = "".join(f'<div style="margin-bottom:8px">{chapter}</div>' for chapter in chapters)
    else:
        words = _answer(result, frame)
    return _card(picture(fitted, frame, LIGHT), words)


def _answer(model: Model, frame: Frame) -> str:
    data = frame.experiment.dataset()
    assert frame.training_score is not None
    answer = Answer.of(model, data.feature_names, data.label_name)
    parts = summary(answer, frame.training_score)
    if model.status != "not separable" and 0 < len((table := KktTable.of(answer)).places) <= _MOST_ROWS:
        parts += table.blocks(_MOST_ROWS)
    return blocks.as_html(parts) + (f"<p>{html.escape(model.advice)}</p>" if model.advice else "")


def _card(scene: Scene, words: str) -> str:
    """The picture, with the words beside it or below. The ignore classes keep MathJax off a $ in the user's text."""
    # PNG is small however many points there are, but only SVG can leave a missing font to the browser.
    file_format, kind = ("svg", "svg+xml") if families(sheet := Sheet([scene]))[1] else ("png", "png")
    image = base64.b64encode(figure_bytes(sheet, _STYLE, file_format)).decode()
    return (
        f'{_PLAIN_TABLES}<div class="svmviz tex2jax_ignore mathjax_ignore" '
        'style="display:flex;flex-wrap:wrap;align-items:flex-start;'
        f'gap:4px 20px;padding:8px;background:{LIGHT.paper};color:{LIGHT.ink};--jp-ui-font-color1:{LIGHT.ink}">'
        f'<img src="data:image/{kind};base64,{image}" alt="{html.escape(scene.title)}" '
        f'width="{round(_STYLE.width * _CSS_PIXELS_PER_INCH)}" style="max-width:100%">'
        f'<div style="flex:1 1 20em;min-width:0;max-width:40em;overflow-x:auto">{words}</div></div>'
    )
