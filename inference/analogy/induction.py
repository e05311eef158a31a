"""The proportions of one pair of cells: choice by coverage, fragmentation and entropy."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper, inline
from .alignment import FULL, OFFERED_END, POOL_END, Store, Workspace, propose
from .lexicon import Bits, Ints, Lexicon
from .patterns import (
    COVERAGE,
    FIXED,
    LITERALS,
    NUMBER,
    RUNS,
    STARS,
    VARIABLES,
    compare,
    fits,
    record_size,
    relates,
    require_marks,
)

Floats = NDArray[np.float64]


class Classes(NamedTuple):
    """The class of each example, and each class's pattern in the pool."""

    labels: Ints
    patterns: Ints
    pool: Ints


class Sieve(NamedTuple):
    """Bits that rule out most examples before a pattern is tried on them."""

    marks: Bits
    """Four rows of the two forms' marks, and one for their difference in length."""
    needed: Bits
    passed: Ints
    bound: Ints


@compiled
def pair_forms(lexicon: Lexicon, left: int, right: int) -> Ints:
    """The examples, a column each: every form of a lexeme in one cell, with each in the other."""
    ours, theirs = lexicon.first[left], lexicon.first[right]
    count = 0
    for lexeme in range(len(ours) - 1):
        count += (ours[lexeme + 1] - ours[lexeme]) * (theirs[lexeme + 1] - theirs[lexeme])
    examples = np.empty((2, count), np.int32)
    count = 0
    for lexeme in range(len(ours) - 1):
        for form in range(ours[lexeme], ours[lexeme + 1]):
            for other in range(theirs[lexeme], theirs[lexeme + 1]):
                examples[0, count], examples[1, count] = form, other
                count += 1
    return examples


@compiled
def induce(
    lexicon: Lexicon, examples: Ints, rearrange: bool
) -> tuple[Ints, Ints, Ints, float, float, float]:
    """The fields of `Classes`, the mean fragmentation, and the entropy from each side."""
    count, longest = examples.shape[1], 0
    for example in range(count):
        for side in range(2):
            form = examples[side, example]
            longest = max(longest, lexicon.start[form + 1] - lexicon.start[form])
    size = longest + 2
    work = Workspace(
        np.empty((2, size), np.int32),
        np.empty(2, np.int32),
        np.empty((size, size), np.int32),
        np.empty((2, size), np.int32),
        np.empty((size * size, 2), np.int32),
        np.empty(size, np.int32),
        np.empty((size, 3), np.int32),
        np.empty((2, size), np.int32),
        np.empty(size, np.int32),
    )
    buckets = 64
    while buckets < 8 * count:
        buckets *= 2
    store = Store(
        np.empty(8 * buckets, np.int32),
        np.empty(buckets, np.int32),
        np.empty(buckets, np.int32),
        np.empty(3, np.int32),
    )
    _fill(store.buckets, -1)
    _fill(store.state, 0)
    for side in range(2):
        _fill(work.piece_at[side], -1)
    ends = np.empty(count, np.int32)
    done = _propose_from(0, lexicon, examples, work, store, ends, rearrange)
    while done < count:
        pool = _grown(store.pool, store.state[POOL_END], 4 * size)
        offered = _grown(store.offered, store.state[OFFERED_END], 4 * size)
        store = Store(pool, store.buckets, offered, store.state)
        done = _propose_from(done, lexicon, examples, work, store, ends, rearrange)

    sieve = Sieve(
        np.empty((5, count), np.int64),
        np.empty(5, np.int64),
        np.empty(count, np.int32),
        work.variable_of,
    )
    _mark_examples(lexicon, examples, sieve.marks)
    labels, chosen = np.empty(count, np.int32), np.empty(count, np.int32)
    kinds, tokens = _choose(lexicon, examples, store, ends, sieve, labels, chosen)
    classes = Classes(labels, np.empty(kinds, np.int32), np.empty(tokens, np.int32))
    fragmentation = _keep(store.pool, chosen, classes)
    scratch, mass = np.empty((6, count), np.int32), np.empty((2, count), np.float64)
    forward = _entropy(lexicon, examples, 0, classes, sieve, scratch, mass)
    backward = _entropy(lexicon, examples, 1, classes, sieve, scratch, mass)
    return labels, classes.patterns, classes.pool, fragmentation, forward, backward


@compiled
def _grown(values: Ints, used: int, margin: int) -> Ints:
    grown = np.empty(max(len(values), 2 * used + 4 * margin), np.int32)
    for at in range(used):
        grown[at] = values[at]
    return grown


@inline
def _fill(values: Ints, value: int) -> None:
    for at in range(len(values)):
        values[at] = value


@inline
def _propose_from(
    first: int,
    lexicon: Lexicon,
    examples: Ints,
    work: Workspace,
    store: Store,
    ends: Ints,
    rearrange: bool,
) -> int:
    """Gather candidates until the examples end or the store is full, and say which is next."""
    store.state[FULL] = 0
    store.state[OFFERED_END] = ends[first - 1] if first else 0
    for example in range(first, len(ends)):
        for side in range(2):
            start = lexicon.start[examples[side, example]]
            work.lengths[side] = lexicon.start[examples[side, example] + 1] - start
            for at in range(work.lengths[side]):
                work.forms[side, at] = lexicon.text[start + at]
        propose(work, store, rearrange)
        if store.state[FULL]:
            return example
        ends[example] = store.state[OFFERED_END]
    return len(ends)


@inline
def _mark_examples(lexicon: Lexicon, examples: Ints, marks: Bits) -> None:
    start = lexicon.start
    for example in range(examples.shape[1]):
        for row in range(4):
            marks[row, example] = lexicon.marks[row & 1, examples[row >> 1, example]]
        left, right = examples[0, example], examples[1, example]
        growth = start[right + 1] - start[right] - start[left + 1] + start[left]
        marks[4, example] = 1 << (growth & 63)


@helper
def _sift(sieve: Sieve) -> int:
    """List the examples that have all the needed marks."""
    marks, needed, passed, count = sieve.marks, sieve.needed, sieve.passed, 0
    a, b, c, d, e = needed[0], needed[1], needed[2], needed[3], needed[4]
    for at in range(len(passed)):
        missing = a & ~marks[0, at] | b & ~marks[1, at] | c & ~marks[2, at] | d & ~marks[3, at]
        passed[at] = missing | e & ~marks[4, at] == 0
    for at in range(len(passed)):
        if passed[at]:
            passed[count] = at
            count += 1
    return count


@helper
def _coverage(pool: Ints, pattern: int, lexicon: Lexicon, examples: Ints, sieve: Sieve) -> int:
    """How many examples a pattern relates, whether or not their own alignments gave it."""
    if pool[pattern + COVERAGE] < 0:
        for side in range(2):
            require_marks(pool, pattern, side, sieve.needed)
        growth = pool[pattern + FIXED + 1] - pool[pattern + FIXED]
        constant = pool[pattern + STARS] == pool[pattern + STARS + 1]
        sieve.needed[4] = 1 << (growth & 63) if constant else 0
        covered = 0
        for at in range(_sift(sieve)):
            left, right = examples[0, sieve.passed[at]], examples[1, sieve.passed[at]]
            covered += relates(pool, pattern, lexicon, left, right, sieve.bound)
        pool[pattern + COVERAGE] = covered
    return int(pool[pattern + COVERAGE])


@inline
def _simpler(pool: Ints, pattern: int, other: int) -> bool:
    for field in (RUNS, LITERALS, VARIABLES):
        if pool[pattern + field] != pool[other + field]:
            return bool(pool[pattern + field] < pool[other + field])
    return compare(pool, pattern, other) < 0


@inline
def _choose(
    lexicon: Lexicon,
    examples: Ints,
    store: Store,
    ends: Ints,
    sieve: Sieve,
    labels: Ints,
    chosen: Ints,
) -> tuple[int, int]:
    """Give each example its candidate of greatest coverage; count the classes and their tokens."""
    pool, kinds, tokens, first = store.pool, 0, 0, 0
    for example in range(len(ends)):
        best, most = store.offered[first], -1
        for at in range(first, ends[example] if ends[example] > first + 1 else first):
            pattern = store.offered[at]
            covered = _coverage(pool, pattern, lexicon, examples, sieve)
            if covered > most or (covered == most and _simpler(pool, pattern, best)):
                best, most = pattern, covered
        if pool[best + NUMBER] < 0:
            pool[best + NUMBER], chosen[kinds] = kinds, best
            kinds, tokens = kinds + 1, tokens + record_size(pool, best)
        labels[example], first = pool[best + NUMBER], ends[example]
    return kinds, tokens


@inline
def _keep(pool: Ints, chosen: Ints, classes: Classes) -> float:
    """Copy the chosen patterns into their own pool, and return their mean fragmentation."""
    end = runs = 0
    for label in range(len(classes.patterns)):
        classes.patterns[label] = end
        runs += pool[chosen[label] + RUNS]
        for at in range(record_size(pool, chosen[label])):
            classes.pool[end] = pool[chosen[label] + at]
            end += 1
    return runs / len(classes.patterns)


@inline
def _group_by_fit(
    lexicon: Lexicon, forms: Ints, side: int, classes: Classes, sieve: Sieve, scratch: Ints
) -> None:
    """Put examples in one group, `scratch[0]`, if the same patterns fit their forms."""
    group, size, hits, moved_to = scratch[0], scratch[1], scratch[2], scratch[3]
    _fill(group, 0)
    _fill(hits, 0)
    size[0], groups = len(forms), 1
    for row in range(5):
        sieve.needed[row] = 0
    for pattern in classes.patterns:
        require_marks(classes.pool, pattern, side, sieve.needed)
        fitting = 0
        for at in range(_sift(sieve)):
            example = sieve.passed[at]
            if fits(classes.pool, pattern, side, lexicon, forms[example], sieve.bound):
                sieve.passed[fitting] = example
                hits[group[example]] += 1
                fitting += 1
        for at in range(fitting):
            old = group[sieve.passed[at]]
            if hits[old]:
                moved_to[old] = old
                if hits[old] < size[old]:
                    moved_to[old], size[groups] = groups, hits[old]
                    size[old] -= hits[old]
                    groups += 1
                hits[old] = 0
            group[sieve.passed[at]] = moved_to[old]


@helper
def _entropy(
    lexicon: Lexicon,
    examples: Ints,
    side: int,
    classes: Classes,
    sieve: Sieve,
    scratch: Ints,
    mass: Floats,
) -> float:
    """H(pattern | the patterns that fit the form), in bits. A lexeme's examples share weight 1."""
    forms, count = examples[side], examples.shape[1]
    _group_by_fit(lexicon, forms, side, classes, sieve, scratch)
    group, shares, last, earlier = scratch[0], scratch[1], scratch[4], scratch[5]
    _fill(last, -1)
    first = lexemes = 0
    for example in range(count):
        mass[0, example] = mass[1, example] = 0.0
        label = classes.labels[example]
        earlier[example], last[label] = last[label], example
        if example + 1 == count or lexicon.owner[forms[example + 1]] != lexicon.owner[forms[first]]:
            _fill(shares[first : example + 1], example + 1 - first)
            first, lexemes = example + 1, lexemes + 1
    for example in range(count):
        mass[0, group[example]] += 1.0 / shares[example]
    bits = 0.0
    for label in range(len(classes.patterns)):
        example = last[label]
        while example >= 0:
            mass[1, group[example]] += 1.0 / shares[example]
            example = earlier[example]
        example = last[label]
        while example >= 0:
            joint = mass[1, group[example]]
            if joint > 0:
                bits += joint * math.log2(mass[0, group[example]] / joint)
                mass[1, group[example]] = 0.0
            example = earlier[example]
    return max(bits, 0.0) / lexemes
