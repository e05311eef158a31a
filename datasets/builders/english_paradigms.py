"""Build the embedded English paradigms from the lookup table of the lemminflect package.

python -m wuglab.datasets.builders.english_paradigms PATH/TO/lemminflect
"""

import argparse
from pathlib import Path

from ..files import numbered_lines, write_text
from ..named.english_paradigms import FILE_NAME
from ..registry import embedded_path

CELLS = {
    "verb": ("V;NFIN", "V;PST", "V.PTCP;PST", "V.PTCP;PRS", "V;3;PRS;SG"),
    "adj": ("ADJ", "ADJ;CMPR", "ADJ;SPRL"),
}
"""Nouns are left out: the table gives over half of them their singular as a second plural."""


def rows(package: Path) -> list[str]:
    """UniMorph rows for the lower-case words that have every form."""
    found = []
    for _, line in numbered_lines(package / "resources" / "infl_lu.csv.gz"):
        lemma, category, *forms = line.split(",")
        if category == "verb" and len(forms) == 4:
            # The table leaves out a participle that is the same as the past.
            forms[1] = forms[1] or forms[0]
        complete = len(forms) + 1 == len(CELLS.get(category, ())) and all(forms)
        if complete and lemma.isalpha() and lemma.islower():
            cells = zip(CELLS[category], [lemma, *forms], strict=True)
            found += [f"{lemma}\t{form}\t{cell}\n" for cell, v in cells for form in v.split("/")]
    return found


def main() -> None:
    """Write the embedded file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the folder of the lemminflect package")
    write_text(embedded_path(FILE_NAME), "".join(rows(parser.parse_args().package)))


if __name__ == "__main__":
    main()
