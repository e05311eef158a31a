"""The productivity of each affix, as a report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.spectrum import Spectra
from ..report import Report
from . import captions
from .contrasts import compare_productivity
from .estimates import checked_interval
from .fitting import MIN_TYPES, MODELS, model_name
from .growth import FURTHEST, MEASURES, Growth, common_tokens
from .growth_model import REJECTED_BELOW, checked_sizes
from .inputs import Affixes, Data, as_spectra

SHOWN = 15
"""The summary has this many affixes, unless more were asked for by name."""


def productivity_report(
    data: Data,
    affixes: Affixes = None,
    *,
    against: Data | None = None,
    tokens: int | None = None,
    extrapolate_to: int | None = None,
    models: str | Iterable[str] | None = None,
    interval: float = 0.95,
    figures: bool = True,
) -> Report:
    """Each affix as counted, at a common number of `tokens`, and extrapolated by each model.

    Two affixes are also compared with each other, and a corpus `against` which to set this one is
    compared affix by affix. The first of the `models` fills in where an affix has too few tokens.
    """
    wanted = [affixes] if isinstance(affixes, str) else list(affixes or ())
    chosen = [models] if isinstance(models, str) else models or ["fzm", *MODELS]
    names = list(dict.fromkeys(map(model_name, chosen)))
    checked_sizes([size for size in (1, tokens, extrapolate_to) if size is not None])
    spectra = as_spectra(data, wanted)
    other = None if against is None else as_spectra(against)
    growth = Growth(spectra, checked_interval(interval))
    shown = list(spectra)[: None if wanted else SHOWN]
    size = int(tokens or common_tokens(spectra[affix] for affix in shown))
    tables = {}
    if other is not None or (len(spectra) > 1 and 2 in (len(wanted), len(spectra))):
        tables["comparison"] = compare_productivity(
            spectra, wanted, against=other, tokens=tokens, interval=interval
        )
    tables |= {
        "observed": growth.observed(),
        "common_size": growth.curves(np.array([size], float), names[0]).reset_index("tokens"),
        "extrapolation": growth.extrapolations(names, extrapolate_to),
        "growth": growth.curves(None, names[0]),
    }
    report = Report(
        f"Productivity in {spectra.name or 'the data'}"
        + ("" if other is None else f", against {other.name or 'a second corpus'}"),
        findings=[
            *dict.fromkeys([*spectra.notes, *(() if other is None else other.notes)]),
            *_findings(spectra, tables, shown),
            *(() if other is None else _corpus_findings(spectra, other, tables["comparison"])),
            captions.intervals(interval),
        ],
        summary=_summary(tables, shown, size, extrapolate_to, other is not None),
        tables=tables | {"columns": captions.glossary()},
        settings={
            "data": spectra.name,
            "checksum": spectra.checksum,
            **({} if other is None else {"against": f"{other.name} {other.checksum}"}),
            "affixes": ", ".join(wanted) or "all",
            "tokens": size,
            "extrapolate_to": extrapolate_to or "twice each affix's tokens",
            "models": ", ".join(names),
            "interval": interval,
        },
    )
    if figures:
        from .figures import draw_all

        report.figures = draw_all(growth, tables, shown, names)
    return report


def _summary(
    tables: Mapping[str, pd.DataFrame], shown: list[str], size: int, far: int | None, two: bool
) -> dict[str, pd.DataFrame]:
    observed, common = tables["observed"].loc[shown], tables["common_size"].loc[shown]
    measures = MEASURES if observed["P_star"].notna().any() else MEASURES[:3]
    counted = observed[["tokens", "types", "hapaxes"]].map("{:,}".format)
    summary = {
        captions.observed("P_star" in measures): counted.join(_cells(observed, measures[2:])),
        captions.common_size(size, "P_star" in measures): _cells(common, measures).join(
            common["method"]
        ),
    }
    fits = tables["extrapolation"]
    if len(fits := fits[fits.index.isin(shown, "affix")]):
        marks = np.where(fits["p"] < REJECTED_BELOW, " !", "")
        types = _wide((_cells(fits, ["types"])["types"] + marks).where(fits["types"].notna(), "-"))
        types.insert(0, "tokens", fits["tokens"].groupby("affix").first().map("{:,}".format))
        tests = [
            f"{x2:.1f} ({df}), p {_p(p)}"
            for x2, df, p in zip(fits["chi_square"], fits["df"], fits["p"], strict=True)
        ]
        summary[captions.extrapolation(far, list(fits.index.unique("model")))] = types
        summary[captions.GOODNESS] = _wide(pd.Series(tests, fits.index))
    if "comparison" in tables:
        summary[captions.comparison(two)] = _comparison(tables["comparison"], len(shown))
    return summary


def _comparison(table: pd.DataFrame, most: int) -> pd.DataFrame:
    many = len(table.index.unique("affix")) > 1
    table = table[table.index.isin(table.index.unique("affix")[:most], "affix")]
    first, second = zip(*map(_numbers, table["first"], table["second"]), strict=True)
    columns = {
        "tokens": table["tokens"].map("{:,}".format),
        "first": first,
        "second": second,
        "difference": _cells(table, ["difference"])["difference"],
        "p, Holm" if many else "p": table["p_holm"].map(_p),
    }
    return pd.DataFrame(columns).rename({"P_star": "P*"}, level="measure")


def _findings(spectra: Spectra, tables: Mapping[str, pd.DataFrame], shown: list[str]) -> list[str]:
    common, fits = tables["common_size"], tables["extrapolation"]
    size, method = common["tokens"].iloc[0], common["method"]
    best = fits["p"].groupby("affix", sort=False).max()
    own_tokens = tables["observed"]["tokens"].reindex(fits.index, level="affix")
    lists: dict[str, Any] = {
        f"With under {size:,} tokens, and so extrapolated to that size": method.index[
            method.str.startswith("extrapolated")
        ],
        f"Too small to be taken to {size:,} tokens": method.index[method.str.startswith("too few")],
        f"With under {MIN_TYPES} types, and so given no model": [
            affix for affix, own in spectra.items() if own.n_types < MIN_TYPES
        ],
        "Not extrapolated, since they have more tokens already": fits.index[
            fits["tokens"] < own_tokens
        ].unique("affix"),
        f"Taken past {FURTHEST} times their tokens, where the choice of model decides the result": (
            fits.index[fits["tokens"] > FURTHEST * own_tokens].unique("affix")
        ),
        "No model fits these, so doubt their extrapolations, and look for typos and compounds "
        "among their hapaxes": best.index[best < REJECTED_BELOW],
        "These fits did not converge": [
            f"{affix} ({model})" for affix, model in fits.index[~fits["converged"].astype(bool)]
        ],
    }
    findings = [f"{title}: {_some(list(names))}." for title, names in lists.items() if len(names)]
    if len(shown) < len(spectra):
        findings.insert(0, captions.shown(len(shown), len(spectra)))
    if all(own.n_hapaxes == own.n_types for own in spectra.values()):
        findings.insert(0, captions.NO_COUNTS)
    if not any(own.n_hapaxes for own in [*spectra.values(), spectra.whole] if own):
        findings.insert(0, captions.NO_HAPAXES)
    if spectra.whole is None:
        findings.append(captions.NO_WHOLE)
    return findings


def _corpus_findings(first: Spectra, second: Spectra, table: pd.DataFrame) -> list[str]:
    rows = table.xs("P", level="measure")
    apart = rows[rows["p_holm"] < 0.05]
    lists = {
        "P is higher in the first corpus (Holm's p < 0.05)": apart.index[apart["difference"] > 0],
        "P is higher in the second corpus (Holm's p < 0.05)": apart.index[apart["difference"] < 0],
        "Not compared, since the second corpus lacks them": [
            affix for affix in first if affix not in second and len(first) > 1
        ],
    }
    return [
        f"Compared: {len(rows):,} of the first corpus's {len(first):,} affixes. The other tables "
        "are of the first corpus.",
        *(f"{title}: {_some(list(names))}." for title, names in lists.items() if len(names)),
    ]


def _cells(table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Each measure with its interval, as text."""
    columns = {}
    for name in names:
        rows = table[[name, f"{name}_low", f"{name}_high"]].to_numpy(float)
        columns[name.replace("_star", "*")] = [
            "-" if np.isnan(row[0]) else "{} [{}, {}]".format(*_numbers(*row)) for row in rows
        ]
    return pd.DataFrame(columns, table.index)


def _wide(cells: pd.Series) -> pd.DataFrame:
    order = (cells.index.unique(level) for level in ("affix", "model"))
    return cells.unstack("model").loc[tuple(order)].rename_axis(index="affix", columns=None)


def _numbers(*values: float) -> list[str]:
    """With the decimals that the largest needs: three digits, or two if it is under 0.1."""
    largest = max(*map(abs, values), 1e-12)
    decimals = max(0, 2 - (largest < 0.1) - int(np.floor(np.log10(largest))))
    return [f"{value:z,.{decimals}f}" if value else "0" for value in values]


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def _some(names: list[str], most: int = 6) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
