"""Score every theory of inflection on every named wug test.

python benchmarks/wugs_people.py [--folder FOLDER]

A study's score is its r, or the mean over its groups if it has its own. A constant prediction
scores 0. If the folder has copies of the tables of Hofmann et al. (2025), they are scored too.
"""

import argparse
from pathlib import Path

import pandas as pd

from wuglab import analysis, datasets


def ity_or_ness(folder: Path) -> datasets.WugTest:
    """Adjectives from the Pile, and people's choices between their two nouns."""
    words = pd.read_csv(folder / "lexicons/hofmann_pile.tsv.xz", sep="\t", na_filter=False)
    lexicon = pd.DataFrame({"lemma": words.ipa, "form": words.ipa_derivative, "count": words.freq})
    trials = pd.read_csv(folder / "judgements/hofmann_trials.tsv.xz", sep="\t")
    chosen = [
        trials.assign(form=trials.ipa + sounds, chosen=1 * (trials.choice == suffix), group=group)
        for suffix, sounds, group in (("ness", "nəs", "-ness"), ("ity", "ɪti", ""))
    ]
    judgements = datasets.read_judgements(pd.concat(chosen).rename(columns={"ipa": "lemma"}))
    return datasets.WugTest("-ity or -ness", datasets.read_inflections(lexicon), judgements)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path)
    folder = parser.parse_args().folder
    names = [name for name in datasets.available().index if name.startswith("wugs-")]
    tests = [datasets.load(name, folder=folder) for name in names]
    if folder and (folder / "judgements/hofmann_trials.tsv.xz").exists():
        tests.append(ity_or_ness(folder))
    rows, means = {}, {}
    for test in tests:
        scores = analysis.wug_scores(test)
        table = scores.pivot(index="group", columns="theory", values="r")[scores.theory.unique()]
        rows[test.name] = table
        grouped = "group" in test.judgements and len(table) > 1
        own = table.drop("all") if grouped else table.loc[["all"]]
        means[test.name] = own.fillna(dict.fromkeys(set(own) - {"noise ceiling"}, 0)).mean()
    summary = pd.DataFrame(means).T[rows[names[-1]].columns]
    summary.loc["mean"] = summary.mean(skipna=False)
    print(pd.concat(rows).round(3).to_string(), summary.round(3).to_string(), sep="\n\n")


if __name__ == "__main__":
    main()
