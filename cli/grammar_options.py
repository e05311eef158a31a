"""The options of the commands that fit grammar theories to trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from .common import Run, data_set, note

CorpusFile = Annotated[
    Path | None,
    typer.Argument(
        help="Bracketed trees, a table of tree and count, or the name of a data set.",
        show_default="english-derivation",
    ),
]
Counts = Annotated[Path | None, typer.Option(help="A count for each line of FILE.")]
Seating = Annotated[str, typer.Option(help="by_type or by_token.")]
Discount = Annotated[float | None, typer.Option(help="Fix the discount.", show_default="learned")]
Concentration = Annotated[
    float | None, typer.Option(help="Fix the concentration.", show_default="learned")
]
RulePrior = Annotated[float | None, typer.Option(help="Weight on each rule.", show_default="1")]
MODEL_NAMES = (
    "full-parsing, full-listing, dop1, endop, fragment-grammar, tree-substitution-grammar or "
    "affix-grammar"
)
Models = Annotated[
    list[str] | None,
    typer.Option("--model", help=f"{MODEL_NAMES}. Repeatable.", show_default="the first five"),
]
Checkpoint = Annotated[
    Path | None, typer.Option(help="Save here each minute; the same command resumes from it.")
]


@dataclass
class Trees:
    """Where the corpus is."""

    file: CorpusFile = None
    counts: Counts = None

    def read(self) -> Any:
        """The corpus."""
        return read_corpus(self.file, self.counts)


@dataclass
class Settings:
    """What the theories are told in place of learning it."""

    discount: Discount = None
    concentration: Concentration = None
    rule_prior: RulePrior = None

    def theories(self, names: Iterable[str] | None) -> list[Any]:
        """The theories of these names, or the five."""
        from ..analysis import zoo

        return zoo.theories(names or zoo.FIVE, **vars(self))


@dataclass
class SeatedRun(Run):
    """The options of a sampler on trees."""

    seating: Seating = "by_type"


def note_fitting(theories: Iterable[Any], data: object) -> None:
    """Say what is about to run."""
    note(f"Fitting {', '.join(model.name for model in theories)} to {str(data).strip('<>')}")


def read_corpus(file: Path | None, counts: Path | None = None) -> Any:
    """The trees in a file, or the data set of that name."""
    from ..datasets.corpus import Corpus
    from ..datasets.errors import InputError
    from ..datasets.tree_files import read_trees

    if file is None and counts is not None:
        raise InputError("--counts needs the FILE of forms that it counts")
    source = file or "english-derivation"
    return (None if counts else data_set(source, Corpus)) or read_trees(source, counts)
