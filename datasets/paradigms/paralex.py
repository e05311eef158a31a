"""Paralex packages: a JSON descriptor that names tables of forms, lexemes, cells and sounds."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, excerpt
from ..files import PathLike, read_text
from ..tables import find_table, read_table
from .segments import Features

_SOUND_NAMES = {"sound_id": "segment", "sound": "segment", "phoneme": "segment", "seg.": "segment"}
_NOT_FEATURES = {"segment", "label", "value", "tier", "comment", "source", "clts_id", "phoible_id"}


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
    return sorted(folder.glob("*package.json"))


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
        if not path.resolve().is_relative_to(descriptor.parent.resolve()):
            raise InputError(f"names a file outside its folder: {excerpt(path)}", descriptor)
    return Package(descriptor, tables)


def read_features(path: PathLike) -> Features:
    """Read a table with a column `segment` or `sound_id`, and a column for each feature."""
    sounds = _read_sounds(path)
    if not any(sounds.values()):
        raise InputError("has no features beside its segments", path)
    return sounds


def _read_sounds(path: PathLike) -> Features:
    table = read_table(path, ["segment"], _SOUND_NAMES)
    rows = (dict(zip(table.header, cells, strict=True)) for _, cells in table.rows)
    return {
        row["segment"]: {k: value for k, value in row.items() if value and k not in _NOT_FEATURES}
        for row in rows
    }
