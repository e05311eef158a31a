"""The results of docs/categories.md: English, French and Hebrew side by side.

    python benchmarks/categories_languages.py BROWN LYON HAGAR [--figures FOLDER] [--no-mdl]

Each corpus is a folder or an archive.
"""

import argparse
from pathlib import Path

import pandas as pd

from wuglab import datasets, inference, models
from wuglab.analysis.categories import (
    CategoryExperiment,
    Learner,
    compare_languages,
    conclusions,
    mixture_data,
    mixture_scores,
    plot_curves,
)
from wuglab.analysis.categories.figures import HEADLINE
from wuglab.analysis.style import to_png

MATCHED_CHILDREN = {"English": "Adam", "French": "Anais"}
"""The children whose adults say about as much as Hagar's."""


def show(title: str, columns: dict[str, dict[str, str]]) -> None:
    table = pd.DataFrame(columns)
    print(f"\n| {title} | {' | '.join(table.columns)} |\n|---|{'---|' * table.shape[1]}")
    for name, *cells in table.itertuples():
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def last_stage(curves: pd.DataFrame) -> dict[str, str]:
    last = curves[curves["stage"] == curves["stage"].max()].set_index("learner")
    shown = last.loc[[*HEADLINE, "majority baseline"]].itertuples()
    return {row.Index: f"{row.precision:.2f} / {row.recall:.2f} / {row.cues:,}" for row in shown}


def verdicts(curves: pd.DataFrame) -> dict[str, str]:
    rows = conclusions(curves).itertuples()
    return {row.claim: f"**{'yes' if row.holds else 'no'}**: {row.evidence}" for row in rows}


def across(curves: dict[str, pd.DataFrame], learners: list[Learner]) -> dict[str, dict[str, str]]:
    columns: dict[str, dict[str, str]] = {language: {} for language in curves}
    for learner in learners:
        for row in compare_languages(curves, learner).itertuples():
            own = columns[row.language]
            if learner.endings is None:
                own["test words"] = f"{row.words:,}"
                own["gain from the first stage"] = f"{row.gain:+.2f}"
                own["lead over the baseline"] = f"{row.over_baseline:+.2f}"
            interval = f"{row.recall:.2f} ({row.recall_low:.2f} to {row.recall_high:.2f})"
            own[f"recall with {learner.endings or 'contexts alone'}"] = interval
    return columns


def mixture(experiment: CategoryExperiment) -> dict[str, str]:
    fit = inference.fit(models.CategoryMixture(), mixture_data(experiment), progress=False)
    scores = mixture_scores(fit, experiment)
    cells = {
        row.Index: f"{row.mean:.2f} ({row.low:.2f} to {row.high:.2f}), chance {row.chance:.2f}"
        for row in scores.itertuples()
    }
    categories = f"{scores['categories'].iloc[0]:.0f}"
    return {**cells, "categories": categories, "largest R-hat": f"{fit.convergence().r_hat:.3f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for language in ("English", "French", "Hebrew"):
        parser.add_argument(language, type=Path)
    parser.add_argument("--figures", type=Path, help="a folder for the two figures")
    parser.add_argument("--no-mdl", action="store_true", help="leave out the slowest cues")
    arguments = parser.parse_args()
    corpora = {
        language: datasets.read_tagged(getattr(arguments, language))
        for language in ("English", "French", "Hebrew")
    }
    experiments = {language: CategoryExperiment(speech) for language, speech in corpora.items()}
    for language, experiment in experiments.items():
        print(f"- {language}: {experiment.design}.")
    grids = {language: one.curves().overall for language, one in experiments.items()}
    show("Precision / recall / cues", {name: last_stage(grid) for name, grid in grids.items()})
    show("Conclusion", {name: verdicts(grid) for name, grid in grids.items()})
    show("Mixture", {name: mixture(one) for name, one in experiments.items()})

    learners = [Learner(endings=kind) for kind in (None, "letters", "mdl")[: 3 - arguments.no_mdl]]
    pooled = {name: one.curves(learners[:2]).overall for name, one in experiments.items()}
    show("All children, default test words", across(pooled, learners[:2]))
    matched = {}
    for language, speech in corpora.items():
        child = MATCHED_CHILDREN.get(language)
        experiment = CategoryExperiment(
            speech.of_child(child) if child else speech, test_words="all"
        )
        matched[language] = experiment.curves(learners).overall
    show("One child, all test words", across(matched, learners))
    if arguments.figures:
        arguments.figures.mkdir(parents=True, exist_ok=True)
        for name, curves in (("curves", grids), ("endings", matched)):
            (arguments.figures / f"categories-{name}.png").write_bytes(to_png(plot_curves(curves)))


if __name__ == "__main__":
    main()
