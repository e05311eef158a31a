"""People's ratings of the pasts of made-up verbs, such as Albright and Hayes's (2003)."""

import math

import pandas as pd

from .errors import InputError
from .files import PathLike
from .tables import parse_number, read_table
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


def read_wug_ratings(path: PathLike) -> pd.DataFrame:
    """Read a table with the columns lemma, form and rating, and add each form's `inflection`.

    It may have `production` (the share of people who gave the form) and `past_type` (`regular` or
    `no_change`, where the spelling misleads). Albright and Hayes's column names are known too.
    The result's `attrs["notes"]` say which columns were used.
    """
    table = read_table(path, ["lemma", "form", "rating"], _ALIASES)
    numeric = [name for name in ("rating", "production", *PUBLISHED_MODELS) if name in table.header]
    rows = []
    names = [name for name in ("lemma", "form", "past_type", *numeric) if name in table.header]
    for name in names:
        if table.header.count(name) > 1:
            raise InputError(f"two columns stand for {name!r}; give just one that name", path)
    for line, cells in table.select(*names):
        row = dict(zip(names, cells, strict=True))
        lemma, form = row["lemma"].casefold(), row["form"].casefold()
        numbers = [parse_number(row[name], name, path, line) for name in numeric]
        if not (lemma and form) or math.isnan(numbers[0]):
            raise InputError("each row needs a lemma, a form and a rating", path, line)
        stated = _STATED_CLASS.get(row.get("past_type", "").casefold())
        rows.append((lemma, form, stated or inflection_class(lemma, "PAST", form), *numbers))
    if not rows:
        raise InputError("has no ratings under its header", path)
    ratings = pd.DataFrame(rows, columns=["lemma", "form", "inflection", *numeric])
    ratings.attrs["notes"] = (table.describe(*names),)
    return ratings
