"""Distributional bootstrapping: word categories from the contexts of child-directed speech."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
