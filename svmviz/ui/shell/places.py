"""Where each panel lives: under a tab of the pane, or as a view of the canvas."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from svmviz.app.session import Session
from svmviz.ui.panels.base import Panel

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
    panel: str
    """Its module in `ui`, and its class. It is imported once the window is open, so that the window opens sooner."""
    wide: bool = False
    arguments: tuple[str, ...] = ()

    @property
    def kind(self) -> Any:
        """The panel's class."""
        return resolve_name(f"svmviz.ui.{self.panel}")

    def make(self, session: Session) -> Panel:
        return self.kind(*self.arguments, session)


PLACES = {
    "answer": Place("Answer", "Answer", "Answer", "What was found.", "panels.answer:AnswerPanel"),
    "step": Place("Step", "This step", "Step", "Why this pair, and the step's arithmetic.", "panels.step:StepPanel"),
    "alpha_box": Place("Step", "α box", "α box", "Where the pair's two α may go.", "panels.alpha_box:AlphaBoxPanel"),
    "charts": Place("Step", "Charts", "Charts", "How the whole run went.", "panels.charts:ChartsPanel"),
    "race": Place(
        "Step", "Race", "Race", "The rules for choosing pairs, side by side.", "panels.race:RacePanel", wide=True
    ),
    "lagrange": Place(
        "Step",
        "Lagrange",
        "Lagrange multipliers",
        "What a multiplier is, on a small problem.",
        "panels.lagrange:LagrangePanel",
        True,
    ),
    "kernel": Place(
        "Kernel",
        "Kernel",
        "Kernel",
        "Type a kernel, and see its reach, its matrix and whether it is valid.",
        "panels.kernel:KernelPanel",
    ),
    "evaluation": Place(
        "Tune", "Scores", "Scores", "How the model does on points it has not seen.", "panels.evaluation:EvaluationPanel"
    ),
    "search": Place(
        "Tune", "Grid search", "Grid search", "Try many settings, and find the best.", "panels.search:SearchPanel", True
    ),
    "compare": Place(
        "Tune", "Compare", "Compare", "The same points under several settings.", "panels.compare:ComparePanel", True
    ),
    "check": Place("Check", "Check", "Check my SMO", "Check an SMO program of your own.", "panels.check:CheckPanel"),
    "points": Place("Points", "Points", "Points", "The points, as a table.", "panels.points:PointsPanel"),
    "space": Place(
        None, "3-D", "Kernel trick in 3-D", "The model in three dimensions. Drag to turn it.", "panels.space:SpacePanel"
    ),
    "manual": Place(HELP, "Manual", "Manual", "How to use svmviz.", "panels.reader:ReaderPanel", True, ("manual.md",)),
    "glossary": Place(
        HELP, "Glossary", "Glossary", "What the words mean.", "panels.reader:ReaderPanel", True, ("glossary.md",)
    ),
    "keys": Place(HELP, "Keys and mouse", "Keys and mouse", "Every shortcut.", "shell.help:KeysPanel", wide=True),
}
