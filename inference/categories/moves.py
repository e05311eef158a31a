"""Collapsed moves on the partition of words into categories.

With n tokens in a category, n_c of them of cue c, and C cues, a word with m tokens, m_c of cue c,
has the likelihood  Π_c (β + n_c)_(m_c) / (Cβ + n)_(m),  where (x)_(m) is a rising factorial.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper
from ..numerics.special import log_rising

Array = NDArray[Any]

_SPARE_CATEGORIES = 8
_LOG_HALF = math.log(0.5)


class Words(NamedTuple):
    """Word w has `counts[i]` tokens of `cues[i]`, for i from `starts[w]` to `starts[w + 1]`."""

    starts: Array
    cues: Array
    counts: Array
    totals: Array
    cue_terms: Array
    """log (β)_(n), for each n that a cue can reach."""
    total_terms: Array
    """log (Cβ)_(n), for each n up to the number of tokens."""
    n_cues: int
    user_starts: Array
    users: Array
    """The words that have cue c, from `user_starts[c]` to `user_starts[c + 1]`."""


class Tally(NamedTuple):
    """The counts of a partition. A category with no words is a free place."""

    cues: Array
    """Tokens by cue and category."""
    totals: Array
    sizes: Array


class Trial(NamedTuple):
    """Scratch space for dividing some words between two halves."""

    members: Array
    sides: Array
    counts: Tally
    """Places 0 and 1 are the halves, and 2 is their union. Empty between divisions."""
    scores: Array


@compiled
def tally(words: Words, category_of: Array) -> Tally:
    """Count a partition, leaving room for new categories."""
    width = 0
    for category in category_of:
        width = max(width, category + 1 + _SPARE_CATEGORIES + category // 4)
    counts = Tally(
        np.zeros((words.n_cues, width), np.int32),
        np.zeros(width, np.int64),
        np.zeros(width, np.int64),
    )
    for word in range(len(category_of)):
        _move(words, counts, word, category_of[word], 1)
    return counts


@compiled
def gibbs(
    words: Words,
    counts: Tally,
    category_of: Array,
    first_word: int,
    discount: float,
    concentration: float,
    heat: float,
    rng: np.random.Generator,
) -> int:
    """Reseat each word from `first_word` on; return where it stopped, early if `counts` is full.

    The proposal is the exact conditional, so it is always accepted: an old category in proportion
    to (its words − discount) × likelihood, a new one to (concentration + discount × categories)
    × likelihood. Warmup raises the likelihood to a power `heat` below 1.
    """
    sizes = counts.sizes
    scores = np.empty(len(sizes))
    for word in range(first_word, len(category_of)):
        if _free_place(sizes) < 0:
            return word
        _move(words, counts, word, category_of[word], -1)
        new = _free_place(sizes)
        end = used = 0
        for category in range(len(sizes)):
            if sizes[category] > 0 or category == new:
                end, used = category + 1, used + (category != new)
        _score_all(words, counts, word, end, scores)
        highest = -np.inf
        for category in range(end):
            highest = max(highest, scores[category])
        total = 0.0
        for category in range(end):
            gap = heat * (scores[category] - highest)
            if gap > -50.0 and (sizes[category] > 0 or category == new):
                opening = concentration + discount * used
                total += (opening if category == new else sizes[category] - discount) * math.exp(
                    gap
                )
            scores[category] = total
        point, chosen = rng.random() * total, 0
        while chosen < end - 1 and scores[chosen] <= point:
            chosen += 1
        category_of[word] = chosen
        _move(words, counts, word, chosen, 1)
    return len(category_of)


@compiled
def regroup(
    words: Words,
    counts: Tally,
    category_of: Array,
    attempts: int,
    discount: float,
    concentration: float,
    rng: np.random.Generator,
) -> int:
    """Split, merge or redivide categories (after Dahl 2003); return the attempts left if full.

    Two anchor words are drawn, by a rule that ignores the partition. A division of their
    categories' words starts a half with each anchor, and the others join in random order by the
    Gibbs rule. With q the chance of those choices, let r = p(divided) / (p(merged) q).
    Anchors in one category split it, accepted with min(1, r / 2). Anchors in two toss a coin:
    merge, with min(1, 2 / r), or trade words by a new division, with min(1, r(new) / r(old)).
    """
    n_words = len(category_of)
    empty = Tally(
        np.zeros((words.n_cues, 3), np.int32), np.zeros(3, np.int64), np.zeros(3, np.int64)
    )
    trial = Trial(np.empty(n_words, np.int64), np.empty(n_words, np.int64), empty, np.empty(3))
    for attempt in range(attempts if n_words > 1 else 0):
        free = _free_place(counts.sizes)
        if free < 0:
            return attempts - attempt
        size = _draw_members(words, category_of, trial.members, rng)
        home, other = category_of[trial.members[0]], category_of[trial.members[1]]
        merged_categories = -1 if home != other else 0
        for category in range(len(counts.sizes)):
            merged_categories += counts.sizes[category] > 0
        opening = math.log(concentration + discount * merged_categories)
        if home == other:
            if _accepts(
                opening + _divide(words, trial, size, discount, True, rng) + _LOG_HALF, rng
            ):
                _reseat(words, counts, category_of, trial, size, home, free)
            continue
        for step in range(size):
            trial.sides[step] = category_of[trial.members[step]] == other
        old = _divide(words, trial, size, discount, False, rng)
        if rng.random() < 0.5:
            if _accepts(-opening - old - _LOG_HALF, rng):
                _reseat(words, counts, category_of, trial, size, home, home)
        elif _accepts(_divide(words, trial, size, discount, True, rng) - old, rng):
            _reseat(words, counts, category_of, trial, size, home, other)
    return 0


@compiled
def log_likelihood(words: Words, counts: Tally) -> float:
    """The log probability of every word's cues, in a fixed order, given the partition."""
    total = 0.0
    for category in range(len(counts.totals)):
        total -= words.total_terms[counts.totals[category]]
    for cue in range(words.n_cues):
        for category in range(len(counts.totals)):
            total += words.cue_terms[counts.cues[cue, category]]
    return total


@compiled
def rising_table(start: float, last: int) -> Array:
    """log (start)_(n) for n from 0 to `last`."""
    table = np.empty(last + 1)
    for length in range(last + 1):
        table[length] = log_rising(start, length)
    return table


@helper
def _score_all(words: Words, counts: Tally, word: int, end: int, scores: Array) -> None:
    """The word's log likelihood in each category before `end`."""
    for category in range(end):
        had = counts.totals[category]
        scores[category] = words.total_terms[had] - words.total_terms[had + words.totals[word]]
    for entry in range(words.starts[word], words.starts[word + 1]):
        cue, count = np.uint32(words.cues[entry]), np.uint32(words.counts[entry])
        for category in range(end):
            held = np.uint32(counts.cues[cue, category])
            scores[category] += words.cue_terms[held + count] - words.cue_terms[held]


@helper
def _move(words: Words, counts: Tally, word: int, category: int, sign: int) -> None:
    for entry in range(words.starts[word], words.starts[word + 1]):
        counts.cues[words.cues[entry], category] += sign * words.counts[entry]
    counts.totals[category] += sign * words.totals[word]
    counts.sizes[category] += sign


@helper
def _free_place(sizes: Array) -> int:
    for category in range(len(sizes)):
        if sizes[category] == 0:
            return category
    return -1


@helper
def _accepts(log_ratio: float, rng: np.random.Generator) -> bool:
    return math.log(1.0 - rng.random()) < log_ratio


@helper
def _between(low: int, high: int, rng: np.random.Generator) -> int:
    return low + int(rng.random() * (high - low))


@helper
def _draw_members(
    words: Words, category_of: Array, members: Array, rng: np.random.Generator
) -> int:
    """Two anchors, then the rest of their categories in random order; return how many.

    The second anchor shares a cue with the first where it can, since only like words regroup.
    """
    n_words = len(category_of)
    one = _between(0, n_words, rng)
    cue = words.cues[_between(words.starts[one], words.starts[one + 1], rng)]
    two = words.users[_between(words.user_starts[cue], words.user_starts[cue + 1], rng)]
    if two == one:
        two = (one + _between(1, n_words, rng)) % n_words
    members[0], members[1], size = one, two, 2
    for word in range(n_words):
        related = category_of[word] == category_of[one] or category_of[word] == category_of[two]
        if related and word != one and word != two:
            swap = _between(2, size + 1, rng)
            members[size] = members[swap]
            members[swap] = word
            size += 1
    return size


@helper
def _divide(
    words: Words, trial: Trial, size: int, discount: float, draw: bool, rng: np.random.Generator
) -> float:
    """log r, less the weight of opening a category, for new sides or else for the given ones."""
    counts, scores, ratio = trial.counts, trial.scores, 0.0
    for step in range(size):
        word = trial.members[step]
        _score_all(words, counts, word, 3, scores)
        ratio -= scores[2] + (math.log(step - discount) if step > 0 else 0.0)
        if step < 2:
            trial.sides[step] = step
            ratio += scores[step]
        else:
            highest = max(scores[0], scores[1])
            stay = (counts.sizes[0] - discount) * math.exp(scores[0] - highest)
            leave = (counts.sizes[1] - discount) * math.exp(scores[1] - highest)
            # A choice's factor of p(divided), over its chance in q, is the sum of both weights.
            ratio += highest + math.log(stay + leave)
            if draw:
                trial.sides[step] = rng.random() * (stay + leave) >= stay
        _move(words, counts, word, trial.sides[step], 1)
        _move(words, counts, word, 2, 1)
    for step in range(size):
        _move(words, counts, trial.members[step], trial.sides[step], -1)
        _move(words, counts, trial.members[step], 2, -1)
    return ratio


@helper
def _reseat(
    words: Words, counts: Tally, category_of: Array, trial: Trial, size: int, home: int, away: int
) -> None:
    for step in range(size):
        word = trial.members[step]
        _move(words, counts, word, category_of[word], -1)
        category_of[word] = away if trial.sides[step] else home
        _move(words, counts, word, category_of[word], 1)
