"""Metropolis-Hastings over the grammars that candidate rules span, with weight 2^(−length)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..chains import Arrays, Kernel
from .lexicon import Lexicon
from .rule_search import RuleSpace

CLEAR_BITS = 20
"""A move that lengthens the searched grammar by more than this is a long shot."""
LONG_SHOT_RATE = 0.03
FULL_SWEEPS = 3
"""So many first sweeps try every long shot."""
JITTER = 0.5
"""The mean number of rules by which a jump misses the searched grammar."""


class State(NamedTuple):
    """The rules in force, and the grammar that they make."""

    active: set[int]
    lexicon: Lexicon


class RuleKernel(Kernel[State]):
    """Switches rules on and off, and with them the signatures and stems that they merge."""

    name = "Metropolis-Hastings over rules"
    in_threads = False

    def __init__(self, lexicon: Lexicon, space: RuleSpace, active: set[int]) -> None:
        """`lexicon` is the grammar of the rules in `active`."""
        self.origin = State(active, lexicon)
        self.space = space
        blocks = {tuple(group[:size]) for group in space.groups for size in (2, len(group))}
        self.flips = []
        """Sets of rules to flip, each with the chance that a sweep tries it."""
        for rules in map(set, sorted(blocks | {(rule,) for rule in range(len(space.rules))})):
            bits = lexicon.price(space.moves(lexicon, active, active ^ rules)).bits
            self.flips.append((rules, 1.0 if bits < CLEAR_BITS else LONG_SHOT_RATE))

    def init(self, rng: np.random.Generator, chain: int) -> State:
        """The first chain starts with no rule, the second with all, and the rest at random."""
        chance = (0.0, 1.0, 0.5)[min(chain, 2)]
        return self.restore({"active": rng.random(len(self.space.rules)) < chance})

    def step(self, state: State, rng: np.random.Generator, iteration: int) -> State:
        """Try each move, with a chance that does not depend on the state."""
        early = iteration < FULL_SWEEPS
        for rules, rate in self.flips:
            if early or rng.random() < rate:
                self.flip_rules(state, rules, rng)
        for group in filter(None, [*self.space.groups, list(range(len(self.space.rules)))]):
            if early or rng.random() < LONG_SHOT_RATE:
                self.jump(state, group, rng)
        return state

    def flip_rules(self, state: State, rules: set[int], rng: np.random.Generator) -> None:
        """If these rules are all on or all off, propose the opposite, which is symmetric.

        Accept with Barker's ratio 1 / (1 + 2^Δ), for a change in length of Δ bits.
        """
        active, lexicon = state
        if rules <= active or rules.isdisjoint(active):
            edit = lexicon.price(self.space.moves(lexicon, active, active ^ rules))
            if edit.bits * np.log(2) < rng.logistic():
                lexicon.commit(edit)
                active ^= rules

    def jump(self, state: State, rules: list[int], rng: np.random.Generator) -> None:
        """Propose the searched grammar's choice of these rules, each flipped with chance j.

        This leaves a poor mode. Accept with 2^(−Δ) · (j / (1 − j))^(d − d′), where d and d′ count
        the rules on which the present and the proposed state differ from the searched grammar.
        """
        active, lexicon = state
        searched = self.origin.active.intersection(rules)
        flipped = {rule for rule in rules if rng.random() < JITTER / len(rules)}
        proposed = active.difference(rules) | (searched ^ flipped)
        edit = lexicon.price(self.space.moves(lexicon, active, proposed))
        nearer = len(active.intersection(rules) ^ searched) - len(flipped)
        odds = JITTER / (len(rules) - JITTER)
        if edit.bits * np.log(2) - nearer * np.log(odds) < rng.exponential():
            lexicon.commit(edit)
            active ^= active ^ proposed

    def observe(self, state: State) -> Mapping[str, ArrayLike]:
        active, lexicon = state
        return {
            "description_length": lexicon.bits,
            "n_rules": len(active),
            "n_signatures": len(lexicon.signatures),
            "n_stems": len(lexicon.stems),
            "has_rule": self.dump(state)["active"],
        }

    def dims(self) -> Mapping[str, Sequence[str]]:
        return {"has_rule": ["rule"]}

    def coords(self) -> Mapping[str, Sequence[Any]]:
        return {"rule": [self.origin.lexicon.alphabet.show(rule) for rule in self.space.rules]}

    def dump(self, state: State) -> Arrays:
        return {"active": np.isin(np.arange(len(self.space.rules)), [*state.active]).astype("i1")}

    def restore(self, arrays: Arrays) -> State:
        state = State(set(np.flatnonzero(arrays["active"]).tolist()), self.origin.lexicon.copy())
        self.space.switch(state.lexicon, self.origin.active, state.active)
        return state
