"""`wuglab categories`."""

from pathlib import Path
from typing import Annotated

import typer

from ..common import Out, Seed, Workers, data_set, emit, note


def command(
    path: Annotated[
        Path | None,
        typer.Argument(
            help="CHAT, CoNLL-U or word/TAG text: a file, a folder or an archive.",
            show_default="english-tagged",
        ),
    ] = None,
    child: Annotated[str | None, typer.Option(help="Use only this child's transcripts.")] = None,
    tags: Annotated[
        Path | None, typer.Option(help="A table with the columns tag and category.")
    ] = None,
    test_months: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Test on this many last months (with no ages, transcripts).",
            show_default="a fifth of the speech",
        ),
    ] = None,
    test_words: Annotated[
        str, typer.Option(help="shared (by all children and their adults) or all.")
    ] = "shared",
    predictability: Annotated[
        str, typer.Option(help="conditional, for the mean P(context | word), or log.")
    ] = "conditional",
    endings: Annotated[
        str | None, typer.Option(help="Add cues below the word: letters or mdl.")
    ] = None,
    learner: Annotated[
        str, typer.Option(help="The learner to show in detail, such as 'bigrams: token+type'.")
    ] = "both",
    explain: Annotated[
        list[str] | None,
        typer.Option(help="Show the cues and neighbours that decide this word. Repeatable."),
    ] = None,
    mixture: Annotated[bool, typer.Option(help="Fit the Pitman-Yor mixture too.")] = True,
    seed: Seed = 0,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Learn word categories from the contexts in child-directed speech."""
    from ...analysis.categories import category_report
    from ...datasets import Speech

    note(f"Learning categories from {path or 'english-tagged'}")
    report = category_report(
        path and (data_set(path, Speech) or path),
        child=child,
        learner=learner,
        endings=endings,
        explain=explain or (),
        mixture=mixture,
        figures=out is not None,
        seed=seed,
        workers=workers,
        tags=tags,
        test_months=test_months,
        test_words=test_words,
        predictability=predictability,
    )
    emit(report, out)
