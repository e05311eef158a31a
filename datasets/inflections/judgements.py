"""What people made of the forms of made-up words."""

from __future__ import annotations

import hashlib
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..files import PathLike, numbered_lines
from ..tables import SEPARATORS, is_workbook, parse_number
from ..views import html_view
from .columns import column, standard_tag, standard_trait, table_of
from .files import USUAL_TRAITS
from .types import Inflections, tidy

if TYPE_CHECKING:
    from collections.abc import Sequence

    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class WugTest:
    """A study: people's judgements, and a lexicon that stands for the words they knew."""

    name: str
    lexicon: Inflections
    judgements: pd.DataFrame
    """As `read_judgements` gives them."""

    def to_frame(self) -> pd.DataFrame:
        """The judgements, in a table that `read_judgements` reads back."""
        return self.judgements.copy()

    @property
    def checksum(self) -> str:
        """SHA-256 of the lexicon and the judgements."""
        contents = self.lexicon.checksum + self.judgements.to_csv(lineterminator="\n")
        return hashlib.sha256(contents.encode()).hexdigest()

    def __repr__(self) -> str:
        sizes = f"{len(self.judgements):,} forms of {self.judgements['lemma'].nunique():,} stems"
        return f"<WugTest {self.name}: {sizes}, and a lexicon of {len(self.lexicon):,}>"

    def _repr_html_(self) -> str:
        return html_view(repr(self), self.judgements)


def read_stems(path: PathLike) -> pd.DataFrame:
    """Read a table with a column `lemma`, or a file with one stem on each line."""
    import pandas as pd

    if table := table_of(path, ["lemma"]):
        return pd.DataFrame({name: column(table, name) for name in table.header if name})
    lines = [] if is_workbook(path) else numbered_lines(path)
    if not lines or any(mark in line for _, line in lines for mark in SEPARATORS):
        raise InputError("expected one stem on each line, or a header with a column lemma", path)
    return pd.DataFrame({"lemma": [line for _, line in lines]})


def read_judgements(source: Any, *, traits: Sequence[str] = USUAL_TRAITS) -> pd.DataFrame:
    """Read a file or data frame with the columns `lemma`, `form`, and `rating` or `chosen`.

    A rating is on any scale. `chosen` is how many people picked or gave the form. A form may have
    a row for each person. The result has a row for each form, with `rating` (the mean) or with
    `chosen` and `share`; and with `error`, the standard error of that rating or share, which a
    table of mean ratings may state itself. Columns `tag`, `group` and the `traits` are kept.
    """
    import pandas as pd

    for measure in ("rating", "chosen"):
        if table := table_of(source, ["lemma", "form", measure]):
            break
    else:
        path = None if hasattr(source, "columns") else source
        raise InputError("no header row with the columns lemma, form, and rating or chosen", path)
    if not table.rows:
        raise InputError("has no judgements under its header", table.path)
    readers = {"lemma": tidy, "form": tidy, "tag": standard_tag, "group": str}
    readers |= dict.fromkeys(traits, standard_trait)
    keys = [name for name in readers if name in table.header]
    frame = pd.DataFrame({name: list(map(readers[name], column(table, name))) for name in keys})
    lines = [line for line, _ in table.rows]
    for name in (measure, "error"):
        cells = zip(column(table, name), lines, strict=True)
        frame[name] = [parse_number(cell, name, table.path, line) for cell, line in cells]
    for line, lemma, form, value in zip(
        lines, frame.lemma, frame.form, frame[measure], strict=True
    ):
        if not (lemma and form) or math.isnan(value):
            raise InputError(f"each row needs a lemma, a form and {measure!r}", table.path, line)
        if measure == "chosen" and (value < 0 or value != int(value)):
            raise InputError(f"chosen is a number of people, not {value:g}", table.path, line)
    forms = frame.groupby(keys, sort=False)
    if measure == "rating":
        stated = forms["error"].first().where(forms.size() == 1)
        errors = stated.fillna(forms["rating"].sem())
        return pd.DataFrame({"rating": forms["rating"].mean(), "error": errors}).reset_index()
    counts = forms["chosen"].sum().astype(int).reset_index()
    stem = [key for key in keys if key not in ("form", "group")]
    people = counts.groupby(stem)["chosen"].transform("sum")
    if not people.all():
        raise InputError(f"nobody chose a form of {counts.lemma[people.idxmin()]!r}", table.path)
    share = counts["chosen"] / people
    return counts.assign(share=share, error=(share * (1 - share) / (people - 1)) ** 0.5)
