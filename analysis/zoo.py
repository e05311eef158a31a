"""Lists of theories, and fitting several to one corpus."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from .. import inference, models
from ..datasets.corpus import Corpus
from ..datasets.errors import InputError
from ..inference.fits import Fit, Sampling
from ..inference.parallel import side_by_side

Theories = Iterable[Any] | Mapping[str, Any] | None
"""Models or their fits, in a list or by name. None stands for the five theories."""

NAMES = {
    "full-parsing": "FullParsing",
    "full-listing": "FullListing",
    "dop1": "DOP1",
    "endop": "ENDOP",
    "fragment-grammar": "FragmentGrammar",
    "tree-substitution-grammar": "TreeSubstitutionGrammar",
    "affix-grammar": "AffixGrammar",
}
FIVE = tuple(NAMES)[:5]
_TREE_OPTIONS = {"seating", "grammar", "vocabulary", "kernel", "keep"}


def theories(names: Iterable[str] = FIVE, **settings: Any) -> list[Any]:
    """Built-in theories by name. Each takes those of the settings that it has, unless None."""
    given = {name: value for name, value in settings.items() if value is not None}
    chosen = []
    for name in names:
        if slug(name) not in NAMES:
            raise InputError(f"there is no model {name!r}; there are {', '.join(NAMES)}")
        theory = getattr(models, NAMES[slug(name)])
        chosen.append(theory(**{k: v for k, v in given.items() if k in theory().settings}))
    if unused := given.keys() - {name for model in chosen for name in model.settings}:
        raise InputError(f"none of these models has the setting {min(unused)}")
    return chosen


def named(given: Theories) -> dict[str, Any]:
    """Each model or fit under a name of its own: its class, with its settings if it has a twin."""
    single = isinstance(given, Fit | models.GrammarModel)
    listed: Any = given.values() if isinstance(given, Mapping) else [given] if single else given
    items = theories() if given is None else list(listed)
    own = [item.model if isinstance(item, Fit) else item for item in items]
    if not own or not all(isinstance(model, models.GrammarModel) for model in own):
        raise InputError(
            "expected a list of grammar models, such as [FullListing()], or their fits"
        )
    if isinstance(given, Mapping):
        return {str(name): item for name, item in given.items()}
    classes, result = [model.name for model in own], dict[str, Any]()
    for item, model in zip(items, own, strict=True):
        name = model.name if classes.count(model.name) == 1 else repr(model)
        result[f"{name} #{len(result) + 1}" if name in result else name] = item
    return result


def corpus_of(fit: Fit) -> Corpus:
    """The trees that a fit was made on."""
    if not isinstance(corpus := getattr(fit, "corpus", None), Corpus):
        raise InputError(f"this needs a fit to trees, and this {fit.model.name} has other data")
    return corpus


def fit_all(
    given: Theories, corpus: Corpus, *, partial: bool = False, **options: Any
) -> dict[str, Any]:
    """Fit each model that is not a fit yet. `checkpoint` is a folder, with a file for each.

    With `partial`, Ctrl-C returns the fits that have draws, and the caller must say which are
    missing. Otherwise it ends the call.
    """
    items, folder = named(given), options.pop("checkpoint", None)
    fits = {name: item for name, item in items.items() if isinstance(item, Fit)}
    # Fits that are given use no option, but a misspelt one must not pass in silence.
    Sampling.of({name: options[name] for name in options.keys() - _TREE_OPTIONS})
    for name, fit in fits.items():
        if corpus_of(fit).checksum != corpus.checksum:
            raise InputError(f"{name} was fitted to another corpus")

    def fit_one(job: tuple[str, str]) -> Any:
        saved = {} if folder is None else {"checkpoint": Path(folder) / f"{job[0]}.nc"}
        return inference.fit(items[job[1]], corpus, **options, **saved)

    jobs = [job for job in file_names({name: name for name in items}).items() if job[1] not in fits]
    try:
        for job, fit in zip(jobs, side_by_side(fit_one, jobs), strict=True):
            if fit.draws:
                fits[job[1]] = fit
            if fit.interrupted:
                raise KeyboardInterrupt
    except KeyboardInterrupt:
        if not (partial and fits):
            raise
    return {name: fits[name] for name in items if name in fits}


def convergence_table(fits: Mapping[str, Any]) -> pd.DataFrame:
    """For each fit: its kernel, draws per chain, largest R-hat, least ESS and verdict."""
    rows = []
    for name, fit in fits.items():
        row = {"model": name, "kernel": fit.kernel, "converged": "does not apply"}
        if convergence := fit.convergence():
            row |= {"draws": fit.draws, "r_hat": convergence.r_hat, "ess": round(convergence.ess)}
            row["converged"] = "yes" if convergence.converged else "NO"
        rows.append(row)
    columns = ["model", "kernel", "draws", "r_hat", "ess", "converged"]
    return pd.DataFrame(rows, columns=columns)


def convergence_findings(fits: Mapping[str, Any]) -> list[str]:
    """A sentence for each fit that was interrupted or has not converged, and for mixed seatings."""
    stopped = [
        f"The run was interrupted during {name}." for name, f in fits.items() if f.interrupted
    ]
    seatings = {name: fit.seating for name, fit in fits.items() if fit.convergence()}
    if len(set(seatings.values())) > 1:
        stopped.append(f"These fits are seated differently: {_one_or_each(seatings)}.")
    return stopped + [
        f"{name} has {f.convergence()}." for name, f in fits.items() if not f.converged
    ]


def file_names(fits: Mapping[str, Any]) -> dict[str, Any]:
    """The fits under names that are safe and distinct as files."""
    files: dict[str, Any] = {}
    for number, (name, fit) in enumerate(fits.items(), start=1):
        stem = slug(name)[:60] or "fit"
        files[f"{stem}-{number}" if stem in files else stem] = fit
    return files


def provenance(fits: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that make these fits again."""
    first = next(iter(fits.values()))
    sampled = {name: fit for name, fit in fits.items() if fit.convergence()} or fits
    shown = {k: v for k, v in options.items() if v is not None and k not in ("progress", "workers")}
    return {
        "data": repr(first.corpus).strip("<>"),
        "checksum": first.corpus.checksum,
        **({"read": " ".join(notes)} if (notes := getattr(first.corpus, "notes", ())) else {}),
        "models": ", ".join(repr(fit.model) for fit in fits.values()),
        **shown,
        "seating": _one_or_each({name: fit.seating for name, fit in sampled.items()}),
        "seed": _one_or_each({name: getattr(fit, "seed", 0) for name, fit in sampled.items()}),
    }


def _one_or_each(values: Mapping[str, Any]) -> Any:
    distinct = set(values.values())
    return (
        distinct.pop() if len(distinct) == 1 else ", ".join(f"{k}: {v}" for k, v in values.items())
    )


def slug(name: str) -> str:
    """FragmentGrammar as fragment-grammar."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return "-".join(re.findall(r"[a-z0-9]+", words))
