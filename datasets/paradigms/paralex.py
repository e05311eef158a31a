"""Paralex packages: a JSON descriptor that names tables of forms, lexemes, cells and sounds."""

import json
import tarfile
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ..errors import InputError, excerpt
from ..files import MAX_BYTES, PathLike, read_text
from ..tables import NO_VALUE, Noted, find_table, read_table
from .roles import REMARKS
from .segments import Features

_SOUND_NAMES = {"sound_id": "segment", "sound": "segment", "phoneme": "segment", "seg.": "segment"}
_NOT_FEATURES = {*REMARKS, "segment", "value", "tier", "clts_id", "phoible_id"}


@dataclass(frozen=True)
class Package:
    """The files of each table in a package."""

    descriptor: Path
    tables: dict[str, list[Path]]

    @property
    def forms(self) -> list[Path]:
        """The table of forms, which drafts of the standard call "paradigms"."""
        paths = self.tables.get("forms") or self.tables.get("paradigms")
        if not paths:
            raise InputError("this Paralex package has no table named forms", self.descriptor)
        return paths

    def parts_of_speech(self, table: str, key: str) -> dict[str, str]:
        """The part of speech of each lexeme or cell, where its table gives one."""
        found = (find_table(path, [key, "pos"]) for path in self.tables.get(table, ()))
        return {name: pos for t in found if t for _, (name, pos) in t.select(key, "pos")}

    def features(self) -> Features | None:
        """The features of the sounds, if the package has any."""
        sounds = [_read_sounds(path) for path in self.tables.get("sounds", ())]
        return {name: row for part in sounds for name, row in part.items() if row} or None


def descriptors(folder: Path) -> list[Path]:
    """The Paralex descriptors in a folder."""
    return sorted(path for path in folder.glob("*package.json") if not path.name.startswith("."))


def is_archive(path: Path) -> bool:
    """Whether a file is named as a zip or tar archive."""
    return path.suffix.lower() in (".zip", ".tgz") or ".tar" in path.suffixes[-2:]


def unpack(archive: Path, folder: Path) -> Path:
    """Unpack an archive that holds one package, and return its descriptor."""

    def check(sizes: Iterable[int]) -> None:
        if any(total > MAX_BYTES for total in accumulate(sizes)):
            raise OSError(f"it is over the limit of {MAX_BYTES:,} bytes")

    try:
        if archive.suffix.lower() == ".zip":
            with zipfile.ZipFile(archive) as zipped:
                check(member.file_size for member in zipped.infolist())
                zipped.extractall(folder)
        else:
            with tarfile.open(archive) as tarred:
                check(member.size for member in tarred)
                tarred.extractall(folder, filter="data")
    # Each compression format reports damage through exceptions of its own.
    except Exception as error:
        raise InputError(f"cannot be unpacked: {error}", archive) from error
    found = [path for path in folder.rglob("*package.json") if not path.name.startswith(".")]
    if len(found) != 1:
        raise InputError(f"holds {len(found)} Paralex packages, not one; unpack it", archive)
    return found[0]


def read_package(descriptor: Path) -> Package:
    """Find a package's tables. They must lie in or under its folder."""
    try:
        resources = json.loads(read_text(descriptor))["resources"]
        listed = {resource["name"]: resource.get("path", []) for resource in resources}
        tables = {
            name: [descriptor.parent / part for part in ([path] if isinstance(path, str) else path)]
            for name, path in listed.items()
            if name in ("forms", "paradigms", "lexemes", "cells", "sounds")
        }
    except json.JSONDecodeError as error:
        raise InputError(f"is not JSON: {error.msg}", descriptor, error.lineno) from error
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("is not a Paralex descriptor with named resources", descriptor) from error
    for path in (path for paths in tables.values() for path in paths):
        if "\0" in str(path) or not path.resolve().is_relative_to(descriptor.parent.resolve()):
            raise InputError(f"names a file outside its folder: {excerpt(path)}", descriptor)
    return Package(descriptor, tables)


def read_features(path: PathLike) -> Noted[dict[str, str]]:
    """Read a table with a column `segment` or `sound_id`, and a column for each feature.

    The result's `notes` say which columns were used.
    """
    sounds = _read_sounds(path)
    if not any(sounds.values()):
        raise InputError("has no features beside its segments", path)
    return sounds


def _read_sounds(path: PathLike) -> Noted[dict[str, str]]:
    table = read_table(path, ["segment"], _SOUND_NAMES)
    sounds: Noted[dict[str, str]] = Noted()
    names = [name for name in table.header if name and name not in _NOT_FEATURES]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two columns are named {excerpt(name)}", path)
    for line, (segment, *cells) in table.select("segment", *names):
        values = zip(names, cells, strict=True)
        own = {k: _plain(v) for k, v in values if v.casefold() not in NO_VALUE}
        if not segment:
            raise InputError("this row names no segment", path, line)
        if sounds.setdefault(segment, own) != own:
            raise InputError(f"{excerpt(segment)} is listed twice, with other features", path, line)
    places = {"segment": ["segment"], "features": names}
    sounds.notes = (
        table.describe_places(
            {role: [*map(table.header.index, own)] for role, own in places.items()}
        ),
    )
    return sounds


def _plain(value: str) -> str:
    """One spelling for a number, so that 1, 1.0 and 1E+0 are the same value."""
    try:
        return repr(float(value)).removesuffix(".0")
    except ValueError:
        return value
