"""`wuglab productivity`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ...datasets.errors import InputError
from ..common import Out, emit
from ..tree_options import Trees

More = Annotated[
    list[Path] | None,
    typer.Argument(help="More .spc or .tfl files, each an affix.", show_default=False),
]
Chosen = Annotated[
    list[str] | None,
    typer.Option(
        "--affix", help="Such as ness or un-. Repeatable; two are compared.", show_default="all"
    ),
]
Tokens = Annotated[
    int | None,
    typer.Option(min=1, help="The common number of tokens.", show_default="what most affixes have"),
]
Far = Annotated[
    int | None,
    typer.Option(min=1, help="Tokens to extrapolate to.", show_default="twice each affix's"),
]
Models = Annotated[
    list[str] | None,
    typer.Option("--model", help="fzm, zm, gigp or pitman-yor. Repeatable.", show_default="all"),
]
Against = Annotated[Path | None, typer.Option(help="A second corpus, read as FILE is.")]
AgainstCounts = Annotated[
    Path | None,
    typer.Option(help="The second corpus's counts or frequencies, if they are in a file apart."),
]
Lists = Annotated[
    bool,
    typer.Option("--word-lists", help="Each file is a list or text of one affix's words, uncut."),
]
Interval = Annotated[float, typer.Option(help="The level of the intervals.")]
Seed = Annotated[int, typer.Option(min=0, help="Has no effect: nothing here is random.")]


def command(
    *,
    trees: Trees,
    more: More = None,
    chosen: Chosen = None,
    tokens: Tokens = None,
    extrapolate_to: Far = None,
    models: Models = None,
    against: Against = None,
    against_counts: AgainstCounts = None,
    word_lists: Lists = False,
    interval: Interval = 0.95,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Measure each affix's productivity from its counts: P, P*, growth curves and extrapolation.

    FILE is anything that the grammar commands take, zipfR's .spc or .tfl, or a table with the
    columns affix, word and count.
    """
    data, other = _read(trees, more or [], word_lists), None
    if against or against_counts:
        counted_by = "frequencies" if vars(trees).get("frequencies") else "counts"
        changes: dict[str, Any] = {"file": against or trees.file, counted_by: against_counts}
        other = _read(replace(trees, **changes), [], word_lists)
    from ...analysis.lnre.report import productivity_report

    report = productivity_report(
        data,
        chosen,
        against=other,
        tokens=tokens,
        extrapolate_to=extrapolate_to,
        models=models,
        interval=interval,
        figures=out is not None,
    )
    emit(report, out)


def _read(trees: Trees, more: list[Path], word_lists: bool) -> Any:
    from ...datasets import spectrum_files

    # An option for reading trees says that the file holds them.
    plain = trees == Trees(trees.file)
    if trees.file is not None and plain:
        if word_lists:
            return spectrum_files.read_word_lists([trees.file, *more])
        if more or (trees.file.is_file() and spectrum_files.holds_spectra(trees.file)):
            return spectrum_files.read_spectra([trees.file, *more])
    if more or word_lists:
        raise InputError("lists and spectra need a FILE, and take no option for reading trees")
    return trees.read()
