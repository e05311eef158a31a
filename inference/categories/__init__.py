"""Word categories: the mixture's sampler and the nearest-neighbour search."""
