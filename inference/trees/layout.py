"""From a model's settings and a grammar to the kernel's records."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.fragment_grammar import FragmentGrammar
from ...models.grammar_model import GrammarModel
from ...models.memoizer import STEM
from ...models.places import Slot, slots
from ...models.settings import (
    DEFAULT_COIN,
    lookup,
    plain_weight,
    require_known_keys,
    rule_weights,
    stem_hyperparameters,
    stem_weights,
    warn_of_idle_settings,
)
from ..grammar.automaton import Ints
from ..grammar.forest import Forest, rule_categories, variable_categories
from ..grammar.seating import restaurant_key
from ..numerics.hyperparameters import Processes, lay_out_together
from . import state as records
from .state import MOST_FORMS, MOST_PARTS, NONE, SMALL_WORD, State

MAX_CELLS = 500_000_000


def as_fragment_grammar(model: GrammarModel) -> FragmentGrammar:
    """Full listing is the fragment grammar in which every child grows."""
    if isinstance(model, FragmentGrammar):
        return model
    names = ("discount", "concentration", "rule_prior", "memoized")
    return FragmentGrammar(grow_prior=1.0, **{name: getattr(model, name) for name in names})


class Layout:
    """A model's restaurants, rules and coins on one grammar, and any made-up rules after it."""

    def __init__(self, model: GrammarModel, grammar: Grammar, made_up: Sequence[Tree] = ()) -> None:
        self.model = settings = as_fragment_grammar(model)
        self.grammar = grammar
        self.rule_trees = trees = (*grammar.rules, *made_up)
        keys = [restaurant_key(settings, rule) for rule in trees]
        self.keys: list[Hashable] = [key for key in dict.fromkeys(keys) if key is not None]
        is_open = [rule.label in grammar.open_categories and not rule.branches for rule in trees]
        number = {key: at for at, key in enumerate(self.keys)}
        restaurants = Processes("seat", self.keys, settings.discount, settings.concentration)
        stems = Processes(STEM, grammar.open_categories, *stem_hyperparameters(grammar))
        self.hyperparameters = lay_out_together(restaurants, stems)

        self.rules = np.zeros(len(trees), records.RULE)
        plain = plain_weight(settings.rule_prior)
        self.rules["prior"] = rule_weights(grammar, settings.rule_prior) + [
            lookup(settings.rule_prior, rule, plain) for rule in made_up
        ]
        self.rules["category"] = rule_categories(trees, grammar)
        self.rules["restaurant"] = np.where(is_open, NONE, [number.get(key, NONE) for key in keys])
        self.rules["open"] = is_open

        self.first_variable, self.variable_category = variable_categories(grammar)
        self.first_variable = np.pad(self.first_variable, (0, len(made_up)), "edge")
        self.coin_of = np.arange(len(self.variable_category))
        coin_keys: Sequence[Hashable] = [slot for rule in grammar.rules for slot in slots(rule)]
        if settings.coins == "category":
            self.coin_of, coin_keys = self.variable_category, grammar.categories
        self.categories = self._categories()
        self.mixed_categories = [
            name
            for name in grammar.open_categories
            if any(rule.branches for rule in grammar.expansions[name])
        ]
        """The open categories that flip a coin between a stem and another rule."""
        kinds = {name: len(coin_keys) + at for at, name in enumerate(self.mixed_categories)}
        self.rules["kind"] = [kinds.get(rule.label, NONE) for rule in trees]
        weights = stem_weights(grammar, settings.rule_prior)
        coins = [*map(self._coin, coin_keys), *((weights[k], weights[k], 0, 0, 1) for k in kinds)]
        self.coins = np.array(coins, records.COIN)
        self.can_halt = bool(self.coins["halt"][: len(coin_keys)].any())

        require_known_keys("discount", settings.discount, self.keys)
        require_known_keys("concentration", settings.concentration, self.keys)
        require_known_keys("rule_prior", settings.rule_prior, trees)
        require_known_keys("grow_prior", settings.grow_prior, coin_keys)
        if settings.memoized is not None:
            storable = trees if settings.restaurants == "rule" else grammar.categories
            require_known_keys("memoized", dict.fromkeys(settings.memoized), storable)
        warn_of_idle_settings(settings, grammar.stem_categories)

    @cached_property
    def with_made_up(self) -> Grammar:
        """The grammar with the made-up rules after its own."""
        is_same = len(self.rule_trees) == len(self.grammar.rules)
        return self.grammar if is_same else Grammar(self.rule_trees, self.grammar.roots)

    def words(self, forest: Forest, most_analyses: Ints | None = None) -> tuple[Any, Any]:
        """The word and node records of a forest, with room for that many analyses of each."""
        sizes, first = np.diff(forest.starts), forest.per_node(forest.starts[:-1])
        at = np.arange(len(forest.rule)) - first
        has_parent = forest.parent != NONE
        parent = np.where(has_parent, first + forest.parent, first)
        nodes = np.zeros(len(at), records.NODE)
        nodes["rule"], nodes["parent"], nodes["end"] = forest.rule, forest.parent, at + forest.size
        variable = (
            self.first_variable[forest.rule[parent[has_parent]]] + forest.position[has_parent]
        )
        nodes["coin"][has_parent] = self.coin_of[variable]
        # Right to left, a node comes after its ancestors and all that lies to its right.
        nodes["mirror_at"] = _depths(parent, has_parent) + forest.per_node(sizes) - nodes["end"]
        nodes["mirror"][first + nodes["mirror_at"]] = at

        words = np.zeros(len(sizes), records.WORD)
        room = np.ones_like(sizes) if most_analyses is None else most_analyses
        if (room * sizes.astype(float)).sum() > MAX_CELLS:
            raise InputError("these trees are too large and too frequent to be seated by token")
        words["first_node"], words["nodes"] = forest.starts[:-1], sizes
        words["first_slot"] = np.cumsum(room) - room
        words["first_cell"] = np.cumsum(room * sizes) - room * sizes
        # Every count belongs to a category, so distinct categories share none.
        categories = len(self.grammar.categories)
        owner = forest.per_node(np.arange(len(sizes)))
        distinct = np.unique(owner * categories + self.rules["category"][forest.rule]) // categories
        words["repeats"] = np.bincount(distinct, minlength=len(sizes)) < sizes
        return words, nodes

    def empty_state(
        self, words: Any, nodes: Any, pairs: int, tables: int, slots: int, regrown: int = 0
    ) -> State:
        """A state with nobody seated, and room for that many more pairs, tables and slots.

        One move may seat `regrown` tokens afresh.
        """
        rules, largest = len(self.rules), int(words["nodes"].max(initial=1))
        meta = np.zeros(1, records.META)
        meta["per_rule"] = self.model.restaurants == "rule"
        meta["pcfg"] = self.model.base == "pcfg"
        meta["unstored_rules"] = ((self.rules["restaurant"] == NONE) & ~self.rules["open"]).any()
        meta["can_halt"] = self.can_halt
        meta["rules"] = meta["pairs"] = rules
        meta["bucket_mask"] = 2 ** int(pairs + 1).bit_length() - 1
        meta["spare_table"], meta["epoch"] = NONE, 1
        meta["processes"] = len(self.keys) + len(self.grammar.open_categories)
        pool = np.zeros(rules + pairs + 8 * largest, records.PAIR)
        pool["rule"][:rules] = np.arange(rules)
        pool["left"][:rules] = pool["right"][:rules] = pool["first_table"][:rules] = NONE
        last = words[-1] if len(words) and slots else None
        cells = (
            0 if last is None else last["first_cell"] + (slots - last["first_slot"]) * last["nodes"]
        )
        changes = 10 * (max(MOST_PARTS, MOST_FORMS) * (largest + 1) + regrown * SMALL_WORD)
        state = State(
            meta=meta,
            words=words.copy(),
            nodes=nodes,
            slots=np.zeros(slots, records.SLOT),
            cells=np.zeros(cells, records.CELL),
            rules=self.rules.copy(),
            categories=self.categories.copy(),
            coins=self.coins.copy(),
            restaurants=np.zeros(len(self.keys), records.RESTAURANT),
            pairs=pool,
            buckets=np.full(meta["bucket_mask"][0] + 1, NONE, np.int32).view(records.BUCKET),
            tables=np.zeros(tables + 8 * largest, records.TABLE),
            matches=np.zeros(16 * largest + 2 ** (SMALL_WORD + 2), records.MATCH),
            work=np.zeros(largest, records.WORK),
            values=np.zeros(2 * largest, records.VALUE),
            log=np.zeros(changes, records.ENTRY),
        )
        return _measured(state)

    def _categories(self) -> Any:
        names, rules = self.grammar.categories, self.rules
        categories = np.zeros(len(names), records.CATEGORY)
        categories["prior"] = np.bincount(rules["category"], rules["prior"] * ~rules["open"])
        processes = {k: len(self.keys) + at for at, k in enumerate(self.grammar.open_categories)}
        categories["process"] = [processes.get(name, NONE) for name in names]
        return categories

    def restaurant_of(self, rule: Tree) -> Hashable:
        """The key of the restaurant that stores a rule's fragments, or None."""
        is_open = rule.label in self.grammar.open_categories and not rule.branches
        return None if is_open else restaurant_key(self.model, rule)

    def _coin(self, key: Hashable) -> tuple[float, float, int, int, int]:
        is_marker = (key.category if isinstance(key, Slot) else key) in self.grammar.markers
        prior: Any = 1.0 if is_marker else lookup(self.model.grow_prior, key, DEFAULT_COIN)
        return (
            (prior[0], prior[1], 0, 0, 1)
            if isinstance(prior, tuple)
            else (prior, 1 - prior, 0, 0, 0)
        )


def run_pass(function: Callable[..., int], state: State, words: Ints, *arguments: Any) -> State:
    """Run a compiled pass to its end, doubling whichever pool it finds too small."""
    done = 0
    while (done := function(_measured(state), done, words, *arguments)) < len(words):
        name = records.POOLS[state.meta["lacking"][0]]
        old = getattr(state, name)
        larger = np.zeros(2 * len(old), old.dtype)
        larger[: len(old)] = old
        state = state._replace(**{name: larger})
    return state


def _measured(state: State) -> State:
    """Note the pools' sizes afresh, since a state shares `meta` with its enlarged copies."""
    state.meta["pair_room"], state.meta["table_room"] = len(state.pairs), len(state.tables)
    state.meta["match_room"] = len(state.matches)
    return state


def _depths(parent: Ints, has_parent: NDArray[np.bool_]) -> Ints:
    """Each node's number of ancestors, by pointer jumping. A root is its own parent."""
    depth = has_parent.astype(np.int64)
    while (further := depth[parent]).any():
        depth, parent = depth + further, parent[parent]
    return depth
