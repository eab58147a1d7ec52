"""How numbers, counts and lists are written for people, and how a typed number is read.

A result is rounded by `number`. A setting is written by `exact`, so that typing it back gives the same model.
"""

import math
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

SIMPLE_DENOMINATOR = 1000
"""The largest that still counts as simple."""

_PLAIN, _RAISED = "-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_POWER = re.compile(rf"(\d+)(?:\^(.+)|([{_RAISED}]+))")


def significant(value: float, digits: int = 3) -> float:
    """The value rounded to this many significant digits."""
    return float(f"{value:.{digits}g}") + 0.0


def number(value: float, digits: int = 3) -> str:
    """A result, with a real minus sign, and a dash for no value."""
    return "–" if math.isnan(value) else _signed(f"{significant(value, digits):.{max(digits, 6)}g}")


def numeral(value: float, digits: int) -> str:
    """A result inside a formula, where a very large or small one is a multiple of a power of ten."""
    rounded = significant(value, digits)
    if math.isinf(rounded) or not rounded or 1e-4 <= abs(rounded) < 1e6:
        return _signed(f"{rounded:.15g}")
    mantissa, exponent = f"{rounded:.{digits - 1}e}".split("e")
    return _signed(f"{float(mantissa):.15g}×10^{int(exponent)}")


def is_simple(value: Fraction | float) -> bool:
    """Whether it is known exactly, and is short to write. A float is taken to be rounded."""
    return not isinstance(value, float) and value.denominator <= SIMPLE_DENOMINATOR and abs(value.numerator) < 10**6


def quantity(value: Fraction | float, digits: int = 4) -> str:
    """A `numeral`, or a simple fraction such as 1/8."""
    return quantities([value], digits, fractions=True)[0]


def fraction(value: Fraction | float) -> str:
    """A simple number as a fraction, such as 3/25, even where its decimals would be shorter."""
    return _signed(str(value)) if is_simple(value) else quantity(value)


def quantities(values: Iterable[Fraction | float], digits: int = 4, *, fractions: bool = False) -> list[str]:
    """Numbers that stand together, all in one style. A simple one is never rounded.

    They are fractions if one of them needs that, or if `fractions` are preferred and none is in tenths or finer.
    """
    values = list(values)
    denominators = [value.denominator if is_simple(value) else None for value in values]  # type: ignore[union-attr]
    needed = any(each and 1000 % each for each in denominators)
    as_fractions = needed or (fractions and all(each and each < 10 for each in denominators))
    return [
        _signed(str(value)) if simple and as_fractions else numeral(float(value), 15 if simple else digits)
        for value, simple in zip(values, denominators, strict=True)
    ]


def exact(value: float) -> str:
    """The shortest text that reads back as this very number."""
    full, brief = repr(float(value) + 0.0).removesuffix(".0"), f"{value + 0.0:g}"
    return (brief if float(brief) == value else full).replace("inf", "∞")


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def power(base: int, exponent: float) -> str:
    """Such as 2⁻³, or 2^0.5, since there is no raised decimal point."""
    text = exact(exponent)
    return f"{base}^{text}" if "." in text else f"{base}{text.translate(str.maketrans(_PLAIN, _RAISED))}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object], most: int = 6, separator: str = ", ") -> str:
    """The first few items, and "…" if there are more."""
    texts = [str(item) for item in items]
    return separator.join(texts[:most]) + "…" * (len(texts) > most)


def shortened(text: str, most: int, tail: int = 0) -> str:
    """At most this many characters, with "…" for what is cut. The last `tail` of them are kept."""
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[len(text) - tail :]}"


def printable(text: str) -> str:
    """With a space for each line break, tab or control character, which no font draws and SVG mostly forbids."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def round_numbers(low: float, high: float, most: float) -> Iterator[list[tuple[float, str]]]:
    """Multiples of 1, 2 or 5 times a power of ten: first about `most` of them, then ever fewer."""
    exponent = math.floor(math.log10((high - low) / most))
    for power in range(exponent, exponent + 4):
        for step in (factor * 10.0**power for factor in (1, 2, 5)):
            if (high - low) / step <= most:
                values = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
                digits = math.floor(math.log10(max(abs(low), abs(high)))) - power + 1
                yield [(value, _tick(value, power, digits)) for value in values]


def _tick(value: float, power: int, digits: int) -> str:
    """With the same number of decimals as its neighbours."""
    return f"{value + 0.0:.{max(-power, 0)}f}".replace("-", "−") if -5 < power < 6 else number(value, max(digits, 1))


def read_number(text: str) -> float:
    """Whatever `number`, `exact` or `power` writes. Anything else but Python's own numbers is a ValueError."""
    plain = text.strip().replace("−", "-").replace("∞", "inf")
    if not (raised := _POWER.fullmatch(plain)):
        return float(plain)
    try:
        return math.pow(float(raised[1]), float(raised[2] or raised[3].translate(str.maketrans(_RAISED, _PLAIN))))
    except OverflowError:
        raise ValueError(f"{text} is too large") from None


def _signed(text: str) -> str:
    return text.replace("-", "−").replace("inf", "∞")
