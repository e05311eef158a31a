"""The files of the embedded data sets."""
