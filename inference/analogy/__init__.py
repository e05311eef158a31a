"""Compiled induction of proportions, edit distances and nearest neighbours."""
