"""`wuglab replicate`."""

from pathlib import Path
from typing import Annotated

import typer

from ..common import Draws, Seed, Warmup, Workers, emit
from ..grammar_options import Checkpoint
from .novelty import Folder

Page = Annotated[
    Path | None,
    typer.Option(dir_okay=False, help="The Markdown page.", show_default="results.md in --out"),
]
Only = Annotated[
    list[str] | None,
    typer.Option(
        help="past-tense, development, derivation or novelty. Repeatable.", show_default="all"
    ),
]
Childes = Annotated[
    Path | None, typer.Option(help="A CHILDES folder or archive.", show_default="english-verbs")
]
Ratings = Annotated[Path | None, typer.Option(help="Albright and Hayes's ratings.")]
Chains = Annotated[
    int | None, typer.Option(min=1, help="Number of chains.", show_default="by experiment")
]
Out = Annotated[Path, typer.Option(file_okay=False, help="Folder for the tables and figures.")]


def command(
    page: Page = None,
    only: Only = None,
    folder: Folder = None,
    childes: Childes = None,
    ratings: Ratings = None,
    chains: Chains = None,
    warmup: Warmup = None,
    draws: Draws = None,
    seed: Seed = 0,
    workers: Workers = None,
    checkpoint: Checkpoint = None,
    out: Out = Path("results/replicate"),
) -> None:
    """Run every experiment of "Productivity and Reuse", and set its results beside the paper's."""
    from ...analysis.replication import replicate

    report = replicate(
        page or out / "results.md",
        only or None,
        out=out,
        folder=folder,
        childes=childes,
        ratings=ratings,
        chains=chains,
        warmup=warmup,
        draws=draws,
        seed=seed,
        workers=workers,
        checkpoint=checkpoint,
    )
    emit(report, None)
