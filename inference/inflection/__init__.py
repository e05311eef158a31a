"""Theories that inflect a new stem by its sound."""
