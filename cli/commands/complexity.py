"""`wuglab complexity`."""

from pathlib import Path
from typing import Annotated

import typer

from ..common import Out, Seed, Workers, data_set, emit, refuse


def command(
    context: typer.Context,
    path: Annotated[
        Path | None,
        typer.Argument(
            help="A UniMorph file, a wide or long table, a Paralex package, or a folder of them.",
            show_default="english-paradigms",
        ),
    ] = None,
    pos: Annotated[
        list[str] | None,
        typer.Option(help="A part of speech. Repeatable.", show_default="all"),
    ] = None,
    sample_size: Annotated[
        list[int] | None,
        typer.Option(min=2, help="Lexemes in a sample. Repeatable.", show_default="200 to 5,000"),
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Samples of each size.")] = 1,
    neighbours: Annotated[int, typer.Option(min=1, help="Neighbours that vote.")] = 5,
    distance: Annotated[str, typer.Option(help="edge or levenshtein.")] = "edge",
    edge: Annotated[str, typer.Option(help="The edge that counts most: right or left.")] = "right",
    features: Annotated[
        Path | None, typer.Option(help="A table of segments' features, to weigh substitutions.")
    ] = None,
    spaced: Annotated[
        bool | None,
        typer.Option(help="Spaces separate segments.", show_default="if phon_form is written so"),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(
            help="The columns, by name or number, as in lexeme=1,cell=tag,form=3 or cells=sg+pl."
        ),
    ] = None,
    rearrange: Annotated[bool, typer.Option(help="Find metathesis and reduplication.")] = True,
    regressions: Annotated[bool, typer.Option(help="Fit the regressions across languages.")] = True,
    overdispersion: Annotated[
        bool,
        typer.Option(help="Let accuracy vary by cell and pair; the slides' binomial does not."),
    ] = True,
    seed: Seed = 0,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Measure how complex inflection is, by analogy between the cells of paradigms.

    With --out, the same command goes on from where an interrupted run stopped.
    """
    from ... import datasets
    from ...analysis.paradigms import complexity_report
    from ...analysis.paradigms.surveys import SAMPLE_SIZES
    from ...datasets.paradigms import read_features

    source = path or "english-paradigms"
    if embedded := data_set(source, datasets.Paradigms):
        refuse(context, "columns", beside=str(source))
    report = complexity_report(
        embedded or source,
        sample_size or SAMPLE_SIZES,
        pos=pos or (),
        repeats=repeats,
        neighbours=neighbours,
        distance=distance,
        edge=edge,
        features=read_features(features) if features else None,
        spaced=spaced,
        columns=columns,
        rearrange=rearrange,
        regressions=regressions,
        overdispersion=overdispersion,
        figures=out is not None,
        checkpoint=out / "checkpoints" if out else None,
        exclude=[part for part in (out, features) if part],
        seed=seed,
        workers=workers,
    )
    emit(report, out)
