"""English words to trees of derivation."""

from .frequency_lists import derive_corpus, parse_frequencies, parse_word

__all__ = ["derive_corpus", "parse_frequencies", "parse_word"]
