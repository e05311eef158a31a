"""The analogical classifier alone, for any forms and classes: genders, affixes, conjugations."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.errors import InputError
from ...datasets.paradigms import Form, split_segments
from ...inference.analogy.induction import Classes
from ...inference.analogy.lexicon import Segments, encode, forms_of
from ...inference.analogy.neighbours import WINNER, classify
from ...inference.analogy.patterns import universal_patterns
from ...inference.analogy.system import neighbourhoods
from ...models.analogy import Analogy
from .distances import metric_for


class NearestNeighbours:
    """Gives a form the class of those that look most like it. The options are those of `Analogy`.

    >>> gender = NearestNeighbours(["casa", "mesa", "perro", "carro"], "ffmm", neighbours=1)
    >>> gender.predict(["rosa", "burro"]), gender.accuracy()
    (['f', 'm'], 1.0)
    """

    def __init__(
        self,
        forms: Iterable[Form],
        classes: Iterable[Hashable],
        *,
        spaced: bool = False,
        **options: Any,
    ) -> None:
        self.analogy, self.spaced = Analogy(**options), spaced
        self.forms, self.classes = list(forms), list(classes)
        if len(self.forms) != len(self.classes) or len(self.forms) < 2:
            counts = f"{len(self.forms)} forms and {len(self.classes)} classes"
            raise InputError(f"needs two or more forms and a class for each, not {counts}")
        if len(missing := np.flatnonzero(pd.Series(self.classes, dtype=object).isna())):
            raise InputError(f"the form {self.forms[missing[0]]!r} has no class")
        self._segments = self._split(self.forms)
        self._names = sorted(set(self.classes), key=repr)
        number = {name: at for at, name in enumerate(self._names)}
        labels = np.array([number[name] for name in self.classes], np.int32)
        self._classes = Classes(labels, *universal_patterns(len(number)))

    def __repr__(self) -> str:
        return f"<NearestNeighbours: {len(self.forms):,} forms in {len(self._names):,} classes>"

    def predict(self, forms: Iterable[Form]) -> list[Any]:
        """The class of each new form."""
        if isinstance(forms, str):
            raise InputError(f"predict takes a list of forms, such as [{forms!r}]")
        return self._classify(self._split(forms), held_out=False)

    def leave_one_out(self) -> pd.DataFrame:
        """Each form with its class, and the class that the other forms predict for it."""
        predicted = self._classify([], held_out=True)
        return pd.DataFrame({"form": self.forms, "class": self.classes, "predicted": predicted})

    def accuracy(self) -> float:
        """The share of forms whose class the other forms predict."""
        table = self.leave_one_out()
        return float((table["class"] == table["predicted"]).mean())

    def _split(self, forms: Iterable[Form]) -> list[Segments]:
        segments = [split_segments(form, self.spaced) for form in forms]
        if () in segments:
            raise InputError(f"form number {segments.index(()) + 1} is empty")
        return segments

    def _classify(self, new: list[Segments], held_out: bool) -> list[Any]:
        nothing: list[list[Segments]] = [[]] * (len(self._segments) - 1)
        lexicon, alphabet = encode([[[form] for form in self._segments], [new, *nothing]])
        known, queries = forms_of(lexicon, 0), forms_of(lexicon, 0 if held_out else 1)
        examples, k = np.stack([known, known]), int(self.analogy.neighbours)
        winners = np.empty(len(lexicon.owner), np.int32)
        metric = metric_for(self.analogy, alphabet)
        for near in neighbourhoods(lexicon, queries, 0, metric, self.analogy):
            winners[near.queries] = classify(lexicon, examples, 0, self._classes, near, k)[WINNER]
        return [self._names[winner] for winner in winners[queries]]
