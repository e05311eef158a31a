"""Choose the affix first, then reuse a word or coin one: each affix has a restaurant of its own."""

from .fragment_grammar import FragmentGrammar
from .priors import Beta, LogNormal, Normal
from .settings import GrowPrior, Hyperparameter


class AffixGrammar(FragmentGrammar):
    """A grammar whose affixes each have their own rate of coining words, which it stores whole.

    Their discounts and concentrations are learned under shared priors, so that a rare affix
    borrows strength from the others. A new word's base comes from the bare rules, so an affix runs
    out of new words as it uses up the common bases. Only `seating="by_token"` lets it learn that
    from words which it has coined twice.
    """

    discount: Hyperparameter = Beta(LogNormal(1.0, 1.0), LogNormal(1.0, 1.0))
    concentration: Hyperparameter = LogNormal(Normal(2.0, 2.0), LogNormal(0.0, 0.5))
    grow_prior: GrowPrior = 1.0
    restaurants: str = "rule"
    base: str = "pcfg"
