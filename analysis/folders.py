"""A folder of results, in which wuglab replaces and removes only what it wrote itself.

A hidden record lists each file that wuglab wrote there, with its checksum. A file that is not
listed, or has been edited since, is the user's.
"""

import hashlib
import json
import os
import shutil
import uuid
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..datasets.errors import InputError
from ..datasets.files import PathLike, WriteError, expanded, was_input, write_error, write_text

PAGE = "report.html"
RECORD = ".wuglab-files.json"
INTERRUPTED = "interrupted"
"""The subfolder for half a result, which must not replace a whole one."""


class FolderError(InputError):
    """A file that must not be lost is in the way of a result."""


class _Entry(NamedTuple):
    name: str
    sha256: str
    lasting: bool
    """Whether it is data, which stays when a later run writes other files."""


class ResultFolder:
    """A folder, and the inputs to keep safe in it: by default, all that this process has read."""

    def __init__(self, path: PathLike, inputs: Collection[Path] | None = None) -> None:
        self.path, self.inputs = expanded(path), inputs

    def require_room(self, names: Iterable[str]) -> None:
        """Refuse if writing files of these names would lose anything."""
        record = self._record()
        blocked = {
            name: reason
            for name in names
            if os.path.lexists(self.path / name) and (reason := self._objection(name, record))
        }
        if blocked:
            first, *rest = blocked
            shown = ", ".join(rest[:3]) + (f" and {len(rest) - 3} more" if rest[3:] else "")
            others = f" (also in the way: {shown})" if rest else ""
            raise FolderError(
                f"{blocked[first]}, and a result would replace it{others}; "
                "move it, or write to another folder",
                self.path / first,
            )

    @contextmanager
    def replaced(self, names: Collection[str], lasting: Collection[str] = ()) -> Iterator[Path]:
        """Give a scratch folder in which to write these files, then put them in place together.

        If anything fails, the folder stays as it was.
        """
        for name in names:
            if not self._holds(name):
                raise InputError(f"a result cannot be named {name!r}, outside it", self.path)
        scratch = self.path / f".wuglab-{uuid.uuid4().hex[:8]}"
        made = [folder for folder in scratch.parents if not os.path.lexists(folder)]
        try:
            yield scratch
            new = [_Entry(name, _sha256(scratch / name), name in lasting) for name in names]
            self._adopt(scratch, new)
        except WriteError as error:
            path = Path(error.path or scratch)
            path = self.path / path.relative_to(scratch) if scratch in path.parents else path
            raise WriteError(error.message, path) from error
        except OSError as error:
            raise write_error(error, self.path) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            with suppress(OSError):
                for folder in made:
                    folder.rmdir()
        with suppress(OSError):
            ResultFolder(self.path / INTERRUPTED, self.inputs)._remove()

    @contextmanager
    def updated(self, name: str) -> Iterator[None]:
        """Let the block rewrite one file in steps, unless it was edited since the last time."""
        path, record = self.path / name, self._record()
        others = [entry for entry in record if entry.name != name]
        before = None if others != record or not path.is_file() else _sha256(path)
        if others != record:
            self.require_room([name])
            # If the process is killed, its own steps must not pass for an edit.
            _write_record(self.path / RECORD, others)
        try:
            yield
        finally:
            with suppress(OSError, WriteError):
                if (after := _sha256(path)) != before:
                    _write_record(self.path / RECORD, [*others, _Entry(name, after, True)])

    def _adopt(self, scratch: Path, new: list[_Entry]) -> None:
        # To put the same bytes in a file's place would gain nothing, and lose nothing.
        changed = [entry.name for entry in new if not self._is_intact(entry)]
        self.require_room(changed)
        record, names = self._record(), {entry.name for entry in new}
        # A file of the user's stays the user's, even where a result is the same.
        own = [e for e in new if e.name in changed or any(e[:2] == old[:2] for old in record)]
        kept, stale = self._sort_out(entry for entry in record if entry.name not in names)
        # The first record covers both runs, so that a crash in between disowns no file.
        _write_record(scratch / RECORD, record + own)
        _write_record(scratch / f"{RECORD}.last", kept + own)
        (scratch / RECORD).replace(self.path / RECORD)
        self._delete(stale)
        for name in changed:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).replace(self.path / name)
        (scratch / f"{RECORD}.last").replace(self.path / RECORD)

    def _remove(self) -> None:
        """Remove the results, and the folder if nothing else is in it."""
        if self.path.is_symlink() or not (record := self._record()):
            return
        kept, stale = self._sort_out(record)
        self._delete(stale)
        if not kept:
            (self.path / RECORD).unlink()
            self.path.rmdir()

    def _delete(self, names: Iterable[str]) -> None:
        for name in names:
            (self.path / name).unlink(missing_ok=True)
            with suppress(OSError):
                for emptied in Path(name).parents[:-1]:
                    (self.path / emptied).rmdir()

    def _sort_out(self, earlier: Iterable[_Entry]) -> tuple[list[_Entry], list[str]]:
        """The entries of an earlier run that stay on record, and the names to remove."""
        kept, stale, left = [], [], []
        for entry in earlier:
            if not self._is_intact(entry):
                if not entry.lasting and (self.path / entry.name).exists():
                    left.append(f"{entry.name} (edited)")
            elif entry.lasting:
                kept.append(entry)
            elif self._is_input(entry.name):
                kept.append(entry._replace(lasting=True))
                left.append(f"{entry.name} (an input)")
            else:
                stale.append(entry.name)
        if left:
            warnings.warn(
                f"kept from an earlier run in {self.path}: {', '.join(left)}", stacklevel=2
            )
        return kept, stale

    def _objection(self, name: str, record: list[_Entry]) -> str | None:
        entries = [entry for entry in record if entry.name == name]
        # A fit that was loaded in Python is often resumed, and then belongs in its old place.
        if self._is_input(name) and not (self.inputs is None and name.endswith(".nc")):
            return "is an input"
        if not entries:
            return "is not on record as a file that wuglab wrote"
        return None if any(map(self._is_intact, entries)) else "was edited after wuglab wrote it"

    def _is_input(self, name: str) -> bool:
        if not (path := self.path / name).exists():
            return False
        if self.inputs is None:
            return was_input(path)
        given = (other for other in self.inputs if other.exists())
        return any(other.samefile(path) or other.samefile(self.path) for other in given)

    def _is_intact(self, entry: _Entry) -> bool:
        """Whether the file is there as the entry has it. Wuglab writes no links."""
        path = self.path / entry.name
        with suppress(OSError):
            return path.is_file() and not path.is_symlink() and _sha256(path) == entry.sha256
        return False

    def _holds(self, name: str) -> bool:
        path = self.path / name
        inside = Path(os.path.realpath(path.parent)).is_relative_to(os.path.realpath(self.path))
        return inside and path.name != ".."

    def _record(self) -> list[_Entry]:
        """With no record, or a damaged one, every file is the user's."""
        try:
            entries = [_Entry(**row) for row in json.loads((self.path / RECORD).read_bytes())]
            return [entry for entry in entries if self._holds(entry.name)]
        except (OSError, ValueError, TypeError):
            return []


def _write_record(path: Path, entries: Iterable[_Entry]) -> None:
    write_text(path, json.dumps([entry._asdict() for entry in entries], indent=1))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
