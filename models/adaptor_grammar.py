"""Full listing over a grammar that says which of its categories are stored."""

from collections.abc import Mapping
from typing import Any

from ..datasets.errors import InputError, excerpt
from ..datasets.grammar import Grammar
from .base import Settings
from .full_listing import FullListing
from .priors import Prior

NOT_ADAPTED = 1.0
"""The discount by which a grammar file says that a category is never stored."""


class OnGrammar(Settings):
    """Makes the grammar a model's first argument."""

    grammar: Grammar


class AdaptorGrammar(FullListing, OnGrammar):
    """An adaptor grammar (Johnson, Griffiths and Goldwater, 2007), for strings or for trees.

    The grammar's own discounts and concentrations hold, and a number given here is for the
    categories that have none. A prior learns them all, except that a discount of 0 stays.
    A mapping by category overrides the grammar, and so does `memoized`.
    """

    def __post_init__(self) -> None:
        if not isinstance(self.grammar, Grammar):
            message = f"AdaptorGrammar takes a Grammar, not {excerpt(self.grammar)}"
            raise InputError(f"{message}; datasets.read_grammar reads one from a file")
        super().__post_init__()
        plain = {row.category for row in self.grammar.adaptors if row.discount == NOT_ADAPTED}
        if self.memoized is None and plain:
            object.__setattr__(self, "memoized", tuple(sorted({*self.grammar.categories} - plain)))
        for name in ("discount", "concentration"):
            object.__setattr__(self, name, self._with_adaptors(name, plain))
        super().__post_init__()

    def _with_adaptors(self, name: str, plain: set[str]) -> Any:
        setting = getattr(self, name)
        adapted = self.grammar.categories if self.memoized is None else self.memoized
        own = {
            row.category: value
            for row in self.grammar.adaptors
            if row.category in adapted and row.category not in plain
            if (value := getattr(row, name)) is not None
            if value == 0 or not isinstance(setting, Prior)
        }
        if not own:
            return setting
        return (
            own | dict(setting)
            if isinstance(setting, Mapping)
            else dict.fromkeys(adapted, setting) | own
        )
