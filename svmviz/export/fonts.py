"""Fonts for the users' own text, in whatever script it is."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font, LoadFlags

from svmviz.scene.parts import Sheet, Texts

_MAIN = "DejaVu Sans"
_PREFERRED = ("msyh", "pingfang", "simhei", "droidsansfallback", "wqy", "notosanscjk-regular", "unicode", "sans")


def families(*sheets: Sheet) -> tuple[list[str], str]:
    """Installed fonts that between them can draw the sheets' text, and the characters that none can."""
    texts = []
    for sheet in sheets:
        texts += [sheet.title, *(part.label for part in sheet.entries)]
        for scene in sheet.scenes:
            texts += [scene.title, scene.x.label, scene.y.label]
            texts += [text for axis in (scene.x, scene.y) for _, text in axis.ticks or ()]
            texts += [text for part in scene.parts if isinstance(part, Texts) for text in part.texts]
    return _covering(frozenset(each for each in set("".join(texts)) if each.isprintable() and not each.isascii()))


def upright(fonts: list[str], size: float = 10) -> FontProperties:
    """Every property is given, since matplotlib would take the rest from the user's settings."""
    return FontProperties(family=fonts, style="normal", variant="normal", weight="normal", stretch="normal", size=size)


def is_truetype(family: str) -> bool:
    limits = FT2Font(_file(family)).get_sfnt_table("maxp")
    return limits is not None and limits["version"][0] == 1


@cache
def advance(character: str, fonts: tuple[str, ...]) -> float:
    """Its width, as a multiple of the font's size. One that no font has is taken to be square."""
    for family in fonts:
        if (font := FT2Font(_file(family))).get_char_index(ord(character)):
            font.set_size(100, 72)
            return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
    return 1.0


def _file(family: str) -> str:
    return str(font_manager.findfont(upright([family])))


@cache
def _covering(wanted: frozenset[str]) -> tuple[list[str], str]:
    names, missing = [_MAIN], _lacking(_file(_MAIN), wanted)
    # The system is asked afresh, because matplotlib's own list does not notice a font that was installed later.
    for path in sorted(font_manager.findSystemFonts(), key=_preference) if missing else ():
        with suppress(OSError, RuntimeError):  # Not every font file can be used.
            if missing and (rest := _lacking(path, missing)) != missing:
                if all(known.fname != path for known in font_manager.fontManager.ttflist):
                    font_manager.fontManager.addfont(path)
                names.append(FT2Font(path).family_name)
                missing = rest
    return names, "".join(sorted(missing))


def _lacking(path: str, characters: frozenset[str]) -> frozenset[str]:
    font = FT2Font(str(path))
    return frozenset(character for character in characters if not font.get_char_index(ord(character)))


def _preference(path: str) -> tuple[list[bool], str]:
    return [hint not in path.lower() for hint in _PREFERRED], path
