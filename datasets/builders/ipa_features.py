"""Build the embedded chart of IPA features from the panphon package.

pip install --no-deps --target PACKAGES panphon==0.22.2
python -m wuglab.datasets.builders.ipa_features PACKAGES
"""

import argparse
from pathlib import Path

from ..files import numbered_lines, write_text
from ..inflections.charts import FILE_NAME
from ..registry import embedded_path

FULL_NAMES = {
    "syl": "syllabic",
    "son": "sonorant",
    "cons": "consonantal",
    "cont": "continuant",
    "delrel": "delayed",
    "lat": "lateral",
    "nas": "nasal",
    "strid": "strident",
    "voi": "voice",
    "sg": "spread",
    "cg": "constricted",
    "ant": "anterior",
    "cor": "coronal",
    "distr": "distributed",
    "lab": "labial",
    "hi": "high",
    "lo": "low",
}


def chart(package: Path) -> str:
    """The features' names, then each segment with one character for each of its values."""
    lines = numbered_lines(package / "data" / "ipa_all.csv")
    header, *rows = (line.split(",") for _, line in lines)
    names = "\t".join(FULL_NAMES.get(name, name) for name in header[1:])
    return "".join([f"{names}\n", *(f"{ipa}\t{''.join(values)}\n" for ipa, *values in rows)])


def main() -> None:
    """Write the embedded file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    write_text(embedded_path(FILE_NAME), chart(parser.parse_args().packages / "panphon"))


if __name__ == "__main__":
    main()
