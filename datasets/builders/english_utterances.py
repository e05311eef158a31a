"""Build the embedded utterances: short clauses of a children's book, in phonemes.

python -m wuglab.datasets.builders.english_utterances NLTK_DATA
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from ..files import write_text
from ..named.english_utterances import BOUNDARY, FILE_NAME
from ..registry import embedded_path

BOOK = "corpora/gutenberg/burgess-busterbrown.txt"
MAX_WORDS = 8

_PAIRS = """AA ɑ AE æ AH ʌ AH0 ə AO ɔ AW aʊ AY aɪ EH ɛ ER ɚ EY eɪ IH ɪ IY i OW oʊ OY ɔɪ UH ʊ UW u
CH ʧ DH ð HH h JH ʤ NG ŋ R ɹ SH ʃ TH θ Y j ZH ʒ"""
IPA = dict(zip(_PAIRS.split()[::2], _PAIRS.split()[1::2], strict=True))
"""The ARPAbet symbols that are not their own lower case in the IPA."""


def pronunciations(nltk_data: Path) -> dict[str, list[str]]:
    """Each word's first pronunciation in the CMU dictionary, without stress."""
    found = {}
    for line in (nltk_data / "corpora/cmudict/cmudict").read_text("latin-1").splitlines():
        word, variant, *phones = line.split()
        if variant == "1":
            found[word.lower()] = [IPA.get(p, IPA.get(p.rstrip("012"), p.lower())) for p in phones]
    return found


def utterances(nltk_data: Path) -> Iterator[str]:
    """Each short stretch between punctuation marks whose words are all in the dictionary."""
    sounds, text = pronunciations(nltk_data), (nltk_data / BOOK).read_text("latin-1")
    prose = "\n".join(line for line in text.splitlines()[1:] if not line.isupper())
    for clause in re.split(r'[.,;:!?"()]|--|\n\s*\n', prose.lower()):
        words = re.findall(r"[a-z0-9]+(?:'[a-z]+)?", clause)
        if 0 < len(words) <= MAX_WORDS and all(word in sounds for word in words):
            yield f" {BOUNDARY} ".join(" ".join(sounds[word]) for word in words)


def main() -> None:
    """Write the embedded file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path, help="the folder of conda-forge's nltk_data")
    lines = utterances(parser.parse_args().nltk_data)
    write_text(embedded_path(FILE_NAME), "".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    main()
