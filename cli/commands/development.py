"""`wuglab development`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .. import grammar_options as grammar
from ..common import Out, data_set, emit


def command(
    *,
    path: Annotated[
        Path | None,
        typer.Argument(
            help="English CHAT transcripts with %mor tiers and ages: a folder or an archive.",
            show_default="growing samples of english-verbs",
        ),
    ] = None,
    first_month: Annotated[int, typer.Option(min=0, help="The age at which to begin.")] = 18,
    last_month: Annotated[int, typer.Option(min=0, help="The age at which to end.")] = 60,
    tokens: Annotated[int, typer.Option(min=1, help="Verb tokens heard each month.")] = 1000,
    models: grammar.Models = None,
    settings: grammar.Settings,
    run: grammar.GrammarRun,
    checkpoint: grammar.Checkpoint = None,
    out: Out = None,
) -> None:
    """Follow each theory's past tense month by month, beside the children's own errors."""
    theories = settings.theories(models)
    from ...analysis.verbs import development
    from ...datasets.corpus import Corpus

    grammar.note_fitting(theories, path or "english-verbs")
    months = range(first_month, last_month + 1)
    source = path and (data_set(path, Corpus) or path)
    options: dict[str, Any] = dict(vars(run), checkpoint=checkpoint, figures=out is not None)
    emit(development(theories, source, months=months, tokens=tokens, **options), out)
