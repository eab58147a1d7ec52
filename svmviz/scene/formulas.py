"""The notation of formulas, and how it is set in Qt's rich text and in TeX.

A formula is plain text with its own letters and signs, in which _ starts a subscript and ^ a superscript.
"""

import html
import re
from functools import lru_cache

_SUBSCRIPT = re.compile(r"_([ij]+|.)")
_SUPERSCRIPT = re.compile(r"\^(new|unc|degree|−?\d+)")
_UPRIGHT = "max|min|clip|exp|log|sin|cos|tanh|new|unc|degree|coef0"
_VARIABLE = re.compile(rf"<.+?>|&#?\w+;|{_UPRIGHT}|([A-Za-z]+)")

_NAMES = "alpha gamma varepsilon eta nu sigma varphi Delta Sigma times cdot approx le ne infty pm Vert"
TEX_SYMBOLS = {sign: f"\\{name} " for sign, name in zip("αγεηνσφΔΣ×·≈≤≠∞±‖", _NAMES.split(), strict=True)}
_TEX = str.maketrans(TEX_SYMBOLS | {"−": "-", "½": r"\tfrac12 ", "*": r"^{\ast}"})

SERIF = "font-family:'Times New Roman','Liberation Serif','Nimbus Roman',serif"
"""Times is narrow, and every system has it or a stand-in of the same widths."""


@lru_cache(256)
def rich(formula: str) -> str:
    """Latin letters lean. Greek ones do not, since a leaning α looks like an a."""
    return _VARIABLE.sub(lambda found: f"<i>{found[1]}</i>" if found[1] else found[0], scripted(formula))


def scripted(formula: str) -> str:
    """Rich text with the subscripts and superscripts in place, and nothing leaning."""
    return _SUPERSCRIPT.sub(r"<sup>\1</sup>", _SUBSCRIPT.sub(r"<sub>\1</sub>", html.escape(formula)))


def tex(formula: str) -> str:
    formula = _SUPERSCRIPT.sub(r"^{\1}", _SUBSCRIPT.sub(r"_{\1}", formula))
    formula = re.sub(r"\*(_\{.\})\^\{", r"\1^{\\ast ", formula)  # TeX allows one superscript only.
    return re.sub(_UPRIGHT, r"\\mathrm{\g<0>}", formula).translate(_TEX)
