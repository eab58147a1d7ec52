"""The notation of formulas, and how it is set in Qt's rich text and in TeX.

A formula is plain text with its own letters and signs, in which _ starts a subscript and ^ a superscript.
"""

import html
import re
from collections.abc import Callable
from functools import lru_cache

_SUBSCRIPT = re.compile(r"_([ij]+|\d+|.)")
_SUPERSCRIPT = re.compile(r"\^(new|unc|degree|−?\d+)")
_UPRIGHT = "max|min|clip|exp|log(?:2|10)?|a?(?:sin|cos|tan)h?|sqrt|sign|pow|new|unc|degree|coef0"
_VARIABLE = re.compile(rf"<.+?>|&#?\w+;|{_UPRIGHT}|([A-Za-z]+)")

_NAMES = "alpha gamma varepsilon eta nu sigma varphi Delta Sigma times cdot approx le ne infty pm Vert"
_NAMES += " beta xi rho ge dots pi"
TEX_SYMBOLS = {sign: f"\\{name} " for sign, name in zip("αγεηνσφΔΣ×·≈≤≠∞±‖βξρ≥…π", _NAMES.split(), strict=True)}
_TEX = str.maketrans(TEX_SYMBOLS | {"−": "-", "½": r"\tfrac12 ", "*": r"^{\ast}"})
_TO_TEX = (
    (_SUBSCRIPT, r"_{\1}"),
    (_SUPERSCRIPT, r"^{\1}"),
    (re.compile(r"\*(_\{.\})\^\{"), r"\1^{\\ast "),  # TeX allows one superscript only.
    (re.compile(_UPRIGHT), r"\\mathrm{\g<0>}"),
    (re.compile(r"√(\d+)"), r"\\sqrt{\1}"),
)

_LOWERED, _RAISED = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ"), str.maketrans("−0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SEAL = 0xE000  # The first of Unicode's private characters.
SEALED = re.compile(f"([{chr(_SEAL)}-{chr(_SEAL + 255)}]+)")

HARD_SPACE = "\N{NO-BREAK SPACE}"
SERIF = "font-family:'Times New Roman','Liberation Serif','Nimbus Roman',serif"
"""Times is narrow, and every system has it or a stand-in of the same widths."""


def unbroken(text: str) -> str:
    """So that a line wraps before or after it."""
    return text.replace(" ", HARD_SPACE)


@lru_cache(256)
def rich(formula: str) -> str:
    """Latin letters lean. Greek ones do not, since a leaning α looks like an a."""
    return _VARIABLE.sub(lambda found: f"<i>{found[1]}</i>" if found[1] else found[0], scripted(formula))


def scripted(formula: str) -> str:
    """Rich text with the subscripts and superscripts in place, and nothing leaning."""
    return _SUPERSCRIPT.sub(r"<sup>\1</sup>", _SUBSCRIPT.sub(r"<sub>\1</sub>", html.escape(formula)))


@lru_cache(256)
def tex(formula: str) -> str:
    for pattern, replacement in _TO_TEX:
        if pattern.search(formula):  # Most have no match, and `sub` is slow to start.
            formula = pattern.sub(replacement, formula)
    return formula.translate(_TEX)


def plain(formula: str) -> str:
    """For a terminal or a table's cell."""
    formula = _SUBSCRIPT.sub(lambda found: found[1].translate(_LOWERED), formula)
    return re.sub(r"\^(−?\d+)", lambda found: found[1].translate(_RAISED), formula)


def verbatim(text: str) -> str:
    """A user's words, sealed as private characters so that no $, _ or * in them is read as notation."""
    return "".join(chr(_SEAL + byte) for byte in " ".join(text.split()).encode(errors="replace"))


def unsealed(text: str, escape: Callable[[str], str] = str) -> str:
    """With the `verbatim` words back in place, once the notation around them has been set."""
    return SEALED.sub(
        lambda found: escape(bytes(ord(sign) - _SEAL for sign in found[1]).decode(errors="replace")), text
    )
