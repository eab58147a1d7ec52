"""Actions and menus, from the table of commands."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from svmviz.ui.shell.commands import COMMANDS, MENUS


def make_actions(window: QMainWindow, handlers: Mapping[str, Callable[[], object]]) -> dict[str, QAction]:
    actions = {}
    for key, command in COMMANDS.items():
        actions[key] = action = entry(window, command.text, handlers[key], checkable=command.checkable)
        action.setShortcuts(command.shortcuts())
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{command.tip}  ({shortcut})" if shortcut else command.tip)
        action.setWhatsThis(command.tip)
        action.setIconText(command.brief or action.iconText())
        action.setIconVisibleInMenu(False)
        window.addAction(action)  # So that its keys work while the menus are hidden.
    return actions


def entry(window: QMainWindow, text: str, act: Callable[[], object], *, checkable: bool = False) -> QAction:
    action = QAction(text, window, checkable=checkable)
    action.triggered.connect(lambda: act())
    return action


def entries(
    window: QMainWindow, texts: Mapping[str, str], act: Callable[[str], object], *, checkable: bool = False
) -> dict[str, QAction]:
    """An action for each key, which calls `act` with it."""
    return {key: entry(window, text, partial(act, key), checkable=checkable) for key, text in texts.items()}


def submenu(window: QMainWindow, title: str, actions: Mapping[str, QAction]) -> QMenu:
    menu = QMenu(title, window)
    menu.addActions(list(actions.values()))
    return menu


def fill_menu_bar(
    window: QMainWindow, actions: Mapping[str, QAction], lists: Mapping[str, QMenu | list[QAction]]
) -> None:
    for title, words in MENUS.items():
        menu = window.menuBar().addMenu(title)
        menu.setToolTipsVisible(True)
        for word in words.split():
            if word == "-":
                menu.addSeparator()
            elif word in actions:
                menu.addAction(actions[word])
            elif isinstance(items := lists[word.removeprefix("@")], QMenu):
                menu.addMenu(items)
            else:
                menu.addActions(items)
