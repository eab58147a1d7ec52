"""How results show in a notebook. The core knows nothing of pictures, so the package hands it the function."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    as_html: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Displayed.as_html(self)
