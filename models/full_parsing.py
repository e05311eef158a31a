"""Build everything: no piece larger than a rule is ever stored."""

from ..datasets.grammar import Grammar
from .grammar_model import GrammarModel, Program
from .primitives import choose_rule
from .settings import RulePrior


class FullParsing(GrammarModel):
    """A Dirichlet-multinomial PCFG (Johnson, Griffiths and Goldwater, 2007)."""

    rule_prior: RulePrior = 1.0

    def program(self, grammar: Grammar) -> Program:
        return choose_rule(grammar, self.rule_prior)
