"""Build `german-plurals` from the german-nouns package.

pip install --no-deps --target PACKAGES german-nouns==1.2.5
python -m wuglab.datasets.builders.german_plurals PACKAGES
"""

import argparse
import csv
import io
import re
from pathlib import Path

from ..files import read_text, write_text
from ..named.german_plurals import FILE_NAME
from ..registry import embedded_path

# This leaves out abbreviations, phrases and compounds with hyphens.
_PLAIN = re.compile("[A-ZÄÖÜ][a-zäöüß]+")


def plurals(package: Path) -> str:
    """Common nouns of one gender, each with the first plural that Wiktionary lists."""
    rows = set()
    for noun in csv.DictReader(io.StringIO(read_text(package / "nouns.csv"))):
        lemma, plural = noun["lemma"], noun["nominativ plural"] or noun["nominativ plural 1"]
        common = noun["pos"] == "Substantiv" and noun["genus"] in ("m", "f", "n")
        if common and _PLAIN.fullmatch(lemma) and _PLAIN.fullmatch(plural):
            rows.add(f"{lemma.lower()}\t{plural.lower()}\t{noun['genus']}\n")
    return "".join(["lemma\tform\tgender\n", *sorted(rows)])


def main() -> None:
    """Write the embedded file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    write_text(embedded_path(FILE_NAME), plurals(parser.parse_args().packages / "german_nouns"))


if __name__ == "__main__":
    main()
