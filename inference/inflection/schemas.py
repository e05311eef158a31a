"""`Schemas` fitted to a lexicon."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from ...datasets.inflections.types import Word
from ...models.base import require_whole
from ...models.schemas import Schemas, Shape
from .changes import Change, Opening
from .fit import InflectionFit, Verdict
from .lexicon import Slot, Traits
from .reliability import Reliabilities, Stem, Support
from .shapes import ONSET, Shapes

ATTENTION = {ONSET: 0.5}
"""Rhyme counts for more than alliteration: each step into the onset halves a schema's recall."""
SHARPNESS = 2
"""Forms compete by this power of their ratings, which best predicts held-out real words."""
SURVEYED = 20
"""How many of a change's words are asked for their best schema, to list that change's schemas."""


class SlotSchemas:
    """The schemas for one slot's changes, and for its openings if it has several."""

    def __init__(self, model: Schemas, slot: Slot, trait_names: Sequence[str]) -> None:
        self.model, self.slot, self.shapes = model, slot, Shapes(slot, trait_names)
        rows = defaultdict(list)
        # A kind of stem is shown by its first word, which should be a common and short one.
        for row in sorted(
            range(len(slot.rows)), key=lambda r: (-slot.rows[r][2], len(slot.lemmas[r]))
        ):
            rows[slot.lemmas[row], slot.traits[row]].append(row)
        stems = (
            Stem(
                self.shapes.of_end(lemma, traits),
                frozenset(slot.changes[row] for row in own),
                [sites for sites, _ in slot.sites.locate(lemma)],
                own[0],
            )
            for (lemma, traits), own in rows.items()
        )
        self.changes = Reliabilities(model, stems, ATTENTION)
        self._starts: dict[Word, list[Opening]] = defaultdict(list)
        for opening in sorted({opening for opening, _ in slot.openings}):
            self._starts[opening.old].append(opening)
        self.openings = None
        if any(map(any, (opening for opening, _ in slot.openings))):
            starts = (
                Stem(
                    self.shapes.of_start(lemma, traits, change),
                    frozenset([o]),
                    self._olds(lemma),
                    0,
                )
                for (lemma, _, _, traits), change, (o, _) in zip(
                    slot.rows, slot.changes, slot.openings, strict=True
                )
            )
            self.openings = Reliabilities(model, starts, {})

    def verdicts(self, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        """The forms that the schemas give. One that comes about in two ways takes the better."""
        shape, rests = self.shapes.of_end(stem, traits), dict(self.slot.candidates(stem))
        if not rests:
            return {}
        labels = [(change, change.sites) for change in rests]
        supports = self.changes.support(shape, labels, _unknown(shape, traits))
        found: dict[Word, Verdict] = {}
        for (change, rest), support in zip(rests.items(), supports, strict=True):
            for opening, share in self._openings(stem, traits, change).items():
                form, rating = opening.apply(rest), share * support.rating
                if form and (form not in found or rating > found[form].rating):
                    reason = partial(self._reason, shape, change, support, opening)
                    interval = partial(self._interval, support, share)
                    found[form] = Verdict(rating**SHARPNESS, rating, reason, interval)
        return found

    def best(self, top: int) -> Iterator[dict[str, Any]]:
        """The most reliable schemas of each change that several kinds of stem take."""
        for change, kinds in sorted(
            self.changes.hits.items(), key=lambda own: (-len(own[1]), own[0])
        ):
            found = {}
            for kind in kinds[:: -(-len(kinds) // SURVEYED)] if len(kinds) > 1 else ():
                shape, _, _, row = self.changes.kinds[kind]
                unknown = _unknown(shape, self.slot.traits[row])
                (support,) = self.changes.support(shape, [(change, change.sites)], unknown)
                described = self._describe(shape, change, support)
                found[described["schema"]] = described
            yield from sorted(found.values(), key=lambda own: -own["reliability"])[:top]

    def _olds(self, stem: Word) -> list[Word]:
        return [stem[:end] for end in range(len(stem) + 1) if stem[:end] in self._starts]

    def _openings(self, stem: Word, traits: Traits, change: Change) -> dict[Opening, float]:
        """Each opening's rating beside the best one's, which costs the form nothing."""
        labels = [(own, old) for old in self._olds(stem) for own in self._starts[old]]
        if self.openings is None or len(labels) < 2:
            return {opening: 1.0 for opening, _ in labels}
        shape = self.shapes.of_start(stem, traits, change)
        ratings = [
            own.rating for own in self.openings.support(shape, labels, _unknown(shape, traits))
        ]
        return {
            own: rating / max(ratings) for (own, _), rating in zip(labels, ratings, strict=True)
        }

    def _describe(self, shape: Shape, change: Change, support: Support) -> dict[str, Any]:
        grain = support.best
        low, high = support.interval(self.model.prior, grain)
        rows = self.changes.examples(shape, grain, change)
        return {
            "change": change.describe(self.slot.join),
            "schema": self.shapes.in_words(shape, grain),
            "hits": int(support.hits[grain]),
            "scope": int(support.scope[grain]),
            "reliability": float(support.reliability[grain]),
            "low": low,
            "high": high,
            "examples": ", ".join(
                self.slot.example(self.slot.row_with(r, change)) for r in rows[:2]
            ),
        }

    def _reason(self, shape: Shape, change: Change, support: Support, opening: Opening) -> str:
        own = self._describe(shape, change, support)
        prefix = f"{opening.describe(self.slot.join)}, " if any(opening) else ""
        examples = f", as in {own['examples']}" if own["examples"] else ""
        if support.reliability[support.best] == support.cap[support.best]:
            examples += ", but closer words speak against it"
        return prefix + "{change} for {schema}: {hits} of {scope}".format(**own) + examples

    def _interval(self, support: Support, share: float) -> tuple[float, float]:
        low, high = support.interval(self.model.prior)
        return share * low, share * high


class SchemaFit(InflectionFit[SlotSchemas]):
    """The posterior of each schema is exact, so there are no chains to converge."""

    model: Schemas
    by_traits = False

    def schemas(self, top: int = 3) -> pd.DataFrame:
        """For each change, its `top` most reliable schemas, with 95% intervals and examples."""
        return self._table(partial(SlotSchemas.best, top=require_whole("top", top)))

    def _learn(self, slot: Slot) -> SlotSchemas:
        return SlotSchemas(self.model, slot, self.lexicon.traits)

    def _verdicts(self, learner: SlotSchemas, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        verdicts, stored = learner.verdicts(stem, traits), learner.slot.stored(stem, traits)
        return _blocked(verdicts, stored, self.model.concentration) if stored else verdicts


def _blocked(
    verdicts: dict[Word, Verdict], stored: Counter[Word], concentration: float
) -> dict[Word, Verdict]:
    """A known word is a Dirichlet process whose base is what the schemas would give a new one."""
    tokens, total = stored.total(), sum(verdict.weight for verdict in verdicts.values()) or 1

    def blocked(form: Word, own: Verdict) -> Verdict:
        def mixed(value: float) -> float:
            return (stored[form] + concentration * value) / (tokens + concentration)

        def reason() -> str:
            heard = f"stored, with a count of {stored[form]:,}"
            return heard if stored[form] else f"blocked by a stored form; {own.reason()}"

        def interval() -> tuple[float, float]:
            low, high = own.interval() if own.interval else (0, 0)
            return mixed(low), mixed(high)

        return Verdict(mixed(own.weight / total), mixed(own.rating), reason, interval)

    both = dict.fromkeys(stored, Verdict(0, 0, str)) | verdicts
    return {form: blocked(form, own) for form, own in both.items()}


def _unknown(shape: Shape, traits: Traits) -> list[int]:
    """The parts of a shape, which are its last, for the traits that are not given."""
    return [at for at, value in enumerate(traits, len(shape) - len(traits)) if not value]
