"""Data-oriented parsing without listing fragments (Goodman, 2003)."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.exemplars import Exemplars
from ..grammar.automaton import PASS, Automaton, Floats, Ints, Productions
from ..grammar.forest import Forest, forest_of, rule_categories, variable_categories
from ..numerics.jit import compiled, helper
from ..numerics.special import log_add


class _Index(NamedTuple):
    """Exemplars by their rule, a position, and the rule of the child there."""

    keys: Ints
    nodes: Ints
    children: Ints
    log_weights: Floats


class Memory:
    """The distinct subtrees of a corpus, each with the weight that it gives to its fragments."""

    def __init__(self, model: Exemplars, corpus: Corpus, grammar: Grammar) -> None:
        self.grammar, self.forest = grammar, forest_of(corpus, grammar)
        self.exemplar_of = self.forest.subtree
        self.nodes = np.unique(self.exemplar_of, return_index=True)[1]
        self.rules = self.forest.rule[self.nodes]
        self.fragments = _count_fragments(self.forest)[self.nodes]
        tokens = np.bincount(self.exemplar_of, self.forest.per_node(corpus.counts))
        self.node_weights = tokens * [model.node_weight(count) for count in self.fragments.tolist()]
        if not self.fragments.max() < 1e280:
            raise InputError("a tree has more than 1e280 fragments, which is past the limit")
        self.fragment_weights = self.node_weights / self.fragments

    def by_rule(self, weights: Floats, rules: int) -> Floats:
        """The total of a weight over each rule's exemplars."""
        return np.bincount(self.rules, weights, rules).astype(float)

    def log_probs(self, forest: Forest, prior: Floats, totals: Floats) -> Floats:
        """Each tree's log probability given its category.

        By rule, `prior` has the bare rule's weight, and `totals` that of its whole category.
        """
        with np.errstate(divide="ignore"):
            bare = np.log(prior + self.by_rule(self.fragment_weights, len(prior)))
            scores = _log_shares(forest, self.forest, self._index, bare, np.log(totals))
        return np.add.reduceat(scores, forest.starts[:-1]) if len(scores) else scores

    def weight(self, fragment: Tree) -> float:
        """The weight that the corpus gives to one fragment."""
        return float(self.fragment_weights[self._fit(fragment, self.nodes)].sum())

    def heaviest(self, prior: Floats) -> Iterator[tuple[Tree, float]]:
        """Fragments, heaviest first. Growing a variable never adds weight, so best-first works."""
        weights, rule_of = self.fragment_weights.tolist(), self.rules.tolist()
        below: list[list[int]] = [[] for _ in weights]
        for child, owner in zip(*self._children, strict=True):
            below[owner].append(int(self.exemplar_of[child]))
        # A candidate fills one variable of a fragment with a rule. It lists the exemplars that
        # agree, each as its weight and its subtrees at the fragment's variables.
        heap: list[tuple[float, int, Tree, int, int, list[tuple[float, list[int]]]]] = []
        alike: list[list[tuple[float, list[int]]]] = [[] for _ in prior]
        for exemplar, rule in enumerate(rule_of):
            alike[rule].append((weights[exemplar], [exemplar]))
        for rule, total in enumerate(prior + self.by_rule(self.fragment_weights, len(prior))):
            heap.append((-total, rule, Tree(self.grammar.rules[rule].label), 0, rule, alike[rule]))
        heapq.heapify(heap)
        serials = itertools.count(len(heap))
        while heap:
            weight, _, smaller, first, rule, agreeing = heapq.heappop(heap)
            fillers = [Tree(category) for _, category in smaller.variables]
            fillers[first] = self.grammar.rules[rule]
            fragment = smaller.fill(fillers)
            yield fragment, -weight
            agreeing = [(w, [*e[:first], *below[e[first]], *e[first + 1 :]]) for w, e in agreeing]
            # Growing only from the last grown place on reaches each fragment once.
            for at in range(first, len(agreeing[0][1]) if agreeing else 0):
                groups: dict[int, list[tuple[float, list[int]]]] = {}
                for item in agreeing:
                    groups.setdefault(rule_of[item[1][at]], []).append(item)
                for rule, group in groups.items():
                    total = sum(own for own, _ in group)
                    heapq.heappush(heap, (-total, next(serials), fragment, at, rule, group))

    def automaton(self, prior: Floats, root_weights: Floats) -> Automaton:
        """Goodman's reduction: a state for each exemplar, which either follows it or lets go."""
        grammar = self.grammar.with_unheard
        categories = rule_categories(grammar.rules, grammar)
        totals = np.bincount(categories, prior + self.by_rule(self.node_weights, len(prior)))
        own, first = categories[self.rules], len(totals)
        states, below = first + np.arange(len(own)), first + self.exemplar_of[self._children[0]]
        follow = self.fragments / (1 + self.fragments)
        bare = variable_categories(self.grammar)[1]
        # A stem that gives up weight takes it from its one exemplar.
        weights, prior = self.node_weights + np.minimum(prior, 0)[self.rules], np.maximum(prior, 0)
        return Automaton.join(
            grammar,
            root_weights,
            Productions(categories, np.arange(len(prior)), prior / totals[categories], bare),
            Productions(own, self.rules, weights / totals[own], below),
            Productions(states, self.rules, follow, below),
            Productions(states, np.full(len(own), PASS), 1 / (1 + self.fragments), own),
        )

    def _fit(self, fragment: Tree, nodes: Ints) -> NDArray[np.bool_]:
        """Which of the corpus's nodes a fragment fits."""
        fits: NDArray[np.bool_] = self.forest.rule[nodes] == self.grammar.index.get(fragment.rule)
        alike = np.flatnonzero(fits)
        children = nodes[alike] + 1
        for child in fragment.branches:
            if child.children:
                fits[alike] &= self._fit(child, children)
            children = children + self.forest.size[children]
        return fits

    @cached_property
    def _children(self) -> tuple[Ints, Ints]:
        """The exemplars' child nodes in order, and the exemplar that each belongs to."""
        forest = self.forest
        parents = forest.per_node(forest.starts[:-1]) + forest.parent
        children = np.flatnonzero((forest.parent >= 0) & np.isin(parents, self.nodes))
        children = children[np.argsort(parents[children], kind="stable")]
        return children, self.exemplar_of[parents[children]]

    @cached_property
    def _index(self) -> _Index:
        children, owners = self._children
        keys = _key(self.rules[owners], self.forest.position[children], self.forest.rule[children])
        order = np.argsort(keys, kind="stable")
        owners, weights = owners[order], self.fragment_weights[owners[order]]
        return _Index(keys[order], self.nodes[owners], children[order], np.log(weights))


def _key(rule: Ints, position: Ints, child_rule: Ints) -> Ints:
    return rule << 39 | position << 24 | child_rule


@compiled
def _count_fragments(forest: Forest) -> Floats:
    counts = np.ones(len(forest.rule))
    for tree in range(len(forest.starts) - 1):
        for node in range(forest.starts[tree + 1] - 1, forest.starts[tree], -1):
            counts[forest.starts[tree] + forest.parent[node]] *= 1.0 + counts[node]
    return counts


@helper
def _log_overlap(
    words: Forest,
    node: int,
    memory: Forest,
    exemplar: int,
    shares: Floats,
    queue: Ints,
    gain: Floats,
) -> float:
    """log(K(v, u) / share(v)), where K multiplies 1 + that over the children with equal rules."""
    # A row of the queue is a node, its twin in the exemplar, and the row of their parents.
    queue[0, 0], queue[0, 1] = node, exemplar
    row, rows = 0, 1
    while row < rows:
        at, gain[row] = queue[row, 0], 0.0
        child, other = at + 1, queue[row, 1] + 1
        while child < at + words.size[at]:
            if words.rule[child] == memory.rule[other]:
                queue[rows, 0], queue[rows, 1], queue[rows, 2] = child, other, row
                rows += 1
            child, other = child + words.size[child], other + memory.size[other]
        row += 1
    for row in range(rows - 1, 0, -1):
        gain[queue[row, 2]] += log_add(0.0, gain[row] - shares[queue[row, 0]])
    return float(gain[0] - shares[node])


@helper
def _agreeing(index: _Index, words: Forest, node: int, child: int) -> tuple[int, int]:
    """Where the index has the exemplars with a node's rule, and with this child's rule below it."""
    key = words.rule[node] << 39 | words.position[child] << 24 | words.rule[child]
    return _bisect(index.keys, key), _bisect(index.keys, key + 1)


@helper
def _bisect(keys: Ints, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low


@helper
def _log_further(
    words: Forest,
    node: int,
    child: int,
    common: int,
    memory: Forest,
    exemplar: int,
    shares: Floats,
    queue: Ints,
    gain: Floats,
) -> float:
    """log of what children other than `common` add to K, if `child` is the first to agree."""
    at, other, of_common, of_others = node + 1, exemplar + 1, 0.0, 0.0
    while at < node + words.size[node]:
        if words.rule[at] == memory.rule[other]:
            if at < child and at != common:
                return -math.inf
            factor = log_add(0.0, _log_overlap(words, at, memory, other, shares, queue, gain))
            of_common += factor * (at == common)
            of_others += factor * (at != common)
        at, other = at + words.size[at], other + memory.size[other]
    return of_common + of_others + math.log(-math.expm1(-of_others))


@compiled
def _log_shares(
    words: Forest, memory: Forest, index: _Index, bare: Floats, totals: Floats
) -> Floats:
    """For each node v, log of its inside probability over the product of its children's.

    That share is (π + Σ_u w_u K(v, u)) / Z over the exemplars u with v's rule. K is 1 unless some
    child's rule agrees too, so only those exemplars are visited. The sum for the child that agrees
    with most, such as a verb's inflection, is kept for the next node that has the same.
    """
    count = len(words.rule)
    shares, gain, queue = np.zeros(count), np.zeros(count), np.zeros((count, 3), np.int64)
    twin, summed_from, sums = np.full(count, -1), np.full(count, -1), np.zeros(count)
    for node in range(count - 1, -1, -1):
        rule, end, earlier = words.rule[node], node + words.size[node], twin[words.subtree[node]]
        twin[words.subtree[node]] = node
        if rule < 0 or earlier >= 0:
            shares[node] = -math.inf if rule < 0 else shares[earlier]
            continue
        child, common, first, last, total = node + 1, -1, 0, 0, bare[rule]
        while child < end:
            low, high = _agreeing(index, words, node, child)
            if high - low > last - first:
                common, first, last = child, low, high
            child += words.size[child]
        if common >= 0:
            kind = words.subtree[common]
            if summed_from[kind] != first:
                summed_from[kind], sums[kind] = first, -math.inf
                for at in range(first, last):
                    other = index.children[at]
                    overlap = _log_overlap(words, common, memory, other, shares, queue, gain)
                    sums[kind] = log_add(index.log_weights[at] + overlap, sums[kind])
            total = log_add(total, sums[kind])
        child = node + 1
        while child < end:
            low, high = (0, 0) if child == common else _agreeing(index, words, node, child)
            for at in range(low, high):
                exemplar = index.nodes[at]
                more = _log_further(
                    words, node, child, common, memory, exemplar, shares, queue, gain
                )
                total = log_add(total, index.log_weights[at] + more)
            child += words.size[child]
        shares[node] = total - totals[rule]
    return shares
