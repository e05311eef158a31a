"""The learners, which differ only in the cues that they keep."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...datasets.errors import InputError
from ...models.base import require_one_of
from .contexts import SHAPES, Stage
from .timeline import Ints

N_FRAMES = 45
FREQUENT, FLEXIBLE, NO_CONTEXTS = "frequent frames", "flexible frames", "no contexts"
CONTEXT_TYPES = {
    "bigrams": ("a_X", "X_b"),
    "trigrams": ("a_X_b", "a_b_X", "X_a_b"),
    "both": tuple(SHAPES),
}
INFORMATION = ("token", "type", "predictability")
ENDINGS = ("letters", "mdl")


@dataclass(frozen=True)
class Learner:
    """A rule for choosing cues.

    `contexts` is "frequent frames", "flexible frames", "no contexts", or, for contexts chosen by
    salience, "bigrams", "trigrams" or "both". `information` names the factors of salience.
    `endings` adds cues below the word: "letters" or "mdl".

    >>> Learner.parse("bigrams: type+token with letters")
    Learner(contexts='bigrams', information=('token', 'type'), endings='letters')
    """

    contexts: str = "both"
    information: tuple[str, ...] = INFORMATION
    endings: str | None = None

    def __post_init__(self) -> None:
        require_one_of("contexts", self.contexts, FREQUENT, FLEXIBLE, *CONTEXT_TYPES, NO_CONTEXTS)
        given = (self.information,) if isinstance(self.information, str) else self.information
        for factor in given:
            require_one_of("information", factor, *INFORMATION)
        if self.endings is not None:
            require_one_of("endings", self.endings, *ENDINGS)
        salient = self.contexts in CONTEXT_TYPES
        if salient and not given:
            raise InputError(f"salience needs at least one of {', '.join(INFORMATION)}")
        factors = tuple(factor for factor in INFORMATION if salient and factor in given)
        object.__setattr__(self, "information", factors)

    @property
    def name(self) -> str:
        """The name in tables, which `parse` reads back."""
        factors = f": {'+'.join(self.information)}" if self.information else ""
        return f"{self.contexts}{factors}{f' with {self.endings}' if self.endings else ''}"

    @staticmethod
    def parse(name: Learner | str) -> Learner:
        """The learner of a name such as "bigrams: token+type with letters"."""
        if isinstance(name, Learner):
            return name
        cues, _, endings = " ".join(str(name).casefold().split()).partition(" with ")
        contexts, _, factors = cues.partition(":")
        information = tuple(map(str.strip, factors.split("+"))) if factors else INFORMATION
        return Learner(contexts.strip(), information, endings or None)

    def select(self, stage: Stage, predictability: str) -> Ints:
        """The numbers of the contexts that this learner keeps at a stage."""
        if self.contexts == FREQUENT:
            return _frequent_frames(stage)
        if self.contexts == FLEXIBLE:
            return _flexible_frames(stage)
        if self.contexts == NO_CONTEXTS:
            return np.zeros(0, np.int64)
        return _salient(stage, CONTEXT_TYPES[self.contexts], self.information, predictability)


def learner_grid(endings: str | None = None) -> list[Learner]:
    """Both kinds of frame, and each type of context under each combination of information."""
    choices = [choice for size in (1, 2, 3) for choice in combinations(INFORMATION, size)]
    salient = [
        Learner(contexts, choice, endings) for contexts in CONTEXT_TYPES for choice in choices
    ]
    return [Learner(FREQUENT, (), endings), Learner(FLEXIBLE, (), endings), *salient]


def _frequent_frames(stage: Stage) -> Ints:
    """The 45 most frequent pairs of words around a slot (Mintz 2003)."""
    contexts = stage.contexts
    between_words = np.maximum(contexts.first, contexts.second) != contexts.boundary
    frames = np.flatnonzero(contexts.having("a_X_b") & between_words)
    return frames[_most_frequent(stage.tokens[frames])]


def _flexible_frames(stage: Stage) -> Ints:
    """The slots before and after each of the 45 most frequent words (St Clair et al. 2010)."""
    contexts = stage.contexts
    anchored = np.isin(contexts.first, _most_frequent(stage.frequency))
    frames = np.flatnonzero(contexts.having(*CONTEXT_TYPES["bigrams"]) & anchored)
    return frames[stage.tokens[frames] >= 2]


def _most_frequent(counts: Ints) -> Ints:
    """Ties go to the first in the alphabet, and what was heard once is not frequent."""
    ranked = np.argsort(-counts, kind="stable")[:N_FRAMES]
    return np.sort(ranked[counts[ranked] >= 2])


def _salient(
    stage: Stage, shapes: Iterable[str], information: Iterable[str], predictability: str
) -> Ints:
    """Contexts whose factors, each divided by its mean, have a product above 1."""
    statistics = stage.recurrent
    allowed = np.array([shape in shapes for shape in SHAPES])
    rows = allowed[stage.contexts.shape[statistics["contexts"]]]
    contexts: Ints = statistics["contexts"][rows]
    if not len(contexts):
        return contexts
    salience = np.ones(len(contexts))
    for name in information:
        if name == "predictability":
            factor = statistics[predictability][rows]
        else:
            factor = np.log10(statistics[f"{name}s"][rows])
        salience *= factor / factor.mean()
    # Where all contexts score alike, rounding must not lift them over their own mean.
    return contexts[salience > 1 + 1e-12]
