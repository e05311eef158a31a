"""Compiled arithmetic that the kernels of every model family share."""
