"""Time the loading of the English derivation corpora."""

import argparse
import time
from typing import Any

from wuglab import datasets


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", help="holds the TUBELEX file; without it, it is downloaded")
    jobs: dict[str, dict[str, Any]] = {
        "english-derivation": {},
        "english-derivation-large": {"folder": parser.parse_args().folder},
    }
    print("| Load | Types | Seconds |\n|---|---|---|")
    for name, options in jobs.items():
        start = time.process_time()
        corpus = datasets.load(name, **options)
        print(f"| `{name}` | {len(corpus):,} | {time.process_time() - start:.2f} |")


if __name__ == "__main__":
    main()
