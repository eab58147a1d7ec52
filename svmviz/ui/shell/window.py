"""The main window. It puts the parts together, and connects each command to the part that carries it out."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu

from svmviz.app.session import NOTHING, Session
from svmviz.core.data.samples import SHAPES
from svmviz.core.study.design import CANVAS
from svmviz.core.study.experiment import LAYERS, Experiment
from svmviz.export.code import LANGUAGES
from svmviz.io.lessons import lessons
from svmviz.io.opening import Opened, open_sample
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.controls.preferences import preferences
from svmviz.ui.controls.text import literal
from svmviz.ui.controls.theme import THEMES, apply_theme, icon, palette_for
from svmviz.ui.dialogs.animation import AnimationDialog
from svmviz.ui.dialogs.export import ExportDialog
from svmviz.ui.dialogs.generate import GenerateDialog
from svmviz.ui.dialogs.worked import WorkedDialog
from svmviz.ui.panels.evaluation import EvaluationPanel
from svmviz.ui.shell import clipboard, help
from svmviz.ui.shell.commands import COMMANDS
from svmviz.ui.shell.files import Files
from svmviz.ui.shell.menus import entries, entry, fill_menu_bar, make_actions, submenu
from svmviz.ui.shell.places import HELP, PLACES
from svmviz.ui.shell.presentation import Presentation
from svmviz.ui.shell.slides import Slides
from svmviz.ui.shell.status import StatusBar
from svmviz.ui.shell.tool_bar import ToolBar
from svmviz.ui.shell.workspace import Workspace

_TOOLS = ("add", "brush", "select", "erase", "pointer")


class Window(QMainWindow):
    def __init__(self, opened: Opened) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.canvas = Canvas(session)
        self.files = Files(
            self, session, lambda text: self.notice.tell(text), lambda lesson: self.workspace.lesson.start(lesson)
        )
        self.commands = make_actions(self, self._handlers())
        self.workspace = workspace = Workspace(session, self.canvas, self.commands)
        stage, messages = workspace.stage, workspace.messages
        self.views, self.hint, self.transport = stage.views, stage.hint, stage.transport
        self.notice, self.advice, self.refusal = messages.notice, messages.advice, messages.refusal
        self.tool_bar = ToolBar(session, self.canvas, self.commands, self._make_menus())
        self.slides = Slides(session, self.files, workspace.lesson)
        self.presentation = Presentation(self, workspace, self.slides, self.commands)
        self.status = StatusBar(session)

        self.setCentralWidget(workspace)
        self.addToolBar(self.tool_bar)
        self.setStatusBar(self.status)
        self.setWindowIcon(icon("svmviz"))
        self.setAcceptDrops(True)
        for code in range(9):
            QShortcut(str(code + 1), self, partial(self._choose_class, code))
        session.document.changed.connect(self._refresh)
        session.document.history.indexChanged.connect(self._refresh)
        session.crashed.connect(partial(help.show_crash, self))
        self.workspace.export_requested.connect(self.export)
        self.notice.columns_requested.connect(self.files.choose_columns)
        session.folds_requested.connect(self._show_folds)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

        self._restore_layout()
        self._apply_theme()
        session.document.open(opened)
        self._set_tool("add")
        self.canvas.setFocus()

    def _handlers(self) -> dict[str, Callable[[], object]]:
        session, files, playback = self.session, self.files, self.session.playback
        return {
            "new": lambda: session.document.open(Opened(Experiment())),
            "open": files.ask_and_open,
            "generate": lambda: GenerateDialog(self, session).open(),
            "columns": files.choose_columns,
            "save": files.save,
            "save_as": partial(files.save, ask=True),
            "save_points": files.save_points,
            "save_model": files.save_model,
            "export": self.export,
            "animation": lambda: AnimationDialog(self, session).open(),
            "steps": lambda: WorkedDialog(self, session).open(),
            "quit": self.close,
            "undo": session.document.history.undo,
            "redo": session.document.history.redo,
            "copy": partial(clipboard.copy_figure, session),
            "paste": files.paste,
            "select_all": lambda: session.select(np.arange(len(session.experiment.points))),
            "delete": lambda: session.delete(session.selection if len(session.selection) else session.hovered_rows),
            "clear": lambda: session.delete(np.arange(len(session.experiment.points)), "Clear points"),
            **{tool: partial(self._set_tool, tool) for tool in _TOOLS},
            "line": self._toggle_line,
            "pin": self.canvas.comparing.pin,
            "unpin": self.canvas.comparing.unpin,
            "grid": partial(session.toggle_layer, "grid"),
            "fit": lambda: session.document.look(view=None),
            "present": lambda: self._present(not self.presentation.on),
            "present_folder": lambda: self._present(True) if self.slides.ask_folder(self) else None,
            "arithmetic": lambda: self.workspace.toggle_arithmetic(),
            "next": partial(self._turn, 1),
            "previous": partial(self._turn, -1),
            "reset_layout": lambda: self.workspace.reset(),
            "play": playback.toggle,
            "forward": partial(playback.step, 1),
            "back": partial(playback.step, -1),
            "start": partial(playback.go_to, 0),
            "end": playback.go_to_end,
            "pick": self._toggle_picking,
            "live": self._escape,
            **{key: partial(self._open_place, key) for key, place in PLACES.items() if place.tab == HELP},
            "about": partial(help.show_about, self),
        }

    def _make_menus(self) -> QMenu:
        """Returns the samples' menu, which the tool bar shows too."""
        titles = {name: shape.title for name, shape in SHAPES.items()}
        self.samples = entries(self, titles, lambda name: self.session.document.open(open_sample(name)))
        self.layers = entries(self, LAYERS, self.session.toggle_layer, checkable=True)
        self.themes = entries(self, THEMES, self._set_theme, checkable=True)
        self.code = entries(self, LANGUAGES, partial(clipboard.copy_code, self.session))
        places = {key: place.title for key, place in PLACES.items() if place.tab != HELP}
        self.places = entries(self, places, self._open_place)
        self.lessons = [
            entry(self, f"{k}  {literal(each.title)}", partial(self.workspace.lesson.start, each))
            for k, each in enumerate(lessons(), 1)
        ]
        self.recent = QMenu("Open &recent", self)
        self.recent.aboutToShow.connect(partial(self.files.fill_recent, self.recent))
        for actions in self.themes.values(), [self.commands[tool] for tool in _TOOLS]:
            group = QActionGroup(self)
            for action in actions:
                group.addAction(action)
        samples = submenu(self, "Samp&les", self.samples)
        samples.addSeparator()
        samples.addAction(self.commands["generate"])
        lists: dict[str, QMenu | list[QAction]] = {
            "recent": self.recent,
            "samples": samples,
            "code": submenu(self, "Copy as c&ode", self.code),
            "layers": submenu(self, "&Layers", self.layers),
            "theme": submenu(self, "&Theme", self.themes),
            "places": submenu(self, "&Show", self.places),
            "lessons": self.lessons,
        }
        fill_menu_bar(self, self.commands, lists)
        return samples

    def export(self, picture: str = CANVAS) -> None:
        self.session.playback.pause()
        self.session.when_final(lambda: ExportDialog(self, self.session, self.workspace.drawings(), picture).open())

    def _refresh(self) -> None:
        document, experiment = self.session.document, self.session.experiment
        self.setWindowTitle(f"{experiment.name.replace('[*]', '[*][*]')}[*] – svmviz")
        self.setWindowModified(document.modified)
        history = document.history
        for key, possible, name in (
            ("undo", history.canUndo(), history.undoText()),
            ("redo", history.canRedo(), history.redoText()),
        ):
            self.commands[key].setEnabled(possible)
            self.commands[key].setText(f"{COMMANDS[key].text} {literal(name[:1].lower() + name[1:])}".strip())
        self.commands["columns"].setEnabled(document.origin.source is not None)
        self.commands["line"].setChecked(experiment.line_in_sight)
        self.commands["unpin"].setEnabled(bool(experiment.pins))
        self.commands["grid"].setChecked("grid" in experiment.layers)
        for key, action in self.layers.items():
            action.setChecked(key in experiment.layers)
        if experiment.step is None:
            self.canvas.picking = False
            self.commands["pick"].setChecked(False)

    def _open_place(self, key: str) -> None:
        self.workspace.open(key)

    def _present(self, on: bool) -> None:
        self.presentation.set_on(on)
        self._hold("pointer" if on else "add")

    def _turn(self, way: int) -> None:
        lesson = self.workspace.lesson
        if self.presentation.on:
            self.slides.turn(way)
        elif lesson.lesson:
            (lesson.forward if way > 0 else lesson.back)()

    def _set_tool(self, tool: str) -> None:
        """Every tool but the pointer edits, which takes the live picture."""
        if tool != "pointer":
            self.session.playback.go_to(None)
            self.views.show_other("")
        self._hold(tool)

    def _hold(self, tool: str) -> None:
        self.canvas.tool = tool
        self.commands[tool].setChecked(True)
        self.session.marked.emit()

    def _choose_class(self, code: int) -> None:
        if self.session.experiment.settings.task == "classification":
            self.session.choose_class(code)

    def _toggle_line(self) -> None:
        self.views.show_other("")
        self.canvas.comparing.toggle_line()
        self._refresh()  # After a refusal the button must not stay down.

    def _toggle_picking(self) -> None:
        picking = self.commands["pick"].isChecked()
        if picking:
            self.views.show_other("")
            self.session.playback.go_to(self.session.playback.position or 0)
        self.canvas.picking, self.session.selection = picking, NOTHING
        self.session.marked.emit()

    def _escape(self) -> None:
        if self.refusal.isVisible() and self.session.experiment.step is None:
            self.refusal.hide()
        elif self.session.experiment.step is not None:
            self.session.playback.go_to(None)
        elif len(self.session.selection):
            self.session.select(NOTHING)
        elif self.presentation.on:
            self._present(False)

    def _show_folds(self, folds: int) -> None:
        panel = self.workspace.open("evaluation")
        assert isinstance(panel, EvaluationPanel)
        panel.folds.setValue(folds)

    def _set_theme(self, theme: str) -> None:
        preferences().setValue("theme", theme)
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme = str(preferences().value("theme", "system"))
        palette = palette_for(theme)
        self.themes.get(theme, self.themes["system"]).setChecked(True)
        self.setStyleSheet(apply_theme(palette))
        for key, command in COMMANDS.items():
            if command.icon:
                self.commands[key].setIcon(icon(command.icon, palette.ink))
        self.session.set_palette(palette)
        self.tool_bar.refresh()

    def _restore_layout(self) -> None:
        settings = preferences()
        self.resize(self.screen().availableSize().boundedTo(QSize(1400, 900)) - QSize(20, 50))
        if settings.contains("geometry"):
            self.restoreGeometry(settings.value("geometry"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.playback.pause()
        if not self.files.may_close():
            event.ignore()
            return
        self.presentation.set_on(False)
        preferences().setValue("geometry", self.saveGeometry())
        self.hide()  # A compilation cannot be interrupted, and nobody should have to watch it end.
        self.session.close()
        self.files.recovery.close()
