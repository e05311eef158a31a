"""What speaks for and against each cut of a word, as columns of numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from .chance import Slips, spelling_probabilities
from .frequencies import NAME, OTHER
from .rules import Base, Cut, Rules
from .steps import Step
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BANDS = 9
_LISTED_COUNT = 4
"""A word of the table is a real word, so as a base it counts as at least this frequent."""
_MIN_WEIGHT = 0.005
_HOPELESS = 0.02


class Evidence(NamedTuple):
    """A row for each cut. The cuts of one word stand together."""

    cuts: list[Cut]
    owner: NDArray[np.int64]
    """The word's number."""
    listed: NDArray[np.bool_]
    """Whether the cut is the step that the table gives the word."""
    odds: NDArray[np.float64]
    """The log of how many such words derivation would make, over how many chance would."""
    cues: dict[str, NDArray[np.int64]]
    """What tells one cut of a word from another, each as levels numbered from 0."""
    measures: dict[str, NDArray[np.float64]]
    """What tells a derived word from one that only looks so."""


def weigh(words: Sequence[str], steps: Mapping[str, Step], vocabulary: Vocabulary) -> Evidence:
    """The cuts of these words. One that has a step is treated as though the table lacked it."""
    bases = _bases(steps, vocabulary)
    rules = Rules(steps.values(), bases)
    cuts = [cut for word in words for cut in rules.cuts(word)]
    table = _expectations(words, cuts, steps, vocabulary, bases)
    table = table[table["ratio"] > _HOPELESS]
    cuts = [cuts[at] for at in table.index.tolist()]
    column = {name: table[name].to_numpy() for name in table}
    count, base_count, ratio = column["count"], column["base_count"], column["ratio"]

    slips = Slips(vocabulary.counts)
    mistyped = {word: slips.mistyped(word) for word in {cut.word for cut in cuts}}
    slip = np.array([mistyped[c.word] + slips.run_together(c.word, c.base) for c in cuts]) / count
    uses = Counter(word for step in steps.values() for word in step[:2])
    base_rows = np.array([uses.get(cut.base, 0) for cut in cuts], np.int64) - column["listed"]
    base, share = _levels(cut.base for cut in cuts), ratio / (1 + ratio)
    family = np.bincount(base, share)[base] - share + 0.1
    stem = np.array([len(cut.base) - len(cut.rule.change.dropped) for cut in cuts], np.int64)
    twins = _commonest_by_stem({cut.base for cut in cuts}, vocabulary.counts)
    twin = np.array([twins[cut.base] for cut in cuts])
    rows = np.array([cut.rows for cut in cuts]) + 0.5
    cues = {
        "affix": column["affix"],
        "rate": _steps(column["rate"], 0.7) * 2 + column["is_prefix"],
        "accent": _steps(column["accent"], 1.0),
        "tag": _steps(column["tag_fit"], 0.5),
        "rule's rows": _steps(rows, 0.8),
        "frequencies": _band(count) * _BANDS + _band(base_count),
        "base's count": _steps(base_count + 0.5, 0.7),
        "base's rows and category": np.minimum(base_rows, 3) + 4 * column["kind"],
        "base's family": _steps(family, 0.7),
        "stem's length": np.minimum(stem, 9) * 2 + column["is_prefix"],
        "base's commoner twin": _steps(((twin + 1) / (base_count + 1)).clip(1, 150), 1.0),
    }
    is_verb = np.array([vocabulary.tags[cut.word] == "V" for cut in cuts], bool)
    letters = np.array([len(cut.rule.affix[0]) for cut in cuts], float)
    common = np.log(count / max(10, 1e-6 * sum(vocabulary.counts.values()))).clip(0, 3) / 3
    doubts = 0.2 + column["is_prefix"] + ((stem < 4) | (column["rate"] < 0.01))
    untagged = np.array([not vocabulary.tags[cut.word] for cut in cuts], bool)
    is_ending = np.array([len(cut.rule.change.added) < 3 for cut in cuts], bool)
    is_ending &= ~column["is_prefix"]
    measures = {
        # A list with no tags usually counts inflected forms, which are no new words and no bases.
        "perhaps inflected": untagged * (2.0 * is_ending + (base_rows < 1)),
        "affix's length": np.minimum(letters, 4),
        # Such an affix is hard to tell from an ending of gender or person.
        "affix of one letter": 1.0 * (letters == 1),
        # A common word has often left its parts behind, and one wrong parse brings many tokens.
        "common and doubtful": common * doubts,
        "odds against chance": np.log(ratio).clip(-4, 8),
        "stem's length": np.minimum(stem, 7.0),
        "rule's rows": np.log(rows),
        "rule's rate": np.log(column["rate"]),
        # How many other words look as if they were built on this base.
        "base's family": np.log(family),
        "tag's fit": np.log(column["tag_fit"]),
        "slips": np.log(slip + 1e-3).clip(-7, 1),
        "commoner than base": np.log(count / (base_count + 1)).clip(-3, 3),
        # Lemmatisers make up verbs for words that they do not know.
        "suffixed verb": 1.0 * (is_verb & ~column["is_prefix"]),
    }
    odds = np.log(ratio / (1 + slip / column["chance"])).clip(-30, 30)
    levels = {name: _levels(values) for name, values in cues.items()}
    return Evidence(cuts, column["owner"], column["listed"], odds, levels, measures)


def _expectations(
    words: Sequence[str],
    cuts: Sequence[Cut],
    steps: Mapping[str, Step],
    vocabulary: Vocabulary,
    bases: Mapping[str, Base],
) -> pd.DataFrame:
    """For each cut, how many words of that spelling, tag and frequency the list should hold by
    chance, and the `ratio` to this of the number that its rule would make."""
    counts, place = vocabulary.counts, {word: at for at, word in enumerate(words)}
    owner = np.array([place[cut.word] for cut in cuts], np.int64)
    count = np.array([counts[word] for word in words])
    tag, band = _levels(vocabulary.tags[word] for word in words), _band(count)
    peers = np.bincount(group := band * (tag.max() + 1) + tag)[group]
    chance = np.maximum(spelling_probabilities(words) * peers, 1e-30)[owner]

    base_count = np.array([counts.get(cut.base, 0) for cut in cuts], np.int64)
    affix = _levels(cut.rule.affix for cut in cuts)
    kind = _levels(bases[cut.base].kind for cut in cuts)
    is_prefix = np.array([cut.rule.affix[1] for cut in cuts], bool)
    listed = np.array(
        [c.word in steps and steps[c.word][1:3] == (c.base, c.rule.affix) for c in cuts], bool
    )
    rate, accent = np.array([cut.rate for cut in cuts]), np.array([cut.accent for cut in cuts])
    # Prefixes mostly keep the category of the base, so for them it is that which tells the tag.
    tag_fit = _given(tag[owner], np.where(is_prefix, len(cuts) + kind, affix), listed)
    made = rate * accent * np.array([bases[cut.base].weight for cut in cuts])
    # That a table holds few rare words is no evidence against them.
    least = 0.2 * np.bincount(band)[band[owner]] / len(words)
    made *= tag_fit * np.maximum(_given(band[owner], _band(base_count), listed), least)
    return pd.DataFrame(
        {"owner": owner, "count": count[owner], "base_count": base_count, "listed": listed}
        | {"affix": affix, "kind": kind, "is_prefix": is_prefix, "rate": rate, "accent": accent}
        | {"tag_fit": tag_fit, "chance": chance, "ratio": made / chance}
    )


def _band(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Bands of frequency: 1, 2 to 3, 4 to 15, 16 to 63 and so on."""
    return np.searchsorted([2, *4 ** np.arange(1, _BANDS - 1)], counts, side="right")


def _levels(values: Iterable[object]) -> NDArray[np.int64]:
    own = values if isinstance(values, np.ndarray) else np.fromiter(values, object)
    levels: NDArray[np.int64] = pd.factorize(own)[0]
    return levels


def _steps(values: NDArray[np.float64], width: float) -> NDArray[np.int64]:
    """The logarithms, in steps of this width."""
    return np.floor(np.log(values) / width).astype(np.int64)


def _given(
    outcome: NDArray[np.int64], condition: NDArray[np.int64], listed: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """How often the listed cuts with each row's condition have its outcome."""
    condition, size = _levels(condition), outcome.max(initial=0) + 1
    table = np.zeros((condition.max(initial=0) + 1, size))
    np.add.at(table, (condition[listed], outcome[listed]), 1)
    table += 2 * (table.sum(0) + 1) / (table.sum() + size)
    shares: NDArray[np.float64] = (table / table.sum(1, keepdims=True))[condition, outcome]
    return shares


def _commonest_by_stem(words: Collection[str], counts: Mapping[str, int]) -> dict[str, int]:
    """For each word, the highest count of one that differs from it at most in the last letter.

    A word with a far commoner twin is probably an inflected or mistyped form of it.
    """
    commonest = dict.fromkeys((word[:-1] for word in words), 0)
    for word, count in counts.items():
        for stem in (word[:-1], word) if count > 1 else ():
            if count > commonest.get(stem, count):
                commonest[stem] = count
    return {word: commonest[word[:-1]] for word in words}


def _bases(steps: Mapping[str, Step], vocabulary: Vocabulary) -> dict[str, Base]:
    """The words that may be bases. The table shows how often a word of each frequency is one."""
    counts, listed = vocabulary.counts, vocabulary.listed
    sizes = np.bincount(_band(np.fromiter(counts.values(), np.int64)), minlength=_BANDS)
    own = np.array([counts[step.base] for step in steps.values() if step.base in counts], np.int64)
    used = np.bincount(_band(own), minlength=_BANDS)
    usual = (used.sum() + 1) / (sizes.sum() + 1)
    weights = np.maximum.accumulate((used + 1) / (sizes + 1 / usual))
    words = sorted({*counts, *listed})
    known = np.array([max(counts.get(word, 0), _LISTED_COUNT * (word in listed)) for word in words])
    bases = {}
    for word, weight in zip(words, weights[_band(known)].tolist(), strict=True):
        least = _MIN_WEIGHT * (10 if vocabulary.tags.get(word) == NAME else 1)
        if (weight >= least or word in listed) and (kind := vocabulary.kind(word)) != OTHER:
            bases[word] = Base(kind, weight)
    return bases
