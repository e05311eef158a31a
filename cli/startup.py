"""What a command may do to its own process, and a library may not, to start and end sooner."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_at_rest() -> Iterator[None]:
    """Seldom look for cycles: imports and corpora make millions of objects that live to the end."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def dask_hidden() -> Iterator[None]:
    """Keep xarray from spending a second on importing Dask just because it is installed."""
    # Once it is imported, xarray remembers that it has seen Dask.
    hidden = () if sys.modules.keys() & {"xarray", "dask"} else ("dask", "distributed")
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
