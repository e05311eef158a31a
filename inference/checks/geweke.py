"""Geweke's (2004) joint-distribution test, on independent replicates.

The Pyro program draws hyperparameters, a seating and words together, so the seating is an exact
draw from the posterior given those words. A right kernel keeps it one, and so changes no mean.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from pyro.poutine.messenger import Messenger

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...models.grammar_model import GrammarModel
from ...models.memoizer import PitmanYor
from ...models.sites import PRIMITIVE
from ..chains import Kernel
from ..generic.circuit import Circuit
from ..generic.kernel import GenericKernel
from ..generic.replay import Replay
from ..generic.restaurants import Restaurants
from ..generic.vetting import trace_program
from ..grammar.api import COMPILED
from ..grammar.base import affix_rules
from .findings import Gap

WORDS = 6
STEPS = 5


class Simulation(Messenger):  # type: ignore[misc]
    """One run of a model, with its words, choices, hyperparameters and log joint."""

    def __init__(self, model: GrammarModel, grammar: Grammar, words: int) -> None:
        super().__init__()
        self.choices: list[int] = []
        self.hyperparameters: dict[str, float] = {}
        self.log_joint = 0.0
        self._stem_restaurants: list[Any] = []
        with self:
            self.words = model(grammar, words)

    def _pyro_post_sample(self, msg: dict[str, Any]) -> None:
        self.log_joint += float(msg["fn"].log_prob(msg["value"]))
        if isinstance(msg["infer"][PRIMITIVE], PitmanYor):
            self.hyperparameters[msg["name"]] = float(msg["value"])
        elif msg["infer"][PRIMITIVE] not in self._stem_restaurants:
            self.choices.append(int(msg["value"]))

    def _pyro_name_stem(self, msg: dict[str, Any]) -> None:
        """The words say which stems were drawn, so their seats are left out of the choices."""
        stem, stems = msg["args"]
        if (restaurant := stems.process.restaurants[stem.label]) not in self._stem_restaurants:
            self._stem_restaurants.append(restaurant)
            self.choices.pop()


def geweke_gaps(
    model: GrammarModel, grammar: Grammar, kernel_name: str, replicates: int, rng: Generator
) -> list[Gap]:
    """Each mean after a few steps of the kernel, beside the mean before them.

    The first gap is the largest between the kernel's log joint and the program's.
    """
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**31)))
        runs = [Simulation(model, grammar, WORDS) for _ in range(replicates)]
    said = Corpus(word for run in runs for word in run.words)
    if grammar.open:
        coined = [rule for rule in said.grammar.rules if rule not in grammar.index]
        weights = (*grammar.weights, *[None] * len(coined))
        grammar = dataclasses.replace(grammar, rules=(*grammar.rules, *coined), weights=weights)
    circuit = trace_program(model, said, grammar, affix_rules(said, grammar).values())
    restaurants, before, after, joints = Restaurants(circuit), [], [], []
    for run in runs:
        kernel, state = start_from(run, model, grammar, kernel_name, circuit, restaurants, rng)
        before.append(_quantities(first := kernel.observe(state)))
        log_joint = float(np.asarray(first["log_joint"]))
        joints.append(Gap("the log joint of a simulated state", log_joint, run.log_joint, 1e-7))
        for step in range(STEPS):
            state = kernel.step(state, rng, step)
        after.append(_quantities(kernel.observe(state)))
    gaps = [max(joints, key=lambda gap: gap.errors)]
    for name in before[0]:
        old, new = (np.array([row[name] for row in rows]) for rows in (before, after))
        error = np.std(new - old, ddof=1) / np.sqrt(replicates)
        gaps.append(Gap(f"the mean {name}", new.mean(), old.mean(), error))
    return gaps


def start_from(
    run: Simulation,
    model: GrammarModel,
    grammar: Grammar,
    kernel_name: str,
    circuit: Circuit,
    restaurants: Restaurants,
    rng: Generator,
) -> tuple[Kernel[Any], Any]:
    """A kernel for the simulated words, and the simulated state."""
    corpus, replay = Corpus(run.words), Replay(circuit, run.words, run.choices)
    # The run drew no hyperparameters for the restaurants that it never entered.
    values = restaurants.from_prior(rng, given=run.hyperparameters)
    if kernel_name == COMPILED:
        from ..trees.kernel import TreeKernel

        compiled = TreeKernel(model, corpus, grammar, "by_token")
        by_site = dict(zip(restaurants.sites, values.tolist(), strict=True))
        return compiled, compiled.state_from(replay.seating(by_site))
    generic = GenericKernel(model, corpus, grammar, "by_token", circuit=circuit)
    return generic, generic.restore(replay.arrays(corpus, values))


def _quantities(observed: Mapping[str, Any]) -> dict[str, float]:
    quantities = {
        "number of tables": observed["n_tables"],
        "log joint": observed["log_joint"],
        "chance of a new word": observed["novel_mass"],
    }
    for prefix, whose in (("", ""), ("stem_", " of stems")):
        if np.size(discount := observed.get(f"{prefix}discount", ())):
            concentration = observed[f"{prefix}concentration"]
            quantities[f"discount{whose}"] = np.mean(discount)
            quantities[f"log concentration{whose}"] = np.log(concentration).mean()
    return {name: float(value) for name, value in quantities.items()}
