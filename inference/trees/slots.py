"""Which analyses a word's tokens have."""

from numpy.random import Generator

from ..numerics.jit import helper, inline
from .state import NONE, State
from .store import intern_analysis, take_nodes


@inline
def first_cell(s: State, number: int, slot: int) -> int:
    """Where the cells of one of a word's analyses begin."""
    return int(s.words[number].first_cell + slot * s.words[number].nodes)


@inline
def take_cells(s: State, number: int, slot: int) -> None:
    """Take the cuts and tables of one of the analyses of the word in hand."""
    first = first_cell(s, number, slot)
    for at in range(s.words[number].nodes):
        s.work[at].cut, s.work[at].table = s.cells[first + at].cut, s.cells[first + at].table


@helper
def take_slot(s: State, number: int, slot: int) -> None:
    """Take a word in hand, with the fragments of one of its analyses."""
    take_nodes(s, number)
    take_cells(s, number, slot)
    intern_analysis(s, s.words[number].nodes)


@inline
def slot_of_random_token(s: State, number: int, rng: Generator) -> int:
    word, slot = s.words[number], 0
    if word.slots > 1:
        point = int(rng.random() * word.tokens)
        while point >= s.slots[word.first_slot + slot].tokens:
            point -= s.slots[word.first_slot + slot].tokens
            slot += 1
    return slot


@helper
def find_slot(s: State, number: int) -> int:
    """The slot with the cuts in hand, or NONE."""
    word = s.words[number]
    for slot in range(word.slots):
        first, at = first_cell(s, number, slot), 1
        while at < word.nodes and s.cells[first + at].cut == s.work[at].cut:
            at += 1
        if at == word.nodes:
            return slot
    return NONE


@helper
def transfer(s: State, number: int, source: int, tokens: int) -> None:
    """Give the analysis in hand to that many tokens of a slot; from NONE, they are new."""
    word = s.words[number]
    if source == NONE:
        word.tokens += tokens
    else:
        s.slots[word.first_slot + source].tokens -= tokens
        if s.slots[word.first_slot + source].tokens == 0:
            word.slots -= 1
            s.slots[word.first_slot + source].tokens = s.slots[word.first_slot + word.slots].tokens
            hole, last = first_cell(s, number, source), first_cell(s, number, word.slots)
            for at in range(word.nodes):
                s.cells[hole + at].cut = s.cells[last + at].cut
    slot = find_slot(s, number)
    if slot == NONE:
        slot = word.slots
        word.slots += 1
        s.slots[word.first_slot + slot].tokens = 0
    s.slots[word.first_slot + slot].tokens += tokens
    first = first_cell(s, number, slot)
    for at in range(word.nodes):
        node, cell = s.work[at], s.cells[first + at]
        own = node.seated and (node.cut or s.work[node.parent].direct)
        cell.cut, cell.table = node.cut, node.table if own and not s.meta[0].by_token else NONE
