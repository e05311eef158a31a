"""Build the embedded lexicon and the english-derivation corpus from NLTK's data folder.

python -m wuglab.datasets.builders.english_derivation NLTK_DATA
"""

import argparse
from collections import Counter
from pathlib import Path

from ..derivation import lexicon
from ..derivation.analyser import Analyser
from ..derivation.evidence import build_lexicon
from ..derivation.frequency_lists import count_trees
from ..derivation.wordnet import read_wordnet
from ..files import write_text
from ..named import english_derivation
from ..registry import embedded_path


def masc_frequencies(folder: Path) -> list[tuple[str, str, int]]:
    """Each word and Penn tag in the tagged MASC, with its count."""
    tokens: Counter[str] = Counter()
    for path in sorted(folder.glob("*/*.txt")):
        tokens.update(path.read_text(encoding="utf-8").split())
    parts = ((token.rpartition("_"), count) for token, count in tokens.items())
    return [(word, tag, count) for (word, _, tag), count in parts if tag]


def build(nltk_data: Path, out: Path) -> None:
    """Write both files into `out`."""
    english = build_lexicon(read_wordnet(nltk_data / "corpora" / "wordnet"))
    english.save(out / lexicon.FILE_NAME)
    rows = masc_frequencies(nltk_data / "corpora" / "masc_tagged")
    corpus = count_trees(rows, Analyser(english), "english-derivation")
    lines = [f"{tree}\t{count}\n" for tree, count in corpus.items()]
    write_text(out / english_derivation.FILE_NAME, "".join(["tree\tcount\n", *lines]))
    print(corpus)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path, help="holds corpora/wordnet and masc_tagged")
    parser.add_argument("--out", type=Path, default=embedded_path(""))
    build(**vars(parser.parse_args()))
