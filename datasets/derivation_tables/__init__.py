"""A table of derivations and a frequency list, in any language, to a corpus of trees."""
