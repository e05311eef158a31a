"""English words as trees of derivation, with their counts in TUBELEX."""

import csv
import hashlib
import os
from numbers import Integral
from pathlib import Path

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


def load(folder: PathLike | None = None, tokens: int | None = None, seed: int = 0) -> Corpus:
    """The whole corpus, or a random sample of that many `tokens`.

    TUBELEX is read from `folder`, else from the folder that WUGLAB_DATA names, else downloaded.
    """
    import pandas as pd

    from ..derivation.analyser import TAGS, english_analyser
    from ..derivation.frequency_lists import count_trees

    if tokens is not None and not (isinstance(tokens, Integral) and tokens > 0):
        raise InputError(f"tokens must be a positive whole number, not {tokens!r}")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"seed must be a whole number from 0 up, not {seed!r}")
    columns = ["word", "pos", "count"]
    table = pd.read_csv(
        _locate(folder or os.environ.get("WUGLAB_DATA")),
        sep="\t",
        usecols=columns,
        quoting=csv.QUOTE_NONE,
        na_filter=False,
    )
    content = table[table["pos"].isin(TAGS)]
    rows = zip(*(content[column].tolist() for column in columns), strict=True)
    corpus = count_trees(rows, english_analyser(), "english-derivation-large")
    if tokens is None or tokens == corpus.n_tokens:
        return corpus
    return corpus.split(tokens, seed)[0]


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
