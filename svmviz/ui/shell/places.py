"""Where each panel lives: under a tab of the pane, or as a view of the canvas."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from svmviz.app.session import Session
from svmviz.ui.panels.alpha_box import AlphaBoxPanel
from svmviz.ui.panels.answer import AnswerPanel
from svmviz.ui.panels.base import Panel
from svmviz.ui.panels.charts import ChartsPanel
from svmviz.ui.panels.check import CheckPanel
from svmviz.ui.panels.compare import ComparePanel
from svmviz.ui.panels.evaluation import EvaluationPanel
from svmviz.ui.panels.kernel import KernelPanel
from svmviz.ui.panels.lagrange import LagrangePanel
from svmviz.ui.panels.points import PointsPanel
from svmviz.ui.panels.race import RacePanel
from svmviz.ui.panels.reader import ReaderPanel
from svmviz.ui.panels.search import SearchPanel
from svmviz.ui.panels.space import SpacePanel
from svmviz.ui.panels.step import StepPanel
from svmviz.ui.shell.help import KeysPanel

HELP = "Help"
"""The one tab that is there only while it is open."""
TABS = {
    "Answer": "What was found.",
    "Step": "How it was found, one step at a time.",
    "Kernel": "How alike the model takes two points to be.",
    "Tune": "How well it does on new points, and which settings do better.",
    "Check": "Check an SMO program of your own.",
    "Points": "The points, as a table.",
    HELP: "The manual, the glossary and the keys.",
}


class Place(NamedTuple):
    tab: str | None
    """None makes it a view of the canvas."""
    name: str
    """On its button. A tab with one panel shows no buttons."""
    title: str
    """In menus and in the export dialog."""
    tip: str
    make: Callable[[Session], Panel]
    wide: bool = False


PLACES = {
    "answer": Place("Answer", "Answer", "Answer", "What was found.", AnswerPanel),
    "step": Place("Step", "This step", "Step", "Why this pair, and the step's arithmetic.", StepPanel),
    "alpha_box": Place("Step", "α box", "α box", "Where the pair's two α may go.", AlphaBoxPanel),
    "charts": Place("Step", "Charts", "Charts", "How the whole run went.", ChartsPanel),
    "race": Place("Step", "Race", "Race", "The rules for choosing pairs, side by side.", RacePanel, wide=True),
    "lagrange": Place(
        "Step", "Lagrange", "Lagrange multipliers", "What a multiplier is, on a small problem.", LagrangePanel, True
    ),
    "kernel": Place(
        "Kernel",
        "Kernel",
        "Kernel",
        "Type a kernel, and see its reach, its matrix and whether it is valid.",
        KernelPanel,
    ),
    "evaluation": Place("Tune", "Scores", "Scores", "How the model does on points it has not seen.", EvaluationPanel),
    "search": Place("Tune", "Grid search", "Grid search", "Try many settings, and find the best.", SearchPanel, True),
    "compare": Place("Tune", "Compare", "Compare", "The same points under several settings.", ComparePanel, True),
    "check": Place("Check", "Check", "Check my SMO", "Check an SMO program of your own.", CheckPanel),
    "points": Place("Points", "Points", "Points", "The points, as a table.", PointsPanel),
    "space": Place(None, "3-D", "Kernel trick in 3-D", "The model in three dimensions. Drag to turn it.", SpacePanel),
    "manual": Place(HELP, "Manual", "Manual", "How to use svmviz.", partial(ReaderPanel, "manual.md"), wide=True),
    "glossary": Place(HELP, "Glossary", "Glossary", "What the words mean.", partial(ReaderPanel, "glossary.md"), True),
    "keys": Place(HELP, "Keys and mouse", "Keys and mouse", "Every shortcut.", KeysPanel, wide=True),
}
