"""Proportions as records in one array of integers, the pool, and how they apply to forms.

A pattern is the offset of its record: a header, then the tokens of side 0 and of side 1. A token is
`LITERAL + segment`, or `variable * SIZES + size` with size 0 for the star.
"""

from collections.abc import Sequence

import numpy as np

from ...models.analogy import Proportion, Variable
from ..numerics.jit import helper, inline
from .lexicon import MARK_STRIDE, Bits, Ints, Lexicon

SIZES = 256
LITERAL = 1 << 20

# The header. The first three fields have an entry for each side.
TOKENS, FIXED, STARS = 0, 2, 4
VARIABLES, RUNS, LITERALS, NEXT, COVERAGE, NUMBER, HEADER = range(6, 13)


def decode(pool: Ints, pattern: int, alphabet: Sequence[str], spaced: bool) -> Proportion:
    """A record as a proportion."""
    left, right = pool[pattern + TOKENS : pattern + TOKENS + 2].tolist()
    items = [
        alphabet[token - LITERAL]
        if token >= LITERAL
        else Variable(f"X{token // SIZES + 1}", token % SIZES or None)
        for token in pool[pattern + HEADER : pattern + HEADER + left + right].tolist()
    ]
    return Proportion(tuple(items[:left]), tuple(items[left:]), spaced)


def universal_patterns(count: int) -> tuple[Ints, Ints]:
    """Distinct patterns that fit every form, `<X1,*> ⇌ <X1,*>` and a number, with their pool."""
    records = np.zeros((count, HEADER + 3), np.int32)
    records[:, [TOKENS, FIXED + 1, STARS, STARS + 1, VARIABLES]] = 1
    records[:, TOKENS + 1] = 2
    records[:, -1] = LITERAL + np.arange(count)
    return np.arange(0, records.size, HEADER + 3, dtype=np.int32), records.ravel()


@inline
def record_size(pool: Ints, pattern: int) -> int:
    """The header and the tokens."""
    return int(HEADER + pool[pattern + TOKENS] + pool[pattern + TOKENS + 1])


@helper
def compare(pool: Ints, first: int, second: int) -> int:
    """Order by tokens: zero if equal, negative if `first` has its variables and star earlier."""
    ours, theirs = record_size(pool, first), record_size(pool, second)
    for at in range(HEADER, min(ours, theirs)):
        if pool[first + at] != pool[second + at]:
            return int(pool[first + at] - pool[second + at])
    return ours - theirs if ours != theirs else int(pool[first + TOKENS] - pool[second + TOKENS])


@inline
def _star_size(pool: Ints, pattern: int, side: int, length: int) -> int:
    """How many segments the star takes of a form this long, or -1 if the length cannot fit."""
    spare, stars = length - int(pool[pattern + FIXED + side]), int(pool[pattern + STARS + side])
    if stars == 0:
        return 0 if spare == 0 else -1
    if stars == 1:
        return spare if spare > 0 else -1
    return spare // stars if spare > 0 and spare % stars == 0 else -1


@inline
def _bind(pool: Ints, pattern: int, side: int, star: int, text: Ints, at: int, bound: Ints) -> bool:
    """Match one side from `text[at]`. A variable that is `bound` must repeat what it stands for."""
    first = pattern + HEADER + side * pool[pattern + TOKENS]
    for index in range(first, first + pool[pattern + TOKENS + side]):
        token = pool[index]
        if token >= LITERAL:
            if text[at] != token - LITERAL:
                return False
            at += 1
            continue
        variable, size = token // SIZES, token % SIZES
        size = size if size else star
        earlier = bound[variable]
        if earlier < 0:
            bound[variable] = at
        else:
            for step in range(size):
                if text[earlier + step] != text[at + step]:
                    return False
        at += size
    return True


@helper
def fits(pool: Ints, pattern: int, side: int, lexicon: Lexicon, form: int, bound: Ints) -> bool:
    """Whether one side of a pattern matches a form. It leaves the variables in `bound`."""
    start = lexicon.start[form]
    star = _star_size(pool, pattern, side, lexicon.start[form + 1] - start)
    if star < 0:
        return False
    for variable in range(pool[pattern + VARIABLES]):
        bound[variable] = -1
    return _bind(pool, pattern, side, star, lexicon.text, start, bound)


@helper
def relates(pool: Ints, pattern: int, lexicon: Lexicon, left: int, right: int, bound: Ints) -> bool:
    """Whether a pattern maps the left form to the right form, and so also back."""
    start = lexicon.start
    star = _star_size(pool, pattern, 1, start[right + 1] - start[right])
    return (
        star == _star_size(pool, pattern, 0, start[left + 1] - start[left])
        and fits(pool, pattern, 0, lexicon, left, bound)
        and _bind(pool, pattern, 1, star, lexicon.text, start[right], bound)
    )


@helper
def require_marks(pool: Ints, pattern: int, side: int, needed: Bits) -> None:
    """Set `needed[2 * side + edge]` to the marks that any form which fits this side has."""
    first = pattern + HEADER + side * pool[pattern + TOKENS]
    count = pool[pattern + TOKENS + side]
    for edge in range(2):
        marks, place = 0, 0
        for step in range(count):
            token = pool[first + (count - 1 - step if edge else step)]
            if token >= LITERAL:
                marks |= 1 << ((token - LITERAL + MARK_STRIDE * place) & 63)
                place += 1
            elif token % SIZES:
                place += token % SIZES
            else:
                break
        needed[2 * side + edge] = marks
