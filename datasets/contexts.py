"""Word types with counts of the contexts that they occur in."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import nlargest
from types import MappingProxyType

from .errors import InputError, excerpt
from .files import normalize
from .tables import parse_count
from .views import html_view


class ContextCounts(Mapping[str, Mapping[str, int]]):
    """An immutable mapping from words to their cues' counts, both in alphabetical order.

    >>> ContextCounts({"dog": {"the X": 3, "X is": 1}, "run": {"to X": 2}})
    <ContextCounts: 2 words, 3 cues, 6 tokens>
    """

    def __init__(self, counts: Mapping[str, Mapping[str, int]]) -> None:
        merged: dict[str, dict[str, int]] = {}
        for word, cues in counts.items():
            if not isinstance(cues, Mapping) or not cues:
                raise InputError(f"{excerpt(word)} needs a mapping from its cues to their counts")
            own = merged.setdefault(normalize(str(word)), {})
            for cue, count in cues.items():
                name = normalize(str(cue))
                own[name] = own.get(name, 0) + parse_count(count)
        if not merged:
            raise InputError("there are no words with cues")
        self._counts = {word: dict(sorted(merged[word].items())) for word in sorted(merged)}

    @cached_property
    def cues(self) -> tuple[str, ...]:
        """Every cue that some word has."""
        return tuple(sorted({cue for cues in self._counts.values() for cue in cues}))

    @cached_property
    def n_tokens(self) -> int:
        """The sum of all counts."""
        return sum(sum(cues.values()) for cues in self._counts.values())

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the content."""
        return hashlib.sha256(json.dumps(self._counts).encode()).hexdigest()

    def __getitem__(self, word: str) -> Mapping[str, int]:
        return MappingProxyType(self._counts[word])

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        sizes = f"{len(self):,} words, {len(self.cues):,} cues, {self.n_tokens:,} tokens"
        return f"<ContextCounts: {sizes}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [
            (word, sum(cues.values()), ", ".join(nlargest(5, cues, key=cues.__getitem__)))
            for word, cues in self._counts.items()
        ]
        table = pd.DataFrame(rows, columns=["word", "tokens", "commonest cues"])
        return html_view(repr(self), table.sort_values("tokens", ascending=False, kind="stable"))
