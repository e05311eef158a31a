"""E-complexity and I-complexity of each pair of cells, and of a whole system."""

import warnings
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.errors import InputError
from ...datasets.paradigms import DataWarning, Paradigms, split_segments
from ...inference.analogy.lexicon import Lexicon, encode
from ...inference.analogy.system import score
from ...models.analogy import Analogy
from ...models.base import require_whole
from .distances import metric_for

MAX_CELLS = 2000


def complexity(
    paradigms: Paradigms,
    pos: str | None = None,
    sample_size: int | None = None,
    seed: int = 0,
    *,
    repeats: int = 1,
    cells: Sequence[str] | None = None,
    workers: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row for each ordered pair of cells, on a random sample of lexemes or on all of them.

    `accuracy` is `correct` / `total`, the share of lexemes whose target form their neighbours
    predict. `fragmentation` is the mean over the pair's distinct `patterns`, and `entropy` is that
    of the pattern given the source form's shape, in bits. With several `repeats`, a column `repeat`
    numbers the samples. The options are those of `Analogy`: `neighbours`, `distance`, `edge`,
    `features` and `rearrange`.
    """
    if not isinstance(paradigms, Paradigms):
        raise InputError(f"expected paradigms from read_paradigms, not {type(paradigms).__name__}")
    analogy, pos = Analogy(**options), paradigms.find_pos(pos)
    system, lexemes = f"{paradigms.name} {pos}", paradigms.lexemes(pos)
    names = paradigms.cells(pos)
    if cells is not None:
        names = sorted({paradigms.find_cell(cell, pos) for cell in cells})
    if not 2 <= len(names) <= MAX_CELLS:
        raise InputError(f"{system} must have from 2 to {MAX_CELLS:,} cells, not {len(names):,}")
    if len(lexemes) < 2:
        raise InputError(f"{system} has only one lexeme, so no analogy")
    size = len(lexemes) if sample_size is None else require_whole("sample_size", sample_size, 2)
    if size > len(lexemes):
        message = f"{system} has {len(lexemes):,} lexemes, fewer than the {size:,} asked for"
        warnings.warn(f"{message}; using them all", DataWarning, stacklevel=2)

    tables = []
    for repeat in range(require_whole("repeats", repeats)):
        # With one seed, a larger sample contains a smaller one.
        rng = np.random.default_rng([require_whole("seed", seed, 0), repeat])
        sample = [lexemes[at] for at in np.sort(rng.permutation(len(lexemes))[:size])]
        table = _pairs(paradigms, pos, sample, names, analogy, workers)
        tables.append(table.assign(repeat=repeat) if repeats > 1 else table)
    return pd.concat(tables, ignore_index=True)


def system_measures(pairs: pd.DataFrame) -> dict[str, float]:
    """The measures of a whole system, from the table that `complexity` gives.

    Accuracy and entropy weigh each pair of cells by its lexemes; fragmentation weighs all alike.
    """
    correct, total = int(pairs["correct"].sum()), int(pairs["total"].sum())
    return {
        "cells": int(pairs["source"].nunique()),
        "correct": correct,
        "total": total,
        "accuracy": correct / total,
        "fragmentation": float(pairs["fragmentation"].mean()),
        "entropy": float(pairs["entropy"] @ pairs["total"] / total),
    }


def encode_cells(
    paradigms: Paradigms, pos: str, lexemes: Sequence[str], cells: Sequence[str]
) -> tuple[Lexicon, list[str]]:
    """The forms of these lexemes in these cells as arrays, and their alphabet."""
    split = cache(partial(split_segments, spaced=paradigms.spaced))
    rows = [paradigms.paradigm(lexeme, pos) for lexeme in lexemes]
    return encode([[[*map(split, row.get(cell, ()))] for row in rows] for cell in cells])


def _pairs(
    paradigms: Paradigms,
    pos: str,
    lexemes: Sequence[str],
    cells: Sequence[str],
    analogy: Analogy,
    workers: int | None,
) -> pd.DataFrame:
    lexicon, alphabet = encode_cells(paradigms, pos, lexemes, cells)
    scores = score(lexicon, metric_for(analogy, alphabet), analogy, workers)
    names = np.array(cells, object)
    if len(apart := np.argwhere(np.triu(scores.total == 0, 1))):
        shown = ", ".join(f"{first} and {second}" for first, second in names[apart[:3]])
        more = f", and {len(apart) - 3:,} more pairs" if len(apart) > 3 else ""
        where = f"{paradigms.name} {pos}, among {len(lexemes):,} lexemes"
        message = f"{where}: these cells share no lexeme: {shown}{more}"
        if not scores.total.any():
            raise InputError(message)
        warnings.warn(message, DataWarning, stacklevel=3)
    shared = np.nonzero(scores.total)
    return pd.DataFrame(
        {
            "source": names[shared[0]],
            "target": names[shared[1]],
            "correct": scores.correct[shared],
            "total": scores.total[shared],
            "accuracy": scores.correct[shared] / scores.total[shared],
            "fragmentation": scores.fragmentation[shared],
            "entropy": scores.entropy[shared],
            "patterns": scores.patterns[shared],
        }
    )
