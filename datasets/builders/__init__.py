"""Scripts that make the embedded data sets from openly licensed packages."""
