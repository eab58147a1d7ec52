"""The decorators for hot loops: numba, without the GIL, cached safely on disk."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_DIGEST = sha256(b"".join(source for source in _SOURCES if b"@compiled" in source)).hexdigest()


class _Cache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # numba watches only a function's own file, and would keep old copies of what it calls in other files.
        return (*super()._index_key(signature, codegen), _DIGEST)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # A damaged cache costs a compilation, nothing more.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


def _dispatcher(function: Function, *, strict: bool = False, **options: bool) -> Any:
    return numba.njit(  # type: ignore[call-overload]
        nogil=True,
        error_model="numpy",  # A check for division by zero would stop loops from vectorising.
        # Not the full set, which assumes that C is never infinite.
        fastmath=False if strict else {"contract", "reassoc", "nsz"},
        no_cfunc_wrapper=True,
        _nrt=False,  # Counting references to a tuple of arrays costs more than a short loop over them.
        **options,
    )(function)


def _cached(function: Function, *, strict: bool) -> Function:
    dispatcher = _dispatcher(function, strict=strict)
    with suppress(RuntimeError):  # No folder is writable.
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """Compile on first use. The function cannot allocate: its caller passes every array."""
    return _cached(function, strict=False)


def compiled_strictly(function: Function) -> Function:
    """For arithmetic that must be done just as it is written, with every rounding in its place."""
    return _cached(function, strict=True)


def compiled_helper(function: Function) -> Function:
    """For compiled callers only, never for Python. Without the entry for Python it compiles much faster."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True))


def compiled_inline(function: Function) -> Function:
    """A helper that is copied into its caller, where passing it many arrays at every step would show."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True, forceinline=True))
