"""Time a folder of languages at 200 lexemes, and set the results beside the slides' tables.

python benchmarks/complexity_slides.py UNIMORPH_FOLDER

A file named like deu_sig20 is a shared task's sample of the language.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from wuglab.analysis.paradigms import survey

# Accuracy and fragmentation at 200 lexemes in Guzmán Naranjo and Bonami (2021); fra is their fre.
SLIDES = {
    "ady": {"N": (0.97, 1.76), "ADJ": (0.97, 1.76)},
    "ang": {"N": (0.64, 3.17), "V": (0.76, 3.14)},
    "aze": {"N": (0.94, 2.77)},
    "bak": {"N": (0.96, 2.04)},
    "bel": {"N": (0.61, 2.97), "ADJ": (0.99, 2.19)},
    "bul": {"ADJ": (0.95, 3.42)},
    "cat": {"V": (0.91, 2.56)},
    "ces": {"N": (0.76, 2.00), "V": (0.98, 2.71)},
    "ckb": {"N": (0.97, 3.05), "V": (0.70, 6.08)},
    "dan": {"N": (0.75, 2.69), "V": (1.00, 1.29)},
    "deu": {"N": (0.60, 2.22), "V": (0.77, 2.61)},
    "eng": {"V": (0.92, 2.39)},
    "fas": {"V": (0.86, 3.86)},
    "fin": {"N": (0.75, 2.51), "V": (0.85, 4.36), "ADJ": (0.90, 2.40)},
    "fra": {"V": (0.90, 1.83)},
    "frm": {"V": (0.95, 2.61)},
    "gal": {"V": (None, 2.61)},
}


def main() -> None:
    """Print a Markdown table, and the time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    start = time.perf_counter()
    found = survey(arguments.folder, [200], workers=arguments.workers)
    seconds = time.perf_counter() - start

    print("| System | Lexemes | Accuracy | Slides | Fragmentation | Slides |\n|" + "---|" * 6)
    gaps, fragmentations = [], []
    for row in found.systems.itertuples():
        if published := SLIDES.get(row.language.partition("_")[0], {}).get(row.pos):
            accuracy, fragmentation = published
            gaps += [row.accuracy - accuracy] if accuracy else []
            fragmentations.append((row.fragmentation, fragmentation))
            print(
                f"| {row.language} {row.pos} | {row.lexemes} | {row.accuracy:.2f} | "
                f"{f'{accuracy:.2f}' if accuracy else ''} | {row.fragmentation:.2f} | "
                f"{fragmentation:.2f} |"
            )
    if gaps:
        ours, theirs = np.array(fragmentations).T
        print(
            f"\nAccuracy, {len(gaps)} systems: mean absolute gap {np.abs(gaps).mean():.3f}, ",
            end="",
        )
        print(f"mean gap {np.mean(gaps):+.3f}")
        print(f"Fragmentation: mean gap {np.mean(ours - theirs):+.2f}, ", end="")
        print(f"correlation {np.corrcoef(ours, theirs)[0, 1]:.2f}")
    sizes = f"{found.systems['language'].nunique()} files, {len(found.systems)} systems"
    print(f"{sizes}, {len(found.pairs):,} ordered pairs of cells: {seconds:.0f} s")


if __name__ == "__main__":
    main()
