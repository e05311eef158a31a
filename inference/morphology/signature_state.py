"""A grammar without rules, as arrays: one cut for each word, and what it costs to move some."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper, inline
from .cuts import Cuts, Ints, mix, stem_length
from .prices import LISTS, MEMBER, SIGNATURE, STEM, SUFFIX, UNIT, Prices, price

HEAD, SIZE = 2, 3
"""In the table, a signature is paired with these, and with each suffix for that suffix's tokens."""
N_STEMS, N_SUFFIXES, N_SIGNATURES = range(3)

ENTRY = np.dtype(
    [(name, "i8") for name in ("signature", "before", "after", "listed")]
    + [(name, "f8") for name in ("cost", "signature_cost")]
)
"""A stem. Those of a signature are linked, and the first holds the signature's cost."""


class Morphology(NamedTuple):
    """Lengths are whole numbers of 1/UNIT bits, as in `Lexicon`."""

    counts: Ints
    cut: Ints
    entries: NDArray[Any]
    table: Ints
    """Rows of a hash and a number that is not zero. A suffix's number is its tokens."""
    sizes: Ints
    touched: Ints
    """Scratch: the stems of an edit, and the signatures that they leave and join."""

    @staticmethod
    def empty(cuts: Cuts, counts: Ints) -> Morphology:
        """Before any word has a cut."""
        words = len(counts)
        table = np.zeros((1 << (5 * words).bit_length(), 2), np.int64)
        entries, touched = np.zeros(len(cuts.stem), ENTRY), np.empty((2, 4 * words), np.int64)
        return Morphology(
            counts, np.full(words, -1), entries, table, np.zeros(3, np.int64), touched
        )


@inline
def _row(table: Ints, key: int) -> int:
    row = key & (len(table) - 1)
    while table[row, 1] and table[row, 0] != key:
        row = (row + 1) & (len(table) - 1)
    return row


@inline
def look_up(table: Ints, key: int) -> int:
    """A key's number, or 0."""
    return int(table[_row(table, key), 1])


@helper
def _add(table: Ints, key: int, more: int) -> int:
    """Add to a key's number. A row that falls to zero is filled by those that had passed it."""
    hole = row = _row(table, key)
    total, mask = table[row, 1] + more, len(table) - 1
    table[row, 0], table[row, 1] = key, total
    while not total and table[(row + 1) & mask, 1]:
        row = (row + 1) & mask
        if (row - table[row, 0]) & mask >= (row - hole) & mask:
            table[hole, 0], table[hole, 1], table[row, 1] = table[row, 0], table[row, 1], 0
            hole = row
    return int(total)


@inline
def first_stem(state: Morphology, signature: int) -> int:
    """The head of a signature's list of stems, or -1."""
    return look_up(state.table, mix(signature, HEAD)) - 1


@inline
def n_stems(state: Morphology, signature: int) -> int:
    """The length of that list."""
    return look_up(state.table, mix(signature, SIZE))


@helper
def family(cuts: Cuts, state: Morphology, stem: int, found: Ints) -> int:
    """Put the cuts of a stem's words in `found`, in the order of their suffixes, and count them."""
    count, last = 0, stem_length(cuts, stem) - 1
    for word in range(cuts.word[stem], cuts.end[stem]):
        if state.cut[word] == cuts.starts[word] + last:
            found[count] = state.cut[word]
            count += 1
    return count


@helper
def move(cuts: Cuts, state: Morphology, prices: Prices, moved: Ints) -> float:
    """Cut some words there, and return the change in length. `moved` gets their former cuts."""
    entries, stems, signatures = state.entries, state.touched[0], state.touched[1]
    change, n_touched, n_changed = -_lists(cuts, state, prices), 0, 0
    for new in moved:
        for cut in (state.cut[cuts.word[new]], new):
            stem = cuts.stem[cut]
            if cut >= 0 and entries[stem].listed >= 0:
                if entries[stem].listed:
                    signatures[n_changed] = entries[stem].signature
                    n_changed += 1
                    change += _withdraw(cuts, state, prices, stem)
                stems[n_touched], entries[stem].listed = stem, -1
                n_touched += 1
    for at, new in enumerate(moved):
        word = cuts.word[new]
        moved[at], state.cut[word] = state.cut[word], new
        if moved[at] >= 0:
            change += _count_suffix(cuts, state, prices, moved[at], -state.counts[word])
        change += _count_suffix(cuts, state, prices, new, state.counts[word])
    for stem in stems[:n_touched]:
        change += _enter(cuts, state, prices, stem)
        if entries[stem].listed:
            signatures[n_changed] = entries[stem].signature
            n_changed += 1
    for signature in signatures[:n_changed]:
        head = first_stem(state, signature)
        if head >= 0 and not entries[head].signature_cost:
            entries[head].signature_cost = _signature_cost(cuts, state, prices, head)
            change += entries[head].signature_cost
    return change + _lists(cuts, state, prices)


@compiled
def begin(cuts: Cuts, state: Morphology, prices: Prices, first: Ints) -> float:
    """Give each word its first cut, and return the length."""
    return _lists(cuts, state, prices) + move(cuts, state, prices, first)


@helper
def _withdraw(cuts: Cuts, state: Morphology, prices: Prices, stem: int) -> float:
    """Take a stem out of the grammar. Its signature is unpriced until the edit ends."""
    entry = state.entries[stem]
    size = family(cuts, state, stem, prices.cuts)
    change = _join(cuts, state, prices.cuts[:size], entry.signature, -1)
    if entry.before >= 0:
        state.entries[entry.before].after = entry.after
    else:
        _add(state.table, mix(entry.signature, HEAD), entry.after - stem)
    if entry.after >= 0:
        state.entries[entry.after].before = entry.before
    return float(change - entry.cost)


@helper
def _enter(cuts: Cuts, state: Morphology, prices: Prices, stem: int) -> float:
    """The reverse, if any word has this stem."""
    entry, size = state.entries[stem], family(cuts, state, stem, prices.cuts)
    entry.listed, entry.signature, tokens = min(size, 1), 0, 0
    if not size:
        return 0.0
    for cut in prices.cuts[:size]:
        entry.signature = mix(entry.signature, cuts.suffix[cut])
        tokens += state.counts[cuts.word[cut]]
    change = _join(cuts, state, prices.cuts[:size], entry.signature, 1)
    entry.before, entry.after = -1, first_stem(state, entry.signature)
    _add(state.table, mix(entry.signature, HEAD), stem - entry.after)
    if entry.after >= 0:
        state.entries[entry.after].before = stem
    entry.cost = price(cuts, prices, STEM, stem, tokens) + price(cuts, prices, MEMBER, 0, tokens)
    entry.cost += np.trunc(float(UNIT) * tokens * math.log2(prices.tokens / tokens))
    return float(change + entry.cost)


@helper
def _join(cuts: Cuts, state: Morphology, words: Ints, signature: int, sign: int) -> float:
    """Count a stem in or out of a signature, and return what unpricing that signature saves."""
    for cut in words:
        _add(state.table, mix(signature, cuts.suffix[cut]), sign * state.counts[cuts.word[cut]])
    size = _add(state.table, mix(signature, SIZE), sign)
    state.sizes[N_STEMS] += sign
    state.sizes[N_SIGNATURES] += (size > 0) - (size - sign > 0)
    saved, head = 0.0, first_stem(state, signature)
    if head >= 0:
        saved, state.entries[head].signature_cost = state.entries[head].signature_cost, 0.0
    return -saved


@helper
def _count_suffix(cuts: Cuts, state: Morphology, prices: Prices, cut: int, more: int) -> float:
    after = _add(state.table, cuts.suffix[cut], more)
    before = after - more
    state.sizes[N_SUFFIXES] += (after > 0) - (before > 0)
    old = price(cuts, prices, SUFFIX, cut, before) if before else 0.0
    return (price(cuts, prices, SUFFIX, cut, after) if after else 0.0) - old


@helper
def _signature_cost(cuts: Cuts, state: Morphology, prices: Prices, stem: int) -> float:
    """In the grammar, and in the corpus for the choice of a suffix."""
    signature, size = state.entries[stem].signature, family(cuts, state, stem, prices.cuts)
    total, choices = 0, 0.0
    for at in range(size):
        prices.counts[at] = look_up(state.table, mix(signature, cuts.suffix[prices.cuts[at]]))
        total += prices.counts[at]
    for count in prices.counts[:size]:
        choices += count * math.log2(total / count)
    own = price(cuts, prices, SIGNATURE, size, n_stems(state, signature))
    return float(own + np.trunc(UNIT * choices))


@helper
def _lists(cuts: Cuts, state: Morphology, prices: Prices) -> float:
    for at, size in enumerate(state.sizes):
        prices.counts[at] = size
    return price(cuts, prices, LISTS, 0, 0)
