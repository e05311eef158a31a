"""Build the table of verb forms and the `english-verbs` corpus.

    pip install --no-deps --target LEMMINFLECT lemminflect==0.2.3
    python -m wuglab.datasets.builders.english_verbs NLTK_DATA LEMMINFLECT

NLTK_DATA is the data folder of conda-forge's nltk_data. Only two tables of lemminflect are read,
so install it in a folder of its own, outside the project's environment.
"""

import argparse
from pathlib import Path

from ..files import numbered_lines, write_text
from ..registry import embedded_path
from ..verbs import SLOTS, inflection_class, read_verbs
from ..verbs.lexicon import FILE_NAME

_SLOT_OF_TAG = {"VBD": "PAST", "VBN": "PART", "VBG": "PROG", "VBZ": "3SG"}


def verb_forms(resources: Path) -> str:
    """lemminflect's verbs, with its own corrections first and only one-word forms."""
    paradigms: dict[str, dict[str, list[str]]] = {}
    for _, line in numbered_lines(resources / "infl_lu.csv.gz"):
        lemma, category, *cells = line.split(",")
        if category == "verb" and _is_plain(lemma):
            past, participle, progressive, third = (cell.split("/") for cell in cells)
            forms = [[lemma], third, progressive, past, participle if any(participle) else past]
            paradigms[lemma] = {slot: list(one) for slot, one in zip(SLOTS, forms, strict=True)}
    for _, line in numbered_lines(resources / "infl_overrides.csv"):
        lemma, tag, form = line.split(",")
        if lemma in paradigms and tag in _SLOT_OF_TAG:
            paradigms[lemma][_SLOT_OF_TAG[tag]].insert(0, form)
    rows = ["\t".join(SLOTS)]
    for lemma, paradigm in sorted(paradigms.items()):
        cells = [
            "/".join(dict.fromkeys(form for form in forms if _fits(lemma, slot, form)))
            for slot, forms in paradigm.items()
        ]
        if all(cells):
            rows.append("\t".join(cells))
    return "\n".join(rows) + "\n"


def _is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower()


def _fits(lemma: str, slot: str, form: str) -> bool:
    """Drop the source's slips: other verbs' pasts (*gel*, *jelled*) and forms in a wrong slot."""
    if not _is_plain(form):
        return False
    if slot not in ("PAST", "PART") or inflection_class(lemma, slot, form) in ("ed", "0"):
        return True
    return not (form.endswith(("ed", "es")) and len(form) > len(lemma))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("lemminflect", type=Path)
    arguments = parser.parse_args()
    forms = verb_forms(arguments.lemminflect / "lemminflect" / "resources")
    write_text(embedded_path(FILE_NAME), forms)
    verbs = read_verbs(arguments.nltk_data / "corpora" / "masc_tagged")
    verbs.corpus().save(embedded_path("english-verbs.csv.xz"))
    print(verbs)


if __name__ == "__main__":
    main()
