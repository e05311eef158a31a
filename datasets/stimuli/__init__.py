"""An experiment's stimuli: reading a list of them, and finding the tree of each in a corpus."""
