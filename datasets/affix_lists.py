"""Affixes: how they are written, how they attach, and a user's own list of them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .errors import InputError, excerpt
from .files import PathLike, normalize
from .tables import find_table, read_rows, refuse_sheet_errors
from .tree import Tree
from .word_classes import word_class

Affixes = PathLike | Mapping[str, str] | Iterable[str]
"""A file or list of affixes, such as "un-", "-ness" and "ity:A>N", or a dict from each to the name
that it is to have, as in {"im-": "in-"}."""

Key = tuple[str, bool]
"""An affix without its hyphen, and whether it is a prefix."""

_ENTRY = re.compile(r"([-+=]?)([^\s:]*[^\s:+=-])([-+=]?)(?::([^\s>]+)>([^\s>]+))?")
_ALIASES = {"affixes": "affix", "position": "side", "type": "side"}


@dataclass
class AffixList:
    """Each listed affix's name, and any pairs of categories, base and result, that it joins."""

    names: dict[Key, str] = field(default_factory=dict)
    joins: dict[Key, list[tuple[str, str]]] = field(default_factory=dict)


def written(key: Key) -> str:
    """An affix with its hyphen.

    >>> written(("un", True)), written(("ness", False))
    ('un-', '-ness')
    """
    return f"{key[0]}-" if key[1] else f"-{key[0]}"


def affixed(base: Tree, affix: str, is_prefix: bool, category: str) -> Tree:
    """The tree of a derived word."""
    return Tree(category, (affix, base) if is_prefix else (base, affix))


def read_affixes(affixes: Affixes) -> AffixList:
    """An affix with no hyphen, side or categories may stand on either side."""
    path = affixes if isinstance(affixes, str | os.PathLike) else None
    rows: Iterable[tuple[int | None, list[str]]]
    if isinstance(affixes, str | os.PathLike):
        rows = _rows(affixes)
    elif isinstance(affixes, Mapping):
        rows = [(None, [str(affix), str(name), ""]) for affix, name in affixes.items()]
    else:
        rows = [(None, [str(affix), "", ""]) for affix in affixes]
    found = AffixList()
    for line, (text, new_name, side) in rows:
        entry = _ENTRY.fullmatch(normalize(text).strip().replace("–", "-"))
        if not entry or (entry[1] and entry[3]) or side.lower() not in ("", "prefix", "suffix"):
            shown = excerpt(f"{text} {side}".strip())
            message = f"{shown} is not a prefix or suffix written like un-, -ness or ness:A>N"
            raise InputError(message, path, line)
        before, affix, after, base, result = entry.groups()
        known = before or after or base or side
        for is_prefix in [bool(after) or side.lower() == "prefix"] if known else [True, False]:
            name = normalize(new_name).strip("-+= ") or affix
            if found.names.setdefault((affix, is_prefix), name) != name:
                raise InputError(f"the affix {excerpt(text)} has two names", path, line)
            if base:
                join = word_class(base), word_class(result)
                found.joins.setdefault((name, is_prefix), []).append(join)
    return found


def _rows(path: PathLike) -> list[tuple[int, list[str]]]:
    if table := find_table(path, ["affix"], _ALIASES):
        named = [name for name in ("affix", "name", "side") if name in table.header]
        rows = [
            (line, dict(zip(named, cells, strict=True))) for line, cells in table.select(*named)
        ]
        return [(n, [row["affix"], row.get("name", ""), row.get("side", "")]) for n, row in rows]
    lines = read_rows(path, bool)
    if not lines:
        raise InputError("holds no affixes", path)
    refuse_sheet_errors(lines, path)
    return [
        (line, [affix, "", ""])
        for line, cells in lines
        for affix in re.findall(r"[^\s,;]+", " ".join(cells))
    ]
