"""A corpus: word types as trees, with their token counts."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from .collector import collector_paused
from .errors import InputError, excerpt
from .files import PathLike, is_normal
from .grammar import Grammar
from .tables import parse_count, write_table
from .tallies import refuse_hidden_hapaxes
from .tree import Tree, as_tree
from .views import html_view

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray


class Corpus(Mapping[Tree, int]):
    """An immutable mapping from trees to counts.

    Equal trees are merged and the rest are sorted, so no result depends on the order of rows.

    >>> Corpus({"(N (A good) ness)": 2, "(A good)": 1})
    <Corpus: 2 types, 3 tokens>
    """

    _counts: dict[Tree, int]
    _texts: tuple[str, ...]

    @collector_paused()
    def __init__(
        self,
        words: Mapping[Any, int] | Iterable[Tree | str | tuple[Tree | str, int]],
        name: str = "",
        *,
        notes: Iterable[str] = (),
        no_hapaxes: str = "",
        tables: Mapping[str, pd.DataFrame] | None = None,
        spellings: Iterable[Sequence[str]] = (),
    ) -> None:
        if isinstance(words, str | Tree):
            words = [words]
        counts: dict[Tree, int] = {}
        for item in words.items() if isinstance(words, Mapping) else words:
            word, count = item if isinstance(item, tuple) else (item, 1)
            tree = as_tree(word)
            counts[tree] = counts.get(tree, 0) + parse_count(count)
        if not counts:
            raise InputError("the corpus is empty")
        rows = [(-count, str(tree), tree) for tree, count in counts.items()]
        rows.sort(key=itemgetter(0, 1))
        self._counts = {require_complete(tree): -negated for negated, _, tree in rows}
        self._texts = tuple(map(itemgetter(1), rows))
        if not all(map(is_normal, self._texts)):
            # Trees that were built, not read, may hold decomposed accents.
            again = Corpus(zip(self._texts, self._counts.values(), strict=True))
            self._counts, self._texts = again._counts, again.texts
        self._name = name
        self._notes = tuple(notes)
        self._no_hapaxes = no_hapaxes
        self._tables = dict(tables or {})
        if (parses := self._tables.get("parses")) is not None:
            spellings = zip(parses["word"].tolist(), parses["tree"].tolist(), strict=True)
        self._spellings = tuple((word, tree) for word, tree in spellings if word and tree)

    @property
    def name(self) -> str:
        """The data set or file that the corpus came from."""
        return self._name

    @property
    def notes(self) -> tuple[str, ...]:
        """How the input was read, such as which columns were used, in sentences."""
        return self._notes

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """What the reader decided, where it made the trees itself: `parses`, `affixes` and more."""
        own = self._tables.items()
        return {name: self.marked(t) if name == "parses" else t.copy() for name, t in own}

    @property
    def spellings(self) -> tuple[tuple[str, str], ...]:
        """Each word as it is written, with its tree, where the input gave both."""
        return self._spellings

    @property
    def no_hapaxes(self) -> str:
        """Why the counts cannot show which words occurred only once, or "" if they can."""
        return self._no_hapaxes

    def require_hapaxes(self, purpose: str = "productivity") -> None:
        """Refuse counts that cannot show how often new words are formed."""
        refuse_hidden_hapaxes(self._no_hapaxes, self.name, purpose)

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """The types, most frequent first."""
        return tuple(self._counts)

    @property
    def texts(self) -> tuple[str, ...]:
        """The types in bracket notation."""
        return self._texts

    @property
    def counts(self) -> NDArray[np.int64]:
        """Token counts, in the order of `trees`."""
        return np.fromiter(self._counts.values(), np.int64, len(self))

    @cached_property
    def n_tokens(self) -> int:
        """The number of tokens."""
        return sum(self._counts.values())

    @cached_property
    def grammar(self) -> Grammar:
        """The base grammar: the depth-one rules and root categories of the trees."""
        return Grammar.from_trees(self)

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the content, whatever file it was read from."""
        rows = zip(self._texts, self._counts.values(), strict=True)
        return hashlib.sha256("".join(f"{t}\t{n}\n" for t, n in rows).encode()).hexdigest()

    def split(self, tokens: int, seed: int = 0) -> tuple[Corpus, Corpus]:
        """A random sample of that many tokens, and the rest."""
        if not isinstance(tokens, int | np.integer) or not 0 < tokens < self.n_tokens:
            raise InputError(f"a sample needs 1 to {self.n_tokens - 1:,} tokens, not {tokens:,}")
        taken = sample_tokens(self.counts, tokens, np.random.default_rng(seed))
        return self.with_counts(taken), self.with_counts(self.counts - taken)

    def with_counts(self, counts: Iterable[int]) -> Corpus:
        """The same trees under other counts; a zero drops its tree."""
        pairs = zip(self.trees, counts, strict=True)
        kept = {tree: count for tree, count in pairs if count}
        return Corpus(kept, self.name, no_hapaxes=self._no_hapaxes, spellings=self._spellings)

    def to_frame(self) -> pd.DataFrame:
        """A table with the columns tree and count."""
        import pandas as pd

        return pd.DataFrame({"tree": self._texts, "count": self.counts})

    def save(self, path: PathLike) -> None:
        """Write a CSV file that `read_trees` reads back."""
        write_table(self.marked(self.to_frame()), path)

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """A copy of a table of this corpus's trees that keeps `no_hapaxes` when it is read back."""
        if not self._no_hapaxes:
            return table.copy()
        return table.assign(no_hapaxes=[self._no_hapaxes] + [""] * (len(table) - 1))

    def __getitem__(self, tree: Tree | str) -> int:
        return self._counts[as_tree(tree)]

    def __iter__(self) -> Iterator[Tree]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __repr__(self) -> str:
        title = f"Corpus {self.name}".strip()
        return f"<{title}: {len(self):,} types, {self.n_tokens:,} tokens>"

    def _repr_html_(self) -> str:
        return html_view(repr(self), self.to_frame(), " ".join(self.notes))


def sample_tokens(
    counts: NDArray[np.int64], tokens: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """How many of each type a sample of that many tokens holds, drawn without replacement."""
    if counts.sum() >= 10**9:
        raise InputError(f"{counts.sum():,} tokens cannot be split; the limit is a billion")
    return rng.multivariate_hypergeometric(counts, tokens)


def require_complete(tree: Tree, path: PathLike | None = None, line: int | None = None) -> Tree:
    """Refuse a tree with a variable, which no word can have."""
    stack = [tree]
    while stack:
        node = stack.pop()
        if not node.children:
            message = f"({node.label}) in {excerpt(tree)} needs both a category and a child"
            raise InputError(message, path, line)
        if not node.label or "" in node.children:
            raise InputError(
                f"{excerpt(tree)} has an empty symbol; write one such as 0", path, line
            )
        stack += [child for child in node.children if not isinstance(child, str)]
    return tree
