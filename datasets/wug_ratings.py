"""People's ratings of the pasts of made-up verbs, such as Albright and Hayes's (2003)."""

import math
import re

import pandas as pd

from .errors import InputError, excerpt
from .files import PathLike
from .tables import read_table
from .verbs import REGULAR_CLASS, inflection_class

PUBLISHED_MODELS = {
    "rule_model": "Albright and Hayes's rules",
    "analogy_model": "Albright and Hayes's analogy",
}
"""The columns that hold other models' predicted ratings, with those models' names."""

_ALIASES = {
    "stem": "lemma",
    "verb": "lemma",
    "past": "form",
    "past_orth": "form",
    "mean_rating": "rating",
    "production_prob": "production",
    "past orth": "form",
    "past type": "past_type",
    "mean rating": "rating",
    "production prob": "production",
    "rule-based model predicted": "rule_model",
    "analogical model predicted": "analogy_model",
}
# Made-up forms are spelled by ear (bize, baized), so a stated type outranks the spelling.
_STATED_CLASS = {"regular": REGULAR_CLASS["PAST"], "no_change": "0"}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "-"}


def read_wug_ratings(path: PathLike) -> pd.DataFrame:
    """Read a table with the columns lemma, form and rating, and add each form's `inflection`.

    It may have `production` (the share of people who gave the form) and `past_type` (`regular` or
    `no_change`, where the spelling misleads). Albright and Hayes's column names are known too.
    """
    table = read_table(path, ["lemma", "form", "rating"], _ALIASES)
    numeric = [name for name in ("rating", "production", *PUBLISHED_MODELS) if name in table.header]
    rows = []
    for line, cells in table.rows:
        row = dict(zip(table.header, cells, strict=True))
        lemma, form = row["lemma"].casefold(), row["form"].casefold()
        if not (lemma and form) or row["rating"].casefold() in _MISSING:
            raise InputError("each row needs a lemma, a form and a rating", path, line)
        stated = _STATED_CLASS.get(row.get("past_type", "").casefold())
        numbers = [_number(row[name], name, path, line) for name in numeric]
        rows.append((lemma, form, stated or inflection_class(lemma, "PAST", form), *numbers))
    if not rows:
        raise InputError("has no ratings under its header", path)
    return pd.DataFrame(rows, columns=["lemma", "form", "inflection", *numeric])


def _number(text: str, column: str, path: PathLike, line: int) -> float:
    if text.casefold() in _MISSING:
        return math.nan
    digits = text.removesuffix("%").strip().replace("−", "-")
    if not _NUMBER.fullmatch(digits):
        raise InputError(f"the {column} {excerpt(text)} is not a number", path, line)
    # No rating reaches the thousands, so a comma is a decimal mark.
    return float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)
