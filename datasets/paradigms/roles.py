"""Which columns of a table hold lexemes, cells and forms: by the user's word, or by their names.

Where the cells under those names say otherwise, the user is asked.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..columns import NUMERIC, Columns, column_names, plain_name
from ..errors import InputError, excerpt, option
from ..tables import NO_VALUE, Table, listed
from .tags import is_bundle

Picks = Mapping[str, list[str | int]]
"""The columns that the user gave for each role: names in lower case, or positions from 0."""

LEXEME = ("lexeme", "lemma", "lexemeid", "word", "verb", "noun", "adjective", "gloss")
# What R and pandas call a first column that has no name.
UNNAMED_FIRST = ("", "unnamed: 0", "...1")
_CELL = ("cell", "cellid", "tags", "features", "msd", "slot")
_FORM = ("phonform", "form", "orthform", "wordform", "inflected")
# These also name other things, so they count only where a table has both a cell and a form.
_MAYBE_CELL = ("tag", "feats", "feature", "inflection", "paradigmcell", "morph")
_MAYBE_FORM = ("surface", "surfaceform", "inflectedform", "word", "token")
_POS = ("pos", "partofspeech", "upos")
REMARKS = {"comment", "comments", "note", "notes", "remark", "remarks", "source", "label"}
# Beside a column of lexemes, verb, noun and adjective are the cells of a derivational paradigm.
_NOT_CELLS = {*LEXEME, *_POS, *REMARKS} - {"verb", "noun", "adjective"} | {
    *("id", "index", "rank", "frequency", "freq", "count", "translation", "meaning", "english"),
    *("definition", "class", "inflectionclass", "declension", "conjugation", "gender", "animacy"),
    *("type", "regularity", "language", "dialect", "example", "etymology", "transcription"),
}
KNOWN = {*LEXEME, *_CELL, *_FORM, *_MAYBE_CELL, *_MAYBE_FORM}

_GAPS = {*NO_VALUE, "-", "--", "–", "—", "?"}
_SAMPLE_ROWS = 2000
_COMPARED_ROWS = 30
_LEAST_ROWS = 8
"""In fewer rows, a few suppletive forms would look like a column of something else."""


@dataclass(frozen=True)
class Roles:
    """Positions of columns. A long table has one of `forms`; in a wide one, each is a cell."""

    lexeme: int
    labels: list[int]
    """The columns whose values name the cell, or the part of it that no heading names."""
    forms: list[int]
    wide: bool
    pos: int | None

    def describe(self, table: Table) -> str:
        """A sentence that says which columns are read as what."""
        places = {"lexeme": [self.lexeme], "cell": self.labels}
        places |= {"cells" if self.wide else "form": self.forms}
        return table.describe_places(places | {"pos": [] if self.pos is None else [self.pos]})

    def advice(self, table: Table) -> str:
        """The option that gives these roles."""
        places = {"lexeme": [self.lexeme], "cell": self.labels}
        places |= {"cells" if self.wide else "form": self.forms}
        picks = (f"{role}={'+'.join(map(table.pick, own))}" for role, own in places.items() if own)
        return option("columns", ",".join(picks))


def parse_picks(columns: Columns | None) -> dict[str, list[str | int]]:
    """The user's choice of columns. A + joins several under `cell` or `cells`."""
    if columns is None:
        return {}
    names = column_names(columns, (), ("lexeme", "cell", "form", "cells", "pos"))
    if "form" in names and "cells" in names:
        raise InputError("give form for a long table, or cells for a wide one, but not both")
    parts = {
        role: name.split("+") if role[:4] == "cell" else [name] for role, name in names.items()
    }
    return {
        role: [int(name) - 1 if name.isdecimal() else name for name in map(str.strip, own)]
        for role, own in parts.items()
    }


def find_roles(table: Table, picks: Picks, line: int) -> Roles:
    """The roles of a table's columns. `line` is that of its header."""
    given = {role: [_place(table, pick, line) for pick in own] for role, own in picks.items()}
    taken = {at for own in given.values() for at in own}
    names = [plain_name(title) for title in table.titles]

    def named(choices: tuple[str, ...], *but: int) -> list[int]:
        found = [at for name in choices for at, own in enumerate(names) if own == name]
        found = [at for at in found if at not in taken and at not in but]
        if len(found) > 1 and names[found[0]] == names[found[1]]:
            raise InputError(f"two columns are named {table.title(found[0])}", table.path, line)
        return found

    first = [0] if table.header[0] in UNNAMED_FIRST or "cells" in given else []
    if not (keys := given.get("lexeme") or named(LEXEME) or first):
        message = f"has no column named lexeme; pick one, as with {option('columns', 'lexeme=1')}"
        raise InputError(message, table.path, line)
    lexeme, pos = keys[0], next(iter(given.get("pos") or named(_POS)), None)
    if "cells" in given:
        if nameless := [at for at in given["cells"] if not table.titles[at]]:
            raise InputError(f"column {nameless[0] + 1} has forms but no name", table.path, line)
        return Roles(lexeme, given.get("cell", []), given["cells"], True, pos)
    labels, forms = given.get("cell") or named(_CELL)[:1], given.get("form") or named(_FORM)
    either = labels or named(_MAYBE_CELL)[:1], forms or named(_MAYBE_FORM, lexeme)
    if all(either):
        labels, forms = either
        form = next((at for at in forms if any(cells[at] for _, cells in table.rows)), forms[0])
        return Roles(lexeme, labels, [form], False, pos)
    rest = _possible_cells(table, names, {lexeme, pos, *labels, *forms}, line)
    if labels or forms:
        guess = _as_long(table, Roles(lexeme, labels, forms[:1] or rest, False, pos), rest)
        message = f"has no column named {'form' if labels else 'cell'}"
        advice = guess.advice(table) if guess else option("columns", "lexeme=1,cell=2,form=3")
        raise InputError(f"{message}; pick the columns, as with {advice}", table.path, line)
    roles = Roles(lexeme, [], rest, True, pos)
    _require_wide(table, roles, line)
    return roles


def _place(table: Table, pick: str | int, line: int) -> int:
    found = [at for at, name in enumerate(table.header) if pick in (at, name)]
    if len(found) != 1:
        name = excerpt(pick) if isinstance(pick, str) else pick + 1
        known = listed([table.title(at) for at in range(len(table.header))])
        message = (
            f"two columns are named {name}" if found else f"has no column {name}, only {known}"
        )
        raise InputError(message, table.path, line)
    return found[0]


def _possible_cells(table: Table, names: list[str], used: set[int | None], line: int) -> list[int]:
    """The columns that neither a name nor numbers show to be something other than forms."""
    cells = []
    for at, name in enumerate(names):
        if at in used or name in _NOT_CELLS or (not at and table.header[0] in UNNAMED_FIRST):
            continue
        values = [row[at] for _, row in table.rows[:_SAMPLE_ROWS] if row[at]]
        known = [value for value in values if value.casefold() not in NO_VALUE]
        if known and 2 * sum(map(_is_no_word, known)) > len(known):
            continue
        if not table.titles[at] or re.fullmatch(r"unnamed: \d+", table.header[at]):
            if any(row[at] for _, row in table.rows):
                raise InputError(f"column {at + 1} has forms but no name", table.path, line)
        elif table.header.count(table.header[at]) > 1:
            raise InputError(f"two columns are named {table.title(at)}", table.path, line)
        else:
            cells.append(at)
    return cells


def _is_no_word(value: str) -> bool:
    truth = value in ("TRUE", "FALSE", "True", "False")
    return truth or bool(NUMERIC.fullmatch(value.removesuffix("%").removeprefix(".")))


def _require_wide(table: Table, roles: Roles, line: int) -> None:
    """Ask before reading as cells any columns that hold labels, or words of some other kind."""
    if (long := _as_long(table, roles, roles.forms)) and long.labels:
        labels = listed([table.title(at) for at in long.labels])
        raise InputError(
            f"looks like a long table: lexemes have several rows, told apart by {labels}. If so, "
            f"give {long.advice(table)}; if each column is a cell, give {roles.advice(table)}",
            table.path,
            line,
        )
    columns = [roles.lexeme, *roles.forms]
    alike = {at: _is_like_others(table, at, columns) for at in roles.forms}
    odd = [at for at in roles.forms if alike[at] is False and not is_bundle(table.titles[at])]
    if odd and any(alike.values()):
        kept = Roles(roles.lexeme, [], [at for at in roles.forms if at not in odd], True, None)
        raise InputError(
            f"the words under {listed([table.title(at) for at in odd])} are unlike the other forms "
            f"in their rows, as a gloss or a class would be. To leave them out, give "
            f"{kept.advice(table)}; if they are forms, give {roles.advice(table)}",
            table.path,
            line,
        )


def _as_long(table: Table, roles: Roles, candidates: list[int]) -> Roles | None:
    """The roles if some of these columns hold labels: few values, several for each lexeme."""
    rows = [cells for _, cells in table.rows]
    lexemes = len({cells[roles.lexeme] for cells in rows})
    labels = roles.labels
    if not labels and 2 * len(rows) >= 3 * lexemes > 3:
        for at in candidates:
            owners = defaultdict(set)
            for cells in rows:
                if cells[at]:
                    owners[cells[at]].add(cells[roles.lexeme])
            pairs = sum(map(len, owners.values()))
            if pairs > lexemes and pairs >= 2 * len(owners):
                labels = [*labels, at]
    forms = [at for at in roles.forms if at not in labels]
    return (
        Roles(roles.lexeme, labels, forms, len(forms) > 1, roles.pos) if labels and forms else None
    )


def _is_like_others(table: Table, at: int, columns: list[int]) -> bool | None:
    """Whether a column's words share more letters with their own rows than with other rows.

    With too few rows to tell, None.
    """
    rows = [cells for _, cells in table.rows if cells[at].casefold() not in _GAPS]
    rows = rows[:: max(1, len(rows) // (4 * _COMPARED_ROWS))]
    verdict = None
    nearest = sorted((other for other in columns if other != at), key=lambda c: abs(c - at))
    for other in dict.fromkeys([*nearest[:5], columns[0]]):
        pairs = [(row[at], row[other]) for row in rows if row[other].casefold() not in _GAPS]
        pairs = list(dict.fromkeys(pairs))
        pairs = pairs[:: max(1, len(pairs) // _COMPARED_ROWS)]
        if len(pairs) < _LEAST_ROWS:
            continue
        steps = [len(pairs) * quarter // 4 for quarter in (1, 2, 3)]
        closer = sum(
            len(steps) * _shared(word, own) > sum(_shared(word, pairs[n - s][1]) for s in steps)
            for n, (word, own) in enumerate(pairs)
        )
        if verdict := 3 * closer >= 2 * len(pairs):
            break
    return verdict


def _shared(one: str, other: str) -> int:
    # Without composed accents, tones and Korean syllables come apart into what forms share.
    one, other = (unicodedata.normalize("NFD", word[:60].casefold()) for word in (one, other))
    return sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
