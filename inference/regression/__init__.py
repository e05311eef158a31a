"""Samplers for the regressions: a tuned kernel for each, and NUTS for variants."""
