"""Candidate spelling rules, from similar signatures, and the words that each would reanalyse."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from ...models.morphology.grammar import Signature
from ...models.morphology.spelling import NO_CHANGE, Analysis, Change, join
from .bootstrap import witnesses
from .lexicon import EXCEPTIONS, RULES, Lexicon
from .prices import UNIT

Hint = tuple[str, Change, str]
"""A stem's last letter, a change, and the suffix's half of the context."""
Family = dict[str, Analysis]
"""Words that rules would bring under one stem, with their new analyses."""


def suffix_stems(lexicon: Lexicon) -> Counter[str]:
    """How many stems take each suffix."""
    stems: Counter[str] = Counter()
    for signature, (sizes, _, _) in lexicon.signatures.items():
        stems.update(dict.fromkeys(signature, sizes[0]))
    return stems


def similar_signatures(lexicon: Lexicon) -> list[Hint]:
    """The changes that would turn one of the grammar's signatures into another.

    ⟨e, ed, ing⟩ is ⟨ε, ed, ing⟩ if its stems end in an e that is deleted before e and i. The
    signature without the change must be the commoner.
    """
    popularity = suffix_stems(lexicon)
    support: Counter[Hint] = Counter()
    for signature, stems in lexicon.members.items():
        if len(signature) < 3 or not stems:
            continue
        # The underlying stem ends in the surface stem's last letter, or in a one-letter suffix.
        views = [(suffix, signature, len(stems)) for suffix in signature if len(suffix) == 1]
        for last, size in Counter(stem[-1] for stem in stems).items():
            views.append((last, tuple([last + suffix for suffix in signature]), size))
        for last, endings, size in views:
            changes = {
                change
                for ending in endings
                for change, suffix in _readings(last, ending)
                if change != NO_CHANGE and suffix in popularity
            }
            for change in changes:
                image = _image(last, endings, change, popularity)
                similar = lexicon.members.get(tuple(sorted(image)), ())
                if len(image) == len(signature) and len(similar) >= size:
                    changed = (suffix for suffix, own in image.items() if own == change)
                    initials = {lexicon.alphabet.context(last, suffix)[2:] for suffix in changed}
                    support.update({(last, change, initial): size for initial in initials})
    least = witnesses(len(lexicon.counts)) // 2
    return sorted(hint for hint, stems in support.items() if stems >= least)


def families(lexicon: Lexicon, hints: Iterable[Hint], min_stem: int) -> list[Family]:
    """The reanalyses that the hints allow. No word or stem is in two, so any set can be made.

    Larger families choose first.
    """
    popularity = suffix_stems(lexicon)
    allowed: dict[str, dict[Change, set[str]]] = defaultdict(lambda: defaultdict(set))
    for last, change, initial in hints:
        allowed[last][change].add(initial)
    least = witnesses(len(lexicon.counts)) // 2
    onsets = {
        suffix: lexicon.alphabet.context("#", suffix)[2:]
        for suffix, stems in popularity.items()
        if suffix and stems >= least
    }
    endings = _endings(lexicon.counts, onsets)
    offers = []
    for stem, bare in _underlying_stems(lexicon, allowed, min_stem).items():
        family: Family = {}
        for change, initials in allowed[stem[-1]].items():
            for suffix in endings.get(surface := join(stem, "", change), ()):
                if onsets[suffix] not in initials:
                    continue
                word = surface + suffix
                rival = family[word][1] if word in family else None
                if word.startswith(stem) and word[len(stem) :] in popularity:
                    rival = rival or word[len(stem) :]
                beaten = rival is not None and popularity[rival] >= popularity[suffix]
                if not beaten and _may_move(lexicon, word, stem, surface):
                    family[word] = (stem, suffix, change)
        if family:
            offers.append((stem, bare, family))
    taken: set[str] = set()
    found = []
    for stem, bare, family in sorted(offers, key=lambda offer: (-len(offer[2]), offer[0])):
        if not bare:
            # The stem is now cut before its last letter. Its unchanged forms come along.
            for word in lexicon.stems[stem[:-1]].words:
                suffix = word[len(stem) :]
                if word.startswith(stem) and suffix in popularity and word not in family:
                    family[word] = (stem, suffix, NO_CHANGE)
        family = _consistent(lexicon, stem, {w: a for w, a in family.items() if w not in taken})
        if stem not in taken and (family := _worth_trying(lexicon, family)):
            found.append(family)
            taken.update(family, [stem])
    return found


def _worth_trying(lexicon: Lexicon, family: Family) -> Family:
    """Keep the changes that add no stem and that, rules aside, cost less than a word does.

    Otherwise one chance match with a very frequent word could outweigh a good rule.
    """
    kept: Family = {}
    for change in sorted({analysis[2] for analysis in family.values()} - {NO_CHANGE}):
        own = {word: new for word, new in family.items() if new[2] in (change, NO_CHANGE)}
        edit = lexicon.price(own)
        added = sum((new is not None) - (stem in lexicon.stems) for stem, new in edit.stems.items())
        bits = edit.bits - (edit.parts[RULES] + edit.parts[EXCEPTIONS]) / UNIT
        if added <= 0 and bits < lexicon.text.word_bits:
            kept.update(own)
    return kept


def _readings(last: str, ending: str) -> list[tuple[Change, str]]:
    """Each change and suffix that write a stem's last letter and what follows it as `ending`."""
    readings = [((last, ""), ending)]
    if ending[:1] == last:
        readings += [(NO_CHANGE, ending[1:]), (("", ending[1:2]), ending[2:])]
    else:
        readings.append(((last, ending[:1]), ending[1:]))
    return [
        (change, suffix)
        for change, suffix in readings
        if suffix or (change, ending) == (NO_CHANGE, last)
    ]


def _image(
    last: str, endings: Signature, change: Change, popularity: Counter[str]
) -> dict[str, Change]:
    """The commonest underlying suffix of each ending, if this one change is allowed."""
    image = {}
    for ending in endings:
        options = [own for own in _readings(last, ending) if own[0] in (NO_CHANGE, change)]
        if not options:
            return {}
        own, suffix = max(options, key=lambda own: (popularity[own[1]], own[0] == NO_CHANGE))
        image[suffix] = own
    return image


def _endings(words: Iterable[str], suffixes: Collection[str]) -> dict[str, list[str]]:
    """For each string, the suffixes that make a word of it."""
    endings = defaultdict(list)
    longest = max(map(len, suffixes), default=0)
    for word in words:
        for cut in range(max(1, len(word) - longest), len(word)):
            if word[cut:] in suffixes:
                endings[word[:cut]].append(word[cut:])
    return endings


def _underlying_stems(lexicon: Lexicon, lasts: Collection[str], min_stem: int) -> dict[str, bool]:
    """Stems as they are (True), and stems with their one-letter suffix put back (False)."""
    stems = {stem: True for stem in lexicon.stems if stem[-1] in lasts and len(stem) >= min_stem}
    for word, (stem, suffix, change) in lexicon.analyses.items():
        plain = len(suffix) == 1 and suffix in lasts and change == NO_CHANGE
        # Where the shorter stem is the commoner word, it keeps its forms.
        if plain and lexicon.counts[word] >= lexicon.counts.get(stem, 0):
            stems[word] = False
    return stems


def _may_move(lexicon: Lexicon, word: str, stem: str, surface: str) -> bool:
    """Whether a word is unanalysed, or is cut at this stem's end give or take a letter."""
    old, suffix, change = lexicon.analyses[word]
    if not suffix:
        return word != stem and lexicon.stems[old].signature == ("",)
    if change != NO_CHANGE or old not in (stem, stem[:-1], surface):
        return False
    return old == stem or lexicon.counts.get(stem, 0) >= lexicon.counts.get(old, 0)


def _consistent(lexicon: Lexicon, stem: str, family: Mapping[str, Analysis]) -> Family:
    """Keep a stem to one word for each suffix and one change in each context."""
    present = lexicon.stems[stem].words if stem in lexicon.stems else ()
    words: dict[str, str] = {}
    changes: dict[str, Change] = {}

    def claim(word: str, analysis: Analysis) -> bool:
        _, suffix, change = analysis
        context = lexicon.alphabet.context(stem, suffix) if suffix else ""
        if words.get(suffix, word) != word or changes.get(context, change) != change:
            return False
        words[suffix], changes[context] = word, change
        return True

    for word in present:
        claim(word, lexicon.analyses[word])
    return {word: analysis for word, analysis in family.items() if claim(word, analysis)}
