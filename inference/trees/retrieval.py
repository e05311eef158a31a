"""The ways to say words, under the kept draws of the compiled kernel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...datasets.tree import Tree
from ..chains import Arrays
from ..grammar.automaton import Floats, Ints
from ..grammar.retrieval import Listing, Ways
from . import export, prediction
from .fit import TreeFit
from .state import NONE


def ways(fit: TreeFit, words: Sequence[Tree]) -> Ways:
    """Put the words' fragments among each draw's own, and read off their frozen chances."""
    made_up, listing = fit._made_up_rules(words, asked=False), Listing(words)
    layout = fit._layout(made_up)
    pairs, places = _as_pairs(listing.fragments, layout.rule_trees)

    def draws() -> Iterator[tuple[Floats, Floats]]:
        for state in prediction.frozen_states(layout, fit.snapshots, spare=len(pairs["left"])):
            own = export.intern_all(state, pairs, len(layout.rule_trees))[places]
            chances = prediction._fragment_chances(state, layout.first_variable, layout.coin_of)
            fetched = prediction._frozen_weights(state, len(fit.grammar.rules))[0]
            yield chances[own], fetched[own[listing.wholes]]

    roots = fit.sampler.roots.log_weights(fit.grammar, words)
    return listing.ways(fit.state_log_probs(words, made_up), roots, draws())


def _as_pairs(fragments: Sequence[Tree], rules: Sequence[Tree]) -> tuple[Arrays, Ints]:
    """The fragments in the form of `export_counts`, and the number of each one's pair."""
    index = {rule: number for number, rule in enumerate(rules)}
    pairs: dict[tuple[int, int], int] = {}

    def number(fragment: Tree) -> int:
        left = index[fragment.rule]
        for child in fragment.branches:
            right = number(child) if child.children else NONE
            left = pairs.setdefault((left, right), len(rules) + len(pairs))
        return left

    places = np.array([number(fragment) for fragment in fragments])
    left, right = np.array(list(pairs), np.int32).reshape(-1, 2).T.copy()
    return {"left": left, "right": right}, places
