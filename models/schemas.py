"""Schemas: a change is stored with a partly open shape of stem, and its reliability there."""

from collections.abc import Hashable, Sequence

from ..datasets.errors import InputError
from .base import Model, require_positive, require_whole
from .primitives import coin

Shape = tuple[tuple[Hashable, ...], ...]
"""The parts of a stem, such as its last vowel. Each is described from coarse to fine."""
Grain = tuple[int, ...]
"""How many steps of each part's description to look at."""


def schema(shape: Shape, grain: Grain) -> Shape:
    """What is left of a shape at a grain.

    >>> schema((("voiced", "nasal", "ŋ"), ("high", "ɪ")), (2, 0))
    (('voiced', 'nasal'), ())
    """
    return tuple(part[:steps] for part, steps in zip(shape, grain, strict=True))


class Schemas(Model):
    """Each schema, at every grain, has a learned chance that its stems take a change.

    `prior` is the Beta prior of that reliability: a change is doubted until words show it. To
    judge a form, a speaker recalls `recalled` of the schemas that fit the stem, and goes by the
    most reliable. A word's own forms outweigh the schemas by its count against `concentration`.
    """

    family = "inflection"

    prior: tuple[float, float] = (0.01, 2.0)
    recalled: int = 10
    concentration: float = 0.1

    def __post_init__(self) -> None:
        if not isinstance(self.prior, tuple | list) or len(self.prior) != 2:
            raise InputError(f"prior must be two positive numbers, not {self.prior!r}")
        checked = {
            "prior": tuple(require_positive("prior", own) for own in self.prior),
            "recalled": require_whole("recalled", self.recalled),
            "concentration": require_positive("concentration", self.concentration),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def __call__(self, shapes: Sequence[Shape], grain: Grain) -> list[bool]:
        """Whether each stem takes one change, to a learner who sees stems at this grain."""
        takes_it = coin(self.prior, name="takes")
        return [takes_it(schema(shape, grain)) for shape in shapes]
