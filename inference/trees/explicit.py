"""Between the kernel's counts and a `Seating`, which the Pyro program can replay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ...datasets.corpus import Corpus
from ...datasets.tree import Tree
from ..chains import Arrays
from ..grammar.analyses import cut_into_fragments
from ..grammar.automaton import Ints
from ..grammar.seating import SeatedTable, SeatedWord, Seating
from .layout import Layout
from .state import NONE


def pair_trees(rules: Sequence[Tree], left: Ints, right: Ints) -> list[Tree]:
    """Each pair as a tree, with the variables that it has not settled left open."""
    trees, settled = list(rules), [0] * len(rules)
    for before, grown in zip(left.tolist(), right.tolist(), strict=True):
        tree, at = trees[before], settled[before]
        while isinstance(tree.children[at], str):
            at += 1
        if grown != NONE:
            tree = Tree(tree.label, (*tree.children[:at], trees[grown], *tree.children[at + 1 :]))
        trees.append(tree)
        settled.append(at + 1)
    return trees


def spell_out(layout: Layout, corpus: Corpus, arrays: Arrays) -> Seating:
    """One of the equally probable seatings that an exported state stands for."""
    trees = pair_trees(layout.rule_trees, arrays["left"], arrays["right"])
    labels = [trees[pair] for pair in np.repeat(np.arange(len(trees)), arrays["tables"])]
    loose: dict[Tree, list[int]] = {}
    for table, customers in enumerate(arrays["table_loose"]):
        loose.setdefault(labels[table], []).extend([table] * customers)

    def draw_loose(pieces: Iterator[tuple[Tree, bool]]) -> tuple[int, ...]:
        return tuple(loose[piece].pop() for piece, stored in pieces if stored)

    tables = [SeatedTable(label, draw_loose(_below(layout, label))) for label in labels]
    words, start = [], 0
    owners = (
        tree for tree, count in zip(corpus, arrays["analyses"], strict=True) for _ in range(count)
    )
    for tree, tokens in zip(owners, arrays["analysis_tokens"].tolist(), strict=True):
        cells = slice(start, start := start + len(list(tree.subtrees())))
        fragments = tuple(cut_into_fragments(tree, arrays["cuts"][cells].tolist()))
        own = arrays["seats"][cells][_program_order(tree, arrays["cuts"][cells])]
        if (own != NONE).any():
            words.append(SeatedWord(fragments, tuple(own[own != NONE].tolist()), tokens))
            continue
        for _ in range(tokens):
            draws = (draw for piece in fragments for draw in _draws(layout, piece, True))
            words.append(SeatedWord(fragments, draw_loose(draws)))
    nodes, names = layout.hyperparameters
    learned = np.flatnonzero(nodes["family"])
    values = {names[node]: float(arrays["hyperparameters"][node]) for node in learned}
    return Seating(tuple(tables), tuple(words), values)


def count_up(layout: Layout, corpus: Corpus, seating: Seating, by_token: bool) -> Arrays:
    """The exported state of a seating."""
    index, parts = layout.grammar.index, dict[tuple[int, int], int]()
    uses, flips = np.zeros(len(index), np.int64), np.zeros((2, len(layout.coins)), np.int64)
    per_rule = layout.model.restaurants == "rule"

    def number(fragment: Tree) -> int:
        pair = index[fragment.rule]
        for child in fragment.branches:
            key = (pair, number(child) if child.children else NONE)
            pair = parts.setdefault(key, len(index) + len(parts))
        return pair

    def count_coins(piece: Tree, times: int) -> None:
        first = layout.first_variable[index[piece.rule]]
        for at, child in enumerate(piece.branches):
            flips[int(not child.children), layout.coin_of[first + at]] += times

    def count(pieces: Iterator[tuple[Tree, bool]], times: int) -> None:
        for piece, stored in pieces:
            uses[index[piece.rule]] += times * (per_rule or not stored)
            count_coins(piece, times * (not stored))
            if (rule := layout.rules[index[piece.rule]])["kind"] != NONE:
                flips[int(not rule["open"]), rule["kind"]] += times

    pairs = np.array([number(table.fragment) for table in seating.tables], np.int64)
    rank = np.argsort(order := np.argsort(pairs, kind="stable"))
    sent, own = np.zeros((2, len(pairs)), np.int64)
    for table in seating.tables:
        uses[index[table.fragment.rule]] += not per_rule
        count_coins(table.fragment, 1)
        count(_below(layout, table.fragment), 1)
        np.add.at(sent, list(table.seats), 1)
    analyses: dict[Tree, Counter[tuple[tuple[int, ...], ...]]] = {
        tree: Counter() for tree in corpus
    }
    for word in seating.words:
        for piece in word.fragments:
            count(_draws(layout, piece, True), word.tokens)
        np.add.at(own, list(word.seats), word.tokens)
        cuts, seated = _cells(layout, word)
        seats = np.full(len(cuts), NONE)
        if not by_token:
            seats[seated] = rank[list(word.seats)]
        analyses[word.tree][cuts, tuple(seats.tolist())] += word.tokens

    nodes, names = layout.hyperparameters
    given = zip(names, nodes["value"], strict=True)
    left, right = np.array(list(parts), np.int32).reshape(-1, 2).T
    slots = [slot for counter in analyses.values() for slot in counter.items()]
    return {
        "left": left.copy(),
        "right": right.copy(),
        "tables": np.bincount(pairs, minlength=len(index) + len(parts)),
        "rule_uses": uses,
        "grown": flips[0],
        "halted": flips[1],
        "table_customers": (sent + own)[order],
        "table_loose": (sent + own * by_token)[order],
        "analyses": np.array([len(counter) for counter in analyses.values()]),
        "analysis_tokens": np.array([tokens for _, tokens in slots]),
        "cuts": np.concatenate([cuts for (cuts, _), _ in slots]),
        "seats": np.concatenate([seats for (_, seats), _ in slots]),
        "hyperparameters": np.array([seating.hyperparameters.get(n, v) for n, v in given]),
    }


def _draws(layout: Layout, fragment: Tree, may_store: bool) -> Iterator[tuple[Tree, bool]]:
    """What drawing a fragment reaches without opening a table, and whether each is stored."""
    stored = may_store and layout.restaurant_of(fragment.rule) is not None
    yield fragment, stored
    if not stored:
        yield from _below(layout, fragment)


def _below(layout: Layout, fragment: Tree) -> Iterator[tuple[Tree, bool]]:
    for child in fragment.branches:
        if child.children:
            yield from _draws(layout, child, layout.model.base == "recursive")


def _program_order(tree: Tree, cuts: Ints) -> Ints:
    """A word's nodes as the program meets them: all of one fragment before the next."""
    heads: list[int] = []

    def visit(node: Tree, head: int) -> None:
        head = len(heads) if cuts[len(heads)] else head
        heads.append(head)
        for child in node.branches:
            visit(child, head)

    visit(tree, 0)
    return np.argsort(heads, kind="stable")


def _cells(layout: Layout, word: SeatedWord) -> tuple[tuple[int, ...], list[int]]:
    """A word's cuts by node, and the nodes of its own seats in the program's order."""
    pieces, cuts, seated = iter(word.fragments), list[int](), list[tuple[int, int]]()

    def visit(node: Tree, head: int, hidden: bool) -> None:
        is_head = not node.children
        if is_head:
            node, head, hidden = next(pieces), len(cuts), False
        _, stored = next(_draws(layout, node, is_head or layout.model.base == "recursive"))
        if stored and not hidden:
            seated.append((head, len(cuts)))
        cuts.append(int(is_head))
        for child in node.branches:
            visit(child, head, hidden or stored)

    visit(Tree(word.fragments[0].label), 0, False)
    return tuple(cuts), [at for _, at in sorted(seated)]
