"""Text in and files out. Every reader and writer goes through here."""

import lzma
import os
import unicodedata
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xopen import xopen

from .errors import InputError

PathLike = str | os.PathLike[str]

MAX_CHARACTERS = 500_000_000


def normalize(text: str) -> str:
    """Compose accents, so that text that looks the same is the same."""
    return unicodedata.normalize("NFC", text)


def is_normal(text: str) -> bool:
    """Whether `normalize` would leave the text as it is."""
    return unicodedata.is_normalized("NFC", text)


def read_text(path: PathLike) -> str:
    """Read a UTF-8 file, compressed or not, with composed accents and plain newlines."""
    try:
        with xopen(Path(path), "rt", encoding="utf-8-sig", threads=0) as file:
            # A recording or other binary file gives itself away in its first block.
            text = file.read(65_536)
            if "\0" not in text:
                text += file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError as error:
        raise InputError("this is not UTF-8 text; save it as UTF-8", path) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {reason}", path) from error
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"is longer than the limit of {MAX_CHARACTERS:,} characters", path)
    if "\0" in text:
        raise InputError("this is not UTF-8 text (it has NUL bytes); save it as UTF-8", path)
    return normalize(text)


def numbered_lines(path: PathLike) -> list[tuple[int, str]]:
    """The lines of a file that are not blank, stripped, each with its line number."""
    lines = enumerate(map(str.strip, read_text(path).split("\n")), start=1)
    return [(number, line) for number, line in lines if line]


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Give a scratch path that replaces `path` only if the block ends without an error."""
    target = Path(path)
    scratch = target.with_name(f".{uuid.uuid4().hex[:8]}.{target.name}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", target) from error


def require_writable(folder: PathLike) -> None:
    """Refuse a folder that cannot take files, before any work goes into them."""
    existing = next(
        path for path in (Path(folder), *Path(folder).absolute().parents) if path.exists()
    )
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"cannot be written: {existing} is not a folder open to writing", folder)


def write_text(path: PathLike, text: str, encoding: str = "utf-8") -> None:
    """Write text atomically, compressed if the name asks for it."""
    with (
        atomic_path(path) as scratch,
        xopen(scratch, "wt", encoding=encoding, newline="", threads=0) as file,
    ):
        file.write(text)
