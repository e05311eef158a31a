"""English words as trees of derivation, with their counts in TUBELEX."""

import csv
import hashlib
import os
from numbers import Integral
from pathlib import Path

import numpy as np

from ..corpus import Corpus
from ..errors import InputError
from ..files import PathLike

SUMMARY = "The same analysis of TUBELEX's YouTube subtitles (a 3 MB download; can be thinned)"
CREDIT = (
    "Counts: TUBELEX (github.com/naist-nlp/tubelex), BSD-3-Clause. "
    "Analyses: made by rule from WordNet 3.0 ((c) 2006 Princeton University, WordNet licence)."
)
URL = (
    "https://raw.githubusercontent.com/naist-nlp/tubelex/"
    "2a0fc6eaf19498f70f78f9e721858cb31cfb5b80/frequencies/tubelex-en-lemma-pos-nfkc-lower.tsv.xz"
)
SHA256 = "08dd7dc728a808dd1d2ce22bf8e1086ba50671dd5c9c09ff31a3feb0400d3245"


def load(
    folder: PathLike | None = None,
    tokens: int | None = None,
    types: int | None = None,
    seed: int = 0,
) -> Corpus:
    """The whole corpus, or a random sample: first that many `types`, then that many `tokens`.

    TUBELEX is read from `folder`, else from the folder that WUGLAB_DATA names, else downloaded.
    """
    for name, value, least in [("tokens", tokens, 1), ("types", types, 1), ("seed", seed, 0)]:
        if value is not None and not (isinstance(value, Integral) and value >= least):
            raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")
    corpus = _analyse(_locate(folder or os.environ.get("WUGLAB_DATA")))
    if types is not None:
        if types > len(corpus):
            raise InputError(f"the corpus has {len(corpus):,} types, fewer than {types:,}")
        kept = np.random.default_rng(seed).permutation(len(corpus)) < types
        corpus = corpus.with_counts(corpus.counts * kept)
    if tokens is None or tokens == corpus.n_tokens:
        return corpus
    return corpus.split(tokens, seed)[0]


def _analyse(path: Path) -> Corpus:
    import pandas as pd

    from ..derivation.analyser import TAGS, english_analyser
    from ..derivation.frequency_lists import count_trees

    columns = ["word", "pos", "count"]
    table = pd.read_csv(path, sep="\t", usecols=columns, quoting=csv.QUOTE_NONE, na_filter=False)
    content = table[table["pos"].isin(TAGS)]
    rows = zip(*(content[column].tolist() for column in columns), strict=True)
    return count_trees(rows, english_analyser(), "english-derivation-large")


def _locate(folder: PathLike | None) -> Path:
    if not folder:
        from ..download import fetch

        return fetch(URL, SHA256)
    paths = sorted(Path(folder).expanduser().glob("*tubelex*.tsv.xz"))
    for path in paths:
        if hashlib.sha256(path.read_bytes()).hexdigest() == SHA256:
            return path
    if paths:
        raise InputError(f"is damaged or another edition; the right file is {URL}", paths[0])
    raise InputError(f"holds no file named *tubelex*.tsv.xz; save {URL} there", folder)
