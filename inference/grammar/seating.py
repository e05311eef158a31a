"""A state of a fragment grammar with every customer's table spelled out."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.fragment_grammar import FragmentGrammar
from ...models.memoizer import STEM, memoizes
from ...models.stems import IS_STEM


class SeatedTable(NamedTuple):
    """A fragment, and the tables at which computing it seated customers, left to right."""

    fragment: Tree
    seats: tuple[int, ...]


class SeatedWord(NamedTuple):
    """Tokens that share their fragments and tables, both in the program's order."""

    fragments: tuple[Tree, ...]
    seats: tuple[int, ...]
    tokens: int = 1

    @property
    def tree(self) -> Tree:
        """The word that the fragments build."""
        pieces = iter(self.fragments)

        def build() -> Tree:
            piece = next(pieces)
            return piece.fill([build() for _ in piece.variables])

        return build()


@dataclass(frozen=True)
class Seating:
    """Seats are positions in `tables`, and a stem of an open vocabulary takes none.

    Hyperparameters go by their Pyro sites.
    """

    tables: tuple[SeatedTable, ...]
    words: tuple[SeatedWord, ...]
    hyperparameters: Mapping[str, float] = field(default_factory=dict)

    def site_values(self, model: FragmentGrammar, grammar: Grammar) -> dict[str, float]:
        """The values under which `poutine.condition` makes the program produce this seating.

        They include coins that the program may never ask for. In an open vocabulary the
        program names the stems itself, so its words are these up to renaming.
        """
        values = dict(self.hyperparameters)
        seen: dict[str, dict[Tree, int]] = {category: {} for category in grammar.open_categories}
        position: dict[Tree, int] = {}
        for rules in grammar.expansions.values():
            outcomes = [rule for rule in rules if rule.branches or not grammar.open]
            position |= {rule: at for at, rule in enumerate(outcomes)}
        opened: dict[Hashable, list[int]] = {}

        def compute(fragment: Tree, prefix: str, seats: Iterator[int]) -> None:
            for at, child in enumerate(fragment.children):
                if isinstance(child, Tree):
                    values[f"{prefix}{at}/grow"] = int(bool(child.children))
                    if child.children:
                        draw(child, f"{prefix}{at}/", seats, model.base == "recursive")

        def draw(fragment: Tree, prefix: str, seats: Iterator[int], stored: bool) -> None:
            if (stems := seen.get(fragment.label)) is not None:
                values[f"{prefix}{IS_STEM}"] = int(not fragment.branches)
                if not fragment.branches:
                    values[f"{prefix}{STEM}"] = stems.setdefault(fragment, len(stems))
                    return None
            # A draw that joins a category's table never asks for its rule.
            values[f"{prefix}rule"] = position[fragment.rule]
            key = restaurant_key(model, fragment.rule) if stored else None
            if key is None:
                return compute(fragment, prefix, seats)
            table, tables = next(seats), opened.setdefault(key, [])
            if table not in tables:
                tables.append(table)
                compute(fragment, prefix, iter(self.tables[table].seats))
            values[f"{prefix}seat"] = tables.index(table)
            return None

        def build(pieces: Iterator[Tree], prefix: str, seats: Iterator[int]) -> None:
            piece = next(pieces)
            draw(piece, prefix, seats, True)
            for address, _ in piece.variables:
                build(pieces, prefix + "".join(f"{step}/" for step in address), seats)

        tokens = (word for word in self.words for _ in range(word.tokens))
        for number, word in enumerate(tokens):
            values[f"word{number}/root"] = grammar.roots.index(word.fragments[0].label)
            build(iter(word.fragments), f"word{number}/", iter(word.seats))
        return values


def restaurant_key(model: FragmentGrammar, rule: Tree) -> Hashable:
    """The category or rule in whose restaurant this rule's fragments are stored, or None."""
    if model.restaurants == "rule":
        return rule if rule.branches and memoizes(model.memoized, rule) else None
    return rule.label if memoizes(model.memoized, rule.label) else None
