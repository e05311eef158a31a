"""Store fragments, but make each new one from bare rules, never from other stored ones."""

from .fragment_grammar import FragmentGrammar
from .settings import GrowPrior


class TreeSubstitutionGrammar(FragmentGrammar):
    """A Bayesian tree-substitution grammar (Cohn, Blunsom and Goldwater, 2010).

    The base distribution is a PCFG with a stop probability for each category of child.
    """

    grow_prior: GrowPrior = (1.0, 1.0)
    base: str = "pcfg"
    coins: str = "category"
