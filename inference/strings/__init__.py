"""Grammars on unparsed strings: sampling their latent trees, and parsing new strings."""
