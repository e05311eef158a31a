"""How a fit divides its choice among the inflection classes, given a stem and a slot."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.tree import Tree
from ...datasets.verbs import PAST_SLOTS, REGULAR_CLASS, inflection_class, known_verbs, verb_parts
from ..intervals import bounds

if TYPE_CHECKING:
    from ...inference.grammar.automaton import Floats
    from ...inference.grammar.base import GrammarFit

REGULAR = REGULAR_CLASS["PAST"]
MADE_UP = "(made up)"
"""Stands for every stem that a fit has not heard, since it cannot tell them apart."""
UNHEARD = "(unheard)"
"""Stands for every class that a slot has not been heard with, in an open vocabulary."""
SCORES_PER_BATCH = 8_000_000


class Cell(NamedTuple):
    """A verb in one of the two past slots, with its right classes, the usual one first."""

    lemma: str
    slot: str
    right: tuple[str, ...]
    tokens: int

    @property
    def kind(self) -> str:
        """The test set: irregular, regular or unattested."""
        if self.lemma == MADE_UP:
            return "unattested"
        return "regular" if self.right[0] == REGULAR else "irregular"


class Outcomes(NamedTuple):
    """Three measures, each by draw and cell."""

    correct: Floats
    log_odds: Floats
    overregularized: Floats
    """P(wrong -ed) / (P(wrong -ed) + P(right)), as errors are counted in children's speech."""


def heard_classes(corpus: Corpus) -> dict[tuple[str, str], Counter[str]]:
    """For each lemma and past slot in a corpus of verb trees, the tokens of each class."""
    heard: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for tree, count in zip(corpus.trees, corpus.counts.tolist(), strict=True):
        lemma, slot, inflection = verb_parts(tree)
        if slot in PAST_SLOTS:
            heard[lemma, slot][inflection] += count
    return dict(heard)


def right_classes(lemma: str, slot: str, heard: Counter[str]) -> tuple[str, ...]:
    """The commonest class heard, and any other that the dictionary allows (dreamed, dreamt).

    For a form that was never heard it is the dictionary's usual class, else the regular one.
    """
    forms = known_verbs().get(lemma, {}).get(slot, ())
    listed = [inflection_class(lemma, slot, form) for form in forms]
    if not heard:
        return (listed[0] if listed else REGULAR,)
    usual, *others = (name for name, _ in heard.most_common())
    return (usual, *(name for name in others if name in listed))


def attested_cells(corpus: Corpus) -> list[Cell]:
    """Every past and participle of a corpus."""
    cells = [
        Cell(lemma, slot, right_classes(lemma, slot, heard), heard.total())
        for (lemma, slot), heard in heard_classes(corpus).items()
    ]
    if not cells:
        raise InputError("none of the verbs is a past or a participle", corpus.name or None)
    return cells


def class_chances(fit: GrammarFit, lemmas: Sequence[str], slot: str) -> tuple[list[str], Floats]:
    """The slot's classes, and P(class | stem, slot) by draw, lemma and class."""
    if not (endings := heard_endings(fit, slot)):
        raise InputError(f"the fit has heard no verb in the slot {slot}")
    new = (Tree(slot, [UNHEARD]),) if fit.grammar.open else ()
    endings += new
    unheard = Tree("STEM", [MADE_UP])
    given = (Tree("STEM", [lemma]) for lemma in lemmas)
    stems = [stem if stem in fit.grammar.index else unheard for stem in given]

    def score(batch: Sequence[Tree], made_up: bool) -> dict[Tree, Floats]:
        trees = _all_forms(tuple(batch), endings)
        scores = fit.state_log_probs(trees, (*batch, *new) if made_up else new)
        by_stem = scores.reshape(len(scores), len(batch), -1).swapaxes(0, 1)
        return dict(zip(batch, softmax(by_stem, axis=2), strict=True))

    # The made-up stem is scored apart, since a closed vocabulary would gain a rule by it.
    scored = score([unheard], True) if unheard in stems else {}
    if heard := [stem for stem in dict.fromkeys(stems) if stem != unheard]:
        scored |= score(heard, False)
    return [e.leaves[0] for e in endings], np.stack([scored[stem] for stem in stems], axis=1)


@lru_cache(maxsize=4)
def _all_forms(stems: tuple[Tree, ...], endings: tuple[Tree, ...]) -> list[Tree]:
    """Each stem with each ending. Every model is asked about the same ones."""
    inflections = [Tree("INFL", [ending]) for ending in endings]
    return [Tree("V", (stem, inflection)) for stem in stems for inflection in inflections]


def outcomes(fits: Mapping[str, GrammarFit], cells: Sequence[Cell]) -> dict[str, Outcomes]:
    """How well each fit inflects each cell, against every other class of the slot.

    A right class that a fit has not heard is given the whole chance that a class is new.
    """
    sums = {name: np.zeros((3, fit.n_states, len(cells))) for name, fit in fits.items()}
    for slot in PAST_SLOTS:
        own = [at for at, cell in enumerate(cells) if cell.slot == slot]
        each = max(f.n_states * len(heard_endings(f, slot)) for f in fits.values())
        size = max(1, SCORES_PER_BATCH // max(1, each))
        for batch in (own[start : start + size] for start in range(0, len(own), size)):
            # The fits take a batch in turn, while its trees are still cached.
            for name, fit in fits.items():
                sums[name][:, :, batch] = _sums(fit, [cells[at] for at in batch], slot)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            name: Outcomes(right, np.log(right) - np.log(wrong), np.nan_to_num(ed / (ed + right)))
            for name, (right, wrong, ed) in sums.items()
        }


def _sums(fit: GrammarFit, cells: Sequence[Cell], slot: str) -> list[Floats]:
    """By draw and cell, the chances of a right class, of a wrong one, and of a wrong -ed."""
    classes, chances = class_chances(fit, [cell.lemma for cell in cells], slot)
    is_right = np.array([[name in cell.right for name in classes] for cell in cells])
    if fit.grammar.open:
        is_right[:, -1] = ~is_right.any(axis=1)
    masks = (is_right, ~is_right, ~is_right & (np.array(classes) == REGULAR))
    return [np.einsum("dvc,vc->dv", chances, 1.0 * mask) for mask in masks]


def heard_endings(fit: GrammarFit, slot: str) -> tuple[Tree, ...]:
    """The slot's classes that a fit tells apart: its corpus's, or all of a closed grammar's."""
    grammar = fit.corpus.grammar if fit.grammar.open else fit.grammar
    return grammar.expansions.get(slot, ())


def weightings(cells: Iterable[Cell]) -> Mapping[str, Floats]:
    """The weights that average over cells by token and by type."""
    tokens = np.array([cell.tokens for cell in cells], float)
    return {"token": tokens / tokens.sum(), "type": np.full(len(tokens), 1 / len(tokens))}


def estimate(name: str, draws: ArrayLike) -> dict[str, Floats]:
    """The mean over the first axis, and its 95% interval as `_low` and `_high`."""
    # Log odds are infinite where a slot has one class.
    with np.errstate(invalid="ignore"):
        low, high = bounds(draws)
    return {name: np.asarray(draws).mean(axis=0), f"{name}_low": low, f"{name}_high": high}
