"""Steps for the words that a table lacks, which are the new words that productivity counts.

Each such word is either made by a rule from a base, or is there for another reason: it is simple,
foreign or mistyped. Both accounts say how many words of that very spelling and frequency the list
should hold, and a step is taken where its account has most of the total.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..affix_lists import Key
from ..word_classes import CONTENT
from .chains import descends_from
from .chance import Slips, spelling_probabilities
from .frequencies import NAME, OTHER
from .rules import Base, Rules
from .steps import Step
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from numpy.typing import NDArray

SURE = 0.9
"""A word is parsed if it is at least this likely to be derived."""

_BANDS = 9
_LISTED_COUNT = 4
"""A word of the table is a real word, so as a base it counts as at least this frequent."""
_MIN_WEIGHT = 0.01
_MIN_RATE = 1e-3
_ROUNDS = 8


class _Cut(NamedTuple):
    word: str
    base: str
    affix: Key
    rate: float
    expected: float


def guess_steps(
    steps: Mapping[str, Step], vocabulary: Vocabulary, settled: Collection[str] = ()
) -> dict[str, tuple[Step, float]]:
    """A step and its probability for each word that has none yet and is likely to be derived."""
    counts, tags = vocabulary.counts, vocabulary.tags
    words = sorted(
        word
        for word, tag in tags.items()
        if tag not in (NAME, OTHER) and word not in steps and word not in settled
    )
    if not words:
        return {}
    rules, habits = Rules(steps.values(), _bases(steps, vocabulary)), _Habits(steps, vocabulary)
    cuts = [
        _Cut(word, base, rule.affix, rate, rate * habits.fit(word, base, rule.affix))
        for word in words
        for rule, base, rate in rules.cuts(word)
        if rate > _MIN_RATE / 100
    ]
    if not cuts:
        return {}
    place = {word: at for at, word in enumerate(words)}
    owner = np.array([place[cut.word] for cut in cuts])
    peers = Counter((_band(counts[word]), tags[word]) for word in words)
    otherwise = spelling_probabilities(words) * [peers[_band(counts[w]), tags[w]] for w in words]
    expected = habits.scaled(cuts, owner, otherwise)
    totals = np.bincount(owner, expected, len(words))
    slips, chosen, found, tried = Slips(counts), dict(steps), {}, set()
    for at in np.argsort(-expected, kind="stable").tolist():
        word, base, affix, rate, _ = cuts[at]
        total, rival = totals[owner[at]], otherwise[owner[at]]
        if word in tried or expected[at] < SURE * (expected[at] + rival):
            continue
        if descends_from(base, word, chosen):
            continue
        tried.add(word)
        if word not in vocabulary.listed:
            rival += _chance_of(counts[word], slips.expected(word, base))
        if rate >= _MIN_RATE and expected[at] >= SURE * (expected[at] + rival):
            chosen[word] = habits.step(word, base, affix)
            found[word] = chosen[word], float(expected[at] / (total + rival))
    return found


def _band(count: int) -> int:
    """Bands of frequency: 1, 2 to 3, 4 to 15, 16 to 63 and so on."""
    return 0 if count == 1 else min((count.bit_length() + 1) // 2, _BANDS - 1)


def _base_band(word: str, vocabulary: Vocabulary) -> int:
    return _band(max(vocabulary.counts.get(word, 0), _LISTED_COUNT * (word in vocabulary.listed)))


def _chance_of(count: int, expected: float) -> float:
    """Roughly, how likely slips are to make this many tokens. They cluster, so the tail is long."""
    return min(1.0, expected / count) ** (1 if count == 1 else 1.5)


def _bases(steps: Mapping[str, Step], vocabulary: Vocabulary) -> dict[str, Base]:
    """The words that may be bases. The table shows how far a word of each frequency is one."""
    counts = vocabulary.counts
    sizes = Counter(map(_band, counts.values()))
    used = Counter(_band(counts[step.base]) for step in steps.values() if step.base in counts)
    usual = (used.total() + 1) / (sizes.total() + 1)
    weights = [(used[band] + 1) / (sizes[band] + 1 / usual) for band in range(_BANDS)]
    weights = np.maximum.accumulate(weights).tolist()
    least = _MIN_WEIGHT * weights[-1]
    bases = {}
    for word in sorted({*counts, *vocabulary.listed}):
        weight = weights[_base_band(word, vocabulary)]
        known = word in vocabulary.listed
        if (known or weight >= least) and (kind := vocabulary.kind(word)) != OTHER:
            bases[word] = Base(kind, max(weight, least))
    return bases


class _Habits:
    """What the table's words show of each affix: its categories, and how frequent its words are."""

    def __init__(self, steps: Mapping[str, Step], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rows = Counter(step.affix for step in steps.values())
        self._tags: dict[tuple[Key, str], Counter[str]] = defaultdict(Counter)
        self._joins: dict[Key, Counter[tuple[str, str]]] = defaultdict(Counter)
        bands = np.zeros((_BANDS, _BANDS))
        for word, base, affix, base_category, category, _ in steps.values():
            self._joins[affix][base_category, category] += 1
            if word in vocabulary.counts:
                bands[_base_band(base, vocabulary), _band(vocabulary.counts[word])] += 1
            tag = vocabulary.tags.get(word, "")
            self._tags[self._tag_key(affix, base)][tag if tag in CONTENT else category] += 1
        self._band_shares = (bands.sum(0) + 1) / (bands.sum() + _BANDS)
        bands += 3 * self._band_shares
        self._bands = (bands / bands.sum(1, keepdims=True)).tolist()

    def _tag_key(self, affix: Key, base: str) -> tuple[Key, str]:
        """Prefixes mostly keep the category of the base, so they are taken together."""
        return (("", True), self._vocabulary.kind(base)) if affix[1] else (affix, "")

    def fit(self, word: str, base: str, affix: Key) -> float:
        """The chance that a derivative of this base has the word's frequency and tag."""
        vocabulary = self._vocabulary
        chance: float = self._bands[_base_band(base, vocabulary)][_band(vocabulary.counts[word])]
        if tag := vocabulary.tags[word]:
            seen = self._tags[self._tag_key(affix, base)]
            chance *= (seen[tag] + 0.25) / (seen.total() + 1)
        return chance

    def scaled(
        self, cuts: list[_Cut], owner: NDArray[np.int64], otherwise: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """Each cut's expected number of words, among those that the table lacks.

        A table misses more of some affixes than of others, and more rare words than common ones.
        Expectation-maximisation finds a factor for each affix and each band of frequency.
        """
        number = {affix: at for at, affix in enumerate(sorted(self._rows))}
        rows = np.array([self._rows[affix] for affix in number], float)
        affix = np.array([number[cut.affix] for cut in cuts])
        band = np.array([_band(self._vocabulary.counts[cut.word]) for cut in cuts])
        listed = np.array([cut.expected for cut in cuts])
        by_affix, by_band = np.ones(len(rows)), np.ones(_BANDS)
        for _ in range(_ROUNDS):
            expected = listed * by_affix[affix] * by_band[band]
            shares = expected / (np.bincount(owner, expected, len(otherwise)) + otherwise)[owner]
            room = self._band_shares * (rows @ by_affix)
            by_band = (np.bincount(band, shares, _BANDS) + 1) / (room + 1)
            room = rows * (self._band_shares @ by_band)
            by_affix = (np.bincount(affix, shares, len(rows)) + 3) / (room + 3)
        result: NDArray[np.float64] = listed * by_affix[affix] * by_band[band]
        return result

    def step(self, word: str, base: str, affix: Key) -> Step:
        """The step, with those of the affix's usual categories that fit the two words best."""
        vocabulary, joins = self._vocabulary, self._joins[affix]
        known = vocabulary.kind(base), vocabulary.listed.get(base)
        tag = vocabulary.tags[word] or vocabulary.listed.get(word)

        def merit(join: tuple[str, str]) -> tuple[float, tuple[str, str]]:
            support = (1 + 7 * (join[0] in known)) * (1 + 3 * (join[1] == tag))
            return joins[join] * support * (0.01 if "" in join else 1), join

        if affix[1] and known[0] in CONTENT and known[0] == (tag or known[0]):
            return Step(word, base, affix, known[0], known[0])
        return Step(word, base, affix, *max(joins, key=merit))
