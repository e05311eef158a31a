"""Every system of every language in a folder, at several sample sizes."""

from __future__ import annotations

import hashlib
import json
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.columns import Columns
from ...datasets.errors import InputError
from ...datasets.files import PathLike, WriteError, atomic_path, located
from ...datasets.paradigms import DataWarning, Paradigms, find_paradigm_files, read_paradigms
from ...datasets.paradigms.layouts import UNIMORPH
from ...datasets.paradigms.tags import standard_pos
from ...datasets.tables import listed
from ...datasets.views import html_view
from ...inference.parallel import announce, run_jobs
from ...models.analogy import Analogy
from ...models.base import require_whole
from .measures import complexity, system_measures

SAMPLE_SIZES = (200, 500, 1000, 2000, 5000)
SAMPLE = ["language", "pos", "sample_size", "repeat", "lexemes"]

# Raise this when a measure changes, so that older results are not resumed.
_METHOD = 1

Source = PathLike | Paradigms


@dataclass(frozen=True)
class Survey:
    """The measures of many systems. A system is one part of speech of one language."""

    pairs: pd.DataFrame
    """A row for each sample and ordered pair of cells."""
    systems: pd.DataFrame
    """A row for each sample."""
    notes: list[str]
    """How the files were read, and all that was skipped or fell short, by name."""
    settings: dict[str, Any]

    def table(self, measure: str) -> pd.DataFrame:
        """One measure by language, part of speech and sample size, averaged over repeats."""
        means = self.systems.groupby(["language", "pos", "sample_size"])[measure].mean()
        return means.unstack("sample_size").rename(columns=str).rename_axis(columns=None)

    def _repr_html_(self) -> str:
        return html_view("Accuracy by sample size", self.table("accuracy"), "; ".join(self.notes))


@dataclass(frozen=True)
class _Plan:
    sample_sizes: list[int]
    repeats: int
    pos: list[str]
    seed: int
    spaced: bool | None
    columns: Columns | None
    analogy: dict[str, Any]


@dataclass
class _Language:
    checksum: str = ""
    notes: list[str] = field(default_factory=list)
    pairs: pd.DataFrame | None = None
    resumed: bool = False
    unimorph: bool = False
    read: int = 0
    """How many of the notes are the reader's."""


def survey(
    source: Source | Mapping[str, Source],
    sample_sizes: Sequence[int] = SAMPLE_SIZES,
    *,
    repeats: int = 1,
    pos: Sequence[str] = (),
    seed: int = 0,
    spaced: bool | None = None,
    columns: Columns | None = None,
    workers: int | None = None,
    checkpoint: PathLike | None = None,
    exclude: Sequence[PathLike] = (),
    progress: bool = True,
    **options: Any,
) -> Survey:
    """Measure a file, a folder, `Paradigms`, or a mapping from names to files or `Paradigms`.

    A system is measured at each size up to the first that takes all its lexemes. Each finished
    language is saved in the folder `checkpoint`, and is not measured again with the same data
    and settings. A file that cannot be used goes into the notes, unless no file can. `exclude`
    names files and folders to pass over, such as that of the results. `spaced` and `columns` are
    those of `read_paradigms`.
    """
    plan = _Plan(
        sorted({require_whole("a sample size", size, 2) for size in sample_sizes}),
        require_whole("repeats", repeats),
        sorted({*map(standard_pos, [pos] if isinstance(pos, str) else pos)}),
        require_whole("seed", seed, 0),
        spaced,
        columns,
        asdict(Analogy(**options)),
    )
    if not plan.sample_sizes:
        raise InputError("there must be at least one sample size")
    if isinstance(source, Paradigms):
        source = {source.name: source}
    sources = source if isinstance(source, Mapping) else find_paradigm_files(source, exclude)
    job = partial(_measure, plan, checkpoint, workers)
    done = {}
    results = run_jobs(job, list(sources.items()), workers=workers)
    for name, result in zip(sources, results, strict=True):
        done[name] = result
        state = "resumed" if result.resumed else "skipped" if result.pairs is None else "done"
        announce(f"[{len(done)}/{len(sources)}] {name}: {state}", progress and len(sources) > 1)
    notes = [note for result in done.values() for note in result.notes]
    tables = [result.pairs for result in done.values() if result.pairs is not None]
    if not tables:
        failures = [note for result in done.values() for note in result.notes[result.read :]]
        raise InputError("; ".join(failures[:5]) + ("; …" if len(failures) > 5 else ""))
    if plain := [name for name, result in done.items() if result.unimorph]:
        notes.insert(0, f"Read as {UNIMORPH}: {listed(plain)}.")
    pairs = pd.concat(tables, ignore_index=True)
    samples = pairs.groupby(SAMPLE, sort=False)
    rows = [
        {**dict(zip(SAMPLE, key, strict=True)), **system_measures(part)} for key, part in samples
    ]
    checksums = {name: result.checksum for name, result in done.items() if result.checksum}
    return Survey(pairs, pd.DataFrame(rows), notes, {**asdict(plan), "checksum": checksums})


def _measure(
    plan: _Plan, checkpoint: PathLike | None, workers: int | None, job: tuple[str, Source]
) -> _Language:
    name, source = job
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataWarning)
        try:
            paradigms = (
                source
                if isinstance(source, Paradigms)
                else read_paradigms(source, spaced=plan.spaced, columns=plan.columns, name=name)
            )
        except InputError as error:
            return _Language(notes=[str(error)])
        result = _Language(paradigms.checksum, [*paradigms.notes], read=len(paradigms.notes))
        result.unimorph = source is not paradigms and paradigms.layout == UNIMORPH
        call = json.dumps(
            [_METHOD, name, result.checksum, paradigms.notes, asdict(plan)], default=str
        )
        key = hashlib.sha256(call.encode()).hexdigest()[:24]
        path = None if checkpoint is None else located(checkpoint) / f"{key}.npz"
        if path and (saved := _restore(path)):
            return replace(saved, unimorph=result.unimorph)
        tables = []
        for pos in plan.pos or paradigms.parts_of_speech:
            try:
                tables += _measure_system(plan, name, paradigms, paradigms.find_pos(pos), workers)
            except InputError as error:
                result.notes.append(str(error))
    warned = (str(w.message) for w in caught if w.category is DataWarning)
    result.notes = list(dict.fromkeys([*result.notes, *warned]))
    if tables:
        result.pairs = pd.concat(tables, ignore_index=True)
        if path:
            try:
                _save(result, result.pairs, path)
            except WriteError as error:
                result.notes.append(str(error))
    return result


def _measure_system(
    plan: _Plan, name: str, paradigms: Paradigms, pos: str, workers: int | None
) -> list[pd.DataFrame]:
    tables, available = [], len(paradigms.lexemes(pos))
    for size in plan.sample_sizes:
        repeats = plan.repeats if size < available else 1
        options = {"repeats": repeats, "workers": workers, **plan.analogy}
        with warnings.catch_warnings():
            # Cells that share no lexeme are named once, for the largest sample.
            if size < min(available, plan.sample_sizes[-1]):
                warnings.simplefilter("ignore", DataWarning)
            table = complexity(paradigms, pos, size, plan.seed, **options)
        repeat = table.pop("repeat") if repeats > 1 else 0
        sample = dict(zip(SAMPLE, (name, pos, size, repeat, min(size, available)), strict=True))
        tables.append(table.assign(**sample)[[*SAMPLE, *table.columns]])
        if size >= available:
            break
    return tables


def _save(result: _Language, pairs: pd.DataFrame, path: Path) -> None:
    """Text columns are saved as numbers, with their labels in the header."""
    arrays: dict[str, Any] = {name: column.to_numpy() for name, column in pairs.items()}
    labels = {}
    for name in pairs.select_dtypes(exclude="number"):
        arrays[name], names = pd.factorize(pairs[name])
        labels[name] = list(names)
    header = json.dumps({"checksum": result.checksum, "notes": result.notes, "labels": labels})
    with atomic_path(path) as scratch:
        np.savez(scratch, header=np.array(header), **arrays)


def _restore(path: Path) -> _Language | None:
    """A saved language, or None if its file is missing or damaged."""
    try:
        with np.load(path, allow_pickle=False) as saved:
            header = json.loads(str(saved["header"]))
            columns = {name: saved[name] for name in saved.files if name != "header"}
        for name, labels in header["labels"].items():
            columns[name] = np.array(labels, object)[columns[name]]
        return _Language(header["checksum"], header["notes"], pd.DataFrame(columns), resumed=True)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
