"""The whole MDL search: likely splits, then signatures, then spelling rules."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import repeat
from typing import NamedTuple

from ...datasets.words import WordList
from ...models.morphology.mdl import MDLMorphology
from ...models.morphology.spelling import Alphabet, Analysis, Rule
from .lexicon import Lexicon
from .rule_proposals import Family, families, similar_signatures
from .rule_search import RuleSpace, Watcher, choose_rules
from .signature_search import SignatureSearch


class Found(NamedTuple):
    """What the search found. The final grammar follows from it."""

    start: Mapping[str, Analysis]
    """The analyses before any rule, in the order of the words."""
    families: list[Family]
    rules: list[Rule]
    history: list[tuple[str, float]]
    """Each accepted move, and the length after it."""


def encoded_counts(model: MDLMorphology, words: WordList, alphabet: Alphabet) -> dict[str, int]:
    """The words as the search sees them."""
    by_token = model.counts_tokens(words)
    spelled = map(alphabet.encode, words.counts) if words.spaced else words.counts
    return dict(zip(spelled, words.counts.values() if by_token else repeat(1), strict=False))


def search(
    model: MDLMorphology,
    words: WordList,
    alphabet: Alphabet,
    start: Mapping[str, Analysis] | None = None,
    watch: Watcher | None = None,
) -> tuple[Found, Lexicon | None]:
    """Search from the likely splits, or for rules alone from the given analyses.

    The lexicon is that of the search for rules, which `watch` follows.
    """
    history: list[tuple[str, float]] = []

    def record(move: str, lexicon: Lexicon) -> None:
        history.append((move, lexicon.bits))
        if watch:
            watch(move, lexicon)

    counts = encoded_counts(model, words, alphabet)
    if start is None:
        signatures = SignatureSearch(model, counts)
        history += signatures.steps()
        start = signatures.analyses()
        if not model.rules:
            return Found(start, [], [], history), None
    lexicon = Lexicon(counts, start, model.code, alphabet)
    if not history:
        record("start", lexicon)
    if not model.rules:
        return Found(start, [], [], history), lexicon
    lexicon.allow_rules()
    offered = families(lexicon, similar_signatures(lexicon), model.min_stem)
    space = RuleSpace(offered, start, alphabet)
    chosen = [space.rules[number] for number in sorted(choose_rules(lexicon, space, record))]
    return Found(start, offered, chosen, history), lexicon
