"""What each reader of analysed words hands over, and the corpus that it makes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..affix_lists import Key, written
from ..corpus import Corpus
from ..errors import InputError
from ..files import PathLike
from ..tables import listed
from ..tallies import Tallies, uncounted
from ..tree import Tree

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Entries:
    """A word and a tree for each row of a file, with their counts if it has any."""

    words: Sequence[str]
    trees: Sequence[Tree]
    tallies: Tallies | None
    notes: list[str]
    spellings: Mapping[Key, Counter[str]] = field(default_factory=dict)
    """The forms that each affix has in the file, where a list has given several one name."""

    def to_corpus(self, name: str, path: PathLike | None) -> Corpus:
        """The corpus, with the tables `parses` and `affixes`."""
        import pandas as pd

        tallies = self.tallies or self._one_each()
        counts: Counter[tuple[str, Tree]] = Counter()
        for word, tree, count in zip(self.words, self.trees, tallies.counts, strict=True):
            counts[word, tree] += count
        notes = [*self.notes, *tallies.notes]
        if unheard := tallies.counts.count(0):
            notes.append(f"Left out for a count of 0: {unheard:,} of {len(self.words):,} rows.")
        if not (heard := +counts):
            raise InputError("no word has a count above 0", path)
        parses = pd.DataFrame(
            [(word, count, str(tree)) for (word, tree), count in heard.most_common()],
            columns=["word", "count", "tree"],
        )
        affixes = affix_table(heard, self.spellings)
        return Corpus(
            [(tree, count) for (_, tree), count in heard.items()],
            name,
            notes=[*notes, *describe_affixes(affixes)],
            no_hapaxes=tallies.no_hapaxes,
            tables={"parses": parses, "affixes": affixes},
        )

    def _one_each(self) -> Tallies:
        rows = len(self.words)
        reason = uncounted(len(set(self.words)), rows)
        return Tallies([1] * rows, reason, ("Each row is one token.",))


def affix_table(
    words: Iterable[tuple[str, Tree]], spellings: Mapping[Key, Counter[str]]
) -> pd.DataFrame:
    """A row for each form of each affix: its name, the types that hold that name, and one."""
    import pandas as pd

    types: Counter[Key] = Counter()
    examples: dict[Key, str] = {}
    for tree, word in {tree: word for word, tree in reversed(list(words))}.items():
        for key in dict.fromkeys(_affixes(tree)):
            types[key] += 1
            examples[key] = word
    rows = [
        (written((form, key[1])), written(key), types[key], examples[key])
        for key in sorted(types, key=lambda key: (-types[key], key))
        for form, _ in (spellings.get(key) or Counter([key[0]])).most_common()
    ]
    return pd.DataFrame(rows, columns=["affix", "name", "types", "example"])


def describe_affixes(affixes: pd.DataFrame) -> list[str]:
    """A sentence each for the commonest prefixes and suffixes."""
    names = list(dict.fromkeys(affixes["name"]))
    sides = {
        "Prefixes": [name for name in names if name.endswith("-")],
        "Suffixes": [name for name in names if not name.endswith("-")],
    }
    return [f"{side}: {listed(own) or 'none'}." for side, own in sides.items()]


def _affixes(tree: Tree) -> Iterable[Key]:
    for node in tree.subtrees():
        if node.branches:
            for at, child in enumerate(node.children):
                if isinstance(child, str):
                    yield child, at == 0
