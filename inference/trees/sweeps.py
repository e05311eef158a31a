"""Passes over the words. Each starts at `done` and returns how far it got before room ran out."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Floats, Ints
from ..numerics.jit import compiled, inline
from ..numerics.special import log_rising
from .bodies import reseat_bodies
from .counts import finish, kind_chance, rule_share
from .inside import analysis_chance, inside, weigh_draw
from .moves import propose_cuts, reseat, seat_analysis, shift_tokens, unseat_slot
from .rows import view
from .scaled import ONE, ZERO, by, log, over, ratio, times
from .slots import transfer
from .splits import split_tables
from .state import NONE, State
from .store import take_word

SPLIT, RESEAT, SHIFT = 1, 2, 4
EVERY_MOVE = SPLIT + RESEAT + SHIFT


@compiled
def add_words(
    state: State, done: int, words: Ints, blocks: Ints, cut: float, weights: Floats, rng: Generator
) -> int:
    """Seat new blocks of tokens, and write each one's log importance weight, less its root.

    By token, a block is one token. If `cut` is not negative it replaces the inside pass: each coin
    that is free to do so halts with that chance, and the weights mean nothing.
    """
    s = view(state)
    for step in range(done, len(words)):
        number, block = words[step], blocks[step]
        if not take_word(s, number):
            return step
        nodes = s.words[number].nodes
        total = propose_cuts(s, nodes, block, rng)
        if cut >= 0.0:
            for at in range(1, nodes):
                coin = s.coins[s.work[at].coin]
                if coin.grow > 0.0 and coin.halt > 0.0:
                    s.work[at].cut = rng.random() < cut
        total = times(total, seat_analysis(s, nodes, block, True, rng))
        weights[step] = log(over(total, analysis_chance(s, nodes, block)))
        finish(s, True)
        transfer(s, number, NONE, block)
    return len(words)


@compiled
def weigh_cuts(state: State, done: int, words: Ints, surprises: Floats, rng: Generator) -> int:
    """By type: write how surprising each word's cuts are given all else, in nats."""
    s = view(state)
    for step in range(done, len(words)):
        number = words[step]
        if not take_word(s, number):
            return step
        nodes, block = s.words[number].nodes, s.words[number].tokens
        unseat_slot(s, number, 0, block, True, rng)
        own = analysis_chance(s, nodes, block)
        surprises[step] = log(over(propose_cuts(s, nodes, block, rng), own))
        finish(s, False)
    return len(words)


@compiled
def remove_words(state: State, done: int, words: Ints, weights: Floats, rng: Generator) -> int:
    """By type: unseat words for good, and write each one's log importance weight given its cuts."""
    s = view(state)
    for step in range(done, len(words)):
        number = words[step]
        if not take_word(s, number):
            return step
        weights[step] = log(unseat_slot(s, number, 0, s.words[number].tokens, True, rng))
        finish(s, True)
    return len(words)


@inline
def _has_no_choice(s: State, number: int) -> bool:
    """Whether reseating could only put a simple word back as it is."""
    word = s.words[number]
    if word.nodes > 1:
        return bool(word.tokens == 0)
    if s.rules[s.nodes[word.first_node].rule].restaurant == NONE:
        return True
    block = 1 if s.meta[0].by_token else word.tokens
    return bool(word.tokens == 0 or s.pairs[s.nodes[word.first_node].rule].customers <= block)


@compiled
def reseat_words(state: State, done: int, words: Ints, rng: Generator) -> int:
    """`reseat` each word."""
    s = view(state)
    for step in range(done, len(words)):
        if not _has_no_choice(s, words[step]):
            if not take_word(s, words[step]):
                return step
            reseat(s, words[step], rng)
    return len(words)


@compiled
def reseat_children(state: State, done: int, words: Ints, rng: Generator) -> int:
    """`reseat_bodies` for each word."""
    s = view(state)
    for step in range(done, len(words)):
        if not (take_word(s, words[step]) and reseat_bodies(s, s.words[words[step]].nodes, rng)):
            return step
    return len(words)


@compiled
def move_tokens(
    state: State, done: int, words: Ints, share: float, moves: int, rng: Generator
) -> int:
    """By token, for each word: split or merge its tables, reseat a token, and shift tokens.

    All moves on a word come together, while its counts are in the processor's cache. `moves` is a
    sum of SPLIT, RESEAT and SHIFT. A hapax needs no shift, which would only reseat its one token.
    A `share` above zero asks for more of each move, and that many further splits for each token.
    """
    s = view(state)
    for step in range(done, len(words)):
        number = words[step]
        word = s.words[number]
        if word.tokens == 0:
            continue
        if not take_word(s, number) or (moves & SPLIT and not split_tables(s, number, share, rng)):
            return step
        if moves & RESEAT and not _has_no_choice(s, number):
            reseat(s, number, rng)
        if moves & SHIFT and word.nodes > 1 and word.tokens > 1 and s.meta[0].can_halt:
            for _ in range(2 if share else 1):
                shift_tokens(s, number, rng)
    return len(words)


@compiled
def score_words(state: State, done: int, words: Ints, scores: Floats) -> int:
    """Write each word's frozen log probability, given its root category."""
    s = view(state)
    for step in range(done, len(words)):
        word = s.words[words[step]]
        top = s.nodes[word.first_node].rule
        if s.rules[top].open:
            scores[step] = log(by(kind_chance(s, top, 1), rule_share(s, top)))
            continue
        if not take_word(s, words[step]):
            return step
        inside(s, 0, s.words[words[step]].nodes, 1, False)
        scores[step] = log(s.values[0].draw)
    return len(words)


@compiled
def log_rules_and_coins(rules: Any, categories: Any, coins: Any) -> float:
    """The rules' and coins' part of the log joint, without which open stems were drawn."""
    total = 0.0
    for rule in rules:
        if rule.uses and not rule.open:
            total += log_rising(rule.prior, rule.uses)
    for category in categories:
        total -= log_rising(category.prior, category.uses)
    for coin in coins:
        if coin.learns:
            total += log_rising(coin.grow, coin.grown) + log_rising(coin.halt, coin.halted)
            total -= log_rising(coin.grow + coin.halt, coin.grown + coin.halted)
        else:
            total += coin.grown * math.log(coin.grow) if coin.grown else 0.0
            total += coin.halted * math.log(coin.halt) if coin.halted else 0.0
    return total


@compiled
def rule_masses(state: State, rules: Ints) -> Floats:
    """The frozen chance of each of these rules, which have variables, at the top of a fragment."""
    s, masses = view(state), np.empty(len(rules))
    customers, tables = np.zeros(len(state.rules), np.int64), np.zeros(len(state.rules), np.int64)
    for number in range(len(state.rules), s.meta[0].pairs):
        pair = s.pairs[number]
        customers[pair.rule] += pair.customers
        tables[pair.rule] += pair.tables
    for at in range(len(rules)):
        rule, join = rules[at], ZERO
        if tables[rule]:
            discount = s.restaurants[s.rules[rule].restaurant].discount
            join = complex(customers[rule] - discount * tables[rule], 0.0)
        weigh_draw(s, 0, rule, 1, join, ONE, ONE)
        masses[at] = ratio(s.values[0].draw, ONE)
    return masses
