"""The compiled moves of the joint model.

Stems have explicit tables. Suffixes and changes have no discount, so their tables are summed out.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..numerics.jit import compiled, helper, inline
from .candidates import Ints, Layout

OPEN = 0
"""Where `totals` has the number of open tables."""


class Seats(NamedTuple):
    """Each word's option and table, and the counts that follow from them."""

    choice: Ints
    table: Ints
    size: Ints
    closed: Ints
    """Unused table numbers, from position `totals[OPEN]` on."""
    stem_words: Ints
    stem_tables: Ints
    suffix_words: Ints
    rule_words: Ints
    context_words: Ints
    totals: Ints


@compiled
def reseat_words(
    layout: Layout, seats: Seats, discount: float, concentration: float, rng: np.random.Generator
) -> None:
    """Draw each word's analysis and table from their exact conditional, so nothing is rejected.

    An analysis weighs (n_s − a·t_s + (b + a·T)·P₀(s)) · (n_f + β/F) · (n_r + γ·P₀(r)) / (n_c + γ),
    for its stem s, suffix f, and change r in context c, with the word itself left out.
    """
    weights = np.empty(np.max(layout.starts[1:] - layout.starts[:-1]))
    for word in range(len(seats.choice)):
        _leave(layout, seats, word)
        first, count = layout.starts[word], layout.starts[word + 1] - layout.starts[word]
        opening = concentration + discount * seats.totals[OPEN]
        total = 0.0
        for at in range(count):
            option = layout.options[first + at]
            stem = _reuse(seats, option.stem, discount)
            stem += opening * math.exp(layout.stem_base[option.stem])
            total += stem * _ending_weight(layout, seats, first + at)
            weights[at] = total
        point, at = rng.random() * total, 0
        while at < count - 1 and weights[at] < point:
            at += 1
        chosen = layout.options[first + at].stem
        reuse = _reuse(seats, chosen, discount)
        point = rng.random() * (reuse + opening * math.exp(layout.stem_base[chosen]))
        table = _table_at(layout, seats, chosen, discount, point) if point < reuse else -1
        _sit(layout, seats, word, first + at, table)


@compiled
def recut_tables(layout: Layout, seats: Seats, rng: np.random.Generator) -> None:
    """Give all words at a table another stem, as from `amaz` to `amaze`.

    The table's first word proposes one of its analyses, and each other word one of its own with
    that stem, all uniformly. The ratio is that of P₀(stem) times the joint probability of the
    suffixes and changes, times the other words' numbers of such analyses.
    """
    old = np.empty(np.max(seats.size), np.int64)
    new = np.empty_like(old)
    visited = np.zeros(len(seats.size), np.bool_)
    for word in range(len(seats.choice)):
        table, size = seats.table[word], seats.size[seats.table[word]]
        if visited[table] or size < 2:
            continue
        visited[table] = True
        first, count = layout.starts[word], layout.starts[word + 1] - layout.starts[word]
        new[0] = first + int(rng.random() * count)
        source, target = layout.options[seats.choice[word]].stem, layout.options[new[0]].stem
        if target == source:
            continue
        ratio = _counterparts(layout, seats, table, source, target, old, new, rng)
        if ratio == -np.inf:
            continue
        ratio += layout.stem_base[target] - layout.stem_base[source]
        for at in range(size):
            _count_ending(layout, seats, old[at], -1)
            ratio -= math.log(_ending_weight(layout, seats, old[at]))
        for at in range(size):
            ratio += math.log(_ending_weight(layout, seats, new[at]))
            _count_ending(layout, seats, new[at], 1)
        if rng.random() < math.exp(ratio):
            for at in range(size):
                seats.choice[layout.options[new[at]].word] = new[at]
            seats.stem_words[source] -= size
            seats.stem_words[target] += size
            seats.stem_tables[source] -= 1
            seats.stem_tables[target] += 1
        else:
            for at in range(size):
                _count_ending(layout, seats, new[at], -1)
                _count_ending(layout, seats, old[at], 1)


@inline
def _reuse(seats: Seats, stem: int, discount: float) -> float:
    return float(seats.stem_words[stem] - discount * seats.stem_tables[stem])


@inline
def _ending_weight(layout: Layout, seats: Seats, number: int) -> float:
    option = layout.options[number]
    weight = seats.suffix_words[option.suffix] + layout.suffix_weight
    if option.rule >= 0:
        weight *= seats.rule_words[option.rule] + layout.rule_weight[option.rule]
        weight /= seats.context_words[option.context] + layout.change_concentration
    return float(weight)


@inline
def _count_ending(layout: Layout, seats: Seats, number: int, step: int) -> None:
    option = layout.options[number]
    seats.suffix_words[option.suffix] += step
    if option.rule >= 0:
        seats.rule_words[option.rule] += step
        seats.context_words[option.context] += step


@inline
def _leave(layout: Layout, seats: Seats, word: int) -> None:
    option, table = layout.options[seats.choice[word]], seats.table[word]
    _count_ending(layout, seats, seats.choice[word], -1)
    seats.choice[word] = -1
    seats.stem_words[option.stem] -= 1
    seats.size[table] -= 1
    if seats.size[table] == 0:
        seats.stem_tables[option.stem] -= 1
        seats.totals[OPEN] -= 1
        seats.closed[seats.totals[OPEN]] = table


@inline
def _sit(layout: Layout, seats: Seats, word: int, number: int, table: int) -> None:
    option = layout.options[number]
    if table < 0:
        table = seats.closed[seats.totals[OPEN]]
        seats.totals[OPEN] += 1
        seats.stem_tables[option.stem] += 1
    seats.choice[word], seats.table[word] = number, table
    _count_ending(layout, seats, number, 1)
    seats.stem_words[option.stem] += 1
    seats.size[table] += 1


@helper
def _table_at(layout: Layout, seats: Seats, stem: int, discount: float, point: float) -> int:
    """The stem's table at this point of their weights. Each word holds a share of its table's."""
    table = -1
    for at in range(layout.stem_starts[stem], layout.stem_starts[stem + 1]):
        word = layout.options[layout.by_stem[at]].word
        if seats.choice[word] == layout.by_stem[at]:
            table = seats.table[word]
            point -= 1.0 - discount / seats.size[table]
            if point < 0.0:
                break
    return table


@helper
def _counterparts(
    layout: Layout,
    seats: Seats,
    table: int,
    source: int,
    target: int,
    old: Ints,
    new: Ints,
    rng: np.random.Generator,
) -> float:
    """List a table's analyses, propose new ones after the first, and give the Hastings term."""
    found, ratio = 0, 0.0
    for at in range(layout.stem_starts[source], layout.stem_starts[source + 1]):
        number = layout.by_stem[at]
        word = layout.options[number].word
        if seats.choice[word] != number or seats.table[word] != table:
            continue
        old[found] = number
        if found:
            forward = backward = 0
            for other in range(layout.starts[word], layout.starts[word + 1]):
                backward += layout.options[other].stem == source
                if layout.options[other].stem == target:
                    forward += 1
                    if rng.random() * forward < 1.0:
                        new[found] = other
            if forward == 0:
                return -np.inf
            ratio += math.log(forward / backward)
        found += 1
    return ratio
