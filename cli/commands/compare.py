"""`wuglab compare`."""

from .. import grammar_options as grammar
from ..common import Out, emit
from ..tree_options import Trees


def command(
    *,
    trees: Trees,
    models: grammar.Models = None,
    settings: grammar.Settings,
    run: grammar.GrammarRun,
    checkpoint: grammar.Checkpoint = None,
    out: Out = None,
) -> None:
    """Fit the five theories to a corpus and compare their productivity with Baayen's P and P*."""
    corpus, theories = trees.read(), settings.theories(models)
    from ...analysis.comparison import compare

    grammar.note_fitting(theories, corpus)
    report = compare(theories, corpus, checkpoint=checkpoint, figures=out is not None, **vars(run))
    emit(report, out)
