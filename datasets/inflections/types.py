"""A lexicon of lemmas, each with the forms that it takes."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import regex

from ..errors import InputError, excerpt
from ..files import normalize
from ..paradigms.segments import MAX_SEGMENTS, Features, share_spaced
from ..views import html_view

if TYPE_CHECKING:
    import pandas as pd

Word = tuple[str, ...]
"""The segments of a lemma or a form."""

STRESS = "ˈˌ"
# A stress mark joins the next letter. Length, ties and superscripts join the last one.
_SEGMENT = regex.compile(rf"[{STRESS}]?\X(?:(?<=[\u0361\u035c])\X|[ːˑʰʱʲʷˠˤ˞ⁿ]\p{{M}}*)*")
_VOWEL_POINT = regex.compile(r"[\u064b-\u0652\u05b0-\u05bc]")


class Inflection(NamedTuple):
    """One form of one lemma."""

    lemma: str
    form: str
    tokens: int = 1
    tag: str = ""
    """The slot that the form fills, such as V;PST."""
    traits: tuple[str, ...] = ()
    """The lemma's value of each of the lexicon's traits, or "" where it is not known."""


class Inflections:
    """Lemmas and their forms. Order does not count, and the counts of repeated rows add up.

    `traits` names what else is known of each lemma, such as its gender. `spaced` says that spaces
    separate segments; left out, it is true if most lemmas look like "w ʌ g".

    >>> Inflections({"walk": "walked", "dream": ["dreamt", "dreamed"]})
    <Inflections lexicon: 3 forms of 2 lemmas>
    """

    def __init__(
        self,
        rows: Mapping[str, str | Sequence[str]] | Iterable[Sequence[Any]],
        *,
        traits: Sequence[str] = (),
        spaced: bool | None = None,
        features: Features | None = None,
        name: str = "lexicon",
        notes: Sequence[str] = (),
    ) -> None:
        if hasattr(rows, "columns"):
            raise InputError("read a data frame with read_inflections")
        self.name, self.traits = name, tuple(traits)
        self.features = features
        """A chart of the segments' features. With None, segments are read as IPA."""
        self.notes = tuple(notes)
        """What the reader left out, and why."""
        counts: dict[tuple[str, str, str, tuple[str, ...]], int] = {}
        for given in _pairs(rows) if isinstance(rows, Mapping) else rows:
            row = _checked(given, len(self.traits))
            key = (row.tag, row.lemma, row.form, row.traits)
            counts[key] = counts.get(key, 0) + row.tokens
        if not counts:
            raise InputError("there are no forms")
        self.rows = tuple(
            Inflection(lemma, form, tokens, tag, own)
            for (tag, lemma, form, own), tokens in sorted(counts.items())
        )
        some = [row.lemma for row in self.rows[:: len(self.rows) // 500 + 1]]
        self.spaced = share_spaced(some) > 0.5 if spaced is None else spaced
        self.tags = tuple(sorted({row.tag for row in self.rows}))

    def split(self, text: str) -> Word:
        """The segments of a lemma or form that is written as this lexicon's are."""
        return split_sounds(text, self.spaced)

    def join(self, word: Word) -> str:
        """Segments as text."""
        return (" " if self.spaced else "").join(word)

    def to_frame(self) -> pd.DataFrame:
        """A row for each form: lemma, form and count, with the tag and the traits if any."""
        import pandas as pd

        rows = [(*row[:4], *row.traits) for row in self.rows]
        frame = pd.DataFrame(rows, columns=["lemma", "form", "count", "tag", *self.traits])
        return frame if any(self.tags) else frame.drop(columns="tag")

    def to_json(self) -> dict[str, Any]:
        """The arguments that make this lexicon again."""
        chart = self.features and {
            segment: {name: str(value) for name, value in own.items()}
            for segment, own in self.features.items()
        }
        own = {"traits": self.traits, "spaced": self.spaced, "features": chart}
        return {"rows": self.rows, **own, "name": self.name, "notes": self.notes}

    @property
    def checksum(self) -> str:
        """SHA-256 of the contents, whatever file they came from."""
        contents = {**self.to_json(), "name": None, "notes": None}
        return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()

    def __iter__(self) -> Iterator[Inflection]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        return self.checksum == other.checksum if isinstance(other, Inflections) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __repr__(self) -> str:
        lemmas = len({row.lemma for row in self.rows})
        slots = f" in {len(self.tags)} slots" if len(self.tags) > 1 else ""
        return f"<Inflections {self.name}: {len(self):,} forms of {lemmas:,} lemmas{slots}>"

    def _repr_html_(self) -> str:
        return html_view(repr(self), self.to_frame(), "; ".join(self.notes))


def split_sounds(text: str, spaced: bool = False) -> Word:
    """Cut spelling or IPA into segments.

    >>> split_sounds("t͡sˈaːl"), split_sounds("b aɪ z", spaced=True)
    (('t͡s', 'ˈaː', 'l'), ('b', 'aɪ', 'z'))
    """
    if spaced:
        word = tuple(text.split())
    elif text.isascii() or _VOWEL_POINT.search(text):
        # In Arabic and Hebrew, a mark on a consonant is the next vowel.
        word = tuple(text)
    else:
        word = tuple(_SEGMENT.findall(text))
    if len(word) > MAX_SEGMENTS:
        raise InputError(f"{excerpt(text)} is over the limit of {MAX_SEGMENTS} segments")
    return word


def tidy(text: str) -> str:
    """Text with composed accents and single spaces."""
    return " ".join((text if text.isascii() else normalize(text)).split())


def _pairs(table: Mapping[str, str | Sequence[str]]) -> Iterator[tuple[str, Any]]:
    for lemma, forms in table.items():
        for form in forms if isinstance(forms, list | tuple | set) else [forms]:
            yield lemma, form


def _checked(given: Sequence[Any], traits: int) -> Inflection:
    if isinstance(given, str) or not isinstance(given, Sequence) or not 2 <= len(given) <= 5:
        raise InputError(f"expected a lemma and a form, not {excerpt(given)}")
    lemma, form, tokens, tag, own = Inflection(*given)
    if not (isinstance(lemma, str) and isinstance(form, str) and lemma.strip() and form.strip()):
        raise InputError(f"a lemma and its form must be text, not {excerpt(given[:2])}")
    if not isinstance(tokens, int) or tokens < 1:
        raise InputError(f"the count of {excerpt(form)} is not a positive whole number")
    if len(own) != traits:
        raise InputError(f"{excerpt(lemma)} has {len(own)} traits, and the lexicon names {traits}")
    return Inflection(tidy(lemma), tidy(form), tokens, tag, tuple(own))
