"""Choose the affix first, then store or compute: each affix has a restaurant of its own."""

from .fragment_grammar import FragmentGrammar
from .priors import Beta, LogNormal, Normal
from .settings import Hyperparameter


class AffixGrammar(FragmentGrammar):
    """A fragment grammar whose affixes each have their own rate of coining new words.

    Their discounts and concentrations are learned under shared priors, so that a rare affix
    borrows strength from the others.
    """

    discount: Hyperparameter = Beta(LogNormal(1.0, 1.0), LogNormal(1.0, 1.0))
    concentration: Hyperparameter = LogNormal(Normal(2.0, 2.0), LogNormal(0.0, 0.5))
    restaurants: str = "rule"
