"""How often `read_trees` gets back trees that were flattened to cut words such as un-kind-ness.

python benchmarks/segmented_words.py [MORPHOLEX]

The trees are the embedded English corpus's, and those of a copy of MorphoLex if one is given.
"""

import sys
import time

import numpy as np
import pandas as pd

from wuglab import datasets


def stem(tree: datasets.Tree) -> str:
    return list(tree.subtrees())[-1].leaves[0]


def brackets(tree: datasets.Tree) -> list[tuple[str, ...]]:
    return [node.leaves for node in tree.subtrees()]


def measure(name: str, trees: list[datasets.Tree], categories: bool) -> dict[str, object]:
    cut = ["+".join(tree.leaves) for tree in trees]
    frame = pd.DataFrame({"segmentation": cut, "word": list(map(str, trees)), "count": 1})
    frame["word"] = "w" + frame["word"]
    if categories:
        frame["category"] = [tree.label for tree in trees]
    start = time.process_time()
    parses = datasets.read_trees(frame).tables["parses"]
    seconds = time.process_time() - start
    pairs = [
        (datasets.Tree.parse(word[1:]), datasets.Tree.parse(tree))
        for word, tree in zip(parses["word"], parses["tree"], strict=True)
    ]
    pairs = [(true, found) for true, found in pairs if true.branches]
    two_sided = [(a, b) for a, b in pairs if stem(a) not in (a.leaves[0], a.leaves[-1])]
    return {
        "words": name,
        "categories": categories,
        "complex": len(pairs),
        "stem": np.mean([stem(a) == stem(b) for a, b in pairs]),
        "brackets": np.mean([brackets(a) == brackets(b) for a, b in pairs]),
        "brackets, two-sided": np.mean([brackets(a) == brackets(b) for a, b in two_sided]),
        "whole tree": np.mean([a == b for a, b in pairs]) if categories else np.nan,
        "CPU s": seconds,
    }


if __name__ == "__main__":
    english = list(datasets.load("english-derivation"))
    few = [english[at] for at in np.random.default_rng(0).permutation(len(english))[:300]]
    rows = [measure("English", english, False), measure("English", english, True)]
    rows.append(measure("English, 300 types", few, False))
    for path in sys.argv[1:]:
        simple = [tree for tree in datasets.read_trees(path) if "-" not in stem(tree)]
        rows.append(measure("MorphoLex", simple, False) | {"brackets": None})
        rows[-1]["brackets, two-sided"] = None  # The French file has none to compare with.
    print(pd.DataFrame(rows).round(3).to_string(index=False))
