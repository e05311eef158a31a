"""States as plain arrays, numbered in an order that does not depend on the chain's history."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..chains import Arrays
from ..grammar.automaton import Ints
from ..grammar.forest import ranges
from ..numerics.hyperparameters import NODE
from ..numerics.jit import compiled
from .counts import TABLE, new_table, record
from .hyperparameters import apply_hyperparameters
from .layout import run_pass
from .rows import view
from .state import NONE, State
from .store import intern, take_word


def export_counts(state: State) -> tuple[Arrays, Ints]:
    """All that prediction needs, and the old number of each pair that is kept.

    Pair r is rule r. Each later pair has a `left` and a `right` part, or −1 for a variable.
    """
    rules, used = len(state.rules), int(state.meta["pairs"][0])
    numbers = np.zeros(used + 2, np.int64)
    _mark_stored(state.pairs[:used], rules, numbers)
    run_pass(_number_pairs, state, np.arange(len(state.words)), numbers)
    kept = np.empty(numbers[used], np.int64)
    live = np.flatnonzero(numbers[:used] >= 0)
    kept[numbers[live]] = live
    pairs = state.pairs
    arrays = {
        "left": numbers[pairs["left"][kept[rules:]]].astype(np.int32),
        "right": numbers[pairs["right"][kept[rules:]]].astype(np.int32),
        "customers": pairs["customers"][kept],
        "tables": pairs["tables"][kept],
        "rule_uses": state.rules["uses"].copy(),
        "grown": state.coins["grown"].copy(),
        "halted": state.coins["halted"].copy(),
    }
    return arrays, kept


def export_state(state: State) -> Arrays:
    """The counts, each fragment's tables in order, and each word's analyses."""
    arrays, kept = export_counts(state)
    order = _list_tables(state, kept, int(arrays["tables"].sum()))
    numbers = np.full(len(state.tables) + 1, NONE, np.int32)
    numbers[order] = np.arange(len(order))
    analyses = state.words["slots"].copy()
    slots, cells = _in_use(state.words, analyses)
    return arrays | {
        "table_customers": state.tables["customers"][order],
        "table_loose": state.tables["loose"][order],
        "analyses": analyses,
        "analysis_tokens": state.slots["tokens"][slots],
        "cuts": state.cells["cut"][cells].astype(np.int8),
        "seats": numbers[state.cells["table"][cells]],
    }


def import_counts(state: State, arrays: Arrays, saved_rules: int) -> Ints:
    """Replace a state's counts, without tables, and return its number for each saved pair.

    The state may have made-up rules after the saved ones, and pairs from other draws.
    """
    numbers = intern_all(state, arrays, saved_rules)
    rules, used = state.rules, state.meta["pairs"][0]
    restaurant = rules["restaurant"][state.pairs["rule"][numbers]] + 1
    for name in ("customers", "tables"):
        state.pairs[name][:used] = 0
        state.pairs[name][numbers] = arrays[name]
        totals = np.bincount(restaurant, arrays[name], len(state.restaurants) + 1)
        state.restaurants[name] = totals[1:]
    _import_uses(state, arrays, saved_rules)
    nodes = np.zeros(len(arrays["hyperparameters"]), NODE)
    nodes["value"] = arrays["hyperparameters"]
    apply_hyperparameters(state, nodes)
    return numbers


def import_state(state: State, arrays: Arrays) -> None:
    """Fill an empty state from `export_state`."""
    numbers = intern_all(state, arrays, len(state.rules))
    _import_uses(state, arrays, len(state.rules))
    pairs = np.repeat(numbers, arrays["tables"])
    _open_tables(state, pairs, arrays["table_customers"], arrays["table_loose"])
    words, analyses = state.words, arrays["analyses"]
    slots, cells = _in_use(words, analyses)
    owners = np.repeat(np.arange(len(words)), analyses)
    words["slots"] = analyses
    words["tokens"] = np.bincount(owners, arrays["analysis_tokens"], len(words))
    state.slots["tokens"][slots] = arrays["analysis_tokens"]
    state.cells["cut"][cells], state.cells["table"][cells] = arrays["cuts"], arrays["seats"]


def intern_all(state: State, arrays: Arrays, saved_rules: int) -> Ints:
    """The state's number for each saved pair. It must have room for those that are new."""
    assert state.meta["pairs"][0] + len(arrays["left"]) <= len(state.pairs)
    numbers = np.arange(saved_rules + len(arrays["left"]))
    _intern_pairs(state, arrays["left"], arrays["right"], numbers)
    return numbers


def _import_uses(state: State, arrays: Arrays, saved_rules: int) -> None:
    state.rules["uses"][:saved_rules] = arrays["rule_uses"]
    category, uses, is_open = (state.rules[name] for name in ("category", "uses", "open"))
    totals = {"uses": uses * ~is_open, "stem_uses": uses * is_open, "stems": (uses > 0) * is_open}
    for name, counts in totals.items():
        state.categories[name] = np.bincount(category, counts)
    state.coins["grown"], state.coins["halted"] = arrays["grown"], arrays["halted"]


def _in_use(words: Any, analyses: Ints) -> tuple[Ints, Ints]:
    return ranges(words["first_slot"], analyses), ranges(
        words["first_cell"], analyses * words["nodes"]
    )


_UNUSED, _WANTED = -1, -2


@compiled
def _mark_stored(pairs: Any, rules: int, numbers: Ints) -> None:
    """Mark stored fragments and their parts. The last two places hold a counter and NONE."""
    for number in range(len(numbers)):
        numbers[number] = number if number < rules else _UNUSED
    for number in range(len(pairs) - 1, rules - 1, -1):
        pair = pairs[number]
        if pair.tables > 0 or numbers[number] == _WANTED:
            numbers[number] = _WANTED
            if pair.left >= rules:
                numbers[pair.left] = _WANTED
            if pair.right >= rules:
                numbers[pair.right] = _WANTED
    numbers[-2] = rules


@compiled
def _number_pairs(state: State, done: int, words: Ints, numbers: Ints) -> int:
    s = view(state)
    for step in range(done, len(words)):
        if not take_word(s, words[step]):
            return step
        for match in range(s.work[0].end_match):
            if numbers[s.matches[match].pair] == _WANTED:
                numbers[s.matches[match].pair] = numbers[-2]
                numbers[-2] += 1
    return len(words)


@compiled
def _list_tables(state: State, pairs: Ints, count: int) -> Ints:
    order, found = np.empty(count, np.int64), 0
    for pair in pairs:
        table = state.pairs[pair].first_table
        while table != NONE:
            order[found], table = table, state.tables[table].next
            found += 1
    return order


@compiled
def _intern_pairs(state: State, left: Ints, right: Ints, numbers: Ints) -> None:
    s, rules = view(state), len(numbers) - len(left)
    for at in range(len(left)):
        grown = NONE if right[at] == NONE else numbers[right[at]]
        numbers[rules + at] = intern(s, numbers[left[at]], grown)


@compiled
def _open_tables(state: State, pairs: Ints, customers: Ints, loose: Ints) -> None:
    s = view(state)
    for at in range(len(pairs)):
        record(s, TABLE, new_table(s, pairs[at]), customers[at], loose[at])
        s.meta[0].logged, s.meta[0].owed = 0, 0.0
