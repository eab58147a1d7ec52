"""The look of the controls, which follows the pictures' palette."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from svmviz.io.bundled import bundled
from svmviz.scene.palette import DARK, LIGHT, Palette
from svmviz.ui.controls.sizes import zoom_of
from svmviz.ui.controls.widgets import HANDLE, control

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

_STYLE = """
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QToolBar {{ border: 0; border-bottom: 1px solid {faint}; padding: 3px 6px; spacing: 2px; background: {panel}; }}
QToolBar::separator {{ background: {faint}; width: 1px; margin: 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 5px; }}
QToolButton:hover {{ background: {hover}; }}
QToolButton:checked, QToolButton:pressed {{ background: {chosen}; }}
QToolButton:focus {{ border-color: {blue}; }}
QToolButton::menu-indicator {{ image: none; }}
QToolTip {{ padding: 5px; color: {ink}; background: {paper}; border: 1px solid {edge}; }}
QSplitter::handle {{ background: {faint}; }}
QLabel[role="heading"] {{ font-weight: bold; }}
QFrame[role="tabs"] {{ border-bottom: 1px solid {faint}; padding: 0 4px; }}
QToolButton[role="tab"] {{ color: {muted}; border-radius: 0; border-bottom: 2px solid transparent; padding: 7px 3px; }}
QToolButton[role="tab"]:checked {{ color: {ink}; background: transparent; border-bottom-color: {blue}; }}
QToolButton[role="pill"] {{ color: {muted}; border-radius: 10px; padding: 2px 5px; }}
QToolButton[role="pill"]:checked {{ color: {ink}; }}
QLineEdit, QAbstractSpinBox {{ background-color: {field}; }}
QCheckBox::indicator:unchecked {{ width: 12px; height: 12px; border: 1px solid {edge}; border-radius: 2px; }}
QSlider::groove:horizontal {{ border-radius: 2px; background: {faint}; }}
QSlider::sub-page:horizontal {{ border-radius: 2px; background: {blue}; }}
QSlider::handle:horizontal {{ background: {blue}; }}
QSlider::handle:horizontal:focus, QSlider::handle:horizontal:hover {{ background: {accent}; }}
QSlider::handle:horizontal:disabled {{ background: {faint}; }}
QStatusBar {{ border-top: 1px solid {faint}; }}
QStatusBar::item {{ border: 0; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="error"] {{ color: {warning}; }}
QLabel[role="formula"] {{ background: {paper}; border: 1px solid {faint}; border-radius: 5px; padding: 6px 2px; }}
QFrame[role="advice"] {{ background: {amber}; }}
QFrame[role="note"] {{ background: {chosen}; }}
QFrame[role="refusal"] {{ background: {blush}; }}
QToolButton[role="live"], QToolButton[role="stepping"] {{ font-weight: bold; border-radius: 9px; padding: 2px 6px; }}
QToolButton[role="live"] {{ color: {paper}; background: {blue}; }}
QToolButton[role="stepping"] {{ color: {paper}; background: {accent}; }}
"""


def palette_for(theme: str) -> Palette:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT


def apply_theme(palette: Palette) -> str:
    """Colour the application's controls, and return the window's style sheet."""
    tinted = palette.tinted
    panel, blue = tinted(palette.muted, 0.07), palette.colour(0)
    role, colours = QPalette.ColorRole, QPalette(QColor(panel))
    for roles, colour in (
        ((role.Base, role.HighlightedText, role.ToolTipBase), palette.paper),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), palette.ink),
        ((role.Highlight, role.Link, role.Accent), blue),
        ((role.PlaceholderText,), palette.muted),
        ((role.AlternateBase,), panel),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in role.WindowText, role.Text, role.ButtonText:
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(tinted(palette.muted, 0.6)))
    QApplication.setPalette(colours)
    shades = {"hover": tinted(palette.muted, 0.2), "chosen": tinted(blue, 0.2), "blush": tinted(palette.warning, 0.15)}
    shades |= {"edge": tinted(palette.muted, 0.7), "amber": tinted(palette.colour(1), 0.17)}
    shades["field"] = tinted(palette.muted, 0.2) if palette is DARK else palette.paper  # A dark frame does not show.
    return _STYLE.format(panel=panel, blue=blue, **shades, **vars(palette)) + _slider_sizes(1)


def on_paper(widget: QWidget) -> None:
    """Give it the pictures' background, and not the controls'."""
    widget.setAutoFillBackground(True)
    widget.setBackgroundRole(QPalette.ColorRole.Base)


def set_zoom(widget: QWidget, zoom: float) -> None:
    """Enlarge all that it holds. Under a style sheet, only another style sheet hands a font down."""
    usual = QApplication.font().pointSizeF()
    points = usual + round(2 * (zoom - 1) * usual) / 2
    sheet = f"* {{ font-size: {points}pt; }}{_slider_sizes(points / usual)}"
    if sheet != widget.styleSheet() and (points != usual or widget.styleSheet() or zoom_of(widget) != 1):
        widget.setStyleSheet(sheet)


def _slider_sizes(zoom: float) -> str:
    radius, half_groove = round(HANDLE * zoom / 2), round(2 * zoom)
    return f"""
        QSlider {{ min-height: {2 * radius + 4}px; }}
        QSlider::groove:horizontal {{ height: {2 * half_groove}px; }}
        QSlider::handle:horizontal {{
            width: {2 * radius}px; margin: {half_groove - radius}px 0; border-radius: {radius}px;
        }}"""


def close_button(name: str, tip: str) -> QToolButton:
    """Its cross is of a grey that shows in either theme."""
    widget = control(QToolButton(), name, tip)
    widget.setIcon(icon("close", DARK.muted))
    return widget


@cache
def icon(name: str, colour: str = "#000000") -> QIcon:
    drawing = (bundled("resources") / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    renderer, result = QSvgRenderer(QByteArray(drawing)), QIcon()
    for size in 20, 40, 128:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
