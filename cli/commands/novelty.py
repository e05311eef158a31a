"""`wuglab novelty`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ...datasets.errors import InputError
from .. import grammar_options as grammar
from ..common import Out, emit
from ..tree_options import Trees

LARGE = "english-derivation-large"
File = Annotated[
    Path | None,
    typer.Argument(help="Trees, or the name of a data set.", show_default=LARGE),
]
Folder = Annotated[
    Path | None, typer.Option(help="A folder that holds TUBELEX.", show_default="download it")
]
Sizes = Annotated[
    list[int] | None,
    typer.Option(
        "--sample-size", min=1, help="Tokens in a sample. Repeatable.", show_default="three sizes"
    ),
]
Models = Annotated[
    list[str] | None,
    typer.Option("--model", help=f"{grammar.MODEL_NAMES}. Repeatable.", show_default="all"),
]


@dataclass
class LargeTrees(Trees):
    """Where the corpus is, if it is not the large one."""

    file: File = None


def command(
    *,
    trees: LargeTrees,
    folder: Folder = None,
    sizes: Sizes = None,
    models: Models = None,
    run: grammar.GrammarRun,
    checkpoint: grammar.Checkpoint = None,
    out: Out = None,
) -> None:
    """Score theories and Baayen's P by how often each affix forms new words in held-out text."""
    from ...analysis import zoo
    from ...analysis.derivation import held_out_novelty
    from ...datasets import registry

    theories = zoo.theories(models or (zoo.FIVE if run.original else zoo.NAMES))
    if trees == LargeTrees(trees.file) and str(trees.file or LARGE) == LARGE:
        corpus = registry.load(LARGE, folder=folder)
    elif folder is not None:
        raise InputError(f"--folder goes only with {LARGE}")
    else:
        corpus = trees.read()
    grammar.note_fitting(theories, corpus)
    options: dict[str, Any] = dict(vars(run), checkpoint=checkpoint, figures=out is not None)
    emit(held_out_novelty(theories, corpus, sizes, **options), out)
