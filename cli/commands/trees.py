"""`wuglab trees`."""

from ..common import Out, Seed, emit
from ..tree_options import Trees


def command(*, trees: Trees, seed: Seed = 0, out: Out = None) -> None:
    """Show the trees that a file is read as, and write them out to be corrected. Fits nothing."""
    corpus = trees.read()
    from ...analysis.corpus_report import describe_corpus

    emit(describe_corpus(corpus, seed), out)
