"""English words to trees of derivation."""
