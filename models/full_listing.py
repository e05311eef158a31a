"""Store everything whole: what has been built once is reused as a unit."""

from collections.abc import Collection

from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from .grammar_model import GrammarModel, Program
from .memoizer import pitman_yor
from .places import expand
from .primitives import vocabulary
from .settings import Hyperparameter, RulePrior


class FullListing(GrammarModel):
    """An adaptor grammar that adapts every category, or those in `memoized`."""

    discount: Hyperparameter = None
    concentration: Hyperparameter = None
    rule_prior: RulePrior = 1.0
    memoized: Collection[str] | None = None

    def program(self, grammar: Grammar) -> Program:
        rule, or_stem = vocabulary(grammar, self.rule_prior)

        @or_stem
        @pitman_yor(self.discount, self.concentration, self.memoized, name="seat")
        def fragment(category: str) -> Tree:
            # Every child is stored inside; the fragment grammar flips a coin here.
            return expand(rule(category), lambda slot: fragment(slot.category))

        return fragment
