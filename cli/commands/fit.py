"""`wuglab fit`."""

from typing import Annotated

import typer

from .. import grammar_options as grammar
from ..common import Out, emit
from ..tree_options import Trees


def command(
    *,
    trees: Trees,
    model: Annotated[str, typer.Option(help=f"{grammar.MODEL_NAMES}.")] = "fragment-grammar",
    settings: grammar.Settings,
    run: grammar.GrammarRun,
    checkpoint: grammar.Checkpoint = None,
    out: Out = None,
) -> None:
    """Fit one theory to a corpus of trees, and show what it stores."""
    corpus, (theory,) = trees.read(), settings.theories([model])
    from ... import inference
    from ...analysis.fit_summary import summarize

    grammar.note_fitting([theory], corpus)
    fit = inference.fit(theory, corpus, checkpoint=checkpoint, **vars(run))
    emit(summarize(fit, figures=out is not None), out)
