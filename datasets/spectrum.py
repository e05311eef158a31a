"""Frequency spectra: how many types occur once, how many twice, and so on."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .errors import InputError, excerpt
from .files import normalize
from .grammar import affix_name
from .tables import parse_count

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .corpus import Corpus

MAX_TOKENS = 10**15


class Spectrum(Mapping[int, int]):
    """An immutable mapping from a frequency to the number of types that have it.

    >>> Spectrum({1: 2, 5: 1})
    <Spectrum: 3 types, 7 tokens, 2 hapaxes>
    >>> Spectrum.from_counts({"kindness": 1, "oddness": 1, "goodness": 5}) == {1: 2, 5: 1}
    True
    """

    def __init__(self, classes: Mapping[int, int]) -> None:
        sizes: Counter[int] = Counter()
        for frequency, types in classes.items():
            if types != 0:
                sizes[parse_count(frequency)] += parse_count(types)
        if not sizes:
            raise InputError("a frequency spectrum needs at least one type")
        self._sizes = dict(sorted(sizes.items()))
        self.n_types = sizes.total()
        self.n_tokens = sum(frequency * types for frequency, types in sizes.items())
        self.n_hapaxes = sizes[1]
        if self.n_tokens > MAX_TOKENS:
            raise InputError(f"{self.n_tokens:,} tokens are over the limit of {MAX_TOKENS:,}")

    @staticmethod
    def from_counts(counts: Mapping[Any, int] | Iterable[int]) -> Spectrum:
        """The spectrum of some words' token counts. A count of zero is no type."""
        values = counts.values() if isinstance(counts, Mapping) else counts
        sizes = Counter(values.tolist() if isinstance(values, np.ndarray) else values)
        del sizes[0]
        return Spectrum(sizes)

    @staticmethod
    def from_corpus(corpus: Corpus) -> Spectrum:
        """The spectrum of all the words, unless their counts are known to hide the hapaxes."""
        corpus.require_hapaxes()
        return Spectrum.from_counts(corpus.counts)

    @cached_property
    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The frequencies in rising order, and the number of types that have each."""
        both = np.array([list(self._sizes), list(self._sizes.values())], float)
        both.flags.writeable = False
        return both[0], both[1]

    def head(self, classes: int) -> NDArray[Any]:
        """The numbers of types that occur 1 … `classes` times."""
        return np.array([self._sizes.get(m, 0) for m in range(1, classes + 1)])

    def __getitem__(self, frequency: int) -> int:
        return self._sizes[frequency]

    def __iter__(self) -> Iterator[int]:
        return iter(self._sizes)

    def __len__(self) -> int:
        return len(self._sizes)

    def __repr__(self) -> str:
        counts = f"{self.n_types:,} types, {self.n_tokens:,} tokens, {self.n_hapaxes:,} hapaxes"
        return f"<Spectrum: {counts}>"


class Spectra(Mapping[str, Spectrum]):
    """An immutable mapping from affixes to their spectra, those with most types first.

    `whole` is the spectrum of the corpus that they are part of, where that is known.
    """

    def __init__(
        self,
        affixes: Mapping[str, Spectrum],
        name: str = "",
        whole: Spectrum | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        self._affixes = dict(sorted(affixes.items(), key=lambda own: (-own[1].n_types, own[0])))
        self.name = name
        self.whole = whole
        if whole is not None and any(
            types > whole.get(m, 0) for own in affixes.values() for m, types in own.items()
        ):
            raise InputError("an affix has types that the spectrum of the whole corpus lacks")
        self.notes = tuple(notes)
        """How the input was read, in sentences."""

    @staticmethod
    def from_corpus(corpus: Corpus) -> Spectra:
        """A word belongs to the affix at its top."""
        counts = defaultdict(list)
        for tree, count in zip(corpus, corpus.counts.tolist(), strict=True):
            counts[affix_name(tree)].append(count)
        affixes = {name: Spectrum.from_counts(own) for name, own in counts.items() if name}
        return Spectra(affixes, corpus.name, Spectrum.from_corpus(corpus), corpus.notes)

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the content, whatever file it was read from."""
        parts = [(name, list(own.items())) for name, own in self.items()]
        whole = list(self.whole.items()) if self.whole else []
        return hashlib.sha256(repr([parts, whole]).encode()).hexdigest()

    def find(self, affix: str) -> list[str]:
        """The names that an affix stands for: `-ness` or `ness` for `ness:A>N` and `ness:N>N`."""
        if (wanted := normalize(affix).strip()) in self:
            return [wanted]

        forms = {name: name.partition(":")[0].casefold() for name in self}
        typed = wanted.casefold()
        # A corpus names a suffix with no hyphen, so `al` is the suffix if there is also an `al-`.
        names = [name for name in self if forms[name] in (typed, typed.removeprefix("-"))]
        names = names or [name for name in self if forms[name].strip("-") == typed.strip("-")]
        if not names:
            known = ", ".join(list(self)[:8]) + (", …" if len(self) > 8 else "")
            raise InputError(
                f"{self.name or 'the data'} has no affix {excerpt(affix)}; it has {known}"
            )
        return names

    def only(self, affixes: str | Iterable[str]) -> Spectra:
        """Just these affixes, still as a part of the same corpus."""
        wanted = [affixes] if isinstance(affixes, str) else affixes
        kept = {name: self[name] for affix in wanted for name in self.find(affix)}
        return Spectra(kept, self.name, self.whole, self.notes)

    def __getitem__(self, affix: str) -> Spectrum:
        return self._affixes[affix]

    def __iter__(self) -> Iterator[str]:
        return iter(self._affixes)

    def __len__(self) -> int:
        return len(self._affixes)

    def __repr__(self) -> str:
        return f"<{f'Spectra {self.name}'.strip()}: {len(self):,} affixes>"
