"""Productivity from frequency spectra alone, with no grammar and no sampling.

LNRE stands for "large number of rare events", the kind of distribution that words have.
"""
