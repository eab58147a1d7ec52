"""@compiled and the other decorators for hot loops: numba, without the GIL, cached safely on disk."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

from svmviz.core.meanwhile import Meanwhile

Function = TypeVar("Function", bound=Callable[..., Any])
Order = tuple[str, tuple[Any, ...]]
"""A loop, as "module:function", and the types of its arguments."""

elsewhere: list[Callable[[Order], bool]] = []
"""Each has another process compile a loop, and says if that is still under way. With none, the caller compiles."""

_SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_DIGEST = sha256(b"".join(source for source in _SOURCES if b"@compiled" in source)).hexdigest()


class _Cache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # numba watches only a function's own file, and would keep old copies of what it calls in other files.
        return (*super()._index_key(signature, codegen), _DIGEST)

    def stored(self, signature: Any, context: Any) -> Any:
        key = self._index_key(signature, context.codegen())
        try:
            its_key, code = self._cache_file.load(key) or (None, None)
        except Exception:  # A damaged cache costs a compilation, nothing more.
            with suppress(OSError):
                self.flush()
            return None
        return code if its_key == key else None  # Two processes that save at once can cross numba's file names.

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own would first import its whole compiler, and SciPy, which takes a third of a second.
        rtsys.initialize(context)
        code = self.stored(signature, context)
        return code and self._impl.rebuild(context, code)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            if self._impl.check_cachable(result):
                key = self._index_key(signature, result.codegen)
                self._impl.locator.ensure_cache_path()
                self._cache_file.save(key, (key, self._impl.reduce(result)))


def _on_first_call(loop: Any, *arguments: Any) -> Callable[..., Any]:
    """numba asks this what to run whenever it has no machine code in memory for such arguments."""
    signature = tuple(map(numba.typeof, arguments))
    order = f"{loop.__module__}:{loop.__name__}", signature

    def ready() -> bool:
        """Whether there is nothing to wait for."""
        coming = elsewhere and not loop._cache.stored(signature, loop.targetctx)
        return not (coming and any(take(order) for take in elsewhere))

    machine_code = partial(type(loop)._compile_for_args, loop, *arguments)  # It loads, or else compiles.
    return machine_code() if ready() else partial(Meanwhile.here().call, loop, ready, machine_code)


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
        dispatcher._compile_for_args = partial(_on_first_call, dispatcher)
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
