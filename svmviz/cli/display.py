"""Checking that Qt can open a window. When it cannot, it aborts the process with a misleading text."""

import ctypes
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from svmviz.core.errors import InputError

_WITHOUT_A_WINDOW = "Without a window, try: svmviz train moons --figure moons.png"
_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)


def check_display() -> None:
    if sys.platform in ("win32", "darwin"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise InputError(f"There is no display. Run svmviz on a desktop, or connect with ssh -X. {_WITHOUT_A_WINDOW}")
    qt = find_spec("PySide6")
    plugin = Path(str(qt and qt.origin)).parent / "Qt" / "plugins" / "platforms" / "libqxcb.so"
    try:
        import PySide6.QtWidgets  # noqa: F401

        if platform == "xcb" and plugin.exists():
            ctypes.CDLL(str(plugin))
    except (ImportError, OSError) as error:
        library = re.match(r"\S+\.so[.\d]*", str(error))
        raise InputError(
            f"Qt needs a system library that is missing: {library[0] if library else error}. "
            f"On Debian or Ubuntu, run: sudo apt install {_PACKAGES}"
        ) from error
    if platform == "xcb" and not _x_server_answers():
        raise InputError(f"The display {os.environ['DISPLAY']} does not answer. Check DISPLAY. {_WITHOUT_A_WINDOW}")


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # The connection stays open, since a bare X server restarts when its last client leaves.
    return not xcb.xcb_connection_has_error(connection)
