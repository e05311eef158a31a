"""The whole MDL search: likely splits, then signatures, then spelling rules."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from ...datasets.words import WordList
from ...models.morphology.mdl import MDLMorphology
from ...models.morphology.spelling import Alphabet, Analysis, Rule
from .bootstrap import likely_splits
from .lexicon import Lexicon
from .rule_proposals import Family, families, similar_signatures
from .rule_search import RuleSpace, choose_rules
from .signature_search import Watcher, improve_signatures


class Found(NamedTuple):
    """What the search found. The final grammar follows from it."""

    start: Mapping[str, Analysis]
    """The analyses before any rule."""
    families: list[Family]
    rules: list[Rule]
    history: list[tuple[str, float]]
    """Each accepted move, and the length after it."""


def encoded_counts(model: MDLMorphology, words: WordList, alphabet: Alphabet) -> dict[str, int]:
    """The words as the search sees them."""
    by_token = model.counts_tokens(words)
    return {alphabet.encode(word): n if by_token else 1 for word, n in words.counts.items()}


def search(
    model: MDLMorphology,
    words: WordList,
    alphabet: Alphabet,
    start: Mapping[str, Analysis] | None = None,
    watch: Watcher | None = None,
) -> tuple[Found, Lexicon]:
    """Search from the likely splits, or for rules alone from the given analyses."""
    history: list[tuple[str, float]] = []

    def record(move: str, lexicon: Lexicon) -> None:
        history.append((move, lexicon.bits))
        if watch:
            watch(move, lexicon)

    counts = encoded_counts(model, words, alphabet)
    first = start or likely_splits(counts, model.min_stem, model.max_suffix)
    lexicon = Lexicon(counts, first, model.code, alphabet)
    record("start", lexicon)
    if start is None:
        improve_signatures(lexicon, model.min_stem, model.max_suffix, record)
    before = lexicon.analyses.copy()
    if not model.rules:
        return Found(before, [], [], history), lexicon
    lexicon.allow_rules()
    offered = families(lexicon, similar_signatures(lexicon), model.min_stem)
    space = RuleSpace(offered, before, alphabet)
    chosen = [space.rules[number] for number in sorted(choose_rules(lexicon, space, record))]
    return Found(before, offered, chosen, history), lexicon


@contextmanager
def collector_paused() -> Iterator[None]:
    """The search makes millions of tuples and no cycles, so looking for cycles only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
