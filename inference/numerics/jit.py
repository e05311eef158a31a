"""Numba decorators whose disk cache notices an edit to a helper in another file.

They reach into numba's internals, so `pyproject.toml` caps numba at the series that CI tests.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# Without numba's runtime, passing a tuple of arrays costs no reference counting.
_INTERNAL = {**_COMMON, "_nrt": False, "no_cpython_wrapper": True}


def compiled(function: Function) -> Function:
    """An entry point: callable from Python, cached on disk where it can be, and free of the GIL.

    It may call compiled code in its own folder and in `numerics`, and nowhere else.
    """
    folder = Path(inspect.getfile(function)).parent
    # Numba names its cache files after the function, so new sources get new files.
    function.__qualname__ += f"_{_digest(folder)}"
    dispatcher = numba.njit(_nrt=True, **_COMMON)(function)
    # Numba raises this where no folder is open to writing. Each process then compiles for itself.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
        # Nor must a full disk, or another user's cache files, end the run.
        dispatcher._cache._guard_against_spurious_io_errors = lambda: suppress(OSError)
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """A step that only compiled code may call (Python would crash), and that allocates nothing."""
    return cast(Function, _compiled_once(numba.njit(**_INTERNAL)(function)))


def inline(function: Function) -> Function:
    """A `helper` small enough to be copied into its callers."""
    return cast(Function, _compiled_once(numba.njit(forceinline=True, **_INTERNAL)(function)))


def _compiled_once(dispatcher: Any) -> Any:
    """Numba would compile a function again for each constant or integer width that it is given."""
    types, template = numba.types, dispatcher.get_call_template

    def widen(kind: Any) -> Any:
        plain = types.unliteral(kind)
        return types.int64 if plain == types.int32 else plain

    dispatcher.get_call_template = lambda given, named: template(tuple(map(widen, given)), named)
    return dispatcher


@cache
def _digest(folder: Path) -> str:
    paths = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    sources = [text for path in paths if b"jit import" in (text := path.read_bytes())]
    return hashlib.sha256(b"".join([*sources, Path(__file__).read_bytes()])).hexdigest()[:10]
