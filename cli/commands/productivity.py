"""`wuglab productivity`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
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
Spaced = Annotated[
    bool, typer.Option("--spaced", help="With --word-lists: spaces part a word's symbols.")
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
    spaced: Spaced = False,
    interval: Interval = 0.95,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Measure each affix's productivity from its counts: P, P*, growth curves and extrapolation.

    FILE is anything that the grammar commands take, zipfR's .spc or .tfl, or a table with the
    columns affix, word and count.
    """
    if spaced and not word_lists:
        raise InputError("--spaced goes only with --word-lists")
    read = partial(_read_lists, spaced=spaced) if word_lists else _read
    data, other = read(trees, more or []), None
    if against or against_counts:
        other = _read_second(read, trees, against, against_counts)
        if against_counts and data.name == other.name:
            data = _named_by_counts(data, trees.frequencies or trees.counts)
            other = _named_by_counts(other, against_counts)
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


def _read(trees: Trees, more: list[Path]) -> Any:
    from ...datasets import spectrum_files

    # An option for reading trees says that the file holds them.
    plain = trees == Trees(trees.file)
    if trees.file is not None and plain:
        if more or (trees.file.is_file() and spectrum_files.holds_spectra(trees.file)):
            return spectrum_files.read_spectra([trees.file, *more])
    elif more:
        raise InputError("several files are read as spectra, which take no option for trees")
    return trees.read()


def _read_lists(trees: Trees, more: list[Path], spaced: bool) -> Any:
    from ...datasets.spectrum_files import read_word_lists

    options: dict[str, Any] = {"columns": trees.columns, "format": trees.format}
    if trees.file is None or trees != Trees(trees.file, **options):
        raise InputError("--word-lists needs a FILE, and takes no option for reading trees")
    return read_word_lists([trees.file, *more], spaced=spaced, **options)


def _read_second(
    read: Callable[[Trees, list[Path]], Any], first: Trees, file: Path | None, counts: Path | None
) -> Any:
    if first.frequencies is None:
        return read(replace(first, file=file or first.file, counts=counts), [])
    if counts is not None:
        return read(replace(first, file=file or first.file, frequencies=counts), [])
    try:
        return read(Trees(file, affixes=first.affixes), [])
    except InputError as error:
        if error.line or "--frequencies" not in error.message:
            raise
        raise InputError(
            "is no corpus by itself. If it is a second frequency list, give it as "
            "--against-counts; if it is a table of derivations, add --against-counts with its list",
            file,
        ) from None


def _named_by_counts(data: Any, counts: Path | None) -> Any:
    """Two corpora from one file differ only in their counts, so their names must show those."""
    from ...datasets.spectrum import Spectra

    if counts is None:
        return data
    spectra = Spectra.from_corpus(data)
    spectra.name = f"{data.name} with {counts.name}"
    return spectra
