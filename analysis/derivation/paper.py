"""The paper's Tables 2 to 4 beside ours, and the test that it lacked, as Markdown."""

from __future__ import annotations

import pandas as pd

from ..intervals import with_interval
from ..report import Report
from ..verbs.paper import markdown_table
from ..zoo import ORIGINAL
from .experiment import MEASURE_NAMES, competition_summary, cue_summary, extremes
from .gold import BAAYEN
from .novelty import score_summary, variant_summary

TABLES_2_AND_4 = pd.DataFrame.from_dict(
    {
        "FullParsing": ("-0.0003", "0.500", "0.275"),
        "FullListing": ("0.692", "0.485", "0.424"),
        "DOP1": ("0.346", "0.478", "0.452"),
        "ENDOP": ("0.143", "0.495", "0.431"),
        "FragmentGrammar": ("0.907", "0.543", "0.568"),
    },
    orient="index",
    columns=["P", "P_star", "mean_rank"],
)
"""As O'Donnell prints them, where the models are MDPCFG, AG, DOP1, ENDOP and FG."""

TABLE_3 = ("ly:A>Adv", "er:V>N", "ness:A>N", "er:N>N", "ment:V>N")
LEAST_PRODUCTIVE = ("th:A>N", "dom:A>N", "en:N>V")
AIM = 0.75
"""A quarter less error than Baayen's P."""

_DIFFERENCES = """\
| | The paper | Here |
| --- | --- | --- |
| Words | CELEX, with further parses made by heuristics and about 10,000 corrected by hand | \
[MASC, parsed by rule from WordNet](english-derivation.md) |
| Suffixes | Those of Plag and Baayen (2009) | All with five types or more |
| P and P* | Hay and Baayen's (2002) estimates | Computed from the corpus that the models learn |
| Mean ranks | Plag and Baayen's | Computed by their method from the same corpus |

Since our statistics come from the training corpus itself, a correlation here is easier to reach
than the paper's."""


def derivation_markdown(report: Report) -> str:
    """From a `derivation_report` on the five theories, under both procedures."""
    tables = report.tables
    pearson = tables["correlations"].query("method == 'pearson'")
    table_2 = [
        _beside(pearson[pearson["measure"] == measure], measure, symbol)
        for measure, symbol in [("P", "P"), ("P_star", "P*")]
    ]
    parts = [
        f"{report.title}.",
        _DIFFERENCES,
        "### Table 2: Pearson correlation with Baayen's P and P*",
        pd.concat(table_2, axis=1),
        "### Table 3: the most and least productive suffixes",
        "The paper ranks suffixes for the fragment grammar, and does not say by which measure. "
        "These are the ranks that its suffixes have here; a dash means too few types.",
        _ranks_of_the_papers_suffixes(tables["ranking"]),
    ]
    for measure, title in MEASURE_NAMES.items():
        parts += [f"Each model's extremes by {title}:", extremes(tables["ranking"], measure)]
    parts += [
        "### Table 4: Spearman correlation of suffix order with mean rank",
        _beside(tables["ordering-correlations"], "mean_rank", "ρ"),
        "### Which cue each model follows",
        "O'Donnell's slides tie full listing to type frequency, full parsing and the DOP models to "
        "token frequency, and the fragment grammar to the share of rare types. These are Spearman "
        "correlations over the suffixes.",
        cue_summary(tables["cues"]).set_index(["measure", "model"]),
    ]
    if "competition" in tables:
        parts += [
            "### -ity after -able",
            "The chance of -ity rather than -ness on a made-up stem, by the suffix before it.",
            competition_summary(tables["competition"]),
        ]
    return _joined([*parts, "### Notes"], report.findings)


def novelty_markdown(report: Report) -> str:
    """From a report of `held_out_novelty`."""
    scores = report.tables["scores"]
    half = scores["half"].iloc[-1]
    parts = [
        f"{report.title}. The paper has no such test. Each model learns a sample of that many "
        "tokens, and predicts how often each affix forms unseen words in the rest. "
        "[Derivation](derivation.md) gives the rules. Intervals come from resampling the affixes.",
        f"{report.findings[0]} The aim was {AIM} times or less.",
        f"### Mean absolute log ratio on the {half} affixes",
        score_summary(scores, half, "error"),
        f"### Rank correlation on the {half} affixes",
        score_summary(scores, half, "spearman"),
        f"### Error relative to {BAAYEN}, by its treatment of affixes with no hapax",
        variant_summary(report.tables["variants"], half),
        "### Mean absolute log ratio on the development affixes",
        score_summary(scores, "development", "error"),
        "### Notes",
    ]
    return _joined(parts, report.findings[1:])


def _beside(correlations: pd.DataFrame, column: str, symbol: str) -> pd.DataFrame:
    names = pd.Index(correlations["model"])
    paper = TABLES_2_AND_4[column].reindex(names.str.removesuffix(ORIGINAL), fill_value="-")
    ours = [with_interval(row.r, row.low, row.high) for row in correlations.itertuples()]
    return pd.DataFrame({f"{symbol}: paper": paper.tolist(), f"{symbol}: ours": ours}, names)


def _ranks_of_the_papers_suffixes(ranking: pd.DataFrame) -> pd.DataFrame:
    affixes = pd.Index([*TABLE_3, *LEAST_PRODUCTIVE], name="suffix")
    columns = {"paper": [*"12345", *["among the last"] * len(LEAST_PRODUCTIVE)]}
    own = ranking[ranking["model"].str.startswith("FragmentGrammar")].set_index("affix")
    for (model, measure), rows in own.groupby(["model", "measure"], sort=False):
        title = f"{MEASURE_NAMES[measure]}, {'original' if ORIGINAL in model else 'default'}"
        ranks = rows["rank"].map(f"{{:.0f}} of {len(rows)}".format)
        columns[title] = ranks.reindex(affixes, fill_value="-").tolist()
    return pd.DataFrame(columns, affixes)


def _joined(parts: list[str | pd.DataFrame], findings: list[str]) -> str:
    texts = [part if isinstance(part, str) else markdown_table(part) for part in parts]
    return "\n\n".join([*texts, "\n".join(f"- {finding}" for finding in findings)])
