"""The candidate proportions of one pair of forms.

Each alignment of least Levenshtein cost gives one: its runs of matches become variables, and the
longest takes the star. Two further steps make variables of material that is moved or copied.
"""

from typing import NamedTuple

from ..numerics.jit import helper, inline
from .lexicon import Ints
from .patterns import (
    COVERAGE,
    FIXED,
    HEADER,
    LITERAL,
    LITERALS,
    NEXT,
    NUMBER,
    RUNS,
    SIZES,
    STARS,
    TOKENS,
    VARIABLES,
    compare,
    record_size,
)

MAX_ALIGNMENTS = 1000
"""Forms such as aaaaaaaa and aaaaaaaaaaaaaaaa have thousands. The leftmost ones are tried."""
MIN_COPY = 2

SIZE = 2
POOL_END, OFFERED_END, FULL = range(3)


class Workspace(NamedTuple):
    """Scratch arrays for one pair of forms."""

    forms: Ints
    """The two forms, a row each."""
    lengths: Ints
    cost: Ints
    """The edit distance between what is left of the forms from each pair of places."""
    reached: Ints
    matches: Ints
    path: Ints
    pieces: Ints
    """Shared pieces: where each starts in form 0 and in form 1, and its SIZE."""
    piece_at: Ints
    variable_of: Ints


class Store(NamedTuple):
    """The distinct candidates so far, and the list of those that each pair has offered."""

    pool: Ints
    buckets: Ints
    offered: Ints
    state: Ints


@helper
def propose(work: Workspace, store: Store, rearrange: bool) -> None:
    """Offer the candidates of every optimal alignment, by a depth-first walk over its matches."""
    cost, matches, path = work.cost, work.matches, work.path
    n, m = work.lengths[0], work.lengths[1]
    _fill_costs(work)
    count = _optimal_matches(work)
    depth, tried, alignments, fresh = 0, 0, 0, True
    while alignments < MAX_ALIGNMENTS:
        i = matches[path[depth - 1], 0] + 1 if depth else 0
        j = matches[path[depth - 1], 1] + 1 if depth else 0
        left = cost[i, j]
        # Between two matches, the cost is the length of the longer stretch.
        if fresh and max(n - i, m - j) == left:
            _offer_alignment(work, store, _join_runs(work, depth), rearrange)
            alignments += 1
        fresh = False
        while tried < count and not fresh and matches[tried, 0] - i <= left:
            p, q = matches[tried, 0], matches[tried, 1]
            fresh = p >= i and q >= j and max(p - i, q - j) + cost[p + 1, q + 1] == left
            tried += 1
        if fresh:
            path[depth] = tried - 1
            depth += 1
        elif depth:
            depth -= 1
            tried = path[depth] + 1
        else:
            break


@inline
def _fill_costs(work: Workspace) -> None:
    forms, cost, n, m = work.forms, work.cost, work.lengths[0], work.lengths[1]
    for j in range(m + 1):
        cost[n, j] = m - j
    for i in range(n - 1, -1, -1):
        segment, beside, diagonal = forms[0, i], n - i, n - i - 1
        cost[i, m] = beside
        for j in range(m - 1, -1, -1):
            below = cost[i + 1, j]
            other = min(below + 1, diagonal + (segment != forms[1, j]))
            beside, diagonal = min(beside + 1, other), below
            cost[i, j] = beside


@inline
def _optimal_matches(work: Workspace) -> int:
    """List, row by row, the matches that lie on some optimal alignment."""
    forms, cost, reached = work.forms, work.cost, work.reached
    n, m = work.lengths[0], work.lengths[1]
    # reached[i % 2, j] holds i where an optimal alignment passes through (i, j).
    for j in range(m + 2):
        reached[0, j] = reached[1, j] = -1
    reached[0, 0] = count = low = high = 0
    for i in range(n):
        row, below = i & 1, 1 - (i & 1)
        j, last, low, high = low, high, m, 0
        while j <= last:
            if reached[row, j] == i:
                if cost[i + 1, j] + 1 == cost[i, j]:
                    reached[below, j] = i + 1
                    low, high = min(low, j), max(high, j)
                if j < m and cost[i, j + 1] + 1 == cost[i, j]:
                    reached[row, j + 1] = i
                    last = max(last, j + 1)
                differ = j < m and forms[0, i] != forms[1, j]
                if j < m and cost[i + 1, j + 1] + differ == cost[i, j]:
                    reached[below, j + 1] = i + 1
                    low, high = min(low, j + 1), j + 1
                    work.matches[count, 0], work.matches[count, 1] = i, j
                    count += not differ
            j += 1
    return count


@inline
def _join_runs(work: Workspace, depth: int) -> int:
    """Make a piece of each run of adjacent matches, and count them."""
    pieces, count, i, j = work.pieces, 0, -2, -2
    for step in range(depth):
        p, q = work.matches[work.path[step], 0], work.matches[work.path[step], 1]
        if p == i + 1 and q == j + 1:
            pieces[count - 1, SIZE] += 1
        else:
            _set_piece(pieces, count, p, q, 1)
            count += 1
        i, j = p, q
    return count


@inline
def _set_piece(pieces: Ints, piece: int, left: int, right: int, size: int) -> None:
    pieces[piece, 0], pieces[piece, 1], pieces[piece, SIZE] = left, right, size


@inline
def _literal_run(work: Workspace, count: int, gap: int, side: int) -> tuple[int, int]:
    """The start and the length of what lies before piece `gap`, or after the last piece."""
    pieces = work.pieces
    start = pieces[gap - 1, side] + pieces[gap - 1, SIZE] if gap else 0
    return start, (pieces[gap, side] if gap < count else work.lengths[side]) - start


@inline
def _same(forms: Ints, side: int, at: int, other_side: int, other_at: int, size: int) -> bool:
    step = 0
    while step < size and forms[side, at + step] == forms[other_side, other_at + step]:
        step += 1
    return step == size


@helper
def _offer_alignment(work: Workspace, store: Store, count: int, rearrange: bool) -> None:
    longest = 0
    for piece in range(count):
        longest = max(longest, work.pieces[piece, SIZE])
    for star in range(max(count, 1)):
        if count and work.pieces[star, SIZE] < longest:
            continue
        _offer(work, store, count, star, count, count, count)
        if rearrange and count:
            _offer_moves(work, store, count, star)
            _offer_copies(work, store, count, star)


@inline
def _offer_moves(work: Workspace, store: Store, count: int, star: int) -> None:
    """Metathesis: a literal run that is a literal run of the other form too becomes a variable."""
    total = count
    for gap in range(count + 1):
        left, size = _literal_run(work, count, gap, 0)
        for other in range(count + 1 if size else 0):
            right, other_size = _literal_run(work, count, other, 1)
            free = size == other_size and _same(work.forms, 0, left, 1, right, size)
            for moved in range(count, total):
                free = free and work.pieces[moved, 1] != right
            if free:
                _set_piece(work.pieces, total, left, right, size)
                total += 1
                break
    if total > count:
        _offer(work, store, total, star, total, total, total)


@inline
def _offer_copies(work: Workspace, store: Store, count: int, star: int) -> None:
    """Reduplication: a literal run repeats the near end, or all, of the piece beside it."""
    pieces = work.pieces
    for side in range(2):
        for gap in range(count + 1):
            start, length = _literal_run(work, count, gap, side)
            if length < MIN_COPY:
                continue
            for piece in range(max(gap - 1, 0), min(gap + 1, count)):
                at, size = _longest_copy(work, side, start, length, piece, piece == gap)
                if size < MIN_COPY:
                    continue
                left, right, whole = pieces[piece, 0], pieces[piece, 1], pieces[piece, SIZE]
                original, total = piece, count
                if size < whole:
                    # The copied end becomes a piece of its own, and the rest keeps any star.
                    copied, rest = (0, size) if piece == gap else (whole - size, 0)
                    _set_piece(pieces, count, left + copied, right + copied, size)
                    _set_piece(pieces, piece, left + rest, right + rest, whole - size)
                    original, total = count, count + 1
                _offer(work, store, total, star, original, side, at)
                _set_piece(pieces, piece, left, right, whole)


@inline
def _longest_copy(
    work: Workspace, side: int, start: int, length: int, piece: int, of_beginning: bool
) -> tuple[int, int]:
    """Where a literal run best repeats the beginning, or the end, of a piece, and how much."""
    form, whole = work.forms[side], work.pieces[piece, SIZE]
    direction = 1 if of_beginning else -1
    edge = work.pieces[piece, side] + (0 if of_beginning else whole - 1)
    best_at, best = 0, 0
    for skipped in range(length):
        at = start + (skipped if of_beginning else length - 1 - skipped)
        size, most = 0, min(whole, length - skipped)
        while size < most and form[at + direction * size] == form[edge + direction * size]:
            size += 1
        if size >= best:
            best_at, best = at if of_beginning else at - size + 1, size
    return best_at, best


@helper
def _offer(
    work: Workspace, store: Store, count: int, star: int, original: int, copy_side: int, copy: int
) -> None:
    """Write the pattern of the first `count` pieces; `original`, if among them, has a copy."""
    pool, state, piece_at = store.pool, store.state, work.piece_at
    pattern = state[POOL_END]
    end = pattern + HEADER
    room = len(pool) - end - work.lengths[0] - work.lengths[1]
    if room < 0 or state[OFFERED_END] == len(store.offered):
        state[FULL] = 1
        return
    for piece in range(count):
        work.variable_of[piece] = -1
        piece_at[0, work.pieces[piece, 0]] = piece_at[1, work.pieces[piece, 1]] = piece
    if original < count:
        piece_at[copy_side, copy] = original
    variables = runs = literals = digest = 0
    for side in range(2):
        first, at, fixed, stars, in_run = end, 0, 0, 0, False
        while at < work.lengths[side]:
            piece = piece_at[side, at]
            if piece < 0:
                token = LITERAL + work.forms[side, at]
                runs += not in_run
                literals, fixed, at = literals + 1, fixed + 1, at + 1
            else:
                piece_at[side, at] = -1
                if work.variable_of[piece] < 0:
                    work.variable_of[piece] = variables
                    variables += 1
                size = 0 if piece == star else work.pieces[piece, SIZE]
                token = work.variable_of[piece] * SIZES + size
                fixed, stars, at = fixed + size, stars + (size == 0), at + work.pieces[piece, SIZE]
            in_run = piece < 0
            digest = (digest * 1_000_003 + token + 1) & 0xFFFFFFFFFF
            pool[end] = token
            end += 1
        pool[pattern + TOKENS + side] = end - first
        pool[pattern + FIXED + side], pool[pattern + STARS + side] = fixed, stars
    pool[pattern + VARIABLES], pool[pattern + RUNS] = variables, runs
    pool[pattern + LITERALS] = literals
    store.offered[state[OFFERED_END]] = _intern(store, pattern, digest ^ (digest >> 20))
    state[OFFERED_END] += 1


@inline
def _intern(store: Store, pattern: int, digest: int) -> int:
    """The stored pattern that equals the one just written, which is kept only if it is new."""
    pool, bucket = store.pool, digest & (len(store.buckets) - 1)
    known = int(store.buckets[bucket])
    while known >= 0:
        if compare(pool, known, pattern) == 0:
            return known
        known = pool[known + NEXT]
    pool[pattern + NEXT] = store.buckets[bucket]
    pool[pattern + COVERAGE] = pool[pattern + NUMBER] = -1
    store.buckets[bucket] = pattern
    store.state[POOL_END] += record_size(pool, pattern)
    return pattern
