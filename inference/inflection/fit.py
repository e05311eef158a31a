"""What every theory of inflection can be asked."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.collector import collector_paused
from ...datasets.errors import InputError, excerpt
from ...datasets.inflections import Inflections
from ...datasets.inflections.columns import column, standard_tag, standard_trait, table_of
from ...datasets.inflections.types import Word, tidy
from ...datasets.paradigms import DataWarning
from ...datasets.paradigms.segments import share_spaced
from ...models.base import Model, require_whole
from ..fits import Fit
from ..storage import Contents
from .lexicon import Slot, Slots, Traits

Learner = TypeVar("Learner")

UNDERIVED = 1e-4
"""What is added to each form's probability when forms compete, so that none is impossible."""
NO_REASON = "no learned change gives it"


class Verdict(NamedTuple):
    """What a theory makes of one form of one stem."""

    weight: float
    """In proportion to its probability among the stem's forms."""
    rating: float
    reason: Callable[[], str]
    interval: Callable[[], tuple[float, float]] | None = None
    """Of the rating, for a theory that has a posterior."""


class Query(NamedTuple):
    """A stem to inflect."""

    lemma: str
    tag: str
    traits: Traits


class InflectionFit(Fit, Generic[Learner]):
    """A theory with a lexicon. Each slot is learned when it is first needed.

    A table of stems has a column `lemma`. It needs `tag` if the lexicon has several slots, and
    may have the lexicon's traits, such as `gender`. A keyword sets a column for all rows.
    """

    by_traits = True
    """Whether a stem is compared only with the words that have its traits."""

    def __init__(self, model: Model, lexicon: Inflections) -> None:
        self.model, self.lexicon = model, lexicon
        self._slots = Slots.of(lexicon)
        self.sounds = self._slots.sounds
        self._learners: dict[tuple[str, Traits], Learner] = {}
        self._warned: set[str] = set()
        self._name_atoms(self.sounds.inventory)

    @abstractmethod
    def _learn(self, slot: Slot) -> Learner:
        """All that the theory takes from these words."""

    @abstractmethod
    def _verdicts(self, learner: Learner, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        """Every form that the theory can give the stem."""

    def inflect(
        self, stems: Any, *, top: int | None = 5, explain: bool = True, **columns: str
    ) -> pd.DataFrame:
        """The `top` likeliest forms of each stem, each with its probability, rating and reason.

        `stems` is a list or a table. A stem that the theory cannot inflect has one row, with an
        empty form. Without `explain` there are only the probabilities, which is quicker.
        """
        top = None if top is None else require_whole("top", top)
        if not hasattr(stems, "columns"):
            stems = pd.DataFrame({"lemma": [stems] if isinstance(stems, str) else list(stems)})
        rows = []
        for query in dict.fromkeys(self._queries(stems, columns)[0]):
            verdicts = self._ask(query)
            total = sum(verdict.weight for verdict in verdicts.values())
            ranked = sorted(verdicts.items(), key=lambda own: (-own[1].weight, own[0]))
            shown: list[tuple[Word, Verdict | None]] = [*ranked[:top]] or [((), None)]
            for form, verdict in shown:
                chance = verdict.weight / total if verdict else np.nan
                own = {"form": self.lexicon.join(form), "probability": chance}
                rows.append(self._named(query) | own | (_explained(verdict) if explain else {}))
        return pd.DataFrame(rows)

    def judge(self, table: Any, *, explain: bool = True, **columns: str) -> pd.DataFrame:
        """For each row of `lemma` and `form`: its `share`, its `rating`, and if it is `derived`.

        `explain` adds each reason, and the interval of the rating if the theory has one.
        """
        queries, forms = self._queries(table, columns, "form")
        found: dict[Query, dict[str, tuple[float, Verdict | None]]] = defaultdict(dict)
        for query, form in zip(queries, forms, strict=True):
            found[query][form] = (0.0, None)
        for query, own in found.items():
            verdicts = self._ask(query)
            total = sum(verdict.weight for verdict in verdicts.values())
            asked = [verdicts.get(self._split(form)) for form in own]
            chances = np.array([v.weight / total if v else 0 for v in asked]) + UNDERIVED
            own.update(
                zip(list(own), zip(chances / chances.sum(), asked, strict=True), strict=True)
            )
        rows = []
        for query, form in zip(queries, forms, strict=True):
            share, verdict = found[query][form]
            rating = {"share": share, "rating": verdict.rating if verdict else 0.0}
            more = _explained(verdict) if explain else {}
            rows.append(
                self._named(query) | {"form": form, "derived": bool(verdict)} | rating | more
            )
        return pd.DataFrame(rows)

    def choose(self, table: Any, **columns: str) -> NDArray[np.float64]:
        """For rows of `lemma` and `form`: each form's share among its lemma's forms there."""
        return np.array(self.judge(table, explain=False, **columns)["share"], float)

    def rate(self, table: Any, **columns: str) -> NDArray[np.float64]:
        """For rows of `lemma` and `form`: how good each form is on its own, from 0 to 1."""
        return np.array(self.judge(table, explain=False, **columns)["rating"], float)

    def describe(self) -> Contents:
        """Learning takes no random numbers, so the lexicon and the settings are the whole fit."""
        return Contents({"lexicon": self.lexicon.to_json()})

    def __repr__(self) -> str:
        return f"<{self.model!r} fitted to {repr(self.lexicon).strip('<>')}>"

    def _learner(self, tag: str, traits: Traits = ()) -> Learner:
        key = (tag, traits if self.by_traits and any(traits) else ())
        if key not in self._learners:
            with collector_paused():
                slot = self._slots[tag]
                self._learners[key] = self._learn(slot.matching(traits) if key[1] else slot)
        return self._learners[key]

    def _table(self, rows: Callable[[Learner], Iterator[dict[str, Any]]]) -> pd.DataFrame:
        """What each slot's learner holds, with a column `tag` if there are several."""
        tags = self.lexicon.tags
        with collector_paused():
            found = [{"tag": tag} | row for tag in tags for row in rows(self._learner(tag))]
        return pd.DataFrame(found).drop(columns=["tag"] * (len(tags) == 1), errors="ignore")

    def _ask(self, query: Query) -> dict[Word, Verdict]:
        stem = self._split(query.lemma)
        self._name_atoms(stem)
        verdicts = self._verdicts(self._learner(query.tag, query.traits), stem, query.traits)
        return {form: verdict for form, verdict in verdicts.items() if verdict.weight > 0}

    def _split(self, text: str) -> Word:
        """Text may come with or without spaces between its segments, however the lexicon does."""
        known = self.sounds.inventory
        if not self.lexicon.spaced and " " in text and " " not in known and share_spaced([text]):
            text = text.replace(" ", "")
        if not self.lexicon.spaced or " " in text or text in known:
            return self.lexicon.split(text)
        word: list[str] = []
        while text:
            word.append(max(filter(text.startswith, known), key=len, default=text[0]))
            text = text[len(word[-1]) :]
        return self.lexicon.split(" ".join(word))

    def _name_atoms(self, segments: Any) -> None:
        if atoms := [own for own in self.sounds.atoms(segments) if own not in self._warned]:
            self._warned.update(atoms)
            chart = "IPA" if self.lexicon.features is None else "the feature chart"
            message = f"{chart} lacks {', '.join(atoms[:20])}{', …' * (len(atoms) > 20)}"
            warnings.warn(f"{message}; each is treated as like no other segment", DataWarning, 2)

    def _named(self, query: Query) -> dict[str, Any]:
        tag = {"tag": query.tag} if len(self.lexicon.tags) > 1 else {}
        return {
            "lemma": query.lemma,
            **tag,
            **dict(zip(self.lexicon.traits, query.traits, strict=True)),
        }

    def _queries(
        self, source: Any, columns: dict[str, str], *others: str
    ) -> tuple[list[Query], list[str]]:
        """A query for each row, and the cells of the other column if one is needed."""
        lexicon = self.lexicon
        if unknown := columns.keys() - {"tag", *lexicon.traits}:
            raise InputError(f"{lexicon.name} has no trait {min(unknown)!r}")
        if isinstance(source, list | tuple) and all(len(row) == 2 for row in source):
            source = pd.DataFrame(source, columns=["lemma", "form"])
        table = None if isinstance(source, list | tuple) else table_of(source, ["lemma", *others])
        if table is None or not table.rows:
            raise InputError(f"expected rows with the columns {', '.join(['lemma', *others])}")

        def cells(name: str) -> list[str]:
            return [columns[name]] * len(table.rows) if name in columns else column(table, name)

        texts = [list(map(tidy, cells(name))) for name in ("lemma", *others)]
        if not all(map(all, texts)):
            line = next(
                row[0] for row, *own in zip(table.rows, *texts, strict=True) if not all(own)
            )
            raise InputError(
                f"this row lacks a {' or a '.join(['lemma', *others])}", table.path, line
            )
        # One nameless slot takes any tag, since there is nothing to check it against.
        tags = [standard_tag(tag) * any(lexicon.tags) for tag in cells("tag")]
        tags = [tag or lexicon.tags[0] for tag in tags] if len(lexicon.tags) == 1 else tags
        _require_known("tag", tags, set(lexicon.tags))
        traits = [list(map(standard_trait, cells(name))) for name in lexicon.traits]
        for at, (name, values) in enumerate(zip(lexicon.traits, traits, strict=True)):
            _require_known(name, list(filter(None, values)), {row.traits[at] for row in lexicon})
        rows = zip(texts[0], tags, *traits, strict=True)
        return [Query(lemma, tag, tuple(own)) for lemma, tag, *own in rows], texts[-1]


def _require_known(name: str, values: list[str], known: set[str]) -> None:
    if unknown := set(values) - known:
        listed = sorted(known - {""})
        fault = f"has no {name} {excerpt(min(unknown))}" if min(unknown) else f"needs a {name}"
        choices = f"{', '.join(listed[:12])}{', …' * (len(listed) > 12)}"
        raise InputError(f"the lexicon {fault}; choose from {choices}")


def _explained(verdict: Verdict | None) -> dict[str, Any]:
    if verdict is None:
        return {"rating": 0.0, "reason": NO_REASON}
    ends = zip(("low", "high"), verdict.interval(), strict=True) if verdict.interval else ()
    return {"rating": verdict.rating, **dict(ends), "reason": verdict.reason()}
