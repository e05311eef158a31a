"""Where in a word a choice is made. Sites are named after it, as in `word3/0/1/seat`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from ..datasets.tree import Address, Tree
from .interpreters import interpreter


class Slot(NamedTuple):
    """A variable that is to be filled: its category, and which variable of what it is."""

    category: str
    parent: Tree
    position: int

    @property
    def variable(self) -> Tree:
        """The variable, left as it is."""
        return Tree(self.category)


class Place(NamedTuple):
    """A node of the word that is being built."""

    prefix: str
    address: Address
    uses: dict[str, int]
    """How often each site name has been asked for, shared by all nodes of the word."""


_current: ContextVar[Place | None] = ContextVar("place", default=None)


def here() -> Place | None:
    """The place of the choice that is being made, if it is inside one."""
    return _current.get()


@contextmanager
def place(name: str) -> Iterator[None]:
    """Put `name/` before the site names of the primitives called inside."""
    outer = here()
    inner = Place(f"{name}/", (), {})
    if outer is not None:
        inner = outer._replace(prefix=f"{outer.prefix}{name}/")
    token = _current.set(inner)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def at_root() -> Iterator[None]:
    """Count addresses from here, as if a new word began."""
    token = _current.set(Place("", (), {}))
    try:
        yield
    finally:
        _current.reset(token)


def address_here() -> Address:
    """The node of the word at which a choice is being made."""
    current = _current.get()
    return () if current is None else current.address


def expand(fragment: Tree, fill: Callable[[Slot], Tree]) -> Tree:
    """Replace each variable of a rule or fragment, left to right, by what `fill` makes for it."""
    if (handler := interpreter()) is not None and handler.expanding is not None:
        handler.expanding(fragment)
    if not (variables := fragment.variables):
        return fragment
    if handler is not None and handler.expanding is None:
        return fragment.fill([fill(slot) for slot in slots(fragment)])
    prefix, address, uses = here() or Place("", (), {})
    fillers = []
    for position, (steps, category) in enumerate(variables):
        path = "".join([f"{step}/" for step in steps])
        token = _current.set(Place(prefix + path, address + steps, uses))
        try:
            fillers.append(fill(Slot(category, fragment, position)))
        finally:
            _current.reset(token)
    return fragment.fill(fillers)


def slots(rule: Tree) -> list[Slot]:
    """The slots that `expand` would fill."""
    return [Slot(category, rule, at) for at, (_, category) in enumerate(rule.variables)]


def site_name(name: str, own_uses: dict[str, int]) -> str:
    """A name for a choice here. A second choice of one name at one place is `name#2`."""
    prefix, _, uses = here() or Place("", (), own_uses)
    name = prefix + name
    uses[name] = count = uses.get(name, 0) + 1
    return name if count == 1 else f"{name}#{count}"
