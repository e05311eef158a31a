"""What a program could change besides its primitives: its variables, and global generators."""

from __future__ import annotations

import random
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ...datasets.tree import Tree
from ...models.memoizer import PitmanYor
from ...models.primitives import Urn, Urns

_PACKAGE = __name__.partition(".")[0] + "."
_LIBRARIES = (_PACKAGE, "builtins", "numpy", "pandas", "pyro", "scipy", "torch")
_PLAIN = (str, bytes, int, float, complex, bool, type(None), Tree)
MAX_DEPTH = 8


def generator_states() -> dict[str, Any]:
    """The state of each global generator that is loaded."""
    states: dict[str, Any] = {
        "the module random": random.getstate(),
        "numpy.random": _numpy_state(),
    }
    if "torch" in sys.modules:
        states["torch"] = sys.modules["torch"].get_rng_state().numpy().tobytes()
    return states


def _numpy_state() -> tuple[bytes, Any]:
    state: Any = np.random.get_state()  # noqa: NPY002
    return state[1].tobytes(), state[2:]


def own_state(function: Callable[..., Any]) -> dict[str, Any]:
    """A comparable copy of each variable that a function, or any function it holds, can reach."""
    state: dict[str, Any] = {}
    waiting, seen = [function], {id(function)}

    def follow(inner: Any) -> None:
        if id(inner) not in seen:
            seen.add(id(inner))
            waiting.append(inner)

    def frozen(value: Any, depth: int = 0) -> Any:
        if isinstance(value, _PLAIN):
            return repr(value) if value != value else value
        if isinstance(value, FunctionType | MethodType | partial | PitmanYor | Urns):
            follow(value)
            return None
        if isinstance(value, Urn):
            return value.prior.tobytes()
        if isinstance(value, np.ndarray):
            return value.tobytes()
        if isinstance(value, np.random.Generator):
            return repr(value.bit_generator.state)
        if type(value) is random.Random:
            return value.getstate()
        if isinstance(value, count):
            return repr(value)
        if depth > MAX_DEPTH or isinstance(value, ModuleType):
            return None
        if isinstance(value, Mapping):
            # A dictionary of primitives may fill up as its keys are first needed.
            kept = {k: frozen(v, depth + 1) for k, v in value.items() if not isinstance(v, Urn)}
            return {key: item for key, item in kept.items() if item is not None}
        if isinstance(value, set | frozenset):
            return frozenset(value)
        if isinstance(value, list | tuple | deque):
            return [frozen(item, depth + 1) for item in value]
        kind = value if isinstance(value, type) else type(value)
        if kind.__module__.startswith(_LIBRARIES):
            return None
        owners = [base for base in kind.__mro__ if not base.__module__.startswith(_LIBRARIES)]
        owners = [*reversed(owners), value]
        attributes = [getattr(owner, "__dict__", {}).items() for owner in owners]
        own = {name: item for pairs in attributes for name, item in pairs if name[:2] != "__"}
        return frozen(own, depth + 1)

    while waiting:
        current = waiting.pop()
        for name, value in _variables(current):
            state[f"{name}@{id(current)}"] = frozen(value)
    return state


def _variables(function: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(function, PitmanYor):
        yield function.name, (function.function, function.discount, function.concentration)
    elif isinstance(function, Urns):
        yield "urns", function.make
    elif isinstance(function, partial):
        yield "partial", (function.func, function.args, function.keywords)
    elif isinstance(function, MethodType):
        yield "self", (function.__func__, function.__self__)
    elif isinstance(function, FunctionType):
        code = function.__code__
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # Not yet assigned.
                yield name, cell.cell_contents
        if not (function.__module__ or "").startswith(_LIBRARIES):
            yield function.__name__, (function.__defaults__, vars(function))
            names = set(_names(code))
            for name in sorted(names & function.__globals__.keys()):
                yield name, (value := function.__globals__[name])
                if isinstance(value, ModuleType) and not value.__name__.startswith(_LIBRARIES):
                    yield from ((f"{name}.{k}", v) for k, v in vars(value).items() if k in names)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
