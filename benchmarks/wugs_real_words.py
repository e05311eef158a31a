"""Accuracy on held-out real words, beside two peers.

python benchmarks/wugs_real_words.py SIGMORPHON_TABLE ATP_TABLE [--baseline FILE] [--atp FOLDER]

SIGMORPHON_TABLE joins the files of the 2022 task's second part: lemma, form, tag and file.
ATP_TABLE joins ATP's German lists: sample, lemma, form and gender. --baseline is that task's
nonneural baseline.py, and --atp the src folder of cbelth/ATP-morphology.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

import pandas as pd

from wuglab import datasets, inference, models

THEORIES = [
    models.Schemas(),
    models.MinimalGeneralization(),
    models.GeneralizedContext(),
    models.TolerancePrinciple(),
]
LARGEST = {"eng": 1000, "deu": 600, "ara": 1000}


def accuracies(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    """The percentage of words whose likeliest form is the listed one."""
    lexicon = datasets.read_inflections(train[["lemma", "form", "gender"]])
    asked, found = test.assign(gender=test.gender.str.lower()), {}
    for theory in THEORIES:
        forms = inference.fit(theory, lexicon).inflect(asked, top=1, explain=False)
        found[theory.name] = 100 * len(asked.merge(forms[["lemma", "form", "gender"]])) / len(test)
    return found


def baseline(script: Path, train: pd.DataFrame, test: pd.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, table in (("x.train", train), ("x.dev", test)):
            rows = table[["lemma", "form", "gender"]]
            rows.to_csv(Path(folder) / name, sep="\t", header=False, index=False)
        printed = subprocess.check_output([sys.executable, script, "-p", f"{folder}/"], text=True)
    return float(printed.splitlines()[1].split()[1])


def atp(train: pd.DataFrame, test: pd.DataFrame) -> float:
    def pairs(table: pd.DataFrame) -> list[tuple[str, str, tuple[str]]]:
        return [(row.lemma, row.form, (row.gender,)) for row in table.itertuples()]

    learner = import_module("atp").ATP(set(train.gender)).train(pairs(train))
    return 100 * float(learner.accuracy(pairs(test)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("sigmorphon_table", "atp_table", "--baseline", "--atp"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    sys.path.append(str(given.atp))
    # Each language has one slot, so its tags say only what kind of noun a lemma is.
    words = pd.read_csv(given.sigmorphon_table, sep="\t", na_filter=False)
    files, rows = dict(list(words.rename(columns={"tag": "gender"}).groupby("file"))), {}
    for language, size in LARGEST.items():
        split = files[f"{language}_{size}.train"], files[f"{language}.dev"]
        peer = {"peer": baseline(given.baseline, *split)} if given.baseline else {}
        rows[f"SIGMORPHON {language}, {size}"] = accuracies(*split) | peer
    samples = dict(list(pd.read_csv(given.atp_table, sep="\t", na_filter=False).groupby("sample")))
    for size in (60, 180, 360):
        splits = [(samples[f"train{size}_{at}"], samples[f"dev_{at}"]) for at in range(25)]
        runs = [accuracies(*own) | ({"peer": atp(*own)} if given.atp else {}) for own in splits]
        rows[f"ATP German, {size}"] = pd.DataFrame(runs).mean().to_dict()
    print(pd.DataFrame(rows).T.round(1).to_string())


if __name__ == "__main__":
    main()
