"""Options and output that all commands share. Commands import the library inside their bodies."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..datasets.files import require_writable

if TYPE_CHECKING:
    from ..analysis.report import Report


def _writable(folder: Path | None) -> Path | None:
    if folder is not None:
        require_writable(folder)
    return folder


Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Out = Annotated[
    Path | None,
    typer.Option(
        file_okay=False, callback=_writable, help="Folder for the tables, figures and fits."
    ),
]
Workers = Annotated[int | None, typer.Option(min=1, help="Cores to use.", show_default="all")]
Chains = Annotated[int, typer.Option(min=1, help="Number of chains.")]
Warmup = Annotated[int | None, typer.Option(min=0, help="Iterations to discard.")]
Draws = Annotated[
    int | None, typer.Option(min=1, help="Draws per chain.", show_default="until converged")
]


def note(message: str) -> None:
    """Write a line of progress to standard error."""
    print(message, file=sys.stderr, flush=True)


def emit(report: Report, out: Path | None) -> None:
    """Write a report if there is a folder to write to, and print it."""
    try:
        if out is not None:
            # Half a result must not replace a whole one.
            out = out / "interrupted" if report.interrupted else out
            report.settings.setdefault("command", shlex.join(["wuglab", *sys.argv[1:]]))
            note(f"Wrote {len(report.write(out))} files to {out}; see {out / 'report.html'}")
    finally:
        print(report)
    if report.interrupted:
        raise typer.Exit(130)
