"""The files in a folder or an archive."""

import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import InputError
from ..files import normalize

MAX_ARCHIVE_BYTES = 2_000_000_000

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_DAMAGE = (
    OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError,
    zlib.error,
)  # fmt: skip


def is_collection(path: Path) -> bool:
    """Whether the path is a folder or is named as an archive."""
    return path.is_dir() or bool(_ARCHIVE.search(path.name))


def source_files(path: Path) -> Iterator[tuple[str, Path]]:
    """Each file's name, and a path at which it can be read until the next one is asked for."""
    if not path.exists():
        raise InputError("there is no such file or folder", path)
    if path.is_dir():
        for file in _walk(path, {path.resolve()}):
            yield normalize(file.relative_to(path).as_posix()), file
    elif is_collection(path):
        yield from _unpacked(path)
    else:
        yield path.name, path


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key under which day2 comes before day10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """The visible files in and under a folder. A linked folder is entered once."""
    try:
        children = sorted(child for child in folder.iterdir() if _is_visible(child.name))
    except OSError:
        yield folder  # Reading it fails too, and so it is skipped and counted like a file.
        return
    for child in children:
        if child.is_file():
            yield child
        elif child.is_dir() and child.resolve() not in seen:
            seen.add(child.resolve())
            yield from _walk(child, seen)


def _is_visible(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return not any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in parts)


def _unpacked(archive: Path) -> Iterator[tuple[str, Path]]:
    total = 0
    with tempfile.TemporaryDirectory() as folder:
        try:
            for name, size, member in _members(archive):
                if (total := total + size) > MAX_ARCHIVE_BYTES:
                    limit = f"{MAX_ARCHIVE_BYTES:,} bytes"
                    raise InputError(f"unpacks to more than the limit of {limit}", archive)
                if _is_visible(name):
                    # A fixed name, so that no member chooses where it is written.
                    scratch = Path(folder, "member")
                    with scratch.open("wb") as copy:
                        shutil.copyfileobj(member, copy)
                    yield normalize(PurePosixPath(name).as_posix()), scratch
        except _DAMAGE as error:
            reason = str(error).split("\n")[0].rstrip(":")
            raise InputError(f"cannot be read as an archive: {reason}", archive) from error


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    with zipped.open(info) as file:
                        yield info.filename, info.file_size, file
    else:
        with tarfile.open(archive) as tar:
            for entry in tar:
                if entry.isfile() and (content := tar.extractfile(entry)):
                    yield entry.name, entry.size, content
