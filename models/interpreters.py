"""A way for inference to make the primitives' choices itself, in place of Pyro."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol

from ..datasets.errors import InputError
from ..datasets.tree import Tree

if TYPE_CHECKING:
    from .memoizer import PitmanYor
    from .primitives import Urn


class UnsupportedProgram(InputError):
    """A program that simulates, but that enumeration and the generic kernel would get wrong."""


class Interpreter(Protocol):
    """It keeps its own counts; the primitives' counts stay at zero."""

    def draw(self, urn: Urn[Any]) -> int:
        """The index of an urn's outcome."""

    def recall(self, memo: PitmanYor[Any], key: Hashable, arguments: tuple[Hashable, ...]) -> Any:
        """The value of a memoized call."""

    def stem(self, category: str) -> Tree:
        """A stem from an open vocabulary."""

    @property
    def expanding(self) -> Callable[[Tree], None] | None:
        """Hears that a fragment's variables are about to be filled. With None, no place is kept."""


_active: ContextVar[Interpreter | None] = ContextVar("interpreter", default=None)
interpreter = _active.get


@contextmanager
def interpreted_by(handler: Interpreter) -> Iterator[None]:
    """Hand every choice made inside to `handler`."""
    token = _active.set(handler)
    try:
        yield
    finally:
        _active.reset(token)


def require_own_counts(name: str) -> None:
    """Refuse a look at counts that an interpreter is keeping elsewhere."""
    if interpreter() is not None:
        raise UnsupportedProgram(
            f"the program reads the counts of {name!r}, so a word's probability depends on the "
            "order of the words before it; let the primitives alone use their counts"
        )
