"""An open vocabulary: each category draws its stems from a Pitman-Yor process over fresh names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from .interpreters import interpreter
from .memoizer import STEM, PitmanYor
from .settings import stem_hyperparameters

IS_STEM = "is_stem"
"""The site of the coin that chooses between a stem, which is 1, and anything else."""


class Stems:
    """A function from a category to a stem: one that it has drawn before, or a new one.

    With M draws so far, of K stems, a stem that was drawn m times has the chance (m − d)/(M + c),
    and a new one (c + d·K)/(M + c). A new stem's name costs nothing. It is that of the grammar's
    next stem while they last, and after that it is made up.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.process = PitmanYor(self._new, *stem_hyperparameters(grammar))
        self.process.name = STEM
        self._listed: dict[str, Iterator[Tree]] = {}
        self._names = grammar.made_up_names()

    def __call__(self, category: str) -> Tree:
        handler = interpreter()
        return self.process(category) if handler is None else handler.stem(category)

    def _new(self, category: str) -> Tree:
        from .sites import name_stem

        listed = self._listed.setdefault(category, iter(self.grammar.stems.get(category, ())))
        stem: Tree = name_stem(next(listed, None) or Tree(category, [next(self._names)]), self)
        return stem


_shared: ContextVar[list[Stems] | None] = ContextVar("stems", default=None)


@contextmanager
def one_vocabulary() -> Iterator[None]:
    """Let each `vocabulary` inside draw from the same stems, since a speaker knows one set."""
    outer = _shared.get()
    token = _shared.set([] if outer is None else outer)
    try:
        yield
    finally:
        _shared.reset(token)


def stems_of(grammar: Grammar) -> Stems:
    """The stems of the speaker that is being set up."""
    shared = _shared.get()
    if shared is None:
        return Stems(grammar)
    if not shared:
        shared.append(Stems(grammar))
    return shared[0]
