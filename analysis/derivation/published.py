"""A published table of P, P* or mean ranks, to stand in for the one that the corpus gives."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import pandas as pd

from ...datasets.errors import InputError
from ...datasets.files import PathLike
from ...datasets.tables import parse_number, read_table
from ..affixes import is_suffix

Published: TypeAlias = PathLike | pd.DataFrame
MEASURES = ["P", "P_star", "mean_rank"]

_ALIASES = {
    "suffix": "affix",
    **dict.fromkeys(["p*", "p star", "pstar", "p-star"], "p_star"),
    **dict.fromkeys(["mean rank", "meanrank", "mean-rank", "rank"], "mean_rank"),
}


def read_published(path: PathLike) -> pd.DataFrame:
    """Read a table with the column affix and any of P, P* and mean rank. A cell may be empty."""
    table = read_table(path, ["affix"], _ALIASES)
    present = [name for name in MEASURES if name.lower() in table.header]
    if not present:
        raise InputError("has none of the columns P, P* and mean rank", path)
    for name in present:
        if table.header.count(name.lower()) > 1:
            raise InputError(f"two columns stand for {name}; keep one", path)
    values: dict[str, list[float]] = {}
    for line, (affix, *cells) in table.select("affix", *map(str.lower, present)):
        if not affix or affix in values:
            cause = f"{affix} is listed twice; name its categories, as in er:V>N"
            raise InputError(cause if affix else "this row names no affix", path, line)
        values[affix] = [
            parse_number(cell, name, path, line) for name, cell in zip(present, cells, strict=True)
        ]
    if not values:
        raise InputError("has no rows", path)
    return pd.DataFrame.from_dict(values, "index", columns=present).rename_axis("affix")


def match_published(
    published: Published | Iterable[Published], affixes: Sequence[str]
) -> tuple[dict[str, pd.Series], list[str]]:
    """Each published measure under the corpus's names, and notes on the names that were unclear.

    A form such as -er stands for the first of `affixes` that has it.
    """
    single = isinstance(published, str | os.PathLike | pd.DataFrame)
    sources: Any = [published] if single else published
    measures, notes = {}, []
    for source in sources:
        table = _tidy(source) if isinstance(source, pd.DataFrame) else read_published(source)
        path = None if isinstance(source, pd.DataFrame) else source
        found = {name: _candidates(str(name), affixes) for name in table.index}
        names = {name: matches[0] for name, matches in found.items() if matches}
        if not names:
            raise InputError("none of the published table's affixes is in the corpus", path)
        if absent := [str(name) for name in found if name not in names]:
            notes.append(f"The corpus lacks these published affixes: {', '.join(absent)}.")
        if chosen := [f"{name} as {names[name]}" for name in names if len(found[name]) > 1]:
            notes.append(f"Published forms were read as their commonest use: {', '.join(chosen)}.")
        table = table[table.index.isin(names)].rename(index=names)
        if table.index.has_duplicates:
            twice = table.index[table.index.duplicated()][0]
            raise InputError(f"two published rows stand for {twice}; name their categories", path)
        shares = table.drop(columns="mean_rank", errors="ignore")
        if len(wrong := shares.index[((shares < 0) | (shares > 1)).any(axis=1)]):
            raise InputError(f"P and P* lie from 0 to 1, but not for {wrong[0]}", path)
        if len(table) < 3:
            notes.append("A published table matches under three affixes, too few to correlate.")
        for measure in table:
            if measure in measures:
                raise InputError(f"two published tables give {measure}; keep one", path)
            measures[measure] = table[measure].dropna()
    return measures, notes


def _tidy(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.rename(columns=lambda name: _ALIASES.get(str(name).lower(), str(name).lower()))
    frame = frame.set_index("affix") if "affix" in frame else frame.rename_axis("affix")
    present = {name.lower(): name for name in MEASURES if name.lower() in frame}
    if not present:
        raise InputError("a published table needs one of the columns P, P_star and mean_rank")
    table = frame[list(present)].rename(columns=present)
    return table.map(lambda cell: parse_number(str(cell), "statistic"))


def _candidates(name: str, affixes: Sequence[str]) -> list[str]:
    form, colon, categories = name.casefold().replace("–", "-").removeprefix("-").partition(":")
    return [
        affix
        for affix in affixes
        for own, _, own_categories in [affix.casefold().rpartition(":")]
        if (own.removeprefix("-") if is_suffix(affix) else own) == form
        and (not colon or categories == own_categories)
    ]
