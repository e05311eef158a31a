"""Goldsmith's search: change one signature at a time, while the description gets shorter."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from ...models.morphology.grammar import Signature
from ...models.morphology.spelling import NO_CHANGE, Analysis
from .lexicon import Lexicon

Proposal = tuple[str, dict[str, Analysis]]
"""The kind of move, and the new analyses."""
Watcher = Callable[[str, Lexicon], None]
"""Called with the kind of move after each one that is accepted."""


def improve_signatures(lexicon: Lexicon, min_stem: int, max_suffix: int, watch: Watcher) -> None:
    """Visit signatures, smallest first, and again whenever one has gained a tenth more stems."""
    visited: dict[Signature, int] = {}
    while due := [
        signature
        for signature, stems in lexicon.members.items()
        if signature != ("",) and len(stems) > 1.1 * visited.get(signature, 0)
    ]:
        for signature in sorted(due, key=lambda own: (len(lexicon.members[own]), own)):
            while lexicon.members[signature]:
                stems = list(lexicon.members[signature])
                proposals = [
                    *move_boundary(signature, stems, min_stem, max_suffix),
                    *split_suffixes(signature, stems, lexicon),
                    *drop(signature, stems),
                ]
                edits = [(lexicon.price(moved), kind) for kind, moved in proposals]
                edit, kind = min(edits, key=lambda priced: priced[0].bits)
                if edit.bits >= 0:
                    break
                lexicon.commit(edit)
                watch(kind, lexicon)
            visited[signature] = len(lexicon.members[signature])


def move_boundary(
    signature: Signature, stems: list[str], min_stem: int, max_suffix: int
) -> Iterator[Proposal]:
    """Move a letter that most stems end in to the suffixes, or one that all suffixes start with."""
    if len(signature) < 2:
        return
    if len({suffix[:1] for suffix in signature}) == 1:
        yield "move a letter", _recut(stems, signature, 1)
    if max(map(len, signature)) < max_suffix:
        by_letter = defaultdict(list)
        for stem in stems:
            if len(stem) > min_stem:
                by_letter[stem[-1]].append(stem)
        for group in by_letter.values():
            if 2 * len(group) > len(stems):
                yield "move a letter", _recut(group, signature, -1)


def split_suffixes(signature: Signature, stems: list[str], lexicon: Lexicon) -> Iterator[Proposal]:
    """Read suffixes such as `er` and `ers` as a longer stem that takes known suffixes."""
    for inner in filter(None, signature):
        longer = [
            suffix
            for suffix in signature
            if suffix.startswith(inner) and suffix[len(inner) :] in lexicon.suffixes
        ]
        if len(longer) > 1:
            yield "split a suffix", _recut(stems, longer, len(inner))


def drop(signature: Signature, stems: list[str]) -> Iterator[Proposal]:
    """List a signature's words whole."""
    whole = [stem + suffix for stem in stems for suffix in signature if suffix]
    yield "drop a signature", {word: (word, "", NO_CHANGE) for word in whole}


def _recut(stems: list[str], suffixes: Signature | list[str], shift: int) -> dict[str, Analysis]:
    words = ((stem + suffix, len(stem) + shift) for stem in stems for suffix in suffixes)
    return {word: (word[:cut], word[cut:], NO_CHANGE) for word, cut in words}
