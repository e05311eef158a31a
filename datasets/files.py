"""Text in and files out. Every reader and writer goes through here."""

import lzma
import os
import re
import unicodedata
import uuid
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xopen import xopen

from .errors import InputError
from .invisible import visible

PathLike = str | os.PathLike[str]

MAX_BYTES = 500_000_000
MAX_LINES = 20_000_000

# Thai, Lao, Burmese and Khmer do part their words with it.
_STRAY_SPACE = re.compile("\u200b(?![\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])")

_located: set[tuple[int, ...]] = set()


class WriteError(InputError):
    """A file that could not be written, as on a full disk."""


class WriteWarning(UserWarning):
    """A `WriteError` that did not end the work."""


def normalize(text: str) -> str:
    """Compose accents and drop stray zero-width spaces, so that what looks the same is the same."""
    return unicodedata.normalize("NFC", _STRAY_SPACE.sub("", text) if "\u200b" in text else text)


def is_normal(text: str) -> bool:
    """Whether `normalize` would leave the text as it is."""
    return normalize(text) == text


def expanded(path: PathLike) -> Path:
    """The path with `~` for the home folder, which no shell has replaced in a notebook."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's method fails on ~$book.xlsx)


def located(path: PathLike) -> Path:
    """Where an input is. The file is remembered, so that no report is written over it."""
    found = expanded(path)
    with suppress(OSError, ValueError):
        _located.add(_identity(found))
    return found


def was_input(path: Path) -> bool:
    """Whether this file, as it is now, has been `located` under any name."""
    return _identity(path) in _located


def _identity(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def read_text(path: PathLike) -> str:
    """Read a UTF-8 file, compressed or not, with composed accents and plain newlines."""
    data = bytearray()
    try:
        with xopen(located(path), "rb", threads=0) as file:
            # A recording, or a file that unpacks without end, is not read further than it must.
            while len(data) <= MAX_BYTES and (block := file.read(65_536)) and b"\0" not in block:
                data += block
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {reason}", path) from error
    if len(data) > MAX_BYTES:
        raise InputError(f"is longer than the limit of {MAX_BYTES:,} bytes", path)
    if block:
        raise InputError("this is not UTF-8 text (it has NUL bytes); save it as UTF-8", path)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.count(b"\n") > MAX_LINES:
        raise InputError(f"is longer than the limit of {MAX_LINES:,} lines", path)
    try:
        return normalize(visible(data.decode("utf-8-sig")))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save it as UTF-8", path, line) from error


def numbered_lines(path: PathLike) -> list[tuple[int, str]]:
    """The lines of a file that are not blank, stripped, each with its line number."""
    lines = enumerate(map(str.strip, read_text(path).split("\n")), start=1)
    return [(number, line) for number, line in lines if line]


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Give a scratch path that replaces `path` only if the block ends without an error."""
    target = expanded(path)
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
        raise write_error(error, target) from error


def write_error(error: OSError, path: PathLike) -> WriteError:
    """The system's reason for a failed write, as a message that names the file."""
    return WriteError(f"cannot be written: {error.strerror or error}", path)


@contextmanager
def work_going_on() -> Iterator[None]:
    """Make a failed write a warning, for checkpoints, which must not cost the work itself."""
    try:
        yield
    except WriteError as error:
        warnings.warn(str(error), WriteWarning, stacklevel=3)


def require_writable(folder: PathLike) -> None:
    """Refuse a folder that cannot take files, before any work goes into them."""
    wanted = expanded(folder).absolute()
    existing = next(path for path in (wanted, *wanted.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise WriteError(f"cannot be written: {existing} is not a folder open to writing", folder)


def write_text(path: PathLike, text: str, encoding: str = "utf-8") -> None:
    """Write text atomically, compressed if the name asks for it."""
    with (
        atomic_path(path) as scratch,
        xopen(scratch, "wt", encoding=encoding, newline="", threads=0) as file,
    ):
        file.write(text)
