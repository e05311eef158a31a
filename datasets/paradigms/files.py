"""From a file, or a Paralex package, to `Paradigms`."""

import os
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ..collector import collector_paused
from ..columns import Columns
from ..errors import InputError
from ..files import PathLike, located
from .forms import NO_FORM, is_spaced, placeholders, require_spaces
from .layouts import UNIMORPH, Record, Records, read_records
from .paralex import descriptors, is_archive, read_package, unpack
from .segments import MAX_SEGMENTS, split_segments
from .tags import UNNAMED, parse_tags, standard_pos
from .types import DataWarning, Entry, Paradigms

_COMPRESSED = (".xz", ".gz", ".bz2", ".zst", ".zip", ".tar", ".tgz")
_TABLES = (".tsv", ".csv", ".txt", ".tab", ".xlsx", ".xlsm", ".json", ".package")
_NOT_DATA = ("readme", "license", "licence", "manifest", "citation", ".", "~$")


@collector_paused()
def read_paradigms(
    path: PathLike,
    *,
    spaced: bool | None = None,
    column: str | None = None,
    columns: Columns | None = None,
    name: str | None = None,
) -> Paradigms:
    """Read UniMorph rows, a long or wide table, or Paralex (a folder, descriptor or archive).

    `spaced` says that spaces separate segments; left out, they do so only in a column `phon_form`
    that is written that way. `column` picks the forms of a long table, such as "orth_form".
    `columns` picks any columns by name or number: "lexeme=1,cell=case+number,form=4" for a long
    table, or "cells=sg+pl" for a wide one. The result's `layout` and `notes` say how the file was
    read. Rows that cannot be used are counted there, and in a warning.
    """
    source = located(path)
    if is_archive(source):
        with TemporaryDirectory() as scratch:
            descriptor, name = unpack(source, Path(scratch)), name or _name(source)
            try:
                return read_paradigms(
                    descriptor, spaced=spaced, column=column, columns=columns, name=name
                )
            except InputError as error:
                inner = str(error.path).replace(scratch, str(source))
                raise InputError(error.message, inner, error.line) from error
    files, features = [source], None
    by_lexeme: Mapping[str, str] = {}
    by_cell: Mapping[str, str] = {}
    if source.is_dir() or source.suffix.lower() == ".json":
        found = descriptors(source) if source.is_dir() else [source]
        if len(found) != 1:
            raise InputError("is a folder, but not of one Paralex package; name a file", path)
        package = read_package(found[0])
        files, features = package.forms, package.features()
        by_lexeme = package.parts_of_speech("lexemes", "lexeme_id")
        by_cell = package.parts_of_speech("cells", "cell_id")

    entries: list[Entry] = []
    notes: list[str] = []
    losses: list[str] = []
    for file in files:
        records = read_records(file, column, columns)
        notes += records.notes
        if spaced is None and records.phonemic:
            spaced = is_spaced(records, file)
            segments = "Spaces part the segments" if spaced else "Each letter is a segment"
            notes.append(f"{segments} in {file.name}.")
        elif spaced:
            require_spaces(records, file)
        skipped: dict[str, list[int]] = defaultdict(list)
        rows = _classified(records, by_lexeme, by_cell)
        entries += _usable(rows, bool(spaced), placeholders(records), file, skipped)
        losses += [_note(file, reason, lines) for reason, lines in skipped.items()]
    try:
        paradigms = Paradigms(
            entries,
            name=name or _name(source),
            spaced=bool(spaced),
            features=features,
            notes=[*notes, *losses],
            layout=records.layout,
        )
    except InputError as error:
        raise InputError(error.message, path) from error
    for note in losses:
        warnings.warn(note, DataWarning, stacklevel=2)
    return paradigms


def find_paradigm_files(path: PathLike, exclude: Sequence[PathLike] = ()) -> dict[str, Path]:
    """The files and Paralex packages in and under a folder, each under its language's name."""
    root = located(path)
    if not root.exists():
        raise InputError("there is no such file or folder", path)
    excluded = {Path(other).resolve() for other in exclude}
    if root.resolve() in excluded:
        raise InputError("holds the input; write the results to another folder", path)
    found = list(_walk(root, excluded))
    if not found:
        raise InputError("this folder holds no files", path)
    names = [_name(file) for file in found]
    return {
        name if names.count(name) == 1 else file.relative_to(root).as_posix(): file
        for name, file in zip(names, found, strict=True)
    }


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    if path.resolve() in seen:
        return
    seen.add(path.resolve())
    if not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
        yield path
    elif packages := descriptors(path):
        yield from [path] if len(packages) == 1 else packages
    else:
        for child in sorted(path.iterdir()):
            if not child.name.lower().startswith(_NOT_DATA):
                yield from _walk(child, seen)


def _name(path: Path) -> str:
    name = Path(path.absolute().name)
    while name.suffix.lower() in (*_COMPRESSED, *_TABLES):
        name = Path(name.stem)
    return str(name)


def _classified(
    records: Records, by_lexeme: Mapping[str, str], by_cell: Mapping[str, str]
) -> Iterator[Record]:
    """The rows with their parts of speech, and with tags in one order."""
    counts = Counter(row[3] for row in records.rows)
    labels = {label: parse_tags(label) for label in counts}
    if records.layout != UNIMORPH and not any(pos and ";" in cell for pos, cell in labels.values()):
        # Names that differ only in letter case or a full stop are one cell, in its usual spelling.
        ranked = sorted(counts, key=lambda label: (counts[label], label))
        spellings = {_folded(label): label for label in ranked}
        labels = {label: (None, spellings[_folded(label)]) for label in labels}
    standard = cache(standard_pos)
    known: dict[str, set[str]] = defaultdict(set)
    unclassified = []
    for line, pos, lexeme, label, form in records.rows:
        tagged, cell = labels[label]
        if given := pos or tagged or by_lexeme.get(lexeme) or by_cell.get(label):
            known[lexeme].add(standard(given))
            yield line, standard(given), lexeme, cell, form
        else:
            unclassified.append((line, lexeme, cell, form))
    # A row that names no part of speech takes that of its lexeme's other rows.
    for line, lexeme, cell, form in unclassified:
        parts = known.get(lexeme, set()) if known else {UNNAMED}
        yield line, min(parts) if len(parts) == 1 else "", lexeme, cell, form


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def _usable(
    rows: Iterator[Record],
    spaced: bool,
    gaps: set[tuple[str, str]],
    path: Path,
    skipped: dict[str, list[int]],
) -> Iterator[Entry]:
    for line, pos, lexeme, cell, form in rows:
        if not lexeme or not cell:
            raise InputError(f"this row has no {'cell' if lexeme else 'lexeme'}", path, line)
        if len(form) > MAX_SEGMENTS:
            try:
                split_segments(form, spaced)
            except InputError as error:
                raise InputError(error.message, path, line) from error
        if form in NO_FORM:
            skipped["no form"].append(line)
        elif gaps and (lexeme, form) in gaps:
            skipped[f"{form} for a form"].append(line)
        elif not pos:
            skipped["no part of speech"].append(line)
        else:
            yield pos, lexeme, cell, " ".join(form.split())


def _note(path: Path, reason: str, lines: list[int]) -> str:
    count = f"{len(lines):,} {'entry' if len(lines) == 1 else 'entries'}"
    return f"{path.name}: left out {count} with {reason}, the first on line {min(lines)}"
