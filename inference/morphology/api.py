"""`fit` and `load` for models of stems, suffixes and spelling rules."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...datasets.collector import collector_paused
from ...datasets.errors import InputError, excerpt
from ...datasets.words import WordList
from ...models.base import require_one_of
from ...models.morphology import MDLMorphology, PitmanYorMorphology, SignatureGrammar
from ...models.morphology.spelling import Alphabet, Analysis
from ..fits import Sampling
from ..storage import Contents
from .fits import MorphologyFit
from .mdl_fit import MDLFit, MDLPosterior
from .search import search

_CHAIN_OPTIONS = {"chains", "warmup", "draws", "checkpoint"}


def fit(model: MDLMorphology | PitmanYorMorphology, data: Any, **options: Any) -> MorphologyFit:
    """Fit a `WordList`, or a mapping from words to counts.

    `MDLMorphology` searches, with no randomness. With `method="mcmc"`, or any option about chains,
    it then samples rules. With `start`, a `SignatureGrammar`, it looks only for rules to add to it.
    """
    _require_own_program(model)
    if not isinstance(data, Mapping):
        raise InputError(f"{model.name} takes a WordList, such as datasets.read_words(path) gives")
    words = data if isinstance(data, WordList) else WordList(data)
    if isinstance(model, PitmanYorMorphology):
        from .joint_fit import JointFit

        sampling = Sampling.of(options)
        with collector_paused():
            prepared = JointFit.prepare(model, words)
        return prepared.run(sampling)
    asks_for_chains = any(options.get(name) is not None for name in _CHAIN_OPTIONS)
    method = options.pop("method", "mcmc" if asks_for_chains else "search")
    require_one_of("method", method, "search", "mcmc")
    if method == "search" and asks_for_chains:
        raise InputError("the search has no chains; for draws, use method='mcmc'")
    start = options.pop("start", None)
    sampling, alphabet = Sampling.of(options), Alphabet.of(words, model.vowels)
    with collector_paused():
        analyses = None if start is None else _starting_analyses(start, words, alphabet)
        found, lexicon = search(model, words, alphabet, analyses)
        if method == "search":
            return MDLFit(model, words, alphabet, found, lexicon)
    return MDLPosterior(model, words, alphabet, found, lexicon).run(sampling)


def load(model: MDLMorphology | PitmanYorMorphology, contents: Contents) -> MorphologyFit:
    """The fit that a file holds."""
    if isinstance(model, PitmanYorMorphology):
        from .joint_fit import JointFit

        return JointFit.restore(model, contents)
    return MDLFit.restore(model, contents)


def _require_own_program(model: MDLMorphology | PitmanYorMorphology) -> None:
    """The search and the kernel are written for the built-in programs, and would ignore another."""
    built_in = MDLMorphology if isinstance(model, MDLMorphology) else PitmanYorMorphology
    for name in ("__call__", "program", "word", "description_length"):
        if getattr(type(model), name, None) is not getattr(built_in, name, None):
            message = f"{model.name} changes {name}, which fitting would ignore"
            raise InputError(f"{message}; change the settings or the prior instead")


def _starting_analyses(start: Any, words: WordList, alphabet: Alphabet) -> dict[str, Analysis]:
    """Each word's derivation in the largest signature."""
    if not isinstance(start, SignatureGrammar) or start.defaults or start.exceptions:
        raise InputError("start must be a SignatureGrammar that has no rules")
    derivations, analyses = start.derivations(), {}
    for word in words:
        if not (own := derivations.get(start.alphabet.encode(word))):
            raise InputError(f"the starting grammar cannot derive {excerpt(word)}")
        stem, _, change = max(own, key=lambda analysis: len(start.stems[analysis[0]]))
        encoded = alphabet.encode(word)
        analyses[encoded] = (encoded[: len(stem)], encoded[len(stem) :], change)
    return analyses
