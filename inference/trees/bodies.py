"""What a table computed when it opened: a rule, its coins, and a customer of each grown child."""

from numpy.random import Generator

from ..numerics.jit import helper, inline
from .counts import finish
from .inside import inside
from .moves import accepts
from .scaled import ONE, Scaled, times
from .seats import choices, move_fragment
from .state import NONE, State
from .store import follow, has_room


@helper
def take_fragment(s: State, root: int, match: int) -> None:
    """Take in hand the fragment that a match names, and mark the nodes below it as outside."""
    s.work[root].cut, s.work[root].follow = True, match
    for at in range(root + 1, s.work[root].end):
        s.work[at].follow = NONE
    for at in range(root, s.work[root].end):
        node = s.work[at]
        node.pair = NONE
        if node.follow != NONE:
            node.pair = s.matches[node.follow].pair
            follow(s, node.follow)


@inline
def grows(s: State, root: int) -> bool:
    """Whether the fragment in hand is more than a rule."""
    grown = False
    for at in range(root + 1, s.work[root].end):
        grown |= s.work[at].pair != NONE
    return grown


@helper
def move_bodies(s: State, root: int, change: int, rng: Generator) -> Scaled:
    """Add or remove what that many tables of the fragment in hand computed; give their π / q."""
    end = s.work[root].end
    if not grows(s, root):
        return move_fragment(s, root, change, True, True, rng)
    total = ONE
    for _ in range(abs(change)):
        for at in range(root, end):
            s.work[at].seated = False
        if change > 0:
            inside(s, root + 1, end, 1, True)
        total = times(total, move_fragment(s, root, 1 if change > 0 else -1, True, True, rng))
        if change < 0:
            inside(s, root + 1, end, 1, True)
        total = times(total, choices(s, root + 1, end))
    return total


@helper
def reseat_bodies(s: State, nodes: int, rng: Generator) -> bool:
    """By type: seat afresh the children of the word's shared fragments; False if room runs out.

    No word's move closes the table of *government* while *governmental* sits there too, so the
    customer that it sent to *govern* would never move. The ratio is (π'/q') / (π/q).
    """
    if not has_room(s, 0, s.work[0].end_match * nodes):
        return False
    for at in range(nodes):
        for match in range(s.work[at].whole_match, s.work[at].end_match):
            pair = s.pairs[s.matches[match].pair]
            if pair.loose and pair.customers > pair.tables:
                take_fragment(s, at, match)
                if grows(s, at):
                    before = move_bodies(s, at, -1, rng)
                    finish(s, accepts(s, move_bodies(s, at, 1, rng), before, rng))
    return True
