"""Three procedures for inflecting a new stem. None is a probability model, so none is a program."""

from ..datasets.errors import InputError
from .base import Model, require_fraction, require_positive


class MinimalGeneralization(Model):
    """Rules with confidences, each the least general that covers some words of one change.

    From *miss*, *missed* and *laugh*, *laughed* comes "add -t after a voiceless fricative". A form
    is as good as the best rule that gives it (Albright and Hayes, 2003). A rule's confidence is a
    lower limit on its share of hits, at the level `confidence`, so wide rules gain on narrow ones.
    With `smoothing`, it is hits / (scope + smoothing) instead, as Wilson and Li (2021) also have.
    """

    family = "inflection"

    confidence: float = 0.55
    smoothing: float | None = None

    def __post_init__(self) -> None:
        if self.smoothing is not None:
            object.__setattr__(self, "smoothing", require_positive("smoothing", self.smoothing))
        object.__setattr__(self, "confidence", require_fraction("confidence", self.confidence))
        if self.confidence < 0.5:
            raise InputError(f"confidence must be at least 0.5, not {self.confidence!r}")


class GeneralizedContext(Model):
    """A form is as good as the stem is similar to the words that change in that way.

    Similarity is exp(-distance / `scale`), summed over the words (Nosofsky, 1990; Albright and
    Hayes, 2003). In the distance, adding or dropping a segment costs `indel`, and replacing one
    costs the share of their natural classes that the two segments do not have in common.
    """

    family = "inflection"

    scale: float = 0.3
    indel: float = 0.6

    def __post_init__(self) -> None:
        for name in ("scale", "indel"):
            object.__setattr__(self, name, require_positive(name, getattr(self, name)))


class TolerancePrinciple(Model):
    """A rule is productive if at most N / ln N of its N words are exceptions (Yang, 2016).

    Where none is, the words are divided by a trait or an ending, and each part is tried again
    (Belth, Payne, Beser, Kodner and Yang, 2021). A stem with no rule copies its nearest neighbour.
    """

    family = "inflection"
