"""From WordNet to a lexicon: a cut is accepted only if meaning supports it as well as spelling."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ..tables import read_table
from .affixes import Affix, cuts, is_in_table
from .inflection import regular_lemmas
from .lexicon import CATEGORIES, Lexicon
from .wordnet import Sense, Word, WordNet

MIN_SHARE = 0.2
"""How much of a word's use must be tied to a base: a *letter* is seldom one who lets."""

# These are too long to be there by chance, so a link from any sense will do.
_DISTINCTIVE = {"ion", "ity", "ance", "ive", "cy", "ist", "ous", "ic", "ical", "ship", "ify"}
_CONVERTS_FROM = {"N": ("A", "V"), "V": ("N",), "A": ("N", "Adv"), "Adv": ("A",)}


def build_lexicon(wordnet: WordNet) -> Lexicon:
    """Decide the last step of derivation of every word."""
    lexicon = Lexicon(
        wordnet.notice,
        uses={category: {} for category in CATEGORIES},
        steps={category: {} for category in CATEGORIES},
        conversions={category: {} for category in CATEGORIES},
        inflections=wordnet.inflections,
        names=sorted(wordnet.names),
    )
    exceptions = dict(_exceptions())
    for (word, category), senses in wordnet.senses.items():
        step = (
            exceptions.get((word, category))
            or _best_step(wordnet, word, category)
            or _through_unlisted(wordnet, word, category, lexicon)
        )
        if step.startswith("as "):
            lexicon.conversions[category][word] = step.removeprefix("as ")
        elif step not in ("", "none"):
            lexicon.steps[category][word] = step
        if step or "-" not in word:
            lexicon.uses[category][word] = _uses(senses)
    for word, category in wordnet.senses:
        if word not in lexicon.steps[category] and (word, category) not in exceptions:
            for source in _CONVERTS_FROM[category]:
                if word in lexicon.steps[source] and _is_converted(wordnet, word, category, source):
                    lexicon.conversions[category].setdefault(word, source)
    _skip_conversions(lexicon)
    return lexicon


def _skip_conversions(lexicon: Lexicon) -> None:
    """Build *collectivize* on the adjective *collective*, which shows its suffix, not the noun."""
    for category, steps in lexicon.steps.items():
        for word, step in steps.items():
            name, side, base, base_category = step.split()
            source = lexicon.conversions[base_category].get(base)
            if is_in_table(name, side == "prefix", source, category):
                steps[word] = f"{name} {side} {base} {source}"


def _exceptions() -> Iterator[tuple[Word, str]]:
    """Model-labelled rulings: a step, "none" for a simple word, or "as A" for a conversion."""
    columns = ["word", "category", "step"]
    table = read_table(Path(__file__).with_name("exceptions.tsv"), columns)
    for _, (word, category, step) in table.select(*columns):
        yield (word, category), step


def _uses(senses: list[Sense]) -> int:
    return sum(sense.uses for sense in senses)


def _best_step(wordnet: WordNet, word: str, category: str) -> str:
    found = []
    for affix, base, regular in cuts(word, category):
        if (base, affix.base) not in wordnet.senses:
            continue
        if strength := _support(wordnet, word, affix, base, regular):
            if affix.is_prefix and category == "N":
                strength = 1  # so that a suffix wins: (un + certain) + ty
            uses = _uses(wordnet.senses[base, affix.base])
            found.append((-strength, affix.rank, -uses, _step(affix, base)))
    return min(found)[-1] if found else ""


def _through_unlisted(wordnet: WordNet, word: str, category: str, lexicon: Lexicon) -> str:
    """The step to a base that is not listed itself, as *unnamed* is un + (name + ed)."""
    for affix, base, regular in cuts(word, category):
        if affix.base == "A" and affix.boundary == "clear" and regular:
            inner = [
                (inner.rank, -_uses(wordnet.senses[stem, inner.base]), _step(inner, stem))
                for inner, stem, _ in cuts(base, "A")
                if inner.name in ("ed", "ing", "able")
                and len(stem) > 2
                and (stem, inner.base) in wordnet.senses
            ]
            if inner and (base, "A") not in wordnet.senses:
                lexicon.steps["A"][base] = min(inner)[-1]
                return _step(affix, base)
    return ""


def _step(affix: Affix, base: str) -> str:
    return f"{affix.name} {'prefix' if affix.is_prefix else 'suffix'} {base} {affix.base}"


def _support(wordnet: WordNet, word: str, affix: Affix, base: str, regular: bool) -> int:
    """3 for a link to the base, 2 for a definition that names it, 1 for a clear affix, or 0."""
    senses = wordnet.senses[word, affix.result]
    base_senses = wordnet.senses[base, affix.base]
    linked = [(base, affix.base) in sense.links for sense in senses]
    named = [
        link or _names(sense, base, affix.base) for link, sense in zip(linked, senses, strict=True)
    ]
    has_link = any(linked) or any((word, affix.result) in sense.links for sense in base_senses)
    if len(base) < 3 and not (has_link and _uses(base_senses) > 100):
        return 0
    is_clear = affix.boundary == "clear" and (regular or affix.name in ("ly", "ize", "able"))
    is_safe = is_clear or affix.name == "th" or (affix.name in _DISTINCTIVE and len(base) > 3)
    if has_link and (is_safe or not any(named)):
        return 3
    if _share(senses, named) >= MIN_SHARE or (is_clear and any(named)):
        # Negative prefixes stand outside suffixes: un + (read + able).
        return 3 if has_link or affix.name in ("un", "non") else 2
    if len(base) > 3 and affix.cues:
        cued = [not affix.cues.isdisjoint(sense.mentions) for sense in senses]
        if _share(senses, cued) >= 0.5 and (_uses(base_senses) or len(base) > 5):
            return 1
    if len(base) > 3 and regular and _shares_meaning(senses, base_senses, word):
        return 1
    if is_clear:
        return int(regular and (len(base) > 3 or _uses(base_senses) > 5))
    # A long base seldom matches by chance.
    return int(regular and len(base) >= (6 if affix.boundary == "plain" else 7))


def _names(sense: Sense, base: str, category: str) -> bool:
    return any(
        other == base or (other[:2] == base[:2] and base in regular_lemmas(other, category))
        for other in sense.mentions
    ) or any(other == base for other, _ in sense.links)


def _shares_meaning(senses: list[Sense], base_senses: list[Sense], word: str) -> bool:
    """Whether both are linked to a third word, or the base's definition names the word."""
    relatives = {link for sense in base_senses for link in sense.links}
    shared = [not relatives.isdisjoint(sense.links) for sense in senses]
    return _share(senses, shared) >= MIN_SHARE or word in base_senses[0].mentions


def _share(senses: list[Sense], chosen: list[bool]) -> float:
    weights = [sense.uses + 1 / rank for rank, sense in enumerate(senses, start=1)]
    return sum(w for w, keep in zip(weights, chosen, strict=True) if keep) / sum(weights)


def _is_converted(wordnet: WordNet, word: str, category: str, source: str) -> bool:
    """Whether *a professional* is the adjective in another use, as *to tender* is not."""
    senses, sources = wordnet.senses[word, category], wordnet.senses.get((word, source))
    if not sources:
        return False
    if source == "A" or category == "A":
        return _uses(senses) <= 20 * (_uses(sources) + 1)
    is_linked = any((word, source) in sense.links for sense in senses)
    return is_linked and (source == "V" or _uses(senses) <= _uses(sources))
