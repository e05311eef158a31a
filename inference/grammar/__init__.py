"""Fitting the grammar theories: which kernel runs, and what every such fit can do."""
