"""What every command does with its results, and checks before it makes them."""

import os
import shlex
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from ..analysis.folders import INTERRUPTED, FolderError, ResultFolder
from ..datasets import registry
from ..datasets.errors import InputError
from ..datasets.files import WriteError, WriteWarning, expanded, require_writable, write_error
from .result_names import REPLICATED, may_write, variant

if TYPE_CHECKING:
    from ..analysis.report import Report


@dataclass
class _Running:
    """What is known of the command that is running."""

    command: str = ""
    inputs: list[Path] = field(default_factory=list)
    failed_writes: list[str] = field(default_factory=list)


_running = _Running()


def note(message: str) -> None:
    """Write a line of progress to standard error."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def guarded(command: str, values: Mapping[str, Any]) -> Iterator[None]:
    """Refuse an `--out` in which the command would lose a file, and otherwise let it run.

    Any other argument or option that names a file counts as an input. A write that fails along
    the way, such as a checkpoint's, is reported once the results have been printed.
    """
    command = variant(command, values)
    _running.command, _running.inputs, _running.failed_writes = command, list(_paths(values)), []
    with ExitStack() as stack, warnings.catch_warnings():
        if (out := values.get("out")) is not None:
            require_writable(out)
            if command != "replicate":
                _require_room(command, expanded(out), values)
            else:
                for name in filter(REPLICATED.__contains__, values["only"] or REPLICATED):
                    _require_room(name, expanded(out) / name, values)
                if values["page"] is None:
                    stack.enter_context(ResultFolder(out, _running.inputs).updated("results.md"))
        warnings.simplefilter("always", WriteWarning)
        warnings.showwarning = _show_warning
        yield
    if _running.failed_writes:
        raise WriteError(_running.failed_writes[0])


def emit(report: "Report", out: Path | None) -> None:
    """Write a report if there is a folder to write to, and print it."""
    try:
        if out is not None:
            report.settings.setdefault("command", shlex.join(["wuglab", *sys.argv[1:]]))
            _write(report, out / INTERRUPTED if report.interrupted else out)
    finally:
        _print(report)
    if report.interrupted:
        for failure in _running.failed_writes[:1]:
            note(f"error: {failure}")
        raise typer.Exit(130)


def _paths(values: Mapping[str, Any]) -> Iterator[Path]:
    for name, value in values.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if name == "out" or not isinstance(item, Path | str):
                continue
            # Text may name a file, as --grammar does, and a path may name a data set.
            is_path = isinstance(item, Path) and str(item) not in registry.names()
            if is_path or os.path.isfile(expanded(item)):  # noqa: PTH113 (takes any text)
                yield expanded(item)


def _require_room(command: str, folder: Path, values: Mapping[str, Any]) -> None:
    require_writable(folder)

    def is_result(path: Path) -> bool:
        return may_write(command, path.name, values.get("name") or "")

    # A checkpoint is not there yet, but will be when the results come.
    if (checkpoint := values.get("checkpoint")) is not None:
        saved, home = expanded(checkpoint).resolve(), folder.resolve()
        if saved == home or (saved.parent == home and is_result(saved)):
            raise InputError(
                f"the results would replace this checkpoint; name one in {folder / 'checkpoints'}",
                checkpoint,
            )
    if folder.is_dir():
        names = sorted(path.name for path in folder.iterdir() if is_result(path))
        ResultFolder(folder, _running.inputs).require_room(names)


def _write(report: "Report", out: Path) -> None:
    try:
        written = report.write(out, inputs=_running.inputs)
    except FolderError as error:
        # The file came or changed during the work, which must not be lost either.
        spares = (expanded(out) / f"run-{number}" for number in count(2))
        spare = next(path for path in spares if not os.path.lexists(path))
        report.write(spare)
        reason = error.message.partition(", and ")[0]
        raise FolderError(f"{reason}, so the results are in {spare}", error.path) from error
    note(f"Wrote {len(written)} files to {out}; see {written[-1]}")


def _print(report: "Report") -> None:
    try:
        print(report, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        # Python would try what is left in the buffer again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise write_error(error, "standard output") from error


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    if isinstance(message, WriteWarning):
        _running.failed_writes.append(str(message))
    else:
        note(f"warning: {message}")
