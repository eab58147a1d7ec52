"""Every command, as data. The menus, the tool bars and the shortcut sheet are made from this table."""

from typing import NamedTuple

from PySide6.QtGui import QKeySequence

_Key = QKeySequence.StandardKey


class Command(NamedTuple):
    text: str
    tip: str
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    icon: str = ""
    checkable: bool = False
    brief: str = ""
    """On a button, where the menu's text would be too long."""

    def shortcuts(self) -> list[QKeySequence]:
        bound = ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in self.keys)
        return list({each.toString(): each for keys in bound for each in keys}.values())


COMMANDS = {
    "new": Command("&New", "Start on an empty canvas.", (_Key.New,)),
    "open": Command("&Open…", "Open a data file, a saved experiment or a lesson.", (_Key.Open,), "open"),
    "generate": Command("&Generate points…", "Make a shape with any number of points.", ("Ctrl+G",)),
    "columns": Command("Choose &columns…", "Choose the file's variable, label, features and classes."),
    "save": Command("&Save", "Save the points, settings, view and step.", (_Key.Save,)),
    "save_as": Command("Save &as…", "Save the experiment under another name.", ("Ctrl+Shift+S",)),
    "save_points": Command("Save &points…", "Save the points alone, as CSV, .mat or LIBSVM text."),
    "save_model": Command("Save &model…", "Save the trained model in LIBSVM's model format."),
    "export": Command("&Export figure…", "Save a picture as PNG, SVG or PDF.", ("Ctrl+E",), "export", brief="Export"),
    "animation": Command("Export an&imation…", "Save the run or a sweep as a GIF or as frames."),
    "steps": Command("Export s&teps…", "Save a worked solution, or the whole run as CSV."),
    "quit": Command("&Quit", "Close svmviz.", (_Key.Quit, "Ctrl+Q")),
    "undo": Command("&Undo", "Undo the last change.", (_Key.Undo,), "undo"),
    "redo": Command("&Redo", "Redo the change that was undone.", (_Key.Redo, "Ctrl+Y"), "redo"),
    "copy": Command("&Copy figure", "Put the canvas on the clipboard as a figure.", (_Key.Copy,)),
    "paste": Command("&Paste points", "Open cells copied from a spreadsheet.", (_Key.Paste,)),
    "select_all": Command("Select &all", "Select every point.", (_Key.SelectAll,)),
    "delete": Command("&Delete", "Delete the selected points, or the one under the mouse.", (_Key.Delete, "Backspace")),
    "clear": Command("C&lear points", "Delete every point, and keep the settings."),
    "add": Command("Add", "Click to add a point, or drag one to move it.", ("A",), "add", True),
    "brush": Command("Brush", "Spray many points at once.", ("B",), "brush", True),
    "select": Command("Select", "Drag a box around points to move, relabel or delete them.", ("S",), "select", True),
    "erase": Command("Erase", "Wipe points away.", ("E",), "erase", True),
    "line": Command("Your line", "Draw a boundary yourself, and see how near the best it is.", ("L",), "line", True),
    "pin": Command("Pin", "Keep this boundary on the canvas, to compare with later ones.", ("K",), "pin"),
    "unpin": Command("Remove the last pin", "Take the newest pinned boundary away.", ("Shift+K",), "unpin"),
    "grid": Command("&Grid", "Draw a grid, to which new and dragged points snap.", ("G",), "", True),
    "fit": Command("&Fit the view", "Bring all the points into view.", ("F",), "fit", brief="Fit"),
    "present": Command(
        "&Presentation mode", "Start or end a lecture: large, and full screen.", ("F5", "F11"), brief="Leave"
    ),
    "present_folder": Command("Present a fol&der…", "Give a lecture from a folder of experiments and lessons."),
    "pointer": Command("Pointer", "In a lecture, point at things and drag them, without adding any.", ("O",), "", True),
    "arithmetic": Command("Arithmetic", "In a lecture, show or hide the working of the step.", ("W",), "", True),
    "next": Command("&Next", "Go on to the lesson's next task or, in a lecture, the next slide.", ("PgDown",)),
    "previous": Command("&Previous", "Go back a task or a slide.", ("PgUp",)),
    "reset_layout": Command("&Reset the layout", "Put the pane back as it started."),
    "play": Command("&Play", "Play or pause SMO.", ("Space",), "play"),
    "forward": Command("Step &forward", "Take one SMO step.", ("Right",), "forward"),
    "back": Command("Step &back", "Go back one step.", ("Left",), "back"),
    "start": Command("To the &start", "Go to the start of the run.", ("Home",), "start"),
    "end": Command("To the &end", "Go to the end of the run.", ("End",), "end"),
    "pick": Command(
        "Pick pair", "Click two points to optimise them. The run branches from there.", ("P",), "pick", True
    ),
    "live": Command("Back to &live", "Leave the run, and edit with the model following.", ("Esc",)),
    "manual": Command("&Manual", "Read how to use svmviz."),
    "glossary": Command("&Glossary", "Look a word up."),
    "keys": Command("&Keys and mouse", "List every shortcut.", ("F1",)),
    "about": Command("&About svmviz", "The version and the licence."),
}

MENUS = {
    "&File": "new open @recent @samples generate columns - save save_as save_points save_model "
    "- export animation steps - quit",
    "&Edit": "undo redo - copy @code paste - select_all delete clear - add brush select erase",
    "&View": "fit grid @layers @theme present present_folder - line pin unpin - @places - reset_layout",
    "&Run": "play forward back start end - pick live",
    "&Lessons": "@lessons - next previous",
    "&Help": "manual glossary keys - about",
}
"""A word is a command, "-" is a line, and "@" marks a list that the window fills in."""

MOUSE = {
    "Click": "Add a point of the current class. While stepping, select one.",
    "Right-click or Shift-click": "Add a point of the other class.",
    "Drag a point": "Move it, or the whole selection.",
    "Drag your line": "Move it. Its handles turn it, and its margins widen it.",
    "Wheel": "Zoom.",
    "Middle button or Alt-drag": "Pan.",
    "1 to 9": "Choose a class, and give it to the selected points.",
}
