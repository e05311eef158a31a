"""Build `english-tagged`: the spoken part of the tagged MASC corpus, unchanged.

    python -m wuglab.datasets.builders.english_tagged NLTK_DATA

NLTK_DATA is the data folder of conda-forge's nltk_data.
"""

import argparse
import io
import tarfile
from pathlib import Path

from ..files import atomic_path
from ..named.english_tagged import FILE_NAME
from ..registry import embedded_path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    spoken = parser.parse_args().nltk_data / "corpora" / "masc_tagged" / "spoken"
    with atomic_path(embedded_path(FILE_NAME)) as scratch, tarfile.open(scratch, "w:xz") as archive:
        for file in sorted(spoken.glob("*.txt")):
            content = file.read_bytes()
            # No owner or date, so that every build gives the same bytes.
            member = tarfile.TarInfo(file.name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


if __name__ == "__main__":
    main()
