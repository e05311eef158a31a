"""Inference for any program made of the primitives: trace it once, then sample the trace."""
