"""What each prior learns from Brown, and how that depends on the modified prior's weights."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from morphology_common import brown, print_table

from wuglab import inference, models
from wuglab.datasets import WordList
from wuglab.inference.morphology.mdl_fit import MDLFit
from wuglab.models.morphology import ModifiedPrior

PRIORS = ("goldsmith", "modified")


def changes(fit: MDLFit) -> str:
    """Each change that was learned, with its number of uses by a stem."""
    rules = fit.rules().query("change != 'no change'")
    stems = rules.groupby("change")["stems"].sum().sort_values(ascending=False)
    return ", ".join(f"{change} ({count:,})" for change, count in stems.items())


def stages(fits: dict[tuple[int, str], MDLFit]) -> Iterator[list[str]]:
    for (tokens, prior), fit in fits.items():
        cells = [f"{a:,} → {b:,} ({change:+,})" for a, b, change in fit.stages().to_numpy()]
        yield [
            f"{tokens:,}",
            f"{len(fit.words):,}",
            prior,
            *cells[:3],
            str(len(fit.rules())),
            changes(fit),
        ]


def weights(words: WordList) -> Iterator[list[str]]:
    for stem, signature in ((0.25, 1), (0.5, 1), (2, 1), (1, 0.25), (1, 4)):
        fit = inference.fit(models.MDLMorphology(ModifiedPrior(stem, signature)), words)
        yield [str(stem), str(signature), str(len(fit.rules())), changes(fit)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brown", type=Path, required=True, help="NLTK's brown.zip")
    archive = parser.parse_args().brown
    corpora = {tokens: brown(archive, tokens) for tokens in (100_000, 900_000)}
    fits = {
        (tokens, prior): inference.fit(models.MDLMorphology(prior), words)
        for tokens, words in corpora.items()
        for prior in PRIORS
    }
    header = ["Tokens", "Types", "Prior", "Signatures", "Stems", "Non-ε stems", "Rules", "Changes"]
    print_table(header, stages(fits))
    effects = [fits[900_000, prior].try_rule("y → i")["change"] for prior in PRIORS]
    rows = (
        [prior, *(f"{x:+z,.0f}" for x in own)] for prior, own in zip(PRIORS, effects, strict=True)
    )
    print_table(["y → i", *effects[0].index], rows)
    print_table(["Stem weight", "Signature weight", "Rules", "Changes"], weights(corpora[900_000]))


if __name__ == "__main__":
    main()
