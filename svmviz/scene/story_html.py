"""A step's story in Qt's rich text, and what the Step pane says before there is a step."""

import math

from svmviz.core.notation import numeral
from svmviz.core.study.frame import Frame
from svmviz.core.svm.settings import RULES
from svmviz.scene.derivation import Line
from svmviz.scene.formulas import SERIF, rich, scripted
from svmviz.scene.palette import Palette
from svmviz.scene.story import Chapter
from svmviz.scene.summary import NOT_CONVEX

_HARD = "\N{NO-BREAK SPACE}"
_LONGEST_UNBROKEN = 34
_PLAN = (
    "<p>Each point has a weight, α, for how hard it pushes on the model. Each step improves two of them:</p>"
    "<p style='margin-left:14px'><b>1</b> &nbsp;Choose a pair of points that do not fit yet.<br>"
    "<b>2</b> &nbsp;Find the best weights for them.<br><b>3</b> &nbsp;Keep the weights within their limits.<br>"
    "<b>4</b> &nbsp;Shift the model to suit.</p>"
)


def chapter_html(number: int, chapter: Chapter, palette: Palette) -> str:
    heading = f"<b><font color='{palette.accent}'>{number}</font> &nbsp;{_words(chapter.heading)}</b>"
    rows = "".join(_row(line, palette) for line in chapter.lines)
    table = f'<table cellspacing=0 cellpadding=0 style="{SERIF};margin-top:2px">{rows}</table>'
    colour = palette.ink if chapter.key == "b" else palette.muted
    note = chapter.note and f"<div style='color:{colour};margin-top:2px'>{_words(chapter.note)}</div>"
    return f"<div>{heading}</div><div>{_words(chapter.sentence)}</div>{table}{note}"


def _words(text: str) -> str:
    return "".join(
        f'<span style="{SERIF}">{rich(piece.replace(" ", _HARD))}</span>' if k % 2 else scripted(piece)
        for k, piece in enumerate(text.split("$"))
    )


def _row(line: Line, palette: Palette) -> str:
    """A row breaks before an equals sign, and inside a side only if that is long."""
    result = "" if math.isnan(line.result) else f"<b>{scripted(numeral(line.result, 4))}</b>"
    sides = rich(_unbroken(line.formula)), scripted(_unbroken(line.numbers(4))), result
    remark = line.remark and f" &nbsp;<font color='{palette.muted}'>{_words(_unbroken(line.remark))}</font>"
    equation = " ".join(f"={_HARD}{side}" for side in sides if side)
    return f"<tr><td align=right style='white-space:pre'>{rich(line.symbol)} </td><td>{equation}{remark}</td></tr>"


def _unbroken(text: str) -> str:
    return text.replace(" ", _HARD) if len(text) <= _LONGEST_UNBROKEN else text


def before_a_step(frame: Frame) -> str:
    model = frame.model
    if model is not None and frame.position == 0:
        start = (
            "Some weights start above 0, since ν fixes their sum." if model.support.size else "For now, every α is 0."
        )
        rule = RULES[frame.experiment.settings.rule]
        return (
            f"<b>The start</b>{_PLAN}<p>{start} The <i>{rule}</i> rule chooses the pairs.</p>"
            "<p>Press <b>Right</b> for the first step, or <b>Space</b> to play.</p>"
        )
    if model is None or model.empty:
        return "<b>Nothing to train yet</b><p>The canvas says why.</p>"
    shown = "the finished model" if model.convex and model.status == "converged" else "where training stopped"
    caveat = "" if model.convex else f"<p>{NOT_CONVEX}</p>"
    return (
        f"<b>How was it found?</b><p>The canvas shows {shown}. A method called SMO gets there in small steps.</p>"
        f"{_PLAN}{caveat}<p>Press <b>Space</b> to watch it, or <b>Right</b> to take one step at a time.</p>"
    )
