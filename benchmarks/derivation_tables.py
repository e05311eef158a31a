"""Time `read_derivations`, and test its parser on words that are hidden from the table.

python benchmarks/derivation_tables.py TABLE FREQUENCIES [--seed N] [--sample FILE]

A fifth of the table's rare derived words, those with 1 to 9 tokens, lose every row that names
them. A word gets its parse back if it is given a base and an affix that the table listed for it.
`--sample` writes 200 random newly parsed words, to be judged one by one.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wuglab.datasets import Tree
from wuglab.datasets.affix_lists import AffixList
from wuglab.datasets.collector import collector_paused
from wuglab.datasets.derivation_tables.allomorphs import merge_allomorphs
from wuglab.datasets.derivation_tables.formats import find_derivations
from wuglab.datasets.derivation_tables.frequencies import read_counts
from wuglab.datasets.derivation_tables.guessing import MIN_CONFIDENCE
from wuglab.datasets.derivation_tables.reading import build_corpus, read_derivations
from wuglab.datasets.tables import write_table

RARE = 10
LOWER_LEVELS = (0.5, 0.3, 0.0)


def top_affix(text: str) -> tuple[str, bool]:
    first, last = Tree.parse(text).children
    return (first, True) if isinstance(first, str) else (str(last), False)


@collector_paused()
def hidden_words(table: Path, frequencies: Path, parses: pd.DataFrame, seed: int) -> pd.Series:
    found, counts = find_derivations(table, {}), read_counts(frequencies, {})
    names = merge_allomorphs(step for step in found.steps if step.affix[0])
    tokens = parses.groupby("word")["count"].sum()
    listed = parses[parses["source"] == "listed"].drop_duplicates("word").set_index("word")
    rare = sorted(listed.index[tokens[listed.index] < RARE])
    hidden = set(np.random.default_rng(seed).choice(rare, len(rare) // 5, replace=False).tolist())
    answers = {
        (step.word, step.base, (names[step.affix], step.affix[1]))
        for step in found.steps
        if step.word in hidden
    }
    kept = [step for step in found.steps if hidden.isdisjoint(step[:2])]

    def parsed_again(confidence: float) -> pd.DataFrame:
        # The affixes' names are fixed, so that the runs can be compared.
        corpus = build_corpus(replace(found, steps=kept), counts, "", AffixList(names), confidence)
        new = corpus.tables["parses"].query("source == 'new'").drop_duplicates("word")
        own = new[new["word"].isin(hidden)]
        steps = [(row.word, row.base, top_affix(row.tree)) for row in own.itertuples()]
        return own.assign(back=[step in answers for step in steps])

    again, every = parsed_again(MIN_CONFIDENCE), parsed_again(0)
    trees = again["tree"], listed.loc[again["word"], "tree"]
    bare = [own.str.replace(r"\(\S+", "(", regex=True).to_numpy() for own in trees]
    results = {
        "parsed": len(again),
        "base and affix back": again["back"].sum(),
        "all morphs and brackets back": sum(bare[0] == bare[1]),
        "all categories too": sum(trees[0].to_numpy() == trees[1].to_numpy()),
    }
    for level in LOWER_LEVELS:
        back = every.loc[every["confidence"] >= level, "back"].sum()
        results[f"base and affix back at min_confidence {level}"] = back
    print(f"Shares of {len(hidden):,} hidden words:")
    return pd.Series(results) / len(hidden)


def main(table: Path, frequencies: Path, seed: int, sample: Path | None) -> None:
    start = time.process_time()
    corpus = read_derivations(table, frequencies)
    print(corpus, f"built in {time.process_time() - start:.1f} CPU s", *corpus.notes, sep="\n")
    tables = corpus.tables
    print(tables["coverage"].round(2))
    if sample:
        new = tables["parses"].query("source == 'new'")
        write_table(new.sample(min(200, len(new)), random_state=seed), sample)
    print(hidden_words(table, frequencies, tables["parses"], seed).round(3).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("frequencies", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=Path)
    main(**vars(parser.parse_args()))
