"""The compiled pass that parses many strings under one frozen grammar."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled
from .chart import Chart, choose_rule, inside, log_inside, push, push_children
from .trie import Floats, Ints, Rules, Trie, plant

PARSED, CHART_FULL, OUTPUT_FULL = range(3)


@compiled
def parse_strings(
    trie: Trie,
    chart: Chart,
    rules: Rules,
    root: int,
    tokens: NDArray[np.int32],
    ends: Ints,
    mode: int,
    log_weights: Floats,
    derivations: Ints,
    counts: Ints,
    rng: np.random.Generator,
) -> int:
    """Fill in each string's log weight, and draw as many derivations as `counts` has columns.

    A derivation is its rules, parents first, and `counts` gets their number: 0 if there is none.
    """
    plant(trie, rules)
    written = 0
    for string in range(len(ends) - 1):
        length = ends[string + 1] - ends[string]
        if not inside(trie, chart, tokens[ends[string] : ends[string + 1]], mode):
            return CHART_FULL
        log_weights[string] = log_inside(chart, root, length)
        for sample in range(counts.shape[1]):
            first = written
            top = push(chart.tasks, 0, root, 0, length) if log_weights[string] > -np.inf else 0
            while top:
                top -= 1
                task = chart.tasks[top]
                if task.symbol < trie.size[0].nonterminals:
                    if written == len(derivations):
                        return OUTPUT_FULL
                    rule, item = choose_rule(trie, chart, task, len(rules.heads), rng)
                    derivations[written] = rule
                    written += 1
                    top = push_children(trie, chart, item, task.start, task.end, top, rng)
            counts[string, sample] = written - first
    return PARSED
