"""The options that say where a corpus of trees is, and how to read it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from .common import data_set

CorpusFile = Annotated[
    Path | None,
    typer.Argument(
        help="Bracketed trees, a table of tree and count, or the name of a data set.",
        show_default="english-derivation",
    ),
]
Counts = Annotated[Path | None, typer.Option(help="A count for each line of FILE.")]
Columns = Annotated[
    str | None,
    typer.Option(help="The columns of FILE, by name or number, as in tree=Parse,count=3."),
]


@dataclass
class Trees:
    """Where the corpus is."""

    file: CorpusFile = None
    counts: Counts = None
    columns: Columns = None

    def read(self) -> Any:
        """The corpus."""
        return read_corpus(self.file, self.counts, self.columns)


def read_corpus(file: Path | None, counts: Path | None = None, columns: str | None = None) -> Any:
    """The trees in a file, or the data set of that name."""
    from ..datasets.corpus import Corpus
    from ..datasets.errors import InputError
    from ..datasets.tree_files import read_trees

    if file is None and counts is not None:
        raise InputError("--counts needs the FILE of forms that it counts")
    source = file or "english-derivation"
    if file is None and columns is not None:
        raise InputError("--columns needs the FILE that has them")
    corpus = None if counts or columns else data_set(source, Corpus)
    return corpus or read_trees(source, counts, columns=columns)
