"""Fragments as interned integers, and finding those that fit a word without listing any."""

from ..numerics.jit import helper, inline
from .scaled import ONE
from .state import NONE, State


@inline
def _bucket(s: State, left: int, right: int) -> int:
    mixed = left * 0x1E3779B97F4A7C15 + right * 0x42B2AE3D27D4EB4F
    return int((mixed >> 32) & s.meta[0].bucket_mask)


@inline
def find(s: State, left: int, right: int) -> int:
    """The pair with these parts, or NONE."""
    pair: int = s.buckets[_bucket(s, left, right)].first
    while pair != NONE and (s.pairs[pair].left != left or s.pairs[pair].right != right):
        pair = s.pairs[pair].next
    return pair


@helper
def intern(s: State, left: int, right: int) -> int:
    """The pair with these parts, made if need be. Unused pairs go when the state is exported."""
    number = find(s, left, right)
    if number == NONE:
        number = s.meta[0].pairs
        s.meta[0].pairs += 1
        pair, bucket = s.pairs[number], s.buckets[_bucket(s, left, right)]
        pair.left, pair.right, pair.rule = left, right, s.pairs[left].rule
        pair.first_table, pair.next = NONE, bucket.first
        bucket.first = number
    return number


@helper
def intern_analysis(s: State, nodes: int) -> None:
    """Give each node in hand the fragment that reaches from it down to the cuts."""
    for at in range(nodes - 1, -1, -1):
        node = s.work[at]
        node.pair = node.rule
        child = at + 1
        while child < node.end:
            below = s.work[child]
            node.pair = intern(s, node.pair, NONE if below.cut else below.pair)
            child = below.end


@inline
def has_room(s: State, pairs: int, tables: int) -> bool:
    """Whether that many more pairs and tables fit. If they do, only matches can be lacking."""
    meta = s.meta[0]
    meta.lacking = 0
    if meta.pairs + pairs > meta.pair_room:
        meta.lacking = 1
    elif meta.tables + tables > meta.table_room:
        meta.lacking = 2
    return bool(meta.lacking == 0)


@inline
def take_nodes(s: State, number: int) -> None:
    """Take a word in hand, without looking for the pairs that fit it."""
    word = s.words[number]
    for at in range(word.nodes):
        given, node = s.nodes[word.first_node + at], s.work[at]
        node.rule, node.parent, node.end = given.rule, given.parent, given.end
        node.coin, node.mirror, node.mirror_at = given.coin, given.mirror, given.mirror_at
        node.must_cut = node.must_grow = node.fresh = False


@helper
def take_word(s: State, number: int) -> bool:
    """Take a word in hand and find the pairs that fit each node; False if room runs out.

    Matches come in an order that depends only on their shapes, never on their numbers.
    """
    word, meta = s.words[number], s.meta[0]
    if not has_room(s, 8 * word.nodes, 8 * word.nodes):
        return False
    take_nodes(s, number)
    used = 0
    for at in range(word.nodes - 1, -1, -1):
        node = s.work[at]
        node.first_match = level = used
        if used == meta.match_room:
            return False
        s.matches[used].pair, s.matches[used].left, s.matches[used].below = node.rule, NONE, ONE
        s.matches[used].open = False
        used += 1
        child = at + 1
        while child < node.end:
            below, level_end = s.work[child], used
            for left in range(level, level_end):
                for option in range(below.whole_match - 1, below.end_match):
                    right = option if option >= below.whole_match else NONE
                    grown = NONE if right == NONE else s.matches[right].pair
                    pair = find(s, s.matches[left].pair, grown)
                    if pair != NONE:
                        if used == meta.match_room:
                            return False
                        match = s.matches[used]
                        match.pair, match.left, match.right, match.child = pair, left, right, child
                        match.open = right == NONE or s.matches[right].open or s.matches[left].open
                        used += 1
            level, child = level_end, below.end
        node.whole_match, node.end_match = level, used
    return True


@inline
def follow(s: State, number: int) -> None:
    """Cut the children of a node as one of its matches does, and pass on the matches below."""
    match = s.matches[number]
    while match.left != NONE:
        child = s.work[match.child]
        child.cut, child.follow = match.right == NONE, match.right
        match = s.matches[match.left]
