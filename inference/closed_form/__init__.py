"""Theories that need no sampler: full parsing and the two exemplar estimators."""
