"""Time the generic kernel on a theory that has a program of its own, at several corpus sizes.

python benchmarks/generic_kernel.py
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from wuglab import datasets, models
from wuglab.datasets.corpus import Corpus
from wuglab.datasets.grammar import Grammar
from wuglab.datasets.tree import Tree
from wuglab.inference.generic.kernel import GenericKernel
from wuglab.models.places import Slot

WARMUP, SWEEPS, SAMPLES = 50, 10, 3


class SharedCoins(models.GrammarModel):
    """A fragment grammar with one coin for each pair of parent and child categories."""

    def program(self, grammar: Grammar) -> Callable[[str], Tree]:
        (rule, or_stem), grow = models.vocabulary(grammar), models.coin()

        def child(slot: Slot) -> Tree:
            grown = grow((slot.parent.label, slot.category))
            return fragment(slot.category) if grown else slot.variable

        @or_stem
        @models.pitman_yor()
        def fragment(category: str) -> Tree:
            return models.expand(rule(category), child)

        return fragment


def seconds(job: Callable[[], Any], repeats: int = 1) -> float:
    """The median CPU time of a job."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    return float(np.median(times))


def measure(corpus: Corpus, seating: str, rng: np.random.Generator) -> list[float]:
    """Seconds to trace the corpus, then microseconds per word to sweep and to record a draw."""
    started = time.process_time()
    kernel = GenericKernel(SharedCoins(), corpus, corpus.grammar.opened(), seating)
    tracing = time.process_time() - started
    state = kernel.init(rng, 0)
    seconds(lambda: kernel.sweep(state, rng), WARMUP)
    sweep = seconds(lambda: kernel.sweep(state, rng), SWEEPS)
    draw = seconds(lambda: kernel.observe(state), SWEEPS)
    return [tracing, 1e6 * sweep / len(kernel.units), 1e6 * draw / len(kernel.units)]


def random_types(corpus: Corpus, types: int, rng: np.random.Generator) -> Corpus:
    """That many of a corpus's types, with their counts."""
    return corpus.with_counts(corpus.counts * (rng.permutation(len(corpus)) < types))


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--types", type=int, nargs="+", default=[200, 1000, 5000, 14000])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    english, rng = datasets.load("english-derivation"), np.random.default_rng(options.seed)
    measure(random_types(english, 50, rng), "by_type", rng)  # Compiles the kernel.
    print(
        "| Types | Seating | Tracing, once (s) | Word update (µs) | Recording a draw (µs a word) |"
    )
    print("|---:|---|---:|---:|---:|")
    for seating in ("by_type", "by_token"):
        for types in options.types:
            samples = [
                random_types(english, types, rng) for _ in range(SAMPLES if types < 9999 else 1)
            ]
            tracing, update, draw = np.median([measure(c, seating, rng) for c in samples], axis=0)
            print(
                f"| {types:,} | {seating} | {tracing:.2f} | {update:.1f} | {draw:.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
