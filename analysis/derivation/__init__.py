"""Derivational productivity: the paper's Tables 2 to 4, and held-out text as a gold standard."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
