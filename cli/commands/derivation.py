"""`wuglab derivation`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .. import grammar_options as grammar
from ..common import Out, emit
from ..tree_options import Trees

Published = Annotated[
    list[Path] | None,
    typer.Option(help="A table of affix and P, P* or mean rank, used in place of the corpus's."),
]


def command(
    *,
    trees: Trees,
    models: grammar.Models = None,
    published: Published = None,
    settings: grammar.Settings,
    run: grammar.GrammarRun,
    checkpoint: grammar.Checkpoint = None,
    out: Out = None,
) -> None:
    """Rank suffixes by productivity, find the cue that each theory follows, and order suffixes."""
    corpus, theories = trees.read(), settings.theories(models)
    from ...analysis.derivation import derivation_report

    grammar.note_fitting(theories, corpus)
    options: dict[str, Any] = dict(vars(run), checkpoint=checkpoint, figures=out is not None)
    emit(derivation_report(theories, corpus, published or (), **options), out)
