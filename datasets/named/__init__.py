"""One module per named data set, each with `SUMMARY`, `CREDIT` and `load`."""
