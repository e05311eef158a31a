"""Fit the three LNRE models beside zipfR, and compare times and results.

    python benchmarks/productivity.py SPECTRA... --rscript PATH

SPECTRA are files that `read_spectra` reads. The Rscript must have zipfR installed. Both sides are
timed in CPU seconds, on fitting and the goodness-of-fit test, with their default settings.
"""

import argparse
import io
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd

from wuglab import analysis, datasets

MODELS = ("zm", "fzm", "gigp")

R_SCRIPT = """
library(zipfR)
set.seed(0)
arguments <- commandArgs(TRUE)
for (file in arguments[-1]) for (model in c("zm", "fzm", "gigp")) {
  spc <- read.spc(file)
  seconds <- c()
  results <- c(NA, NA)
  for (run in seq_len(as.integer(arguments[1]))) {
    spent <- system.time(fit <- try(suppressWarnings(lnre(model, spc)), TRUE), gcFirst = FALSE)
    seconds <- c(seconds, spent[[1]] + spent[[2]])
    # Its starts are random, and at times all of them fail.
    if (!inherits(fit, "try-error")) results <- c(EV(fit, 2 * N(spc)), fit$gof$X2)
  }
  half <- N(spc) %/% 2
  numbers <- c(median(seconds), EV(spc, half), EVm(spc, 1, half), results)
  cat(sprintf("%.17g", numbers), "\\n")
}
"""
COLUMNS = ["seconds", "types_half", "hapaxes_half", "types_double", "chi_square"]


def zipfr(spectra: list[datasets.Spectrum], rscript: str, runs: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{number}.spc" for number in range(len(spectra))]
        for file, spectrum in zip(files, spectra, strict=True):
            file.write_text("m\tVm\n" + "".join(f"{m}\t{n}\n" for m, n in spectrum.items()))
        (script := Path(folder) / "fits.R").write_text(R_SCRIPT)
        output = subprocess.check_output([rscript, script, str(runs), *files], text=True)
    return pd.read_csv(io.StringIO(output), sep=r"\s+", names=COLUMNS)


def wuglab(spectrum: datasets.Spectrum, model: str, runs: int) -> list[float]:
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        fit = analysis.fit_growth(spectrum, model)
        chi_square = fit.goodness.chi_square
        seconds.append(time.process_time() - start)
    half = analysis.growth_curves(spectrum, spectrum.n_tokens // 2).iloc[0]
    double = fit.extrapolate(2 * spectrum.n_tokens)["types"].item()
    return [pd.Series(seconds).median(), half["types"], half["hapaxes"], double, chi_square]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spectra", nargs="+")
    parser.add_argument("--rscript", default="Rscript", help="the path of Rscript")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    spectra = datasets.read_spectra(options.spectra)
    fit, first = analysis.fit_growth, next(iter(spectra.values()))
    start = time.process_time()
    for model in MODELS:
        fit(first, model)
    print(
        f"The first three fits, which make the starting grids: {time.process_time() - start:.3f} s"
    )
    index = pd.MultiIndex.from_product([spectra, MODELS], names=["affix", "model"])
    theirs = zipfr(list(spectra.values()), options.rscript, options.runs).set_axis(index)
    ours = pd.DataFrame([wuglab(spectra[a], m, options.runs) for a, m in index], index, COLUMNS)
    table = pd.DataFrame(
        {
            "zipfR ms": 1000 * theirs["seconds"],
            "wuglab ms": 1000 * ours["seconds"],
            "times faster": theirs["seconds"] / ours["seconds"],
            "V(2N) % apart": 100 * (ours["types_double"] / theirs["types_double"] - 1),
            "zipfR X2": theirs["chi_square"],
            "wuglab X2": ours["chi_square"],
        }
    )
    print(table.round(2).to_string())
    totals = table[["zipfR ms", "wuglab ms"]].groupby("model", sort=False).mean()
    totals["times faster"] = totals["zipfR ms"] / totals["wuglab ms"]
    totals["at least"] = table["times faster"].groupby("model").min()
    print(totals.round(1).to_string())
    apart = (ours - theirs)[["types_half", "hapaxes_half"]].abs().max().max()
    print(f"Interpolation to half the tokens differs by at most {apart:.1g}.")


if __name__ == "__main__":
    main()
