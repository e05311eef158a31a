"""From the choices of one run of a Pyro program to the state of a kernel."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...datasets.corpus import Corpus
from ...datasets.tree import Tree
from ...models.interpreters import UnsupportedProgram
from ..chains import Arrays
from ..grammar.seating import SeatedTable, SeatedWord, Seating
from .circuit import PIECE, Circuit, Floats


class _Record(NamedTuple):
    item: int
    way: int
    below: list[int]


class Replay:
    """The tables and analyses that some choices make, token by token."""

    def __init__(self, circuit: Circuit, words: Sequence[Tree], choices: Sequence[int]) -> None:
        """`choices` are the values of the urns' and restaurants' sites, in the order of the run."""
        self._circuit, self._choices, self._words = circuit, [*choices, -1], words
        self._source = circuit.graph.source.tolist()
        self._records: list[_Record] = []
        self._tops, at = [], 0
        for word in words:
            if (found := self._match(circuit.word(word), at)) is None:
                raise UnsupportedProgram(f"the program said {word} in a way that its trace lacks")
            self._tops.append(found[0])
            at = found[1]

    def arrays(self, corpus: Corpus, hyperparameters: Floats) -> Arrays:
        """What `GenericKernel.restore` takes, for a corpus of these words seated by token."""
        records = self._records
        items = [record.item for record in records]
        order = sorted(range(len(records)), key=lambda r: (self._source[items[r]] < 0, items[r]))
        number = np.argsort(order)
        below = np.zeros((len(records), max(len(record.below) for record in records)), np.int64)
        for row, record in enumerate(records):
            below[number[row], : len(record.below)] = number[record.below]
        sizes = np.bincount([*self._tops, *(r for record in records for r in record.below)])
        tokens = np.argsort([corpus.trees.index(word) for word in self._words], kind="stable")
        return {
            "way": np.array([record.way for record in records])[order],
            "size": sizes[order],
            "below": below,
            "word": number[self._tops][tokens],
            "hyperparameters": hyperparameters,
        }

    def seating(self, hyperparameters: Mapping[str, float]) -> Seating:
        """What the compiled kernel takes."""
        values, records = [item.value for item in self._circuit.items], self._records
        stored = [r for r, record in enumerate(records) if self._source[record.item] >= 0]

        def reached(record: int) -> Iterator[int]:
            for child in records[record].below:
                yield child
                if child not in stored:
                    yield from reached(child)

        def seats(record: int) -> tuple[int, ...]:
            return tuple(stored.index(child) for child in reached(record) if child in stored)

        def fragments(record: int) -> tuple[Tree, ...]:
            items = (records[child].item for child in reached(record))
            return tuple(values[item] for item in items if self._source[item] == PIECE)

        return Seating(
            tuple(SeatedTable(values[records[table].item], seats(table)) for table in stored),
            tuple(SeatedWord(fragments(top), seats(top)) for top in self._tops),
            hyperparameters,
        )

    def _match(self, item: int, at: int) -> tuple[int, int] | None:
        """The item's record and the next choice, if the choices from `at` on make that item."""
        records, source = self._records, self._source[item]
        if source >= 0:
            tables = [r for r, record in enumerate(records) if self._source[record.item] == source]
            seat, at = self._choices[at], at + 1
            if seat != len(tables):
                joins = 0 <= seat < len(tables) and records[tables[seat]].item == item
                return (tables[seat], at) if joins else None
        own, first_way = len(records), self._circuit.graph.first_way
        for way in range(first_way[item], first_way[item + 1]):
            records.append(_Record(item, way, []))
            if (end := self._match_way(records[own], at)) is not None:
                return own, end
            del records[own:]
        return None

    def _match_way(self, record: _Record, at: int) -> int | None:
        for step in self._circuit.steps[record.way]:
            if step >= 0:
                if (found := self._match(step, at)) is None:
                    return None
                record.below.append(found[0])
                at = found[1]
            elif self._choices[at] == ~step:
                at += 1
            else:
                return None
        return at
