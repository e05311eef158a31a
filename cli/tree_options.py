"""The options that say where a corpus of trees is, and how to read it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from .common import data_set

CorpusFile = Annotated[
    Path | None,
    typer.Argument(
        help="Bracketed trees, words cut like kind-ness, CELEX, MorphoLex, a table of derivations, "
        "or the name of a data set.",
        show_default="english-derivation",
    ),
]
Counts = Annotated[Path | None, typer.Option(help="A count for each line of FILE.")]
Columns = Annotated[
    str | None,
    typer.Option(help="The columns of FILE, by name or number, as in tree=Parse,count=3."),
]
Affixes = Annotated[
    Path | None,
    typer.Option(help="A list of affixes such as un- and -ness.", show_default="found in FILE"),
]
Frequencies = Annotated[
    Path | None,
    typer.Option(help="For a table of derivations: a frequency list, CoNLL-U or running text."),
]
Format = Annotated[
    str | None,
    typer.Option(
        help="text or counts: what a list of words or --frequencies holds.",
        show_default="by its look",
    ),
]
MinConfidence = Annotated[
    float | None,
    typer.Option(
        min=0,
        max=1,
        help="How sure the parse of a word that the table lacks must be; 1 parses none.",
        show_default="0.8",
    ),
]


@dataclass
class Trees:
    """Where the corpus is."""

    file: CorpusFile = None
    counts: Counts = None
    columns: Columns = None
    affixes: Affixes = None
    frequencies: Frequencies = None
    format: Format = None
    min_confidence: MinConfidence = None

    def read(self) -> Any:
        """The corpus."""
        from ..datasets.corpus import Corpus
        from ..datasets.errors import InputError

        options = {k: v for k, v in vars(self).items() if k != "file" and v is not None}
        if self.file is None and options:
            raise InputError(f"{_flag(next(iter(options)))} needs the FILE that it goes with")
        source = self.file or "english-derivation"
        return (None if options else data_set(source, Corpus)) or _from_files(source, options)

    def read_held_out(self, file: Path, columns: str | None) -> Any:
        """The corpus of `--test`: in the columns given for it, or else in FILE's if it has them."""
        from ..datasets.errors import InputError

        if columns is None and self.columns is not None:
            try:
                return Trees(file, columns=self.columns, affixes=self.affixes).read()
            except InputError as error:
                # A slip in one row is no reason to read other columns.
                if error.line:
                    raise
        try:
            return Trees(file, columns=columns, affixes=self.affixes).read()
        except InputError as error:
            message = error.message.replace("--columns", "--test-columns")
            raise InputError(message, error.path, error.line) from None


def _from_files(source: Path | str, options: dict[str, Any]) -> Any:
    from ..datasets.errors import InputError
    from ..datasets.tree_files import read_trees

    if "frequencies" not in options:
        for name in options.keys() & {"format", "min_confidence"}:
            raise InputError(f"{_flag(name)} goes only with --frequencies")
        return read_trees(source, **options)
    if "counts" in options:
        raise InputError("give either --counts or --frequencies")
    from ..datasets.derivation_tables.reading import read_derivations

    return read_derivations(source, **options)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
