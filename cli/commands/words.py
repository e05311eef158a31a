"""`wuglab words`."""

import os
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from ...datasets.errors import InputError
from ...datasets.files import expanded
from .. import grammar_options as grammar
from ..common import Out, emit, note, refuse
from ..tree_options import Trees

_FILE_NAME = re.compile(r"[^(].*(/.*|\.[A-Za-z]{2,4})")


@dataclass
class CorpusOptions(Trees):
    """The stimuli are the arguments here, so the corpus is an option."""

    file: Annotated[
        Path | None,
        typer.Option(
            "--corpus",
            metavar="FILE",
            help="The corpus to fit: anything that `wuglab fit` takes.",
            show_default="english-derivation",
        ),
    ] = None


def command(
    *,
    context: typer.Context,
    stimuli: Annotated[
        list[str], typer.Argument(help="Words, bracketed trees, or files that list them.")
    ],
    column: Annotated[
        str | None,
        typer.Option(help="The name of the stimuli's column.", show_default="word"),
    ] = None,
    fit: Annotated[Path | None, typer.Option(help="A saved fit, in place of fitting one.")] = None,
    trees: CorpusOptions,
    model: Annotated[str, typer.Option(help=f"{grammar.MODEL_NAMES}.")] = "fragment-grammar",
    settings: grammar.Settings,
    run: grammar.SeatedRun,
    checkpoint: grammar.Checkpoint = None,
    out: Out = None,
) -> None:
    """Give each stimulus its count, surprisal, chance of being stored whole, and pieces."""
    if fit is not None:
        own = {field.name for group in (trees, settings, run) for field in fields(group)}
        refuse(context, "model", "checkpoint", *own - {"seed", "workers"}, beside="--fit")
    words = _read(stimuli, column)
    from ... import inference
    from ...analysis.stimuli import word_report

    if fit is not None:
        report = word_report(inference.load(fit), words)
    else:
        corpus, (theory,) = trees.read(), settings.theories([model])
        grammar.note_fitting([theory], corpus)
        fitted = inference.fit(theory, corpus, checkpoint=checkpoint, **vars(run))
        report = word_report(fitted, words)
        report.fits["fit"] = fitted
    emit(report, out)


def _read(stimuli: list[str], column: str | None) -> Any:
    """What is named like a file is read as one, so that a mistyped name is never scored."""
    import pandas as pd

    from ...datasets.stimuli.files import read_stimuli

    parts, files = [], 0
    for text in stimuli:
        if _FILE_NAME.fullmatch(text) or os.path.isfile(expanded(text)):  # noqa: PTH113 (any text)
            parts.append(read_stimuli(text, column))
            files += 1
            note(f"Read {len(parts[-1]):,} stimuli from {text}.")
        else:
            parts.append(pd.DataFrame({"word": [text]}))
    if column is not None and not files:
        raise InputError("--column needs the file of stimuli that it goes with")
    return pd.concat(parts, ignore_index=True)
