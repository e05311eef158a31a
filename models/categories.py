"""Word categories without a teacher: words of one category share their contexts."""

from collections.abc import Mapping, Sequence

from .base import Model, require_positive
from .memoizer import pitman_yor
from .primitives import Urn
from .priors import Prior
from .settings import check_concentration, check_discount


class CategoryMixture(Model):
    """A Pitman-Yor mixture of word types. A category is a Dirichlet-multinomial over cues.

    A number fixes `discount` or `concentration`; left out, each is learned.
    """

    family = "categories"

    discount: float | Prior | None = None
    concentration: float | Prior | None = None
    cue_prior: float = 0.1

    def __post_init__(self) -> None:
        object.__setattr__(self, "discount", check_discount(self.discount))
        object.__setattr__(self, "concentration", check_concentration(self.concentration))
        object.__setattr__(self, "cue_prior", require_positive("cue_prior", self.cue_prior))

    def __call__(self, cues: Sequence[str], tokens: Mapping[str, int]) -> dict[str, list[str]]:
        """Draw a category for each word, and from it that word's number of cue tokens."""
        categories: list[Urn[str]] = []

        @pitman_yor(self.discount, self.concentration, name="seat")
        def category() -> Urn[str]:
            categories.append(Urn(cues, self.cue_prior, name=f"cue of {len(categories)}"))
            return categories[-1]

        drawn = {}
        for word, count in tokens.items():
            cue = category()
            drawn[word] = [cue() for _ in range(count)]
        return drawn
