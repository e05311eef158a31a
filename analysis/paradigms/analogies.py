"""The proportions between two cells, and what they predict for a new form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.errors import InputError
from ...datasets.paradigms import Form, Paradigms, split_segments
from ...datasets.views import html_view
from ...inference.analogy import induction
from ...inference.analogy.lexicon import Lexicon, Segments, encode, forms_of
from ...inference.analogy.neighbours import RADIUS, WINNER, classify
from ...inference.analogy.patterns import decode
from ...inference.analogy.system import neighbourhoods
from ...models.analogy import Analogy
from ...models.analogy import Proportion as Proportion
from .distances import metric_for


def induce(left: Form, right: Form, *, spaced: bool = False, rearrange: bool = True) -> Proportion:
    """The simplest proportion between two forms. Among many pairs, `Analogies` goes by coverage.

    >>> induce("casan", "icason")
    <X1,*>a<X2,1> ⇌ i<X1,*>o<X2,1>
    >>> induce("sulat", "susulat")
    <X1,2><X2,*> ⇌ <X1,2><X1,2><X2,*>
    """
    lexicon, alphabet = encode([[[split_segments(form, spaced)]] for form in (left, right)])
    examples = induction.pair_forms(lexicon, 0, 1)
    _, patterns, pool, *_ = induction.induce(lexicon, examples, bool(rearrange))
    return decode(pool, patterns[0], alphabet, spaced)


@dataclass(frozen=True, repr=False)
class Prediction:
    """A predicted form and its reasons. `form` is None if no known proportion fits."""

    form: str | None
    proportion: Proportion | None
    neighbours: pd.DataFrame
    """The lexemes that voted, nearest first, each with the form that its proportion gives."""

    def __repr__(self) -> str:
        if self.form is None:
            return "no known proportion fits this form"
        return f"{self.form}, by {self.proportion}\n{self.neighbours.to_string(index=False)}"

    def _repr_html_(self) -> str:
        return html_view(repr(self).partition("\n")[0], self.neighbours)


class Analogies:
    """Each lexeme's proportion from one cell to another. The options are those of `Analogy`."""

    def __init__(
        self, paradigms: Paradigms, source: str, target: str, pos: str | None = None, **options: Any
    ) -> None:
        self.analogy, self.spaced = Analogy(**options), paradigms.spaced
        self.source, self.target = (paradigms.find_cell(cell, pos) for cell in (source, target))
        # As in `complexity`, the cells are taken in alphabetical order.
        cells = sorted((self.source, self.target))
        self._side = cells.index(self.source)
        lexemes = paradigms.lexemes(pos)
        rows = [paradigms.paradigm(lexeme, pos) for lexeme in lexemes]
        self._forms: list[list[list[Segments]]] = [
            [[split_segments(form, self.spaced) for form in row.get(cell, ())] for row in rows]
            for cell in cells
        ]
        lexicon, self._alphabet = encode(self._forms)
        self._examples = induction.pair_forms(lexicon, 0, 1)
        if not self._examples.size:
            raise InputError(f"the cells {self.source} and {self.target} share no lexeme")
        found = induction.induce(lexicon, self._examples, bool(self.analogy.rearrange))
        self._classes = classes = induction.Classes(*found[:3])
        decoded = (decode(classes.pool, at, self._alphabet, self.spaced) for at in classes.patterns)
        self._proportions = [one.reversed() if self._side else one for one in decoded]
        forms = np.array([form for cell in cells for row in rows for form in row.get(cell, ())])
        self.table = pd.DataFrame(
            {
                "lexeme": np.array(lexemes)[lexicon.owner[self._examples[0]]],
                "source": forms[self._examples[self._side]],
                "target": forms[self._examples[1 - self._side]],
                "proportion": [self._proportions[label] for label in classes.labels],
            }
        )
        """A row for each pair of forms: lexeme, source, target, proportion."""

    def patterns(self) -> pd.DataFrame:
        """The distinct proportions, commonest first, each with an example."""
        rows = [
            (one, group["lexeme"].nunique(), one.fragmentation, *group.iloc[0, 1:3])
            for one, group in self.table.groupby("proportion", sort=False)
        ]
        columns = ["proportion", "lexemes", "fragmentation", "source", "target"]
        table = pd.DataFrame(rows, columns=columns)
        return table.sort_values("lexemes", ascending=False, kind="stable", ignore_index=True)

    def predict(self, form: Form) -> Prediction:
        """The target form of a new word, by the vote of its nearest neighbours that fit."""
        segments = split_segments(form, self.spaced)
        lexicon, alphabet = self._with_query(segments)
        metric = metric_for(self.analogy, alphabet)
        (near,) = neighbourhoods(lexicon, forms_of(lexicon, 2), self._side, metric, self.analogy)
        k = int(self.analogy.neighbours)
        vote = classify(lexicon, self._examples, self._side, self._classes, near, k)[:, 0]
        distances = near.distances[0, self._examples[self._side] - near.first]
        close = self.table.assign(distance=distances / metric.unit)[distances <= vote[RADIUS]]
        close = close.assign(gives=[one.forward(segments) for one in close["proportion"]])
        voters = close.dropna().sort_values("distance", kind="stable", ignore_index=True)
        if vote[WINNER] < 0:
            return Prediction(None, None, voters)
        proportion = self._proportions[vote[WINNER]]
        return Prediction(proportion.forward(segments), proportion, voters)

    def _with_query(self, segments: Segments) -> tuple[Lexicon, list[str]]:
        """The two cells, and a third that holds only the query."""
        if not segments:
            raise InputError("the form to predict from is empty")
        others: list[list[Segments]] = [[]] * (len(self._forms[0]) - 1)
        return encode([*self._forms, [[segments], *others]], self._alphabet)

    def __repr__(self) -> str:
        counts = f"{len(self._proportions):,} proportions in {len(self.table):,} pairs"
        return f"<Analogies {self.source} ⇌ {self.target}: {counts}>"

    def _repr_html_(self) -> str:
        return html_view(repr(self), self.patterns())
