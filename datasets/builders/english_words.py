"""Build `english-words` from the tagged MASC corpus in the nltk_data package.

Usage: python -m wuglab.datasets.builders.english_words NLTK_DATA
"""

import argparse
from collections import Counter
from pathlib import Path

from ..files import write_text
from ..registry import embedded_path


def count_words(nltk_data: Path) -> Counter[str]:
    """Count the tokens that are made of the letters a to z, in lower case."""
    counts: Counter[str] = Counter()
    for path in sorted((nltk_data / "corpora" / "masc_tagged").glob("*/*.txt")):
        for token in path.read_text(encoding="utf-8").split():
            word = token.rpartition("_")[0].lower()
            if word.isascii() and word.isalpha():
                counts[word] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    counts = count_words(parser.parse_args().nltk_data)
    if not counts:
        parser.error("that folder has no corpora/masc_tagged")
    rows = "".join(f"{word}\t{counts[word]}\n" for word in sorted(counts))
    write_text(embedded_path("english-words.tsv.xz"), f"word\tcount\n{rows}")


if __name__ == "__main__":
    main()
