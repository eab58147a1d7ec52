"""The declaration of one setting, and the check of a value against it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from svmviz.core.data.dataset import Label
from svmviz.core.errors import InputError
from svmviz.core.notation import exact

ClassWeight = str | tuple[tuple[Label, float], ...] | None


@dataclass(frozen=True)
class Spec:
    """What a setting is called, what it teaches, which values it takes and when it has an effect."""

    label: str
    help: str
    kind: type = float
    choices: Mapping[str, str] | None = None
    low: float = 1e-100
    high: float = 1e100
    slider: tuple[float, float] | None = None
    libsvm: str | None = None
    svms: tuple[str, ...] | None = None
    """The types on which it has an effect, if not on all."""
    parameter: str | None = None
    """The parameter of a kernel's formula that it sets."""
    check: Callable[[Any], Any] | None = None
    """For a setting that takes more than its `choices`."""

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence. A symbol keeps its case."""
        return self.label if len(self.label) == 1 else self.label.lower()

    def checked(self, name: str, value: Any) -> Any:
        """The value as its proper type."""
        if self.check is not None:
            return self.check(value)
        if self.choices is not None:
            if not isinstance(value, str) or value.lower() not in self.choices:
                raise InputError(f"There is no {name} called {value!r}. Choose from {', '.join(self.choices)}.")
            return value.lower()
        if self.kind is tuple:
            return _checked_weights(value)
        if self.kind is bool:
            if not isinstance(value, Real | np.bool_) or value not in (0, 1):
                raise InputError(f"{name} must be true or false, not {value!r}.")
            return bool(value)
        if not isinstance(value, Real) or not self.low <= value <= self.high or (self.kind is int and value % 1):  # type: ignore[operator]
            raise InputError(f"{name} must be {self._allowed(value)}, not {value!r}.")
        try:
            return self.kind(value)
        except OverflowError:
            raise InputError(f"{name} must be small enough for floating point, or inf.") from None

    def _allowed(self, value: Any) -> str:
        if self.kind is int:
            return f"a whole number from {self.low:,.0f} to {self.high:,.0f}"
        if self.low > 0 and not (isinstance(value, Real) and float(value) > 0):
            return "a number above 0"
        return f"a number from {exact(self.low)} to {exact(self.high)}"


def _checked_weights(value: Any) -> ClassWeight:
    if isinstance(value, str) and value.lower() == "balanced":
        return "balanced"
    try:
        pairs = [(str(label) if isinstance(label, str) else float(label), w) for label, w in dict(value).items()]
    except (TypeError, ValueError):
        raise InputError(f"class_weight must be 'balanced' or a weight for each label, not {value!r}.") from None
    return tuple((label, Spec("", "").checked(f"The weight of class {label}", w)) for label, w in pairs) or None
