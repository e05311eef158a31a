"""Time patterns and prediction: 1,000 lexemes by 12 cells beside Qumin, and 5,000 by 30.

python benchmarks/complexity.py UNIMORPH_FOLDER --qumin PATH/TO/bin/qumin

The folder needs Icelandic (isl*) and Finnish (fin*) in UniMorph's format.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from wuglab import analysis, datasets

Table = dict[str, dict[str, str]]
VOWELS = "aeiouyáéíóúýæöä"


def full_nouns(path: Path, cells: int) -> Table:
    """The nouns that have one form in each of the first cells, in a fixed random order."""
    paradigms = datasets.read_paradigms(path)
    names, table = paradigms.cells("N")[:cells], {}
    for lexeme in random.Random(0).sample(paradigms.lexemes("N"), len(paradigms.lexemes("N"))):
        forms = [paradigms.paradigm(lexeme, "N").get(name, ()) for name in names]
        if all(len(cell) == 1 and cell[0].isalpha() and cell[0].islower() for cell in forms):
            table[lexeme] = {f"c{at}": cell[0] for at, cell in enumerate(forms)}
    return table


def enlarge(table: Table, lexemes: int) -> Table:
    """Add compounds up to that many lexemes, and two cells with clitics."""
    rng, simple, larger = random.Random(0), list(table), dict(table)
    while len(larger) < lexemes:
        first, head = rng.sample(simple, 2)
        larger[first + head] = {cell: first + form for cell, form in table[head].items()}
    return {k: {**v, "kin": v["c0"] + "kin", "han": v["c1"] + "han"} for k, v in larger.items()}


def write_package(table: Table, folder: Path) -> Path:
    """A Paralex package. Each letter has a feature of its own, and is a vowel or a consonant."""
    folder.mkdir()
    rows = [(k, cell, " ".join(form)) for k, forms in table.items() for cell, form in forms.items()]
    forms = pd.DataFrame(rows, columns=["lexeme", "cell", "phon_form"]).rename_axis("form_id")
    letters = sorted({letter for form in forms["phon_form"] for letter in form.split()})
    sounds = pd.DataFrame(
        {f"is{at}": {letter: 1} for at, letter in enumerate(letters)}, dtype="Int64"
    ).assign(vowel=[int(letter in VOWELS) for letter in letters])
    tables = {
        "forms": forms,
        "sounds": sounds.rename_axis("sound_id"),
        "cells": pd.DataFrame({"POS": "noun"}, pd.Index(forms["cell"].unique(), name="cell_id")),
        "lexemes": pd.DataFrame({"POS": "noun"}, pd.Index(list(table), name="lexeme_id")),
    }
    for name, frame in tables.items():
        frame.to_csv(folder / f"{name}.csv")
    resources = [{"name": name, "path": f"{name}.csv"} for name in tables]
    descriptor = folder / "nouns.package.json"
    descriptor.write_text(json.dumps({"name": "nouns", "resources": resources}))
    return descriptor


def run(folder: Path, *command: object) -> tuple[float, float]:
    """A process's CPU seconds and peak megabytes."""
    with (folder / "log").open("w+") as log:
        process = subprocess.Popen([*map(str, command)], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit((folder / "log").read_text()[-3000:])
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--qumin", type=Path, help="Qumin's program; without it, it is left out")
    arguments = parser.parse_args()
    icelandic = full_nouns(next(arguments.folder.glob("isl*")), 12)
    finnish = enlarge(full_nouns(next(arguments.folder.glob("fin*")), 28), 5000)
    command = Path(sys.executable).with_name("wuglab"), "complexity", "--workers", 1

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small = write_package(dict(list(icelandic.items())[:1000]), folder / "small")
        large = write_package(finnish, folder / "large")
        analysis.complexity(datasets.read_paradigms(small), sample_size=10)
        start = time.process_time()
        analysis.complexity(datasets.read_paradigms(small), workers=1)
        times = {"1,000 × 12, library, reading included": (time.process_time() - start, 0.0)}
        times["1,000 × 12, command"] = run(folder, *command, small, "--sample-size", 1000)
        if arguments.qumin:
            options = f"data={small}", "action=pred", "pred.vis=False", "cpus=1"
            times["1,000 × 12, Qumin"] = run(folder, arguments.qumin.absolute(), *options)
        times["5,000 × 30, command"] = run(folder, *command, large, "--sample-size", 5000)

    peer = times.get("1,000 × 12, Qumin", (0.0, 0.0))[0]
    print("| Job | CPU seconds | Peak MB | Times faster than Qumin |\n|---|---|---|---|")
    for job, (seconds, megabytes) in times.items():
        ratio = f"{peer / seconds:.0f}" if peer and job.startswith("1,000") else ""
        print(f"| {job} | {seconds:.2f} | {f'{megabytes:.0f}' if megabytes else ''} | {ratio} |")


if __name__ == "__main__":
    main()
