"""From a table, paradigms or a learner's `.in` file to `Inflections`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..collector import collector_paused
from ..errors import InputError, excerpt
from ..files import PathLike, located
from ..paradigms import DataWarning, Features, Paradigms, read_paradigms
from ..paradigms.forms import NO_FORM
from ..paradigms.paralex import is_archive
from ..paradigms.segments import MAX_SEGMENTS
from ..tables import Table, parse_count, parse_number, read_rows
from .charts import read_chart
from .columns import column, standard_tag, standard_trait, table_of
from .types import Inflection, Inflections, split_sounds

USUAL_TRAITS = ("gender", "animacy")

_EXPECTED = "expected a header with lemma and form, UniMorph rows, or a Paralex package"
_SECTIONS = ("test forms:", "phonological features:", "illicit sequences:", "end")


@collector_paused()
def read_inflections(
    source: Any,
    *,
    cells: Sequence[str] | None = None,
    pos: str | None = None,
    traits: Sequence[str] | None = None,
    spaced: bool | None = None,
    features: Features | PathLike | None = None,
    name: str | None = None,
) -> Inflections:
    """Read lemmas and their forms from a file, a data frame or `Paradigms`.

    A table has the columns `lemma` and `form`, and perhaps `tag` and `count`. `traits` names
    further columns that a theory may use; left out, they are `gender` and `animacy` if present.
    Of paradigms (UniMorph, Paralex, a wide table), `cells` names one cell to derive from the
    lemma, or two to derive the second from the first. `features` is a chart, or a file with one.
    """
    is_path = isinstance(source, str | os.PathLike)
    if not (is_path or isinstance(source, Paradigms) or hasattr(source, "columns")):
        raise InputError(f"expected a file, a data frame or Paradigms, not {excerpt(source)}")
    cells, traits = ([own] if isinstance(own, str) else own for own in (cells, traits))
    path = located(source) if is_path else None
    chart = read_chart(features) if isinstance(features, str | os.PathLike) else features
    notes: list[str] = []
    own_traits: Sequence[str] = ()
    rows: Iterable[Inflection]
    if path and ".in" in map(str.lower, path.suffixes[-2:]):
        if cells or pos or traits:
            raise InputError("a .in file has no cells, parts of speech or traits to pick", path)
        rows = _learner_rows(path)
        beside = path.with_suffix(".FEA" if path.suffix.isupper() else ".fea")
        chart = chart or (read_chart(beside) if beside.is_file() else None)
    elif not (cells or pos) and (table := _table(source, path)):
        usual = [trait for trait in USUAL_TRAITS if trait in table.header]
        own_traits = usual if traits is None else [trait.casefold() for trait in traits]
        rows = _table_rows(table, own_traits, notes)
    else:
        if traits:
            raise InputError("traits are columns of a table with lemma and form", path)
        paradigms = source if isinstance(source, Paradigms) else _paradigms(path, spaced)
        rows, spaced = _paradigm_rows(paradigms, cells, pos, notes), spaced or paradigms.spaced
        chart, name, spaced = chart or paradigms.features, name or paradigms.name, spaced or None
    name = name or (path.name.partition(".")[0] if path else "lexicon")
    if not (rows := list(rows)):
        raise InputError("there are no forms", path)
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=3)
    return Inflections(
        rows, traits=own_traits, spaced=spaced, features=chart, name=name, notes=notes
    )


def as_inflections(data: Any) -> Inflections:
    """A lexicon from whatever holds one: a file, a data frame, paradigms, a mapping or pairs."""
    if isinstance(data, Inflections):
        return data
    if isinstance(data, Mapping | list | tuple):
        return Inflections(data)
    return read_inflections(data)


def _table(source: Any, path: Path | None) -> Table | None:
    packaged = path and (path.is_dir() or path.suffix.lower() == ".json" or is_archive(path))
    return (
        None if packaged or isinstance(source, Paradigms) else table_of(source, ["lemma", "form"])
    )


def _paradigms(path: Path | None, spaced: bool | None) -> Paradigms:
    if path is None:
        raise InputError("a data frame needs the columns lemma and form, and has no cells to pick")
    try:
        return read_paradigms(path, spaced=spaced)
    except InputError as error:
        if error.message.startswith("is not a table of paradigms"):
            raise InputError(_EXPECTED, path) from error
        raise


def _table_rows(table: Table, traits: Sequence[str], notes: list[str]) -> Iterator[Inflection]:
    for trait in traits:
        if trait not in table.header or trait in ("lemma", "form", "count", "tag"):
            raise InputError(f"has no column {trait!r} to use as a trait", table.path)
    tags = column(table, "tag")
    columns = [column(table, "lemma"), column(table, "form"), column(table, "count", "1"), tags]
    columns += [list(map(standard_trait, column(table, trait))) for trait in traits]
    tagged, formless = any(tags), []
    for (line, _), lemma, form, count, tag, *own in zip(table.rows, *columns, strict=True):
        if not lemma or (tagged and not tag):
            raise InputError(f"this row has no {'tag' if lemma else 'lemma'}", table.path, line)
        if form in NO_FORM:
            formless.append(line)
            continue
        _require_short(lemma, form, table.path, line)
        tokens = parse_count(count, table.path, line)
        yield Inflection(lemma, form, tokens, standard_tag(tag), tuple(own))
    if formless:
        notes.append(f"left out {len(formless):,} with no form, the first on line {formless[0]}")


def _paradigm_rows(
    paradigms: Paradigms, cells: Sequence[str] | None, pos: str | None, notes: list[str]
) -> Iterator[Inflection]:
    if cells is not None and len(cells) not in (1, 2):
        raise InputError("name one cell to derive from the lemma, or two: a source and a target")
    if paradigms.spaced and len(cells or ()) < 2:
        known = ", ".join(sorted({entry[2] for entry in paradigms.entries()})[:12])
        raise InputError(
            f"{paradigms.name} has no sounds for its lemmas; name two cells of {known}"
        )
    if cells is None:
        parts = [paradigms.find_pos(pos)] if pos else paradigms.parts_of_speech
        for part, lexeme, cell, form in paradigms.entries():
            if part in parts:
                shared = len(parts) > 1 and part not in cell.split(";")
                yield Inflection(lexeme, form, tag=f"{part} {cell}" if shared else cell)
        return
    if pos is None:
        wanted = {cells[-1], standard_tag(cells[-1])}
        parts = [own for own in paradigms.parts_of_speech if wanted & set(paradigms.cells(own))]
        pos = parts[0] if len(parts) == 1 else None
    names, lacking = [paradigms.find_cell(cell, pos) for cell in cells], 0
    for lexeme in paradigms.lexemes(pos):
        paradigm = paradigms.paradigm(lexeme, pos)
        lemmas = paradigm.get(names[0], ()) if len(names) == 2 else (lexeme,)
        forms = paradigm.get(names[-1], ())
        lacking += not (lemmas and forms)
        yield from (Inflection(lemma, form) for lemma in lemmas for form in forms)
    if lacking:
        notes.append(f"left out {lacking:,} lexemes that lack {' or '.join(names)}")


def _learner_rows(path: Path) -> Iterator[Inflection]:
    """The section `Input forms:`, whose rows are a lemma, a form and perhaps a frequency."""

    def opens(cells: list[str]) -> bool:
        return cells[0].casefold() == "input forms:"

    # Only the rows of forms are sure to hold the separator.
    rows = read_rows(path, lambda cells: len(cells) > 2 and cells[2].isdigit()) or read_rows(
        path, lambda cells: len(cells) > 1 and all(cells[:2]) and " " not in cells[0]
    )
    start = next((at for at, (_, cells) in enumerate(rows or ()) if opens(cells)), None)
    if rows is None or start is None:
        raise InputError("has no line 'Input forms:' with lemmas and forms under it", path)
    for line, (lemma, *rest) in rows[start + 1 :]:
        if lemma.casefold() in _SECTIONS and not any(rest):
            return
        form, count = (*rest, "", "")[:2]
        if not (lemma and form):
            raise InputError("expected a lemma and a form", path, line)
        _require_short(lemma, form, path, line)
        # The learner's lexicons list words that their corpus never had.
        heard = len(count) > 3 or parse_number(count, "frequency", path, line) > 0
        yield Inflection(lemma, form, parse_count(count, path, line) if heard else 1)


def _require_short(lemma: str, form: str, path: PathLike, line: int) -> None:
    for text in (lemma, form):
        if len(text) > MAX_SEGMENTS:
            try:
                split_sounds(text, " " in text)
            except InputError as error:
                raise InputError(error.message, path, line) from error
