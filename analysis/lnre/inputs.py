"""Turning what users pass into spectra, and refusing counts that cannot show new words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError, excerpt
from ...datasets.spectrum import Spectra, Spectrum
from ...datasets.tallies import cut_off, refuse_hidden_hapaxes, uncounted

Data = Mapping[Any, Any]
"""A `Corpus`, `Spectra`, one affix's words with their counts, or a dict of those by affix."""

Affixes = str | Iterable[str] | None


def as_spectra(data: Data, affixes: Affixes = None) -> Spectra:
    """The spectra of the affixes that are asked for, or of all."""
    if isinstance(data, Corpus):
        spectra = Spectra.from_corpus(data)
    elif isinstance(data, Spectra):
        spectra = data
    elif not isinstance(data, Mapping):
        raise InputError(f"expected a corpus, spectra or counted words, not {type(data).__name__}")
    elif all(isinstance(own, Iterable) for own in data.values()):
        spectra = Spectra({str(affix): _spectrum(own) for affix, own in data.items()})
    else:
        name = getattr(data, "name", "")
        spectra = Spectra({name or "words": _spectrum(data)}, name)
    title = spectra.name or "the data"
    if not spectra:
        raise InputError(f"no word of {title} has an affix, as (N (A good) ness) has")
    if spectra.whole is not None:
        require_hapaxes(spectra.whole, title)
    spectra = spectra.only(affixes) if affixes else spectra
    if spectra.whole is None:
        for affix, own in spectra.items():
            require_hapaxes(own, f"the list {excerpt(affix)}")
    return spectra


def one_spectrum(words: Mapping[Any, int] | Iterable[int]) -> Spectrum:
    """The spectrum of all the words, whatever their affixes."""
    return require_hapaxes(_spectrum(words), "the list")


def require_hapaxes(spectrum: Spectrum, title: str) -> Spectrum:
    """Refuse a whole list whose counts cannot be those of a text. A toy list may have any."""
    types = spectrum.n_types
    # A very productive affix may repeat hardly a word, so only a list with no repeat is uncounted.
    reason = uncounted(types, types) if spectrum.n_tokens == types else cut_off(spectrum, types)
    refuse_hidden_hapaxes(reason, title)
    return spectrum


def _spectrum(words: Mapping[Any, int] | Iterable[int]) -> Spectrum:
    if isinstance(words, Spectrum):
        return words
    if isinstance(words, Corpus):
        return Spectrum.from_corpus(words)
    if isinstance(words, Spectra):
        raise InputError("these are the spectra of affixes; pick one, as in spectra[affix]")
    if isinstance(words, str) or not isinstance(words, Iterable) or hasattr(words, "columns"):
        raise InputError(f"expected a spectrum or token counts, not {type(words).__name__}")
    if isinstance(words, Mapping) and any(isinstance(key, Integral) for key in words):
        raise InputError(
            "numbers as keys could be frequencies or words; pass Spectrum(mapping) for the first, "
            "or mapping.values() for the second"
        )
    return Spectrum.from_counts(words)
