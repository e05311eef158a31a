"""Tables of derivations: MorphyNet, UniMorph, DeriNet, or any with a header."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..affix_lists import Key
from ..columns import picked_table
from ..errors import InputError, excerpt
from ..files import PathLike
from ..tables import Row, Table, read_rows, refuse_sheet_errors
from ..tree import Tree
from ..word_classes import word_class
from ..words import MAX_WORD_LENGTH, lower_case
from .steps import Change, Step, change_of, shared_start

ROLES = ("base", "derived", "base_category", "derived_category", "affix", "side")

_HEADINGS = {
    **dict.fromkeys(["source", "source_word", "parent"], "base"),
    **dict.fromkeys(["word", "derivative", "derived_word", "target", "target_word"], "derived"),
    **dict.fromkeys(["base_pos", "source_pos"], "base_category"),
    **dict.fromkeys(["category", "pos", "derived_pos", "target_pos"], "derived_category"),
    "morpheme": "affix",
    **dict.fromkeys(["type", "position"], "side"),
}
_SIDES = {"prefix": True, "suffix": False}
_DERINET_ID = re.compile(r"\d+(\.\d+)?")
_NO_AFFIX = re.compile(r"Type=(?!Derivation)")
_UNKNOWN: Key = ("", False)
_FEW_ROWS = 5


@dataclass
class Derivations:
    """What a table lists."""

    format: str
    steps: list[Step] = field(default_factory=list)
    categories: dict[str, str] = field(default_factory=dict)
    """Words that it lists with no step, and their categories."""
    problems: list[tuple[Step, str]] = field(default_factory=list)
    """Rows that are not used, each with the reason."""
    trees: dict[str, Tree] = field(default_factory=dict)
    """Whole analyses, where the file gives those."""
    notes: list[str] = field(default_factory=list)


def find_derivations(path: PathLike, picks: Mapping[str, str | int]) -> Derivations | None:
    """The steps in a file, or None if it is no table of derivations."""
    if picks:
        table = picked_table(path, picks, _is_step)
        return _checked(_from_table(table), path)
    rows = read_rows(path, lambda cells: _layout(cells) is not None)
    if rows is None:
        return None
    start, layout = next((at, own) for at, r in enumerate(rows) if (own := _layout(r[1])))
    if layout is _is_header:
        table = Table.headed(rows, start, path, least=2)
        roles = [_role(title) for title in table.titles]
        if twice := [role for role in ROLES if roles.count(role) > 1]:
            raise InputError(f"two columns stand for {twice[0]!r}; keep one", path, rows[start][0])
        places = {role: roles.index(role) for role in ROLES if role in roles}
        return _checked(_from_table(table.with_roles(places)), path)
    if layout is _is_derinet:
        found = _from_derinet(rows[start:], path)
    else:
        found = Derivations("MorphyNet's" if layout is is_morphynet else "UniMorph's")
        for line, cells in rows[start:]:
            if not layout(cells):
                found.problems.append((_as_typed(line, cells), "malformed"))
            elif layout is is_morphynet:
                _add(found, line, cells[:6], path)
            else:
                _add(found, line, [*cells[:2], *cells[2].split(":"), cells[3], ""], path)
    found.problems += [(_as_typed(*row), "above the table") for row in rows[:start]]
    return _checked(found, path)


def _is_step(row: dict[str, str]) -> bool:
    return all(_role(row.get(role, "")) != role for role in ("base", "affix"))


def _layout(cells: list[str]) -> Callable[[list[str]], bool] | None:
    layouts = (_is_header, is_morphynet, _is_unimorph, _is_derinet)
    return next((layout for layout in layouts if layout(cells)), None)


def _role(title: str) -> str:
    name = title.casefold().replace(" ", "_")
    return _HEADINGS.get(name, name)


def _is_header(cells: list[str]) -> bool:
    is_data = is_morphynet(cells) or _is_unimorph(cells)
    return {"base", "derived"} <= set(map(_role, cells)) and not is_data


def is_morphynet(cells: list[str]) -> bool:
    """Whether this is a row of MorphyNet's derivations."""
    return len(cells) >= 6 and cells[5].lower() in _SIDES


def _is_unimorph(cells: list[str]) -> bool:
    return len(cells) >= 4 and cells[2].count(":") == 1 and "-" in cells[3]


def _is_derinet(cells: list[str]) -> bool:
    if len(cells) < 4 or not _DERINET_ID.fullmatch(cells[0]):
        return False
    old = "." not in cells[0] and len(cells) <= 5 and re.fullmatch("[NVAD][CU]?", cells[3])
    return bool(old) or ("." in cells[0] and cells[3].isalpha() and len(cells) >= 7)


def _as_typed(line: int, cells: list[str]) -> Step:
    return Step(" ".join(cells).strip(), "", _UNKNOWN, line=line)


def _category(tag: str) -> str:
    return "" if tag.upper() in ("U", "X", "_", "?") else word_class(tag)


def _add(found: Derivations, line: int, cells: list[str], path: PathLike) -> None:
    """Take one row, whose cells are in the order of `ROLES`."""
    refuse_sheet_errors([(line, cells)], path)
    base, word, base_category, category, affix, side = cells
    too_long = max(len(base), len(word)) > MAX_WORD_LENGTH
    if not base or not word or too_long or (side and side.lower() not in _SIDES):
        found.problems.append((_as_typed(line, cells), "malformed"))
        return
    base, word, name = lower_case(base), lower_case(word), lower_case(affix).strip("-")
    if side:
        is_prefix = _SIDES[side.lower()]
    elif affix.startswith("-") != affix.endswith("-"):
        is_prefix = affix.endswith("-")
    else:
        is_prefix = word.startswith(name) and not word.endswith(name) and bool(name)
    categories = _category(base_category), _category(category)
    found.steps.append(Step(word, base, (name, is_prefix), *categories, line))


def _from_table(table: Table) -> Derivations:
    roles = [role for role in ROLES if role in table.header]
    found = Derivations("its own", notes=[table.describe(*roles)])
    places = [table.header.index(role) if role in table.header else None for role in ROLES]
    for line, cells in table.rows:
        own = ["" if at is None else cells[at] for at in places]
        if own[1] and not own[0] and not own[4]:
            found.categories[lower_case(own[1])] = _category(own[3])
        else:
            _add(found, line, own, table.path)
    return found


def _from_derinet(rows: list[Row], path: PathLike) -> Derivations:
    """Version 2 has ten columns and version 1 five. Compounds and conversions have no affix."""
    found, lexemes, links = Derivations("DeriNet's"), dict[str, tuple[str, str]](), []
    for line, cells in rows:
        if len(cells) < 4 or not _DERINET_ID.fullmatch(cells[0]):
            found.problems.append((_as_typed(line, cells), "malformed"))
            continue
        own = [*cells, *[""] * 4]
        if "." in rows[0][1][0]:
            word, tag, parent, affixed = own[2], own[3], own[6], not _NO_AFFIX.search(own[7])
        else:
            word, tag, parent, affixed = own[1], own[3][:1], own[4], "C" not in own[3]
        if own[0] in lexemes:
            raise InputError(f"the id {own[0]} is given twice", path, line)
        lexemes[own[0]] = word, "Adv" if tag == "D" else tag
        if parent and affixed:
            links.append((line, own[0], parent))
        else:
            found.categories[lower_case(word)] = _category(lexemes[own[0]][1])
    for line, child, parent in links:
        word, tag = lexemes[child]
        if parent in lexemes:
            _add(found, line, [lexemes[parent][0], word, lexemes[parent][1], tag, "", ""], path)
        else:
            found.problems.append((Step(word, parent, _UNKNOWN, line=line), "parent not listed"))
    return found


def _checked(found: Derivations, path: PathLike) -> Derivations:
    """A published table has a few broken rows. More than that is a fault in the file."""
    malformed = [step for step, reason in found.problems if reason == "malformed"]
    if 100 * len(malformed) > len(found.steps):
        message = f"{excerpt(malformed[0].word)} is not a row in {found.format} format"
        raise InputError(f"{message}, with a base and a derived word", path, malformed[0].line)
    _find_affixes(found)
    if not found.steps:
        raise InputError("lists no word with a base and an affix", path)
    return found


def _find_affixes(found: Derivations) -> None:
    """Name the affix of each step that has none by what the spelling gains.

    Letters that nearly all such words share before the gain belong to it: from učit to učitel the
    gain is el, and the suffix is tel.
    """
    groups: dict[Change, list[Step]] = defaultdict(list)
    named = [step for step in found.steps if step.affix[0] or step.base == step.word]
    for step in found.steps:
        if not step.affix[0] and step.base != step.word:
            change = change_of(step.base, step.word)
            if change and (change.front.strip("-") or change.added.strip("-")):
                groups[change].append(step)
            else:
                found.problems.append((step, "no affix to be seen"))
                found.categories.setdefault(step.word, step.category)
    for change, steps in groups.items():
        if len(change.front) > len(change.added) - len(change.dropped) and change.front:
            affix = change.front.strip("-"), True
        else:
            endings = sorted(step.word[::-1] for step in steps)
            edge = len(endings) // 20
            size = min(shared_start(endings[edge], endings[-1 - edge]), len(change.added) + 1)
            shared = endings[edge][:size]
            enough = len(set(endings)) >= _FEW_ROWS
            affix = (shared[::-1] if enough else change.added).strip("-"), False
        named += [step._replace(affix=affix) for step in steps]
    found.steps = named
