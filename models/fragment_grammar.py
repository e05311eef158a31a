"""Infer what to store: a stored piece may leave any of its children open."""

from collections.abc import Collection

from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from .base import require_one_of
from .grammar_model import GrammarModel, Program
from .memoizer import pitman_yor
from .places import Slot, expand
from .primitives import coin, vocabulary
from .settings import GrowPrior, Hyperparameter, RulePrior


class FragmentGrammar(GrammarModel):
    """The fragment grammar (O'Donnell, Goodman and Tenenbaum, 2009), and its near relatives."""

    discount: Hyperparameter = None
    concentration: Hyperparameter = None
    rule_prior: RulePrior = 1.0
    grow_prior: GrowPrior = (0.5, 0.5)
    memoized: Collection[str] | None = None
    restaurants: str = "category"
    """One for each "category", or for each "rule" that has a variable."""
    base: str = "recursive"
    """A grown child comes from its own restaurant ("recursive") or from the rules ("pcfg")."""
    coins: str = "slot"
    """One for each "slot" of each rule, or for each "category" of child."""

    def program(self, grammar: Grammar) -> Program:
        rule, or_stem = vocabulary(grammar, self.rule_prior)
        grow = coin(self.grow_prior)
        memoize = pitman_yor(self.discount, self.concentration, self.memoized, name="seat")

        def child(slot: Slot) -> Tree:
            # The coin is all that sets this theory apart from full listing.
            key = slot if self.coins == "slot" else slot.category
            grown = slot.category in grammar.markers or grow(key)
            return inner(slot.category) if grown else slot.variable

        def compute(category: str) -> Tree:
            return expand(rule(category), child)

        def rule_first(category: str) -> Tree:
            chosen = rule(category)
            return stored(chosen) if chosen.branches else chosen

        stored = memoize(lambda chosen: expand(chosen, child))
        fragment = or_stem(memoize(compute) if self.restaurants == "category" else rule_first)
        inner = fragment if self.base == "recursive" else or_stem(compute)
        return fragment

    def __post_init__(self) -> None:
        super().__post_init__()
        require_one_of("restaurants", self.restaurants, "category", "rule")
        require_one_of("base", self.base, "recursive", "pcfg")
        require_one_of("coins", self.coins, "slot", "category")
