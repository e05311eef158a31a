"""`wuglab datasets`."""

from pathlib import Path
from typing import Annotated

import typer

from ...datasets.errors import InputError
from ..common import Out, Seed, emit


def command(
    name: Annotated[str | None, typer.Argument(help="The data set to show or export.")] = None,
    tokens: Annotated[int | None, typer.Option(min=1, help="Thin to this many tokens.")] = None,
    types: Annotated[int | None, typer.Option(min=1, help="First keep this many types.")] = None,
    folder: Annotated[Path | None, typer.Option(help="Look here instead of downloading.")] = None,
    language: Annotated[str | None, typer.Option(help="For unimorph: a code like isl.")] = None,
    words: Annotated[
        Path | None, typer.Option(help="Make trees from your English list: word, count[, pos].")
    ] = None,
    columns: Annotated[
        str | None, typer.Option(help="The columns of --words, as in word=Form,count=3.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help="text or counts: what --words holds.", show_default="by its look"),
    ] = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """List the named data sets with their credits, or export one."""
    from ...analysis.dataset_reports import derive_dataset, export_dataset, list_datasets

    given = {"tokens": tokens, "types": types, "folder": folder, "language": language}
    options = {key: value for key, value in given.items() if value is not None}
    if name is None and options:
        raise InputError(f"--{next(iter(options))} needs the name of a data set")
    if name is not None and words is not None:
        raise InputError("give either the name of a data set or --words")
    if words is None and (columns or format):
        raise InputError(f"--{'columns' if columns else 'format'} goes only with --words")
    if tokens or types:
        options["seed"] = seed
    if name is not None:
        emit(export_dataset(name, **options), out)
    elif words is not None:
        emit(derive_dataset(words, columns=columns, format=format), out)
    else:
        emit(list_datasets(), out)
