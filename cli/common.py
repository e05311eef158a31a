"""Options and output that all commands share. Commands import the library inside their bodies."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd

    from ..analysis.report import Report

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Out = Annotated[
    Path | None, typer.Option(file_okay=False, help="Folder for the tables, figures and fits.")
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


def format_table(table: pd.DataFrame) -> str:
    """A table as aligned plain text."""
    if table.empty:
        return "(none)"
    flat = table.reset_index(drop=not any(table.index.names))
    return str(flat.to_string(index=False, na_rep="-", float_format=_number))


def emit(report: Report, out: Path | None) -> None:
    """Print a report, and write it if there is a folder to write to."""
    print(report.title)
    for caption, table in report.summary.items():
        print(f"\n{caption}\n{format_table(table)}")
    if report.findings:
        print("", *report.findings, sep="\n")
    if out is not None:
        note(f"Wrote {len(report.write(out))} files to {out}")


def _number(value: float) -> str:
    if abs(value) >= 1000 or (value > 1 and float(value).is_integer()):
        return f"{value:,.0f}"
    return f"{value:.3f}" if abs(value) >= 0.01 or value == 0 else f"{value:.2g}"
