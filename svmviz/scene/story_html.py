"""A step's story in Qt's rich text, and what the Step pane says before there is a step."""

import math
from html import escape

from svmviz.core.models.given import Remark
from svmviz.core.models.model import Model
from svmviz.core.notation import number, numeral
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import RULES
from svmviz.scene.derivation import Equation
from svmviz.scene.formulas import HARD_SPACE, SERIF, rich, scripted, unbroken
from svmviz.scene.palette import Palette
from svmviz.scene.story import Chapter
from svmviz.scene.summary import NOT_CONVEX

_LONGEST_ROW = 66
_PLAN = (
    "<p>Each point has a weight, α, for how hard it pushes on the model. Each step improves two of them:</p>"
    "<p style='margin-left:14px'><b>1</b> &nbsp;Choose a pair of points that do not fit yet.<br>"
    "<b>2</b> &nbsp;Find the best weights for them.<br><b>3</b> &nbsp;Keep the weights within their limits.<br>"
    "<b>4</b> &nbsp;Shift the model to suit.</p>"
)


def chapter_html(place: int, chapter: Chapter, palette: Palette) -> str:
    heading = f"<b><font color='{palette.accent}'>{place}</font> &nbsp;{_words(chapter.heading)}</b>"
    rows = "".join(
        _row(line, palette, narrow=chapter.key == "box" or line.quantity == "unclipped") for line in chapter.lines
    )
    table = f'<table cellspacing=0 cellpadding=0 style="{SERIF};margin-top:2px">{rows}</table>'
    colour = palette.ink if chapter.key == "b" else palette.muted
    note = chapter.note and f"<div style='color:{colour};margin-top:2px'>{_words(chapter.note)}</div>"
    return f"<div>{heading}</div><div>{_words(chapter.sentence)}</div>{table}{note}"


def remark_html(remark: Remark, palette: Palette) -> str:
    """The user's own numbers beside the right ones."""
    rows = [("", "Yours", "Right"), *((name, number(a, 6), number(b, 6)) for name, a, b in remark.comparison)]
    cells = ("".join(f"<td align=right style='padding-right:16px'>{cell}</td>" for cell in row) for row in rows)
    table = f"<table style='margin:4px 0'>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
    verdict = f"<b><font color='{palette.accent if remark.wrong else palette.ink}'>{remark.verdict}</font></b>"
    below = f"<div style='color:{palette.muted}'>Below is the right working, from the α that you had.</div>"
    return f"<div>{verdict} {escape(remark.text)}</div>{table}{below}"


def _words(text: str) -> str:
    return "".join(
        f'<span style="{SERIF}">{rich(unbroken(piece))}</span>' if k % 2 else scripted(piece)
        for k, piece in enumerate(text.split("$"))
    )


def _row(line: Equation, palette: Palette, *, narrow: bool) -> str:
    """Numbers go below their formula where the two would not fit side by side."""
    numbers, result = line.numbers(4), "" if math.isnan(line.result) else numeral(line.result, 4)
    sides = rich(line.formula), scripted(numbers), result and f"<b>{scripted(result)}</b>"
    formula, filled, outcome = (side and f"={HARD_SPACE}{side}" for side in sides)
    remark = line.remark and f" &nbsp;<font color='{palette.muted}'>{_words(line.remark)}</font>"
    if numbers and (narrow or len(line.formula + numbers) > _LONGEST_ROW):
        equation = f"{formula}{remark}<br>{filled} {outcome}"
    else:
        equation = f"{formula} {filled} {outcome}{remark}"
    return f"<tr><td align=right style='white-space:pre'>{rich(line.symbol)} </td><td>{equation}</td></tr>"


def the_start(model: Model) -> str:
    start = "Some weights start above 0, since ν fixes their sum." if model.support.size else "For now, every α is 0."
    return (
        f"<b>The start</b>{_PLAN}<p>{start} The <i>{RULES[model.settings.rule]}</i> rule chooses the pairs.</p>"
        "<p>Press <b>Right</b> for the first step, or <b>Space</b> to play.</p>"
    )


def before_a_step(frame: Frame) -> str:
    model = frame.model
    if model is not None and frame.position == 0:
        return the_start(model)
    if model is None or model.empty:
        return "<b>Nothing to train yet</b><p>The canvas says why.</p>"
    shown = "the finished model" if model.convex and model.status == "converged" else "where training stopped"
    caveat = "" if model.convex else f"<p>{NOT_CONVEX}</p>"
    return (
        f"<b>How was it found?</b><p>The canvas shows {shown}. A method called SMO gets there in small steps.</p>"
        f"{_PLAN}{caveat}<p>Press <b>Space</b> to watch it, or <b>Right</b> to take one step at a time.</p>"
    )
